import pytest
from surface.promises import differences, parse

PROMISED = "# a comment\nscore(): 1=inputs! match\nwatch():"


@pytest.mark.parametrize(
    ("now", "broken", "new"),
    [
        ("score(): match 1=inputs!\nwatch():", [], []),
        ("score(): 1=inputs! match", ["watch() is gone"], []),
        ("score(): 1=inputs! game\nwatch():", ["score(): match is gone"], ["score(): 1=inputs! game"]),
        ("score(): 1=inputs! match!\nwatch():", ["score(): match! is now required"], ["score(): 1=inputs! match!"]),
        ("score(): 1=inputs! match\nwatch(): source!", ["watch(): source! is now required"], ["watch(): source!"]),
        ("score(): 1=inputs match\nwatch():", [], ["score(): 1=inputs match"]),
        ("score(): 1=inputs! match\nwatch():\nenrol(): catalog!", [], ["enrol(): catalog!"]),
    ],
)
def test_a_break_is_told_from_an_addition(now, broken, new):
    assert differences(parse(PROMISED), parse(now)) == (broken, new)
