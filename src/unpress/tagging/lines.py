"""Makes slots for the printed lines of one element, and notes which instructions drew the words of each."""

import re
from typing import Final

from unpress.model.boxes import distance, union
from unpress.model.characters import is_unspaced
from unpress.model.geometry import SourceLine, Span
from unpress.runtime.budget import Budget
from unpress.tagging.elements import SOFT_HYPHEN, DrawnWords, Element, PagePlan, Slot, Word, add_slot

WORD_GAP: Final = 0.15  # em between two spans
FIELD_GAP: Final = 1.0  # em, in which a field could stand
LETTERS: Final = re.compile(r"[^\W\d_]+")


class LinePlacer:
    """The first `label_length` characters, not counting spaces, go to `label`."""

    def __init__(
        self, element: Element, text: str, label: Slot | None, label_length: int, budget: Budget
    ) -> None:
        self.element = element
        self.owner = element  # or the formula within it that the latest span belongs to
        self.text = text
        self.label = label
        self.label_length = label_length
        self.budget = budget
        self.whole_words: set[str] | None = None
        self.slot: Slot | None = None  # the latest

    def place(self, line: SourceLine, page: PagePlan) -> None:
        previous: Span | None = None
        for span in line.spans:
            self.budget.tick()
            if span.operator < 0:  # a field's value, which its annotation stands for
                continue
            if self.slot is not None and previous is None:
                self._end_line(self.slot, span.text)
            elif self.slot is not None and previous is not None and _gap(previous, span) > WORD_GAP:
                self.slot.text += " " if self.slot.text else ""
            is_new_owner = self._choose_owner(span)
            if self.slot is None or previous is None or is_new_owner or not _follows(previous, span):
                self.slot = add_slot(self.owner, span.bbox)
                page.lines.append(self.slot)
            page.sources.append(self._source(span, self.slot))
            previous = span

    def _choose_owner(self, span: Span) -> bool:
        """Whether the span begins or follows a formula in the text, which gets an element of its own."""
        formula = "" if self.element.role == "Formula" else span.formula
        if formula == ("" if self.owner is self.element else self.owner.alt):
            return False
        self.owner = self.element.add("Formula") if formula else self.element
        self.owner.alt = formula or self.owner.alt
        return True

    def _source(self, span: Span, slot: Slot) -> DrawnWords:
        has_label = self.label_length > 0
        source = DrawnWords(span.form_path, span.operator, span.last_operator, [], slot, has_label)
        for text, box in span.words:
            taken = min(self.label_length, len(text))
            self.label_length -= taken
            owner = self.label if self.label is not None and taken == len(text) else slot
            source.words.append(Word(text, box, owner, self.label, taken))
        slot.box = union(slot.box, span.bbox)
        slot.text += " ".join([word.text[word.label_length :] for word in source.words]).lstrip()
        return source

    def _end_line(self, slot: Slot, following: str) -> None:
        if not slot.text.endswith("-"):
            slot.text += " " if slot.text and not is_unspaced(ord(slot.text[-1])) else ""
            return
        if self.whole_words is None:
            self.whole_words = set(LETTERS.findall(self.text))
        stem, rest = LETTERS.findall(slot.text)[-1:], LETTERS.match(following)
        if stem and rest and stem[0] + rest[0] in self.whole_words:
            slot.text = slot.text[:-1] + SOFT_HYPHEN


def _gap(previous: Span, span: Span) -> float:
    """The gap between the two, in em."""
    return distance(previous.bbox, span.bbox) / max(span.size, previous.size, 1.0)


def _follows(previous: Span, span: Span) -> bool:
    """Whether it is drawn after its neighbour, with no room for a field between them."""
    in_order = previous.form_path == span.form_path and previous.last_operator <= span.operator
    return in_order and _gap(previous, span) < FIELD_GAP
