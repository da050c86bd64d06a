"""Makes ordinary runs of an engine's words, so that a scan is laid out like any other page."""

import math
import re
from bisect import bisect
from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from statistics import median
from typing import Final

from librt.vecs import vec
from PIL.Image import Image

from unpress.model.boxes import union
from unpress.model.colors import BLACK
from unpress.model.geometry import Box
from unpress.model.page import (
    DRAWING,
    FILL,
    LINE,
    RECOGNIZED,
    RIGHT_TO_LEFT,
    RUN_GAP,
    SPACE_AFTER,
    SPACE_BEFORE,
    Page,
    Run,
    Shape,
    Typeface,
    to_frame,
    to_page,
)
from unpress.vision.ocr.engine import OcrLine, OcrWord
from unpress.vision.ocr.font_metrics import (
    MeasuredWord,
    correct_marks,
    has_fixed_pitch,
    is_solid_mark,
    line_metrics,
    measure,
    shows_its_size,
)
from unpress.vision.ocr.scan import BAR, PANEL, SHADING, Scan, turn_back

REGULAR: Final = Typeface("OCR")
BOLD: Final = Typeface("OCR-Bold", bold=True)
MONOSPACE: Final = Typeface("OCR-Mono", monospace=True)

AREA_SHAPES: Final = {PANEL: (FILL, 0x404040), SHADING: (FILL, 0xE0E0E0), BAR: (DRAWING, 0x404040)}

PHRASE_GAP: Final = 2.0  # em; an engine's line may run on through several columns or cells
IDEOGRAPH_GAP: Final = 0.8
MIXED_GAP: Final = 0.25
SAME_SIZE: Final = 0.07  # how far a size may be from a commoner one and still be taken for it
SAME_SIZE_IN_DOUBT: Final = 0.18
USUAL_BOLD: Final = 1.27  # times the page's usual stroke
LIGHTEST_BOLD: Final = 1.13
LONGEST_LEAD: Final = 6  # words

UNSPACED: Final = re.compile("[\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef]")
CLOSING_MARK: Final = re.compile(r",|\)[).,]*$")
HEBREW_OR_ARABIC: Final = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
DIRECTION_MARKS: Final = dict.fromkeys((0x200E, 0x200F))


@dataclass
class Phrase:
    """Words that follow each other closely, in the pixels of the frame where they are upright."""

    words: list[MeasuredWord]
    turn: int
    baseline: float
    size: float


def page_of(lines: list[OcrLine], scan: Scan, number: int) -> Page:
    page = Page(number, scan.width, scan.height)
    frames = {turn: turn_back(scan.image, turn) for turn in {line.turn for line in lines}}
    phrases = [phrase for line in lines for phrase in _phrases_of(line, scan, frames[line.turn])]
    _settle_sizes(phrases)
    sized = [(word.stroke, phrase.size) for phrase in phrases for word in phrase.words if word.size]
    usual_stroke, usual_size = map(median, zip(*sized)) if sized else (0.0, 1.0)
    for phrase in phrases:
        # Small type has sturdier strokes for its size, and blur adds as much to it as to large type.
        growth = max(phrase.size / usual_size, math.sqrt(phrase.size / usual_size))
        page.runs += _runs_of(phrase, _faces_of(phrase, growth * usual_stroke), scan)
    drawn = [((LINE, BLACK), scan.rules), *((AREA_SHAPES[kind], boxes) for kind, boxes in scan.areas.items())]
    for (shape, color), boxes in drawn:
        for box in map(scan.to_points, boxes):
            page.shapes.append(Shape(shape, *to_page(box, scan.turn, scan.width, scan.height), color))
    return page


def _phrases_of(line: OcrLine, scan: Scan, frame: Image) -> list[Phrase]:
    width, height = float(scan.image.width), float(scan.image.height)
    upright = [OcrWord(word.text, to_frame(word.box, line.turn, width, height), 1.0) for word in line.words]
    words = sorted((measure(word, frame) for word in upright), key=lambda word: word.box[0])
    baseline, size = line_metrics(words)
    size = size or max(word.height for word in words)
    correct_marks(words, baseline, size)
    upright_rules = [] if line.turn else scan.rules
    rules = sorted(rule[0] for rule in upright_rules if rule[1] < baseline - size / 2 < rule[3])
    groups = [[words[0]]]
    for word in words[1:]:
        last = groups[-1][-1]
        gap = word.box[0] - last.box[2]
        if gap > PHRASE_GAP * size or bisect(rules, _middle(word.box)) != bisect(rules, _middle(last.box)):
            groups.append([word])
        elif _is_one_word(last.text, word.text, gap / size):
            last.text, last.box = last.text + word.text, union(last.box, word.box)
            groups[-1][-1] = measure(OcrWord(last.text, last.box, 1.0), frame)
        else:
            groups[-1].append(word)
    phrases = [Phrase(group, line.turn, *line_metrics(group)) for group in groups if not is_solid_mark(group)]
    for phrase in phrases:
        if not phrase.size and len(phrases) > 1:
            phrase.baseline = baseline
    return phrases


def _middle(box: Box) -> float:
    return (box[0] + box[2]) / 2


def _is_one_word(before: str, after: str, gap: float) -> bool:
    """Whether two of the engine's words have no space between them on the page, as in Chinese. `gap` is in em."""
    if CLOSING_MARK.match(after) or before.endswith(("http:", "https:")):
        return gap < RUN_GAP  # a typewriter's marks leave room around them
    sides = bool(UNSPACED.match(before[-1])) + bool(UNSPACED.match(after[0]))
    if UNSPACED.match(before[-1]) and not before[-1].isalnum():
        return True  # a full-width mark is mostly empty
    return sides > 0 and gap < (IDEOGRAPH_GAP if sides == 2 else MIXED_GAP)


def _settle_sizes(phrases: list[Phrase]) -> None:
    """Round each size to a common one near it: measured sizes scatter, and layout expects one for a style."""
    unsettled = sorted((phrase for phrase in phrases if phrase.size), key=lambda phrase: phrase.size)
    settled: list[float] = []
    while unsettled:
        size = _commonest_size(unsettled)
        settled.append(size)
        apart = []
        for phrase in unsettled:
            tolerance = SAME_SIZE if shows_its_size(phrase.words) else SAME_SIZE_IN_DOUBT
            if abs(phrase.size / size - 1) <= tolerance:
                phrase.size = size
            else:
                apart.append(phrase)
        unsettled = apart
    for phrase in phrases:
        tallest = max(word.height for word in phrase.words)
        phrase.size = phrase.size or (settled[0] if settled else max(1.0, tallest))


def _commonest_size(phrases: list[Phrase]) -> float:
    """The median of the cluster of sizes that has the most characters."""
    weights: Counter[int] = Counter()
    for phrase in phrases:
        weights[round(phrase.size)] += sum(len(word.text) for word in phrase.words)

    def near(middle: int) -> list[int]:
        return [size for size in weights if abs(size - middle) <= SAME_SIZE / 2 * middle]

    cluster = near(max(weights, key=lambda middle: sum(weights[size] for size in near(middle))))
    return median(phrase.size for phrase in phrases if round(phrase.size) in cluster)


def _faces_of(phrase: Phrase, usual_stroke: float) -> list[Typeface]:
    """A typeface for each word. Only a whole phrase or a lead-in ("Note:") is bold: one word is weak evidence."""
    words = phrase.words
    if has_fixed_pitch(words):
        return [MONOSPACE] * len(words)
    if not usual_stroke:
        return [REGULAR] * len(words)
    leads = [end for end, word in enumerate(words[:LONGEST_LEAD], 1) if word.text[-1] in ".:"]
    bold = next((end for end in (len(words), *leads) if _is_bold(words[:end], usual_stroke)), 0)
    if bold < len(words) and not words[0].text[0].isupper():
        bold = 0
    return [BOLD] * bold + [REGULAR] * (len(words) - bold)


def _is_bold(words: list[MeasuredWord], usual_stroke: float) -> bool:
    strokes = [word.stroke / usual_stroke for word in words if sum(map(str.isalnum, word.text)) > 1]
    return bool(strokes) and min(strokes) >= LIGHTEST_BOLD and median(strokes) >= USUAL_BOLD


def _runs_of(phrase: Phrase, faces: list[Typeface], scan: Scan) -> list[Run]:
    pieces, piece = [], 0
    for index, word in enumerate(phrase.words):
        piece += index > 0 and word.box[0] - phrase.words[index - 1].box[2] > RUN_GAP * phrase.size
        pieces.append((piece, faces[index]))
    grouped = groupby(zip(pieces, phrase.words), key=lambda pair: pair[0])
    return [_run_of([word for _, word in pairs], face, phrase, scan) for (_, face), pairs in grouped]


def _run_of(words: list[MeasuredWord], face: Typeface, phrase: Phrase, scan: Scan) -> Run:
    boxes = [scan.to_points((word.box[0], 0.0, word.box[2], phrase.baseline), phrase.turn) for word in words]
    edges = vec[float]([edge for box in boxes for edge in (box[0], box[2])])
    text = " ".join(_as_drawn(word.text) for word in words)
    size = max(1.0, round(2 * phrase.size / scan.scale) / 2)
    run = Run(text, edges, boxes[0][3], size, face)
    run.turn = (scan.turn + phrase.turn) % 4
    run.flags = RECOGNIZED | SPACE_BEFORE | SPACE_AFTER
    run.flags |= RIGHT_TO_LEFT if HEBREW_OR_ARABIC.search(text) else 0
    return run


def _as_drawn(word: str) -> str:
    """The word's letters from left to right, as a run holds them. Engines give them in reading order."""
    if not HEBREW_OR_ARABIC.search(word):
        return word
    from bidi import get_display

    return str(get_display(word.translate(DIRECTION_MARKS)))
