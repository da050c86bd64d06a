"""Finds and removes leaders: the dots between a contents entry and its page, or a label and its box."""

import re
from typing import Final

from mypy_extensions import i64

from unpress.layout.text.characters import COMMA, PERIOD, SPACE, code_at, first_code, is_digit, last_code
from unpress.layout.text.markers import is_page_number, skip_roman
from unpress.model.inlines import Inline

LONGEST_REFERENCE: Final = 8  # characters, as in "A-1234"
FEWEST_LEADER_DOTS: Final = 3
LONG_LEADER: Final = 5  # dots: longer than an ellipsis and a full stop


def leader_start(text: str, end: i64) -> i64:
    """Where the dots that lead up to `end` begin; `end` if there are none."""
    start = end
    dots: i64 = 0
    while start > 0:
        code = code_at(text, start - 1)
        if code == PERIOD or code == ord("·") or code == ord("․") or code == ord("_"):
            dots += 1
        elif code == ord("…"):
            dots += len("...")
        elif code != SPACE:
            break
        start -= 1
    return start if dots >= FEWEST_LEADER_DOTS else end


def starts_with_leader(text: str) -> bool:
    return first_code(text) == PERIOD and (code_at(text, 1) == PERIOD or code_at(text, 2) == PERIOD)


def ends_in_leader(text: str) -> bool:
    return last_code(text) == PERIOD and text.endswith(("..", ". ."))


def page_reference_start(text: str) -> i64:
    """Where the page number that ends `text` begins, or -1."""
    end: i64 = len(text)
    if not is_digit(last_code(text)) and skip_roman(text, end - 1) < end:
        return -1
    start = end
    while start > 0 and end - start < LONGEST_REFERENCE:
        code = code_at(text, start - 1)
        if code == SPACE or code == PERIOD or code == ord("…") or code == ord("·") or code == ord("_"):
            break
        start -= 1
    if start == 0 or not is_page_number(text, start):
        return -1
    comma = start - len(", ")
    while code_at(text, comma) == COMMA and is_digit(code_at(text, comma - 1)):  # an index gives several
        start = comma
        while is_digit(code_at(text, start - 1)):
            start -= 1
        comma = start - len(", ")
    return start


def without_page_leader(inlines: list[Inline]) -> list[Inline]:
    text = "".join([inline.text for inline in inlines])
    end = page_reference_start(text)
    start = leader_start(text, end) if end > 0 else end
    if start == end:
        return inlines
    kept: list[Inline] = []
    offset: i64 = 0
    for inline in inlines:
        if offset < start:
            kept.append(Inline(inline.text[: start - offset], inline.style, inline.link))
        offset += len(inline.text)
    kept.append(Inline(" " + text[end:]))
    return kept


def has_leader(text: str) -> bool:
    return "." in text and text.count(".") >= LONG_LEADER and (". . . . ." in text or "....." in text)


def without_leaders(text: str) -> str:
    return re.sub(rf"(?: ?\.){{{LONG_LEADER},}}+ ?", " ", text) if has_leader(text) else text
