"""PNG, JPEG and TIFF files as input."""

import random
import struct
import zlib

import pytest
from PIL import ExifTags, Image, ImageChops, ImageOps, ImageStat
from support.vision import PARAGRAPH, SENTENCES, codes, file_of, image_of, needs_tesseract, writing

import unpress
from unpress.runtime.budget import Budget
from unpress.vision.frames import decode_frame, survey_frames
from unpress.vision.image_files import ImagePixels
from unpress.vision.scheduling import Deadline, PageFailure

IMAGE = image_of(writing(), 100)
FRAMES = [image_of(writing([sentence])).convert("1", dither=Image.Dither.NONE) for sentence in SENTENCES]
FAX = file_of(FRAMES[0], "TIFF", save_all=True, append_images=FRAMES[1:], compression="group4")


def shown(data, format, number=1):
    budget = Budget(unpress.Limits())
    return ImagePixels(data, format, budget).render(
        number, lambda width, height, native: native, "L", Deadline(budget)
    )


def turned(format):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return file_of(IMAGE.rotate(90, expand=True), format, exif=exif)


def transparent():
    image = Image.new("RGBA", IMAGE.size, "black")
    image.putalpha(ImageOps.invert(IMAGE))
    return file_of(image)


VARIANTS = {
    "transparent": ("png", transparent()),
    "palette": ("png", file_of(IMAGE.convert("P"))),
    "sixteen bits": ("png", file_of(IMAGE.convert("I").point(lambda tone: tone * 257).convert("I;16"))),
    "CMYK": ("jpg", file_of(IMAGE.convert("CMYK"), "JPEG")),
    "turned JPEG": ("jpg", turned("JPEG")),
    "turned PNG": ("png", turned("PNG")),
    "turned TIFF": ("tiff", turned("TIFF")),
    "fax with tall pixels": ("tiff", file_of(IMAGE.resize((400, 150)), "TIFF", dpi=(204, 102))),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_an_image_is_read_as_a_viewer_shows_it(variant):
    format, data = VARIANTS[variant]
    image = shown(data, format)
    assert image.size == IMAGE.size
    assert ImageStat.Stat(ImageChops.difference(image, IMAGE)).mean[0] < 3


@needs_tesseract
@pytest.mark.parametrize(("format", "name"), [("PNG", "png"), ("JPEG", "jpg")])
def test_a_picture_of_text_converts(format, name):
    document = unpress.convert(file_of(IMAGE, format))
    assert (document.format, document.markdown.strip(), document.stats.pages) == (name, PARAGRAPH, 1)


@needs_tesseract
def test_each_frame_of_a_tiff_is_a_page():
    document = unpress.convert(FAX, pages="1,3", page_breaks=True)
    assert document.markdown.strip() == f"{SENTENCES[0]}\n\n---\n\n{SENTENCES[2]}"
    assert document.stats.pages == 3


def test_a_cut_off_tiff_gives_the_pages_that_survive():
    document = unpress.convert(FAX[: len(FAX) * 5 // 6], hybrid="all", backend="mock", ocr="off")
    assert (len(document.blocks), codes(document)) == (2, [("truncated_file", None)])


def test_damage_is_one_error_and_nothing_on_stderr(capfd):
    data = bytearray(file_of(IMAGE, "TIFF", compression="tiff_lzw"))
    data[20:200] = b"\xff" * 180
    with pytest.raises(unpress.DamagedFileError, match="cannot be decoded"):
        unpress.convert(bytes(data))
    assert capfd.readouterr().err == ""


def test_an_image_with_ocr_off_is_no_empty_success():
    with pytest.raises(unpress.UnpressError, match="OCR is off"):
        unpress.convert(file_of(IMAGE), ocr="off")


def test_max_image_pixels_is_exact():
    options = {"hybrid": "all", "backend": "mock"}
    assert unpress.convert(
        file_of(IMAGE), limits=unpress.Limits(max_image_pixels=400 * 300), **options
    ).blocks
    with pytest.raises(unpress.LimitError, match="max_image_pixels"):
        unpress.convert(file_of(IMAGE), limits=unpress.Limits(max_image_pixels=400 * 300 - 1), **options)


def test_a_giant_image_is_refused_from_its_header():
    data = bytearray(file_of(IMAGE))
    data[16:24] = struct.pack(">II", 100_000, 100_000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(unpress.LimitError, match="max_image_pixels"):
        unpress.convert(bytes(data))


@pytest.mark.parametrize("size", [(1, 1), (1, 3000), (3000, 2)])
def test_an_image_of_any_shape_converts(size):
    assert unpress.convert(file_of(Image.new("L", size, 255))).markdown == ""


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("variant", ["palette", "turned JPEG", "turned TIFF"])
def test_a_mutated_image_is_decoded_or_refused(variant):
    _, original = VARIANTS[variant]
    chance, refused = random.Random(8), 0
    for _ in range(100):
        data = bytearray(original)
        for _ in range(3):
            data[chance.randrange(200)] = chance.randrange(256)
        try:
            frames, is_cut = survey_frames(bytes(data), unpress.Limits(max_image_pixels=1_000_000))
            refused += is_cut or len(decode_frame(bytes(data), frames[0].place, (40, 30), "L")) != 40 * 30
        except (unpress.LimitError, PageFailure):
            refused += 1
    assert refused


def test_a_big_tiff_is_read_like_any_tiff():
    data = file_of(Image.new("L", (40, 40), 255), "TIFF", big_tiff=True)
    assert (data[:3], unpress.convert(data).stats.pages) == (b"II+", 1)


def test_heic_without_a_decoder_says_what_to_install(monkeypatch):
    monkeypatch.setattr("unpress.vision.frames.HEIC_PACKAGES", ())
    with pytest.raises(unpress.UnsupportedFormatError, match="pip install pi-heif"):
        unpress.convert(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(64))
