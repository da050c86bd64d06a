"""Collects the inlines of a paragraph in Word: it follows fields, maps symbol fonts and counts hidden text."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import FOOTNOTE, Block
from unpress.model.colors import UNCERTAIN
from unpress.model.inlines import CODE, NOTE, PAGE_NUMBER, Inline
from unpress.model.symbol_fonts import UNKNOWN, from_symbol_font, is_symbol_font
from unpress.readers.office.common.text_style import HIDDEN, VISIBLE_STYLES, TextStyle
from unpress.readers.office.word.document import WordDocument, note_label
from unpress.readers.office.word.fields import (
    WordField,
    character,
    counts_pages,
    is_automatic_number,
    link_of,
)

UNKNOWN_SYMBOL: Final = "a picture from a symbol font has no known Unicode character"


@final
class InlineCollector:
    """One for each story: the main text, a note, a header or a text box. A field may span its paragraphs."""

    def __init__(self, document: WordDocument) -> None:
        self.document = document
        self.omissions = document.omissions
        self.inlines: list[Inline] = []
        self.fields: list[WordField] = []  # those that are open, outermost first
        self.instructions: i64 = 0  # how many of them have not reached their result
        self.background: i64 = UNCERTAIN  # the colour behind the paragraph
        self.size: i64 = 0  # of the paragraph's longest run, in half-points
        self.longest: i64 = 0

    def take(self) -> list[Inline]:
        """The paragraph's inlines. `size` stays until the next paragraph has text."""
        inlines, self.inlines = self.inlines, []
        self.longest = 0
        return inlines

    def is_unseen(self, text_style: TextStyle) -> bool:
        """Whether text in this style is left out, being hidden or illegible."""
        is_unseen = text_style.traits & HIDDEN != 0 or text_style.is_illegible(self.background)
        return is_unseen and not self.omissions.keep_hidden

    def add_text(self, text: str, text_style: TextStyle, link: str = "") -> None:
        """Adds text whose characters may be the codes of a symbol font."""
        if text_style.font and is_symbol_font(text_style.font) and not self.instructions:
            text = self._checked(from_symbol_font(text, text_style.font))
        self.add(text, text_style, link)

    def add_symbol(self, code: int, font: str, text_style: TextStyle, link: str = "") -> None:
        self.add(self._checked(character(code, font)), text_style, link)

    def _checked(self, symbols: str) -> str:
        if UNKNOWN in symbols:
            self.omissions.note("undecodable_text", UNKNOWN_SYMBOL)
        return symbols

    def add(self, text: str, text_style: TextStyle, link: str = "") -> None:
        if self.instructions:
            self.fields[-1].add_instruction(text)
        elif self.is_unseen(text_style):
            self.omissions.hide(text)
            if not text_style.traits & HIDDEN:  # white or tiny text still takes up room
                self.inlines.append(Inline(" "))
        elif text:
            style = text_style.traits & VISIBLE_STYLES
            if self.fields:
                self.fields[-1].has_text = True
                link = self.fields[-1].link or link
                style |= PAGE_NUMBER if self.fields[-1].is_page_number else 0
            if text_style.font and self.document.is_monospace(text_style.font):
                style |= CODE
            if len(text) > self.longest:
                self.longest, self.size = len(text), text_style.size
            self.document.anchors.add(text)
            self.inlines.append(Inline(text, style, link))

    def is_hidden(self, text_style: TextStyle) -> bool:
        """Whether a picture or a note's mark in this style is left out. Its colour and size do not matter."""
        return text_style.traits & HIDDEN != 0 and not self.omissions.keep_hidden

    def add_object(self, inline: Inline, text_style: TextStyle, link: str = "") -> None:
        """Adds a picture or an equation."""
        if self.is_hidden(text_style):
            self.omissions.hide(inline.text)
        else:
            inline.link = inline.link or (self.fields[-1].link if self.fields else "") or link
            self.inlines.append(inline)

    def add_note(self, blocks: list[Block], is_endnote: bool, mark_style: TextStyle) -> None:
        """Adds a note's mark, and keeps its blocks for the end of the document. A hidden mark hides both."""
        if self.is_hidden(mark_style):
            self.omissions.unless_hidden(blocks, True)
            return
        notes = self.document.endnotes if is_endnote else self.document.footnotes
        self.document.budget.hold_blocks(1)
        notes.append(Block(FOOTNOTE, children=blocks, label=note_label(len(notes) + 1, is_endnote)))
        self.inlines.append(Inline(notes[-1].label, NOTE))

    def begin_field(self, form_text: str = "") -> None:
        self.document.budget.hold_nodes(1)
        self.fields.append(WordField(form_text, self.fields[-1].link if self.fields else ""))
        self.instructions += 1

    def begin_result(self) -> None:
        if self.fields and not self.fields[-1].in_result:
            field = self.fields[-1]
            field.in_result = True
            field.link = link_of(field.instruction) or field.link
            field.is_page_number = self.document.in_margin and counts_pages(field.instruction)
            self.instructions = max(self.instructions - 1, 0)

    def end_field(self, text_style: TextStyle, link: str = "") -> None:
        if self.fields:
            self.begin_result()
            if self.fields[-1].is_page_number and not self.fields[-1].has_text:
                self.add("#", text_style, link)
            field = self.fields.pop()
            if not field.has_text and is_automatic_number(field.instruction):
                self.omissions.unsupported("the number of an AUTONUM or LISTNUM field")
            elif not field.has_text:
                self.add(field.drawn_text(), text_style, link)
            elif self.fields:
                self.fields[-1].has_text = True
