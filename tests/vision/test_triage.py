"""Which pages need OCR."""

import pytest
from librt.vecs import vec

from unpress.model.page import DRAWING, LINE, OBLIQUE, RECOGNIZED, Page, Picture, Run, Shape, Typeface
from unpress.vision.triage import OUTLINES, SCAN, STAMPED_SCAN, UNDECODABLE, judge_page


def run(text, baseline=400.0, size=10.0, flags=0):
    made = Run(text, vec[float]([50.0, 300.0]), baseline, size, Typeface())
    made.flags = flags
    return made


def page(*runs, cover=0.0, shapes=(), undecodable=0, size=(600.0, 800.0)):
    made = Page(1, *size)
    made.runs, made.shapes, made.undecodable_glyphs = list(runs), list(shapes), undecodable
    made.pictures = [Picture(0.0, 0.0, size[0], cover * size[1])] if cover else []
    return made


def marks(widths):
    return [
        Shape(DRAWING, 7.0 * index, 100.0, 7.0 * index + width, 108.0) for index, width in enumerate(widths)
    ]


CASES = {
    "a blank page": (page(), ""),
    "a page with only a rule": (page(shapes=[Shape(LINE, 0.0, 9.0, 500.0, 10.0)]), ""),
    "a page with only an icon": (page(cover=0.005), ""),
    "a scan": (page(cover=1.0), SCAN),
    "a receipt on an empty page": (page(cover=0.1), SCAN),
    "a scan with a download notice": (page(run("x" * 500, 790.0), cover=0.7), STAMPED_SCAN),
    "a scan with a watermark": (page(run("x" * 200, flags=OBLIQUE), cover=0.7), STAMPED_SCAN),
    "a scan with a stamp in the middle": (page(run("RECEIVED"), cover=1.0), STAMPED_SCAN),
    "a scan with a text layer": (page(run("word", flags=RECOGNIZED), cover=1.0), ""),
    "a figure with its caption": (page(run("Figure 1: a map"), cover=0.6), ""),
    "text on a background picture": (page(run("x" * 500), cover=1.0), ""),
    "a slide": (page(run("Results", 40.0, 30.0), cover=1.0, size=(800.0, 600.0)), ""),
    "outlined text": (page(shapes=marks([4.0, 6.0] * 10)), OUTLINES),
    "outlined text under a real title": (page(run("Title"), shapes=marks([4.0, 6.0] * 100)), OUTLINES),
    "a scatter plot": (page(run("Figure 2"), shapes=marks([6.0] * 200)), ""),
    "undecodable text": (page(run("x" * 500), undecodable=500), UNDECODABLE),
    "a few undecodable symbols": (page(run("x" * 500), undecodable=20), ""),
}


@pytest.mark.parametrize("case", CASES)
def test_a_page_needs_ocr_only_if_its_own_text_is_not_what_a_reader_sees(case):
    drawn, reason = CASES[case]
    assert judge_page(drawn) == reason
