"""The reading order that a page's tags give, if it is believable."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.page.distances import LINE_PITCH
from unpress.layout.page.regions import Region
from unpress.layout.page.sorting import sort_by
from unpress.layout.page.tags import block_element, holds_blocks, list_item
from unpress.model.page import Tag

REGIONS_PER_BACKWARD_STEP: Final = 10  # a note or a float is tagged where it is cited
MOST_UNTAGGED_REGIONS: Final = 32
FOOTER_DEPTH: Final = 0.9  # of the page's height
SIDEWAYS_COST: Final = 0.2  # of its height, for a region that is above but in another column
FURTHEST_RISE: Final = 32  # regions


def in_tag_order(regions: list[Region], height: float) -> list[Region] | None:
    """The regions as the tags order them, or None if that often goes back up a column."""
    tagged: list[Region] = []
    keys: list[float] = []
    others: list[Region] = []
    for region in regions:
        tag = _tag_of(region)
        if tag is None:
            others.append(region)
        else:
            tagged.append(region)
            keys.append(float(tag.order))
    if not tagged or len(others) > MOST_UNTAGGED_REGIONS:
        return None
    ordered = sort_by(tagged, vec[float](keys))  # the pieces of one element stay as they were drawn
    stacks = [region for region in ordered if region.block is None]
    backward: i64 = 0
    for index in range(1, i64(len(stacks))):
        before = stacks[index - 1]
        region = stacks[index]
        if (
            region.top < before.bottom - LINE_PITCH * before.size
            and region.left < before.right
            and region.top < before.top
        ):
            backward += 1
    if REGIONS_PER_BACKWARD_STEP * backward > len(stacks):
        return None
    ordered = _with_floats_raised(ordered)
    for region in sort_by(others, vec[float]([other.top for other in others])):
        ordered.insert(_place(ordered, region, height), region)
    return ordered


def _with_floats_raised(ordered: list[Region]) -> list[Region]:
    """A float goes before the text below it. Excel tags a logo after the sheet that it stands above."""
    raised: list[Region] = []
    for region in ordered:
        place: i64 = len(raised)
        if region.block is not None:
            first: i64 = max(0, place - FURTHEST_RISE)
            while place > first and _lies_above(region, raised[place - 1]):
                place -= 1
        raised.insert(place, region)
    return raised


def _lies_above(region: Region, other: Region) -> bool:
    return region.bottom <= other.top and region.left < other.right and region.right > other.left


def _tag_of(region: Region) -> Tag | None:
    """The tag that gives a region its place. LibreOffice tags a floating picture outside the document, so none does."""
    if region.tag is not None:
        return None if region.tag.parent is None and region.tag.role == "Figure" else region.tag
    if not region.lines:
        return None
    tag = region.lines[0].main.tag
    element = block_element(tag)
    return tag if holds_blocks(element) else element


def _is_in_list(region: Region) -> bool:
    return list_item(_tag_of(region)) is not None


def _place(ordered: list[Region], region: Region, height: float) -> i64:
    """The index for a region without a tag: after the nearest region above it, but not within a list."""
    if region.top > FOOTER_DEPTH * height:
        return len(ordered)
    place: i64 = 0
    nearest = -height
    for index in range(i64(len(ordered))):
        other = ordered[index]
        overlaps = other.left < region.right and other.right > region.left
        closeness = other.top if overlaps else other.top - SIDEWAYS_COST * height
        if other.top <= region.top and closeness >= nearest:
            place = index + 1
            nearest = closeness
    while 0 < place < len(ordered) and _is_in_list(ordered[place - 1]) and _is_in_list(ordered[place]):
        place += 1
    return place
