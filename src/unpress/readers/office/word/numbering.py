"""Counts list items as Word does (ECMA-376 17.9), whichever format defines the lists.

Lists that share a definition share its counters. A start override takes effect once, at the first item of its level.
"""

from typing import Final, final

from mypy_extensions import i64

from unpress.readers.office.common.counters import spell
from unpress.readers.office.common.flow import ListMarker
from unpress.sources.containers.xml_element import MISSING

LEVELS: Final = 9
MAX_PATTERN_LENGTH: Final = 255
NO_NUMBER: Final = 255
# By their codes in DOC, RTF and Word 2003 XML ([MS-OSHARED] 2.2.1.3)
FORMATS: Final = """decimal upperRoman lowerRoman upperLetter lowerLetter ordinal cardinalText ordinalText hex
    chicago ideographDigital japaneseCounting aiueo iroha decimalFullWidth decimalHalfWidth japaneseLegal
    japaneseDigitalTenThousand decimalEnclosedCircle decimalFullWidth2 aiueoFullWidth irohaFullWidth decimalZero
    bullet ganada chosung decimalEnclosedFullstop decimalEnclosedParen decimalEnclosedCircleChinese
    ideographEnclosedCircle ideographTraditional ideographZodiac ideographZodiacTraditional taiwaneseCounting
    ideographLegalTraditional taiwaneseCountingThousand taiwaneseDigital chineseCounting chineseLegalSimplified
    chineseCountingThousand decimal koreanDigital koreanCounting koreanLegal koreanDigital2 hebrew1 arabicAlpha
    hebrew2 arabicAbjad hindiVowels hindiConsonants hindiNumbers hindiCounting thaiLetters thaiNumbers
    thaiCounting vietnameseCounting numberInDash russianLower russianUpper lowerGreek upperGreek""".split()

# For each list definition, the count of each level, or None before the level's first item
Counters = dict[int, list[int | None]]


def format_of(code: i64) -> str:
    """The name in DOCX of a number format that the older formats give as a code."""
    return FORMATS[code] if 0 <= code < len(FORMATS) else "none" if code == NO_NUMBER else "decimal"


def pattern_of(template: str) -> str:
    """The pattern for a label in DOC or RTF, where the characters 0 to 8 stand for the levels' numbers."""
    signs = template[:MAX_PATTERN_LENGTH]
    return "".join([f"%{ord(sign) + 1}" if ord(sign) < LEVELS else sign for sign in signs])


@final
class ListLevel:
    """In `pattern`, %1 to %9 stand for the levels' numbers. `restarts_after` is a level, counted from 1."""

    def __init__(self, format: str, start: i64, pattern: str, restarts_after: i64) -> None:
        self.format = format
        self.start = start
        self.pattern = pattern[:MAX_PATTERN_LENGTH]
        self.restarts_after = restarts_after
        self.is_defined = True
        self.is_legal = False  # all its numbers are in digits
        self.is_hidden = False
        self.indent: i64 = 0
        self.style = ""  # the paragraph style that is tied to it, in DOCX
        self.properties = MISSING  # its w:rPr, in DOCX


def undefined_level(index: i64) -> ListLevel:
    level = ListLevel("decimal", 1, "", index)
    level.is_defined = False
    return level


@final
class ListInstance:
    """A list that paragraphs refer to. `series` identifies its definition, whose counters are in `counters`."""

    def __init__(self, series: i64, counters: Counters, levels: list[ListLevel]) -> None:
        self.series = series
        self.counts: list[int | None] = counters.setdefault(series, [None] * LEVELS)
        self.levels = levels[:LEVELS] + [undefined_level(index) for index in range(len(levels), LEVELS)]
        self.starts = [level.start for level in self.levels]
        self.restarts: set[int] = set()

    def restart(self, index: i64, start: i64) -> None:
        """Overrides a level's start."""
        self.starts[index] = start
        self.restarts.add(index)

    def next(self, index: i64) -> ListMarker | None:
        """Counts an item. None if it shows neither a bullet nor a number."""
        index = min(max(index, 0), LEVELS - 1)
        level = self.levels[index]
        if not level.is_defined:
            return None
        self._count(index)
        is_bullet = level.format == "bullet"
        label = "" if is_bullet else self._label(level)
        if level.is_hidden or not (is_bullet or label):
            return None
        return ListMarker(label, index, self.series, level.indent, level.properties)

    def _count(self, index: i64) -> None:
        counts = self.counts
        for above in range(index):
            if counts[above] is None:  # a level that was skipped counts as begun
                counts[above] = self.starts[above]
                self.restarts.discard(above)
        count = counts[index]
        counts[index] = self.starts[index] if count is None or index in self.restarts else count + 1
        self.restarts.discard(index)
        for below in range(index + 1, LEVELS):
            if index < self.levels[below].restarts_after:
                counts[below] = None

    def _label(self, level: ListLevel) -> str:
        pieces = level.pattern.split("%")
        label = pieces[0]
        for piece in pieces[1:]:
            if not "1" <= piece[:1] <= "9":
                label += "%" + piece
                continue
            shown = int(piece[0]) - 1
            format = self.levels[shown].format
            count = self.counts[shown]
            if level.is_legal and not format.startswith("decimalZero"):
                format = "decimal"
            label += ("" if count is None or format == "bullet" else spell(count, format)) + piece[1:]
        return label.strip()
