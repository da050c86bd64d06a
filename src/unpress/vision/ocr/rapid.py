"""RapidOCR's detector finds the lines, and its recognition model reads them one by one.

The recognition model is run here, for three reasons: its steps place each word, the deadline is seen between
lines, and RapidOCR would download a character list for a model that has none.
"""

import logging
import os
import re
from collections.abc import Iterator
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Final

from PIL.Image import Image, Resampling

from unpress.model.boxes import holds_middle
from unpress.model.errors import OcrError
from unpress.model.geometry import Box
from unpress.model.options import PathName
from unpress.model.page import DOWNWARD, UPRIGHT, UPWARD, to_frame, to_page
from unpress.vision.ocr.engine import SURE, OcrLine, OcrWord, confidence_of
from unpress.vision.ocr.font_metrics import IDEOGRAPH
from unpress.vision.ocr.scan import turn_back
from unpress.vision.scheduling import Deadline

DETECTION_SHRINK: Final = 2.0  # lines are found at about 150 dpi
LONGEST_DETECTED_SIDE: Final = 2560
MOST_LINES: Final = 10_000
LINE_HEIGHT: Final = 48  # pixels, of the recognition model's input
LONGEST_LINE: Final = 4800
NARROWEST_LINE: Final = 96
SIDEWAYS_ASPECT: Final = 2.0
STRIP_MARGIN: Final = 24  # pixels
END_MARGIN: Final = 0.15  # line heights; the detector may cut off a final hyphen
GUESSWORK: Final = 0.6  # the model gives this probability even to nonsense
WIDE_GAP: Final = 1.6  # line heights between characters that mean a space, which the model may leave out
LIST_NUMBER: Final = re.compile(r"\d{1,2}[.)]")


def is_installed() -> bool:
    return find_spec("rapidocr") is not None and find_spec("onnxruntime") is not None


class RapidOcr:
    name = "RapidOCR"

    def __init__(self, detection_model: PathName | None, recognition_model: PathName | None) -> None:
        # ONNX Runtime reports its use over the network unless this is set before it is imported.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        try:
            self.detector = _load_detector(_model_path(detection_model, "det"))
            self.recognizer, self.alphabet = _load_recognizer(_model_path(recognition_model, "rec"))
        except ImportError as error:
            raise OcrError(f"RapidOCR cannot be loaded ({error}); reinstall the ocr extra") from None

    def read(self, image: Image, deadline: Deadline) -> list[OcrLine]:
        found = {box: self._read_box(image, box, deadline) for box in self._detect(image)}
        for box, line in list(found.items()):
            if box in found and line.turn == UPWARD and confidence_of([line]) >= SURE:
                for whole, reading in self._read_strip(image, box, deadline):
                    found = {part: found[part] for part in found if not holds_middle(whole, part)}
                    found[whole] = reading
        return [line for line in found.values() if line.words]

    def _read_box(self, image: Image, box: Box, deadline: Deadline) -> OcrLine:
        deadline.check()
        sideways = box[3] - box[1] > SIDEWAYS_ASPECT * (box[2] - box[0])
        turns = (UPRIGHT, DOWNWARD, UPWARD) if sideways else (UPRIGHT,)
        readings = [self._recognize(image, box, turn) for turn in turns]
        return max(readings, key=lambda line: sum(len(word.text) * word.confidence**2 for word in line.words))

    def _read_strip(self, image: Image, piece: Box, deadline: Deadline) -> Iterator[tuple[Box, OcrLine]]:
        """The whole upward line that holds `piece`. The detector finds only pieces unless the strip is turned."""
        left = max(0, round(piece[0]) - STRIP_MARGIN)
        strip = image.crop((left, 0, min(image.width, round(piece[2]) + STRIP_MARGIN), image.height))
        for turned in self._detect(turn_back(strip, UPWARD)):
            deadline.check()
            start, top, end, bottom = to_page(turned, UPWARD, float(strip.width), float(strip.height))
            box = (left + start, top, left + end, bottom)
            if holds_middle(box, piece):
                line = self._recognize(image, box, UPWARD)
                if confidence_of([line]) >= SURE:
                    yield box, line

    def _detect(self, image: Image) -> list[Box]:
        import numpy

        shrink = max(DETECTION_SHRINK, max(image.size) / LONGEST_DETECTED_SIDE)
        if max(image.size) < LONGEST_DETECTED_SIDE / 2:
            shrink = 1.0
        # The model takes sides that are multiples of 32, and padding distorts nothing.
        small = image.resize([max(1, round(side / shrink)) for side in image.size], Resampling.BOX)
        padding = [(0, -small.height % 32), (0, -small.width % 32)]
        padded = numpy.pad(numpy.asarray(small), padding, constant_values=255)
        corners = self.detector(numpy.dstack([padded] * 3)).boxes
        found = [] if corners is None else corners * shrink
        clipped = []
        for quad in found:
            (left, top), (right, bottom) = quad.min(axis=0).tolist(), quad.max(axis=0).tolist()
            right += END_MARGIN * min(bottom - top, right - left)
            clipped.append((left, top, min(right, float(image.width)), min(bottom, float(image.height))))
        return [box for box in clipped if box[2] - box[0] >= 2 and box[3] - box[1] >= 2]

    def _recognize(self, image: Image, box: Box, turn: int) -> OcrLine:
        import numpy

        patch = turn_back(image.crop(box), turn)
        width = min(LONGEST_LINE, max(1, round(patch.width * LINE_HEIGHT / patch.height)))
        tones = numpy.zeros((1, 3, LINE_HEIGHT, max(width, NARROWEST_LINE)), numpy.float32)
        scaled = patch.resize((width, LINE_HEIGHT), Resampling.BILINEAR)
        tones[..., :width] = numpy.asarray(scaled) / 127.5 - 1  # from -1 to 1
        odds = self.recognizer.run(None, {self.recognizer.get_inputs()[0].name: tones})[0][0]
        step = patch.width / width * tones.shape[-1] / len(odds)
        characters = _decode(odds.argmax(axis=1).tolist(), odds.max(axis=1).tolist(), self.alphabet, step)
        size = float(image.width), float(image.height)
        words = _words_of(characters, to_frame(box, turn, *size))
        for word in words:
            word.box = to_page(word.box, turn, *size)
        return OcrLine(words, turn)


Character = tuple[str, float, float]  # with its middle, in pixels along the line, and its probability


def _decode(best: list[int], odds: list[float], alphabet: list[str], step: float) -> list[Character]:
    """Greedy CTC decoding: class 0 is a blank, and a class that lasts several steps is one character."""
    return [
        (alphabet[choice], (index + 0.5) * step, odds[index])
        for index, choice in enumerate(best)
        if choice and (index == 0 or choice != best[index - 1])
    ]


def _words_of(characters: list[Character], line: Box) -> list[OcrWord]:
    """The line's words. Each box reaches halfway to its neighbours, and is fitted to the ink later."""
    left, top, right, bottom = line
    groups: list[list[Character]] = [[]]
    for character in characters:
        text, middle, _ = character
        is_apart = bool(groups[-1]) and middle - groups[-1][-1][1] > WIDE_GAP * (bottom - top)
        # The model writes no spaces in Chinese, not even after a list's number.
        may_end_number = len(groups) == 1 and IDEOGRAPH.match(text)
        if text.isspace() or is_apart or (may_end_number and LIST_NUMBER.fullmatch(_text_of(groups[0]))):
            groups.append([])
        if not text.isspace():
            groups[-1].append(character)
    groups = [group for group in groups if group]
    cuts = [left + (before[-1][1] + after[0][1]) / 2 for before, after in zip(groups, groups[1:])]
    words = []
    for group, start, end in zip(groups, [left, *cuts], [*cuts, right]):
        odds = sum(character[2] for character in group) / len(group)
        confidence = max(0.0, (odds - GUESSWORK) / (1 - GUESSWORK))
        words.append(OcrWord(_text_of(group), (start, top, end, bottom), confidence))
    return words


def _text_of(characters: list[Character]) -> str:
    return "".join(character[0] for character in characters)


def _model_path(given: PathName | None, task: str) -> Path:
    """Always a local file, because RapidOCR downloads a model when it is given none."""
    if given is not None:
        if not Path(given).is_file():
            raise OcrError(f"the OCR model {os.fspath(given)} does not exist")
        return Path(given).resolve()
    import rapidocr

    bundled = sorted(Path(rapidocr.__file__).with_name("models").glob(f"PP-OCR*_{task}_*.onnx"))
    if not bundled:
        raise OcrError("RapidOCR came without models; give --ocr-detection-model and --ocr-recognition-model")
    return bundled[-1]


def _open_session(path: Path, kind: str, output_rank: int) -> Any:
    import onnxruntime

    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = 1  # pages run in parallel instead
    settings.enable_cpu_mem_arena = False  # the arena would keep the largest page's memory for good
    settings.log_severity_level = 4
    try:
        session = onnxruntime.InferenceSession(path, settings, ["CPUExecutionProvider"])
    except Exception:  # its errors have no narrower base
        raise OcrError(f"{path} is no ONNX model") from None
    if len(session.get_inputs()[0].shape) != 4 or len(session.get_outputs()[0].shape) != output_rank:
        raise OcrError(f"{path} is no text {kind} model")
    return session


@lru_cache(maxsize=1)
def _load_detector(path: Path) -> Any:
    from rapidocr import EngineType
    from rapidocr.ch_ppocr_det import TextDetector

    logging.getLogger("RapidOCR").setLevel(logging.ERROR)  # it has its own handler, on stderr

    class Settings(dict[str, Any]):
        engine_type = EngineType.ONNXRUNTIME

    session = _open_session(path, "detection", 4)
    settings = Settings(session=session, limit_type="min", limit_side_len=32, max_candidates=MOST_LINES)
    return TextDetector(settings)


@lru_cache(maxsize=1)
def _load_recognizer(path: Path) -> tuple[Any, list[str]]:
    session = _open_session(path, "recognition", 3)
    characters = session.get_modelmeta().custom_metadata_map.get("character")
    if characters is None:
        remedy = "use a recognition model that RapidOCR has converted"
        raise OcrError(f"{path} holds no list of characters; {remedy}")
    return session, ["", *characters.splitlines(), " "]
