"""Converts seeded mutations of the given files, each under a cap on memory and time. POSIX only.

A finding is a crash, a hang, or any exception but a deliberate UnpressError. Its input is saved, and the status is 1.
With no files named, the seeds are the small documents that the tests build.
"""

import argparse
import faulthandler
import multiprocessing
import resource
import sys
import time
import traceback
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.exercise import exercise, mutant
from support.mutations import Mutator
from support.samples import all_samples

MEMORY = 2 << 30
HANG_SECONDS = 30  # several times the timeout that the conversion is given
SLOW_SECONDS = 3
IMAGES = (".png", ".jpg", ".jpeg", ".tif", ".tiff")
IMAGE_SHARE = 50  # an image gets this many times fewer cases, since each starts a process


def run_cases(name, data, cases, current, outcomes, findings):
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    faulthandler.enable()
    mutator = Mutator(data)
    counts = Counter()
    for case in cases:
        current.value = case
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        damaged = mutant(name, mutator, case)
        start = time.process_time()
        try:
            counts[exercise(name, damaged, thorough=case % 3 == 0)] += 1
        except Exception as error:
            counts["finding"] += 1
            cause = error.__cause__ or error
            place = traceback.extract_tb(cause.__traceback__)[-1]
            save(
                findings, name, mutator, case, f"{cause!r:.100} at {Path(place.filename).name}:{place.lineno}"
            )
        if time.process_time() - start > SLOW_SECONDS:
            save(findings, name, mutator, case, f"slow: {time.process_time() - start:.0f} s")
    outcomes.put(counts)


def save(findings, name, mutator, case, what):
    findings.mkdir(parents=True, exist_ok=True)
    (findings / f"{case}-{name}").write_bytes(mutant(name, mutator, case))
    print(f"{case}-{name}: {what}", flush=True)


def run_seed(name, data, cases, findings):
    """The cases run in a child, which is started again after the one that kills it."""
    forking = multiprocessing.get_context("fork")
    current, outcomes, counts = forking.Value("q", cases.start, lock=False), forking.SimpleQueue(), Counter()
    while True:
        child = forking.Process(target=run_cases, args=(name, data, cases, current, outcomes, findings))
        child.start()
        child.join()
        if child.exitcode == 0:
            return counts + outcomes.get()
        save(findings, name, Mutator(data), current.value, f"crash or hang, status {child.exitcode}")
        counts.update({"finding": 1, "before a crash": current.value - cases.start})
        cases = range(current.value + 1, cases.stop)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--each", type=int, default=1000, help="mutations of each seed")
    parser.add_argument("--start", type=int, default=0, help="the number of the first mutation")
    parser.add_argument("--findings", type=Path, default=Path("build/findings"))
    arguments = parser.parse_args()
    seeds = {path.name: path.read_bytes() for path in arguments.files} or all_samples()
    by_format, outcomes = Counter(), Counter()
    for name, data in seeds.items():
        if Path(name).suffix not in by_format:
            exercise(name, data, thorough=True)  # so that each child starts with the reader imported
        count = arguments.each // (IMAGE_SHARE if name.lower().endswith(IMAGES) else 1)
        counts = run_seed(name, data, range(arguments.start, arguments.start + count), arguments.findings)
        by_format[Path(name).suffix] += counts.total()
        outcomes += counts
    print(f"{outcomes.total()} files: {dict(by_format)}\n{dict(outcomes)}")
    return 1 if outcomes["finding"] else 0


if __name__ == "__main__":
    sys.exit(main())
