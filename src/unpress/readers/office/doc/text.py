"""The text of a DOC file from its piece table ([MS-DOC] 2.4.1), and the property changes of each stretch of it.

A fast save appends new text and leaves the old in the file, so only what the pieces name is the document.
"""

from bisect import bisect_right
from typing import Final, final

from mypy_extensions import i64

from unpress.model.errors import DamagedFileError
from unpress.readers.office.binary.numbers import by_utf16_position, u8, u16, u32
from unpress.readers.office.doc.file import IS_FAST_SAVED, PARAGRAPH_PAGES, PIECES, RUN_PAGES, DocFile, Plex
from unpress.readers.office.doc.sprms import Sprms, short_list
from unpress.runtime.budget import TEXT_COPIES

PAGE_SIZE: Final = 512
CHANGE_LIST: Final = 1  # as the type of an entry before the piece table
IS_NARROW: Final = 0x40000000  # the piece has a byte for each character
NO_PIECES: Final = "the file's piece table is missing: it is cut off or damaged"
MAX_PAGE_ENTRIES: Final = 101


@final
class Piece:
    def __init__(self, start: i64, length: i64, offset: i64, width: i64, changes: bytes) -> None:
        self.start = start  # in the text
        self.length = length
        self.offset = offset  # in the main stream
        self.width = width  # bytes for each character
        self.changes = changes


@final
class Stretches:
    """Property changes by position. Stretch n ends before `ends[n]`."""

    def __init__(self) -> None:
        self.ends: list[int] = []
        self.changes: list[bytes] = []

    def add(self, end: i64, changes: bytes) -> None:
        if not self.ends or end > self.ends[-1]:
            self.ends.append(end)
            self.changes.append(changes)

    def index_at(self, position: i64) -> i64:
        index: int = bisect_right(self.ends, position)
        return index


@final
class DocText:
    """`text` has one character for each position. In Word 6 these are bytes, still to be decoded by their font.

    The changes of a paragraph start with the number of its style, and hold for the stretch that has its mark.
    """

    def __init__(self, file: DocFile) -> None:
        self.file = file
        self.is_cut_off = False
        self.is_repaired = False
        pieces = self._pieces()
        self.text = "".join([self._text_of(piece) for piece in pieces])
        self.runs = self._by_position(self._by_offset(RUN_PAGES), pieces, b"")
        self.paragraphs = self._by_position(self._by_offset(PARAGRAPH_PAGES), pieces, b"\0\0")

    def _pieces(self) -> list[Piece]:
        file = self.file
        table = file.read(PIECES)
        if not table or (file.is_word_6 and not file.flags & IS_FAST_SAVED):
            return [self._only_piece()]
        lists: list[bytes] = []
        position: i64 = 0
        while u8(table, position) == CHANGE_LIST:
            file.budget.hold_nodes(1)
            end = position + 3 + u16(table, position + 1)
            lists.append(self.file.upgraded(table[position + 3 : end]))
            position = end
        plex = Plex(table[position + 5 : position + 5 + u32(table, position + 1)], 8)
        if not plex.count:
            raise DamagedFileError(NO_PIECES)
        file.budget.hold_nodes(plex.count)
        pieces: list[Piece] = []
        start: i64 = 0
        for index in range(plex.count):
            offset, change = u32(plex.data, plex.entry(index) + 2), u16(plex.data, plex.entry(index) + 6)
            length = max(plex.position(index + 1) - plex.position(index), 0)
            if change & 1:
                changes = lists[change >> 1] if change >> 1 < len(lists) else b""
            else:
                changes = short_list((change & 0xFF) >> 1, change >> 8)
            width: i64 = 1 if file.has_code_pages or offset & IS_NARROW else 2
            if offset & IS_NARROW:
                offset = (offset & (IS_NARROW - 1)) >> 1
            pieces.append(Piece(start, min(length, len(file.main)), offset, width, changes))
            start += pieces[-1].length
        return pieces

    def _only_piece(self) -> Piece:
        """Without a piece table, the header says where the text starts and ends. After a fast save that is stale."""
        file = self.file
        start, size = u32(file.main, 24), u32(file.main, 28) - u32(file.main, 24)
        if size < 0 or (not file.is_word_6 and (file.flags & IS_FAST_SAVED or not size)):
            raise DamagedFileError(NO_PIECES)
        self.is_repaired = not file.is_word_6
        is_wide = not file.has_code_pages if file.is_word_6 else size >= 2 * file.starts[-1]
        return Piece(0, size // 2 if is_wide else size, start, 2 if is_wide else 1, b"")

    def _text_of(self, piece: Piece) -> str:
        """What the stream lacks is filled with zeros, so that later positions stay right."""
        file = self.file
        piece.length = min(piece.length, len(file.main))
        file.budget.charge_text(piece.length)
        file.budget.hold_bytes(TEXT_COPIES * piece.length)  # many pieces may name the same bytes
        raw = file.main[piece.offset : piece.offset + piece.length * piece.width]
        self.is_cut_off = self.is_cut_off or len(raw) < piece.length * piece.width
        if piece.width == 1:
            is_latin = file.has_code_pages or raw.isascii()
            text = raw.decode("latin-1") if is_latin else raw.decode("cp1252", "replace")
        else:
            text = by_utf16_position(raw.decode("utf-16-le", "replace"), piece.length)
        return text if len(text) == piece.length else text[: piece.length].ljust(piece.length, "\0")

    def _by_offset(self, table: i64) -> Stretches:
        """The changes of runs or paragraphs by their offset in the stream, from its pages (2.9.33, 2.9.174)."""
        file = self.file
        plex = file.plex(table, 2 if file.is_word_6 else 4)
        numbers: list[int] = []  # of the pages
        for index in range(plex.count):
            entry = plex.entry(index)
            numbers.append(u16(plex.data, entry) if file.is_word_6 else u32(plex.data, entry) & 0x3FFFFF)
        if file.is_word_6 and numbers:  # its list may stop early, and the other pages then follow the last
            count = min(u16(file.main, 398 if table == RUN_PAGES else 400), len(file.main) // PAGE_SIZE)
            numbers += [numbers[-1] + 1 + extra for extra in range(count - len(numbers))]
        stretches = Stretches()
        for number in numbers:
            page = file.main[number * PAGE_SIZE : (number + 1) * PAGE_SIZE]
            count = min(u8(page, PAGE_SIZE - 1), MAX_PAGE_ENTRIES)
            file.budget.tick()
            file.budget.hold_nodes(count)
            step: i64 = 1 if table == RUN_PAGES else 7 if file.is_word_6 else 13
            for index in range(count):
                place = 2 * u8(page, 4 * (count + 1) + step * index)
                stretches.add(u32(page, 4 * (index + 1)), self._changes(page, place, table) if place else b"")
        return stretches

    def _changes(self, page: bytes, place: i64, table: i64) -> bytes:
        size = u8(page, place)
        if table == RUN_PAGES:
            return self.file.upgraded(page[place + 1 : place + 1 + size])
        if self.file.is_word_6:
            return page[place + 1 : place + 3] + self.file.upgraded(page[place + 3 : place + 1 + 2 * size])
        if size:
            return page[place + 1 : place + 2 * size]
        return page[place + 2 : place + 2 + 2 * u8(page, place + 1)]

    def _by_position(self, saved: Stretches, pieces: list[Piece], default: bytes) -> Stretches:
        stretches = Stretches()
        budget = self.file.budget
        for piece in pieces:
            limit = piece.offset + piece.length * piece.width
            index = saved.index_at(piece.offset)
            end = piece.offset
            while end < limit:
                budget.tick()
                is_saved = index < len(saved.ends)
                end = min(saved.ends[index], limit) if is_saved else limit
                changes = (saved.changes[index] if is_saved else b"") or default
                if piece.changes:
                    changes = _whole(changes, len(default)) + piece.changes
                    budget.hold_bytes(len(changes))
                budget.hold_nodes(1)
                stretches.add(piece.start + (end - piece.offset + piece.width - 1) // piece.width, changes)
                index += 1
        return stretches


def _whole(changes: bytes, start: i64) -> bytes:
    """Without the padding after the last change, so that more can follow."""
    sprms = Sprms(changes, start)
    while sprms.next():
        pass
    return changes[: sprms.position]
