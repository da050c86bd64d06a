"""Whether a page's layout may be wrong, judged by the margins of its selection and by the gaps in its text."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.blocks.drafts import DraftBlock
from unpress.layout.page.candidates import Candidate, Selection
from unpress.layout.page.distances import NEAR_EDGE
from unpress.layout.page.frame import Frame
from unpress.layout.page.segments import PROSE_WORDS
from unpress.layout.text.characters import COLON, last_code
from unpress.model.blocks import FIGURE
from unpress.model.boxes import contains, padded
from unpress.model.geometry import Box
from unpress.model.page import DRAWING

NARROW_PASS: Final = 0.05  # the margin up to which an accepted table is doubtful
NARROW_MISS: Final = -0.34  # the same, down to which a rejected one is
FEWEST_SEGMENTS: Final = 8  # of a rejected table that matters
FIGURES_PER_LINE: Final = 2  # on a page whose text is mostly drawn as shapes
FEWEST_FIGURES: Final = 10
FORMULA_DEPTH: Final = 7.0  # em from a sentence to the foot of the formula that it leads to
LARGEST_GLYPH: Final = 1.5  # em
FEWEST_GLYPHS: Final = 3  # of a formula
MOST_FIGURE_PIECES: Final = 4  # figures that a formula is drawn in
MOST_LEAD_INS: Final = 16  # of a page, that are examined
# Text that is rejected for these has readers of its own.
KNOWN_KINDS: Final = ("code", "formulas", "a list", "contents or an index", "a chart", "definitions", "prose")


def doubt_about(selection: Selection, lines: int) -> str:
    """What may be wrong on a page with this many lines of text outside tables; empty if nothing is close."""
    figures = [candidate for candidate in selection.accepted if candidate.kind == "figure"]
    if len(figures) >= max(FEWEST_FIGURES, FIGURES_PER_LINE * lines):
        return "the page is mostly figures, which may hold its text"
    for candidate in selection.accepted:
        if candidate.kind == "table" and candidate.score.margin <= NARROW_PASS:
            return f"a table may be wrong: it shows signs of {candidate.score.reason}"
    for candidate in selection.rejected:
        if _is_missed_table(candidate):
            return f"a table may have been read as text: it was rejected for {candidate.score.reason}"
    if any(figure.score.reason == "many labels" and figure.score.margin <= NARROW_PASS for figure in figures):
        return "a chart or diagram has many labels, whose order is a guess"
    return ""


def _is_missed_table(candidate: Candidate) -> bool:
    if (
        candidate.kind != "table"
        or candidate.score.margin < NARROW_MISS
        or candidate.score.reason in KNOWN_KINDS
    ):
        return False
    return len([segment for segment in candidate.segments if not segment.taken]) >= FEWEST_SEGMENTS


def doubt_about_gaps(drafts: list[DraftBlock], frame: Frame) -> str:
    """A sentence may lead with a colon to a formula that is drawn as a picture or as shapes. Empty if none does."""
    examined: i64 = 0
    for index in range(i64(len(drafts))):
        draft = drafts[index]
        if draft.words < PROSE_WORDS or last_code(draft.last_line) != COLON or draft.space_below < draft.size:
            continue
        bottom = draft.bottom + FORMULA_DEPTH * draft.size
        for following in drafts[index + 1 : index + 1 + MOST_FIGURE_PIECES]:
            if following.block.type != FIGURE and following.top > draft.bottom:
                bottom = min(bottom, following.top)
        if _holds_formula((draft.left, draft.bottom, frame.width, bottom), draft.size, frame):
            return "a sentence leads to a picture or drawing, which may be a formula"
        examined += 1
        if examined == MOST_LEAD_INS:
            break
    return ""


def _holds_formula(gap: Box, size: float, frame: Frame) -> bool:
    for picture in frame.page.pictures:
        box = picture.box()
        if contains(padded(gap, NEAR_EDGE * size), box) and size < box[3] - box[1] < box[2] - box[0]:
            return True
    glyphs: i64 = 0
    for shape in frame.shapes:
        if shape.kind == DRAWING and not shape.is_outline and shape.right - shape.left < LARGEST_GLYPH * size:
            glyphs += 1 if contains(gap, shape.box()) else 0
    return glyphs >= FEWEST_GLYPHS
