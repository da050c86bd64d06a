"""Bounded XML: a part's bytes to Elements, whole or a subtree at a time.

A DTD is skipped, so no entity is ever declared, expanded or fetched. Depth, nodes and time are charged as
the bytes are read, which also bounds every recursion over the result. A damaged part gives what survives,
with a warning.
"""

import re
from typing import Final, final

from mypy_extensions import i64

from unpress.model.context import Context
from unpress.model.errors import DamagedFileError
from unpress.sources.xml_element import (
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

RETURN: Final = 13
EXCLAMATION: Final = 33
LESS: Final = 60
QUESTION: Final = 63
NODES_PER_CHARGE: Final = 256
NODES_PER_SCOPE: Final = 32  # a Scope takes the memory of about this many elements
DECLARED_ENCODING: Final = re.compile(rb"""<\?xml[^>]{0,60}?encoding\s*=\s*["'](?![Uu][Tt][Ff])([\w.-]+)""")
DOCTYPE_TOKEN: Final = re.compile(rb"""<!--.*?(?:-->|\Z)|"[^"]*"?|'[^']*'?|[][>]""", re.DOTALL)


def parse_xml(data: bytes, context: Context, part: str) -> Element:
    """The root element. Raises DamagedFileError if there is none."""
    parser = XmlParser(data, context, part)
    parser.next("")
    return parser.root


def _as_utf8(data: bytes) -> bytes:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        encoding = "utf-16"
    elif data.startswith((b"<\0", b"\0<")):
        encoding = "utf-16-le" if data[0] else "utf-16-be"
    else:
        declared = DECLARED_ENCODING.match(data)
        if declared is None:
            return data
        encoding = declared[1].decode()
    try:
        return data.decode(encoding, "replace").encode("utf-8", "replace")
    except (LookupError, ValueError):
        return data


@final
class XmlParser:
    """`next(tag)` streams the elements so named. All others gather under `root`."""

    def __init__(self, data: bytes, context: Context, part: str) -> None:
        self.data = _as_utf8(data)
        self.context = context
        self.budget = context.budget
        self.part = part
        self.position: i64 = 0
        self.root = MISSING
        self.open: list[Element] = []  # the ancestors of what was streamed last
        self.names: list[Name] = []  # theirs, as written
        self.previous = MISSING  # the element whose tail comes next
        self.pieces: list[str] = []  # text that comments or CDATA interrupt
        self.declares = False  # whether the tag scanned last may bind a namespace
        self.finished = False
        self.nodes: i64 = 0
        self.charged: i64 = 0
        self.kept: i64 = -1  # the nodes outside the subtree that is being streamed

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

    def _charge(self) -> None:
        self.budget.hold_nodes(self.nodes - self.charged)
        self.charged = self.nodes

    def _scan(self, wanted: str) -> Element:
        data = self.data
        streamed = MISSING
        if self.kept >= 0:
            self.nodes = self.kept
        while True:
            self.budget.tick()
            text = self._text() if i64(data[self.position]) != LESS else ""
            kind: i64 = data[self.position + 1]
            if kind == EXCLAMATION or kind == QUESTION:
                self.pieces.append(text)
                self._skip_markup()
                continue
            if kind == SLASH and not self._end_tag():
                self.pieces.append(text)
                continue
            if self.pieces or text:
                self._place(text)
            if kind == SLASH:
                self.names.pop()
                closed = self.open.pop()
            else:
                closed = self._start_tag(wanted if streamed is MISSING else "")
                opened = closed if closed is not MISSING else self.open[-1]
                if streamed is MISSING and opened.tag == wanted and wanted:
                    streamed = opened
                    self.kept = self.nodes - 1
            self.previous = closed
            if closed is not MISSING:
                if closed is self.root:
                    return MISSING
                if closed is streamed:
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
        text = self._decode(data[start:end])
        return text if plain else unescape(text.replace("\r\n", "\n").replace("\r", "\n"))

    def _decode(self, raw: bytes) -> str:
        try:
            return raw.decode()
        except UnicodeDecodeError:
            self.context.warn("undecodable_text", "some text is not valid UTF-8", part=self.part)
            return raw.decode("utf-8", "replace")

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
            self.pieces.append(self._decode(data[start + 9 : self.position - 3]))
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
                elif (
                    byte <= SPACE
                    and i64(data[position + 1]) == ord("x")
                    and i64(data[position + 2]) == ord("m")
                ):
                    self.declares = self.declares or i64(data[position + 4]) == ord("n")
            position += 1

    def _start_tag(self, detached: str) -> Element:
        """Opens an element. Returns it if it is empty, and so already closed."""
        data = self.data
        parent = self.open[-1] if self.open else MISSING
        scope = parent.scope if parent is not MISSING else Scope(data, None)
        name = scope.name_at(self.position + 1)
        start = self.position + 1 + name.size
        end = self._tag_end(start)
        if self.declares or parent is MISSING:
            scope = self._bind(scope, start, parent is MISSING)
            name = scope.name_at(self.position + 1)
        self.position = end + 1
        element = Element(name.tag, scope, start, NO_CHILDREN)
        self.nodes += 1
        if self.nodes - self.charged >= NODES_PER_CHARGE:
            self._charge()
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
        scope = Scope(data, None) if is_root else outer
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
                    scope = Scope(data, outer)
                    self.nodes += NODES_PER_SCOPE
                scope.bindings[prefix] = uri
                self.nodes += 1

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
