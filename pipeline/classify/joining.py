"""Causes that are one bug, on evidence of one mechanism. A wrong join is worse than a missed one.

Each step takes the causes that the steps before it left alone, so no chain of likenesses can tie
unrelated causes together.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple

from pipeline.classify.tally import Tallies, Tally
from pipeline.model.facts import NAMESPACE
from pipeline.model.kinds import RENAME, VALUE
from pipeline.model.manners import MANNERS

_MOSTLY = 0.9
_MANY_PLACES = 5
_PREFIX = re.compile(r"^[^\[:]*:")


class Joined(NamedTuple):
    """Causes that are one bug."""

    tallies: list[Tally]
    manner: str = ""  # what they were joined by, if by a manner


def joined(causes: list[Tally], tallies: Tallies) -> Iterator[Joined]:
    """All these causes, each in one bug."""
    plain = []
    for group in _grouped(causes, _manner_key):
        if _manner_key(group[0]):
            yield Joined(group, manner_of(group))
        else:
            plain = group
    elements, siblings = _memberships(tallies.on_one_element), _memberships(tallies.among_siblings)

    def struck_together(tally: Tally) -> Hashable:
        return tally.place.kind, elements.get(tally.id) or tally.id

    groups = _alike(_grouped(plain, struck_together))
    for group in _on_siblings(groups, siblings, tallies):
        yield Joined(group)


def manner_of(tallies: list[Tally]) -> str:
    """The manner of nearly all the occurrences of some causes, or ""."""
    counts: dict[str, int] = {}
    for tally in tallies:
        for manner, count in tally.manners.items():
            counts[manner] = counts.get(manner, 0) + count
    manner = max(counts, key=counts.__getitem__)
    return manner if counts[manner] >= _MOSTLY * sum(counts.values()) else ""


def local(name: str) -> str:
    """A name without its prefix."""
    return _PREFIX.sub("", name) if ":" in name else name


def _grouped(causes: Iterable[Tally], key: Callable[[Tally], Hashable]) -> list[list[Tally]]:
    groups: dict[Hashable, list[Tally]] = {}
    for tally in causes:
        groups.setdefault(key(tally), []).append(tally)
    return list(groups.values())


def _manner_key(tally: Tally) -> Hashable:
    manner = manner_of([tally])
    if manner == NAMESPACE:
        return max(tally.values, key=tally.values.__getitem__, default=None)
    return (tally.place.kind, manner) if manner in MANNERS and MANNERS[manner].joins else None


def _memberships(sets: Iterable[tuple[str, ...]]) -> dict[str, tuple[int, ...]]:
    """For each cause, the sets that it is in. Causes that always strike together have the same."""
    numbers: dict[str, list[int]] = {}
    for number, cause_ids in enumerate(sets):
        for cause_id in cause_ids:
            numbers.setdefault(cause_id, []).append(number)
    return {cause_id: tuple(own) for cause_id, own in numbers.items()}


def _alike(groups: list[list[Tally]]) -> list[list[Tally]]:
    """Join the groups that are one place under different prefixes, or that fare alike."""
    places: dict[str, int] = {}
    for group in groups:
        for tally in group:
            if tally.place.kind is VALUE:
                places[tally.place.attribute] = places.get(tally.place.attribute, 0) + 1

    def keys(group: list[Tally]) -> Iterator[Hashable]:
        kind, parent, tag, _ = group[0].place
        if not kind.compared:
            return
        attributes = frozenset([tally.place.attribute for tally in group])
        in_one_namespace = parent.rpartition(":")[0] == tag.rpartition(":")[0] or not parent
        yield kind, local(parent), local(tag), in_one_namespace, frozenset(map(local, attributes))
        fate = frozenset(group[0].targets) if kind is RENAME else None
        if "" in attributes:
            yield kind, tag, attributes, fate
        elif kind is not VALUE or min(map(places.__getitem__, attributes)) >= _MANY_PLACES:
            yield kind, attributes, fate
        else:
            # That a value changes says little, unless it is the same element's or the same change.
            yield kind, tag, attributes
            for tally in group:
                yield from [(kind, attributes, new) for _, new in tally.values]

    return _connected(groups, keys)


def _on_siblings(
    groups: list[list[Tally]], siblings: dict[str, tuple[int, ...]], tallies: Tallies
) -> list[list[Tally]]:
    """Join the groups that only ever strike among the same siblings."""

    def keys(group: list[Tally]) -> Iterator[Hashable]:
        if not all(tally.id in siblings for tally in group):
            return
        among = frozenset([number for tally in group for number in siblings[tally.id]])
        first = max(group, key=lambda tally: tally.count)
        files = len(first.rows)
        # Striking the same files is not enough: they must meet again in one, or spare one alike.
        beyond_files = first.count > files or tallies.files_writing[first.place.parent] > files
        if files > 1 and beyond_files:
            yield among, first.place.tag
            yield among, first.place.kind, bool(first.place.attribute)

    return _connected(groups, keys)


def _connected(
    groups: list[list[Tally]], keys: Callable[[list[Tally]], Iterable[Hashable]]
) -> list[list[Tally]]:
    """Join the groups that share a key."""
    leaders = list(range(len(groups)))

    def leader(number: int) -> int:
        while leaders[number] != number:
            leaders[number] = leaders[leaders[number]]
            number = leaders[number]
        return number

    first_with: dict[Hashable, int] = {}
    for number, group in enumerate(groups):
        for key in keys(group):
            leaders[leader(number)] = leader(first_with.setdefault(key, number))
    united: dict[int, list[Tally]] = {}
    for number, group in enumerate(groups):
        united.setdefault(leader(number), []).extend(group)
    return list(united.values())
