"""Whether a document is a deck of slides, and which text is each slide's title."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.blocks.drafts import (
    ASIDE,
    CONTENTS_ENTRY,
    FINISHED,
    FROM_FIELD,
    SLIDE_TITLE,
    DraftBlock,
    PageLayout,
)
from unpress.layout.document.joins import merge_into
from unpress.layout.page.distances import LARGER, LOOSE_EDGE
from unpress.layout.text.characters import count_letters, final_mark, is_full_stop
from unpress.layout.text.markers import ENUMERATOR, NO_MARKER
from unpress.model.blocks import PARAGRAPH
from unpress.model.inlines import BOLD

SCREEN_SHAPES: Final = (4 / 3, 16 / 10, 16 / 9)  # width over height; no size of paper has one of these
SAME_SHAPE: Final = 0.02
SLIDE_TYPE: Final = 0.026  # of the page's height: on paper, the text of a slide is at least this large
MOST_WORDS: Final = 200  # on a slide, and half as many if it has the shape of paper
SLIDE_SHARE: Final = 0.66  # of a deck's pages
TITLE_DEPTH: Final = 0.28  # of the page's height, to the top of a title
COVER_DEPTH: Final = 0.55  # the same, on the first slide, if it has other text to stand out from
SAME_TITLE_PLACE: Final = 0.08  # of the page's height
TITLE_LINES: Final = 3
SHRUNK_LINE: Final = 1.6  # the most by which the sizes of titles in one style differ, as a ratio
BANNER_SHARE: Final = 0.8  # of the slides; text that so many repeat is no title
FEWEST_FOR_BANNER: Final = 5  # slides

TitleStyle = tuple[str, int]


def is_deck(pages: list[PageLayout]) -> bool:
    slides: i64 = 0
    for page in pages:
        if page.width > LARGER * page.height > 0.0:
            words = sum([draft.words for draft in page.drafts])
            if any(abs(page.width / page.height - shape) < SAME_SHAPE for shape in SCREEN_SHAPES):
                slides += words <= MOST_WORDS
            else:
                slides += 2 * words <= MOST_WORDS and page.text_size > SLIDE_TYPE * page.height
    return float(slides) > SLIDE_SHARE * len(pages)


def mark_slide_titles(pages: list[PageLayout]) -> None:
    """A title is the largest text at the top. Titles shrink to fit, so the font and place of the others count too."""
    tops = [[draft for draft in page.drafts if _may_be_title(draft, page)] for page in pages]
    repeats: dict[str, int] = {}
    for drafts in tops:
        for text in {draft.text for draft in drafts}:
            repeats[text] = repeats.get(text, 0) + 1
    most = max(float(FEWEST_FOR_BANNER), BANNER_SHARE * len(pages))
    tops = [[draft for draft in drafts if repeats[draft.text] < most] for drafts in tops]
    titles = [_largest(drafts, page) for drafts, page in zip(tops, pages)]
    usual = _usual_title([title for title in titles if title is not None])
    for drafts, page, title in zip(tops, pages, titles):
        if usual is not None and (title is None or _style(title) != _style(usual)):
            alike = [draft for draft in drafts if _is_set_like(draft, usual, page)]
            title = alike[0] if alike else title
        if title is not None:
            title.traits |= SLIDE_TITLE
            _move_to_top(title, page)


def _move_to_top(title: DraftBlock, page: PageLayout) -> None:
    """Put it before all that stands lower, and add to it the lines that continue it in another size."""
    page.drafts.remove(title)
    index: i64 = 0
    while index < len(page.drafts) and page.drafts[index].bottom < title.top + title.size:
        index += 1
    page.drafts.insert(index, title)
    for draft in page.drafts[index + 1 : index + 1 + TITLE_LINES]:
        is_near = abs(draft.top - title.bottom) < LOOSE_EDGE * draft.size and draft.left < title.right
        if is_near and draft.text and draft.marker == NO_MARKER and draft.font == title.font:
            least = max(LARGER * _text_size(page, title), title.size / SHRUNK_LINE)
            if draft.size > least and (draft.color == title.color or draft.size == title.size):
                merge_into(title, draft)
                title.text += " " + draft.text
                title.bottom = draft.bottom
                page.drafts.remove(draft)


def _text_size(page: PageLayout, title: DraftBlock) -> float:
    """The size of the slide's text, or 0 if the title's style sets it apart from all of that."""
    below = [draft for draft in page.drafts if draft.top > TITLE_DEPTH * page.height]
    return page.text_size if any(_style(draft) == _style(title) for draft in below) else 0.0


def _may_be_title(draft: DraftBlock, page: PageLayout) -> bool:
    is_on_cover = page.number == 1 and len(page.drafts) > 1
    depth = COVER_DEPTH if is_on_cover and not is_full_stop(final_mark(draft.text)) else TITLE_DEPTH
    if draft.top > depth * page.height or draft.traits & (FINISHED | ASIDE | CONTENTS_ENTRY | FROM_FIELD):
        return False
    return (
        draft.block.type == PARAGRAPH
        and draft.marker in (NO_MARKER, ENUMERATOR)
        and count_letters(draft.text) > 1
    )


def _largest(drafts: list[DraftBlock], page: PageLayout) -> DraftBlock | None:
    """The first of the largest, if it stands out from the longest other text."""
    best: DraftBlock | None = None
    for draft in drafts:
        if (
            best is None
            or draft.size > LARGER * best.size
            or (draft.top < best.top and LARGER * draft.size > best.size)
        ):
            best = draft
    text: DraftBlock | None = None
    for draft in page.drafts:
        if draft is not best and draft.words > (0 if text is None else text.words):
            text = draft
    if best is None or text is None or best.size > LARGER * text.size:
        return best
    is_bolder = best.style & ~text.style & BOLD != 0 and LARGER * best.size > text.size
    return best if is_bolder and best.marker == NO_MARKER else None


def _style(draft: DraftBlock) -> TitleStyle:
    return (draft.font, int(draft.color))


def _usual_title(titles: list[DraftBlock]) -> DraftBlock | None:
    """One of middle height among those in the commonest style, if several have it."""
    groups: dict[TitleStyle, list[DraftBlock]] = {}
    for title in titles:
        groups.setdefault(_style(title), []).append(title)
    commonest = max(groups.values(), key=len, default=[])
    return sorted(commonest, key=lambda title: title.top)[len(commonest) // 2] if len(commonest) > 1 else None


def _is_set_like(draft: DraftBlock, title: DraftBlock, page: PageLayout) -> bool:
    is_near = abs(draft.top - title.top) < SAME_TITLE_PLACE * page.height
    return is_near and _style(draft) == _style(title) and SHRUNK_LINE * draft.size > title.size
