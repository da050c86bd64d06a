"""Gives each glyph of a page to a slot: by the instruction that drew it, and among that one's words by position."""

from collections import defaultdict
from typing import Final, Generic, TypeVar

from unpress.model.boxes import distance, holds, padded, touches
from unpress.model.geometry import Box
from unpress.pdf.content.visibility.box_index import index_of
from unpress.pdf.fonts.glyph import ACCENT, BLANK, MARK, SILENT
from unpress.runtime.budget import Budget
from unpress.tagging.annotations import Link
from unpress.tagging.content.shows import Show
from unpress.tagging.content.tracing import Paint
from unpress.tagging.elements import DECORATION, DrawnWords, Element, PagePlan, Slot, Word, add_slot
from unpress.tagging.labels import nearest_slot

LINE_REACH: Final = 8.0  # points from a line to a space or an unknown glyph that is part of it
WORD_REACH: Final = 1.0  # points from a word to a dot or a dash that is part of it
FILLERS: Final = frozenset(".·…-–—_=")  # of leaders and typed rules, where layout has left them out

Item = TypeVar("Item")


class Located(Generic[Item]):
    """Things on a page, each with its box."""

    def __init__(self, entries: list[tuple[Box, Item]], page: Box) -> None:
        self.entries = entries
        self.index = index_of([box for box, _ in entries], page)

    def near(self, box: Box) -> list[tuple[Box, Item]]:
        """Those that touch the box, in their first order."""
        numbers = sorted({self.index.found[at] for at in range(self.index.find(box))})
        return [self.entries[number] for number in numbers if touches(self.entries[number][0], box)]


class TextOwners:
    """`hidden` are the boxes of text that no reader sees, which becomes an artifact."""

    def __init__(
        self, plan: PagePlan, links: list[Link], hidden: list[Box], visible: Box, budget: Budget
    ) -> None:
        self.plan = plan
        self.visible = visible
        self.budget = budget
        self.sources: defaultdict[tuple[tuple[int, ...], int], list[DrawnWords]] = defaultdict(list)
        for source in plan.sources:
            budget.hold_nodes(source.last - source.first)
            for ordinal in range(source.first, source.last + 1):
                budget.tick()
                self.sources[source.path, ordinal].append(source)
        self.links = Located([(box, link) for link in links for box in link.boxes], visible)
        self.lines = Located([(padded(slot.box, LINE_REACH), slot) for slot in plan.lines], visible)
        self.hidden = Located([(box, None) for box in hidden], visible)
        self.stray: Slot | None = None

    def assign(self, path: tuple[int, ...], paint: Paint, show: Show) -> None:
        sources = self.sources.get((path, paint.first))
        if not sources:
            paint.owners = [(0, self._owner_without_words(paint, show))]
            return
        links = self.links.near(paint.box)
        slot = sources[0].slot
        is_mixed = any(source.slot is not slot or source.has_label for source in sources)
        if is_mixed or links or self.hidden.near(paint.box):
            words = (
                sources[0].words if len(sources) == 1 else [word for each in sources for word in each.words]
            )
            self._assign_glyphs(paint, show, words, links)
        paint.owners = paint.owners or [(0, slot)]

    def _assign_glyphs(
        self, paint: Paint, show: Show, words: list[Word], links: list[tuple[Box, Link]]
    ) -> None:
        index = 0
        for glyph, code in enumerate(show.codes):
            self.budget.tick()
            drawn = show.font.glyph(code)
            if drawn.kind == BLANK:  # it stays with the word before it
                continue
            x, y = show.centre(glyph)
            index = self._nearest_word(words, index, x, y)
            word = words[index]
            slot = word.slot
            if word.label is not None and word.label_length > 0:
                slot = word.label
                word.label_length -= len(drawn.text)
            if drawn.text in FILLERS and distance(word.box, (x, y, x, y)) > WORD_REACH:
                slot = DECORATION
            link = next((link for box, link in links if holds(box, x, y)), None)
            if not holds(word.box, x, y) and self.hidden.near((x, y, x, y)):
                slot = DECORATION
            elif link is not None:
                slot = _through_link(link, slot, word, drawn.text)
            if not paint.owners or paint.owners[-1][1] is not slot:
                paint.owners.append((glyph if paint.owners else 0, slot))

    def _nearest_word(self, words: list[Word], latest: int, x: float, y: float) -> int:
        for index in range(latest, min(latest + 2, len(words))):
            if holds(words[index].box, x, y):
                return index
        self.budget.check()
        return min(range(len(words)), key=lambda index: distance(words[index].box, (x, y, x, y)))

    def _owner_without_words(self, paint: Paint, show: Show) -> Slot:
        """Spaces, accents and unknown glyphs join the line that they are in. A second print of it is decoration."""
        if not show.codes:
            return DECORATION
        kinds = [show.font.glyph(code).kind for code in show.codes]
        painted = [index for index, kind in enumerate(kinds) if kind not in (BLANK, SILENT)]
        x, y = show.centre(painted[0] if painted else 0)
        point = (x, y, x, y)
        if not holds(self.visible, x, y) or self.hidden.near(point):
            return DECORATION
        lines = [slot for _, slot in self.lines.near(point)]
        line = min(lines, key=lambda slot: distance(slot.box, point), default=None)
        letters = "".join([show.texts[index] for index in painted if kinds[index] not in (ACCENT, MARK)])
        if line is not None and not letters:
            return line
        if line is not None and holds(line.box, x, y):
            return DECORATION if set(letters) <= set("".join([each.text for each in lines])) else line
        is_repeated_header = any(holds(table, x, y) for table in self.plan.continued_tables)
        if not painted or is_repeated_header or (letters and set(letters) <= FILLERS):
            return DECORATION
        drawing = next((slot for slot in self.plan.drawings if holds(slot.box, x, y)), None)
        return drawing or self._stray_slot(paint.box)

    def _stray_slot(self, box: Box) -> Slot:
        """Visible text that is in no block is still content."""
        if self.stray is None or distance(self.stray.box, box) > LINE_REACH:
            self.stray = add_slot(Element("Span"), box)
            host = nearest_slot(box, self.plan, self.budget)
            if host.element.role == "Document":
                self.stray.element.role = "P"
            host.followers.append(self.stray.element)
        self.stray.box = box
        return self.stray


def _through_link(link: Link, slot: Slot, word: Word, text: str) -> Slot:
    """The owner of a glyph under a link. The link takes only one element's glyphs, but notes the text of all."""
    link.texts.append(text if link.word in (None, word) else " " + text)
    link.word = word
    slot.has_link = True
    if link.host is None and slot.takes_followers and slot.element.role != "Lbl":
        link.host = slot.element
        link.slot.opens_in = slot
    return link.slot if link.host is slot.element else slot
