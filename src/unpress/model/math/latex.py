"""A formula's tree as LaTeX that KaTeX and amsmath both accept. No character of a leaf can become a command."""

import unicodedata
from typing import Final

from librt.strings import StringWriter

from unpress.model.math import tree
from unpress.model.math.alphabets import is_styled, unstyled
from unpress.model.math.symbols import (
    COMMANDS,
    FENCES,
    FUNCTIONS,
    LARGE_OPERATORS,
    NEGATION,
    OVER_ACCENTS,
    PRIMES,
    UNDER_ACCENTS,
)
from unpress.model.math.tree import Node

ALPHABETS: Final = {
    tree.ROMAN: "\\mathrm",
    tree.BOLD_ROMAN: "\\mathbf",
    tree.BOLD_ITALIC: "\\boldsymbol",
    tree.DOUBLE_STRUCK: "\\mathbb",
    tree.CALLIGRAPHIC: "\\mathcal",
    tree.FRAKTUR: "\\mathfrak",
    tree.SANS_SERIF: "\\mathsf",
    tree.MONOSPACE: "\\mathtt",
}
SPACES: Final = {tree.THIN: "\\,", tree.WORD: "\\ ", tree.QUAD: "\\quad", tree.TWO_QUADS: "\\qquad"}
WIDE_ACCENTS: Final = {"\\hat": "\\widehat", "\\tilde": "\\widetilde", "\\vec": "\\overrightarrow"}
LONG_ARROWS: Final = {"⟶": "\\xrightarrow", "⟵": "\\xleftarrow"}
MATRICES: Final[dict[str, str]] = {
    "()": "pmatrix",
    "[]": "bmatrix",
    "{}": "Bmatrix",
    "||": "vmatrix",
    "‖‖": "Vmatrix",
    "{": "cases",
}
TEXT_ESCAPES: Final = {"\\": "\\textbackslash{}", "^": "\\^{}", "~": "\\~{}"} | {
    mark: "\\" + mark for mark in "{}$%&#_"
}
# The combining marks that KaTeX knows
TEXT_ACCENTS: Final = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"


def to_latex(node: Node) -> str:
    """Without delimiters."""
    latex = _write(node).lstrip(" ")
    return latex + "{}" if latex.endswith("\\ ") else latex.rstrip(" ")


def _write(node: Node) -> str:
    kind, parts = node.kind, node.children
    if kind == tree.SYMBOL:
        return _symbols(node.text, node.style)
    if kind == tree.ROW:
        return _row(parts)
    if kind == tree.SCRIPTS:
        return _scripts(parts[0], parts[1], parts[2])
    if kind == tree.FUNCTION:
        return _function(node.text, "")
    if kind == tree.TEXT:
        return _text(node.text)
    if kind == tree.SPACE:
        return SPACES[node.text]
    if kind == tree.FRACTION:
        return "\\frac" + _group(parts[0]) + _group(parts[1])
    if kind == tree.ATOP:
        return "{" + _group(parts[0]) + " \\atop " + _group(parts[1]) + "}"
    if kind == tree.ROOT:
        return "\\sqrt" + _optional(parts[1]) + _group(parts[0])
    if kind == tree.LIMITS:
        return _limits(parts[0], parts[1], parts[2])
    if kind == tree.OVER_ACCENT:
        command = OVER_ACCENTS[node.text]
        is_narrow = len(parts[0].text) == 1 or parts[0].kind == tree.SCRIPTS
        return (command if is_narrow else WIDE_ACCENTS.get(command, command)) + _group(parts[0])
    if kind == tree.UNDER_ACCENT:
        return UNDER_ACCENTS[node.text] + _group(parts[0])
    if kind == tree.FENCED:
        return _fenced(parts[0].text, parts[1], parts[2].text)
    if kind == tree.TABLE:
        return _table(node, node.style)
    if kind == tree.BOXED:
        return "\\boxed" + _group(parts[0])
    if kind == tree.NUMBERED:
        return _write(parts[0]) + " \\tag{" + _escaped(node.text) + "}"
    return node.text


def _group(node: Node) -> str:
    return "{" + _write(node) + "}"


def _optional(node: Node) -> str:
    latex = _write(node)
    return (
        "[{" + latex + "}]" if "]" in latex or latex.startswith("{") else "[" + latex + "]" if latex else ""
    )


def _join(pieces: list[str]) -> str:
    """A space goes only where a letter would run into a command, and a group where a second script would follow."""
    joined = StringWriter()
    last = ""
    for piece in pieces:
        if piece:
            first = ord(piece[0])
            if last and (_is_alphanumeric(first) or first == ord("@")) and _ends_in_command(last):
                joined.write(" ")
            elif (
                last
                and (first == ord("^") or first == ord("'"))
                and last[-1] in "}'"
                and last + piece != "''"
            ):
                joined.write("{}")
            joined.write(piece)
            last = piece
    return joined.getvalue()


def _is_letter(code: int) -> bool:
    return ord("a") <= code <= ord("z") or ord("A") <= code <= ord("Z")


def _is_alphanumeric(code: int) -> bool:
    return _is_letter(code) or ord("0") <= code <= ord("9")


def _ends_in_command(latex: str) -> bool:
    index = len(latex) - 1
    while index > 0 and _is_letter(ord(latex[index])):
        index -= 1
    return index < len(latex) - 1 and ord(latex[index]) == ord("\\")


def _row(nodes: list[Node]) -> str:
    """Neighbours in one alphabet share its command."""
    if len(nodes) == 1:
        return _write(nodes[0])
    pieces: list[str] = []
    start = 0
    for end in range(1, len(nodes) + 1):
        first = nodes[start]
        if end == len(nodes) or not (
            _is_styled_word(first) and _is_styled_word(nodes[end]) and nodes[end].style == first.style
        ):
            is_several = end - start > 1
            pieces.append(
                _symbols("".join([node.text for node in nodes[start:end]]), first.style)
                if is_several
                else _write(first)
            )
            start = end
    return _join(pieces)


def _is_styled_word(node: Node) -> bool:
    return node.kind == tree.SYMBOL and node.style != "" and node.text.isascii() and node.text.isalpha()


def _symbols(text: str, style: str) -> str:
    if len(text) == 1:
        if not style and _is_alphanumeric(ord(text)):
            return text
        if is_styled(text):
            text, own = unstyled(text)
            style = own or style
        latex = _symbol(text)
    elif text.isascii() and text.isalnum():
        latex = text
    else:
        letters = unicodedata.normalize("NFC", text)
        if letters[-1:] == NEGATION:
            return _join(["\\not", _symbols(letters[:-1], style) or "{}"])
        latex = _join([_symbols(letter, "") for letter in letters])
    if not style or not latex:
        return latex
    is_command = latex[0] == "\\"
    return (
        ("\\boldsymbol" if is_command and style == tree.BOLD_ROMAN else ALPHABETS[style]) + "{" + latex + "}"
    )


def _symbol(character: str) -> str:
    command = COMMANDS.get(character)
    if command is not None:
        return command
    if " " <= character <= "~":
        return character
    parts = unicodedata.normalize("NFD", character)
    if parts[1:] == NEGATION:
        return "\\not" + _symbol(parts[0])
    return character if _is_sign(character) else _text(character)


def _is_sign(character: str) -> bool:
    """Whether it belongs in math mode. KaTeX refuses many such signs in text."""
    if character < "\u2030" or not character.isprintable():
        return False
    return (
        character <= "\u2bff"
        or character in COMMANDS
        or is_styled(character)
        or unicodedata.category(character)[0] == "S"
    )


def _text(text: str) -> str:
    pieces: list[str] = []
    text = unicodedata.normalize("NFC", text)
    start = 0
    for end in range(len(text) + 1):
        if end == len(text) or _is_sign(text[end]):
            words = _escaped(text[start:end])
            pieces += [
                "\\text{" + words + "}" if words else "",
                _symbols(text[end : end + 1], ""),
            ]
            start = end + 1
    return _join(pieces)


def _escaped(text: str) -> str:
    """For text mode. KaTeX refuses controls, private characters, and combining marks that it has no accent for."""
    pieces: list[str] = []
    for character in unicodedata.normalize("NFC", text):
        if "\u0300" <= character <= "\u036f":
            if character in TEXT_ACCENTS and pieces and pieces[-1].isalpha():
                pieces.append(character)
        elif character.isprintable() and not _is_sign(character):
            pieces.append(TEXT_ESCAPES.get(character, character))
        elif character.isspace():
            pieces.append(" ")
    return "".join(pieces)


def _function(name: str, star: str) -> str:
    if name in FUNCTIONS:
        return "\\" + name
    return "\\operatorname" + star + "{" + _symbols(name, "").replace(" ", "\\,") + "}"


def _scripts(base: Node, below: Node, above: Node) -> str:
    latex = _write(base)
    if not latex or _needs_group(base, latex):
        latex = "{" + latex + "}"
    return latex + _script_pair(below, above)


def _needs_group(base: Node, latex: str) -> bool:
    """Whether a script after the base would be a second one, or would seem to belong to its last part alone."""
    if base.kind == tree.ROW:
        return latex[-1] not in ")]" or base.children[-1].kind == tree.SOURCE
    if base.kind == tree.SYMBOL:
        return "^" in latex or "'" in latex
    return base.kind in (tree.SCRIPTS, tree.LIMITS, tree.SOURCE, tree.SPACE)


def _script_pair(below: Node, above: Node) -> str:
    if above.kind == tree.SYMBOL and below is tree.EMPTY and above.text and above.text not in PRIMES:
        return "^" + _group(above)
    if below.kind == tree.SYMBOL and above is tree.EMPTY and below.text:
        return "_" + _group(below)
    signs = above.children if above.kind == tree.ROW else [above]
    primes = "".join([PRIMES.get(sign.text, "?") if sign.kind == tree.SYMBOL else "?" for sign in signs])
    lower = _write(below)
    lower = "_{" + lower + "}" if lower else ""
    if primes and "?" not in primes:
        return primes + lower
    upper = _write(above)
    return lower + ("^{" + upper + "}" if upper else "")


def _limits(base: Node, below: Node, above: Node) -> str:
    if base.kind == tree.FUNCTION:
        return _function(base.text, "*") + _script_pair(below, above)
    if base.text in LARGE_OPERATORS or base.text in ("⏞", "⏟"):
        return _write(base) + _script_pair(below, above)
    if base.kind == tree.SYMBOL and base.text in LONG_ARROWS:
        return LONG_ARROWS[base.text] + _optional(below) + _group(above)
    latex = _write(base)
    latex = latex if below.is_empty() else "\\underset" + _group(below) + "{" + latex + "}"
    return latex if above.is_empty() else "\\overset" + _group(above) + "{" + latex + "}"


def _fenced(opening: str, content: Node, closing: str) -> str:
    """Brackets grow only around something tall."""
    if content.kind == tree.TABLE and opening + closing in MATRICES and opening:
        if closing or all(len(line.children) <= 2 for line in content.children):
            return _table(content, MATRICES[opening + closing])
    if content.kind == tree.ATOP and opening == "(" and closing == ")":
        return "\\binom" + _group(content.children[0]) + _group(content.children[1])
    start, end = _symbols(opening, ""), _symbols(closing, "")
    if opening in FENCES and closing in FENCES and _is_tall(content):
        return _join(["\\left" + (start or "."), _write(content), "\\right" + (end or ".")])
    return _join([start, _write(content), end])


def _is_tall(node: Node) -> bool:
    if node.kind in (tree.FRACTION, tree.ATOP, tree.TABLE) or node.text in LARGE_OPERATORS:
        return True
    for child in node.children:
        if _is_tall(child):
            return True
    return False


def _table(node: Node, environment: str) -> str:
    lines: list[str] = []
    for line in node.children:
        latex = " & ".join([_write(cell) for cell in line.children]).strip(" ")
        latex = latex + " " if latex.endswith("\\") else latex
        # Before these, \\ would take the start of the line for its option.
        lines.append("{}" + latex if latex.startswith(("[", "*")) else latex)
    if environment == tree.SUBSTACK:
        return "\\substack{" + " \\\\ ".join(lines) + "}"
    return "\\begin{" + environment + "}" + " \\\\ ".join(lines) + "\\end{" + environment + "}"
