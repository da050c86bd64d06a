import pytest
from support.books import SAMPLE

import unpress

MAIL = b"From: a@example.com\nTo: b@example.com\nSubject: Hello\n\nA body.\n"
NOTEBOOK = b'{"cells": [{"cell_type": "markdown", "source": "Hi"}], "metadata": {}, "nbformat": 4}'


@pytest.mark.parametrize(
    ("data", "name", "content_type", "expected"),
    [
        (SAMPLE.read_bytes(), "a.txt", "text/html", "pdf"),
        (b"junk\r\n" * 20 + SAMPLE.read_bytes(), None, None, "pdf"),
        (b"a,b\n1,2\n", "a.html", "Text/CSV; charset=utf-8", "csv"),
        (b"a,b\n1,2\n", "A.CSV", "application/octet-stream", "csv"),
        (b"a,b\n1,2\n", "a.csv", "text/plain", "csv"),
        (b"a\tb\n1\t2\n", "export.xls", None, "csv"),
        (b"<table><tr><td>1</td></tr></table>", "export.xls", "application/vnd.ms-excel", "html"),
        (b"<!doctype html><p>Not found", "paper.pdf", None, "html"),
        (b"\xef\xbb\xbf <!-- c -->\n<HTML><p>a", None, None, "html"),
        ("<html><p>a".encode("utf-16"), None, None, "html"),
        (b"<html><p>a", "source.txt", None, "text"),
        (b"A PDF starts with %PDF-1.7, then has 1 0 obj.", "notes.md", None, "markdown"),
        (b"Subject: not a mail\n\nText", None, None, "text"),
        (b"print(1)", "a.py", None, "text"),
        (MAIL, None, None, "eml"),
        (NOTEBOOK, "a.json", None, "ipynb"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_the_format_comes_from_type_extension_and_bytes(data, name, content_type, expected):
    assert unpress.convert(data, file_name=name, content_type=content_type).format == expected


@pytest.mark.parametrize(
    ("data", "named"),
    [(b"{\\rtf1 a}", "RTF"), (b"\x1f\x8b\x08", "gzip"), (b"\x7fELF\x02\x01" + bytes(90), "binary")],
)
def test_what_is_not_read_is_refused_by_name_whatever_its_label(data, named):
    with pytest.raises(unpress.UnsupportedFormatError, match=named):
        unpress.convert(data, file_name="a.txt")


def test_a_long_run_of_tex_comments_is_text_without_delay():
    assert unpress.convert(b"% a note % on this line  \n" * 200 + b"\\begin{document}").format == "text"
