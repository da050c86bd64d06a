"""One picture from pixels to runs. Unlike a page, it may be mostly artwork, which must give no text."""

from typing import Final, NamedTuple

from PIL import ImageChops
from PIL.Image import Image

from unpress.vision.ocr.binarize import INK_CONTRAST
from unpress.vision.ocr.choice import Engines
from unpress.vision.ocr.engine import SURE, OcrLine, confidence_of, count_characters, evidence_in, words_in
from unpress.vision.ocr.reading import (
    LOW_CONFIDENCE,
    SHORTEST_WORD,
    Attempt,
    Reading,
    best_attempt,
    reading_of,
    without_noise,
)
from unpress.vision.ocr.scan import BAR, FULL_SCALE, PANEL, Scan, prepare
from unpress.vision.scheduling import Deadline, PageFailure
from unpress.vision.text_detection import AMPLE_CHARACTERS, TextEstimate

MARGIN: Final = 24  # pixels; engines miss text that touches the edge, as in a tight screenshot
CLEARLY_READ: Final = 0.88  # confidence
FEWEST_SURE: Final = 12  # characters
FEWEST_ILLEGIBLE: Final = 40  # characters that both the pixels and an engine show; artwork gives fewer
FEWEST_PROSE_WORDS: Final = 6  # in a line
LEAST_SURE_SHARE: Final = 0.25  # of all the characters that an engine gives
LEAST_EVIDENCE_SHARE: Final = 0.4  # of the characters that were seen in the pixels
MOST_ARTWORK: Final = 0.12  # of a picture's edges; with more it is a chart, a diagram or a photograph
MOST_RULING: Final = 0.2


class PictureReading(NamedTuple):
    reading: Reading
    has_artwork: bool
    is_ruled: bool  # it has many lines for its text, as a table, a chart or a diagram has
    guesses: set[str]  # the words that may have been made of its artwork


def read_picture(
    image: Image, estimate: TextEstimate, is_small: bool, engines: Engines, deadline: Deadline
) -> PictureReading | None:
    """None if it has no text after all. Raises PageFailure if it has much, and that cannot be made out.

    The image counts as 300 dpi. Other turns and engines are tried only for what looks like a document.
    """
    scan = prepare(image, image.width / FULL_SCALE, image.height / FULL_SCALE, estimate.is_sideways, MARGIN)
    if scan is None:
        return None
    attempt = Attempt(engines.first, scan, engines.first.read(scan.image, deadline))
    is_ample = estimate.characters >= AMPLE_CHARACTERS
    is_document = is_ample or _edge_shares(scan, attempt.lines)[0] < MOST_ARTWORK
    is_poor = evidence_in(attempt.lines) < LEAST_EVIDENCE_SHARE * estimate.characters
    is_sure = confidence_of(attempt.lines) >= SURE
    if is_sure or (is_poor and (is_document or estimate.is_sideways)):
        attempt = best_attempt(scan, attempt.lines, engines, deadline, is_thorough=False)
    kept = [line for line in without_noise(attempt.lines) if not _is_cut_off(line, attempt.scan)]
    given = count_characters(attempt.lines)
    if evidence_in(kept) < max(min(FEWEST_SURE, estimate.characters // 2 + 1), LEAST_SURE_SHARE * given):
        is_illegible = min(estimate.characters, given) >= FEWEST_ILLEGIBLE and not is_small
        if is_illegible or is_ample or (is_document and attempt.doubt):
            raise PageFailure(reading_of(attempt, [], 1).loss)
        return None
    certain = [_without_guesses(line) for line in kept]
    artwork, ruling = _edge_shares(attempt.scan, certain)
    guesses = {word.text for word in words_in(kept)} - {word.text for word in words_in(certain)}
    if artwork > MOST_ARTWORK:
        kept = [line for line, sure in zip(kept, certain) if sure.words or _starts_with_number(line)]
    return PictureReading(reading_of(attempt, kept, 1), artwork > MOST_ARTWORK, ruling > MOST_RULING, guesses)


def _starts_with_number(line: OcrLine) -> bool:
    return any(map(str.isdigit, line.words[0].text))


def _is_cut_off(line: OcrLine, scan: Scan) -> bool:
    """Whether the picture's top or bottom edge runs through the line, which is then misread."""
    _, top, _, bottom = line.box()
    touches_edge = top <= MARGIN + 1 or bottom >= scan.image.height - MARGIN - 1
    return touches_edge and confidence_of([line]) < CLEARLY_READ


def _without_guesses(line: OcrLine) -> OcrLine:
    """The line without the marks and doubtful words that engines make of arrows and icons. Prose stays whole."""
    if len(line.words) >= FEWEST_PROSE_WORDS and confidence_of([line]) >= CLEARLY_READ:
        return line
    words = [
        word
        for word in line.words
        if word.confidence >= (LOW_CONFIDENCE if len(word.text) > SHORTEST_WORD else SURE)
        and any(map(str.isalnum, word.text))
    ]
    return OcrLine(words, line.turn)


def _edge_shares(scan: Scan, lines: list[OcrLine]) -> tuple[float, float]:
    """The share of the image's edges that lie outside the words, and the share that its erased rules had."""
    small = scan.image.reduce(2)
    steps = ImageChops.difference(small, ImageChops.offset(small, 1, 1))
    edges = steps.point(lambda step: 255 * (step > INK_CONTRAST))
    total = max(1, edges.histogram()[255])
    for word in words_in(lines):
        left, top, right, bottom = (round(edge / 2) for edge in word.box)
        edges.paste(0, (left - 2, top - 2, right + 2, bottom + 2))
    rules, bars = (
        sum(right - left + bottom - top for left, top, right, bottom in boxes)
        for boxes in (scan.rules + scan.areas[PANEL], scan.areas[BAR])
    )
    return (edges.histogram()[255] + bars) / (total + bars), rules / (total + rules)
