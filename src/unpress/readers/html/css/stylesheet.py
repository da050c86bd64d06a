"""Decides which elements a page's own style sheets hide, and how they style the rest, by the cascade.

A rule whose selector is not exact never hides, but does show, so doubt keeps text. Few rules hide anything,
so the others are parsed only for an element that one of those matches.
"""

import re
from typing import Final, final

from mypy_extensions import i64

from unpress.readers.html.css.declarations import TRANSPARENT, UNDOING_PROPERTIES, Declarations
from unpress.readers.html.css.rules import RuleText, Sheet
from unpress.readers.html.css.selectors import Selector, first_class, subject_key
from unpress.readers.html.element import Element
from unpress.runtime.budget import Budget

PASSING_STATES: Final = re.compile(r"::|:(?:hover|focus|active|before|after|first-l)")
ARGUMENTS: Final = re.compile(r"\([^()]*\)")
OPAQUE: Final = ("opacity:1", "opacity: 1")
ADDED_CLASS: Final = re.compile(r"(?:\.[\w-]++){2,}+(?!:)")
INLINE_WEIGHT: Final = 1 << 26
IMPORTANT_WEIGHT: Final = 1 << 28
NODES_PER_RULE: Final = 3
LONGEST_SELECTOR: Final = 2000
# Matching is rules times elements. Past this allowance it is charged as nodes, so that it ends soon.
SPARE_STEPS: Final = 500_000
STEPS_PER_ELEMENT: Final = 200
NODES_PER_STEP: Final = 32


@final
class Rule:
    def __init__(self, selector_text: str, text: RuleText, order: i64) -> None:
        self.selector_text = selector_text
        self.text = text
        self.order = order
        self.parsed_selector: Selector | None = None

    def selector(self) -> Selector:
        if self.parsed_selector is None:
            self.parsed_selector = Selector(self.selector_text)
        return self.parsed_selector


@final
class Usage:
    """What the indexes of one page share: the classes seen so far, and what they have cost."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.classes_seen: set[str] = set()
        self.nodes = 0  # to be released when the page is read
        self.steps_left: i64 = SPARE_STEPS

    def hold(self, nodes: int) -> None:
        self.nodes += nodes
        self.budget.hold_nodes(nodes)

    def spend(self, steps: i64) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            self.budget.hold_nodes(-self.steps_left * NODES_PER_STEP)
            self.steps_left = 0


@final
class RuleIndex:
    """Rules by the class, id or tag that their subject must have. One waits until its first class turns up."""

    def __init__(self, usage: Usage) -> None:
        self.usage = usage
        self.rules: dict[str, list[Rule]] = {}
        self.waiting: dict[str, list[Rule]] = {}
        self.by_classes: dict[str, list[list[Rule]]] = {}

    def add(self, text: RuleText, order: i64) -> None:
        selectors = text.selectors()
        self.usage.hold(NODES_PER_RULE * (1 + selectors.count(",")) + selectors.count("("))
        if "(" in selectors:  # a comma in there parts no selectors
            selectors = ARGUMENTS.sub("()", selectors)
        for selector in selectors.split(","):
            self.usage.budget.tick()
            selector = selector.strip()
            is_too_long = len(selector) > LONGEST_SELECTOR
            if not is_too_long and (":" not in selector or not PASSING_STATES.search(selector)):
                group = self.rules.setdefault(subject_key(selector), [])
                needed = first_class(selector)
                if needed and needed not in self.usage.classes_seen:
                    group = self.waiting.setdefault(needed, [])
                group.append(Rule(selector, text, order))

    def admit(self, name: str) -> None:
        if name in self.waiting:
            for rule in self.waiting.pop(name):
                self.rules[subject_key(rule.selector_text)].append(rule)

    def matching(self, element: Element, ancestors: list[Element]) -> list[Rule]:
        groups = self.by_classes.get(element.classes)
        if groups is None:
            keys = ["", *["." + name for name in element.class_names]]
            groups = self.by_classes[element.classes] = [self.rules[key] for key in keys if key in self.rules]
        found: list[Rule] = []
        for group in groups:
            self._gather(group, element, ancestors, found)
        self._gather(self.rules.get(element.name), element, ancestors, found)
        if "id" in element.attributes:
            self._gather(self.rules.get("#" + element.get("id")), element, ancestors, found)
        return found

    def _gather(
        self, rules: list[Rule] | None, element: Element, ancestors: list[Element], found: list[Rule]
    ) -> None:
        if rules:
            self.usage.spend(len(rules))
            for rule in rules:
                self.usage.budget.tick()
                if rule.parsed_selector is None:
                    self.usage.hold(len(rule.selector_text) // 2)
                if rule.selector().matches(element, ancestors):
                    found.append(rule)


@final
class Stylesheet:
    """Whoever walks the page calls `see_class` before asking about an element."""

    def __init__(self, budget: Budget, sheets: list[Sheet], has_unseen_rules: bool) -> None:
        self.budget = budget
        self.sheets = sheets
        self.has_unseen_rules = has_unseen_rules
        self.may_paint = has_unseen_rules or any(sheet.may_paint for sheet in sheets)
        self.usage = Usage(budget)
        self.rivals: dict[int, RuleIndex] = {}  # for each way of hiding, built when it is first needed
        self.hiding = RuleIndex(self.usage)
        self.styling = RuleIndex(self.usage)
        self.revealed: set[str] | None = None
        order: i64 = 0
        for sheet in sheets:
            for text in sheet.hiding:
                self.hiding.add(text, 0)
            for text in sheet.styling:
                order += 1
                self.styling.add(text, order)

    def see_class(self, name: str) -> None:
        if name not in self.usage.classes_seen:
            self.usage.classes_seen.add(name)
            self.hiding.admit(name)
            self.styling.admit(name)
            for index in self.rivals.values():
                index.admit(name)

    def hides(self, element: Element, ancestors: list[Element], inline: Declarations | None) -> i64:
        """The ways in which the rules hide an element, once the cascade has had its say."""
        self.usage.steps_left += STEPS_PER_ELEMENT
        ways: i64 = 0
        for rule in self.hiding.matching(element, ancestors):
            if rule.selector().is_exact:
                ways |= rule.text.declarations(self.budget).hides
        if ways:
            for way in UNDOING_PROPERTIES:
                if ways & way:
                    if not _wins(way, self._rivals(way).matching(element, ancestors), inline, self.budget):
                        ways &= ~way
        return ways

    def fades_in(self, element: Element, ancestors: list[Element]) -> bool:
        """Whether some rule animates an element, or makes it opaque once a script has added a class to it."""
        for rule in self._rivals(TRANSPARENT).matching(element, ancestors):
            if rule.text.declarations(self.budget).is_animated and not rule.selector_text.startswith("*"):
                return True
        if self.revealed is None:
            self.revealed = set()
            for sheet in self.sheets:
                for text in sheet.rules:
                    if text.mentions(OPAQUE):
                        for compound in ADDED_CLASS.findall(text.selectors()):
                            self.revealed.update(compound.split("."))
        return not self.revealed.isdisjoint(element.class_names)

    def styles(self, element: Element, ancestors: list[Element]) -> list[Declarations]:
        """What the rules say of an element's box and emphasis, the weakest first."""
        self.usage.steps_left += STEPS_PER_ELEMENT
        rules = [rule for rule in self.styling.matching(element, ancestors) if rule.selector().is_exact]
        if len(rules) > 1:
            rules.sort(key=_rank)
        return [rule.text.declarations(self.budget) for rule in rules]

    def restores(self, ways: i64, element: Element, ancestors: list[Element]) -> i64:
        """Those of the inherited `ways` that some rule undoes for an element."""
        self.usage.steps_left += STEPS_PER_ELEMENT
        shown: i64 = 0
        for way in UNDOING_PROPERTIES:
            if ways & way:
                for rule in self._rivals(way).matching(element, ancestors):
                    shown |= rule.text.declarations(self.budget).shows & way
        return shown

    def _rivals(self, way: int) -> RuleIndex:
        """The rules that may hide an element in this way, or undo that."""
        index = self.rivals.get(way)
        if index is None:
            index = self.rivals[way] = RuleIndex(self.usage)
            order: i64 = 0
            for sheet in self.sheets:
                for text in sheet.rules:
                    self.budget.tick()
                    order += 1
                    if text.may_hide or text.mentions(UNDOING_PROPERTIES[way]):
                        index.add(text, order)
        return index


@final
class Stylesheets:
    """Keeps the last Stylesheet, so that chapters with the same styles share one index."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.last = Stylesheet(budget, [], False)
        self.linked: list[Sheet] = []
        self.own: list[str] = []

    def of(self, linked: list[Sheet], own: list[str], has_unseen_rules: bool) -> Stylesheet:
        if linked != self.linked or own != self.own or has_unseen_rules != self.last.has_unseen_rules:
            self.release()
            sheets = linked + [Sheet(text, self.budget) for text in own]
            self.last, self.linked, self.own = Stylesheet(self.budget, sheets, has_unseen_rules), linked, own
        return self.last

    def release(self) -> None:
        self.budget.release_nodes(self.last.usage.nodes)
        self.last.usage.nodes = 0


def _rank(rule: Rule) -> tuple[int, int]:
    return rule.selector().weight, rule.order


def _wins(way: i64, rules: list[Rule], inline: Declarations | None, budget: Budget) -> bool:
    """Whether the strongest declaration about this way of hiding is one that hides."""
    best = (-1, -1)
    hides = False
    if inline is not None and inline.shows & way:
        best = (INLINE_WEIGHT + (IMPORTANT_WEIGHT if inline.important & way else 0), 0)
    for rule in rules:
        declarations = rule.text.declarations(budget)
        is_hiding = declarations.hides & way != 0 and rule.selector().is_exact
        if is_hiding or declarations.shows & way:
            weight = rule.selector().weight + (IMPORTANT_WEIGHT if declarations.important & way else 0)
            if weight > best[0] or (weight == best[0] and rule.order >= best[1]):
                best, hides = (int(weight), int(rule.order)), is_hiding
    return hides
