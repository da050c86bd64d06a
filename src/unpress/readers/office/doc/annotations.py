"""Where a DOC file's notes, comments and headers lie in its text, and what refers to them."""

from typing import Final, NamedTuple

from unpress.readers.office.binary.numbers import s32, u16, u32, utf16
from unpress.readers.office.doc import file as tables
from unpress.readers.office.doc.file import DocFile
from unpress.readers.office.doc.sprms import Sprms

SEPARATORS: Final = 6  # stories before the first header, for the lines above notes
STORIES_PER_SECTION: Final = 6
HEADER_STORIES: Final = (0, 1, 4)
EVEN_STORIES: Final = (0, 2)
FIRST_PAGE_STORIES: Final = (4, 5)
HAS_TITLE_PAGE: Final = 0x300A  # sprmSFTitlePage
BOOKMARK_ENTRY_SIZE: Final = 12  # an empty name and an ATNBE


class Citation(NamedTuple):
    """A note or a comment. `part` is the part of the text that it lies in, from `start` to `end`."""

    part: int
    start: int
    end: int
    author: str = ""
    bookmark: str = ""  # that spans the text which a comment is about


def citations(file: DocFile) -> dict[int, Citation]:
    """The notes and comments, by the position of their marks."""
    found = {}
    kinds = [
        (tables.FOOTNOTES, tables.FOOTNOTE_MARKS, tables.FOOTNOTE_TEXTS, 2),
        (tables.ENDNOTES, tables.ENDNOTE_MARKS, tables.ENDNOTE_TEXTS, 2),
        (tables.COMMENTS, tables.COMMENT_MARKS, tables.COMMENT_TEXTS, 20 if file.is_word_6 else 30),
    ]
    for part, mark_table, text_table, entry_size in kinds:
        if file.starts[part] == file.starts[part + 1]:
            continue
        marks, texts, base = file.plex(mark_table, entry_size), file.plex(text_table, 0), file.starts[part]
        authors = _authors(file) if part == tables.COMMENTS and not file.is_word_6 else []
        for index in range(min(marks.count, texts.count)):
            citation = Citation(part, base + texts.position(index), base + texts.position(index + 1))
            if authors and (author := u16(marks.data, marks.entry(index) + 20)) < len(authors):
                bookmark = str(s32(marks.data, marks.entry(index) + 26))
                citation = citation._replace(author=authors[author], bookmark=bookmark)
            found[marks.position(index)] = citation
    return found


def _authors(file: DocFile) -> list[str]:
    table, position, authors = file.read(tables.COMMENT_AUTHORS), 0, []
    while position < len(table):
        file.budget.hold_nodes(1)
        authors.append(utf16(table, position + 2, u16(table, position)))
        position += 2 + 2 * u16(table, position)
    return authors


def comment_ranges(file: DocFile) -> dict[str, tuple[int, int]]:
    """The start and end of the text that each comment is about, by its bookmark."""
    names = file.read(tables.COMMENT_BOOKMARKS)
    starts, ends = file.plex(tables.COMMENT_STARTS, 4), file.plex(tables.COMMENT_ENDS, 0)
    return {
        str(s32(names, 10 + BOOKMARK_ENTRY_SIZE * index)): (
            starts.position(index),
            ends.position(u16(starts.data, starts.entry(index))),
        )
        for index in range(starts.count)
    }


def margins(file: DocFile) -> list[tuple[int, int, bool, bool]]:
    """For each header and footer: its start, its end, whether it is a header, and whether it shows."""
    texts, base = file.plex(tables.HEADER_TEXTS, 0), file.starts[tables.HEADERS]
    starts = [base + texts.position(index) for index in range(texts.count + 1)]
    if file.is_word_6:  # it lists only those that exist, and they all count as headers here
        return [(starts[index], starts[index + 1], True, True) for index in range(texts.count)]
    has_facing_pages = u16(file.read(tables.SETTINGS), 0) & 1 != 0
    has_title_page = texts.count > SEPARATORS and _has_title_page(file)
    found = []
    for index in range(SEPARATORS, texts.count):
        kind = (index - SEPARATORS) % STORIES_PER_SECTION
        shows = has_facing_pages if kind in EVEN_STORIES else has_title_page or kind not in FIRST_PAGE_STORIES
        start, end = starts[index], min(starts[index + 1], file.starts[tables.HEADERS + 1])
        if start < end:
            found.append((start, end, kind in HEADER_STORIES, shows))
    return found


def _has_title_page(file: DocFile) -> bool:
    sections = file.plex(tables.SECTIONS, 12)
    for index in range(sections.count):
        start = u32(sections.data, sections.entry(index) + 2)
        sprms = Sprms(file.main[start + 2 : start + 2 + u16(file.main, start)])
        while sprms.next():
            file.budget.tick()
            if sprms.code == HAS_TITLE_PAGE and sprms.byte():
                return True
    return False
