"""The fonts of one document. Each is read once, and fonts that look alike share a Typeface."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.model.page import Typeface
from unpress.pdf.fonts.cmap import CMap, predefined_cmap
from unpress.pdf.fonts.composite import CompositeDecoder, Metrics, read_encoding
from unpress.pdf.fonts.font import Font
from unpress.pdf.fonts.programs.reading import is_embedded
from unpress.pdf.fonts.simple import SimpleDecoder
from unpress.pdf.fonts.typeface import describe, plain_name
from unpress.pdf.syntax.objects import EMPTY, Dictionary, as_dictionary
from unpress.pdf.syntax.tokens import read_reference
from unpress.runtime.budget import BYTES_PER_NODE

USUAL_WIDTH: Final = 0.52  # of a glyph, in em
LEAST_PLAUSIBLE_WIDTH: Final = 0.2
MOST_PLAUSIBLE_WIDTH: Final = 1.4
# 宋体, 黑体, 楷体 and 仿宋 in GBK
CHINESE_FONTS: Final = ("\xcb\xce\xcc\xe5", "\xba\xda\xcc\xe5", "\xbf\xac\xcc\xe5", "\xb7\xc2\xcb\xce")
FIRST_HALF_WIDTH: Final = 814  # the CIDs of ASCII in Adobe-GB1
LAST_HALF_WIDTH: Final = 907
FONT_SIZE: Final = 4608  # bytes that an empty font's tables of glyphs and codes take


@final
class FontLibrary:
    def __init__(self) -> None:
        self.fonts: dict[int, Font] = {}
        self.numbered: dict[int, Font] = {}
        self.faces: dict[tuple[str, bool, bool, bool], Typeface] = {}

    def forget(self) -> None:
        self.fonts.clear()
        self.numbered.clear()

    def font_at(self, fonts: Dictionary, position: i64) -> Font:
        """The font whose entry stands at `position` in a dictionary of resources."""
        number, _ = read_reference(fonts.source.data, position)
        font = self.numbered.get(number)
        if font is None:
            font = self.font(as_dictionary(fonts.value_at(position)))
            if number >= 0:
                self.numbered[number] = font
        return font

    def font(self, dictionary: Dictionary) -> Font:
        """An empty dictionary gives the stand-in for a missing font."""
        font = self.fonts.get(dictionary.identity)
        if font is None:
            dictionary.source.store.weigh(FONT_SIZE // BYTES_PER_NODE)
            font = self._read(dictionary)
            font.is_missing = dictionary.is_empty()
            self.fonts[dictionary.identity] = font
        return font

    def _read(self, font: Dictionary) -> Font:
        if font.has("DescendantFonts"):
            return self._composite(font)
        if font.is_name("Subtype", "Type0") and not font.name("Encoding").endswith("Encoding"):
            return self._composite(font)
        is_chinese = font.name("BaseFont").startswith(CHINESE_FONTS) and not font.has("ToUnicode")
        if is_chinese and not is_embedded(font.child("FontDescriptor")):
            return self._chinese(font)
        return self._simple(font)

    def _chinese(self, font: Dictionary) -> Font:
        """A composite font for GBK text, which some producers declare as a simple font."""
        cmap = predefined_cmap("GBK-EUC-H") or CMap()
        metrics = Metrics(EMPTY, False)
        metrics.add(FIRST_HALF_WIDTH, LAST_HALF_WIDTH, 500.0)
        face = self._face(font, EMPTY, vec[float]())
        return Font(CompositeDecoder(font, EMPTY, EMPTY, face, cmap, metrics), cmap)

    def _simple(self, font: Dictionary) -> Font:
        descriptor = font.child("FontDescriptor")
        widths = font.numbers("Widths")
        decoder = SimpleDecoder(font, descriptor, self._face(font, descriptor, widths), widths)
        simple = Font(decoder, None, _type3_em(widths, decoder.unit) if decoder.is_type3 else 1.0)
        simple.direction = -1.0 if decoder.unit < 0.0 else 1.0
        return simple

    def _composite(self, font: Dictionary) -> Font:
        descendants = font.children("DescendantFonts")
        descendant = descendants[0] if descendants else EMPTY
        cmap = read_encoding(font)
        metrics = Metrics(descendant, cmap.vertical)
        named = descendant if descendant.has("BaseFont") else font
        descriptor = descendant.child("FontDescriptor")
        face = self._face(named, descriptor, metrics.advances)
        return Font(CompositeDecoder(font, descendant, descriptor, face, cmap, metrics), cmap)

    def _face(self, font: Dictionary, descriptor: Dictionary, widths: vec[float]) -> Typeface:
        face = describe(plain_name(font, descriptor), descriptor, widths)
        if not face.name:
            return face
        return self.faces.setdefault((face.name, face.bold, face.italic, face.monospace), face)


def _type3_em(widths: vec[float], unit: float) -> float:
    """The em of a Type 3 font, estimated from its widths if they are implausible. It may use any scale (9.6.4)."""
    total = 0.0
    count: i64 = 0
    for width in widths:
        if width != 0.0:
            total += abs(width * unit)
            count += 1
    if total == 0.0:
        return 1.0
    mean = total / float(count)
    return 1.0 if LEAST_PLAUSIBLE_WIDTH <= mean <= MOST_PLAUSIBLE_WIDTH else mean / USUAL_WIDTH
