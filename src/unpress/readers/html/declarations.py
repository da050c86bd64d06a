"""Reads a CSS declaration block for what it does to text: whether it hides it, and how it styles it."""

import re
from typing import Final, final

from mypy_extensions import i64

from unpress.model.inlines import BOLD, ITALIC, STRIKE, SUBSCRIPT, SUPERSCRIPT

# Ways to hide text. Each is set or cleared by its own properties, and so cascades by itself.
NOT_DISPLAYED: Final = 1
INVISIBLE: Final = 2  # a descendant can undo this one and the next two
TINY: Final = 4
CLEAR_INK: Final = 8
TRANSPARENT: Final = 16
OUT_OF_SIGHT: Final = 32
CLIPPED: Final = 64
INHERITED: Final = INVISIBLE | TINY | CLEAR_INK
UNDOING_PROPERTIES: Final[dict[int, tuple[str, ...]]] = {
    NOT_DISPLAYED: ("display",),
    INVISIBLE: ("visibility",),
    TINY: ("font",),
    CLEAR_INK: ("color",),
    TRANSPARENT: ("opacity",),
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
FAR_OFF: Final = -990.0
FAINTEST: Final = 0.02
NO_INK: Final = re.compile(r"transparent|rgba\([^)]*,\s*0(\.0*)?\s*\)")
EMPTY_CLIP: Final = re.compile(r"rect\((\s*[01](px)?\s*,?){4}\)|inset\((50|100)%\)")
WHITES: Final = ("white", "#fff", "#ffffff", "rgb(255,255,255)")
BOLD_WEIGHTS: Final = ("bold", "bolder", "600", "700", "800", "900")
COMMENT: Final = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)


@final
class Declarations:
    """`hides` and `shows` are sets of the ways above, and `important` those of either that are !important."""

    def __init__(self, block: str) -> None:
        self.hides: i64 = 0
        self.shows: i64 = 0
        self.important: i64 = 0
        self.style: i64 = 0
        self.unstyle: i64 = 0
        self.keeps_lines = False
        self.is_block = False
        self.is_white = False
        self.values: dict[str, str] = {}
        self.insisted: set[str] = set()
        for declaration in without_comments(block).lower().split(";"):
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
            self.is_block = value == "block"
        elif name == "visibility":
            self._set(INVISIBLE, name, value in ("hidden", "collapse"))
        elif name == "font-size" or name == "font":
            self._set(TINY, name, 0 <= _pixels(value, 16.0) < SMALLEST_TEXT)
        elif name == "color":
            self.is_white = value.replace(" ", "") in WHITES
            is_clear = NO_INK.match(value) is not None and not self._has("background", "-webkit-background")
            is_masked = value == self.values.get("background-color", self.values.get("background"))
            self._set(
                CLEAR_INK, name, is_clear or (is_masked and value not in ("inherit", "initial", "unset"))
            )
        elif name == "opacity":  # content that is about to fade in is not hidden
            is_faint = _pixels(value, 1.0) <= FAINTEST
            self._set(TRANSPARENT, name, is_faint and not self._has("transition", "animation", "transform"))
        elif name in ("left", "top", "right", "text-indent", "margin-left"):
            is_moved = name in ("text-indent", "margin-left") or "position" in self.values
            self._set(OUT_OF_SIGHT, name, is_moved and _pixels(value, 0.0) < FAR_OFF)
        elif name == "clip" or name == "clip-path":
            self._set(CLIPPED, name, EMPTY_CLIP.match(value) is not None)
        elif name in ("height", "max-height", "width", "max-width"):
            if self.values.get("overflow") == "hidden" and not self._has("padding-", "transition"):
                self._set(CLIPPED, name, _pixels(value, 16.0) <= 1 and not value.endswith("%"))

    def _read_style(self, name: str, value: str) -> None:
        if name == "font-weight":
            self._toggle(BOLD, value in BOLD_WEIGHTS)
        elif name == "font-style":
            self._toggle(ITALIC, value in ("italic", "oblique"))
        elif name.startswith("text-decoration") and "line-through" in value:
            self.style |= STRIKE
        elif name == "vertical-align" and value in ("super", "sub"):
            self.style |= SUPERSCRIPT if value == "super" else SUBSCRIPT
        elif name == "white-space":
            self.keeps_lines = value.startswith("pre")

    def _toggle(self, style: i64, is_on: bool) -> None:
        if is_on:
            self.style |= style
        else:
            self.unstyle |= style


def without_comments(css: str) -> str:
    return COMMENT.sub("", css) if "/*" in css else css


def _pixels(value: str, default: float) -> float:
    length = LENGTH.match(value)
    return float(length[1]) * PIXELS.get(length[2], 1.0) if length else default
