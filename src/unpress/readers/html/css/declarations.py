"""Reads a CSS declaration block for what it does to text: whether it hides it, and how it styles it."""

import re
from typing import Final, final

from mypy_extensions import i64

from unpress.model.inlines import BOLD, ITALIC, STRIKE, SUBSCRIPT, SUPERSCRIPT
from unpress.runtime.budget import Budget

# Ways to hide text. Each is set or cleared by its own properties, and so cascades by itself.
NOT_DISPLAYED: Final = 1
INVISIBLE: Final = 2  # a descendant can undo this one and the next two
TINY: Final = 4
CLEAR_COLOR: Final = 8
TRANSPARENT: Final = 16
OUT_OF_SIGHT: Final = 32
CLIPPED: Final = 64
INHERITED: Final = INVISIBLE | TINY | CLEAR_COLOR
UNDOING_PROPERTIES: Final[dict[int, tuple[str, ...]]] = {
    NOT_DISPLAYED: ("display",),
    INVISIBLE: ("visibility",),
    TINY: ("font",),
    CLEAR_COLOR: ("color",),
    TRANSPARENT: ("opacity", "transition", "animation"),
    OUT_OF_SIGHT: ("left:", "top:", "right:", "indent"),
    CLIPPED: ("clip", "overflow"),
}

LENGTH: Final = re.compile(r"([-+]?(?:\d{1,12}(?:\.\d{0,12})?|\.\d{1,12}))([a-z%]*)")
PIXELS: Final = {
    "em": 16.0,
    "rem": 16.0,
    "%": 0.16,
    "pt": 1.33,
    "in": 96.0,
    "cm": 37.8,
    "mm": 3.78,
    "vw": 12.8,
}
SMALLEST_TEXT: Final = 1.5  # pixels
FAR_OFF: Final = -990.0  # pixels
FAINTEST: Final = 0.02  # opacity
NO_COLOR: Final = re.compile(
    r"transparent|#[\da-f]{3}0$|#[\da-f]{6}00$|(rgb|hsl)a?\(([^,)]*,[^,)]*,[^,)]*,|[^/)]*/)\s*0(\.0*)?%?\s*\)"
)
EMPTY_CLIP: Final = re.compile(r"rect\((\s*+[01](px)?\s*+,?){4}\)|inset\((50|100)%\)")
SHRUNK: Final = re.compile(r"scale[xy]?\(\s*0\s*[,)]|translate[xy]?\(\s*-\d{4,}px")
WHITE: Final = "#ffffff"
UNKNOWN: Final = "?"
NAMED_COLORS: Final = {"white": WHITE, "black": "#000000"}
HEX_COLOR: Final = re.compile(r"#?([\da-f]{3}|[\da-f]{6})")
RGB_COLOR: Final = re.compile(r"rgba?\(\s*(\d{1,3})[\s,]+(\d{1,3})[\s,]+(\d{1,3})(?:[\s,/]+1)?\s*\)")
BOLD_WEIGHTS: Final = ("bold", "bolder", "600", "700", "800", "900")
SIDE_SPACES: Final = frozenset(
    f"{box}{side}"
    for box in ("margin", "padding")
    for side in ("", "-left", "-right", "-inline", "-inline-end")
)
KEYWORDS: Final = ("inherit", "initial", "unset")
NARROWEST_SPACE: Final = 3.0  # pixels
ANIMATING: Final = ("transition", "animation", "will-change", "-webkit-transition", "-webkit-animation")
COMMENT: Final = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)


@final
class Declarations:
    """`hides` and `shows` are sets of the ways above, and `important` those of either that are !important."""

    def __init__(self, block: str, budget: Budget) -> None:
        budget.hold_blocks(1 + block.count(";") // 2)
        self.hides: i64 = 0
        self.shows: i64 = 0
        self.important: i64 = 0
        self.style: i64 = 0
        self.unstyle: i64 = 0
        self.keeps_lines = False
        self.display = ""
        self.is_spaced = False  # by a margin or padding at its left or right
        self.is_animated = False
        self.color = ""  # a color as `plain_color` gives it, or empty if none is set
        self.background = ""
        self.values: dict[str, str] = {}
        self.insisted: set[str] = set()
        for declaration in without_comments(block, budget).lower().split(";"):
            budget.tick()
            name, _, value = declaration.partition(":")
            name = name.strip()
            value, mark, _ = value.partition("!")
            if mark or name not in self.insisted:
                self.values[name] = value.strip()
            if mark:
                self.insisted.add(name)
        for name, value in self.values.items():
            self._read_hiding(name, value)
            self._read_style(name, value)
            self._read_color(name, value)
            self._read_box(name, value)

    def _set(self, way: i64, name: str, hides: bool) -> None:
        if hides:
            self.hides |= way
        else:
            self.shows |= way
        if name in self.insisted:
            self.important |= way

    def _has(self, *prefixes: str) -> bool:
        return any(name.startswith(prefixes) for name in self.values)

    def _read_hiding(self, name: str, value: str) -> None:
        if name == "display":
            self._set(NOT_DISPLAYED, name, value == "none")
        elif name == "content-visibility" and value == "hidden":
            self._set(NOT_DISPLAYED, name, True)
        elif name == "transform" and SHRUNK.search(value) and not self._has("transition", "animation"):
            self._set(OUT_OF_SIGHT, name, True)
        elif name == "visibility":
            self._set(INVISIBLE, name, value in ("hidden", "collapse"))
        elif name == "font-size" or name == "font":
            self._set(TINY, name, 0 <= _pixels(value, 16.0) < SMALLEST_TEXT)
        elif name == "color":
            is_clear = NO_COLOR.match(value) is not None and not self._has("background", "-webkit-background")
            is_masked = value == self.values.get("background-color", self.values.get("background"))
            self._set(CLEAR_COLOR, name, is_clear or (is_masked and value not in KEYWORDS))
        elif name == "opacity":  # content that is about to fade in is not hidden
            is_faint = _pixels(value, 1.0) <= FAINTEST
            self._set(TRANSPARENT, name, is_faint and not self._has("transition", "animation", "transform"))
        elif name in ("left", "top", "right", "text-indent", "margin-left"):
            is_moved = name in ("text-indent", "margin-left") or "position" in self.values
            self._set(OUT_OF_SIGHT, name, is_moved and _pixels(value, 0.0) < FAR_OFF)
        elif name == "clip" or name == "clip-path":
            self._set(CLIPPED, name, EMPTY_CLIP.match(value) is not None)
        elif name in ("height", "max-height", "width", "max-width"):
            overflow = self.values.get("overflow-y" if name.endswith("height") else "overflow-x")
            is_clipping = (overflow or self.values.get("overflow")) == "hidden"
            if is_clipping and not self._has("padding-", "transition"):
                self._set(CLIPPED, name, _pixels(value, 16.0) <= 1 and not value.endswith("%"))

    def _read_color(self, name: str, value: str) -> None:
        if name == "color" and value != "inherit":
            self.color = plain_color(value)
        elif name == "position" and value in ("absolute", "fixed"):  # it may lie over anything
            self.background = UNKNOWN
        elif name.startswith("background") and self.background != UNKNOWN:
            if value not in ("none", "transparent"):
                self.background = plain_color(value)

    def _read_box(self, name: str, value: str) -> None:
        if name == "display" and value != "none" and self.values.get("float", "none") == "none":
            self.display = value
        elif name in SIDE_SPACES:
            lengths = value.split()
            sides = lengths if "-" in name or len(lengths) == 1 else lengths[1::2]
            self.is_spaced = self.is_spaced or any(_pixels(side, 0.0) >= NARROWEST_SPACE for side in sides)
        elif name.startswith(ANIMATING) and value != "none":
            self.is_animated = True

    def _read_style(self, name: str, value: str) -> None:
        if value.startswith(("inherit", "var(")):
            return
        if name == "font-weight":
            self._toggle(BOLD, value in BOLD_WEIGHTS)
        elif name == "font-style":
            self._toggle(ITALIC, value in ("italic", "oblique"))
        elif name == "text-decoration" or name == "text-decoration-line":
            self._toggle(STRIKE, "line-through" in value)
        elif name == "vertical-align":
            self.style |= SUPERSCRIPT if value == "super" else SUBSCRIPT if value == "sub" else 0
        elif name == "font":
            words = value.split()[:3]
            self.style |= BOLD if any(word in BOLD_WEIGHTS for word in words) else 0
            self.style |= ITALIC if "italic" in words else 0
        elif name == "white-space":
            self.keeps_lines = value.startswith("pre")

    def _toggle(self, style: i64, is_on: bool) -> None:
        if is_on:
            self.style |= style
        else:
            self.unstyle |= style


def plain_color(value: str) -> str:
    """An opaque color as "#rrggbb", or UNKNOWN."""
    value = value.strip().lower()
    if digits := HEX_COLOR.fullmatch(value):
        return "#" + (digits[1] if len(digits[1]) == 6 else "".join([digit * 2 for digit in digits[1]]))
    if channels := RGB_COLOR.fullmatch(value):
        return "#" + bytes([min(int(channel), 255) for channel in channels.groups()]).hex()
    return NAMED_COLORS.get(value, UNKNOWN)


def without_comments(css: str, budget: Budget) -> str:
    if "/*" not in css:
        return css
    budget.hold_nodes(css.count("/*"))
    return COMMENT.sub("", css)


def _pixels(value: str, default: float) -> float:
    length = LENGTH.match(value)
    return float(length[1]) * PIXELS.get(length[2], 1.0) if length else default
