"""An XML element, whose attributes stay in the part's bytes until they are asked for.

Names carry the prefix that namespaces.PREFIXES gives ("w:p"). Other namespaces give "{uri}name".
"""

import re
from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from unpress.model.limits import Limits
from unpress.runtime.budget import Budget
from unpress.sources.containers.namespaces import PREFIXES

SPACE: Final = 32
QUOTE: Final = 34
AMPERSAND: Final = 38
APOSTROPHE: Final = 39
MINUS: Final = 45
SLASH: Final = 47
ZERO: Final = 48
EQUALS: Final = 61
GREATER: Final = 62
SLOTS: Final = 256
MAX_DIGITS: Final = 15
LONG_SEARCH: Final = 4096  # bytes or children; readers ask a style or a layout again and again
ENTITIES: Final = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
REFERENCE: Final = re.compile(r"&(?:#0*([0-9]{1,7})|#x0*([0-9a-fA-F]{1,6})|(amp|lt|gt|quot|apos));")


def _character(match: re.Match[str]) -> str:
    if match[3]:
        return ENTITIES[match[3]]
    code = int(match[1]) if match[1] else int(match[2], 16)
    return "\ufffd" if code > 0x10FFFF or 0xD800 <= code <= 0xDFFF else chr(code)


def unescape(text: str) -> str:
    """Character references and the five predefined entities. Any other entity stays as it is written."""
    return REFERENCE.sub(_character, text) if "&" in text else text


def local_name(name: str) -> str:
    """An element's or attribute's name without its namespace."""
    return name[max(name.rfind(":"), name.rfind("}")) + 1 :]


@final
class Name:
    """A name as written, and what it means on an element and on an attribute."""

    def __init__(self, raw: bytes, tag: str, attribute: str) -> None:
        self.raw = raw
        self.size: i64 = len(raw)
        self.tag = tag
        self.attribute = attribute

    def stands_at(self, data: bytes, start: i64) -> bool:
        raw = self.raw
        for index in range(self.size):
            if raw[index] != data[start + index]:
                return False
        return True


NO_NAME: Final = Name(b"", "", "")


@final
class Scope:
    """The namespace bindings in force, and the names resolved under them."""

    def __init__(self, data: bytes, parent: "Scope | None", budget: Budget) -> None:
        self.data = data
        self.budget = budget
        self.parent = parent
        self.bindings: dict[str, str] = {}
        self.recent: list[Name] = [NO_NAME] * SLOTS  # by hash, so that a known name allocates nothing

    def namespace(self, prefix: str) -> str | None:
        scope: Scope | None = self
        while scope is not None:
            uri = scope.bindings.get(prefix)
            if uri is not None:
                return uri
            scope = scope.parent
        return None

    def name_at(self, start: i64) -> Name:
        data = self.data
        end = start
        digest: i64 = 0
        while True:
            byte: i64 = data[end]
            if byte <= GREATER and (byte <= SPACE or byte == GREATER or byte == SLASH or byte == EQUALS):
                break
            digest = (digest * 37 + byte) & 0xFFFFFF
            end += 1
        slot = (digest ^ (digest >> 8)) & (SLOTS - 1)
        name = self.recent[slot]
        if name.size != end - start or not name.stands_at(data, start):
            name = self._resolve(data[start:end])
            self.recent[slot] = name
        return name

    def _resolve(self, raw: bytes) -> Name:
        written = raw.decode("utf-8", "replace")
        colon = written.find(":")
        prefix = written[:colon] if colon > 0 else ""
        uri = self.namespace(prefix)
        if not uri:
            return Name(raw, written, written)
        known = PREFIXES.get(uri)
        if known is None:
            tag = "{" + uri[:SLOTS] + "}" + written[colon + 1 :]
        else:
            tag = written if known == prefix else known + ":" + written[colon + 1 :]
        return Name(raw, tag, tag if prefix else written)


def value_start(data: bytes, position: i64) -> i64:
    """Where the next attribute value of a tag starts, after its quote; -1 if the tag ends first."""
    while True:
        byte: i64 = data[position]
        position += 1
        if byte == QUOTE or byte == APOSTROPHE:
            return position
        if byte == GREATER:
            return -1


def value_end(data: bytes, start: i64) -> i64:
    quote: i64 = data[start - 1]
    end = start
    while i64(data[end]) != quote:
        end += 1
    return end


def _may_end_in(data: bytes, value: i64, letter: i64) -> bool:
    """Whether the name before a value could end in this letter. That rules out most names without resolving them."""
    byte: i64 = data[value - 3]
    return byte == letter or byte <= SPACE or byte == EQUALS or letter > 127


def skip_blanks(data: bytes, position: i64) -> i64:
    while i64(data[position]) <= SPACE:
        position += 1
    return position


# `acyclic` is safe only with our free_lists.h: mypyc 2.5's own freeing corrupts the heap 50 levels deep in a tree.
@final
@mypyc_attr(acyclic=True)
class Element:
    """`text` comes before the first child, and `tail` after this element's end. Treat it as read-only."""

    def __init__(self, tag: str, scope: Scope, start: i64, children: "list[Element]") -> None:
        self.tag = tag
        self.scope = scope
        self.start = start  # of the attributes, in scope.data
        self.children = children
        self.text = ""
        self.tail = ""

    @property
    def local(self) -> str:
        return local_name(self.tag)

    def locate(self, attribute: str) -> i64:
        """Where the attribute's value starts in `scope.data`, or -1."""
        scope = self.scope
        data = scope.data
        position = self.start
        last: i64 = ord(attribute[len(attribute) - 1]) if attribute else 0
        while True:
            position = skip_blanks(data, position)
            start = value_start(data, position)
            if start < 0 or (
                _may_end_in(data, start, last) and scope.name_at(position).attribute == attribute
            ):
                if position - self.start > LONG_SEARCH:
                    scope.budget.check()
                return start
            position = value_end(data, start) + 1

    def get(self, attribute: str, default: str = "") -> str:
        start = self.locate(attribute)
        return default if start < 0 else self._value(start)

    def _value(self, start: i64) -> str:
        data = self.scope.data
        end = value_end(data, start)
        if end - start > LONG_SEARCH:
            self.scope.budget.check()
        if end == start + 1 and i64(data[start]) < 128:
            return chr(data[start])
        return unescape(data[start:end].decode("utf-8", "replace"))

    def integer(self, attribute: str, default: i64 = 0) -> i64:
        """The whole number that the attribute starts with, cut to 15 digits."""
        position = self.locate(attribute)
        if position < 0:
            return default
        data = self.scope.data
        position = skip_blanks(data, position)
        negative = i64(data[position]) == MINUS
        start = position + 1 if negative else position
        position = start
        number: i64 = 0
        while position < start + MAX_DIGITS:
            digit = i64(data[position]) - ZERO
            if digit < 0 or digit > 9:
                break
            number = number * 10 + digit
            position += 1
        if position == start:
            return default
        return -number if negative else number

    def flag(self, attribute: str, default: bool = False) -> bool:
        value = self.get(attribute)
        if not value:
            return default
        return not (value == "0" or value == "false" or value == "off" or value == "f")

    def is_on(self, attribute: str) -> bool:
        """For one of OOXML's switches, such as <w:b/>: whether it is there, and the attribute does not turn it off."""
        return self is not MISSING and self.flag(attribute, True)

    def attributes(self) -> dict[str, str]:
        data = self.scope.data
        found: dict[str, str] = {}
        position = skip_blanks(data, self.start)
        start = value_start(data, position)
        while start >= 0:
            found[self.scope.name_at(position).attribute] = self._value(start)
            position = skip_blanks(data, value_end(data, start) + 1)
            start = value_start(data, position)
        return found

    def child(self, tag: str) -> "Element":
        """The first child so named, or MISSING, so that calls can be chained."""
        self._before_search()
        for child in self.children:
            if child.tag == tag:
                return child
        return MISSING

    def _before_search(self) -> None:
        if len(self.children) > LONG_SEARCH:
            self.scope.budget.check()

    def all(self, tag: str) -> "list[Element]":
        self._before_search()
        return [child for child in self.children if child.tag == tag]

    def find(self, tag: str) -> "Element":
        """The first descendant so named, or MISSING."""
        self._before_search()
        for child in self.children:
            if child.tag == tag:
                return child
            if child.children:
                found = child.find(tag)
                if found is not MISSING:
                    return found
        return MISSING

    def descendants(self, tag: str) -> "list[Element]":
        """The outermost descendants so named, in document order."""
        found: list[Element] = []
        self._collect(tag, found)
        return found

    def _collect(self, tag: str, found: "list[Element]") -> None:
        self._before_search()
        for child in self.children:
            if child.tag == tag:
                found.append(child)
            elif child.children:
                child._collect(tag, found)

    def all_text(self) -> str:
        if not self.children:
            return self.text
        pieces = [self.text]
        for child in self.children:
            pieces.append(child.all_text())
            pieces.append(child.tail)
        return "".join(pieces)


NO_CHILDREN: Final[list[Element]] = []  # shared by all leaves
MISSING: Final = Element("", Scope(b">", None, Budget(Limits())), 0, NO_CHILDREN)
