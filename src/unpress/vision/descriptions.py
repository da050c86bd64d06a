"""Alternative text for figures, from the vision backend."""

import math
from typing import Any, Final

from unpress.model.blocks import BY_MODEL, FIGURE
from unpress.model.geometry import Box, Location
from unpress.pdf.document import open_pdf
from unpress.runtime.context import Context
from unpress.vision.models.answers import without_reasoning
from unpress.vision.models.backend import CALLS_AT_ONCE, LONGEST_SIDE, ask, charge_calls
from unpress.vision.models.selection import open_backend
from unpress.vision.pictures.places import Place
from unpress.vision.pixels import Pixels
from unpress.vision.scheduling import Deadline, PageFailure, in_parallel

FINEST_SCALE: Final = 3.0  # pixels a point
LONGEST_DESCRIPTION: Final = 1000  # characters
LEAD: Final = "Description by a model:"


def describe_places(uses: list[tuple[int, Place]], pixels: Pixels[Any], context: Context) -> None:
    """Add a description to each picture's own alternative text. A number that repeats is sent once."""
    locations = {number: place.location for number, place in reversed(uses)}
    answers = _describe(locations, pixels, context)
    for number, place in uses:
        if answers[number]:
            own = place.image.text.strip()
            place.image.text = f"{own} ({LEAD} {answers[number]})" if own else f"{LEAD} {answers[number]}"
            if place.block.type == FIGURE:
                place.block.origin = BY_MODEL


def describe_figures(data: bytes, figures: list[tuple[int, Box]], context: Context) -> list[str]:
    """A description for each page number and box of a PDF. It is empty, with a warning, where there is none."""
    from unpress.vision.rendering import PdfRegions, Region

    with PdfRegions(open_pdf(data, context)) as regions:
        locations = {regions.add(Region(page, box)): Location(page, box) for page, box in figures}
        return list(_describe(locations, regions, context).values())


def _describe(locations: dict[int, Location], pixels: Pixels[Any], context: Context) -> dict[int, str]:
    """A description for each picture's number, in the order of the numbers."""
    if not locations:
        return {}
    charge_calls(len(locations), context.budget)

    def describe(number: int, deadline: Deadline) -> str:
        image, place = pixels.render(number, _scale_for_description, "RGB", deadline), locations[number]
        left, top, right, bottom = place.bbox or (0.0, 0.0, float(image.width), float(image.height))
        page, size = place.page or place.slide or 1, (right - left, bottom - top)
        answer = ask(backend, "figure", image, page, size, "", deadline)
        text = " ".join(without_reasoning(answer).split()) if isinstance(answer, str) else ""
        if not 0 < len(text) <= LONGEST_DESCRIPTION:
            raise PageFailure("the answer is no short description")
        return text.encode("utf-8", "replace").decode("utf-8")

    descriptions: dict[int, str] = {}
    numbers, progress = sorted(locations), context.options.progress
    with (
        open_backend(context) as backend,
        in_parallel(describe, numbers, CALLS_AT_ONCE, context.budget, progress) as outcomes,
    ):
        for number, outcome in outcomes:
            if isinstance(outcome, PageFailure):
                detail, place = f"a figure has no description: {outcome}", locations[number]
                context.warn("vision_fallback", detail, page=place.page, slide=place.slide, sheet=place.sheet)
            descriptions[number] = outcome if isinstance(outcome, str) else ""
    return descriptions


def _scale_for_description(width: float, height: float, native: float) -> float:
    return min(native if math.isfinite(native) else FINEST_SCALE, LONGEST_SIDE / max(width, height))
