"""The tables in data/, which scripts/make_font_tables.py generates. Each is read when it is first needed."""

import os
from functools import cache
from typing import Final

DATA: Final = "data"


@cache
def _lines() -> dict[str, str]:
    """A line of tables.txt is a table's name and its words. Characters are written as UTF-16 in hexadecimal."""
    with open(_data_path("tables.txt"), "rb") as file:
        return {line[: line.find(" ")]: line for line in file.read().decode().split("\n")}


@cache
def _pairs(table: str) -> dict[str, str]:
    words = _lines()[table].split()
    return {words[at]: words[at + 1] for at in range(1, len(words), 2)}


def _characters(digits: str) -> str:
    if len(digits) == 4:
        return chr(int(digits, 16))
    return bytes.fromhex(digits).decode("utf-16-be")


def listed_text(table: str, name: str) -> str | None:
    """The text of a glyph's name in Adobe's list of "glyphs" or of "dingbats"."""
    return _characters(_pairs(table).get(name, "")) or None


@cache
def standard_names(table: str) -> list[str]:
    """The standard strings of "cff", or the glyphs in the order of "mac"."""
    return _lines()[table].split()[1:]


@cache
def encodings() -> dict[str, str]:
    """Each encoding has a character for each code, and NUL where it has none."""
    return {name: _characters(digits) for name, digits in _pairs("encodings").items()}


@cache
def font_widths(font: str) -> dict[str, int]:
    """The widths of a standard font, by character."""
    return {_characters(key): int(width) for key, width in _pairs(font).items()}


@cache
def predefined_cmap_names() -> frozenset[str]:
    import zipfile

    with zipfile.ZipFile(_data_path("cmaps.zip")) as archive:
        return frozenset(archive.namelist())


def predefined_cmap_source(name: str) -> bytes:
    import zipfile

    with zipfile.ZipFile(_data_path("cmaps.zip")) as archive:
        return archive.read(name)


def _data_path(name: str) -> str:
    from unpress.pdf import fonts

    return os.path.join(fonts.__path__[0], DATA, name)
