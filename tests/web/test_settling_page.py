"""The page of `slamvision review`, in a browser."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from threading import Thread

import pytest
from cli.conftest import run
from playwright.sync_api import expect
from settling.conftest import film

import slamvision
from slamvision.bundled_files import SAMPLES
from slamvision.web.settling import server

__all__ = ["film", "run"]


@pytest.fixture
def review_process(tmp_path):
    processes = []

    def start(*arguments):
        command = [sys.executable, "-m", "slamvision", "review", *map(str, arguments), "--port=0", "--no-browser"]
        root = Path(slamvision.__file__).parent.parent
        processes.append(subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", cwd=root))
        return processes[-1], re.search(r"http://127\.0\.0\.1:\S+", processes[-1].stdout.readline())[0]

    yield start
    for process in processes:
        process.terminate()
        process.communicate()


@pytest.fixture
def review_thread(run, monkeypatch):
    """Serves a made-up film, which a process of its own would not see."""
    served, server_for = [], server.server_for

    def in_background(app):
        inner = server_for(app)

        def start(sockets):
            own = sockets[0].dup()
            served.append((inner, Thread(target=type(inner).run, args=(inner, [own]))))
            served[-1][1].start()

        inner.run = start
        return inner

    monkeypatch.setattr(server, "server_for", in_background)
    yield lambda flags: re.search(r"http\S+", run("review", "match.mp4", "--port=0", *flags.split()).out)[0]
    for inner, thread in served:
        inner.should_exit = True
        thread.join()


def tap(page, *selectors):
    for selector in selectors:
        page.locator(selector).first.click()
        expect(page.locator("main")).to_have_attribute("aria-busy", "false")


def pass_over_the_slammer(page):
    """With discs missing, the camera may ask whether the Slammer is one of them."""
    if "z puli" in page.locator("#question h2").inner_text():
        tap(page, "#aside")


def pass_over_the_next_stack(page):
    """It may also ask about a disc that was turned over to begin the next stack."""
    if page.locator("#counted").count():
        tap(page, "#counted", "#accept")


def test_a_video_with_two_open_questions_comes_to_a_final_score_in_polish(review_process, visit, run, monkeypatch):
    """The stakes name two discs that are not in the film, so both slams that spread the stack are in question."""
    video = Path(shutil.copy(SAMPLES / "demo.mp4", ".")).absolute()
    process, address = review_process(video, "--players", "Ola", "Jan", "--stakes", "200,100", "4x50,100", "--lang=pl")
    page = visit(address)
    expect(page.locator("#left")).to_have_text("Rundy z pytaniem: 2")
    pass_over_the_slammer(page)
    expect(page.locator("#question h2")).to_contain_text("Krążki, których nie widzę: 2")
    tap(page, "#show-replay")
    expect(page.locator("video")).to_have_js_property("videoWidth", 960)
    tap(page, "#show-picture", "#question [data-state=reverse_up]")
    expect(page.locator("#question h2")).to_contain_text("Który to krążek?")
    tap(page, "#question [data-power='100']", "#question [data-state=neutral]")
    expect(page.locator("#left")).to_have_text("Rundy z pytaniem: 1")
    pass_over_the_slammer(page)
    tap(page, "#rest")
    pass_over_the_next_stack(page)
    expect(page.locator("#ending")).to_contain_text("Nie ma już pytań")
    tap(page, *["#add-after", "#rest"] * 3)
    expect(page.locator("#ending h2")).to_contain_text("Wygrywa Ola!")
    expect(page.locator("output")).to_have_text(["400", "150"])
    tap(page, "[data-round='1']")
    expect(page.locator("#verdict .disc.reverse_up")).to_have_count(4)

    process.kill()  # each answer is on the disk already
    process.wait()
    monkeypatch.delattr("slamvision.pipeline.pipeline.Pipeline.follow")  # nothing is decoded again
    match = json.loads(run("score", video, "--json").out)
    assert (match["totals"], match["finished"], match["winner"]) == ({"Ola": 400, "Jan": 150}, True, "Ola")
    assert video.read_bytes() == (SAMPLES / "demo.mp4").read_bytes()


def test_the_fronts_of_a_first_takeover_round_are_offered_by_the_names_that_later_rounds_read(
    film, review_thread, visit
):
    film("+100=Żubr -0 -0", "+100=Żubr +50=Ryś -0", "-0 +50=Ryś +50=Wilk")
    page = visit(review_thread("--mode takeover"))
    expect(page.locator(".offer .disc .words")).to_have_text(["100 Żubr", "50 Ryś", "50 Wilk"])


def test_a_takeover_round_is_staked_agreed_and_divided_with_the_field_moved(film, review_thread, visit):
    film("+100 -50 -50")
    page = visit(review_thread(""), viewport={"width": 390, "height": 800})
    tap(page, "#terms")
    page.fill("[name=name0]", "<b>Ola</b>")
    page.check("[value=takeover]")
    tap(page, "#save-terms", "[data-give='1']", "[data-give='0']")
    expect(page.locator("#fairness")).to_contain_text("<b>Ola</b>")
    tap(page, "[data-give='0']", "#save-stakes", "#agree0")
    tap(page, "#agree1", "#accept")
    expect(page.locator("output")).to_have_text(["100", "100"])
    expect(page.locator("#verdict .player.seat0 .disc strong")).to_have_text(["100"])
    tap(page, "#show-field")
    for corner in (0, 3):
        handle = page.locator(".handle").nth(corner)
        handle.hover()
        box, width = handle.bounding_box(), page.locator("#picture image").bounding_box()["width"]
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] / 2 + width * 105 / 480, box["y"] + box["height"] / 2)
        page.mouse.up()
    tap(page, "#accept-field")
    expect(page.locator("[data-piece='0']")).to_contain_text("off the field")
    expect(page.locator("output")).to_have_text(["0", "200"])


def lit(page):
    """The places of the rings that the spotlight leaves bright."""
    return page.locator("#picture").evaluate(
        """(svg) => [...svg.querySelectorAll(".ring")].map((ring) => ring.transform.baseVal[0].matrix)
            .filter(({ e, f }) => !svg.querySelector(".spotlight").isPointInFill(new DOMPoint(e, f)))
            .map(({ e }) => e)"""
    )


def test_the_disc_in_question_is_lit_and_one_that_showed_later_is_asked_about(film, review_thread, visit):
    film("?100 ?100 ?200 later")
    page = visit(review_thread(""))
    expect(page.locator("#assumed")).to_contain_text("A slammed first")
    assert lit(page) == [100]
    tap(page, "[data-piece='2']", "dialog [data-state=reverse_up]")
    assert lit(page) == [300]
    tap(page, "#question [data-power='200']", "#rest")
    assert lit(page) == [240.25]
    tap(page, "#question [data-state=reverse_up]", "#question [data-power='50']", "#accept")
    expect(page.locator("output")).to_have_text(["250", "0"])
    expect(page.locator(".spotlight")).to_have_count(0)
