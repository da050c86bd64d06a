"""SmartArt (ECMA-376 21.4) as a nested list, from the points and connections of its data model."""

from typing import Final

from unpress.model.blocks import Block
from unpress.readers.office.common.flow import BlockFlow, ListMarker
from unpress.readers.office.ooxml.package import Part
from unpress.readers.office.ooxml.text import TextReader
from unpress.sources.containers.xml_element import MISSING, Element

TRANSITIONS: Final = ("parTransId", "sibTransId")  # the arrows before and after a node, which may have text


def diagram_blocks(part: Part) -> list[Block]:
    model = part.xml()
    points = {point.get("modelId"): point for point in model.child("dgm:ptLst").children}
    below = _connections(model)
    text = TextReader(part)
    flow = BlockFlow()
    starts = [id for id, point in points.items() if point.get("type") == "doc"] + list(points)
    waiting = [(id, 0) for id in reversed(starts)]
    while waiting:
        part.budget.tick()
        id, level = waiting.pop()
        point = points.pop(id, MISSING)  # each point comes once, even in a cycle
        if point is MISSING or point.get("type") == "pres":
            continue
        blocks = text.body(point.child("dgm:t"), [])
        if blocks:
            flow.add_item(ListMarker("", level), blocks)
        for connection in reversed(below.get(id, [])):
            for name in (TRANSITIONS[1], "destId", TRANSITIONS[0]):
                waiting.append((connection.get(name), level + 1 if blocks else level))
    return flow.finish()


def _connections(model: Element) -> dict[str, list[Element]]:
    """From each point to its children, in their order."""
    connections = [one for one in model.child("dgm:cxnLst").children if one.get("type", "parOf") == "parOf"]
    below: dict[str, list[Element]] = {}
    for connection in sorted(connections, key=lambda one: one.integer("srcOrd")):
        below.setdefault(connection.get("srcId"), []).append(connection)
    return below
