import struct
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from slamvision.capture import pictures
from slamvision.capture.pictures import is_photo, read_picture, write_picture
from slamvision.errors import InputError

pillow_heif.register_heif_opener()

UPRIGHT = np.full((48, 64, 3), 120, np.uint8)
UPRIGHT[:16, :32] = (20, 40, 220)
ORIENTATION_TAG = 0x0112
STORED_FOR_TAG = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def upright_image():
    return Image.fromarray(UPRIGHT[..., ::-1])


def assert_upright(picture):
    assert (picture.shape, picture.dtype) == (UPRIGHT.shape, np.uint8)
    assert cv2.absdiff(picture, UPRIGHT).mean() < 4


@pytest.mark.parametrize("ending", ["jpg", "png", "webp", "heic", "avif", "bmp", "tiff"])
def test_formats_are_known_by_content(tmp_path, ending):
    upright_image().save(tmp_path / f"a.{ending}")
    path = (tmp_path / f"a.{ending}").rename(tmp_path / "żółty krążek.mp4")
    assert is_photo(path)
    assert_upright(read_picture(path))


@pytest.mark.parametrize(
    ("ending", "tag"),
    [*(("jpg", tag) for tag in STORED_FOR_TAG), ("heic", 6), ("webp", 8), ("avif", 6), ("png", 5), ("tiff", 8)],
)
def test_rotation_tags_are_honoured(tmp_path, ending, tag):
    exif = Image.Exif()
    exif[ORIENTATION_TAG] = tag
    upright_image().transpose(STORED_FOR_TAG[tag]).save(tmp_path / f"a.{ending}", exif=exif.tobytes(), quality=95)
    assert_upright(read_picture(tmp_path / f"a.{ending}"))


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        (np.full((4, 4), 77, np.uint8), (77, 77, 77)),
        (np.full((4, 4), 77 * 257, np.uint16), (77, 77, 77)),
        (np.full((4, 4, 3), (2570, 5140, 7710), np.uint16), (10, 20, 30)),
        (np.full((4, 4, 4), (10, 20, 30, 255), np.uint8), (10, 20, 30)),
        (np.full((4, 4, 4), (10, 20, 30, 0), np.uint8), (255, 255, 255)),
    ],
)
def test_every_kind_of_png_becomes_8_bit_bgr(tmp_path, stored, expected):
    (tmp_path / "a.png").write_bytes(cv2.imencode(".png", stored)[1].tobytes())
    assert tuple(read_picture(tmp_path / "a.png")[0, 0]) == expected


@pytest.mark.parametrize("ending", ["jpg", "png", "webp", "heic"])
def test_a_truncated_photo_is_refused_quietly(tmp_path, capfd, ending):
    path = tmp_path / f"a.{ending}"
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (64, 64, 3), np.uint8)).save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(InputError, match="damaged or cut short"):
        read_picture(path)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("name", "cause"), [("missing", "no such file"), ("empty", "is empty"), ("text", "not a picture"), ("", "folder")]
)
def test_what_is_no_photo_gets_its_cause(tmp_path, name, cause):
    (tmp_path / "empty").touch()
    (tmp_path / "text").write_text("hello")
    with pytest.raises(InputError, match=cause):
        read_picture(tmp_path / name)


@pytest.mark.parametrize("side", [11_000, 60_000])
def test_a_huge_picture_is_refused_from_its_header(tmp_path, side):
    png = cv2.imencode(".png", UPRIGHT)[1].tobytes()
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    (tmp_path / "a.png").write_bytes(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])
    with pytest.raises(InputError, match="limit of 120 megapixels"):
        read_picture(tmp_path / "a.png")


@pytest.mark.parametrize("ending", ["JPG", "png", "webp"])
def test_a_written_picture_reads_back(tmp_path, ending):
    write_picture(tmp_path / "nowy" / f"żubr.{ending}", UPRIGHT)
    assert_upright(read_picture(tmp_path / "nowy" / f"żubr.{ending}"))


@pytest.mark.parametrize(("name", "cause"), [("a.txt", "must end in"), ("file/a.png", "cannot be written")])
def test_a_picture_that_cannot_be_written_gets_its_cause(tmp_path, name, cause):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=cause):
        write_picture(tmp_path / name, UPRIGHT)


def test_a_long_strip_is_refused(tmp_path):
    Image.new("L", (32_001, 1)).save(tmp_path / "a.png")
    with pytest.raises(InputError, match="limit of 32000 pixels"):
        read_picture(tmp_path / "a.png")


def test_a_huge_file_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(pictures, "MAX_PICTURE_BYTES", 2**20)
    (tmp_path / "a.webp").write_bytes(b"RIFF\0\0\0\0WEBP".ljust(2**20 + 1))
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_picture(tmp_path / "a.webp")


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P", "CMYK"])
def test_a_picture_is_whole_when_it_is_converted_in_strips(tmp_path, monkeypatch, mode):
    monkeypatch.setattr(pictures, "STRIP_PIXELS", 64 * 7)
    upright_image().convert(mode, palette=Image.Palette.ADAPTIVE).save(tmp_path / "a.tiff")
    assert_upright(read_picture(tmp_path / "a.tiff"))


def test_a_rotation_tag_is_honoured_beside_a_tag_of_the_wrong_type(tmp_path):
    entries = struct.pack(">HHIHH", ORIENTATION_TAG, 3, 1, 6, 0) + struct.pack(">HHI4s", 0x011A, 2, 3, b"72")
    exif = b"Exif\0\0MM\0*\0\0\0\x08\0\x02" + entries + bytes(4)
    upright_image().transpose(STORED_FOR_TAG[6]).save(tmp_path / "a.jpg", exif=exif, quality=95)
    assert_upright(read_picture(tmp_path / "a.jpg"))


@pytest.mark.parametrize("ending", ["jpg", "png", "webp"])
def test_damaged_tags_do_not_cost_the_picture(tmp_path, ending):
    upright_image().save(tmp_path / f"a.{ending}", exif=b"Exif\0\0no tags at all", quality=95)
    assert_upright(read_picture(tmp_path / f"a.{ending}"))


def test_a_phone_s_jpeg_with_a_second_picture_inside_gives_the_first(tmp_path):
    upright_image().save(tmp_path / "a.jpg", "MPO", save_all=True, append_images=[Image.new("L", (8, 8))], quality=95)
    assert_upright(read_picture(tmp_path / "a.jpg"))


def test_a_heic_of_ten_bits(tmp_path):
    deep = (UPRIGHT[..., ::-1].astype(np.uint16) * 257).tobytes()
    pillow_heif.from_bytes("RGB;16", (64, 48), deep).save(tmp_path / "a.heic", quality=95)
    assert_upright(read_picture(tmp_path / "a.heic"))
