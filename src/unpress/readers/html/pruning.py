"""Removes from an article what is not its content: the site's parts, and links to other pages."""

from typing import Final, final

from unpress.model.budget import Budget
from unpress.readers.html import tags
from unpress.readers.html.boilerplate import DETAIL, verdict_on
from unpress.readers.html.element import Element
from unpress.readers.html.regions import Region

LINK_SHARE: Final = 0.7


@final
class Pruner:
    def __init__(self, known: dict[str, int], title: Element | None, budget: Budget) -> None:
        self.known = known
        self.title = title
        self.budget = budget

    def prune(self, region: Region) -> None:
        element = region.element
        if element.kind == tags.PREFORMATTED or (element.kind == tags.TABLE and region.prose < 600):
            return
        dropped: set[Element] = set()
        for child in region.children:
            self.budget.tick()
            if child.element is self.title:
                continue
            if self._is_foreign(child):
                dropped.add(child.element)
            else:
                self.prune(child)
        element.children = [
            child
            for child in element.children
            if child not in dropped and not self._is_control(child, element)
        ]

    def _is_foreign(self, region: Region) -> bool:
        element = region.element
        if element.kind == tags.CELL or element.kind == tags.ROW:
            return False
        if region.is_boilerplate:
            return True
        if element.kind == tags.BLOCK and element.link_length > LINK_SHARE * element.length:
            return True
        return False

    def _is_control(self, element: Element, parent: Element) -> bool:
        if (
            element.kind == tags.TEXT
            or element.kind >= tags.BLOCK
            or element.has_blocks
            or parent.kind != tags.BLOCK
        ):
            return False
        return verdict_on(element, self.known) >= DETAIL
