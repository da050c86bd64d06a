"""Makes markup safe to give to lexbor, in one linear scan.

lexbor is one native call that nothing can interrupt. Its time is quadratic in depth, in the attributes of a
tag and in distinct names, and it copies unclosed formatting into every later block, and a text whenever it
grows. This scan bounds each.
It also removes or escapes all that it skips (comments, scripts), so lexbor sees no tag that it did not.
"""

import re
from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i64

from unpress.model.limits import DEEPEST_NESTING
from unpress.readers.html.prescan.nesting import TAGS, OpenElements, Tag
from unpress.readers.html.prescan.text_breaks import BREAK, TextBreaks
from unpress.readers.html.tags import FOREIGN, FORMATTING, RAW_TEXT, ROOT, VOID
from unpress.runtime.budget import Budget

SPACE: Final = 32
EXCLAMATION: Final = 33
DOUBLE_QUOTE: Final = 34
APOSTROPHE: Final = 39
SLASH: Final = 47
LESS: Final = 60
EQUALS: Final = 61
GREATER: Final = 62
QUESTION: Final = 63

MAX_ATTRIBUTES: Final = 128
MAX_NAMES: Final = 2048
UNCOUNTED_ATTRIBUTES: Final = 20_000  # too few for their distinct names to matter
MAX_ROOT_TAGS: Final = 64  # each merges its attributes into the root's
MAX_FORMATTING: Final = 48
COPY_ALLOWANCE: Final = 1 << 21  # bytes of copied formatting, beside some for each byte of input
COPIES_PER_BYTE: Final = 8
MOST_COPIES: Final = 1 << 25
REACT_MARKS: Final = (b"<!--$-->", b"<!--$?-->", b"<!--$!-->", b"<!--/$-->")  # the only comments that stay
# By the memory that each takes in lexbor's tree, in ours and as a block, with the text after it.
NODES_PER_TAG: Final = 12
NODES_PER_END_TAG: Final = 2
NODES_PER_ATTRIBUTE: Final = 3
NODES_PER_CHARGE: Final = 1024
PLAIN_SUFFIX: Final = "-"  # turns a formatting tag into an unknown one, which is never copied
# Attributes that decide what shows, which no cap may remove.
ESSENTIAL: Final = frozenset(
    b"hidden style class id href src alt popover open aria-hidden color bgcolor display visibility opacity".split()
)

COMMENT_END: Final = re.compile(rb"--!?>")
RAW_ENDS: Final = {
    name: re.compile(rb"</" + name + rb"[\s/>]", re.IGNORECASE)
    for name, tag in TAGS.items()
    if tag.traits & RAW_TEXT
}
SCRIPT_START: Final = re.compile(rb"<script[\s/>]", re.IGNORECASE)
SCRIPT: Final = TAGS[b"script"]
SPAN: Final = TAGS[b"span"]
META: Final = TAGS[b"meta"]
HTML: Final = TAGS[b"html"]
BODY: Final = TAGS[b"body"]
PRE: Final = TAGS[b"pre"]


@final
class Markup:
    def __init__(self, data: bytes, nodes: int, flattened: bool, has_breaks: bool) -> None:
        self.data = data
        self.nodes = nodes  # what the budget holds for it
        self.flattened = flattened  # elements past the nesting limit became siblings
        self.has_breaks = has_breaks  # whether TextBreaks inserted <wbr> tags


def bounded_markup(data: bytes, budget: Budget, is_xml: bool) -> Markup:
    """With `is_xml`, "/>" closes any element and CDATA is text. In scripts and styles, "<" becomes "&lt;"."""
    scan = Scan(data, budget, is_xml, False)
    if not scan.run():
        budget.release_nodes(scan.charged)
        scan = Scan(data, budget, is_xml, True)
        scan.run()
    return Markup(scan.out.getvalue(), scan.charged, scan.flattened, scan.breaks.state != 0)


def _is_blank(byte: i64) -> bool:
    return byte <= SPACE and (byte == SPACE or byte == 10 or byte == 9 or byte == 13 or byte == 12)


def _is_letter(byte: i64) -> bool:
    return ord("a") <= byte | 32 <= ord("z")


def _find(data: bytes, byte: i64, position: i64) -> i64:
    size: i64 = len(data)
    while position < size and i64(data[position]) != byte:
        position += 1
    return position


def _escaped(text: bytes) -> bytes:
    return text.replace(b"&", b"&amp;").replace(b"<", b"&lt;")


@final
class Scan:
    def __init__(self, data: bytes, budget: Budget, is_xml: bool, plain_formatting: bool) -> None:
        self.data = data
        self.size: i64 = len(data)
        self.budget = budget
        self.is_xml = is_xml
        self.plain_formatting = plain_formatting
        self.out = BytesWriter()
        self.copied: i64 = 0  # the input before this is dealt with
        self.open = OpenElements()
        self.breaks = TextBreaks(data)
        self.tags: dict[bytes, Tag] = {}  # by the name as written
        self.attribute_names: set[bytes] = set()
        self.attributes: i64 = 0
        self.root_tags: i64 = 0
        self.closes_itself = False
        self.flattened = False
        self.nodes: i64 = 0
        self.charged: i64 = 0

    def run(self) -> bool:
        """False if formatting would be copied too much."""
        data = self.data
        allowance: i64 = min(COPY_ALLOWANCE + COPIES_PER_BYTE * self.size, MOST_COPIES)
        position = _find(data, LESS, 0)
        text_start: i64 = 0
        while position + 2 < self.size:
            self.budget.tick()
            byte: i64 = data[position + 1]
            if _is_letter(i64(data[position + 2]) if byte == SLASH else byte):
                if self.breaks.follows(position - text_start):
                    self._replace(position, position, BREAK)
                position = text_start = (
                    self._end_tag(position) if byte == SLASH else self._start_tag(position)
                )
            elif byte == EXCLAMATION or byte == QUESTION or byte == SLASH:
                position = self._declaration(position)
            else:
                self._replace(position, position + 1, b"&lt;")  # or a removal after it could make it a tag
                position += 1
            allowance -= self.open.formatting_size
            if allowance < 0 or self.open.formatting > MAX_FORMATTING:
                return False
            if self.nodes - self.charged > NODES_PER_CHARGE:
                self._charge()
            position = _find(data, LESS, position)
        self._replace(self.size, self.size, b"")
        self._charge()
        return True

    def _charge(self) -> None:
        count = self.nodes - self.charged
        self.charged = self.nodes
        self.budget.hold_nodes(count)

    def _replace(self, start: i64, end: i64, replacement: bytes) -> None:
        if start > self.copied:
            self.out.write(self.data[self.copied : start])
        self.out.write(replacement)
        self.copied = end

    def _declaration(self, start: i64) -> i64:
        """A comment, CDATA or a doctype. Returns the position after it, as the other steps do."""
        data = self.data
        text = b""
        end: i64
        if data[start : start + 4] == b"<!--":
            found = COMMENT_END.search(data, start + 2)
            end = found.end() if found else self.size
            if end - start <= len(b"<!--/$-->") and data[start:end] in REACT_MARKS:
                text = data[start:end]
                self.nodes += NODES_PER_END_TAG
        elif data[start : start + 9] == b"<![CDATA[" and (self.is_xml or self.open.is_foreign()):
            end = data.find(b"]]>", start)
            end = self.size if end < 0 else end
            text = _escaped(data[start + 9 : end])
            end += 3
        else:
            end = _find(data, GREATER, start) + 1
            if data[start : start + 9].lower() == b"<!doctype":
                if self.is_xml and b"[" in data[start:end]:
                    end = max(end, i64(data.find(b"]>", start)) + 2) if start < 1024 else end
                text = b"<!doctype html>"
        self._replace(start, end, text)
        return end

    def _name_end(self, position: i64) -> i64:
        data = self.data
        while position < self.size:
            byte: i64 = data[position]
            if byte == GREATER or byte == SLASH or _is_blank(byte):
                break
            position += 1
        return position

    def _tag(self, written: bytes) -> Tag:
        tag = self.tags.get(written)
        if tag is None:
            name = written.lower()
            if self.is_xml and b":" in name and not name.startswith((b"epub:", b"o:")):
                name = name.rpartition(b":")[2]
            tag = TAGS.get(name)
            if name == b"xmp" or name == b"plaintext":
                tag = Tag(b"pre", RAW_TEXT)
            elif tag is None:
                is_allowed = len(self.tags) < MAX_NAMES and name[:1].isalpha()
                tag = Tag(name, 0) if is_allowed else SPAN
            elif self.plain_formatting and tag.traits & FORMATTING:
                tag = Tag(name + PLAIN_SUFFIX.encode(), 0)
            tag = self.tags.setdefault(name, tag)
            self.tags[written] = tag
        return tag

    def _write_inferred(self, position: i64) -> None:
        if self.open.inferred:
            self._replace(position, position, b"".join(self.open.inferred))
            self.open.inferred.clear()

    def _end_tag(self, start: i64) -> i64:
        name_end = self._name_end(start + 2)
        written = self.data[start + 2 : name_end]
        tag = self._tag(written)
        tag = BODY if tag is HTML else tag  # after which a break would miss its text
        is_matched = self.open.end(tag) or tag.traits & ROOT != 0  # a stray </p> or </br> makes an element
        self._write_inferred(start)
        if tag.name != written:
            self._replace(start + 2, name_end, tag.name)
        end = self._attributes(name_end)
        self.nodes += NODES_PER_END_TAG if is_matched and end == name_end + 1 else NODES_PER_TAG
        return end

    def _start_tag(self, start: i64) -> i64:
        name_end = self._name_end(start + 1)
        written = self.data[start + 1 : name_end]
        tag = self._tag(written)
        self.open.before_start(tag)
        if len(self.open.tags) >= DEEPEST_NESTING:  # as in browsers, deeper elements become siblings
            self.flattened = True
            self.open.inferred.append(self.open.tags[-1].end)
            self.open.remove(len(self.open.tags) - 1)
        self._write_inferred(start)
        if tag.traits & ROOT:
            self.root_tags += 1
            tag = tag if self.root_tags <= MAX_ROOT_TAGS else META
        if tag.name != written:
            self._replace(start + 1, name_end, tag.name)
        end = self._attributes(name_end)
        self.nodes += NODES_PER_TAG
        if tag.traits & (VOID | ROOT) or end > self.size:
            return end
        if self.closes_itself and (self.is_xml or tag.traits & FOREIGN or self.open.is_foreign()):
            self._replace(end - 2, end, b" >" + tag.end)
        elif tag.traits & RAW_TEXT:
            return self._raw_text(tag, start, name_end, end)
        else:
            self.open.push(tag, end - start)
        return end

    def _attributes(self, position: i64) -> i64:
        """HTML Standard, 13.2.5.32 to 40. Returns the position after ">"."""
        data = self.data
        size = self.size
        count: i64 = 0
        self.closes_itself = False
        while position < size:
            byte: i64 = data[position]
            if byte == GREATER:
                break
            start = position
            position += 1
            self.closes_itself = byte == SLASH
            if byte == SLASH or _is_blank(byte):
                continue
            while position < size:
                byte = data[position]
                if byte == EQUALS or byte == GREATER or byte == SLASH or _is_blank(byte):
                    break
                position += 1
            name_end = position
            position = self._skip_blanks(position)
            if position < size and i64(data[position]) == EQUALS:
                position = self._value_end(self._skip_blanks(position + 1))
            count += 1
            self.attributes += 1
            if count > MAX_ATTRIBUTES or self.attributes > UNCOUNTED_ATTRIBUTES:
                if not self._keeps_attribute(data[start:name_end].lower(), count):
                    self._replace(start, position, b" ")
        self.nodes += NODES_PER_ATTRIBUTE * min(count, MAX_ATTRIBUTES)
        return position + 1

    def _keeps_attribute(self, name: bytes, count: i64) -> bool:
        self.budget.tick()
        if len(self.attribute_names) < MAX_NAMES:
            self.attribute_names.add(name)
        return name in ESSENTIAL or (count <= MAX_ATTRIBUTES and name in self.attribute_names)

    def _skip_blanks(self, position: i64) -> i64:
        while position < self.size and _is_blank(self.data[position]):
            position += 1
        return position

    def _value_end(self, position: i64) -> i64:
        data = self.data
        if position < self.size:
            quote: i64 = data[position]
            if quote == DOUBLE_QUOTE or quote == APOSTROPHE:
                return _find(data, quote, position + 1) + 1
        while position < self.size and i64(data[position]) != GREATER and not _is_blank(data[position]):
            position += 1
        return position

    def _raw_text(self, tag: Tag, start: i64, name_end: i64, content: i64) -> i64:
        data = self.data
        name = data[start + 1 : name_end].lower().rpartition(b":")[2]
        # A browser never parses the <iframe/> that pages put in <noscript>, so it swallows nothing there.
        if name == b"iframe" and self.closes_itself:
            self._replace(content, content, tag.end)
            return content
        end = self._raw_end(name, content)
        if tag is SCRIPT:
            end = self._script_end(content, end)
            opening = data[start:content]
            is_data = b"ld+json" in opening or b"math/tex" in opening
            text = data[content:end].replace(b"<", b"&lt;") if is_data else b""
        elif tag.name == PRE.name:
            text = _escaped(data[content:end])
        else:
            text = data[content:end].replace(b"<", b"&lt;")
        after = _find(data, GREATER, end) + 1
        self._replace(content, after, text + tag.end)
        return after

    def _raw_end(self, name: bytes, position: i64) -> i64:
        found = RAW_ENDS[name].search(self.data, position)
        return found.start() if found else self.size

    def _script_end(self, content: i64, end: i64) -> i64:
        """After "<!--", a script that writes "<script>" is not ended by the "</script>" that goes with it."""
        data = self.data
        position: i64 = data.rfind(b"<!--", content, end)
        while position >= 0 and end < self.size and data.find(b"-->", position, end) < 0:
            if SCRIPT_START.search(data, position, end) is None:
                break
            self.budget.tick()
            position = end + 1
            end = self._raw_end(b"script", position)
        return end
