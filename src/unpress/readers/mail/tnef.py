"""winmail.dat ([MS-OXTNEF]): a stream of attributes, to MAPI properties."""

import struct
from datetime import datetime
from typing import Final

from unpress.model.content import Content
from unpress.readers.mail import mapi
from unpress.readers.mail.mapi import BINARY, OBJECT, STRING, STRING_8, TIME, MapiObject, read_message
from unpress.runtime.budget import Budget
from unpress.runtime.context import Context

HEADER_SIZE: Final = 6
ATTACHMENT_LEVEL: Final = 2
# Attributes (2.1.3.3), by the low half of their ids
SENT_DATE: Final = 0x8005
NEW_ATTACHMENT: Final = 0x9002
MESSAGE_PROPERTIES: Final = 0x9003
RECIPIENT_TABLE: Final = 0x9004
ATTACHMENT_PROPERTIES: Final = 0x9005
PLAIN_ATTRIBUTES: Final = {  # the property that each stands for, and its type
    0x8004: (mapi.SUBJECT, STRING_8),
    0x8008: (mapi.MESSAGE_CLASS, STRING_8),
    0x800C: (mapi.BODY, STRING_8),
    0x800F: (mapi.ATTACHMENT_DATA, BINARY),
    0x8010: (mapi.FILE_NAME, STRING_8),
    0x9007: (mapi.MESSAGE_CODE_PAGE, BINARY),
}
MULTIPLE: Final = 0x1000
GUID_SIZE: Final = 16
VALUE_SIZES: Final = {1: 4, 2: 4, 3: 4, 4: 4, 5: 8, 6: 8, 7: 8, 0x0A: 4, 0x0B: 4, 0x14: 8, TIME: 8, 0x48: 16}


class _Cursor:
    """Raises EOFError past the end."""

    def __init__(self, data: bytes, position: int = 0) -> None:
        self.data = data
        self.position = position

    def take(self, size: int) -> bytes:
        self.position += size
        if self.position > len(self.data):
            raise EOFError
        return self.data[self.position - size : self.position]

    def number(self, size: int = 4) -> int:
        return int.from_bytes(self.take(size), "little")

    def padded(self) -> bytes:
        """A length, that many bytes, and padding to a multiple of four."""
        value = self.take(self.number())
        self.position += -len(value) % 4
        return value


def read(data: bytes, context: Context) -> Content:
    message, cursor = MapiObject(), _Cursor(data, HEADER_SIZE)
    context.budget.hold_bytes(len(data))
    # Mail servers sometimes add a line end.
    while len(data) - cursor.position > 2:
        context.budget.tick()
        try:
            level, attribute = cursor.number(1), cursor.number() & 0xFFFF
            value = cursor.take(cursor.number())
            cursor.position += 2  # a checksum
            _apply(level, attribute, value, message, context.budget)
        except EOFError:
            context.warn("truncated_file", "the message is cut off or damaged")
    return read_message(message, context)


def _apply(level: int, attribute: int, value: bytes, message: MapiObject, budget: Budget) -> None:
    if attribute == NEW_ATTACHMENT:
        budget.hold_blocks(1)
        message.attachments.append(MapiObject())
    owner = message.attachments[-1] if level == ATTACHMENT_LEVEL and message.attachments else message
    cursor = _Cursor(value)
    if attribute in PLAIN_ATTRIBUTES:
        key, kind = PLAIN_ATTRIBUTES[attribute]
        owner.values.setdefault(key, (kind, value))
    elif attribute == SENT_DATE:
        owner.values.setdefault(mapi.SUBMIT_TIME, (TIME, _file_time(cursor.take(12))))
    elif attribute in (MESSAGE_PROPERTIES, ATTACHMENT_PROPERTIES):
        _read_properties(cursor, owner, budget)
    elif attribute == RECIPIENT_TABLE:
        for _ in range(cursor.number()):
            budget.hold_blocks(1)
            message.recipients.append(MapiObject())
            _read_properties(cursor, message.recipients[-1], budget)


def _file_time(date: bytes) -> bytes:
    try:
        since = datetime(*struct.unpack("<6H", date)) - datetime(1601, 1, 1)
    except ValueError:
        return b""
    return max(0, int(since.total_seconds()) * 10_000_000).to_bytes(8, "little")


def _read_properties(cursor: _Cursor, owner: MapiObject, budget: Budget) -> None:
    """2.1.3.4. Of a property with several values, the first is kept."""
    for _ in range(cursor.number()):
        budget.hold_nodes(1)
        kind, key = cursor.number(2), cursor.number(2)
        if key >= mapi.FIRST_NAMED_ID:
            cursor.take(GUID_SIZE)
            if cursor.number():
                cursor.padded()  # a name in words, which none of ours has
            else:
                key = mapi.NAMED + cursor.number()
        single = kind & ~MULTIPLE
        has_length = single in (STRING_8, STRING, BINARY, OBJECT)
        if not has_length and single not in VALUE_SIZES:
            raise EOFError  # the rest cannot be found without this value's size
        for index in range(cursor.number() if has_length or kind & MULTIPLE else 1):
            budget.tick()
            value = cursor.padded() if has_length else cursor.take(VALUE_SIZES[single])
            if index == 0:
                # After its interface's id, an object is a file: a winmail.dat, or an OLE container.
                owner.values[key] = (single, value[GUID_SIZE:] if single == OBJECT else value)
