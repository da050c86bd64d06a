"""The styles part of a workbook (ECMA-376 18.8): number formats, fonts and fills."""

import re
from typing import Final

from mypy_extensions import i64

from unpress.model.colors import UNCERTAIN, WHITE, color_of
from unpress.readers.office.ooxml.package import Part
from unpress.readers.office.ooxml.palette import Palette
from unpress.readers.office.spreadsheets.styles import (
    BASELINE,
    INDEXED,
    PALETTE_SIZE,
    SUBSCRIPT,
    SUPERSCRIPT,
    THEME_LIGHT,
    CellFont,
    CellStyles,
    indexed,
)
from unpress.sources.containers.xml_element import MISSING, Element

TINY_SIZE: Final = re.compile(r"0\.[0-9]+|1(?:\.0*)?")  # points
SCRIPTS: Final = {"superscript": SUPERSCRIPT, "subscript": SUBSCRIPT}
THEME_COLORS: Final = 12
TINT_STEPS: Final = 1000


def read_styles(main: Part, styles: CellStyles) -> None:
    root = main.first("styles", "xl/styles.xml").xml()
    for format in root.child("x:numFmts").children:
        styles.codes[format.integer("numFmtId")] = format.get("formatCode")
    for font in root.child("x:fonts").children:
        styles.fonts.append(font_of(_unwrapped(font, "x:font")))
    fills = root.child("x:fills").children
    colors: list[int] = [_fill_of(_unwrapped(fill, "x:fill")) for fill in fills] or [WHITE]
    for entry in root.child("x:cellXfs").children:
        entry = _unwrapped(entry, "x:xf")
        fill = entry.integer("fillId")
        color = colors[fill] if 0 <= fill < len(colors) else UNCERTAIN
        styles.add(entry.integer("numFmtId"), entry.integer("fontId"), color)
    for index, entry in enumerate(root.child("x:colors").child("x:indexedColors").children[:PALETTE_SIZE]):
        styles.palette[INDEXED + index] = _color_of(entry)
    if main.related("theme"):
        styles.theme_color = Palette(main, MISSING).named


def _unwrapped(element: Element, tag: str) -> Element:
    """Hancom Office puts entries in an mc:AlternateContent."""
    return element if element.tag == tag else element.find(tag)


def font_of(properties: Element) -> CellFont:
    size = properties.child("x:sz")
    is_tiny = size.integer("val", 2) <= 1 and TINY_SIZE.fullmatch(size.get("val")) is not None
    color = _color_of(properties.child("x:color"))
    script = SCRIPTS.get(properties.child("x:vertAlign").get("val"), BASELINE)
    return CellFont(properties.child("x:b").is_on("val"), is_tiny, color, script)


def _fill_of(fill: Element) -> i64:
    pattern = fill.child("x:patternFill")
    kind = pattern.get("patternType")
    if kind == "solid":
        return _color_of(pattern.child("x:fgColor"))
    is_empty = pattern is not MISSING and not kind and not pattern.children
    return WHITE if kind == "none" or is_empty else UNCERTAIN


def _color_of(color: Element) -> i64:
    theme, tint = color.integer("theme", -1), color.get("tint")
    try:
        step = round(min(max(float(tint), -1.0), 1.0) * TINT_STEPS) if tint else 0
    except ValueError:
        return UNCERTAIN
    if 0 <= theme < THEME_COLORS:  # each tint of each is a name of its own
        return THEME_LIGHT + theme + THEME_COLORS * (step if step >= 0 else TINT_STEPS - step)
    if step:
        return UNCERTAIN
    if color.locate("rgb") >= 0:
        return color_of(color.get("rgb")[-6:])
    return indexed(color.integer("indexed", -1))
