"""Python's codec for a Windows code page, or for the character set that a font declares."""

import codecs
from typing import Final

WESTERN: Final = "cp1252"
SYMBOL_CHARSET: Final = 2
CODE_PAGES: Final = {  # by character set. Those that are missing take the document's.
    0: 1252,
    77: 10000,
    78: 932,
    79: 949,
    80: 936,
    81: 950,
    85: 10006,
    86: 10081,
    88: 10029,
    89: 10007,
    128: 932,
    129: 949,
    130: 1361,
    134: 936,
    136: 950,
    161: 1253,
    162: 1254,
    163: 1258,
    177: 1255,
    178: 1256,
    186: 1257,
    204: 1251,
    222: 874,
    238: 1250,
    254: 437,
    255: 850,
}
CODECS: Final = {  # where Python has no codec named "cp" and the number, or a poorer one
    708: "iso8859-6",
    936: "gb18030",
    1200: "utf-16-le",
    1201: "utf-16-be",
    10000: "mac-roman",
    10006: "mac-greek",
    10007: "mac-cyrillic",
    10029: "mac-latin2",
    10081: "mac-turkish",
    20866: "koi8-r",
    21866: "koi8-u",
    **{28590 + part: f"iso-8859-{part}" for part in range(1, 17) if part != 12},
    **dict.fromkeys([50220, 50221, 50222], "iso-2022-jp"),
    51932: "euc-jp",
    51949: "euc-kr",
    54936: "gb18030",
    65001: "utf-8",
}


def codec_of_page(page: int, default: str = WESTERN) -> str:
    if page == 1252:
        return WESTERN
    try:
        return CODECS.get(page) or codecs.lookup(f"cp{page % 65536}").name
    except LookupError:
        return default


def codec_of_charset(charset: int, default: str) -> str:
    """A symbol font's codes are kept as they are, for its own table."""
    if charset == SYMBOL_CHARSET:
        return "latin-1"
    return codec_of_page(CODE_PAGES[charset]) if charset in CODE_PAGES else default
