"""Figures: which are content and which decoration, and where each one's description comes from."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Final

import pikepdf

from unpress.model.blocks import FIGURE, Block
from unpress.model.boxes import union
from unpress.model.content import PageInfo
from unpress.model.geometry import Box
from unpress.pdf.content.plane import Matrix, bounds
from unpress.runtime.context import Context
from unpress.tagging.captions import describes
from unpress.tagging.descriptions import Descriptions, offer
from unpress.tagging.elements import Element, Slot, artifact
from unpress.tagging.report import Described, TagReport

MARGIN: Final = 0.15  # of the page's height
FEWEST_REPEATS: Final = 3  # pages


@dataclass
class Figure:
    element: Element
    described: Described
    caption: str = ""


class Figures:
    def __init__(self, blocks: list[Block], pages: list[PageInfo], descriptions: Descriptions) -> None:
        self.descriptions = descriptions
        self.heights = {page.number: page.height for page in pages}
        self.by_page: dict[int, list[Figure]] = {page.number: [] for page in pages}
        self.captioned: dict[Block, Figure] = {}
        self.repeats: defaultdict[tuple[int, ...], set[int]] = defaultdict(set)
        for block in blocks:
            if place := self._place_in_margin(block):
                self.repeats[place].add(block.locations[0].page or 0)

    def _place_in_margin(self, block: Block) -> tuple[int, ...]:
        location = block.locations[0] if block.type == FIGURE and block.locations else None
        if location is None or location.bbox is None or location.page is None:
            return ()
        height = self.heights[location.page]
        in_margin = location.bbox[3] < MARGIN * height or location.bbox[1] > (1.0 - MARGIN) * height
        return tuple(round(edge) for edge in location.bbox) if in_margin else ()

    def is_running(self, block: Block) -> bool:
        """Whether it is a figure that page after page has in its header or footer, such as a logo."""
        return len(self.repeats.get(self._place_in_margin(block), ())) >= FEWEST_REPEATS

    def of_block(self, block: Block, caption: Block | None) -> Element:
        page, box = block.locations[0].page, block.locations[0].bbox
        if page is None or box is None or self.is_running(block):
            return artifact()
        figure = self.captioned.get(caption) if caption is not None else None
        if figure is not None:
            figure.described.bbox = union(figure.described.bbox, box)
            return figure.element
        figure = self.add(page, box)
        offer(figure.described, block.text, "document")
        if caption is not None:
            figure.caption = caption.text if describes(caption.text) else ""
            self.captioned[caption] = figure
        return figure.element

    def add(self, page: int, box: Box) -> Figure:
        described = self.descriptions.new("figure", page, box)
        element = artifact() if self.descriptions.is_decorative(described) else Element("Figure")
        self.by_page[page].append(Figure(element, described))
        return self.by_page[page][-1]

    def locate(self, page: int, matrix: Matrix) -> None:
        """Give the page's figures their /BBox (14.8.5.4.3). `matrix` leads from user space to the displayed page."""
        back = pikepdf.Matrix(*matrix).inverse().shorthand
        for figure in self.by_page[page]:
            box = [round(edge, 2) for edge in bounds(figure.described.bbox, back)]
            figure.element.attributes["Layout"] = {"Placement": "Block", "BBox": box}

    def describe(self, data: bytes, context: Context, report: TagReport) -> None:
        """Call once the pages are marked. The user's words win, then the document's, a model's and a caption."""
        figures = [figure for page in self.by_page.values() for figure in page]
        drawn = [figure for figure in figures if _is_drawn(figure.element)]
        wanting = [figure.described for figure in drawn if not figure.described.description]
        if context.options.backend is not None and wanting:
            from unpress.vision.descriptions import describe_figures

            answers = describe_figures(data, [(each.page, each.bbox) for each in wanting], context)
            for described, answer in zip(wanting, answers):
                offer(described, answer, "vision")
        for figure in drawn:
            offer(figure.described, figure.caption, "caption")
            figure.element.alt = figure.described.description or ""
            report.descriptions.append(figure.described)
        for figure in figures:
            if self.descriptions.is_decorative(figure.described):
                figure.described.description, figure.described.origin = None, "user"
                report.descriptions.append(figure.described)


def _is_drawn(element: Element) -> bool:
    return any(isinstance(kid, Slot) and kid.items for kid in element.kids)
