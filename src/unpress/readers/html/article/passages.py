"""Cuts a page into passages, the smallest pieces that are kept or left out, and totals them for each container."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from unpress.model.inlines import BOLD
from unpress.readers.html import tags
from unpress.readers.html.convert.tables import is_layout, rows_of
from unpress.readers.html.element import Element
from unpress.runtime.budget import Budget

PROSE_LENGTH: Final = 80  # characters outside links that make a passage prose
LONGEST_DATA_CELL: Final = 400  # characters; a table with a longer cell is judged cell by cell
NAMING_ATTRIBUTES: Final = ("class", "id", "role", "itemprop", "data-testid", "aria-label")
LONGEST_NAME: Final = 200  # characters of an attribute that are looked at
MOST_WORDS: Final = 40  # of a passage's start, by which its wording is judged
FEWEST_CARDS: Final = 3
CURRENCIES: Final = "$€£¥₹"
LANDMARKS: Final = (
    "main",
    "article",
    "nav",
    "aside",
    "header",
    "footer",
    "form",
    "li",
    "td",
    "figure",
    "blockquote",
    "a",
)
LANDMARK_BITS: Final = {name: 1 << index for index, name in enumerate(LANDMARKS)}
ROLES: Final = {
    "main": "main",
    "navigation": "nav",
    "complementary": "aside",
    "banner": "header",
    "contentinfo": "footer",
}
NO_WORDS: Final[list[str]] = []


@final
@mypyc_attr(acyclic=True)
class Container:
    """An element that is a block or holds some. Its passages are those from `first` up to `end`."""

    def __init__(self, element: Element, parent: "Container | None", first: i64, names: list[str]) -> None:
        self.element = element
        self.parent = parent
        self.first = first
        self.end = first
        self.names = names  # its tag, and the words of its class, id and role
        self.depth: i64 = 0 if parent is None else parent.depth + 1
        role = ROLES.get(element.get("role"), element.name) if "role" in element.attributes else element.name
        self.landmarks: i64 = (0 if parent is None else parent.landmarks) | LANDMARK_BITS.get(role, 0)
        self.shape = f"{element.name}.{element.classes[:LONGEST_NAME].partition(' ')[0].rstrip('0123456789')}"
        self.peers: i64 = 1  # its siblings of the same shape, and itself
        self.prose: i64 = 0
        self.prices: i64 = 0
        self.headings: i64 = 0
        self.images: i64 = 0
        self.outer: Container | None = None  # the nearest ancestor with more text
        self.outer_card: Container | None = None
        self.name_sum = 0.0  # of the weights of its own and its ancestors' names
        self.name_least = 0.0
        self.name_most = 0.0
        self.title_distance: i64 = 0  # ancestors up to one that holds the title

    def card(self) -> "Container | None":
        """The nearest of itself and its ancestors that has several passages, and like siblings."""
        return self if self.peers >= FEWEST_CARDS and self.end - self.first > 1 else self.outer_card


@final
@mypyc_attr(acyclic=True)
class Passage:
    """A stretch of inline elements, or a whole code block or table of data."""

    def __init__(self, container: Container, elements: list[Element]) -> None:
        self.container = container
        self.elements = elements
        self.text = ""
        self.words = NO_WORDS
        self.names: list[str] = []  # of its inline elements
        self.length: i64 = 0
        self.link_length: i64 = 0
        self.bold_length: i64 = 0
        self.control_length: i64 = 0
        self.links: i64 = 0
        self.links_within: i64 = 0
        self.links_abroad: i64 = 0
        self.images: i64 = 0
        self.word_count: i64 = 0
        self.digits: i64 = 0
        self.capitals: i64 = 0
        self.commas: i64 = 0
        self.stops: i64 = 0
        self.has_price = False

    def is_prose(self) -> bool:
        return self.length - self.link_length >= PROSE_LENGTH

    def link_share(self) -> float:
        return float(self.link_length) / float(max(self.length, 1))


@final
class WebPage:
    """`passages` have text and are in document order. `containers` list each parent before its children."""

    def __init__(self, root: Element, host: str, budget: Budget) -> None:
        self.host = host
        self.budget = budget
        self.passages: list[Passage] = []
        self.containers: list[Container] = []
        self.known_names: dict[str, dict[str, list[str]]] = {}  # by tag, then by the attributes' text
        self.root = self._container(root, None)
        for container in self.containers:
            parent = container.parent
            if parent is not None:
                container.outer = parent if parent.element.length > container.element.length else parent.outer
                container.outer_card = parent.card()

    def _container(self, element: Element, parent: Container | None) -> Container:
        self.budget.hold_blocks(1)
        container = Container(element, parent, len(self.passages), self._names(element))
        self.containers.append(container)
        container.headings = 1 if element.kind == tags.HEADING else 0
        if _is_indivisible(element):
            self._add(container, element.children)
        else:
            self._divide(container)
        container.end = len(self.passages)
        return container

    def _divide(self, container: Container) -> None:
        """Each block in it becomes a container, and each stretch of inline elements a passage."""
        inline: list[Element] = []
        children: list[Container] = []
        for child in container.element.children:
            self.budget.tick()
            if child.kind < tags.BLOCK and not child.has_blocks:
                inline.append(child)
                continue
            self._add(container, inline)
            inline = []
            if child.length:
                children.append(self._container(child, container))
            elif child.has_media:
                container.images += 1
        self._add(container, inline)
        _total(container, children)

    def _add(self, container: Container, elements: list[Element]) -> None:
        length: i64 = 0
        for element in elements:
            length += element.length
        if not length:
            container.images += len([element for element in elements if element.has_media])
            return
        self.budget.hold_blocks(2)
        passage = Passage(container, elements)
        passage.length = length
        pieces: list[str] = []
        for element in elements:
            self._measure(element, passage, pieces, False)
            passage.link_length += element.link_length
        if container.landmarks & LANDMARK_BITS["a"]:
            passage.link_length = length
        passage.text = "".join(pieces).strip()
        _count_characters(passage)
        container.prose += length if passage.is_prose() else 0
        container.prices += 1 if passage.has_price else 0
        container.images += passage.images
        self.passages.append(passage)

    def _measure(self, element: Element, passage: Passage, pieces: list[str], is_bold: bool) -> None:
        if element.text or element.kind == tags.BREAK:
            pieces.append(element.text or " ")
            passage.bold_length += element.length if is_bold else 0
            return
        if element.kind == tags.PICTURE:
            passage.images += 1
        elif element.kind == tags.BUTTON or element.kind == tags.FIELD or element.name == "label":
            passage.control_length += element.length
        elif element.kind == tags.LINK and element.link_length:
            href = element.get("href")
            passage.links += 1
            passage.links_within += 1 if href.startswith(("#", "javascript:")) else 0
            passage.links_abroad += 1 if href.startswith(("http", "//")) and self.host not in href else 0
        if 2 * element.length > passage.length and element.length and len(passage.names) < MOST_WORDS:
            passage.names += self._names(element)
        for child in element.children:
            self._measure(child, passage, pieces, is_bold or element.style & BOLD != 0)
        if element.kind >= tags.BLOCK:
            pieces.append(" ")

    def _names(self, element: Element) -> list[str]:
        """Its tag, and the words of its class, id and role. Like elements share the list."""
        attributes = element.attributes
        if len(attributes) == (1 if element.classes else 0) and len(element.classes) <= LONGEST_NAME:
            text = element.classes
        else:
            text = " ".join(
                [element.get(name)[:LONGEST_NAME] for name in NAMING_ATTRIBUTES if name in attributes]
            )
        known = self.known_names.setdefault(element.name, {})
        names = known.get(text)
        if names is None:
            names = known[text] = [f"<{element.name}>", *_name_words(text)]
        return names


def _name_words(text: str) -> list[str]:
    """The different words of two letters or more, in lower case: "sideBar ADBox" gives side, bar, ad and box."""
    words: list[str] = []
    start: i64 = 0
    while start < len(text):
        end = start
        while _is_within(text, end, ord("A"), ord("Z")):
            end += 1
        if end - start > 1:
            end -= 1 if _is_within(text, end, ord("a"), ord("z")) else 0
            letters = end - start
        else:
            lower = end
            while _is_within(text, end, ord("a"), ord("z")):
                end += 1
            letters = end - lower
        if letters > 1 and (word := text[start:end].lower()) not in words:
            words.append(word)
        start = max(end, start + 1)
    return words


def _is_within(text: str, index: i64, first: i64, last: i64) -> bool:
    return index < len(text) and first <= ord(text[index]) <= last


def _is_indivisible(element: Element) -> bool:
    """Whether it is kept or left out as a whole: code, a heading, a formula or a table of data."""
    kind = element.kind
    if kind != tags.TABLE:
        return kind == tags.PREFORMATTED or kind == tags.HEADING or kind == tags.DISPLAY_MATH
    rows = rows_of(element)
    has_short_cells = all(cell.length <= LONGEST_DATA_CELL for row in rows for cell in row.cells)
    return has_short_cells and not is_layout(element, rows)


def _total(container: Container, children: list[Container]) -> None:
    shapes: dict[str, int] = {}
    for child in children:
        container.prose += child.prose
        container.prices += child.prices
        container.headings += child.headings
        container.images += child.images
        shapes[child.shape] = shapes.get(child.shape, 0) + 1
    for child in children:
        child.peers = shapes[child.shape]


def _count_characters(passage: Passage) -> None:
    text = passage.text
    words: list[str] = []
    start: i64 = -1
    size: i64 = len(text)
    for index in range(size + 1):
        code: i64 = ord(text[index]) if index < size else ord(" ")
        is_digit = ord("0") <= code <= ord("9")
        if is_digit or ord("a") <= code | 32 <= ord("z") or (code >= 0xC0 and not 0x2000 <= code < 0x3040):
            passage.digits += 1 if is_digit else 0
            passage.capitals += 1 if ord("A") <= code <= ord("Z") else 0
            start = index if start < 0 else start
            continue
        if start >= 0:
            passage.word_count += 1
            if len(words) < MOST_WORDS:
                words.append("0" if ord(text[start]) <= ord("9") else text[start:index].lower())
            start = -1
        if code == ord(",") or code == 0x3001:
            passage.commas += 1
        elif code == ord(".") or code == ord("?") or code == ord("!") or code == 0x3002:
            passage.stops += 1
        elif code > ord(" ") and text[index] in CURRENCIES:
            passage.has_price = True
    passage.words = words
