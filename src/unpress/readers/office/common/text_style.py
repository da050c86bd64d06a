"""The formatting of a run in a word processor, as far as it decides emphasis and whether the text is legible."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.colors import UNSTATED, look_alike, paints
from unpress.model.inlines import BOLD, ITALIC

# Traits beyond the styles of an inline
HIDDEN: Final = 1 << 16
TINY: Final = 1 << 17
UNFILLED: Final = 1 << 18
OUTLINED: Final = 1 << 19  # or shadowed, so that the letters show in any colour
DELETED: Final = 1 << 20  # by a tracked change
COMPLEX_SCRIPT: Final = 1 << 21  # the run takes the next three in place of BOLD, ITALIC and TINY
COMPLEX_BOLD: Final = 1 << 22
COMPLEX_ITALIC: Final = 1 << 23
COMPLEX_TINY: Final = 1 << 24
VISIBLE_STYLES: Final = HIDDEN - 1
EMPHASIS: Final = BOLD | ITALIC | COMPLEX_BOLD | COMPLEX_ITALIC
TINY_SIZE: Final = 2  # half-points


@final
class TextStyle:
    """`decided` has the traits that were set explicitly, on or off. `fill` is the highlight or shading."""

    def __init__(
        self, traits: i64 = 0, decided: i64 = 0, font: str = "", color: i64 = UNSTATED, fill: i64 = UNSTATED
    ) -> None:
        self.traits = traits
        self.decided = decided
        self.font = font
        self.color = color
        self.fill = fill
        self.size: i64 = 0  # in half-points, or 0 if it is not stated
        self.complex_size: i64 = 0

    def copy(self) -> "TextStyle":
        copy = TextStyle(self.traits, self.decided, self.font, self.color, self.fill)
        copy.size, copy.complex_size = self.size, self.complex_size
        return copy

    def set_size(self, size: i64) -> None:
        self.size = size
        self.set(TINY, 0 < size <= TINY_SIZE)

    def set_complex_size(self, size: i64) -> None:
        self.complex_size = size
        self.set(COMPLEX_TINY, 0 < size <= TINY_SIZE)

    def for_script(self) -> "TextStyle":
        """The style as it shows. Arabic, Hebrew and Thai runs have their own bold, italic and size."""
        if not self.traits & COMPLEX_SCRIPT:
            return self
        shown = self.copy()
        shown.set(BOLD, self.traits & COMPLEX_BOLD != 0)
        shown.set(ITALIC, self.traits & COMPLEX_ITALIC != 0)
        shown.set(TINY, self.traits & COMPLEX_TINY != 0)
        shown.size = self.complex_size or self.size
        return shown

    def set(self, trait: i64, on: bool) -> None:
        self.decided |= trait
        self.traits = self.traits | trait if on else self.traits & ~trait

    def over(self, outer: "TextStyle") -> "TextStyle":
        combined = TextStyle(
            (outer.traits & ~self.decided) | self.traits,
            outer.decided | self.decided,
            self.font or outer.font,
            outer.color if self.color == UNSTATED else self.color,
            outer.fill if self.fill == UNSTATED else self.fill,
        )
        combined.size = self.size or outer.size
        combined.complex_size = self.complex_size or outer.complex_size
        return combined

    def is_faint(self) -> bool:
        """Whether it is unreadable on any background."""
        return self.traits & TINY != 0 or self.traits & (UNFILLED | OUTLINED) == UNFILLED

    def is_illegible(self, background: i64) -> bool:
        return self.is_faint() or self.blends_into(background)

    def blends_into(self, background: i64) -> bool:
        behind = self.fill if paints(self.fill) else background
        return look_alike(self.color, behind) and not self.traits & OUTLINED
