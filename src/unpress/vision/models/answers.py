"""A model's answer as blocks. It is as untrusted as the page: what breaks the format is a PageFailure."""

import json
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Any, Final

from unpress.model import blocks as types
from unpress.model.blocks import Block, Cell, Grid
from unpress.model.geometry import Box, Location
from unpress.model.inlines import IMAGE, MATH, Inline
from unpress.runtime.budget import Budget
from unpress.vision.models.latex_escapes import (
    repair_json,
    restore_commands,
    restore_inline_math,
    restore_math,
)
from unpress.vision.scheduling import PageFailure

LONGEST_ANSWER: Final = 2_000_000  # characters
MOST_CELLS: Final = 100_000
LONGEST_HEADER: Final = 200  # characters
DEEPEST_LIST: Final = 12
DEEPEST_HEADING: Final = 6

TEXT_TYPES: Final = {
    "title": types.HEADING,
    "heading": types.HEADING,
    "caption": types.CAPTION,
    "page_header": types.PAGE_HEADER,
    "page_footer": types.PAGE_FOOTER,
}
INLINE_MATH: Final = re.compile(r"\\\(((?:[^\\]|\\[^()])+)\\\)")
MATH_DELIMITERS: Final = (("$$", "$$"), ("\\[", "\\]"), ("\\(", "\\)"), ("$", "$"))
MARKER: Final = re.compile(r"(?:[•◦▪*-]|(\d{1,3}[.)]))\s+")
END_OF_REASONING: Final = "</think>"
SURROGATE: Final = re.compile("[\ud800-\udfff]")

AnswerElement = Mapping[str, Any]


def parse_elements(answer: object) -> list[AnswerElement]:
    """The elements of an answer. A code fence, a sentence or reasoning around the JSON is skipped."""
    if isinstance(answer, str):
        if len(answer) > LONGEST_ANSWER:
            raise PageFailure("the answer is too long")
        text = without_reasoning(answer)
        try:
            answer, _ = _first_object(text)
        except (ValueError, RecursionError):
            raise PageFailure("the answer is not valid JSON") from None
    return _mappings(answer.get("elements") if isinstance(answer, Mapping) else None, "elements")


def without_reasoning(answer: str) -> str:
    """What follows `</think>`. The opening tag may be missing, since some chat templates put it in the prompt."""
    before, tag, after = answer.partition(END_OF_REASONING)
    if not tag:
        return "" if answer.lstrip().startswith("<think>") else answer
    if "{" in before and not before.lstrip().startswith("<think>"):
        with suppress(ValueError, RecursionError):
            if END_OF_REASONING in _first_object(answer)[1]:  # the page itself shows the tag
                return answer
    return after


def _first_object(text: str) -> tuple[object, str]:
    """The first JSON object in the text, decoded and as its source."""
    source = repair_json(text[max(0, text.find("{")) :])
    decoded, end = json.JSONDecoder(strict=False).raw_decode(source)
    return decoded, source[:end]


@dataclass
class AnswerReader:
    """For the page of this `number` and size. `cells` counts those of its tables so far."""

    number: int
    width: float
    height: float
    budget: Budget
    cells: int = 0

    def blocks_of(self, elements: list[AnswerElement]) -> list[Block]:
        blocks = []
        for element in elements:
            self.budget.tick()
            box = self._box(element.get("bbox")) or (0.0, 0.0, self.width, self.height)
            block = self._block(element, Location(self.number, box))
            if block.text.strip() or block.type == types.FIGURE:
                block.locations = [Location(self.number, box)]
                blocks.append(block)
        return blocks

    def _block(self, element: AnswerElement, location: Location) -> Block:
        kind = element.get("type")
        if not isinstance(kind, str):
            raise PageFailure("the answer has an element with no type")
        kind = kind.lower()
        if kind == "table":
            return Block(types.TABLE, grid=self._grid(_mappings(element.get("cells"), "cells")))
        if kind == "list":
            return self._list(element, location, 1)
        if kind in ("figure", "image", "picture"):
            description = _text(element.get("text") or element.get("description"))
            return Block(types.FIGURE, [Inline(" ".join(description.split()), IMAGE)])
        if "text" not in element and "latex" not in element:
            raise PageFailure("the answer has an element with no text")
        text = _text(element.get("text") or element.get("latex"))
        if kind == "formula":
            return Block(types.FORMULA, [Inline(_bare_latex(restore_math(text)))], language="latex")
        if kind == "code":
            return Block(types.CODE_BLOCK, [Inline(text.strip("\n"))])
        block = Block(TEXT_TYPES.get(kind, types.PARAGRAPH), _inlines(text))
        if types.is_header_or_footer(block) and len(text) > LONGEST_HEADER:
            block.type = types.PARAGRAPH  # or Markdown would leave it out
        if block.type == types.HEADING:
            block.level = min(max(1, _whole(element, "level", 1, -1)), DEEPEST_HEADING)
        return block

    def _list(self, element: AnswerElement, location: Location, depth: int) -> Block:
        entries = element.get("items") or restore_inline_math(_text(element.get("text"))).splitlines()
        if not isinstance(entries, list) or depth > min(DEEPEST_LIST, self.budget.max_depth):
            raise PageFailure("the answer has a malformed list")
        items = []
        for count, entry in enumerate(entries, 1):
            self.budget.tick()
            item = entry if isinstance(entry, Mapping) else {"text": entry}
            text, label = _text(item.get("text")).strip(), _text(item.get("label")).strip()
            if not label and (marker := MARKER.match(text)):
                text, label = text[marker.end() :], marker[1] or ""
            if not any(map(str.isalnum, label)):
                label = f"{count}." if element.get("ordered") is True else ""
            children = [Block(types.PARAGRAPH, _inlines(text), locations=[location])]
            if item.get("items"):
                children.append(self._list(item, location, depth + 1))
            label += "." if label.isdecimal() else ""
            items.append(Block(types.LIST_ITEM, children=children, locations=[location], label=label))
        return Block(types.LIST, children=items, locations=[location])

    def _grid(self, cells: list[AnswerElement]) -> Grid:
        places = [_place_of(cell) for cell in cells]
        if not places:
            return Grid()
        first_row, first_column = min(place[0] for place in places), min(place[1] for place in places)
        height = max(row + span for row, _, span, _ in places) - first_row
        width = max(column + span for _, column, _, span in places) - first_column
        self.cells += height * width
        if self.cells > MOST_CELLS:
            raise PageFailure("the answer has a table that no page could hold")
        self.budget.charge_cells(height * width)
        grid = Grid([[""] * width for _ in range(height)])
        taken: set[tuple[int, int]] = set()
        for cell, (row, column, row_span, col_span) in zip(cells, places):
            self.budget.tick()
            row, column = row - first_row, column - first_column
            covered = set(product(range(row, row + row_span), range(column, column + col_span)))
            if not taken.isdisjoint(covered):
                raise PageFailure("the answer has table cells that overlap")
            taken |= covered
            content = Block(types.PARAGRAPH, _inlines(_text(cell.get("text"))))
            grid.rows[row][column] = content.text
            header = cell.get("header") is True
            grid.cells[row, column] = Cell(row_span, col_span, [content], header, self._box(cell.get("bbox")))
        grid.header_rows = _header_rows(grid)
        return grid

    def _box(self, given: object) -> Box | None:
        """A bbox that counts from the bottom left, as a Box from the top left, clipped to the page."""
        if given is None:
            return None
        if not isinstance(given, list | tuple) or len(given) != 4 or not all(map(_is_coordinate, given)):
            raise PageFailure("the answer has a bbox that is not four numbers")
        left, right = sorted(float(min(max(edge, 0), self.width)) for edge in given[0::2])
        bottom, top = sorted(float(min(max(edge, 0), self.height)) for edge in given[1::2])
        return (left, self.height - top, right, self.height - bottom)


def _place_of(cell: AnswerElement) -> tuple[int, int, int, int]:
    row_span, col_span = (_whole(cell, key, default=1, least=1) for key in ("row_span", "col_span"))
    return _whole(cell, "row"), _whole(cell, "col"), row_span, col_span


def _is_coordinate(value: object) -> bool:
    return isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))


def _header_rows(grid: Grid) -> int:
    """The leading rows whose cells are all marked as headers, or the first row if no cell is."""
    if not any(cell.header for cell in grid.cells.values()):
        return 1
    return min(
        (row for (row, column), cell in grid.cells.items() if not cell.header and grid.rows[row][column]),
        default=1,
    )


def _mappings(given: object, name: str) -> list[AnswerElement]:
    if not isinstance(given, list) or not all(isinstance(entry, Mapping) for entry in given):
        raise PageFailure(f"the answer has no list of {name}")
    return given


def _whole(element: AnswerElement, key: str, default: int | None = None, least: int = 0) -> int:
    value = element.get(key)
    value = default if value is None else value
    if not isinstance(value, int) or value < least:
        raise PageFailure(f"the answer has an invalid {key}")
    return int(value)


def _text(given: object) -> str:
    if given is not None and not isinstance(given, str | int | float):
        raise PageFailure("the answer has a text that is no string")
    return "" if given is None else restore_commands(SURROGATE.sub("\ufffd", str(given)))


def _inlines(text: str) -> list[Inline]:
    pieces = INLINE_MATH.split(" ".join(restore_inline_math(text).split()))
    return [
        Inline(piece.strip(), MATH) if index % 2 else Inline(piece)
        for index, piece in enumerate(pieces)
        if piece
    ]


def _bare_latex(text: str) -> str:
    text = text.strip()
    for opening, closing in MATH_DELIMITERS:
        if text.startswith(opening) and text.endswith(closing):
            return text[len(opening) : -len(closing)].strip()
    return text
