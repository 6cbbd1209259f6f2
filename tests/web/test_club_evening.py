"""Tournaments in Chromium."""

from playwright.sync_api import expect
from web.playing import at, table_of, tap, type_stakes

PHONE = {"width": 390, "height": 800}
# The strongest first: each flips one more disc in a match than the next.
PLAYERS = ["Ola", "<b>x</b>", "=1+1", "Żaneta", "Jan"]


def begin_tournament(page, players, format_):
    tap(page, "#club")
    page.locator("#players").fill("\n".join(players))
    tap(page, f"#{format_}", "[data-power='100']", "#draw", "#safe")
    expect(page.locator("#ranking tbody tr")).to_have_count(len(players))


def invitation(page, whom):
    tap(page, f"#invite-{whom}")
    link = page.locator("#invitation").inner_text()
    tap(page, "dialog .close")
    return link


def begin_by_taps(page):
    """Gives the seats' names."""
    tap(page, "#now [data-status=ready]")
    expect(page.locator(".player")).to_have_count(2)
    type_stakes(page, *([] if page.locator(f".seat{seat} .disc").count() else [50, 50] for seat in (0, 1)))
    tap(page, "#by-taps")
    expect(page.locator(".scoreboard")).to_be_visible()
    return page.locator(".who strong").all_inner_texts()


def play_round(page, number):
    flips = 4 - PLAYERS.index(page.locator(".score.turn strong").inner_text()) if number <= 2 else 0
    taps = [f"[data-tap='{disc}']" for disc in range(flips)]
    tap(page, *([*taps, "#save-slam"] if flips else ["#miss"]))


def ranking(page):
    return page.locator("#ranking tbody th span")


def test_five_players_play_to_the_end_from_two_pages_with_a_restart_midway(serve, visit):
    server = serve("--phones")
    laptop = visit(server.url)
    begin_tournament(laptop, PLAYERS[::-1], "round_robin")
    phone = visit(invitation(laptop, "players"), viewport=PHONE, locale="pl-PL")
    spectator = visit(invitation(laptop, "spectators"), viewport=PHONE)
    pages = laptop, phone

    for stage in range(1, 6):
        playing = []
        for page in pages:
            expect(page.locator("#now [data-status=ready]")).to_have_count(2 - len(playing) // 2)
            playing += begin_by_taps(page)
        assert len(set(playing)) == 4
        for number in range(1, 7):
            for page in pages:
                play_round(page, number)
            if (stage, number) == (3, 3):
                server.kill()
                expect(phone.locator(".alert")).to_contain_text("Brak połączenia")
                server.start()
                for page in (*pages, spectator):
                    expect(page.locator(".alert")).to_have_count(0)
                expect(spectator.locator("#now [data-status=playing]")).to_have_count(2)
        for page in pages:
            tap(page, "#onward")

    for page in (*pages, spectator):
        expect(page.locator(".finale h1")).to_contain_text("Ola")
        expect(ranking(page)).to_have_text(PLAYERS)
        expect(page.locator("#ranking .points")).to_have_text(["8", "6", "4", "2", "0"])
        expect(page.locator("#ranking .scored")).to_have_text(["200", "150", "100", "50", "0"])
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    expect(spectator.locator("main a, #withdrawals")).to_have_count(0)
    assert spectator.evaluate("fetch('/api/matches/1', {method: 'DELETE'}).then((answer) => answer.status)") == 403


def test_a_knockout_with_a_pair_under_the_camera_a_correction_and_a_withdrawal(serve, visit):
    server = serve()
    laptop = visit(server.url)
    begin_tournament(laptop, PLAYERS[:4], "knockout")
    phone = visit(laptop.url, viewport=PHONE)
    tap(laptop, "#now [data-status=ready]", "#under-camera", at("camera", "use-none"))
    type_stakes(laptop, [50], [50])
    expect(laptop.locator("#fairness")).to_contain_text("needs exactly 100")
    expect(laptop.locator("#next")).to_have_count(0)
    type_stakes(laptop, [50], [50])
    tap(laptop, at("reverses", "next"), at("mode", "next"))
    expect(phone.locator("#now [data-status=playing]")).to_contain_text("under the camera")
    loser = max(table_of(laptop)["match"]["players"], key=PLAYERS.index)

    begin_by_taps(phone)
    tap(phone, "[data-tap='0']")
    for number in range(1, 7):
        play_round(laptop, number)
    expect(phone.locator("[data-tap='0']")).to_contain_text("flipped")  # the other pair's rounds wiped no tap
    tap(phone, "#save-slam", *["#miss"] * 5, "#onward")
    begin_by_taps(phone)

    match = table_of(laptop)["match"]
    missed = next(each for each in match["rounds"][2:] if match["players"][each["player"]] == loser)
    tap(laptop, f"[data-round='{missed['number']}']")
    for disc in range(4):
        tap(laptop, f"[data-call='{disc}']", "dialog [data-state=reverse_up]")
    tap(laptop, "#onward")
    expect(laptop.locator("#aside")).to_contain_text("Match 3")
    tap(phone, "#miss")
    expect(phone.locator("#aside")).to_contain_text("no longer counts")

    tap(laptop, "#aside a", "#film")
    expect(laptop.locator("#step-match")).to_have_attribute("aria-current", "step")
    assert table_of(laptop)["match"]["id"] == 3
    tap(laptop, "#back")
    rival = laptop.locator("#now .side span").last.inner_text()
    tap(laptop, "#withdrawals", f"dialog [data-player='{rival}']", "dialog .close")
    expect(laptop.locator(".finale h1")).to_have_text(f"{loser} wins the tournament!")
    expect(laptop.locator("[data-pair='3']")).to_contain_text("walkover")
