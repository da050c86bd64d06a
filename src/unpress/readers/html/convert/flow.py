"""Gathers inline text into paragraphs, collapsing white space as CSS does."""

from typing import Final, final

from librt.strings import StringWriter
from mypy_extensions import i32, i64

from unpress.model.blocks import FIGURE, PARAGRAPH, Block
from unpress.model.inlines import IMAGE, MATH, Inline
from unpress.readers.html.element import NO_BREAK_SPACE

SPACE: Final = 0x20
CLOSING: Final = " .,;:!?)"
BLANKS: Final = "\u200b\ufeff "
# What the paragraph so far ends with
NOTHING: Final = 0
WORD: Final = 1
BLANK: Final = 2
LINE_BREAK: Final = 3


def collapsed(text: str, drops_leading: bool) -> str:
    """Each run of blanks as one space. A no-break space counts as a blank, so that searches find the words."""
    size: i64 = len(text)
    index: i64 = 0
    after_blank = drops_leading
    while index < size:
        code: i64 = ord(text[index])
        if code < SPACE or code == NO_BREAK_SPACE or (code == SPACE and after_blank):
            break
        after_blank = code == SPACE
        index += 1
    if index == size:
        return text
    writer = StringWriter()
    writer.write(text[:index])
    while index < size:
        code = ord(text[index])
        is_blank = code <= SPACE or code == NO_BREAK_SPACE
        if not is_blank:
            writer.append(i32(code))
        elif not after_blank:
            writer.append(SPACE)
        after_blank = is_blank
        index += 1
    return writer.getvalue()


@final
class ParagraphBuilder:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.inlines: list[Inline] = []
        self.ending: i64 = NOTHING
        self.has_gap = False

    def text(self, text: str, style: i64, link: str) -> None:
        text = collapsed(text, self.ending != WORD)
        if text:
            if self.has_gap and text[0] not in CLOSING:
                self.space(style & self.inlines[-1].style if self.inlines else 0, "")
            self.has_gap = False
            self.inlines.append(Inline(text, style, link))
            self.ending = BLANK if ord(text[len(text) - 1]) == SPACE else WORD

    def space(self, style: i64, link: str) -> None:
        if self.ending == WORD:
            self.inlines.append(Inline(" ", style, link))
            self.ending = BLANK

    def gap(self) -> None:
        """The next text stands apart, unless it opens with a space or with closing punctuation."""
        self.has_gap = True

    def atom(self, inline: Inline) -> None:
        self.inlines.append(inline)
        self.ending = WORD

    def line_break(self) -> None:
        """Two in a row part paragraphs."""
        if self.ending == LINE_BREAK:
            self.end_paragraph()
        elif self.ending != NOTHING:
            self._trim()
            self.atom(Inline("\n"))
            self.ending = LINE_BREAK

    def _trim(self) -> None:
        if self.ending != WORD:
            last = self.inlines[-1]
            last.text = last.text[:-1]
            if not last.text:
                self.inlines.pop()

    def end_paragraph(self) -> None:
        if self.ending == NOTHING:
            return
        self._trim()
        inlines = self.inlines
        if len(inlines) == 1 and inlines[0].style & IMAGE:
            self.blocks.append(Block(FIGURE, inlines))
        elif len(inlines) > 1 or (inlines and (inlines[0].style & MATH or inlines[0].text.strip(BLANKS))):
            self.blocks.append(Block(PARAGRAPH, inlines))
        self.inlines = []
        self.ending = NOTHING

    def add(self, block: Block) -> None:
        self.end_paragraph()
        self.blocks.append(block)

    def finish(self) -> list[Block]:
        self.end_paragraph()
        return self.blocks
