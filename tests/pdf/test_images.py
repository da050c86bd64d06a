"""Images as files."""

import base64
import io
import random
import zlib

import pytest
from PIL import Image
from support.pdfs import PdfBuilder, Reading, pdf

BLACK, WHITE, RED, BLUE = (0, 0, 0, 255), (255, 255, 255, 255), (255, 0, 0, 255), (0, 0, 255, 255)
DRAW = "50 0 0 50 100 100 cm"


def read(data, entries, builder=None, size=(2, 1), **options):
    builder = builder or PdfBuilder()
    image = builder.stream(data, f"/Subtype /Image /Width {size[0]} /Height {size[1]} {entries}")
    builder.page(f"{DRAW} /I Do", resources=f"/XObject << /I {image} >>")
    return Reading(builder, **{"image_dir": "images", **options})


def extracted(reading):
    return reading.context.images[reading.page.pictures[0].name]


def pixels(reading):
    picture = Image.open(io.BytesIO(extracted(reading).data), formats=["PNG"]).convert("RGBA")
    return [picture.getpixel((x, y)) for y in range(picture.height) for x in range(picture.width)]


def saved(picture, kind, **settings):
    file = io.BytesIO()
    picture.save(file, kind, **settings)
    return file.getvalue()


@pytest.mark.parametrize(
    ("entries", "data", "expected"),
    [
        ("/ColorSpace /DeviceGray /BitsPerComponent 8", b"\0\xff", [BLACK, WHITE]),
        ("/ColorSpace /DeviceGray /BitsPerComponent 1", b"\x40", [BLACK, WHITE]),
        ("/ColorSpace /DeviceGray /BitsPerComponent 4 /Decode [1 0]", b"\x0f", [WHITE, BLACK]),
        ("/ColorSpace /DeviceGray /BitsPerComponent 16", b"\0\1\xff\0", [BLACK, WHITE]),
        ("/ColorSpace /DeviceRGB /BitsPerComponent 8", b"\xff\0\0\0\0\xff", [RED, BLUE]),
        ("/ColorSpace /DeviceCMYK /BitsPerComponent 8", b"\0\xff\xff\0\0\0\0\xff", [RED, BLACK]),
        ("/ColorSpace [/Indexed /DeviceRGB 1 <ff00000000ff>] /BitsPerComponent 2", b"\x40", [BLUE, RED]),
        ("/ColorSpace [/Separation /Red /DeviceRGB << /C0 [1 1 1] /C1 [1 0 0] >>]", b"\0\xff", [WHITE, RED]),
        ("/ImageMask true", b"\x40", [BLACK, WHITE]),
        ("/ColorSpace /DeviceGray /BitsPerComponent 8 /Mask [0 9]", b"\0\xff", [(0, 0, 0, 0), WHITE]),
    ],
)
def test_a_raster_becomes_a_png_of_its_colours(entries, data, expected):
    assert pixels(read(data, entries)) == expected


def test_every_png_predictor_is_undone():
    picture = Image.merge(
        "RGB", [Image.effect_mandelbrot((24, 24), (-2, -1, 1, side), 30) for side in (1, 2, 3)]
    )
    png = saved(picture, "PNG", optimize=True)
    data = png[png.index(b"IDAT") + 4 :]
    assert len(set(zlib.decompressobj().decompress(data)[:: 24 * 3 + 1])) >= 3
    entries = (
        "/ColorSpace /DeviceRGB /Filter /FlateDecode /DecodeParms << /Predictor 15 /Colors 3 /Columns 24 >>"
    )
    assert (
        Image.open(io.BytesIO(extracted(read(data, entries, size=(24, 24))).data)).tobytes()
        == picture.tobytes()
    )


def test_a_soft_mask_becomes_the_alpha_channel():
    builder = PdfBuilder()
    mask = builder.stream(b"\x80\xff", "/Width 2 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8")
    assert pixels(read(b"\0\0", f"/ColorSpace /DeviceGray /SMask {mask}", builder)) == [(0, 0, 0, 128), BLACK]


def test_fax_data_is_decoded():
    picture = Image.frombytes("1", (8, 2), b"\xf0\x0f")
    tiff = saved(picture, "TIFF", compression="group4")
    data = tiff[Image.open(io.BytesIO(tiff)).tag_v2[273][0] :]
    entries = (
        "/ColorSpace /DeviceGray /Filter /CCITTFaxDecode /DecodeParms << /K -1 /Columns 8 /BlackIs1 true >>"
    )
    assert pixels(read(data, entries, size=(8, 2))) == [WHITE] * 4 + [BLACK] * 8 + [WHITE] * 4


@pytest.mark.parametrize(
    ("kind", "codec", "media_type"), [("JPEG", "DCT", "image/jpeg"), ("JPEG2000", "JPX", "image/jp2")]
)
def test_jpeg_passes_through_unchanged_also_under_an_ascii_wrapper(kind, codec, media_type):
    original = saved(Image.new("RGB", (2, 1), "red"), kind)
    image = extracted(read(base64.a85encode(original) + b"~>", f"/Filter [/ASCII85Decode /{codec}Decode]"))
    assert (image.data, image.media_type) == (original, media_type)


def test_an_inline_image_is_extracted():
    content = f"{DRAW} BI /W 2 /H 1 /BPC 8 /CS /RGB /F /AHx ID ff00000000ff> EI"
    assert pixels(Reading(pdf(content), image_dir="images")) == [RED, BLUE]


def test_an_image_in_a_form_is_saved_once_and_placed_at_each_use():
    builder = PdfBuilder()
    image = builder.stream(b"\0", "/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray")
    form = builder.stream(f"{DRAW} /I Do", f"/Subtype /Form /Resources << /XObject << /I {image} >> >>")
    builder.page("/X Do 1 0 0 1 200 0 cm /X Do", resources=f"/XObject << /X {form} >>")
    reading = Reading(builder, image_dir="images")
    (name,) = reading.context.images
    assert [(picture.name, picture.left, picture.top) for picture in reading.page.pictures] == [
        (name, 100, 642),
        (name, 300, 642),
    ]


def test_a_broken_image_gives_a_warning_only_if_images_are_asked_for():
    assert read(b"junk", "/Filter /DCTDecode").warnings == [("unreadable_image", 1)]
    untouched = read(b"junk", "/Filter /DCTDecode", image_dir=None)
    assert (untouched.warnings, untouched.page.pictures[0].name) == ([], "")


def test_colour_under_an_unknown_filter_is_not_taken_for_a_mask():
    reading = read(saved(Image.new("RGB", (2, 1)), "JPEG"), "/ColorSpace /DeviceRGB /Filter /DCTDe")
    assert reading.warnings == [("unreadable_image", 1)]


PLAIN_SPACES = [
    "/DeviceGray",
    "/DeviceRGB",
    "/DeviceCMYK",
    "[/Lab <<>>]",
    "[/DeviceN [/A /B] /G <<>>]",
    "/None",
    "[]",
]
PAYLOADS = [b"", b"\xff", bytes(range(200))] + [
    saved(Image.new(mode, (2, 1)), kind)
    for mode, kind in [("L", "JPEG"), ("CMYK", "JPEG"), ("RGBA", "JPEG2000"), ("I;16", "JPEG2000")]
]


def random_space(generator, depth=0):
    inner = generator.choice(PLAIN_SPACES) if depth > 1 else random_space(generator, depth + 1)
    tints = f"<< /C0 [{'0 ' * generator.randrange(5)}] /C1 [9 -9 1 0] >>"
    return generator.choice(
        [inner, inner, f"[/Indexed {inner} 1 <0102>]", f"[/Separation /A {inner} {tints}]"]
    )


def random_entries(generator):
    return " ".join(
        [
            f"/ColorSpace {random_space(generator)} /BitsPerComponent {generator.choice([1, 2, 3, 4, 8, 16])}",
            generator.choice(["", "", "", "/Filter /DCTDecode", "/Filter /JPXDecode", "/Filter /Other"]),
            generator.choice(["", "", "", "/ImageMask true", "/Mask [0 9]", "/Mask [0 9 -1 300 0 0]"]),
            generator.choice(["", "/Decode [1 0]", f"/Decode [{'99999999999 -7 ' * 4}]"]),
        ]
    )


@pytest.mark.parametrize("seed", range(3))
def test_any_mix_of_spaces_filters_and_masks_gives_an_image_or_a_warning(seed):
    generator = random.Random(seed)
    for _ in range(100):
        builder = PdfBuilder()
        size = f"/Width {generator.choice([1, 2, 9])} /Height 1"
        mask = builder.stream(generator.choice(PAYLOADS), f"{size} {random_entries(generator)}")
        masking = generator.choice(["", f"/SMask {mask}", f"/Mask {mask}"])
        reading = read(generator.choice(PAYLOADS), f"{random_entries(generator)} {masking}", builder)
        assert bool(reading.context.images) != (reading.warnings == [("unreadable_image", 1)])
