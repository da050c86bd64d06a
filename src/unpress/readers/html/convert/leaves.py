"""Reads the elements whose content is not walked: pictures, code, and the markers of list items."""

from typing import Final

from mypy_extensions import i64

from unpress.model.inlines import Inline
from unpress.readers.html import tags
from unpress.readers.html.convert.flow import collapsed
from unpress.readers.html.element import Element
from unpress.readers.html.origin import Origin

LAZY_SOURCES: Final = ("data-src", "data-lazy-src", "data-original")  # `src` is then a placeholder
SPECKS: Final = ("0", "1", "0px", "1px")
POINTS_PER_PIXEL: Final = 0.75
NUMBERINGS: Final = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}


def picture(element: Element, origin: Origin) -> Inline | None:
    """None for a tracking pixel, a spacer, and a picture with nothing to show."""
    if not element.has_media or element.get("width") in SPECKS or element.get("height") in SPECKS:
        return None
    description = collapsed(element.get("alt"), True).rstrip()
    if description and (element.has_class("emoji") or element.has_class("wp-smiley")):
        return Inline(description)
    size = (_points(element.get("width")), _points(element.get("height")))
    image = origin.image(_address(element).strip(), description, size)
    return image if description or image.source or image in origin.context.pictures else None


def _points(pixels: str) -> float:
    pixels = pixels.removesuffix("px")
    return POINTS_PER_PIXEL * float(pixels) if pixels.isdecimal() and len(pixels) < 7 else 0.0


def _address(image: Element) -> str:
    for name in LAZY_SOURCES:
        if image.get(name):
            return image.get(name)
    address = image.get("src") or image.get("xlink:href") or image.get("href")
    return address or image.get("srcset").strip().partition(" ")[0].rstrip(",")


def code_text(element: Element) -> str:
    pieces: list[str] = []
    _gather_code(element, pieces)
    return "".join(pieces).replace("\u00a0", " ").strip("\n").rstrip()


def _gather_code(element: Element, pieces: list[str]) -> None:
    for child in element.children:
        if child.kind == tags.BREAK:
            pieces.append("\n")
        elif child.text:
            pieces.append(child.text)
        elif child.kind != tags.BUTTON:
            if child.kind >= tags.BLOCK:  # some highlighters make each line an element
                _end_line(pieces)
            _gather_code(child, pieces)
            if child.kind >= tags.BLOCK:
                _end_line(pieces)


def _end_line(pieces: list[str]) -> None:
    if pieces and not pieces[-1].endswith("\n"):
        pieces.append("\n")


def item_label(number: i64, numbering: str) -> str:
    """`numbering` is a list's `type`."""
    if numbering not in NUMBERINGS:
        return f"{number}."
    from unpress.readers.office.common.counters import spell_in_base

    return spell_in_base(number, NUMBERINGS[numbering]) + "."
