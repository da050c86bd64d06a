"""Finds what running headers and footers add to a document, so that writers can give it once.

Page numbers, line numbers, and text that a heading or the body already has are left out. The blocks themselves do not
change: each one that has something to add gets it as `new_text`. A reader that knows where a header's parts begin, but
whose text does not show it, may start `new_text` as that text with tabs between the parts.
"""

import re
from collections import Counter
from functools import cache
from typing import Final, final

from librt.strings import StringWriter, isalnum
from mypy_extensions import i32, i64

from unpress.layout.text.characters import code_at, is_letter, last_word
from unpress.layout.text.markers import LONGEST_NUMBER, LONGEST_PAGE_NUMBER, PAGE_WORDS, roman_value
from unpress.model.blocks import COMMENT, HEADING, PAGE_FOOTER, PARAGRAPH, Block, is_header_or_footer
from unpress.model.characters import visible
from unpress.model.inlines import PAGE_NUMBER, Inline
from unpress.runtime.budget import Budget

NEARBY_PAGES: Final = (-2, -1, 1, 2)  # left and right pages often differ
CONSTANT_SHARE: Final = 0.4  # of the pages; text on fewer says something of its own pages
MOST_BODY_SEARCHES: Final = 50
BODY_SEARCHED: Final = 1_000_000  # characters
OPENING: Final = 2000  # characters that are searched first, since a header mostly repeats the title
LONGEST_FIELD: Final = 1000  # characters; a longer one is not searched for page numbers
LONGEST_BARE_NUMBER: Final = 40  # characters, with its ornaments
LARGEST_LINE_STEP: Final = 10  # between line numbers

PAGE_WORD: Final = f"(?:{'|'.join(PAGE_WORDS)}|p)"
OF_WORD: Final = r"(?:of|von|de|di|sur|van|av|af|z|из|/)"
NUMBER: Final = r"(?:\d{1,4}|[ivx]{1,6}|‹#›|<number>)"
PAGE_LABEL: Final = (
    rf"(?i)(?<![\w.])(?:{PAGE_WORD}\b[.:]? ?{NUMBER}(?: ?{OF_WORD} ?\d{{1,4}})?(?![\w-])"
    r"|\d{1,4} ?\| ?p ?a ?g ?e\b(?! ?\d))"
    r"|第 ?\d+ ?[页頁](?:[ ,，/]*共 ?\d+ ?[页頁])?|\d{1,4} ?(?:ページ|페이지)"
)
PAGE_LABEL_WORDS: Final = frozenset([*PAGE_WORDS, "p"])
PAGE_LABEL_SIGNS: Final = "|页頁ペ페"
FIELD: Final = "\0"  # stands for a page number field
PAGE_FIELDS: Final = (
    rf"(?i)(?:\b{PAGE_WORD}\b[.:]? {{0,3}}|第 ?|[-–(\[] ?)?\0+"
    rf"(?:[^\0\t\n]{{1,8}}\0+| ?{OF_WORD} ?\d{{1,4}})?(?: ?[-–)\]页頁])?"
)
# A sheet's header comes without the values of its fields.
EMPTY_PAGE_LABEL: Final = rf"(?i)\b{PAGE_WORD}\b\.?(?: ?{OF_WORD}(?!\w)| *$)"
BARE_NUMBER: Final = (
    rf"(?i)\W*(?:{PAGE_WORD}|(?:\d{{1,3}}|[ivx]{{1,6}}|‹#›|<number>)(?: ?{OF_WORD} ?\d{{1,4}})?)?\W*"
)
# "17", "4-17", "- 17 -", "17/40" or "xvii", as the first or last word.
COUNTER: Final = (
    rf"[-–(\[]? ?(?:\w{{1,4}}-)?(\d{{1,6}}|[ivx]{{1,6}})(?: ?{OF_WORD} ?\d{{1,4}})?(?: ?[-–)\]])?"
)
LEADING_NUMBER: Final = rf"{COUNTER}(?: |$)"
TRAILING_NUMBER: Final = rf" (?<![:#№°º] )(?<![Nn][or]\. )(?<![Nn]umber ){COUNTER}$"
LONGEST_COUNTER: Final = 32  # characters
# Documents that are printed one to a page, so that their own number counts with the pages.
NUMBERED_PAPERS: Final = frozenset(
    """invoice receipt order ticket voucher cheque check payslip quote quotation estimate certificate coupon
    rechnung quittung beleg auftrag bestellung lieferschein gutschein facture reçu commande devis factura recibo
    pedido fattura ricevuta ordine fatura factuur faktura lasku счёт счет заказ""".split()
)
LABEL_TAB: Final = (
    r"(?:(?<=[:#№°º])|(?<=[Nn][or]\.)|(?<=[Nn]umber))\t+(?=\w)"  # between a label and its value
)
SEPARATOR: Final = r"((?<!\s)[^\S\t\n]*[\t\n]\s*| [|·•] )"
SEPARATOR_SIGNS: Final = ("\t", "\n", "|", "·", "•")
DASH: Final = r" [-–—/] "
SECTION_LABEL: Final = (
    r"(?i:chapter|part|appendix) \S+ |(?:[^\W\d]+ )?(?:[A-Z]?[\d.]+|[IVX]+|[A-Z])[.:)]? +"
    r"|第 ?\w{1,3} ?[章部節节]"
)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Most documents need few of the patterns, and compiling all takes as long as reading two pages."""
    return re.compile(pattern)


def _may_have_page_label(text: str) -> bool:
    """Most margins have none, and the pattern is tried at every character."""
    start: i64 = 0
    for index in range(i64(len(text)) + 1):
        code = code_at(text, index)
        if (code == ord("|") or code > 0x3000) and chr(code) in PAGE_LABEL_SIGNS:
            return True
        if not is_letter(code):
            if index > start and text[start:index].lower() in PAGE_LABEL_WORDS:
                return True
            start = index + 1
    return False


@final
class Wording:
    """A margin's text, split into `fields` at tabs, bars and line ends. `separators` precede each field."""

    def __init__(self, text: str, is_of_sheet: bool) -> None:
        self.text = _compiled(PAGE_LABEL).sub("\t", text) if _may_have_page_label(text) else text
        if "\t" in self.text:
            self.text = _compiled(LABEL_TAB).sub(" ", self.text)
        if is_of_sheet:
            self.text = _compiled(EMPTY_PAGE_LABEL).sub("\t", self.text)
        is_divided = any(sign in self.text for sign in SEPARATOR_SIGNS)
        pieces: list[str] = _compiled(SEPARATOR).split(self.text) if is_divided else [self.text]
        self.fields = [pieces[index] for index in range(0, len(pieces), 2)]
        self.separators = [""] + [pieces[index] for index in range(1, len(pieces), 2)]
        self.numbers: list[tuple[int, int, re.Match[str]]] = []  # the number, its field, and the match
        for index, field in enumerate(self.fields):
            if len(field) <= LONGEST_FIELD:
                self._add_number(index, _compiled(LEADING_NUMBER).match(field))
                if " " in field:
                    ending = max(len(field) - LONGEST_COUNTER, 0)
                    self._add_number(index, _compiled(TRAILING_NUMBER).search(field, ending))

    def _add_number(self, index: int, match: re.Match[str] | None) -> None:
        if match is not None:
            digits: str = match[1]
            before = match.string[: match.start()]
            if match[0] == " " + digits and last_word(before).lower() in NUMBERED_PAPERS:
                return
            self.numbers.append((int(digits) if digits.isdecimal() else roman_value(digits), index, match))


@final
class Margin:
    """A header or footer. `wordings` keeps those of earlier ones, since most margins repeat."""

    def __init__(self, block: Block, interrupts: bool, wordings: dict[str, Wording]) -> None:
        self.block = block
        self.interrupts = interrupts  # it stands within a sentence, or between a heading and its text
        place = block.locations[0] if block.locations else None
        self.page = (place.page or place.slide or 0) if place else 0
        self.part = (place.part or "") if place else ""
        text = _without_page_fields(block) if block.new_text is None else visible(block.new_text.text)
        block.new_text = None
        if place and place.sheet is not None:
            wording = Wording(text, True)
        else:
            wording = wordings[text] = wordings.get(text) or Wording(text, False)
        self.has_page_label = wording.text != block.text and wording.text.split() != block.text.split()
        self.fields = wording.fields.copy()
        self.separators = wording.separators
        # The number less the page's, its field, and the match
        self.counters = [(it[0] - self.page, it[1], it[2]) for it in wording.numbers if self.page]


def mark_new_text(blocks: list[Block], budget: Budget) -> None:
    """Set `new_text` on the first header and the last footer that say each thing."""
    margins = _margins(blocks, budget)
    _remove_page_numbers(margins)
    body = Body(blocks)
    chosen: dict[tuple[str, str], Margin] = {}
    pages: dict[tuple[str, str], set[int]] = {}
    for margin in margins:
        budget.tick()
        margin.fields = [body.without_headings(field) for field in margin.fields]
        if not margin.page or len([field for field in margin.fields if field]) == 1:
            margin.fields = ["" if _is_bare_number(field) else field for field in margin.fields]
        for field in [field for field in margin.fields if field]:
            key = (margin.part, field)
            pages.setdefault(key, set()).add(margin.page)
            if key not in chosen or _is_better_placed(margin, chosen[key]):
                chosen[key] = margin
    page_counts = Counter(part for part, _ in {(margin.part, margin.page) for margin in margins})
    for (part, field), found in pages.items():
        is_constant = len(found) >= max(CONSTANT_SHARE * page_counts[part], min(2, page_counts[part]))
        if is_constant and body.has(field):
            del chosen[part, field]
    for margin in dict.fromkeys(chosen.values()):
        _set_new_text(margin, [chosen.get((margin.part, field)) is margin for field in margin.fields])
    if not chosen and not (body.text(OPENING).strip() or body.text().strip()):
        for margin in margins:
            margin.block.new_text = Block(PARAGRAPH, margin.block.inlines, locations=margin.block.locations)


def _without_page_fields(block: Block) -> str:
    """The text, with a tab for the page numbers that a word processor fills in, and for the words around them."""
    if not any(inline.style & PAGE_NUMBER for inline in block.inlines):
        return block.text
    text = "".join([FIELD if inline.style & PAGE_NUMBER else inline.text for inline in block.inlines])
    for inline in block.inlines:
        inline.style &= ~PAGE_NUMBER
    return _compiled(PAGE_FIELDS).sub("\t", text)


def _is_bare_number(field: str) -> bool:
    return 0 < len(field) <= LONGEST_BARE_NUMBER and _compiled(BARE_NUMBER).fullmatch(field) is not None


def _margins(blocks: list[Block], budget: Budget) -> list[Margin]:
    margins: list[Margin] = []
    wordings: dict[str, Wording] = {}
    interrupts = False
    for index, block in enumerate(blocks):
        if is_header_or_footer(block):
            budget.tick()
            if index > 0 and not is_header_or_footer(blocks[index - 1]):
                before = blocks[index - 1]
                ending = before.inlines[-1].text[-1:] if before.inlines else ""
                interrupts = before.type == HEADING or ending.isalpha() or ending == ","
            if not _are_line_numbers(block.text):
                margins.append(Margin(block, interrupts, wordings))
    if blocks and is_header_or_footer(blocks[-1]):  # nothing follows the last footers
        for margin, block in zip(reversed(margins), reversed(blocks)):
            if margin.block is not block:
                break
            margin.interrupts = False
    return margins


def _are_line_numbers(text: str) -> bool:
    if text[:1].isalpha():
        return False
    words = text.split()
    if len(words) < 2 or not all(word.isdecimal() and len(word) <= 5 for word in words):
        return False
    return all(0 < int(after) - int(before) <= LARGEST_LINE_STEP for before, after in zip(words, words[1:]))


def _remove_page_numbers(margins: list[Margin]) -> None:
    """A page has one number. It counts with the pages nearby, and of two that do, it is the nearer to the page's.

    "Lot 1001" and "1 March" count too. So a number that is ahead of the page's own, or that opens a phrase, must
    change sides as on the left and right pages of a journal.
    """
    seen: set[tuple[str, int, int]] = set()
    sides: dict[tuple[str, int], set[bool]] = {}
    uses: dict[str, int] = {}  # of each field
    for margin in margins:
        for offset, index, match in margin.counters:
            seen.add((margin.part, margin.page, offset))
            uses[match.string] = uses.get(match.string, 0) + 1
            is_first = index == 0 and match.start() == 0
            longest = LONGEST_PAGE_NUMBER if len(margin.fields) == 1 else LONGEST_NUMBER
            is_alone = match[0] == match.string and len(match[1]) <= longest
            opens_phrase = match[0] == match[1] + " "
            found = sides.setdefault((margin.part, offset), set())
            found.update([False, True] if is_alone or (offset <= 0 and not opens_phrase) else [is_first])
    seen = {(part, page, offset) for part, page, offset in seen if len(sides[part, offset]) == 2}
    offsets: dict[tuple[str, int], int] = {}
    for part, page, offset in sorted(seen, key=lambda entry: (-abs(entry[2]), entry[2])):
        if any((part, page + step, offset) in seen for step in NEARBY_PAGES):
            offsets[part, page] = offset
    for margin in margins:
        if margin.has_page_label:
            offsets.pop((margin.part, margin.page), None)
    for margin in margins:
        number: re.Match[str] | None = None
        field = 0
        for offset, index, match in margin.counters:
            if offset == offsets.get((margin.part, margin.page)):
                # A date such as "1/09" stands on every page, and equals the number of one.
                if number is None or uses[match.string] < uses[number.string]:
                    number, field = match, index
        if number is not None:
            margin.fields[field] = number.string[: number.start()] + number.string[number.end() :]


def _is_better_placed(later: Margin, earlier: Margin) -> bool:
    if later.interrupts != earlier.interrupts:
        return earlier.interrupts
    return later.block.type == earlier.block.type == PAGE_FOOTER


def _set_new_text(margin: Margin, is_new: list[bool]) -> None:
    pieces: list[str] = []
    for index, field in enumerate(margin.fields):
        labels_next = is_new[index + 1 : index + 2] == [True] and not any(
            map(str.isalpha, margin.fields[index + 1])
        )
        if field and (is_new[index] or labels_next):
            pieces += [margin.separators[index] if pieces else "", field]
    block = margin.block
    text = "".join(pieces).replace("\t", " ")
    inlines = block.inlines if text.split() == block.text.split() else [Inline(text)]
    block.new_text = Block(PARAGRAPH, inlines, locations=block.locations)


def _title_key(text: str) -> str:
    kept = StringWriter()
    for index in range(i64(len(text))):
        code: i32 = ord(text[index])
        if isalnum(code):
            kept.append(code)
    return kept.getvalue().casefold()


def _title_keys(text: str, label: re.Match[str] | None) -> list[str]:
    """With and without "Chapter 3" or "3.1", which a header and its heading may write differently."""
    if label is None:
        return [_title_key(text)]
    return [key for key in (_title_key(text), _title_key(text[label.end() :])) if key]


@final
class Body:
    """All but the headers and footers."""

    def __init__(self, blocks: list[Block]) -> None:
        self.blocks = blocks
        self.titles: set[str] | None = None
        self.starts: dict[int, str] = {}
        self.searches = 0
        self.remainders: dict[str, str] = {}

    def without_headings(self, field: str) -> str:
        """What is left of a field without the headings that it repeats."""
        if field not in self.remainders:
            text = field.strip(" -–—|·•,")
            if not text:
                return ""
            if len(text) <= LONGEST_FIELD and (not _title_key(text) or self._is_heading(text)):
                text = ""
            elif (dash := _compiled(DASH).search(text)) and self._is_heading(text[dash.end() :]):
                text = text[: dash.start()]
            self.remainders[field] = text
        return self.remainders[field]

    def _is_heading(self, text: str) -> bool:
        if self.titles is None:
            self.titles = set()
            for block in self.blocks:
                if block.type == HEADING:
                    title = block.text
                    label = _compiled(SECTION_LABEL).match(title)
                    self.titles.update(_title_keys(title, label))
                    if label is not None:
                        self.titles.add(_title_key(label[0]))
        return not self.titles.isdisjoint(_title_keys(text, _compiled(SECTION_LABEL).match(text)))

    def text(self, size: int = BODY_SEARCHED) -> str:
        """The first `size` characters or so. Text that is only found later is given again, which is safe."""
        if size not in self.starts:
            texts: list[str] = []
            room = size
            for block in self.blocks:
                if room <= 0:
                    break
                if is_header_or_footer(block) or block.type == COMMENT:
                    continue
                if block.grid is not None:
                    for row in block.grid.iter_rows():
                        texts.append("\t".join(row))
                        room -= len(texts[-1]) + 1
                        if room <= 0:
                            break
                else:
                    texts.append(block.text)
                    room -= len(texts[-1]) + 1
            self.starts[size] = "\n".join(texts)
        return self.starts[size]

    def has(self, field: str) -> bool:
        """Whether the body has these very words, and not just as parts of longer ones."""
        self.searches += 1
        return self.searches <= MOST_BODY_SEARCHES and (
            self._has(field, OPENING) or self._has(field, BODY_SEARCHED)
        )

    def _has(self, field: str, size: int) -> bool:
        text = self.text(size)
        start = text.find(field)
        for _ in range(MOST_BODY_SEARCHES):
            if start < 0:
                break
            end = start + len(field)
            if not field.isascii() or not (
                text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()
            ):
                return True
            start = text.find(field, end)
        return False
