"""Tells a screen reader where words part (14.8.2.5), in lines whose producer drew gaps and no spaces, as TeX does.

The words go into the structure as replacement text, so that the page's own text selects and copies as before.
"""

from collections.abc import Iterable
from itertools import groupby

from unpress.tagging.elements import SOFT_HYPHEN, ContentItem, Element, Slot, add_slot


def part_words(line: Slot) -> None:
    """Wrap a line that draws no spaces in spans with replacement text. Call once the line is marked."""
    if not line.takes_followers or not line.items:
        return
    pieces = _pieces(line)
    drawn = ["".join([mark.text for mark in marks]) for _, marks in pieces]
    if 2 * "".join(drawn).count(" ") >= line.text.strip().count(" "):
        return
    are_links = [slot is not line for slot, _ in pieces]
    texts = _divided(line.text, drawn, are_links) if line.has_link else [line.text]
    for (slot, marks), text in zip(pieces, texts):
        if marks and (" " in text or text.endswith(SOFT_HYPHEN)):
            span = Element("Span", actual_text=text)
            add_slot(span).items += marks
            start = slot.items.index(marks[0])
            slot.items[start : start + len(marks)] = [span]


def _pieces(line: Slot) -> list[tuple[Slot, list[ContentItem]]]:
    """Its links and the stretches between them, each with the slot that holds it."""
    pieces: list[tuple[Slot, list[ContentItem]]] = []
    for is_text, items in groupby(line.items, key=lambda item: isinstance(item, ContentItem)):
        if is_text:
            pieces.append((line, _content_of(items)))
        else:
            links = [slot for item in items if isinstance(item, Element) for slot in item.kids]
            pieces += [(slot, _content_of(slot.items)) for slot in links if isinstance(slot, Slot)]
    return pieces


def _content_of(items: Iterable[object]) -> list[ContentItem]:
    return [item for item in items if isinstance(item, ContentItem)]


def _divided(text: str, drawn: list[str], are_links: list[bool]) -> list[str]:
    """The text cut into what each piece draws, with spaces outside links. Empty if the pieces do not spell it."""
    places = [index for index, character in enumerate(text) if character != " "]
    lengths = [len(each.replace(" ", "")) for each in drawn]
    if sum(lengths) != len(places) or not all(lengths):
        return []
    starts, count = [0], 0
    for length, is_link in zip(lengths, are_links[1:]):
        count += length
        starts.append(places[count] if is_link else places[count - 1] + 1)
    return [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)])]
