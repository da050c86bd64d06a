"""Lines to styled text. A hyphen at the end of a line is followed by a newline, for `hyphens` to judge."""

from typing import Final, final

from mypy_extensions import i32, i64

from unpress.layout.page.lines import Line, emphasis, is_spaced, script
from unpress.layout.text.addresses import ends_in_web_address
from unpress.layout.text.bidi import logical_inlines
from unpress.layout.text.characters import (
    COMMA,
    HYPHEN,
    SOFT_HYPHEN,
    SPACE,
    code_at,
    first_code,
    is_letter,
    is_letter_or_digit,
    is_lower,
    is_upper,
    last_code,
)
from unpress.model.characters import is_unspaced
from unpress.model.inlines import BOLD, CODE, ITALIC, MATH, STRIKE, Inline
from unpress.model.page import RIGHT_TO_LEFT, Formula, Run

SCRIPT_WORDS: Final = 4  # at most
DETACHED_GAP: Final = 0.55  # em


@final
class TextBuilder:
    """Gathers pieces of one style into one inline."""

    def __init__(self, allowed_styles: i64) -> None:
        self.allowed_styles = allowed_styles | MATH
        self.has_open_formula = False
        self.inlines: list[Inline] = []
        self.pieces: list[str] = []
        self.style: i64 = 0
        self.link = ""
        self.space_due = False

    def write(self, text: str, style: i64, link: str) -> None:
        style &= self.allowed_styles
        if style != self.style or link != self.link:
            if self.space_due:
                # The space takes only what both sides have, so that a link or code covers just its words.
                self._switch(style & self.style & (BOLD | ITALIC | STRIKE), link if link == self.link else "")
                self.pieces.append(" ")
            self._switch(style, link)
        elif self.space_due:
            self.pieces.append(" ")
        self.space_due = False
        self.pieces.append(text)

    def write_formula(self, formula: Formula, link: str) -> None:
        """One that is broken over two lines becomes one inline."""
        if self.style == MATH and not self.has_open_formula:
            self._switch(0, self.link)
        self.write(formula.text(), MATH if formula.is_latex else 0, link)
        self.has_open_formula = formula.is_unfinished

    def _switch(self, style: i64, link: str) -> None:
        if style != self.style or link != self.link:
            self.finish()
            self.style = style
            self.link = link

    def finish(self) -> list[Inline]:
        if self.pieces:
            self.inlines.append(Inline("".join(self.pieces), self.style, self.link))
            self.pieces = []
        return self.inlines

    def write_runs(self, line: Line) -> None:
        previous: Run | None = None
        detached = False
        for run in line.runs:
            if previous is not None and is_spaced(previous, run):
                self.space_due = True
            if run.formula is not None:
                self.write_formula(run.formula, run.link)
                previous = run
                continue
            shifted = script(run, line.main)
            # Small text that stands off from its neighbour, or runs to many words, is only set on its own baseline.
            stands_off = previous is not None and run.left - previous.right > DETACHED_GAP * line.size
            detached = shifted != 0 and (detached or stands_off or len(run.edges) > 2 * SCRIPT_WORDS)
            shifted = 0 if detached else shifted
            style = shifted if shifted else emphasis(run)
            if len(run.text) == 1 and not is_letter_or_digit(first_code(run.text)):
                style &= self.style | ~(BOLD | ITALIC)  # a lone mark opens no emphasis
            self.write(run.text, style, run.link)
            previous = run

    def write_line(self, line: Line) -> None:
        if line.uniform:
            self.write(line.text, line.style, line.main.link)
        elif line.flags & RIGHT_TO_LEFT:
            visual = TextBuilder(self.allowed_styles)
            visual.write_runs(line)
            for piece in logical_inlines(visual.finish(), line.text):
                self.write(piece.text, piece.style, piece.link)
        else:
            self.write_runs(line)


def _is_full_width_letter(code: i32) -> bool:
    return 0xFF21 <= code <= 0xFF5A


def joint(before: str, after: str, literal: bool) -> str:
    """What goes between two lines: a space, nothing, or a newline after a hyphen that may only be a break."""
    last = last_code(before)
    first = first_code(after)
    if last == SOFT_HYPHEN:
        return "\n"
    if is_unspaced(last) or is_unspaced(first):
        if _is_full_width_letter(last) and _is_full_width_letter(first):
            return " "
        are_words = is_letter_or_digit(last) and is_letter_or_digit(first)
        return " " if are_words and is_unspaced(last) != is_unspaced(first) else ""
    if is_letter_or_digit(last) or last == COMMA:
        return " "
    length: i64 = len(before)
    inner = code_at(before, length - 2)
    if last == HYPHEN or last == ord("‐"):
        if inner == SPACE or inner == 0:
            return "" if is_letter(first) and _has_option(before, after) else " "
        breakable = is_letter(inner) and (is_lower(first) or is_upper(first))
        return "\n" if breakable and not literal and not ends_in_web_address(before) else ""
    if last == ord("–") or last == ord("—") or last == ord("/"):
        return " " if inner == SPACE else ""
    return "" if not is_upper(first) and _is_open_address(before, after) else " "


def _has_option(before: str, after: str) -> bool:
    """Whether the lines hold a word such as "-v", so that a lone hyphen between them begins another."""
    for text in (before, after):
        start = text.find(" -")
        if start >= 0 and is_letter(code_at(text, start + 2)):
            return True
    return False


def _is_open_address(before: str, after: str) -> bool:
    if before.endswith(("http:", "https:")):
        return after.startswith("//")
    return (
        before.endswith((".", "_", "=", "?", "#", "&"))
        and ends_in_web_address(before)
        and is_letter_or_digit(first_code(after))
    )


def styled_text(lines: list[Line], allowed_styles: i64) -> list[Inline]:
    if len(lines) == 1 and lines[0].uniform:
        return [Inline(lines[0].text, lines[0].style & allowed_styles, lines[0].main.link)]
    builder = TextBuilder(allowed_styles)
    previous: Line | None = None
    for line in lines:
        if previous is not None:
            between = joint(previous.text, line.text, builder.style & CODE != 0)
            if between == " ":
                builder.space_due = True
            elif between:
                builder.pieces.append(between)
        builder.write_line(line)
        previous = line
    return builder.finish()


def append_text(inlines: list[Inline], following: list[Inline]) -> None:
    """Continue a paragraph with its next piece."""
    last = inlines[-1]
    first = following[0]
    between = joint(last.text, first.text, last.style & CODE != 0)
    if between == " " and (last.style != first.style or last.link != first.link):
        inlines.append(Inline(" "))
    else:
        last.text += between
    inlines.extend(following)


def drop_start(inlines: list[Inline], count: i64) -> list[Inline]:
    """Without the first `count` characters and the space after them."""
    for index in range(i64(len(inlines))):
        inline = inlines[index]
        rest = inline.text[count:].lstrip(" ")
        if rest:
            return [Inline(rest, inline.style, inline.link), *inlines[index + 1 :]]
        count = max(0, count - len(inline.text))
    return []
