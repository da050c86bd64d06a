"""Each number that decides something in layout has a name, and that name one meaning."""

import ast
from collections import defaultdict
from pathlib import Path

import pytest

LAYOUT = Path(__file__).parents[2] / "src" / "unpress" / "layout"
SELF_EVIDENT = (0, 1, 2, 0.5)


@pytest.fixture(scope="module")
def sources():
    found = {path.relative_to(LAYOUT).as_posix(): path.read_text("utf-8") for path in LAYOUT.rglob("*.py")}
    assert "analyze_page.py" in found
    return found


def bare_numbers(source):
    """The lines of those in functions and classes, but for indexes, and for code points in hexadecimal."""
    lines = source.encode().splitlines()
    for definition in ast.parse(source).body:
        nodes = list(ast.walk(definition)) if isinstance(definition, ast.FunctionDef | ast.ClassDef) else []
        indexes = {node.slice for node in nodes if isinstance(node, ast.Subscript)}
        for node in nodes:
            if isinstance(node, ast.Constant) and isinstance(node.value, int | float) and node not in indexes:
                is_hexadecimal = lines[node.lineno - 1].startswith(b"0x", node.col_offset)
                if node.value not in SELF_EVIDENT and not is_hexadecimal:
                    yield node.lineno


def test_a_threshold_in_a_function_counts_as_bare():
    source = "GAP = 0.3\ndef wide(box):\n    return box[3] > 2 * GAP or (\n        box[0] > 0.7 + 0x41)"
    assert list(bare_numbers(source)) == [4]


def test_no_function_holds_a_bare_number(sources):
    assert [(name, line) for name, source in sources.items() for line in bare_numbers(source)] == []


def test_no_constant_is_defined_twice(sources):
    homes = defaultdict(list)
    for name, source in sources.items():
        for node in ast.parse(source).body:
            if isinstance(node, ast.AnnAssign):
                homes[node.target.id].append(name)
    assert {constant: names for constant, names in homes.items() if len(names) > 1} == {}
