"""CPU time of the table finder on pages built to be slow, at two sizes. Run it compiled."""

import math
import time
from collections.abc import Callable

from librt.vecs import vec

from unpress.layout.tables.finder import find_tables
from unpress.model.budget import Budget
from unpress.model.interpreter import rare_collections
from unpress.model.limits import Limits
from unpress.model.page import DRAWING, FILL, LINE, Run, Shape, Typeface

FACE = Typeface()
Drawing = tuple[list[Run], list[Shape]]


def run(text: str, left: float, baseline: float) -> Run:
    edges = []
    for word in text.split():
        edges += [float(left), left + 5.0 * len(word)]
        left = edges[-1] + 3
    return Run(text, vec[float](edges), float(baseline), 10.0, FACE)


def shape(kind: int, *box: float) -> Shape:
    return Shape(kind, *map(float, box))


def cells(count: int, columns: int) -> list[Run]:
    return [
        run(str(i) if i % columns else "Name", 50 * (i % columns) + 4, 14 * (i // columns) + 10)
        for i in range(count)
    ]


def boxes(count: int, columns: int, kind: int, inset: float) -> list[Shape]:
    corners = [(50 * (i % columns), 14 * (i // columns)) for i in range(count)]
    if kind == LINE:
        return [shape(LINE, x, y, x + dx, y + dy) for x, y in corners for dx, dy in ((50, 0), (0, 14))]
    return [shape(kind, x + inset, y + inset, x + 50 - inset, y + 14 - inset) for x, y in corners]


def small_tables(count: int) -> Drawing:
    runs = [
        run(text, 60 * (i % 2), 12 * (i // 2) + 60 * (i // 6))
        for i, text in enumerate(["Ab", "99999"] * (count // 2))
    ]
    return runs, [shape(DRAWING, -50, i, -40, i + 9) for i in range(count)]


def paragraphs(count: int) -> Drawing:
    text = "some words of a line in a column of prose"
    return [run(text, 250 * (i % 50), 12 * (i // 50)) for i in range(count)], []


PAGES: dict[str, Callable[[int], Drawing]] = {
    "tall": lambda n: (cells(n, 4), []),
    "wide": lambda n: (cells(n, n // 4), []),
    "square grid": lambda n: (cells(n, math.isqrt(n)), boxes(n, math.isqrt(n), LINE, 0)),
    "tall grid": lambda n: (cells(n, 40), boxes(n, 40, LINE, 0)),
    "wide grid": lambda n: (cells(n, n // 40), boxes(n, n // 40, LINE, 0)),
    "shaded": lambda n: (cells(n, 100), boxes(n, 100, FILL, 0.5)),
    "one spot": lambda n: (
        [run("12", 50 * (i % 2), 12 * (i % 3)) for i in range(n)],
        [shape(FILL, 0, 0, 90, 40)] * n,
    ),
    "stairs": lambda n: ([run("12", 3 * i + 60 * (i % 2), 12 * (i // 2)) for i in range(n)], []),
    "rules of all lengths": lambda n: (
        cells(n, 4),
        [shape(LINE, 0, 28 * i, 200 + 5 * (i % 99), 28 * i) for i in range(n // 40)],
    ),
    "small tables": small_tables,
    "columns of prose": paragraphs,
}


def seconds(runs: list[Run], shapes: list[Shape]) -> float:
    for order, each in enumerate(runs):
        each.order = order
    start = time.process_time()
    with rare_collections():
        find_tables(runs, shapes, Budget(Limits()))
    return time.process_time() - start


if __name__ == "__main__":
    for name, build in PAGES.items():
        small, large = (seconds(*build(count)) for count in (10_000, 100_000))
        print(
            f"{name:22} 10,000 runs {small:6.3f} s   100,000 runs {large:6.3f} s   x{large / small:.0f}",
            flush=True,
        )
