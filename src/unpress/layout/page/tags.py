"""What a tagged file says of a page's structure, and whether to believe it."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.page.lines import Line
from unpress.layout.text.characters import ends_sentence, first_code, is_lower
from unpress.model.page import ARTIFACT, Tag

BLOCK_ROLES: Final = frozenset(
    "P H H1 H2 H3 H4 H5 H6 Title LI LBody Caption TOCI BlockQuote TD TH Div Sect Art Part Document".split()
)
HEADING_ROLES: Final = frozenset(["H", "H1", "H2", "H3", "H4", "H5", "H6", "Title"])
DISPLAY_ROLES: Final = frozenset(["Formula", "Figure", "Code", "Note"])
GROUP_ROLES: Final = frozenset(["Div", "Sect", "Art", "Part", "Document", "BlockQuote"])
DEEPEST_SPAN: Final = 16
TAGGED_SHARE: Final = 0.9  # of the lines
CUT_LINE_WORDS: Final = 6  # the fewest in a line that shows whether elements end within sentences
MOST_CUT_SHARE: Final = 0.25  # of those lines


def block_element(tag: Tag | None) -> Tag | None:
    """The nearest element that is a block, and not a span or link within one."""
    for _ in range(DEEPEST_SPAN):
        if tag is None or tag.role in BLOCK_ROLES or _stands_alone(tag):
            break
        tag = tag.parent
    return tag


def _stands_alone(tag: Tag) -> bool:
    """A formula and the like are blocks unless they are within a paragraph (ISO 32000-1, 14.8.4.5)."""
    parent = tag.parent
    return tag.role in DISPLAY_ROLES and parent is not None and parent.role in GROUP_ROLES


def holds_blocks(element: Tag | None) -> bool:
    """Whether its own text may be several paragraphs, with others between: Chromium gives a `div` no role."""
    return element is not None and (element.role in GROUP_ROLES or element.role in ("LI", "LBody"))


def block_role(tag: Tag | None) -> str:
    element = block_element(tag)
    if element is None:
        return ""
    parent = element.parent
    if parent is not None and element.role == "P" and parent.role in ("Caption", "TOCI", "BlockQuote"):
        return parent.role
    return element.role


def list_item(tag: Tag | None) -> Tag | None:
    return _nearest(tag, "LI")


def _nearest(tag: Tag | None, role: str) -> Tag | None:
    for _ in range(DEEPEST_SPAN):
        if tag is None or tag.role == role:
            return tag
        tag = tag.parent
    return None


def is_one_heading(first: Tag | None, second: Tag | None) -> bool:
    element = block_element(first)
    return element is not None and element.role in HEADING_ROLES and element is block_element(second)


def inner_role(tag: Tag | None) -> str:
    """The role of the element that holds the text itself, apart from spans and links."""
    for _ in range(DEEPEST_SPAN):
        if tag is None:
            break
        if tag.role != "Span" and tag.role != "Link":
            return tag.role
        tag = tag.parent
    return ""


def figure_element(tag: Tag | None) -> Tag | None:
    return _nearest(tag, "Figure")


def alt_text(figure: Tag) -> str:
    """Office fills in the picture's path or address, which describes nothing."""
    return "" if _is_file_name(figure.alt.strip()) else " ".join(figure.alt.split())


def _is_file_name(text: str) -> bool:
    is_path = " " not in text or text.startswith(":\\", 1)
    return is_path and text.lower().endswith(
        (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".emf", ".wmf")
    )


def has_sound_tags(lines: list[Line]) -> bool:
    """Whether nearly all the text is tagged, and elements do not end within sentences, as when each line has one."""
    tagged: i64 = 0
    content: i64 = 0
    for line in lines:
        if not line.main.flags & ARTIFACT:
            content += 1
            if line.main.tag is not None:
                tagged += 1
    if tagged == 0 or float(tagged) < TAGGED_SHARE * float(content):
        return False
    wrapped: i64 = 0
    cut: i64 = 0
    for index in range(1, i64(len(lines))):
        above = lines[index - 1]
        line = lines[index]
        if (
            above.words >= CUT_LINE_WORDS
            and is_lower(first_code(line.text))
            and not ends_sentence(above.text)
        ):
            wrapped += 1
            if not in_one_element(above, line) and _are_plain_siblings(above, line):
                cut += 1
    return float(cut) <= MOST_CUT_SHARE * float(wrapped)


def _are_plain_siblings(before: Line, after: Line) -> bool:
    """A sentence rightly runs on through a formula or a list."""
    first = block_element(before.runs[-1].tag)
    second = block_element(after.runs[0].tag)
    if first is None or second is None:
        return True
    return first.role == second.role and first.parent is second.parent and first.role != "LI"


def in_one_element(before: Line, after: Line) -> bool:
    return block_element(before.runs[-1].tag) is block_element(after.runs[0].tag)


def are_two_divisions(before: Line, after: Line) -> bool:
    """Chromium gives no role to a `div`, nor to the text in it. Emphasis is tagged alike, but within the other's."""
    first = _division(before.runs[-1].tag)
    second = _division(after.runs[0].tag)
    if first is None or second is None or first is second or first.parent is not second.parent:
        return False
    return first is _division(before.runs[0].tag) or second is _division(after.runs[-1].tag)


def _division(tag: Tag | None) -> Tag | None:
    parent = tag.parent if tag is not None and tag.role == "NonStruct" else None
    is_division = parent is not None and parent.role == "NonStruct" and holds_blocks(block_element(tag))
    return parent if is_division else None
