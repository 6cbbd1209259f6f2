from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("made_up_verdicts")

TAKEOVER = """mode = "takeover"
first = "Jan"
players = [{ name = "Ola", stake = [100] }, { name = "Jan", stake = [100] }]
[[rounds]]
number = 1
consent = ["ola", "Jan"]
stakes = { Ola = [50], Jan = [50] }
flipped = [{ power = 50, Owner = "Ola" }]
"""


def scored(run, flags):
    ran = run("score", "clear.png", "--json", *flags.split())
    assert ran.status == 0, ran.err
    return ran.json[0]


@pytest.mark.parametrize(
    ("flags", "totals"),
    [
        ("--players Ewa Iga", {"Ewa": 200, "Iga": 0}),
        ("--first b", {"A": 0, "B": 200}),
        ("--stakes 150 100,50", {"A": 150, "B": 0}),
        ("--stakes 2x50 Lis=100", {"A": 50, "B": 0}),
        ("--players Ewa Iga --first Iga --stakes 100+50, 3×50 --mode Training", {"Ewa": 0, "Iga": 100}),
        ("--match match.toml --first Jan", {"Ola": 0, "Jan": 200}),
        ("--match match.toml --stakes 50 50", {"Ola": 50, "Jan": 0}),
        ("--match match.toml --players Ewa Iga", {"Ewa": 200, "Iga": 0}),
        ("--match match.toml --players Jan Ewa", {"Jan": 0, "Ewa": 100}),  # Jan keeps his stake, and Ewa is Ola
    ],
)
def test_each_flag_works_alone_and_overrides_the_file(run, flags, totals):
    assert list(scored(run, flags)["totals"].items()) == list(totals.items())


def test_new_names_reach_every_round_of_the_file(run):
    Path("match.toml").write_text(TAKEOVER)
    (only,) = scored(run, "--match match.toml --players Ewa Iga")["rounds"]
    assert {name: [disc["owner"] for disc in discs] for name, discs in only["takes"].items()} == {
        "Iga": ["Ewa"],
        "Ewa": ["Iga"],
    }
    assert scored(run, "--match match.toml --mode takeover")["rounds"][0]["mode"] == "takeover"


def test_takeover_by_flag_alone_is_no_consent(run):
    match = scored(run, "--mode takeover --stakes 50 50")
    assert (match["rounds"][0]["mode"], match["rounds"][0]["takes"]) == ("training", None)
    assert any("for want of consent" in warning for warning in match["warnings"])


def test_flags_mend_a_file_whose_paths_stay_its_own(run):
    Path("sub").mkdir()
    Path("sub/discs.csv").write_text("name,power\nLis,150\n")
    Path("sub/m.toml").write_text('catalog = "discs.csv"\nplayers = [{name="A", stake=[1]}, {name="B", stake=[2]}]')
    assert scored(run, "--match sub/m.toml --stakes lis 150")["rounds"][0]["discs"][0]["name"] == "Lis"


@pytest.mark.parametrize("command", ["score clear.png", "batch films", "watch films/a.mp4", "review clear.png"])
@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--stakes 200,50 100,100", "a difference of 50 POWER; A's 200 against B's 2×100 would match"),
        ("--stakes 200 ,", "B must stake at least one disc"),
        ("--stakes 200 999x50", "1 to 200 discs"),
        ("--stakes 200 Lis", "there is no catalog"),
        ("--stakes 200 Lis", "NAME=POWER after --stakes"),
        ("--players Ola ola", "both players are named Ola"),
        ("--players Ola Jan --first Jam", 'did you mean "Jan"'),
    ],
)
def test_terms_that_cannot_be_meant_get_one_line(run, command, flags, cause):
    Path("films").mkdir()
    Path("films/a.mp4").write_text("never opened")
    status, out, err = run(*command.split(), *flags.split())
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert cause in err
