"""Tesseract, as one single-threaded process for each call."""

import io
import os
import re
import subprocess
from typing import Final

from PIL.Image import Image

from unpress.model.errors import OcrError
from unpress.model.page import DOWNWARD, UPWARD
from unpress.vision.ocr.engine import SURE, OcrLine, OcrWord, confidence_of, words_in
from unpress.vision.ocr.missed_text import MissedText
from unpress.vision.scheduling import Deadline, PageFailure

# Page segmentation modes
SCRIPT_ONLY: Final = "0"
WHOLE_PAGE: Final = "3"
ONE_BLOCK: Final = "6"

# The confidence below which a line is read again as light on dark. At Tesseract's 0.7, most small print is.
RETRY_INVERTED: Final = 0.5

SIDEWAYS_ASPECT: Final = 2.0  # height over width of a line
FEWEST_SIDEWAYS: Final = 3  # characters

WORD_LEVEL: Final = "5"
TSV_COLUMNS: Final = 12
SECONDS_TO_LIST: Final = 30


def installed_languages(program: str) -> list[str]:
    try:
        command = [program, "--list-langs"]
        listing = subprocess.run(command, capture_output=True, check=True, timeout=SECONDS_TO_LIST)
    except (OSError, subprocess.SubprocessError) as error:
        raise OcrError(f"Tesseract does not run ({error}); reinstall it") from None
    return [line.strip() for line in listing.stdout.decode("utf-8", "replace").splitlines()[1:]]


class Tesseract:
    def __init__(self, program: str, language: str) -> None:
        self.program = program
        self.language = language
        self.name = f"Tesseract ({language})"

    def read(self, image: Image, deadline: Deadline) -> list[OcrLine]:
        """The lines. Page segmentation skips lone numbers and short cells, so a second call reads those,
        and the words that it was unsure of.
        """
        lines = self._read_as(WHOLE_PAGE, image, deadline)
        if lines and confidence_of(lines) < SURE:
            return lines
        missed = MissedText(image, lines)
        again = [] if missed.sheet is None else self._read_as(ONE_BLOCK, missed.sheet, deadline)
        return _with_dollar_signs(missed.merged_with(again))

    def detect_script(self, image: Image, deadline: Deadline) -> str:
        """Such as "Han" or "Cyrillic", or nothing if it cannot tell. Needs the `osd` language."""
        try:
            report = self._run(image, ["--psm", SCRIPT_ONLY, "-c", "min_characters_to_try=10"], deadline)
        except PageFailure:  # it exits with an error when there are too few characters
            deadline.check()
            return ""
        script = re.search(r"Script: (\w+)", report)
        return script[1] if script else ""

    def _read_as(self, mode: str, image: Image, deadline: Deadline) -> list[OcrLine]:
        arguments = ["-l", self.language, "--psm", mode, "-c", "tessedit_create_tsv=1"]
        arguments += ["-c", f"invert_threshold={RETRY_INVERTED}"]
        return _parse_lines(self._run(image, arguments, deadline))

    def _run(self, image: Image, arguments: list[str], deadline: Deadline) -> str:
        encoded = io.BytesIO()
        # Tesseract takes its input, and the pixels of a PPM, a byte at a time.
        image.save(encoded, "TIFF", compression="packbits")
        try:
            process = subprocess.Popen(
                [self.program, "stdin", "stdout", "--dpi", "300", *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env={**os.environ, "OMP_THREAD_LIMIT": "1"},  # its own threads cost more than they save
            )
        except OSError as error:
            raise PageFailure(f"Tesseract does not start ({error})") from None
        try:
            output, errors = deadline.run(lambda: process.communicate(encoded.getvalue()))
        finally:
            process.kill()
            process.wait()
        if process.returncode:
            said = errors.decode("utf-8", "replace").strip().rpartition("\n")[2]
            raise PageFailure(f"Tesseract ended with status {process.returncode} ({said})")
        return output.decode("utf-8", "replace")


def _with_dollar_signs(lines: list[OcrLine]) -> list[OcrLine]:
    """Tesseract often takes a dollar sign that stands apart from its amount for "§", or for both."""
    words = words_in(lines)
    if any(word.text in ("$", "§$", "$§") for word in words):
        for word in words:
            if word.text in ("§", "§$", "$§"):
                word.text = "$"
    return lines


def _parse_lines(table: str) -> list[OcrLine]:
    """Tesseract's TSV has a row for each word: its level, five ordinals, its box, confidence and text."""
    lines: dict[tuple[str, ...], list[OcrWord]] = {}
    for row in table.split("\n"):
        fields = row.split("\t")
        if len(fields) == TSV_COLUMNS and fields[0] == WORD_LEVEL and fields[11].strip():
            left, top, width, height, confidence = map(float, fields[6:11])
            word = OcrWord(fields[11].strip(), (left, top, left + width, top + height), confidence / 100)
            lines.setdefault(tuple(fields[2:5]), []).append(word)
    return [_line_of(words) for words in lines.values()]


def _line_of(words: list[OcrWord]) -> OcrLine:
    """A line with its turn, which Tesseract shows only by the shape of the words' boxes."""
    left, top, right, bottom = OcrLine(words).box()
    length = sum(len(word.text) for word in words)
    if bottom - top < SIDEWAYS_ASPECT * (right - left) or length < FEWEST_SIDEWAYS:
        return OcrLine(words)
    return OcrLine(words, DOWNWARD if words[0].box[1] < words[-1].box[1] else UPWARD)
