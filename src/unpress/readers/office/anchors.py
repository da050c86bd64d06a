"""Remembers the text that comments are attached to, as a reader passes over it."""

from typing import Final, final

MAX_PIECES: Final = 200
MAX_LENGTH: Final = 2000


@final
class Anchors:
    def __init__(self) -> None:
        self.starts: dict[str, int] = {}
        self.pieces: list[str] = []
        self.texts: dict[str, str] = {}

    def start(self, name: str) -> None:
        self.starts[name] = len(self.pieces)

    def add(self, text: str) -> None:
        if self.starts:
            self.pieces.append(text[:MAX_LENGTH])

    def end(self, name: str) -> None:
        if name in self.starts:
            start = self.starts.pop(name)
            self.texts[name] = "".join(self.pieces[start : start + MAX_PIECES])[:MAX_LENGTH].strip()
        if not self.starts:
            self.pieces.clear()
