"""The `pages` option: "1-3,7", "5-", one number, or numbers."""

import sys
from collections.abc import Iterable

from unpress.model.errors import PageRangeError

Pages = str | int | Iterable[int]


def normalize_pages(pages: Pages) -> str:
    """Any spelling of the option as a checked string."""
    if isinstance(pages, range) and pages.step == 1 and pages:
        pages = f"{pages.start}-{pages.stop - 1}"
    elif not isinstance(pages, str):
        numbers = list(pages) if isinstance(pages, Iterable) else [pages]
        if not all(type(number) is int for number in numbers):
            raise TypeError("pages must be a string such as '1-3,7', or page numbers")
        if min(numbers, default=0) < 1:
            raise ValueError("pages are counted from 1")
        pages = ",".join(map(str, numbers))
    parse_pages(pages)
    return pages


def select_pages(pages: Pages | None, count: int) -> list[int]:
    """The chosen page numbers of a document with `count` pages, in ascending order."""
    if pages is None:
        return list(range(1, count + 1))
    chosen: set[int] = set()
    for first, last in parse_pages(normalize_pages(pages)):
        if first > count:
            raise PageRangeError(f"there is no page {first}: the document ends at page {count}")
        chosen.update(range(first, min(last, count) + 1))
    return sorted(chosen)


def parse_pages(pages: str) -> list[tuple[int, int]]:
    ranges = []
    for piece in pages.replace("–", "-").split(","):
        start, dash, end = (part.strip() for part in piece.partition("-"))
        if not start.isdecimal() or (end and not end.isdecimal()):
            raise ValueError(f"pages must look like 1-3,7 or 5-, not {pages!r}")
        first = int(start)
        last = int(end) if end else sys.maxsize if dash else first
        if not 1 <= first <= last:
            raise ValueError(f"pages are counted upwards from 1, so {piece.strip()!r} is no range")
        ranges.append((first, last))
    return ranges
