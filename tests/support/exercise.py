"""Converts one file as a service would, and raises on anything but a result or a deliberate error."""

import json
import re
from random import Random

import unpress

LIMITS = unpress.Limits(timeout=5, max_output_size=32 << 20, max_spreadsheet_cells=1_000_000)
EVERYTHING = {
    "layout": True,
    "keep_hidden": True,
    "keep_comments": True,
    "image_dir": "images",
    "main_content": True,
}
FORBIDDEN = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\U000e0000-\U000e007f]")


def mutant(name, mutator, case):
    return mutator.mutate(Random(f"{name} {case}"))


def exercise(name, data, thorough):
    """The outcome: "converted", or an error's code. `thorough` turns on every option, and uses every writer."""
    try:
        document = unpress.convert(
            data, file_name=name, ocr="off", limits=LIMITS, **(EVERYTHING if thorough else {})
        )
        assert not FORBIDDEN.search(document.markdown)
        if thorough:
            json.loads(document.to_json().encode(), parse_constant=int)  # NaN is no JSON, and no int
            assert not FORBIDDEN.search(document.to_html() + document.to_text())
            if len(document.markdown) < 20_000:
                assert all(chunk.tokens <= 200 for chunk in document.chunks(200))
    except unpress.UnpressError as error:
        if type(error) in (unpress.InternalError, unpress.UnpressError):  # the second means out of memory
            raise
        return error.code
    return "converted"
