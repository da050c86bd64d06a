"""Name trees and number trees (7.9.6, 7.9.7)."""

from unpress.pdf.syntax.objects import Dictionary


def read_tree(root: Dictionary, leaves_key: str) -> dict[object, object]:
    """Every entry, with its value unresolved. The order and limits of the nodes are often wrong, so all are read."""
    store = root.source.store
    entries: dict[object, object] = {}
    seen: set[int] = set()
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.identity in seen:
            continue
        seen.add(node.identity)
        waiting.extend(node.children("Kids"))
        leaves = node.get(leaves_key)
        if isinstance(leaves, list):
            for index in range(0, len(leaves) - 1, 2):
                store.budget.tick()
                key = store.resolve(leaves[index])
                if isinstance(key, (bytes, int)):
                    entries[key] = leaves[index + 1]
    return entries
