"""The paragraphs and tables of a Word part (ECMA-376 17.3, 17.4) as blocks."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import Block
from unpress.model.colors import UNCERTAIN, UNSTATED, laid_over
from unpress.model.errors import FATAL, UnpressError
from unpress.readers.office.common.flow import BlockFlow, ListMarker
from unpress.readers.office.common.paragraphs import comment_blocks
from unpress.readers.office.common.text_style import EMPHASIS, HIDDEN, TextStyle
from unpress.readers.office.docx.notes import NoteParts
from unpress.readers.office.docx.numbering import Numbering
from unpress.readers.office.docx.runs import UNSEEN, RunReader
from unpress.readers.office.docx.styles import (
    UNSET,
    DocxStyle,
    DocxStyles,
    draws_lines,
    is_on,
    left_indent,
    shading_in,
    value_of,
)
from unpress.readers.office.ooxml.package import Part, alternative
from unpress.readers.office.word.document import WordDocument
from unpress.readers.office.word.outline import level_of
from unpress.readers.office.word.tables import WordTable, table_blocks
from unpress.sources.containers.xml_element import MISSING, Element

BORDER_ROWS: Final = 4  # how many of a table's first rows are searched for a border
IMPORTED_EXTENSIONS: Final = {"text/plain": ".txt", "message/rfc822": ".eml"}  # by content type
MAX_SPAN: Final = 1 << 20  # columns
LOOSE_CONTENT: Final = frozenset(["w:r", "m:oMathPara", "m:oMath", "w:hyperlink"])


@final
class Shared:
    """The styles, counters and notes that all the parts of a document share."""

    def __init__(self, main: Part) -> None:
        self.styles = DocxStyles(main.first("styles", "word/styles.xml").xml(), main.budget)
        self.numbering = Numbering(main, self.styles)
        self.notes = NoteParts(main)
        self.document = WordDocument(main.parts)
        self.sections: list[Element] = []


@final
class DocxBodyReader:
    def __init__(self, part: Part, shared: Shared, background: i64 = UNCERTAIN) -> None:
        self.part = part
        self.omissions = part.omissions
        self.shared = shared
        self.runs = RunReader(part, shared.styles, shared.notes, shared.document)
        self.background = background
        self.table_traits: i64 = 0
        self.takes_comments = False  # they come after the paragraph or table of the main text that cites them

    def blocks(self, holder: Element) -> list[Block]:
        flow = BlockFlow()
        self._content(holder, flow)
        if self.runs.text.inlines or self.runs.floating:  # the last paragraph waited for another to join
            self._paragraph(MISSING, flow)
        return flow.finish()

    def _content(self, holder: Element, flow: BlockFlow) -> None:
        for child in holder.children:
            self.part.budget.tick()
            tag = child.tag
            if tag == "w:p":
                self._paragraph(child, flow)
            elif tag == "w:tbl":
                flow.add(self._table(child))
            elif tag == "w:tcPr" or tag in UNSEEN:
                continue
            elif tag == "w:sectPr":
                self.shared.sections.append(child)
            elif tag == "w:altChunk":
                flow.add(self._imported(self.part.follow(child.get("r:id"))))
            elif tag == "mc:AlternateContent":
                self._content(alternative(child), flow)
            elif tag in LOOSE_CONTENT:
                self._paragraph(Element("w:p", child.scope, child.start, [child]), flow)
            else:
                self.runs.note_comment_range(child)
                self._content(child, flow)
            if self.takes_comments and self.shared.notes.comments.waiting:
                flow.add_aside(self.comments())

    def comments(self) -> list[Block]:
        comments = self.shared.notes.comments
        blocks: list[Block] = []
        for _, comment in comments.take():
            content = DocxBodyReader(comments.part, self.shared).blocks(comment)
            anchor = self.shared.document.anchors.texts.get(comment.get("w:id"), "")
            blocks += comment_blocks(content, comment.get("w:author"), anchor)
        return blocks

    def _paragraph(self, paragraph: Element, flow: BlockFlow) -> None:
        runs = self.runs
        properties = paragraph.child("w:pPr")
        style = self.shared.styles.paragraph(value_of(properties, "w:pStyle"))
        level = level_of(properties.child("w:outlineLvl").integer("w:val", style.outline))
        text_style = style.text_style
        if level or style.role or self.table_traits:
            text_style = text_style.copy()
            text_style.traits |= self.table_traits
            if level or style.role:  # the block's type stands for its style's emphasis
                text_style.traits &= ~EMPHASIS
        shading = shading_in(properties)
        runs.text.background = laid_over(style.shading if shading == UNSTATED else shading, self.background)
        runs.read(paragraph, text_style)
        if properties.child("w:sectPr") is not MISSING:
            self.shared.sections.append(properties.child("w:sectPr"))
        if self._joins_next(properties, text_style):
            return
        floating, runs.floating = runs.floating, []
        marker, indent = self._marker(properties, style), left_indent(properties, style.indent)
        outline = self.shared.document.outline
        outline.add(flow, runs.text.take(), level, style.role, marker, indent, runs.text.size)
        for one in floating:
            blocks = one.blocks or DocxBodyReader(self.part, self.shared).blocks(one.box)
            flow.add_aside(self.omissions.unless_hidden(blocks, one.hidden))

    def _joins_next(self, properties: Element, text_style: TextStyle) -> bool:
        """Whether the paragraph is joined to the next: its mark is deleted, or it is a drop cap."""
        mark = properties.child("w:rPr")
        if mark.child("w:del") is not MISSING or mark.child("w:moveFrom") is not MISSING:
            return True
        if not self.runs.text.inlines and (text_style.traits & HIDDEN or is_on(mark, "w:vanish")):
            return True  # wholly hidden, so it takes no number
        return properties.child("w:framePr").get("w:dropCap", "none") != "none"

    def _marker(self, properties: Element, style: DocxStyle) -> ListMarker | None:
        numbering = properties.child("w:numPr")
        own_id = numbering.child("w:numId").integer("w:val", UNSET)
        list_id = style.list_id if own_id == UNSET else own_id
        if list_id <= 0:
            return None
        index = numbering.child("w:ilvl").integer("w:val", UNSET)
        marker = self.shared.numbering.next(list_id, index, style.numbered_by, style.list_level)
        if marker is None:
            return None
        self.part.budget.charge_text(len(marker.label))
        if marker.label and self.runs.hides_label(properties.child("w:rPr"), marker.properties):
            self.omissions.hide(marker.label)
            return None
        by_style = own_id == UNSET and style.indent != UNSET
        marker.indent = left_indent(properties, style.indent if by_style else marker.indent)
        return marker

    def _table(self, table: Element) -> list[Block]:
        properties = table.child("w:tblPr")
        cells = DocxBodyReader(self.part, self.shared)
        style = self.shared.styles.other(value_of(properties, "w:tblStyle"))
        cells.table_traits = style.text_style.traits & HIDDEN
        background = _under_cells(shading_in(properties), _under_cells(style.shading, self.background))
        word_table = WordTable(self.omissions)
        rows = [row for row in _members(table, "w:tr") if row.child("w:trPr").child("w:del") is MISSING]
        for row in rows:
            cells._row(row, word_table, background)
        return table_blocks(word_table.builder, word_table.header_rows, _has_borders(properties, style, rows))

    def _row(self, row: Element, table: WordTable, background: i64) -> None:
        table.start_row(is_on(row.child("w:trPr"), "w:tblHeader"))
        column = max(row.child("w:trPr").child("w:gridBefore").integer("w:val"), 0)
        background = _under_cells(shading_in(row.child("w:tblPrEx")), background)
        for cell in _members(row, "w:tc"):
            properties = cell.child("w:tcPr")
            span = min(max(properties.child("w:gridSpan").integer("w:val", 1), 1), MAX_SPAN)
            self.background = laid_over(shading_in(properties), background)
            blocks = self.blocks(cell) if properties.child("w:cellDel") is MISSING else []
            joins_left, joins_above = _continues(properties, "w:hMerge"), _continues(properties, "w:vMerge")
            table.add(column, span, blocks, joins_left, joins_above)
            column += span

    def _imported(self, chunk: Part) -> list[Block]:
        """The blocks of a file that Word converts in place when it opens the document (17.17.2.1)."""
        data = chunk.parts.read(chunk.name) if chunk.name else b""
        content_type = chunk.content_type()
        name = chunk.name.rpartition("/")[2] + IMPORTED_EXTENSIONS.get(content_type, "")
        context = chunk.parts.context
        try:
            return context.convert_attachment(data, name, content_type or None).blocks if data else []
        except FATAL:
            raise
        except UnpressError as error:
            context.warn("unreadable_attachment", error.detail, part=chunk.name)
            return []


def _has_borders(properties: Element, style: DocxStyle, rows: list[Element]) -> bool:
    own = properties.child("w:tblBorders")
    if style.has_borders if own is MISSING else draws_lines(own):
        return True
    cells = [cell for row in rows[:BORDER_ROWS] for cell in row.all("w:tc")]
    return any(draws_lines(cell.child("w:tcPr").child("w:tcBorders")) for cell in cells)


def _under_cells(shading: i64, background: i64) -> i64:
    """The background of a table's cells. A shaded table makes it uncertain, since any cell may clear that."""
    return background if laid_over(shading, background) == background else UNCERTAIN


def _continues(properties: Element, tag: str) -> bool:
    merge = properties.child(tag)
    return merge is not MISSING and merge.get("w:val") != "restart"


def _members(holder: Element, tag: str) -> list[Element]:
    """Rows or cells, also inside content controls and other wrappers."""
    members: list[Element] = []
    for child in holder.children:
        if child.tag == tag:
            members.append(child)
        elif child.tag == "mc:AlternateContent":
            members += _members(alternative(child), tag)
        elif not child.tag.endswith("Pr") and child.tag not in UNSEEN:
            members += _members(child, tag)
    return members
