"""Puts streams into a new OLE compound file ([MS-CFB]), since msoffcrypto-tool checks no size or chain."""

import struct
from typing import Final

from unpress.model.errors import UnsupportedFormatError
from unpress.sources.containers.ole import HEADER_SIZE, MINI_STREAM_CUTOFF, SIGNATURE
from unpress.sources.containers.ole_directory import STREAM

SECTOR_SHIFT: Final = 12
SECTOR_SIZE: Final = 1 << SECTOR_SHIFT
MAX_TABLE_SECTORS: Final = 109  # that the header itself can list
ROOT: Final = 5
TABLE_SECTOR: Final = 0xFFFFFFFD
END_OF_CHAIN: Final = 0xFFFFFFFE
NONE: Final = 0xFFFFFFFF


def compound_of(streams: dict[str, bytes]) -> bytes:
    """The directory, the streams and the allocation table. A short stream gets zeros, so none is a mini stream."""
    table = [END_OF_CHAIN]
    entries = [_entry("Root Entry", ROOT, NONE, 1, END_OF_CHAIN, 0)]
    sectors: list[bytes] = []
    for number, (name, data) in enumerate(streams.items(), 1):
        size = len(data) if len(data) >= MINI_STREAM_CUTOFF else len(data) + MINI_STREAM_CUTOFF
        count = -(-size // SECTOR_SIZE)
        following = number + 1 if number < len(streams) else NONE
        entries.append(_entry(name, STREAM, following, NONE, len(table), size))
        table += [*range(len(table) + 1, len(table) + count), END_OF_CHAIN]
        sectors += [data, bytes(count * SECTOR_SIZE - len(data))]
    places = range(len(table), len(table) + len(table) // (SECTOR_SIZE // 4 - 1) + 1)
    if len(places) > MAX_TABLE_SECTORS:
        raise UnsupportedFormatError("the file is too large to decrypt; save an unprotected copy")
    table += [TABLE_SECTOR] * len(places)
    allocation = struct.pack(f"<{len(table)}I", *table).ljust(len(places) * SECTOR_SIZE, b"\xff")
    return b"".join([_header(places), b"".join(entries).ljust(SECTOR_SIZE, b"\0"), *sectors, allocation])


def _header(places: range) -> bytes:
    """2.2, for version 4."""
    version = struct.pack("<16x5H6x", 0x3E, 4, 0xFFFE, SECTOR_SHIFT, 6)
    counts = (1, len(places), 0, 0, MINI_STREAM_CUTOFF, END_OF_CHAIN, 0, END_OF_CHAIN, 0, *places)
    header = SIGNATURE + version + struct.pack(f"<{len(counts)}I", *counts)
    return header.ljust(HEADER_SIZE, b"\xff").ljust(SECTOR_SIZE, b"\0")


def _entry(name: str, kind: int, right: int, child: int, start: int, size: int) -> bytes:
    """2.6.1"""
    fields = struct.pack("<HBB3I36xIQ", 2 * len(name) + 2, kind, 1, NONE, right, child, start, size)
    return name.encode("utf-16-le").ljust(64, b"\0") + fields
