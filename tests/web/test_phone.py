"""Pairing, with Chromium's fake camera as the phone's."""

from playwright.sync_api import expect
from web.playing import at, table_of, tap


def test_a_paired_phone_is_the_camera_and_its_field_is_remembered(serve, visit):
    server = serve()
    laptop = visit(server.url)
    tap(laptop, "#use-phone")
    link = laptop.locator("#pairing-link").inner_text()
    assert link.startswith("https://127.0.0.1:")
    expect(visit(link.partition("?")[0]).locator("body")).to_contain_text("not paired")
    expect(visit(server.url).locator("body")).to_contain_text("not paired")

    phone = visit(link, viewport={"width": 390, "height": 800})
    phone.locator("#start").click()
    expect(phone.locator("main")).to_have_attribute("data-status", "used")
    assert "token" not in phone.url
    refusal = phone.evaluate("fetch('/api/pairing').then((response) => response.json())")
    assert refusal["code"] == "not_here"

    tap(laptop, at("camera", "next"), "#rectangle")
    handle = laptop.locator(".handle").first
    corner = float(handle.get_attribute("cx"))
    handle.drag_to(laptop.locator(".stage svg"), target_position={"x": 20, "y": 40})
    dragged = float(handle.get_attribute("cx"))
    handle.press("ArrowRight")
    tap(laptop, at("field", "next"))
    field = table_of(laptop)["camera"]["field"]
    assert corner != dragged < field[0][0]

    tap(laptop, "#step-camera", "#use-none", "#step-camera", "#use-phone")
    expect(laptop.locator(at("camera", "next"))).to_be_visible()
    assert table_of(laptop)["camera"]["field"] == field
    tap(laptop, "#shut-out")
    expect(phone.locator("main")).to_have_attribute("data-status", "lost")
