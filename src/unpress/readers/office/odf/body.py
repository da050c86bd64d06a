"""OpenDocument's paragraphs, lists, tables and shapes as blocks, in any kind of document."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import FOOTNOTE, Block
from unpress.model.colors import UNCERTAIN, laid_over
from unpress.model.inlines import BOLD, ITALIC
from unpress.readers.grid_builder import TableBuilder, expect_cells
from unpress.readers.office.common.flow import BlockFlow, ListMarker
from unpress.readers.office.common.paragraphs import comment_blocks, paragraph_blocks, plain_blocks
from unpress.readers.office.common.parts import Parts, resolve
from unpress.readers.office.common.positions import PlacedShape, in_reading_order
from unpress.readers.office.common.roles import TITLE
from unpress.readers.office.common.text_style import VISIBLE_STYLES, TextStyle
from unpress.readers.office.odf.background import OdpBackground, style_of
from unpress.readers.office.odf.boxes import box_of
from unpress.readers.office.odf.inlines import BLENDING, FAINT, InlineReader, link_of
from unpress.readers.office.odf.lists import LEVELS, Counter, Counters
from unpress.readers.office.odf.objects import chart_blocks, embedded_root, frame_inlines, main_child, picture
from unpress.readers.office.odf.styles import OdfStyles, apply_properties
from unpress.readers.office.word.outline import Outline
from unpress.readers.office.word.tables import table_blocks
from unpress.sources.containers.xml_element import MISSING, Element

# Declarations and templates. Any other element is searched for paragraphs.
UNSEEN: Final = frozenset(["office:forms", "office:annotation", "presentation:notes", "text:tracked-changes"])
MAX_REPEATS: Final = 1 << 30
MAX_EMPTY_CELLS: Final = 64  # a longer run only pads a row to the edge of a sheet


def _repeats(element: Element, direction: str) -> int:
    return min(max(element.integer(f"table:number-{direction}-repeated", 1), 1), MAX_REPEATS)


@final
class OdfBodyReader:
    def __init__(self, parts: Parts, styles: OdfStyles) -> None:
        self.parts = parts
        self.omissions = parts.omissions
        self.styles = styles
        self.text = InlineReader(parts, styles)
        self.counters = Counters()
        self.is_text = parts.context.format == "odt"
        self.outline = Outline(parts.budget, self.is_text)
        self.list_style = MISSING  # of the shape that is being read
        self.background: i64 = UNCERTAIN  # the colour behind what is being read
        self.slide: OdpBackground | None = None
        self.slide_shape = MISSING  # that is being read
        self.shape_style: TextStyle | None = None
        self.hidden_layers: set[str] = set()
        self.is_embedded = False
        self.takes_comments_in: BlockFlow | None = None

    def read_forms(self, holder: Element) -> None:
        """Notes what the form controls of a text or a slide show."""
        if holder.child("office:forms").children:
            from unpress.readers.office.odf.forms import control_texts

            self.text.controls = control_texts(holder.child("office:forms"))

    def blocks(self, holder: Element) -> list[Block]:
        flow = BlockFlow()
        self.content(holder, flow)
        return flow.finish()

    def content(self, holder: Element, flow: BlockFlow) -> None:
        for child in holder.children:
            self._element(child, flow)
            if self.text.comments and flow is self.takes_comments_in and not self.text.anchors.starts:
                flow.add_aside(self.comments())

    def _element(self, element: Element, flow: BlockFlow) -> None:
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
        elif tag == "text:section" and _is_hidden_section(element) and not self.omissions.keep_hidden:
            self.omissions.hide(element.all_text())
        elif tag not in UNSEEN and not tag.endswith(("-source", "-decls")):
            self.text.note_deletion(element)
            background = self.background
            self.background = laid_over(self._fill("section", element, "text:style-name"), background)
            self.content(element, flow)
            self.background = background

    def _fill(self, family: str, element: Element, attribute: str = "table:style-name") -> i64:
        return self.styles.style(family, element.get(attribute)).fill()

    def _unreadable_marks(self) -> i64:
        """Which marks hide text here. BLENDING does not where another shape may lie behind the text."""
        slide = self.slide
        return FAINT | BLENDING if slide is None or slide.is_alone(self.slide_shape) else FAINT

    def _shown(self, marker: ListMarker | None, text_style: TextStyle) -> ListMarker | None:
        """The marker, or None if its label is illegible. The list level's style overrides the paragraph's."""
        if marker is None or not marker.label:
            return marker
        self.parts.budget.charge_text(len(marker.label))
        text_style = self.text.styled(marker.properties, text_style)
        apply_properties(text_style, marker.properties.child("style:text-properties"))
        marks = self.text.marks_for(text_style)
        if marks and marks & self._unreadable_marks():
            self.omissions.hide(marker.label)
            return None
        return marker

    def _paragraph(
        self, paragraph: Element, flow: BlockFlow, marker: ListMarker | None, in_list: bool
    ) -> None:
        style = self.styles.style("paragraph", paragraph.get("text:style-name"))
        level = style.outline
        if paragraph.tag == "text:h":
            level = max(paragraph.integer("text:outline-level", 1), 1)
        is_heading = level > 0 or style.role == TITLE
        text_style = style.text_style if self.shape_style is None else style.text_style.over(self.shape_style)
        if is_heading:
            text_style = text_style.copy()
            text_style.traits &= ~(BOLD | ITALIC)
        background = laid_over(style.fill(), self.background)
        # On a slide, a paragraph's style repeats the fill of some shape, and paints nothing.
        is_certain = self.slide is None or background == self.background
        self.text.background = background if is_certain else UNCERTAIN
        inlines = self.text.read(paragraph, text_style)
        if self.text.marks:
            self.text.blank_out(self._unreadable_marks())
        if paragraph.tag == "text:h" and not in_list and not paragraph.flag("text:is-list-header"):
            marker = self._outline_number(paragraph, style.leaves_outline, min(level, LEVELS) - 1)
        marker = self._shown(marker, text_style)
        floating, self.text.floating = self.text.floating, []
        marker = None if is_heading and not inlines else marker
        self.outline.add(flow, inlines, level, style.role, marker, 0, self.text.size)
        for shape in floating:
            flow.add_aside(self.shape(shape))

    def _outline_number(self, heading: Element, leaves_outline: bool, index: i64) -> ListMarker | None:
        if leaves_outline or self.text.deleting:
            return None
        if heading.flag("text:restart-numbering"):
            self.counters.outline.restart(index)
        return self.counters.outline.next(self.styles.outline, index, heading.integer("text:start-value", -1))

    def _list_style(self, name: str) -> Element:
        style = self.styles.element("text:list-style", name)
        is_outline = style is MISSING and name == self.styles.outline.get("style:name", "?")
        return self.styles.outline if is_outline else style

    def _list(
        self, element: Element, flow: BlockFlow, counter: Counter | None, style: Element, index: i64
    ) -> None:
        name = element.get("text:style-name")
        if not name and counter is None:
            name = self.styles.style("paragraph", element.find("text:p").get("text:style-name")).list_style
        if name or counter is None:
            style = self._list_style(name) if name else self.list_style
        if counter is None:
            is_outline = style is self.styles.outline and style is not MISSING
            counter = self.counters.outline if is_outline else self.counters.of_list(element, name)
        for item in element.children:
            self._item(item, flow, counter, style, index)

    def _item(self, item: Element, flow: BlockFlow, counter: Counter, style: Element, index: i64) -> None:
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
                marker = counter.next(style, index, item.integer("text:start-value", -1))
                self._paragraph(child, flow, marker, True)
            else:
                more = BlockFlow()
                self._paragraph(child, more, None, True)
                flow.add_within(index, more.finish())
            is_first = False

    def _table(self, table: Element) -> list[Block]:
        builder = TableBuilder(self.parts.budget)
        index: i64 = 0
        has_borders = False
        outer = self.background
        background = laid_over(self._fill("table", table), outer)
        if _has_default_cells(table):
            background = UNCERTAIN
        for row in table.descendants("table:table-row") or table.all("loext:table-row"):
            cells: list[tuple[Element, list[Block]]] = []
            repeats = _repeats(row, "rows")
            under_row = laid_over(self._fill("table-row", row), background)
            if row.get("table:default-cell-style-name"):
                under_row = UNCERTAIN
            for cell in row.children:
                style = self.styles.style("table-cell", cell.get("table:style-name"))
                has_borders = has_borders or style.has_borders
                self.background = laid_over(style.fill(), under_row)
                cells.append((cell, self._cell(cell, repeats)))
            filled = sum([_repeats(cell, "columns") for cell, blocks in cells if blocks])
            expect_cells(self.parts.budget, filled * repeats)
            for offset in range(repeats if filled else 1):
                self._row(cells, index + offset, builder)
            index += repeats
        self.background = outer
        header_rows = len(table.child("table:table-header-rows").all("table:table-row"))
        if self.is_text and not self.is_embedded:
            return table_blocks(builder, header_rows, has_borders)
        return builder.finish(max(header_rows, 1))

    def _cell(self, cell: Element, row_repeats: int) -> list[Block]:
        """A cell's blocks. A repeated cell shares them, but is charged for each time that it is written out."""
        budget = self.parts.budget
        nodes = budget.nodes
        blocks = self.omissions.unless_hidden(self.blocks(cell), _is_covered(cell))
        copies = row_repeats * _repeats(cell, "columns") - 1 if blocks else 0
        if copies:
            expect_cells(budget, copies)
            budget.hold_nodes(copies * (budget.nodes - nodes))
        return blocks

    def _row(self, cells: list[tuple[Element, list[Block]]], index: i64, builder: TableBuilder) -> None:
        column: i64 = 0
        for cell, blocks in cells:
            repeats = _repeats(cell, "columns")
            if blocks or not _is_covered(cell):
                rows = cell.integer("table:number-rows-spanned")
                columns = cell.integer("table:number-columns-spanned")
                for offset in range(repeats if blocks or repeats < MAX_EMPTY_CELLS else 1):
                    builder.add(index, column + offset, rows, columns, blocks)
            column += repeats

    def shapes(self, shapes: list[Element]) -> list[Block]:
        drawn = [shape for shape in shapes if shape.tag.startswith("draw:")]
        return in_reading_order([PlacedShape(box_of(shape), self.shape(shape)) for shape in drawn])

    def shape(self, shape: Element, link: str = "") -> list[Block]:
        self.parts.budget.tick()
        self.parts.budget.hold_blocks(1)
        if shape.flag("presentation:placeholder"):  # a prompt to the author, which no audience sees
            return []
        outer, background = self.list_style, self.background
        self.list_style, self.background = self._shape_list_style(shape), UNCERTAIN
        slide_shape, text_style = self.slide_shape, self.shape_style
        self.slide_shape, self.shape_style = shape, None
        if self.slide is not None and _has_own_text(shape):
            self._enter(shape, self.slide)
        embedded = len(self.parts.embedded.files)
        blocks = self._shape_content(shape, link)
        self.list_style, self.background = outer, background
        self.slide_shape, self.shape_style = slide_shape, text_style
        is_hidden = bool(self.hidden_layers) and shape.get("draw:layer") in self.hidden_layers
        is_hidden = is_hidden or shape.get("draw:display") == "none"
        return self.parts.embedded.unless_hidden(blocks, is_hidden, embedded)

    def _enter(self, shape: Element, slide: OdpBackground) -> None:
        """Takes on a shape's background and text style. An outline has no single style: each level has its own."""
        self.background = slide.color_behind(shape)
        if shape.get("presentation:class") != "outline":
            text_style = self.styles.style("paragraph", shape.get("draw:text-style-name"))
            self.shape_style = text_style.text_style.over(style_of(shape, self.styles).legibility())
            self.shape_style.traits &= ~VISIBLE_STYLES

    def _shape_list_style(self, shape: Element) -> Element:
        style = self.styles.element("graphic", shape.get("draw:style-name"))
        return style.child("style:graphic-properties").child("text:list-style")

    def _shape_content(self, shape: Element, link: str) -> list[Block]:
        if shape.tag == "draw:g" or shape.tag == "draw:page":
            return self.shapes(shape.children)
        if shape.tag == "draw:a":
            return [block for child in shape.children for block in self.shape(child, link_of(shape))]
        if shape.tag == "draw:control" and shape.get("draw:control") in self.text.controls:
            text = self.text.controls[shape.get("draw:control")]
            self.parts.budget.charge_text(len(text))
            return plain_blocks(text)
        if shape.tag == "draw:control":
            self.omissions.unsupported("a form control")
        if shape.tag != "draw:frame":
            return self.blocks(shape)
        content = main_child(shape)
        inlines = frame_inlines(shape, self.parts, self.styles, link)
        if inlines or content.tag == "draw:text-box":
            return paragraph_blocks(inlines) + (self.blocks(content) if content.tag != "draw:object" else [])
        if content.local == "table":
            return self._table(content)
        return self._object(shape, content, link) if content is not MISSING else []

    def _object(self, frame: Element, content: Element, link: str) -> list[Block]:
        root = embedded_root(content, self.parts) if content.tag == "draw:object" else MISSING
        chart = root.child("office:body").child("office:chart").child("chart:chart")
        styles = OdfStyles([root.child("office:automatic-styles")], self.parts.budget)
        if chart is not MISSING:
            return chart_blocks(chart, styles, self.parts)
        document = root.child("office:body")
        if document.children and not self.is_embedded:
            inner = OdfBodyReader(self.parts, styles)
            inner.is_embedded = True
            return inner.blocks(document)
        name = resolve(self.parts, "", content.get("xlink:href")) if content.tag == "draw:object-ole" else ""
        equation = self.parts.embed(name, "")
        if equation is not None:
            return paragraph_blocks([equation])
        if frame.child("draw:image") is MISSING:
            return []
        preview = picture(frame, self.parts, self.styles, link)
        return paragraph_blocks([self.parts.embedded.note_preview(preview)])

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


def _has_own_text(shape: Element) -> bool:
    for child in (shape.child("draw:text-box") if shape.tag == "draw:frame" else shape).children:
        if (child.children or child.text) and child.tag.startswith("text:"):
            return True
    return False


def _has_default_cells(table: Element) -> bool:
    """Whether cells take a style from a template or their column."""
    if table.get("table:template-name"):
        return True
    holders = [table, *[child for child in table.children if "column" in child.tag and child.children]]
    columns = [column for holder in holders for column in holder.all("table:table-column")]
    return any(column.get("table:default-cell-style-name") for column in columns)


def _is_covered(cell: Element) -> bool:
    return cell.tag.endswith("covered-table-cell")


def _is_hidden_section(section: Element) -> bool:
    is_flagged = section.flag("text:is-hidden") or section.flag("loext:is-hidden")
    return is_flagged or section.get("text:display") == "none"
