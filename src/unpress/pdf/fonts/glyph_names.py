"""The text that a glyph's name stands for: Adobe's glyph list and its rules, and the names in TeX's fonts."""

import re
from typing import Final

from unpress.pdf.fonts.tables import listed_text

LONGEST_NAME: Final = 127
PRIVATE_VARIANTS: Final = 0xF6  # the page on which the glyph list puts those that Unicode lacks
# TeX's extension font has each delimiter and operator in several sizes, and expert fonts have variants.
SIZES: Final[tuple[str, ...]] = tuple(
    "big bigg Big Bigg text display wide wider widest small superior inferior oldstyle fitted".split()
)
UPPER_HEX: Final = "0123456789ABCDEF"
# Patterns are compiled when they are first used, which spares start-up a millisecond.
# Names that only number a glyph: in hexadecimal (G41, or C0041) or in decimal (a65, char65, 65).
NUMBERED_NAME: Final = r"[A-Za-z#]{0,4}?([0-9A-Fa-f]{1,4})"
CODE_NAME: Final = r"G([0-9A-Fa-f]{2})|[Cc]([0-9]{2,3})"
INDEX_NAME: Final = r"(?:glyph|index|gid|g)([0-9]{1,5})"
TEX_NAMES: Final = """
    Ifractur ℑ Rfractur ℜ angbracketleft ⟨ angbracketright ⟩ arrowbothv ↕ arrowdblbothv ⇕ arrowhookleft ↪
    arrowhookright ↩ arrowleftbothalf ↽ arrowlefttophalf ↼ arrownortheast ↗ arrownorthwest ↖
    arrowrightbothalf ⇁ arrowrighttophalf ⇀ arrowsoutheast ↘ arrowsouthwest ↙ bardbl ∥ ceilingleft ⌈
    ceilingright ⌉ check ✓ circleR ® circlecopyrt ○ circledivide ⊘ circledot ⊙ circleminus ⊖ complement ∁
    contintegral ∮ coproduct ∐ dblbracketleft ⟦ dblbracketright ⟧ defines ≜ diamondmath ⋄ diamondsolid ◆
    dotlessj ȷ epsilon1 ϵ equivasymptotic ≍ flat ♭ floorleft ⌊ floorright ⌋ follows ≻ followsequal ⪰
    forces ⊩ greatermuch ≫ greaterorequalslant ⩾ greaterorsimilar ≳ hat ˆ hyphenchar - intercal ⊺
    intersectionsq ⊓ latticetop ⊤ lessmuch ≪ lessorequalslant ⩽ lessorsimilar ≲ lscript ℓ mapsto ↦
    measuredangle ∡ natural ♮ negationslash \u0338 notexistential ∄ notsubseteql ⊈ owner ∋ pi1 ϖ
    planckover2pi ℏ planckover2pi1 ℏ precedesequal ⪯ prime ′ rho1 ϱ satisfies ⊨ sharp ♯ similarequal ≃
    slurabove ⌢ slurbelow ⌣ square □ squaremultiply ⊠ squareplus ⊞ squaresolid ■ squiggleright ⇝ star ⋆
    subsetnoteql ⊊ subsetsqequal ⊑ supersetnoteql ⊋ supersetsqequal ⊒ triangle △ triangleinv ▽
    triangleleft ◁ triangleright ▷ trianglerightsld ▶ trianglesolid ▲ turnstileleft ⊢ turnstileright ⊣
    unionmulti ⊎ unionsq ⊔ vector \u20d7 visiblespace ␣ visualspace ␣ wreathproduct ≀ vextendsingle |
    vextenddouble ∥ radicalbt √ radicaltp \u200b radicalvertex \u200b bracehtipdownleft \u200b
    bracehtipdownright \u200b bracehtipupleft \u200b bracehtipupright \u200b compwordmark \u200b cwm \u200b
    suppress \u0337 Germandbls SS SS SS Ng Ŋ ng ŋ dbar đ Delta Δ Omega Ω mu μ
"""
_TEX_WORDS: Final = TEX_NAMES.split()
EXTRA_NAMES: Final = dict(zip(_TEX_WORDS[::2], _TEX_WORDS[1::2])) | {"nbspace": " ", "nonmarkingreturn": " "}


def text_of_name(name: str) -> str | None:
    if len(name) == 1 and name.isascii() and name.isalpha():
        return name
    text = EXTRA_NAMES.get(name) or listed_text("glyphs", name)
    if len(name) > LONGEST_NAME or (text is not None and ord(text[0]) >> 8 != PRIVATE_VARIANTS):
        return text
    if "." in name:
        return text_of_name(name.partition(".")[0])
    if "_" in name:
        return "".join([text_of_name(part) or "" for part in name.split("_")]) or None
    if name.startswith("uni") and len(name) % 4 == 3 and not name[3:].strip(UPPER_HEX + "abcdef"):
        return bytes.fromhex(name[3:]).decode("utf-16-be", "ignore") or None
    if name.startswith("u") and 5 <= len(name) <= 7 and not name[1:].strip(UPPER_HEX):
        return int(name[1:], 16).to_bytes(4, "big").decode("utf-32-be", "ignore") or None
    for size in SIZES:
        if name.endswith(size) and name != size and name.isalnum():
            return text_of_name(name.removesuffix(size))
    return text


def names_its_code(name: str, code: int) -> bool:
    """Whether the name only repeats the code, in which case the code is likely to be that of an encoding."""
    numbered = re.fullmatch(NUMBERED_NAME, name)
    if numbered is None:
        return name == chr(code)
    lowered = name.lower()
    return lowered.endswith((str(code), f"{code:x}"))


def code_in_name(name: str) -> int:
    """The character code in a name like G41 or C65, as Windows printer drivers write them, or -1."""
    coded = re.fullmatch(CODE_NAME, name)
    if coded is None:
        return -1
    return int(coded[1], 16) if coded[1] else int(coded[2])


def index_in_name(name: str) -> int:
    """The glyph's index in a name like g36, or -1."""
    indexed = re.fullmatch(INDEX_NAME, name)
    return int(indexed[1]) if indexed else -1
