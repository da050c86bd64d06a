"""One page from pixels to runs: finds which way is up and which engine reads it, and judges the result."""

from dataclasses import dataclass
from typing import Final, NamedTuple

from PIL.Image import Image
from PIL.ImageFilter import BoxBlur

from unpress.model.boxes import holds_middle
from unpress.model.geometry import Box
from unpress.model.page import DOWNWARD, UPRIGHT, UPSIDE_DOWN, UPWARD, Page
from unpress.vision.ocr.binarize import ink_of
from unpress.vision.ocr.choice import Engines
from unpress.vision.ocr.engine import (
    NOISE,
    SURE,
    Engine,
    OcrLine,
    confidence_of,
    count_characters,
    evidence_in,
    is_legible,
    reads_well,
    words_in,
)
from unpress.vision.ocr.runs import page_of
from unpress.vision.ocr.scan import Scan, prepare, turn_back
from unpress.vision.scheduling import Deadline

SAMPLE_SIDE: Final = 800  # pixels of the square that is tried in each turn
SAMPLE_STEP: Final = 100
TURN_GAIN: Final = 2.0
FEWEST_TO_TURN: Final = 6  # characters
AMPLE_EVIDENCE: Final = 40  # characters in the sample, which print that is upside down does not give
SECOND_OPINION_SHARE: Final = 0.8  # of the first reading's evidence, which the second must reach
LOW_CONFIDENCE: Final = 0.55
SHORTEST_WORD: Final = 3
SPECKS: Final = 0.0005  # share of the page that dust may ink
MOST_NOISE: Final = 30  # characters that may be dropped as specks and pictures without a warning


@dataclass
class Reading:
    """`page` is straightened by `skew` degrees. `doubt` says why its text may be wrong, `loss` what is missing."""

    page: Page
    engine: str
    skew: float
    doubt: str = ""
    loss: str = ""


class Attempt(NamedTuple):
    """What one engine read in one turn. `doubt` names a language that no engine has."""

    engine: Engine
    scan: Scan
    lines: list[OcrLine]
    doubt: str = ""


def read_image(
    image: Image, number: int, width: float, height: float, engines: Engines, deadline: Deadline
) -> Reading | None:
    """None if the page is blank."""
    scan = prepare(image, width, height)
    if scan is None:
        return None
    attempt = best_attempt(scan, engines.first.read(scan.image, deadline), engines, deadline)
    kept = without_noise(attempt.lines)
    return reading_of(attempt, kept, number) if kept or scan.inked >= SPECKS else None


def best_attempt(
    scan: Scan, lines: list[OcrLine], engines: Engines, deadline: Deadline, is_thorough: bool = True
) -> Attempt:
    """From the first engine's lines: the best reading in any turn, by that engine or by a second.

    Unless `is_thorough`, other turns are tried only if the lines were seen to be sideways.
    """
    tries_turns = is_thorough or scan.turn != UPRIGHT
    if tries_turns:
        scan, lines = _upright(engines.first, scan, lines, deadline)
    second, doubt = engines.second(lines, scan.image, is_thorough, deadline)
    if second is not None:
        other_scan, other = scan, second.read(scan.image, deadline)
        if tries_turns:
            other_scan, other = _upright(second, scan, other, deadline)
        finds_as_much = evidence_in(other) >= SECOND_OPINION_SHARE * evidence_in(lines)
        if finds_as_much and confidence_of(other) > NOISE and (not doubt or reads_well(other)):
            return Attempt(second, other_scan, other)
    return Attempt(engines.first, scan, lines, doubt)


def reading_of(attempt: Attempt, kept: list[OcrLine], number: int) -> Reading:
    engine, scan, lines, doubt = attempt
    dropped = count_characters(lines) - count_characters(kept)
    kept = _without_repeats(kept)
    reading = Reading(page_of(kept, scan, number), engine.name, scan.skew, doubt)
    remedy = doubt or "try --ocr-language, another --ocr-backend, or --hybrid"
    if not kept:
        reading.loss = f"{engine.name} found no legible text; {remedy}"
    elif dropped > min(MOST_NOISE, count_characters(kept)):
        reading.loss = f"{engine.name} left out text that it could not make out; {remedy}"
    elif confidence_of(kept) < SURE:
        reading.doubt = f"{engine.name} is unsure of what it read; {remedy}"
    return reading


def _upright(
    engine: Engine, scan: Scan, lines: list[OcrLine], deadline: Deadline
) -> tuple[Scan, list[OcrLine]]:
    """The upright scan and its lines. If confidence is low, a sample is tried in the other three turns."""
    if confidence_of(lines) >= SURE:
        return scan, lines
    left, top, right, bottom = box = _densest_square(scan.image)
    sample = scan.image.crop(box)
    inside = [word for word in words_in(lines) if left <= word.box[0] < right and top <= word.box[1] < bottom]
    evidence = evidence_in([OcrLine(inside)])
    to_beat = max(FEWEST_TO_TURN, TURN_GAIN * evidence)
    if evidence >= AMPLE_EVIDENCE and to_beat > count_characters([OcrLine(inside)]):
        return scan, lines  # no turn could read enough more
    for turn in (UPSIDE_DOWN, DOWNWARD, UPWARD):
        trial = [line for line in engine.read(turn_back(sample, turn), deadline) if not line.turn]
        if evidence_in(trial) >= to_beat and confidence_of(trial) > NOISE:
            turned = scan.turned(turn)
            turned_lines = engine.read(turned.image, deadline)
            if evidence_in(turned_lines) > evidence_in(lines):
                return turned, turned_lines
    return scan, lines


def _densest_square(image: Image) -> tuple[int, int, int, int]:
    cells = ink_of(image).reduce(SAMPLE_STEP).filter(BoxBlur((SAMPLE_SIDE / SAMPLE_STEP - 1) / 2))
    densities = cells.tobytes()
    row, column = divmod(densities.index(max(densities)), cells.width)
    left = max(0, min(column * SAMPLE_STEP - SAMPLE_SIDE // 2, image.width - SAMPLE_SIDE))
    top = max(0, min(row * SAMPLE_STEP - SAMPLE_SIDE // 2, image.height - SAMPLE_SIDE))
    return left, top, min(left + SAMPLE_SIDE, image.width), min(top + SAMPLE_SIDE, image.height)


def without_noise(lines: list[OcrLine]) -> list[OcrLine]:
    """The legible lines. On a page of low confidence, a line needs at least one sure word."""
    fewest = 0 if confidence_of(lines) >= LOW_CONFIDENCE else SHORTEST_WORD
    return [line for line in lines if is_legible(line, fewest)]


def _without_repeats(lines: list[OcrLine]) -> list[OcrLine]:
    """The lines without the words that were read twice, as happens where an engine's blocks overlap."""
    places: dict[str, list[Box]] = {}
    for line in lines:
        fresh = []
        for word in line.words:
            earlier = places.setdefault(word.text, [])
            if not any(holds_middle(box, word.box) and holds_middle(word.box, box) for box in earlier):
                earlier.append(word.box)
                fresh.append(word)
        line.words = fresh
    return [line for line in lines if line.words]
