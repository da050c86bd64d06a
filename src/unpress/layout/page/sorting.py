"""A stable sort on native floats, which costs one pass when the input is already in order, and searches in it."""

from typing import Final, Generic, TypeVar, final

from librt.vecs import vec
from mypy_extensions import i64

T = TypeVar("T")
ALL: Final = 1 << 40  # more than any list holds
INSERTED: Final = 16  # a power of two; so few are sorted faster by insertion than by merging


def sort_by(items: list[T], keys: vec[float]) -> list[T]:
    """`items` by ascending `keys`. It is the same list if nothing moves."""
    return items if _is_sorted(keys) else [items[position] for position in _ranking(keys)]


@final
class SortedIndex(Generic[T]):
    """Things in the order of a key, such as their height on the page, to be found by a range of it."""

    def __init__(self, items: list[T], keys: vec[float]) -> None:
        self.items = items
        self.keys = keys
        if not _is_sorted(keys):
            ranking = _ranking(keys)
            self.items = [items[position] for position in ranking]
            self.keys = vec[float]([keys[position] for position in ranking])

    def between(self, low: float, high: float, most: i64 = ALL) -> list[T]:
        """The first `most` whose key is at least `low` and below `high`."""
        start = first_at_least(self.keys, low)
        return self.items[start : min(first_at_least(self.keys, high), start + most)]

    def has_between(self, low: float, high: float) -> bool:
        start = first_at_least(self.keys, low)
        return start < len(self.keys) and self.keys[start] < high


def _is_sorted(keys: vec[float]) -> bool:
    for index in range(1, len(keys)):
        if not keys[index - 1] <= keys[index]:
            return False
    return True


def _ranking(keys: vec[float]) -> vec[i64]:
    count: i64 = len(keys)
    source = vec[i64]([i64(0)] * count)
    for index in range(count):
        _insert(keys, source, index)
    if count <= INSERTED:
        return source
    target = vec[i64]([i64(0)] * count)
    width: i64 = INSERTED
    while width < count:
        start: i64 = 0
        while start < count:
            _merge(keys, source, target, start, min(start + width, count), min(start + 2 * width, count))
            start += 2 * width
        source, target = target, source
        width *= 2
    return source


def _insert(keys: vec[float], ranking: vec[i64], index: i64) -> None:
    """Sorts `index` into its own group of INSERTED places."""
    key = keys[index]
    first = index & -INSERTED
    place = index
    while place > first and keys[ranking[place - 1]] > key:
        ranking[place] = ranking[place - 1]
        place -= 1
    ranking[place] = index


def _merge(keys: vec[float], source: vec[i64], target: vec[i64], start: i64, middle: i64, end: i64) -> None:
    left = start
    right = middle
    for index in range(start, end):
        if right >= end or (left < middle and keys[source[left]] <= keys[source[right]]):
            target[index] = source[left]
            left += 1
        else:
            target[index] = source[right]
            right += 1


def median(values: vec[float]) -> float:
    """The lower one, of at least one value."""
    return values[_ranking(values)[(len(values) - 1) >> 1]]


def first_at_least(keys: vec[float], value: float) -> i64:
    """The index of the first of the ascending `keys` that reaches `value`, or their number."""
    low: i64 = 0
    high: i64 = len(keys)
    while low < high:
        middle = (low + high) >> 1
        if keys[middle] < value:
            low = middle + 1
        else:
            high = middle
    return low
