"""Decides which elements a page's own style sheets hide, on a desktop screen.

Selectors of tags, classes, ids and attributes are matched, with descendant and child combinators. A rule with
more than that never hides, and shows whatever the rest of it matches, so doubt keeps text. Few rules hide
anything, so the others are parsed only for an element that one of those matches.
"""

import re
from typing import Final, final

from mypy_extensions import i64

from unpress.model.budget import Budget
from unpress.readers.html.declarations import WAYS, Declarations, without_comments
from unpress.readers.html.element import Element

SCREEN_WIDTH: Final = 1280
WIDTH_QUERY: Final = re.compile(r"\(\s*(min|max)-(?:device-)?width\s*:\s*(\d{1,6})[\d.]*(r?em)?")
OTHER_MEDIA: Final = re.compile(r"print|speech|aural|amzn|portrait|prefers-|-ms-|^\s*not\b")
GROUPS: Final = ("@media", "@supports", "@layer")
# Each alternative starts with a colon, which the regular expression engine finds quickly.
MAY_HIDE: Final = re.compile(
    r":(?:(?<=[yY ]:)\s*(?i:none|hidden|collapse|0)|(?<=ize:)\s*(?:0(?!\.[1-9])|1p)|(?<=lor:)\s*transp"
    r"|\s*-\d{3}|\s*rect\(|\s*inset\(|(?<=low:)\s*hidden"
    r"|(?<=lor:)\s*(#fff|white)[^}]{0,60}?(?:ground|color)\s*:\s*\1)"
)
PART: Final = re.compile(
    r"""([.#]?)((?:[\w-]|\\.)+)|\[\s*([\w:-]+)\s*(?:(\W?=)\s*["']?([^]"']*)["']?\s*)?]|\s*([>+~])\s*|(\s+)"""
    r"|(::?[\w-]+(?:\([^)]*\)?)?|\S)"
)
PASSING_STATES: Final = re.compile(r"::|:(?:hover|focus|active|before|after|first-l)")
ID_WEIGHT: Final = 1 << 16
CLASS_WEIGHT: Final = 1 << 8
INLINE_WEIGHT: Final = 1 << 26
IMPORTANT_WEIGHT: Final = 1 << 28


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


@final
class Rule:
    def __init__(self, selector_text: str, block: str, order: i64) -> None:
        self.selector_text = selector_text
        self.block = block
        self.order = order
        self.parsed_selector: Selector | None = None
        self.parsed_block: Declarations | None = None

    def selector(self) -> Selector:
        if self.parsed_selector is None:
            self.parsed_selector = Selector(self.selector_text)
        return self.parsed_selector

    def declarations(self) -> Declarations:
        if self.parsed_block is None:
            self.parsed_block = Declarations(self.block)
        return self.parsed_block


def applies_to_screen(media: str) -> bool:
    for query in media.lower().split(","):
        fits = OTHER_MEDIA.search(query) is None
        for bound, number, unit in WIDTH_QUERY.findall(query):
            width = int(number) * (16 if unit else 1)
            fits = fits and (width <= SCREEN_WIDTH if bound == "min" else width >= SCREEN_WIDTH)
        if fits:
            return True
    return False


def _key(selector: str) -> str:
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


@final
class Stylesheet:
    def __init__(self, budget: Budget, has_unseen_rules: bool) -> None:
        self.budget = budget
        self.may_paint = has_unseen_rules  # whether a rule may put a background behind white text
        self.blocks: list[tuple[str, str]] = []  # the selectors and declarations of each rule
        self.hiding: dict[str, list[Rule]] = {}  # by key
        self.every: dict[str, list[Rule]] = {}  # built when it is first needed

    def add(self, css: str) -> None:
        css = without_comments(css)
        self.may_paint = self.may_paint or "background" in css or "@import" in css
        position: i64 = 0
        while (opening := css.find("{", position)) >= 0:
            self.budget.tick()
            prelude = css[position:opening].rpartition("}")[2].rpartition(";")[2].strip()
            if prelude.startswith(GROUPS) and (prelude[1] != "m" or applies_to_screen(prelude[6:])):
                position = opening + 1
                continue
            position = _block_end(css, opening + 1)
            if not prelude.startswith("@"):
                block = css[opening + 1 : position].partition("{")[0]
                self.budget.hold_nodes(1)
                self.blocks.append((prelude, block))
                if MAY_HIDE.search(block):
                    self._index(self.hiding, len(self.blocks) - 1)

    def _index(self, rules: dict[str, list[Rule]], order: i64) -> None:
        selectors, block = self.blocks[order]
        if "(" in selectors and "," in selectors:
            selectors = re.sub(r"\([^()]*\)", "()", selectors)
        for selector in selectors.split(","):
            self.budget.tick()
            if ":" not in selector or not PASSING_STATES.search(selector):
                selector = selector.strip()
                rules.setdefault(_key(selector), []).append(Rule(selector, block, order))

    def _matching(
        self, rules: dict[str, list[Rule]], element: Element, ancestors: list[Element]
    ) -> list[Rule]:
        keys = ["." + name for name in element.classes.split()]
        keys.append(element.name)
        keys.append("")
        if "id" in element.attributes:
            keys.append("#" + element.get("id"))
        found: list[Rule] = []
        for key in keys:
            candidates = rules.get(key)
            if candidates is not None:
                for rule in candidates:
                    self.budget.tick()
                    if rule.selector().matches(element, ancestors):
                        found.append(rule)
        return found

    def hides(self, element: Element, ancestors: list[Element], inline: Declarations | None) -> i64:
        """The ways in which the rules hide an element, once the cascade has had its say."""
        ways: i64 = 0
        for rule in self._matching(self.hiding, element, ancestors):
            if rule.selector().is_exact:
                ways |= rule.declarations().hides
        if not ways:
            return 0
        if not self.every:
            for order in range(len(self.blocks)):
                self._index(self.every, order)
        rules = self._matching(self.every, element, ancestors)
        for way in WAYS:
            if ways & way and not _wins(way, rules, inline):
                ways &= ~way
        return ways


def _wins(way: i64, rules: list[Rule], inline: Declarations | None) -> bool:
    best = (-1, -1)
    hides = False
    if inline is not None and inline.shows & way:
        best = (INLINE_WEIGHT + (IMPORTANT_WEIGHT if inline.important & way else 0), 0)
    for rule in rules:
        declarations = rule.declarations()
        is_hiding = declarations.hides & way != 0 and rule.selector().is_exact
        if is_hiding or declarations.shows & way:
            weight = rule.selector().weight + (IMPORTANT_WEIGHT if declarations.important & way else 0)
            if weight > best[0] or (weight == best[0] and rule.order >= best[1]):
                best, hides = (int(weight), int(rule.order)), is_hiding
    return hides


def _block_end(css: str, position: i64) -> i64:
    depth: i64 = 1
    size: i64 = len(css)
    while position < size:
        character = ord(css[position])
        if character == ord("{"):
            depth += 1
        elif character == ord("}"):
            depth -= 1
            if depth == 0:
                break
        position += 1
    return position
