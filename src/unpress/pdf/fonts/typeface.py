"""A font's name and style, from its name, its descriptor (9.8) and its widths."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.model.page import Typeface
from unpress.pdf.fonts.glyph_names import LONGEST_NAME
from unpress.pdf.fonts.math.families import has_variables, is_bold_math, is_math_font
from unpress.pdf.syntax.objects import Dictionary

# The descriptor's /Flags
FIXED_PITCH: Final = 1
ITALIC: Final = 1 << 6
FORCE_BOLD: Final = 1 << 18

LEAST_BOLD_WEIGHT: Final = 600.0
LEAST_BOLD_STEM: Final = 130.0  # thousandths of an em
LEAST_SLANT: Final = 4.0  # degrees
LEAST_EQUAL_WIDTHS: Final = 14  # more than the digits and signs that share a width in any font
WIDEST_MONOSPACE: Final = 750.0  # ideographs are all one em wide, and are no code
NARROWEST_MONOSPACE: Final = 400.0
PREFIX_LENGTH: Final = 6

Words = tuple[str, ...]


def _words(text: str) -> Words:
    return tuple(text.split())


def _tex_names(shapes: str) -> Words:
    """The names of these shapes in Computer Modern and its successors."""
    return tuple(
        family + shape for family in ("cm", "ec", "sf", "tc", "cs", "pl") for shape in shapes.split()
    )


# Parts are looked for anywhere in a name, starts at its start, and styles among the words of its ending.
BOLD_PARTS: Final = _words("bold heavy fett negrit")
BOLD_STYLES: Final = frozenset(
    _words("black blk demi bd bld hv hvy sb smbd xbd semibd b bi bo gras medi w6 w7 w8 w9")
)
BOLD_STARTS: Final = _tex_names("bx b1 mib bsy sx rb bi bl xc so ssbx") + _words(
    "rtxb txb pxb ntxb kp-medium sf-kp-medium"
)
REGULAR_STYLES: Final = frozenset(_words("regular regu roman italic book light thin normal medium mt"))
ITALIC_PARTS: Final = _words("italic oblique slant kursiv inclined")
ITALIC_STYLES: Final = frozenset(_words("it ita ital obl obli i bi bo"))
ITALIC_STARTS: Final = _tex_names("ti sl mi ssi it bi bl si so bxti bxsl")
MONOSPACE_PARTS: Final = _words(
    "courier consol menlo monaco typewriter nimbusmon lettergothic sourcecode firacode"
)
MONOSPACE_STYLES: Final = frozenset(_words("mono monospace fixed"))
MONOSPACE_STARTS: Final = _tex_names("tt sltt itt vtt tex") + _words("txtt t1xtt ocr cascadia")
# Their styles are last letters, as in LinLibertineTBI.
LIBERTINE_STARTS: Final = _words("linlibertine linbiolinum")


def plain_name(font: Dictionary, descriptor: Dictionary) -> str:
    name = font.name("BaseFont") or descriptor.name("FontName") or font.string("BaseFont").decode("latin-1")
    name = name[:LONGEST_NAME]
    while name.find("+") == PREFIX_LENGTH:
        name = name[PREFIX_LENGTH + 1 :]
    if not name.isascii():
        name = name.encode("latin-1").decode("utf-8", "replace")
    return name.removesuffix("-Identity-H").removesuffix("-Identity-V")


def name_key(name: str) -> str:
    return name.lower().replace(" ", "")


def describe(name: str, descriptor: Dictionary, widths: vec[float]) -> Typeface:
    """The typeface of a font. `widths` are in thousandths of an em."""
    key = name_key(name)
    styles = _styles(name)
    if key.startswith(LIBERTINE_STARTS):
        styles += list(key.removeprefix("linlibertine").removeprefix("linbiolinum").replace("z", "b")[:3])
    flags = descriptor.integer("Flags")
    math = is_math_font(key)
    slanted = flags & ITALIC != 0 or abs(descriptor.number("ItalicAngle")) >= LEAST_SLANT
    italic = (slanted and not math) or _is_named(key, styles, ITALIC_PARTS, ITALIC_STARTS, ITALIC_STYLES)
    bold = _is_named(key, styles, BOLD_PARTS, BOLD_STARTS, BOLD_STYLES) or _is_heavy(key, styles, descriptor)
    if math:
        italic, bold = italic or has_variables(key), bold or is_bold_math(key)
    is_typewriter = _is_named(key, styles, MONOSPACE_PARTS, MONOSPACE_STARTS, MONOSPACE_STYLES)
    return Typeface(name, bold, italic, not math and (is_typewriter or _has_even_widths(flags, widths)), math)


def _styles(name: str) -> list[str]:
    """The words of a name after its first, in lower case: "MyriadPro-BdIt" gives pro, bd and it.

    A capital letter alone counts only at the end, because a family's name is full of them.
    """
    words: list[str] = []
    start: i64 = 0
    for index in range(1, len(name) + 1):
        code: i64 = ord(name[index]) if index < len(name) else 0
        is_break = code < ord("0") or code == ord("_")
        if is_break or (ord("A") <= code <= ord("Z") and _starts_word(name, index)):
            if start and (index - start > 1 or (index == len(name) and not name[start - 1].isalnum())):
                word = name[start:index].lower()
                words.append(word.rstrip("0123456789") if len(word) > 2 else word)
            start = index + 1 if is_break else index
    return words


def _starts_word(name: str, index: i64) -> bool:
    return ord(name[index - 1]) >= ord("a") or (index + 1 < len(name) and ord(name[index + 1]) >= ord("a"))


def _is_named(key: str, styles: list[str], parts: Words, starts: Words, known: frozenset[str]) -> bool:
    for style in styles:
        if style in known:
            return True
    for part in parts:
        if part in key:
            return True
    return key.startswith(starts)


def _is_heavy(key: str, styles: list[str], descriptor: Dictionary) -> bool:
    """Whether the descriptor says bold. Producers guess at it, so a name that states a lighter weight wins."""
    weight = descriptor.number("FontWeight")
    is_heavy = weight >= LEAST_BOLD_WEIGHT if weight else descriptor.number("StemV") >= LEAST_BOLD_STEM
    if not is_heavy and not descriptor.integer("Flags") & FORCE_BOLD:
        return False
    return not _is_named(key, styles, (), ("cm", "sf", "lm"), REGULAR_STYLES)


def _has_even_widths(flags: i64, widths: vec[float]) -> bool:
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
