"""Cuts a style sheet into the rules that apply to a desktop screen, and spots those that may hide something."""

import re
from typing import Final, final

from mypy_extensions import i64

from unpress.readers.html.css.declarations import Declarations, without_comments
from unpress.runtime.budget import Budget

SCREEN_WIDTH: Final = 1280
LONGEST_MEDIA: Final = 2000
WIDTH_QUERY: Final = re.compile(r"\(\s*(min|max)-(?:device-)?width\s*:\s*(\d{1,6})[\d.]*(r?em)?")
OTHER_MEDIA: Final = re.compile(r"print|speech|aural|amzn|portrait|prefers-|-ms-|^\s*not\b")
LINK: Final = re.compile(rb"<link\s([^<>]{0,1000}+)>")
LINK_ATTRIBUTE: Final = re.compile(r"""(?i)\b(href|rel|media)\s*+=\s*+("[^"]*+"|'[^']*+')""")
IMPORT: Final = re.compile(r"""@import\s*+(?:url\(\s*+)?["']?([^"'();\s]{1,200}+)["']?\s*+\)?\s*+;""")
IMPORTS_SPAN: Final = 4096  # they come before any rule
GROUPS: Final = ("@media", "@supports", "@layer")
# The end of a property's name, and how a value that hides starts.
HIDING: Final = re.compile(
    r"(?i)(?<=y)\s?:\s*(?:none|hidden|collapse|0)|(?<=ize):\s*(?:0(?!\.[1-9])|1p)|:\s*-\d{3}|(?<=[ph]):\s*(?:rect|inset)"
    r"|(?<=low):\s*hidden|(?<=lor):\s*(?:transp|(#fff|white)[^}]{0,60}?(?:ground|color)\s*:\s*\1)|\s:\s*[hc0t-]"
)


@final
class RuleText:
    """Where a rule stands in its sheet. Most are never looked at, so nothing is cut out for them."""

    def __init__(self, css: str, start: i64, opening: i64) -> None:
        self.css = css
        self.start = start
        self.opening = opening
        self.end = opening
        self.may_hide = False
        self.may_style = False  # sets `display`, emphasis or a script
        self.parsed: Declarations | None = None

    def selectors(self) -> str:
        return self.css[self.start : self.opening]

    def declarations(self, budget: Budget) -> Declarations:
        if self.parsed is None:
            self.parsed = Declarations(self.css[self.opening + 1 : self.end].partition("{")[0], budget)
        return self.parsed

    def mentions(self, words: tuple[str, ...]) -> bool:
        for word in words:
            if self.css.find(word, self.opening, self.end) >= 0:
                return True
        return False


@final
class Sheet:
    """One text of CSS, which all the chapters of a book can share. `may_paint`: it may put a color behind text."""

    def __init__(self, css: str, budget: Budget) -> None:
        css = without_comments(css, budget)
        self.may_paint = "background" in css or "BACKGROUND" in css or "@import" in css
        self.imports: list[str] = IMPORT.findall(css, 0, IMPORTS_SPAN)
        self.rules = _rules_in(css, budget)
        self.hiding = [rule for rule in self.rules if rule.may_hide]
        self.styling = [rule for rule in self.rules if rule.may_style]


def linked_sheets(markup: bytes) -> list[str]:
    """The addresses of the style sheets that a page links to for a screen, each once."""
    found: dict[str, None] = {}
    for link in LINK.finditer(markup):
        pairs = LINK_ATTRIBUTE.findall(link[1].decode("utf-8", "replace"))
        attributes = {name.lower(): value[1:-1] for name, value in pairs}
        address, relation = attributes.get("href", ""), attributes.get("rel", "stylesheet").lower()
        if address and relation.split() == ["stylesheet"] and applies_to_screen(attributes.get("media", "")):
            found[address] = None
    return list(found)


def applies_to_screen(media: str) -> bool:
    for query in media[:LONGEST_MEDIA].lower().split(","):
        fits = OTHER_MEDIA.search(query) is None
        for bound, number, unit in WIDTH_QUERY.findall(query):
            width = int(number) * (16 if unit else 1)
            fits = fits and (width <= SCREEN_WIDTH if bound == "min" else width >= SCREEN_WIDTH)
        if fits:
            return True
    return False


def _rules_in(css: str, budget: Budget) -> list[RuleText]:
    """The sheet has no comments."""
    rules: list[RuleText] = []
    media: dict[str, bool] = {}
    start: i64 = 0
    position: i64 = 0
    size: i64 = len(css)
    while position < size:
        code: i64 = ord(css[position])
        if code == ord("}") or code == ord(";") or (code <= ord(" ") and start == position):
            start = position + 1
        elif code == ord("{"):
            budget.tick()
            budget.hold_nodes(1)
            is_at_rule = ord(css[start]) == ord("@")
            if not (is_at_rule and _is_open_group(css[start:position], media)):
                rule = RuleText(css, start, position)
                _scan_block(rule)
                position = rule.end
                if not is_at_rule:
                    rules.append(rule)
            start = position + 1
        position += 1
    return rules


def _is_open_group(prelude: str, media: dict[str, bool]) -> bool:
    if prelude not in media:
        media[prelude] = prelude.startswith(GROUPS) and (prelude[1] != "m" or applies_to_screen(prelude[6:]))
    return media[prelude]


def _scan_block(rule: RuleText) -> None:
    css = rule.css
    size: i64 = len(css)
    position = rule.opening + 1
    depth: i64 = 1
    while position < size:
        code: i64 = ord(css[position])
        if code == ord("{"):
            depth += 1
        elif code == ord("}"):
            depth -= 1
            if depth == 0:
                break
        elif code == ord(":") and depth == 1:
            rule.may_hide = rule.may_hide or _may_hide(css, position)
            rule.may_style = rule.may_style or _may_style(css, position)
        position += 1
    rule.end = position


def _may_hide(css: str, colon: i64) -> bool:
    """Whether the declaration matches HIDING. The letters around the colon rule out most, and far faster."""
    if colon + 3 >= len(css):
        return HIDING.match(css, colon) is not None
    last: i64 = ord(css[colon - 1]) | 32
    value = colon + 2 if ord(css[colon + 1]) == ord(" ") else colon + 1
    first: i64 = ord(css[value]) | 32
    if last == ord(" "):
        return HIDING.match(css, colon - 1) is not None
    if last == ord("y"):
        is_likely = first == ord("n") or first == ord("h") or first == ord("c") or first == ord("0")
    elif last == ord("e"):
        is_likely = first == ord("0") or (first == ord("1") and ord(css[value + 1]) == ord("p"))
    elif last == ord("r"):
        is_likely = first == ord("t") or first == ord("w") or ord(css[value + 1]) | 32 == ord("f")
    else:
        is_likely = first == ord("-") or first == ord("r") or first == ord("i") or first == ord("h")
    return is_likely and HIDING.match(css, colon) is not None


def _may_style(css: str, colon: i64) -> bool:
    """Whether the declaration may set `display` or emphasis. A few letters tell, much faster than a pattern."""
    if colon < 7 or colon + 4 >= len(css):
        return False
    end = colon - 1 if ord(css[colon - 1]) == ord(" ") else colon
    last: i64 = ord(css[end - 1]) | 32
    fourth_last: i64 = ord(css[end - 4]) | 32
    value = colon + 2 if ord(css[colon + 1]) == ord(" ") else colon + 1
    first: i64 = ord(css[value]) | 32
    if last == ord("y"):  # display
        return fourth_last == ord("p") and first != ord("n")
    if last == ord("t"):  # font-weight, and font
        is_weight = ord(css[end - 6]) | 32 == ord("w")
        return is_weight or (fourth_last == ord("f") and first in (ord("b"), ord("i")))
    if last == ord("e") and fourth_last == ord("t"):  # font-style
        return first in (ord("i"), ord("o"), ord("n"))
    if last == ord("e") and fourth_last == ord("l"):  # text-decoration-line
        return first == ord("l")
    if last == ord("n") and fourth_last == ord("t"):  # text-decoration
        return first == ord("l")
    if last == ord("n") and fourth_last == ord("l"):  # vertical-align
        return first == ord("s")
    return False
