"""The tables in data/, which scripts/make_font_tables.py generates. Each is read when it is first needed."""

import os
from functools import cache
from typing import Final, final

DATA: Final = "data"


@final
class Tables:
    def __init__(self) -> None:
        import json

        with open(_data_path("tables.json"), "rb") as file:
            tables = json.load(file)
        self.encodings: dict[str, str] = tables["encodings"]  # a character for each code, NUL for none
        self.widths: dict[str, dict[str, int]] = tables["widths"]  # of the standard fonts, by character
        self.glyphs: dict[str, str] = tables["glyphs"]
        self.dingbats: dict[str, str] = tables["dingbats"]
        self.cff_strings: list[str] = tables["cff_strings"]
        self.mac_glyphs: list[str] = tables["mac_glyphs"]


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
