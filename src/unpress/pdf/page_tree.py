"""The pages of a document in order (7.7.3), and the geometry of each as it is displayed."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.boxes import intersection, nowhere
from unpress.pdf.content.plane import Matrix, as_box
from unpress.pdf.syntax.objects import EMPTY, Dictionary, as_dictionary

LETTER_WIDTH: Final = 612.0
LETTER_HEIGHT: Final = 792.0
LONGEST_SIDE: Final = 500_000.0  # points
SHORTEST_SIDE: Final = 1.0
PAGE_WEIGHT: Final = 16  # with all that a conversion keeps for an empty page


@final
class PageNode:
    """A page, or a node above one.

    `media`, `crop` and `rotation` are the dictionaries from which it inherits those entries (7.7.3.4).
    """

    def __init__(self, dictionary: Dictionary, parent: "PageNode | None") -> None:
        self.dictionary = dictionary
        self.parent = parent
        self.inherited: Dictionary | None = None  # the resources that its kids get, once one has asked
        self.media: Dictionary = dictionary if parent is None or dictionary.has("MediaBox") else parent.media
        self.crop: Dictionary = dictionary if parent is None or dictionary.has("CropBox") else parent.crop
        self.rotation: Dictionary = (
            dictionary if parent is None or dictionary.has("Rotate") else parent.rotation
        )

    def find_resources(self) -> Dictionary:
        """The page's resources, or those that it inherits if its own are missing or empty."""
        resources = self.dictionary.child("Resources")
        node, passed = self.parent, list[PageNode]()
        while resources.is_empty() and node is not None:
            passed.append(node)
            known = node.inherited
            resources = node.dictionary.child("Resources") if known is None else known
            node = node.parent if known is None else None
        for each in passed:
            each.inherited = resources
        return resources

    def geometry(self) -> tuple[Matrix, float, float]:
        """The matrix from the page's space to the display's, then the displayed width and height."""
        media = as_box(self.media.numbers("MediaBox"), nowhere())
        if not _is_usable(media[2] - media[0], media[3] - media[1]):
            media = (0.0, 0.0, LETTER_WIDTH, LETTER_HEIGHT)
        left, bottom, right, top = intersection(as_box(self.crop.numbers("CropBox"), media), media)
        if not _is_usable(right - left, top - bottom):
            left, bottom, right, top = media
        unit = self.dictionary.number("UserUnit", 1.0)
        if not _is_usable((right - left) * unit, (top - bottom) * unit):
            unit = 1.0
        width, height = (right - left) * unit, (top - bottom) * unit
        turn = self.rotation.integer("Rotate") % 360
        if turn == 90:
            return (0.0, unit, unit, 0.0, -bottom * unit, -left * unit), height, width
        if turn == 180:
            return (-unit, 0.0, 0.0, unit, right * unit, -bottom * unit), width, height
        if turn == 270:
            return (0.0, -unit, -unit, 0.0, top * unit, right * unit), height, width
        return (unit, 0.0, 0.0, -unit, -left * unit, top * unit), width, height


def _is_usable(width: float, height: float) -> bool:
    return SHORTEST_SIDE <= width <= LONGEST_SIDE and SHORTEST_SIDE <= height <= LONGEST_SIDE


def read_page_tree(catalog: Dictionary) -> list[PageNode]:
    """A kid that is missing stays as an empty page, so that the others keep their numbers."""
    store = catalog.source.store
    pages: list[PageNode] = []
    seen: set[int] = set()
    waiting = [PageNode(catalog.child("Pages"), None)]
    while waiting:
        node = waiting.pop()
        kids = node.dictionary.get("Kids")
        if kids is None or (node.dictionary.is_name("Type", "Page") and node.dictionary.has("Contents")):
            if not node.dictionary.is_name("Type", "Pages"):
                pages.append(node)
        elif node.dictionary.identity not in seen:
            seen.add(node.dictionary.identity)
            items: list[object] = kids if isinstance(kids, list) else [kids]
            store.weigh(PAGE_WEIGHT * len(items))
            for item in reversed(items):
                store.budget.tick()
                waiting.append(PageNode(as_dictionary(store.resolve(item)), node))
    return pages


def are_whole(pages: list[PageNode]) -> bool:
    return bool(pages) and not any(page.dictionary.is_empty() for page in pages)


def stray_page(page: Dictionary) -> PageNode:
    """A page that was found without its tree, with what it can still inherit."""
    page.source.store.weigh(PAGE_WEIGHT)
    chain = [page]
    depth: i64 = page.source.store.budget.max_depth
    while len(chain) < depth and (parent := chain[-1].child("Parent")) is not EMPTY:
        chain.append(parent)
    node = PageNode(chain.pop(), None)
    while chain:
        node = PageNode(chain.pop(), node)
    return node
