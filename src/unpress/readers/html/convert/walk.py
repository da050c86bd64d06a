"""Walks Elements into blocks."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model import blocks as types
from unpress.model.blocks import Block, text_block
from unpress.model.inlines import BOLD, CODE, IMAGE, ITALIC, MATH, SUBSCRIPT, SUPERSCRIPT, Inline
from unpress.readers.html import tags
from unpress.readers.html.article.navigation import is_navigation, is_page_footer, is_section
from unpress.readers.html.convert.flow import WORD, ParagraphBuilder
from unpress.readers.html.convert.leaves import code_text, item_label, picture
from unpress.readers.html.convert.notes import BACKLINK_ROLES, LONGEST_MARK, MARK_PUNCTUATION
from unpress.readers.html.convert.tables import build_grid, is_layout, place_cells, rows_of, whole_number
from unpress.readers.html.element import Element
from unpress.readers.html.origin import Origin

PERMALINK_SIGNS: Final = "¶#§🔗\u200b \n\t"
BOXES: Final = ("☐", "☒")
LONGEST_HEADING: Final = 300  # characters


@final
class Walker:
    def __init__(self, origin: Origin, drops_navigation: bool) -> None:
        self.origin = origin
        self.budget = origin.context.budget
        self.notes = origin.notes
        self.drops_navigation = drops_navigation
        self.flow = ParagraphBuilder()
        self.style: i64 = 0
        self.link = ""
        self.keeps_lines = False
        self.in_heading = False
        self.in_note = False
        self.in_section = False

    def blocks_in(self, element: Element) -> list[Block]:
        outer = self.flow
        self.flow = ParagraphBuilder()
        self.children(element)
        blocks = self.flow.finish()
        self.flow = outer
        return blocks

    def children(self, element: Element) -> None:
        style, keeps_lines = self.style, self.keeps_lines
        self.style = (style | element.style) & ~(element.unstyle & (BOLD | ITALIC))
        self.keeps_lines = keeps_lines or element.keeps_lines
        for child in element.children:
            self.budget.tick()
            if child.kind == tags.TEXT:
                self._text(child)
            elif child.kind < tags.BLOCK:
                is_apart = _stands_apart(child, element)
                if is_apart:
                    self.flow.space(self.style, self.link)
                self._inline(child)
                if is_apart:
                    self.flow.gap()
            elif not (self.notes.references and self._note(child)):
                self.flow.end_paragraph()
                self._block(child)
                self.flow.end_paragraph()
        self.style, self.keeps_lines = style, keeps_lines

    def _text(self, element: Element) -> None:
        if self.keeps_lines:
            self.budget.hold_blocks(element.text.count("\n"))
            for index, line in enumerate(element.text.split("\n")):
                self.budget.tick()
                if index:
                    self.flow.line_break()
                self.flow.text(line, self.style, self.link)
        elif element.length:
            self.flow.text(element.text, self.style, self.link)
        elif element.text:
            self.flow.space(self.style, self.link)

    def _inline(self, element: Element) -> None:
        kind = element.kind
        flow = self.flow
        if kind == tags.LINK:
            self._link(element)
        elif kind == tags.BREAK:
            flow.line_break()
        elif kind == tags.PICTURE:
            image = picture(element, self.origin)
            if image is not None:
                image.link = self.link
                flow.atom(image)
        elif kind == tags.MATH:
            if element.text:
                flow.atom(Inline(element.text, MATH, self.link))
        elif kind == tags.FIELD or kind == tags.BUTTON:
            is_box = kind == tags.FIELD and element.get("type").lower() in ("checkbox", "radio")
            if is_box and element.get("role") != "button":
                flow.text(BOXES[1 if "checked" in element.attributes else 0] + " ", 0, "")
            self._enclosed(" ", element, " ")
        elif kind == tags.QUOTED:
            self._enclosed("“", element, "”")
        elif kind == tags.RUBY_TEXT:
            self._enclosed("(", element, ")")
        elif element.style & CODE and element.keeps_lines and "\n" in code_text(element):
            flow.add(text_block(types.CODE_BLOCK, code_text(element)))
        else:
            self.children(element)

    def _enclosed(self, opening: str, element: Element, closing: str) -> None:
        if element.length:
            self.flow.text(opening, self.style, self.link)
            self.children(element)
            self.flow.text(closing, self.style, self.link)

    def _link(self, element: Element) -> None:
        href = element.get("href").strip()
        flow = self.flow
        is_local = href.startswith("#")
        if self.in_note and (element.has_role(BACKLINK_ROLES) or element.all_text().startswith("↩")):
            return
        if is_local and (self.in_heading or "anchor" in element.classes or "permalink" in element.classes):
            if not element.all_text().strip(PERMALINK_SIGNS):
                return
        if is_local and self.origin.is_page and "skip" in element.classes:
            return  # it is for keyboards, and kept off the screen
        outer = self.link
        if href and href != "#" and not (self.in_heading and is_local):
            self.link = self.origin.link(href)
            if flow.ending == WORD and flow.inlines[-1].link and flow.inlines[-1].link != self.link:
                flow.space(self.style, "")  # only a style sheet parts them
        if "#" in href and 0 < element.length <= LONGEST_MARK and not element.has_blocks:
            self._short_link(element, href)
        else:
            self.children(element)
        self.link = outer

    def _short_link(self, element: Element, href: str) -> None:
        """It may turn out to be a note's mark, if it is one piece of text."""
        inlines = self.flow.inlines
        before = len(inlines)
        self.children(element)
        added = inlines[before:]
        if added and all(
            inline.style == added[0].style and not inline.style & (IMAGE | MATH) for inline in added
        ):
            text = "".join([inline.text for inline in added])
            if text == text.strip():
                added[0].text = text
                del inlines[before + 1 :]
                self.notes.refer(self.origin.anchor(href), element, added[0])

    def _note(self, element: Element) -> bool:
        """Whether it is a footnote that was referred to. If so, it has been added."""
        name = element.get("id")
        label, mark = self.notes.claim(self.origin.anchor("#" + name), element) if name else ("", "")
        if not label:
            return False
        was_in_note, self.in_note = self.in_note, True
        blocks = self.blocks_in(element)
        self.in_note = was_in_note
        if blocks and blocks[0].type == types.PARAGRAPH:
            _drop_mark(blocks, mark)
        self.flow.add(Block(types.FOOTNOTE, children=blocks, label=label))
        return True

    def _block(self, element: Element) -> None:
        kind = element.kind
        may_be_dropped = self.drops_navigation and (kind == tags.BLOCK or kind == tags.LIST)
        if may_be_dropped and self._navigation_or_footer(element):
            return
        if kind == tags.HEADING:
            self._heading(element)
        elif kind == tags.LIST:
            self._list(element)
        elif kind == tags.TABLE:
            self._table(element)
        elif kind == tags.QUOTE:
            if quoted := self.blocks_in(element):
                self.flow.add(Block(types.QUOTE, children=quoted))
        elif kind == tags.PREFORMATTED:
            if code := code_text(element):
                self.flow.add(Block(types.CODE_BLOCK, [Inline(code)], language=element.get("data-language")))
        elif kind == tags.CAPTION:
            for block in self.blocks_in(element):
                block.type = types.CAPTION if block.type == types.PARAGRAPH else block.type
                self.flow.add(block)
        elif kind == tags.DISPLAY_MATH:
            self.flow.add(Block(types.FORMULA, [Inline(element.text)], language="latex"))
        elif kind == tags.RULE:
            self.flow.add(Block(types.RULE))
        else:
            if kind == tags.TERM:
                element.style |= BOLD
            was_in_section = self.in_section
            self.in_section = was_in_section or (self.drops_navigation and is_section(element))
            self.children(element)
            self.in_section = was_in_section

    def _navigation_or_footer(self, element: Element) -> bool:
        """Whether it is one. If so, it has been dropped or added as page headers or footers."""
        if is_navigation(element):
            if not self.origin.context.options.keep_headers:
                return True
            kind = types.PAGE_HEADER
        elif is_page_footer(element, self.in_section):
            kind = types.PAGE_FOOTER
        else:
            return False
        self.drops_navigation = False
        self.flow.blocks += [Block(kind, inlines) for inlines in _lines(self.blocks_in(element))]
        self.drops_navigation = True
        return True

    def _heading(self, element: Element) -> None:
        was_in_heading, self.in_heading = self.in_heading, True
        blocks = self.blocks_in(element)
        self.in_heading = was_in_heading
        inlines: list[Inline] = []
        used = 0
        is_unclosed = element.length > LONGEST_HEADING  # then only its first line is meant
        for block in blocks:
            if block.type not in (types.PARAGRAPH, types.FIGURE) or (used and is_unclosed):
                break
            inlines += [Inline(" "), *block.inlines] if used else block.inlines
            used += 1
        if used and element.length:
            for inline in inlines:
                inline.style &= ~BOLD
                inline.text = " " if inline.text == "\n" else inline.text
            blocks[:used] = [Block(types.HEADING, inlines, level=ord(element.name[1]) - ord("0"))]
        self.flow.blocks += blocks

    def _list(self, element: Element) -> None:
        step: i64 = -1 if "reversed" in element.attributes else 1
        count = len([child for child in element.children if child.kind == tags.ITEM]) if step < 0 else 1
        number = whole_number(element.get("start"), count)
        items: list[Block] = []
        notes_start = len(self.flow.blocks)
        for child in _items(element):
            self.budget.tick()
            if child.kind != tags.ITEM:  # such as a list directly in a list, which belongs to the item before
                stray = self.blocks_in(Element(tags.BLOCK, "", element.attributes, [child], ""))
                if items:
                    items[-1].children += stray
                else:
                    self.flow.blocks += stray
                    notes_start = len(self.flow.blocks)
                continue
            number = whole_number(child.get("value"), number)
            if not (self.notes.references and self._note(child)):
                child.style |= element.style
                if content := self.blocks_in(child):
                    label = item_label(number, element.get("type")) if element.name == "ol" else ""
                    items.append(Block(types.LIST_ITEM, children=content, label=label or _take_box(content)))
            number += step
        if items:
            self.flow.blocks.insert(notes_start, Block(types.LIST, children=items))

    def _table(self, element: Element) -> None:
        rows = rows_of(element)
        if is_layout(element, rows) or not any(row.cells for row in rows):
            self.children(element)
            return
        for child in element.children:
            if child.kind == tags.CAPTION:
                self._block(child)
        placed = place_cells(rows, self.budget)
        for place, cell in zip(placed, [cell for row in rows for cell in row.cells]):
            place.blocks = self.blocks_in(cell)
        self.flow.add(Block(types.TABLE, grid=build_grid(rows, placed, self.budget)))


def _stands_apart(child: Element, parent: Element) -> bool:
    """Whether CSS puts space around it. A lone letter is a drop capital, or part of an animated word."""
    is_spaced = child.is_apart or parent.holds_items
    if not is_spaced or not child.length or child.style & (SUPERSCRIPT | SUBSCRIPT):
        return False
    return child.length > 1 or not child.all_text().strip().isalpha()


def _items(element: Element) -> list[Element]:
    """A list's children that hold anything, looking through wrappers around its items."""
    found: list[Element] = []
    for child in element.children:
        if child.kind < tags.PARAGRAPH and any(inner.kind == tags.ITEM for inner in child.children):
            found += _items(child)
        elif child.kind == tags.ITEM or child.length or child.has_media:
            found.append(child)
    return found


def _take_box(content: list[Block]) -> str:
    inlines = content[0].inlines
    if len(inlines) > 1 and inlines[0].text[:1] in BOXES and len(inlines[0].text) == 2:
        return inlines.pop(0).text[0]
    return ""


def _drop_mark(blocks: list[Block], mark: str) -> None:
    """A note often opens with its own mark, which its label repeats."""
    inlines = blocks[0].inlines
    if blocks[0].text.strip(MARK_PUNCTUATION) in (mark, ""):
        del blocks[0]
    elif inlines[0].text.strip(MARK_PUNCTUATION) == mark:
        del inlines[0]
        inlines[0].text = inlines[0].text.lstrip(" .:")
    elif mark and inlines[0].text.startswith((f"{mark} ", f"{mark}. ", f"[{mark}] ")):
        inlines[0].text = inlines[0].text.partition(" ")[2]


def _lines(blocks: list[Block]) -> list[list[Inline]]:
    lines: list[list[Inline]] = []
    for block in blocks:
        if block.children:
            lines += _lines(block.children)
        elif block.inlines or block.grid is not None:
            lines.append(block.inlines or [Inline(block.text)])
    return lines
