"""The type that most of a document's prose is set in, which headings and notes are judged against."""

from typing import Final, final

from mypy_extensions import i64

from unpress.layout.passages import (
    ASIDE,
    FIGURE_TEXT,
    FINISHED,
    IN_FOOTNOTE,
    INDENTED,
    MONOSPACE,
    OPENS_COLUMN,
    PageLayout,
    Passage,
)
from unpress.model.blocks import PARAGRAPH
from unpress.model.inlines import BOLD, ITALIC

SAMPLE: Final = 500  # passages, spread over the document
LARGER_PROSE_SHARE: Final = 0.3  # notes and references may outweigh the body, but are smaller
SMALLEST_BODY: Final = 9.0  # points
PROSE_WORDS: Final = 25


@final
class BodyType:
    def __init__(self, size: float, font: str, style: i64, color: i64) -> None:
        self.size = size
        self.font = font
        self.family = font_family(font)
        self.style = style
        self.color = color
        self.monospace = False
        self.indents = False  # most paragraphs begin with an indent


def font_family(font: str) -> str:
    return font.partition("-")[0].partition(",")[0][:5].lower()


def is_running_text(passage: Passage) -> bool:
    return passage.block.type == PARAGRAPH and not passage.traits & (
        FINISHED | FIGURE_TEXT | ASIDE | IN_FOOTNOTE
    )


def find_body_type(passages: list[Passage], pages: list[PageLayout]) -> BodyType:
    weights: dict[int, int] = {}
    prose: dict[int, int] = {}
    sample = [passage for passage in passages[:: 1 + len(passages) // SAMPLE] if is_running_text(passage)]
    for passage in sample:
        key = size_key(passage)
        weights[key] = weights.get(key, 0) + passage.words * (3 if passage.line_count > 1 else 1)
        if passage.words >= PROSE_WORDS and passage.line_count > 2:
            prose[key] = prose.get(key, 0) + 3 * passage.words
    if not weights:
        return BodyType(10.0, "", 0, 0)
    most = max(weights.values())
    body = max(
        [key for key in weights if weights[key] == most or prose.get(key, 0) > LARGER_PROSE_SHARE * most]
    )
    usual = _usual_type([passage for passage in sample if size_key(passage) == body])
    if not prose:  # what there is may be only the titles of tables
        sizes = sorted([page.text_size for page in pages if page.text_size > 0.0])
        if sizes and sizes[len(sizes) // 2] < 0.85 * usual.size:
            return BodyType(max(sizes[len(sizes) // 2], min(usual.size, SMALLEST_BODY)), usual.font, 0, 0)
    return usual


def size_key(passage: Passage) -> int:
    return int(min(passage.size, 500.0) * 2.0 + 0.5)


def _usual_type(passages: list[Passage]) -> BodyType:
    words: dict[tuple[str, int, int], int] = {}
    best = passages[0]
    most = 0
    for passage in passages:
        key = (passage.font, int(passage.style), int(passage.color))
        count = words.get(key, 0) + passage.words
        words[key] = count
        if count > most:
            best = passage
            most = count
    body = BodyType(best.size, best.font, best.style & (BOLD | ITALIC), best.color)
    prose = [passage for passage in passages if passage.line_count > 2 and not passage.traits & OPENS_COLUMN]
    body.monospace = best.traits & MONOSPACE != 0
    body.indents = 5 * len([passage for passage in prose if passage.traits & INDENTED]) > 3 * max(
        len(prose), 3
    )
    return body
