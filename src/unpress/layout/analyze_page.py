"""One page to drafts in reading order. It sees no other page, and keeps no run."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.blocks.build_blocks import build_block, build_blocks, count_hyphenated
from unpress.layout.blocks.column_measures import Column, draws_wrap_spaces, usual_leading
from unpress.layout.blocks.drafts import ASIDE, FIGURE_TEXT, FINISHED, DraftBlock, PageLayout
from unpress.layout.blocks.line_roles import assign_roles, is_typewritten
from unpress.layout.blocks.measures import USUAL_BODY
from unpress.layout.blocks.table_grid import page_spelling, table_grid
from unpress.layout.document.hyphens import Spelling
from unpress.layout.document.lists import mark_items_beside_figures
from unpress.layout.marks.fields import place_fields
from unpress.layout.marks.line_numbers import split_line_numbers
from unpress.layout.marks.ornaments import attach_drop_capitals, mark_drawn_bullets, mark_picture_bullets
from unpress.layout.marks.ruby import place_ruby
from unpress.layout.marks.strikethrough import mark_struck_words
from unpress.layout.marks.tick_boxes import read_tick_boxes
from unpress.layout.marks.underscores import read_underscores
from unpress.layout.page.candidates import Selection, share
from unpress.layout.page.frame import Frame
from unpress.layout.page.line_building import (
    cell_lines,
    close_rivers,
    is_drawn_by_rows,
    join_segments,
    merge_rows,
)
from unpress.layout.page.lines import ALL_STYLES, Line
from unpress.layout.page.reading_order import Flow, ReadingOrder
from unpress.layout.page.regions import Region, stack_lines
from unpress.layout.page.tag_order import in_tag_order
from unpress.layout.page.tags import has_sound_tags
from unpress.layout.page.vertical_text import turn_vertical_text
from unpress.layout.regions.boxes import group_in_boxes
from unpress.layout.regions.doubt import doubt_about, doubt_about_gaps
from unpress.layout.regions.figures import add_figures
from unpress.layout.regions.search import search_frame
from unpress.layout.tables.table import FoundTable
from unpress.model.blocks import PAGE_FOOTER, PARAGRAPH, TABLE, Block
from unpress.model.content import Rejection
from unpress.model.inlines import CODE
from unpress.model.page import FIELD, OBLIQUE, RIGHT_TO_LEFT, UPRIGHT, Page, Run
from unpress.runtime.budget import Budget

__all__ = ["PageLayout", "analyze_page", "layout_of_blocks"]

LARGEST_BODY: Final = 64  # points
FEWEST_BODY_SEGMENTS: Final = 10  # with fewer outside its tables, a page has their type as its body
TANGLED_LINES: Final = 12  # that overlap others, on a page whose order is doubtful
TANGLED_SHARE: Final = 1 / 3
ASIDE_COLUMNS: Final = 1000  # the number of the first column of turned text
QUARTER_TURNS: Final = 4
SLANTED: Final = QUARTER_TURNS  # where slanted runs are listed, after the others


def analyze_page(
    page: Page, budget: Budget, keep_lines: bool, rejected: list[Rejection] | None = None
) -> PageLayout:
    """The candidates that were not accepted in the main frame are added to `rejected`."""
    runs = turn_vertical_text(page.runs, page)
    if page.shapes:
        runs = read_tick_boxes(read_underscores(runs, page), page, budget)
    turns = _runs_by_turn(runs)
    main = _main_turn(turns)
    frame = Frame(page, main, keep_lines)
    layout = PageLayout(page.number, frame.width, frame.height)
    numbers, runs = split_line_numbers(place_ruby(turns[main]), frame)
    selection = Selection()
    layout.drafts = _analyze_frame(runs, turns[:main] + turns[main + 1 :], frame, selection, layout, budget)
    if (page.shapes or page.pictures) and main == UPRIGHT and not frame.mirrored:
        layout.doubt = layout.doubt or doubt_about_gaps(layout.drafts, frame)
    if rejected is not None:
        rejected.extend(
            [Rejection(it.kind, it.score.reason, frame.on_page(it.box)) for it in selection.rejected]
        )
    for series in numbers:
        layout.drafts.append(_line_numbers(series, Frame(page, main, keep_lines), budget))
    for turn in range(i64(QUARTER_TURNS)):
        if turn != main and turns[turn]:
            turned = Frame(page, turn, keep_lines)
            _add_asides(_analyze_frame(turns[turn], [], turned, Selection(), layout, budget), layout)
    frames = {turn: Frame(page, turn, keep_lines) for turn in {run.turn for run in turns[SLANTED]}}
    for run in turns[SLANTED]:
        budget.tick()
        _add_asides([build_block(cell_lines([run], budget), ALL_STYLES, frames[run.turn])], layout)
    return layout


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


def _analyze_frame(
    runs: list[Run],
    others: list[list[Run]],
    frame: Frame,
    selection: Selection,
    layout: PageLayout,
    budget: Budget,
) -> list[DraftBlock]:
    """Only the main frame has figures, and `others`: the runs of other turns, which its tables may take."""
    is_main = len(others) > 0
    if runs and runs[-1].flags & FIELD:
        runs = place_fields(runs, budget)
    body_size = _body_size(runs)
    if is_main:
        layout.text_size = body_size
    found, boxes, segments = search_frame(runs, others, frame, selection, budget)
    if found and len(segments) >= FEWEST_BODY_SEGMENTS:
        body_size = _body_size([run for segment in segments for run in segment.runs])
    lines = join_segments(segments)
    if frame.shapes:
        mark_drawn_bullets(lines, frame.shapes)
        mark_struck_words(lines, frame)
    if len(frame.page.pictures) > 1 and frame.turn == UPRIGHT:
        mark_picture_bullets(lines, frame.page.pictures)
    _mirror_if_leftward(lines, frame)
    tables = _table_regions(found, frame, budget) if found else []
    by_rows = is_drawn_by_rows(lines)
    lines = attach_drop_capitals(lines if by_rows else close_rivers(lines), body_size)
    tagged = has_sound_tags(lines)
    stacks = stack_lines(lines, tagged, budget)
    regions = add_figures(stacks, tables, body_size, frame, selection, budget) if is_main else stacks + tables
    regions = group_in_boxes(regions, [frame.mirror(box) for box in boxes])
    order = ReadingOrder(frame, body_size, by_rows, budget)
    sequence = in_tag_order(regions, frame.height) if tagged else None
    if sequence is None:
        order.read_page(regions)
    else:
        order.read_in_sequence(sequence)
    is_tangled = order.tangled >= TANGLED_LINES and share(order.tangled, len(lines)) > TANGLED_SHARE
    layout.doubt = layout.doubt or (
        "blocks of text overlap" if is_tangled else doubt_about(selection, len(lines))
    )
    return _build_flows(_with_boxes_read(order.flows, order), body_size, tagged, frame, layout, budget)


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


def _build_flows(
    flows: list[Flow], body_size: float, tagged: bool, frame: Frame, layout: PageLayout, budget: Budget
) -> list[DraftBlock]:
    lines: list[Line] = []
    for flow in flows:
        lines.extend(flow.lines)
    leading = usual_leading(lines, body_size)
    spaces_wraps = draws_wrap_spaces(lines)
    styles: i64 = ALL_STYLES & ~CODE if is_typewritten(lines) else ALL_STYLES
    drafts: list[DraftBlock] = []
    for flow in flows:
        budget.tick()
        if flow.floating is not None:
            _build_float(flow.floating, frame, drafts)
            continue
        column = Column(flow.lines, body_size, leading, tagged, spaces_wraps)
        assign_roles(column, styles & CODE != 0)
        drafted = build_blocks(column, flow.column, styles, frame, budget)
        layout.wrapped_lines += len(flow.lines) - len(drafted)
        layout.hyphenated_lines += count_hyphenated(flow.lines)
        drafts.extend(drafted)
    if frame.page.pictures:
        mark_items_beside_figures(drafts)
    return drafts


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
        labels.marker = 0
        drafts.append(labels)
