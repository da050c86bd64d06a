"""Whether a hyphen at the end of a line belongs to its word.

The evidence is the document's own spelling elsewhere, the two halves, and whether the document breaks words at all.
"""

from typing import Final, final

from mypy_extensions import i64

from unpress.layout.characters import (
    HYPHEN,
    code_at,
    first_code,
    is_letter,
    is_lower,
    is_upper,
    last_code,
)
from unpress.layout.inline_text import SOFT_HYPHEN
from unpress.model.inlines import Inline

LONGEST_WORD: Final = 40
# "pre- and post-war"
CONJUNCTIONS: Final = frozenset(["and", "or", "und", "oder", "bzw", "sowie", "och", "og"])
FIRST_HALVES: Final = frozenset(["self", "well", "half", "ill", "cross", "quasi", "high", "low", "non"])
SECOND_HALVES: Final = frozenset(
    ["based", "specific", "related", "oriented", "driven", "dependent", "friendly", "defined"]
)
# Endings that are no words, so a hyphen before them is always a break.
ENDINGS: Final = (
    "tion",
    "sion",
    "ment",
    "ing",
    "ity",
    "ties",
    "ture",
    "tive",
    "ous",
    "ence",
    "ance",
    "ness",
    "ful",
    "cal",
)


def _word_before(text: str, end: i64) -> i64:
    start = end
    while start > end - LONGEST_WORD and is_letter(code_at(text, start - 1)):
        start -= 1
    return start


def _word_after(text: str, start: i64) -> i64:
    end = start
    while end < start + LONGEST_WORD and is_letter(code_at(text, end)):
        end += 1
    return end


@final
class Spelling:
    """`breaks_words` is false for a document that is set without hyphenation."""

    def __init__(self, breaks_words: bool) -> None:
        self.breaks_words = breaks_words
        self.compounds: set[str] = set()

    def learn(self, inlines: list[Inline]) -> None:
        for inline in inlines:
            text = inline.text
            index: i64 = text.find("-")
            while index >= 0:
                if is_letter(code_at(text, index - 1)) and is_letter(code_at(text, index + 1)):
                    self.compounds.add(text[_word_before(text, index) : _word_after(text, index + 1)].lower())
                index = text.find("-", index + 1)

    def mend(self, inlines: list[Inline]) -> None:
        """Replace each break with a hyphen or with nothing."""
        count: i64 = len(inlines)
        for index in range(count):
            inline = inlines[index]
            if "\n" not in inline.text:
                continue
            parts = inline.text.split("\n")
            last: i64 = len(parts) - 1
            for number in range(last):
                after = parts[number + 1]
                if not after and index + 1 < count:
                    after = inlines[index + 1].text
                parts[number] = self._mended(parts[number], after)
            inline.text = "".join(parts)

    def _mended(self, before: str, after: str) -> str:
        end: i64 = len(before) - 1
        if last_code(before) == SOFT_HYPHEN:
            return before[:end]
        start = _word_before(before, end)
        second_end = _word_after(after, 0)
        first = before[start:end].lower()
        second = after[:second_end].lower()
        if f"{first}-{second}" in self.compounds:
            return before
        if second in CONJUNCTIONS and second_end < len(after) and code_at(after, second_end) == 0x20:
            return before + " "
        if is_upper(first_code(after)) and is_lower(code_at(after, 1)):
            return before
        in_chain = code_at(before, start - 1) == HYPHEN or code_at(after, second_end) == HYPHEN
        return before if self._is_compound(first, second, in_chain) else before[:end]

    def _is_compound(self, first: str, second: str, in_chain: bool) -> bool:
        if len(first) == 1 or second in SECOND_HALVES:
            return True
        if second.startswith(ENDINGS) or (len(second) <= 3 and not in_chain):
            return False
        return in_chain or first in FIRST_HALVES or not self.breaks_words
