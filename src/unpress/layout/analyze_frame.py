"""The three steps from the runs of one frame to its drafts: search, arrange, build."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from unpress.layout.blocks.build_blocks import build_block, build_blocks, count_hyphenated
from unpress.layout.blocks.column_measures import Column, draws_wrap_spaces, usual_leading
from unpress.layout.blocks.drafts import FIGURE_TEXT, FINISHED, DraftBlock, PageLayout
from unpress.layout.blocks.line_roles import assign_roles, is_typewritten
from unpress.layout.blocks.measures import USUAL_BODY
from unpress.layout.blocks.table_grid import page_spelling, table_grid
from unpress.layout.document.hyphens import Spelling
from unpress.layout.document.lists import mark_items_beside_figures
from unpress.layout.marks.fields import place_fields
from unpress.layout.marks.ornaments import attach_drop_capitals, mark_drawn_bullets, mark_picture_bullets
from unpress.layout.marks.strikethrough import mark_struck_words
from unpress.layout.page.candidates import Selection, share
from unpress.layout.page.frame import Frame
from unpress.layout.page.line_building import close_rivers, is_drawn_by_rows, join_segments, merge_rows
from unpress.layout.page.lines import ALL_STYLES, Line
from unpress.layout.page.reading_order import Flow, ReadingOrder
from unpress.layout.page.regions import Region, stack_lines
from unpress.layout.page.tag_order import in_tag_order
from unpress.layout.page.tags import has_sound_tags
from unpress.layout.regions.boxes import group_in_boxes
from unpress.layout.regions.doubt import doubt_about
from unpress.layout.regions.figures import add_figures
from unpress.layout.regions.search import search_frame
from unpress.layout.tables.table import FoundTable
from unpress.layout.text.markers import NO_MARKER
from unpress.model.blocks import PARAGRAPH, TABLE, Block
from unpress.model.inlines import CODE
from unpress.model.page import FIELD, RIGHT_TO_LEFT, UPRIGHT, Run
from unpress.runtime.budget import Budget

LARGEST_BODY: Final = 64  # points
FEWEST_BODY_SEGMENTS: Final = 10  # with fewer outside its tables, a page has their type as its body
TANGLED_LINES: Final = 12  # that overlap others, on a page whose order is doubtful
TANGLED_SHARE: Final = 1 / 3


@final
@mypyc_attr(acyclic=True)
class FrameAnalysis:
    """Making one searches for tables and boxes. `arrange` and then `build` do the rest.

    Only the main frame has figures, and `others`: the runs of other turns, which its tables may take.
    """

    def __init__(
        self, runs: list[Run], others: list[list[Run]], frame: Frame, layout: PageLayout, budget: Budget
    ) -> None:
        if runs and runs[-1].flags & FIELD:
            runs = place_fields(runs, budget)
        selection = Selection()
        body_size = _body_size(runs)
        is_main = len(others) > 0
        if is_main:
            layout.text_size = body_size
        tables, boxes, segments = search_frame(runs, others, frame, selection, budget)
        if tables and len(segments) >= FEWEST_BODY_SEGMENTS:
            body_size = _body_size([run for segment in segments for run in segment.runs])
        self.frame = frame
        self.layout = layout
        self.budget = budget
        self.selection = selection
        self.is_main = is_main
        self.body_size = body_size
        self.tables = tables
        self.boxes = boxes
        self.segments = segments
        self.tagged = False
        self.flows: list[Flow] = []

    def arrange(self) -> None:
        """Joins the segments into lines and regions, and puts those in reading order."""
        frame, body_size, budget = self.frame, self.body_size, self.budget
        lines = join_segments(self.segments)
        if frame.shapes:
            mark_drawn_bullets(lines, frame.shapes)
            mark_struck_words(lines, frame)
        if len(frame.page.pictures) > 1 and frame.turn == UPRIGHT:
            mark_picture_bullets(lines, frame.page.pictures)
        _mirror_if_leftward(lines, frame)
        tables = _table_regions(self.tables, frame, budget) if self.tables else []
        by_rows = is_drawn_by_rows(lines)
        lines = attach_drop_capitals(lines if by_rows else close_rivers(lines), body_size)
        self.tagged = has_sound_tags(lines)
        regions = stack_lines(lines, self.tagged, budget)
        if self.is_main:
            regions = add_figures(regions, tables, body_size, frame, self.selection, budget)
        else:
            regions = regions + tables
        regions = group_in_boxes(regions, [frame.mirror(box) for box in self.boxes])
        order = ReadingOrder(frame, body_size, by_rows, budget)
        sequence = in_tag_order(regions, frame.height) if self.tagged else None
        if sequence is None:
            order.read_page(regions)
        else:
            order.read_in_sequence(sequence)
        is_tangled = order.tangled >= TANGLED_LINES and share(order.tangled, len(lines)) > TANGLED_SHARE
        doubt = "blocks of text overlap" if is_tangled else doubt_about(self.selection, len(lines))
        self.layout.doubt = self.layout.doubt or doubt
        self.flows = _with_boxes_read(order.flows, order)

    def build(self) -> list[DraftBlock]:
        frame, layout = self.frame, self.layout
        lines: list[Line] = []
        for flow in self.flows:
            lines.extend(flow.lines)
        leading = usual_leading(lines, self.body_size)
        spaces_wraps = draws_wrap_spaces(lines)
        styles: i64 = ALL_STYLES & ~CODE if is_typewritten(lines) else ALL_STYLES
        drafts: list[DraftBlock] = []
        for flow in self.flows:
            self.budget.tick()
            if flow.floating is not None:
                _build_float(flow.floating, frame, drafts)
                continue
            column = Column(flow.lines, self.body_size, leading, self.tagged, spaces_wraps)
            assign_roles(column, styles & CODE != 0)
            drafted = build_blocks(column, flow.column, styles, frame, self.budget)
            layout.wrapped_lines += len(flow.lines) - len(drafted)
            layout.hyphenated_lines += count_hyphenated(flow.lines)
            drafts.extend(drafted)
        if frame.page.pictures:
            mark_items_beside_figures(drafts)
        return drafts


def _body_size(runs: list[Run]) -> float:
    """The size that most of the text has."""
    widths = vec[float]([0.0] * (2 * LARGEST_BODY + 1))
    best = 0.0
    size = USUAL_BODY
    for run in runs:
        slot = i64(2.0 * min(run.size, float(LARGEST_BODY)) + 0.5)
        widths[slot] += (run.right - run.left) / run.size
        if widths[slot] > best:
            best = widths[slot]
            size = run.size
    return size


def _mirror_if_leftward(lines: list[Line], frame: Frame) -> None:
    balance = 0.0
    for line in lines:
        balance += line.width() if line.flags & RIGHT_TO_LEFT else -line.width()
    if balance > 0.0:
        frame.mirrored = True
        for line in lines:
            line.left, line.right = frame.width - line.right, frame.width - line.left


def _table_regions(tables: list[FoundTable], frame: Frame, budget: Budget) -> list[Region]:
    spelling = page_spelling(frame)
    return [_table_region(table, spelling, frame, budget) for table in tables]


def _table_region(table: FoundTable, spelling: Spelling, frame: Frame, budget: Budget) -> Region:
    grid = table_grid(table, frame, budget, spelling)
    region = Region(
        frame.mirror(table.box), [], Block(TABLE, grid=grid, locations=[frame.location(table.box)])
    )
    tags = (cell.pieces[0].runs[0].tag for cell in table.slots if cell is not None)
    region.tag = next((tag for tag in tags if tag is not None), None)
    return region


def _with_boxes_read(flows: list[Flow], order: ReadingOrder) -> list[Flow]:
    """The flows, with each box replaced by the flows of its parts."""
    expanded: list[Flow] = []
    for flow in flows:
        if flow.floating is None or not flow.floating.parts:
            expanded.append(flow)
            continue
        order.flows = []
        order.column += 1
        order.read_page(flow.floating.parts)
        expanded.extend(_with_boxes_read(order.flows, order))
    return expanded


def _build_float(region: Region, frame: Frame, drafts: list[DraftBlock]) -> None:
    draft = DraftBlock(region.block, FINISHED)
    draft.page = frame.page.number
    draft.left, draft.top, draft.right, draft.bottom = region.box()
    draft.start = region.left
    drafts.append(draft)
    if region.lines:
        labels = build_block(merge_rows(region.lines), 0, frame)
        labels.block.type = PARAGRAPH
        labels.traits |= FIGURE_TEXT
        labels.marker = NO_MARKER
        drafts.append(labels)
