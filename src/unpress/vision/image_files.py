"""The pages of an image file as pixels."""

from PIL import Image

from unpress.model.errors import DamagedFileError, UnsupportedFormatError
from unpress.runtime.budget import Budget
from unpress.runtime.processes.confinement import DecoderCrash
from unpress.vision.frames import NO_HEIC, decode_frame, heic_package, import_decoder, survey_frames
from unpress.vision.pixels import Mode, Pixels, Sizing, bounded_size
from unpress.vision.scheduling import Deadline


class ImagePixels(Pixels[bytes]):
    """`is_cut` says that a TIFF's later pages are missing."""

    def __init__(self, data: bytes, format: str, budget: Budget) -> None:
        if format == "heic" and not heic_package():
            raise UnsupportedFormatError(NO_HEIC)
        import_decoder(data)
        super().__init__(bytes, data, budget)
        try:
            self.frames, self.is_cut = self.decoder.call(budget.check, survey_frames, budget.limits)
        except DecoderCrash:
            self.frames = []
        if not self.frames:
            self.decoder.close()
            kind = format.upper()
            raise DamagedFileError(f"the file is damaged, or is a kind of {kind} that cannot be decoded")

    def _render(self, number: int, sizing: Sizing, mode: Mode, deadline: Deadline) -> Image.Image:
        place, width, height, scale = self.frames[number - 1]
        size = bounded_size(width, height, sizing(width, height, scale))
        return Image.frombytes(mode, size, self.decoder.call(deadline.check, decode_frame, place, size, mode))
