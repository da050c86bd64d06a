"""Finds what in an article is not its content: the site's parts, other stories, and calls to action."""

import re
from typing import Final, final

from unpress.readers.html import tags
from unpress.readers.html.article.features import SENTENCE_ENDS
from unpress.readers.html.article.story.boilerplate import COMMENTS
from unpress.readers.html.article.story.regions import SENTENCE, Region, Survey
from unpress.readers.html.convert.flow import collapsed
from unpress.readers.html.element import Element

LINK_SHARE: Final = 0.7  # of a block's text, from which it may only lead elsewhere
LIST_LINK_SHARE: Final = 0.45
IN_PARAGRAPHS: Final = 0.7  # of the prose
HEADLINE_WORDS: Final = 4
LONGEST_LABEL: Final = 40  # characters, as is the next
LONGEST_NOTICE: Final = 400
LABEL: Final = re.compile(
    r"\W*(?:advert(?:isement)?s?|ad|sponsored(?: \w+)?|anzeige|werbung|publicidade?|publicité|pubblicità|реклама"
    r"|(?:story|article) continues\b.*|continue reading\b.*|scroll down for \w+|loading|subscribe|tweet|like this"
    r"|share(?: this| on)?(?: \w+)?|(?:\d+ |no )?comments?|related(?: \w+)?|(?:read|see) (?:more|also|next))\W*",
    re.IGNORECASE,
)
POINTER: Final = re.compile(
    r"\W*(?:related|read|see|watch|also|more|don.t miss)\b[\w ]{0,16}:", re.IGNORECASE
)
NOTICE: Final = re.compile(
    r"\b(?:subscribe|sign up)\b|\bfollow\b.{0,60}\b(?:twitter|facebook|instagram)\b|\bour\b.{0,20}\bnewsletters?\b"
    r"|all rights reserved|^\W*(?:copyright|©|tags?\b|filed under)",
    re.IGNORECASE,
)
HOST: Final = re.compile(r"(?:https?:)?//(?:www\.)?([^/?#]+)")


@final
class Pruner:
    """`dropped` holds the blocks that are no part of the story. `host` is the page's own."""

    def __init__(self, survey: Survey, article: Region, host: str) -> None:
        self.survey = survey
        self.article = article
        self.host = host.lower()
        self.dropped: set[Element] = set()
        self.lines: list[Region] = []  # the innermost blocks in order, and those that were dropped
        self._sift(article)
        self._drop_repeats()
        self._drop_loose_labels()
        self._trim_end()
        self._drop_labels()

    def _sift(self, region: Region) -> None:
        for child in region.children:
            self.survey.budget.tick()
            kind = child.element.kind
            is_data_table = kind == tags.TABLE and 2 * child.prose <= self.article.prose
            if not child.has_title and self._is_site_part(child):
                self.dropped.add(child.element)
            elif child.children and kind != tags.QUOTE and not is_data_table:
                self._sift(child)
                if not child.own_prose:
                    continue
            if child.element.length:
                self.lines.append(child)

    def _is_site_part(self, region: Region) -> bool:
        element = region.element
        if element.kind == tags.CELL or element.kind == tags.ROW:
            return False
        if region.is_boilerplate:
            return not region.has_code or region.role == COMMENTS
        if region.has_code or region.has_quote or element.kind == tags.ITEM:
            return False
        if element.length <= LONGEST_LABEL and not element.has_media:
            if LABEL.fullmatch(collapsed(element.all_text(), True)):
                return True
        if not element.link_length or element.length > self.article.element.length // 2:
            return False
        if not region.children and POINTER.match(element.all_text()):
            return 3 * element.link_length > element.length
        share = LIST_LINK_SHARE if element.kind == tags.LIST else LINK_SHARE
        if float(element.link_length) < share * float(element.length):
            return False
        return element.kind == tags.BLOCK or self._leads_to_stories(element)

    def _leads_to_stories(self, element: Element) -> bool:
        links = [link for link in element.descendants() if link.kind == tags.LINK and link.length]
        stories = [
            link
            for link in links
            if _host(link.get("href")) in ("", self.host)
            and not link.get("href").startswith("#")
            and len(link.all_text().split()) >= HEADLINE_WORDS
        ]
        return 2 * len(stories) > len(links)

    def _drop_labels(self) -> None:
        """Drops a heading whose whole section was dropped, and a label that announces dropped links."""
        after: Region | None = None
        next_kept: Element | None = None
        for line in reversed(self.lines):
            element = line.element
            if after is not None and after.element in self.dropped and not line.has_title:
                if element.kind == tags.HEADING:
                    if next_kept is None or _ends_section(next_kept, element):
                        self.dropped.add(element)
                elif after.has_headline and _is_label(element):
                    self.dropped.add(element)
            if element not in self.dropped:
                next_kept = element
            after = line

    def _kept(self) -> list[Region]:
        return [line for line in self.lines if line.element not in self.dropped and not line.has_title]

    def _drop_repeats(self) -> None:
        """Sites write a caption or a summary twice, for two sizes of screen. A paragraph may be a refrain."""
        seen: set[str] = set()
        for line in self._kept():
            element = line.element
            if element.length >= SENTENCE and not (line.children or element.has_media):
                text = element.all_text().strip()
                if text in seen and element.kind in (tags.BLOCK, tags.CAPTION):
                    self.dropped.add(element)
                seen.add(text)

    def _drop_loose_labels(self) -> None:
        """Where the text is set in <p>, a few bare words before or after all of it are the site's."""
        lines = self._kept()
        places = [index for index, line in enumerate(lines) if line.element.kind == tags.PARAGRAPH]
        if sum([lines[index].prose for index in places]) > IN_PARAGRAPHS * self.article.prose:
            for line in lines[: places[0]] + lines[places[-1] + 1 :]:
                if line.element.kind == tags.BLOCK and not line.has_code and _is_label(line.element):
                    self.dropped.add(line.element)

    def _trim_end(self) -> None:
        """Drops calls to subscribe and copyright notices after the last real paragraph."""
        for line in reversed(self._kept()[1:]):
            element = line.element
            if element.length > LONGEST_NOTICE or line.children or line.has_code or element.kind == tags.ITEM:
                return
            if NOTICE.search(element.all_text()):
                self.dropped.add(element)
            elif element.length > 2 * SENTENCE and not element.link_length:
                return


def _ends_section(element: Element, heading: Element) -> bool:
    return element.kind == tags.HEADING and element.name <= heading.name


def _host(address: str) -> str:
    found = HOST.match(address)
    return found[1].lower() if found else ""


def _is_label(element: Element) -> bool:
    """Whether it is a few words that are no sentence."""
    if element.length > LONGEST_LABEL or element.has_media or element.kind > tags.PARAGRAPH:
        return False
    text = element.all_text().rstrip()
    return text.endswith("...") or not text.endswith(SENTENCE_ENDS)
