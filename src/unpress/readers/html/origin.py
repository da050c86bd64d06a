"""Where markup comes from, which decides what its links and images mean. Nothing is ever fetched."""

import binascii
from collections.abc import Callable
from functools import partial
from typing import Final, final
from urllib.parse import unquote, unquote_to_bytes, urljoin

from unpress.model.inlines import EXTRACTED, IMAGE, Inline
from unpress.model.pictures import UNKNOWN_SIZE, Size
from unpress.readers.html.convert.notes import Notes
from unpress.runtime.context import Context

# Given an image's address: its bytes and extension, if the container holds it.
ImageFinder = Callable[[str], tuple[bytes, str] | None]
EMBEDDED: Final = ("data:", "cid:", "attachment:", "blob:")
LONGEST_PLACEHOLDER: Final = 500  # characters of a data URI; pages hold many such icons and blank pixels


@final
class Origin:
    """`is_page` is for a web page, which has navigation and footers. A chapter, mail or note has none.

    `part` is a chapter's path in its book: links between chapters lead nowhere once they are one document.
    """

    def __init__(
        self,
        context: Context,
        is_page: bool = False,
        part: str = "",
        notes: Notes | None = None,
        find_image: ImageFinder | None = None,
    ) -> None:
        self.context = context
        self.is_page = is_page
        self.part = part
        self.notes = notes if notes is not None else Notes()
        self.find_image = find_image
        self.saved: dict[str, str] = {}  # by address, the name of an image, or "" if it was not found
        self.base = "" if part else context.options.base_url or ""

    def link(self, href: str) -> str:
        return "" if self._is_in_book(href) else self.resolve(href)

    def resolve(self, href: str) -> str:
        if "\n" in href or "\t" in href:
            href = href.replace("\n", "").replace("\t", "")
        if not self.base or href.startswith(("https://", "http://")):
            return href
        if href.startswith("#") and "?" in self.base:
            return href  # the query may hold a token
        self.context.budget.charge_text(len(self.base))
        return _join(self.base, href)

    def anchor(self, href: str) -> str:
        """One name for a place in the document, from wherever it is linked."""
        return unquote(_join("/" + self.part, href) if self.part else href)

    def image(self, address: str, description: str, size: Size = UNKNOWN_SIZE) -> Inline:
        image = self._inline(address, description)
        if address.startswith("data:"):
            if len(address) > LONGEST_PLACEHOLDER and not address.startswith("data:image/svg"):
                self.context.add_picture(image, address, partial(self._load, address), size)
        elif self.find_image is not None and address and not (self.part and _is_absolute(address)):
            name = f"{id(self)} {address}"  # an address means something else in each chapter or message
            self.context.add_picture(image, name, partial(self._load, address), size)
        return image

    def _is_in_book(self, address: str) -> bool:
        return bool(self.part) and not _is_absolute(address)

    def _inline(self, address: str, description: str) -> Inline:
        is_embedded = address[:11].lower().startswith(EMBEDDED) or self._is_in_book(address)
        if self.context.wants_images:
            if address not in self.saved:
                found = self._find(address)
                self.saved[address] = "" if found is None else self.context.add_image(found[0], found[1])
            if self.saved[address]:
                return Inline(description, IMAGE | EXTRACTED, source=self.saved[address])
            if is_embedded:
                self.context.warn(
                    "unreadable_image", "an image is missing or damaged", part=self.part or None
                )
        return Inline(description, IMAGE, source="" if is_embedded or not address else self.resolve(address))

    def _find(self, address: str) -> tuple[bytes, str] | None:
        self.context.budget.check()
        found = self.find_image(address) if self.find_image is not None else None
        if found is None and address.startswith("data:"):
            found = decode_data_uri(address)
        return found

    def _load(self, address: str) -> bytes:
        found = self._find(address)
        return b"" if found is None else found[0]


def _is_absolute(href: str) -> bool:
    return ":" in href.partition("/")[0].partition("#")[0]


def _join(base: str, href: str) -> str:
    try:
        return urljoin(base, href)
    except ValueError:
        return href


def decode_data_uri(uri: str) -> tuple[bytes, str] | None:
    header, _, payload = uri.partition(",")
    try:
        data = unquote_to_bytes(payload)
        data = binascii.a2b_base64(data + b"==") if header.endswith(";base64") else data
    except ValueError:
        return None
    return (data, header.partition("/")[2].partition(";")[0]) if data else None
