"""Generates src/unpress/pdf/fonts/data/. NOTICE credits the sources.

    python scripts/make_font_tables.py /usr/share/poppler/cMap

The argument is a folder of Adobe's CMap resources, as the package poppler-data installs them.
Glyph names come from fontTools; base encodings and the standard fonts' widths from ReportLab.
"""

import re
import sys
import zipfile
from pathlib import Path

from fontTools import agl, cffLib
from fontTools.ttLib.standardGlyphOrder import standardGlyphOrder
from reportlab.pdfbase import _fontdata

DATA = Path(__file__).parents[1] / "src/unpress/pdf/fonts/data"
ENCODINGS = ("Standard", "WinAnsi", "MacRoman", "MacExpert", "Symbol", "ZapfDingbats")
COLLECTIONS = ("Adobe-CNS1", "Adobe-GB1", "Adobe-Japan1", "Adobe-Korea1", "Adobe-KR")
# Encodings that a PDF can name, and each collection's map to Unicode.
WANTED = re.compile(r"(?!Adobe-|.*-UTF(8|32)-|UniHojo|Hojo)(.*-)?[HV]|Adobe-\w+-UCS2")
STATEMENT = re.compile(r"^(?:.* usecmap|/WMode .*|<.*|\d+ begin\w+|end\w+(?:range|char))$", re.M)


def glyph_names() -> dict[str, str]:
    return {name: "".join(map(chr, values)) for name, values in agl.LEGACY_AGL2UV.items()}


def character(name: str | None, is_dingbat: bool = False) -> str:
    return agl.toUnicode(name or "", is_dingbat)[:1] or "\0"


def digits(text: str) -> str:
    return text.encode("utf-16-be").hex()


def pairs(texts: dict[str, str]) -> list[str]:
    return [word for name, text in sorted(texts.items()) for word in (name, digits(text))]


def font_tables() -> dict[str, list[str]]:
    encodings = {
        name: "".join(
            character(glyph, name == "ZapfDingbats") for glyph in _fontdata.encodings[f"{name}Encoding"]
        )
        for name in ENCODINGS
    }
    widths = {
        font: {character(glyph, font == "ZapfDingbats"): width for glyph, width in table.items()}
        for font, table in _fontdata.widthsByFontGlyph.items()
        if not font.startswith("Courier") and "Oblique" not in font
    }
    return {
        "encodings": pairs(encodings),
        "glyphs": pairs(glyph_names()),
        "dingbats": pairs(
            {glyph: character(glyph, True) for glyph in _fontdata.widthsByFontGlyph["ZapfDingbats"]}
        ),
        "cff": cffLib.cffStandardStrings,
        "mac": standardGlyphOrder,
        **{
            font: [word for key, width in sorted(table.items()) for word in (digits(key), str(width))]
            for font, table in sorted(widths.items())
        },
    }


def write_cmaps(folder: Path) -> None:
    """Each CMap keeps its own syntax, without its comments and PostScript frame."""
    paths = [path for name in COLLECTIONS for path in sorted((folder / name).iterdir())]
    with zipfile.ZipFile(DATA / "cmaps.zip", "w") as archive:
        for path in paths:
            if WANTED.fullmatch(path.name):
                text = "\n".join(line.strip() for line in path.read_text("latin-1").splitlines())
                ordering = f"/Ordering ({path.parent.name.removeprefix('Adobe-')})"
                body = "\n".join([ordering, *STATEMENT.findall(text)]).replace("> ", ">")
                archive.writestr(zipfile.ZipInfo(path.name), body, zipfile.ZIP_DEFLATED, 9)


if __name__ == "__main__":
    lines = [" ".join([name, *words]) + "\n" for name, words in font_tables().items()]
    (DATA / "tables.txt").write_text("".join(lines), "ascii")
    write_cmaps(Path(sys.argv[1]))
