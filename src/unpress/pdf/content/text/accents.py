"""Accents that are drawn apart from their letters, as TeX's fonts have it."""

import re
import unicodedata
from typing import Final

from mypy_extensions import i64

from unpress.model.page import RIGHT_TO_LEFT, SPACE_AFTER, SPACE_BEFORE, Run
from unpress.pdf.fonts.glyph import COMBINING_FORMS

DOTLESS: Final = "[ıȷ](?=[\u0300-\u030c])"
MOST_LIFT: Final = 0.6  # of an accent above its letter's baseline, in em
WIDEST_LETTER: Final = 1.0


def combining_form(accent: str) -> str:
    return COMBINING_FORMS.get(accent, accent)


def composed(text: str) -> str:
    if "ı" in text or "ȷ" in text:
        text = re.sub(DOTLESS, _dotted, text)
    return unicodedata.normalize("NFC", text)


def _dotted(letter: re.Match[str]) -> str:
    return "i" if letter[0] == "ı" else "j"


def attach_accents(runs: list[Run], accent_indexes: list[int]) -> list[Run]:
    """Give each run that is only an accent to the letter under it, at the start or end of a neighbour."""
    attached: set[int] = set()
    for index in accent_indexes:
        if index + 1 < len(runs) and _attach_to_start(runs[index], runs[index + 1]):
            attached.add(index)
        elif 0 < index < len(runs) and index - 1 not in attached:
            if _attach_to_end(runs[index], runs[index - 1]):
                attached.add(index)
    return [run for index, run in enumerate(runs) if index not in attached] if attached else runs


def _is_over(accent: Run, run: Run, left: float, right: float) -> bool:
    slack = 0.0 if accent.right > accent.left else 0.1 * run.size
    return (
        accent.turn == run.turn
        and accent.hidden == run.hidden
        and abs(accent.baseline - run.baseline) <= MOST_LIFT * run.size
        and left - slack < 0.5 * (accent.left + accent.right) < right + slack
    )


def _attach_to_start(accent: Run, run: Run) -> bool:
    if not _is_over(accent, run, run.left, min(run.edges[1], run.left + WIDEST_LETTER * run.size)):
        return False
    mark = combining_form(accent.text)
    run.text = mark + run.text if run.flags & RIGHT_TO_LEFT else composed(run.text[0] + mark) + run.text[1:]
    spaces: i64 = accent.flags & SPACE_BEFORE
    run.flags |= spaces
    if accent.form_path == run.form_path:
        run.operator = accent.operator
    return True


def _attach_to_end(accent: Run, run: Run) -> bool:
    if not _is_over(accent, run, max(run.left, run.right - WIDEST_LETTER * run.size), run.right):
        return False
    run.text = run.text[:-1] + composed(run.text[-1] + combining_form(accent.text))
    run.flags |= accent.flags & SPACE_AFTER
    if accent.form_path == run.form_path:
        run.last_operator = accent.last_operator
    return True
