"""Times unpress beside PDFium's bare text, pdf-inspector and liteparse on a folder of PDFs.

Each figure is the least CPU time of up to five runs in this process. Install the compiled wheel, and the peers
with `pip install pdf-inspector liteparse`; a peer that is missing is left out.
"""

import argparse
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean

import pypdfium2

import unpress

Engine = Callable[[Path], object]


def engines() -> dict[str, Engine]:
    found: dict[str, Engine] = {
        "unpress": lambda path: unpress.convert(path, ocr="off").markdown,
        "pdfium-text": lambda path: [
            page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)
        ],
    }
    if find_spec("pdf_inspector"):
        import pdf_inspector

        found["pdf-inspector"] = lambda path: pdf_inspector.process_pdf(str(path)).markdown
    if find_spec("liteparse"):
        import liteparse

        parser = liteparse.LiteParse(ocr_enabled=False, output_format="markdown", quiet=True)
        found["liteparse"] = lambda path: parser.parse(str(path)).text
    return found


def least_time(engine: Engine, path: Path) -> float:
    times: list[float] = []
    while len(times) < 5 and sum(times) < 1:
        start = time.process_time()
        engine(path)
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    paths = sorted(parser.parse_args().folder.rglob("*.pdf"))
    loaded = engines()
    print(f"{'milliseconds':36}", *(f"{name:>14}" for name in loaded))
    rows = []
    for path in paths:
        try:
            rows.append([least_time(engine, path) for engine in loaded.values()])
        except Exception as error:
            print(f"{path.name[:36]:36} left out: {error}")
        else:
            print(f"{path.name[:36]:36}", *(f"{seconds * 1000:14.1f}" for seconds in rows[-1]))
    if not rows:
        parser.error("no PDF there could be timed")
    ratios = [geometric_mean(row[index] / row[0] for row in rows) for index in range(len(loaded))]
    print(f"{'time over ours, geometric mean':36}", *(f"{ratio:14.2f}" for ratio in ratios))


if __name__ == "__main__":
    main()
