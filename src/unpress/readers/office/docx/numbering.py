"""The list definitions of a DOCX file (ECMA-376 17.9), each read when it is first used."""

from typing import Final, final

from mypy_extensions import i64

from unpress.readers.office.common.flow import ListMarker
from unpress.readers.office.docx.styles import UNSET, DocxStyles, is_on, left_indent, value_of
from unpress.readers.office.ooxml.package import Part
from unpress.readers.office.word.numbering import LEVELS, Counters, ListInstance, ListLevel, undefined_level
from unpress.sources.containers.xml_element import MISSING, Element

CUSTOM_FORMATS: Final = {
    "001": "decimalZero3",
    "0001": "decimalZero4",
    "00001": "decimalZero5",
    "α": "lowerGreek",
    "Α": "upperGreek",
}


def _level(element: Element, index: i64) -> ListLevel:
    if element is MISSING:
        return undefined_level(index)
    format = element.find("w:numFmt")
    level = ListLevel(
        CUSTOM_FORMATS.get(format.get("w:format").partition(",")[0], format.get("w:val", "decimal")),
        element.child("w:start").integer("w:val"),
        value_of(element, "w:lvlText"),
        element.child("w:lvlRestart").integer("w:val", index),
    )
    level.is_legal = is_on(element, "w:isLgl")
    level.properties = element.child("w:rPr")
    level.is_hidden = is_on(level.properties, "w:vanish")
    level.style = value_of(element, "w:pStyle")
    level.indent = left_indent(element.child("w:pPr"), 0)
    return level


def _level_of_style(instance: ListInstance, style: str) -> i64:
    for index, level in enumerate(instance.levels):
        if level.style == style:
            return index
    return UNSET


@final
class Numbering:
    def __init__(self, main: Part, styles: DocxStyles) -> None:
        self.main = main
        self.styles = styles
        self.loaded = False
        self.definitions: dict[int, Element] = {}
        self.linked_styles: dict[int, str] = {}
        self.numbers: dict[int, Element] = {}
        self.counters: Counters = {}
        self.levels: dict[int, list[Element]] = {}  # of each definition
        self.instances: dict[int, ListInstance] = {}

    def next(self, list_id: i64, index: i64, style: str, style_level: i64) -> ListMarker | None:
        """Counts an item. `index` is UNSET where the paragraph leaves its level to its style."""
        instance = self.instances.get(list_id) or self._instance(list_id)
        if index == UNSET:
            index = _level_of_style(instance, style) if style else UNSET
        return instance.next(style_level if index == UNSET else index)

    def _load(self) -> None:
        self.loaded = True
        for element in self.main.first("numbering", "word/numbering.xml").xml().children:
            if element.tag == "w:abstractNum":
                self.definitions[element.integer("w:abstractNumId")] = element
                self.linked_styles[element.integer("w:abstractNumId")] = value_of(element, "w:numStyleLink")
            elif element.tag == "w:num":
                self.numbers[element.integer("w:numId")] = element

    def _definition_id(self, list_id: i64) -> i64:
        return self.numbers.get(list_id, MISSING).child("w:abstractNumId").integer("w:val", UNSET)

    def _with_levels(self, elements: list[Element], holder: Element) -> list[Element]:
        for element in holder.all("w:lvl"):
            self.main.budget.tick()
            elements[element.integer("w:ilvl", holder.integer("w:ilvl")) % LEVELS] = element
        return elements

    def _instance(self, list_id: i64) -> ListInstance:
        if not self.loaded:
            self._load()
        series = self._definition_id(list_id)
        linked_style = self.linked_styles.get(series)
        if linked_style:
            series = self._definition_id(self.styles.other(linked_style).list_id)
        if series not in self.levels:
            self.levels[series] = self._with_levels([MISSING] * LEVELS, self.definitions.get(series, MISSING))
        elements = list(self.levels[series])
        overrides = self.numbers.get(list_id, MISSING).all("w:lvlOverride")
        for override in overrides:
            self._with_levels(elements, override)
        self.main.budget.hold_nodes(LEVELS)  # every list has its own copy of the levels
        levels = [_level(element, index) for index, element in enumerate(elements)]
        instance = ListInstance(series, self.counters, levels)
        for override in overrides:
            start = override.child("w:startOverride")
            if start is not MISSING:
                instance.restart(override.integer("w:ilvl") % LEVELS, start.integer("w:val"))
        self.instances[list_id] = instance
        return instance
