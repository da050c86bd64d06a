"""PPT: for each slide its title, its shapes by position, its notes and its comments."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import PAGE_FOOTER, PAGE_HEADER, Block
from unpress.model.content import Content
from unpress.readers.office.binary.properties import read_properties
from unpress.readers.office.binary.records import Record
from unpress.readers.office.binary.shapes import ROTATION, DrawnShape, own_shape
from unpress.readers.office.common.paragraphs import comment_blocks, flattened, plain_blocks
from unpress.readers.office.common.parts import Parts
from unpress.readers.office.common.positions import PlacedShape, in_reading_order
from unpress.readers.office.common.slides import Deck, Slide
from unpress.readers.office.ppt.background import SLIDE_ATOM, PptBackground
from unpress.readers.office.ppt.file import STRING, PptFile, extension
from unpress.readers.office.ppt.shapes import NUMBERING, PptShapeReader, box_of, placeholder_of, top_shapes
from unpress.readers.office.ppt.text import ENVIRONMENT, OTHER_KIND, SLIDE_NUMBER, text_bodies
from unpress.readers.office.ppt.text_format import UNSET, master_bullets
from unpress.runtime.context import Context
from unpress.sources.containers.ole import Storage, open_compound

# Record types
DOCUMENT_ATOM: Final = 0x03E9
SLIDE: Final = 0x03EE
PAGE_ENTRY: Final = 0x03F3
SHOW_SETTINGS: Final = 0x03F9
DOCUMENT_INFO: Final = 0x07D0
MASTER_STYLE: Final = 0x0FA3
OUTLINE_NUMBERINGS: Final = 0x0FAE
MARGINS: Final = 0x0FD9
MARGIN_FLAGS: Final = 0x0FDA
PAGE_LIST: Final = 0x0FF0
COMMENT: Final = 0x2EE0
# The instances of lists of pages, and of margins
SLIDES: Final = 0
MASTERS: Final = 1
NOTES: Final = 2
SLIDE_MARGINS: Final = 3
NOTES_MARGINS: Final = 4

IS_HIDDEN: Final = 0x4  # in a slide's show settings
SHOWS_MASTER_SHAPES: Final = 0x1
TITLE_KINDS: Final = (0, 6)  # of text
BASE_KINDS: Final = {5: 1, 6: 0, 7: 1, 8: 1}  # whose styles the others derive from
FOOTER: Final = 9  # as placeholders. The two before them are the date and the slide's number.
HEADER: Final = 10
MARGIN_PLACEHOLDERS: Final = {7: PAGE_FOOTER, 8: PAGE_FOOTER, FOOTER: PAGE_FOOTER, HEADER: PAGE_HEADER}
# The typed date, the header and the footer: the flags that show each, its field, and its type of block
MARGIN_TEXTS: Final = [(0x5, 0x0FF8, PAGE_FOOTER), (0x10, 0x0FF9, PAGE_HEADER), (0x20, 0x0FFA, PAGE_FOOTER)]


def read(data: bytes, context: Context) -> Content:
    return read_presentation(open_compound(data, context), context)


def read_presentation(storage: Storage, context: Context) -> Content:
    storage = storage.storage("PP97_DUALSTORAGE") or storage  # beside a copy for PowerPoint 95
    parts = Parts(None, context)
    reader = PptReader(PptFile(storage, context), parts)
    deck = Deck(len(reader.slides), parts)
    for number in deck.chosen():
        entry = reader.slides[number - 1]
        page = reader.file.object(entry.object)
        if page.type != SLIDE:
            context.warn("unreadable_part", "a slide is missing or damaged", slide=number)
        elif not parts.omissions.skips(page.child(SHOW_SETTINGS).short(10) & IS_HIDDEN != 0, slide=number):
            deck.add(number, reader.slide(entry, page, number))
    return deck.content(read_properties(storage.read("\x05SummaryInformation")))


@final
class PageEntry:
    """An entry in the list of slides, masters or notes pages. `records` has the texts of its placeholders."""

    def __init__(self, record: Record) -> None:
        self.object = record.long(0)
        self.id = record.long(12)
        self.records: list[Record] = []


@final
class Master:
    def __init__(self, page: Record, bullets: dict[int, list[int]]) -> None:
        self.page = page
        self.bullets = bullets
        self.was_read = False  # whether the text of its own shapes came with an earlier slide


@final
class PptReader:
    def __init__(self, file: PptFile, parts: Parts) -> None:
        self.file = file
        self.parts = parts
        self.shapes = PptShapeReader(file, parts)
        self.slides = self._entries(SLIDES)
        self.master_entries = {entry.id: entry for entry in self._entries(MASTERS)}
        self.notes = {entry.id: entry for entry in self._entries(NOTES)}
        self.masters: dict[int, Master] = {}
        settings = file.document.child(DOCUMENT_ATOM)
        self.width, self.height = float(settings.long(0)), float(settings.long(4))
        self.first_number = settings.short(32)
        self.slide_margins = file.document.child(MARGINS, SLIDE_MARGINS)
        self.notes_margins = file.document.child(MARGINS, NOTES_MARGINS)
        self.numberings: dict[tuple[int, int], Record] = {}  # by the page's id and the index of its text
        key = (0, 0)
        added = extension(file.document.child(DOCUMENT_INFO), "___PPT9")
        for record in added.child(OUTLINE_NUMBERINGS).children():
            if record.type == NUMBERING:
                self.numberings[key] = record
            else:
                key = (record.long(0), record.instance)

    def _entries(self, instance: i64) -> list[PageEntry]:
        entries: list[PageEntry] = []
        for record in self.file.document.child(PAGE_LIST, instance).children():
            if record.type == PAGE_ENTRY:
                entries.append(PageEntry(record))
            elif entries:
                entries[-1].records.append(record)
        return entries

    def _master(self, id: i64, is_for_titles: bool = True) -> Master:
        """A title master is a slide, which takes its styles from a master of its own."""
        if id not in self.masters:
            entry = self.master_entries.get(id)
            page = self.file.object(entry.object if entry is not None else -1)
            if page.type == SLIDE and is_for_titles:
                bullets = self._master(page.child(SLIDE_ATOM).long(12), False).bullets
            else:
                styles = self.file.document.child(ENVIRONMENT).all(MASTER_STYLE) + page.all(MASTER_STYLE)
                bullets = {style.instance: master_bullets(style) for style in styles}
                for kind, base in BASE_KINDS.items():
                    if base in bullets:
                        pairs = zip(bullets.get(kind, bullets[base]), bullets[base])
                        bullets[kind] = [inherited if own == UNSET else own for own, inherited in pairs]
            self.masters[id] = Master(page, bullets)
        return self.masters[id]

    def _enter(self, entry: PageEntry) -> None:
        self.shapes.outline = text_bodies(entry.records)
        for index, body in enumerate(self.shapes.outline):
            body.numbering = self.numberings.get((entry.id, index))

    def slide(self, entry: PageEntry, page: Record, number: int) -> Slide:
        slide, shapes, settings = Slide(), self.shapes, page.child(SLIDE_ATOM)
        master = self._master(settings.long(12))
        self._enter(entry)
        shapes.bullets = master.bullets
        shapes.text.values = {SLIDE_NUMBER: str(number + self.first_number - 1)}
        own_margins = page.child(MARGINS)
        slide.margins = self._margins(own_margins if own_margins.type else self.slide_margins)
        background = PptBackground(page, master.page)
        placed: list[PlacedShape] = []
        for record in top_shapes(page):
            shape = background.shape = own_shape(record)
            body = shapes.body_of(shape)
            is_title = body.kind in TITLE_KINDS and not slide.title  # which may lie off the slide, to name it
            shapes.text.blends_in = background.blends_in
            blocks = shapes.blocks(record, shape, body, not is_title and self._is_off_slide(shape))
            margin = PAGE_FOOTER if body.is_slide_number() else MARGIN_PLACEHOLDERS.get(placeholder_of(shape))
            if is_title:
                slide.title = blocks
            elif margin is not None:
                slide.margins += flattened(blocks, margin)
            elif blocks:
                placed.append(PlacedShape(box_of(shape), blocks))
        shapes.text.blends_in = None
        slide.body = in_reading_order(placed)
        for body in shapes.outline:
            if body.kind in TITLE_KINDS and not slide.title and not body.has_shape:  # the drawing is damaged
                slide.title = shapes.text_blocks(body)
            elif not body.has_shape:
                slide.body += shapes.text_blocks(body)
        if settings.short(20) & SHOWS_MASTER_SHAPES:
            slide.margins += self._decorations(master)
        self._read_notes(settings.long(16), slide)
        for comment in extension(page, "___PPT10").all(COMMENT):
            author, text = comment.child(STRING, 0).text(), comment.child(STRING, 1).text()
            slide.comments += comment_blocks(plain_blocks(text), author)
        return slide

    def _is_off_slide(self, shape: DrawnShape) -> bool:
        box = box_of(shape)
        if box is None or not box.is_off_slide(self.width, self.height):
            return False
        return not shape.value(ROTATION) or box.at_any_angle().is_off_slide(self.width, self.height)

    def _margins(self, holder: Record) -> list[Block]:
        """The header, the footer and the typed date that are switched on. Fields then show these."""
        blocks: list[Block] = []
        flags = holder.child(MARGIN_FLAGS).short(2)
        for index, (needed, field, type) in enumerate(MARGIN_TEXTS):
            text = self.shapes.text.values[field] = holder.child(STRING, index).text()
            if flags & needed == needed or self.parts.omissions.keep_hidden:
                blocks += plain_blocks(text, type)
        return blocks

    def _decorations(self, master: Master) -> list[Block]:
        """Text that a master puts on every slide is a running footer, and comes once."""
        if master.was_read:
            return []
        master.was_read = True
        self.shapes.outline = []
        self.shapes.reads_text_only = True
        blocks: list[Block] = []
        for record in top_shapes(master.page):
            shape = own_shape(record)
            if not placeholder_of(shape) and (body := self.shapes.body_of(shape)).kind == OTHER_KIND:
                shown = self.shapes.blocks(record, shape, body, self._is_off_slide(shape))
                blocks += flattened(shown, PAGE_FOOTER)
        self.shapes.reads_text_only = False
        return blocks

    def _read_notes(self, id: i64, slide: Slide) -> None:
        entry = self.notes.get(id) if id else None
        if entry is None:
            return
        self._enter(entry)
        page = self.file.object(entry.object)
        slide.margins += self._margins(self.notes_margins)
        for record in top_shapes(page):
            shape = own_shape(record)
            placeholder, body = placeholder_of(shape), self.shapes.body_of(shape)
            blocks = self.shapes.blocks(record, shape, body, False)
            if placeholder == HEADER or placeholder == FOOTER:
                slide.margins += flattened(blocks, MARGIN_PLACEHOLDERS[placeholder])
            elif placeholder not in MARGIN_PLACEHOLDERS and not body.is_slide_number():
                slide.notes += blocks
