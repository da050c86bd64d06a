"""Decides which elements a page's own style sheets hide, by the cascade.

A rule whose selector is not exact never hides, but does show, so doubt keeps text. Few rules hide anything,
so the others are parsed only for an element that one of those matches.
"""

import re
from typing import Final, final

from mypy_extensions import i64

from unpress.model.budget import Budget
from unpress.readers.html.css import RuleText, rules_in
from unpress.readers.html.declarations import UNDOING_PROPERTIES, Declarations, without_comments
from unpress.readers.html.element import Element
from unpress.readers.html.selectors import Selector, first_class, subject_key

PASSING_STATES: Final = re.compile(r"::|:(?:hover|focus|active|before|after|first-l)")
ARGUMENTS: Final = re.compile(r"\([^()]*\)")
INLINE_WEIGHT: Final = 1 << 26
IMPORTANT_WEIGHT: Final = 1 << 28


@final
class Rule:
    def __init__(self, selector_text: str, text: RuleText, order: i64) -> None:
        self.selector_text = selector_text
        self.text = text
        self.needed_class = first_class(selector_text)
        self.order = order
        self.parsed_selector: Selector | None = None
        self.parsed_block: Declarations | None = None

    def selector(self) -> Selector:
        if self.parsed_selector is None:
            self.parsed_selector = Selector(self.selector_text)
        return self.parsed_selector

    def declarations(self) -> Declarations:
        if self.parsed_block is None:
            self.parsed_block = Declarations(self.text.declarations())
        return self.parsed_block


@final
class RuleIndex:
    """Rules by the class, id or tag that their subject must have."""

    def __init__(self, budget: Budget, classes_seen: set[str]) -> None:
        self.budget = budget
        self.classes_seen = classes_seen
        self.rules: dict[str, list[Rule]] = {}
        self.by_classes: dict[str, list[list[Rule]]] = {}

    def add(self, text: RuleText, order: i64) -> None:
        selectors = text.selectors()
        if "(" in selectors:  # a comma in there parts no selectors
            selectors = ARGUMENTS.sub("()", selectors)
        for selector in selectors.split(","):
            self.budget.tick()
            self.budget.hold_nodes(1)
            if ":" not in selector or not PASSING_STATES.search(selector):
                selector = selector.strip()
                self.rules.setdefault(subject_key(selector), []).append(Rule(selector, text, order))

    def matching(self, element: Element, ancestors: list[Element]) -> list[Rule]:
        groups = self.by_classes.get(element.classes)
        if groups is None:
            keys = ["", *["." + name for name in element.classes.split()]]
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
        if rules is not None:
            for rule in rules:
                self.budget.tick()
                if not rule.needed_class or rule.needed_class in self.classes_seen:
                    if rule.selector().matches(element, ancestors):
                        found.append(rule)


@final
class Stylesheet:
    """Whoever walks the page adds each class to `classes_seen` before asking about its element."""

    def __init__(self, budget: Budget, has_unseen_rules: bool) -> None:
        self.budget = budget
        self.may_paint = has_unseen_rules  # whether a rule may put a background behind white text
        self.classes_seen: set[str] = set()
        self.texts: list[RuleText] = []
        self.hiding = RuleIndex(budget, self.classes_seen)
        self.rivals: dict[int, RuleIndex] = {}  # for each way of hiding, built when it is first needed

    def add(self, css: str) -> None:
        css = without_comments(css)
        self.may_paint = self.may_paint or "background" in css or "@import" in css
        texts = rules_in(css, self.budget)
        self.budget.hold_nodes(len(texts))
        for text in texts:
            if text.may_hide:
                self.hiding.add(text, len(self.texts))
            self.texts.append(text)

    def hides(self, element: Element, ancestors: list[Element], inline: Declarations | None) -> i64:
        """The ways in which the rules hide an element, once the cascade has had its say."""
        ways: i64 = 0
        for rule in self.hiding.matching(element, ancestors):
            if rule.selector().is_exact:
                ways |= rule.declarations().hides
        if ways:
            for way in UNDOING_PROPERTIES:
                if ways & way and not _wins(way, self._rivals(way).matching(element, ancestors), inline):
                    ways &= ~way
        return ways

    def _rivals(self, way: int) -> RuleIndex:
        index = self.rivals.get(way)
        if index is None:
            index = self.rivals[way] = RuleIndex(self.budget, self.classes_seen)
            for order, text in enumerate(self.texts):
                self.budget.tick()
                if text.may_hide or text.mentions(UNDOING_PROPERTIES[way]):
                    index.add(text, order)
        return index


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
