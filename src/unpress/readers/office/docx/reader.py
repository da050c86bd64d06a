"""Word: the headers, the main text, the notes that it cites, and the footers."""

from typing import Final

from mypy_extensions import i64

from unpress.model.blocks import FOOTNOTE, PAGE_FOOTER, PAGE_HEADER, Block
from unpress.model.colors import UNCERTAIN, WHITE, color_of, look_alike
from unpress.model.content import Content
from unpress.readers.office.common.paragraphs import flattened
from unpress.readers.office.docx.body import DocxBodyReader, Shared
from unpress.readers.office.docx.styles import is_on
from unpress.readers.office.ooxml.package import Part, open_package, read_properties
from unpress.runtime.context import Context
from unpress.sources.containers.xml_element import MISSING, Element

MARGINS: Final = {"w:headerReference": PAGE_HEADER, "w:footerReference": PAGE_FOOTER}
BACKGROUNDS: Final = frozenset(["wp:anchor", "w:pict", "w:framePr"])


def read(data: bytes, context: Context) -> Content:
    main = open_package(data, context)
    root = main.required_xml("w:document", "Word document")
    shared = Shared(main)
    margins = {part.name: part.xml() for part in main.related("header") + main.related("footer")}
    bound = [tree for tree in [root, *margins.values()] if b"dataBinding" in tree.scope.data]
    if bound:
        from unpress.readers.office.docx.bindings import update_bound_controls

        update_bound_controls(bound, main)
    paper = UNCERTAIN if any(_has_background(tree) for tree in [root, *margins.values()]) else WHITE
    reader = DocxBodyReader(main, shared, paper)
    reader.takes_comments = True
    body = reader.blocks(root)
    shared.document.in_margin = True
    shared.document.margins = _margin_blocks(main, shared, margins, paper)
    shared.document.in_margin = False
    shared.document.footnotes = _note_blocks(shared, paper)
    for id in shared.document.anchors.texts:  # some producers mark a comment's range, and never refer to it
        shared.notes.comments.cite(id)
    shared.document.footnotes += reader.comments()
    return shared.document.content(body, read_properties(main.parts))


def _has_background(element: Element) -> bool:
    """Whether anything could lie behind the text, so that white letters might show."""
    for child in element.children:
        if child.tag == "w:background":
            if child.children or not look_alike(color_of(child.get("w:color", "FFFFFF")), WHITE):
                return True
        elif child.tag in BACKGROUNDS or (child.children and _has_background(child)):
            return True
    return False


def _margin_blocks(main: Part, shared: Shared, trees: dict[str, Element], paper: i64) -> list[Block]:
    """The headers and footers that show. Word also saves those of first and even pages that are switched off."""
    if not trees:
        return []
    shown = {"default": True, "first": any(is_on(section, "w:titlePg") for section in shared.sections)}
    blocks: list[Block] = []
    for section in list(shared.sections):
        for reference in section.children:
            if reference.tag not in MARGINS:
                continue
            part, pages = main.follow(reference.get("r:id")), reference.get("w:type")
            content = DocxBodyReader(part, shared, paper).blocks(trees.pop(part.name, MISSING))
            if content and pages == "even" and pages not in shown:
                shown[pages] = is_on(main.first("settings").xml(), "w:evenAndOddHeaders")
            if shown.get(pages, True) or main.omissions.keep_hidden:
                blocks += flattened(content, MARGINS[reference.tag])
    for name, tree in trees.items() if main.omissions.keep_hidden else []:  # those that no section uses
        content = DocxBodyReader(Part(main.parts, name), shared).blocks(tree)
        blocks += flattened(content, PAGE_HEADER if tree.tag == "w:hdr" else PAGE_FOOTER)
    return blocks


def _note_blocks(shared: Shared, paper: i64) -> list[Block]:
    blocks: list[Block] = []
    kinds = [shared.notes.footnotes, shared.notes.endnotes]
    while any(notes.waiting for notes in kinds):  # a note may cite another
        for notes in kinds:
            for label, note in notes.take():
                content = DocxBodyReader(notes.part, shared, paper).blocks(note)
                blocks.append(Block(FOOTNOTE, children=content, label=label))
    for notes in kinds:
        for note in notes.uncited():
            reader = DocxBodyReader(notes.part, shared)
            blocks += notes.part.omissions.unless_hidden(reader.blocks(note), True)
    return blocks
