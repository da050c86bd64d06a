"""Measures a page's blocks: how much prose each holds, and how much else."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.budget import Budget
from unpress.readers.html import tags
from unpress.readers.html.boilerplate import BODY, COMMENTS, DETAIL, PLAIN, verdict_on
from unpress.readers.html.element import Element

SENTENCE: Final = 50  # characters; shorter text is a label, unless its tag says otherwise
STRUCTURED: Final = (tags.PARAGRAPH, tags.ITEM, tags.CELL, tags.TERM, tags.QUOTE)
BOILERPLATE_WEIGHT: Final = 0.3
WRAPPER_SHARE: Final = 0.5


@final
class Region:
    """An element that is a block or holds some."""

    def __init__(self, element: Element, verdict: i64) -> None:
        self.element = element
        self.verdict = verdict
        self.children: list[Region] = []
        self.own_prose = 0.0  # of the text that is in none of its children
        self.own_noise = 0.0
        self.any_prose = 0.0  # whatever the names say, comments apart
        self.prose = 0.0
        self.noise = 0.0
        self.has_title = element.name == "h1" and element.length > 0
        self.body_prose = 0.0  # of the largest descendant that is named as an article's text

    @property
    def is_boilerplate(self) -> bool:
        return self.verdict >= DETAIL


def measure(element: Element, known: dict[str, int], budget: Budget) -> Region:
    region = Region(element, verdict_on(element, known))
    length: i64 = 0
    links: i64 = 0
    for child in element.children:
        budget.tick()
        if element.kind != tags.PREFORMATTED and (child.kind >= tags.BLOCK or child.has_blocks):
            inner = measure(child, known, budget)
            region.children.append(inner)
            region.has_title = region.has_title or inner.has_title
            region.body_prose = max(region.body_prose, inner.body_prose)
            if inner.verdict != COMMENTS or inner.has_title:
                region.any_prose += inner.any_prose
        else:
            length += child.length
            links += child.link_length
    if element.kind == tags.LINK and element.link_length:
        region.any_prose = 0.0
    _weigh_text(region, length, length if element.kind == tags.LINK else links)
    region.any_prose += region.own_prose
    if region.verdict == BODY:
        region.body_prose = region.any_prose
    return region


def _weigh_text(region: Region, length: i64, links: i64) -> None:
    kind = region.element.kind
    plain = float(length - links)
    if kind == tags.PREFORMATTED:
        region.own_prose = float(length)
    elif 2 * links > length and plain < SENTENCE:
        region.own_noise = float(length)
    elif plain >= SENTENCE and kind != tags.HEADING and kind != tags.CAPTION:
        region.own_prose = plain
    elif kind in STRUCTURED or region.element.name == "dd":
        region.own_prose = plain / 2
    elif kind != tags.HEADING and kind != tags.CAPTION:
        region.own_noise = plain / 2


def balance(region: Region, page_prose: float, keeps_comments: bool) -> None:
    """Totals prose and noise. Names are overruled on a wrapper, such as "content-with-sidebar"."""
    if region.verdict == COMMENTS:
        if keeps_comments or (region.has_title and region.any_prose > WRAPPER_SHARE * page_prose):
            region.verdict = PLAIN
    elif region.is_boilerplate and _is_wrapper(region, page_prose):
        region.verdict = PLAIN
    region.prose, region.noise = region.own_prose, region.own_noise
    for child in region.children:
        balance(child, page_prose, keeps_comments)
        if child.is_boilerplate:
            region.noise += BOILERPLATE_WEIGHT * float(child.element.length)
        elif child.element.kind == tags.LINK and child.element.link_length:
            region.noise += float(child.element.length)
        else:
            region.prose += child.prose
            region.noise += child.noise


def _is_wrapper(region: Region, page_prose: float) -> bool:
    share = region.any_prose / max(page_prose, 1.0)
    if region.element.name in ("aside", "footer", "nav") and not region.has_title:
        return share > 0.9
    if region.has_title or 2 * region.body_prose > region.any_prose:
        return share > WRAPPER_SHARE / 3
    return share > WRAPPER_SHARE
