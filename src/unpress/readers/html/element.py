"""The tree that the reader works on: only what shows, with the amount of text in each element."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from unpress.readers.html.tags import BLOCK, TEXT

NO_BREAK_SPACE: Final = 0xA0
FIRST_IDEOGRAPH: Final = 0x2E80
NO_CLASSES: Final[frozenset[str]] = frozenset()
NO_ATTRIBUTES: Final[dict[str, str | None]] = {}


@final
@mypyc_attr(acyclic=True)
class Element:
    """An HTML element or, with the kind TEXT, a piece of text. The `text` of a formula is its LaTeX."""

    def __init__(
        self, kind: i64, name: str, attributes: dict[str, str | None], children: "list[Element]", text: str
    ) -> None:
        self.kind = kind
        self.name = name
        self.attributes = attributes
        self.children = children
        self.text = text
        self.classes = ""
        self.class_names = NO_CLASSES
        self.style: i64 = 0  # what it adds to its inlines
        self.unstyle: i64 = 0  # and what it takes back
        self.holds_items = False  # as a flex or grid container, whose children stand apart
        self.is_apart = False  # from the text beside it, though no space is written
        self.keeps_lines = False  # by CSS's white-space
        self.has_blocks = False
        self.has_media = False  # a picture or a formula
        self.length: i64 = 0  # characters other than blanks; an ideograph says as much as two
        self.link_length: i64 = 0

    def append(self, child: "Element") -> None:
        self.children.append(child)
        self.length += child.length
        self.link_length += child.link_length
        self.has_blocks = self.has_blocks or child.has_blocks or child.kind >= BLOCK
        self.has_media = self.has_media or child.has_media

    def get(self, name: str) -> str:
        return self.attributes.get(name) or ""

    def has_class(self, name: str) -> bool:
        return name in self.class_names

    def has_role(self, roles: tuple[str, ...]) -> bool:
        """By ARIA's role, EPUB's type or a class."""
        for word in f"{self.get('role')} {self.get('epub:type')} {self.classes}".split():
            if word in roles:
                return True
        return False

    def all_text(self) -> str:
        return "".join([element.text for element in self.descendants()])

    def descendants(self) -> "list[Element]":
        """In document order, starting with itself."""
        found: list[Element] = []
        self._gather(found)
        return found

    def _gather(self, found: "list[Element]") -> None:
        found.append(self)
        for child in self.children:
            child._gather(found)


NO_CHILDREN: Final[list[Element]] = []


def text_element(text: str) -> Element:
    element = Element(TEXT, "", NO_ATTRIBUTES, NO_CHILDREN, text)
    for index in range(len(text)):
        code: i64 = ord(text[index])
        if code > ord(" ") and code != NO_BREAK_SPACE:
            element.length += 2 if code >= FIRST_IDEOGRAPH else 1
    return element
