"""A piece of a document, with what it takes to cite it."""

from dataclasses import dataclass

from unpress.model.geometry import Location
from unpress.writers.json import ENCODER, JSON_VERSION, location_record


@dataclass(frozen=True)
class Chunk:
    """`id` comes from the text and the headings above it, so it survives edits elsewhere in the document."""

    id: str
    index: int
    text: str
    tokens: int
    heading_path: list[str]
    locations: list[Location]

    @property
    def pages(self) -> list[int]:
        return sorted({location.page for location in self.locations if location.page is not None})

    def to_dict(self) -> dict[str, object]:
        return {
            "version": JSON_VERSION,
            "id": self.id,
            "index": self.index,
            "text": self.text,
            "tokens": self.tokens,
            "heading_path": self.heading_path,
            "pages": self.pages,
            "locations": [location_record(location) for location in self.locations],
        }

    def to_json(self) -> str:
        return ENCODER.encode(self.to_dict())
