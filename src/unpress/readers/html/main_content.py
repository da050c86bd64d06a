"""Picks the part of a page that is its content.

Prose counts for a region, and links and the site's own parts count against it. The region with the best balance
is narrowed to where its prose is, and pruned. No rule knows any one site.
"""

import re
from typing import Final

from unpress.model.budget import Budget
from unpress.readers.html import tags
from unpress.readers.html.boilerplate import ARTICLE, BODY
from unpress.readers.html.element import NO_ATTRIBUTES, Element
from unpress.readers.html.pruning import Pruner
from unpress.readers.html.regions import Region, balance, measure

SHORTEST_ARTICLE: Final = 40.0  # characters of prose
SHORTEST_BESIDE_COMMENTS: Final = 250.0
NOISE_WEIGHT: Final = 0.5
MOST: Final = 0.8
MOST_IF_NAMED: Final = 0.55
DISCUSSIONS: Final = re.compile(r"DiscussionForumPosting|QAPage")
WORD: Final = re.compile(r"\w+")


def main_content(root: Element, head: dict[str, str], budget: Budget) -> Element | None:
    """The content under its title, or None if nothing stands out. `head` holds the page's meta tags."""
    known: dict[str, int] = {}
    page = measure(root, known, budget)
    is_discussion = DISCUSSIONS.search(head.get("ld:type", "")) is not None
    is_discussion = is_discussion or page.any_prose < SHORTEST_BESIDE_COMMENTS
    balance(page, page.any_prose, is_discussion)
    best = _narrowed(_best(page))
    if best.prose < SHORTEST_ARTICLE:
        return None
    title = _title(root, head)
    Pruner(known, title, budget).prune(best)
    article = Element(tags.BLOCK, "", NO_ATTRIBUTES, [], "")
    if title is not None and not any(element is title for element in best.element.descendants()):
        article.append(title)
    article.append(best.element)
    return article


def _score(region: Region) -> float:
    return region.prose - NOISE_WEIGHT * region.noise


def _best(region: Region) -> Region:
    best = region
    for child in region.children:
        if not child.is_boilerplate and _can_hold_article(child):
            candidate = _best(child)
            if _score(candidate) >= _score(best):
                best = candidate
    return best


def _can_hold_article(region: Region) -> bool:
    return region.element.kind in (
        tags.BLOCK,
        tags.INLINE,
        tags.STYLED,
        tags.CELL,
        tags.ROW,
        tags.TABLE,
    ) and not (region.element.name in ("tbody", "figure") and region.element.name == "figure")


def _narrowed(region: Region) -> Region:
    while True:
        inner = _core(region, region)
        if inner is None:
            return region
        region = inner


def _core(region: Region, whole: Region) -> Region | None:
    """A descendant that holds most of the prose, and is not just the longest of several like parts."""
    for child in region.children:
        if child.is_boilerplate or child.prose < MOST_IF_NAMED * whole.prose or not _can_hold_article(child):
            continue
        if _has_peers(child, region):
            return None
        is_named = child.verdict == BODY or (child.verdict == ARTICLE and child.has_title)
        if (
            child.children
            and (is_named or child.prose >= MOST * whole.prose)
            and child.element.kind == tags.BLOCK
        ):
            return child
        return _core(child, whole)
    return None


def _has_peers(region: Region, parent: Region) -> bool:
    element = region.element
    for other in parent.children:
        if other is not region and other.prose > 0 and not other.is_boilerplate:
            if other.element.kind == tags.PARAGRAPH and other.prose > 100 and region.verdict != BODY:
                return True
            if (
                other.element.name == element.name
                and other.element.classes.split()[:1] == element.classes.split()[:1]
            ):
                if element.classes or element.name != "div":
                    return True
    return False


def _title(root: Element, head: dict[str, str]) -> Element | None:
    """The heading that the page's own title repeats."""
    titles = " ".join([head.get(name, "") for name in ("<title>", "og:title", "ld:headline")])
    words = set(WORD.findall(titles.lower()))
    site = WORD.findall(head.get("og:site_name", "").lower())
    best: Element | None = None
    most = 0.0
    for element in root.descendants():
        if element.name == "h1" and element.length:
            own = WORD.findall(element.all_text().lower())
            shared = float(len([word for word in own if word in words]))
            if own != site and (not words or 2 * shared >= len(own)) and (best is None or shared > most):
                best, most = element, shared
    return best
