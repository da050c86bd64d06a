"""Running headers, footers and page numbers: short text at a page's edge that nearby pages repeat.

Position alone never marks text. A place where most pages repeat themselves also marks what stands there only once,
such as the title of a one-page section.
"""

from typing import Final, final

from librt.strings import StringWriter
from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.body_type import BodyType
from unpress.layout.characters import (
    code_at,
    is_letter,
    last_word_start,
    skip_digits,
    word_end,
)
from unpress.layout.markers import is_page_number, roman_value, skip_roman
from unpress.layout.passages import (
    ASIDE,
    CONTENTS_ENTRY,
    FIGURE_TEXT,
    FINISHED,
    FROM_FIELD,
    FROM_OCR,
    MARKED_ARTIFACT,
    PageLayout,
    Passage,
)
from unpress.layout.sorting import sort_by
from unpress.model.blocks import CAPTION, FIGURE, PAGE_FOOTER, PAGE_HEADER, TABLE
from unpress.model.budget import Budget

EDGE: Final = 0.25  # of the page's height
INNER_EDGE: Final = 0.13  # the same, for any but the outermost row
MOST_INNER_WORDS: Final = 20
MOST_PER_EDGE: Final = 6
MOST_NUMBERS: Final = 12
NEARBY_PAGES: Final = 2
SAME_PLACE: Final = 3.0  # points
SAME_PLACE_IN_SCAN: Final = 12.0
DISPLAY_SIZE: Final = 1.3  # times the body size; such text is a title unless most pages have it
LINE_SPACE: Final = 0.5  # em; text that lies closer to the body is part of it


@final
class Candidate:
    """`depth` is its distance from its edge, and `wording` its letters alone."""

    def __init__(self, passage: Passage, at_top: bool, depth: float) -> None:
        self.passage = passage
        self.at_top = at_top
        self.depth = depth
        self.wording = _wording(passage.text)
        self.numbers = _numbers(passage.text)
        self.repeats = False
        self.counts_pages = False

    def place(self) -> int:
        """One number for its edge, its depth and its size."""
        depth = int(min(max(self.depth, 0.0), 9000.0) / SAME_PLACE)
        return (depth * 1024 + int(min(self.passage.size, 500.0) + 0.5)) * 2 + int(self.at_top)


def _wording(text: str) -> str:
    letters = StringWriter()
    for index in range(i64(len(text))):
        code = code_at(text, index)
        if is_letter(code):
            letters.append(code)
    return letters.getvalue()


def _numbers(text: str) -> list[int]:
    numbers: list[int] = []
    index: i64 = 0
    while index < len(text) and len(numbers) < MOST_NUMBERS:
        end = skip_digits(text, index)
        if 0 < end - index <= 7 and text[index:end].isdecimal():
            numbers.append(int(text[index:end]))
        index = end + 1
    end = skip_roman(text, 0)
    if end > 0 and end == word_end(text, 0):
        numbers.append(roman_value(text[:end].lower()))
    start = last_word_start(text)
    if 0 < start < len(text) == skip_roman(text, start):
        numbers.append(roman_value(text[start:].lower()))
    return numbers


def mark_furniture(pages: list[PageLayout], body: BodyType, budget: Budget) -> None:
    edges: list[list[Candidate]] = []
    for page in pages:
        budget.tick()
        edges.append(_candidates(page, True))
        edges.append(_candidates(page, False))
    for index in range(i64(len(edges))):
        budget.tick()
        for distance in range(1, i64(NEARBY_PAGES) + 1):
            if index + 2 * distance < len(edges):
                _compare(edges[index], edges[index + 2 * distance])
    standing: dict[int, int] = {}
    repeating: dict[int, int] = {}
    for edge in edges:
        for candidate in edge:
            place = candidate.place()
            standing[place] = standing.get(place, 0) + 1
            if candidate.repeats or candidate.counts_pages:
                repeating[place] = repeating.get(place, 0) + 1
    for edge in edges:
        outer_depth = -1.0
        for candidate in edge:
            if outer_depth >= 0.0 and candidate.depth > outer_depth + candidate.passage.size:
                break  # body text lies outside it
            place = candidate.place()
            if _is_furniture(candidate, repeating.get(place, 0), standing[place], len(pages), body):
                candidate.passage.block.type = PAGE_HEADER if candidate.at_top else PAGE_FOOTER
            elif outer_depth < 0.0:
                outer_depth = max(0.0, candidate.depth)
    _mark_stamps(pages)


def _candidates(page: PageLayout, at_top: bool) -> list[Candidate]:
    """The short passages that lie outside all the long ones, from the edge inward."""
    limit = EDGE * page.height
    near: list[Passage] = []
    for passage in page.passages:
        depth = _depth(passage, page, at_top)
        if depth >= limit or passage.traits & (ASIDE | FIGURE_TEXT) or passage.block.type == FIGURE:
            continue
        if passage.block.type == TABLE or (passage.line_count and not passage.text):
            limit = depth
        elif not passage.traits & (FINISHED | FROM_FIELD):
            near.append(passage)
    near = sort_by(near, vec[float]([_depth(passage, page, at_top) for passage in near]))
    candidates: list[Candidate] = []
    for passage in near[:MOST_PER_EDGE]:
        depth = _depth(passage, page, at_top)
        is_inner = len(candidates) > 0 and depth > candidates[0].depth + passage.size
        if depth < limit and not (
            is_inner and (depth > INNER_EDGE * page.height or passage.words > MOST_INNER_WORDS)
        ):
            candidates.append(Candidate(passage, at_top, depth))
    return candidates


def _depth(passage: Passage, page: PageLayout, at_top: bool) -> float:
    return passage.top if at_top else page.height - passage.bottom


def _compare(firsts: list[Candidate], seconds: list[Candidate]) -> None:
    for first in firsts:
        for second in seconds:
            one = first.passage
            other = second.passage
            tolerance = SAME_PLACE_IN_SCAN if one.traits & FROM_OCR else SAME_PLACE
            if abs(first.depth - second.depth) > tolerance or abs(one.size - other.size) > 0.25 * one.size:
                continue
            counts = False
            for number in first.numbers:
                counts = counts or number + other.page - one.page in second.numbers
            if counts and (first.wording == second.wording or _is_outermost(first, firsts)):
                first.counts_pages = second.counts_pages = True
            if first.wording == second.wording and (
                counts or (len(first.wording) > 1 and first.numbers == second.numbers)
            ):
                first.repeats = second.repeats = True


def _is_outermost(candidate: Candidate, edge: list[Candidate]) -> bool:
    return candidate.depth < edge[0].depth + SAME_PLACE and candidate.passage.line_count == 1


def _is_furniture(
    candidate: Candidate, repeating: int, standing: int, page_count: int, body: BodyType
) -> bool:
    passage = candidate.passage
    bare_number = is_page_number(passage.text, 0)
    if passage.traits & MARKED_ARTIFACT and passage.size < DISPLAY_SIZE * body.size:
        return candidate.repeats or candidate.counts_pages or bare_number or 2 * repeating > standing
    if bare_number and (candidate.counts_pages or passage.page in candidate.numbers):
        return passage.size < 2.0 * body.size or 2 * repeating > page_count
    if passage.block.type == CAPTION or (
        passage.note_label and not candidate.at_top and not candidate.repeats
    ):
        return 4 * repeating > 3 * max(page_count, 4) and passage.block.type != CAPTION
    inward = passage.space_below if candidate.at_top else passage.space_above
    if passage.size > DISPLAY_SIZE * body.size or inward < LINE_SPACE * body.size:
        return candidate.repeats and repeating >= 2 and 3 * repeating > 2 * page_count
    if candidate.repeats:
        return 2 * repeating >= standing or candidate.counts_pages
    if candidate.counts_pages and not passage.traits & CONTENTS_ENTRY and repeating < 3:
        return False
    return repeating >= 2 and 2 * repeating > standing and passage.line_count <= 2


def _mark_stamps(pages: list[PageLayout]) -> None:
    """Turned text that most pages repeat is a margin stamp or a watermark."""
    stamps: dict[str, list[Passage]] = {}
    for page in pages:
        for passage in page.passages:
            if passage.traits & ASIDE and _is_outside(passage, page):
                stamps.setdefault(_wording(passage.text), []).append(passage)
    for wording, passages in stamps.items():
        stamped = len({passage.page for passage in passages})
        if len(wording) > 3 and stamped > 1 and 3 * stamped > len(pages):
            for passage in passages:
                passage.block.type = PAGE_FOOTER


def _is_outside(passage: Passage, page: PageLayout) -> bool:
    """An axis of a chart has turned text too, but small and within the margins."""
    box = passage.block.locations[0].bbox
    return passage.size > 20.0 or (
        box is not None and (box[2] < 0.1 * page.width or box[0] > 0.9 * page.width)
    )
