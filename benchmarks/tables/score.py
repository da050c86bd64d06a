"""Scores unpress on random typeset tables of known structure.

    python benchmarks/tables/score.py --count 120 --seed 0 reportlab pdflatex

`f1` is that of the pairs of neighbouring cells, as in the ICDAR 2013 competition, averaged over the tables.
`exact` is the share of tables with every text in its row and column.
"""

import argparse
import re
import tempfile
import unicodedata
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from producers import PRODUCERS
from specimens import Cell, Specimen, specimen

import unpress
from unpress.model.blocks import Grid


def bare(text: str) -> str:
    return re.sub(r"\W", "", unicodedata.normalize("NFKC", text))


def cells_of(grid: Grid) -> list[Cell]:
    return [
        Cell(row, column, grid.rows[row][column], cell.row_span, cell.col_span)
        for (row, column), cell in grid.cells.items()
    ]


def neighbours(cells: list[Cell]) -> Counter:
    lanes = defaultdict(list)
    for cell in sorted((cell for cell in cells if cell.text), key=lambda cell: (cell.row, cell.column)):
        for row in range(cell.row, cell.row + cell.row_span):
            lanes["right", row].append((cell.column, cell.row, bare(cell.text)))
        for column in range(cell.column, cell.column + cell.column_span):
            lanes["down", column].append((cell.row, cell.column, bare(cell.text)))
    pairs = {(way, a, b) for (way, _), lane in lanes.items() for a, b in pairwise(sorted(lane))}
    return Counter((way, a[2], b[2]) for way, a, b in pairs)


def judge(truth: Specimen, grids: list[Grid]) -> tuple[float, bool]:
    expected = neighbours(truth.cells)
    found = sum((neighbours(cells_of(grid)) for grid in grids), Counter())
    f1 = 2 * (expected & found).total() / (expected.total() + found.total())
    places = [
        {(cell.row, cell.column, bare(cell.text)) for cell in cells if cell.text}
        for cells in [truth.cells, *map(cells_of, grids)]
    ]
    return f1, places[1:] == places[:1]


def score(name: str, seeds: range, folder: Path, worst: int) -> None:
    specimens = [specimen(seed) for seed in seeds]
    folder = folder / f"{name}-{seeds.start}-{seeds.stop}"
    if not (folder / "tables.pdf").exists():
        folder.mkdir(parents=True, exist_ok=True)
        PRODUCERS[name](specimens, folder)
    document = unpress.convert(folder / "tables.pdf", page_breaks=True)
    if document.stats.pages != len(specimens):
        raise SystemExit(f"{name} set {len(specimens)} tables on {document.stats.pages} pages")
    grids = defaultdict(list)
    for block in document.blocks:
        if block.grid is not None:
            grids[block.locations[0].page].append(block.grid)
    results = [(*judge(table, grids[page]), page, table.ruling) for page, table in enumerate(specimens, 1)]
    by_ruling = defaultdict(list)
    for f1, _, _, ruling in results:
        by_ruling[ruling].append(f1)
    print(
        f"{name:16} f1 {fmean(result[0] for result in results):.3f}",
        f"exact {fmean(result[1] for result in results):.2f} ",
        *(f"{ruling} {fmean(scores):.3f}" for ruling, scores in by_ruling.items()),
    )
    for f1, _, page, ruling in sorted(results)[:worst]:
        print(f"  page {page} ({ruling}) {f1:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("producers", nargs="*", default=list(PRODUCERS), help=", ".join(PRODUCERS))
    parser.add_argument("--count", type=int, default=120)
    parser.add_argument("--seed", type=int, default=0, help="of the first table")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the PDFs here, and use them again")
    parser.add_argument("--worst", type=int, default=0, metavar="N", help="list the N worst pages")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.producers:
            score(name, range(args.seed, args.seed + args.count), args.keep or Path(scratch), args.worst)


if __name__ == "__main__":
    main()
