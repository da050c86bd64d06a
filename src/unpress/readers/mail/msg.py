"""Outlook's MSG files ([MS-OXMSG]): the streams and storages of an OLE container, to MAPI properties."""

import re
import struct
from typing import Final

from unpress.model.content import Content
from unpress.readers.mail.mapi import ATTACHMENT_DATA, BINARY, FIRST_NAMED_ID, NAMED, MapiObject, read_message
from unpress.runtime.context import Context
from unpress.sources.containers.ole import Storage, open_compound

PROPERTIES: Final = "__properties_version1.0"
VALUE_STREAM: Final = re.compile(r"__substg1\.0_([0-9a-f]{4})([0-9a-f]{4})")
EMBEDDED: Final = "__substg1.0_3701000d"
OBJECT_STREAMS: Final = ("package", "contents")  # where an OLE object keeps an OOXML file, a PDF or a picture
# Bytes before the fixed-size values in the stream of properties (2.4.1)
TOP_HEADER: Final = 32
EMBEDDED_HEADER: Final = 24
CHILD_HEADER: Final = 8
FIXED_TYPES: Final = (0x0002, 0x0003, 0x000B, 0x0014, 0x0040)


def read(data: bytes, context: Context) -> Content:
    root = open_compound(data, context)
    return read_message(_object(root, TOP_HEADER, _long_ids(root), context, 0), context)


def _records(layout: str, data: bytes) -> list[tuple[int, ...]]:
    return list(struct.iter_unpack(layout, data[: len(data) - len(data) % struct.calcsize(layout)]))


def _long_ids(root: Storage) -> dict[int, int]:
    """For each id that this file gives to a property named by number, that number (2.2.3.1.2)."""
    names = root.storage("__nameid_version1.0")
    entries = _records("<IHH", names.read("__substg1.0_00030102")[: 8 * FIRST_NAMED_ID]) if names else []
    return {FIRST_NAMED_ID + index: NAMED + number for number, kind, index in entries if not kind & 1}


def _object(
    storage: Storage, header: int, long_ids: dict[int, int], context: Context, depth: int
) -> MapiObject:
    context.budget.check_depth(depth)
    found = MapiObject()
    fixed = storage.read(PROPERTIES)[header:]
    context.budget.hold_nodes(len(fixed) // 16)
    for kind, key, value in _records("<HH4xQ", fixed):
        if kind in FIXED_TYPES:
            found.values[long_ids.get(key, key)] = (kind, value.to_bytes(8, "little"))
    for name in sorted(storage.entries):
        context.budget.tick()
        child = storage.storage(name)
        if child is None:
            if tag := VALUE_STREAM.fullmatch(name):
                key = int(tag[1], 16)
                found.values[long_ids.get(key, key)] = (int(tag[2], 16), storage.read(name))
        elif name.startswith("__recip_"):
            found.recipients.append(_object(child, CHILD_HEADER, long_ids, context, depth + 1))
        elif name.startswith("__attach_"):
            found.attachments.append(_object(child, CHILD_HEADER, long_ids, context, depth + 1))
        elif name == EMBEDDED and PROPERTIES in child.entries:
            found.embedded = _object(child, EMBEDDED_HEADER, long_ids, context, depth + 1)
        elif name == EMBEDDED and (data := b"".join(map(child.read, OBJECT_STREAMS))):
            found.values[ATTACHMENT_DATA] = (BINARY, data)
    return found
