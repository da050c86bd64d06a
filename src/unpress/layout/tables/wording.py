"""What a cell's words say about it: that it is a year, a marker, a caption, a note or the rest of a sentence."""

from typing import Final

from unpress.layout.page.segments import NUMBER, Segment
from unpress.layout.text.captions import is_caption_start
from unpress.layout.text.characters import COMMA, PERIOD, code_at, last_word, skip_digits
from unpress.layout.text.markers import BULLET, is_label, marker_kind

DASHES: Final = ("-", "–", "—", "―")  # in place of a number
NOTE_OPENINGS: Final = tuple(
    word + mark for word in "note notes source sources quelle fuente fonte nota 注".split() for mark in ":.："
)
JOINING_WORDS: Final = frozenset("a an and at by for from in of on or per than the to with".split())
YEAR_DIGITS: Final = 4
LONGEST_NOTE_OPENING: Final = 10  # characters


def is_year(text: str) -> bool:
    """True of years and their ranges, which head columns, unlike other numbers."""
    if not text.startswith(("19", "20")) or skip_digits(text, 0) != YEAR_DIGITS:
        return False
    return code_at(text, YEAR_DIGITS) not in (PERIOD, COMMA)


def is_value(segment: Segment) -> bool:
    return segment.kind == NUMBER and not is_year(segment.text)


def is_bullet(text: str) -> bool:
    return len(text) == 1 and (marker_kind(text) == BULLET or text in "*□")


def is_list_marker(text: str) -> bool:
    """A sign, or a counter with its punctuation, such as "3.", "2.1.", "(iv)" or "[12]"."""
    if len(text) == 1:
        return (
            not text.isalnum() or text == "o" or "ア" <= text <= "ン"
        )  # Word's second bullet, and Japanese counters
    return text[-1] in ".)]" and " " not in text and is_label(text)


def opens_caption(text: str) -> bool:
    return is_caption_start(text)


def opens_note(text: str) -> bool:
    return text[0] in "*†‡" or text[:LONGEST_NOTE_OPENING].lower().replace(" ", "").startswith(NOTE_OPENINGS)


def starts_small(text: str) -> bool:
    """Whether the text opens as the middle of a sentence does."""
    return text[0].islower() or text[0] in "(&"


def ends_open(text: str) -> bool:
    """Whether the text stops where a sentence cannot."""
    return len(text) > 1 and (text[-1] in ",-/&\u00ad" or (" " in text and last_word(text) in JOINING_WORDS))
