"""Splits RTF into braces, known control words and text, and reads small groups as trees."""

from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i64, u8

from unpress.readers.office.rtf.keywords import BREAK, NO_KEYWORD, SETTING, Keyword, keyword_of, with_letter
from unpress.runtime.budget import Budget

END: Final = 0
OPEN: Final = 1
CLOSE: Final = 2
WORD: Final = 3
TEXT: Final = 4  # bytes in the font's code page
UNICODE: Final = 5
BINARY: Final = 6
STAR: Final = 7  # \*, which marks a group that may be ignored

LEFT_BRACE: Final = 123
RIGHT_BRACE: Final = 125
BACKSLASH: Final = 92
APOSTROPHE: Final = 39
SPACE: Final = 32
NO_PARAMETER: Final = 1 << 40
MAX_PARAMETER: Final = 1 << 31
PADDING: Final = b"\0\0\0\0}"  # lets the scanner look ahead, and stops each of its inner loops
SYMBOLS: Final = {ord("~"): "\xa0", ord("_"): "-"}
PARAGRAPH_END: Final = Keyword("par", BREAK)
LETTER_U: Final = ord("u") - 64


def _is_letter(byte: i64) -> bool:
    return ord("a") <= byte | 32 <= ord("z")


def _hex_digit(byte: i64) -> i64:
    if ord("0") <= byte <= ord("9"):
        return byte - ord("0")
    return (byte | 32) - ord("a") + 10 if ord("a") <= byte | 32 <= ord("f") else -1


@final
class Group:
    """A group of a definition: its first word, the parameters of its words, and its own text."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.words: dict[str, int] = {}
        self.pieces: list[bytes | str] = []
        self.children: list[Group] = []
        self.is_binary = False

    def child(self, name: str) -> "Group":
        for child in self.children:
            if child.name == name:
                return child
        return Group("")

    def all(self, name: str) -> "list[Group]":
        return [child for child in self.children if child.name == name]

    def text(self, codec: str) -> str:
        return "".join([one if isinstance(one, str) else one.decode(codec, "replace") for one in self.pieces])


@final
class Scanner:
    """After `next`, a WORD has `keyword` and `parameter`, TEXT and BINARY have `raw`, and UNICODE has `text`."""

    def __init__(self, data: bytes, budget: Budget) -> None:
        self.data = data + PADDING
        self.size: i64 = len(data)
        self.budget = budget
        self.position: i64 = 0
        self.keyword = NO_KEYWORD
        self.parameter: i64 = NO_PARAMETER
        self.raw = b""
        self.text = ""
        self.fallback_size: i64 = 1  # \uc: the characters after each \u, which are for older readers
        self.outer_sizes: list[int] = []
        self.keeps_unknown = False  # whether unknown words are tokens too

    def next(self) -> i64:
        data = self.data
        self.budget.tick()
        while self.position < self.size:
            byte: i64 = data[self.position]
            if byte == BACKSLASH:
                token = self._control()
                if token != END:
                    return token
            elif byte == LEFT_BRACE:
                self.position += 1
                self.outer_sizes.append(self.fallback_size)
                self.budget.check_depth(len(self.outer_sizes))
                return OPEN
            elif byte == RIGHT_BRACE:
                self.position += 1
                self._leave_group()
                return CLOSE
            elif byte < SPACE and byte != ord("\t"):
                self.position += 1
            else:
                return self._text()
        return END

    def _leave_group(self) -> None:
        if self.outer_sizes:
            self.fallback_size = self.outer_sizes.pop()

    def _control(self) -> i64:
        """The token at a backslash, or END for one that means nothing to us."""
        start = self.position
        byte: i64 = self.data[start + 1]
        if not _is_letter(byte):
            return self._symbol(byte)
        keyword = keyword_of(self._word())
        if keyword is NO_KEYWORD:
            if not self.keeps_unknown:
                return END
            keyword = Keyword(self.data[start + 1 : self.position].decode().rstrip("-0123456789 "), SETTING)
        elif keyword.kind == SETTING:
            if keyword.digest == LETTER_U and self.parameter != NO_PARAMETER:
                return self._unicode()
            if keyword.name == "uc":
                self.fallback_size = self.number(1)
                return END
            if keyword.name == "bin":
                start = self.position
                self.position = min(start + max(self.number(0), 0), self.size)
                self.raw = self.data[start : self.position]
                return BINARY
        self.keyword = keyword
        return WORD

    def _symbol(self, byte: i64) -> i64:
        if byte == APOSTROPHE or byte == BACKSLASH or byte == LEFT_BRACE or byte == RIGHT_BRACE:
            return self._text()
        self.position += 2
        if byte == ord("\n") or byte == ord("\r"):
            self.keyword = PARAGRAPH_END
            return WORD
        if byte == ord("*"):
            return STAR
        self.text = SYMBOLS.get(byte, "")
        return UNICODE if self.text else END

    def _word(self) -> i64:
        """Passes over a control word. Returns the digest of its name, and sets `parameter`."""
        data = self.data
        position = self.position + 1
        digest: i64 = 0
        byte: i64 = data[position]
        while _is_letter(byte):
            digest = with_letter(digest, byte)
            position += 1
            byte = data[position]
        is_negative = byte == ord("-") and ord("0") <= i64(data[position + 1]) <= ord("9")
        if is_negative:
            position += 1
            byte = data[position]
        number: i64 = 0 if ord("0") <= byte <= ord("9") else NO_PARAMETER
        while ord("0") <= byte <= ord("9"):
            number = min(number * 10 + byte - ord("0"), MAX_PARAMETER)
            position += 1
            byte = data[position]
        self.parameter = -number if is_negative else number
        self.position = position + 1 if byte == SPACE else position
        return digest

    def number(self, default: i64) -> i64:
        return default if self.parameter == NO_PARAMETER else self.parameter

    def _text(self) -> i64:
        data = self.data
        start = position = self.position
        byte: i64 = data[position]
        while byte >= SPACE and byte != BACKSLASH and byte != LEFT_BRACE and byte != RIGHT_BRACE:
            position += 1
            byte = data[position]
        following: i64 = data[position + 1] if position < self.size else 0
        if byte == LEFT_BRACE or byte == RIGHT_BRACE or (byte == BACKSLASH and _is_letter(following)):
            self.position, self.raw = position, data[start:position]
            return TEXT
        text = BytesWriter()
        text.write(data[start:position])
        self.position = position
        self._escaped_text(text)
        self.raw = text.getvalue()
        return TEXT

    def _escaped_text(self, text: BytesWriter) -> None:
        """Goes on through escapes and line ends, since a character's two bytes may lie on either side of one."""
        data = self.data
        position = self.position
        while position < self.size:
            byte: i64 = data[position]
            if byte == LEFT_BRACE or byte == RIGHT_BRACE:
                break
            if byte == BACKSLASH:
                byte = data[position + 1]
                if byte == APOSTROPHE:
                    high, low = _hex_digit(data[position + 2]), _hex_digit(data[position + 3])
                    position += 2
                    if high >= 0 and low >= 0:
                        text.append(u8(high * 16 + low))
                        position += 2
                    continue
                if byte != BACKSLASH and byte != LEFT_BRACE and byte != RIGHT_BRACE:
                    break
                position += 1
            if byte >= SPACE or byte == ord("\t"):
                text.append(u8(byte))
            position += 1
        self.position = position

    def _unicode(self) -> i64:
        """Joins the \\u words that follow each other, and so both halves of a surrogate pair."""
        data = self.data
        units = BytesWriter()
        while True:
            if 0xFFFF < self.parameter <= 0x10FFFF:
                units.write(chr(self.parameter).encode("utf-16-le"))
            else:
                units.append(u8(self.parameter & 0xFF))
                units.append(u8((self.parameter >> 8) & 0xFF))
            self._skip_fallback()
            start = self.position
            if start >= self.size or i64(data[start]) != BACKSLASH:
                break
            if self._word() != LETTER_U or self.parameter == NO_PARAMETER:
                self.position = start
                break
        self.text = units.getvalue().decode("utf-16-le", "replace")
        return UNICODE

    def _skip_fallback(self) -> None:
        """Some writers leave the fallback out, so a control word is never taken for it."""
        data = self.data
        left = self.fallback_size
        while self.position < self.size:
            byte: i64 = data[self.position]
            if byte == ord("\r") or byte == ord("\n"):
                self.position += 1
                continue
            if left <= 0 or byte == LEFT_BRACE or byte == RIGHT_BRACE:
                return
            if byte == BACKSLASH:
                byte = data[self.position + 1]
                if _is_letter(byte) or byte < SPACE:
                    return
                self.position += 3 if byte == APOSTROPHE else 1
            self.position += 1
            left -= 1

    def skip_group(self) -> None:
        """Passes over the rest of the group that is open."""
        data = self.data
        position, size = self.position, self.size
        depth: i64 = 1
        while position < size:
            byte: i64 = data[position]
            position += 1
            if byte == BACKSLASH:
                if i64(data[position]) == ord("b") and i64(data[position + 1]) == ord("i"):
                    self.position = position - 1
                    is_binary = keyword_of(self._word()).name == "bin"
                    position = self.position + (max(self.number(0), 0) if is_binary else 0)
                else:
                    position += 1
            elif byte == LEFT_BRACE:
                depth += 1
            elif byte == RIGHT_BRACE:
                depth -= 1
                if not depth:
                    break
        self.position = min(position, size)
        self._leave_group()

    def read_group(self, name: str = "") -> Group:
        """The rest of the open group, as a tree. An unknown group that starts with \\* comes out empty."""
        group = Group(name)
        self.budget.hold_nodes(3)
        while True:
            token = self.next()
            if token == WORD:
                group.name = group.name or self.keyword.name
                group.words[self.keyword.name] = self.number(1)
            elif token == TEXT or token == UNICODE or token == BINARY:
                self.budget.hold_nodes(1)
                group.pieces.append(self.text if token == UNICODE else self.raw)
                group.is_binary = group.is_binary or token == BINARY
            elif token == OPEN:
                group.children.append(self.read_group())
            elif token == STAR:
                if not group.name and self.is_at_unknown_word() and not self.keeps_unknown:
                    self.skip_group()
                    return group
            else:
                return group

    def is_at_unknown_word(self) -> bool:
        start = self.position
        while self.position < self.size and i64(self.data[self.position]) <= SPACE:
            self.position += 1
        is_unknown = self.position >= self.size or keyword_of(self._word()) is NO_KEYWORD
        self.position = start
        return is_unknown
