from playwright.sync_api import expect
from web.playing import tap

REFUSE = "navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('no', 'NotAllowedError'))"


def test_a_phone_that_may_not_use_its_camera_is_told_how_to_allow_it(serve, visit):
    laptop = visit(serve().url)
    tap(laptop, "#use-phone")
    phone = visit(laptop.locator("#pairing-link").inner_text(), REFUSE)
    phone.locator("#start").click()
    expect(phone.locator("main")).to_contain_text("Allow it in this site's settings")
    expect(phone.locator("#start")).to_be_visible()
