"""Which passages are headings: those whose tags say so, and those whose evidence adds up to THRESHOLD."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.body_type import BodyType, is_running_text, size_key
from unpress.layout.characters import (
    comparable,
    count_letters,
    final_mark,
    first_code,
    is_full_stop,
    is_unspaced,
)
from unpress.layout.heading_evidence import (
    LEAD_IN_RATIO,
    MUCH_LARGER,
    naming_points,
    sequel_points,
    setting_points,
    type_points,
    wording_points,
)
from unpress.layout.markers import ENUMERATOR, NO_MARKER, is_page_number, section_depth
from unpress.layout.passages import (
    CONTENTS_ENTRY,
    FROM_FIELD,
    IN_MARGIN,
    SHORT_PASSAGE,
    Passage,
)
from unpress.layout.section_names import is_statement_label
from unpress.layout.tags import HEADING_ROLES
from unpress.model.blocks import CODE_BLOCK, HEADING, PARAGRAPH
from unpress.model.budget import Budget

THRESHOLD: Final = 3.0
BENEFIT_OF_LIKENESS: Final = 1.25  # for a passage that looks just as sure headings do
MOST_WORDS: Final = 36
SENTENCE_WORDS: Final = 20

Look = tuple[str, int, int]


def is_candidate(passage: Passage) -> bool:
    if passage.line_count > SHORT_PASSAGE or passage.words > MOST_WORDS or not is_running_text(passage):
        return False
    return not passage.traits & (CONTENTS_ENTRY | FROM_FIELD)


def mark_headings(passages: list[Passage], body: BodyType, budget: Budget) -> None:
    """`passages` are those of the whole document, without its furniture."""
    sure: list[Passage] = []
    doubtful: list[Passage] = []
    tagged_size = max([passage.size for passage in passages if passage.role in HEADING_ROLES] + [0.0])
    for index in range(i64(len(passages))):
        budget.tick()
        passage = passages[index]
        if (
            passage.block.type == CODE_BLOCK
            and passage.line_count == 1
            and passage.size > MUCH_LARGER * body.size
        ):
            passage.block.type = PARAGRAPH  # a title in monospace, alone on its page
        if not is_candidate(passage) or _is_tagged_as_text(passage, tagged_size):
            continue
        points = _points(passages, index, body)
        if points >= THRESHOLD:
            passage.block.type = HEADING
            sure.append(passage)
        elif points >= THRESHOLD - BENEFIT_OF_LIKENESS and type_points(passage, body) >= 0.5 * THRESHOLD:
            if not is_statement_label(passage.text):
                doubtful.append(passage)
    if doubtful:
        _admit_likes(doubtful, sure)


def _is_tagged_as_text(passage: Passage, tagged_size: float) -> bool:
    """Tags that name some headings are believed about the rest, but for a title: PDF 1.7 has no tag for one.

    `tagged_size` is that of the largest tagged heading, or 0.
    """
    if not passage.role or passage.role in HEADING_ROLES or tagged_size == 0.0:
        return False
    return passage.page > 1 or passage.size <= tagged_size or passage.traits & IN_MARGIN != 0


def _admit_likes(doubtful: list[Passage], sure: list[Passage]) -> None:
    """A doubtful passage is a heading if two in three of those that look like it surely are."""
    balance: dict[Look, int] = {}
    for passage in doubtful:
        balance[_look(passage)] = balance.get(_look(passage), 0) - 2
    for passage in sure:
        balance[_look(passage)] = balance.get(_look(passage), 0) + 1
    for passage in doubtful:
        if balance[_look(passage)] >= 0:
            passage.block.type = HEADING


def _look(passage: Passage) -> Look:
    return (passage.font, size_key(passage), int(passage.color))


def _points(passages: list[Passage], index: i64, body: BodyType) -> float:
    passage = passages[index]
    text = passage.text
    if passage.role in HEADING_ROLES:
        is_sentence = passage.words >= SENTENCE_WORDS and is_full_stop(final_mark(text))
        return 0.0 if is_sentence or not comparable(text) else THRESHOLD
    if passage.role == "Artifact" or (passage.marker != NO_MARKER and passage.marker != ENUMERATOR):
        return 0.0
    points = type_points(passage, body) + naming_points(passages, index)
    if points < 1.0:
        return 0.0
    if count_letters(text) < 2 and not is_unspaced(first_code(text)):
        named_by_year = passage.words == 2 and section_depth(text) > 1 and points > 1.5 * THRESHOLD
        return THRESHOLD if named_by_year or _is_chapter_number(passages, index, body) else 0.0
    points += wording_points(passage) + setting_points(passages, index, body)
    return points + sequel_points(passages, index)


def _is_chapter_number(passages: list[Passage], index: i64, body: BodyType) -> bool:
    passage = passages[index]
    if (
        index + 1 == len(passages)
        or not is_page_number(passage.text, 0)
        or passage.size < MUCH_LARGER * body.size
    ):
        return False
    title = passages[index + 1]
    return (
        title.page == passage.page
        and title.size > LEAD_IN_RATIO * body.size
        and count_letters(title.text) > 2
    )
