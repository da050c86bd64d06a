"""OCR accuracy and speed on real pages turned into scans, and how many pages `--hybrid auto` sends.

    python benchmarks/scans.py CORPUS [--engines tesseract rapidocr] [--degrees 92] [--no-triage]

CORPUS has the folders long/ and samples/. Recall is of the words that pdftotext finds on the original page. Order is
the share of the shared words that stand in the same sequence as in unpress's reading of the original.
"""

import argparse
import io
import os
import re
import subprocess
import unicodedata
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path
from statistics import mean

import pypdfium2
from PIL.Image import Resampling

import unpress

DPI = 300
PAGES = {
    "latex-2col-acl": ((1, 2), "eng"),
    "latex-2col-moran": ((1, 2), "eng"),
    "latex-2col-tracemonkey": ((1, 2), "eng"),
    "texinfo-r-exts": ((19, 20), "eng"),
    "indesign-de-book-chapter": ((19, 20), "deu"),
}


def scan_of(path: Path, number: int, degrees: float) -> bytes:
    """A PDF that holds nothing but a picture of the page."""
    image = pypdfium2.PdfDocument(path)[number - 1].render(DPI / 72, grayscale=True).to_pil()
    image = image.rotate(degrees, Resampling.BICUBIC, expand=True, fillcolor=255)
    scan = io.BytesIO()
    image.save(scan, "PDF", resolution=DPI, quality=90)
    return scan.getvalue()


def words(text: str) -> list[str]:
    return re.findall(r"\w+", unicodedata.normalize("NFKC", text).lower())


def words_of(document: unpress.Document) -> list[str]:
    return words("\n".join(block.text for block in document.blocks))


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def measure_page(path: Path, number: int, degrees: float, **options: str) -> tuple[float, float, float]:
    pdftotext = ["pdftotext", "-f", str(number), "-l", str(number), str(path), "-"]
    truth = Counter(words(subprocess.run(pdftotext, capture_output=True, check=True, text=True).stdout))
    original = words_of(unpress.convert(path, pages=[number], ocr="off"))
    scan = scan_of(path, number, degrees)
    started = cpu_seconds()
    found = words_of(unpress.convert(scan, **options))
    seconds = cpu_seconds() - started
    in_order = sum(
        match.size for match in SequenceMatcher(None, original, found, False).get_matching_blocks()
    )
    recall = (truth & Counter(found)).total() / truth.total()
    return recall, in_order / (Counter(original) & Counter(found)).total(), seconds


def report_engine(corpus: Path, engine: str, degrees: float) -> None:
    rows = []
    for name, (numbers, language) in PAGES.items():
        for number in numbers:
            path = corpus / "long" / f"{name}.pdf"
            rows.append(measure_page(path, number, degrees, ocr_backend=engine, ocr_language=language))
            print(
                "{:10} {:26} {:2}  recall {:.3f}  order {:.3f}  {:5.1f} s".format(
                    engine, name, number, *rows[-1]
                )
            )
    print(
        "{:10} {:29}  recall {:.3f}  order {:.3f}  {:5.1f} s".format(engine, "mean", *map(mean, zip(*rows)))
    )
    chinese = unpress.convert(corpus / "samples" / "chinese_scan.pdf", ocr_backend=engine).markdown
    print(f"{engine:10} chinese_scan: {len(re.findall('[一-鿿]', chinese))} ideographs, {chinese[:12]!r}")


class Counting:
    """A backend that only notes which pages it is sent."""

    def __init__(self) -> None:
        self.pages: list[int] = []

    def answer(self, request):
        self.pages.append(request.page)
        return {"elements": [{"type": "paragraph", "text": request.text or "A scan."}]}


def count_sent(source: Path | bytes) -> tuple[int, int]:
    backend = Counting()
    limits = unpress.Limits(timeout=600)
    document = unpress.convert(source, hybrid="auto", backend=backend, ocr="off", limits=limits)
    return len(backend.pages), document.stats.pages


def report_triage(corpus: Path) -> None:
    scans = [
        scan_of(corpus / "long" / f"{name}.pdf", page, 0)
        for name, (pages, _) in PAGES.items()
        for page in pages
    ]
    for name, sources in (("scans", scans), ("long", sorted(corpus.glob("long/*.pdf")))):
        sent, total = map(sum, zip(*map(count_sent, sources)))
        print(f"hybrid auto sends {sent} of {total} pages of {name} ({sent / total:.1%})")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--engines", nargs="*", default=["tesseract", "rapidocr"])
    parser.add_argument("--degrees", type=float, default=0.0, help="turn each scan anticlockwise")
    parser.add_argument("--no-triage", action="store_true")
    arguments = parser.parse_args()
    for engine in arguments.engines:
        report_engine(arguments.corpus, engine, arguments.degrees)
    if not arguments.no_triage:
        report_triage(arguments.corpus)


if __name__ == "__main__":
    main()
