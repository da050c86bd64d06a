"""What an OCR engine is, and what it gives."""

import re
from dataclasses import dataclass
from functools import reduce
from typing import Final, Protocol

from PIL.Image import Image

from unpress.model.boxes import union
from unpress.model.geometry import Box
from unpress.model.page import UPRIGHT
from unpress.vision.scheduling import Deadline

# An engine scales its confidence so that these mean the same for all of them.
SURE: Final = 0.75  # a clean page in the right language is above it
NOISE: Final = 0.4  # specks, pictures and upside-down text are below it
FEWEST_LETTERS: Final = 0.4  # in a stretch of a line that is as long as it is high

# Tesseract doubts whatever is not in its dictionary, so an address or a serial number is kept regardless.
IDENTIFIER: Final = re.compile(r"\w{3}(?:@|://)\w{3}|\w{3}\.[a-z]{2,3}/|\d{6}|[A-Z\d]{10}|[a-z]{3}_[a-z]{3}")


@dataclass
class OcrWord:
    """`box` is in the image's pixels. It may be loose at the top and bottom."""

    text: str
    box: Box
    confidence: float


@dataclass
class OcrLine:
    """`turn` is that of the text, as in a Run."""

    words: list[OcrWord]
    turn: int = UPRIGHT

    def box(self) -> Box:
        return reduce(union, (word.box for word in self.words))


class Engine(Protocol):
    name: str

    def read(self, image: Image, deadline: Deadline) -> list[OcrLine]:
        """The lines in a grey image, in any order, or a PageFailure. Any thread may call it."""


def words_in(lines: list[OcrLine]) -> list[OcrWord]:
    return [word for line in lines for word in line.words]


def count_characters(lines: list[OcrLine]) -> int:
    return sum(len(word.text) for word in words_in(lines))


def confidence_of(lines: list[OcrLine]) -> float:
    weighted = sum(len(word.text) * word.confidence for word in words_in(lines))
    return weighted / max(1, count_characters(lines))


def evidence_in(lines: list[OcrLine]) -> int:
    """The number of letters and digits in the words that the engine is sure of."""
    sure = (word.text for word in words_in(lines) if word.confidence >= SURE)
    return sum(character.isalnum() for text in sure if len(text) > 1 for character in text)


def reads_well(lines: list[OcrLine]) -> bool:
    """Whether the engine is sure, and found letters all along its lines. RapidOCR skips a script that it lacks."""
    boxes = [word.box for line in lines if not line.turn for word in line.words]
    length = sum((right - left) / max(1.0, bottom - top) for left, top, right, bottom in boxes)
    letters = sum(character.isalnum() for word in words_in(lines) for character in word.text)
    return confidence_of(lines) >= SURE and letters >= FEWEST_LETTERS * length


def is_legible(line: OcrLine, least_evidence: int = 0) -> bool:
    if confidence_of([line]) >= NOISE and evidence_in([line]) >= least_evidence:
        return True
    return any(IDENTIFIER.search(word.text) for word in line.words)
