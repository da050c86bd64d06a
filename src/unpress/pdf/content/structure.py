"""The structure tree of a tagged PDF (14.7, 14.8). Only the elements above a page's own content are read."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from unpress.model.page import Tag
from unpress.pdf.syntax.objects import EMPTY, Dictionary, as_dictionary, as_references
from unpress.pdf.syntax.text_strings import as_line
from unpress.pdf.syntax.trees import read_tree

STANDARD_ROLES: Final = frozenset(
    """Document DocumentFragment Part Art Sect Div Aside BlockQuote Caption TOC TOCI Index NonStruct Private
    P H H1 H2 H3 H4 H5 H6 Title L LI Lbl LBody Table TR TH TD THead TBody TFoot Span Quote Note FENote Reference
    BibEntry Code Link Annot Ruby RB RT RP Warichu WT WP Figure Formula Form Sub Em Strong Artifact""".split()
)
UNKNOWN_ROLE: Final = "NonStruct"
LONGEST_ROLE_CHAIN: Final = 16
LONGEST_SPAN: Final = 10_000
LEAST_CACHED_KIDS: Final = 64


@final
class StructureTree:
    def __init__(self, catalog: Dictionary) -> None:
        self.catalog = catalog
        self.store: Final = catalog.source.store
        self.root = catalog.child("StructTreeRoot")
        self.parents: dict[object, object] | None = None
        self.roles: dict[int, str] = {}
        self.large_elements: dict[int, Dictionary] = {}
        self.kid_places: dict[int, dict[int, int]] = {}

    def elements_of(self, key: i64) -> vec[i64]:
        """For each marked-content identifier of the stream with that key, the number of its element."""
        if self.parents is None:
            self.parents = read_tree(self.root.child("ParentTree"), "Nums")
        return as_references(self.store.resolve(self.parents.get(key)))

    def element(self, number: i64) -> Dictionary:
        large = self.large_elements.get(number) if self.large_elements else None
        return as_dictionary(self.store.load(number)) if large is None else large

    def role(self, element: Dictionary) -> str:
        key = element.name_key("S")
        role = self.roles.get(key)
        if role is None:
            role = element.name("S")
            role_map = self.root.child("RoleMap") if role not in STANDARD_ROLES else EMPTY
            for _ in range(LONGEST_ROLE_CHAIN):
                if role not in STANDARD_ROLES:
                    role = role_map.name(role) or role
            if role[:1] == "H" and role[1:].isdecimal() and role not in STANDARD_ROLES:
                role = "H6"
            role = self.roles[key] = role if role in STANDARD_ROLES else UNKNOWN_ROLE
        return role

    def known_places(self, number: i64) -> dict[int, int] | None:
        return self.kid_places.get(number) if self.kid_places else None

    def places(self, number: i64, element: Dictionary, kids: vec[i64]) -> dict[int, int]:
        """Where each of an element's kids stands among them, by object number."""
        places = {kids[place]: place for place in range(len(kids))}
        if len(kids) >= LEAST_CACHED_KIDS:
            self.kid_places[number] = places
            self.large_elements[number] = element
        return places

    def make_tag(self, element: Dictionary) -> Tag:
        tag = Tag(self.role(element))
        if element.has("Alt"):
            tag.alt = as_line(element.get("Alt"))
        if (tag.role == "TD" or tag.role == "TH") and (element.has("A") or element.has("C")):
            for attributes in self._attributes(element):
                tag.row_span = min(max(attributes.integer("RowSpan", tag.row_span), 1), LONGEST_SPAN)
                tag.col_span = min(max(attributes.integer("ColSpan", tag.col_span), 1), LONGEST_SPAN)
        return tag

    def _attributes(self, element: Dictionary) -> list[Dictionary]:
        attributes: list[Dictionary] = []
        for name in element.array("C"):
            if isinstance(name, str):
                attributes += self.root.child("ClassMap").children(name)
        return attributes + element.children("A")


@final
class _Node:
    def __init__(self, number: i64, element: Dictionary, tag: Tag | None) -> None:
        self.number = number
        self.element = element
        self.tag = tag
        self.kids: list[_Node] | None = None
        self.depth: i64 = 0

    def adopt(self, kid: "_Node") -> None:
        if self.kids is None:
            self.kids = []
        self.kids.append(kid)
        kid.depth = self.depth + 1
        if kid.tag is not None:
            kid.tag.parent = self.tag


@final
class PageTags:
    """The part of the tree that one page needs."""

    def __init__(self, tree: StructureTree) -> None:
        self.tree: Final = tree
        self.key: i64 = -1
        self.elements = vec[i64]()
        self.nodes: dict[int, _Node] = {}
        self.climbed = vec[i64]()  # the elements on the way up from the content
        self.top = _Node(-1, tree.root, None)

    def tag(self, key: i64, mcid: i64) -> Tag | None:
        if key < 0 or self.tree.root.is_empty():
            return None
        if key != self.key:
            self.key, self.elements = key, self.tree.elements_of(key)
        number = self.elements[mcid] if mcid < len(self.elements) else -1
        return self._node(number, 0).tag if number >= 0 else None

    def _node(self, number: i64, depth: i64) -> _Node:
        """An element is known only once its parent is, so no cycle forms. Nesting past the limit is flattened."""
        node = self.nodes.get(number)
        if node is not None:
            return node
        element = self.tree.element(number)
        if (
            depth >= self.tree.store.budget.max_depth
            or not element.has("S")
            or self._is_climbed(number, depth)
        ):
            return self.top
        if depth == len(self.climbed):
            self.climbed = append(self.climbed, number)
        self.climbed[depth] = number
        node = _Node(number, element, self.tree.make_tag(element))
        parent = self._node(element.reference("P"), depth + 1)
        (parent if parent.depth < self.tree.store.budget.max_depth else self.top).adopt(node)
        self.nodes[number] = node
        return node

    def _is_climbed(self, number: i64, depth: i64) -> bool:
        for index in range(depth):
            if self.climbed[index] == number:
                return True
        return False

    def number_tags(self) -> None:
        """Set each tag's `order`, by a walk of the elements in the order of their parents' kids."""
        order: i64 = 0
        waiting = [self.top]
        while waiting:
            self.tree.store.budget.tick()
            node = waiting.pop()
            if node.tag is not None:
                node.tag.order = order
                order += 1
            if node.kids is not None:
                kids = self._in_order(node, node.kids)
                kids.reverse()
                waiting.extend(kids)
                node.kids = None

    def _in_order(self, node: _Node, kids: list[_Node]) -> list[_Node]:
        if len(kids) == 1:
            return kids
        places = self.tree.known_places(node.number)
        if places is None:
            listed = node.element.references("K")
            if len(listed) < LEAST_CACHED_KIDS and _follow_order(kids, listed):
                return kids
            places = self.tree.places(node.number, node.element, listed)
        keys = sorted([places.get(kid.number, 0) * len(kids) + index for index, kid in enumerate(kids)])
        return [kids[key % len(kids)] for key in keys]


def _follow_order(kids: list[_Node], listed: vec[i64]) -> bool:
    matched: i64 = 0
    for number in listed:
        if matched < len(kids) and kids[matched].number == number:
            matched += 1
    return matched == len(kids)
