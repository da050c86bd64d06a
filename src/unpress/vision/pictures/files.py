"""Embedded image files as pixels, all from one confined decoder."""

import zlib
from typing import Final, Self

from PIL import Image

from unpress.model.pictures import EmbeddedPicture
from unpress.runtime.budget import Budget
from unpress.vision.frames import decode_picture, import_decoder
from unpress.vision.pixels import Mode, Pixels, Sizing
from unpress.vision.scheduling import Deadline, PageFailure

KEPT_SHARE: Final = 0.25  # of `max_decoder_memory`, for the files that wait to be decoded


class PictureFiles(Pixels[bytes]):
    """`render` takes the number that `add` gave."""

    are_pictures = True

    def __init__(self, budget: Budget) -> None:
        super().__init__(bytes, b"", budget)
        self.numbers: dict[object, int] = {}
        self.files: dict[int, tuple[EmbeddedPicture, bytes]] = {}
        self.room = KEPT_SHARE * budget.limits.max_decoder_memory

    def __enter__(self) -> Self:
        """The decoder starts in `add`, once it is known which of Pillow's plugins it needs."""
        return self

    def add(self, picture: EmbeddedPicture, data: bytes, is_new: bool = False) -> int:
        """A number for the picture: the same for equal bytes and crop, whatever their name, unless `is_new`."""
        key = len(self.numbers) if is_new else (len(data), hash(data), zlib.crc32(data), picture.crop)
        import_decoder(data)
        self.decoder.fork()
        if key not in self.numbers:
            self.numbers[key] = len(self.numbers)
            if len(data) <= self.room:
                self.room -= len(data)
                self.files[self.numbers[key]] = picture, data
        return self.numbers[key]

    def release(self, number: int) -> None:
        if number in self.files:
            self.room += len(self.files.pop(number)[1])

    def _render(self, number: int, sizing: Sizing, mode: Mode, deadline: Deadline) -> Image.Image:
        if number not in self.files:
            raise PageFailure("the document's pictures are too large; raise max_decoder_memory")
        picture, data = self.files[number]
        crop, limits = picture.crop, self.budget.limits
        size, rows = self.decoder.call(
            deadline.check, decode_picture, data, crop, picture.is_crop_in_points, sizing, mode, limits
        )
        return Image.frombytes(mode, size, rows)
