"""The streams of a DOC file, and its File Information Block ([MS-DOC] 2.5), which says where each table is."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.errors import DamagedFileError, UnsupportedFormatError
from unpress.readers.office.binary.numbers import u16, u32
from unpress.runtime.context import Context
from unpress.sources.containers.ole import Storage

# Tables, by their place in FibRgFcLcb97
STYLES: Final = 1
FOOTNOTE_MARKS: Final = 2
FOOTNOTE_TEXTS: Final = 3
COMMENT_MARKS: Final = 4
COMMENT_TEXTS: Final = 5
SECTIONS: Final = 6
HEADER_TEXTS: Final = 11
RUN_PAGES: Final = 12
PARAGRAPH_PAGES: Final = 13
FONTS: Final = 15
SETTINGS: Final = 31
PIECES: Final = 33
COMMENT_AUTHORS: Final = 36
COMMENT_BOOKMARKS: Final = 37
SHAPE_MARKS: Final = 40
HEADER_SHAPE_MARKS: Final = 41
COMMENT_STARTS: Final = 42
COMMENT_ENDS: Final = 43
ENDNOTE_MARKS: Final = 46
ENDNOTE_TEXTS: Final = 47
DRAWINGS: Final = 50
TEXT_BOX_TEXTS: Final = 56
HEADER_BOX_TEXTS: Final = 58
LISTS: Final = 73
LIST_OVERRIDES: Final = 74
# The parts of the text, in their order
MAIN: Final = 0
FOOTNOTES: Final = 1
HEADERS: Final = 2
COMMENTS: Final = 4
ENDNOTES: Final = 5
TEXT_BOXES: Final = 6
HEADER_BOXES: Final = 7
PARTS: Final = 8

WORD_97: Final = 0xA5EC  # how its files start
FIRST_WORD_6: Final = 101  # as versions of the format
LAST_WORD_95: Final = 105
IS_FAST_SAVED: Final = 0x0004
IS_ENCRYPTED: Final = 0x0100
USES_TABLE_1: Final = 0x0200
IS_UNICODE: Final = 0x1000
IS_OBFUSCATED: Final = 0x8000
CLEAR_HEADER_SIZE: Final = 68  # bytes that are never encrypted


@final
class Plex:
    """A PLC (2.2.2): character positions, and after them an entry of a fixed size for each but the last."""

    def __init__(self, data: bytes, entry_size: i64) -> None:
        self.data = data
        self.entry_size = entry_size
        self.count: i64 = max(len(data) - 4, 0) // (4 + entry_size)

    def position(self, index: i64) -> i64:
        return u32(self.data, 4 * index) if 0 <= index <= self.count else 0

    def entry(self, index: i64) -> i64:
        """Where the entry starts in `data`."""
        return 4 * (self.count + 1) + index * self.entry_size


@final
class DocFile:
    def __init__(self, storage: Storage, context: Context) -> None:
        self.storage = storage
        self.budget = context.budget
        self.main = storage.read("WordDocument")
        self.version = u16(self.main, 2)
        self.flags = u16(self.main, 10)
        identifier = u16(self.main, 0)
        if identifier >> 8 not in (0xA5, 0xA6, 0x80, 0x81) or len(self.main) < CLEAR_HEADER_SIZE:
            raise DamagedFileError("the file does not start as Word's do")
        if self.version < FIRST_WORD_6 and identifier != WORD_97:
            raise UnsupportedFormatError("this file is from Word 2 or earlier; save it as DOCX")
        self.is_word_6: bool = FIRST_WORD_6 <= self.version <= LAST_WORD_95
        self.has_code_pages: bool = self.is_word_6 and not self.flags & IS_UNICODE
        table_name = "1Table" if self.flags & USES_TABLE_1 else "0Table"
        self.table = self.main if self.is_word_6 else storage.read(table_name)
        self.data: bytes | None = None
        if self.flags & IS_ENCRYPTED:
            self._decrypt(context)
        self.starts: list[int] = [0]  # of the parts of the text
        for index in range(PARTS):
            self.starts.append(self.starts[-1] + u32(self.main, (52 if self.is_word_6 else 76) + 4 * index))

    def _decrypt(self, context: Context) -> None:
        if self.is_word_6 or self.flags & IS_OBFUSCATED:
            from unpress.readers.office.doc.obfuscation import XorKey

            decrypt = XorKey(self.main[14:18], context).decrypt_stream
        else:
            from unpress.readers.office.binary.rc4 import Rc4Key

            decrypt = Rc4Key(self.table[: u32(self.main, 14)], context).decrypt_stream
        clear: i64 = 52 if self.is_word_6 else CLEAR_HEADER_SIZE
        self.main = self.main[:clear] + decrypt(self.main)[clear:]
        self.table = self.main if self.is_word_6 else decrypt(self.table)
        self.data = decrypt(self.storage.read("Data"))

    def offset_of(self, table: i64) -> i64:
        return u32(self.main, (88 if self.is_word_6 else 154) + 8 * table)

    def read(self, table: i64) -> bytes:
        """One of the tables. Word 6 has the first of them in the same order, and the others are not read."""
        if table >= (COMMENT_BOOKMARKS if self.is_word_6 else u16(self.main, 152)):
            return b""
        start = self.offset_of(table)
        return self.table[start : start + u32(self.main, (92 if self.is_word_6 else 158) + 8 * table)]

    def plex(self, table: i64, entry_size: i64) -> Plex:
        plex = Plex(self.read(table), entry_size)
        self.budget.hold_nodes(plex.count)
        return plex

    def upgraded(self, changes: bytes) -> bytes:
        """A list of property changes, in the form of Word 97."""
        if not self.is_word_6:
            return changes
        from unpress.readers.office.doc.word_6 import upgraded

        return upgraded(changes)

    def data_stream(self) -> bytes:
        """Pictures, form fields and long lists of properties. It is large, so it is read when first needed."""
        if self.data is None:
            self.data = self.storage.read("Data")
        return self.data

    def main_stream(self) -> bytes:
        return self.main
