"""Bounded XML: a part's bytes to Elements, whole or a subtree at a time.

A DTD is skipped, so no entity is ever declared, expanded or fetched. Depth, nodes and time are charged as
the bytes are read, which also bounds every recursion over the result. A damaged part gives what survives,
with a warning.
"""

import re
from typing import Final, final

from mypy_extensions import i64

from unpress.model.errors import DamagedFileError
from unpress.runtime.budget import BYTES_PER_NODE, TEXT_COPIES
from unpress.runtime.context import Context
from unpress.sources.containers.xml_element import (
    AMPERSAND,
    APOSTROPHE,
    GREATER,
    MISSING,
    NO_CHILDREN,
    QUOTE,
    SLASH,
    SPACE,
    Element,
    Name,
    Scope,
    skip_blanks,
    unescape,
    value_end,
    value_start,
)
from unpress.sources.containers.zip import Inflater

RETURN: Final = 13
EXCLAMATION: Final = 33
LESS: Final = 60
QUESTION: Final = 63
# The parser counts in bytes: a node's for each element and each text, and those of the data that it keeps.
PER_CHARGE: Final = 32 * 1024
SCOPE: Final = 32 * BYTES_PER_NODE  # with its table of names
LONG_NAME: Final = 40  # beyond this, it is taken to be one of a kind
LONG_TAG: Final = 256  # beyond this, its attributes count as text
HUGE: Final = 64 * 1024  # a text or tag so long may be split into words, all held at once
PER_HUGE_BYTE: Final = 32
WIDEST_CHARACTER: Final = 4  # bytes
NEVER: Final = 1 << 62
DECLARED_ENCODING: Final = re.compile(rb"""<\?xml[^>]{0,60}?encoding\s*=\s*["'](?![Uu][Tt][Ff])([\w.-]+)""")
DOCTYPE_TOKEN: Final = re.compile(rb"""<!--.*?(?:-->|\Z)|"[^"]*"?|'[^']*'?|[][>]""", re.DOTALL)


def parse_xml(data: bytes, context: Context, part: str) -> Element:
    """The root element. Raises DamagedFileError if there is none."""
    parser = XmlParser(data, context, part)
    parser.next("")
    return parser.root


def _foreign_encoding(data: bytes) -> str:
    """Empty for UTF-8."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "utf-16"
    if data.startswith((b"<\0", b"\0<")):
        return "utf-16-le" if data[0] else "utf-16-be"
    declared = DECLARED_ENCODING.match(data[:LONG_TAG])
    if declared is None:
        return ""
    from unpress.sources.text import codec_for

    return codec_for(declared[1].decode()) or ""


@final
class XmlParser:
    """`next(tag)` streams the elements so named. All others gather under `root`.

    `more` gives the bytes that follow `data`. Those that were read are let go, unless an element that stays is in them.
    """

    def __init__(self, data: bytes, context: Context, part: str, more: Inflater | None = None) -> None:
        encoding = _foreign_encoding(data)
        if encoding:
            data += b"" if more is None else more.rest()
            context.budget.expect_bytes(2 * WIDEST_CHARACTER * len(data))
            data = data.decode(encoding, "replace").encode("utf-8", "replace")
        self.data = data
        self.more = more
        self.refill_at: i64 = NEVER if more is None else 0
        self.pinned = False  # whether an element that stays points into `data`
        self.moved = MISSING.scope  # a copy, for the present `data`, of a scope that earlier bytes opened
        self.context = context
        self.budget = context.budget
        self.part = part
        self.position: i64 = 0
        self.root = MISSING
        self.open: list[Element] = []  # the ancestors of what was streamed last
        self.names: list[Name] = []  # theirs, as written
        self.previous = MISSING  # the element whose tail comes next
        self.dropped: Element | None = None  # what was streamed last, unless it was kept
        self.pieces: list[str] = []  # text that comments or CDATA interrupt
        self.declares = False  # whether the tag scanned last may bind a namespace
        self.finished = False
        self.weight: i64 = len(data)
        self.charged: i64 = 0
        self.kept: i64 = -1  # the weight outside the subtree that is being streamed

    def next(self, tag: str) -> Element:
        """The next outermost element so named, complete and detached; MISSING at the end of the part."""
        if self.finished:
            return MISSING
        try:
            found = self._scan(tag)
        except IndexError:  # every scan runs until its delimiter, so this is the end of the bytes
            found = MISSING
            if self.root is MISSING:
                raise DamagedFileError(f"{self.part} is not XML") from None
            self.context.warn("truncated_file", "the XML is cut off or damaged", part=self.part)
        if found is MISSING:
            self.finished = True
            self._charge()
        return found

    def keep(self, element: Element) -> None:
        """Puts what was streamed last back in its place in the tree."""
        parent = self.open[-1]
        if parent.children is NO_CHILDREN:
            parent.children = []
        parent.children.append(element)
        self.kept = -1
        self.pinned = True
        self.dropped = None

    def skip_rest(self, depth: int) -> None:
        """Goes on at the end tag of the open element at this depth, without parsing what is left of its content."""
        end_tag = b"</" + self.names[depth].raw + b">"
        while (found := self.data.find(end_tag, self.position)) < 0 and self.refill_at != NEVER:
            self.position = max(self.position, len(self.data) - len(end_tag))
            self._refill(False, False)
        self.position = len(self.data) if found < 0 else found
        self.kept = -1
        del self.open[depth + 1 :], self.names[depth + 1 :]

    def release(self) -> None:
        """Call when none of the part's elements is needed any more."""
        self.weight = 0
        self._charge()

    def _charge(self) -> None:
        self.budget.hold_nodes(self.weight // BYTES_PER_NODE - self.charged // BYTES_PER_NODE)
        self.charged = self.weight

    def _weigh(self, size: i64) -> None:
        self.weight += size
        if self.weight - self.charged >= PER_CHARGE:
            self._charge()

    def _refill(self, to_end: bool, in_subtree: bool) -> None:
        """Reads on until the next text and tag are whole: no "<" can stand inside either."""
        more = self.more
        assert more is not None
        pieces = [self.data[self.position :]]
        size: i64 = len(pieces[0])
        self.refill_at = NEVER
        while piece := more.next():
            pieces.append(piece)
            size += len(piece)
            self.budget.expect_bytes(2 * size)
            last: i64 = piece.rfind(b"<", 0, max(piece.rfind(b"<"), 0))
            if last > 0 and not to_end:
                self.refill_at = size - len(piece) + last
                break
        gained = size if self.pinned else size - len(self.data)
        if in_subtree:
            self.kept += gained
        self._weigh(size if in_subtree else gained)
        self.data = b"".join(pieces)
        self.position = 0
        self.pinned = False

    def _scan(self, wanted: str) -> Element:
        streamed = MISSING
        if self.kept >= 0:
            self.weight = self.kept
        while True:
            self.budget.tick()
            if self.position >= self.refill_at:
                self._refill(False, streamed is not MISSING)
            data = self.data
            before = self.weight
            text = self._text() if i64(data[self.position]) != LESS else ""
            kind: i64 = data[self.position + 1]
            if kind == EXCLAMATION or kind == QUESTION:
                self.pieces.append(text)
                self._weigh(BYTES_PER_NODE)
                if self.refill_at != NEVER and (kind == EXCLAMATION or self.open):  # it may hold a "<"
                    self._refill(True, streamed is not MISSING)
                self._skip_markup()
                continue
            if kind == SLASH and not self._end_tag():
                self.pieces.append(text)
                continue
            if self.pieces or text:
                self._place(text)
                if self.previous is self.dropped:
                    self.weight = before
            before = self.weight
            if kind == SLASH:
                self.names.pop()
                closed = self.open.pop()
            else:
                closed = self._start_tag(wanted if streamed is MISSING else "")
                opened = closed if closed is not MISSING else self.open[-1]
                if streamed is MISSING and opened.tag == wanted and wanted:
                    streamed = opened
                    self.kept = before
                elif streamed is MISSING:
                    self.pinned = True
            self.previous = closed
            if closed is not MISSING:
                if closed is self.root:
                    return MISSING
                if closed is streamed:
                    self.dropped = streamed
                    return streamed

    def _text(self) -> str:
        data = self.data
        start = self.position
        end = start
        plain = True
        while True:
            byte: i64 = data[end]
            if byte == LESS:
                break
            if byte == AMPERSAND or byte == RETURN:
                plain = False
            end += 1
        self.position = end
        if not self.open:
            return ""
        text = self._decode(start, end)
        return text if plain else unescape(text.replace("\r\n", "\n").replace("\r", "\n"))

    def _decode(self, start: i64, end: i64) -> str:
        if end - start > HUGE:
            is_picture = bool(self.open) and self.open[-1].tag == "office:binary-data"
            self._weigh((end - start) * (WIDEST_CHARACTER if is_picture else PER_HUGE_BYTE))
        raw = self.data[start:end]
        try:
            text = raw.decode()
        except UnicodeDecodeError:
            self.context.warn("undecodable_text", "some text is not valid UTF-8", part=self.part)
            text = raw.decode("utf-8", "replace")
        self._weigh(BYTES_PER_NODE + len(text) * (1 if len(text) == len(raw) else WIDEST_CHARACTER))
        return text

    def _place(self, text: str) -> None:
        if self.pieces:
            self.pieces.append(text)
            text = "".join(self.pieces)
            self.pieces.clear()
        if self.previous is not MISSING:
            self.previous.tail = text
        elif self.open:
            self.open[-1].text = text

    def _skip_markup(self) -> None:
        """A comment, processing instruction, CDATA section or DTD."""
        data = self.data
        start = self.position
        if data.startswith(b"<![CDATA[", start):
            self.position = self._after(b"]]>", start)
            self.pieces.append(self._decode(start + 9, max(self.position - 3, start + 9)))
        elif data.startswith(b"<!--", start):
            self.position = self._after(b"-->", start + 4)
        elif i64(data[start + 1]) == QUESTION:
            self.position = self._after(b"?>", start)
        else:
            self.position = self._after_doctype(start)

    def _after(self, delimiter: bytes, start: i64) -> i64:
        end = self.data.find(delimiter, start)
        return len(self.data) if end < 0 else end + len(delimiter)

    def _after_doctype(self, start: i64) -> i64:
        inside = False
        for token in DOCTYPE_TOKEN.finditer(self.data, start):
            self.budget.tick()
            if token[0] == b">" and not inside:
                return token.end()
            inside = token[0] == b"[" or (inside and token[0] != b"]")
        return len(self.data)

    def _tag_end(self, position: i64) -> i64:
        data = self.data
        self.declares = False
        while True:
            byte: i64 = data[position]
            if byte <= GREATER:
                if byte == GREATER:
                    return position
                if byte == QUOTE or byte == APOSTROPHE:
                    position = value_end(data, position + 1)
                elif byte <= SPACE and i64(data[position + 1]) == ord("x"):  # perhaps of "xmlns"
                    if i64(data[position + 2]) == ord("m"):
                        self.declares = self.declares or i64(data[position + 4]) == ord("n")
            position += 1

    def _start_tag(self, detached: str) -> Element:
        """Opens an element. Returns it if it is empty, and so already closed."""
        data = self.data
        parent = self.open[-1] if self.open else MISSING
        scope = parent.scope if parent is not MISSING else Scope(data, None, self.budget)
        if scope.data is not data:
            if self.moved.parent is not scope or self.moved.data is not data:
                self.moved = Scope(data, scope, self.budget)
            scope = self.moved
        name = scope.name_at(self.position + 1)
        start = self.position + 1 + name.size
        end = self._tag_end(start)
        if self.declares or parent is MISSING:
            scope = self._bind(scope, start, parent is MISSING)
            name = scope.name_at(self.position + 1)
        size = end - self.position
        if size > LONG_TAG:
            self._weigh(size * (PER_HUGE_BYTE if size > HUGE else TEXT_COPIES))
        self.position = end + 1
        element = Element(name.tag, scope, start, NO_CHILDREN)
        self._weigh(BYTES_PER_NODE + (WIDEST_CHARACTER * len(name.tag) if len(name.tag) > LONG_NAME else 0))
        if parent is MISSING:
            self.root = element
        elif not detached or name.tag != detached:
            if parent.children is NO_CHILDREN:
                parent.children = [element]
            else:
                parent.children.append(element)
        self.budget.check_depth(len(self.open) + 1)
        if i64(data[end - 1]) == SLASH:
            return element
        self.open.append(element)
        self.names.append(name)
        return MISSING

    def _bind(self, outer: Scope, position: i64, is_root: bool) -> Scope:
        """A prefix that was free joins the outer scope. Only a change of meaning needs a new one."""
        data = self.data
        scope = Scope(data, None, self.budget) if is_root else outer
        while True:
            self.budget.tick()
            position = skip_blanks(data, position)
            start = value_start(data, position)
            if start < 0:
                return scope
            end = value_end(data, start)
            written = data[position : start - 1].decode("utf-8", "replace").rstrip("= \t\r\n")
            position = end + 1
            if written != "xmlns" and not written.startswith("xmlns:"):
                continue
            prefix = written[6:]
            uri = data[start:end].decode("utf-8", "replace")
            bound = scope.namespace(prefix)
            if bound != uri:
                if scope is outer and (bound is not None or not prefix):
                    scope = Scope(data, outer, self.budget)
                    self._weigh(SCOPE)
                scope.bindings[prefix] = uri
                self._weigh(BYTES_PER_NODE)

    def _end_tag(self) -> bool:
        """Whether the tag closes the innermost element. One that names an ancestor does, and is read again."""
        data = self.data
        start = self.position + 2
        if not self.open:
            raise DamagedFileError(f"{self.part} is not XML")
        name = self.names[-1]
        if name.stands_at(data, start):
            end = skip_blanks(data, start + name.size)
            if i64(data[end]) == GREATER:
                self.position = end + 1
                return True
        self.context.warn("repaired_file", "the XML has tags that do not match", part=self.part)
        raw = self.open[-1].scope.name_at(start).raw
        if any(ancestor.raw == raw for ancestor in self.names[:-1]):
            return True
        self.position = self._after(b">", start)
        return False
