"""The text of a table's cell."""

from unpress.layout.frame import Frame
from unpress.layout.hyphens import Spelling
from unpress.layout.inline_text import styled_text
from unpress.layout.line_building import cell_lines
from unpress.layout.lines import ALL_STYLES
from unpress.model.geometry import SourceLine
from unpress.model.inlines import Inline
from unpress.model.page import Page, Run


def cell_content(
    runs: list[Run], page: Page, keep_lines: bool
) -> tuple[list[Inline], list[SourceLine] | None]:
    """Runs of one frame, in any order, as one paragraph."""
    if not runs:
        return [], [] if keep_lines else None
    lines = cell_lines(runs)
    inlines = styled_text(lines, ALL_STYLES)
    if len(lines) > 1:
        Spelling().mend(inlines)
    return inlines, Frame(page, runs[0].turn, True).source_lines(lines) if keep_lines else None
