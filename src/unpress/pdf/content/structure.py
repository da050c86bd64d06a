"""The structure tree of a tagged PDF (14.7, 14.8). Only the elements above a page's own content are read."""

from typing import Final, final

from librt.vecs import append, extend, pop, vec
from mypy_extensions import i64, mypyc_attr

from unpress.model.page import Tag
from unpress.pdf.fonts.code_table import MISSING, CodeTable
from unpress.pdf.syntax.filters import decode_start
from unpress.pdf.syntax.objects import Dictionary, as_dictionary, as_references
from unpress.pdf.syntax.text_strings import as_line
from unpress.pdf.syntax.trees import read_tree

STANDARD_ROLES: Final = frozenset(
    """Document DocumentFragment Part Art Sect Div Aside BlockQuote Caption TOC TOCI Index NonStruct Private
    P H H1 H2 H3 H4 H5 H6 Title L LI Lbl LBody Table TR TH TD THead TBody TFoot Span Quote Note FENote Reference
    BibEntry Code Link Annot Ruby RB RT RP Warichu WT WP Figure Formula Form Sub Em Strong Artifact""".split()
)
UNKNOWN_ROLE: Final = "NonStruct"
LONGEST_ROLE_CHAIN: Final = 16
MOST_SOURCES: Final = 4  # of one formula
LONGEST_SOURCE: Final = 1 << 15  # bytes
LONGEST_SPAN: Final = 10_000
LEAST_CACHED_KIDS: Final = 64
MOST_CACHED_ROLES: Final = 64
TOP: Final = 0  # the index of the node above all elements, which is nobody's kid
NOBODY: Final = 0


@final
class StructureTree:
    def __init__(self, catalog: Dictionary) -> None:
        self.catalog = catalog
        self.store: Final = catalog.source.store
        self.root = catalog.child("StructTreeRoot")
        self.parents: dict[object, object] | None = None
        self.role_map: Dictionary | None = None
        self.role_keys = vec[i64]()
        self.roles: list[str] = []
        self.has_actual_text = False  # whether any element that was read has some
        self.kid_places: dict[int, dict[int, int]] = {}

    def elements_of(self, key: i64) -> vec[i64]:
        """For each marked-content identifier of the stream with that key, the number of its element."""
        if self.parents is None:
            self.parents = read_tree(self.root.child("ParentTree"), "Nums")
        return as_references(self.store.resolve(self.parents.get(key)))

    def element(self, number: i64) -> Dictionary:
        return as_dictionary(self.store.load(number)) if number >= 0 else self.root

    def role(self, element: Dictionary) -> str:
        key = element.name_key("S")
        for index in range(len(self.role_keys)):
            if self.role_keys[index] == key:
                return self.roles[index]
        role = self._standard_role(element.name("S"))
        if len(self.roles) < MOST_CACHED_ROLES:
            self.role_keys = append(self.role_keys, key)
            self.roles.append(role)
        return role

    def _standard_role(self, role: str) -> str:
        if self.role_map is None:
            self.role_map = self.root.child("RoleMap")
        for _ in range(LONGEST_ROLE_CHAIN):
            if role not in STANDARD_ROLES:
                role = self.role_map.name(role) or role
        if role in STANDARD_ROLES:
            return role
        return "H6" if role[:1] == "H" and role[1:].isdecimal() else UNKNOWN_ROLE

    def known_places(self, number: i64) -> dict[int, int] | None:
        return self.kid_places.get(number) if self.kid_places else None

    def places(self, number: i64, kids: vec[i64]) -> dict[int, int]:
        """Where each of an element's kids stands among them, by object number."""
        self.store.weigh(len(kids))
        places = {kids[place]: place for place in range(len(kids))}
        if len(kids) >= LEAST_CACHED_KIDS:
            self.kid_places[number] = places
        return places

    def read(self, number: i64) -> tuple[Tag | None, i64]:
        """The element's tag, which is None if it is no element, and the number of its parent."""
        element = self.element(number)
        return (self._make_tag(element) if element.has("S") else None), element.reference("P")

    def _make_tag(self, element: Dictionary) -> Tag:
        tag = Tag(self.role(element))
        if element.has("Alt"):
            tag.alt = as_line(element.get("Alt"))
        if element.has("ActualText"):
            tag.actual_text = as_line(element.get("ActualText"))
            self.has_actual_text = True
        if tag.role == "Formula":
            tag.source = self._formula_source(element)
        if (tag.role == "TD" or tag.role == "TH") and (element.has("A") or element.has("C")):
            for attributes in self._attributes(element):
                tag.row_span = min(max(attributes.integer("RowSpan", tag.row_span), 1), LONGEST_SPAN)
                tag.col_span = min(max(attributes.integer("ColSpan", tag.col_span), 1), LONGEST_SPAN)
        return tag

    def _formula_source(self, element: Dictionary) -> str:
        """From an associated file (14.13), MathML rather than LaTeX, or from the attribute that Word writes."""
        streams = [file.child("EF").child("F") for file in element.children("AF")[:MOST_SOURCES]]
        sources = [
            decode_start(stream, LONGEST_SOURCE)[:LONGEST_SOURCE].decode("utf-8", "replace")
            for stream in streams
        ]
        sources += [
            as_line(each.get("MSFT_MathML"))[:LONGEST_SOURCE] for each in element.children("A")[:MOST_SOURCES]
        ]
        sources = [source.strip("\ufeff \t\r\n") for source in sources]
        return max([source for source in sources if source.startswith("<")] or sources, default="")

    def _attributes(self, element: Dictionary) -> list[Dictionary]:
        attributes: list[Dictionary] = []
        for name in element.array("C"):
            if isinstance(name, str):
                attributes += self.root.child("ClassMap").children(name)
        return attributes + element.children("A")


@final
@mypyc_attr(acyclic=True)
class _Node:
    """Nodes name each other by their index in `PageTags.nodes`."""

    def __init__(self, number: i64, tag: Tag | None, depth: i64, sibling: i64) -> None:
        self.number = number
        self.tag = tag
        self.depth = depth
        self.sibling = sibling  # the kid of the same parent that was met before this one
        self.last_kid: i64 = NOBODY


@final
class PageTags:
    """The part of the tree that one page needs."""

    def __init__(self, tree: StructureTree) -> None:
        self.tree: Final = tree
        self.key: i64 = -1
        self.elements = vec[i64]()
        self.nodes = [_Node(-1, None, 0, NOBODY)]
        self.indexes: Final = CodeTable()  # by object number
        self.climbed = vec[i64]()  # the elements on the way up from the content

    def tag(self, key: i64, mcid: i64) -> Tag | None:
        if key < 0 or self.tree.root.is_empty():
            return None
        if key != self.key:
            self.key, self.elements = key, self.tree.elements_of(key)
        number = self.elements[mcid] if mcid < len(self.elements) else -1
        return self.nodes[self._node(number, 0)].tag

    def _node(self, number: i64, depth: i64) -> i64:
        """The index of the element's node, which is added if it is new. Nesting past the limit is flattened.

        A node is added only after its parent, so no cycle forms.
        """
        index = self.indexes.get(number) if number >= 0 else i64(TOP)
        if index != MISSING:
            return index
        deepest = self.tree.store.budget.max_depth
        if depth >= deepest or self._is_climbed(number, depth):
            return TOP
        tag, parent_number = self.tree.read(number)
        if tag is None:
            return TOP
        if depth == len(self.climbed):
            self.climbed = append(self.climbed, number)
        self.climbed[depth] = number
        parent = self.nodes[self._node(parent_number, depth + 1)]
        if parent.depth >= deepest:
            parent = self.nodes[TOP]
        tag.parent = parent.tag
        index = len(self.nodes)
        self.nodes.append(_Node(number, tag, parent.depth + 1, parent.last_kid))
        parent.last_kid = index
        self.indexes.put(number, index)
        return index

    def _is_climbed(self, number: i64, depth: i64) -> bool:
        for index in range(depth):
            if self.climbed[index] == number:
                return True
        return False

    def number_tags(self) -> None:
        """Set each tag's `order`, by a walk of the elements in the order of their parents' kids."""
        order: i64 = 0
        waiting = vec[i64]([TOP])
        while len(waiting):
            self.tree.store.budget.tick()
            waiting, index = pop(waiting)
            node = self.nodes[index]
            if node.tag is not None:
                node.tag.order = order
                order += 1
            places = self._places_if_disordered(node)
            if places is None:
                kid = node.last_kid
                while kid != NOBODY:
                    waiting = append(waiting, kid)
                    kid = self.nodes[kid].sibling
            else:
                waiting = extend(waiting, self._last_first(node, places))

    def _places_if_disordered(self, node: _Node) -> dict[int, int] | None:
        """None if the node's kids were met in the order in which its element lists them."""
        kid = node.last_kid
        if kid == NOBODY or self.nodes[kid].sibling == NOBODY:
            return None
        places = self.tree.known_places(node.number)
        if places is not None:
            return places
        listed = self.tree.element(node.number).references("K")
        place: i64 = len(listed) if len(listed) < LEAST_CACHED_KIDS else 0
        while place and kid != NOBODY:
            place -= 1
            if listed[place] == self.nodes[kid].number:
                kid = self.nodes[kid].sibling
        return None if kid == NOBODY else self.tree.places(node.number, listed)

    def _last_first(self, node: _Node, places: dict[int, int]) -> vec[i64]:
        count = len(self.nodes)
        keys: list[int] = []
        kid = node.last_kid
        while kid != NOBODY:
            keys.append(places.get(self.nodes[kid].number, 0) * count + kid)
            kid = self.nodes[kid].sibling
        keys.sort()
        keys.reverse()
        return vec[i64]([key % count for key in keys])
