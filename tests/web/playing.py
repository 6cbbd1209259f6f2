"""What players do on the page."""

from playwright.sync_api import expect

# Stands in for the system's voices, which a test machine lacks.
LISTENER = """
window.spoken = [];
window.SpeechSynthesisUtterance = function (text) { this.text = text; };
speechSynthesis.getVoices = () => [{ lang: "en-US", localService: false }, { lang: "en-GB", localService: true }];
speechSynthesis.speak = ({ text, voice }) => spoken.push(voice.localService ? text : "sent away");
"""


def table_of(page):
    return page.evaluate("fetch('/api/table').then((response) => response.json())")


def tap(page, *selectors):
    for selector in selectors:
        page.locator(selector).first.click()
        expect(page.locator("main")).to_have_attribute("aria-busy", "false")


def at(step, button):
    return f"[data-step={step}] #{button}"


def enrol_the_demo_s_discs(page):
    tap(page, at("camera", "next"), at("field", "next"), at("reverses", "read"), at("reverses", "next"))
    tap(page, at("fronts", "read"), at("slammer", "read"), at("slammer_back", "read"))


def type_stakes(page, *stakes):
    for seat, stake in enumerate(stakes):
        for power in stake:
            tap(page, f"#add{seat}", f"[data-power='{power}']")


def start(page, mode="training"):
    tap(page, at("mode", mode), at("mode", "next"), "#safe")
    expect(page.locator(".scoreboard")).to_be_visible()
    return table_of(page)["match"]


def wait_for_round(page, number):
    """Fails at once if the referee asks for help."""
    scored = page.locator(f"[data-round='{number}']")
    expect(scored.or_(page.locator("#question")).first).to_be_visible()
    rounds = table_of(page)["match"]["rounds"]
    assert not any(each["needs_review"] for each in rounds), rounds[-1]
    return rounds[number - 1]
