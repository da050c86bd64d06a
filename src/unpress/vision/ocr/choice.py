"""Which engine reads a page first, and which one gets it if that reading looks wrong."""

import re
import shutil
from typing import Final

from PIL.Image import Image

from unpress.model.errors import OcrError
from unpress.model.options import Options
from unpress.vision.ocr import rapid
from unpress.vision.ocr.engine import Engine, OcrLine, reads_well
from unpress.vision.ocr.languages import ENGLISH, RAPIDOCR_LANGUAGES, SCRIPT_LANGUAGES, guess_language
from unpress.vision.ocr.rapid import RapidOcr
from unpress.vision.ocr.tesseract import Tesseract, installed_languages
from unpress.vision.scheduling import Deadline

INSTALL_RAPIDOCR: Final = 'pip install ".[ocr]" in unpress\'s source folder'
INSTALL_TESSERACT: Final = "apt install tesseract-ocr, or brew install tesseract"
NO_ENGINE: Final = f"no OCR engine is installed; run {INSTALL_RAPIDOCR}, or {INSTALL_TESSERACT}"
SCRIPT_DETECTION: Final = "osd"


class MissingEngine(OcrError):
    """No engine was asked for, and none is there. Other pages may still have text."""


class Engines:
    """Raises OcrError if the engine, language or model that the options name is not there."""

    def __init__(self, options: Options) -> None:
        self.asked = [name for name in re.split(r"[+,\s]+", options.ocr_language or "") if name]
        self.models = options.ocr_detection_model, options.ocr_recognition_model
        backend = "rapidocr" if options.ocr_backend == "auto" and any(self.models) else options.ocr_backend
        self.program = shutil.which("tesseract") if backend != "rapidocr" else None
        self.has_rapidocr = backend != "tesseract" and rapid.is_installed()
        if not self.program and not self.has_rapidocr:
            if backend == "auto":
                raise MissingEngine(NO_ENGINE)
            remedy = INSTALL_RAPIDOCR if backend == "rapidocr" else INSTALL_TESSERACT
            raise OcrError(f"the OCR engine {backend} is not installed; run {remedy}")
        self.installed = installed_languages(self.program) if self.program else []
        languages = [name for name in self.installed if name != SCRIPT_DETECTION]
        default = ENGLISH if ENGLISH in languages or not languages else languages[0]
        self.first = self._engine_for(self.asked or [default])

    def second(
        self, lines: list[OcrLine], image: Image, is_thorough: bool, deadline: Deadline
    ) -> tuple[Engine | None, str]:
        """An engine that may do better than the first, and a warning if none has the page's language.

        Unless `is_thorough`, RapidOCR, which takes seconds, is offered only for a script that it is known to read.
        """
        try:
            return self._second(lines, image, is_thorough, deadline), ""
        except OcrError as error:
            # The script may have been misjudged, so RapidOCR still gets its turn.
            is_left = is_thorough and self.has_rapidocr and isinstance(self.first, Tesseract)
            engine = RapidOcr(*self.models) if is_left else None
            return engine, f"the text may be in another language: {error}"

    def _second(
        self, lines: list[OcrLine], image: Image, is_thorough: bool, deadline: Deadline
    ) -> Engine | None:
        if self.asked or self.models[1]:
            return None
        first = self.first if isinstance(self.first, Tesseract) else None
        language = guess_language(lines)
        if first is not None and language not in (ENGLISH, first.language):
            return self._engine_for([language])
        if reads_well(lines):
            return None
        candidates = SCRIPT_LANGUAGES.get(self._script_of(image, deadline), ())
        if self.has_rapidocr and (candidates[0] in RAPIDOCR_LANGUAGES if candidates else is_thorough):
            return RapidOcr(*self.models) if first is not None else None
        installed = [name for name in candidates if name in self.installed]
        return self._engine_for(installed or [candidates[0]]) if candidates else None

    def _script_of(self, image: Image, deadline: Deadline) -> str:
        """Tesseract is asked even if RapidOCR was chosen, which cannot tell a script that it does not have."""
        program = self.program or shutil.which("tesseract")
        return Tesseract(program, SCRIPT_DETECTION).detect_script(image, deadline) if program else ""

    def _engine_for(self, languages: list[str]) -> Engine:
        missing = [name for name in languages if name not in self.installed]
        if self.program and not missing:
            # The first language wins a tie, and the English model drops accents without a doubt.
            return Tesseract(self.program, "+".join(sorted(languages, key=lambda name: name == ENGLISH)))
        unknown = [name for name in languages if name not in RAPIDOCR_LANGUAGES]
        if self.has_rapidocr and (self.models[1] or not unknown):
            return RapidOcr(*self.models)
        package = "tesseract-ocr-" + (missing if self.program else unknown)[0].lower().replace("_", "-")
        if not self.program:
            raise OcrError(
                f"RapidOCR's own model does not read the language {'+'.join(unknown)}; "
                f"give --ocr-recognition-model, or use Tesseract, as with apt install {package}"
            )
        raise OcrError(
            f"Tesseract does not have the language {'+'.join(missing)} (it has {', '.join(self.installed)}); "
            f"install it, as with apt install {package}"
        )
