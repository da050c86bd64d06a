"""The time and memory that the command takes on inputs just under the default limits, and well past them. Linux only.

For each shape of input, a search under scaled-down limits finds which limit it meets first, and at what size. The
timeout is lifted, so that the memory is what a faster machine would reach.
"""

import argparse
import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

from flood_shapes import SHAPES

import unpress

SEARCH_SCALE = 256
UNDER, PAST = 0.96, 1.5
STEP, MOST_STEPS = 0.88, 8
SCALED = re.compile("max_(.*_size|nodes|archive_entries|spreadsheet_cells)")


def scaled_limits(scale):
    defaults = asdict(unpress.Limits())
    return {name: value // scale for name, value in defaults.items() if SCALED.fullmatch(name)} | {
        "timeout": 3600
    }


def largest_count(shape, output_format):
    """Of the shape's unit that converts at the search's scale, to within one percent."""
    extension, build = SHAPES[shape]
    limits = unpress.Limits(**scaled_limits(SEARCH_SCALE))

    def fits(count):
        try:
            unpress.convert(build(count), file_name=f"a.{extension}", ocr="off", limits=limits).render(
                output_format
            )
        except unpress.LimitError:
            return False
        return True

    low, high = 1, 2
    while fits(high):
        low, high = high, 2 * high
    while high - low > max(1, low // 100):
        middle = (low + high) // 2
        low, high = (middle, high) if fits(middle) else (low, middle)
    return low


def write(shape, count, path):
    path.write_bytes(SHAPES[shape][1](count))


def apart(function, *arguments):
    """A child's peak starts from its parent's, so this process builds and converts nothing."""
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(function, arguments)


def run_command(shape, count, output_format, scale):
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in scaled_limits(scale).items()]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"a.{SHAPES[shape][0]}")
        apart(write, shape, int(count), path)
        size = path.stat().st_size / 2**20
        command = [
            sys.executable,
            "-m",
            "unpress",
            path,
            "-q",
            "--ocr=off",
            "--workers=1",
            "-f",
            output_format,
        ]
        with subprocess.Popen(
            command + flags, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        ) as process:
            said = process.stderr.read()
            _, status, usage = os.wait4(process.pid, 0)
    outcome = limit[1] if (limit := re.search(r"past the limit (\w+)", said)) else said.strip() or "converted"
    assert (status == 0) == (outcome == "converted"), f"status {status}"
    return (
        f"{size:6.1f} MiB in {usage.ru_utime + usage.ru_stime:5.1f} s {usage.ru_maxrss >> 10:5} MiB {outcome}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=list(SHAPES))
    parser.add_argument("--scale", type=int, default=1, help="divide the limits by this, for a quick look")
    parser.add_argument("--format", default="markdown")
    parser.add_argument("--under-only", action="store_true")
    arguments = parser.parse_args()
    for shape in arguments.shapes:
        most = apart(largest_count, shape, arguments.format) * SEARCH_SCALE / arguments.scale
        for step in range(
            MOST_STEPS
        ):  # a limit that is charged in batches is met sooner than the search says
            line = run_command(shape, UNDER * STEP**step * most, arguments.format, arguments.scale)
            if "max_" not in line:
                break
        if not arguments.under_only:
            line += " | " + run_command(shape, PAST * most, arguments.format, arguments.scale)
        print(f"{shape:18} {line}", flush=True)


if __name__ == "__main__":
    main()
