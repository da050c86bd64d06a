"""How CPU time and memory grow when one thing in a document is there ten times as often, or ten times as long.

These are the shapes that a careless reader would take quadratic time for. Name some to measure only those. The
exit status is 1 if any grows more than twelvefold. A shape that meets a limit is shown with that limit's name.
"""

import argparse
import gc
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import unpress

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from reader_shapes import SHAPES

SMALLEST_SECONDS = 0.01  # below this, fixed costs would hide the growth
LARGEST_COUNT = 1 << 18
MOST_GROWTH = 12
ATTEMPTS = 4  # other work on the machine only ever adds time
LIMITS = unpress.Limits(timeout=20)


def convert(name: str, data: bytes) -> None:
    options = {"keep_comments": True, "main_content": "article" in name}
    unpress.convert(data, file_name="a." + name.partition(":")[0], limits=LIMITS, **options)


def seconds(name: str, data: bytes) -> float:
    gc.collect()
    start = time.process_time()
    convert(name, data)
    return time.process_time() - start


def peak(name: str, data: bytes) -> int:
    tracemalloc.start()
    try:
        convert(name, data)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def measure(name: str, build: Callable[[int], bytes], with_memory: bool) -> tuple[str, float]:
    count = 32
    convert(name, build(count))
    while seconds(name, small := build(count)) < SMALLEST_SECONDS and count < LARGEST_COUNT:
        count *= 2
    large = build(10 * count)
    before = after = float("inf")
    for _ in range(ATTEMPTS):
        before, after = min(before, seconds(name, small)), min(after, seconds(name, large))
        if after <= MOST_GROWTH * before or after > 1:
            break
    memory = peak(name, large) / peak(name, small) if with_memory else 0.0
    line = f"{count:7,} -> {10 * count:9,}  {before:6.3f} -> {after:6.3f} s = {after / before:4.1f}x"
    return line + (f"  memory {memory:4.1f}x" if with_memory else ""), max(after / before, memory)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="parts of the names of shapes")
    parser.add_argument("--memory", action="store_true", help="also the peak of what Python allocates")
    arguments = parser.parse_args()
    worst = 0.0
    for name, build in SHAPES.items():
        if any(word in name for word in arguments.words or [""]):
            try:
                line, growth = measure(name, build, arguments.memory)
            except unpress.LimitError as error:
                line, growth = error.limit, float("inf") if error.limit == "timeout" else 0.0
            worst = max(worst, growth)
            print(f"{name:42} {line}{'  !' if growth > MOST_GROWTH else ''}", flush=True)
    return int(worst > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
