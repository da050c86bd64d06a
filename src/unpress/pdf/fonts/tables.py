"""The tables in data/, which scripts/make_font_tables.py generates. Each is read when it is first needed."""

import os
from functools import cache
from typing import Final, final

DATA: Final = "data"


@final
class Tables:
    """A line of tables.txt is a table's name and its words. Characters are written as UTF-16 in hexadecimal."""

    def __init__(self) -> None:
        with open(_data_path("tables.txt"), "rb") as file:
            lines = file.read().decode().split("\n")
        self.lines = {line[: line.find(" ")]: line for line in lines}
        self.lists: dict[str, list[str]] = {}
        self.maps: dict[str, dict[str, str]] = {}
        self.font_widths: dict[str, dict[str, int]] = {}
        # A character for each code, NUL for none
        self.encodings = {name: _characters(digits) for name, digits in self._pairs("encodings").items()}

    def glyph(self, name: str) -> str | None:
        return _characters(self._pairs("glyphs").get(name, "")) or None

    def dingbat(self, name: str) -> str | None:
        return _characters(self._pairs("dingbats").get(name, "")) or None

    def widths(self, font: str) -> dict[str, int]:
        """Of a standard font, by character."""
        if font not in self.font_widths:
            self.font_widths[font] = {
                _characters(key): int(width) for key, width in self._pairs(font).items()
            }
        return self.font_widths[font]

    def names(self, table: str) -> list[str]:
        """The standard strings of "cff", or the glyphs in the order of "mac"."""
        if table not in self.lists:
            self.lists[table] = self.lines[table].split()[1:]
        return self.lists[table]

    def _pairs(self, table: str) -> dict[str, str]:
        pairs = self.maps.get(table)
        if pairs is None:
            words = self.lines[table].split()
            pairs = self.maps[table] = {words[at]: words[at + 1] for at in range(1, len(words), 2)}
        return pairs


def _characters(digits: str) -> str:
    if len(digits) == 4:
        return chr(int(digits, 16))
    return bytes.fromhex(digits).decode("utf-16-be")


@cache
def font_tables() -> Tables:
    return Tables()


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
