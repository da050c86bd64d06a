"""The title, author and dates of a DOC, PPT or XLS file."""

from datetime import datetime, timedelta
from typing import Final

from unpress.readers.office.binary.numbers import u16, u32
from unpress.sources.code_pages import WESTERN, codec_of_page

PROPERTIES: Final = {2: "title", 3: "subject", 4: "author", 5: "keywords", 6: "description", 18: "creator"}
TIMES: Final = {12: "created", 13: "modified"}
CODE_PAGE: Final = 1
MAX_PROPERTIES: Final = 64
MAX_TEXT_SIZE: Final = 1 << 16
STRING: Final = 0x1E
FILE_TIME: Final = 0x40
FIRST_FILE_TIME: Final = datetime(1601, 1, 1)
LAST_FILE_TIME: Final = 2_600_000_000 * 10**9  # about the year 9800


def read_properties(stream: bytes) -> dict[str, str]:
    """The SummaryInformation property set ([MS-OLEPS] 2.21), as far as it is whole."""
    found: dict[str, str] = {}
    encoding = WESTERN
    start = u32(stream, 44)
    entries = range(start + 8, start + 8 + 8 * min(u32(stream, start + 4), MAX_PROPERTIES), 8)
    for entry in entries:
        if u32(stream, entry) == CODE_PAGE:
            encoding = codec_of_page(u16(stream, start + u32(stream, entry + 4) + 4))
    for entry in entries:
        id, value = u32(stream, entry), start + u32(stream, entry + 4) + 4
        if id in PROPERTIES and u16(stream, value - 4) == STRING:
            raw = stream[value + 4 : value + 4 + min(u32(stream, value), MAX_TEXT_SIZE)]
            is_plain = raw.isascii() and encoding == WESTERN
            text = raw.decode() if is_plain else raw.decode(encoding, "replace")
            found[PROPERTIES[id]] = text.partition("\0")[0]
        elif id in TIMES and u16(stream, value - 4) == FILE_TIME:
            found[TIMES[id]] = _iso_time(int.from_bytes(stream[value : value + 8], "little"))
    return found


def _iso_time(ticks: int) -> str:
    if not 0 < ticks < LAST_FILE_TIME:
        return ""
    return (FIRST_FILE_TIME + timedelta(0, ticks // 10**7)).isoformat() + "Z"
