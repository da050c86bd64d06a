"""The text of each tool's answer. None is longer than its budget, and each says how to get what it left out."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Final

from unpress.mcp.passages import IndexedDocument, Passage, Section, place_to_cut
from unpress.model.page_ranges import parse_pages

SMALLEST_BUDGET: Final = 500
STATUS_ROOM: Final = 160  # for the lines that say where an answer stands and what remains
LONGEST_TITLE: Final = 100
SNIPPET_REACH: Final = 70
MOST_CANDIDATES: Final = 3


def outline(document: IndexedDocument, section: str | None, skip: int, budget: int) -> str:
    counts = {name: getattr(document.stats, name) for name in ("pages", "slides", "sheets", "tables")}
    facts = [document.format, *(f"{count} {name}" for name, count in counts.items() if count)]
    head = f"{(document.title or 'Untitled')[:LONGEST_TITLE]} ({', '.join(facts)}, {len(document.markdown)} chars)\n"
    head += _warnings(document, None, budget)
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


def listing(head: str, lines: Sequence[str], skip: int, budget: int) -> str:
    room = budget - len(head) - len(f"[{len(lines)} more: pass skip={len(lines)}]")
    answer, end = "", skip
    while end < len(lines) and (not answer or len(answer) + len(lines[end]) < room):
        answer += lines[end][: max(0, room - 1)] + "\n"
        end += 1
    return head + answer + (f"[{len(lines) - end} more: pass skip={end}]" if end < len(lines) else "")


def read(
    document: IndexedDocument, pages: str | None, section: str | None, cursor: str | None, budget: int
) -> str:
    start, end = _stretch(document, pages, section, cursor)
    asked = parse_pages(pages)[0] if pages is not None and cursor is None else None
    if start >= end:
        return _warnings(document, asked, budget) + "[There is no text here]"
    room = budget - STATUS_ROOM - budget // 5 * bool(document.warnings)
    header = document.passages[document.index_at(start)].header
    header = header if len(header) < room // 2 else ""
    stop = place_to_cut(document.markdown, start, end, room - len(header))
    cited = document.pages_of_stretch(start, stop)
    where = f"[{document.cite(cited)}]\n" if cited else ""
    status = f'[{end - stop} chars remain: pass cursor="{stop}-{end}"]' if stop < end else "[End]"
    warnings = _warnings(document, document.pages_around(start, stop), budget)
    return f"{where}{warnings}{header}{document.markdown[start:stop]}\n{status}"


def search(document: IndexedDocument, query: str, skip: int, budget: int) -> str:
    """Headings first, then passages with the phrase, then those with all of its words."""
    words = query.casefold().split()
    if not words:
        raise ValueError("the query is empty")
    phrase = re.compile(r"\s+".join(map(re.escape, query.split())), re.IGNORECASE)
    hits = []
    for passage in document.passages:
        text = passage.text.casefold()
        if all(word in text for word in words):
            match = phrase.search(passage.text)
            hits.append((match is None, passage, match.start() if match else text.find(words[0])))
    hits.sort(key=lambda hit: (hit[0], not hit[1].level))
    head = f"{len(hits)} matches\n" + _warnings(document, None, budget)
    return listing(head, [_hit_line(document, passage, place) for _, passage, place in hits], skip, budget)


def _hit_line(document: IndexedDocument, passage: Passage, place: int) -> str:
    start, end = max(0, place - SNIPPET_REACH), place + 2 * SNIPPET_REACH
    snippet = "…" * (start > 0) + " ".join(passage.text[start:end].split()) + "…" * (end < len(passage.text))
    places = [document.cite(passage.pages), f"section s{passage.section}" if passage.section else ""]
    where = ", ".join([*filter(None, places), f'cursor "{passage.start}"'])
    return f"{where}: {'heading: ' if passage.level else ''}{snippet}"


def _section_line(document: IndexedDocument, section: Section) -> str:
    facts = filter(None, (document.cite(section.pages), f"{section.end - section.start} chars"))
    return f"[s{section.number}] {'#' * min(section.level, 6)} {section.title[:LONGEST_TITLE]} ({', '.join(facts)})"


def _find_section(document: IndexedDocument, name: str) -> Section:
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


def _stretch(
    document: IndexedDocument, pages: str | None, section: str | None, cursor: str | None
) -> tuple[int, int]:
    size = len(document.markdown)
    if cursor is not None:
        match = re.fullmatch(r"(\d{1,12})(?:-(\d{1,12}))?", cursor)
        if match is None or int(match[1]) > size:
            raise ValueError("that cursor is not from this document")
        return int(match[1]), min(int(match[2] or size), size)
    if pages is not None and section is not None:
        raise ValueError("pass pages or a section, not both")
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
    return document.stretch_of_pages(*ranges[0])


def _warnings(document: IndexedDocument, pages: tuple[int, int] | None, budget: int) -> str:
    """Those of the whole document and of these pages, in a fifth of the budget: in full, or else counted."""
    first, last = pages or (0, float("inf"))
    warnings = [each for each in document.warnings if first <= (each.page or each.slide or first) <= last]
    room = budget // 5
    text = "".join(f"warning[{warning.code}]: {warning}\n" for warning in warnings[:room])
    if len(text) > room:
        codes = Counter(warning.code for warning in sorted(warnings, key=lambda warning: not warning.lost))
        counted = "warnings: " + ", ".join(f"{code} ({count})" for code, count in codes.items())
        text = counted[: room - 1] + "\n"
    return text
