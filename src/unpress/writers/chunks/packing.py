"""Fills chunks with blocks. A heading opens a chunk, and a block is cut only if no chunk could hold it whole.

Counts of tokens need not add up, so each chunk's whole text is counted before it is accepted.
"""

from collections.abc import Callable
from typing import Final, final

from mypy_extensions import i64

from unpress.model import blocks as types
from unpress.model.blocks import Block, Grid
from unpress.model.content import Content
from unpress.model.errors import OptionError
from unpress.runtime.budget import Budget
from unpress.writers.chunks.captions import shortened, with_captions, worth
from unpress.writers.chunks.chunk import Chunk
from unpress.writers.chunks.finishing import LONGEST_PATH_ENTRY, ChunkSettings, Draft, Finisher
from unpress.writers.chunks.parts import (
    BLOCK_SEPARATOR,
    BlockGroups,
    BlockRenderer,
    ListItems,
    PartQueue,
    joined,
    list_of,
    unwrapped,
)
from unpress.writers.chunks.table_rows import CAPTIONS, HEADER, SECTIONS, TableRows
from unpress.writers.chunks.text_pieces import CHARACTERS, WORDS, BlockText, TextPieces, spelled_out
from unpress.writers.chunks.tokens import LONGEST_TOKEN, TOKEN, cost_of
from unpress.writers.markdown.blocks import MarkdownWriter, content_of
from unpress.writers.presentation import Presentation, comment_lead

TOKENS_PER_QUOTE: Final = 64  # of the budget, for each level of quotes that a cut block keeps
HTML_HEADER_SHARE: Final = 4  # a merged header past this fraction of a chunk is repeated in pipes
FEWEST_TOKENS_FOR_LABELS: Final = 100  # a smaller chunk has no room for a column's name beside each value


def make_chunks(
    content: Content,
    source: str | None,
    presentation: Presentation,
    budget: Budget,
    settings: ChunkSettings,
    emit: Callable[[Chunk], object],
) -> None:
    """Hand each chunk to `emit` as soon as it is finished."""
    renderer = BlockRenderer(MarkdownWriter(presentation, budget), settings.max_tokens * LONGEST_TOKEN)
    packer = Packer(settings, renderer, Finisher(content, source, settings, renderer, emit))
    body: list[Block] = []
    for index, given in enumerate(content.blocks):
        block = presentation.shown(given)
        if block is None or block.type == types.PAGE_BREAK:
            continue
        packer.indexes[block] = index
        if block.type == types.HEADING:
            packer.add_blocks(body)
            packer.add_heading(block)
            body = []
        else:
            body.append(block)
    packer.add_blocks(body)
    packer.close_chunk(True)
    packer.finisher.flush()


@final
class Packer:
    def __init__(self, settings: ChunkSettings, renderer: BlockRenderer, finisher: Finisher) -> None:
        self.settings = settings
        self.renderer = renderer
        self.finisher = finisher
        self.room = settings.max_tokens - settings.overlap
        self.indexes: dict[Block, int] = {}  # of the document's own blocks
        self.index = 0  # of the block that is being cut
        self.levels: list[int] = []
        self.path: list[str] = []
        self.context = settings.context(finisher.title, [], "")
        self.captions: list[str] = []  # the Markdown of those of the table that is being cut
        self.caption_context = ""  # the context with those captions
        self.in_table = False
        self.draft = Draft()
        self.draft.opens_section = True
        self.has_body = False
        self.last_count: i64 = 1  # of the parts that were last added at once

    def add_heading(self, heading: Block) -> None:
        self.index = self.indexes[heading]
        outer = len([level for level in self.levels if level < heading.level])
        path = [*self.path[:outer], _one_line(heading.text)]
        context = self.settings.context(self.finisher.title, path, "")
        markdown = self.renderer.render(heading)
        # Headings share a chunk while each is inside the one before.
        is_inside = not self.has_body and outer == len(self.levels) and markdown is not None
        together = joined([self.draft.text, markdown or ""]) if is_inside else ""
        if not is_inside or not self.settings.fits(context, together, self.room):
            self.close_chunk(True)
        self.levels, self.path, self.context = [*self.levels[:outer], heading.level], path, context
        if markdown is not None and self.fits(markdown):
            self.append(markdown, [heading])
            self.has_body = False
        else:
            self.cut(heading)

    def add_blocks(self, blocks: list[Block]) -> None:
        groups = BlockGroups(with_captions(blocks), self.renderer)
        while self.pack(groups):
            group = groups.take(1)
            for position, block in enumerate(group):
                if block.grid is not None:
                    self.cut_table(block, block.grid, group[:position], group[position + 1 :])
                elif len(group) == 1:
                    self.cut(block)

    def pack(self, parts: PartQueue) -> bool:
        """Add the parts, as many to a chunk as fit. Stops and returns True at one that no chunk can hold whole.

        A small chunk then stays open, for the first pieces of that part.
        """
        while parts.available(1):
            count, markdown = self.longest_fit(parts)
            if count:
                self.append(markdown, parts.take(count))
                if parts.available(1) and count > 1 and isinstance(parts, TableRows):
                    self.close_chunk(False)
            elif self.has_body and (
                self.draft.tokens >= self.settings.min_tokens or self.fits_alone(parts.markdown(1))
            ):
                self.close_chunk(False)
            else:
                return True
        return False

    def longest_fit(self, parts: PartQueue) -> tuple[i64, str]:
        """How many parts fit in the open chunk, and their Markdown. From a guess, steps double and then halve."""
        count = self.guess(parts)
        trusts_guess = self.settings.counter.count_tokens is None and count > 1
        good: i64 = 0
        bad: i64 = -1  # until a count has failed
        step: i64 = 1
        best = ""
        while count > good:
            markdown = parts.markdown(count)
            if markdown is not None and self.fits(markdown):
                good, best = count, markdown
                if trusts_guess and bad < 0:
                    break
                count = parts.available(good + step) if bad < 0 else (good + bad) // 2
            else:
                bad = count
                count = (good + bad) // 2 if good else max(bad - step, bad // 2)
            step *= 2
        self.last_count = max(good, 1)
        end = parts.good_end(good)
        if end < good:
            shorter = parts.markdown(end)
            if shorter is not None and self.fits(shorter):
                return end, shorter
        return good, best

    def guess(self, parts: PartQueue) -> i64:
        """How many parts will fit: by their estimates, or with the caller's tokenizer as many as last time."""
        if self.settings.counter.count_tokens is not None:
            return parts.available(self.last_count)
        text = self.draft.text + BLOCK_SEPARATOR if self.draft.text else ""
        spent = cost_of(self.counted_context() + text if self.settings.count_context else text)
        count: i64 = 0
        while parts.available(count + 1) > count:
            self.renderer.writer.budget.tick()
            spent += parts.cost(count)
            if spent > self.room * TOKEN:
                break
            count += 1
        return max(count, 1)

    def cut(self, block: Block) -> None:
        self.index = self.indexes.get(block, self.index)
        if block.type == types.LIST:
            items = ListItems(block, self.renderer)
            while self.pack(items):
                self.cut_item(items.take(1)[0].children[0], block)
        elif block.type == types.QUOTE and TOKENS_PER_QUOTE * self.renderer.quotes + 8 <= self.room:
            self.renderer.quotes += 1
            self.add_blocks(unwrapped(content_of(block), "", block.locations))
            self.renderer.quotes -= 1
        elif block.children or block.type == types.COMMENT or block.type == types.FOOTNOTE:
            lead = comment_lead(block) if block.type == types.COMMENT else block.label
            self.add_blocks(unwrapped(content_of(block), lead, block.locations))
        else:
            self.cut_text(BlockText(block, self.renderer).first_pieces())

    def cut_item(self, item: Block, parent: Block) -> None:
        locations = item.locations or parent.locations
        if len(item.children) > 1:
            first = item.children[0]
            places = first.locations or locations
            opening = Block(item.type, children=[first], locations=places, label=item.label)
            self.add_blocks([list_of([opening], parent)])
            self.add_blocks(unwrapped(item.children[1:], "", locations))
        else:
            self.add_blocks(unwrapped(content_of(item), item.label, locations))

    def cut_table(self, table: Block, grid: Grid, above: list[Block], below: list[Block]) -> None:
        """Each piece repeats the captions, or as much of them as takes half a chunk at most."""
        if not grid.width:
            self.add_blocks(above + below)
            return
        rows = TableRows(table, grid, self.renderer, self.room * TOKEN // HTML_HEADER_SHARE)
        caption = _one_line(" ".join([block.text for block in above + below]))
        context = self.settings.context(self.finisher.title, self.path, caption)
        is_whole = self.repeat_captions(rows, above, below, context)
        if is_whole:
            rows.captions_above, rows.captions_below = above, below
        else:
            self.add_blocks(above)
            starts = shortened(above + below)
            while not self.repeat_captions(rows, starts, [], context) and starts:
                starts.remove(min(starts, key=worth))
            if above and starts:
                self.close_chunk(False)
        if not self.settings.fits(context, self.draft.text, self.room):
            self.close_chunk(False)
        outer = (self.in_table, self.captions, self.caption_context)
        self.in_table, self.caption_context = True, context
        self.captions = [self.renderer.render(block) or caption for block in above + below]
        self.index = self.indexes.get(table, self.index)
        self.pack_rows(rows)
        if not (is_whole and rows.took_captions):
            self.add_blocks(below)
        if outer[0]:
            self.close_chunk(False)
            self.captions, self.caption_context = outer[1], outer[2]
        self.in_table = outer[0]

    def repeat_captions(self, rows: TableRows, above: list[Block], below: list[Block], context: str) -> bool:
        """Have each piece repeat these. Returns whether they are short, and leave room for the first row."""
        rows.above, rows.below = self.markdown_of(above) or "", self.markdown_of(below) or ""
        piece = rows.markdown(1)
        return (
            self.fits_half(above + below)
            and piece is not None
            and self.settings.fits(context, piece, self.room)
        )

    def pack_rows(self, rows: TableRows) -> None:
        rows.repeats = HEADER
        header_fits = self.fits_alone(rows.markdown(0))
        rows.repeats = CAPTIONS
        while self.pack(rows) if header_fits else rows.available(1) > 0:
            if not (header_fits and self.add_large_row(rows)):
                self.add_blocks(rows.header_as_blocks() if rows.start == rows.first_row else [])
                self.add_blocks(rows.take_as_blocks(header_fits or self.room >= FEWEST_TOKENS_FOR_LABELS))

    def add_large_row(self, rows: TableRows) -> bool:
        """Give the next row a chunk of its own, with as much repeated as it leaves room for."""
        for repeats in (CAPTIONS, SECTIONS, HEADER):
            rows.repeats = repeats
            markdown = rows.markdown(1)
            if markdown is not None and self.fits_alone(markdown):
                if not self.fits(markdown):
                    self.close_chunk(False)
                self.append(markdown, rows.take(1))
                rows.repeats = CAPTIONS
                return True
        rows.repeats = CAPTIONS
        return False

    def cut_text(self, pieces: TextPieces) -> None:
        source = pieces.source
        while self.pack(pieces):
            markdown = pieces.markdown(1)
            if self.draft.text and (pieces.level >= WORDS or (source.is_code and self.fits_alone(markdown))):
                # A word, a line of code or a record stays whole rather than with its heading.
                self.close_chunk(False)
            elif pieces.level < WORDS:
                self.cut_text(pieces.take_finer())
            elif pieces.level == WORDS or source.is_code:
                block = pieces.take(1)[0]
                block.inlines = spelled_out(block.inlines)
                block.language = ""
                if pieces.level == CHARACTERS:
                    block.type = types.PARAGRAPH  # not even its fences fit
                text = BlockText(block, self.renderer)
                self.cut_text(TextPieces(text, 0, len(text.text), CHARACTERS))
            else:
                raise OptionError(f"max_tokens={self.settings.max_tokens} is too small for one character")

    def markdown_of(self, blocks: list[Block]) -> str | None:
        return BlockGroups([blocks], self.renderer).markdown(1)

    def fits_half(self, blocks: list[Block]) -> bool:
        markdown = self.markdown_of(blocks)
        return not blocks or (markdown is not None and self.settings.counter.fits(markdown, self.room // 2))

    def counted_context(self) -> str:
        return self.caption_context if self.captions else self.context

    def fits(self, markdown: str) -> bool:
        text = self.draft.text
        return not markdown or self.fits_alone(text + BLOCK_SEPARATOR + markdown if text else markdown)

    def fits_alone(self, text: str | None) -> bool:
        return text is not None and self.settings.fits(self.counted_context(), text, self.room)

    def append(self, markdown: str, blocks: list[Block]) -> None:
        if markdown:
            draft = self.draft
            draft.text = draft.text + BLOCK_SEPARATOR + markdown if draft.text else markdown
            draft.tokens = self.settings.counter.count(draft.text)
            draft.blocks += blocks
            for block in blocks:
                index = self.indexes.get(block, self.index)
                draft.first_index = index if draft.first_index < 0 else min(draft.first_index, index)
                draft.last_index = max(draft.last_index, index)
            self.has_body = True

    def close_chunk(self, ends_section: bool) -> None:
        draft = self.draft
        if draft.text:
            draft.path, draft.level = self.path, self.levels[-1] if self.levels else 0
            lacks_caption = any(caption not in draft.text for caption in self.captions)
            draft.context = self.caption_context if lacks_caption else self.context
            draft.closes_section = ends_section
            self.finisher.add(draft)
            self.draft = Draft()
        self.draft.opens_section = self.draft.opens_section or ends_section
        self.has_body = False
        if not self.in_table:
            self.captions = []


def _one_line(text: str) -> str:
    return " ".join(text[: 2 * LONGEST_PATH_ENTRY].split())[:LONGEST_PATH_ENTRY]
