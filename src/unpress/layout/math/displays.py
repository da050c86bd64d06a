"""The tree of a displayed formula: its parsed pieces, the words between them, its rows and its number."""

from typing import Final

from unpress.layout.math.baselines import from_left
from unpress.layout.math.composed_signs import compose_signs
from unpress.layout.math.items import RELATION, VARIABLE, Item, add_items
from unpress.layout.math.rows import PARSED, RowParser
from unpress.layout.text.markers import is_equation_number
from unpress.model.math import tree
from unpress.model.math.symbols import BINARY_OPERATORS, RELATIONS
from unpress.model.math.tree import EMPTY, Node, leaf, row
from unpress.model.page import Run

NUMBER_GAP: Final = 0.4  # em
LONGEST_EQUATION_NUMBER: Final = 8  # items


def display_tree(lines: list[list[Run]]) -> Node | None:
    """None if the text beside the formulas has no clear place."""
    parser = RowParser(0.0)
    rows: list[list[Node]] = []
    number = ""
    for runs in lines:
        items = _items(runs)
        if not number:
            number, items = _split_number(items)
        if items:
            terms = parser.baseline_of(items).terms
            if any(script.text == PARSED for term in terms for script in term.scripts):
                return None
            node = parser.parse_terms(terms)
            rows.append(node.children if node.kind == tree.ROW else [node])
    if parser.is_doubtful or not rows:
        return None
    node = row(rows[0]) if len(rows) == 1 else _stacked(rows)
    return Node(tree.NUMBERED, number, [node]) if number else node


def _items(runs: list[Run]) -> list[Item]:
    items: list[Item] = []
    for run in runs:
        if run.formula is None:
            add_items(run, items)
        else:
            item = Item(RELATION if run.text[0] in RELATIONS else VARIABLE, PARSED, run, run.left, run.right)
            item.node, item.first, item.last = run.formula.tree, len(items), len(items)
            items.append(item)
    return from_left(compose_signs(items))


def _split_number(items: list[Item]) -> tuple[str, list[Item]]:
    """The number at either end of a row, without its brackets, and the other items."""
    for count in range(1, min(LONGEST_EQUATION_NUMBER, len(items)) + 1):
        for number, rest in ((items[-count:], items[:-count]), (items[:count], items[count:])):
            text = "".join([item.text for item in number])
            if is_equation_number(text) and PARSED not in text:
                if (
                    not rest
                    or max(number[0].left - rest[-1].right, rest[0].left - number[-1].right)
                    > NUMBER_GAP * number[0].size
                ):
                    return text[1:-1], rest
    return "", items


def _stacked(rows: list[list[Node]]) -> Node:
    """Aligned at the first relation of each row, if the rows have relations."""
    places = [_first_relation(nodes) for nodes in rows]
    if all(place < 0 for place in places[1:]) and not _is_operator(rows[1][0]):
        return tree.table([[row(nodes)] for nodes in rows], tree.GATHERED)
    lines: list[list[Node]] = []
    for nodes, place in zip(rows, places):
        if place >= 0:
            lines.append([row(nodes[:place]), row(nodes[place:])])
        else:
            lines.append([EMPTY, row([leaf(tree.SPACE, tree.QUAD), *nodes] if lines else nodes)])
    return tree.table(lines, tree.ALIGNED)


def _is_operator(node: Node) -> bool:
    return node.kind == tree.SYMBOL and node.text in BINARY_OPERATORS


def _first_relation(nodes: list[Node]) -> int:
    """Its index outside brackets, or -1."""
    depth = 0
    for index, node in enumerate(nodes):
        sign = node.children[0] if node.kind == tree.LIMITS or node.kind == tree.SCRIPTS else node
        depth += (sign.text in ("(", "[", "{")) - (sign.text in (")", "]", "}"))
        if depth <= 0 and sign.kind == tree.SYMBOL and sign.text in RELATIONS:
            return index - 1 if index and nodes[index - 1].text == ":" else index
    return -1
