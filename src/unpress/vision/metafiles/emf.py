"""Plays the records of an enhanced metafile, by the numbers of [MS-EMF] 2.1.1."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from struct import unpack_from
from typing import Final

from unpress.model.colors import WHITE
from unpress.pdf.content.plane import Matrix, identity, multiply
from unpress.runtime.budget import Budget
from unpress.vision.metafiles.device import Brush, Device, brush_of, font_of

POINTS: Final = {
    9: "window_extent",
    10: "window_origin",
    11: "viewport_extent",
    12: "viewport_origin",
    27: "position",
}
POLYGONS: Final = {3: "i", 86: "h"}  # with the type of their coordinates
POLYLINES: Final = {2: "i", 4: "i", 85: "h", 87: "h", 88: "h"}
SET_MAP_MODE: Final = 17
SET_TEXT_ALIGN: Final = 22
SAVE: Final = 33
RESTORE: Final = 34
SET_WORLD: Final = 35
MODIFY_WORLD: Final = 36
SELECT_OBJECT: Final = 37
CREATE_BRUSH: Final = 39
DELETE_OBJECT: Final = 40
RECTANGLE: Final = 43
LINE_TO: Final = 54
COMMENT: Final = 70
BLITS: Final = (76, 77)
STRETCH_DIB: Final = 81
CREATE_FONT: Final = 82
TEXT: Final = 83
WIDE_TEXT: Final = 84
OTHER_TEXT: Final = (96, 97, 108)
ALWAYS_PLAYED: Final = (*BLITS, STRETCH_DIB, *OTHER_TEXT)

ISOTROPIC: Final = 7
IDENTITY: Final = 1
LEFT_MULTIPLY: Final = 2
RIGHT_MULTIPLY: Final = 3
GLYPH_INDEXES: Final = 0x10
NO_RECTANGLE: Final = 0x100
VERTICAL_ADVANCES: Final = 0x2000
STOCK_BRUSHES: Final = {0x80000000: Brush(WHITE), 0x80000004: Brush(0), 0x80000005: Brush(None)}
PLUS_TEXT: Final = (0x401C, 0x4036)  # [MS-EMFPLUS] DrawString and DrawDriverString


def play_emf(data: bytes, budget: Budget) -> Device:
    """A record that is too short is skipped, and so are the shapes of a picture without text."""
    left, top, right, bottom = unpack_from("<4i", data, 24)  # hundredths of a millimetre
    pixels_across, pixels_down, width, height = unpack_from("<4i", data, 72)
    across, down = pixels_across / (100 * width or 1), pixels_down / (100 * height or 1)
    device = Device((left * across, top * down, right * across, bottom * down), budget)
    device.state.is_scaled = False
    device.objects |= STOCK_BRUSHES
    has_plus_text = False
    has_text = any(kind in (TEXT, WIDE_TEXT) for kind, _ in _records(data, budget))
    for kind, record in _records(data, budget):
        with suppress(struct.error):
            if kind == COMMENT:
                has_plus_text = has_plus_text or _has_plus_text(record, budget)
            elif not _set_state(kind, record, device) and (has_text or kind in ALWAYS_PLAYED):
                _draw(kind, record, device)
    device.has_other_text |= has_plus_text and not device.texts
    return device


def _records(data: bytes, budget: Budget) -> Iterator[tuple[int, bytes]]:
    position = 0
    while position + 8 <= len(data):
        budget.tick()
        kind, size = unpack_from("<II", data, position)
        if size < 8:
            break
        yield kind, data[position : position + size]
        position += size


def _set_state(kind: int, record: bytes, device: Device) -> bool:
    """False if the record is of another kind."""
    state = device.state
    if kind in POINTS:
        setattr(state, POINTS[kind], unpack_from("<2i", record, 8))
    elif kind == SET_MAP_MODE:
        state.is_scaled = _number(record) >= ISOTROPIC
    elif kind == SET_TEXT_ALIGN:
        state.alignment = _number(record)
    elif kind == SAVE:
        device.save()
    elif kind == RESTORE:
        device.restore(unpack_from("<i", record, 8)[0])
    elif kind in (SET_WORLD, MODIFY_WORLD):
        mode = _number(record, 32) if kind == MODIFY_WORLD else 0
        state.world = _modified(state.world, unpack_from("<6f", record, 8), mode)
    elif kind == SELECT_OBJECT:
        device.select(_number(record))
    elif kind == DELETE_OBJECT:
        device.objects.pop(_number(record), None)
    elif kind == CREATE_BRUSH:
        device.objects[_number(record)] = brush_of(_number(record, 12), record[16:19])
    elif kind == CREATE_FONT:
        name = record[40:104].decode("utf-16-le", "replace").partition("\0")[0]
        device.objects[_number(record)] = font_of(name, unpack_from("<5iB2xB", record, 12))
    else:
        return False
    return True


def _draw(kind: int, record: bytes, device: Device) -> None:
    if kind == LINE_TO:
        device.line_to(*unpack_from("<2i", record, 8))
    elif kind == RECTANGLE:
        device.rectangle(*unpack_from("<4i", record, 8))
    elif code := POLYGONS.get(kind) or POLYLINES.get(kind):
        device.polyline(unpack_from(f"<{2 * _number(record, 24)}{code}", record, 28), kind in POLYGONS)
    elif kind in BLITS:
        left, top, width, height = unpack_from("<4i", record, 24)
        if dib := _dib(record, 84):
            device.bitmap(left, top, width, height, dib)
        else:  # how Excel draws gridlines and shading
            device.fill(left, top, left + width, top + height)
    elif kind == STRETCH_DIB:
        (left, top), (width, height) = unpack_from("<2i", record, 24), unpack_from("<2i", record, 72)
        device.bitmap(left, top, width, height, _dib(record, 48))
    elif kind in (TEXT, WIDE_TEXT):
        _draw_text(record, kind == WIDE_TEXT, device)
    elif kind in OTHER_TEXT:
        device.has_other_text = True


def _draw_text(record: bytes, is_wide: bool, device: Device) -> None:
    """[MS-EMF] 2.2.5"""
    x, y, count, start, options = unpack_from("<2i3I", record, 36)
    if options & GLYPH_INDEXES:
        device.has_other_text |= count > 0
        return
    codes = record[start : start + count * (1 + is_wide)]
    text = codes.decode("utf-16-le", "replace") if is_wide else device.state.font.decode(codes)
    step = 2 if options & VERTICAL_ADVANCES else 1
    advances_start = _number(record, 56 if options & NO_RECTANGLE else 72)
    has_advances = 0 < advances_start <= len(record) - 4 * step * count
    advances = unpack_from(f"<{step * count}i", record, advances_start)[::step] if has_advances else ()
    device.text(x, y, text, advances)


def _number(record: bytes, offset: int = 8) -> int:
    return int(unpack_from("<I", record, offset)[0])


def _dib(record: bytes, offset: int) -> bytes:
    header, header_size, bits, bits_size = unpack_from("<4I", record, offset)
    return record[header : header + header_size] + record[bits : bits + bits_size]


def _modified(world: Matrix, given: Matrix, mode: int) -> Matrix:
    if mode == LEFT_MULTIPLY:
        return multiply(given, world)
    if mode == RIGHT_MULTIPLY:
        return multiply(world, given)
    return identity() if mode == IDENTITY else given


def _has_plus_text(comment: bytes, budget: Budget) -> bool:
    position = 16 if comment[12:16] == b"EMF+" else len(comment)
    while position + 8 <= len(comment):
        budget.tick()
        kind, _, size = unpack_from("<HHI", comment, position)
        if kind in PLUS_TEXT:
            return True
        position += max(size, 8)
    return False
