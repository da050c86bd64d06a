"""What the records of XLS and XLSB have in common."""

from typing import Final

from librt.strings import read_f64_le
from mypy_extensions import i64

BOLD_WEIGHT: Final = 600


def rk_number(bits: i64) -> float:
    """[MS-XLS] 2.5.217: an integer or the top of a double in 30 bits, perhaps times 100."""
    if bits & 2:
        value = float((bits >> 2) - (1 << 30 if bits >> 31 else 0))
    else:
        value = read_f64_le((int(bits & ~3) << 32).to_bytes(8, "little"), 0)
    return value / 100 if bits & 1 else value
