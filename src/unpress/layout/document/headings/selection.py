"""Which drafts are headings: those whose tags say so, and those whose evidence adds up to ENOUGH."""

from mypy_extensions import i64

from unpress.layout.blocks.drafts import (
    CONTENTS_ENTRY,
    FIGURE_TEXT,
    FROM_FIELD,
    IN_MARGIN,
    LINKED,
    SHORT_DRAFT,
    SLIDE_TITLE,
    DraftBlock,
)
from unpress.layout.blocks.measures import DISPLAY_SIZE, PARAGRAPH_WORDS
from unpress.layout.document.body_font import BodyFont, FontKey, font_key, is_running_text
from unpress.layout.document.headings.evidence import (
    CLEAR,
    ENOUGH,
    FAIR,
    LONG_TITLE_WORDS,
    WEAK,
    following_points,
    naming_points,
    position_points,
    type_points,
    wording_points,
)
from unpress.layout.document.headings.series import headings_in_series
from unpress.layout.page.distances import TITLE_SIZE
from unpress.layout.page.tags import HEADING_ROLES
from unpress.layout.text.characters import (
    comparable,
    count_letters,
    final_mark,
    first_code,
    is_full_stop,
    skip_digits,
)
from unpress.layout.text.markers import ENUMERATOR, NO_MARKER
from unpress.layout.text.section_names import is_statement_label
from unpress.model.blocks import CODE_BLOCK, HEADING, PARAGRAPH
from unpress.model.characters import is_unspaced
from unpress.runtime.budget import Budget


def is_candidate(draft: DraftBlock) -> bool:
    if draft.line_count > SHORT_DRAFT or draft.words > PARAGRAPH_WORDS or not is_running_text(draft):
        return False
    return not draft.traits & (CONTENTS_ENTRY | FROM_FIELD)


def mark_headings(drafts: list[DraftBlock], body: BodyFont, slides: bool, budget: Budget) -> None:
    """Change the type of the headings among `drafts`, which are the whole document but its headers and footers."""
    sure: list[DraftBlock] = []
    doubtful: list[DraftBlock] = []
    tagged_size = max([draft.size for draft in drafts if draft.role in HEADING_ROLES] + [0.0])
    for index in range(i64(len(drafts))):
        budget.tick()
        draft = drafts[index]
        if draft.block.type == CODE_BLOCK and draft.line_count == 1 and draft.size > TITLE_SIZE * body.size:
            draft.block.type = PARAGRAPH  # a title in monospace, alone on its page
        if draft.traits & SLIDE_TITLE:
            draft.block.type = HEADING
            draft.traits &= ~FIGURE_TEXT
        if (
            not is_candidate(draft)
            or (slides and draft.marker != NO_MARKER)
            or _is_tagged_as_text(draft, tagged_size)
        ):
            continue
        points = _points(drafts, index, body)
        if points >= ENOUGH:
            draft.block.type = HEADING
            sure.append(draft)
        elif points >= 0.5 * (FAIR + CLEAR) and type_points(draft, body) >= FAIR:
            if not is_statement_label(draft.text):
                doubtful.append(draft)
    if doubtful:
        _admit_similar(doubtful, sure)
    if slides:
        _demote_last_on_slides(drafts)
        return
    for draft in headings_in_series(drafts, body):
        if is_candidate(draft) and not _is_tagged_as_text(draft, tagged_size):
            draft.block.type = HEADING
    _demote_steps([draft for draft in drafts if draft.marker == ENUMERATOR])


def _demote_last_on_slides(drafts: list[DraftBlock]) -> None:
    """On a slide with a title, large text is no heading if nothing follows it there but text like it."""
    titled = {draft.page for draft in drafts if draft.traits & SLIDE_TITLE}
    last: DraftBlock | None = None
    is_at_end = False
    for draft in reversed(drafts):
        is_at_end = (
            last is None or last.page != draft.page or (is_at_end and font_key(last) == font_key(draft))
        )
        last = draft
        if is_at_end and draft.block.type == HEADING and draft.page in titled:
            if not draft.traits & SLIDE_TITLE and draft.role not in HEADING_ROLES:
                draft.block.type = PARAGRAPH


def _demote_steps(numbered: list[DraftBlock]) -> None:
    """A line is no heading if it counts on from an item that is set nearly like it, and not with the headings."""
    places = [index for index in range(len(numbered)) if numbered[index].block.type == HEADING]
    steps: list[DraftBlock] = []
    for rank, place in enumerate(places):
        item, draft = numbered[max(place - 1, 0)], numbered[place]
        if item.block.type != PARAGRAPH or draft.role in HEADING_ROLES or not _counts_on(item, draft):
            continue
        before, after = numbered[places[max(rank - 1, 0)]], numbered[places[min(rank + 1, len(places) - 1)]]
        if draft.style == item.style and draft.size < DISPLAY_SIZE * item.size:
            if not _counts_on(before, draft) and not _counts_on(draft, after):
                steps.append(draft)
    for step in steps:
        step.block.type = PARAGRAPH


def _counts_on(first: DraftBlock, second: DraftBlock) -> bool:
    one = first.first_line[: skip_digits(first.first_line, 0)]
    other = second.first_line[: skip_digits(second.first_line, 0)]
    return one.isdecimal() and other.isdecimal() and int(other) == int(one) + 1


def _is_tagged_as_text(draft: DraftBlock, tagged_size: float) -> bool:
    """Whether tags that name other headings call this one text. A title is exempt: PDF 1.7 has no tag for one.

    `tagged_size` is that of the largest tagged heading, or 0.
    """
    if not draft.role or draft.role in HEADING_ROLES or tagged_size == 0.0:
        return False
    return draft.page > 1 or draft.size <= tagged_size or draft.traits & IN_MARGIN != 0


def _admit_similar(doubtful: list[DraftBlock], sure: list[DraftBlock]) -> None:
    """Make a heading of a doubtful draft if two in three of those in its font surely are."""
    balance: dict[FontKey, int] = {}
    for draft in doubtful:
        balance[font_key(draft)] = balance.get(font_key(draft), 0) - 2
    for draft in sure:
        balance[font_key(draft)] = balance.get(font_key(draft), 0) + 1
    for draft in doubtful:
        if balance[font_key(draft)] >= 0:
            draft.block.type = HEADING


def _points(drafts: list[DraftBlock], index: i64, body: BodyFont) -> float:
    draft = drafts[index]
    text = draft.text
    if draft.role in HEADING_ROLES:
        is_sentence = draft.words > LONG_TITLE_WORDS and is_full_stop(final_mark(text))
        return 0.0 if is_sentence or not comparable(text) else ENOUGH
    if draft.role == "Artifact" or (draft.marker != NO_MARKER and draft.marker != ENUMERATOR):
        return 0.0
    if draft.traits & LINKED and draft.size < body.size:
        return 0.0
    points = type_points(draft, body) + naming_points(drafts, index)
    if points < WEAK or (count_letters(text) < 2 and not is_unspaced(first_code(text))):
        return 0.0
    points += wording_points(draft) + position_points(drafts, index, body)
    return points + following_points(drafts, index)
