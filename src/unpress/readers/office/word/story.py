"""Builds the blocks of one story of a DOC or RTF file from a flat run of paragraph, cell and row marks."""

from typing import final

from mypy_extensions import i64

from unpress.model.blocks import Block
from unpress.model.colors import UNSTATED
from unpress.readers.office.common.flow import BlockFlow, ListMarker
from unpress.readers.office.word.document import WordDocument
from unpress.readers.office.word.inlines import InlineCollector
from unpress.readers.office.word.outline import BODY_TEXT, level_of
from unpress.readers.office.word.rows import OpenTable, RowFormat


@final
class ParagraphFormat:
    def __init__(self) -> None:
        self.role = ""
        self.outline_level: i64 = BODY_TEXT
        self.style_emphasis: i64 = 0  # the bold and italic of its style, which a role or a level stands for
        self.list_id: i64 = 0
        self.list_level: i64 = 0
        self.indent: i64 = 0  # in twips
        self.has_indent = False  # of its own, which overrides that of its list
        self.depth: i64 = 0  # of the tables around it
        self.shading: i64 = UNSTATED
        self.is_drop_cap = False

    def copy(self) -> "ParagraphFormat":
        copy = ParagraphFormat()
        copy.take_meaning(self)
        copy.list_id, copy.list_level = self.list_id, self.list_level
        copy.indent, copy.has_indent = self.indent, self.has_indent
        copy.depth, copy.shading, copy.is_drop_cap = self.depth, self.shading, self.is_drop_cap
        return copy

    def take_meaning(self, style: "ParagraphFormat") -> None:
        """Takes what says whether the paragraph is a heading, a quotation or the like."""
        self.role, self.outline_level = style.role, style.outline_level
        self.style_emphasis = style.style_emphasis


@final
class Story:
    def __init__(self, document: WordDocument) -> None:
        self.document = document
        self.text = InlineCollector(document)
        self.flow = BlockFlow()
        self.tables: list[OpenTable] = []  # outermost first
        self.floating: list[Block] = []  # text boxes, which follow their paragraph
        self.comments: list[Block] = []  # which follow their paragraph, or its outermost table

    def end_paragraph(self, format: ParagraphFormat, marker: ListMarker | None) -> None:
        flow = self._flow_at(format.depth)
        inlines = self.text.take()
        level = level_of(format.outline_level)
        if format.style_emphasis and (level or format.role):
            for inline in inlines:
                inline.style &= ~format.style_emphasis
        if marker is not None:
            self.document.budget.charge_text(len(marker.label))
            if format.has_indent:
                marker.indent = format.indent
        self.document.outline.add(flow, inlines, level, format.role, marker, format.indent, self.text.size)
        if self.floating:
            flow.add_aside(self.floating)
            self.floating = []
        if self.comments and not self.tables:
            flow.add_aside(self.comments)
            self.comments = []

    def end_cell(self, format: ParagraphFormat, marker: ListMarker | None) -> None:
        """Ends a cell with its last paragraph."""
        self.end_paragraph(format, marker)
        self.tables[-1].end_cell()

    def end_row(self, depth: i64, format: RowFormat, is_deleted: bool = False) -> None:
        self._flow_at(max(depth, 1))
        self.tables[-1].end_row(format, is_deleted)

    def finish(self) -> list[Block]:
        if self.text.inlines or self.floating:
            self.end_paragraph(ParagraphFormat(), None)
        return self._flow_at(0).finish() + self.comments

    def _flow_at(self, depth: i64) -> BlockFlow:
        """Opens or closes tables until there are `depth` of them, and returns where paragraphs then go."""
        tables = self.tables
        while len(tables) > max(depth, 0):
            blocks = tables.pop().finish()
            (tables[-1].flow if tables else self.flow).add(blocks)
            if not tables:
                self.flow.add(self.comments)
                self.comments = []
        while len(tables) < depth:
            self.document.budget.check_depth(len(tables) + 1)
            self.document.budget.hold_blocks(1)
            tables.append(OpenTable(self.document.omissions))
        return tables[-1].flow if tables else self.flow
