"""OpenDocument texts, spreadsheets and presentations, in a package or as one flat XML file."""

from typing import Final

from unpress.model.blocks import PAGE_FOOTER, PAGE_HEADER, Block
from unpress.model.colors import UNCERTAIN, WHITE, laid_over, look_alike
from unpress.model.content import Content
from unpress.model.errors import DamagedFileError
from unpress.readers.office.common.flow import BlockFlow
from unpress.readers.office.common.paragraphs import flattened, without_repeats
from unpress.readers.office.common.parts import Parts
from unpress.readers.office.common.text_style import TextStyle
from unpress.readers.office.odf.background import has_floating_shape
from unpress.readers.office.odf.body import OdfBodyReader
from unpress.readers.office.odf.sheets import SheetReader
from unpress.readers.office.odf.slides import read_slides
from unpress.readers.office.odf.styles import OdfStyle, OdfStyles
from unpress.readers.office.spreadsheets.workbook import Workbook
from unpress.runtime.context import Context
from unpress.sources.containers.xml import XmlParser
from unpress.sources.containers.xml_element import MISSING, Element
from unpress.sources.containers.zip import Archive

CONTENT: Final = "content.xml"
PROPERTIES: Final = {  # where two give one key, the first stands
    "dc:title": "title",
    "meta:initial-creator": "author",
    "dc:creator": "author",
    "dc:subject": "subject",
    "dc:description": "description",
    "meta:keyword": "keywords",
    "dc:language": "language",
    "meta:creation-date": "created",
    "dc:date": "modified",
    "meta:generator": "creator",
}
SHEET_DEPTH: Final = 3  # below the root, office:body and office:spreadsheet


def read(data: bytes, context: Context) -> Content:
    parts = Parts(Archive(data, context) if data.startswith(b"PK") else None, context)
    parser = XmlParser(data, context, CONTENT) if parts.archive is None else parts.parser(CONTENT)
    if context.format == "ods":
        return _read_spreadsheet(parser, parts)
    parser.next("")
    root = parser.root
    common = _common_styles(root, parts)
    body = _body_reader(common, root, parts)
    master_body = _body_reader(common, common, parts)
    masters = common.child("office:master-styles")
    if context.format == "odp":
        return read_slides(_content_of(root), masters, body, master_body).content(_metadata(root, parts))
    if not (has_floating_shape(root.child("office:body")) or has_floating_shape(masters)):
        body.background = _paper(common)
    blocks = _read_text(_content_of(root), body)
    master_body.text.in_margin = True
    margins = _margins(masters, body.styles, master_body)
    blocks = [block for block in margins if block.type == PAGE_HEADER] + blocks
    blocks += [block for block in margins if block.type == PAGE_FOOTER]
    blocks += parts.embedded.take_blocks()
    parts.omissions.report()
    return Content(blocks, body.outline.title, _metadata(root, parts))


def _content_of(root: Element) -> Element:
    children = root.child("office:body").children
    if not children:
        raise DamagedFileError(f"{CONTENT} holds no document")
    return children[0]


def _paper(common: Element) -> int:
    """White, unless any page is filled."""
    for layout in common.child("office:automatic-styles").children:
        if any("page" in properties.tag for properties in layout.children):
            style = OdfStyle(TextStyle())
            style.apply(layout)
            if not look_alike(laid_over(style.fill(), WHITE), WHITE):
                return UNCERTAIN
    return WHITE


def _common_styles(root: Element, parts: Parts) -> Element:
    return root if parts.archive is None else parts.optional_xml("styles.xml")


def _body_reader(common: Element, root: Element, parts: Parts) -> OdfBodyReader:
    holders = [common.child("office:styles"), root.child("office:automatic-styles")]
    return OdfBodyReader(parts, OdfStyles(holders, parts.budget))


def _read_text(text: Element, body: OdfBodyReader) -> list[Block]:
    for region in text.child("text:tracked-changes").children:
        if region.child("text:deletion") is not MISSING and region.child("text:insertion") is MISSING:
            body.text.deletions.add(region.get("text:id") or region.get("xml:id"))
    body.read_forms(text)
    flow = body.takes_comments_in = BlockFlow()
    body.content(text, flow)
    return body.outline.with_headings(flow.finish()) + body.notes() + body.comments()


def _margins(masters: Element, styles: OdfStyles, reader: OdfBodyReader) -> list[Block]:
    """The headers and footers of the first master page, and of those that a style or another page leads to."""
    used = {element.get("style:master-page-name") for element in styles.elements.values()}
    used.update([master.get("style:next-style-name") for master in masters.children])
    blocks: list[Block] = []
    for index, master in enumerate(masters.all("style:master-page")):
        if not index or master.get("style:name") in used:
            blocks += _page_margins(master, reader)
    return without_repeats(blocks, set())


def _page_margins(master: Element, reader: OdfBodyReader) -> list[Block]:
    blocks: list[Block] = []
    for margin in master.children:
        if margin.local.startswith(("header", "footer")) and margin.flag("style:display", True):
            type = PAGE_HEADER if "header" in margin.local else PAGE_FOOTER
            blocks += flattened(reader.blocks(margin), type)
    return blocks


def _read_spreadsheet(parser: XmlParser, parts: Parts) -> Content:
    workbook = Workbook(parts.omissions)
    body: OdfBodyReader | None = None
    sheet: SheetReader | None = None
    while (row := parser.next("table:table-row")) is not MISSING:
        ancestors = parser.open[SHEET_DEPTH:]
        if not ancestors or not all(ancestor.tag.startswith("table:table") for ancestor in ancestors):
            parser.keep(row)  # of a table in a shape, or in a linked file's cache
            continue
        if body is None:
            common = _common_styles(parser.root, parts)
            body = _body_reader(common, parser.root, parts)
            masters = {one.get("style:name"): one for one in common.child("office:master-styles").children}
            master_body = _body_reader(common, common, parts)
            master_body.text.has_fields = False
        if sheet is None or sheet.table is not ancestors[0]:
            if sheet is not None:
                sheet.finish()
            sheet = SheetReader(ancestors[0], body, workbook)
            if not sheet.skipped:
                style = body.styles.element("table", sheet.table.get("table:style-name"))
                name = style.get("style:master-page-name")
                sheet.sheet.margins += _page_margins(masters.pop(name, MISSING), master_body)
        sheet.read_row(row)
        if parser.more is not None and sheet.sheet.cut_rows:  # a large sheet is not parsed past the limit
            sheet.sheet.repaint()  # its conditional formats go unread
            parser.skip_rest(SHEET_DEPTH)
    if sheet is not None:
        sheet.finish()
    _content_of(parser.root)
    return workbook.content(_metadata(parser.root, parts))


def _metadata(root: Element, parts: Parts) -> dict[str, str]:
    meta = (root if parts.archive is None else parts.optional_xml("meta.xml")).child("office:meta")
    metadata: dict[str, str] = {}
    for tag, key in PROPERTIES.items():
        value = ", ".join([element.text for element in meta.all(tag) if element.text])
        if value:
            metadata.setdefault(key, value)
    return metadata
