"""Filters, cross-references and damage."""

import base64
import random
import re
import subprocess
import sys
import zlib

import pikepdf
import pytest
from support.pdfs import PdfBuilder, Reading, lzw, pdf, raw, rewritten, text

from unpress.model.errors import DamagedFileError
from unpress.pdf.document import open_pdf

CONTENT = raw(text("Hello"))
THREE_PAGES = pdf(text("one"), text("two"), text("three"))


def read_stream(data, entries):
    builder = PdfBuilder()
    builder.page(entries=f"/Contents {builder.stream(data, entries)}")
    return Reading(builder)


NOISE = b"%" + base64.b64encode(random.Random(1).randbytes(9000)) + b"\n"
DIFFERENCES = bytes((byte - before) % 256 for before, byte in zip(b"\0" + CONTENT, CONTENT))


@pytest.mark.parametrize(
    ("entries", "data"),
    [
        ("/Filter /ASCIIHexDecode", CONTENT.hex(" ").encode() + b">"),
        ("/Filter /ASCII85Decode", base64.a85encode(b"\0" * 8 + CONTENT, wrapcol=20) + b"~>"),
        ("/Filter /RunLengthDecode", b"\xfe " + bytes([len(CONTENT) - 1]) + CONTENT + b"\x80"),
        ("/Filter /LZWDecode", lzw(NOISE + b" " * 99 + CONTENT)),
        ("/Filter [/A85 /Fl]", base64.a85encode(zlib.compress(CONTENT)) + b"~>"),
        ("/Filter /FlateDecode", zlib.compress(CONTENT)[:-4] + b"oops"),
        ("/Filter /FlateDecode", zlib.compress(CONTENT)[2:]),
        ("/Filter /FlateDecode", zlib.compress(b" " * 1_000_000 + CONTENT)),
        (f"/Filter /Fl /DecodeParms << /Predictor 2 /Columns {len(CONTENT)} >>", zlib.compress(DIFFERENCES)),
        (
            f"/Filter /Fl /DecodeParms << /Predictor 11 /Columns {len(CONTENT)} >>",
            zlib.compress(b"\1" + DIFFERENCES),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_filter_is_undone(entries, data):
    reading = read_stream(data, entries)
    assert (reading.texts, reading.warnings) == (["Hello"], [])


@pytest.mark.parametrize(
    "settings",
    [{"object_stream_mode": pikepdf.ObjectStreamMode.generate}, {"linearize": True}, {"qdf": True}],
)
def test_each_layout_of_a_file_reads_alike(settings):
    reading = Reading(rewritten(THREE_PAGES, **settings))
    assert (reading.page_texts, reading.warnings) == (["one", "two", "three"], [])


def test_an_incremental_update_wins_over_what_it_replaces():
    old = pdf(text("old"))
    content = text("new")
    added = raw(f"7 0 obj << /Length {len(content)} >> stream\n{content}endstream endobj\n")
    previous = int(old.split()[-2])
    table = f"xref 7 1 {len(old):010} 00000 n trailer << /Root 1 0 R /Prev {previous} >>"
    reading = Reading(old + added + raw(f"{table} startxref {len(old + added)} %%EOF"))
    assert (reading.texts, reading.warnings) == (["new"], [])


@pytest.mark.parametrize(
    ("data", "warnings"),
    [
        (b"HTTP/1.1 200 OK\r\n\r\n" + THREE_PAGES + b"\0" * 5000, []),
        (re.sub(rb"/Length \d\d", b"/Length 11", THREE_PAGES), []),
        (THREE_PAGES.replace(b"1 0 obj", b"% moved\n1 0 obj", 1), [("repaired_file", None)]),
        (re.sub(rb"startxref\n\d+", b"startxref\n17", THREE_PAGES), [("repaired_file", None)]),
        (THREE_PAGES.replace(b"xref\n0 ", b"xref\n1 "), [("repaired_file", None)]),
        (THREE_PAGES.replace(b"/Root 1", b"/Root 0"), [("repaired_file", None)]),
        (THREE_PAGES.replace(b"/Kids", b"/Kidz"), [("repaired_file", None)]),
    ],
    ids=["junk", "lengths", "offsets", "start", "numbering", "root", "tree"],
)
def test_a_damaged_file_gives_all_its_text(data, warnings):
    reading = Reading(data)
    assert (reading.page_texts, reading.warnings) == (["one", "two", "three"], warnings)


def test_a_cut_off_file_gives_its_surviving_pages_and_a_warning():
    reading = Reading(THREE_PAGES[: THREE_PAGES.index(b"(three)")])
    assert reading.page_texts == ["one", "two", ""]
    assert reading.warnings == [("truncated_file", None), ("unreadable_page", 3)]


def test_content_whose_page_object_is_cut_off_is_still_read():
    reading = Reading(THREE_PAGES[: THREE_PAGES.rindex(b"<< /Type /Page ")].replace(b"/Pages", b"/Lost "))
    assert (reading.page_texts, reading.warnings) == (["one", "two", "three"], [("truncated_file", None)])


def test_a_cut_within_an_update_gives_a_warning():
    assert Reading(THREE_PAGES + b"20 0 obj << /Length 99 >> stream").warnings == [("truncated_file", None)]


def test_a_page_reads_the_same_whatever_was_read_before():
    data = pdf(
        "1 g 3 Tr 5 Tc /Artifact BMC BT /F2 30 Tf 9 9 Td (open) Tj q 9 9 m", "BT 72 700 Td /F1 9 Tf (a b) Tj"
    )
    alone = open_pdf(data, Reading(data).context).read_page(2).runs
    for runs in (alone, Reading(data).pages[1].runs):
        assert [(run.text, run.color, run.flags, run.order, run.right) for run in runs] == [
            ("a b", 0, 0, 1, pytest.approx(84.51))
        ]


def test_a_stream_that_breaks_off_gives_what_comes_before_and_a_warning():
    reading = read_stream(zlib.compress(CONTENT + NOISE)[:3000], "/Filter /FlateDecode")
    assert (reading.texts, reading.warnings) == (["Hello"], [("unreadable_page", 1)])


def test_a_short_stream_that_turns_to_garbage_gives_what_comes_before():
    compressor = zlib.compressobj()
    data = compressor.compress(CONTENT) + compressor.flush(zlib.Z_FULL_FLUSH) + b"\xff" * 9
    reading = read_stream(data, "/Filter /FlateDecode")
    assert (reading.texts, reading.warnings) == (["Hello"], [("unreadable_page", 1)])


def test_a_bad_page_costs_only_that_page():
    builder = PdfBuilder()
    builder.page(entries="/Contents " + builder.stream("garbage", "/Filter /NoSuchDecode"))
    builder.page(text("fine"))
    reading = Reading(builder)
    assert (reading.page_texts, reading.warnings) == (["", "fine"], [("unreadable_page", 1)])


def test_a_file_with_no_page_left_is_refused():
    with pytest.raises(DamagedFileError, match="cut off"):
        Reading(b"%PDF-1.7\n1 0 obj << /Type /Cata")


def test_an_ordinary_file_loads_no_heavy_library(tmp_path):
    (tmp_path / "a.pdf").write_bytes(THREE_PAGES)
    program = "import sys, unpress; unpress.convert(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program, tmp_path / "a.pdf"], capture_output=True, check=True
    ).stdout
    assert b"unpress.pdf.document" in loaded.split()
    assert not {b"pikepdf", b"fontTools", b"PIL", b"pypdfium2"} & set(loaded.split())
