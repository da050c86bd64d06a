"""Files within a file (a mail's attachments, an archive's members, embedded documents), each as a section."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Final

from unpress.model.blocks import FIGURE, FOOTNOTE, HEADING, LIST, LIST_ITEM, PARAGRAPH, Block, text_block
from unpress.model.content import Content
from unpress.model.errors import FATAL, InternalError, OcrError, UnpressError, UnsupportedFormatError
from unpress.model.geometry import Location
from unpress.model.inlines import EXTRACTED, IMAGE, NOTE, Inline
from unpress.runtime.context import Context
from unpress.sources.files import extension_of
from unpress.vision.pictures.sizes import file_may_hold_text
from unpress.vision.pictures.unread import OCR_IS_OFF, warn_of_unread

LEVEL: Final = 2  # of an attachment's heading, below the title of what holds it
LONGEST_NAME: Final = 255  # characters, as in file systems; each block of an attachment bears it
PICTURE_EXTENSIONS: Final = ("png", "jpg", "jpeg", "gif", "webp", "bmp", "heic")


@dataclass(frozen=True)
class Attachment:
    """`content_type` may have parameters, and may be empty.

    `reader` is for a document that is no file of its own, such as a message within an Outlook message.
    """

    name: str
    content_type: str
    data: bytes
    reader: Callable[[Context], Content] | None = None

    @property
    def media_type(self) -> str:
        return self.content_type.partition(";")[0].strip().lower()


def attachment_blocks(attachments: Iterable[Attachment], context: Context) -> list[Block]:
    """A list of all the attachments, then a section for each that has content."""
    items, sections = [], []
    for number, attachment in enumerate(attachments, 1):
        size = "" if attachment.reader else f"{len(attachment.data):,} bytes"
        facts = ", ".join(filter(None, (attachment.media_type, size)))
        entry = text_block(PARAGRAPH, f"{attachment.name} ({facts})" if facts else attachment.name)
        items.append(Block(LIST_ITEM, children=[entry]))
        sections += _section(attachment, number, "Attachment: ", LEVEL, context)
    listing = [text_block(HEADING, "Attachments", LEVEL), Block(LIST, children=items)]
    return listing + sections if items else []


def section_blocks(
    attachments: Iterable[Attachment], context: Context, label: str = "Attachment: ", level: int = LEVEL
) -> list[Block]:
    """For each attachment that has content, a heading of `label` and its name, then its blocks."""
    numbered = enumerate(attachments, 1)
    return [block for number, each in numbered for block in _section(each, number, label, level, context)]


def _section(attachment: Attachment, number: int, label: str, level: int, context: Context) -> list[Block]:
    name = attachment.name[-LONGEST_NAME:]
    context.budget.hold_blocks(3)
    blocks = _convert(attachment, name, context)
    if not blocks:
        return []
    prefix_notes(blocks, f"{number}-")
    _nest(blocks, name, level)
    heading = Block(HEADING, [Inline(label + name)], locations=[Location(part=name)], level=level)
    return [heading, *blocks]


def _convert(attachment: Attachment, name: str, context: Context) -> list[Block]:
    """The attachment's blocks, with a warning if it cannot be read. A picture without text is no loss."""
    data = attachment.data
    kind, _, subtype = attachment.media_type.partition("/")
    is_picture = kind == "image" or extension_of(name) in PICTURE_EXTENSIONS
    figure = []
    if is_picture and context.wants_images and data:
        source = context.add_image(data, subtype if kind == "image" else extension_of(name))
        figure = [Block(FIGURE, [Inline(name, IMAGE | EXTRACTED, source=source)])]
    is_empty = attachment.reader is None and (not data or data.isspace())
    if is_empty or (is_picture and context.options.ocr == "off" and not context.options.describe_images):
        if is_picture and file_may_hold_text(data):
            warn_of_unread([(Location(), OCR_IS_OFF)], context)
        context.budget.charge_entries(1)
        return figure
    blocks: list[Block] = []
    earlier = len(context.warnings)
    try:
        if attachment.reader is not None:
            blocks = attachment.reader(context.nested(name)).blocks
        else:
            blocks = context.convert_attachment(data, name, attachment.content_type or None).blocks
    except (*FATAL, InternalError):
        raise
    except UnpressError as error:
        has_been_told = isinstance(error, OcrError) and len(context.warnings) > earlier
        if not has_been_told and not (is_picture and isinstance(error, UnsupportedFormatError)):
            context.warn("unreadable_attachment", error.detail, part=name)
    if is_picture:
        for warning in list(islice(reversed(context.warnings), len(context.warnings) - earlier)):
            if warning.code == "ocr_failed" and "no legible text" in warning.detail:
                del context.warnings[warning]
    return figure if is_picture and not any(block.text for block in blocks) else blocks


def prefix_notes(blocks: list[Block], prefix: str) -> None:
    """Puts `prefix` before each footnote's label and references, since each document counts its own from 1."""
    waiting = list(blocks)
    while waiting:
        block = waiting.pop()
        if block.type == FOOTNOTE and block.label:
            block.label = prefix + block.label
        block.inlines = [
            Inline(prefix + it.text, it.style) if it.style & NOTE else it for it in block.inlines
        ]
        waiting += block.children
        if block.grid is not None:
            waiting += [inner for cell in block.grid.cells.values() for inner in cell.blocks or ()]


def _nest(blocks: list[Block], name: str, level: int) -> None:
    """Moves the headings below `level`, and puts `name` before each location's part, once if blocks share it."""
    whole = Location()
    locations: dict[int, Location] = {}
    for block in blocks:
        if block.type == HEADING:
            block.level += level
        block.locations = block.locations or [whole]
        locations.update({id(location): location for location in block.locations})
    names = {part: f"{name}/{part}" if part else name for part in {one.part for one in locations.values()}}
    for location in locations.values():
        location.part = names[location.part]
