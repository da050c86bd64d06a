"""OLE compound files ([MS-CFB]), read by olefile behind checks on the sizes that it would believe."""

import io
import struct
from typing import Any, Final

import olefile

from unpress.model.errors import DamagedFileError
from unpress.runtime.budget import Budget
from unpress.runtime.context import Context
from unpress.sources.containers.ole_chains import read_chain
from unpress.sources.containers.ole_directory import Directory, Entry

SIGNATURE: Final = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
HEADER_SIZE: Final = 512
MINI_STREAM_CUTOFF: Final = 4096
SECTOR_SHIFTS: Final = (9, 12)
MINI_SECTOR_SHIFT: Final = 6
SPARE_TABLE_SECTORS: Final = 1024  # enough for 64 MiB, which a file that is cut off may still claim


class _Stream(io.BytesIO):
    @property
    def size(self) -> int:
        return len(self.getvalue())


class _BoundedOle(olefile.OleFileIO):  # type: ignore[type-arg]
    """No stream is longer than the file, a file that is cut off still opens, and the budget sees the work."""

    fp: io.BytesIO
    sectorsize: int
    fat: Any
    minifat: Any
    root: Any

    def __init__(self, data: bytes, budget: Budget) -> None:
        self.data = data
        self.mini_store: bytes | None = None
        self.budget = budget
        super().__init__(io.BytesIO(data))

    def stream(self, start: int, size: int, is_mini: bool = False) -> bytes:
        if not is_mini:
            return read_chain(self.data, self.sectorsize, self.sectorsize, self.fat, start, size, self.budget)
        if self.mini_store is None:
            self.loadminifat()
            self.mini_store = self.stream(self.root.start, min(self.root.size, len(self.data)))
        return read_chain(self.mini_store, 0, 1 << MINI_SECTOR_SHIFT, self.minifat, start, size, self.budget)

    def _open(self, start: int, size: int = olefile.olefile.UNKNOWN_SIZE, force_FAT: bool = False) -> Any:
        """The library calls this for the table of mini sectors."""
        return _Stream(self.stream(start, min(size, len(self.data))))

    def getsect(self, sect: int) -> bytes:
        self.budget.tick()
        self.fp.seek(self.sectorsize * (sect + 1))
        return self.fp.read(self.sectorsize).ljust(self.sectorsize, b"\xff")

    def loaddirectory(self, sect: int) -> None:
        self.directory = Directory(self.stream(sect, len(self.data)), self.budget)
        self.root = self.directory.root

    def _check_duplicate_stream(self, first_sect: int, minifat: bool = False) -> None:
        """The library's check is quadratic, and only notes a defect."""

    def _raise_defect(self, defect_level: int, message: str, exception_type: Any = OSError) -> None:
        """The library would keep and log every small defect, once for each sector."""
        if defect_level >= olefile.DEFECT_FATAL:
            raise OSError(message)


class Storage:
    """A folder of streams and further storages. Names are matched without regard to case."""

    def __init__(self, file: _BoundedOle, entry: Entry) -> None:
        self.file = file
        self.entries = file.directory.children(entry)

    def read(self, name: str) -> bytes:
        """The stream, as far as it survives; empty if there is none."""
        entry = self.entries.get(name.lower())
        if entry is None or not entry.is_stream or not entry.size:
            return b""
        size = min(entry.size, len(self.file.data))
        try:
            data = self.file.stream(entry.start, size, entry.size < MINI_STREAM_CUTOFF)
        except (OSError, ValueError):
            return b""
        self.file.budget.hold_bytes(len(data))  # many entries may name the same sectors
        return data

    def storage(self, name: str) -> "Storage | None":
        entry = self.entries.get(name.lower())
        return None if entry is None or entry.is_stream else Storage(self.file, entry)


def open_compound(data: bytes, context: Context) -> Storage:
    """The root storage. The context remembers it, so that detection and the reader open the file once."""
    opened = context.container
    if opened is not None and opened[0] is data and isinstance(opened[1], Storage):
        return opened[1]
    _check_header(data)
    try:
        file = _BoundedOle(data, context.budget)
    except (OSError, ValueError, IndexError, struct.error):
        raise DamagedFileError(
            "the OLE container's directory is missing: the file is cut off or damaged"
        ) from None
    root = Storage(file, file.root)
    context.container = (data, root)
    return root


def _check_header(data: bytes) -> None:
    """2.2. Loading the allocation table takes time by the square of the length that the header claims."""
    if len(data) >= HEADER_SIZE:
        shift, mini_shift, table_sectors = struct.unpack_from("<HH10xI", data, 30)
        if shift in SECTOR_SHIFTS and mini_shift == MINI_SECTOR_SHIFT:
            if table_sectors <= (len(data) >> (2 * shift - 2)) + (SPARE_TABLE_SECTORS >> (2 * (shift - 9))):
                return
    raise DamagedFileError("the OLE container's header is damaged")
