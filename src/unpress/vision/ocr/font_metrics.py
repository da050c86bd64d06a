"""Measures a line's baseline, font size, weight and pitch in its pixels, since engines do not report them."""

import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import Final

from PIL import ImageChops, ImageOps, ImageStat
from PIL.Image import Image

from unpress.model.boxes import intersection, padded
from unpress.model.geometry import Box
from unpress.vision.ocr.engine import OcrWord

# Heights above and below the baseline, in em, that most typefaces come close to.
TALL_HEIGHT: Final = 0.7
MEDIUM_HEIGHT: Final = 0.65
SMALL_HEIGHT: Final = 0.47
DESCENDER_DEPTH: Final = 0.21
COMMA_DEPTH: Final = 0.14
IDEOGRAPH_HEIGHT: Final = 0.81
IDEOGRAPH_DEPTH: Final = 0.1

IDEOGRAPH: Final = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff]")
MEDIUM_LETTERS: Final = frozenset("ijtáàâäãéèêëíìîïñóòôöõúùûüçйё")
BRACKET: Final = re.compile(r"[()\[\]{}|/]")
SMALL_LETTERS: Final = frozenset("acegmnopqrsuvwxyzавгдежзиклмнопрстухцчшщъыьэюяαγεηικμνοπρστυχω")
DESCENDING: Final = re.compile(r"[gjpqyçß()\[\]{}|/@руфγημρφχ]")
RAISED_MARK: Final = re.compile("['\"‘’“”?!*]")
UNCLEAR_BASELINE: Final = re.compile(r"[,;_QJ$]")

SMALLEST_BULLET: Final = 0.18  # em
LARGEST_BULLET: Final = 0.62
ROUND_ASPECTS: Final = (0.75, 1.33)  # width over height
DASH_ASPECT: Final = 1.8
SHORTEST_MINUS: Final = 0.25  # of the digits' height
THICKEST_DASH: Final = 0.15
FLAT_MARK: Final = re.compile("[-–—−_=≡≈~∼→←一二三]")
SOLID_STROKE: Final = 0.34  # of its height; a disc has 0.39 and a square 0.5

FEWEST_FOR_SIZE: Final = 5  # characters
FEWEST_FOR_PITCH: Final = 12
PITCH_ERROR: Final = 0.28  # of a character's width
SIDE_BEARINGS: Final = 0.15  # of a character's width, by which a word's ink is narrower than its advance


@dataclass
class MeasuredWord:
    """A word as it is printed. `size` is 0 if its characters tell nothing, as with punctuation."""

    text: str
    box: Box
    baseline: float
    size: float
    stroke: float  # the mean width of its strokes

    @property
    def width(self) -> float:
        return self.box[2] - self.box[0]

    @property
    def height(self) -> float:
        return self.box[3] - self.box[1]


def measure(word: OcrWord, image: Image) -> MeasuredWord:
    left, top, right, bottom = (round(edge) for edge in word.box)
    left, top, right, bottom = max(left, 0), max(top, 0), min(right, image.width), min(bottom, image.height)
    if right <= left or bottom <= top:
        return MeasuredWord(word.text, word.box, word.box[3], 0.0, 0.0)
    ink = _ink_in(image, (left, top, right, bottom))
    first, last = _own_rows(ink)
    ink = ink.crop((0, first, ink.width, last))
    start, _, end, _ = ink.getbbox() or (0, 0, ink.width, 0)
    height, depth = _extent_of(word.text)
    size = (last - first) / (height + depth) if height else 0.0
    box = (float(left + start), float(top + first), float(left + end), float(top + last))
    text = "-" + word.text if word.text[0].isdigit() and _starts_with_dash(ink) else word.text
    return MeasuredWord(text, box, box[3] - depth * size, size, _stroke_width(ink))


def _starts_with_dash(ink: Image) -> bool:
    """Whether a word's first mark is flat, and at half its height. Engines sometimes drop a minus sign."""
    marks = [mark.span() for mark in re.finditer(b"\x01+", bytes(ink.getprojection()[0]))]
    if len(marks) < 2:
        return False
    left, right = marks[0]
    _, top, _, bottom = ink.crop((left, 0, right, ink.height)).getbbox() or (0, 0, 0, 0)
    is_flat = right - left >= DASH_ASPECT * (bottom - top) and right - left >= SHORTEST_MINUS * ink.height
    return is_flat and ink.height / 4 < top and bottom < 3 * ink.height / 4


def line_metrics(words: list[MeasuredWord]) -> tuple[float, float]:
    """The baseline and size that most of a line's words agree on. The size is 0 if none has one."""
    sized = [word for word in words if word.size]
    plain = [word for word in sized if not UNCLEAR_BASELINE.search(word.text)] or sized
    if not plain:
        return median(word.baseline for word in words), 0.0
    sitting = [word for word in plain if not DESCENDING.search(word.text)] or plain
    baseline = median(word.baseline for word in sitting)
    # Capitals and ascenders vary least in height from one typeface to the next.
    tall = [word for word in sized if _extent_of(word.text)[0] >= TALL_HEIGHT]
    telling = [word for word in tall if not BRACKET.search(word.text)] or tall or sized
    size = median((baseline - word.box[1]) / _extent_of(word.text)[0] for word in telling)
    return baseline, max(size, min(word.size for word in telling) / 2)


def shows_its_size(words: list[MeasuredWord]) -> bool:
    """Whether the size was measured on enough capitals and ascenders to be trusted."""
    tall = [word.text for word in words if _extent_of(word.text)[0] >= TALL_HEIGHT]
    return sum(len(text) for text in tall if not BRACKET.search(text)) >= FEWEST_FOR_SIZE


def correct_marks(words: list[MeasuredWord], baseline: float, size: float) -> None:
    """Correct bullets, dashes, the word "I" and litres by their shapes. Tesseract often misreads them."""
    first = words[0]
    is_small = SMALLEST_BULLET * size < first.height < LARGEST_BULLET * size
    is_dot = is_small and ROUND_ASPECTS[0] < first.width / first.height < ROUND_ASPECTS[1]
    if len(words) > 1 and len(first.text) <= 2 and is_dot and first.stroke > SOLID_STROKE * first.height:
        first.text, first.size = "•", 0.0
    for word in words:
        is_flat = DASH_ASPECT * word.height < word.width and word.height < THICKEST_DASH * size
        is_solid = word.stroke > word.height / 2
        if is_flat and is_solid and len(word.text) <= 2 and not FLAT_MARK.search(word.text):
            word.text, word.size = "-", 0.0
    slack = DESCENDER_DEPTH * size / 3  # a real "|" reaches further below the baseline
    for word, following in pairwise(words):
        if word.text == "|" and following.text[0].islower() and word.box[3] - baseline < slack:
            word.text = "I"
    for number, unit in pairwise(words):
        if unit.text == "|" and number.text.isdecimal() and abs(unit.box[3] - baseline) < slack:
            unit.text = "l"


def is_solid_mark(words: list[MeasuredWord]) -> bool:
    """Whether a lone 0 or o is solid, as a hole, a pin or a chart's marker is."""
    mark = words[0]
    is_solid = mark.stroke > SOLID_STROKE * min(mark.width, mark.height)
    return len(words) == 1 and mark.text in "0oOe@©®" and is_solid


def has_fixed_pitch(words: list[MeasuredWord]) -> bool:
    """Whether each word's middle lies where it would if every character and space were equally wide."""
    middles, count = [], 0
    for word in words:
        middles.append((count + len(word.text) / 2, (word.box[0] + word.box[2]) / 2))
        count += len(word.text) + 1
    letters = sum(character.isascii() and character.isalpha() for word in words for character in word.text)
    if len(words) < 3 or letters < FEWEST_FOR_PITCH:
        return False
    pitch = (middles[-1][1] - middles[0][1]) / (middles[-1][0] - middles[0][0])
    error = PITCH_ERROR * pitch
    return all(
        abs(middles[0][1] + pitch * (place - middles[0][0]) - middle) < error
        and (not word.text.isalnum() or abs(word.width - pitch * (len(word.text) - SIDE_BEARINGS)) < error)
        for word, (place, middle) in zip(words, middles)
    )


def _extent_of(text: str) -> tuple[float, float]:
    """How far the characters reach above and below the baseline, in em."""
    if IDEOGRAPH.search(text):
        return IDEOGRAPH_HEIGHT, IDEOGRAPH_DEPTH
    letters = {character for character in text if character.isalnum()}
    if not letters:
        return 0.0, 0.0
    depth = DESCENDER_DEPTH if DESCENDING.search(text) else COMMA_DEPTH if "," in text or ";" in text else 0.0
    if letters - SMALL_LETTERS - MEDIUM_LETTERS or BRACKET.search(text):
        return TALL_HEIGHT, depth
    is_small = letters <= SMALL_LETTERS and not RAISED_MARK.search(text)
    return SMALL_HEIGHT if is_small else MEDIUM_HEIGHT, depth


def _ink_in(image: Image, box: tuple[int, int, int, int]) -> Image:
    """A mask of the word's strokes, which may be lighter than their background."""
    patch = image.crop(box)
    darkest, lightest = ImageStat.Stat(patch).extrema[0]
    middle = (darkest + lightest) / 2
    margin = patch.height // 4 + 1
    around = intersection(padded(box, margin), (0, 0, image.width, image.height))
    rim = [outer - inner for outer, inner in zip(image.crop(around).histogram(), patch.histogram())]
    if sum(rim[: int(middle)]) > sum(rim) / 2:
        return patch.point([255 * (tone > middle) for tone in range(256)])
    return patch.point([255 * (tone <= middle) for tone in range(256)])


def _own_rows(ink: Image) -> tuple[int, int]:
    """The first row of the word and the one after its last. A loose box takes in tips of the next lines."""
    rows = bytes(ink.getprojection()[1])
    bands = [band.span() for band in re.finditer(b"\x01+", rows)]
    if not bands:
        return 0, len(rows)
    first, last = max(bands, key=lambda band: band[1] - band[0])
    reach = (last - first) / 3
    near = [band for band in bands if band[1] > first - reach and band[0] < last + reach]
    inner = [band for band in near if band[0] > 0 and band[1] < len(rows)]
    if first == 0 or last == len(rows):  # a tight box, whose edge is the dot of an i
        inner = near
    return min([first, *(band[0] for band in inner)]), max([last, *(band[1] for band in inner)])


def _stroke_width(ink: Image) -> float:
    """Twice the area over the outline."""
    ink = ImageOps.expand(ink, 1)
    edges = (ImageChops.difference(ink, ImageChops.offset(ink, *step)) for step in ((1, 0), (0, 1)))
    outline = sum(each.histogram()[255] for each in edges)
    return 2 * ink.histogram()[255] / outline if outline else 0.0
