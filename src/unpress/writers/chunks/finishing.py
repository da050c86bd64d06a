"""Turns filled drafts into chunks: merges small sections, adds the overlap, and gives ids, context and warnings."""

import hashlib
from collections.abc import Callable
from typing import Final, final

from unpress.model import blocks as types
from unpress.model.blocks import Block
from unpress.model.content import Content
from unpress.model.geometry import Location
from unpress.model.warnings import ConversionWarning
from unpress.writers.chunks.chunk import PATH_SEPARATOR, Chunk
from unpress.writers.chunks.parts import BLOCK_SEPARATOR, BlockRenderer, joined, list_of
from unpress.writers.chunks.text_pieces import SENTENCES, WORDS, BlockText
from unpress.writers.chunks.tokens import TokenCounter

LONGEST_PATH_ENTRY: Final = 200  # characters of a title, heading or caption in the context
MOST_TOKENS: Final = 1 << 40  # which is no limit, and leaves room in 64 bits
ID_LENGTH: Final = 16
MOST_WARNINGS: Final = 20  # on one chunk
PROSE: Final = (types.PARAGRAPH, types.CAPTION, types.CODE_BLOCK)


@final
class ChunkSettings:
    def __init__(
        self, counter: TokenCounter, max_tokens: int, min_tokens: int, overlap: int, count_context: bool
    ) -> None:
        self.counter = counter
        self.max_tokens = min(max_tokens, MOST_TOKENS)
        self.min_tokens = min_tokens
        self.overlap = overlap
        self.count_context = count_context

    def fits(self, context: str, text: str, tokens: int) -> bool:
        if self.count_context and context and not self.counter.fits(context + text, tokens):
            return False
        return self.counter.fits(text, tokens)

    def context(self, title: str | None, path: list[str], caption: str) -> str:
        """What goes before a chunk's text. If it is counted, it loses its start until it takes half a chunk at most."""
        title = (title or "")[:LONGEST_PATH_ENTRY]
        names = PATH_SEPARATOR.join([name for name in (path if title in path else [title, *path]) if name])
        context = "\n".join([line for line in (names, caption) if line])
        most = (self.max_tokens - self.overlap) // 2
        while self.count_context and context and not self.counter.fits(context + BLOCK_SEPARATOR, most):
            context = context.partition(" ")[2].removeprefix(PATH_SEPARATOR.lstrip())
        return context and context + BLOCK_SEPARATOR


@final
class Draft:
    """A chunk while it is filled."""

    def __init__(self) -> None:
        self.text = ""
        self.tokens = 0
        self.blocks: list[Block] = []  # whole ones, and pieces
        self.first_index = -1  # among the document's blocks
        self.last_index = -1
        self.path: list[str] = []
        self.context = ""
        self.level = 0  # of its section's heading
        self.opens_section = False
        self.closes_section = False


@final
class Finisher:
    def __init__(
        self,
        content: Content,
        source: str | None,
        settings: ChunkSettings,
        renderer: BlockRenderer,
        emit: Callable[[Chunk], object],
    ) -> None:
        self.title = content.title
        self.source = source
        self.settings = settings
        self.renderer = renderer
        self.emit = emit
        self.warnings = WarningIndex(content)
        self.waiting: Draft | None = None  # a whole section, which the next may join
        self.previous = Draft()
        self.uses: dict[str, int] = {}
        self.count = 0

    def add(self, draft: Draft) -> None:
        is_whole = draft.opens_section and draft.closes_section
        if self.waiting is not None and not self.waiting.level and self._leads_in(self.waiting, draft):
            self.waiting = None
        if is_whole and self.waiting is not None and self._merges(self.waiting, draft):
            return
        self.flush()
        if is_whole:
            self.waiting = draft
        else:
            self._finish(draft)

    def flush(self) -> None:
        if self.waiting is not None:
            self._finish(self.waiting)
            self.waiting = None

    def _leads_in(self, opening: Draft, first: Draft) -> bool:
        """Put a few words that come before any heading, such as a letterhead, at the start of the first section."""
        settings = self.settings
        if 2 * opening.tokens >= settings.min_tokens:
            return False
        text = joined([opening.text, first.text])
        if not settings.fits(first.context, text, settings.max_tokens):
            return False
        first.text, first.tokens = text, settings.counter.count(text)
        first.blocks, first.first_index = opening.blocks + first.blocks, opening.first_index
        return True

    def _merges(self, first: Draft, second: Draft) -> bool:
        """Add a sibling or a subsection to `first`, if one of them is small and both together are not large."""
        settings = self.settings
        if min(first.tokens, second.tokens) >= settings.min_tokens or second.level < first.level:
            return False
        if not first.level or _container(first.blocks[-1]) != _container(second.blocks[0]):
            return False
        shared = 0
        deepest = min(len(first.path), len(second.path) - 1)
        while shared < deepest and first.path[shared] == second.path[shared]:
            shared += 1
        text, path = joined([first.text, second.text]), first.path[:shared]
        context = settings.context(self.title, path, "")
        most = min(max(settings.max_tokens // 2, 2 * settings.min_tokens), settings.max_tokens)
        if not settings.fits(context, text, most):
            return False
        first.text, first.tokens = text, settings.counter.count(text)
        first.path, first.context = path, context
        first.blocks += second.blocks
        first.last_index = second.last_index
        return True

    def _finish(self, draft: Draft) -> None:
        blocks, text, tokens, first_index = draft.blocks, draft.text, draft.tokens, draft.first_index
        if self.settings.overlap and not draft.opens_section:
            repeated = self._ending(self.previous.blocks)
            longer = joined([self._markdown(repeated), text])
            if repeated and self.settings.fits(draft.context, longer, self.settings.max_tokens):
                blocks, text, tokens = repeated + blocks, longer, self.settings.counter.count(longer)
                first_index = max(self.previous.last_index - len(repeated) + 1, self.previous.first_index)
        self.previous = draft
        digest = hashlib.sha256("\0".join([*draft.path, text]).encode()).hexdigest()[:ID_LENGTH]
        uses = self.uses[digest] = self.uses.get(digest, 0) + 1
        locations = [location for block in blocks for location in block.locations]
        if len(locations) > 1:
            locations = _distinct(locations)
        chunk = Chunk(
            digest if uses == 1 else f"{digest}-{uses}",
            self.count,
            text,
            tokens,
            list(draft.path),
            locations,
            (first_index, draft.last_index),
            draft.context,
            self.source,
            self.title,
            self.warnings.concerning(locations),
        )
        self.count += 1
        self.emit(chunk)

    def _markdown(self, blocks: list[Block]) -> str:
        return joined([self.renderer.render(block) or "" for block in blocks])

    def _fits_overlap(self, blocks: list[Block]) -> bool:
        return self.settings.counter.fits(self._markdown(blocks) + BLOCK_SEPARATOR, self.settings.overlap)

    def _ending(self, blocks: list[Block]) -> list[Block]:
        """The last paragraphs, items or sentences that fit in the overlap, or failing that the last words."""
        ending: list[Block] = []
        for block in blocks[::-1]:
            if block.type not in PROSE and block.type != types.LIST:
                break
            if self._fits_overlap([block, *ending]):
                ending.insert(0, block)
                continue
            last = self._end_of(block, SENTENCES, ending)
            return (last if last or ending else self._end_of(block, WORDS, ending)) + ending
        return ending

    def _end_of(self, block: Block, level: int, following: list[Block]) -> list[Block]:
        """The longest end of the block that fits in the overlap before `following`, or nothing."""
        source = BlockText(block, self.renderer)
        length = len(source.text)
        is_list = block.type == types.LIST
        starts = list(range(1, len(block.children))) if is_list else list(source.cuts(0, length, level))[:-1]
        best: list[Block] = []
        for start in starts[::-1]:
            end = list_of(block.children[start:], block) if is_list else source.stretch(start, length)
            if not self._fits_overlap([end, *following]):
                break
            end.locations = end.locations or source.places.of(start, length)
            best = [end]
        return best


def _container(block: Block) -> tuple[object, object]:
    """The sheet, and the chapter or attachment, that a block is in."""
    place = block.locations[0] if block.locations else Location()
    return place.sheet, place.part


def _distinct(locations: list[Location]) -> list[Location]:
    keys = [(one.page, one.bbox, one.slide, one.sheet, one.range, one.part, one.lines) for one in locations]
    return list(dict(zip(keys, locations)).values())


@final
class WarningIndex:
    """A document's warnings by their page, slide or sheet. The others concern all of it, or all of one attachment."""

    def __init__(self, content: Content) -> None:
        self.by_place: dict[tuple[object, object], list[ConversionWarning]] = {}
        parts: set[str | None] = set()
        if any(warning.part for warning in content.warnings):
            parts = {location.part for block in content.blocks for location in block.locations}
        for warning in content.warnings:
            part = warning.part or ""
            while part and part not in parts:  # it may name a part within an attachment's own package
                part = part.rpartition("/")[0]
            place = warning.page or warning.slide or warning.sheet
            self.by_place.setdefault((part or None, place), []).append(warning)

    def concerning(self, locations: list[Location]) -> list[ConversionWarning]:
        if not self.by_place:
            return []
        keys: list[tuple[object, object]] = []
        last_page = 0
        for location in locations:
            if location.page is not None:  # a page that gave no text lies between its neighbours
                keys += [(location.part, page) for page in range(last_page + 1, location.page) if last_page]
                last_page = location.page
            keys.append((location.part, location.page or location.slide or location.sheet))
            keys.append((location.part, None))
        keys.append((None, None))
        found = [one for key in dict.fromkeys(keys) for one in self.by_place.get(key, [])[:MOST_WARNINGS]]
        return found[:MOST_WARNINGS]
