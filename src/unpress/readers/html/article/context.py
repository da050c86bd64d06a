"""The numbers that the second trees add: the first trees' chances for the passages around each one."""

from typing import Final, final

from mypy_extensions import i64

from unpress.readers.html.article.features import NOWHERE, FeatureRow, Features, outer_containers
from unpress.readers.html.article.passages import Container

WINDOWS: Final = (1, 3, 10)  # passages to each side


@final
class Totals:
    """Running sums of the first trees' chances, weighted by each passage's length."""

    def __init__(self, features: Features, chances: list[float]) -> None:
        self.lengths = features.length_before
        self.content = [0.0]
        self.chances = [0.0]
        for index, passage in enumerate(features.page.passages):
            self.content.append(self.content[-1] + chances[index] * float(passage.length))
            self.chances.append(self.chances[-1] + chances[index])

    def amount(self, first: i64, end: i64) -> float:
        return self.content[end] - self.content[first]

    def mean(self, first: i64, end: i64) -> float:
        first, end = max(first, 0), min(end, i64(len(self.lengths) - 1))
        if first >= end:
            return NOWHERE
        return self.amount(first, end) / float(self.lengths[end] - self.lengths[first])

    def gain(self, container: Container) -> float:
        """Its expected content less its expected clutter."""
        length = self.lengths[container.end] - self.lengths[container.first]
        return 2.0 * self.amount(container.first, container.end) - float(length)


def add_context(features: Features, chances: list[float]) -> None:
    """Appends these features to each passage's row."""
    page = features.page
    totals = Totals(features, chances)
    best = page.root
    for container in page.containers:
        if totals.gain(container) >= totals.gain(best):
            best = container
    by_path: dict[str, float] = {}
    for index, path in enumerate(features.paths):
        by_path[path] = by_path.get(path, 0.0) + chances[index]
    likeliest = max(chances)
    for index, row in enumerate(features.rows):
        page.budget.tick()
        row.add(chances[index])
        row.add(chances[index] / likeliest)
        row.add(by_path[features.paths[index]] / float(features.path_counts[features.paths[index]]))
        heading = features.last_headings[index]
        row.add(chances[heading] if heading >= 0 else NOWHERE)
        row.add(totals.mean(heading + 1, index))
        row.add(chances[features.repeats[page.passages[index].text][0]])
        row.count(index - best.first if index < best.first else max(0, index + 1 - best.end))
        _add_surroundings(row, index, features, totals)
        row.add(totals.mean(best.first, best.end))


def _add_surroundings(row: FeatureRow, index: i64, features: Features, totals: Totals) -> None:
    page = features.page
    passage = page.passages[index]
    whole = max(totals.content[-1], 1.0)
    for window in WINDOWS:
        row.add(totals.mean(index - window, index))
        row.add(totals.mean(index + 1, index + 1 + window))
    card = passage.container.card() or page.root
    for outer in [*outer_containers(passage, page), card, card.outer or page.root]:
        row.add(totals.mean(outer.first, outer.end))
        row.add(totals.amount(outer.first, outer.end) / whole)
        row.add((totals.chances[outer.end] - totals.chances[outer.first]) / float(outer.end - outer.first))
    row.add(totals.content[index] / whole)
    row.add(totals.amount(index + 1, len(page.passages)))
    row.add(whole)
    row.add(totals.mean(0, len(page.passages)))
