"""Bounded ZIP. Entries are charged when the archive opens, and bytes as they really inflate, at each read.

Names are matched without regard to case or the kind of slash, and never touch the file system. An archive
that has lost its directory is read from its entries' own headers, with a warning.
"""

import zlib
from typing import Final, final

import deflate
from librt.strings import read_u16_le, read_u32_le
from mypy_extensions import i64

from unpress.model.errors import DamagedFileError, UnsupportedFormatError
from unpress.runtime.context import Context

LOCAL_HEADER: Final = b"PK\x03\x04"
DIRECTORY_END: Final = b"PK\x05\x06"
DIRECTORY_END_64: Final = b"PK\x06\x06"
DIRECTORY_SIGNATURE: Final = 0x02014B50
LOCAL_SIGNATURE: Final = 0x04034B50
LOCAL_SIZE: Final = 30
DIRECTORY_SIZE: Final = 46
IN_ZIP64_FIELD: Final = 0xFFFFFFFF
ENCRYPTED: Final = 1
SIZES_FOLLOW: Final = 8
STORED: Final = 0
DEFLATED: Final = 8
UNKNOWN: Final = -1
WRONG_CHECKSUM: Final = "the checksum is wrong, so the text may be too"
BEST_RATIO: Final = 1032  # deflate cannot pack tighter
STEP: Final = 16 * 1024  # of packed bytes, so at most 16 MiB inflate between two charges
# The most packed bytes that libdeflate gets: it never pauses, and a flood of empty blocks is slow.
ONE_CALL: Final = 8 * 1024 * 1024
LARGE: Final = 32 * 1024 * 1024  # up to this size, an entry comes in one piece


def u16(data: bytes, position: i64) -> i64:
    return i64(read_u16_le(data, position))


def u32(data: bytes, position: i64) -> i64:
    return i64(read_u32_le(data, position))


def _u64(data: bytes, position: i64) -> i64:
    return u32(data, position) + ((u32(data, position + 4) & 0xFFFF) << 32)


def _decoded(name: bytes) -> str:
    """APPNOTE appendix D says code page 437 unless a flag is set, but macOS writes UTF-8 without it."""
    try:
        return name.decode()
    except UnicodeDecodeError:
        return name.decode("cp437")


def _key(name: str) -> str:
    return name.replace("\\", "/").lstrip("/").lower()


@final
class Entry:
    def __init__(self, data: bytes, fields: i64, name: str, offset: i64) -> None:
        """`fields` is the position of the flags, from which both kinds of header agree."""
        self.name = name
        self.offset = offset
        self.flags = u16(data, fields)
        self.method = u16(data, fields + 2)
        self.time = u16(data, fields + 4)
        self.checksum = u32(data, fields + 8)
        self.packed_size = u32(data, fields + 12)
        self.size = u32(data, fields + 16)

    def read_zip64_field(self, data: bytes, position: i64, end: i64) -> None:
        while position + 4 <= end and u16(data, position) != 1:
            position += 4 + u16(data, position + 2)
        position += 4
        if self.size == IN_ZIP64_FIELD and position + 8 <= end:
            self.size = _u64(data, position)
            position += 8
        if self.packed_size == IN_ZIP64_FIELD and position + 8 <= end:
            self.packed_size = _u64(data, position)
            position += 8
        if self.offset == IN_ZIP64_FIELD and position + 8 <= end:
            self.offset = _u64(data, position)


@final
class Inflater:
    """A deflated stream, whatever size it claims."""

    def __init__(
        self, name: str, packed: memoryview, checksum: i64, context: Context, step: int = STEP
    ) -> None:
        self.step = step
        self.name = name
        self.packed = packed
        self.checksum = checksum
        self.context = context
        self.stream = zlib.decompressobj(-zlib.MAX_WBITS)
        self.position = 0
        self.size = 0
        self.found_checksum = 0

    def next(self) -> bytes:
        """Empty at the end."""
        piece = b""
        while not piece and self.position < len(self.packed) and not self.stream.eof:
            self.context.budget.check()
            try:
                piece = self.stream.decompress(self.packed[self.position : self.position + self.step])
                self.position += self.step
            except zlib.error:
                self.position = len(self.packed)
            self.size += len(piece)
            self.context.budget.charge_inflated(len(piece), self.size)
            self.found_checksum = zlib.crc32(piece, self.found_checksum)
            if self.stream.eof and self.checksum != UNKNOWN and self.checksum != self.found_checksum:
                self.context.warn("repaired_file", WRONG_CHECKSUM, part=self.name)
            elif self.size and self.position >= len(self.packed) and not self.stream.eof:
                self.context.warn("truncated_file", "the part is cut off or damaged", part=self.name)
        return piece

    def rest(self) -> bytes:
        pieces: list[bytes] = []
        start = self.size
        while piece := self.next():
            pieces.append(piece)
            self.context.budget.expect_bytes(2 * (self.size - start))
        return b"".join(pieces)


@final
class Archive:
    def __init__(self, data: bytes, context: Context) -> None:
        self.data = data
        self.context = context
        self.budget = context.budget
        self.entries: dict[str, Entry] = {}
        self.members: list[Entry] = []  # in order, those too whose names differ only in case
        charged = self.budget.archive_entries
        self.intact = self._read_directory()
        if not self.intact:
            self.budget.archive_entries = charged
            self.entries.clear()
            self.members.clear()
            self._read_local_headers()
            if not self.entries:
                raise DamagedFileError("the file is not a readable ZIP archive")
            context.warn("repaired_file", "the ZIP directory is missing or damaged")

    def names(self) -> list[str]:
        return [entry.name for entry in self.entries.values()]

    def has(self, name: str) -> bool:
        return _key(name) in self.entries

    def read(self, name: str) -> bytes:
        """Raises DamagedFileError if the entry is missing, or nothing of it survives."""
        entry = self.entries.get(_key(name))
        if entry is None:
            raise DamagedFileError(f"{name} is missing from the archive")
        return self.read_entry(entry)

    def read_entry(self, entry: Entry) -> bytes:
        name = entry.name
        packed = self._plain(entry)
        if entry.method == STORED:
            self.budget.charge_inflated(len(packed), len(packed))
            content = bytes(packed)
        elif entry.method == DEFLATED:
            content = self._inflate(entry, packed)
        else:
            raise DamagedFileError(f"{name} uses compression method {entry.method}; pack it with deflate")
        if entry.checksum != UNKNOWN and deflate.crc32(content) != entry.checksum:
            if not content:
                raise DamagedFileError(f"{name} is damaged")
            self.context.warn("repaired_file", WRONG_CHECKSUM, part=name)
        return content

    def pieces(self, name: str) -> "Inflater | None":
        """For a large entry, what gives it a piece at a time."""
        entry = self.entries.get(_key(name))
        if entry is None or entry.method != DEFLATED or entry.size <= LARGE:
            return None
        return Inflater(name, self._plain(entry), entry.checksum, self.context)

    def _plain(self, entry: Entry) -> memoryview:
        if entry.flags & ENCRYPTED:
            raise UnsupportedFormatError("the ZIP archive itself is encrypted; unpack it first")
        return self.packed(entry)

    def packed(self, entry: Entry) -> memoryview:
        name = entry.name
        data = self.data
        if entry.offset + LOCAL_SIZE > len(data) or u32(data, entry.offset) != LOCAL_SIGNATURE:
            raise DamagedFileError(f"{name} is damaged")
        self.budget.check()
        start = entry.offset + LOCAL_SIZE + u16(data, entry.offset + 26) + u16(data, entry.offset + 28)
        return memoryview(data)[start : start + entry.packed_size]

    def _inflate(self, entry: Entry, packed: memoryview) -> bytes:
        budget = self.budget
        limits = budget.limits
        room = min(limits.max_archive_entry_size, limits.max_archive_total_size - budget.archive_size)
        if 0 < entry.size <= min(room, len(packed) * BEST_RATIO) and len(packed) <= ONE_CALL:
            budget.expect_bytes(2 * entry.size)
            try:
                content = bytes(deflate.deflate_decompress(packed, entry.size))
            except deflate.DeflateError:
                pass  # damaged, or larger than it says
            else:
                budget.charge_inflated(len(content), len(content))
                return content
        return Inflater(entry.name, packed, UNKNOWN, self.context).rest()

    def _add(self, fields: i64, name_start: i64, offset: i64) -> Entry:
        data = self.data
        self.budget.tick()
        self.budget.charge_entries(1)
        name_end = name_start + u16(data, fields + 20)
        entry = Entry(data, fields, _decoded(data[name_start:name_end]), offset)
        entry.read_zip64_field(data, name_end, min(name_end + u16(data, fields + 22), i64(len(data))))
        self.entries[_key(entry.name)] = entry
        self.members.append(entry)
        return entry

    def _read_directory(self) -> bool:
        data = self.data
        end: i64 = data.rfind(DIRECTORY_END)
        if end < 0 or end + 22 > len(data):
            return False
        size = u32(data, end + 12)
        position = u32(data, end + 16)
        end_64: i64 = data.rfind(DIRECTORY_END_64, max(0, int(end) - 128), end)
        if 0 <= end_64 <= end - 56:
            size = _u64(data, end_64 + 40)
            position = _u64(data, end_64 + 48)
        stop = position + size
        if stop > end:
            return False
        while position < stop:
            if position + DIRECTORY_SIZE > stop or u32(data, position) != DIRECTORY_SIGNATURE:
                return False
            self._add(position + 8, position + DIRECTORY_SIZE, u32(data, position + 42))
            sizes = u16(data, position + 28) + u16(data, position + 30) + u16(data, position + 32)
            position += DIRECTORY_SIZE + sizes  # of the name, the extra field and the comment
        return bool(self.entries) or not data.startswith(LOCAL_HEADER)

    def _read_local_headers(self) -> None:
        data = self.data
        position: i64 = data.find(LOCAL_HEADER)
        while 0 <= position <= len(data) - LOCAL_SIZE:
            entry = self._add(position + 6, position + LOCAL_SIZE, position)
            start = position + LOCAL_SIZE + u16(data, position + 26) + u16(data, position + 28)
            if entry.flags & SIZES_FOLLOW:
                position = data.find(LOCAL_HEADER, start)
                entry.checksum = UNKNOWN
                # A deflated stream marks its own end.
                ends_there = entry.method == STORED and position >= 0
                entry.packed_size = position - start if ends_there else len(data)
            else:
                position = data.find(LOCAL_HEADER, start + entry.packed_size)
