"""Puts ruby, the small kana that give the reading of a Japanese word, in brackets after that word.

Left where it is drawn, it would be a line of its own in the middle of the paragraph.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.page.distances import LOOSE_EDGE
from unpress.layout.page.sorting import SortedIndex, first_at_least
from unpress.layout.text.characters import code_at, first_code
from unpress.layout.text.markers import is_kana
from unpress.model.boxes import FAR
from unpress.model.characters import is_unspaced
from unpress.model.page import Run

RUBY_SIZE: Final = 0.65  # times the size of its word, at most
SMALLEST_RUBY: Final = 0.3
# From its baseline to that of its word, in em of the word.
LOWEST_RUBY: Final = 0.7
HIGHEST_RUBY: Final = 1.5
MOST_READINGS: Final = 64  # of one run
MOST_RUNS_BELOW: Final = 400


def place_ruby(runs: list[Run]) -> list[Run]:
    """Runs of one frame, with each reading moved into the text of the run below it."""
    kana = [run for run in runs if is_kana(first_code(run.text)) and _is_all_kana(run.text)]
    if kana:
        largest = max([run.size for run in runs if is_unspaced(first_code(run.text))])
        kana = [run for run in kana if run.size < RUBY_SIZE * largest]
    if not kana:
        return runs
    by_baseline = SortedIndex(runs, vec[float]([run.baseline for run in runs]))
    readings: dict[Run, list[list[Run]]] = {}
    for reading in _readings(kana):
        base = _base(reading, by_baseline)
        if base is not None and len(readings.get(base, [])) < MOST_READINGS:
            readings.setdefault(base, []).append(reading)
    moved = {run for found in readings.values() for reading in found for run in reading}
    return [
        _with_readings(run, readings[run]) if run in readings else run for run in runs if run not in moved
    ]


def _is_all_kana(text: str) -> bool:
    return all(is_kana(code_at(text, index)) or text[index] in " ー" for index in range(i64(len(text))))


def _readings(runs: list[Run]) -> list[list[Run]]:
    """Runs that follow one another closely, as single characters of one reading do."""
    readings: list[list[Run]] = []
    for run in runs:
        last = readings[-1][-1] if readings else run
        if (
            last is run
            or abs(last.baseline - run.baseline) > 1.0
            or not -1.0 < run.left - last.right < run.size
        ):
            readings.append([])
        readings[-1].append(run)
    return readings


def _end(reading: list[Run]) -> float:
    """A point over the last character of the word. A long reading overhangs it by one kana."""
    last = reading[-1]
    pitch = (last.right - last.left) / len(last.text)
    return max(last.right - (1.0 + LOOSE_EDGE) * pitch, 0.5 * (reading[0].left + last.right))


def _base(reading: list[Run], by_baseline: SortedIndex[Run]) -> Run | None:
    last = reading[-1]
    for run in by_baseline.between(last.baseline + last.size, FAR, MOST_RUNS_BELOW):
        if run.left <= _end(reading) < run.right and last.size < RUBY_SIZE * run.size:
            is_near = LOWEST_RUBY < (run.baseline - last.baseline) / run.size < HIGHEST_RUBY
            return run if is_near and run.size < last.size / SMALLEST_RUBY and run.formula is None else None
    return None


def _with_readings(run: Run, readings: list[list[Run]]) -> Run:
    text = run.text
    for reading in sorted(readings, key=_end, reverse=True):
        word = (first_at_least(run.edges, _end(reading)) - 1) >> 1
        words = run.text.split(" ")
        word = min(max(word, 0), len(words) - 1, len(run.edges) // 2 - 1)
        left, right = run.edges[2 * word], run.edges[2 * word + 1]
        share = min(max(_end(reading) - left, 0.0) / max(right - left, 1.0), 1.0)
        start = len(" ".join(words[:word])) + min(word, 1)
        place = start + min(int(share * len(words[word])) + 1, len(words[word]))
        sounds = "".join([part.text for part in reading]).replace(" ", "")
        text = f"{text[:place]}（{sounds}）{text[place:]}"
    return run.part(text, run.edges)
