"""Office Math (ECMA-376 22.1) as a formula's tree. Imported only when a document has an equation."""

import re
from collections.abc import Callable
from typing import Final
from unicodedata import normalize

from unpress.model.math import tree
from unpress.model.math.latex import to_latex
from unpress.model.math.symbols import FUNCTIONS, OVER_ACCENTS, UNDER_ACCENTS
from unpress.model.math.tree import EMPTY, Node, fenced, leaf, row
from unpress.readers.office.common.omissions import Omissions
from unpress.sources.containers.xml_element import Element

LAYOUTS: Final = {  # each one's kind of node, and the arguments that are its children
    "m:sSub": (tree.SCRIPTS, "e sub -"),
    "m:sSup": (tree.SCRIPTS, "e - sup"),
    "m:sSubSup": (tree.SCRIPTS, "e sub sup"),
    "m:limLow": (tree.LIMITS, "e lim -"),
    "m:limUpp": (tree.LIMITS, "e - lim"),
    "m:borderBox": (tree.BOXED, "e"),
}
RUNS: Final = ("m:r", "w:r", "a:r")
ALPHABETS: Final = (tree.DOUBLE_STRUCK, tree.CALLIGRAPHIC, tree.FRAKTUR, tree.SANS_SERIF, tree.MONOSPACE)
WEIGHTS: Final = {"b": tree.BOLD_ROMAN, "bi": tree.BOLD_ITALIC}
PIECE: Final = re.compile(r"[A-Za-z]+|[0-9]+(?:\.[0-9]+)?|\S")
MATH_LETTERS: Final = re.compile("[\U0001d400-\U0001d7ff\u210e]")  # PowerPoint stores its italics as these


def latex_of_omml(element: Element, omissions: Omissions, hides: Callable[[Element], bool]) -> str:
    """Empty if all its runs are hidden. `hides` says whether a run is."""
    equation = Equation(omissions, hides)
    node = equation.row(element)
    return to_latex(node) if equation.has_shown or not equation.has_hidden else ""


class Equation:
    def __init__(self, omissions: Omissions, hides: Callable[[Element], bool]) -> None:
        self.omissions = omissions
        self.budget = omissions.context.budget
        self.hides = hides
        self.has_shown = False
        self.has_hidden = False

    def row(self, element: Element, in_array: bool = False) -> Node:
        """In an equation array, & is a mark of alignment, which does not show."""
        nodes: list[Node] = []
        for child in element.children:
            self.budget.tick()
            if child.tag not in RUNS:
                if not child.tag.endswith("Pr") and child.tag not in ("w:del", "w:moveFrom"):
                    nodes.append(self._structure(child))
            elif self.hides(child):
                self.omissions.hide(_run_text(child))
                self.has_hidden = True
            else:
                text = _run_text(child)
                self.budget.hold_nodes(len(text))
                nodes += _run(child, text.replace("&", "") if in_array else text)
                self.has_shown = True
        return row(nodes)

    def _structure(self, element: Element) -> Node:
        tag = element.tag
        properties = element.child(tag + "Pr")

        def part(name: str) -> Node:
            is_hidden = name == "-" or properties.child(f"m:{name}Hide").is_on("m:val")
            return EMPTY if is_hidden else self.row(element.child("m:" + name))

        def setting(name: str, default: str) -> str:
            return properties.child("m:" + name).get("m:val", default)

        def character(name: str, default: str) -> str:
            return setting(name, default)[:1]  # 22.1.3.1: only one is drawn

        if tag in LAYOUTS:
            return Node(LAYOUTS[tag][0], "", [part(name) for name in LAYOUTS[tag][1].split()])
        if tag == "m:f":
            if setting("type", "bar") in ("lin", "skw"):
                return row([_operand(part("num")), leaf(tree.SYMBOL, "/"), _operand(part("den"))])
            kind = tree.ATOP if setting("type", "") == "noBar" else tree.FRACTION
            return Node(kind, "", [part("num"), part("den")])
        if tag == "m:rad":
            return Node(tree.ROOT, "", [part("e"), part("deg")])
        if tag == "m:nary":
            sign = leaf(tree.SYMBOL, character("chr", "∫"))
            return row([Node(tree.SCRIPTS, "", [sign, part("sub"), part("sup")]), part("e")])
        if tag == "m:d":
            separator = leaf(tree.SYMBOL, character("sepChr", "|"))
            pieces = [piece for argument in element.all("m:e") for piece in (separator, self.row(argument))]
            return fenced(character("begChr", "("), row(pieces[1:]), character("endChr", ")"))
        if tag == "m:m":
            return tree.table([[self.row(cell) for cell in line.all("m:e")] for line in element.all("m:mr")])
        if tag == "m:eqArr":
            return tree.table([[self.row(line, True)] for line in element.all("m:e")])
        if tag == "m:sPre":
            return row([Node(tree.SCRIPTS, "", [EMPTY, part("sub"), part("sup")]), part("e")])
        if tag == "m:acc":
            return _marked(part("e"), character("chr", "\u0302"), True)
        if tag in ("m:bar", "m:groupChr"):
            mark = "¯" if tag == "m:bar" else character("chr", "⏟")
            return _marked(part("e"), mark, setting("pos", "bot") == "top")
        if tag == "m:phant" and not properties.child("m:show").flag("m:val", True):
            return EMPTY
        return self.row(element)


def _run_text(run: Element) -> str:
    holders = [run, run.child("w:ins")]  # a tracked insertion lies inside a math run
    text = "".join([child.text for holder in holders for child in holder.children if child.local == "t"])
    return MATH_LETTERS.sub(lambda letter: normalize("NFKC", letter[0]), text)


def _run(run: Element, text: str) -> list[Node]:
    properties = run.child("m:rPr")
    if run.tag != "m:r" or properties.child("m:nor").is_on("m:val"):
        return [leaf(tree.TEXT, re.sub(r"\s+", " ", text))]
    weight, alphabet = properties.child("m:sty").get("m:val"), properties.child("m:scr").get("m:val")
    style = alphabet if alphabet in ALPHABETS else WEIGHTS.get(weight, "")
    nodes: list[Node] = []
    for piece in PIECE.findall(text):
        if piece in FUNCTIONS:
            nodes.append(leaf(tree.FUNCTION, piece))
        elif piece[0].isalpha() and (style or (weight == "p" and piece.isascii() and len(piece) > 1)):
            nodes.append(leaf(tree.SYMBOL, piece, style or tree.ROMAN))
        else:
            nodes += [leaf(tree.SYMBOL, each) for each in (piece if piece[0].isalpha() else [piece])]
    return nodes


def _marked(base: Node, mark: str, is_over: bool) -> Node:
    if mark in (OVER_ACCENTS if is_over else UNDER_ACCENTS):
        return Node(tree.OVER_ACCENT if is_over else tree.UNDER_ACCENT, mark, [base])
    sign = leaf(tree.SYMBOL, mark)
    return Node(tree.LIMITS, "", [base, EMPTY, sign] if is_over else [base, sign, EMPTY])


def _operand(node: Node) -> Node:
    """On one line, a sum above or below the stroke needs brackets."""
    has_sign = node.kind == tree.ROW and any(
        child.kind == tree.SYMBOL and not child.text[:1].isalnum() for child in node.children
    )
    return fenced("(", node, ")") if has_sign else node
