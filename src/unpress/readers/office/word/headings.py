"""Finds the headings that an author made with size and bold, in place of heading styles.

A short paragraph that is large or bold is a candidate. Candidates of the same size, weight and depth of number share
a format, which is accepted if it stands out from the body text and its paragraphs introduce other text.
"""

import re
from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import HEADING, LIST, PARAGRAPH, Block
from unpress.model.inlines import BOLD, IMAGE, MATH, NOTE, plain_text
from unpress.readers.office.common.paragraphs import heading_blocks, without_code
from unpress.runtime.budget import Budget

MAX_LENGTH: Final = 130  # characters
MAX_BOLD_LENGTH: Final = 70  # characters, for one that has neither size nor number to set it apart
MAX_SENTENCE_WORDS: Final = 6  # a longer one that ends in a full stop or a colon is a sentence
MIN_TEXT_LENGTH: Final = 60  # characters of a paragraph that such a heading introduces
MIN_PLAIN_SIZE: Final = 26  # half-points, for one that is not bold
BOLD_RATIO: Final = 1.12  # to the body's size, from which a bold paragraph is large
PLAIN_RATIO: Final = 1.25  # the same, for one that is not bold
MAX_RUN: Final = 2  # neighbours in one format; more are an address, a list or a poster
STYLES_IN_USE: Final = 3  # styled headings, from which an author is taken to use styles for the structure
OPENING_BLOCKS: Final = 3  # among which a title stands, after a logo or a date
MAX_LEVEL: Final = 6
UNNUMBERED: Final = 9  # as a depth, below every numbered one
NUMBER: Final = re.compile(
    r"(?:§\s*|(?i:article|section|chapter|clause|part|schedule|annex|appendix|artikel|artículo|статья)\s+)"
    r"(?:\d{1,3}(?:\.\d{1,3})*|[IVXLC]{1,7}|[A-Z])\b[.:]?\s*|(?:\d{1,3}(?:\.\d{1,3})*[.)]?|[IVX]{1,6}[.)]|[A-Z][.)])\s+"
)
INNER_POINT: Final = re.compile(r"\.\d")
CAPTION: Final = re.compile(r"(?i)(?:table|figure|fig\.|tabelle|abbildung|tableau|tabla|figura|таблица)\s*\d")
LETTER: Final = re.compile(r"[^\W\d_]")

Format = tuple[int, bool, int]  # the size, whether it is bold, and the depth of the number


@final
class Candidate:
    def __init__(self, text: str, size: i64, is_bold: bool, depth: i64) -> None:
        self.text = text  # without its number
        self.size = size
        self.is_bold = is_bold
        self.depth = depth  # 2 for "3.1", and 0 if it has no number
        self.format: Format | None = None  # once it is known to stand out
        self.is_large = False


@final
class HeadingFinder:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.candidates: dict[Block, Candidate] = {}
        self.long_text: dict[int, int] = {}  # characters by size, in paragraphs too long for headings
        self.short_text: dict[int, int] = {}
        self.bold_surplus: i64 = 0  # in long paragraphs, how many more characters are bold than not
        self.styled_sizes: dict[int, int] = {}  # by level
        self.styled_count: i64 = 0
        self.levels: dict[Block, int] = {}  # of the paragraphs that become headings

    def add_styled(self, level: i64, size: i64, is_title: bool) -> None:
        self.styled_sizes.setdefault(level, size)
        if not is_title:
            self.styled_count += 1

    def add(self, paragraph: Block, size: i64, label: str, may_be_heading: bool) -> None:
        length: i64 = 0
        plain: i64 = 0  # characters that are not bold
        for inline in paragraph.inlines:
            length += len(inline.text)
            if inline.style & (IMAGE | MATH) or inline.link:
                may_be_heading = False
            elif not inline.style & (BOLD | NOTE) and not inline.text.isspace():
                plain += len(inline.text)
        counts = self.long_text if length > MAX_LENGTH else self.short_text
        counts[size] = counts.get(size, 0) + length
        if length > MAX_LENGTH:
            self.bold_surplus += length - 2 * plain
        elif may_be_heading and (paragraph.inlines[-1].style & (BOLD | NOTE) or size >= MIN_PLAIN_SIZE):
            self._consider(paragraph, size, label, plain)

    def _consider(self, paragraph: Block, size: i64, label: str, plain: i64) -> None:
        text = plain_text(paragraph.inlines)
        number = None if label else NUMBER.match(text)
        typed = number[0] if number else ""
        is_bold = plain <= len(typed)  # a typed number need not be bold
        if is_bold or size >= MIN_PLAIN_SIZE:
            depth = 1 + len(INNER_POINT.findall(label or typed)) if label or typed else 0
            self.candidates[paragraph] = Candidate(text[len(typed) :] or text, size, is_bold, depth)

    def promote(self, body: list[Block]) -> list[Block]:
        """The blocks, with the accepted candidates as headings."""
        if not self.candidates:
            return body
        sequence: list[Block] = []
        self._flatten(body, sequence)
        counts = self.long_text or self.short_text
        body_size = max([(count, size) for size, count in counts.items()])[1]
        for block in sequence:
            if block in self.candidates:
                self._judge(self.candidates[block], body_size)
        members = self._members(sequence)
        level = 0
        for format in sorted(members, key=_rank):
            level = self._level(format, level)
            for block in members[format]:
                self.levels[block] = level
        return self._rebuilt(body) if self.levels else body

    def _flatten(self, blocks: list[Block], sequence: list[Block]) -> None:
        """Lists the blocks in reading order, with those in list items."""
        for block in blocks:
            self.budget.tick()
            if block.type == LIST:
                for item in block.children:
                    if item.children and item.children[0] in self.candidates:
                        self._flatten(item.children, sequence)
                    else:
                        sequence.append(block)
            else:
                sequence.append(block)

    def _judge(self, candidate: Candidate, body_size: int) -> None:
        """Gives a format to a candidate that stands out and reads like a title."""
        is_bold = candidate.is_bold and self.bold_surplus <= 0
        text = candidate.text
        candidate.is_large = float(candidate.size) >= body_size * (BOLD_RATIO if is_bold else PLAIN_RATIO)
        if not candidate.is_large:
            if not is_bold or candidate.size < body_size or self.styled_count >= STYLES_IN_USE:
                return
            if not candidate.depth and (len(text) > MAX_BOLD_LENGTH or "\n" in text):
                return
        is_long = text.count(" ") >= MAX_SENTENCE_WORDS
        is_sentence = text[-1] in ".!:" and (is_long or not (candidate.depth or text[-1] == ":"))
        is_entry = "\t" in text or (": " in text and not (candidate.is_large or candidate.depth))  # in a form
        if is_sentence or is_entry or text[-1] in ",;" or text.count("\n") > 1:
            return
        if LETTER.search(text) and not CAPTION.match(text):
            depth = candidate.depth or (1 if candidate.is_large or text.isupper() else UNNUMBERED)
            candidate.format = (candidate.size, is_bold, depth)

    def _members(self, sequence: list[Block]) -> dict[Format, list[Block]]:
        """The paragraphs that become headings, by their format."""
        formats = [self.candidates[block].format if block in self.candidates else None for block in sequence]
        members: dict[Format, list[Block]] = {}
        introductions: dict[Format, int] = {}  # how many of each are followed by text
        start = 0
        while start < len(sequence):
            format = formats[start]
            end = start + 1
            while end < len(sequence) and formats[end] == format:
                end += 1
            if format is not None and end < len(sequence) and end - start <= MAX_RUN:
                last = self.candidates[sequence[end - 1]]
                is_marked = last.is_large or last.depth > 0
                introduces = formats[end] is not None or _is_text(sequence[end], is_marked)
                if is_marked or introduces:
                    members.setdefault(format, []).extend(sequence[start if is_marked else end - 1 : end])
                    introductions[format] = introductions.get(format, 0) + introduces
            start = end
        return {
            format: blocks
            for format, blocks in members.items()
            if self._is_accepted(blocks, introductions[format], blocks[0] in sequence[:OPENING_BLOCKS])
        }

    def _is_accepted(self, blocks: list[Block], introductions: int, opens_document: bool) -> bool:
        first = self.candidates[blocks[0]]
        if first.is_large and (opens_document or (first.is_bold and self.styled_count < STYLES_IN_USE)):
            return True
        return introductions > 1

    def _level(self, format: Format, above: int) -> int:
        """The level of the styled headings of that size, else the next below the larger headings."""
        for level, size in self.styled_sizes.items():
            if size == format[0] and level > above and format[2] == 1 and self.styled_count >= STYLES_IN_USE:
                return level
        larger = [level for level, size in self.styled_sizes.items() if size >= format[0]]
        return min(max([above, *larger]) + 1, MAX_LEVEL)

    def _rebuilt(self, blocks: list[Block]) -> list[Block]:
        rebuilt: list[Block] = []
        for block in blocks:
            if block in self.levels:
                rebuilt += self._heading(block, "")
            elif block.type == LIST:
                rebuilt += self._split(block)
            else:
                rebuilt.append(block)
        return rebuilt

    def _split(self, whole: Block) -> list[Block]:
        """A list, cut at each item that becomes a heading."""
        blocks: list[Block] = []
        rest: Block | None = None
        for item in whole.children:
            if item.children and item.children[0] in self.levels:
                blocks += self._heading(item.children[0], item.label) + self._rebuilt(item.children[1:])
                rest = None
                continue
            if rest is None:
                rest = Block(LIST)
                blocks.append(rest)
            rest.children.append(item)
        return blocks

    def _heading(self, paragraph: Block, label: str) -> list[Block]:
        without_code(paragraph.inlines)
        return heading_blocks(paragraph.inlines, self.levels[paragraph], label)


def _rank(format: Format) -> tuple[int, bool, int]:
    return -format[0], not format[1], format[2]


def _is_text(block: Block, may_be_short: bool) -> bool:
    """Whether a block is content that a heading could introduce."""
    if block.type == PARAGRAPH:
        return may_be_short or len(block.text) >= MIN_TEXT_LENGTH
    return block.type != HEADING
