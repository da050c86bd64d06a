"""How the time and memory of layout grow with tenfold input, on documents of unusual shapes. Run it compiled.

The larger document outgrows the processor's caches, so even one pass over it (`one_line`) takes over ten times as long.
"""

import argparse
import gc
import sys
import time
import tracemalloc
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.pages import lay_out
from support.shapes import SHAPES, bookmarks_of


def seconds(name: str, count: int, copies: int) -> float:
    """Copies are laid out in turn and kept, so that both sizes take as much fresh memory."""
    documents = [SHAPES[name](count) for _ in range(copies)]
    bookmarks = bookmarks_of(documents[0])
    gc.collect()
    start = time.process_time()
    results = [lay_out(*sheets, bookmarks=bookmarks) for sheets in documents]
    return (time.process_time() - start) / len(results)


def mebibytes(name: str, count: int) -> float:
    sheets = SHAPES[name](count)
    bookmarks = bookmarks_of(sheets)
    tracemalloc.start()
    lay_out(*sheets, bookmarks=bookmarks)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=list(SHAPES))
    parser.add_argument("--count", type=int, default=10_000, help="runs in the smaller document")
    parser.add_argument("--repeat", type=int, default=3)
    arguments = parser.parse_args()
    small, large = arguments.count, 10 * arguments.count
    gc.disable()  # a conversion all but stops the collector
    for name in arguments.shapes:
        times = [(seconds(name, small, 10), seconds(name, large, 1)) for _ in range(arguments.repeat)]
        before, after = map(min, zip(*times))
        line = f"{name:32} {before:7.4f} -> {after:6.3f} s = {after / before:5.1f}x"
        before, after = mebibytes(name, small), mebibytes(name, large)
        print(f"{line}  {before:6.2f} -> {after:6.1f} MiB = {after / before:4.1f}x", flush=True)


if __name__ == "__main__":
    main()
