"""The figures of batches. Linux only. Run it with the compiled wheel, and the first two on two idle cores.

python benchmarks/batches.py folder FOLDER...   throughput on one core and on two
python benchmarks/batches.py long-pdf FILE      the same for one PDF of 2,000 pages, made by repeating FILE
python benchmarks/batches.py memory FOLDER...   memory in the course of 10,000 files, copied from the small ones
python benchmarks/batches.py resume FOLDER...   runs killed with SIGKILL, against an unbroken one

The status is 1 if the target is missed.
"""

import argparse
import hashlib
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import psutil

RECORDS = "_unpress.jsonl"
PAGES = 2000
FILES = 10_000
SMALL_FILE = 20_000  # bytes
KILLS = 5
MIB = 1 << 20


def start(*words, cores=2):
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    return subprocess.Popen(
        [sys.executable, "-m", "unpress", "--quiet", "--ocr", "off", *map(str, words)],
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )


def timed(*words, cores=2):
    started = time.perf_counter()
    start(*words, cores=cores).wait()
    return time.perf_counter() - started


def digests(folder):
    return {
        path.relative_to(folder): path.is_file() and hashlib.sha256(path.read_bytes()).digest()
        for path in folder.rglob("*")
    }


def speedup(inputs, output_name, work, rounds):
    """The best whole-command times on one core and on two, which must write the same bytes."""
    if len(os.sched_getaffinity(0)) < 2:
        sys.exit("this needs two cores")
    seconds = {1: [], 2: []}
    for _ in range(rounds):
        for cores, times in seconds.items():
            shutil.rmtree(work / str(cores), ignore_errors=True)
            times.append(timed(*inputs, "-o", work / str(cores) / output_name, cores=cores))
    if not digests(work / "1") or digests(work / "1") != digests(work / "2"):
        sys.exit("the outputs differ, or there are none")
    return min(seconds[1]), min(seconds[2])


def folder(inputs, work, rounds):
    one, two = speedup(inputs, "out", work, rounds)
    records = map(json.loads, (work / "1" / "out" / RECORDS).read_bytes().splitlines())
    sizes = [os.path.getsize(record["source"]) for record in records if record["status"] == "converted"]
    print(f"{len(sizes)} documents, {sum(sizes) / MIB:.0f} MiB")
    print(
        f"one core {len(sizes) / one:.1f} a second, two cores {len(sizes) / two:.1f}: {one / two:.2f} times"
    )
    print(f"a million such documents: {1e6 * 2 * two / len(sizes) / 3600:.1f} core-hours")
    return one / two >= 1.7


def long_pdf(inputs, work, rounds):
    import pikepdf

    with pikepdf.open(inputs[0]) as pdf:
        pdf.pages.extend(list(islice(cycle(pdf.pages), len(pdf.pages), PAGES)))
        pdf.save(work / "long.pdf")
    one, two = speedup([work / "long.pdf"], "long.md", work, rounds)
    print(f"{PAGES} pages: one core {one:.2f} s, two cores {two:.2f} s: {one / two:.2f} times")
    return one / two >= 1.4


def memory(inputs, work, _):
    """The files repeat, so each fifth of the run has the same work, and growth would be a leak."""
    files = sorted(path for root in inputs for path in root.rglob("*") if path.is_file())
    small = [path for path in files if path.stat().st_size <= SMALL_FILE][: FILES // 10]
    (work / "in").mkdir()
    for number, path in enumerate(islice(cycle(small), FILES)):
        shutil.copyfile(path, work / "in" / f"{number:05}-{path.name}")
    peaks = [[0, 0] for _ in range(5)]
    process = start(work / "in", "-o", work / "out")
    while process.poll() is None:
        time.sleep(0.1)
        try:
            done = (work / "out" / RECORDS).read_bytes().count(b"\n")
            parent = psutil.Process(process.pid)
            sizes = parent.memory_info().rss, sum(child.memory_info().rss for child in parent.children())
        except (OSError, psutil.Error):  # it has not begun, or has just ended
            continue
        if done < FILES:
            peaks[done * 5 // FILES] = list(map(max, peaks[done * 5 // FILES], sizes))
    for fifth, (own, workers) in enumerate(peaks, 1):
        print(
            f"to file {fifth * FILES // 5:6,}: command {own / MIB:.0f} MiB, workers {workers / MIB:.0f} MiB"
        )
    return 0 < sum(peaks[-1]) <= 1.1 * sum(peaks[1])


def resume(inputs, work, _):
    chance = random.Random(0)
    all_same = True
    for name, flags in (("files", []), ("shards", ["--shards", "parquet", "--shard-size", "10"])):
        unbroken, broken = work / name / "unbroken", work / name / "broken"
        seconds = timed(*inputs, "-o", unbroken, *flags)
        kills = 0
        for _ in range(KILLS):
            process = start(*inputs, "-o", broken, *flags)
            time.sleep(chance.uniform(0.1, 0.25) * seconds)
            process.kill()
            kills += process.wait() < -1
        timed(*inputs, "-o", broken, *flags)
        same = digests(unbroken) == digests(broken)
        print(
            f"{name}: {len(digests(unbroken))} paths, {'the same' if same else 'DIFFERENT'} after {kills} kills"
        )
        all_same &= same and kills > 0
    return all_same


def main():
    figures = {"folder": folder, "long-pdf": long_pdf, "memory": memory, "resume": resume}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("figure", choices=figures)
    parser.add_argument("inputs", nargs="+", type=Path)
    parser.add_argument("--rounds", type=int, default=3, help="timings to take the best of")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        met = figures[arguments.figure](arguments.inputs, Path(work), arguments.rounds)
    print("target met" if met else "target MISSED")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
