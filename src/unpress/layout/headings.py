"""Which passages are headings. Each piece of evidence adds or takes points, and THRESHOLD decides."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.body_type import BodyType, font_family, is_running_text, size_key
from unpress.layout.characters import (
    COLON,
    count_letters,
    ends_sentence,
    final_mark,
    first_code,
    is_capitals,
    is_full_stop,
    is_lower,
    is_unspaced,
)
from unpress.layout.markers import ENUMERATOR, NO_MARKER, is_page_number, section_depth, section_number_end
from unpress.layout.passages import (
    CENTERED,
    CONTENTS_ENTRY,
    FINISHED,
    FROM_FIELD,
    FROM_OCR,
    IN_MARGIN,
    MARKED_ARTIFACT,
    MONOSPACE,
    NO_NEIGHBOUR,
    ONE_STYLE,
    SHORT_PASSAGE,
    Passage,
)
from unpress.layout.section_names import division_label_end, is_statement_label, is_usual_name
from unpress.layout.tags import HEADING_ROLES
from unpress.model.blocks import CODE_BLOCK, HEADING, PARAGRAPH
from unpress.model.budget import Budget
from unpress.model.inlines import BOLD, CODE, ITALIC

THRESHOLD: Final = 3.0
BENEFIT_OF_LIKENESS: Final = 1.25  # for a passage that looks just as sure headings do
MOST_WORDS: Final = 36
KICKER_RATIO: Final = 1.3  # a line above type this much larger only leads in to it
LOOK_AHEAD: Final = 12  # passages
PROSE_WORDS: Final = 12


def is_candidate(passage: Passage) -> bool:
    if passage.line_count > SHORT_PASSAGE or passage.words > MOST_WORDS or not is_running_text(passage):
        return False
    return not passage.traits & (CONTENTS_ENTRY | FROM_FIELD)


def mark_headings(passages: list[Passage], body: BodyType, budget: Budget) -> None:
    """`passages` are those of the whole document, without its furniture."""
    accepted: dict[tuple[str, int, int], int] = {}
    doubtful: list[Passage] = []
    for index in range(i64(len(passages))):
        budget.tick()
        passage = passages[index]
        if passage.block.type == CODE_BLOCK and passage.line_count == 1 and passage.size > 1.3 * body.size:
            passage.block.type = PARAGRAPH  # a title in monospace, alone on its page
        points = _points(passages, index, body) if is_candidate(passage) else 0.0
        if points >= THRESHOLD:
            passage.block.type = HEADING
            accepted[_look(passage)] = accepted.get(_look(passage), 0) + 1
        elif points >= THRESHOLD - BENEFIT_OF_LIKENESS and _type_points(passage, body) >= 1.5:
            doubtful.append(passage)
    refused: dict[tuple[str, int, int], int] = {}
    for passage in doubtful:
        refused[_look(passage)] = refused.get(_look(passage), 0) + 1
    for passage in doubtful:
        if accepted.get(_look(passage), 0) >= 2 * refused[_look(passage)] and not is_statement_label(
            passage.text
        ):
            passage.block.type = HEADING


def _look(passage: Passage) -> tuple[str, int, int]:
    return (passage.font, size_key(passage), int(passage.color))


def _points(passages: list[Passage], index: i64, body: BodyType) -> float:
    passage = passages[index]
    text = passage.text
    if passage.role in HEADING_ROLES:
        is_sound = count_letters(text) > 0 and (passage.words < 20 or not is_full_stop(final_mark(text)))
        return THRESHOLD if is_sound else 0.0
    if passage.marker != NO_MARKER and passage.marker != ENUMERATOR:
        return 0.0
    points = _type_points(passage, body) + _naming_points(passages, index)
    if points < 1.0:
        return 0.0
    if points >= 4.5 and passage.words == 2 and section_depth(text) > 1:
        return points  # its name may be a year or a version
    if count_letters(text) < 2 and not is_unspaced(first_code(text)):
        return THRESHOLD if _is_chapter_number(passages, index, body) else 0.0
    return (
        points
        + _wording_points(passage)
        + _setting_points(passages, index, body)
        + _sequel_points(passages, index)
    )


def _is_chapter_number(passages: list[Passage], index: i64, body: BodyType) -> bool:
    passage = passages[index]
    if index + 1 == len(passages) or not is_page_number(passage.text, 0) or passage.size < 1.4 * body.size:
        return False
    title = passages[index + 1]
    return title.page == passage.page and title.size > 1.3 * body.size and count_letters(title.text) > 2


def _type_points(passage: Passage, body: BodyType) -> float:
    """How far its type stands out from the body's."""
    ratio = passage.size / body.size
    if passage.traits & FROM_OCR:
        points = 3.5 if ratio > 1.45 else 2.0 if ratio > 1.22 else -1.5 if ratio < 0.75 else 0.0
    elif ratio >= 1.04:
        points = 4.5 if ratio > 1.4 else 3.0 if ratio > 1.14 else 1.5
    else:
        points = 0.0 if ratio > 0.93 else -0.5 if ratio > 0.87 else -1.5 if ratio > 0.78 else -3.0
    if not passage.traits & ONE_STYLE:
        return points - 0.5
    if passage.traits & MONOSPACE and not body.monospace and ratio < 1.14 and not passage.traits & CENTERED:
        return points + (1.0 if passage.style & BOLD else 0.0)  # a command, or the name of an option
    style = passage.style & ~body.style & (BOLD | ITALIC)
    if style & BOLD:
        points += 2.5
    elif style & ITALIC:
        points += 1.0
    if passage.color != body.color:
        points += 1.0
    if passage.font != body.font and passage.line_count < 3 and font_family(passage.font) != body.family:
        points += 0.5 if style else 1.0
    return points + 1.5 if is_capitals(passage.text) else points


def _naming_points(passages: list[Passage], index: i64) -> float:
    passage = passages[index]
    text = passage.text
    if passage.line_count > 2:
        return 0.0
    if is_usual_name(text):
        return 3.0
    if division_label_end(text):
        return 1.5
    if is_statement_label(text):
        return -1.5
    depth = section_depth(text)
    if depth == 0 or (index > 0 and _is_next_entry(passages[index - 1], passage)):
        return 0.0
    if not passage.style and index + 1 < len(passages) and _is_next_entry(passage, passages[index + 1]):
        return 0.0
    end = section_number_end(text)
    if is_lower(first_code(text[end + 1 : end + 2])):
        return 0.0
    return 2.5 if depth > 1 or _has_subsection(passages, index, text[:end].rstrip(".") + ".1") else 0.5


def _is_next_entry(previous: Passage, passage: Passage) -> bool:
    """Whether it follows a numbered line like itself with no space between, as in a list of contents."""
    is_close = passage.space_above < 0.3 * passage.size and previous.font == passage.font
    is_numbered = section_depth(previous.first_line) > 0 and section_depth(passage.first_line) > 0
    return is_close and is_numbered and previous.block.type != HEADING


def _has_subsection(passages: list[Passage], index: i64, number: str) -> bool:
    for other in range(index + 1, min(index + LOOK_AHEAD, i64(len(passages)))):
        if passages[other].first_line.startswith(number):
            return True
    return False


def _wording_points(passage: Passage) -> float:
    """A heading is short, and no sentence."""
    text = passage.text
    mark = final_mark(text)
    points = 0.0
    if is_full_stop(mark):
        points -= 1.0 if passage.words <= 6 else 2.0
    elif mark == 0x2C or mark == 0x3B or mark == 0x3001 or mark == 0xFF0C or mark == 0xFF1B:
        points -= 3.0
    elif mark == COLON or mark == 0xFF1A:
        points -= 0.5 if passage.words <= 6 else 1.5
    if is_lower(first_code(text)) and not passage.style & CODE:
        points -= 3.5 if is_full_stop(mark) else 1.5
    if passage.words > 14:
        points -= 2.0 if passage.words > 22 else 1.0
    if passage.line_count > 1 and passage.words <= passage.line_count and passage.size < 10.0:
        points -= 2.0  # a label, wrapped to fit a chart or a box
    if passage.line_count > 2:
        points -= 0.5 * float(passage.line_count - 2)
    if "@" in text or "=" in text or "://" in text or 2 * count_letters(text) + 8 < len(text):
        points -= 2.0
    return points


def _setting_points(passages: list[Passage], index: i64, body: BodyType) -> float:
    """A heading has more space above it than below, and stands within the margins."""
    passage = passages[index]
    points = 0.0
    if passage.space_above > 0.3 * body.size:
        points += 1.0 if passage.space_above > passage.space_below + 0.1 * body.size else 0.5
    elif passage.space_above < 0.12 * body.size and not (
        index > 0 and passages[index - 1].block.type == HEADING
    ):
        points -= 0.5
    if passage.traits & CENTERED:
        stands_free = passage.space_above > body.size and 0.3 * body.size < passage.space_below < NO_NEIGHBOUR
        points += 1.5 if stands_free and passage.line_count <= 2 else 0.25
    if passage.traits & IN_MARGIN:
        is_plain = (
            passage.size
            < (1.45 if passage.role == "P" else 1.04 if section_depth(passage.text) else 1.14) * body.size
        )
        points -= 4.0 if is_plain or passage.traits & MARKED_ARTIFACT else 0.0
    return points


def _sequel_points(passages: list[Passage], index: i64) -> float:
    """A heading has something to head."""
    passage = passages[index]
    if index + 1 == len(passages):
        return -1.5
    following = passages[index + 1]
    if following.traits & CONTENTS_ENTRY:
        among_entries = index > 0 and passages[index - 1].traits & CONTENTS_ENTRY != 0
        is_entry = among_entries or division_label_end(passage.text) > 0 or section_depth(passage.text) > 0
        return -4.0 if is_entry and not is_usual_name(passage.text) else 0.0
    if following.traits & FINISHED or is_usual_name(passage.text):
        return 0.0
    if (
        following.size > KICKER_RATIO * passage.size
        and following.page == passage.page
        and following.top > passage.top
    ):
        is_title = count_letters(following.text) > 3 and following.line_count <= 2
        return (
            -2.3 * following.size / passage.size if is_title and not ends_sentence(following.text) else -1.0
        )
    alike = (
        following.size > 0.97 * passage.size
        and following.style == passage.style
        and following.font == passage.font
    )
    if not alike or (
        following.words >= PROSE_WORDS and (section_depth(passage.text) or is_capitals(passage.text))
    ):
        return 0.0
    return -0.5 if section_depth(following.text) > section_depth(passage.text) else -2.0
