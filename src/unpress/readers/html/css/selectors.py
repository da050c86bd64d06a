"""Matches the simple selectors of style sheets: tags, classes, ids and attributes, of descendants and children.

A selector with more than that is not exact: it matches whatever the rest of it does. lexbor could match them
all, but would try every selector on every element.
"""

import re
from typing import Final, final

from mypy_extensions import i64

from unpress.readers.html.element import Element

PART: Final = re.compile(
    r"""([.#]?)((?:[\w-]|\\.)+)|\[\s*+([\w:-]++)\s*+(?:(\W?=)\s*+["']?([^]"']*+)["']?\s*+)?]|\s*+([>+~])\s*|(\s+)"""
    r"|(::?[\w-]+(?:\([^)]*\)?)?|\S)"
)
ID_WEIGHT: Final = 1 << 16
CLASS_WEIGHT: Final = 1 << 8


@final
class Compound:
    def __init__(self, is_child: bool) -> None:
        self.is_child = is_child  # of what the compound before it matches
        self.tag = ""
        self.classes: list[str] = []
        self.attributes: list[tuple[str, str | None]] = []

    def matches(self, element: Element) -> bool:
        if self.tag and self.tag != element.name:
            return False
        for name in self.classes:
            if not element.has_class(name):
                return False
        for name, value in self.attributes:
            if name not in element.attributes or (value is not None and element.get(name) != value):
                return False
        return True


@final
class Selector:
    def __init__(self, text: str) -> None:
        self.compounds = [Compound(False)]
        self.weight: i64 = 0
        self.is_exact = True
        for sign, name, attribute, operator, value, combinator, blank, other in PART.findall(text):
            compound = self.compounds[-1]
            if name:
                self._add_name(compound, sign, name.replace("\\", ""))
            elif attribute:
                compound.attributes.append((attribute.lower(), value if operator == "=" else None))
                self.is_exact = self.is_exact and operator in ("", "=")
                self.weight += CLASS_WEIGHT
            elif blank or combinator == ">":
                self.compounds.append(Compound(not blank))
            elif combinator:
                self.compounds = [Compound(False)]
                self.is_exact = False
            elif other != "*":
                self.is_exact = False
                self.weight += CLASS_WEIGHT

    def _add_name(self, compound: Compound, sign: str, name: str) -> None:
        if sign == "#":
            compound.attributes.append(("id", name))
            self.weight += ID_WEIGHT
        elif sign == ".":
            compound.classes.append(name)
            self.weight += CLASS_WEIGHT
        else:
            compound.tag = name.lower()
            self.weight += 1

    def matches(self, element: Element, ancestors: list[Element]) -> bool:
        """Takes the nearest ancestor that fits and never backtracks, so the time is linear."""
        index: i64 = len(self.compounds) - 1
        if not self.compounds[index].matches(element):
            return False
        level: i64 = len(ancestors) - 1
        while index > 0 and level >= 0:
            if self.compounds[index - 1].matches(ancestors[level]):
                index -= 1
            elif self.compounds[index].is_child:
                return False
            level -= 1
        return index == 0


def subject_key(selector: str) -> str:
    """A class, id or tag that every match has, or "" if none stands at the selector's end."""
    end: i64 = len(selector)
    index = end - 1
    while index >= 0:
        character = ord(selector[index])
        if index > 0 and ord(selector[index - 1]) == ord("\\"):
            index -= 1
        elif character == ord(".") or character == ord("#"):
            return selector[index:end].replace("\\", "")
        elif character == ord(":") or character == ord("[") or character == ord("*"):
            end = index
        elif character == ord(")") or character == ord("]"):
            opening: i64 = selector.rfind("(" if character == ord(")") else "[", 0, index)
            index = end = max(opening, 0)
        elif character <= ord(" ") or character == ord(">") or character == ord("+") or character == ord("~"):
            break
        index -= 1
    return selector[index + 1 : end].lower()


def first_class(selector: str) -> str:
    """The plain class that a selector opens with, which some element must have for it to match."""
    size: i64 = len(selector)
    if not size or ord(selector[0]) != ord("."):
        return ""
    end: i64 = 1
    while end < size:
        code: i64 = ord(selector[end])
        if code == ord("\\") or code > ord("z"):
            return ""
        is_alphanumeric = ord("a") <= code | 32 <= ord("z") or ord("0") <= code <= ord("9")
        if not (is_alphanumeric or code == ord("-") or code == ord("_")):
            break
        end += 1
    return selector[1:end]
