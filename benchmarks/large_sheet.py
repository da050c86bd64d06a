"""Converts a sheet of 200,000 rows by 20 columns with the command, and reports its CPU time and peak memory.

The columns hold integers, decimals, percentages, currency, dates and text, and one in five is all different texts.
"""

import argparse
import random
import resource
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

COLUMNS = 20
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
OPENDOCUMENT = "urn:oasis:names:tc:opendocument:xmlns:"
CATEGORIES = 50
SMALL_PARTS = {
    "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{RELATIONSHIPS}">'
    '<sheets><sheet name="Data" r:id="sheet"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": '<Relationships><Relationship Id="sheet" Target="sheet.xml"/></Relationships>',
    "xl/styles.xml": f'<styleSheet xmlns="{MAIN}"><cellXfs><xf numFmtId="0"/>'
    '<xf numFmtId="10"/><xf numFmtId="4"/><xf numFmtId="14"/></cellXfs></styleSheet>',
}


def sheet_rows(count: int) -> Iterator[str]:
    generator = random.Random(1)
    for row in range(count):
        cells = []
        for column in range(COLUMNS):
            if column % 5 == 0:
                kind, value = 't="s"', str(CATEGORIES + row * 4 + column // 5)
            elif column % 10 == 1 or row == 0:
                kind, value = 't="s"', str(generator.randrange(CATEGORIES))
            elif column % 10 in (2, 6):
                kind, value = 's="0"', str(generator.randrange(10**6))
            elif column % 10 == 7:
                kind, value = 's="3"', str(generator.randrange(40000, 46000))
            else:
                kind, value = f's="{column % 3}"', str(round(generator.random() * 1000, 4))
            cells.append(f'<c r="{chr(65 + column)}{row + 1}" {kind}><v>{value}</v></c>')
        yield f'<row r="{row + 1}">{"".join(cells)}</row>'


def write_workbook(path: Path, rows: int) -> None:
    strings = (f"<si><t>Customer {number}</t></si>" for number in range(CATEGORIES + rows * 4))
    large_parts = {
        "xl/sheet.xml": (
            f'<worksheet xmlns="{MAIN}"><sheetData>',
            sheet_rows(rows),
            "</sheetData></worksheet>",
        ),
        "xl/sharedStrings.xml": (f'<sst xmlns="{MAIN}">', strings, "</sst>"),
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in SMALL_PARTS.items():
            archive.writestr(name, text)
        for name, (start, pieces, end) in large_parts.items():
            with archive.open(name, "w") as part:
                part.write(start.encode())
                part.writelines(piece.encode() for piece in pieces)
                part.write(end.encode())


def write_opendocument(path: Path, rows: int) -> None:
    """With the attributes that LibreOffice gives each cell."""
    generator = random.Random(1)
    prefixes = "".join(f' xmlns:{name}="{OPENDOCUMENT}{name}:1.0"' for name in ("office", "table", "text"))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet", zipfile.ZIP_STORED)
        with archive.open("content.xml", "w") as part:
            part.write(f"<office:document-content{prefixes}><office:body><office:spreadsheet>".encode())
            part.write(b'<table:table table:name="Data">')
            for row in range(rows):
                cells = []
                for column in range(COLUMNS):
                    if column % 5 == 0 or row == 0:
                        kind, value, text = "string", "", f"Customer {row * 4 + column // 5}"
                    else:
                        text = str(round(generator.random() * 1000, 4))
                        kind, value = "float", f' office:value="{text}"'
                    cells.append(
                        f'<table:table-cell office:value-type="{kind}"{value} calcext:value-type="{kind}">'
                        f"<text:p>{text}</text:p></table:table-cell>"
                    )
                part.write(f"<table:table-row>{''.join(cells)}</table:table-row>".encode())
            part.write(b"</table:table></office:spreadsheet></office:body></office:document-content>")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    parser.add_argument("--format", choices=("xlsx", "ods"), default="xlsx")
    arguments = parser.parse_args()
    rows = arguments.rows
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, f"large.{arguments.format}"), Path(folder, "large.md")
        (write_workbook if arguments.format == "xlsx" else write_opendocument)(source, rows)
        subprocess.run([sys.executable, "-m", "unpress", source, "-o", output], check=True)
        with output.open(encoding="utf-8") as lines:
            found = sum(line.startswith("| Customer") for line in lines)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    mebibytes = usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
    print(
        f"{found:,} of {rows:,} rows, {usage.ru_utime + usage.ru_stime:.1f} s of CPU, {mebibytes:.0f} MiB at the peak"
    )
    sys.exit(found != rows)


if __name__ == "__main__":
    main()
