"""What a font program tells about its glyphs, for fonts whose dictionaries do not."""

from typing import final

from mypy_extensions import i64

from unpress.pdf.fonts.glyph_names import text_of_name


@final
class Program:
    """Any of the maps may be empty. Glyphs are known by their index in the program."""

    def __init__(self) -> None:
        self.code_names: dict[int, str] = {}
        self.code_glyphs: dict[int, int] = {}
        self.glyph_names: dict[int, str] = {}
        self.glyph_characters: dict[int, int] = {}
        self.cid_glyphs: dict[int, int] = {}

    def text_of_code(self, code: i64) -> str | None:
        return self.text_of_glyph(self.code_glyphs.get(code, -1))

    def find_glyph(self, name: str, code: i64, text: str) -> int:
        """The index of a simple font's glyph, by its name, else by its code, else by its character; or -1."""
        for glyph, own in self.glyph_names.items():
            if own == name:
                return glyph
        if code in self.code_glyphs:
            return self.code_glyphs[code]
        for glyph, character in self.glyph_characters.items():
            if chr(character) == text:
                return glyph
        return -1

    def text_of_glyph(self, glyph: int) -> str | None:
        if glyph in self.glyph_characters:
            return chr(self.glyph_characters[glyph])
        return text_of_name(self.glyph_names[glyph]) if glyph in self.glyph_names else None
