"""A font's name and style, from its name, its descriptor (9.8) and its widths."""

import re
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.model.page import Typeface
from unpress.pdf.syntax.objects import Dictionary

# The descriptor's /Flags
FIXED_PITCH: Final = 1
SERIF: Final = 2
SYMBOLIC: Final = 4
ITALIC: Final = 1 << 6
FORCE_BOLD: Final = 1 << 18

LEAST_BOLD_WEIGHT: Final = 600.0
LEAST_BOLD_STEM: Final = 130.0  # thousandths of an em
LEAST_SLANT: Final = 4.0  # degrees
LEAST_EQUAL_WIDTHS: Final = 14  # more than the figures and signs that share a width in any font
WIDEST_MONOSPACE: Final = 750.0  # ideographs are all one em wide, and are no code
NARROWEST_MONOSPACE: Final = 400.0
LONGEST_NAME: Final = 127
SUBSET_PREFIX: Final = re.compile(r"(?:[A-Z]{6}\+)+")

# These see the name in lower case, without spaces. TeX's fonts are known by their abbreviations.
BOLD_NAME: Final = re.compile(
    r"bold|black(?!ad|le|oak|bo)|heavy|demi(?!light|c)|fett|gras|negr[ei]t|nimbus.*-medi|"
    r"(?:[-,]|lt|std|pro)(?:bd|blk|hv|sb|smbd|xbd|b|bi|bo)(?:it|cn|ou|obl|cond|$)|-w[6-9]|"
    r"^(?:cm|ec|sf|tc|cs|pl)(?:ss)?(?:bx|b\d|mib|bsy|sx|rb|bi|bl|xc|so)|^lin(?:libertine|biolinum)[to]?[bz]|"
    r"^r?[tp]xb|^ntxb"
)
REGULAR_NAME: Final = re.compile(r"regular|regu$|roman|book|light|thin|normal|medium|mt$|^cm|^sf|^lm")
ITALIC_NAME: Final = re.compile(
    r"ital|obli|slant|kursiv|cursiv|inclined|(?:[-,]|bold|bd|lt|blk|light|md|medium|cn|cond|book|sb)(?:it|obl)|"
    r"[-,]b?i$|^(?:cm|ec|sf|tc|cs|pl)(?:bx)?(?:ti|sl|mi|ssi|itt|it|bi|bl|si|so)|"
    r"^lin(?:libertine|biolinum)[to]?[bz]?i$"
)
MONOSPACE_NAME: Final = re.compile(
    r"mono(?!type|cor)|courier|consol|menlo|monaco|typewriter|nimbusmon|lettergothic|ocr-?[ab]|fixed|"
    r"(?:source|fira|cascadia)code|lucidasanstype|^(?:cm|ec|sf|tc|cs|pl)(?:sl|i|v)?(?:tt|tex)|^(?:t1)?t?xtt"
)
MATH_NAME: Final = re.compile(
    r"math|^cm(?:mi|b?sy|ex)|^ms[ab]m|^eu(?:[fsr][mb]|ex)|^rsfs|^stmary|^wasy|^lasy|^bbm|^dsrom|^esint|"
    r"^r?n?[tp]xb?(?:mi|sy|ex)|^r?mt(?:mi|sy|ex|2)|^mt-?extra|^mnsymbol|^stix(?:size|integrals)|^euclid"
)


def plain_name(font: Dictionary, descriptor: Dictionary) -> str:
    name = font.name("BaseFont") or descriptor.name("FontName") or font.string("BaseFont").decode("latin-1")
    if name[6:7] == "+" and (prefix := SUBSET_PREFIX.match(name)):
        name = name[prefix.end() :]
    if not name.isascii():
        name = name.encode("latin-1").decode("utf-8", "replace")
    return name[:LONGEST_NAME].removesuffix("-Identity-H").removesuffix("-Identity-V")


def describe(name: str, descriptor: Dictionary, widths: vec[float]) -> Typeface:
    """`widths` are in thousandths of an em."""
    key = name.lower().replace(" ", "")
    flags = descriptor.integer("Flags")
    math = MATH_NAME.search(key) is not None
    slanted = flags & ITALIC != 0 or abs(descriptor.number("ItalicAngle")) >= LEAST_SLANT
    italic = ITALIC_NAME.search(key) is not None or (slanted and not math)
    return Typeface(
        name, _is_bold(key, descriptor), italic, not math and _is_monospace(key, flags, widths), math
    )


def _is_bold(key: str, descriptor: Dictionary) -> bool:
    if BOLD_NAME.search(key):
        return True
    weight = descriptor.number("FontWeight")
    is_heavy = weight >= LEAST_BOLD_WEIGHT if weight else descriptor.number("StemV") >= LEAST_BOLD_STEM
    if not is_heavy and not descriptor.integer("Flags") & FORCE_BOLD:
        return False
    # Producers guess at stems and weights, so a name that states a lighter weight overrules them.
    return REGULAR_NAME.search(key) is None


def _is_monospace(key: str, flags: i64, widths: vec[float]) -> bool:
    if MONOSPACE_NAME.search(key):
        return True
    common = 0.0
    count: i64 = 0
    for width in widths:
        if width > 0.0:
            if count and abs(width - common) > 2.0:
                return False
            common = width
            count += 1
    if not NARROWEST_MONOSPACE <= common <= WIDEST_MONOSPACE:
        return False
    # The half-width Latin letters of a CJK font are evenly spaced, and are used for prose.
    return common != 500.0 and (count >= LEAST_EQUAL_WIDTHS or flags & FIXED_PITCH != 0)
