"""Repairs a font's dictionary where that changes no pixel, and reports its other faults (ISO 14289-1, 7.21)."""

import re
from typing import Final

from pikepdf import Dictionary, Name, Pdf, Stream

from unpress.pdf.fonts.cmap import embedded_cmap
from unpress.pdf.fonts.glyph import is_usable
from unpress.tagging import objects
from unpress.tagging.content.resources import FontUse
from unpress.tagging.content.view import EngineView
from unpress.tagging.fonts.checks import descendant_of, descriptor_of, font_defects, program_of
from unpress.tagging.report import TagReport

SUBSET_PREFIX: Final = re.compile(r"^[A-Z]{6}\+")
FORBIDDEN: Final = re.compile("[\0\ufeff\ufffe]")  # in a ToUnicode map
MOST_CODES: Final = 1 << 16
ENTRIES_PER_SECTION: Final = 100
UNICODE_MAP: Final = """/CIDInit /ProcSet findresource begin
12 dict begin
begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
/CMapName /Adobe-Identity-UCS def
/CMapType 2 def
{sections}endcmap
CMapName currentdict /CMap defineresource pop
end
end
"""


def settle_fonts(
    pdf: Pdf, uses: list[FontUse], view: EngineView, keep_lists: bool, report: TagReport
) -> None:
    """`keep_lists` keeps a subset's list of glyphs, which is optional and often wrong, but which PDF/A-1 requires."""
    faults: dict[tuple[str, str], int] = {}
    field_fonts = objects.values(objects.child(objects.child(pdf.Root.get("/AcroForm"), "/DR"), "/Font"))
    for_fields = {font.objgen for font in field_fonts if isinstance(font, Dictionary) and font.is_indirect}
    for use in uses:
        view.budget.check()
        font = use.dictionary
        name = SUBSET_PREFIX.sub("", objects.name(font, "/BaseFont"))
        subject = f"the font {name}" if name else "a font with no name"
        if not keep_lists:
            objects.remove(descriptor_of(font), "/CharSet", "/CIDSet")
        is_embedded = program_of(font) is not None
        if is_embedded or objects.name(font, "/Subtype") == "Type3":
            for defect in font_defects(use, view):
                faults.setdefault(("font_defect", f"{subject} {defect}"), use.page)
        elif use.painted:
            faults.setdefault(("font_not_embedded", f"{subject} is not embedded"), use.page)
        if not _map_to_unicode(pdf, use, font.objgen in for_fields, view):
            detail = f"{subject} draws glyphs whose meaning is unknown"
            faults.setdefault(("unmapped_glyphs", detail), use.page)
        descendant = descendant_of(font)
        if is_embedded and objects.name(descendant, "/Subtype") == "CIDFontType2":
            descendant.CIDToGIDMap = descendant.get("/CIDToGIDMap") or Name.Identity
    for (code, detail), page in faults.items():
        report.add(code, detail, page)


def _map_to_unicode(pdf: Pdf, use: FontUse, is_for_fields: bool, view: EngineView) -> bool:
    """Write its ToUnicode map (9.10.3) afresh, for many are malformed. Returns whether all glyphs are known.

    A font for fields keeps the entries of glyphs that nobody has typed yet.
    """
    stream = use.dictionary.get("/ToUnicode")
    own = embedded_cmap(view.view(stream)) if isinstance(stream, Stream) else None
    texts = {}
    for code in sorted(use.codes.union(range(MOST_CODES) if is_for_fields and own else ())):
        view.budget.tick()
        known = use.font.decoder.text(code) if code in use.codes else None
        texts[code] = FORBIDDEN.sub("", known or (own.text(code, view.budget) if own else None) or "")
    if any(texts.values()) and not use.font.is_missing:
        use.dictionary.ToUnicode = Stream(pdf, _unicode_map(use, texts).encode())
    return all(texts[code] and is_usable(texts[code]) for code in use.codes)


def _unicode_map(use: FontUse, texts: dict[int, str]) -> str:
    values = list(use.font.cmap.code_spaces) if use.font.cmap is not None else [1, 0, 0xFF]
    spaces = list(zip(values[0::3], values[1::3], values[2::3])) or [(2, 0, 0xFFFF)]
    ranges = [f"<{low:0{2 * length}X}> <{high:0{2 * length}X}>" for length, low, high in spaces]
    characters = []
    for code, text in texts.items():
        length = min([length for length, low, high in spaces if low <= code <= high], default=spaces[0][0])
        if text:
            units = text.encode("utf-16-be", "replace").hex().upper()
            characters.append(f"<{code:0{2 * length}X}> <{units}>")
    return UNICODE_MAP.format(sections=_sections("codespacerange", ranges) + _sections("bfchar", characters))


def _sections(kind: str, entries: list[str]) -> str:
    starts = range(0, len(entries), ENTRIES_PER_SECTION)
    parts = [entries[start : start + ENTRIES_PER_SECTION] for start in starts]
    return "".join(["\n".join([f"{len(part)} begin{kind}", *part, f"end{kind}\n"]) for part in parts])
