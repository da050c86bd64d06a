"""Where each line of a paragraph stands, in a few bytes, so that a chunk can cite some of them."""

from typing import Final

from librt.strings import BytesWriter, write_f32_le
from mypy_extensions import i64

from unpress.layout.page.frame import Frame
from unpress.layout.page.lines import Line
from unpress.layout.text.characters import HYPHEN, last_code
from unpress.model.geometry import Box

LEAST_EXTENT: Final = 0.01  # points


def printed_lines(lines: list[Line], whole: Box, frame: Frame) -> bytes:
    """The lines as geometry.PRINTED_LINE describes them. `whole` is their box on the page."""
    packed = BytesWriter()
    width, height = max(whole[2] - whole[0], LEAST_EXTENT), max(whole[3] - whole[1], LEAST_EXTENT)
    for line in lines:
        length: i64 = len(line.text)
        is_broken = last_code(line.text) == HYPHEN  # the hyphen goes, and no space comes
        box = frame.on_page(frame.mirror(line.box()))
        write_f32_le(packed, float(length - 1 if is_broken else length + 1))
        write_f32_le(packed, _share(box[0] - whole[0], width))
        write_f32_le(packed, _share(box[1] - whole[1], height))
        write_f32_le(packed, _share(box[2] - whole[0], width))
        write_f32_le(packed, _share(box[3] - whole[1], height))
    return packed.getvalue()


def _share(part: float, whole: float) -> float:
    return 0.0 if not part > 0.0 else part / whole if part < whole else 1.0
