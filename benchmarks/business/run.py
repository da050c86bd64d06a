"""Makes business documents of known structure, prints them to PDF, and scores how unpress reads them.

    uv run --with python-docx,python-pptx,openpyxl benchmarks/business/run.py make build/business --seed 1
    uv run benchmarks/business/run.py score build/business --worst 10

`make` needs Chromium, LibreOffice, and the Liberation, Carlito and Caladea fonts, without which sheets overflow their
pages. Each PDF has the parts that it was made from in a JSON file beside it.
"""

import argparse
import json
from dataclasses import asdict
from pathlib import Path
from statistics import fmean

from documents import KINDS, make_document
from producers import WRITERS, print_to_pdf
from scoring import scores

import unpress

FORMATS = {"slides": ("html", "pptx"), "statement": ("html", "docx", "xlsx")}  # the others are HTML and DOCX


def make(folder: Path, seed: int, each: int) -> None:
    """Every third document is tagged."""
    folder.mkdir(parents=True, exist_ok=True)
    sources: dict[bool, list[Path]] = {False: [], True: []}
    plan = [(kind, format) for kind in KINDS for format in FORMATS.get(kind, ("html", "docx"))]
    for index, (kind, format) in enumerate(plan):
        for number in range(each):
            document = make_document(kind, (seed * 100 + index) * 1000 + number)
            tagged = number % 3 == 2
            source = folder / f"{kind}-{format}-{number}{'-tagged' * tagged}.{format}"
            WRITERS[format](document, source)
            source.with_suffix(".json").write_text(json.dumps(asdict(document)), "utf-8")
            sources[tagged].append(source)
    for tagged, files in sources.items():
        if files:
            print_to_pdf(files, tagged)


def score(folder: Path, only: str, worst: int) -> None:
    results = {
        pdf.stem: scores(
            json.loads(pdf.with_suffix(".json").read_bytes()), unpress.convert(pdf, ocr="off").markdown
        )
        for pdf in sorted(folder.glob(f"{only}.pdf"))
    }
    groups = [
        (name, [row]) for name, row in sorted(results.items(), key=lambda entry: entry[1]["overall"])[:worst]
    ]
    groups += [(kind, [row for name, row in results.items() if name.startswith(kind)]) for kind in KINDS]
    for name, rows in [*groups, ("all", list(results.values()))]:
        keys = dict.fromkeys(key for row in rows for key in row)
        print(
            f"{name:26}",
            *(f"{key} {fmean(row[key] for row in rows if key in row):.3f}" for key in keys),
            sep="  ",
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("command", choices=("make", "score"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--each", type=int, default=9, help="documents of each kind and format")
    parser.add_argument("--only", default="*", metavar="GLOB")
    parser.add_argument("--worst", type=int, default=0, metavar="N")
    args = parser.parse_args()
    if args.command == "make":
        make(args.folder, args.seed, args.each)
    else:
        score(args.folder, args.only, args.worst)


if __name__ == "__main__":
    main()
