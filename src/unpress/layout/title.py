"""The document's title: the largest type at the start of its first page, if no section's heading has that type."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.body_type import BodyType
from unpress.layout.characters import comparable, count_letters
from unpress.layout.headings import is_candidate
from unpress.layout.markers import NO_MARKER, section_depth
from unpress.layout.passages import Passage
from unpress.layout.section_names import division_label_end, is_usual_name
from unpress.layout.tags import HEADING_ROLES
from unpress.model.blocks import HEADING, PARAGRAPH
from unpress.model.inlines import BOLD

FRONT_PAGES: Final = 3  # a cover may come before the page that has the declared title
MOST_FRONT_PASSAGES: Final = 60
PROSE_WORDS: Final = 40
WORDS_BEFORE_TITLE: Final = 120


def find_title(passages: list[Passage], declared: str, body: BodyType) -> Passage | None:
    front = [
        passage for passage in passages[:MOST_FRONT_PASSAGES] if passage.page < passages[0].page + FRONT_PAGES
    ]
    if not front:
        return None
    title = _declared(front, comparable(declared), body) or _largest(front, passages)
    if title is not None:
        title.block.type = HEADING
        _demote_byline(front[front.index(title) + 1 :], title, passages[-1].page > title.page)
    return title


def _declared(front: list[Passage], declared: str, body: BodyType) -> Passage | None:
    best: Passage | None = None
    for passage in front:
        if declared and (
            passage.block.type == HEADING or (is_candidate(passage) and passage.size > body.size)
        ):
            if (best is None or passage.size > best.size) and comparable(passage.text) == declared:
                best = passage
    return best


def _largest(front: list[Passage], passages: list[Passage]) -> Passage | None:
    best: Passage | None = None
    words: i64 = 0
    for passage in front:
        if words > WORDS_BEFORE_TITLE or (best is not None and passage.page != best.page):
            break
        if passage.block.type == HEADING and passage.text and (best is None or passage.size > best.size):
            best = passage
        words += passage.words
    if best is None or _is_section(best) or count_letters(best.text) < 2:
        return None
    on_cover = words < PROSE_WORDS and passages[-1].page > best.page
    for passage in passages:
        if (
            passage.block.type == HEADING
            and passage is not best
            and passage.size > 0.97 * best.size
            and not on_cover
        ):
            return None
    return best


def _is_section(heading: Passage) -> bool:
    return (
        section_depth(heading.text) > 0 or is_usual_name(heading.text) or division_label_end(heading.text) > 0
    )


def _is_centered_under(passage: Passage, title: Passage) -> bool:
    offset = abs(passage.left + passage.right - title.left - title.right)
    return offset < passage.size and abs(passage.left - title.left) > passage.size


def _opens_text(passage: Passage, title: Passage) -> bool:
    """An author's initial looks like the letter of a section."""
    is_name = passage.text[:1].isalpha() and passage.text[1:2] == "." and not passage.style & BOLD
    return _is_section(passage) and not (is_name and _is_centered_under(passage, title))


def _demote_byline(following: list[Passage], title: Passage, has_more_pages: bool) -> None:
    """Authors, a subtitle and a date stand under the title, and head nothing."""
    page = [passage for passage in following if passage.page == title.page]
    end: i64 = 0
    while end < len(page) and page[end].words < PROSE_WORDS and not _opens_text(page[end], title):
        end += 1
    is_cover = end == len(page) and has_more_pages and not any(passage.marker for passage in page)
    before_section = end < len(page) and _is_section(page[end])
    before_abstract = before_section and is_usual_name(page[end].text)
    for passage in page[:end]:
        if is_cover or before_abstract or (before_section and _is_centered_under(passage, title)):
            if (
                passage.block.type == HEADING
                and passage.text
                and not passage.block.level
                and passage.role not in HEADING_ROLES
            ):
                passage.block.type = PARAGRAPH
                passage.marker = NO_MARKER
