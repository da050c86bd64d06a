"""A chunk as one line of JSON. Written by hand, since a large table has a million and its text stands twice in each."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from unpress.model.characters import visible
from unpress.model.geometry import Location
from unpress.writers.json import ENCODER, JSON_VERSION, escaped, location_record

if TYPE_CHECKING:
    from unpress.writers.chunks.chunk import Chunk


def json_line(chunk: "Chunk") -> str:
    text, locations = escaped(chunk.text), chunk.locations
    first, last = chunk.blocks
    path = ",".join([_string(heading) for heading in chunk.heading_path])
    pages = ",".join([str(page) for page in pages_of(locations)])
    places = ",".join([_location(location) for location in locations])
    source = _string(chunk.source and visible(chunk.source))
    warned = ENCODER.encode([asdict(warning) for warning in chunk.warnings]) if chunk.warnings else "[]"
    return (
        f'{{"version":{JSON_VERSION},"id":"{chunk.id}","index":{chunk.index},"text":"{text}","tokens":{chunk.tokens},'
        f'"heading_path":[{path}],"pages":[{pages}],"locations":[{places}],"blocks":[{first},{last}],'
        f'"source":{source},"title":{_string(chunk.title)},"warnings":{warned},'
        f'"text_with_context":"{escaped(chunk.context)}{text}"}}'
    )


def pages_of(locations: list[Location]) -> list[int]:
    pages = [location.page for location in locations if location.page is not None]
    return sorted(set(pages)) if len(pages) > 1 else pages


def _string(text: str | None) -> str:
    return "null" if text is None else f'"{escaped(text)}"'


def _location(location: Location) -> str:
    fields = [
        f'"{key}":{_string(value) if isinstance(value, str) else ENCODER.encode(value)}'
        for key, value in location_record(location).items()
    ]
    return f"{{{','.join(fields)}}}"
