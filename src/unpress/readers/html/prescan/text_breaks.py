"""Keeps lexbor's text nodes short.

Text that follows an ignored tag, or that strays in a table, joins an earlier node. lexbor copies that node each
time and keeps the copies: 200 KB took 200 MB. Which texts join depends on all the rules of parsing, so a large
page gets a break after about every kilobyte of text. Where exactly follows from a hash of the page, which
cannot then be written to steer around them.
"""

from typing import Final, final

from mypy_extensions import i64

BREAK_TAG: Final = "wbr"
# In a table, the parser moves the element out along with words, and the comment stays behind with blanks.
BREAK: Final = b"<wbr/><!---->"
HARMLESS_COPIES: Final = 1 << 28  # tags times bytes of text, which is twice the most that can be copied
LONG_TEXT: Final = 1 << 16
LONGEST_STRETCH: Final = 2048
TEXT_WEIGHT: Final = 64  # in bytes, beside its own
MODULUS: Final = (1 << 31) - 1  # of Park and Miller's generator
MULTIPLIER: Final = 48271


@final
class TextBreaks:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.tags: i64 = 0
        self.size: i64 = 0
        self.state: i64 = 0
        self.stretch_left: i64 = 0

    def follows(self, length: i64) -> bool:
        """Asked at each tag: whether a break follows the text before it, which has this length."""
        self.tags += 1
        self.size += length
        if not length or (self.tags * self.size < HARMLESS_COPIES and length < LONG_TEXT):
            return False
        self.stretch_left -= length + TEXT_WEIGHT
        if self.stretch_left > 0:
            return False
        if not self.state:
            import hashlib

            self.state = int.from_bytes(hashlib.sha256(self.data).digest()[:4], "big") % (MODULUS - 1) + 1
        self.state = self.state * MULTIPLIER % MODULUS
        self.stretch_left = self.state % LONGEST_STRETCH
        return True
