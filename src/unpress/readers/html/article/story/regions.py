"""Measures a page's blocks: how much prose each holds, and how much else."""

from typing import Final, final

from mypy_extensions import i64

from unpress.readers.html import tags
from unpress.readers.html.article.story.boilerplate import BODY, COMMENTS, DETAIL, role_of
from unpress.readers.html.element import Element
from unpress.runtime.budget import Budget

SENTENCE: Final = 50  # characters; shorter text is a label, unless its tag says otherwise
HEADLINE: Final = 18  # characters of the shortest link that counts as one
LONGEST_TEASER: Final = 600  # characters
FEWEST_TEASERS: Final = 3
STRUCTURED: Final = (tags.PARAGRAPH, tags.ITEM, tags.CELL, tags.TERM, tags.QUOTE)
BOILERPLATE_WEIGHT: Final = 0.3  # the noise of each of its characters
# The share of a page's prose from which a region is content in spite of a name such as "content-sidebar-wrap"
WRAPPER_SHARE: Final = 0.35
ARTICLE_WRAPPER_SHARE: Final = 0.15  # if it holds the title, or mostly what is named as an article's text


@final
class Region:
    """An element that is a block or holds some."""

    def __init__(self, element: Element, role: i64) -> None:
        self.element = element
        self.role = role  # by its names
        self.is_boilerplate = False  # by its role and its share of the prose
        self.children: list[Region] = []
        self.own_prose = 0.0  # of the text that is in none of its children
        self.own_noise = 0.0
        self.any_prose = 0.0  # whatever the names say, comments apart
        self.body_prose = 0.0  # of the largest descendant that is named as an article's text
        self.prose = 0.0
        self.noise = 0.0
        self.has_title = False
        self.has_code = element.kind == tags.PREFORMATTED
        self.has_quote = element.kind == tags.QUOTE
        self.has_headline = False  # a block that is one long link to another page
        self.is_teaser = False


@final
class Survey:
    def __init__(self, title: Element | None, budget: Budget) -> None:
        self.title = title
        self.budget = budget
        self.roles: dict[str, int] = {}
        self.teasers: set[Element] = set()

    def measure(self, element: Element, in_link: bool) -> Region:
        region = Region(element, role_of(element, self.roles))
        region.has_title = element is self.title
        in_link = in_link or (element.kind == tags.LINK and element.link_length > 0)
        length: i64 = 0
        links: i64 = 0
        leaves_page = in_link
        for child in element.children:
            self.budget.tick()
            if element.kind != tags.PREFORMATTED and (child.kind >= tags.BLOCK or child.has_blocks):
                _adopt(region, self.measure(child, in_link))
            else:
                length += child.length
                links += child.length if in_link else child.link_length
                leaves_page = leaves_page or (child.link_length > 0 and "#" not in child.get("href"))
        _weigh_text(region, length, links)
        region.has_headline = region.has_headline or (leaves_page and links == length >= HEADLINE)
        region.any_prose += region.own_prose
        if region.role == BODY:
            region.body_prose = region.any_prose
        self.teasers.update(_mark_teasers(region))
        return region


def _adopt(region: Region, child: Region) -> None:
    region.children.append(child)
    region.has_title = region.has_title or child.has_title
    region.has_code = region.has_code or child.has_code
    region.has_quote = region.has_quote or child.has_quote
    region.has_headline = region.has_headline or child.has_headline
    if child.role != COMMENTS:
        region.any_prose += child.any_prose
        region.body_prose = max(region.body_prose, child.body_prose)


def _weigh_text(region: Region, length: i64, links: i64) -> None:
    kind = region.element.kind
    plain = float(length - links)
    if kind == tags.PREFORMATTED:
        region.own_prose = float(length)
    elif 2 * links > length and plain < SENTENCE:
        region.own_noise = float(length)
    elif kind == tags.HEADING or kind == tags.CAPTION:
        return
    elif plain >= SENTENCE:
        region.own_prose = plain
    elif kind in STRUCTURED or region.element.name == "dd":
        region.own_prose = plain / 2
    else:
        region.own_noise = plain / 2


def _mark_teasers(region: Region) -> list[Element]:
    """Marks and returns the children with a linked headline and a few lines, if they are two thirds of the text."""
    cards = [
        child
        for child in region.children
        if child.has_headline
        and child.children
        and child.element.length < LONGEST_TEASER
        and not (child.has_title or child.has_code or child.has_quote or child.element.kind == tags.ROW)
    ]
    length = sum([card.element.length for card in cards])
    if len(cards) < FEWEST_TEASERS or 3 * length <= 2 * region.element.length:
        return []
    for card in cards:
        card.is_teaser = True
    return [card.element for card in cards]


def total_prose(region: Region, page_prose: float) -> None:
    """Sets `prose`, `noise` and `is_boilerplate` throughout a region. Boilerplate counts as noise only."""
    region.prose, region.noise = region.own_prose, region.own_noise
    for child in region.children:
        child.is_boilerplate = _is_boilerplate(child, child.any_prose / page_prose)
        total_prose(child, page_prose)
        if child.is_boilerplate:
            region.noise += BOILERPLATE_WEIGHT * float(child.element.length)
        else:
            region.prose += child.prose
            region.noise += child.noise


def _is_boilerplate(region: Region, share: float) -> bool:
    """By its names, unless it has such a share of the page's prose that it must be a wrapper."""
    if region.role < DETAIL:
        return region.is_teaser
    if region.role == COMMENTS:
        return True
    if region.has_quote and len(region.children) == 1 and region.element.name == "div":
        return False  # the wrapper of an embedded post
    if region.has_title or (region.element.name != "aside" and 2 * region.body_prose > region.any_prose):
        return share < ARTICLE_WRAPPER_SHARE
    return share < WRAPPER_SHARE
