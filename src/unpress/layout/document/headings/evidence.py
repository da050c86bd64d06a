"""Scores a paragraph as a heading. Three points make one: bold type and space above, for instance."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.blocks.drafts import (
    CENTERED,
    CONTENTS_ENTRY,
    FINISHED,
    FROM_OCR,
    IN_MARGIN,
    MARKED_ARTIFACT,
    MONOSPACE,
    NO_NEIGHBOUR,
    ONE_STYLE,
    SMALL_CAPITALS,
    UNDERLINED,
    DraftBlock,
)
from unpress.layout.blocks.measures import (
    DISPLAY_SIZE,
    FEW_WORDS,
    MUCH_SMALLER,
    SAME_SIZE,
    SAME_SIZE_IN_SCAN,
    SENTENCE_WORDS,
    SMALLER,
    TITLE_WORDS,
)
from unpress.layout.document.body_font import BodyFont, font_family
from unpress.layout.page.distances import NEAR_EDGE, SAME_EDGE, TITLE_SIZE
from unpress.layout.text.characters import (
    SHORTEST_WORD,
    count_letters,
    final_mark,
    first_code,
    is_capitals,
    is_lower,
)
from unpress.layout.text.markers import section_depth, section_number_end
from unpress.layout.text.section_names import (
    division_label_end,
    is_named_number,
    is_statement_label,
    is_usual_name,
)
from unpress.model.blocks import HEADING
from unpress.model.inlines import BOLD, CODE, ITALIC

# The points that a piece of evidence gains or loses.
HINT: Final = 0.5
WEAK: Final = 1.0
FAIR: Final = 1.5
CLEAR: Final = 2.0
STRONG: Final = 2.5
ENOUGH: Final = 3.0  # makes a heading by itself
DECISIVE: Final = 4.5

# For the last character of a heading of few words, and of a longer one.
ENDING_COSTS: Final = {
    "。": (DECISIVE, DECISIVE),
    **dict.fromkeys(".．।", (WEAK, CLEAR)),
    **dict.fromkeys(",;、，；", (ENOUGH, ENOUGH)),
    **dict.fromkeys(":：", (HINT, FAIR)),
}
WEIGHT_NAMES: Final = ("medi", "semi", "demi", "black", "heavy", "caps", "csc")  # of fonts not flagged bold
FOOTNOTE_SIZE: Final = 0.87  # times the body size
SUBTITLE_RATIO: Final = 1.3  # a line above type this much larger than its own is a lead-in to it
LONG_TITLE_WORDS: Final = 22
MOST_SIGNS: Final = 8  # characters by which those that are no letters may outnumber the letters
LOOK_AHEAD: Final = 12  # paragraphs, for a first subsection


def type_points(draft: DraftBlock, body: BodyFont) -> float:
    """Points for size, weight, slant, underlining, colour, font and capitals, each against the body's."""
    ratio = draft.size / body.size
    points = _scanned_size_points(ratio) if draft.traits & FROM_OCR else _size_points(ratio)
    if not draft.traits & ONE_STYLE:
        return points - HINT
    if (
        draft.traits & MONOSPACE
        and not body.monospace
        and ratio < DISPLAY_SIZE
        and not draft.traits & CENTERED
    ):
        return points + (WEAK if draft.style & BOLD else 0.0)  # a command, or the name of an option
    style = draft.style & ~body.style & (BOLD | ITALIC)
    if style:
        points += STRONG if style & BOLD else WEAK
    if draft.traits & UNDERLINED:
        points += WEAK if style & BOLD else STRONG
    if draft.color != body.color:
        points += WEAK
    if draft.font != body.font and draft.line_count <= 2:
        points += _font_points(draft.font, body) * (0.5 if style else 1.0)
    return points + FAIR if draft.traits & SMALL_CAPITALS or is_capitals(draft.text) else points


def _size_points(ratio: float) -> float:
    if ratio >= SAME_SIZE:
        return DECISIVE if ratio > TITLE_SIZE else ENOUGH if ratio > DISPLAY_SIZE else FAIR
    if ratio > FOOTNOTE_SIZE:
        return 0.0 if ratio > SMALLER else -HINT
    return -FAIR if ratio > MUCH_SMALLER else -ENOUGH


def _scanned_size_points(ratio: float) -> float:
    if ratio > SAME_SIZE_IN_SCAN:
        return ENOUGH + HINT if ratio > TITLE_SIZE else CLEAR
    return -FAIR if ratio < MUCH_SMALLER else 0.0


def _font_points(font: str, body: BodyFont) -> float:
    name = font.lower()
    if any(weight in name and weight not in body.font.lower() for weight in WEIGHT_NAMES):
        return CLEAR
    return WEAK if font_family(font) != body.family else 0.0


def naming_points(drafts: list[DraftBlock], index: i64) -> float:
    """Points for a usual name such as "References", or for a section number."""
    draft = drafts[index]
    text = draft.text
    if draft.line_count > 2:
        return 0.0
    if is_usual_name(text):
        return ENOUGH
    if division_label_end(text):
        return FAIR
    if is_statement_label(text):
        return -FAIR
    if is_named_number(text):
        return WEAK
    depth = section_depth(text)
    if depth == 0 or (index > 0 and _is_next_entry(drafts[index - 1], draft)):
        return 0.0
    if not draft.style and index + 1 < len(drafts) and _is_next_entry(draft, drafts[index + 1]):
        return 0.0
    end = section_number_end(text)
    if is_lower(first_code(text[end + 1 : end + 2])):
        return 0.0
    return STRONG if depth > 1 or _has_subsection(drafts, index, text[:end].rstrip(".") + ".1") else HINT


def _is_next_entry(previous: DraftBlock, draft: DraftBlock) -> bool:
    """Whether both are numbered lines in one font with no space between, as in a table of contents."""
    is_close = draft.space_above < NEAR_EDGE * draft.size and previous.font == draft.font
    is_numbered = section_depth(previous.first_line) > 0 and section_depth(draft.first_line) > 0
    return is_close and is_numbered and previous.block.type != HEADING


def _has_subsection(drafts: list[DraftBlock], index: i64, number: str) -> bool:
    for other in drafts[index + 1 : index + LOOK_AHEAD]:
        if other.first_line.startswith(number):
            return other.size < SAME_SIZE * drafts[index].size
    return False


def wording_points(draft: DraftBlock) -> float:
    """Points lost for length, for the punctuation of a sentence, and for signs and addresses."""
    text = draft.text
    cost = 0.0
    mark = chr(final_mark(text))
    if mark in ENDING_COSTS:
        short, long = ENDING_COSTS[mark]
        cost = short if draft.words <= FEW_WORDS or is_named_number(text) else long
    if is_lower(first_code(text)) and not draft.style & CODE:
        cost += ENOUGH + HINT if mark == "." else FAIR
    if draft.words > TITLE_WORDS:
        cost += CLEAR if draft.words > LONG_TITLE_WORDS else WEAK
    if "@" in text or "=" in text or "://" in text or 2 * count_letters(text) + MOST_SIGNS < len(text):
        cost += CLEAR
    return -cost - HINT * float(max(draft.line_count - 2, 0))


def position_points(drafts: list[DraftBlock], index: i64, body: BodyFont) -> float:
    """Points for more space above than below, and for centring. A line in the page's margin loses many."""
    draft = drafts[index]
    above, below = draft.space_above / body.size, draft.space_below / body.size
    points = 0.0
    if above > NEAR_EDGE:
        points += WEAK if above > below + SAME_EDGE else HINT
    elif above < SAME_EDGE and not (index > 0 and drafts[index - 1].block.type == HEADING):
        points -= HINT
    if draft.traits & CENTERED:
        stands_free = above > 1.0 and below > NEAR_EDGE and draft.space_below != NO_NEIGHBOUR
        points += FAIR if stands_free and draft.line_count <= 2 else 0.5 * HINT
    return points - DECISIVE if draft.traits & IN_MARGIN and _is_running_header(draft, body) else points


def _is_running_header(draft: DraftBlock, body: BodyFont) -> bool:
    """Text in the margin needs larger type to be a heading, the more so if tags call it a paragraph."""
    if draft.role == "P":
        return draft.size <= TITLE_SIZE * body.size
    least = SAME_SIZE if section_depth(draft.text) else DISPLAY_SIZE
    return draft.traits & MARKED_ARTIFACT != 0 or draft.size < least * body.size


def following_points(drafts: list[DraftBlock], index: i64) -> float:
    """Points lost if what follows is nothing, a larger title, a line in the same style, or a contents entry."""
    draft = drafts[index]
    if index + 1 == len(drafts):
        return -FAIR
    following = drafts[index + 1]
    if following.traits & FINISHED or is_usual_name(draft.text):
        return 0.0
    depth = section_depth(draft.text)
    if following.traits & CONTENTS_ENTRY:
        among_entries = index > 0 and drafts[index - 1].traits & CONTENTS_ENTRY != 0
        if draft.size > TITLE_SIZE * following.size and not division_label_end(draft.text):
            return 0.0  # the title of the contents, or of a form whose numbered lines look like entries
        return -DECISIVE if among_entries or depth or division_label_end(draft.text) else 0.0
    ratio = following.size / draft.size
    if ratio > SUBTITLE_RATIO and following.page == draft.page and following.top > draft.top:
        return -STRONG * ratio if count_letters(following.text) >= SHORTEST_WORD else -WEAK
    is_alike = (
        following.style == draft.style and following.font == draft.font and following.color == draft.color
    )
    if SAME_SIZE * ratio < 1.0 or not is_alike:
        return 0.0
    if following.words >= SENTENCE_WORDS and (depth or is_capitals(draft.text)):
        return 0.0
    return -HINT if section_depth(following.text) > depth else -CLEAR
