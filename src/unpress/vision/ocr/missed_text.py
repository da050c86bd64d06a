"""Collects the print that a first reading missed or doubted into one image, a fragment to a line, to read again."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise
from typing import Final

from PIL import Image, ImageDraw, ImageFont, ImageOps

from unpress.model.boxes import touches, union
from unpress.model.geometry import Box
from unpress.vision.ocr.binarize import background_of, strokes_of
from unpress.vision.ocr.engine import NOISE, SURE, OcrLine, OcrWord, confidence_of, words_in
from unpress.vision.ocr.rules import PixelBox

# In pixels, at about 300 dpi.
LOWEST: Final = 14
HIGHEST: Final = 110
HALO: Final = 5
INKED_ROWS: Final = re.compile(rb"\x01(?:\x00{0,3}\x01)*")  # the dot of an i stays with its stem
INKED_COLUMNS: Final = re.compile(rb"\x01(?:\x00{0,40}\x01)*")
SPACING: Final = 24
INDENT: Final = 400
LEAD_WORD: Final = "No"
NARROW: Final = 2.0  # width over height
CAPITAL_HEIGHT: Final = 0.7  # em
DEEPEST_CUT: Final = 6
MOST_FRAGMENTS: Final = 200
WIDEST_SPACE: Final = 3.0  # line heights
CLEAR_GAIN: Final = 0.1  # in confidence
CELL: Final = re.compile(r"[$€£¥#]|[-+($€£¥]*\d[\d.,]*[%)]*")


class MissedText:
    """`sheet` is None if nothing is left that has the height of a line of text."""

    def __init__(self, image: Image.Image, lines: list[OcrLine]) -> None:
        ink = strokes_of(image, background_of(image))
        self.lines = lines
        # Tesseract makes up marks such as "~" and "_" for a wide gap.
        self.blank = {id(word) for _, word in _doubtful_words(lines) if not ink.crop(word.box).getbbox()}
        pen = ImageDraw.Draw(ink)
        for left, top, right, bottom in (box for line in lines for box in _places_read(line)):
            pen.rectangle((left - HALO, top - HALO, right + HALO, bottom + HALO), fill=0)
        pieces = _cut(ink, (0, 0, *ink.size), 0)
        self.fragments = [box for box in pieces if LOWEST <= box[3] - box[1] <= HIGHEST][:MOST_FRAGMENTS]
        self.tops = [SPACING]
        for _, top, _, bottom in self.fragments:
            self.tops.append(self.tops[-1] + bottom - top + SPACING)
        self.sheet = self._make_sheet(image) if self.fragments else None

    def merged_with(self, second: list[OcrLine]) -> list[OcrLine]:
        """The first reading, with the sheet's words where it had none, or was less sure."""
        lines = [OcrLine(line.words, line.turn) for line in self.lines]
        for line in lines:
            line.words = [word for word in line.words if id(word) not in self.blank]
        for fragment, words in self._by_fragment(second).items():
            old = [(line, word) for line, word in _doubtful_words(lines) if touches(word.box, fragment)]
            if not old:
                lines.append(OcrLine(_worth_adding(words, self.lines)))
            elif _improves_on([word for _, word in old], words, fragment):
                for line, word in old:
                    line.words.remove(word)
                old[0][0].words += words
        return [line for line in lines if line.words]

    def _by_fragment(self, lines: list[OcrLine]) -> dict[Box, list[OcrWord]]:
        """The words that were read on the sheet, with their boxes moved back to the page."""
        found: dict[Box, list[OcrWord]] = {}
        for word in words_in(lines):
            index = bisect(self.tops, (word.box[1] + word.box[3]) / 2) - 1
            if 0 <= index < len(self.fragments) and word.box[0] + word.box[2] > 2 * INDENT:
                left, top, right, bottom = map(float, self.fragments[index])
                box = (word.box[0] + left - INDENT, top, word.box[2] + left - INDENT, bottom)
                moved = OcrWord(word.text, box, word.confidence)
                found.setdefault((left, top, right, bottom), []).append(moved)
        return found

    def _make_sheet(self, image: Image.Image) -> Image.Image:
        """A narrow fragment follows a word of ours, since Tesseract drops a line that is one character."""
        width = max(right - left for left, _, right, _ in self.fragments)
        sheet = Image.new("L", (INDENT + width + SPACING, self.tops[-1]), 255)
        pen = ImageDraw.Draw(sheet)
        for (left, top, right, bottom), place in zip(self.fragments, self.tops):
            sheet.paste(ImageOps.autocontrast(image.crop((left, top, right, bottom))), (INDENT, place))
            if right - left < NARROW * (bottom - top):
                font = ImageFont.load_default((bottom - top) / CAPITAL_HEIGHT)
                pen.text((INDENT - (bottom - top), place + bottom - top), LEAD_WORD, 0, font, "rs")
        return sheet


def _is_doubtful(word: OcrWord, line: OcrLine) -> bool:
    return word.confidence < SURE and not line.turn


def _doubtful_words(lines: list[OcrLine]) -> list[tuple[OcrLine, OcrWord]]:
    return [(line, word) for line in lines for word in line.words if _is_doubtful(word, line)]


def _improves_on(old: list[OcrWord], new: list[OcrWord], fragment: Box) -> bool:
    """Whether the fragment's second reading is clearly surer, and covers all the words that it would replace."""
    is_surer = min(word.confidence for word in new) > CLEAR_GAIN + confidence_of([OcrLine(old)])
    middles = [(word.box[0] + word.box[2]) / 2 for word in old]
    return is_surer and all(fragment[0] - HALO <= middle <= fragment[2] + HALO for middle in middles)


def _places_read(line: OcrLine) -> Iterator[Box]:
    """The sure words and the spaces between them, since a word's box may be off by some letters."""
    yield from (word.box for word in line.words if not _is_doubtful(word, line))
    for before, word in pairwise(line.words):
        both = union(before.box, word.box)
        is_near = word.box[0] - before.box[2] < WIDEST_SPACE * (both[3] - both[1])
        if is_near and not _is_doubtful(before, line) and not _is_doubtful(word, line):
            yield both


def _worth_adding(words: list[OcrWord], lines: list[OcrLine]) -> list[OcrWord]:
    """The sure words. A number or a currency sign in a row of other words needs less: it is a cell."""
    _, top, _, bottom = words[0].box
    is_in_row = any(line.words[0].box[1] < (top + bottom) / 2 < line.words[0].box[3] for line in lines)
    for_cell = NOISE if is_in_row else SURE
    kept = [word for word in words if word.confidence >= (for_cell if CELL.fullmatch(word.text) else SURE)]
    return kept if any(CELL.fullmatch(word.text) or any(map(str.isalnum, word.text)) for word in kept) else []


def _cut(ink: Image.Image, box: PixelBox, depth: int) -> Iterator[PixelBox]:
    """Cut along blank rows and columns in turn, until no more are left."""
    left, top, _, _ = box
    columns, rows = ink.crop(box).getprojection()
    downs = [band.span() for band in INKED_ROWS.finditer(bytes(rows))]
    acrosses = [band.span() for band in INKED_COLUMNS.finditer(bytes(columns))]
    if len(downs) > 1:
        parts = [(left, top + start, box[2], top + end) for start, end in downs]
    else:
        parts = [(left + start, top + downs[0][0], left + end, top + downs[0][1]) for start, end in acrosses]
    if len(parts) == 1:
        yield parts[0]
    elif depth < DEEPEST_CUT:
        for part in parts:
            if part[3] - part[1] >= LOWEST:
                yield from _cut(ink, part, depth + 1)
