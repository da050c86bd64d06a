"""Whether a page's own text is usable, judged from what the engine already knows. No pixel is looked at."""

from typing import Final

from mypy_extensions import i64

from unpress.model.boxes import shared_area
from unpress.model.page import ARTIFACT, DRAWING, FIELD, OBLIQUE, RECOGNIZED, Page, Run, Shape

SCAN: Final = "an image with no text"
STAMPED_SCAN: Final = "an image with hardly any text"
OUTLINES: Final = "text drawn as outlines"
UNDECODABLE: Final = "undecodable text"

AMPLE_TEXT: Final = 400  # characters, past which a page is no scan with a stamp on it
STAMP_TEXT: Final = 120  # characters
UNDECODABLE_SHARE: Final = 0.3

# Shares of the page's area that pictures cover.
SMALLEST_SCAN: Final = 0.02  # on a page with no text at all, such as a receipt
SMALLEST_STAMPED_SCAN: Final = 0.35
FULL_PAGE: Final = 0.8

# Headers, page numbers and download notices are small, and stand in the margins.
MARGIN: Final = 0.12  # of the page's height
LARGEST_HEADER: Final = 15.0  # points

FEWEST_LETTERS: Final = 6
SMALLEST_LETTER: Final = 2.0  # points
LARGEST_LETTER: Final = 60.0
# In heights of a letter.
KERNING: Final = 0.1
OVERSHOOT: Final = 0.04  # of round letters below the baseline
SAME_WIDTH: Final = 0.02
LINE_ASPECT: Final = 4.0  # one path may draw a whole line or paragraph
FEWEST_OUTLINED_LETTERS: Final = 50


def judge_page(page: Page) -> str:
    """The reason why the page needs OCR. Empty if its own text is usable, or it is blank."""
    if page.undecodable_glyphs and _is_undecodable(page):
        return UNDECODABLE
    body: i64 = 0
    for run in page.runs:
        if run.flags & RECOGNIZED:
            return ""
        if not is_header_or_overlay(run, page):
            body += len(run.text)
            if body >= AMPLE_TEXT:
                return ""
    cover = picture_cover(page)
    if not page.runs:
        if cover >= SMALLEST_SCAN:
            return SCAN
        return OUTLINES if _may_hold_writing(page.shapes) else ""
    if body == 0 and cover >= SMALLEST_STAMPED_SCAN:
        return STAMPED_SCAN
    # A wide page with a few words on a picture is a slide.
    if body <= STAMP_TEXT and cover >= FULL_PAGE and page.height > page.width:
        return STAMPED_SCAN
    if _count_letters(page.shapes) >= FEWEST_OUTLINED_LETTERS + body:
        return OUTLINES
    return ""


def has_text_layer(page: Page) -> bool:
    """Whether the page is a scan that some other program has already read."""
    return any(run.flags & RECOGNIZED for run in page.runs)


def picture_cover(page: Page) -> float:
    """The share of the page under pictures. Scanners may cut a page into strips, so their areas add up."""
    covered = 0.0
    for picture in page.pictures:
        covered += shared_area(picture.box(), (0.0, 0.0, page.width, page.height))
    return min(1.0, covered / (page.width * page.height)) if covered > 0.0 else 0.0


def is_header_or_overlay(run: Run, page: Page) -> bool:
    """Whether the run could have been put on top of a scan: a header, a watermark or a filled-in field."""
    if run.flags & (ARTIFACT | OBLIQUE | FIELD):
        return True
    height = page.width if run.turn & 1 else page.height
    return run.size <= LARGEST_HEADER and not MARGIN * height < run.baseline < (1.0 - MARGIN) * height


def _is_undecodable(page: Page) -> bool:
    characters: i64 = 0
    for run in page.runs:
        characters += len(run.text) - run.text.count("\ufffd") - run.text.count(" ")
    return float(page.undecodable_glyphs) >= UNDECODABLE_SHARE * float(characters + page.undecodable_glyphs)


def _may_hold_writing(shapes: list[Shape]) -> bool:
    drawings: i64 = 0
    for shape in shapes:
        if shape.kind == DRAWING:
            drawings += 1
            height = shape.bottom - shape.top
            if drawings >= FEWEST_LETTERS or (
                height > SMALLEST_LETTER and shape.right - shape.left > LINE_ASPECT * height
            ):
                return True
    return False


def _count_letters(shapes: list[Shape]) -> i64:
    """How many drawings look like letters: small, on one baseline, and of varied widths, unlike chart markers."""
    letters: i64 = 0
    previous: Shape | None = None
    for shape in shapes:
        height = shape.bottom - shape.top
        if shape.kind != DRAWING or not SMALLEST_LETTER < height < LARGEST_LETTER:
            continue
        if (
            previous is not None
            and -KERNING * height < shape.left - previous.right < height
            and abs(shape.bottom - previous.bottom) < OVERSHOOT * height
            and abs((shape.right - shape.left) - (previous.right - previous.left)) > SAME_WIDTH * height
        ):
            letters += 1
        previous = shape
    return letters
