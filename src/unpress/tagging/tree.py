"""Writes the structure tree and its parent tree (14.7). An element that got no content is left out."""

from collections import Counter
from typing import Final

from pikepdf import Array, Dictionary, Name, Object, Pdf, String

from unpress.runtime.budget import Budget
from unpress.tagging.elements import ARTIFACT, AnnotationReference, ContentItem, Element, Slot, Stream

KEPT_WHEN_EMPTY: Final = ("TR", "TH", "TD")  # a table's rows must all be as wide
DEEPEST_HEADING: Final = 6
ENTRIES_PER_NODE: Final = 512

Kid = Element | ContentItem | AnnotationReference


def write_tree(pdf: Pdf, document: Element, streams: list[Stream], budget: Budget) -> dict[str, int]:
    """Returns how many elements there are of each type."""
    root = pdf.make_indirect(Dictionary(Type=Name.StructTreeRoot))
    writer = _TreeWriter(pdf, len(streams), budget)
    writer.settle(document)
    root.K = writer.write(document, root)
    parents = [pdf.make_indirect(Array(stream.parents)) for stream in streams] + writer.annotation_parents
    root.ParentTree = _search_tree(pdf, "/Nums", list(enumerate(parents)))
    root.ParentTreeNextKey = len(parents)
    if writer.notes:
        root.IDTree = _search_tree(pdf, "/Names", [(note.ID, note) for note in writer.notes])
    pdf.Root.StructTreeRoot = root
    return dict(sorted(writer.counts.items()))


class _TreeWriter:
    def __init__(self, pdf: Pdf, first_key: int, budget: Budget) -> None:
        self.pdf = pdf
        self.first_key = first_key
        self.budget = budget
        self.kids: dict[Element, list[Kid]] = {}
        self.annotation_parents: list[Object] = []
        self.notes: list[Object] = []
        self.open_levels: list[int] = []
        self.counts: Counter[str] = Counter()

    def settle(self, element: Element) -> bool:
        """Note the kids that stay, and return whether there is any content within."""
        self.budget.tick()
        kids: list[Kid] = []
        has_content = False
        for holder in element.kids if element.role != ARTIFACT else ():
            for kid in [*holder.items, *holder.followers] if isinstance(holder, Slot) else [holder]:
                is_filled = not isinstance(kid, Element) or self.settle(kid)
                has_content = has_content or is_filled
                if is_filled or (isinstance(kid, Element) and kid.role in KEPT_WHEN_EMPTY):
                    kids.append(kid)
        self.kids[element] = kids
        return has_content

    def write(self, element: Element, parent: Object) -> Object:
        self.budget.tick()
        role = self._heading_role(element.level) if element.role == "H" else element.role
        self.counts[role] += 1
        node = self.pdf.make_indirect(Dictionary(S=Name("/" + role), P=parent))
        if element.alt:
            node.Alt = element.alt
        if element.actual_text:
            node.ActualText = element.actual_text
        if element.attributes:
            owned = [_attributes(owner, values) for owner, values in element.attributes.items()]
            node.A = owned[0] if len(owned) == 1 else Array(owned)
        if role == "Note":
            node.ID = String(f"note-{len(self.notes) + 1:08}")
            self.notes.append(node)
        kids = self.kids.pop(element)
        page = next((kid.stream.page for kid in kids if isinstance(kid, ContentItem)), None)
        if page is not None:
            node.Pg = page
        node.K = Array([self._kid(kid, node, page) for kid in kids])
        return node

    def _kid(self, kid: Kid, node: Object, page: Object | None) -> Object | int:
        if isinstance(kid, Element):
            return self.write(kid, node)
        if isinstance(kid, AnnotationReference):
            kid.annotation.StructParent = self.first_key + len(self.annotation_parents)
            self.annotation_parents.append(node)
            return Dictionary(Type=Name.OBJR, Pg=kid.page, Obj=kid.annotation)
        stream = kid.stream
        stream.parents[kid.identifier] = node
        if stream.form is None and stream.page is page:
            return kid.identifier
        reference = Dictionary(Type=Name.MCR, Pg=stream.page, MCID=kid.identifier)
        if stream.form is not None:
            reference.Stm = stream.form
        return reference

    def _heading_role(self, level: int) -> str:
        """The first heading is H1, and none lies more than one below the one before (ISO 14289-1, 7.4.2)."""
        while self.open_levels and self.open_levels[-1] >= level:
            self.open_levels.pop()
        self.open_levels.append(level)
        return f"H{min(len(self.open_levels), DEEPEST_HEADING)}"


def _attributes(owner: str, values: dict[str, object]) -> Object:
    entries = {f"/{key}": Name(f"/{each}") if isinstance(each, str) else each for key, each in values.items()}
    return Dictionary({"/O": Name(f"/{owner}"), **entries})


def _search_tree(pdf: Pdf, key: str, entries: list[tuple[object, Object]]) -> Object:
    """A number or name tree (7.9.6) of entries that are in order."""
    leaves = []
    for start in range(0, len(entries), ENTRIES_PER_NODE):
        part = entries[start : start + ENTRIES_PER_NODE]
        leaf = {key: [each for entry in part for each in entry], "/Limits": [part[0][0], part[-1][0]]}
        leaves.append(pdf.make_indirect(Dictionary(leaf)))
    return pdf.make_indirect(Dictionary(Kids=leaves))
