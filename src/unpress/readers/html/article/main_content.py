"""Picks a page's main content, and cuts the rest from its tree. No rule or feature knows any one site.

A scorer gives each passage a chance. A page that declares itself an article is read by the rules in story/, if
the scorer agrees with what they find.
"""

import re
from typing import Final

from mypy_extensions import i64

from unpress.readers.html import tags
from unpress.readers.html.article.features import PageFacts
from unpress.readers.html.article.passages import LANDMARK_BITS, Container, WebPage
from unpress.readers.html.article.scorer import trained_scorer
from unpress.readers.html.article.story.boilerplate import COMMENTS, role_of
from unpress.readers.html.article.story.finding import find_story
from unpress.readers.html.article.story.pruning import Pruner
from unpress.readers.html.article.story.regions import Survey
from unpress.readers.html.element import Element
from unpress.runtime.context import Context

LIKELY: Final = 0.5  # a passage with this chance is always kept
SURE: Final = 0.85  # a passage with this chance is kept although it is outside the story
UNLIKELY: Final = 0.3  # of the page's best chance; a passage below this is dropped from the story
# The training texts often lack these, so the scorer underrates them.
SHOWN_BY_AUTHOR: Final = LANDMARK_BITS["figure"] | LANDMARK_BITS["blockquote"] | LANDMARK_BITS["li"]
NEARLY_ALL: Final = 0.95  # of a manual's main region
MAIN: Final = LANDMARK_BITS["main"]
AROUND: Final = sum([LANDMARK_BITS[name] for name in ("nav", "aside", "header", "footer", "form")])
AGREEMENT: Final = 0.7  # the mean chance of what the rules keep, over the page's best
LEAST_CONTENT: Final = 40.0  # expected characters; with fewer, nothing stands out
LEAST_SURE_SHARE: Final = 0.75  # of the expected content that is kept; with less, the choice is in doubt
HOST: Final = re.compile(r"//(?:www\.)?([^/?#]+)")


def survey(
    root: Element, found: dict[str, str], metadata: dict[str, str], address: str, context: Context
) -> tuple[WebPage, PageFacts]:
    """`found` holds the page's meta tags."""
    address = metadata.get("canonical_url") or address
    host = HOST.search(address)
    page = WebPage(root, host[1] if host else "", context.budget)
    return page, PageFacts(page, found, metadata, address)


def main_content(page: WebPage, facts: PageFacts, context: Context) -> Element | None:
    """The page's tree, cut to its main content. None, with a warning, if nothing stands out."""
    return cut_to(page, facts, trained_scorer().chances(page, facts), context)


def cut_to(page: WebPage, facts: PageFacts, chances: list[float], context: Context) -> Element | None:
    lengths = [float(passage.length) for passage in page.passages]
    amounts = [chance * length for chance, length in zip(chances, lengths)]
    expected = sum(amounts)
    if expected < min(LEAST_CONTENT, LIKELY * sum(lengths)) or not lengths:
        context.warn("no_main_content", "no content stands out, so the whole page was converted")
        return None
    kept = choose(page, facts, chances)
    kept_length = _sum(lengths, kept)
    left_out = 1.0 - kept_length / sum(lengths)
    is_sure = _sum(amounts, kept) >= max(LEAST_SURE_SHARE * expected, LIKELY * kept_length)
    if left_out > 0.5 and not is_sure:
        detail = f"{left_out:.0%} of the page's text was left out on weak evidence"
        context.warn("doubtful_main_content", detail)
    _prune(page, kept)
    return page.root.element


def _sum(values: list[float], kept: list[bool]) -> float:
    return sum([value for value, is_kept in zip(values, kept) if is_kept], 0.0)


def choose(page: WebPage, facts: PageFacts, chances: list[float]) -> list[bool]:
    """For each passage, whether it is kept."""
    lengths = [float(passage.length) for passage in page.passages]
    kept = _story(page, facts, lengths, chances) if facts.is_story else None
    if kept is None:
        least = _least_chance(lengths, chances)
        kept = [chance >= least for chance in chances]
        _keep_manual_whole(page, kept)
    for container in page.containers:
        if container.element.kind == tags.LIST:
            _keep_list_whole(container, kept)
    if facts.title >= 0:
        kept[facts.title] = True
    return kept


def _story(page: WebPage, facts: PageFacts, lengths: list[float], chances: list[float]) -> list[bool] | None:
    """What the rules for articles keep, corrected where the scorer is sure. None if it doubts them."""
    title = page.passages[facts.title].container.element if facts.title >= 0 else None
    measures = Survey(title, page.budget)
    story = Pruner(measures, find_story(measures.measure(page.root.element, False)), page.host)
    inside: set[Container] = set()
    foreign: set[Container] = set()
    for container in page.containers:
        element, parent = container.element, container.parent
        if (element is story.article.element or parent in inside) and element not in story.dropped:
            inside.add(container)
        elif parent in foreign or (container.title_distance and _is_foreign(container, story)):
            foreign.add(container)
    kept = [passage.container in inside for passage in page.passages]
    amounts = [chance * length for chance, length in zip(chances, lengths)]
    best = max(chances)
    if _sum(amounts, kept) <= AGREEMENT * best * _sum(lengths, kept):
        return None
    for index, passage in enumerate(page.passages):
        if not kept[index]:
            kept[index] = chances[index] > SURE and passage.container not in foreign
        elif chances[index] < UNLIKELY * best and not passage.container.landmarks & SHOWN_BY_AUTHOR:
            kept[index] = False
    return kept


def _is_foreign(container: Container, story: Pruner) -> bool:
    """Comments, teasers, and the lines that the rules drop for what they say."""
    element = container.element
    is_line = (
        element in story.dropped
        and container.end - container.first == 1
        and (element.link_length > 0 or not container.prose)
    )
    return is_line or element in story.survey.teasers or role_of(element, story.survey.roles) == COMMENTS


def _keep_manual_whole(page: WebPage, kept: list[bool]) -> None:
    """In a manual, known by its code, a short section or a list of links is part of the page's text."""
    if any(passage.container.element.kind == tags.PREFORMATTED for passage in page.passages):
        inside = [passage.container.landmarks & (MAIN | AROUND) == MAIN for passage in page.passages]
        lengths = [
            float(passage.length) if is_inside else 0.0 for passage, is_inside in zip(page.passages, inside)
        ]
        if _sum(lengths, kept) > NEARLY_ALL * sum(lengths):
            kept[:] = [is_kept or is_inside for is_kept, is_inside in zip(kept, inside)]


def _least_chance(lengths: list[float], chances: list[float]) -> float:
    """The threshold that gives this page the best expected F1. The less sure the scorer, the lower it is."""
    wanted = sum([chance * length for chance, length in zip(chances, lengths)])
    content = taken = best = 0.0
    least = LIKELY
    for chance, length in sorted(zip(chances, lengths), reverse=True):
        content += chance * length
        taken += length
        if content / (taken + wanted) > best:
            best, least = content / (taken + wanted), chance
    return min(least, LIKELY)


def _keep_list_whole(items: Container, kept: list[bool]) -> None:
    """A plain list with a few items missing would mislead."""
    count = items.end - items.first
    is_plain = count <= len([child for child in items.element.children if child.kind == tags.ITEM])
    if is_plain and 2 * sum(kept[items.first : items.end]) >= count:
        kept[items.first : items.end] = [True] * count


def _prune(page: WebPage, kept: list[bool]) -> None:
    """What has no text, such as a picture, stays if it is beside kept text in a container that is mostly kept."""
    states: dict[Element, bool] = {}
    kept_before = [0]
    for passage, is_kept in zip(page.passages, kept):
        kept_before.append(kept_before[-1] + (passage.length if is_kept else 0))
        for element in passage.elements:
            states[element] = states.get(element, False) or is_kept
    for container in page.containers:
        states[container.element] = kept_before[container.end] > kept_before[container.first]
    for container in reversed(page.containers):
        page.budget.tick()
        element = container.element
        length: i64 = kept_before[container.end] - kept_before[container.first]
        if element.kind == tags.CELL and not length:
            element.children = []
        elif 0 < length < element.length:
            element.children = _kept_children(element, states, 2 * length > element.length)
        element.length = length


def _kept_children(element: Element, states: dict[Element, bool], is_mostly_kept: bool) -> list[Element]:
    children: list[Element] = []
    waiting: list[Element] = []  # without text, and after something that was left out
    follows_kept = False
    for child in element.children:
        if child.kind == tags.CELL or (child.kind == tags.TEXT and not child.length):  # a row keeps its shape
            children.append(child)
        elif child not in states:
            if is_mostly_kept:
                (children if follows_kept else waiting).append(child)
        else:
            follows_kept = states[child]
            children += [*waiting, child] if follows_kept else []
            waiting = []
    return children
