"""Footnotes, endnotes and comments: which ones the text refers to, and under what label."""

from typing import final

from unpress.readers.office.ooxml.package import Part
from unpress.readers.office.word.document import note_label
from unpress.sources.containers.xml_element import MISSING, Element


@final
class NotePart:
    """The footnotes, endnotes or comments of a document. Their part is read when the first is cited."""

    def __init__(self, main: Part, kind: str) -> None:
        self.main = main
        self.kind = kind
        self.part = main
        self.entries: dict[str, Element] | None = None
        self.labels: dict[str, str] = {}
        self.waiting: list[tuple[str, Element]] = []  # cited and not yet read, with their labels

    def load(self) -> dict[str, Element]:
        if self.entries is None:
            self.part = self.main.first(self.kind + "s", f"word/{self.kind}s.xml")
            self.entries = {entry.get("w:id"): entry for entry in self.part.xml().children}
        return self.entries

    def cite(self, id: str) -> str:
        """The entry's label, or an empty string if it is missing."""
        if id not in self.labels:
            entry = self.load().get(id, MISSING)
            if entry is MISSING:
                self.main.omissions.note("unreadable_part", f"a {self.kind} is missing")
                return ""
            self.labels[id] = note_label(len(self.labels) + 1, self.kind == "endnote")
            self.waiting.append((self.labels[id], entry))
        return self.labels[id]

    def uncited(self) -> list[Element]:
        """The notes that Word does not show. Separators have a type."""
        entries = self.load() if self.main.omissions.keep_hidden or self.labels else {}
        notes = [entry for id, entry in entries.items() if id not in self.labels]
        return [note for note in notes if note.get("w:type", "normal") == "normal"]

    def take(self) -> list[tuple[str, Element]]:
        waiting, self.waiting = self.waiting, []
        return waiting


@final
class NoteParts:
    def __init__(self, main: Part) -> None:
        self.footnotes = NotePart(main, "footnote")
        self.endnotes = NotePart(main, "endnote")
        self.comments = NotePart(main, "comment")
