"""CMaps: how a string splits into codes, and each code's CID (9.7.5) or text (9.10.3)."""

from functools import lru_cache
from typing import Final, final

from librt.strings import BytesWriter
from librt.vecs import extend, vec
from mypy_extensions import i64

from unpress.model.limits import Limits
from unpress.pdf.fonts.code_table import MISSING, PAGE_SIZE, CodeTable
from unpress.pdf.fonts.glyph_names import text_of_name
from unpress.pdf.fonts.tables import predefined_cmap_names, predefined_cmap_source
from unpress.pdf.syntax.filters import decode
from unpress.pdf.syntax.objects import Dictionary
from unpress.pdf.syntax.store import Store
from unpress.pdf.syntax.tokens import (
    CLOSE_ARRAY,
    GREATER,
    LESS,
    OPEN_ARRAY,
    OPEN_STRING,
    SLASH,
    byte_at,
    has_word,
    hex_value,
    is_digit,
    read_hex,
    read_literal,
    read_name,
    read_unsigned,
    skip_blanks,
    skip_literal,
    skip_regular,
)
from unpress.runtime.budget import BYTES_PER_NODE, Budget

FIRST_STRING: Final = 0x200000  # values from here on index `CMap.strings`, and lower ones are code points
LONGEST_CODE: Final = 4
LONGEST_TEXT: Final = 512  # bytes, as 9.10.3 has it
MOST_CODE_SPACES: Final = 100
LONGEST_USE_CHAIN: Final = 4
CACHED_CMAPS: Final = 32
SURROGATES: Final = 0xD800 >> 11
LAST_CHARACTER: Final = 0x10FFFF
UTF8: Final = "utf-8"
UTF16: Final = "utf-16-be"
UTF32: Final = "utf-32-be"
# Adobe's CMaps for these encodings map the same characters as those for UTF-16, so they are not shipped.
TRANSCODED_NAMES: Final = {"-UTF8-": UTF8, "-UTF32-": UTF32}
TRANSCODED_SPACES: Final = {
    UTF8: b"begincodespacerange <00><7f> <c080><dfbf> <e08080><efbfbf> <f0808080><f7bfbfbf>",
    UTF32: b"begincodespacerange <00000000><0010ffff>",
}
IDENTITIES: Final = ("Identity-H", "Identity-V")
IDENTITY: Final = b"1 begincodespacerange <0000> <ffff> endcodespacerange 1 begincidrange <0000> <ffff> 0"


@final
class CMap:
    def __init__(self) -> None:
        self.code_spaces = vec[i64]()  # the length, lowest code and highest code of each
        self.cids: Final = CodeTable()
        self.texts: Final = CodeTable()
        self.strings: list[str] = []
        self.base: CMap | None = None
        self.vertical = False
        self.ordering = ""
        self.codec = ""  # if the codes are Unicode themselves
        self.is_unknown = False  # a stand-in for a CMap that is named and not to be had

    def use(self, base: "CMap") -> None:
        self.base = base
        self.code_spaces = extend(vec[i64](), base.code_spaces)
        self.ordering = base.ordering

    def character(self, code: i64) -> str:
        """For a CMap with a `codec`."""
        string = int(code).to_bytes(LONGEST_CODE, "big")
        if self.codec == UTF16 and code <= 0xFFFF:
            string = string[2:]
        return (string.lstrip(b"\0") if self.codec == UTF8 else string).decode(self.codec, "replace")

    def cid(self, code: i64, budget: Budget) -> i64:
        if self.codec and self.codec != UTF16:
            code = int.from_bytes(self.character(code).encode(UTF16)[:LONGEST_CODE], "big")
        cid = self.cids.search(code, budget)
        return self.base.cid(code, budget) if cid == MISSING and self.base is not None else cid

    def text(self, code: i64, budget: Budget) -> str | None:
        value = self.texts.search(code, budget)
        if value == MISSING:
            return self.base.text(code, budget) if self.base is not None else None
        if value >= FIRST_STRING:
            return self.strings[value - FIRST_STRING] if value - FIRST_STRING < len(self.strings) else None
        return chr(value) if value <= LAST_CHARACTER and value >> 11 != SURROGATES else None

    def fixed_length(self) -> i64:
        """The length that all codes have, or 0 if they differ."""
        length: i64 = self.code_spaces[0] if len(self.code_spaces) else 2
        for index in range(0, len(self.code_spaces), 3):
            if self.code_spaces[index] != length:
                return 0
        return length

    def code_length(self, codes: BytesWriter, start: i64) -> i64:
        """By the code space that matches furthest (9.7.6.2, 9.7.6.3)."""
        best_length: i64 = 1
        best_matched: i64 = 0
        index: i64 = 0
        while index < len(self.code_spaces):
            length = self.code_spaces[index]
            matched: i64 = 0
            while matched < length and start + matched < len(codes):
                shift = 8 * (length - 1 - matched)
                byte = i64(codes[start + matched])
                if not self.code_spaces[index + 1] >> shift & 255 <= byte:
                    break
                if not byte <= self.code_spaces[index + 2] >> shift & 255:
                    break
                matched += 1
            if matched == length:
                return length
            if matched > best_matched:
                best_length, best_matched = length, matched
            index += 3
        return best_length


def predefined_cmap(name: str) -> CMap | None:
    for part, codec in TRANSCODED_NAMES.items():
        if part in name:
            return _transcoded(name.replace(part, "-UTF16-", 1), codec)
    return _read_predefined(name) if name in IDENTITIES or name in predefined_cmap_names() else None


def _transcoded(twin: str, codec: str) -> CMap:
    cmap = CMap()
    _Reader(TRANSCODED_SPACES[codec], cmap, Store(Budget(Limits()))).read()
    if twin in predefined_cmap_names():
        cmap.base = _read_predefined(twin)
    cmap.codec = codec
    cmap.vertical = twin.endswith("V")
    return cmap


def stand_in_cmap(name: str) -> CMap:
    """Producers have many names for the identity. Under any other CMap's name, a code is not its CID."""
    cmap = CMap()
    cmap.use(_read_predefined(IDENTITIES[0]))
    cmap.vertical = name.endswith("V")
    cmap.codec = _codec(name)
    cmap.is_unknown = name.endswith(("-H", "-V")) and "ident" not in name.lower()
    return cmap


def _codec(name: str) -> str:
    return UTF16 if "UCS2" in name or "UTF16" in name else ""


@lru_cache(maxsize=CACHED_CMAPS)
def _read_predefined(name: str) -> CMap:
    cmap = CMap()
    source = IDENTITY if name in IDENTITIES else predefined_cmap_source(name)
    _Reader(source, cmap, Store(Budget(Limits()))).read()
    cmap.vertical = name.endswith("V")
    cmap.codec = _codec(name)
    return cmap


def text_weight(text: str) -> i64:
    """In nodes, at four bytes a character."""
    return 1 + 4 * len(text) // BYTES_PER_NODE


def embedded_cmap(stream: Dictionary, depth: i64 = 0) -> CMap:
    cmap = CMap()
    used = stream.get("UseCMap")
    if isinstance(used, Dictionary) and depth < LONGEST_USE_CHAIN:
        cmap.use(embedded_cmap(used, depth + 1))
    elif isinstance(used, str):
        cmap.use(predefined_cmap(used) or CMap())
    cmap.vertical = stream.integer("WMode") == 1
    _Reader(decode(stream), cmap, stream.source.store).read()
    stream.source.store.weigh(cmap.cids.weight() + cmap.texts.weight())
    return cmap


@final
class _Reader:
    """Counts before the `begin` keywords are ignored, because they are often wrong."""

    def __init__(self, data: bytes, cmap: CMap, store: Store) -> None:
        self.data: Final = data
        self.cmap: Final = cmap
        self.store: Final = store
        self.position: i64 = 0
        self.length: i64 = 0  # in bytes, of the last code read

    def read(self) -> None:
        data = self.data
        name_start: i64 = 0
        while self._peek():
            self.store.budget.tick()
            start = self.position
            self.position = skip_regular(data, start + 1)
            if data[start] == SLASH:
                name_start = start + 1
                self._read_setting(name_start)
            elif data[start] == OPEN_STRING:
                self.position = skip_literal(data, start + 1)
            elif has_word(data, start, b"usecmap"):
                # A name that is not predefined is that of the stream in /UseCMap.
                if (base := predefined_cmap(read_name(data, name_start)[0])) is not None:
                    self.cmap.use(base)
            elif is_digit(data[start]):
                self.position = read_unsigned(data, start)[1]
            elif has_word(data, start, b"begin"):
                self._read_section(data[start + 5 : self.position])

    def _peek(self) -> i64:
        self.position = skip_blanks(self.data, self.position)
        return byte_at(self.data, self.position)

    def _read_setting(self, name_start: i64) -> None:
        if has_word(self.data, name_start, b"WMode"):
            self.cmap.vertical = self._read_code() == 1
        elif has_word(self.data, name_start, b"Ordering") and self._peek() == OPEN_STRING:
            self.cmap.ordering = read_name(self.data, self.position + 1)[0]

    def _read_section(self, kind: bytes) -> None:
        is_range = kind.endswith(b"range")
        is_text = kind.startswith(b"bf")
        is_cid = kind.startswith(b"cid")
        if not (is_text or is_cid or kind == b"codespacerange"):
            return
        while self._peek() == LESS or self._peek() == OPEN_STRING:
            self.store.weigh(1)
            first = self._read_code()
            last = self._read_code() if is_range else first
            if is_text:
                self._read_texts(first, last)
            elif is_cid:
                if len(self.cmap.code_spaces) == 0 and 1 <= self.length <= LONGEST_CODE:
                    self.cmap.code_spaces = vec[i64]([self.length, 0, (1 << 8 * self.length) - 1])
                self.cmap.cids.put_range(first, last, self._read_code(), 1)
            elif 1 <= self.length <= LONGEST_CODE and len(self.cmap.code_spaces) < 3 * MOST_CODE_SPACES:
                self.cmap.code_spaces = extend(self.cmap.code_spaces, [self.length, first, last])

    def _read_code(self) -> i64:
        """A string or an integer, as a number. -1 for anything else, which stays unread."""
        data = self.data
        opening = self._peek()
        value: i64 = 0
        if opening == LESS:
            position = self.position + 1
            digits: i64 = 0
            while position < len(data) and data[position] != GREATER:
                digit = hex_value(data[position])
                if digit >= 0:
                    value = (value << 4 | digit) & 0xFFFFFFFF
                    digits += 1
                position += 1
            self.position = position + 1
            self.length = (digits + 1) >> 1
        elif opening == OPEN_STRING:
            string = self._read_string()
            self.length = len(string)
            value = int.from_bytes(string[:LONGEST_CODE], "big")
        else:
            value, self.position = read_unsigned(data, self.position)
            self.length = 2
        return value

    def _read_string(self) -> bytes:
        string = BytesWriter()
        if self._peek() == LESS:
            self.position = read_hex(self.data, self.position + 1, string)
        else:
            self.position = read_literal(self.data, self.position + 1, string)
        return string.getvalue()

    def _read_texts(self, first: i64, last: i64) -> None:
        if self._peek() != OPEN_ARRAY:
            self._read_text(first, last)
            return
        self.position += 1
        while self._peek() != CLOSE_ARRAY and self._read_text(first, min(first, last)):
            self.store.weigh(1)
            first += 1
        self.position += 1

    def _read_text(self, first: i64, last: i64) -> bool:
        """Map the codes to the text that stands here and its successors. False if none does."""
        if self._peek() == SLASH:
            name, self.position = read_name(self.data, self.position + 1)
            self._put_string(first, text_of_name(name) or "\ufffd")
            return True
        start = self.position
        value = self._read_code()
        if value < 0:
            return False
        if 1 <= self.length <= 2:
            self.cmap.texts.put_range(first, last, value, 1)
            return True
        self.position = start
        string = self._read_string()[:LONGEST_TEXT]
        text = (b"\0" * (len(string) % 2) + string).decode("utf-16-be", "replace")
        if len(text) == 1:
            self.cmap.texts.put_range(first, last, ord(text), 1)
            return True
        for offset in range(min(last - first + 1, PAGE_SIZE)):
            successor = chr(min(ord(text[-1]) + offset, LAST_CHARACTER)) if text else ""
            self._put_string(first + offset, text[:-1] + successor)
        return True

    def _put_string(self, code: i64, text: str) -> None:
        self.store.weigh(text_weight(text))
        self.cmap.texts.put_range(code, code, FIRST_STRING + len(self.cmap.strings), 0)
        self.cmap.strings.append(text)
