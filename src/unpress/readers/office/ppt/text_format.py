"""The formats of paragraphs and characters on a slide ([MS-PPT] 2.9). A mask says which fields each one has."""

from typing import Final, final

from mypy_extensions import i64

from unpress.readers.office.binary.numbers import Cursor, s16
from unpress.readers.office.binary.records import Record

LEVELS: Final = 5
UNSET: Final = -1
# The bits of a paragraph's mask whose fields take two bytes, apart from the first
SHORT_FIELDS: Final = 0x80 | 0x10 | 0x40 | 0x800 | 0x1000 | 0x2000 | 0x4000 | 0x100 | 0x400 | 0x8000
FIRST_DERIVED_KIND: Final = 5  # of text. The styles of these name each level.


@final
class SlideParagraph:
    def __init__(self, end: i64, level: i64) -> None:
        self.end = end
        self.level = level
        self.has_bullet: i64 = UNSET


@final
class SlideRun:
    def __init__(self, end: i64) -> None:
        self.end = end
        self.decided: i64 = 0  # the bits of `flags` that are stated
        self.flags: i64 = 0
        self.font: i64 = UNSET
        self.symbol_font: i64 = UNSET
        self.size: i64 = UNSET  # in points
        self.color: i64 = UNSET  # red, green and blue bytes, and then an index into the colour scheme
        self.shift: i64 = 0  # of the baseline


@final
class FormatReader(Cursor):
    def __init__(self, record: Record) -> None:
        super().__init__(record.data, record.start, record.end)
        self.budget = record.budget

    def has_more(self) -> bool:
        self.budget.tick()
        self.budget.hold_nodes(1)
        return self.position < self.end

    def paragraph(self, end: i64, level: i64) -> SlideParagraph:
        """A TextPFException."""
        paragraph = SlideParagraph(end, min(level, LEVELS - 1))
        mask = self.integer(4)
        if mask & 0xF:
            flags = self.integer(2)
            paragraph.has_bullet = flags & 1 if mask & 1 else UNSET
        self.position += 2 * _count_bits(mask & SHORT_FIELDS) + (4 if mask & 0x20 else 0)
        if mask & 0x100000:
            tab_stops = self.integer(2)
            self.position += 4 * tab_stops
        self.position += 2 * _count_bits(mask & 0x210000) + (2 if mask & 0xE0000 else 0)
        return paragraph

    def run(self, end: i64) -> SlideRun:
        """A TextCFException."""
        run = SlideRun(end)
        mask = self.integer(4)
        if mask & 0xFFFF:
            run.decided, run.flags = mask & 0xFFFF, self.integer(2)
        if mask & 0x10000:
            run.font = self.integer(2)
        self.position += 2 * _count_bits(mask & 0x600000)
        if mask & 0x800000:
            run.symbol_font = self.integer(2)
        if mask & 0x20000:
            run.size = self.integer(2)
        if mask & 0x40000:
            run.color = self.integer(4)
        if mask & 0x80000:
            run.shift = s16(self.data, self.position)
            self.position += 2
        return run

    def numbering(self) -> tuple[int, int]:
        """The scheme and start of a StyleTextProp9's automatic number. The scheme is UNSET if it has none."""
        mask = self.integer(4)
        self.position += 2 if mask & 0x800000 else 0
        is_numbered = mask & 0x2000000 != 0 and self.integer(2) != 0
        scheme: i64 = 3
        start: i64 = 1
        if mask & 0x1000000:
            scheme = self.integer(2)
            start = self.integer(2)
        if self.integer(4) & 0x100000:  # the characters' mask
            self.position += 4
        mask = self.integer(4)  # of the language and spelling
        self.position += 2 * _count_bits(mask & 0x47) + (4 if mask & 0x20 else 0)
        if mask & 0x200:
            smart_tags = self.integer(4)
            self.position += 4 * smart_tags
        return scheme if is_numbered else UNSET, start


def _count_bits(mask: i64) -> i64:
    count: i64 = 0
    while mask:
        mask &= mask - 1
        count += 1
    return count


def text_formats(record: Record, length: i64) -> tuple[list[SlideParagraph], list[SlideRun]]:
    """From a StyleTextPropAtom. Each list reaches past the end of the text."""
    reader = FormatReader(record)
    paragraphs: list[SlideParagraph] = []
    runs: list[SlideRun] = []
    end: i64 = 0
    while end <= length and reader.has_more():
        end += reader.integer(4)
        paragraphs.append(reader.paragraph(end, reader.integer(2)))
    end = 0
    while end <= length and reader.has_more():
        end += reader.integer(4)
        runs.append(reader.run(end))
    return [*paragraphs, SlideParagraph(length + 1, 0)], [*runs, SlideRun(length + 1)]


def master_bullets(record: Record) -> list[int]:
    """Whether each level of a TextMasterStyleAtom has a bullet, or UNSET. A level takes after the one above."""
    reader = FormatReader(record)
    bullets: list[int] = [UNSET] * LEVELS
    for index in range(min(reader.integer(2), LEVELS)):
        level = reader.integer(2) if record.instance >= FIRST_DERIVED_KIND else index
        has_bullet = reader.paragraph(0, level).has_bullet
        reader.run(0)
        if has_bullet != UNSET:
            for deeper in range(level, LEVELS):
                bullets[deeper] = has_bullet
    return bullets


def numberings(record: Record) -> list[tuple[int, int]]:
    """From a StyleTextProp9Atom."""
    reader = FormatReader(record)
    found: list[tuple[int, int]] = []
    while reader.has_more():
        found.append(reader.numbering())
    return found
