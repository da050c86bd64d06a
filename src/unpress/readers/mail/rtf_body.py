"""The compression of Outlook's RTF body ([MS-OXRTFCP])."""

import struct
from typing import Final

import compressed_rtf

from unpress.model.errors import DamagedFileError, LimitError
from unpress.runtime.budget import Budget

BEST_RATIO: Final = 8
SECONDS_PER_BYTE: Final = 2e-6  # of packed data; the library cannot be interrupted


def unpacked_rtf(packed: bytes, budget: Budget) -> bytes:
    budget.hold_bytes(BEST_RATIO * len(packed))
    if SECONDS_PER_BYTE * len(packed) > budget.seconds_left():
        raise LimitError("timeout", budget.limits.timeout)
    if packed[8:12] == b"MELA":  # not compressed
        return packed[16:]
    try:
        return bytes(compressed_rtf.decompress(packed))
    except Exception as error:
        if type(error) not in (Exception, struct.error):  # all that the library raises
            raise
        raise DamagedFileError("the RTF form of the body is damaged") from None
