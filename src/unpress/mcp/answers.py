"""The text of each tool's answer. None is longer than its budget, and each says how to get what it left out."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import Final

from unpress.mcp.index import Hit
from unpress.mcp.library import Coverage
from unpress.mcp.passages import LONGEST_TITLE, PassageDocument, Section, place_to_cut
from unpress.mcp.sheet_ranges import parse_range
from unpress.mcp.terms import query_words
from unpress.model.page_ranges import parse_pages

SMALLEST_BUDGET: Final = 500
STATUS_ROOM: Final = 160  # for the lines that say where an answer stands and what remains
WARNING_DIVISOR: Final = 5  # warnings take at most a fifth of an answer
SHORTEST_EXCERPT: Final = 150
LONGEST_EXCERPT: Final = 1200
MIN_HITS_PER_ANSWER: Final = 6
MAX_HITS_PER_ANSWER: Final = 20
STEM_LETTERS: Final = 5
MOST_CANDIDATES: Final = 3


def outline(document: PassageDocument, section: str | None, skip: int, budget: int) -> str:
    counts = {name: getattr(document.stats, name) for name in ("pages", "slides", "sheets", "tables")}
    facts = [document.format, *(f"{count} {name}" for name, count in counts.items() if count)]
    head = f"{(document.title or 'Untitled')[:LONGEST_TITLE]} ({', '.join(facts)}, {len(document.markdown)} chars)\n"
    head += warning_lines(document, None, budget)
    sections = document.sections
    if section is not None:
        parent = _find_section(document, section)
        sections = [each for each in sections if parent.start <= each.start < parent.end]
    if not sections:
        return head + "No headings: use search, or read from the start."
    lines = [(each.level, _section_line(document, each)) for each in sections]
    levels = sorted({level for level, _ in lines})
    room = budget - len(head) - STATUS_ROOM
    # The deepest levels give way first, but a lone title does not count as an outline.
    while len(levels) > 1 and sum(len(line) + 1 for level, line in lines if level <= levels[-1]) > room:
        if sum(level < levels[-1] for level, _ in lines) < 2:
            break
        levels.pop()
    shown = [line for level, line in lines if level <= levels[-1]]
    if len(shown) < len(lines):
        head += f"[{len(lines) - len(shown)} deeper sections are not listed: pass a section to see its own]\n"
    return listing(head, shown, skip, budget)


def listing(head: str, lines: Sequence[str], skip: int, budget: int, total: int = 0) -> str:
    """The lines from `skip` on that fit. `total` is their number, if `lines` has only the first."""
    total = total or len(lines)
    room = budget - len(head) - len(f"[{total} more: pass skip={total}]")
    answer, end = "", skip
    while end < len(lines) and (not answer or len(answer) + len(lines[end]) < room):
        answer += lines[end][: max(0, room - 1)] + "\n"
        end += 1
    return head + answer + (f"[{total - end} more: pass skip={end}]" if end < total else "")


def read(
    document: PassageDocument,
    pages: str | None,
    section: str | None,
    cells: str | None,
    cursor: str | None,
    budget: int,
) -> str:
    start, end = _span(document, pages, section, cells, cursor)
    asked = parse_pages(pages)[0] if pages is not None and cursor is None else None
    if start >= end:
        return warning_lines(document, asked, budget) + "[There is no text here]"
    room = budget - STATUS_ROOM - budget // WARNING_DIVISOR * bool(document.warnings)
    header = document.passages[document.index_at(start)].header
    header = header if len(header) < room // 2 else ""
    stop = place_to_cut(document.markdown, start, end, room - len(header))
    cited = document.pages_of_span(start, stop)
    where = f"[{document.cite(cited)}]\n" if cited else ""
    status = f'[{end - stop} chars remain: pass cursor="{stop}-{end}"]' if stop < end else "[End]"
    warnings = warning_lines(document, document.pages_around(start, stop), budget)
    return f"{where}{warnings}{header}{document.markdown[start:stop]}\n{status}"


def search(head: str, count: int, hits: Sequence[Hit], query: str, skip: int, budget: int) -> str:
    """One line for each hit. `hits` are the best of `count`, and a hit's source is empty in a single document."""
    length = max(SHORTEST_EXCERPT, min(LONGEST_EXCERPT, budget // MIN_HITS_PER_ANSWER))
    words = query_words(query)
    lines = [""] * min(skip, len(hits)) + [
        f"{', '.join(filter(None, (hit.source, hit.place)))}: {_excerpt(hit.text, words, length)}"
        for hit in hits[skip:]
    ]
    return listing(f"{count} matches, best first\n{head}", lines, skip, budget, count)


def coverage_note(coverage: Coverage, budget: int) -> str:
    """What a search of all documents could not see, in a third of the budget."""
    note = f"[{coverage.searched} documents searched]\n"
    if coverage.waiting:
        note += f"[{coverage.waiting} more are still being indexed: search again for them]\n"
    for what, codes in (("could not be read", coverage.failed), ("were read only in part", coverage.partial)):
        if codes:
            names = ", ".join(f"{name} ({code})" for name, code in islice(codes.items(), MOST_CANDIDATES))
            line = f"[{len(codes)} {what}: {names}{', …' * (len(codes) > MOST_CANDIDATES)}"
            note += line[: budget // 8] + "]\n"
    return note


def _excerpt(text: str, words: Sequence[str], length: int) -> str:
    """The piece of this length that holds the most of the words, by their first letters."""
    if len(text) <= length:
        return text
    lower, stems = text.lower(), {word[:STEM_LETTERS] for word in words}
    starts = [*range(0, len(text) - length, length // 4), len(text) - length]
    start = max(starts, key=lambda start: sum(stem in lower[start : start + length] for stem in stems))
    return "…" * (start > 0) + text[start : start + length] + "…" * (start + length < len(text))


def _section_line(document: PassageDocument, section: Section) -> str:
    facts = filter(None, (document.cite(section.pages), f"{section.end - section.start} chars"))
    return f"[s{section.number}] {'#' * min(section.level, 6)} {section.title[:LONGEST_TITLE]} ({', '.join(facts)})"


def _find_section(document: PassageDocument, name: str) -> Section:
    """By its id, its whole title, the number that the document gives it, or a piece of its title."""
    wanted = " ".join(name.casefold().split()).strip("[]")
    titles = [(each, each.title.casefold()) for each in document.sections]
    found = (
        [each for each in document.sections if f"s{each.number}" == wanted]
        or [each for each, title in titles if title == wanted]
        or [each for each, title in titles if title.startswith((f"{wanted} ", f"{wanted}. "))]
        or [each for each in document.sections if str(each.number) == wanted]
        or [each for each, title in titles if wanted in title]
    )
    if len(found) == 1:
        return found[0]
    if not found:
        raise ValueError("there is no such section; outline lists them")
    first = "\n".join(_section_line(document, each) for each in found[:MOST_CANDIDATES])
    raise ValueError(f"{len(found)} sections match; pass an id:\n{first}")


def _span(
    document: PassageDocument, pages: str | None, section: str | None, cells: str | None, cursor: str | None
) -> tuple[int, int]:
    size = len(document.markdown)
    if cursor is not None:
        match = re.fullmatch(r"(\d{1,12})(?:-(\d{1,12}))?", cursor)
        if match is None or int(match[1]) > size:
            raise ValueError("that cursor is not from this document")
        return int(match[1]), min(int(match[2] or size), size)
    if cells is not None and pages is None:  # a sheet is also a section, so that may name it
        wanted = parse_range(cells)
        sheet = wanted.sheet or (section and _find_section(document, section).title)
        return document.span_of_rows(wanted._replace(sheet=sheet))
    if pages is not None and (section is not None or cells is not None):
        raise ValueError("pass pages, a section or a range, not several")
    if section is not None:
        found = _find_section(document, section)
        return found.start, found.end
    if pages is None:
        return 0, size
    count = document.stats.pages or document.stats.slides
    if count is None:
        raise ValueError(f"a {document.format} document has no pages; pass a section or a cursor")
    ranges = parse_pages(pages)
    if len(ranges) > 1 or ranges[0][0] > count:
        raise ValueError(f"pass one range within 1-{count}")
    return document.span_of_pages(*ranges[0])


def warning_lines(document: PassageDocument, pages: tuple[int, int] | None, budget: int) -> str:
    """The warnings about the whole document and these pages: in full if they fit, or else counted by code."""
    first, last = pages or (0, float("inf"))
    warnings = [each for each in document.warnings if first <= (each.page or each.slide or first) <= last]
    room = budget // WARNING_DIVISOR
    text = "".join(f"warning[{warning.code}]: {warning}\n" for warning in warnings[:room])
    if len(text) > room:
        codes = Counter(warning.code for warning in sorted(warnings, key=lambda warning: not warning.lost))
        counted = "warnings: " + ", ".join(f"{code} ({count})" for code, count in codes.items())
        text = counted[: room - 1] + "\n"
    return text
