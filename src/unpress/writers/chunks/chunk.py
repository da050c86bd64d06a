"""A piece of a document, with what it takes to understand and cite it."""

import json
import os
from dataclasses import dataclass, field

from unpress.model.geometry import Location
from unpress.model.warnings import ConversionWarning
from unpress.writers.chunks.json_line import json_line, pages_of

PATH_SEPARATOR = " > "


@dataclass(frozen=True)
class Chunk:
    """`id` comes from the text and the headings above it, so it survives edits elsewhere in the document."""

    id: str
    index: int
    text: str
    tokens: int
    heading_path: list[str]
    locations: list[Location]
    blocks: tuple[int, int] = (0, 0)  # the indexes of its first and last block in the document
    context: str = ""  # what `text_with_context` has before the text
    source: str | None = None
    title: str | None = None
    warnings: list[ConversionWarning] = field(default_factory=list)

    @property
    def text_with_context(self) -> str:
        """The text under the document's title, its heading path and its table's caption, for embedding."""
        return self.context + self.text

    @property
    def pages(self) -> list[int]:
        return pages_of(self.locations)

    @property
    def citation(self) -> str:
        """Where it stands: "a.pdf, pages 3-4", "b.xlsx, Q1!A2:F40" or "c.docx, Scope, block 7"."""
        name = self.source if self.source and "://" in self.source else os.path.basename(self.source or "")
        parts = dict.fromkeys(location.part for location in self.locations)
        return ", ".join(filter(None, [name or self.title, *parts, self._place()]))

    def _place(self) -> str:
        places = self.locations
        numbers = {
            "page": self.pages,
            "slide": [place.slide for place in places if place.slide is not None],
            "line": [line for place in places for line in place.lines or ()],
        }
        for unit, found in numbers.items():
            if found:
                return _span(unit, min(found), max(found))
        if cells := ["!".join(filter(None, (place.sheet, place.range))) for place in places if place.range]:
            return "; ".join(cells)
        blocks = _span("block", self.blocks[0] + 1, self.blocks[1] + 1)
        return ", ".join(filter(None, [PATH_SEPARATOR.join(self.heading_path), blocks]))

    def to_dict(self) -> dict[str, object]:
        record: dict[str, object] = json.loads(self.to_json())
        return record

    def to_json(self) -> str:
        return json_line(self)


def _span(unit: str, first: int, last: int) -> str:
    return f"{unit} {first}" if first == last else f"{unit}s {first}-{last}"
