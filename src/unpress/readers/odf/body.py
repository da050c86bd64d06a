"""OpenDocument's paragraphs, lists, tables and shapes as blocks, in any kind of document."""

import re
from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import FOOTNOTE, Block
from unpress.model.inlines import BOLD, ITALIC
from unpress.readers.odf.inlines import InlineReader, link_of
from unpress.readers.odf.lists import LEVELS, Counter, Counters
from unpress.readers.odf.objects import chart_blocks, embedded_root, frame_inlines, main_child, picture
from unpress.readers.odf.styles import SHADED, Styles
from unpress.readers.office.flow import Flow, Marker
from unpress.readers.office.paragraphs import comment_blocks, heading_blocks, hold_paragraph, paragraph_blocks
from unpress.readers.office.parts import Parts
from unpress.readers.office.positions import Frame, Placed, in_reading_order
from unpress.readers.office.roles import TITLE, add_paragraph
from unpress.readers.office.tables import TableBuilder, expect_cells
from unpress.sources.weights import NODES_PER_BLOCK
from unpress.sources.xml_element import MISSING, Element

# Declarations and templates. Any other element is searched for paragraphs.
UNSEEN: Final = frozenset(["office:forms", "office:annotation", "presentation:notes", "text:tracked-changes"])
MAX_REPEATS: Final = 1 << 30
MAX_EMPTY_CELLS: Final = 64  # a longer run only pads a row to the edge of a sheet
LENGTH: Final = re.compile(r"(-?[0-9]{0,9}\.?[0-9]+)([a-z]*)")
POINTS: Final = {"cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72.0, "pc": 12.0, "px": 0.75}
TRANSLATION: Final = re.compile(r"translate ?\((\S+) (\S+)\)")


def points_of(length: str) -> float:
    match = LENGTH.match(length)
    return float(match[1]) * POINTS.get(match[2], 1.0) if match else 0.0


def _repeats(element: Element, direction: str) -> int:
    return min(max(element.integer(f"table:number-{direction}-repeated", 1), 1), MAX_REPEATS)


def frame_of(shape: Element) -> Frame | None:
    if shape.tag == "draw:g" or shape.tag == "draw:a":
        frames = [frame for child in shape.children if (frame := frame_of(child)) is not None]
        if not frames:
            return None
        return Frame(
            min([one.left for one in frames]), min([one.top for one in frames]), 0.0, frames[0].height
        )
    left, top = shape.get("svg:x") or shape.get("svg:x1"), shape.get("svg:y") or shape.get("svg:y1")
    moved = TRANSLATION.search(shape.get("draw:transform")[:200])
    if moved:
        left, top = moved[1], moved[2]
    if not top:
        return None
    return Frame(
        points_of(left), points_of(top), points_of(shape.get("svg:width")), points_of(shape.get("svg:height"))
    )


@final
class BodyReader:
    def __init__(self, parts: Parts, styles: Styles) -> None:
        self.parts = parts
        self.ledger = parts.ledger
        self.styles = styles
        self.text = InlineReader(parts, styles)
        self.counters = Counters()
        self.title: str | None = None
        self.list_style = MISSING  # of the shape that is being read
        self.is_embedded = False
        self.takes_comments_in: Flow | None = None

    def blocks(self, holder: Element) -> list[Block]:
        flow = Flow()
        self.content(holder, flow)
        return flow.finish()

    def content(self, holder: Element, flow: Flow) -> None:
        for child in holder.children:
            self._element(child, flow)
            if self.text.comments and flow is self.takes_comments_in and not self.text.anchors.starts:
                flow.add_aside(self.comments())

    def _element(self, element: Element, flow: Flow) -> None:
        self.parts.budget.tick()
        tag = element.tag
        if tag == "text:p" or tag == "text:h":
            self._paragraph(element, flow, None, False)
        elif tag == "text:list":
            self._list(element, flow, None, MISSING, 0)
        elif tag == "text:numbered-paragraph":
            name = element.get("text:style-name")
            level = min(max(element.integer("text:level", 1), 1), LEVELS) - 1
            self._item(element, flow, self.counters.of_list(element, name), self._list_style(name), level)
        elif tag == "table:table" or tag == "loext:table":
            flow.add(self._table(element))
        elif tag.startswith("draw:"):
            flow.add(self.shape(element))
        elif tag == "text:section" and _is_hidden_section(element) and not self.ledger.keep_hidden:
            self.ledger.hide(element.all_text())
        elif tag not in UNSEEN and not tag.endswith(("-source", "-decls")):
            self.text.mark(element)
            on_white = self.text.on_white
            self.text.on_white = on_white and not self._is_shaded("section", element, "text:style-name")
            self.content(element, flow)
            self.text.on_white = on_white

    def _is_shaded(self, family: str, element: Element, attribute: str = "table:style-name") -> bool:
        return bool(self.styles.style(family, element.get(attribute)).traits & SHADED)

    def _paragraph(self, paragraph: Element, flow: Flow, marker: Marker | None, in_list: bool) -> None:
        style = self.styles.style("paragraph", paragraph.get("text:style-name"))
        level = (
            max(paragraph.integer("text:outline-level", 1), 1) if paragraph.tag == "text:h" else style.outline
        )
        is_heading = level > 0 or style.role == TITLE
        inlines = self.text.read(paragraph, style.traits & ~(BOLD | ITALIC) if is_heading else style.traits)
        hold_paragraph(self.parts.budget, inlines, marker is not None)
        floating, self.text.floating = self.text.floating, []
        if marker is not None:
            self.parts.budget.charge_text(len(marker.label))
        if is_heading:
            if paragraph.tag == "text:h" and not in_list and not paragraph.flag("text:is-list-header"):
                marker = self._outline_number(paragraph, style.leaves_outline, min(level, LEVELS) - 1)
            heading = heading_blocks(
                inlines, max(level, 1), marker.label if marker is not None and inlines else ""
            )
            if heading and heading[0].level and style.role == TITLE and self.title is None:
                self.title = heading[0].text
            flow.add(heading)
        elif marker is not None:
            flow.add_item(marker, paragraph_blocks(inlines))
        else:
            add_paragraph(flow, inlines, style.role, 0)
        for shape in floating:
            flow.add_aside(self.shape(shape))

    def _outline_number(self, heading: Element, leaves_outline: bool, index: i64) -> Marker | None:
        if leaves_outline or self.text.deleting:
            return None
        if heading.flag("text:restart-numbering"):
            self.counters.outline.restart(index)
        return self.counters.outline.next(self.styles.outline, index, heading.integer("text:start-value", -1))

    def _list_style(self, name: str) -> Element:
        style = self.styles.element("text:list-style", name)
        return (
            self.styles.outline
            if style is MISSING and name == self.styles.outline.get("style:name", "?")
            else style
        )

    def _list(
        self, element: Element, flow: Flow, counter: Counter | None, style: Element, index: i64
    ) -> None:
        name = element.get("text:style-name")
        if not name and counter is None:
            name = self.styles.style("paragraph", element.find("text:p").get("text:style-name")).list_style
        if name or counter is None:
            style = self._list_style(name) if name else self.list_style
        if counter is None:
            self.parts.budget.hold_nodes(2)
            is_outline = style is self.styles.outline and style is not MISSING
            counter = self.counters.outline if is_outline else self.counters.of_list(element, name)
        for item in element.children:
            self._item(item, flow, counter, style, index)

    def _item(self, item: Element, flow: Flow, counter: Counter, style: Element, index: i64) -> None:
        override = item.get("text:style-override")
        style = self._list_style(override) if override else style
        is_first = True
        for child in item.children:
            self.parts.budget.tick()
            if child.tag == "text:list":
                self._list(child, flow, counter, style, min(index + 1, LEVELS - 1))
            elif child.tag != "text:p" and child.tag != "text:h":
                self._element(child, flow)
                continue
            elif is_first and item.tag != "text:list-header" and not self.text.deleting:
                self._paragraph(
                    child, flow, counter.next(style, index, item.integer("text:start-value", -1)), True
                )
            else:
                more = Flow()
                self._paragraph(child, more, None, True)
                flow.add_within(index, more.finish())
            is_first = False

    def _table(self, table: Element) -> list[Block]:
        builder = TableBuilder(self.parts.budget)
        index: i64 = 0
        on_white = self.text.on_white
        is_plain = (
            on_white
            and not self._is_shaded("table", table)
            and not any(
                column.get("table:default-cell-style-name") for column in table.all("table:table-column")
            )
        )
        for row in table.descendants("table:table-row") or table.all("loext:table-row"):
            cells: list[tuple[Element, list[Block]]] = []
            for cell in row.children:
                self.text.on_white = (
                    is_plain
                    and not self._is_shaded("table-row", row)
                    and not self._is_shaded("table-cell", cell)
                )
                cells.append((cell, self.ledger.unless_hidden(self.blocks(cell), _is_covered(cell))))
            repeats = _repeats(row, "rows")
            filled = sum([_repeats(cell, "columns") for cell, blocks in cells if blocks])
            expect_cells(self.parts.budget, filled * repeats)
            for offset in range(repeats if filled else 1):
                self._row(cells, index + offset, builder)
            index += repeats
        self.text.on_white = on_white
        return builder.finish(max(len(table.child("table:table-header-rows").all("table:table-row")), 1))

    def _row(self, cells: list[tuple[Element, list[Block]]], index: i64, builder: TableBuilder) -> None:
        column: i64 = 0
        for cell, blocks in cells:
            repeats = _repeats(cell, "columns")
            if blocks or not _is_covered(cell):
                rows, columns = (
                    cell.integer("table:number-rows-spanned"),
                    cell.integer("table:number-columns-spanned"),
                )
                for offset in range(repeats if blocks or repeats < MAX_EMPTY_CELLS else 1):
                    builder.add(index, column + offset, rows, columns, blocks)
            column += repeats

    def shapes(self, shapes: list[Element]) -> list[Block]:
        placed = [
            Placed(frame_of(shape), self.shape(shape)) for shape in shapes if shape.tag.startswith("draw:")
        ]
        return in_reading_order([one for one in placed if one.blocks])

    def shape(self, shape: Element, link: str = "") -> list[Block]:
        self.parts.budget.tick()
        self.parts.budget.hold_nodes(NODES_PER_BLOCK)
        if shape.flag("presentation:placeholder"):  # a prompt to the author, which no audience sees
            return []
        outer, on_white = self.list_style, self.text.on_white
        self.list_style, self.text.on_white = self._shape_list_style(shape), False
        blocks = self._shape_content(shape, link)
        self.list_style, self.text.on_white = outer, on_white
        return self.ledger.unless_hidden(blocks, shape.get("draw:display") == "none")

    def _shape_list_style(self, shape: Element) -> Element:
        style = self.styles.element("graphic", shape.get("draw:style-name"))
        return style.child("style:graphic-properties").child("text:list-style")

    def _shape_content(self, shape: Element, link: str) -> list[Block]:
        if shape.tag == "draw:g" or shape.tag == "draw:page":
            return self.shapes(shape.children)
        if shape.tag == "draw:a":
            return [block for child in shape.children for block in self.shape(child, link_of(shape))]
        if shape.tag == "draw:control":
            self.ledger.unsupported("a form control")
        if shape.tag != "draw:frame":
            return self.blocks(shape)
        content = main_child(shape)
        inlines = frame_inlines(shape, self.parts, link)
        if inlines or content.tag == "draw:text-box":
            return paragraph_blocks(inlines) + (self.blocks(content) if content.tag != "draw:object" else [])
        if content.local == "table":
            return self._table(content)
        return self._object(shape, content, link) if content is not MISSING else []

    def _object(self, frame: Element, content: Element, link: str) -> list[Block]:
        root = embedded_root(content, self.parts) if content.tag == "draw:object" else MISSING
        chart = root.child("office:body").child("office:chart").child("chart:chart")
        if chart is not MISSING:
            return chart_blocks(chart, self.parts)
        document = root.child("office:body")
        if document.children and not self.is_embedded:
            inner = BodyReader(self.parts, Styles([root.child("office:automatic-styles")], self.parts.budget))
            inner.is_embedded = True
            return inner.blocks(document)
        self.ledger.unsupported("an embedded object")
        has_preview = frame.child("draw:image") is not MISSING
        return paragraph_blocks([picture(frame, self.parts, link)]) if has_preview else []

    def comment(self, annotation: Element) -> list[Block]:
        anchor = self.text.anchors.texts.get(annotation.get("office:name"), "")
        return comment_blocks(self.blocks(annotation), annotation.child("dc:creator").text, anchor)

    def comments(self) -> list[Block]:
        annotations, self.text.comments = self.text.comments, []
        return [block for annotation in annotations for block in self.comment(annotation)]

    def notes(self) -> list[Block]:
        blocks: list[Block] = []
        while self.text.notes:  # a note may cite another
            notes, self.text.notes = self.text.notes, []
            blocks += [Block(FOOTNOTE, children=self.blocks(body), label=label) for label, body in notes]
        return blocks


def _is_covered(cell: Element) -> bool:
    return cell.tag.endswith("covered-table-cell")


def _is_hidden_section(section: Element) -> bool:
    return (
        section.get("text:display") == "none"
        or section.flag("text:is-hidden")
        or section.flag("loext:is-hidden")
    )
