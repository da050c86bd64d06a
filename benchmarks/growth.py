"""For each format, how time and memory grow when the input grows tenfold. POSIX only.

Each document is converted in a process of its own. Memory is the peak of what Python allocates, in a second run.
"""

import argparse
import multiprocessing
import sys
import time
import tracemalloc
from pathlib import Path

import unpress

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.samples import BUILDERS

SMALLEST_SECONDS = 0.03  # below this, fixed costs would hide the growth


def seconds(data: bytes, extension: str) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        unpress.convert(data, file_name=f"a.{extension}")
        times.append(time.process_time() - start)
    return min(times)


def mebibytes(data: bytes, extension: str) -> float:
    tracemalloc.start()
    unpress.convert(data, file_name=f"a.{extension}", limits=unpress.Limits(timeout=600))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def measure(extension: str) -> str:
    size = 8
    while seconds(small := BUILDERS[extension](size), extension) < SMALLEST_SECONDS:
        size *= 2
    large = BUILDERS[extension](10 * size)
    line = f"{extension:6} {len(small):>9,} -> {len(large):>10,} bytes"
    for figure, unit in ((seconds, "s"), (mebibytes, "MiB")):
        before, after = figure(small, extension), figure(large, extension)
        line += f"  {before:7.3f} -> {after:7.3f} {unit} = {after / before:4.1f}x"
    return line


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", default=list(BUILDERS))
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        for line in pool.imap(measure, parser.parse_args().formats):
            print(line, flush=True)
