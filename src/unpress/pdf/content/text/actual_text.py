"""Puts /ActualText (14.9.4) in the place of the glyphs or the drawing that it stands for.

It could say anything, and a reader sees only the glyphs. So where those can be read, it replaces them only if
it is about as long as they are, or as short as a ligature or a word.
"""

import unicodedata
from typing import Final

from librt.vecs import append, vec

from unpress.model.boxes import area, nowhere, union
from unpress.model.colors import WHITE
from unpress.model.page import (
    DESCENT,
    RIGHT_TO_LEFT,
    SPACE_AFTER,
    SPACE_BEFORE,
    Page,
    Run,
    Shape,
    Tag,
    Typeface,
)
from unpress.pdf.content.canvas import Canvas
from unpress.pdf.content.text.undecodable import MOST_BASELINE_OFFSET, PLACEHOLDER
from unpress.pdf.fonts.glyph import is_usable, make_glyph

LONGEST_WORD: Final = 24
MOST_GROWTH: Final = 4  # characters for each one drawn
LEAST_DRAWN_SIZE: Final = 3.0  # points; a drawing with no room for its text at this size does not show it
USUAL_WIDTH: Final = 0.5  # of a character, in em
DRAWN_FACE: Final = Typeface("")


def replaced(page: Page, runs: list[Run], replacement: str) -> list[Run]:
    """The runs to keep in place of `runs`, which must not be empty. They stay if the replacement is not believed."""
    drawn = "".join([run.text for run in runs])
    glyph = make_glyph(replacement if is_usable(replacement) else "", 0.0)
    text = glyph.text.strip()
    is_short = len(text) <= max(min(LONGEST_WORD, MOST_GROWTH * (len(drawn) + 1)), len(drawn) * 3 // 2)
    if text and text != drawn and (PLACEHOLDER in drawn or (is_short and _is_one_line(runs))):
        run = _spanning(runs, text)
        run.flags = run.flags & ~RIGHT_TO_LEFT | glyph.flags
        run.flags |= (SPACE_BEFORE if replacement[0].isspace() else 0) | (
            SPACE_AFTER if replacement[-1].isspace() else 0
        )
        return [run]
    if not is_usable(replacement):
        page.undecodable_glyphs += drawn.count(PLACEHOLDER)
    elif PLACEHOLDER in drawn:  # the replacement is empty, so these glyphs stand for nothing
        texts = [" ".join(run.text.replace(PLACEHOLDER, "").split()) for run in runs]
        return [_spanning([run], text) for run, text in zip(runs, texts) if text]
    return runs


def spells_the_same(runs: list[Run], replacement: str) -> bool:
    """Whether the replacement differs from the glyphs only in spaces, hyphens and ligatures."""
    return _letters("".join([run.text for run in runs])) == _letters(replacement)


def _letters(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).replace("-", "").replace("\xad", "").split())


def run_for_drawing(canvas: Canvas, shapes: list[Shape], replacement: str, tag: Tag | None) -> Run | None:
    """A run that fills the place of shapes and pictures. None if they are too small to show its text."""
    glyph = make_glyph(replacement if is_usable(replacement) else "", 0.0)
    text = glyph.text.strip()
    box = nowhere()
    for shape in shapes:
        if shape.color != WHITE:
            box = union(box, shape.box())
    if not text or area(box) < float(len(text)) * USUAL_WIDTH * LEAST_DRAWN_SIZE * LEAST_DRAWN_SIZE:
        return None
    left, top, right, bottom = box
    size = min(bottom - top, max((right - left) / (USUAL_WIDTH * float(len(text))), LEAST_DRAWN_SIZE))
    run = Run(text, vec[float]([left, right]), bottom - DESCENT * size, size, DRAWN_FACE)
    run.flags, run.order, run.tag = glyph.flags, shapes[0].order, tag
    if len(text) <= LONGEST_WORD:  # it is a letter or a word, and no figure
        canvas.replaced_orders.update([shape.order for shape in shapes])
    return _spanning([run], text)


def _is_one_line(runs: list[Run]) -> bool:
    for run in runs:
        if abs(run.baseline - runs[0].baseline) > MOST_BASELINE_OFFSET * runs[0].size:
            return False
    return True


def _spanning(runs: list[Run], text: str) -> Run:
    """The first run, with `text` spread evenly over all that lie on its line."""
    run = runs[0]
    for other in runs:
        if other.turn == run.turn and abs(other.baseline - run.baseline) <= MOST_BASELINE_OFFSET * run.size:
            run.left, run.right = min(run.left, other.left), max(run.right, other.right)
    step = (run.right - run.left) / float(len(text))
    edges = vec[float]()
    start = 0
    for word in text.split(" "):
        edges = append(append(edges, run.left + step * start), run.left + step * (start + len(word)))
        start += len(word) + 1
    edges[len(edges) - 1] = run.right
    run.text, run.edges = text, edges
    run.flags |= runs[-1].flags & SPACE_AFTER
    if runs[-1].form_path == run.form_path:
        run.last_operator = runs[-1].last_operator
    return run
