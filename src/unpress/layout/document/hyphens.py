"""Whether a hyphen at the end of a line belongs to its word.

The evidence is the document's own spelling elsewhere, the two halves, and whether the document breaks words at all.
"""

from typing import Final, final

from mypy_extensions import i64

from unpress.layout.text.characters import (
    HYPHEN,
    SOFT_HYPHEN,
    SPACE,
    code_at,
    first_code,
    is_letter,
    is_upper,
    last_code,
)
from unpress.model.inlines import Inline
from unpress.model.page import Run

LONGEST_HALF: Final = 40
LONGEST_SYLLABLE: Final = 3  # letters
FRAGMENT_WEIGHT: Final = 8  # compounds that one broken word outweighs
BREAKS_JUDGED: Final = 100
MOST_SEARCHES: Final = 8
TEXTS_SEARCHED: Final = 150
NEWLINE: Final = 0x0A
# "pre- and post-war"
CONJUNCTIONS: Final = frozenset(["and", "or", "und", "oder", "bzw", "sowie", "och", "og"])
# "state-of-the-art"
INNER_WORDS: Final = frozenset(["a", "and", "as", "by", "for", "in", "of", "on", "the", "to"])
FIRST_HALVES: Final = frozenset(["self", "well", "half", "ill", "cross", "quasi", "high", "low", "non"])
SECOND_HALVES: Final = frozenset(
    "based specific related oriented driven dependent friendly defined independent dimensional".split()
)
# Endings that are no words, so a hyphen before them is always a break.
ENDINGS: Final = tuple("tion sion ment ing ity ties ture tive ous ence ance ness ful cal".split())


def _word_before(text: str, end: i64) -> i64:
    start = end
    while start > end - LONGEST_HALF and is_letter(code_at(text, start - 1)):
        start -= 1
    return start


def _word_after(text: str, start: i64) -> i64:
    end = start
    while end < start + LONGEST_HALF and is_letter(code_at(text, end)):
        end += 1
    return end


def _is_fragment(second: str) -> bool:
    return len(second) <= LONGEST_SYLLABLE or second.startswith(ENDINGS)


@final
class Spelling:
    """The hyphenated compounds of a document. `breaks_words` is false if it is set without hyphenation."""

    def __init__(self) -> None:
        self.breaks_words = True
        self.texts: list[list[Inline]] = []
        self.searched: dict[str, bool] = {}
        self.compounds: set[str] = set()
        self.breaks: list[tuple[str, str]] = []
        self.unread: list[Run] = []  # text to learn from if a hyphen needs it

    def learn(self, inlines: list[Inline]) -> None:
        if len(self.texts) < TEXTS_SEARCHED:
            self.texts.append(inlines)
        for inline in inlines:
            text = inline.text
            index: i64 = text.find("-")
            while index >= 0:
                if is_letter(code_at(text, index - 1)):
                    self._note(text, index)
                index = text.find("-", index + 1)

    def _note(self, text: str, hyphen: i64) -> None:
        following = code_at(text, hyphen + 1)
        if is_letter(following):
            self.compounds.add(text[_word_before(text, hyphen) : _word_after(text, hyphen + 1)].lower())
        elif following == NEWLINE and len(self.breaks) < BREAKS_JUDGED:
            second = text[hyphen + 2 : _word_after(text, hyphen + 2)]
            self.breaks.append((text[_word_before(text, hyphen) : hyphen].lower(), second.lower()))

    def judge(self, breaks_are_rare: bool) -> None:
        """Set `breaks_words`, once all is learnt. A document that hyphenates soon leaves a fragment of a word."""
        compounds: i64 = 0
        fragments: i64 = 0
        for first, second in self.breaks:
            if f"{first}-{second}" in self.compounds:
                compounds += 1
            elif second and _is_fragment(second) and second not in INNER_WORDS:
                fragments += 1
        self.breaks_words = FRAGMENT_WEIGHT * fragments > compounds or (compounds < 2 and not breaks_are_rare)

    def resolve(self, inlines: list[Inline]) -> None:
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
        if self.unread:
            self.learn([Inline(run.text) for run in self.unread])
            self.unread = []
        start = _word_before(before, end)
        second_end = _word_after(after, 0)
        first = before[start:end].lower()
        second = after[:second_end].lower()
        if f"{first}-{second}" in self.compounds:
            return before
        if second in CONJUNCTIONS and second_end < len(after) and code_at(after, second_end) == SPACE:
            return before + " "
        if is_upper(first_code(after)):  # a name, an acronym, or a word in capitals
            in_capitals = is_upper(code_at(before, end - 1)) and is_upper(code_at(after, 1))
            joined = before[start:end] + after[:second_end]
            is_broken = (in_capitals and second.startswith(ENDINGS)) or self._is_written(joined)
            return before[:end] if is_broken else before
        if first in INNER_WORDS and code_at(before, start - 1) == HYPHEN:
            return before
        if second in INNER_WORDS and code_at(after, second_end) == HYPHEN:
            return before
        return before if self._is_compound(first, second) else before[:end]

    def _is_written(self, word: str) -> bool:
        """Whether the start of the document has this very word. A search is slow, so there are few."""
        if word not in self.searched and len(self.searched) < MOST_SEARCHES:
            self.searched[word] = any(word in inline.text for inlines in self.texts for inline in inlines)
        return self.searched.get(word, False)

    def _is_compound(self, first: str, second: str) -> bool:
        if len(first) == 1 or second in SECOND_HALVES:
            return True
        return not _is_fragment(second) and (first in FIRST_HALVES or not self.breaks_words)
