"""Strings that are meant for people (7.9.2.2)."""

from typing import Final

from unpress.pdf.syntax.filters import decode
from unpress.pdf.syntax.objects import STRING_BYTES_PER_NODE, Dictionary

LONGEST_LINE: Final = 1 << 20  # characters of a title, a property or a description
ESCAPE: Final = "\x1b"  # a pair of them encloses a language code
# Where PDFDocEncoding differs from Latin-1 (D.3).
DOCUMENT_ENCODING: Final = str.maketrans(
    bytes([*range(0x18, 0x20), *range(0x80, 0x9F), 0xA0]).decode("latin-1"),
    "˘ˇˆ˙˝˛˚˜•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž€",
)


def as_text(value: object) -> str:
    """The text of a string or a text stream. Empty for anything else."""
    if isinstance(value, Dictionary):
        store = value.source.store
        value = decode(value)
        store.weigh(len(value) // STRING_BYTES_PER_NODE)
    if not isinstance(value, bytes) or value == b"\xfe\xff":
        return ""
    if value[:2] in (b"\xfe\xff", b"\xff\xfe"):
        text = value.decode("utf-16", "ignore")
    elif value.startswith(b"\xef\xbb\xbf"):
        text = value.decode("utf-8-sig", "ignore")
    else:
        return value.decode("latin-1").translate(DOCUMENT_ENCODING).replace("\0", "")
    return "".join(text.split(ESCAPE)[::2]).replace("\0", "")


def as_line(value: object) -> str:
    return " ".join(as_text(value)[:LONGEST_LINE].split())
