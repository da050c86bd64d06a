"""Markdown, with GitHub's tables, task lists, footnotes and math.

It is rendered and then read as HTML, so raw HTML in it gets the same care as a web page.
"""

import re
from functools import cache
from html import escape
from typing import Final

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_block.table import escapedSplit, getLine, table
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.dollarmath.index import math_block_dollar
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from unpress.model.blocks import CODE_BLOCK, Block
from unpress.model.content import Content
from unpress.model.inlines import Inline
from unpress.model.limits import DEEPEST_NESTING
from unpress.readers.html.origin import Origin
from unpress.readers.html.reader import read_markup
from unpress.readers.html.tags import KINDS
from unpress.readers.text.markdown_limits import limits_plugin
from unpress.readers.text.plain import unix_lines
from unpress.runtime.budget import TEXT_COPIES
from unpress.runtime.context import Context
from unpress.sources.text import decode_text

FRONT_MATTER: Final = re.compile(
    r"---[ \t]*\n(?=[\w\"'-]+[ \t]*:)(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL
)
FRONT_FIELD: Final = re.compile(r"^(title|author|description|date|lang):[ \t]*([^\s>|\[{].*)", re.MULTILINE)
FRONT_KEYS: Final = {"date": "published", "lang": "language"}
TAG: Final = re.compile(r"\s*</?([A-Za-z][\w-]*)(\s+[\w:-]+\s*=|\s+hidden\b|\s*/>)?")
END_TAG: Final = re.compile(r"</([A-Za-z][\w-]*)\s*>")
NEEDS_NO_END: Final = ("br", "hr", "wbr", "p", "li", "dd", "dt", "tr", "td", "th")
SWALLOWING: Final = ("script", "style", "title", "textarea", "iframe", "template", "select", "video", "audio")
NEVER_BLOCKS: Final = ("img", "br", "a")
MATH_BLOCK: Final = math_block_dollar(allow_labels=False, allow_blank_lines=False)
LONGEST_FORMULA: Final = 200  # lines
WRAPPERS: Final = ("div", "center")  # often left open
HOLD_OTHER_TAGS: Final = ("svg", "math", "select")


def read(data: bytes, context: Context) -> Content:
    text = unix_lines(decode_text(data, context))
    front = FRONT_MATTER.match(text)
    content = read_markdown(text[front.end() :] if front else text, Origin(context))
    if front:
        content.blocks.insert(0, Block(CODE_BLOCK, [Inline(front[1])], language="yaml"))
        for key, value in FRONT_FIELD.findall(front[1]):
            content.metadata[FRONT_KEYS.get(key, key)] = value.strip(" \t\"'")
        content.title = content.metadata.get("title") or content.title
    return content


def read_markdown(text: str, origin: Origin) -> Content:
    budget = origin.context.budget
    held = budget.nodes
    budget.hold_bytes(TEXT_COPIES * len(text))  # the parser and lexbor copy the text again
    budget.hold_nodes(text.count("</"))
    closed = {tag[1].lower() for tag in END_TAG.finditer(text)}
    markup = _parser().render(text, {"budget": budget, "closed": closed})
    budget.release_nodes(budget.nodes - held)
    return read_markup("<!doctype html><body>" + markup, origin)


@cache
def _parser() -> MarkdownIt:
    # Past maxNesting the parser drops text in silence, so our limit must come first.
    parser = MarkdownIt("commonmark", {"maxNesting": DEEPEST_NESTING + 8}).enable(["table", "strikethrough"])
    parser.use(footnote_plugin, inline=False, move_to_end=False).use(tasklists_plugin).use(amsmath_plugin)
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    parser.block.ruler.at("html_block", _html_block, {"alt": ["paragraph", "reference", "blockquote"]})
    parser.block.ruler.at("table", _table, {"alt": ["paragraph", "reference"]})
    parser.block.ruler.at("math_block", _math_block)
    parser.use(limits_plugin)
    parser.core.ruler.after("block", "notes_last", _move_notes_to_end)
    parser.core.ruler.push("placeholders", _mark_placeholders)
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # links are vetted after reading
    parser.normalizeLink = lambda url: url  # type: ignore[method-assign]
    for name, rule in RULES.items():
        parser.add_render_rule(name, lambda _, tokens, index, *rest, rule=rule: rule(tokens[index]))
    return parser


def _math_block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Looks only so far for the closing "$$", or each that has none would search the rest of the file."""
    return MATH_BLOCK(state, line, min(end, line + LONGEST_FORMULA), silent)


def _table(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """GitHub drops a row's cells beyond the width of the header. Here they stay, as does the alignment."""
    first = len(state.tokens)
    is_table = table(state, line, end, silent)
    tokens = state.tokens[first:]
    del state.tokens[first:]
    texts: list[str] = []
    for token in tokens:
        if token.type == "tr_open" and token.map:
            texts = escapedSplit(getLine(state, token.map[0]).strip().removeprefix("|"))[::-1]
        elif token.type == "th_open" and (style := token.attrs.get("style")):
            token.attrs["data-column-align"] = str(style).removeprefix("text-align:")
        elif token.type == "inline":
            del texts[-1:]
        elif token.type == "tr_close" and "".join(texts).strip():
            for text in reversed(texts if texts[0] else texts[1:]):
                state.push("td_open", "td", 1)
                cell = state.push("inline", "", 0)
                cell.content, cell.children = text.strip(), []
                state.push("td_close", "td", -1)
        list.append(state.tokens, token)  # it has been charged
    return is_table


def _html_block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A placeholder opens no block, and nor does a picture or an anchor, which would make the Markdown below raw."""
    start = state.bMarks[line] + state.tShift[line]
    if tag := TAG.match(state.src, start, state.eMarks[line]):
        name = tag[1].lower()
        if name in NEVER_BLOCKS or not (name in WRAPPERS or _is_markup(tag, state.env["closed"])):
            return False
    return html_block(state, line, end, silent)


def _move_notes_to_end(state: StateCore) -> None:
    """In place of the plugin's own step, which drops the notes that nothing cites."""
    text: list[Token] = []
    notes: list[Token] = []
    depth = 0
    for token in state.tokens:
        depth += token.type == "footnote_reference_open"
        (notes if depth else text).append(token)
        depth -= token.type == "footnote_reference_close"
    state.tokens[:] = text + notes


def _mark_placeholders(state: StateCore) -> None:
    """Escapes what only looks like a tag, as in `cd <dir>` and `List<String>`, or an unclosed <title>."""
    for block in state.tokens:
        for token in block.children or ():
            tag = TAG.match(token.content) if token.type == "html_inline" else None
            if tag and not _is_markup(tag, state.env["closed"]):
                token.content = escape(token.content)


def _is_markup(tag: re.Match[str], closed: set[str]) -> bool:
    name, has_attributes = tag[1].lower(), bool(tag[2])
    if name not in KINDS:
        return not closed.isdisjoint(HOLD_OTHER_TAGS) and (name in closed or has_attributes)
    return name in closed or name in NEEDS_NO_END or (has_attributes and name not in SWALLOWING)


def _display_math(token: Token) -> str:
    return f'<span class="math">\\[{escape(token.content)}\\]</span>'


def _note_id(token: Token) -> str:
    return str(token.meta["label"]).encode("utf-8", "replace").hex()


RULES: Final = {
    "math_inline": lambda token: f'<span class="math">\\({escape(token.content)}\\)</span>',
    "math_inline_double": _display_math,
    "math_block": _display_math,
    "amsmath": _display_math,
    "footnote_ref": lambda token: (
        f'<a role="doc-noteref" href="#{_note_id(token)}">[{token.meta["id"] + 1}]</a>'
    ),
    "footnote_reference_open": lambda token: f'<aside id="{_note_id(token)}">',
    "footnote_reference_close": lambda token: "</aside>",
}
