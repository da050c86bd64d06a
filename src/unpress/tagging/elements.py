"""The structure tree while it is built: elements, and the slots in them that a page's content falls into."""

from dataclasses import dataclass, field
from typing import Final

from pikepdf import Object

from unpress.model.geometry import Box

ARTIFACT: Final = "Artifact"
SOFT_HYPHEN: Final = "\xad"
NOWHERE: Final[Box] = (0.0, 0.0, 0.0, 0.0)


@dataclass(eq=False)
class Element:
    """`role` is a standard type (14.8.4), or "H" for a heading of any `level`. `attributes` go by owner."""

    role: str
    kids: "list[Element | Slot]" = field(default_factory=list)
    attributes: dict[str, dict[str, object]] = field(default_factory=dict)
    alt: str = ""
    actual_text: str = ""
    level: int = 0

    def add(self, role: str) -> "Element":
        kid = Element(role)
        self.kids.append(kid)
        return kid


@dataclass(eq=False)
class Stream:
    """A page's or form's marked content: the structure element of each id, once the tree is written."""

    page: Object
    form: Object | None = None
    parents: list[Object | None] = field(default_factory=list)


@dataclass(eq=False)
class ContentItem:
    """A marked-content sequence with an id (14.7.5.2). `text` is that of its glyphs."""

    stream: Stream
    identifier: int
    text: str = ""


@dataclass(frozen=True)
class AnnotationReference:
    page: Object
    annotation: Object


@dataclass(eq=False)
class Slot:
    """A place in the reading order, within which paint order is reading order: a stretch of a line, or a figure.

    A line's `text` ends with a space if a word ends there. `items` are its content and links, and
    `followers` the fields, notes and pictures that are read after it.
    """

    element: Element
    box: Box = NOWHERE
    text: str = ""
    items: "list[ContentItem | Element | AnnotationReference]" = field(default_factory=list)
    followers: list[Element] = field(default_factory=list)
    has_link: bool = False
    opens_in: "Slot | None" = None  # a link joins that slot's items when its first text is marked

    @property
    def is_artifact(self) -> bool:
        return self.element.role == ARTIFACT

    @property
    def takes_followers(self) -> bool:
        """Whether other elements may be put here. A formula's description would hide them."""
        return self.element.role not in (ARTIFACT, "Formula")


def add_slot(element: Element, box: Box = NOWHERE) -> Slot:
    slot = Slot(element, box)
    element.kids.append(slot)
    return slot


def artifact(edge: str = "") -> Element:
    """Decoration, or with an `edge` a running "Header" or "Footer"."""
    return Element(ARTIFACT, alt=edge)


DECORATION: Final = Slot(artifact())  # nothing is ever added to an artifact's slot


@dataclass(eq=False)
class Word:
    """If a list's or note's label opens it, the first `label_length` characters go to `label`."""

    text: str
    box: Box
    slot: Slot
    label: Slot | None = None
    label_length: int = 0


@dataclass(eq=False)
class DrawnWords:
    """The words that a range of instructions drew."""

    path: tuple[int, ...]
    first: int
    last: int
    words: list[Word]
    slot: Slot
    has_label: bool


@dataclass(eq=False)
class PagePlan:
    """All that the structure expects of one page. `end` follows the last block that begins on it."""

    end: Slot
    sources: list[DrawnWords] = field(default_factory=list)
    lines: list[Slot] = field(default_factory=list)
    anchors: list[Slot] = field(default_factory=list)  # empty slots that end cells and follow figures
    drawings: list[Slot] = field(default_factory=list)  # figures and formulas, which own their box
    continued_tables: list[Box] = field(default_factory=list)

    def words(self) -> list[Word]:
        return [word for source in self.sources for word in source.words]
