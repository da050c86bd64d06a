"""The word counts and size ratios that decisions about paragraphs share. Distances are in `page/distances.py`."""

from typing import Final

# Counts of words.
WRAPPED_WORDS: Final = 4  # the fewest in a line that has wrapped
FEW_WORDS: Final = 6
LINE_WORDS: Final = 8  # the fewest in a full line of prose
SENTENCE_WORDS: Final = 12  # text of so many is prose, not a label
TITLE_WORDS: Final = 14  # the most in a usual heading
PARAGRAPH_WORDS: Final = 36  # text of so many is never a heading

USUAL_BODY: Final = 10.0  # points, where no text shows its size

# Ratios of font sizes.
SAME_SIZE: Final = 1.035
SAME_SIZE_IN_SCAN: Final = 1.2  # OCR only estimates sizes
SMALLER: Final = 0.94
MUCH_SMALLER: Final = 0.78
DISPLAY_SIZE: Final = 1.15
POSTER_SIZE: Final = 2.0


def are_within(first: float, second: float, ratio: float) -> bool:
    """Whether neither size is more than `ratio` times the other."""
    return first <= ratio * second and second <= ratio * first
