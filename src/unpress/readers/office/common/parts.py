"""Reads the parts of a ZIP package so that a damaged one costs only itself, with a warning."""

from collections.abc import Callable
from functools import partial
from typing import final

from unpress.model.blocks import FIGURE, Block
from unpress.model.errors import DamagedFileError
from unpress.model.geometry import Box
from unpress.model.inlines import EXTRACTED, IMAGE, Inline
from unpress.model.pictures import Size
from unpress.readers.office.common.embedded import EmbeddedFiles
from unpress.readers.office.common.omissions import Omissions
from unpress.runtime.context import Context
from unpress.sources.containers.xml import XmlParser, parse_xml
from unpress.sources.containers.xml_element import MISSING, Element
from unpress.sources.containers.zip import Archive


@final
class Parts:
    def __init__(self, archive: Archive | None, context: Context) -> None:
        self.archive = archive  # a flat OpenDocument file has none
        self.context = context
        self.budget = context.budget
        self.omissions = Omissions(context)
        self.wants_images: bool = context.wants_images
        self.images: dict[str, str] = {}  # the source of each extracted picture, by its name
        self.inline_pictures = 0  # how many have been given a number for a name
        self.objects: dict[str, tuple[Element, int]] = {}  # embedded documents, each with its nodes
        self.last_holder = MISSING  # the element that last led to one of those
        self.embedded = EmbeddedFiles(self.omissions)
        self.embedded_names: dict[str, Inline | None] = {}  # parts that were taken, each with its equation
        self.content_types: dict[str, str] | None = None

    def has(self, name: str) -> bool:
        return self.archive is not None and self.archive.has(name)

    def require(self, name: str) -> bytes:
        if self.archive is None:
            raise DamagedFileError(f"{name} is missing")
        return self.archive.read(name)

    def read(self, name: str, code: str = "unreadable_part") -> bytes:
        try:
            return self.require(name)
        except DamagedFileError as error:
            self.context.warn(code, error.detail, part=name)
            return b""

    def xml(self, name: str) -> Element:
        try:
            return parse_xml(self.require(name), self.context, name)
        except DamagedFileError as error:
            self.context.warn("unreadable_part", error.detail, part=name)
            return MISSING

    def parser(self, name: str) -> XmlParser:
        """A parser that inflates a large part piece by piece, as its rows are streamed."""
        more = None if self.archive is None else self.archive.pieces(name)
        return XmlParser(self.require(name) if more is None else more.next(), self.context, name, more)

    def optional_xml(self, name: str) -> Element:
        return self.xml(name) if name and self.has(name) else MISSING

    def image(self, name: str, description: str, size: Size, crop: Box) -> Inline:
        self.budget.hold_text(description)
        if self.wants_images and name and name not in self.images:
            self._keep_image(name, self.read(name, "unreadable_image"), name.rpartition(".")[2])
        image = self._image_inline(name, description)
        if name:
            self.context.add_picture(image, name, partial(self.require, name), size, crop)
        return image

    def inline_image(
        self, load: Callable[[], tuple[bytes, str]], name: str, description: str, size: Size, crop: Box
    ) -> Inline:
        """A picture that is no part of a package. `load` gives its bytes and their extension, if they are wanted."""
        self.budget.hold_text(description)
        if self.wants_images and name not in self.images:
            data, extension = load()
            self._keep_image(name, data, extension)
            if not data:
                self.omissions.note("unreadable_image", "a picture's data is missing or damaged")
        image = self._image_inline(name, description)
        self.context.add_picture(image, name, partial(_bytes_from, load), size, crop)
        return image

    def _keep_image(self, name: str, data: bytes, extension: str) -> None:
        self.budget.hold_bytes(len(data))
        self.images[name] = self.context.add_image(data, extension) if data else ""

    def _image_inline(self, name: str, description: str) -> Inline:
        source = self.images.get(name, "")
        return Inline(" ".join(description.split()), IMAGE | EXTRACTED if source else IMAGE, "", source)

    def embed(self, name: str, program: str) -> Inline | None:
        """Takes a part as an embedded file, once however often it is shown. Returns it if it is an equation."""
        if not name or not self.has(name):
            self.embedded.leave_out(program)
            return None
        if name not in self.embedded_names:
            self.embedded_names[name] = self.embedded.add(self.read(name), name.rpartition("/")[2], program)
        equation = self.embedded_names[name]
        return None if equation is None else Inline(equation.text, equation.style)


def _bytes_from(load: Callable[[], tuple[bytes, str]]) -> bytes:
    return load()[0]


def linked_image(address: str, description: str) -> Inline:
    return Inline(" ".join(description.split()), IMAGE, "", address)


def described_figure(description: str) -> list[Block]:
    """A figure for the alternative text of a drawn shape, which has no picture to extract."""
    return [Block(FIGURE, [linked_image("", description)])] if description else []


def base64_data(element: Element) -> bytes:
    """The bytes that a flat XML file holds in place of a part. Empty if they are damaged."""
    import binascii

    try:
        return binascii.a2b_base64(element.text)
    except ValueError:
        return b""


def resolve(parts: Parts, folder: str, target: str) -> str:
    """The name of the part that a URI reference leads to from a folder."""
    target = target.replace("\\", "/")
    steps = [] if target.startswith("/") or not folder else folder.split("/")
    for step in target.split("/"):
        if step == "..":
            del steps[-1:]
        elif step and step != ".":
            steps.append(step)
    name = "/".join(steps)
    if "%" in name and not parts.has(name):
        from urllib.parse import unquote

        return unquote(name)
    return name
