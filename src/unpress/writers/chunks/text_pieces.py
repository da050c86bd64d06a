"""Where text may be cut: after sentences, failing that after words, failing that between characters."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Final

from unpress.model.inlines import IMAGE, MATH, NOTE, Inline

ATOMS: Final = IMAGE | MATH | NOTE
# Chinese and Japanese put no space after their stops, and none between words.
SENTENCE_END: Final = re.compile(r"(?<=[.!?…؟।])[\"'”’)\]]{0,3}\s+|[。！？][」』）”]{0,3}\s*|\n+")
WORD_END: Final = re.compile(r"\s+|[、，；：]")
LINE_END: Final = re.compile(r"\n+")
CHARACTER_END: Final = re.compile(r"(?s).[\u0300-\u036f\u3099\u309a\ufe00-\ufe0f]{0,2}")


def cut_after(boundary: re.Pattern[str], inlines: list[Inline]) -> Iterator[list[Inline]]:
    piece: list[Inline] = []
    for inline in inlines:
        if inline.style & ATOMS:
            piece.append(inline)
            continue
        start = 0
        for match in boundary.finditer(inline.text):
            yield [*piece, Inline(inline.text[start : match.end()], inline.style, inline.link)]
            piece, start = [], match.end()
        if start < len(inline.text):
            piece.append(Inline(inline.text[start:], inline.style, inline.link))
    if piece:
        yield piece


def rejoin(pieces: list[list[Inline]]) -> list[Inline]:
    inlines: list[Inline] = []
    for (style, link), alike in groupby(
        (each for piece in pieces for each in piece), lambda i: (i.style, i.link)
    ):
        group = list(alike)
        inlines.extend(
            group if style & ATOMS else [Inline("".join(each.text for each in group), style, link)]
        )
    return inlines


def spelled_out(inlines: list[Inline]) -> list[Inline]:
    """The text, with its targets beside it, for a link or image that is longer than a chunk."""
    words = [
        f"{inline.text} {inline.link or inline.source}" if inline.link or inline.source else inline.text
        for inline in inlines
    ]
    return [Inline("".join(words))]
