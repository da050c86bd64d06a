"""The text of a listing, with its indents, alignment and empty lines counted in character cells."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.blocks.column_measures import CLOSE_LEADING
from unpress.layout.page.lines import Line, is_spaced
from unpress.model.page import RIGHT_TO_LEFT, Run

USUAL_PITCH: Final = 0.6  # em, the width of a character
PITCH_RANGE: Final = 0.2  # em, by which that of a monospace font differs
WRAP_SIGNS: Final = "↪⤷↳,→"  # TeX draws the first from the last two
VISIBLE_SPACE: Final = "␣"
MOST_CELLS: Final = 200  # cells
EMPTY_LINE: Final = 1.6  # times the listing's closest leading


def listing_text(lines: list[Line]) -> str:
    left = lines[0].runs[0].left
    leading = CLOSE_LEADING * lines[0].size
    for index in range(1, i64(len(lines))):
        left = min(left, lines[index].runs[0].left)
        leading = min(leading, max(lines[index].size, lines[index].baseline - lines[index - 1].baseline))
    pitch = _pitch(lines[0].main)
    pieces: list[str] = []
    previous: Line | None = None
    for line in lines:
        if previous is not None and wrap_sign_length(line):
            pieces[-1] = pieces[-1].removesuffix(VISIBLE_SPACE)
            space = "" if previous.text[-1] in ".-/_" else " "
            pieces.append(space + line.text.lstrip(WRAP_SIGNS + " "))
            previous = line
            continue
        if previous is not None:
            pieces.append("\n\n" if line.baseline - previous.baseline > EMPTY_LINE * leading else "\n")
        _write_line(line, left, pitch, pieces)
        previous = line
    return "".join(pieces)


def wrap_sign_length(line: Line) -> i64:
    """The number of runs in the hooked arrow that marks a line as the rest of the one above, or 0."""
    count: i64 = 0
    while count < len(line.runs) and not line.runs[count].text.strip(WRAP_SIGNS):
        count += 1
    is_hooked = count > 1 or (count == 1 and line.runs[0].text not in (",", "→"))
    return count if is_hooked and count < len(line.runs) else 0


def _pitch(run: Run) -> float:
    """The width of a cell, from the run's words."""
    width = 0.0
    for edge in range(0, len(run.edges), 2):
        width += run.edges[edge + 1] - run.edges[edge]
    characters: i64 = len(run.text) - (len(run.edges) >> 1) + 1
    pitch = width / float(max(1, characters))
    return pitch if abs(pitch / run.size - USUAL_PITCH) < PITCH_RANGE else USUAL_PITCH * run.size


def _cells(width: float, pitch: float) -> i64:
    cells = width / pitch + 0.5 if pitch > 0.0 else 0.0
    return i64(min(cells, float(MOST_CELLS))) if cells > 0.0 else 0


def _write_line(line: Line, left: float, pitch: float, pieces: list[str]) -> None:
    if line.flags & RIGHT_TO_LEFT:
        pieces.append(line.text)
        return
    previous: Run | None = None
    for run in line.runs:
        if previous is None:
            pieces.append(" " * _cells(run.left - left, pitch))
        elif is_spaced(previous, run):
            pieces.append(" " * max(1, _cells(run.left - previous.right, pitch)))
        pieces.append(run.text)
        previous = run
