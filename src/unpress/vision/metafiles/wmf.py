"""Plays the records of a Windows metafile, by the numbers of [MS-WMF] 2.1.1.1."""

import heapq
import struct
from collections.abc import Iterator
from contextlib import suppress
from struct import unpack_from
from typing import Final

from unpress.runtime.budget import Budget
from unpress.vision.metafiles.device import Brush, Device, Font, brush_of, font_of
from unpress.vision.metafiles.signatures import PLACEABLE, PLACEABLE_SIZE

HEADER_SIZE: Final = 18

POINTS: Final = {0x20B: "window_origin", 0x20C: "window_extent", 0x214: "position"}
SAVE: Final = 0x01E
RESTORE: Final = 0x127
SELECT_OBJECT: Final = 0x12D
SET_TEXT_ALIGN: Final = 0x12E
DELETE_OBJECT: Final = 0x1F0
CREATE_FONT: Final = 0x2FB
CREATE_BRUSH: Final = 0x2FC
CREATIONS: Final = (CREATE_FONT, CREATE_BRUSH, 0x0F7, 0x142, 0x1F9, 0x2FA, 0x6FF)
LINE_TO: Final = 0x213
POLYGON: Final = 0x324
POLYLINE: Final = 0x325
RECTANGLE: Final = 0x41B
TEXT: Final = 0x521
PATTERN_BLIT: Final = 0x61D
SPACED_TEXT: Final = 0xA32
DIB_BLIT: Final = 0x940
DESTINATIONS: Final = {DIB_BLIT: 8, 0xB41: 12, 0xF43: 14}  # of the records with a bitmap: where its height is

HAS_RECTANGLE: Final = 0x06
EQUATION_SIGNS: Final = (b"MathType", b"MT Extra")


def play_wmf(data: bytes, budget: Budget) -> Device:
    """The window that is set first is the frame. A record that is too short is skipped."""
    device = Device((0.0, 0.0, 0.0, 0.0), budget)
    if any(sign in data for sign in EQUATION_SIGNS):  # its signs are drawn font by font, in no useful order
        device.has_other_text = True
        return device
    has_text = any(kind in (TEXT, SPACED_TEXT) for kind, _ in _records(data, budget))
    free: list[int] = []  # a new object takes the lowest free number
    for kind, parameters in _records(data, budget):
        with suppress(struct.error):
            if kind in CREATIONS:
                number = heapq.heappop(free) if free else len(device.objects)
                device.objects[number] = None  # a record that is too short takes its number too
                device.objects[number] = _object_of(kind, parameters)
            elif kind == DELETE_OBJECT:
                if (number := _number(parameters)) in device.objects:
                    del device.objects[number]
                    heapq.heappush(free, number)
            elif not _set_state(kind, parameters, device) and (has_text or kind in DESTINATIONS):
                _draw(kind, parameters, device)
    return device


def _records(data: bytes, budget: Budget) -> Iterator[tuple[int, bytes]]:
    position = HEADER_SIZE + PLACEABLE_SIZE * data.startswith(PLACEABLE)
    while position + 6 <= len(data):
        budget.tick()
        words, kind = unpack_from("<IH", data, position)
        if words < 3:
            break
        yield kind, data[position + 6 : position + 2 * words]
        position += 2 * words


def _object_of(kind: int, parameters: bytes) -> Font | Brush | None:
    if kind == CREATE_BRUSH:
        return brush_of(_number(parameters), parameters[2:5])
    if kind == CREATE_FONT:
        name = parameters[18:50].partition(b"\0")[0].decode("latin-1")
        return font_of(name, unpack_from("<5hB2xB", parameters))
    return None


def _set_state(kind: int, parameters: bytes, device: Device) -> bool:
    """False if the record is of another kind."""
    if kind in POINTS:
        y, x = unpack_from("<2h", parameters)
        setattr(device.state, POINTS[kind], (x, y))
        if POINTS[kind] == "window_extent" and not device.frame[2]:
            device.state.viewport_extent = (abs(x), abs(y))
            device.frame = (0.0, 0.0, float(abs(x)), float(abs(y)))
    elif kind == SET_TEXT_ALIGN:
        device.state.alignment = _number(parameters)
    elif kind == SAVE:
        device.save()
    elif kind == RESTORE:
        device.restore(_number(parameters))
    elif kind == SELECT_OBJECT:
        device.select(_number(parameters))
    else:
        return False
    return True


def _draw(kind: int, parameters: bytes, device: Device) -> None:
    """Most records give their parameters last first."""
    if kind == LINE_TO:
        device.line_to(*unpack_from("<2h", parameters)[::-1])
    elif kind == RECTANGLE:
        device.rectangle(*unpack_from("<4h", parameters)[::-1])
    elif kind in (POLYGON, POLYLINE):
        device.polyline(unpack_from(f"<{2 * _number(parameters)}h", parameters, 2), kind == POLYGON)
    elif kind == PATTERN_BLIT or (kind == DIB_BLIT and len(parameters) == 18):
        height, width, top, left = unpack_from("<4h", parameters, 4 if kind == PATTERN_BLIT else 10)
        device.fill(left, top, left + width, top + height)
    elif kind in DESTINATIONS:
        height, width, top, left = unpack_from("<4h", parameters, DESTINATIONS[kind])
        device.bitmap(left, top, width, height, parameters[DESTINATIONS[kind] + 8 :])
    elif kind == TEXT:
        count = _number(parameters)
        y, x = unpack_from("<2h", parameters, 2 + count + count % 2)
        device.text(x, y, device.state.font.decode(parameters[2 : 2 + count]), ())
    elif kind == SPACED_TEXT:
        y, x, count, options = unpack_from("<2h2H", parameters)
        start = 16 if options & HAS_RECTANGLE else 8
        end = start + count + count % 2
        advances = unpack_from(f"<{count}h", parameters, end) if len(parameters) >= end + 2 * count else ()
        device.text(x, y, device.state.font.decode(parameters[start : start + count]), advances)


def _number(parameters: bytes) -> int:
    return int(unpack_from("<h", parameters)[0])
