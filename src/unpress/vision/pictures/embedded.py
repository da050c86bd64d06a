"""Reads and describes the pictures that a reader handed to its Context. With OCR off, it only warns of them."""

from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import Final

from unpress.model.blocks import FIGURE, blocks_text
from unpress.model.content import Content
from unpress.model.errors import DamagedFileError
from unpress.model.geometry import Location
from unpress.model.pictures import UNCROPPED, EmbeddedPicture
from unpress.runtime.context import Context
from unpress.vision.pictures.places import Place, find_places, with_texts
from unpress.vision.pictures.sizes import file_may_hold_text, is_figure, is_figure_file, may_hold_text
from unpress.vision.pictures.unread import OCR_IS_OFF, warn_of_unread

PREVIEW_SHARE: Final = 0.9  # of a metafile's words; if an embedded file gave as many, it only shows that file

# A picture, its file, and the places that show it with the same crop.
Loaded = tuple[EmbeddedPicture, bytes, list[Place]]


def read_embedded_pictures(content: Content, context: Context) -> None:
    options, pictures = context.options, context.pictures
    if not options.describe_images and not any(map(_is_large, pictures.values())):
        return
    places = [place for place in find_places(content.blocks, context.budget) if place.image in pictures]
    large = [place for place in places if _is_large(pictures[place.image])]
    if options.ocr == "off":
        warn_of_unread([(location, OCR_IS_OFF) for location in _unread_locations(large, context)], context)
    else:
        _read((each for each in _load(large, context) if file_may_hold_text(each[1])), content, context)
    if options.describe_images:
        sized = [(place, pictures[place.image].size) for place in places]
        figures = [place for place, size in sized if not all(size) or is_figure(*size)]
        _describe((each for each in _load(figures, context) if is_figure_file(each[1])), context)


def _is_large(picture: EmbeddedPicture) -> bool:
    """Also true if its size is unknown."""
    return not all(picture.size) or may_hold_text(*picture.size)


def _unread_locations(places: list[Place], context: Context) -> list[Location]:
    """One for each page, slide or sheet. Only a picture of unknown size is loaded, for its header."""
    found: dict[object, Location] = {}
    small: set[str] = set()
    for place in places:
        picture, location = context.pictures[place.image], place.location
        key = (location.page, location.slide, location.sheet)
        if key not in found and picture.name not in small:
            if all(picture.size) or file_may_hold_text(_bytes_of(picture)):
                found[key] = location
            else:
                small.add(picture.name)
    return list(found.values())


def _load(places: list[Place], context: Context) -> Iterator[Loaded]:
    """One at a time, so that the bytes of those that are not needed can go."""
    groups: dict[object, list[Place]] = {}
    for place in places:
        picture = context.pictures[place.image]
        groups.setdefault((picture.name, picture.crop), []).append(place)
    for group in groups.values():
        context.budget.check()
        picture = context.pictures[group[0].image]
        extracted = context.images.get(group[0].image.source)
        yield picture, extracted.data if extracted else _bytes_of(picture), group


def _bytes_of(picture: EmbeddedPicture) -> bytes:
    """Empty if the file is missing or damaged, so that no program could show it."""
    try:
        return picture.load()
    except DamagedFileError:
        return b""


def _read(loaded: Iterator[Loaded], content: Content, context: Context) -> None:
    first = next(loaded, None)
    if first is None:
        return
    from unpress.vision.metafiles.reading import read_metafile
    from unpress.vision.pictures.files import PictureFiles
    from unpress.vision.pictures.recognition import PictureReader

    @cache
    def attached_words() -> set[str]:
        attached = [block for block in content.blocks if block.locations and block.locations[0].part]
        return set(blocks_text(attached).split())

    has_text = any(block.type != FIGURE and block.text.strip() for block in content.blocks)
    letterhead = content.blocks[0] if has_text and content.blocks[0].type == FIGURE else None
    uses: list[tuple[int, Place]] = []
    with PictureFiles(context.budget) as files:
        reader = PictureReader(files, context)
        for picture, data, places in chain([first], loaded):
            crop = UNCROPPED if picture.is_crop_in_points else picture.crop
            metafile = read_metafile(data, crop, context.budget)
            number = files.add(picture, data if metafile is None else metafile.bitmap or data)
            if metafile is not None and not metafile.bitmap:
                words = {word for run in metafile.page.runs for word in run.text.split()}
                is_preview = bool(words) and len(words & attached_words()) >= PREVIEW_SHARE * len(words)
                reader.take(number, picture.size, None if is_preview else metafile)
            if not reader.judge(number, picture.size, places[0].block is letterhead):
                files.release(number)
            uses += [(number, place) for place in places]
        reader.read()
    texts = {place.image: reader.blocks_of(number, place.location, has_text) for number, place in uses}
    reader.warn()
    found = {image: blocks for image, blocks in texts.items() if blocks}
    content.blocks = with_texts(content.blocks, found, context.budget)


def _describe(loaded: Iterator[Loaded], context: Context) -> None:
    from unpress.vision.descriptions import describe_places
    from unpress.vision.pictures.files import PictureFiles

    with PictureFiles(context.budget) as files:
        numbered = [(files.add(picture, data), places) for picture, data, places in loaded]
        describe_places([(number, place) for number, places in numbered for place in places], files, context)
