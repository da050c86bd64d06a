"""Gathers placed glyphs into words and runs. Nothing is allocated for a glyph or a word."""

from typing import Final, final

from librt.strings import StringWriter
from librt.vecs import extend, vec
from mypy_extensions import i32, i64

from unpress.model.boxes import FAR, union
from unpress.model.page import (
    FAKE_BOLD,
    MEASURED,
    RIGHT_TO_LEFT,
    RUN_GAP,
    SPACE_AFTER,
    SPACE_BEFORE,
    Typeface,
)
from unpress.pdf.content.canvas import RUN_WEIGHT, Canvas
from unpress.pdf.content.text.accents import combining_form, composed
from unpress.pdf.content.text.links import Links
from unpress.pdf.content.text.spacing import (
    AFTER_SPACE_GLYPH,
    OVERPRINTED,
    SNUG,
    WORD_GAP,
    close_up,
    is_word_gap,
)
from unpress.pdf.content.text.text_placement import MIDDLE, TextPlacement
from unpress.pdf.content.text.undecodable import PLACEHOLDER
from unpress.pdf.fonts.glyph import (
    ACCENT,
    BLANK,
    IDEOGRAPH,
    LETTER,
    MARK,
    OUTLINED,
    PHRASE,
    UNDECODABLE,
    Glyph,
    make_glyph,
)

# In em
MOST_BACKSTEP: Final = 0.15  # before the start of the last glyph, within one run
MOST_OVERPRINT_OFFSET: Final = 0.12
SAME_LINE: Final = 0.5
SHORTEST_CUT_TEXT: Final = 2.0  # em; some programs clip each letter
CLIP_REACH: Final = 1.0  # em from the end of a text to the clip that cut it off
LONGEST_RUN: Final = 1 << 16  # characters
MOST_WORDS: Final = 4096  # in one run
STAND_IN: Final = Glyph(PLACEHOLDER, LETTER, 0.0, 0)


@final
class RunBuilder:
    """Positions are along the line, in the axes of `placement`."""

    def __init__(self, canvas: Canvas, links: Links) -> None:
        self.canvas: Final = canvas
        self.links: Final = links
        self.placement = TextPlacement(Typeface())
        self.accent_runs: list[int] = []  # indexes of runs that hold only an accent
        self.keeps_undecodable = False  # uncounted, while replacement text may yet explain them
        # The open run, if there are `words`
        self.text = StringWriter()
        self.words: i64 = 0
        self.edges = vec[float]([0.0] * 64)
        self.notes = vec[i64]([0] * 32)
        self.all_notes: i64 = 0
        self.flags: i64 = 0
        self.narrow_gaps: i64 = 0  # that are neither snug nor a space
        self.narrow_total = 0.0
        self.has_marks = False
        self.order: i64 = 0
        self.operator: i64 = 0
        self.last_operator: i64 = 0
        self.link = ""
        self.link_start = FAR  # `link` holds from here to `link_end`
        self.link_end = FAR
        # The last glyph
        self.character: i64 = 0
        self.left = 0.0
        self.pen = -FAR
        self.snug = 0.0  # how near the pen a letter simply goes on; zero while something is pending
        # What is pending
        self.space_width = -1.0  # of the space glyphs since the last letter; negative if there are none
        self.space_end = -FAR
        self.accent: Glyph | None = None
        self.accent_left = 0.0
        self.accent_right = 0.0
        self.accent_operator: i64 = 0
        self.clip_right = FAR  # of the last text that was shown

    def begin(self, placement: TextPlacement) -> TextPlacement:
        """Go on in this placement. Returns the one that is now spare, for the caller to fill in next time."""
        current = self.placement
        clip_right, self.clip_right = self.clip_right, placement.clip[2]
        if (
            (self.words or self.accent is not None)
            and placement.continues(current)
            and len(self.text) < LONGEST_RUN
            and (self.canvas.order == self.order or self.canvas.fill_orders[-1] < self.order)
            and not (self.clip_right > clip_right and self._is_cut_off(clip_right))
        ):
            current.clip = union(current.clip, placement.clip)
            return placement
        self.finish()
        if not placement.is_on_line_of(current, SAME_LINE):
            self.space_width = -1.0
            self.pen = -FAR
        self.placement = placement
        self.link_start = FAR
        return current

    def _is_cut_off(self, clip_right: float) -> bool:
        """Whether an upright run ends at the right edge of its clip, as text does in a cell that is too narrow."""
        em = self.placement.em
        is_long = self.words > 0 and self.pen - self.edges[0] > SHORTEST_CUT_TEXT * em
        return is_long and self.placement.sin == 0.0 and abs(self.pen - clip_right) < CLIP_REACH * em

    def add(self, glyph: Glyph, left: float, right: float) -> None:
        if abs(left - self.pen) < self.snug and glyph.character and right < self.link_end:
            self.text.append(i32(glyph.character))
            self.flags |= glyph.flags
            self.character = glyph.character
            self.left = left
            self.pen = right
            self.last_operator = self.canvas.operator
        else:
            self._add_by_kind(glyph, left, right)

    def _add_by_kind(self, glyph: Glyph, left: float, right: float) -> None:
        if self.accent is not None:
            self._add_after_accent(self.accent, glyph, left, right)
        elif glyph.kind <= IDEOGRAPH:
            self._write(glyph, left, right)
        elif glyph.kind == BLANK:
            self._add_space(left, right)
        elif glyph.kind == ACCENT or glyph.kind == MARK:
            self._add_accent(glyph, left, right)
        elif glyph.kind == PHRASE:
            self._add_phrase(glyph.text, left, right)
        elif glyph.kind == OUTLINED:
            self._add_outlined(glyph, left, right)
        elif self.keeps_undecodable:
            self._write(STAND_IN, left, right)
        elif glyph.kind == UNDECODABLE:
            if self.placement.is_in_view(left, right):
                self.canvas.page.undecodable_glyphs += 1
                if right > left:
                    self._write(STAND_IN, left, right)
        elif self.words and abs(left - self.pen) < self.snug:
            self.pen = right

    def check_growth(self) -> None:
        """Call now and then within a long string."""
        self.canvas.budget.check()
        if len(self.text) > LONGEST_RUN:
            self._end_run()

    def mark_overprinted(self, start: float) -> None:
        """The words from `start` on were drawn again."""
        index = self.words - 1
        while index >= 0 and (index == self.words - 1 or self.edges[2 * index + 1] > start):
            self.notes[index] |= OVERPRINTED
            self.all_notes |= OVERPRINTED
            index -= 1

    def finish(self) -> None:
        """End the open run. An accent that is still waiting gets a run of its own."""
        self._end_run()
        accent = self.accent
        if accent is not None:
            self.accent = None
            self._write_held(accent)
            self.accent_runs.append(len(self.canvas.page.runs))
            self._end_run()

    def _write(self, glyph: Glyph, left: float, right: float) -> None:
        placement = self.placement
        em = placement.em
        middle = 0.5 * (left + right)
        if not self.link_start <= middle < self.link_end:
            self._find_link(middle)
        gap = left - self.pen
        if self.words and (
            gap > RUN_GAP * em or left < self.left - MOST_BACKSTEP * em or self.words == MOST_WORDS
        ):
            self._end_run()
        if self.words == 0:
            self._start_run(left)
        elif self.space_width >= 0.0:
            # A space that the next glyph is moved back over only adjusts the spacing.
            if abs(gap) >= SNUG * em or self.space_width < WORD_GAP * em:
                self._start_word(left, AFTER_SPACE_GLYPH)
        elif gap > SNUG * em:
            if is_word_gap(gap / em, self.character, glyph, self.all_notes & AFTER_SPACE_GLYPH != 0):
                self._start_word(left, 0)
            elif glyph.character != self.character:  # leaders tell nothing about the letters
                self.narrow_gaps += 1
                self.narrow_total += gap / em
        elif glyph.character and glyph.character == self.character:
            if abs(left - self.left) < min(MOST_OVERPRINT_OFFSET * em, 0.4 * (right - left)):
                self.mark_overprinted(self.pen)
                return
        if glyph.character:
            self.text.append(i32(glyph.character))
        else:
            self.text.write(glyph.text)
        self.flags |= glyph.flags
        self.character = glyph.character
        self.left = left
        self.pen = right
        self.last_operator = self.canvas.operator
        self.space_width = -1.0
        self.snug = SNUG * em

    def _find_link(self, along: float) -> None:
        placement = self.placement
        across = placement.baseline - MIDDLE * placement.size
        link, self.link_start, self.link_end = self.links.find(along, across, placement.cos, placement.sin)
        if link != self.link:
            self._end_run()
            self.link = link

    def _start_run(self, left: float) -> None:
        is_spaced = self.space_width >= 0.0 and abs(left - self.space_end) < RUN_GAP * self.placement.em
        self.flags = SPACE_BEFORE if is_spaced else 0
        self.edges[0] = left
        self.notes[0] = self.all_notes = self.narrow_gaps = 0
        self.narrow_total = 0.0
        self.words = 1
        self.order = self.canvas.next_order(RUN_WEIGHT)
        self.operator = self.canvas.operator

    def _start_word(self, left: float, note: i64) -> None:
        words = self.words
        if words == len(self.notes):
            self.edges = extend(self.edges, vec[float]([0.0] * (2 * words)))
            self.notes = extend(self.notes, vec[i64]([0] * words))
        self.edges[2 * words - 1] = max(self.pen, self.edges[2 * words - 2])
        self.edges[2 * words] = max(left, self.edges[2 * words - 2])
        self.notes[words] = note
        self.all_notes |= note
        self.words = words + 1
        self.text.append(32)

    def _add_space(self, left: float, right: float) -> None:
        if (
            self.words == 0
            and self.space_width < 0.0
            and abs(left - self.pen) < SAME_LINE * self.placement.em
        ):
            if self.canvas.page.runs:
                self.canvas.page.runs[-1].flags |= SPACE_AFTER
        self.space_width = max(self.space_width, 0.0) + abs(right - left)
        self.space_end = right
        self.snug = 0.0

    def _add_phrase(self, text: str, left: float, right: float) -> None:
        step = (right - left) / float(len(text))
        for word in text.split(" "):
            end = left + step * float(len(word))
            glyph = Glyph(word, LETTER, 0.0, make_glyph(word, 0.0).flags)
            self._write(glyph, left, end)
            if end < right - 0.5 * step:
                self._add_space(end, end)
            left = end + step

    def _add_outlined(self, glyph: Glyph, left: float, right: float) -> None:
        """Give the glyph its own run, as tall as its outline, and as wide too if the glyph has no advance."""
        runs = self.canvas.page.runs
        self._end_run()
        count = len(runs)
        if right <= left:
            left, right = left + glyph.box[0] * self.placement.em, left + glyph.box[2] * self.placement.em
        self._write(glyph, left, right)
        self._end_run()
        if len(runs) > count:
            run = runs[-1]
            run.flags |= MEASURED
            run.top = run.baseline + glyph.box[1] * run.size
            run.bottom = run.baseline + glyph.box[3] * run.size

    def _add_accent(self, glyph: Glyph, left: float, right: float) -> None:
        """Add the accent to the last letter if it stands over that. Otherwise hold it for the next glyph."""
        if glyph.kind == MARK:
            is_over_last = self.left - self.placement.em < left < self.pen + WORD_GAP * self.placement.em
        else:
            is_over_last = self.left < 0.5 * (left + right) < self.pen and self.character != 0
        if self.words and self.space_width < 0.0 and is_over_last:
            self.text.write(combining_form(glyph.text))
            self.has_marks = True
            if glyph.kind == MARK:
                self.pen = max(self.pen, right)
        else:
            self.accent, self.accent_left, self.accent_right = glyph, left, right
            self.accent_operator = self.canvas.operator
            self.snug = 0.0

    def _add_after_accent(self, accent: Glyph, glyph: Glyph, left: float, right: float) -> None:
        self.accent = None
        slack = WORD_GAP * self.placement.em if accent.kind == MARK else 0.0
        is_over = left - slack < 0.5 * (self.accent_left + self.accent_right) < right + slack
        if is_over and glyph.kind <= IDEOGRAPH:
            mark = combining_form(accent.text)
            text = mark + glyph.text if glyph.flags & RIGHT_TO_LEFT else glyph.text + mark
            self._write(Glyph(text, glyph.kind, 0.0, glyph.flags), left, right)
            self.has_marks = True
            self.operator = min(self.operator, self.accent_operator)
        else:
            self._write_held(accent)
            self.add(glyph, left, right)

    def _write_held(self, accent: Glyph) -> None:
        """Write the held accent on its own, under the operator that drew it, which may be an earlier one."""
        operator = self.canvas.operator
        self.canvas.operator = self.accent_operator
        self._write(accent, self.accent_left, self.accent_right)
        self.canvas.operator = operator

    def _end_run(self) -> None:
        words = self.words
        if words == 0:
            return
        self.edges[2 * words - 1] = max(self.pen, self.edges[2 * words - 2])
        edges = self.edges[: 2 * words]
        text = self.text.getvalue()
        self.canvas.count_text(len(text))
        self.text = StringWriter()
        self.words = 0
        self.snug = 0.0
        if self.has_marks and not self.flags & RIGHT_TO_LEFT:
            text = composed(text)
        self.has_marks = False
        if self.space_width >= 0.0:
            self.flags |= SPACE_AFTER
        if self.all_notes & OVERPRINTED:
            self._emit_by_weight(text, edges)
            return
        placement = self.placement
        if words > 1 and 3 * (words + self.narrow_gaps) > len(text) > 3 and not placement.face.math:
            narrow = (self.narrow_gaps, self.narrow_total)
            text, edges = close_up(text, edges, self.notes, narrow, placement.em, placement.tracking)
        self._emit(text, edges, self.flags)

    def _emit_by_weight(self, text: str, edges: vec[float]) -> None:
        words = text.split(" ")
        start: i64 = 0
        end: i64 = 0
        while end < len(words):
            end += 1
            is_bold = self.notes[start] & OVERPRINTED != 0
            if end == len(words) or is_bold != (self.notes[end] & OVERPRINTED != 0):
                flags = self.flags | (FAKE_BOLD if is_bold else 0) | (SPACE_AFTER if end < len(words) else 0)
                self.canvas.weigh(RUN_WEIGHT)
                self._emit(" ".join(words[start:end]), edges[2 * start : 2 * end], flags)
                start = end

    def _emit(self, text: str, edges: vec[float], flags: i64) -> None:
        run = self.placement.make_run(text, edges, self.canvas.page)
        if run is not None:
            run.flags |= flags
            run.link = self.link
            run.order = self.order
            run.form_path = self.canvas.form_path
            run.operator = self.operator
            run.last_operator = self.last_operator
            parts = self.placement.clipped_parts(run, self.canvas.page)
            if parts is None:
                self.canvas.page.runs.append(run)
            else:
                self.canvas.page.runs += parts
