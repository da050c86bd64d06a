"""Counts what a reader leaves out, and reports it once for each slide, sheet or document."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import Block, blocks_text
from unpress.runtime.context import Context

MAX_KINDS: Final = 20


@final
class Omissions:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.keep_hidden: bool = context.options.keep_hidden
        self.hidden_characters: i64 = 0
        self.counts: dict[tuple[str, str], int] = {}

    def hide(self, text: str) -> None:
        self.hidden_characters += len(text.strip())

    def unless_hidden(self, blocks: list[Block], hidden: bool) -> list[Block]:
        if hidden and not self.keep_hidden:
            self.hide(blocks_text(blocks))
            return []
        return blocks

    def skips(self, hidden: bool, slide: int | None = None, sheet: str | None = None) -> bool:
        """Whether a slide or a sheet is left out, which gives a warning."""
        if not hidden or self.keep_hidden:
            return False
        detail = f"a hidden {'slide' if sheet is None else 'sheet'} was left out; --keep-hidden keeps it"
        self.context.warn("hidden_text", detail, slide=slide, sheet=sheet)
        return True

    def note(self, code: str, what: str) -> None:
        key = (code, what)
        if key not in self.counts and len(self.counts) >= MAX_KINDS:
            key = (code, "other content")
        self.counts[key] = self.counts.get(key, 0) + 1

    def unsupported(self, what: str) -> None:
        self.note("unsupported_content", f"{what} was left out")

    def report(self, slide: int | None = None, sheet: str | None = None) -> None:
        if self.hidden_characters:
            detail = f"{self.hidden_characters} hidden characters were left out; --keep-hidden keeps them"
            self.context.warn("hidden_text", detail, slide=slide, sheet=sheet)
            self.hidden_characters = 0
        for (code, what), count in self.counts.items():
            detail = what if count == 1 else f"{what} ({count} times)"
            self.context.warn(code, detail, slide=slide, sheet=sheet)
        self.counts.clear()
