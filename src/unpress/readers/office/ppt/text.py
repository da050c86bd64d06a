"""The text of a shape in a PPT file as paragraphs and lists, with its links and fields."""

import re
from collections.abc import Callable
from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import Block
from unpress.model.inlines import BOLD, ITALIC, SUBSCRIPT, SUPERSCRIPT, Inline
from unpress.readers.office.binary.numbers import by_utf16_position
from unpress.readers.office.binary.records import Record
from unpress.readers.office.common.omissions import Omissions
from unpress.readers.office.common.paragraphs import external_link
from unpress.readers.office.common.slide_text import SlideText, run_inline
from unpress.readers.office.ppt.file import STRING
from unpress.readers.office.ppt.text_format import UNSET, SlideRun, numberings, text_formats

# Record types
TEXT_HEADER: Final = 0x0F9F
WIDE_TEXT: Final = 0x0FA0
TEXT_FORMATS: Final = 0x0FA1
NARROW_TEXT: Final = 0x0FA8
ACTION: Final = 0x0FF2
ACTION_ATOM: Final = 0x0FF3
ACTION_RANGE: Final = 0x0FDF
SLIDE_NUMBER: Final = 0x0FD8
FIELDS: Final = (SLIDE_NUMBER, 0x0FF7, 0x0FF8, 0x0FF9, 0x0FFA, 0x1015)  # also dates, header and footer
LINK: Final = 0x0FD7
LINK_ATOM: Final = 0x0FD3
OBJECT_LIST: Final = 0x0409
ENVIRONMENT: Final = 0x03F2
FONT_LIST: Final = 0x07D5
FONT: Final = 0x0FB7

OTHER_KIND: Final = 4  # of text: in no placeholder
TINY_SIZE: Final = 1  # points
HAS_EFFECT: Final = 0x210  # a shadow or embossing, by which letters of any colour show
SCHEMES: Final = """alphaLcPeriod alphaUcPeriod arabicParenR arabicPeriod romanLcParenBoth romanLcParenR
    romanLcPeriod romanUcPeriod alphaLcParenBoth alphaLcParenR alphaUcParenBoth alphaUcParenR arabicParenBoth
    arabicPlain romanUcParenBoth romanUcParenR ea1ChsPlain ea1ChsPeriod circleNumDbPlain circleNumWdWhitePlain
    circleNumWdBlackPlain ea1ChtPlain ea1ChtPeriod""".split()
SLIDE_TARGET: Final = re.compile(r"-?\d+,-?\d+,")  # how a link to another slide starts


@final
class TextBody:
    """The records of one text, which follow its header. A field's one character stands for its value."""

    def __init__(self, kind: i64) -> None:
        self.kind = kind
        self.text = ""
        self.formats: Record | None = None
        self.numbering: Record | None = None
        self.links: list[tuple[int, int, int]] = []  # the start, the end and the link's id
        self.link_id: i64 = 0
        self.has_shape = False
        self.fields: dict[int, int] = {}  # their types, by position

    def is_slide_number(self) -> bool:
        return self.fields.get(0) == SLIDE_NUMBER and len(self.text) == 1

    def add(self, record: Record) -> None:
        type = record.type
        if type == NARROW_TEXT:
            self.text = record.content().decode("latin-1")
        elif type == WIDE_TEXT:
            self.text = by_utf16_position(record.text(), (record.end - record.start + 1) // 2)
        elif type == TEXT_FORMATS:
            self.formats = record
        elif type == ACTION:
            self.link_id = record.child(ACTION_ATOM).long(4)
        elif type == ACTION_RANGE:
            self.links.append((record.long(0), record.long(4), self.link_id))
        elif type in FIELDS:
            self.fields[record.long(0)] = type


def text_bodies(records: list[Record]) -> list[TextBody]:
    bodies: list[TextBody] = []
    for record in records:
        if record.type == TEXT_HEADER:
            bodies.append(TextBody(record.long(0)))
        elif bodies:
            bodies[-1].add(record)
    return bodies


@final
class PptTextReader:
    def __init__(self, document: Record, omissions: Omissions) -> None:
        self.omissions = omissions
        self.budget = document.budget
        fonts = document.child(ENVIRONMENT).child(FONT_LIST).all(FONT)
        self.fonts = {font.instance: font.text()[:32].partition("\0")[0] for font in fonts}
        self.links: dict[int, str] = {}
        for link in document.child(OBJECT_LIST).all(LINK):
            target, place = external_link(link.child(STRING, 1).text()), link.child(STRING, 3).text()
            if target and not SLIDE_TARGET.match(target):
                self.links[link.child(LINK_ATOM).long(0)] = f"{target}#{place}" if place else target
        self.values: dict[int, str] = {}  # of the current slide's fields, by type
        self.blends_in: Callable[[int], bool] | None = None  # whether a colour is the one behind the text

    def link_of(self, holder: Record) -> str:
        """Where a click on a shape leads."""
        return self.links.get(holder.child(ACTION, 0).child(ACTION_ATOM).long(4), "")

    def blocks(self, body: TextBody, bullets: list[int], link: str) -> list[Block]:
        """`bullets` says for each level whether the master gives it one."""
        text = body.text
        formats = body.formats or Record(b"", 0, 0, self.budget)
        paragraphs, runs = text_formats(formats, len(text))
        numbers = numberings(body.numbering) if body.numbering is not None else []
        cuts = self._cuts(body, runs)
        shown = SlideText(self.budget)
        inlines: list[Inline] = []
        paragraph_index = run_index = link_index = start = 0
        first = runs[0]
        for end in cuts:
            self.budget.tick()
            while runs[run_index].end <= start:
                run_index += 1
            while link_index < len(body.links) and body.links[link_index][1] <= start:
                link_index += 1
            first = first if inlines else runs[run_index]
            if start < len(text) and text[start] != "\r":
                is_linked = link_index < len(body.links) and body.links[link_index][0] <= start
                piece = self.values.get(body.fields[start], "") if start in body.fields else text[start:end]
                target = self.links.get(body.links[link_index][2], "") if is_linked else ""
                inlines.append(self._inline(piece, runs[run_index], target or link, is_linked))
            else:
                while paragraphs[paragraph_index].end <= max(start - 1, 0) and inlines:
                    paragraph_index += 1
                paragraph = paragraphs[paragraph_index]
                bullet = bullets[paragraph.level] if paragraph.has_bullet == UNSET else paragraph.has_bullet
                scheme, first_number = _number_of(first, numbers)
                shown.add(inlines, paragraph.level, bullet == 1, scheme, first_number)
                inlines = []
            start = end
        return shown.flow.finish()

    def _cuts(self, body: TextBody, runs: list[SlideRun]) -> list[int]:
        """The ends of the pieces in which nothing changes. Each paragraph's mark and each field is a piece."""
        length = len(body.text)
        cuts = {length, length + 1}
        for run in runs:
            cuts.add(run.end)
        for start, end, _ in body.links:
            cuts.add(start)
            cuts.add(end)
        marks = list(body.fields)
        position = body.text.find("\r")
        while position >= 0:
            self.budget.hold_nodes(1)
            marks.append(position)
            position = body.text.find("\r", position + 1)
        for position in marks:
            cuts.add(position)
            cuts.add(position + 1)
        return sorted([cut for cut in cuts if 0 < cut <= length + 1])

    def _inline(self, text: str, run: SlideRun, link: str, is_linked: bool) -> Inline:
        if not self.omissions.keep_hidden and self._is_illegible(run, is_linked):
            self.omissions.hide(text)
            return Inline(" ")
        flags = run.flags & run.decided
        style: i64 = (BOLD if flags & 1 else 0) | (ITALIC if flags & 2 else 0)
        if run.shift:
            style |= SUPERSCRIPT if run.shift > 0 else SUBSCRIPT
        font = self.fonts.get(run.font, "") if run.font != UNSET else ""
        symbol_font = "Symbol" if run.symbol_font == UNSET else self.fonts.get(run.symbol_font, "Symbol")
        return run_inline(text.replace("\v", "\n"), style, link, font, symbol_font)

    def _is_illegible(self, run: SlideRun, is_linked: bool) -> bool:
        """A link takes the scheme's colour, whatever its own."""
        blends_in = self.blends_in
        if 0 < run.size <= TINY_SIZE:
            return True
        if blends_in is None or run.color == UNSET or is_linked or run.flags & run.decided & HAS_EFFECT:
            return False
        return blends_in(run.color)


def _number_of(run: SlideRun, numbers: list[tuple[int, int]]) -> tuple[str, int]:
    """The scheme and start of a paragraph's automatic number. Its first run has the index of them."""
    index = (run.flags >> 10) & 0xF
    if index >= len(numbers) or numbers[index][0] == UNSET:
        return "", 1
    scheme, start = numbers[index]
    return SCHEMES[scheme] if scheme < len(SCHEMES) else "arabicPeriod", start
