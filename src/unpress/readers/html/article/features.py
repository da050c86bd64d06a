"""The numbers by which the first trees judge each passage: its own text, its containers, its neighbours, its page.

Their order is that of the trained weights, so any change here needs scripts/train_main_content.py to be run.
"""

import math
import re
from typing import Final, NamedTuple, final

from librt.vecs import append, vec
from mypy_extensions import i64, mypyc_attr

from unpress.readers.html import tags
from unpress.readers.html.article.passages import LANDMARKS, Container, Passage, WebPage

OUTER_LEVELS: Final = 4
NEIGHBOURS: Final = (-2, -1, 1, 2)
MOST_FEATURES: Final = 160
NOWHERE: Final = -1.0
WORD: Final = re.compile(r"\w+")
FORUM_SOFTWARE: Final = re.compile(
    r"(?i)discourse|phpbb|vbulletin|xenforo|flarum|mybb|nodebb|vanilla|invision"
)
SENTENCE_ENDS: Final = (".", "?", "!", "。", "”", '"')
# What a kind's trait adds up
SUGGESTED: Final = 1.0  # by the page's address
DECLARED: Final = 2.0
# Indexes of PAGE_KINDS
ARTICLE: Final = 0
DISCUSSION: Final = 1
# Each is looked for in what the page declares of itself: its types, its generator and its address.
PAGE_KINDS: Final = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"article|posting|/(?:19|20)\d\d/",
        r"discussion|qapage|forum|thread|topic|questions?/|communit",
        r"product(?!s/?$)",
        r"collection|categor|itemlist|/tags?/|search",
        r"\bdocs?\b|documentation|manual|reference|sphinx|/api/|tutorial",
        r"service|solution|pricing|about",
        r"/(?:blog|news|posts?|stor(?:y|ies))/.",
    )
)


@final
class PageFacts:
    """What a page declares of itself. `title` is the index of the passage that heads it, or -1.

    `traits` are its features: one for each of PAGE_KINDS, and then some of its metadata and address.
    """

    def __init__(self, page: WebPage, found: dict[str, str], metadata: dict[str, str], address: str) -> None:
        titles = " ".join([found.get(name, "")[:300] for name in ("<title>", "og:title", "ld:headline")])
        self.title_words = set(WORD.findall(titles.lower()))
        self.description_words = set(WORD.findall(metadata.get("description", "")[:600].lower()))
        site_words = WORD.findall(found.get("og:site_name", "")[:100].lower())
        self.title: i64 = _title(page, self.title_words, site_words)
        types = [
            each.element.get("itemtype")[:80]
            for each in page.containers
            if "itemtype" in each.element.attributes
        ]
        declared = " ".join(
            [found.get(name, "")[:300] for name in ("ld:types", "og:type", "generator")] + types[:20]
        )
        path = address[:300].partition("//")[2]
        self.traits = [
            (DECLARED if kind.search(declared) else 0.0) + (SUGGESTED if kind.search(path) else 0.0)
            for kind in PAGE_KINDS
        ]
        article, discussion = self.traits[ARTICLE], self.traits[DISCUSSION]
        hyphens = path.rstrip("/").rpartition("/")[2].count("-")
        names_one_text = not path or hyphens >= 3 or article == DECLARED + SUGGESTED  # by words or a date
        is_discussion = discussion >= (DECLARED if article >= DECLARED else SUGGESTED)
        is_thread = is_discussion or FORUM_SOFTWARE.search(declared) is not None
        self.is_story = (article >= DECLARED or "published" in metadata) and names_one_text and not is_thread
        self.traits += [float("published" in metadata), float("author" in metadata)]
        self.traits += [float(path.rstrip("/").count("/")), float(hyphens)] if path else [NOWHERE, NOWHERE]


def _title(page: WebPage, title_words: set[str], site_words: list[str]) -> i64:
    """The heading that the page's own title repeats, or else its first <h1> that is no link."""
    best: i64 = -1
    most = 0.0
    for index, passage in enumerate(page.passages):
        name = passage.container.element.name
        if (name == "h1" or name == "h2") and passage.words and passage.words != site_words:
            shared = float(len([word for word in passage.words if word in title_words or word == "0"]))
            if name == "h2":
                is_repeated = shared == len(passage.words) and 2.0 * shared > len(title_words)
                score = shared / 2.0 if is_repeated else 0.0
            else:
                score = shared if 2.0 * shared >= len(passage.words) else 0.0 if passage.link_length else 0.5
            if score > most:
                best, most = index, score
    return best


class Vocabulary(NamedTuple):
    """The learned weight of each word: in the names of containers, and in a passage's names, text and heading."""

    outer_names: dict[str, float]
    own_names: dict[str, float]
    words: dict[str, float]
    headings: dict[str, float]


def _weight(words: list[str], weights: dict[str, float]) -> float:
    """The sum of the words' weights, scaled so that many words do not outweigh one that is telling."""
    total = 0.0
    for word in words:
        weight = weights.get(word)
        if weight is not None:
            total += weight
    return total / math.sqrt(float(max(len(words), 1)))


def _share(part: i64, whole: i64) -> float:
    return float(part) / float(max(whole, 1))


def _overlap(words: list[str], others: set[str]) -> float:
    count: i64 = 0
    for word in words:
        count += 1 if word in others else 0
    return _share(count, len(words)) if others else NOWHERE


def _ending(text: str) -> i64:
    """3 for an ellipsis, 2 for a colon, 1 for the end of a sentence, and 0 for anything else."""
    if text.endswith(("...", "…")):
        return 3
    return 2 if text.endswith(":") else 1 if text.endswith(SENTENCE_ENDS) else 0


def path_of(passage: Passage) -> str:
    """The tags and classes of its three nearest containers, which are the same wherever a template repeats."""
    container = passage.container
    parent = container.parent
    if parent is None or parent.parent is None:
        return container.shape
    return f"{parent.parent.shape} {parent.shape} {container.shape}"


@final
@mypyc_attr(acyclic=True)
class FeatureRow:
    def __init__(self) -> None:
        self.values = vec[float](capacity=MOST_FEATURES)

    def add(self, value: float) -> None:
        self.values = append(self.values, value)

    def count(self, value: i64) -> None:
        self.values = append(self.values, float(value))


@final
class Features:
    """`rows` has one FeatureRow for each passage."""

    def __init__(self, page: WebPage, facts: PageFacts, vocabulary: Vocabulary) -> None:
        self.page = page
        self.facts = facts
        self.vocabulary = vocabulary
        passages = page.passages
        self.wording = [_weight(passage.words, vocabulary.words) for passage in passages]
        self.section_weights: list[float] = []
        self.paths = [path_of(passage) for passage in passages]
        self.repeats: dict[str, list[int]] = {}
        self.path_counts: dict[str, int] = {}
        self.path_lengths: dict[str, int] = {}
        self.length_before = [0]
        self.prose_before = [0]
        self.last_headings: list[int] = []
        self._total()
        self._weigh_containers()
        self.rows = [self._row(index) for index in range(len(passages))]

    def _total(self) -> None:
        heading, section_weight = -1, 0.0
        for index, passage in enumerate(self.page.passages):
            path = self.paths[index]
            self.repeats.setdefault(passage.text, []).append(index)
            self.path_counts[path] = self.path_counts.get(path, 0) + 1
            self.path_lengths[path] = self.path_lengths.get(path, 0) + passage.length
            self.length_before.append(self.length_before[-1] + passage.length)
            self.prose_before.append(self.prose_before[-1] + (passage.length if passage.is_prose() else 0))
            self.last_headings.append(heading)
            if passage.container.element.kind == tags.HEADING:
                heading, section_weight = index, _weight(passage.words, self.vocabulary.headings)
            self.section_weights.append(section_weight)

    def _weigh_containers(self) -> None:
        title = self.facts.title
        for container in self.page.containers:
            parent = container.parent
            if parent is not None and container.element.name != "body" and container.element.name != "html":
                own = _weight(container.names, self.vocabulary.outer_names)
                container.name_sum = parent.name_sum + own
                container.name_least = min(parent.name_least, own)
                container.name_most = max(parent.name_most, own)
                holds_title = container.first <= title < container.end
                container.title_distance = 0 if holds_title else parent.title_distance + 1

    def _row(self, index: i64) -> FeatureRow:
        self.page.budget.tick()
        row, passage = FeatureRow(), self.page.passages[index]
        self._add_text(row, passage, index)
        self._add_place(row, passage, index)
        self._add_containers(row, passage, index)
        self._add_neighbours(row, index)
        self._add_page(row)
        return row

    def _add_text(self, row: FeatureRow, passage: Passage, index: i64) -> None:
        length, element = passage.length, passage.container.element
        row.count(length)
        row.count(passage.word_count)
        row.add(passage.link_share())
        row.add(_share(passage.bold_length, length))
        row.add(_share(passage.control_length, length))
        row.add(_share(passage.digits, length))
        row.add(_share(passage.capitals, length))
        row.add(_share(passage.commas, length))
        row.count(passage.stops)
        row.count(passage.links)
        row.count(passage.links_within)
        row.count(passage.links_abroad)
        row.count(passage.images)
        row.count(1 if passage.has_price else 0)
        row.count(_ending(passage.text))
        row.count(element.kind)
        row.count(ord(element.name[1]) - ord("0") if element.kind == tags.HEADING else 0)
        row.add(self.wording[index])
        row.add(_weight(passage.container.names + passage.names, self.vocabulary.own_names))
        row.add(_overlap(passage.words, self.facts.title_words))
        row.add(_overlap(passage.words, self.facts.description_words))
        repeats = self.repeats[passage.text]
        row.count(len(repeats))
        row.count(index - repeats[0])

    def _add_place(self, row: FeatureRow, passage: Passage, index: i64) -> None:
        container, title = passage.container, self.facts.title
        row.add(_share(index, len(self.page.passages)))
        row.add(_share(self.length_before[index], self.length_before[-1]))
        row.add(_share(self.prose_before[index], self.prose_before[-1]))
        row.count(self.prose_before[-1] - self.prose_before[index + 1])
        row.count(index - title if title >= 0 else len(self.page.passages))
        row.count(self.prose_before[index] - self.prose_before[max(title, 0)])
        row.count(container.title_distance if title >= 0 else -1)
        shared_depth = container.depth - container.title_distance  # of the ancestor that holds the title too
        row.count(shared_depth - self.page.passages[title].container.depth if title >= 0 else 1)
        row.count(container.depth)
        for bit in range(len(LANDMARKS)):
            row.count(container.landmarks >> bit & 1)
        path = self.paths[index]
        row.count(self.path_counts[path])
        row.add(_share(self.path_lengths[path], self.length_before[-1]))
        row.add(_share(self.path_lengths[path], self.path_counts[path]))

    def _add_containers(self, row: FeatureRow, passage: Passage, index: i64) -> None:
        container = passage.container
        row.add(container.name_sum)
        row.add(container.name_least)
        row.add(container.name_most)
        row.count(container.peers)
        for outer in outer_containers(passage, self.page):
            element = outer.element
            row.add(_share(element.length, self.length_before[-1]))
            row.add(_share(element.link_length, element.length))
            row.add(_share(outer.prose, self.prose_before[-1]))
            row.add(_share(element.length, outer.end - outer.first))
            row.add(_share(index - outer.first, outer.end - outer.first - 1))
            row.count(outer.end - outer.first)
            row.count(outer.peers)
        card = container.card() or self.page.root
        holder = card.outer or self.page.root
        row.count(card.peers)
        row.count(card.element.length)
        row.count(card.images)
        row.count(card.prices)
        row.count(card.headings)
        row.count(index - card.first)
        row.add(_share(card.element.link_length, card.element.length))
        row.add(_share(holder.element.length, self.length_before[-1]))
        row.add(_share(holder.prose, self.prose_before[-1]))
        row.add(_share(holder.prices, self.page.root.prices))

    def _add_neighbours(self, row: FeatureRow, index: i64) -> None:
        passages = self.page.passages
        for step in NEIGHBOURS:
            place = index + step
            is_there = 0 <= place < len(passages)
            row.count(passages[place].length if is_there else -1)
            row.add(passages[place].link_share() if is_there else NOWHERE)
            row.add(self.wording[place] if is_there else 0.0)
        heading = self.last_headings[index]
        row.count(index - heading)
        row.add(self.wording[heading] if heading >= 0 else 0.0)
        row.add(self.section_weights[index])
        row.count(passages[heading].length if heading >= 0 else -1)

    def _add_page(self, row: FeatureRow) -> None:
        root = self.page.root
        row.count(len(self.page.passages))
        row.count(root.prose)
        row.count(root.prices)
        row.add(_share(root.prose, root.element.length))
        row.add(_share(root.element.link_length, root.element.length))
        for trait in self.facts.traits:
            row.add(trait)


def outer_containers(passage: Passage, page: WebPage) -> list[Container]:
    """OUTER_LEVELS ancestors, each with more text than the last. The root stands in for those that are missing."""
    container = passage.container
    found: list[Container] = []
    if container.end - container.first == 1:
        container = container.outer or page.root
    for _ in range(OUTER_LEVELS):
        found.append(container)
        container = container.outer or page.root
    return found
