"""Pages to drafts in reading order. A page sees no other page, and its layout keeps no run."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from unpress.layout.analyze_frame import FrameAnalysis
from unpress.layout.blocks.build_blocks import build_block
from unpress.layout.blocks.drafts import ASIDE, FINISHED, DraftBlock, PageLayout
from unpress.layout.marks.line_numbers import split_line_numbers
from unpress.layout.marks.ruby import place_ruby
from unpress.layout.marks.tick_boxes import read_tick_boxes
from unpress.layout.marks.underscores import read_underscores
from unpress.layout.page.frame import Frame
from unpress.layout.page.line_building import cell_lines
from unpress.layout.page.lines import ALL_STYLES
from unpress.layout.page.vertical_text import turn_vertical_text
from unpress.layout.regions.doubt import doubt_about_gaps
from unpress.model.blocks import PAGE_FOOTER, Block
from unpress.model.content import Rejection
from unpress.model.page import OBLIQUE, UPRIGHT, Page, Run
from unpress.runtime.budget import Budget

ASIDE_COLUMNS: Final = 1000  # the number of the first column of turned text
QUARTER_TURNS: Final = 4
SLANTED: Final = QUARTER_TURNS  # where slanted runs are listed, after the others


def analyze_page(page: Page, budget: Budget, keep_lines: bool) -> PageLayout:
    return analyze_pages([page], budget, keep_lines)[0].layout


def analyze_pages(pages: list[Page], budget: Budget, keep_lines: bool) -> list["PageAnalysis"]:
    """Each step is done for all pages before the next, so that its code stays in the processor's cache."""
    analyses = [PageAnalysis(page, budget, keep_lines) for page in pages]
    for analysis in analyses:
        analysis.main.arrange()
    for analysis in analyses:
        analysis.build()
    return analyses


@final
@mypyc_attr(acyclic=True)
class PageAnalysis:
    """The main frame of a page, and the text beside it: line numbers, and turned and slanted runs."""

    def __init__(self, page: Page, budget: Budget, keep_lines: bool) -> None:
        runs = turn_vertical_text(page.runs, page)
        if page.shapes:
            runs = read_tick_boxes(read_underscores(runs, page), page, budget)
        turns = _runs_by_turn(runs)
        turn = _main_turn(turns)
        frame = Frame(page, turn, keep_lines)
        layout = PageLayout(page.number, frame.width, frame.height)
        line_numbers, runs = split_line_numbers(place_ruby(turns[turn]), frame)
        self.layout = layout
        self.turns = turns
        self.line_numbers = line_numbers
        self.main = FrameAnalysis(runs, turns[:turn] + turns[turn + 1 :], frame, layout, budget)

    def build(self) -> None:
        frame, layout, budget = self.main.frame, self.layout, self.main.budget
        page, keep_lines = frame.page, frame.keep_lines
        layout.drafts = self.main.build()
        if (page.shapes or page.pictures) and frame.turn == UPRIGHT and not frame.mirrored:
            layout.doubt = layout.doubt or doubt_about_gaps(layout.drafts, frame)
        for series in self.line_numbers:
            layout.drafts.append(_line_numbers(series, Frame(page, frame.turn, keep_lines), budget))
        for turn in range(i64(QUARTER_TURNS)):
            if turn != frame.turn and self.turns[turn]:
                turned = FrameAnalysis(self.turns[turn], [], Frame(page, turn, keep_lines), layout, budget)
                turned.arrange()
                _add_asides(turned.build(), layout)
        slanted = self.turns[SLANTED]
        if slanted:
            frames = {turn: Frame(page, turn, keep_lines) for turn in {run.turn for run in slanted}}
            for run in slanted:
                budget.tick()
                _add_asides([build_block(cell_lines([run], budget), ALL_STYLES, frames[run.turn])], layout)

    def rejections(self) -> list[Rejection]:
        """The candidates that were not accepted in the main frame."""
        frame, rejected = self.main.frame, self.main.selection.rejected
        return [Rejection(it.kind, it.score.reason, frame.on_page(it.box)) for it in rejected]


def layout_of_blocks(number: int, width: float, height: float, blocks: list[Block]) -> PageLayout:
    """A page whose blocks are finished, which assembly passes through."""
    layout = PageLayout(number, float(width), float(height))
    for block in blocks:
        draft = DraftBlock(block, FINISHED)
        draft.page = number
        layout.drafts.append(draft)
    return layout


def _runs_by_turn(runs: list[Run]) -> list[list[Run]]:
    """The runs of each quarter turn, and last those that are slanted across the page, as watermarks are."""
    if all(run.turn == UPRIGHT and not run.flags & OBLIQUE and run.size > 0.0 for run in runs):
        return [runs, [], [], [], []]
    turns: list[list[Run]] = [[], [], [], [], []]
    for run in runs:
        if run.size > 0.0:
            turns[SLANTED if run.flags & OBLIQUE else run.turn].append(run)
    return turns


def _main_turn(turns: list[list[Run]]) -> i64:
    main: i64 = UPRIGHT
    if turns[1] or turns[2] or turns[3]:
        most: i64 = 0
        for turn in range(i64(QUARTER_TURNS)):
            length: i64 = sum([len(run.text) for run in turns[turn]])
            if length > most:
                main = turn
                most = length
    return main


def _line_numbers(numbers: list[Run], frame: Frame, budget: Budget) -> DraftBlock:
    draft = build_block(cell_lines(numbers, budget), 0, frame)
    draft.block.type = PAGE_FOOTER
    draft.traits |= ASIDE
    return draft


def _add_asides(drafts: list[DraftBlock], layout: PageLayout) -> None:
    for draft in drafts:
        if draft.line_count <= 2:
            draft.traits |= ASIDE
        draft.column += ASIDE_COLUMNS
    layout.drafts.extend(drafts)
