"""Cuts one text-showing instruction into several that draw each glyph at the same place.

PDFium sums advances in single precision from the start of each instruction, so a piece would round otherwise than
the whole did, and a glyph near a pixel's edge would cross it. Each later piece gets adjustments that make up for that.
"""

from ctypes import c_float
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Final

from unpress.tagging.content.shows import Show

EM: Final = 1000.0  # in the units of widths and adjustments
LARGEST_DRIFT: Final = 1.0  # a larger one comes of overflow, and not of rounding
DRIFT_DECIMALS: Final = 5


@dataclass
class _Step:
    """A glyph: the terms of its advance in single precision, and the adjustment after it."""

    code: bytes
    terms: tuple[float, ...]
    shift: float = 0.0


def cut(show: Show, starts: list[int]) -> list[bytes]:
    """One instruction for each of these first glyphs, which begin with 0."""
    lead, steps = _steps(show)
    size = _single(show.state.font_size)
    places = list(accumulate(steps, lambda pen, step: _advance(pen, step, size), initial=0.0))
    bounds = list(pairwise([*starts, len(steps)]))
    origin = places[bounds[0][1]]
    for start, end in bounds[1:]:
        origin += _align(steps[start:end], [place - origin for place in places[start + 1 : end + 1]], size)
    pieces = [_operands(steps[start:end]) for start, end in bounds]
    if show.operator in (b"'", b'"'):  # these also move to the next line, and the second sets the spacings
        first = b" ".join([*map(_written, show.numbers), pieces[0], show.operator])
    else:
        first = b"[%b%b]TJ" % (_written(lead) if lead else b"", pieces[0])
    return [first, *[b"[%b]TJ" % piece for piece in pieces[1:]]]


def _steps(show: Show) -> tuple[float, list[_Step]]:
    """The adjustment before the first glyph, and the glyphs."""
    state = show.state
    size = _single(-state.font_size if show.font.vertical else state.font_size)
    spacings = (_single(state.word_spacing), _single(state.character_spacing))
    lead = 0.0
    steps: list[_Step] = []
    for codes, shift in show.strings():
        for code, written in codes:
            units = round(show.font.glyph(code).width * EM, 3) // 1.0  # PDFium keeps whole widths
            width = _single(_single(units * size) / EM)
            steps.append(_Step(written, (width, *spacings) if written == b" " else (width, spacings[1])))
        if steps:
            steps[-1].shift += shift
        else:
            lead += shift
    return lead, steps


def _align(steps: list[_Step], ends: list[float], size: float) -> float:
    """Adjust each step to end where it did in the whole instruction. Returns the advance of the piece."""
    pen = 0.0
    for step, end in zip(steps, ends):
        drift = (_advance(pen, step, size) - end) * EM / size if size else 0.0
        if abs(drift) < LARGEST_DRIFT:
            step.shift += round(drift, DRIFT_DECIMALS)
        pen = _advance(pen, step, size)
    return pen


def _advance(pen: float, step: _Step, size: float) -> float:
    for term in step.terms:
        pen = _single(pen + term)
    return _single(pen - _single(_single(_single(step.shift) * size) / EM)) if step.shift else pen


def _single(number: float) -> float:
    return c_float(number).value


def _operands(steps: list[_Step]) -> bytes:
    parts = [
        step.code.hex().encode() + (b">%b<" % _written(step.shift) if step.shift else b"") for step in steps
    ]
    return (b"<%b>" % b"".join(parts)).removesuffix(b"<>")


def _written(number: float) -> bytes:
    """The number as PDF writes it, with no exponent."""
    return (b"%.9f" % number).rstrip(b"0").removesuffix(b".")
