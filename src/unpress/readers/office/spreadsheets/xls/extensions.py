"""Excel 2007 and later save a format's true colours in an XFExt record ([MS-XLS] 2.4.355).

The format itself has the nearest ones of the palette, which may make two colours look like one.
"""

from typing import Final

from unpress.model.colors import WHITE
from unpress.readers.office.binary.numbers import Cursor

COLORS: Final = (4, 13)  # of the fill and the text
GRADIENT: Final = 6
BY_VALUE: Final = 2
BY_THEME: Final = 3
THEME_WHITE: Final = 0


def changes_color(extensions: dict[int, bytes], index: int) -> bool:
    """Whether a format's true colours may differ from the palette's. White is the same in any palette."""
    data = extensions.get(index, b"")
    record = Cursor(data, 0, len(data))
    for _ in range(min(record.integer(2), record.left() // 4)):
        start = record.position
        kind, size = record.integer(2), record.integer(2)
        source, tint, color = record.integer(2), record.integer(2), record.color()
        is_white = not tint and color == (WHITE if source == BY_VALUE else THEME_WHITE)
        if kind == GRADIENT or (kind in COLORS and source in (BY_VALUE, BY_THEME) and not is_white):
            return True
        record.position = start + max(size, 4)
    return False
