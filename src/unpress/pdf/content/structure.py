"""The structure tree of a tagged PDF (14.7, 14.8). Only the elements above a page's own content are read."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from unpress.model.page import Tag
from unpress.pdf.syntax.objects import Dictionary, Reference, as_dictionary
from unpress.pdf.syntax.text_strings import as_line
from unpress.pdf.syntax.tokens import key_of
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
ROOT_KEY: Final = int(key_of("StructTreeRoot"))


@final
class StructureTree:
    def __init__(self, catalog: Dictionary) -> None:
        self.catalog = catalog
        self.store = catalog.source.store
        self.root = catalog.child("StructTreeRoot")
        self.parents: dict[object, object] | None = None
        self.roles: dict[int, str] = {}
        self.large_elements: dict[int, Dictionary] = {}
        self.kid_places: dict[int, dict[int, int]] = {}

    def elements_of(self, key: i64) -> list[object]:
        """For each marked-content identifier of the stream with that key, a reference to its element."""
        if self.parents is None:
            self.parents = read_tree(self.root.child("ParentTree"), "Nums")
        elements = self.store.resolve(self.parents.get(key))
        return elements if isinstance(elements, list) else []

    def element(self, number: i64) -> Dictionary:
        return self.large_elements.get(number) or as_dictionary(self.store.load(number))

    def role(self, element: Dictionary) -> str:
        key = element.name_key("S")
        role = self.roles.get(key)
        if role is None:
            role = element.name("S")
            for _ in range(LONGEST_ROLE_CHAIN):
                if role not in STANDARD_ROLES:
                    role = self.root.child("RoleMap").name(role) or role
            if role[:1] == "H" and role[1:].isdecimal() and role not in STANDARD_ROLES:
                role = "H6"
            role = self.roles[key] = role if role in STANDARD_ROLES else UNKNOWN_ROLE
        return role

    def places(self, number: i64, element: Dictionary) -> dict[int, int]:
        """Where each of an element's kids stands among them, by object number."""
        places = self.kid_places.get(number)
        if places is None:
            kids = element.get("K")
            places = {}
            if isinstance(kids, list):
                for place, kid in enumerate(kids):
                    if isinstance(kid, Reference):
                        places[kid.number] = place
            if len(places) >= LEAST_CACHED_KIDS:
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
@mypyc_attr(acyclic=True)
class _Node:
    def __init__(self, number: i64, element: Dictionary, tag: Tag | None) -> None:
        self.number = number
        self.element = element
        self.tag = tag
        self.kids: list[_Node] | None = None

    def adopt(self, kid: "_Node") -> None:
        if self.kids is None:
            self.kids = []
        self.kids.append(kid)
        if kid.tag is not None:
            kid.tag.parent = self.tag


@final
class PageTags:
    """The part of the tree that one page needs."""

    def __init__(self, tree: StructureTree) -> None:
        self.tree = tree
        self.key: i64 = -1
        self.elements: list[object] = []
        self.nodes: dict[int, _Node] = {}
        self.top = _Node(-1, tree.root, None)

    def tag(self, key: i64, mcid: i64) -> Tag | None:
        if key < 0 or self.tree.root.is_empty():
            return None
        if key != self.key:
            self.key, self.elements = key, self.tree.elements_of(key)
        reference = self.elements[mcid] if mcid < len(self.elements) else None
        return self._node(reference.number).tag if isinstance(reference, Reference) else None

    def _node(self, number: i64) -> _Node:
        """Climb until a known element or the root. An element is known only once it is linked, so no cycle forms."""
        chain: list[_Node] = []
        parent = self.nodes.get(number)
        while parent is None:
            element = self.tree.element(number)
            is_lost = len(chain) >= self.tree.store.budget.max_depth or not element.has("S")
            if is_lost or element.name_key("Type") == ROOT_KEY or _holds(chain, number):
                parent = self.top
            else:
                chain.append(_Node(number, element, self.tree.make_tag(element)))
                number = element.reference("P")
                parent = self.nodes.get(number)
        while chain:
            node = chain.pop()
            parent.adopt(node)
            parent = self.nodes[node.number] = node
        return parent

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
                waiting.extend(self._last_first(node, node.kids))
                node.kids = None

    def _last_first(self, node: _Node, kids: list[_Node]) -> list[_Node]:
        if len(kids) == 1:
            return kids
        places = self.tree.places(node.number, node.element)
        keys = sorted([places.get(kid.number, 0) * len(kids) + index for index, kid in enumerate(kids)])
        keys.reverse()
        return [kids[key % len(kids)] for key in keys]


def _holds(chain: list[_Node], number: i64) -> bool:
    for node in chain:
        if node.number == number:
            return True
    return False
