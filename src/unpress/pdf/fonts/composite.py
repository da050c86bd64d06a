"""Type 0 fonts, whose codes lead through a CMap to CIDs (9.7).

A code's text comes from the first of these that knows: /ToUnicode, a code that is Unicode itself, the CID's
place in one of Adobe's collections, the font program, and the order of glyphs that Windows' core fonts share.
"""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from unpress.model.geometry import Box
from unpress.model.math.alphabets import styled
from unpress.model.page import Typeface
from unpress.model.symbol_fonts import has_private_codes
from unpress.pdf.fonts.cmap import CMap, embedded_cmap, predefined_cmap, stand_in_cmap, text_weight
from unpress.pdf.fonts.code_table import MISSING, CodeTable
from unpress.pdf.fonts.font import Decoder
from unpress.pdf.fonts.glyph import is_usable
from unpress.pdf.fonts.glyph_order import ASCII_OFFSET, WIDEST_NARROW_LETTER, text_in_usual_order, widths_fit
from unpress.pdf.fonts.math.cambria import cambria_text
from unpress.pdf.fonts.math.publishers import MT_EXTRA, false_map_of
from unpress.pdf.fonts.programs.binary import read_short
from unpress.pdf.fonts.symbols import private_text, symbol_family, symbol_text, usable_text
from unpress.pdf.syntax.filters import decode
from unpress.pdf.syntax.objects import Dictionary, as_number
from unpress.pdf.syntax.tokens import SPACE
from unpress.runtime.budget import BYTES_PER_NODE

COLLECTIONS: Final = ("Japan1", "GB1", "CNS1", "Korea1", "KR")
EM: Final = 1000.0
ASCII_CODES: Final = 128
LAST_CID: Final = 0xFFFF
CORE_FONTS: Final = tuple("arial timesnewroman couriernew verdana tahoma georgia trebuchet".split())


@final
class Metrics:
    """The advances of a /W or /W2 array (9.7.4.3), in thousandths of an em."""

    def __init__(self, font: Dictionary, vertical: bool) -> None:
        self.budget = font.source.store.budget
        self.slots = CodeTable()
        self.advances = vec[float]()
        defaults = font.numbers("DW2")
        downward = -defaults[1] if len(defaults) == 2 else EM
        self.default = downward if vertical else font.number("DW", EM)
        self._read(font, vertical)
        font.source.store.weigh(self.slots.weight())

    def _read(self, font: Dictionary, vertical: bool) -> None:
        items = font.array("W2" if vertical else "W")
        stride: i64 = 3 if vertical else 1
        sign = -1.0 if vertical else 1.0
        index: i64 = 0
        while index + 1 < len(items):
            self.budget.tick()
            first: i64 = int(as_number(items[index], -1.0))
            second = items[index + 1]
            if isinstance(second, list):
                for at in range(0, min(len(second), stride * (LAST_CID + 1 - first)), stride):
                    self.add(first, first, sign * as_number(font.source.store.resolve(second[at]), 0.0))
                    first += 1
                index += 2
            else:
                if index + 2 < len(items):
                    self.add(first, int(as_number(second, -1.0)), sign * as_number(items[index + 2], 0.0))
                index += 2 + stride

    def add(self, first: i64, last: i64, advance: float) -> None:
        self.budget.tick()
        self.slots.put_range(first, min(last, LAST_CID), len(self.advances), 0)
        self.advances = append(self.advances, advance)

    def stated(self, cid: i64, default: float) -> float:
        slot = self.slots.search(cid, self.budget)
        return default if slot == MISSING else self.advances[slot]


def read_encoding(font: Dictionary) -> CMap:
    encoding = font.get("Encoding")
    if isinstance(encoding, Dictionary):
        cmap = embedded_cmap(encoding)
        if len(cmap.code_spaces):
            return cmap
        encoding = encoding.name("CMapName")
    name = encoding if isinstance(encoding, str) else ""
    return predefined_cmap(name) or stand_in_cmap(name)


@final
class CompositeDecoder(Decoder):
    def __init__(
        self,
        font: Dictionary,
        descendant: Dictionary,
        descriptor: Dictionary,
        face: Typeface,
        cmap: CMap,
        metrics: Metrics,
    ) -> None:
        super().__init__(face, descriptor)
        self.descendant = descendant
        self.cmap = cmap
        self.metrics = metrics
        self.store = font.source.store
        self.budget = self.store.budget
        to_unicode = font.get("ToUnicode")
        self.to_unicode: CMap | None = (
            embedded_cmap(to_unicode) if isinstance(to_unicode, Dictionary) else None
        )
        self.claims_unicode = isinstance(to_unicode, str) and to_unicode.startswith("Identity")
        ordering = descendant.child("CIDSystemInfo").string("Ordering").decode("latin-1").rstrip("\0")
        self.ordering = cmap.ordering if cmap.ordering in COLLECTIONS else ordering
        self.glyph_map: bytes | None = None
        self.glyph_order: str | None = None

    def width(self, code: i64, text: str | None) -> float:
        return self.metrics.stated(self._cid(code), self.metrics.default) / EM

    def _cid(self, code: i64) -> i64:
        cid = self.cmap.cid(code, self.budget)
        if cid == MISSING:  # some producers map to CIDs as if to Unicode
            cid = self.cmap.texts.search(code, self.budget)
        return code if cid == MISSING else cid

    def outline(self, code: i64, text: str) -> Box:
        return self.outlines().box("", self._glyph_index(self._cid(code)))

    def text(self, code: i64) -> str | None:
        stated = self._stated_text(code)
        if stated and self.face.math and self.face.name.startswith("Cambria"):
            stated = cambria_text(stated)
        if stated and self.face.math and false_map_of(self.face.name) == "extra":
            stated = MT_EXTRA.get(chr(ord(stated[0]) & 0xFF), stated) if has_private_codes(stated) else stated
        self.store.weigh(text_weight(stated or ""))
        if stated and is_usable(stated):
            return styled(stated, self.alphabet) if self.alphabet else stated
        text = private_text(stated, self.face.name) if stated and symbol_family(self.face.name) else None
        text = text or self._implied_text(code)
        return usable_text(text, stated, code, self.face.name)

    def _stated_text(self, code: i64) -> str | None:
        if self.to_unicode is None:
            return None
        text = self.to_unicode.text(code, self.budget)
        if text is None and self.to_unicode.base is None:  # some producers map to Unicode as if to CIDs
            character = self.to_unicode.cids.search(code, self.budget)
            return chr(character) if 0 < character <= LAST_CID else None
        return text

    def _implied_text(self, code: i64) -> str | None:
        if self.cmap.codec:
            return self.cmap.character(code)
        if self.claims_unicode and self.ordering not in COLLECTIONS:
            return int(code).to_bytes(4 if code > LAST_CID else 2, "big").decode("utf-16-be", "replace")
        cid = self._cid(code)
        if self.ordering in COLLECTIONS:
            if self.cmap.is_unknown:
                return None
            collection = predefined_cmap(f"Adobe-{self.ordering}-UCS2")
            text = collection.text(cid, self.budget) if collection else None
            if text is not None:
                return text[0] if text[1:] >= "\ufe00" else text  # without a variation selector
        glyph = self._glyph_index(cid)
        return self.program().text_of_glyph(glyph) or self._guessed_text(cid, glyph)

    def _glyph_index(self, cid: i64) -> i64:
        if self.glyph_map is None:
            self.glyph_map = decode(self.descendant.child("CIDToGIDMap"))[: 2 * LAST_CID + 2]
            self.store.weigh(len(self.glyph_map) // BYTES_PER_NODE)
        if self.glyph_map:
            return read_short(self.glyph_map, 2 * cid)
        return self.program().cid_glyphs.get(cid, cid)

    def _guessed_text(self, cid: i64, glyph: i64) -> str | None:
        family = symbol_family(self.face.name)
        if family and 3 <= glyph < 226:  # these fonts hold the codes from 32 up, but for a gap after ASCII
            skipped = 0 if glyph < 98 else 34 if family == "Symbol" else 1
            return symbol_text(family, min(glyph + ASCII_OFFSET + skipped, 255))
        if self.glyph_order is None:
            self.glyph_order = self._guess_order()
        if self.glyph_order == "unicode":
            return chr(cid) if cid <= LAST_CID else None
        return text_in_usual_order(glyph) if self.glyph_order == "usual" else None

    def _guess_order(self) -> str:
        by_cid = {cid: self.metrics.stated(cid, 0.0) for cid in range(ASCII_CODES)}
        if widths_fit(by_cid, 0):
            return "unicode"
        by_glyph = {int(self._glyph_index(cid)): width for cid, width in by_cid.items()}
        # A subset that numbers its glyphs anew uses the indexes 1 and 2, which are otherwise blank.
        is_core = self.face.name.lower().replace(" ", "").startswith(CORE_FONTS) and not by_cid[1] * by_cid[2]
        if widths_fit(by_glyph, ASCII_OFFSET):
            return "usual"
        if self.ordering == "UCS" or self._skips_controls(by_cid):
            return "unicode"
        return "usual" if is_core else "unknown"

    def _skips_controls(self, by_cid: dict[int, float]) -> bool:
        """Whether the CIDs in use start at a space, as characters would and glyph indexes would not."""
        if self.glyph_map:
            return not any(self.glyph_map[2 : 2 * SPACE]) and read_short(self.glyph_map, 2 * SPACE) != 0
        return not any(by_cid[cid] for cid in range(1, SPACE)) and 0.0 < by_cid[SPACE] <= WIDEST_NARROW_LETTER
