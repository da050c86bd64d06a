"""PowerPoint: for each slide its title, its shapes by position, its notes and its comments."""

from typing import final

from unpress.model.blocks import FIGURE, PAGE_FOOTER, Block
from unpress.model.content import Content
from unpress.readers.office.common.paragraphs import comment_blocks, flattened, plain_blocks
from unpress.readers.office.common.positions import PlacedShape, ShapeBox, in_reading_order
from unpress.readers.office.common.slides import Deck, Slide
from unpress.readers.office.ooxml.package import Part, open_package, read_properties
from unpress.readers.office.ooxml.shapes import ShapeReader, box_of, is_turned
from unpress.readers.office.ooxml.text import TextReader
from unpress.readers.office.pptx.background import PptxBackground
from unpress.readers.office.pptx.layouts import (
    MARGINS,
    TITLE,
    Template,
    Templates,
    placeholder_of,
    role_of,
    shape_tree,
)
from unpress.runtime.context import Context
from unpress.sources.containers.xml_element import MISSING, Element


def read(data: bytes, context: Context) -> Content:
    main = open_package(data, context)
    root = main.required_xml("p:presentation", "presentation")
    entries = root.child("p:sldIdLst").children
    reader = SlideReader(main, root)
    deck = Deck(len(entries), main.parts)
    for number in deck.chosen():
        _add_slide(main.follow(entries[number - 1].get("r:id")), number, reader, deck)
    return deck.content(read_properties(main.parts))


def _add_slide(part: Part, number: int, reader: "SlideReader", deck: Deck) -> None:
    """Only one slide's XML is held at a time."""
    before = part.budget.nodes
    root = part.xml()
    tree = part.budget.nodes - before
    if not part.omissions.skips(not root.flag("show", True), slide=number):
        deck.add(number, reader.slide(part, root, number))
    part.budget.release_nodes(tree)


@final
class SlideReader:
    def __init__(self, main: Part, presentation: Element) -> None:
        self.main = main
        self.templates = Templates()
        self.width = float(presentation.child("p:sldSz").integer("cx"))
        self.height = float(presentation.child("p:sldSz").integer("cy"))
        self.first_number = int(presentation.integer("firstSlideNum", 1))
        self.authors: dict[str, str] | None = None

    def slide(self, part: Part, root: Element, number: int) -> Slide:
        slide = Slide()
        if root is MISSING:
            return slide
        layout = self.templates.layout_of(part)
        shapes = ShapeReader(part)
        shapes.text.slide_number = number + self.first_number - 1
        background = PptxBackground(root, layout)
        shapes.text.blends_in = background.blends_in
        placed: list[PlacedShape] = []
        for shape in shape_tree(root):
            background.move_to(shape)
            placeholder = placeholder_of(shape)
            role = "" if placeholder is MISSING else role_of(placeholder)
            box = layout.box(shape, placeholder)
            embedded = len(part.parts.embedded.files)
            blocks = shapes.shape(shape, layout.list_styles(placeholder) if role else [])
            if role == TITLE and not slide.title:  # an author moves a title off the slide to name it unseen
                slide.title = blocks
                continue
            blocks = part.parts.embedded.unless_hidden(blocks, self._is_off_slide(shape, box), embedded)
            if role in MARGINS:
                slide.margins += flattened(blocks, MARGINS[role])
            elif blocks:
                placed.append(PlacedShape(box, blocks))
        slide.body = in_reading_order(placed)
        if root.flag("showMasterSp", True):
            slide.margins += self._decorations(layout)
        self._read_notes(part.first("notesSlide"), slide)
        for comments in part.related("comments"):
            self._read_comments(comments, slide)
        return slide

    def _is_off_slide(self, shape: Element, box: ShapeBox | None) -> bool:
        if box is None or not box.is_off_slide(self.width, self.height):
            return False
        return not is_turned(shape) or box.at_any_angle().is_off_slide(self.width, self.height)

    def _decorations(self, template: Template) -> list[Block]:
        """Text that the layout and master put on every slide is a running footer, and comes once."""
        if template.was_read:
            return []
        template.was_read = True
        shapes = ShapeReader(template.part)
        blocks: list[Block] = []
        for shape in template.decorations:
            if shape.find("a:t") is not MISSING:
                texts = [block for block in shapes.shape(shape, []) if block.type != FIGURE]
                is_off = self._is_off_slide(shape, box_of(shape))
                blocks += flattened(shapes.omissions.unless_hidden(texts, is_off), PAGE_FOOTER)
        if template.master is not None and template.root.flag("showMasterSp", True):
            blocks += self._decorations(template.master)
        return blocks

    def _read_notes(self, part: Part, slide: Slide) -> None:
        shapes = ShapeReader(part)
        for shape in shape_tree(part.xml()):
            role = role_of(placeholder_of(shape))
            if role in ("hdr", "ftr"):
                slide.margins += flattened(shapes.shape(shape, []), MARGINS[role])
            elif role not in MARGINS:
                slide.notes += shapes.shape(shape, [])

    def _read_comments(self, part: Part, slide: Slide) -> None:
        if self.authors is None:
            lists = self.main.related("commentAuthors") + self.main.related("authors")
            self.authors = {one.get("id"): one.get("name") for each in lists for one in each.xml().children}
        text = TextReader(part)
        for thread in part.xml().children:
            for comment in [thread, *thread.child("p188:replyLst").children]:
                blocks = plain_blocks(comment.child("p:text").text)
                blocks += text.body(comment.child("p188:txBody"), [])
                slide.comments += comment_blocks(blocks, self.authors.get(comment.get("authorId"), ""))
