"""Markdown, with GitHub's tables, task lists, footnotes and math.

It is rendered and then read as HTML, so raw HTML in it gets the same care as a web page.
"""

import re
from functools import cache
from html import escape
from typing import Final

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from unpress.model.blocks import CODE_BLOCK, Block
from unpress.model.budget import Budget
from unpress.model.content import Content
from unpress.model.context import Context
from unpress.model.inlines import Inline
from unpress.model.limits import DEEPEST_NESTING
from unpress.readers.html.origin import Origin
from unpress.readers.html.reader import read_markup
from unpress.readers.html.tags import KINDS
from unpress.readers.text import unix_lines
from unpress.sources.decoding import decode_text

FRONT_MATTER: Final = re.compile(
    r"---[ \t]*\n(?=[\w\"'-]+[ \t]*:)(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL
)
FRONT_FIELD: Final = re.compile(r"^(title|author|description|date|lang):[ \t]*([^\s>|\[{].*)", re.MULTILINE)
NODES_PER_TOKEN: Final = 4  # by the memory that each takes
FRONT_KEYS: Final = {"date": "published", "lang": "language"}
TAG: Final = re.compile(r"\s*</?([A-Za-z][\w-]*)(\s+[\w:-]+\s*=|\s*/>)?")
END_TAG: Final = re.compile(r"</([A-Za-z][\w-]*)\s*>")
NEEDS_NO_END: Final = ("br", "hr", "wbr", "p", "li", "dd", "dt", "tr", "td", "th")
SWALLOWING: Final = ("script", "style", "title", "textarea", "iframe", "template", "select", "video", "audio")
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
    budget.hold_nodes(text.count("\n"))  # the parser keeps five numbers for each line
    markup = _parser().render(text, {"budget": budget, "charged": 0})
    budget.release_nodes(budget.nodes - held)
    return read_markup("<!doctype html><body>" + markup, origin)


@cache
def _parser() -> MarkdownIt:
    # Past maxNesting the parser drops text in silence, so our limit must come first.
    parser = MarkdownIt("commonmark", {"maxNesting": DEEPEST_NESTING + 8}).enable(["table", "strikethrough"])
    parser.use(footnote_plugin, inline=False, move_to_end=False).use(tasklists_plugin).use(amsmath_plugin)
    parser.use(
        dollarmath_plugin,
        allow_space=False,
        allow_digits=False,
        double_inline=True,
        allow_labels=False,
        allow_blank_lines=False,
    )
    parser.block.ruler.before("table", "budget", _charge_block)
    parser.inline.ruler.before("text", "budget", _charge_inline)
    parser.core.ruler.after("block", "notes_last", _move_notes_to_end)
    parser.core.ruler.push("placeholders", _mark_placeholders)
    parser.core.ruler.push("budget", _charge_links)
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # links are vetted after reading
    parser.normalizeLink = lambda url: url  # type: ignore[method-assign]
    for name, rule in RULES.items():
        parser.add_render_rule(name, lambda _, tokens, index, *rest, rule=rule: rule(tokens[index]))
    return parser


def _charge_block(state: StateBlock, *position: object) -> bool:
    budget: Budget = state.env["budget"]
    budget.check()
    budget.check_depth(state.level)
    budget.hold_nodes(NODES_PER_TOKEN * max(0, len(state.tokens) - state.env["charged"]))
    state.env["charged"] = len(state.tokens)
    return False


def _charge_inline(state: StateInline, silent: bool) -> bool:
    budget: Budget = state.env["budget"]
    budget.tick()
    budget.check_depth(state.level)
    budget.hold_nodes(0 if silent else NODES_PER_TOKEN // 2)
    return False


def _charge_links(state: StateCore) -> None:
    """A reference repeats its definition at each use."""
    budget: Budget = state.env["budget"]
    for block in state.tokens:
        for token in block.children or ():
            budget.charge_text(sum(len(str(value)) for value in token.attrs.values()))


def _move_notes_to_end(state: StateCore) -> None:
    """The plugin's own step would drop the notes that nothing cites."""
    text: list[Token] = []
    notes: list[Token] = []
    depth = 0
    for token in state.tokens:
        depth += token.type == "footnote_reference_open"
        (notes if depth else text).append(token)
        depth -= token.type == "footnote_reference_close"
    state.tokens[:] = text + notes


def _mark_placeholders(state: StateCore) -> None:
    """In `cd <dir>` and `List<String>` there is no tag, and an unclosed <title> would swallow the file."""
    closed = {name.lower() for name in END_TAG.findall(state.src)}
    for block in state.tokens:
        for token in block.children or [block]:
            tag = TAG.match(token.content) if token.type in ("html_inline", "html_block") else None
            if tag and not _is_markup(tag[1].lower(), bool(tag[2]), closed):
                token.content = escape(token.content)


def _is_markup(name: str, has_attributes: bool, closed: set[str]) -> bool:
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
