"""The one warning for all of a document's pictures that may hold text and were not read."""

from itertools import groupby
from typing import Final

from unpress.model.geometry import Location
from unpress.runtime.context import Context

OCR_IS_OFF: Final = "OCR is off; use --ocr auto"
LONGEST_LISTING: Final = 150  # characters


def warn_of_unread(unread: list[tuple[Location, str]], context: Context) -> None:
    """`unread` has each picture's location and the cause. The warning stands at the first, and lists all."""
    if not unread:
        return
    first, cause = unread[0]
    subject = "a picture that may hold text was" if len(unread) == 1 else "pictures that may hold text were"
    listing = _listing([location for location, _ in unread])
    warn_at(first, "unread_picture", f"{subject} not read{listing}: {cause}", context)


def warn_at(place: Location, code: str, detail: str, context: Context) -> None:
    context.warn(code, detail, page=place.page, slide=place.slide, sheet=place.sheet, part=place.part)


def _listing(locations: list[Location]) -> str:
    """Such as " on pages 2, 5-7". Empty for a document without pages, slides or sheets."""
    pages = sorted({place.page for place in locations if place.page is not None})
    slides = sorted({place.slide for place in locations if place.slide is not None})
    sheets = list(dict.fromkeys(place.sheet for place in locations if place.sheet is not None))
    if not (pages or slides or sheets):
        return ""
    noun = "page" if pages else "slide" if slides else "sheet"
    listed = ", ".join(_ranges(pages or slides) or sheets)
    if len(listed) > LONGEST_LISTING:
        listed = listed[:LONGEST_LISTING].rpartition(", ")[0] + " and more"
    return f" on {noun}{'s' if len(pages or slides or sheets) > 1 else ''} {listed}"


def _ranges(numbers: list[int]) -> list[str]:
    groups = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    stretches = [[number for _, number in group] for _, group in groups]
    return [f"{each[0]}-{each[-1]}" if len(each) > 1 else str(each[0]) for each in stretches]
