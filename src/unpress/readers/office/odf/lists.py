"""Counts the items of lists and the headings of the outline (OpenDocument 1.3 part 3, 5.3 and 16.32)."""

from typing import Final, final

from mypy_extensions import i64

from unpress.readers.office.common.counters import spell, spell_in_base
from unpress.readers.office.common.flow import ListMarker
from unpress.sources.containers.xml_element import MISSING, Element

LEVELS: Final = 10
MAX_AFFIX_LENGTH: Final = 255
FORMATS: Final = {  # by the first sign of style:num-format
    "": "none",
    "a": "lowerLetter",
    "A": "upperLetter",
    "i": "lowerRoman",
    "I": "upperRoman",
    "0": "decimalZero",
    "а": "russianLower",
    "А": "russianUpper",
    "α": "lowerGreek",
    "Α": "upperGreek",
    "①": "decimalEnclosedCircle",
    "一": "chineseCounting",
    "甲": "ideographTraditional",
    "ア": "aiueoFullWidth",
    "１": "decimalFullWidth",
}


def _level(style: Element, index: i64) -> Element:
    for level in style.children[: 2 * LEVELS]:
        if level.integer("text:level") == index + 1:
            return level
    return MISSING


def _spelled(number: int, level: Element) -> str:
    format = FORMATS.get(level.get("style:num-format")[:1], "decimal")
    return spell(number, format) if level.flag("style:num-letter-sync") else spell_in_base(number, format)


@final
class Counter:
    """One list, with all those that continue it. A count is None while its level has not begun."""

    def __init__(self, series: i64) -> None:
        self.series = series
        self.counts: list[int | None] = [None] * LEVELS

    def restart(self, index: i64) -> None:
        self.counts[index] = None

    def next(self, style: Element, index: i64, start: i64) -> ListMarker | None:
        """`start` is negative unless the item sets its own number. None if the item shows no marker."""
        level = _level(style, index)
        depth = index
        if style.flag("text:consecutive-numbering"):  # one count runs through all the levels
            index = 0
        for above in range(index + 1):
            count = self.counts[above]
            if count is None:
                self.counts[above] = _level(style, above).integer("text:start-value", 1)
            elif above == index:
                self.counts[above] = count + 1
        if start >= 0:
            self.counts[index] = start
        for below in range(index + 1, LEVELS):
            self.counts[below] = None
        if level.tag != "text:list-level-style-number" and level.tag != "text:outline-level-style":
            return ListMarker("", depth, self.series)
        label = self._label(style, level, index).strip()
        return ListMarker(label, depth, self.series, 0, level) if label else None

    def _label(self, style: Element, level: Element, index: i64) -> str:
        pattern = level.get("loext:num-list-format")[:MAX_AFFIX_LENGTH]
        first = 0 if pattern else max(index + 1 - level.integer("text:display-levels", 1), 0)
        numbers = [_spelled(self.counts[at] or 0, _level(style, at)) for at in range(first, index + 1)]
        if pattern:
            for shown, number in enumerate(numbers):
                pattern = pattern.replace(f"%{shown + 1}%", number)
            return pattern
        joined = ".".join([number for number in numbers if number]) if numbers and numbers[-1] else ""
        prefix, suffix = level.get("style:num-prefix"), level.get("style:num-suffix")
        return prefix[:MAX_AFFIX_LENGTH] + joined + suffix[:MAX_AFFIX_LENGTH]


@final
class Counters:
    def __init__(self) -> None:
        self.outline = Counter(0)
        self.by_id: dict[str, Counter] = {}
        self.by_style: dict[str, Counter] = {}
        self.lists: i64 = 0

    def of_list(self, element: Element, style: str) -> Counter:
        counter = self.by_id.get(element.get("text:continue-list") or element.get("text:list-id"))
        if counter is None and element.flag("text:continue-numbering"):
            counter = self.by_style.get(style)
        if counter is None:
            self.lists += 1
            counter = Counter(self.lists)
        id = element.get("xml:id") or element.get("text:list-id")
        if id:
            self.by_id[id] = counter
        self.by_style[style] = counter
        return counter
