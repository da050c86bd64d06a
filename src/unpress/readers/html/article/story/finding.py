"""Finds the region of a page that holds its story.

Prose counts for a region, and links and the site's own parts count against it. The region with the best balance
is narrowed to where its prose is.
"""

from typing import Final

from unpress.readers.html import tags
from unpress.readers.html.article.story.boilerplate import ARTICLE, BODY
from unpress.readers.html.article.story.regions import Region, total_prose

NOISE_WEIGHT: Final = 0.5
# The share of a region's prose that an inner one needs, to be taken instead
MOST: Final = 0.8
MOST_IF_NAMED: Final = 0.55
MOST_IF_TITLED: Final = 0.25
PASSAGE: Final = 100.0  # characters of prose that are more than a label or a caption
CONTAINERS: Final = (
    tags.BLOCK,
    tags.INLINE,
    tags.STYLED,
    tags.TABLE,
    tags.ROW,
    tags.CELL,
    tags.LIST,
    tags.ITEM,
)


def find_story(page: Region) -> Region:
    total_prose(page, max(page.any_prose, 1.0))
    region = _best(page)
    story = _story(page)
    if story is not None and story.body_prose >= region.body_prose:
        if story.prose >= MOST_IF_TITLED * region.prose:
            region = _best(story)
    while (inner := _core(region, region)) is not None:
        region = _best(inner)
    return region


def _story(region: Region) -> Region | None:
    """The smallest region with both the page's title and something that is named as an article's text."""
    for child in region.children:
        if child.has_title and not child.is_boilerplate and child.body_prose > PASSAGE:
            return _story(child) or child
    return None


def _score(region: Region) -> float:
    return region.prose - NOISE_WEIGHT * region.noise


def _best(region: Region) -> Region:
    best = region
    for child in region.children:
        if not child.is_boilerplate and child.element.kind in CONTAINERS:
            candidate = _best(child)
            if _score(candidate) >= _score(best):
                best = candidate
    return best


def _core(region: Region, whole: Region) -> Region | None:
    """A descendant that holds most of the prose, and is not just the longest of several like parts."""
    for child in region.children:
        is_candidate = not child.is_boilerplate and child.element.kind in CONTAINERS
        if not is_candidate or child.prose < MOST_IF_NAMED * whole.prose:
            continue
        if _has_peers(child, region):
            return None
        is_named = child.role == BODY or (child.role == ARTICLE and child.has_title)
        if (is_named or child.prose >= MOST * whole.prose) and child.prose > 0:
            return child
        return _core(child, whole)
    return None


def _has_peers(region: Region, parent: Region) -> bool:
    """Whether the text goes on beside it: in a like sibling or, unless it is named as the text, in prose or code."""
    element = region.element
    counts_text = region.role != BODY
    if counts_text and parent.own_prose > PASSAGE:
        return True
    first_class = element.classes.split(None, 1)[:1]
    for other in parent.children:
        if other is region or other.prose <= 0 or other.is_boilerplate:
            continue
        is_text = other.has_code or (other.element.kind == tags.PARAGRAPH and other.prose > PASSAGE)
        if counts_text and is_text:
            return True
        is_alike = other.element.classes.split(None, 1)[:1] == first_class
        if other.element.name == element.name and is_alike and (element.classes or element.name != "div"):
            return True
    return False
