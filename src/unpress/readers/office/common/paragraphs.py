"""Turns a paragraph's inlines into blocks, and flattens blocks into inlines."""

from typing import Final

from mypy_extensions import i64

from unpress.model.blocks import COMMENT, FIGURE, FORMULA, HEADING, PARAGRAPH, Block
from unpress.model.geometry import Location
from unpress.model.inlines import BOLD, CODE, IMAGE, MATH, NOTE, Inline
from unpress.runtime.budget import Budget

ATOMIC: Final = IMAGE | MATH | NOTE  # inlines that are never joined or trimmed
MONOSPACE_FAMILIES: Final = (
    "courier",
    "consolas",
    "menlo",
    "monaco",
    "lucida console",
    "inconsolata",
    "fixedsys",
)
MONOSPACE_WORDS: Final = (" mono ", " code ", "monospace", "sans typewriter")


def hold_paragraph(budget: Budget, inlines: list[Inline], is_item: bool) -> None:
    """Charges the budget for a paragraph's blocks, inlines and text."""
    blocks: i64 = (1 if inlines else 0) + (2 if is_item else 0)  # an item may start a list too
    for inline in inlines:
        budget.hold_text(inline.text)
        if inline.link:
            budget.hold_text(inline.link)
        if inline.style & ATOMIC:  # it may stand as a block of its own
            blocks += 1
    budget.hold_blocks(blocks)
    budget.hold_nodes(len(inlines))


def held(blocks: list[Block], budget: Budget) -> list[Block]:
    """The same blocks, charged as paragraphs."""
    for block in blocks:
        hold_paragraph(budget, block.inlines, False)
    return blocks


def trimmed(inlines: list[Inline]) -> list[Inline]:
    """The inlines without white space at either end. They are changed in place."""
    while inlines and not inlines[-1].style & ATOMIC:
        inlines[-1].text = inlines[-1].text.rstrip()
        if inlines[-1].text:
            break
        inlines.pop()
    start = 0
    for inline in inlines:
        if not inline.style & ATOMIC:
            inline.text = inline.text.lstrip()
            if not inline.text:
                start += 1
                continue
        break
    return inlines[start:] if start else inlines


def merged(inlines: list[Inline]) -> list[Inline]:
    """The inlines with neighbours of the same style and link joined. Editors split runs freely."""
    if len(inlines) < 2:
        return inlines
    result: list[Inline] = []
    start = 0
    while start < len(inlines):
        first = inlines[start]
        end = start + 1
        while end < len(inlines) and _can_join(first, inlines[end]):
            end += 1
        if end - start > 1:
            first.text = "".join([inlines[index].text for index in range(start, end)])
        result.append(first)
        start = end
    return result


def _can_join(first: Inline, second: Inline) -> bool:
    return first.style == second.style and not first.style & ATOMIC and first.link == second.link


def only(inlines: list[Inline], style: i64) -> bool:
    """Whether every inline that is not blank has one of these styles."""
    for inline in inlines:
        if not inline.style & style and (inline.style & ATOMIC or inline.text.strip()):
            return False
    return True


def paragraph_blocks(inlines: list[Inline], type: str = PARAGRAPH) -> list[Block]:
    """A paragraph's blocks: none if it is blank, and figures or formulas if it holds nothing else."""
    inlines = trimmed(merged(inlines))
    if not inlines:
        return []
    if only(inlines, IMAGE):
        return [Block(FIGURE, [inline]) for inline in inlines if inline.style & IMAGE]
    if only(inlines, MATH):
        return [Block(FORMULA, [Inline(one.text)], language="latex") for one in inlines if one.style & MATH]
    return [Block(type, inlines)]


def heading_blocks(inlines: list[Inline], level: i64, label: str = "") -> list[Block]:
    """A heading with its number, and then the pictures that were anchored in it."""
    figures = [Block(FIGURE, [inline]) for inline in inlines if inline.style & IMAGE]
    words = [inline for inline in inlines if not inline.style & IMAGE]
    for inline in words:
        inline.style &= ~BOLD
        inline.text = inline.text.replace("\n", " ").replace("\t", " ")
    words = trimmed(merged(words))
    if label:
        words = trimmed(merged([Inline(label + " "), *words]))
    return [Block(HEADING, words, level=level), *figures] if words else figures


def is_monospace(font: str) -> bool:
    name = font.strip("'\"").lower() + " "
    return name.startswith(MONOSPACE_FAMILIES) or any(word in name for word in MONOSPACE_WORDS)


def without_code(inlines: list[Inline]) -> None:
    """Clears the code style of a paragraph that is wholly monospaced: there it is only the typeface."""
    if inlines and only(inlines, CODE | ATOMIC):
        for inline in inlines:
            inline.style &= ~CODE


def flattened(blocks: list[Block], type: str) -> list[Block]:
    """One block of this type, with a line for each of `blocks`. An empty list if they are all blank."""
    inlines: list[Inline] = []
    for block in blocks:
        if block.type == FORMULA:
            inlines.append(Inline(block.text, MATH))
        elif block.inlines:
            inlines += block.inlines
        else:
            inlines.append(Inline(block.text))
        inlines.append(Inline("\n"))
    inlines = trimmed([inline for inline in inlines if inline.text or inline.source])
    return [Block(type, merged(inlines))] if inlines else []


def without_repeats(blocks: list[Block], seen: set[str]) -> list[Block]:
    """The headers and footers whose text has not come before. Adds their texts to `seen`."""
    fresh: list[Block] = []
    for block in blocks:
        key = block.type + block.text
        if key not in seen:
            seen.add(key)
            fresh.append(block)
    return fresh


def locate(blocks: list[Block], location: Location) -> None:
    for block in blocks:
        if not block.locations:
            block.locations.append(location)
        locate(block.children, location)


def comment_blocks(blocks: list[Block], author: str, anchor: str = "") -> list[Block]:
    comments = flattened(blocks, COMMENT)
    for comment in comments:
        comment.author = author
        comment.anchor = anchor
    return comments


def plain_blocks(text: str, type: str = PARAGRAPH) -> list[Block]:
    return paragraph_blocks([Inline(text)], type)


def equation_inline(latex: str) -> Inline:
    return Inline(latex, MATH if latex else 0)


def external_link(link: str) -> str:
    """The link, unless it leads to a place in the document: the output has no bookmarks to jump to."""
    return "" if link.startswith("#") else link
