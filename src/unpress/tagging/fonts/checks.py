"""The faults of a font that only its source can mend (ISO 14289-1, 7.21)."""

import re
from typing import Final

from pikepdf import Dictionary, Name, Object, Stream

from unpress.pdf.content.operators import END_OF_STREAM
from unpress.pdf.fonts.composite import Metrics
from unpress.pdf.fonts.programs.binary import read_short
from unpress.pdf.fonts.programs.reading import read_program
from unpress.pdf.fonts.tables import encodings
from unpress.tagging import objects
from unpress.tagging.content.resources import FontUse
from unpress.tagging.content.view import EngineView
from unpress.tagging.fonts.programs import EM, Glyphs, UnreadableProgramError, read_glyphs

PROGRAM_KEYS: Final = ("/FontFile", "/FontFile2", "/FontFile3")
SYMBOLIC: Final = 4  # of a descriptor's flags
WIDTH_TOLERANCE: Final = 1.000001  # thousandths of an em, with room for rounding
MOST_CIDS: Final = 1 << 16
NOTDEF: Final = ".notdef"
# A TrueType program's character maps, by platform and encoding
SYMBOL_MAP: Final = (3, 0)
UNICODE_MAP: Final = (3, 1)
MACINTOSH_MAP: Final = (1, 0)
SYMBOL_PAGES: Final = (0, 0xF000, 0xF100, 0xF200)
# The predefined CMaps without -H or -V, by the supplement of their collection (9.7.5.2)
SUPPLEMENTS: Final = {
    name: supplement
    for supplement, names in enumerate(
        (
            "GB-EUC GBpc-EUC B5pc ETen-B5 ETenms-B5 CNS-EUC KSC-EUC KSCpc-EUC",
            " 83pv-RKSJ 90pv-RKSJ Add-RKSJ EUC KSCms-UHC KSCms-UHC-HW UniKS-UCS2",  # with plain H and V
            "GBK-EUC GBKp-EUC 90ms-RKSJ 90msp-RKSJ Ext-RKSJ UniKS-UTF16",
            "HKscs-B5 UniCNS-UCS2",
            "GBK2K UniGB-UCS2 UniGB-UTF16 UniCNS-UTF16 UniJIS-UCS2 UniJIS-UCS2-HW",
            "UniJIS-UTF16",
        )
    )
    for name in names.split(" ")
}


def descendant_of(font: Object) -> Object:
    """The font that has the descriptor."""
    descendants = objects.items(font, "/DescendantFonts")
    return descendants[0] if descendants and isinstance(descendants[0], Dictionary) else font


def descriptor_of(font: Object) -> Object:
    return objects.child(descendant_of(font), "/FontDescriptor")


def program_of(font: Object) -> Object | None:
    descriptor = descriptor_of(font)
    return next((stream for key in PROGRAM_KEYS if isinstance(stream := descriptor.get(key), Stream)), None)


def font_defects(use: FontUse, view: EngineView) -> list[str]:
    """The defects of an embedded or Type 3 font, each worded to follow the font's name."""
    font = use.dictionary
    program = program_of(font)
    defects = []
    if program is None:
        glyphs, keys = _type3_glyphs(use, view)
    else:
        try:
            glyphs = read_glyphs(view.data(program), view.budget)
        except UnreadableProgramError:
            return ["has a damaged program"]
        if not _lists_all_glyphs(font, glyphs, view):
            defects.append("lists other glyphs than its subset has")
        if use.font.cmap is not None:
            keys = _cid_keys(use, glyphs, view)
            defects += _cmap_defects(use, view)
        elif glyphs.is_truetype:
            keys = _truetype_keys(use, glyphs, view)
            defects += _truetype_defects(font, glyphs)
        else:
            keys = _glyph_names(use, view)
    return defects + _glyph_defects(use, glyphs, keys, view)


def _glyph_defects(use: FontUse, glyphs: Glyphs, keys: dict[int, str | int], view: EngineView) -> list[str]:
    defects = []
    if any(key in (0, NOTDEF) for key in keys.values()):
        defects.append("draws its .notdef glyph")
    if any(keys[code] not in glyphs.widths and keys[code] != NOTDEF for code in use.painted):
        defects.append("lacks some of the glyphs that it draws")
    widths = [(width, glyphs.widths.get(keys[code])) for code, width in _stated_widths(use, view).items()]
    if any(own is not None and abs(width - own) > WIDTH_TOLERANCE for width, own in widths):
        defects.append("states other widths than its glyphs have")
    return defects


def _stated_widths(use: FontUse, view: EngineView) -> dict[int, float]:
    """The width that the font's dictionary states for each painted code."""
    if not use.font.vertical:
        return {code: use.font.glyph(code).width * EM for code in use.painted}
    # For vertical writing, the engine has read the heights in /W2 instead.
    metrics, cids = Metrics(view.view(descendant_of(use.dictionary)), False), _cids(use, view)
    return {code: metrics.stated(cids[code], metrics.default) for code in use.painted}


def _cids(use: FontUse, view: EngineView) -> dict[int, int]:
    cmap = use.font.cmap
    assert cmap is not None
    return {code: max(cmap.cid(code, view.budget), 0) for code in use.codes}


def _glyph_table(font: Object, glyphs: Glyphs, view: EngineView) -> bytes:
    """The /CIDToGIDMap of a TrueType program. Empty if each CID is its own glyph index."""
    return view.data(objects.child(descendant_of(font), "/CIDToGIDMap")) if glyphs.is_truetype else b""


def _lists_all_glyphs(font: Object, glyphs: Glyphs, view: EngineView) -> bool:
    """Whether a subset's /CharSet or /CIDSet, if it has one, names every glyph (ISO 14289-1, 7.21.4.2)."""
    descriptor = descriptor_of(font)
    if "/CharSet" in descriptor:
        listed = set(objects.text(descriptor, "/CharSet").replace("/", " ").split()) | {NOTDEF}
        return listed == {name for name in glyphs.widths if isinstance(name, str)} | {NOTDEF}
    if "/CIDSet" not in descriptor:
        return True
    bits = view.data(objects.child(descriptor, "/CIDSet"))
    table = _glyph_table(font, glyphs, view)
    cids = {cid for cid in glyphs.widths if isinstance(cid, int)}
    if table:
        drawn = cids - {0}
        cids = {cid for cid in range(min(len(table) // 2, MOST_CIDS)) if read_short(table, 2 * cid) in drawn}
    stated = {cid for cid in range(1, min(8 * len(bits), MOST_CIDS)) if bits[cid >> 3] & 0x80 >> (cid & 7)}
    return cids - {0} == stated


def _differences(font: Object) -> dict[int, str]:
    names: dict[int, str] = {}
    code = 0
    for item in objects.items(font.get("/Encoding"), "/Differences"):
        if isinstance(item, int):
            code = item
        elif isinstance(item, Name):
            names[code] = objects.spelling(item)
            code += 1
    return names


def _base_encoding(font: Object) -> str:
    return objects.name(font, "/Encoding") or objects.name(font.get("/Encoding"), "/BaseEncoding")


def _glyph_names(use: FontUse, view: EngineView) -> dict[int, str | int]:
    """As 9.6.6.2 has it: the differences, then the named encoding, and else the program's own."""
    from fontTools.agl import UV2AGL
    from fontTools.encodings.StandardEncoding import StandardEncoding

    font = use.dictionary
    characters = encodings().get(_base_encoding(font).removesuffix("Encoding"))
    if characters is not None:
        known = {**UV2AGL, 0xA0: "space", 0xAD: "hyphen", 0xFB01: "fi", 0xFB02: "fl"}
        known |= {0xB9: "onesuperior", 0xB2: "twosuperior", 0xB3: "threesuperior"}
        names = {code: known.get(ord(character), NOTDEF) for code, character in enumerate(characters)}
    else:
        names = read_program(view.view(objects.child(font, "/FontDescriptor"))).code_names
        names = names or dict(enumerate(StandardEncoding))
    names = names | _differences(font)
    return {code: names.get(code) or NOTDEF for code in use.codes}


def _type3_glyphs(use: FontUse, view: EngineView) -> tuple[Glyphs, dict[int, str | int]]:
    keys = _glyph_names(use, view)
    used = set(keys.values())
    scale = EM * (objects.numbers(use.dictionary, "/FontMatrix") or [0.0])[0]
    glyphs = Glyphs()
    for key, procedure in objects.child(use.dictionary, "/CharProcs").items():
        if key[1:] in used and isinstance(procedure, Stream):
            scanner = view.scanner(view.content(procedure))
            if scanner.next() != END_OF_STREAM:  # d0 or d1, whose first operand is the width
                glyphs.widths[key[1:]] = scale * scanner.numbers[0]
    return glyphs, keys


def _is_symbolic(font: Object) -> bool:
    return bool(objects.integer(font.get("/FontDescriptor"), "/Flags") & SYMBOLIC)


def _truetype_keys(use: FontUse, glyphs: Glyphs, view: EngineView) -> dict[int, str | int]:
    """As 9.6.6.4 has it. A code that leads to no glyph gets -1."""
    from fontTools.agl import toUnicode

    maps = glyphs.character_maps
    symbols, macintosh = maps.get(SYMBOL_MAP, {}), maps.get(MACINTOSH_MAP, {})
    keys: dict[int, str | int] = {}
    if _is_symbolic(use.dictionary) or "/Encoding" not in use.dictionary:
        for code in use.codes:
            symbol = max(symbols.get(page + code, 0) for page in SYMBOL_PAGES)
            keys[code] = symbol or macintosh.get(code) or -1
        return keys
    for code, name in _glyph_names(use, view).items():
        character = toUnicode(str(name))[:1] or "\0"
        roman = encodings()["MacRoman"].find(character)
        found = maps.get(UNICODE_MAP, {}).get(ord(character)) or macintosh.get(roman)
        keys[code] = NOTDEF if name == NOTDEF else found or -1
    return keys


def _truetype_defects(font: Object, glyphs: Glyphs) -> list[str]:
    """The defects of a TrueType font's encoding (ISO 14289-1, 7.21.6)."""
    from fontTools.agl import LEGACY_AGL2UV

    maps = glyphs.character_maps.keys()
    if _is_symbolic(font):
        is_sound = "/Encoding" not in font and (len(maps) == 1 or SYMBOL_MAP in maps)
    else:
        names = _differences(font).values()
        is_sound = (
            _base_encoding(font) in ("MacRomanEncoding", "WinAnsiEncoding")
            and bool(maps - {SYMBOL_MAP})
            and (not names or (UNICODE_MAP in maps and all(name in LEGACY_AGL2UV for name in names)))
        )
    return [] if is_sound else ["has an encoding that viewers may read in different ways"]


def _cid_keys(use: FontUse, glyphs: Glyphs, view: EngineView) -> dict[int, str | int]:
    table, cids = _glyph_table(use.dictionary, glyphs, view), _cids(use, view).items()
    return {code: (read_short(table, 2 * cid) or (-1 if cid else 0)) if table else cid for code, cid in cids}


def _cmap_defects(use: FontUse, view: EngineView) -> list[str]:
    """The defects of a composite font's CMap (ISO 14289-1, 7.21.3)."""
    name = objects.name(use.dictionary, "/Encoding")
    if name in ("Identity-H", "Identity-V") or use.font.cmap is None:
        return []
    stream = objects.child(use.dictionary, "/Encoding")
    stated = _collection(stream)
    if name:
        stated = ("Adobe", use.font.cmap.ordering, SUPPLEMENTS.get(re.sub("(^|-)[HV]$", "", name), -1))
    own = _collection(descendant_of(use.dictionary))
    source = view.data(stream)
    mode = re.search(rb"/WMode\s+(\d)", source)
    used = re.findall(r"/(\S{1,64})\s+usecmap", source.decode("latin-1"))
    if "/UseCMap" in stream:
        base = objects.name(stream, "/UseCMap") or objects.name(stream.UseCMap, "/CMapName")
        used.append(base or "unnamed")
    is_sound = (
        own[:2] == stated[:2]
        and own[2] <= stated[2]
        and objects.integer(stream, "/WMode") == (int(mode[1]) if mode else 0)
        and all(re.sub("(^|-)[HV]$", "", each) in (*SUPPLEMENTS, "Identity") for each in used)
    )
    return [] if is_sound else ["has a CMap that is not standard, or not of its character collection"]


def _collection(holder: Object) -> tuple[str, str, int]:
    info = objects.child(holder, "/CIDSystemInfo")
    registry, ordering = objects.text(info, "/Registry"), objects.text(info, "/Ordering")
    return registry, ordering, objects.integer(info, "/Supplement")
