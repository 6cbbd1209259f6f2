import numpy as np
import pytest
from reading.drawing import Reverse

from slamvision.geometry import Ellipse
from slamvision.sighting import Reading
from slamvision.vision.reading import Reader, qr, reader
from slamvision.vision.reading.recogniser import TokenKind, tokens_of

read = Reader().read


def plain_reverse(name: str = "SOWA", power: str = "POWER 150") -> Reverse:
    return Reverse().text(name, -0.4, 0.3).text(power, 0.1, 0.28)


def likeliest(reading: Reading) -> int:
    assert sum(reading.powers.values()) <= 1
    return max(reading.powers, key=reading.powers.__getitem__)


def assert_reads(reading: Reading, name: str, power: int) -> None:
    assert (reading.name, likeliest(reading)) == (name, power)
    assert reading.powers[power] > 0.9


@pytest.mark.parametrize(("degrees", "radius"), [(0, 60), (70, 35), (180, 60), (235, 300)])
def test_straight_text_at_any_turn_and_size(degrees: float, radius: float) -> None:
    reading = read(*plain_reverse().photo(radius, degrees, squash=0.85))
    assert_reads(reading, "Sowa", 150)
    assert reading.labelled
    assert set(reading.lines) == {"SOWA", "POWER 150"}


@pytest.mark.parametrize("degrees", [20, 130, 270])
def test_light_text_along_the_rim(degrees: float) -> None:
    face = Reverse((20, 40, 110), (250, 230, 90)).arc("BORSUK", 0.26).arc("MOC 200", 0.26, bottom=True)
    assert_reads(read(*face.photo(60, degrees)), "Borsuk", 200)


@pytest.mark.parametrize("degrees", [10, 150, 250])
def test_print_on_dots(degrees: float) -> None:
    face = Reverse((250, 235, 240), (90, 20, 160)).dots((220, 130, 200), 0.16).arc("POWER 200", 0.26)
    assert_reads(read(*face.text("BORSUK", 0.1, 0.3).photo(55, degrees)), "Borsuk", 200)


@pytest.mark.parametrize("name", ["Źdźbło", "Łoś", "Gęśka", "Ćma"])
def test_polish_letters_need_no_hint(name: str) -> None:
    assert read(*plain_reverse(name).photo(70, 110)).name == name


@pytest.mark.parametrize(("print_", "power"), [("75 PWR", 75), ("SIŁA: 350", 350), ("POWER 1200", 1200)])
def test_other_labels_and_values(print_: str, power: int) -> None:
    reading = read(*plain_reverse(power=print_).photo(70, 40))
    assert_reads(reading, "Sowa", power)
    assert reading.labelled


@pytest.mark.parametrize("label_at", [-0.2, 0.55])
def test_label_above_or_below(label_at: float) -> None:
    face = Reverse().text("Gołąb", -0.55, 0.28).text("POWER", label_at, 0.18).text("500", 0.18, 0.5)
    reading = read(*face.photo(70, 200))
    assert_reads(reading, "Gołąb", 500)
    assert reading.labelled


def test_bare_number_beside_a_serial_and_a_name_on_two_lines() -> None:
    face = Reverse().text("CZARNY", -0.6, 0.24).text("KOT", -0.33, 0.24).text("50", 0.15, 0.55)
    reading = read(*face.arc("SERIA 1 • 55/100", 0.16, bottom=True).photo(75, 310))
    assert_reads(reading, "Czarny Kot", 50)
    assert not reading.labelled


@pytest.mark.parametrize("figure", ["No. 100", "#050", "200 BP", "2020"])
def test_other_figures_are_no_power(figure: str) -> None:
    assert read(*plain_reverse(power=figure).photo(), powers=[50, 100, 200]).powers == {}


@pytest.mark.parametrize(("power", "band"), [(150, (-1, -0.17)), (500, (0.17, 1))])
def test_half_hidden_number_is_not_a_sure_fifty(power: int, band: tuple[float, float]) -> None:
    face = Reverse().text(str(power), 0, 0.6).text("POWER", 0.45, 0.2)
    mask = face.cover(*band)
    reading = read(*face.photo(), mask, powers=[50])
    assert reading.powers[50] < 0.6
    assert reading.powers[power] > 0.2


def test_number_cut_by_the_picture_is_not_a_sure_fifty() -> None:
    picture, outline = Reverse().text("MOC 500", 0, 0.4).photo()
    reading = read(picture[:, : round(outline.x + 0.57 * outline.radius)], outline)
    assert reading.powers[50] < 0.6
    assert reading.powers[500] > 0.3


def test_number_cut_by_glare_is_not_a_sure_fifty() -> None:
    picture, outline = Reverse((120, 150, 200)).text("MOC 500", 0, 0.4).photo()
    rows, columns = np.indices(picture.shape[:2])
    apart = np.hypot(columns - outline.x - 0.76 * outline.radius, rows - outline.y) / outline.radius
    glare = 420 * np.exp(-((apart / 0.24) ** 2))
    reading = read((picture + glare[..., None]).clip(0, 255).astype(np.uint8), outline)
    assert reading.powers.get(50, 0) < 0.7


@pytest.mark.parametrize(("power", "band"), [(200, (0.3, 1)), (100, (0.3, 1))])
def test_the_first_digit_tells_which_stake_it_is(power: int, band: tuple[float, float]) -> None:
    face = Reverse().text(f"MOC {power}", 0, 0.4)
    mask = face.cover(*band)
    fits = read(*face.photo(), mask, powers=[50, 100, 200]).stake_fits
    assert fits.pop(power) > 5 * max(fits.values())


def test_an_end_that_two_stakes_share_tells_neither() -> None:
    face = Reverse().text("150", 0, 0.6).text("POWER", 0.45, 0.2)
    mask = face.cover(-1, -0.17)
    fits = read(*face.photo(), mask, powers=[50, 150, 200]).stake_fits
    assert fits[150] > fits[50] / 2 > 5 * fits[200]


def test_hints_spell_but_do_not_invent() -> None:
    hints = {"names": ["Żubr", "Sowy"], "powers": [500]}
    assert_reads(read(*plain_reverse("ZUBR").photo(), **hints), "Żubr", 150)
    assert read(*plain_reverse().photo(), **hints).name == "Sowa"
    assert read(*Reverse().photo(), **hints) == Reading()


@pytest.mark.parametrize("outline", [Ellipse(-500, 20, 60, 60), Ellipse(50, 50, 3, 3), Ellipse(50, 50, 60, 0)])
def test_nothing_to_see(outline: Ellipse) -> None:
    assert read(plain_reverse().photo()[0], outline) == Reading()


@pytest.mark.parametrize("inverted", [False, True])
def test_code_gives_name_and_power(inverted: bool) -> None:
    payload = '{"name":"Żółć","power":200}'
    reading = read(*Reverse().code(payload, 0, 1.3, inverted=inverted).photo(80, 25))
    assert_reads(reading, "Żółć", 200)
    assert (reading.qr, reading.labelled) == (payload, True)


def test_opaque_code_is_only_returned() -> None:
    reading = read(*Reverse().code("X7-500-K", 0, 1.2).photo())
    assert (reading.qr, reading.powers) == ("X7-500-K", {})


def test_code_against_print_leaves_doubt() -> None:
    reading = read(*Reverse().text("POWER 100", -0.45, 0.26).code("power=500", 0.3, 0.9).photo(90))
    assert reading.powers.keys() == {100, 500}
    assert max(reading.powers.values()) < 0.7


def test_code_in_a_hidden_place_is_another_discs() -> None:
    picture, outline = Reverse().code("power=500", 0, 1.2).photo()
    mask = np.ones((16, 16), np.float32)
    mask[3:13, 3:13] = 0
    assert qr.read_code(picture, outline, mask) is None


def test_second_decoder_is_optional(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(qr, "_load_zbar", lambda: None)
    assert qr.read_code(*Reverse().photo()) is None


def test_the_older_zbar_of_windows_is_understood() -> None:
    assert qr._ungarbled("name=Mr\ue26e") == "name=Mróz"


@pytest.mark.skipif(qr._load_zbar() is None, reason="libzbar is not installed")
@pytest.mark.parametrize("name", ["Żubr", "Król Żaba", "Łoś", "Mróz", "Ćma", "Gęś"])
def test_second_decoder_keeps_polish_whole(
    name: str, monkeypatch: pytest.MonkeyPatch, capfd: pytest.CaptureFixture[str]
) -> None:
    monkeypatch.setattr(qr, "_zxing", lambda grey: [])
    assert qr.read_code(*Reverse().code(f"name={name}", 0, 1.2).photo(100)) == f"name={name}"
    assert capfd.readouterr().err == ""


def test_a_face_that_showed_no_print_gets_a_closer_look_only_if_it_is_insisted_on(monkeypatch) -> None:
    find_flat = reader.find_flat
    monkeypatch.setattr(reader, "find_on_rim", lambda face: [])
    monkeypatch.setattr(reader, "find_flat", lambda *given, faint=False: find_flat(*given, faint=True) if faint else [])
    photo = Reverse().text("POWER 150", 0, 0.28).photo(60)
    assert read(*photo, insist=False).powers == {}
    assert read(*photo).powers[150] > 0.9


@pytest.mark.parametrize("text", ["POWERSO", "POWER SO", "POWER ISO", "POWER IOO"])
def test_letters_after_the_label_may_be_its_number(text: str) -> None:
    assert [token.kind for token in tokens_of(text)] == [TokenKind.POWER_LABEL, TokenKind.NUMBER]
