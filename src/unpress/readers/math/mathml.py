"""Presentation MathML as a formula's tree. An author's own LaTeX, in an annotation or `alttext`, is taken as it is,
unless it says more than the formula shows.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Final, Protocol
from unicodedata import normalize

from unpress.model.math import tree
from unpress.model.math.latex import to_latex
from unpress.model.math.symbols import FENCES, FUNCTIONS, OVER_ACCENTS, UNDER_ACCENTS
from unpress.model.math.tree import EMPTY, Node, fenced, leaf, row
from unpress.runtime.budget import Budget

TEX_ENCODINGS: Final = ("application/x-tex", "application/x-latex", "tex", "latex")
UNSEEN: Final = ("annotation", "annotation-xml", "mphantom", "none", "maligngroup", "malignmark")
VARIANTS: Final = (
    tree.BOLD_ROMAN,
    tree.BOLD_ITALIC,
    tree.DOUBLE_STRUCK,
    tree.CALLIGRAPHIC,
    tree.FRAKTUR,
    tree.SANS_SERIF,
    tree.MONOSPACE,
)
ENCLOSURES: Final = {"box": tree.BOXED, "top": tree.OVER_ACCENT, "bottom": tree.UNDER_ACCENT}
TOKENS: Final = ("mi", "mn", "mo", "mtext", "ms")
NO_WORDS: Final = re.compile(r"\\(?:begin|end)\{[A-Za-z*]{1,12}\}|\\[A-Za-z]{1,24}|[\W\d_]+")
UNSHOWN_LETTERS: Final = 16  # as in colours, units and the alignment of columns


class Element(Protocol):
    """What an element of XML and one of HTML both offer."""

    @property
    def local(self) -> str: ...

    @property
    def text(self) -> str: ...

    @property
    def children(self) -> Sequence["Element"]: ...

    def get(self, attribute: str, default: str = "") -> str: ...

    def all_text(self) -> str: ...


def mathml_to_latex(element: Element, budget: Budget) -> str:
    """The LaTeX of a `math` element, without delimiters. Namespaces are ignored."""
    own = _attribute(element, "alttext").strip()
    return own if own and _agrees(own, element) else to_latex(mathml_tree(element, budget, True))


def mathml_tree(element: Element, budget: Budget, takes_source: bool, depth: int = 0) -> Node:
    """With `takes_source`, a part that is annotated with its LaTeX becomes a SOURCE node."""
    budget.tick()
    budget.check_depth(depth)
    name = element.local
    if name in UNSEEN:
        return EMPTY
    if name in TOKENS:
        return _token(element, name)
    children = list(element.children)
    if name in ("semantics", "maction"):
        sources = [child for child in children if _attribute(child, "encoding").lower() in TEX_ENCODINGS]
        own = sources[0].all_text().strip() if sources and takes_source else ""
        if own and _agrees(own, element):
            return leaf(tree.SOURCE, own)
        children = [child for child in children if not child.local.startswith("annotation")][:1]
    parts = []
    for child in children:
        parts.append(mathml_tree(child, budget, takes_source, depth + 1))
    if not children and name not in ("mfenced", "mtr"):
        return leaf(tree.SPACE, tree.WORD) if name == "mspace" else leaf(tree.SYMBOL, _mark(element))
    return _layout(element, name, children, parts)


def _agrees(latex: str, formula: Element) -> bool:
    """Whether the LaTeX has few letters that the formula does not show. If it shows nothing, any will do."""
    letters = NO_WORDS.sub("", latex)
    if len(letters) <= UNSHOWN_LETTERS:
        return True
    shown = _shown_text(formula)
    unshown = Counter(normalize("NFKC", letters)) - Counter(normalize("NFKC", shown))
    return not shown or unshown.total() <= UNSHOWN_LETTERS


def _shown_text(element: Element) -> str:
    if element.local in TOKENS:
        return element.text
    return "".join([_shown_text(child) for child in element.children])


def _attribute(element: Element, name: str, default: str = "") -> str:
    """OpenOffice gives attributes the namespace too."""
    return element.get(name, element.get("math:" + name, default))


def _mark(element: Element) -> str:
    return element.text.strip()


def _token(element: Element, name: str) -> Node:
    text = re.sub(r"\s+", " ", element.all_text())
    if name in ("mtext", "ms"):
        return leaf(tree.TEXT, f'"{text}"' if name == "ms" else text)
    text = text.strip()
    if text in FUNCTIONS:
        return leaf(tree.FUNCTION, text)
    variant = _attribute(element, "mathvariant")
    if variant not in ("", tree.ROMAN):  # pandoc gives the style in the letter as well
        text = normalize("NFKC", text)
    if variant in VARIANTS:
        return leaf(tree.SYMBOL, text, variant)
    is_upright = (len(text) > 1 or variant == tree.ROMAN) and text.isascii() and text.isalpha()
    return leaf(tree.SYMBOL, text, tree.ROMAN if is_upright else "")


def _layout(element: Element, name: str, children: list[Element], parts: list[Node]) -> Node:
    """An element with the wrong number of children is read as a row, which loses nothing."""
    match name, parts:
        case "mfrac", [_, _]:
            has_no_bar = re.fullmatch(r"0+(\.0*)?[a-z]*", _attribute(element, "linethickness"))
            return Node(tree.ATOP if has_no_bar else tree.FRACTION, "", parts)
        case "msqrt", _:
            return Node(tree.ROOT, "", [row(parts), EMPTY])
        case "mroot", [_, _]:
            return Node(tree.ROOT, "", parts)
        case "msub", [base, below]:
            return _scripts(base, below, EMPTY)
        case "msup", [base, above]:
            return _scripts(base, EMPTY, above)
        case "msubsup", [base, below, above]:
            return _scripts(base, below, above)
        case "munder", [base, below]:
            if _mark(children[1]) in UNDER_ACCENTS:
                return Node(tree.UNDER_ACCENT, _mark(children[1]), [base])
            return Node(tree.LIMITS, "", [base, below, EMPTY])
        case "mover", [base, above]:
            if _mark(children[1]) in OVER_ACCENTS:
                return Node(tree.OVER_ACCENT, _mark(children[1]), [base])
            return Node(tree.LIMITS, "", [base, EMPTY, above])
        case "munderover", [_, _, _]:
            return Node(tree.LIMITS, "", parts)
        case "mmultiscripts", _:
            return _multiscripts(children, parts)
        case "mfenced", _:
            return _fenced(element, parts)
        case "menclose", _ if _attribute(element, "notation") == "radical":
            return Node(tree.ROOT, "", [row(parts), EMPTY])
        case "menclose", _ if _attribute(element, "notation") in ENCLOSURES:
            return Node(ENCLOSURES[_attribute(element, "notation")], "¯", [row(parts)])
        case "mtable", _:
            is_line = [child.local in ("mtr", "mlabeledtr") for child in children]
            return tree.table([part.children if line else [part] for part, line in zip(parts, is_line)])
        case "mtr", _:
            return Node(tree.ROW, "", parts)
        case "mlabeledtr", [label, *cells]:
            return Node(tree.ROW, "", [*cells, label])
    return _row(children, parts)


def _scripts(base: Node, below: Node, above: Node) -> Node:
    return Node(tree.SCRIPTS, "", [base, below, above])


def _multiscripts(children: list[Element], parts: list[Node]) -> Node:
    names = [child.local for child in children]
    split = names.index("mprescripts") if "mprescripts" in names else len(parts)
    after, before = parts[1:split], parts[split + 1 :]
    prefix = _scripts(EMPTY, row(before[::2]), row(before[1::2])) if before else EMPTY
    return row([prefix, _scripts(parts[0], row(after[::2]), row(after[1::2]))])


def _fenced(element: Element, parts: list[Node]) -> Node:
    separators = "".join(_attribute(element, "separators", ",").split())
    pieces = parts[:1]
    for index, part in enumerate(parts[1:]):
        pieces += [leaf(tree.SYMBOL, separators[min(index, len(separators) - 1)] if separators else ""), part]
    return fenced(_attribute(element, "open", "("), row(pieces), _attribute(element, "close", ")"))


def _row(children: list[Element], parts: list[Node]) -> Node:
    if len(parts) in (2, 3) and _is_fence(parts[0]) and children[0].local == "mo":
        if len(parts) == 3 and _is_fence(parts[2]):
            return fenced(parts[0].text, parts[1], parts[2].text)
        if len(parts) == 2 and parts[1].kind == tree.TABLE:
            return fenced(parts[0].text, parts[1], "")
    return row(parts)


def _is_fence(node: Node) -> bool:
    return node.kind == tree.SYMBOL and node.text in FENCES
