"""Causes that are one bug, on evidence of one mechanism. A wrong join is worse than a missed one.

Each step takes the causes that the steps before it left alone, so no chain of likenesses can tie
unrelated causes together.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from os.path import commonprefix
from typing import NamedTuple

from pipeline.classify.tally import Tallies, Tally
from pipeline.model.causes import ARCHIVE, unkeyed
from pipeline.model.facts import NAMESPACE
from pipeline.model.kinds import ADD, DROP, MOVE, RENAME, VALUE, Kind
from pipeline.model.manners import MANNERS

_MOSTLY = 0.9
_SEVERAL = 3  # attributes, elements or siblings: fewer are often alike by chance
_MANY = 5
_PREFIX = re.compile(r"^[^\[:]*:")


class Joined(NamedTuple):
    """Causes that are one bug."""

    tallies: list[Tally]
    manner: str = ""  # what they were joined by, if by a manner


class _Fate(NamedTuple):
    """What strikes one element: a kind, and its attributes, with "" for the element itself."""

    kind: Kind
    attributes: frozenset[str]


def joined(causes: list[Tally], tallies: Tallies) -> Iterator[Joined]:
    """All these causes, each in one bug."""
    plain = []
    for group in _grouped(causes, _manner_key):
        if _manner_key(group[0]):
            yield Joined(group, manner_of(group))
        else:
            plain = group
    elements = _memberships(tuple(map(_anywhere, each)) for each in tallies.on_one_element)
    siblings = _memberships(tallies.among_siblings)

    def struck_together(tally: Tally) -> Hashable:
        return tally.place.kind, tally.place.parent, elements.get(_anywhere(tally.id)) or tally.id

    groups = _alike(list(_factored(_grouped(plain, struck_together))), _new_roots(tallies))
    for group in _refiled(_on_siblings(groups, siblings, tallies)):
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


def destination(moves: list[Tally]) -> str | None:
    """The name of the element into which all these move, if there is one."""
    paths = [path or "" for tally in moves for path in tally.targets]
    names = {path.rpartition("/")[0].rpartition("/")[2].partition("[")[0] for path in paths}
    return names.pop() or None if len(names) == 1 else None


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


def _anywhere(cause_id: str) -> str:
    """The id less its parent: what strikes an element apart under one parent is apart under all."""
    return f"{cause_id.partition(':')[0]}:{cause_id.partition('/')[2]}"


def _memberships(sets: Iterable[tuple[str, ...]]) -> dict[str, tuple[int, ...]]:
    """For each cause, the sets that it is in. Causes that always strike together have the same."""
    numbers: dict[str, list[int]] = {}
    for number, cause_ids in enumerate(sets):
        for cause_id in cause_ids:
            numbers.setdefault(cause_id, []).append(number)
    return {cause_id: tuple(own) for cause_id, own in numbers.items()}


def _fate(group: list[Tally]) -> _Fate:
    return _Fate(group[0].place.kind, frozenset([tally.place.attribute for tally in group]))


def _factored(groups: list[list[Tally]]) -> Iterator[list[Tally]]:
    """Where many elements share a set of attributes, and their siblings have more: set those apart.

    The shared set then joins, and what else strikes a sibling is judged on its own.
    """
    parents: dict[_Fate, Counter[str]] = {}
    for group in groups:
        if len(group) >= _SEVERAL:
            parents.setdefault(_fate(group), Counter())[group[0].place.parent] += 1
    shared = [fate for fate, own in parents.items() if own.total() >= _MANY]
    shared.sort(key=lambda fate: -parents[fate].total())
    for group in groups:
        place, own = group[0].place, _fate(group).attributes
        for fate in shared:
            kind, names = fate
            if kind is place.kind and names < own and parents[fate][place.parent] > 1:
                yield from _grouped(group, lambda tally: tally.place.attribute in names)  # noqa: B023
                break
        else:
            yield group


def _new_roots(tallies: Tallies) -> dict[int, str]:
    """By row, the name of the root that the library wrote in place of the original's."""
    return {
        row: local(place.tag)
        for tally in tallies.by_id.values()
        if (place := tally.place).kind is ADD and place.is_root
        for row in tally.rows
    }


def _alike(groups: list[list[Tally]], new_roots: dict[int, str]) -> list[list[Tally]]:
    """Join the groups that are one place under different prefixes, or that fare alike."""
    struck: dict[_Fate, set[tuple[str, str]]] = {}  # the parents and names of the elements
    fates: dict[str, set[_Fate]] = {}  # of each attribute
    for group in groups:
        place, fate = group[0].place, _fate(group)
        struck.setdefault(fate, set()).add((place.parent, local(place.tag)))
        for attribute in fate.attributes:
            fates.setdefault(attribute, set()).add(fate)
    elements = {fate: len({tag for _, tag in places}) for fate, places in struck.items()}
    siblings = Counter([(fate, parent) for fate, places in struck.items() for parent, _ in places])

    def keys(group: list[Tally]) -> Iterator[Hashable]:
        first, fate = group[0], _fate(group)
        kind, parent, tag, attribute = first.place
        if not kind.compared:
            return
        in_one_namespace = not parent or _prefix(parent) == _prefix(tag)
        names = frozenset(map(local, fate.attributes))
        yield kind, local(parent), local(tag), in_one_namespace, names
        new_names = frozenset(first.targets) if kind is RENAME else None
        yield fate, tag, new_names
        if kind is DROP and first.place.is_root:
            yield kind, frozenset([new_roots.get(row, tag) for row in first.rows])
        if kind is MOVE and (parent_now := destination(group)):
            yield kind, tag if attribute else parent, parent_now
        foreign = _prefix(attribute or tag)
        if kind is MOVE and foreign not in ("", _prefix(tag if attribute else parent)):
            yield kind, foreign
        if "" not in fate.attributes:
            yield from [(fate, new_names, sign) for sign in on_other_elements(first, fate)]

    def on_other_elements(first: Tally, fate: _Fate) -> Iterator[Hashable]:
        """On different elements, one name may be different things. What else speaks for it?"""
        count, is_set, parent = elements[fate], len(fate.attributes) > 1, first.place.parent
        if fate.kind is VALUE:
            news = {new for _, new in first.all_values}
            if count >= _MANY or (len(news) == 1 and first.count > 1):
                yield None if count >= _MANY else news.pop()
        elif all(map(_prefix, fate.attributes)) or (count >= _MANY and not is_set):
            yield None
        elif count < _SEVERAL and not is_set:
            yield from first.values
        elif all(
            other.kind is fate.kind and other.attributes <= fate.attributes
            for attribute in fate.attributes
            for other in fates[attribute]
        ):
            yield None
        else:
            # They fare otherwise elsewhere, so the library has code for each family of elements.
            yield None if siblings[fate, parent] >= _MANY else parent
            yield from () if is_set else first.values

    return _connected(groups, keys)


def _on_siblings(
    groups: list[list[Tally]], siblings: dict[str, tuple[int, ...]], tallies: Tallies
) -> list[list[Tally]]:
    """Join the groups that only ever strike among the same siblings."""

    def among(group: list[Tally]) -> frozenset[int]:
        return frozenset([number for tally in group for number in siblings.get(tally.id, ())])

    def alike(group: list[Tally]) -> Hashable:
        return among(group), group[0].place.kind, bool(group[0].place.attribute)

    def beyond_files(group: list[Tally]) -> bool:
        """Striking the same files is not enough: it strikes again in one, or spares one."""
        first = max(group, key=lambda tally: tally.count)
        files = len(first.rows)
        return first.count > files or tallies.files_writing[first.place.parent] > files

    sizes = Counter(map(alike, groups))
    # When siblings of one name come or go, a change in the others is the same event. That they
    # lose or gain an attribute is not.
    restructured = {
        (among(group), place.tag)
        for group in groups
        if not (place := group[0].place).attribute
        and (place.kind.balance or place.kind is RENAME)
        and beyond_files(group)
    }

    def keys(group: list[Tally]) -> Iterator[Hashable]:
        if not all(tally.id in siblings for tally in group):
            return
        tag, size = group[0].place.tag, sizes[alike(group)]
        repeats = any(len(tally.rows) > 1 or tally.count >= _SEVERAL for tally in group)
        if tag != unkeyed(tag):
            # A key is there to tell siblings apart, so it takes many of them to undo that.
            if size >= _MANY:
                yield alike(group), unkeyed(tag)
        elif repeats and (beyond_files(group) or size >= _SEVERAL):
            yield alike(group)
        comes_or_goes = group[0].place.attribute and group[0].place.kind.balance
        if repeats and not comes_or_goes and (key := (among(group), tag)) in restructured:
            yield key

    return _connected(groups, keys)


def _refiled(groups: list[list[Tally]]) -> list[list[Tally]]:
    """Join the members that the same archives lose from one folder and gain in one other."""
    members = [tally for group in groups for tally in group if tally.place.parent == ARCHIVE]
    folders: dict[str, Hashable] = {}  # by cause id: where it was, and where it is

    def steps(tally: Tally) -> list[str]:
        return tally.place.tag.split("__")[::-1]

    for namesakes in _grouped(members, lambda tally: (steps(tally)[0], *tally.rows)):
        sides = {tally.place.kind: steps(tally) for tally in namesakes}
        if len(namesakes) == len(sides) and sides.keys() == {DROP, ADD}:
            kept = len(commonprefix([sides[DROP], sides[ADD]]))  # noqa: RUF071
            move = tuple(sides[DROP][kept:]), tuple(sides[ADD][kept:])
            folders |= {tally.id: move for tally in namesakes}
    return _connected(groups, lambda group: [folders[t.id] for t in group if t.id in folders])


def _prefix(name: str) -> str:
    return name.removesuffix(local(name))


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
