"""Running headers, footers and page numbers: short text at a page's edge that nearby pages repeat.

Position alone never marks text. But where most pages have a header, text that stands there once is one too, such as
the title of a one-page section. `running_text.py` later gives once what the headers add to the document.
"""

from typing import Final, final

from librt.strings import StringWriter
from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.blocks.drafts import (
    ASIDE,
    CONTENTS_ENTRY,
    FIGURE_TEXT,
    FINISHED,
    FROM_FIELD,
    FROM_OCR,
    MARKED_ARTIFACT,
    SLIDE_TITLE,
    DraftBlock,
    PageLayout,
)
from unpress.layout.blocks.measures import POSTER_SIZE, WRAPPED_WORDS, are_within
from unpress.layout.document.body_font import LARGEST_SIZE, BodyFont, size_key
from unpress.layout.page.distances import TITLE_SIZE
from unpress.layout.page.sorting import sort_by
from unpress.layout.text.characters import (
    code_at,
    first_word,
    is_letter,
    last_word_start,
    skip_digits,
    word_end,
)
from unpress.layout.text.markers import PAGE_WORDS, is_page_number, roman_value, skip_roman
from unpress.model.blocks import CAPTION, FIGURE, PAGE_FOOTER, PAGE_HEADER, PARAGRAPH, TABLE, text_block
from unpress.runtime.budget import Budget

EDGE: Final = 0.25  # of the page's height
INNER_EDGE: Final = 0.13  # the same, for any but the outermost row
MOST_INNER_WORDS: Final = 20
MOST_PER_EDGE: Final = 6
MOST_NUMBERS: Final = 12
NEARBY_PAGES: Final = 2
SAME_DEPTH: Final = 3.0  # points
SAME_DEPTH_IN_SCAN: Final = 12.0
LINE_SPACE: Final = 0.5  # em; text that lies closer to the body is part of it
LONGEST_COUNTER: Final = 7  # digits
MOST_PAGES: Final = 0.67  # of the pages
FEWEST_COUNTED: Final = 3  # pages, before text that changes but for a counting number is a header
SHORTEST_STAMP: Final = 4  # letters
FEWEST_TILES: Final = 4  # of a watermark on one page

Place = tuple[bool, int, int]  # the edge, the distance from it, and the font size


@final
class EdgeText:
    """`depth` is its distance from its edge, and `letters` its text without all else."""

    def __init__(self, draft: DraftBlock, at_top: bool, depth: float) -> None:
        self.draft = draft
        self.at_top = at_top
        self.depth = depth
        self.letters = _letters(draft.text)
        self.numbers = _numbers(draft.text)
        self.repeats = False
        self.counts_pages = False

    def place(self) -> Place:
        return (
            self.at_top,
            int(min(max(self.depth, 0.0), LARGEST_SIZE) / SAME_DEPTH),
            size_key(self.draft) // 2,
        )


def _letters(text: str) -> str:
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
        if 0 < end - index <= LONGEST_COUNTER and text[index:end].isdecimal():
            numbers.append(int(text[index:end]))
        index = end + 1
    end = skip_roman(text, 0)
    if end > 0 and end == word_end(text, 0):
        numbers.append(roman_value(text[:end].lower()))
    start = last_word_start(text)
    if 0 < start < len(text) == skip_roman(text, start):
        numbers.append(roman_value(text[start:].lower()))
    return numbers


def mark_headers_footers(pages: list[PageLayout], body: BodyFont, budget: Budget) -> None:
    edges: list[list[EdgeText]] = []
    for page in pages:
        budget.tick()
        edges.append(_candidates(page, True))
        edges.append(_candidates(page, False))
    for index in range(i64(len(edges))):
        budget.tick()
        for distance in range(1, i64(NEARBY_PAGES) + 1):
            if index + 2 * distance < len(edges):
                _compare(edges[index], edges[index + 2 * distance])
    standing: dict[Place, int] = {}
    repeating: dict[Place, int] = {}
    for edge in edges:
        for candidate in edge:
            place = candidate.place()
            standing[place] = standing.get(place, 0) + 1
            if candidate.repeats or candidate.counts_pages:
                repeating[place] = repeating.get(place, 0) + 1
    titles: set[str] = set()
    for edge in edges:
        outer_depth = -1.0
        for candidate in edge:
            if outer_depth >= 0.0 and candidate.depth > outer_depth + candidate.draft.size:
                break  # body text lies outside it
            place = candidate.place()
            if _is_new_title(candidate, titles, body):
                break
            if _is_header_or_footer(candidate, repeating.get(place, 0), standing[place], len(pages), body):
                _mark(candidate)
            elif outer_depth < 0.0:
                outer_depth = max(0.0, candidate.depth)
    _mark_crowded_footers(edges)
    _mark_stamps(pages)


def _mark(candidate: EdgeText) -> None:
    draft = candidate.draft
    draft.block.type = PAGE_HEADER if candidate.at_top else PAGE_FOOTER
    if draft.fields:
        draft.block.new_text = text_block(PARAGRAPH, draft.fields)


def _mark_crowded_footers(edges: list[list[EdgeText]]) -> None:
    """A page's last line is a footer if many pages have it as theirs, even where the body has run up to it."""
    lasts = [edge[0] for edge in edges if edge and not edge[0].at_top]
    crowded = [last for last in lasts if last.draft.block.type == PARAGRAPH]
    footers: dict[str, list[EdgeText]] = {}
    for last in lasts if crowded else []:
        if last.draft.block.type == PAGE_FOOTER and last.letters:
            footers.setdefault(last.draft.text, []).append(last)
    for last in crowded:
        others = footers.get(last.draft.text)
        if others is not None and len(others) >= FEWEST_COUNTED:
            if abs(others[len(others) // 2].depth - last.depth) < last.draft.size:
                _mark(last)


def _is_new_title(candidate: EdgeText, titles: set[str], body: BodyFont) -> bool:
    """Large words at the top are a heading where they first stand, and a header only where they are repeated."""
    draft = candidate.draft
    if (
        not candidate.at_top
        or draft.size <= TITLE_SIZE * body.size
        or not candidate.letters
        or draft.text in titles
    ):
        return False
    titles.add(draft.text)
    return True


def _candidates(page: PageLayout, at_top: bool) -> list[EdgeText]:
    """The short drafts that lie outside all the long ones, from the edge inward."""
    limit = EDGE * page.height
    near: list[DraftBlock] = []
    for draft in page.drafts:
        depth = _depth(draft, page, at_top)
        if depth >= limit or draft.traits & (ASIDE | FIGURE_TEXT) or draft.block.type == FIGURE:
            continue
        if draft.block.type == TABLE or (draft.line_count and not draft.text):
            limit = depth
        elif draft.traits & SLIDE_TITLE:
            limit = min(limit, depth + draft.bottom - draft.top)  # a subtitle may repeat, but is no header
        elif not draft.traits & (FINISHED | FROM_FIELD):
            near.append(draft)
    near = sort_by(near, vec[float]([_depth(draft, page, at_top) for draft in near]))
    candidates: list[EdgeText] = []
    for draft in near[:MOST_PER_EDGE]:
        depth = _depth(draft, page, at_top)
        is_inner = len(candidates) > 0 and depth > candidates[0].depth + draft.size
        if depth < limit and not (
            is_inner and (depth > INNER_EDGE * page.height or draft.words > MOST_INNER_WORDS)
        ):
            candidates.append(EdgeText(draft, at_top, depth))
    return candidates


def _depth(draft: DraftBlock, page: PageLayout, at_top: bool) -> float:
    return draft.top if at_top else page.height - draft.bottom


def _compare(firsts: list[EdgeText], seconds: list[EdgeText]) -> None:
    for first in firsts:
        for second in seconds:
            one = first.draft
            other = second.draft
            tolerance = SAME_DEPTH_IN_SCAN if one.traits & FROM_OCR else SAME_DEPTH
            if abs(first.depth - second.depth) > tolerance or not are_within(
                one.size, other.size, TITLE_SIZE
            ):
                continue
            counts = False
            for number in first.numbers:
                counts = counts or number + other.page - one.page in second.numbers
            if counts and (first.letters == second.letters or _is_outermost(first, firsts)):
                first.counts_pages = second.counts_pages = True
            if first.letters == second.letters and (
                counts or (len(first.letters) > 1 and first.numbers == second.numbers)
            ):
                first.repeats = second.repeats = True


def _is_outermost(candidate: EdgeText, edge: list[EdgeText]) -> bool:
    return candidate.depth < edge[0].depth + SAME_DEPTH and candidate.draft.line_count == 1


def _is_header_or_footer(
    candidate: EdgeText, repeating: int, standing: int, page_count: int, body: BodyFont
) -> bool:
    """Of the `standing` candidates in its place over all pages, `repeating` repeat or count with the pages."""
    draft = candidate.draft
    bare_number = is_page_number(draft.text, 0)
    if draft.traits & MARKED_ARTIFACT and draft.size < TITLE_SIZE * body.size:
        return candidate.repeats or candidate.counts_pages or bare_number or 2 * repeating > standing
    if draft.page in candidate.numbers and first_word(draft.text).lower() in PAGE_WORDS:
        if draft.words <= WRAPPED_WORDS and draft.size < TITLE_SIZE * body.size:
            return True
    if bare_number and (candidate.counts_pages or draft.page in candidate.numbers):
        return draft.size < POSTER_SIZE * body.size
    if draft.block.type == CAPTION or (draft.note_label and not candidate.at_top and not candidate.repeats):
        return repeating > max(MOST_PAGES * page_count, FEWEST_COUNTED) and draft.block.type != CAPTION
    inward = draft.space_below if candidate.at_top else draft.space_above
    if draft.size > TITLE_SIZE * body.size or inward < LINE_SPACE * body.size:
        return candidate.repeats and repeating >= 2 and repeating > MOST_PAGES * page_count
    if candidate.repeats:
        return 2 * repeating >= standing or candidate.counts_pages
    if candidate.counts_pages and not draft.traits & CONTENTS_ENTRY and repeating < FEWEST_COUNTED:
        return False
    return repeating >= 2 and 2 * repeating > standing and draft.line_count <= 2


def _mark_stamps(pages: list[PageLayout]) -> None:
    """Make footers of the text that is turned against its page and repeats.

    That is a stamp in the margin, a watermark, or the horizontal header or number of a page of vertical writing.
    """
    stamps: dict[tuple[str, int, int], list[DraftBlock]] = {}
    for page in pages:
        for draft in page.drafts:
            if draft.traits & ASIDE and draft.block.type == PARAGRAPH and draft.text:
                letters = _letters(draft.text)
                numbers = [] if len(letters) >= SHORTEST_STAMP else _numbers(draft.text)
                if len(letters) >= SHORTEST_STAMP or (numbers and is_page_number(draft.text, 0)):
                    offset = numbers[0] - page.number if numbers else 0
                    stamps.setdefault((letters, offset, size_key(draft)), []).append(draft)
    for drafts in stamps.values():
        stamped = len({draft.page for draft in drafts})
        places = len({int(min(abs(draft.top), LARGEST_SIZE) / SAME_DEPTH_IN_SCAN) for draft in drafts})
        is_tiled = len(drafts) >= FEWEST_TILES * stamped and _letters(drafts[0].text) != ""
        if is_tiled or stamped >= 2 * places:
            for draft in drafts:
                draft.block.type = PAGE_FOOTER
