"""A full-text index of documents, ranked by BM25. It is a temporary SQLite file, so memory does not grow with it."""

import sqlite3
import threading
import weakref
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Final, NamedTuple

from unpress.mcp.passages import LONGEST_TITLE, Passage, PassageDocument
from unpress.mcp.terms import TOKENIZER, indexed_text, match_expression

MAX_GROUP_CHARACTERS: Final = 1100  # short passages of one section are searched together, up to this length
MIN_SHOWN_CHARACTERS: Final = 150  # a shorter hit is shown with the start of the next passage
# BM25's weights for a word in a hit's text, in a heading that it starts with, and in the headings above it.
WEIGHTS: Final = "1.0, 2.0, 1.0"
SCHEMA: Final = f"""
    PRAGMA journal_mode = OFF;
    CREATE VIRTUAL TABLE hits USING fts5(
        body, heading, context, source UNINDEXED, place UNINDEXED, text UNINDEXED, tokenize = "{TOKENIZER}");
"""


class Hit(NamedTuple):
    """`place` cites it: a page or range, a section and a cursor."""

    source: str
    place: str
    text: str


class SearchIndex:
    """Any thread may call it. A document's hits have consecutive rowids."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False, isolation_level=None)
        weakref.finalize(self, self._database.close)
        self._database.executescript(SCHEMA)
        self._lock = threading.RLock()
        self._rowids: dict[str, range] = {}
        self._next_rowid = 1

    def put(self, source: str, document: PassageDocument) -> None:
        statement = "INSERT INTO hits (rowid, body, heading, context, source, place, text) VALUES (?, ?, ?, ?, ?, ?, ?)"
        with self._lock, self._database:
            self.remove(source)
            first = self._next_rowid
            self._database.execute("BEGIN")
            for body, heading, context, place, text in _entries(document):
                searched = map(indexed_text, (body, heading, context))
                self._database.execute(statement, (self._next_rowid, *searched, source, place, text))
                self._next_rowid += 1
            self._rowids[source] = range(first, self._next_rowid)

    def remove(self, source: str) -> None:
        with self._lock:
            if rowids := self._rowids.pop(source, None):
                self._database.execute(
                    "DELETE FROM hits WHERE rowid BETWEEN ? AND ?", (rowids[0], rowids[-1])
                )

    def search(self, query: str, most: int) -> tuple[int, list[Hit]]:
        """The number of matches, and the best of them."""
        expression, matches = match_expression(query), "FROM hits WHERE hits MATCH ?"
        best = f"SELECT source, place, text {matches} ORDER BY bm25(hits, {WEIGHTS}), source, rowid LIMIT ?"
        with self._lock:
            (count,) = self._database.execute(f"SELECT count(*) {matches}", (expression,)).fetchone()
            return count, [Hit(*row) for row in self._database.execute(best, (expression, min(most, count)))]


def _entries(document: PassageDocument) -> Iterator[tuple[str, str, str, str, str]]:
    """For each hit: its text, heading and context to search, and its place and text to show."""
    headings: list[Passage] = []  # those above the current passage
    for group, following in pairwise(chain(_groups(document.passages), [[]])):
        first = group[0]
        own = first.text if first.level else ""
        if first.level:
            headings = [each for each in headings if each.level < first.level]
        context = "\n".join([document.title or "", *(each.text for each in headings), first.caption])
        body = "\n".join(passage.labelled_text for passage in group if not passage.level)
        section = f"section s{first.section}" if first.section else ""
        if first.level:
            headings.append(first)
        elif headings:
            section += f" ({headings[-1].text[:LONGEST_TITLE]})"
        pages = document.cite(document.pages_of(group))
        places = (pages, first.cells and first.cells.cite(), section, f'cursor "{first.start}"')
        shown = [own and f"heading: {own}", first.caption, body]
        if len(body) < MIN_SHOWN_CHARACTERS and not first.is_row and not first.cells and following:
            # What a heading or a caption leads to
            shown.append(following[0].labelled_text[:MIN_SHOWN_CHARACTERS])
        text = " ¶ ".join(
            " ".join(line.split()) for part in shown for line in part.splitlines() if line.strip()
        )
        yield body, own, context, ", ".join(filter(None, places)), text


def _groups(passages: list[Passage]) -> Iterator[list[Passage]]:
    """A heading goes with the text after it. A row of a table, or a cell of a sheet, stands alone."""
    group: list[Passage] = []
    size = 0
    for passage in passages:
        if group and not _joins(group[-1], passage, size):
            yield group
            group, size = [], 0
        group.append(passage)
        size += len(passage.text)
    if group:
        yield group


def _joins(last: Passage, passage: Passage, size: int) -> bool:
    if last.is_row or passage.is_row or last.cells or passage.cells or passage.level:
        return False
    return bool(last.level) or size + len(passage.text) <= MAX_GROUP_CHARACTERS
