"""All that a reader is given beside the bytes: options, the budget, and where to put warnings and images."""

from collections.abc import Callable
from typing import Final

from unpress.model.content import Content, Image
from unpress.model.geometry import Box
from unpress.model.inlines import Inline
from unpress.model.options import Options
from unpress.model.pictures import UNCROPPED, UNKNOWN_SIZE, EmbeddedPicture, Size
from unpress.model.quick_dataclasses import replace
from unpress.model.warnings import CODES, ConversionWarning
from unpress.runtime.budget import Budget
from unpress.runtime.large_file import LargeFile

DEEPEST_ATTACHMENT: Final = 16  # levels; each costs many Python frames, and so more than a level of markup
MAX_DETAIL_LENGTH: Final = 400
IMAGE_TYPES: Final = {
    "png": "image/png",
    "jpg": "image/jpeg",
    "jp2": "image/jp2",
    "gif": "image/gif",
    "bmp": "image/bmp",
    "tiff": "image/tiff",
    "webp": "image/webp",
    "svg": "image/svg+xml",
    "emf": "image/emf",
    "wmf": "image/wmf",
    "bin": "application/octet-stream",
}
IMAGE_ALIASES: Final = {"jpeg": "jpg", "jpe": "jpg", "tif": "tiff", "svg+xml": "svg"}

# Converts bytes, given their file name and content type, in a context of their own.
AttachmentConverter = Callable[[bytes, str | None, str | None, "Context"], Content]


class Context:
    def __init__(
        self, options: Options, budget: Budget, converter: AttachmentConverter | None = None
    ) -> None:
        self.options = options
        self.budget = budget
        self.converter = converter
        self.format = ""
        self.file_name: str | None = None
        self.large_file: LargeFile | None = None  # a PDF that is read in parts, in place of the bytes
        self.charset: str | None = None  # from the content type
        self.attachment = ""  # its name, while an attachment is read
        self.depth = 0  # of attachments within attachments
        self.container: tuple[bytes, object] | None = None  # some bytes, and what detection opened them as
        self.warnings: dict[ConversionWarning, None] = {}  # an ordered set
        self.images: dict[str, Image] = {}
        self.pictures: dict[Inline, EmbeddedPicture] = {}  # by the IMAGE inline that stands for each

    @property
    def wants_images(self) -> bool:
        return self.options.image_dir is not None

    def warn(
        self,
        code: str,
        detail: str,
        *,
        page: int | None = None,
        slide: int | None = None,
        sheet: str | None = None,
        part: str | None = None,
    ) -> None:
        """Record one of warnings.CODES. Count like faults, and warn once for each page, sheet or part."""
        part = "/".join(filter(None, (self.attachment, part))) or None
        self.budget.hold_nodes(1)
        warning = ConversionWarning(
            code, detail[:MAX_DETAIL_LENGTH], CODES[code][0], page, slide, sheet, part
        )
        self.warnings[warning] = None

    def add_image(self, data: bytes, extension: str, page: int | None = None) -> str:
        """Keep an image, once however often it comes, and return the `source` of its EXTRACTED inline."""
        import hashlib

        extension = IMAGE_ALIASES.get(extension.lower(), extension.lower())
        extension = extension if extension in IMAGE_TYPES else "bin"
        name = f"{hashlib.sha256(data).hexdigest()[:20]}.{extension}"
        self.images.setdefault(name, Image(name, data, IMAGE_TYPES[extension], page))
        return name

    def add_picture(
        self,
        image: Inline,
        name: str,
        load: Callable[[], bytes],
        size: Size = UNKNOWN_SIZE,
        crop: Box = UNCROPPED,
    ) -> None:
        """Offer a picture to be read once the reader is done. Its text will follow the IMAGE inline `image`.

        Nothing is loaded now. `load` may return no bytes, or raise DamagedFileError.
        """
        self.pictures[image] = EmbeddedPicture(
            f"{self.attachment}/{name}" if self.depth else name, load, size, crop
        )

    def nested(self, name: str | None) -> "Context":
        """The context for an embedded document. It shares this budget, and these warnings, images and pictures."""
        budget = self.budget
        budget.charge_entries(1)
        budget.check_depth((self.depth + 1) * max(1, budget.max_depth // DEEPEST_ATTACHMENT))
        # What selects within the outer document says nothing about its attachments.
        options = replace(self.options, pages=None, include=(), exclude=(), main_content=False, workers=None)
        inner = Context(options, budget, self.converter)
        inner.depth = self.depth + 1
        inner.attachment = "/".join(filter(None, (self.attachment, name or "attachment")))
        inner.warnings, inner.images, inner.pictures = self.warnings, self.images, self.pictures
        return inner

    def convert_attachment(self, data: bytes, file_name: str | None, content_type: str | None) -> Content:
        """Read an embedded file under this budget. Its warnings and images join this context's."""
        if self.converter is None:
            raise TypeError("this context cannot convert attachments")
        return self.converter(data, file_name, content_type, self.nested(file_name))
