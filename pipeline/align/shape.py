"""What the names of two lists of siblings settle on their own."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from pipeline.align.assignment import Pair

Names = tuple[str, ...]
Span = tuple[list[int], list[int]]  # positions in the expected and in the actual parent


class Shape(NamedTuple):
    """The pairing that keeps order, as far as names decide it. It is shared: never change it."""

    pairs: list[Pair]  # of the names that both sides have equally often
    gaps: list[Span]  # where a choice remains, because one side has more of a name
    groups: list[Span]  # each name that could be paired in more than one way
    grouped: frozenset[int]  # the expected positions in the groups
    unpaired: Span  # without a partner in `pairs`
    crossed: bool  # `pairs` is out of order


def shape_of(expected: Names, actual: Names) -> Shape:
    return (
        _common_shape(expected, actual)
        if len(expected) + len(actual) < 200
        else _shape(expected, actual)
    )


def positions_of(names: Names) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for position, name in enumerate(names):
        found.setdefault(name, []).append(position)
    return found


def _shape(expected: Names, actual: Names) -> Shape:
    before = positions_of(expected)
    after = before if expected == actual else positions_of(actual)
    shared = {name: (before[name], after[name]) for name in before if name in after}
    uneven = {name: span for name, span in shared.items() if len(span[0]) != len(span[1])}
    pairs = sorted(
        [
            pair
            for name, span in shared.items()
            if name not in uneven
            for pair in zip(*span, strict=True)
        ]
    )
    crossed = crosses(pairs)
    gaps = [] if not uneven else None if crossed else _gaps(expected, actual, pairs, uneven)
    groups = [span for span in shared.values() if len(span[0]) + len(span[1]) > 2]
    return Shape(
        pairs=pairs,
        gaps=list(uneven.values()) if gaps is None else gaps,
        groups=groups,
        grouped=frozenset([i for span in groups for i in span[0]]),
        unpaired=unpaired((range(len(expected)), range(len(actual))), pairs),
        crossed=crossed,
    )


_common_shape = lru_cache(maxsize=1 << 13)(_shape)


def _gaps(
    expected: Names, actual: Names, pairs: list[Pair], uneven: dict[str, Span]
) -> list[Span] | None:
    """The uneven names between consecutive pairs, or None where the names rule out any order."""
    gaps = []
    last = (-1, -1)
    for pair in [*pairs, (len(expected), len(actual))]:
        if pair[0] - last[0] > 1 or pair[1] - last[1] > 1:
            left = [i for i in range(last[0] + 1, pair[0]) if expected[i] in uneven]
            right = [j for j in range(last[1] + 1, pair[1]) if actual[j] in uneven]
            spare = surplus([expected[i] for i in left], [actual[j] for j in right])
            for name, count in spare.items():
                if count * (len(uneven[name][0]) - len(uneven[name][1])) < 0:
                    return None
            if left and right:
                gaps.append((left, right))
        last = pair
    return gaps


def unpaired(span: tuple[Sequence[int], Sequence[int]], pairs: list[Pair]) -> Span:
    if len(span[0]) == len(span[1]) == len(pairs):
        return [], []
    partners = dict(pairs)
    taken = set(partners.values())
    return [i for i in span[0] if i not in partners], [j for j in span[1] if j not in taken]


def surplus(expected: list[str], actual: list[str]) -> dict[str, int]:
    """How many more of each name the expected side has."""
    counts = dict.fromkeys(expected + actual, 0)
    for name in expected:
        counts[name] += 1
    for name in actual:
        counts[name] -= 1
    return counts


def crosses(pairs: list[Pair]) -> bool:
    """Whether sorted pairs are out of order on the actual side."""
    seconds = [pair[1] for pair in pairs]
    return seconds != sorted(seconds)
