"""The lists of a DOC file ([MS-DOC] 2.4.6.3), and the numbering that Word 6 kept in each paragraph."""

from typing import Final, final

from mypy_extensions import i64

from unpress.readers.office.binary.numbers import s32, u8, u16, u32, utf16
from unpress.readers.office.common.flow import ListMarker
from unpress.readers.office.common.text_style import HIDDEN, TextStyle
from unpress.readers.office.doc.file import LIST_OVERRIDES, LISTS, DocFile
from unpress.readers.office.doc.properties import ParagraphProperties, RunProperties
from unpress.readers.office.word.numbering import (
    LEVELS,
    Counters,
    ListInstance,
    ListLevel,
    format_of,
    pattern_of,
)
from unpress.readers.office.word.story import ParagraphFormat

LIST_SIZE: Final = 28  # bytes of an LSTF
LEVEL_SIZE: Final = 28  # of an LVLF
OVERRIDE_SIZE: Final = 16  # of an LFO
OVERRIDES_START: Final = 0x10
OVERRIDES_FORMAT: Final = 0x20
OLD_LIST: Final = 2047  # as a list's number: the paragraph has Word 6's numbering
OLD_NUMBERED: Final = 10  # as its levels
OLD_BULLETS: Final = 11


@final
class DocLists:
    """The tables are passed over once, when the first item comes, and a level is read when its list is used."""

    def __init__(self, file: DocFile) -> None:
        self.file = file
        self.is_loaded = False
        self.levels: dict[int, list[int]] = {}  # where each list's levels start in the table stream
        self.overrides: list[tuple[int, list[int]]] = []  # the list of each, and where its changes start
        self.counters: Counters = {}
        self.instances: dict[int, ListInstance] = {}
        self.old_list = ListInstance(-2, {}, [])
        self.old_outline = ListInstance(-3, {}, [])

    def next(self, paragraph: ParagraphProperties) -> ListMarker | None:
        """Counts a paragraph, if it is an item."""
        number = paragraph.format.list_id
        if paragraph.old_level and (number == OLD_LIST or self.file.is_word_6):
            return self._next_old(paragraph.old_level, paragraph.old_numbering)
        self.old_list.counts[0] = None
        if number <= 0:
            return None
        if not self.is_loaded:
            self._load()
        if number > len(self.overrides):
            return None
        return (self.instances.get(number) or self._instance(number)).next(paragraph.format.list_level)

    def _load(self) -> None:
        """The levels of all the lists follow the table of lists."""
        self.is_loaded = True
        file, table = self.file, self.file.table
        start = file.offset_of(LISTS)
        count = min(u16(table, start), len(table) // LIST_SIZE) if file.read(LISTS) else 0
        position = start + 2 + count * LIST_SIZE
        for entry in range(start + 2, start + 2 + count * LIST_SIZE, LIST_SIZE):
            file.budget.hold_nodes(LEVELS)
            places = self.levels[u32(table, entry)] = []
            for _ in range(1 if u8(table, entry + 26) & 1 else LEVELS):
                places.append(position)
                position = self._level_end(position)
        start = file.offset_of(LIST_OVERRIDES)
        count = min(u32(table, start), OLD_LIST) if file.read(LIST_OVERRIDES) else 0
        position = start + 4 + count * OVERRIDE_SIZE
        for entry in range(start + 4, start + 4 + count * OVERRIDE_SIZE, OVERRIDE_SIZE):
            position += 4
            places = []
            for _ in range(min(u8(table, entry + 12), LEVELS)):
                places.append(position)
                has_level = u8(table, position + 4) & OVERRIDES_FORMAT
                position = self._level_end(position + 8) if has_level else position + 8
            self.overrides.append((u32(table, entry), places))

    def _template_start(self, level: i64) -> i64:
        return level + LEVEL_SIZE + u8(self.file.table, level + 24) + u8(self.file.table, level + 25)

    def _level_end(self, level: i64) -> i64:
        start = self._template_start(level)
        return start + 2 + 2 * u16(self.file.table, start)

    def _instance(self, number: i64) -> ListInstance:
        table = self.file.table
        series, changes = self.overrides[number - 1]
        places = list(self.levels.get(series, []))
        for change in changes:
            if u8(table, change + 4) & OVERRIDES_FORMAT and u8(table, change + 4) & 0xF < len(places):
                places[u8(table, change + 4) & 0xF] = change + 8
        self.file.budget.hold_nodes(LEVELS)
        levels = [self._level(place, index) for index, place in enumerate(places)]
        instance = self.instances[number] = ListInstance(series, self.counters, levels)
        for change in changes:
            flags = u8(table, change + 4)
            if flags & OVERRIDES_START and flags & 0xF < LEVELS:
                instance.restart(flags & 0xF, s32(table, change + 8 if flags & OVERRIDES_FORMAT else change))
        return instance

    def _level(self, start: i64, index: i64) -> ListLevel:
        """2.9.149: an LVLF, the changes of the paragraph and of the label, and the label's template."""
        table = self.file.table
        flags, template = u8(table, start + 5), self._template_start(start)
        pattern = pattern_of(utf16(table, template + 2, min(u16(table, template), 255)))
        restarts_after = u8(table, start + 26) if flags & 0x8 else index
        level = ListLevel(format_of(u8(table, start + 4)), s32(table, start), pattern, restarts_after)
        level.is_legal = flags & 0x4 != 0
        label_changes = start + LEVEL_SIZE + u8(table, start + 25)
        paragraph, label = ParagraphProperties(ParagraphFormat(), 0), RunProperties(TextStyle(), 0)
        paragraph.apply(table[start + LEVEL_SIZE : label_changes])
        label.apply(table[label_changes:template])
        level.indent = paragraph.format.indent
        level.is_hidden = label.text_style.traits & HIDDEN != 0
        return level

    def _next_old(self, level: i64, numbering: bytes) -> ListMarker | None:
        """From an ANLD: the format, where the texts before and after the number end, flags, the start, the texts."""
        if level == OLD_BULLETS:
            return ListMarker("", 0, -1)
        if level > OLD_NUMBERED or not numbering:
            return None
        texts = numbering[20:].decode("cp1252" if self.file.is_word_6 else "utf-16-le", "replace")
        before, after = texts[: u8(numbering, 1)], texts[u8(numbering, 1) : u8(numbering, 2)]
        instance, index = (self.old_list, i64(0)) if level == OLD_NUMBERED else (self.old_outline, level - 1)
        outer = "".join([f"%{above + 1}." for above in range(index)]) if u8(numbering, 3) & 0x4 else ""
        pattern = f"{outer}{before.removeprefix('.') if outer else before}%{index + 1}{after}"
        instance.levels[index] = ListLevel(format_of(u8(numbering, 0)), u16(numbering, 10), pattern, index)
        instance.starts[index] = u16(numbering, 10)
        return instance.next(index)
