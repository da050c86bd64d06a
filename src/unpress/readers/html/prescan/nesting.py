"""Follows which elements an HTML parser holds open.

Where the rules are subtle, it errs toward still open. Each end that it infers is also written out as a tag,
so that a parser which reads the markup otherwise still cannot go deeper.
"""

from typing import Final, final

from mypy_extensions import i64

from unpress.readers.html.tags import (
    BOUNDARY,
    CLOSES_PARAGRAPH,
    FOREIGN,
    FORMATTING,
    HOLDS_HTML,
    MARKER,
    SPECIAL,
    TABLE_PART,
    TRAITS,
)

ADOPTION_ROUNDS: Final = 8  # a formatting end tag gives up after this many blocks
NODE_SIZE: Final = 64


@final
class Tag:
    """One for each name, so that tags compare by identity."""

    def __init__(self, name: bytes, traits: i64) -> None:
        self.name = name
        self.traits = traits
        self.end = b"</" + name + b">"
        self.closes: list[Tag] = []  # the open elements that its start tag ends
        self.peer = name  # tags with one peer are ended by each other's end tags


def _known_tags() -> dict[bytes, Tag]:
    tags = {name: Tag(name, traits) for name, traits in TRAITS.items()}
    for name in (b"option", b"optgroup"):
        tags[name] = Tag(name, 0)
    for group in (b"li", b"dd dt", b"td th", b"tr", b"tbody tfoot thead", b"option", b"button", b"a"):
        for name in group.split():
            tags[name].closes = [tags[other] for other in group.split()]
    for name in b"h2 h3 h4 h5 h6".split():
        tags[name].peer = tags[b"h1"].peer
    return tags


TAGS: Final = _known_tags()
P: Final = TAGS[b"p"]
LI: Final = TAGS[b"li"]
TABLE: Final = TAGS[b"table"]
TEMPLATE: Final = TAGS[b"template"]
FORM: Final = TAGS[b"form"]
BUTTON: Final = TAGS[b"button"]
LISTS: Final = [TAGS[b"ul"], TAGS[b"ol"]]
PASSED_BY_ITEMS: Final = [TAGS[b"address"], TAGS[b"div"], P]


@final
class OpenElements:
    def __init__(self) -> None:
        self.tags: list[Tag] = []
        self.sizes: list[int] = []  # what a copy of each costs: nothing, but for formatting
        self.formatting: i64 = 0  # how many are open
        self.formatting_size: i64 = 0
        self.paragraphs: i64 = 0
        self.inferred: list[bytes] = []  # end tags that have yet to be written

    def push(self, tag: Tag, length: i64) -> None:
        size: i64 = length + NODE_SIZE if tag.traits & FORMATTING else 0
        self.tags.append(tag)
        self.sizes.append(size)
        self._count(tag, size, 1)

    def remove(self, index: i64) -> None:
        if index == len(self.tags) - 1:
            self._count(self.tags.pop(), self.sizes.pop(), -1)
        else:
            self._count(self.tags.pop(index), self.sizes.pop(index), -1)

    def _count(self, tag: Tag, size: i64, change: i64) -> None:
        if size:
            self.formatting += change
            self.formatting_size += change * size
        elif tag is P:
            self.paragraphs += change

    def is_foreign(self) -> bool:
        """Whether the place is in SVG or MathML. Any HTML tag there may have broken out of it."""
        index: i64 = len(self.tags) - 1
        while index >= 0:
            tag = self.tags[index]
            if tag.traits & FOREIGN:
                return True
            if tag.traits & (HOLDS_HTML | SPECIAL):
                return False
            index -= 1
        return False

    def before_start(self, tag: Tag) -> None:
        """Close what a start tag implies the end of."""
        if tag.closes:
            index: i64 = len(self.tags) - 1
            while index >= 0:
                other = self.tags[index]
                if _is_among(other, tag.closes):
                    self._close_from(index)
                    self.inferred.append(other.end)
                    break
                if self._shields(other, tag):
                    break
                index -= 1
        if tag.traits & CLOSES_PARAGRAPH and self.paragraphs:
            if self.end(P):
                self.inferred.append(P.end)

    def _shields(self, other: Tag, tag: Tag) -> bool:
        """Whether the open element `other` keeps the start tag from closing those outside it."""
        if tag.traits & TABLE_PART:
            return other is TABLE or other is TEMPLATE
        if not other.traits & SPECIAL:
            return False
        return not (tag.traits & SPECIAL and _is_among(other, PASSED_BY_ITEMS))

    def end(self, tag: Tag) -> bool:
        """Closes what an end tag closes, and returns whether its element was open."""
        index: i64 = len(self.tags) - 1
        blocks: i64 = 0
        while index >= 0:
            other = self.tags[index]
            if other.peer is tag.peer:
                if tag.traits & FORMATTING or tag is FORM:
                    if blocks < ADOPTION_ROUNDS:
                        self.remove(index)
                else:
                    self._close_from(index)
                return True
            if other.traits & SPECIAL:
                if self._stops(other, tag):
                    break
                blocks += 1
            index -= 1
        return False

    def _stops(self, other: Tag, tag: Tag) -> bool:
        """Whether the open element `other` keeps the end tag from closing those outside it."""
        if tag.traits & TABLE_PART:
            return other is TABLE or other is TEMPLATE
        if other.traits & BOUNDARY or not tag.traits & (CLOSES_PARAGRAPH | FORMATTING | MARKER):
            return tag is not TEMPLATE and (tag is not BUTTON or other.traits & BOUNDARY != 0)
        return (tag is LI and _is_among(other, LISTS)) or (tag is P and other is BUTTON)

    def _close_from(self, first: i64) -> None:
        """Formatting inside stays open, as the parser will reopen it, unless a marker such as a cell ends."""
        marker: i64 = first
        while marker < len(self.tags) and not self.tags[marker].traits & MARKER:
            marker += 1
        index: i64 = len(self.tags) - 1
        while index > first:
            if index >= marker or not self.tags[index].traits & FORMATTING:
                self.inferred.append(self.tags[index].end)
                self.remove(index)
            index -= 1
        self.remove(first)


def _is_among(tag: Tag, tags: list[Tag]) -> bool:
    for other in tags:
        if other is tag:
            return True
    return False
