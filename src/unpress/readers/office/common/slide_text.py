"""The text of one shape on a slide, in PPTX or PPT: its fonts, bullets and automatic numbers."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.inlines import CODE, Inline
from unpress.model.symbol_fonts import from_private_codes, from_symbol_font, has_private_codes, is_symbol_font
from unpress.readers.office.common.counters import spell
from unpress.readers.office.common.flow import BlockFlow, ListMarker
from unpress.readers.office.common.paragraphs import (
    hold_paragraph,
    is_monospace,
    paragraph_blocks,
    without_code,
)
from unpress.runtime.budget import Budget

FORMATS: Final = {  # by how the name of a scheme starts (ECMA-376 20.1.10.61)
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
    "circleNum": "decimalEnclosedCircle",
    "ea1": "chineseCounting",
    "hebrew2": "hebrew2",
    "thaiAlpha": "thaiLetters",
    "thaiNum": "thaiNumbers",
    "hindiNum": "hindiNumbers",
}
PUNCTUATION: Final = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}.", "Minus": "{}-"}


def run_inline(text: str, style: i64, link: str, font: str, symbol_font: str) -> Inline:
    """A run as it shows in its font. `symbol_font` draws only the private codes."""
    if font and is_symbol_font(font):
        text = from_symbol_font(text, font)
    elif font and is_monospace(font):
        style |= CODE
    elif not text.isascii() and has_private_codes(text):
        text = from_private_codes(text, symbol_font)
    return Inline(text, style, link)


@final
class SlideText:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.flow = BlockFlow()
        self.counts: dict[int, tuple[str, int, int]] = {}  # the scheme, the start and the count, by level

    def add(self, inlines: list[Inline], level: i64, is_item: bool, scheme: str, start: int) -> None:
        """Adds a paragraph. An item has a bullet, unless a `scheme` numbers it from `start`."""
        hold_paragraph(self.budget, inlines, is_item)
        without_code(inlines)
        blocks = paragraph_blocks(inlines)
        if blocks and is_item:
            self.flow.add_item(ListMarker(self._label(level, scheme, start), level), blocks)
        elif blocks:
            self._label(level, "", start)  # which ends the count
            self.flow.add(blocks)

    def _label(self, level: i64, scheme: str, start: int) -> str:
        """Counts a paragraph and returns its label, which is empty if it has no scheme.

        A count goes on while its scheme and start stay the same, across deeper paragraphs.
        """
        if not scheme and not self.counts:
            return ""
        last = self.counts.get(level, ("", 0, 0))
        self.counts = {above: count for above, count in self.counts.items() if above < level}
        if not scheme:
            return ""
        count = last[2] + 1 if last[0] == scheme and last[1] == start else start
        self.counts[level] = (scheme, start, count)
        formats = [format for prefix, format in FORMATS.items() if scheme.startswith(prefix)]
        patterns = [pattern for suffix, pattern in PUNCTUATION.items() if scheme.endswith(suffix)]
        number = spell(count, formats[0] if formats else "decimal")
        return patterns[0].replace("{}", number) if patterns else number
