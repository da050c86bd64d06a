"""Whether the eye can tell two colours apart."""

from typing import Final

WHITE_PAPER: Final = "FFFFFF"
TOLERANCE: Final = 7  # of 255, in each channel


def look_alike(one: str, other: str) -> bool:
    """Each is RRGGBB, perhaps after "#". Anything else, such as "auto", is like nothing."""
    one, other = one.removeprefix("#"), other.removeprefix("#")
    if len(one) != 6 or len(other) != 6:
        return False
    try:
        return all(
            abs(int(one[at : at + 2], 16) - int(other[at : at + 2], 16)) <= TOLERANCE for at in (0, 2, 4)
        )
    except ValueError:
        return False


def is_white(color: str) -> bool:
    return look_alike(color, WHITE_PAPER)
