"""Tags the PDFs in some folders, and judges the results with PDFium, qpdf, veraPDF and a second conversion.

    python benchmarks/tagging.py FOLDER_OR_PDF... [--keep DIR] [--checks pixels,qpdf,verapdf,structure]

A file that lacks only descriptions or a title is tagged a second time with stand-ins for them, so that the
identifier is put to the test as well. The exit status is 1 if any file that carries it fails veraPDF.
"""

import argparse
import difflib
import json
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import pypdfium2

import unpress
from unpress.tagging.report import TagReport

CHECKS = ("pixels", "qpdf", "verapdf", "structure")
SCALE = 96 / 72
# The rules of veraPDF that each finding accounts for. Any finding that blocks accounts for 5-1, the identifier.
EXCUSES = {
    "missing_description": r"7\.3-1|7\.18\.1-[23]|7\.18\.5-2",
    "font_not_embedded": r"7\.21\.(3|4\.1-1|6|8).*",
    "font_defect": r"7\.21\.(3|4\.1|5|6|8).*",
    "unmapped_glyphs": r"7\.21\.[78].*",
}


@dataclass
class Result:
    source: Path
    output: Path
    report: TagReport
    seconds: float
    completed: Path | None = None  # the copy with stand-ins, or the output itself, if it has the identifier
    faults: dict[str, str] = field(default_factory=dict)


def tag(source: Path, output: Path, force: bool) -> Result:
    settings = {"language": "en", "force": force, "limits": unpress.Limits(timeout=3600)}
    start = time.process_time()
    report = unpress.tag(source, output, **settings)
    result = Result(source, output, report, time.process_time() - start, output if report.pdfua else None)
    blocking = {finding.code for finding in report.findings if finding.blocking}
    if blocking and blocking <= {"missing_description", "missing_title", "guessed_labels"}:
        result.completed = output.with_suffix(".completed.pdf")
        stand_ins = {each.id: each.description or "A stand-in" for each in report.descriptions}
        assert unpress.tag(
            source, result.completed, title="A stand-in", descriptions=stand_ins, **settings
        ).pdfua
    return result


def changed_pages(result: Result) -> str:
    changed = []
    with pypdfium2.PdfDocument(result.source) as before, pypdfium2.PdfDocument(result.output) as after:
        for number in range(len(before)):
            pages = (before[number], after[number])
            old, new = (bytes(page.render(scale=SCALE).buffer) for page in pages)
            if old != new:
                changed.append(f"{number + 1} ({sum(a != b for a, b in zip(old, new))} bytes)")
            for page in pages:
                page.close()
    return ", ".join(changed)


def new_complaints(result: Result) -> str:
    def complaints(path: Path) -> set[str]:
        lines = subprocess.run(["qpdf", "--check", path], capture_output=True, text=True).stderr.splitlines()
        return {re.sub(r"\d+", "N", line.rpartition(": ")[2]) for line in lines}

    found = complaints(result.output)
    return "; ".join(found - complaints(result.source) if found else ())


def outline(blocks: list[unpress.Block], depth: int = 0) -> list[str]:
    """The headings, list items and tables, with their levels and spans."""
    lines = []
    for block in blocks:
        if block.type == "heading":
            lines.append(f"heading {block.level} {block.text}")
        elif block.type == "list_item":
            lines.append(
                f"item {depth // 2} {block.label} {block.children[0].text[:40] if block.children else ''}"
            )
        elif block.grid is not None:
            cells = sorted(block.grid.cells.items())
            spans = [
                (at, cell.row_span, cell.col_span) for at, cell in cells if cell.row_span * cell.col_span > 1
            ]
            lines.append(f"table {block.grid.header_rows} {spans} {block.grid.rows}")
        lines += outline(block.children, depth + 1)
    return lines


def changed_structure(result: Result) -> str:
    settings = {"ocr": "off", "limits": unpress.Limits(timeout=3600)}
    before, after = (
        outline(unpress.convert(path, **settings).blocks) for path in (result.source, result.output)
    )
    changes = [line for line in difflib.unified_diff(before, after, n=0) if re.match(r"[-+]\w", line)]
    result.output.with_suffix(".diff").write_text("\n".join(changes), encoding="utf-8")
    lost = sum(line.startswith("-") for line in changes)
    return f"{lost} of {len(before)} lost, {len(changes) - lost} new" if changes else ""


def failed_rules(paths: list[Path]) -> dict[Path, set[str]]:
    command = ["verapdf", "--flavour", "ua1", "--format", "json", "--maxfailuresdisplayed", "1", *paths]
    failures = {}
    for job in json.loads(subprocess.run(command, capture_output=True).stdout)["report"]["jobs"]:
        results = job.get("validationResult")
        rules = (
            [f"{rule['clause']}-{rule['testNumber']}" for rule in results[0]["details"]["ruleSummaries"]]
            if results
            else ["unreadable"]
        )
        failures[Path(job["itemDetails"]["name"])] = set(rules)
    return failures


def validate(results: list[Result]) -> None:
    failures = failed_rules(
        sorted({path for each in results for path in (each.output, each.completed) if path})
    )
    for result in results:
        codes = {finding.code for finding in result.report.findings if finding.blocking}
        excused = "|".join(["5-1", *[EXCUSES[code] for code in codes & EXCUSES.keys()]]) if codes else ""
        rules = failures[result.output]
        result.faults["verapdf"] = " ".join(sorted(rule for rule in rules if not re.fullmatch(excused, rule)))
        result.faults["identifier"] = " ".join(sorted(failures[result.completed])) if result.completed else ""
        claims = {
            code
            for code in codes & EXCUSES.keys()
            if not any(re.fullmatch(EXCUSES[code], each) for each in rules)
        }
        result.faults["stricter than verapdf"] = " ".join(sorted(claims))


def measure(sources: list[Path], folder: Path, checks: list[str], force: bool) -> list[Result]:
    judges = {"pixels": changed_pages, "qpdf": new_complaints, "structure": changed_structure}
    results = []
    for source in sources:
        try:
            results.append(tag(source, folder / f"{source.parent.name}-{source.name}", force))
        except unpress.UnpressError as error:
            print(f"not tagged: {error}")
            continue
        results[-1].faults = {check: judges[check](results[-1]) for check in checks if check in judges}
    if "verapdf" in checks and results:
        validate(results)
    return results


def summarize(results: list[Result]) -> None:
    for result in results:
        for check, fault in result.faults.items():
            if fault:
                print(f"{result.source.name}: {check}: {fault:.200}")
    pages = sum(result.report.pages for result in results)
    growth = sum(each.output.stat().st_size for each in results) / sum(
        each.source.stat().st_size for each in results
    )
    milliseconds = 1000 * sum(result.seconds for result in results) / pages
    print(
        f"\n{len(results)} files, {pages} pages, {milliseconds:.1f} ms of CPU a page, {growth:.2f} times the size"
    )
    outright, completed = (
        sum(map(bool, each)) for each in zip(*[(r.report.pdfua, r.completed) for r in results])
    )
    print(f"identifier written: {outright}, and {completed - outright} more with descriptions and a title")
    for check in results[0].faults:
        print(f"{check}: {sum(bool(result.faults[check]) for result in results)} files with a fault")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("inputs", nargs="+", type=Path)
    parser.add_argument(
        "--keep", type=Path, help="a folder for the tagged files and their changes of structure"
    )
    parser.add_argument("--force", action="store_true", help="also tag files that are tagged or signed")
    parser.add_argument("--checks", default=",".join(CHECKS))
    arguments = parser.parse_args()
    sources = [
        pdf for path in arguments.inputs for pdf in (sorted(path.glob("*.pdf")) if path.is_dir() else [path])
    ]
    with tempfile.TemporaryDirectory() as scratch:
        results = measure(
            sources, (arguments.keep or Path(scratch)).resolve(), arguments.checks.split(","), arguments.force
        )
        if results:
            summarize(results)
    return int(not results or any(result.faults.get("identifier") for result in results))


if __name__ == "__main__":
    sys.exit(main())
