"""Whether a person sees an element and its text: by its attributes, its styles, and what it inherits."""

import re
from typing import Final, final

from mypy_extensions import i64

from unpress.readers.html import tags
from unpress.readers.html.convert.notes import is_note
from unpress.readers.html.css.declarations import (
    CLEAR_COLOR,
    INVISIBLE,
    NOT_DISPLAYED,
    OUT_OF_SIGHT,
    TINY,
    TRANSPARENT,
    UNKNOWN,
    WHITE,
    Declarations,
    plain_color,
)
from unpress.readers.html.css.stylesheet import Stylesheet
from unpress.readers.html.element import Element


@final
class Visibility:
    """What an element's children inherit. `ways` are flags such as INVISIBLE. Colors are from `plain_color`."""

    def __init__(self, ways: i64, color: str, background: str) -> None:
        self.ways = ways
        self.color = color
        self.background = background
        self.hides_text = ways != 0 or (color == background and color != UNKNOWN)


VISIBLE: Final = Visibility(0, UNKNOWN, WHITE)
GONE: Final = Visibility(NOT_DISPLAYED, UNKNOWN, UNKNOWN)
ANIMATED: Final = re.compile(
    r"(?i)(?:fade|slide|zoom)[-_]?(?:in|up|down|left|right)|reveal|animat|on-?scroll|\bwow\b|\bappear|elementor-invisible"
)
ANIMATING_ATTRIBUTES: Final = (
    "data-aos",
    "data-sal",
    "data-w-id",
    "data-anim",
    "data-scroll",
    "data-sr-id",
    "data-framer-appear",
)
POP_UPS: Final = ("dialog", "modal", "tooltip", "menu", "dropdown-menu", "popup")
PAGE_LEVELS: Final = 2  # <html> and <body>, which pages hide until a script has run


def visibility_of(
    element: Element,
    ancestors: list[Element],
    inline: Declarations | None,
    outer: Visibility,
    sheet: Stylesheet,
) -> Visibility:
    ways: i64 = 0
    if len(ancestors) > PAGE_LEVELS:
        ways = _ways(element, ancestors, inline, outer.ways, sheet)
        if ways and "epub:type" in element.attributes and is_note(element):  # it pops up
            ways = 0
    color, background = outer.color, outer.background
    if not sheet.may_paint:
        if color != UNKNOWN:
            is_recolored = element.kind == tags.LINK or sheet.restores(CLEAR_COLOR, element, ancestors) != 0
            color = UNKNOWN if is_recolored else color
        if element.attributes:
            color, background = _color(element, inline) or color, _background(element, inline) or background
    if ways == outer.ways and color is outer.color and background is outer.background:
        return outer
    return Visibility(ways, color, background)


def _ways(
    element: Element, ancestors: list[Element], inline: Declarations | None, inherited: i64, sheet: Stylesheet
) -> i64:
    ways = inherited
    if ways:
        ways &= ~sheet.restores(ways, element, ancestors)
        if sheet.has_unseen_rules and element.classes:
            ways &= ~TINY  # the size is zero to close gaps, and a class restores it
    if inline is not None:
        ways = (ways & ~inline.shows) | inline.hides
    if sheet.hiding.rules:
        ways |= sheet.hides(element, ancestors, inline)
    entering = ways & ~inherited & (TRANSPARENT | INVISIBLE | OUT_OF_SIGHT)
    if entering and _is_named_as_animated(element):
        ways &= ~entering
    elif entering & TRANSPARENT and (
        (inline is not None and inline.is_animated) or sheet.fades_in(element, ancestors)
    ):
        ways &= ~TRANSPARENT
    return ways | NOT_DISPLAYED if _is_hidden_by_attribute(element) else ways


def _is_named_as_animated(element: Element) -> bool:
    """By the classes and attributes of libraries that bring content in as it scrolls into view."""
    if element.has_role(POP_UPS):
        return False
    return ANIMATED.search(element.classes) is not None or any(
        name.startswith(ANIMATING_ATTRIBUTES) for name in element.attributes
    )


def _color(element: Element, inline: Declarations | None) -> str:
    if inline is not None and inline.color:
        return inline.color
    color = element.get("color" if element.name == "font" else "mathcolor")
    return plain_color(color) if color else ""


def _background(element: Element, inline: Declarations | None) -> str:
    if "background" in element.attributes or "mathbackground" in element.attributes:
        return UNKNOWN
    if inline is not None and inline.background:
        return inline.background
    return plain_color(element.get("bgcolor")) if "bgcolor" in element.attributes else ""


def _is_hidden_by_attribute(element: Element) -> bool:
    if "hidden" in element.attributes:
        return element.get("hidden") != "until-found"
    if element.name in ("text", "tspan", "g", "svg"):  # SVG has styles as attributes
        return (
            element.get("display") == "none"
            or element.get("visibility") == "hidden"
            or element.get("opacity") == "0"
        )
    return (element.name == "dialog" or "popover" in element.attributes) and "open" not in element.attributes
