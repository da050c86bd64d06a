"""How much two threads overlap when they convert the same files. Only free-threaded Python can pass 1."""

import argparse
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import unpress


def seconds(documents: list[bytes], threads: int) -> float:
    start = time.perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        for _ in pool.map(lambda data: unpress.convert(data, ocr="off").markdown, documents):
            pass
    return time.perf_counter() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of PDFs")
    documents = [path.read_bytes() for path in sorted(parser.parse_args().folder.glob("*.pdf"))] * 2
    one, two = (min(seconds(documents, threads) for _ in range(2)) for threads in (1, 2))
    lock = "on" if getattr(sys, "_is_gil_enabled", lambda: True)() else "off"
    print(
        f"GIL {lock}: one thread {one:.2f} s, two threads {two:.2f} s, {one / two:.2f} times the throughput"
    )
