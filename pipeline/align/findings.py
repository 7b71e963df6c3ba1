"""The facts of a pair: its occurrences, counted into a bounded number of findings."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from pipeline.align.alignment import Alignment
from pipeline.align.difference import Change, Difference, Trail, Values
from pipeline.align.divergence import first_divergence
from pipeline.align.examples import Examples
from pipeline.align.markup import (
    FOLD,
    Folds,
    attributes,
    find_names,
    is_blank,
    is_note,
    plain,
    tag_of,
    unmarked,
)
from pipeline.inputs.document import with_entities
from pipeline.model.facts import (
    EMPTY,
    MAX_MEMBER,
    MAX_SAMPLES,
    MAX_WORDS,
    NAMESPACE,
    RESHAPED,
    Finding,
    PairFacts,
    Sieve,
    member_key,
)
from pipeline.model.kinds import DROP, RENAME, VALUE
from pipeline.model.numbers import share

_Member = tuple[str, str]  # an element, and the key of a value or a child of it
_Route = tuple[str, ...]


def facts_of(alignment: Alignment, sieve: Sieve | None) -> PairFacts:
    """All that the cache holds of two aligned documents."""
    tally = _Tally(alignment.difference)
    subtrees = _Subtrees(alignment.folds)
    groups = [
        group for struck in tally.by_cause.values() for group in _groups(struck, subtrees, sieve)
    ]
    groups.sort(key=lambda group: group.first.rank)
    firsts = [(group.first.change, tally.trails[group.first.difference]) for group in groups]
    examples = Examples(alignment).of(firsts) if groups else []

    balance: Counter[str] = Counter()
    findings = []
    for group, example in zip(groups, examples, strict=True):
        change = group.first.change
        finding = Finding(
            id=change.cause,
            count=group.count,
            elements=dict(sorted(group.elements.items())),
            example=example,
            harm=change.harm or change.kind.harm,
            manner=group.alike.manner,
            values=group.alike.values,
            shares=(min(group.shares), max(group.shares)) if group.shares else None,
            holds=list(group.alike.holds),
            lost=sorted(group.alike.lost),
        )
        if group.alike.sifted is not None:
            finding["sifted"] = group.alike.sifted
        findings.append(finding)
        for tag, count in group.elements.items():
            balance[tag] += change.kind.balance * count
    balance.update(tally.renamed)
    return PairFacts(
        missing={tag: -count for tag, count in sorted(balance.items()) if count < 0},
        added={tag: count for tag, count in sorted(balance.items()) if count > 0},
        divergence=first_divergence(alignment) if findings else None,
        findings=findings,
        routes=tally.routes,
        on_one_element=sorted(map(sorted, tally.on_one_element)),
        among_siblings=sorted(map(sorted, tally.among_siblings)),
        names=_names(alignment, tally.respelled),
    )


def values_of(change: Change) -> Values:
    """A change's values, as findings and occurrences give them."""
    old, new = change.values or (change.old, change.new)
    return old and with_entities(old), new and with_entities(new)


class _Struck(NamedTuple):
    """A change, with how often it occurs."""

    change: Change
    difference: Difference
    times: int
    rank: int  # in the order of first occurrence


class _Tally:
    """How often each difference occurs, on which routes, and with which others."""

    def __init__(self, top: Difference) -> None:
        self.trails: dict[Difference, Trail] = {top: None}  # the first to each, in that order
        self.on_one_element: set[frozenset[str]] = set()
        self.among_siblings: set[frozenset[str]] = set()
        self.by_cause: dict[str, list[_Struck]] = {}
        self.routes: dict[str, dict[str, int]] = {}
        self.renamed: Counter[str] = Counter()  # what renames do to the count of each tag
        self.respelled: dict[str, str] = {}  # names in another namespace, to the expected ones
        self._by_route: dict[_Route, list[Difference]] = {}
        self._walk(top, (), None)
        self._count()

    def _walk(
        self, difference: Difference, route: _Route, trail: Trail, first: bool = True
    ) -> None:
        if difference.tag not in route:
            route = (*route, difference.tag)
        met = self._by_route.setdefault(route, [])
        trails = self.trails
        for step in difference.steps:
            inner = step[2]
            met.append(inner)
            if first and inner not in trails:
                below = trails[inner] = (trail, step)
                if inner.steps:
                    self._walk(inner, _through(route, inner), below)
            elif inner.steps:
                self._walk(inner, _through(route, inner), None, first=False)
        if first:
            causes = [change[0] for step in difference.steps for change in step[2].changes]
            if causes:
                self.among_siblings.add(frozenset(causes))

    def _count(self) -> None:
        times: dict[Difference, int] = {}
        for route, met in self._by_route.items():
            paths: dict[str, str] = {}  # by parent, which differs only inside a wrapper
            for difference, count in Counter(met).items():
                times[difference] = times.get(difference, 0) + count
                path = paths.get(difference.parent)
                if path is None:
                    path = unmarked("/".join(_through(route, difference)[1:]))
                    paths[difference.parent] = path
                for change in difference.changes:
                    routes = self.routes.get(change[0]) or self.routes.setdefault(change[0], {})
                    routes[path] = routes.get(path, 0) + count
        rank = 0
        for difference in self.trails:
            changes = difference.changes
            if not changes:
                continue
            count = times.get(difference, 1)
            self.on_one_element.add(frozenset([change[0] for change in changes]))
            for change in changes:
                rank += 1
                struck = self.by_cause.get(change[0]) or self.by_cause.setdefault(change[0], [])
                struck.append(tuple.__new__(_Struck, (change, difference, count, rank)))
                if change[1] is RENAME:
                    self._rename(change, difference, count)

    def _rename(self, change: Change, difference: Difference, count: int) -> None:
        old, new = tag_of(difference.tag), tag_of(change.to or "")
        if change.manner == RESHAPED:
            self.renamed[new if change.attribute else old] += count if change.attribute else -count
        elif change.manner == NAMESPACE and not change.attribute:
            self.respelled[new] = old
        elif not change.attribute:
            self.renamed.update({old: -count, new: count})


def _through(route: _Route, difference: Difference) -> _Route:
    """The route to a child, whose own parent may be a wrapper that is gone."""
    return route if difference.parent in route else (*route, difference.parent)


class _Subtree(NamedTuple):
    """What a dropped or added element holds."""

    elements: dict[str, int]  # itself too
    holds: tuple[str, ...]
    members: frozenset[_Member]  # each element below it, as a member of its parent
    text: str
    is_empty: bool


class _Subtrees:
    """What the dropped and added elements of one pair hold, worked out once for each content."""

    def __init__(self, folds: Folds) -> None:
        self._folds = folds
        self._known: dict[str, _Subtree] = {}

    def of(self, difference: Difference) -> _Subtree:
        """What an element holds, leaving its own attributes aside."""
        rest = difference.alone.partition(">")[2]
        known = self._known.get(rest or difference.tag)
        if known is None:
            known = self._known[rest or difference.tag] = self._inside(difference.tag, rest)
        return known

    def _inside(self, name: str, rest: str) -> _Subtree:
        tag = tag_of(name)
        top = self._folds.content(rest)
        tags = [] if is_note(tag) else [tag]
        holds, edges = set(), set()
        is_empty = True
        pending = [(tag, "", 0, top)]
        for parent, path, depth, (texts, children, names, notes) in pending:
            is_empty = is_empty and not notes and is_blank("".join(texts))
            for child, child_name in zip(children, names, strict=True):
                child_tag = tag_of(child_name)
                tags.append(child_tag)
                edges.add((parent, child_tag))
                if depth < 2:
                    holds.add(path + unmarked(child_name))
                start_tag, _, inner = child.partition(">")
                is_empty = is_empty and " " not in start_tag
                if inner.count("<") > 1 or FOLD in inner or (is_empty and inner):
                    below = f"{unmarked(child_name)}/"
                    pending.append((child_tag, below, depth + 1, self._folds.content(inner)))
        members = frozenset([each for edge in edges if (each := _member(*edge))])
        text = plain("".join(top[0])).strip()
        return _Subtree(Counter(tags), tuple(sorted(holds)), members, text, is_empty)


class _Alike(NamedTuple):
    """What all the occurrences in one finding share."""

    harm: str | None
    manner: str
    values: Values | None
    has_shares: bool
    sifted: bool | None
    holds: tuple[str, ...]
    lost: frozenset[_Member]


class _Group:
    """The occurrences of one finding."""

    def __init__(self, first: _Struck, alike: _Alike) -> None:
        self.first = first
        self.alike = alike
        self.count = 0
        self.shares: list[float] = []
        self.elements: dict[str, int] = {}


_NOTHING: frozenset[_Member] = frozenset()


def _groups(struck: list[_Struck], subtrees: _Subtrees, sieve: Sieve | None) -> Iterable[_Group]:
    """The findings of one cause."""
    cause, kind, attribute = struck[0].change[:3]
    tag = tag_of(struck[0].difference.tag)
    all_values = [values_of(each[0]) for each in struck]
    listed = _listed(all_values)
    is_whole = kind.takes_subtree and not attribute
    losses = _own_losses(struck, subtrees) if is_whole and kind is DROP else None
    groups: dict[tuple[object, ...], _Group] = {}
    for position, (each, values) in enumerate(zip(struck, all_values, strict=True)):
        change, difference, times, _ = each
        old, new = values
        manner, holds, lost, elements = change.manner, (), _NOTHING, None
        is_listed = values in listed
        if is_whole:
            elements, holds, members, _, is_empty = subtrees.of(difference)
            if is_empty and " " not in difference.alone.partition(">")[0]:
                manner = EMPTY
            if losses:
                lost = members | losses[position]
        elif kind.takes_subtree and not (old or new):
            manner = EMPTY
        elif kind.balance and not attribute:
            elements = {tag: 1}
        elif is_listed and old and kind in (DROP, VALUE) and (member := _member(tag, old)):
            lost = frozenset([member])
        part = share(old, new) if old and new else None
        sifted = sieve(cause, old, new) if sieve and not is_listed else None
        key = (
            change.harm,
            manner,
            values if is_listed else None,
            part is not None,
            sifted,
            holds,
            lost,
        )
        group = groups.get(key) or groups.setdefault(key, _Group(each, _Alike(*key)))
        group.count += times
        if part is not None:
            group.shares.append(part)
        if elements:
            for name, count in elements.items():
                group.elements[name] = group.elements.get(name, 0) + count * times
    return groups.values()


def _listed(all_values: Iterable[Values]) -> set[Values]:
    """The values that a cause lists: all its words if they are as few as an enum's, and samples."""
    words: list[Values] = []
    numbers: list[Values] = []
    for values in dict.fromkeys(all_values):
        old, new = values[0] or "", values[1] or ""
        if len(old) <= MAX_MEMBER and len(new) <= MAX_MEMBER:
            is_number = (old or new).lstrip("+-.")[:1].isdigit() and not (old or new)[-1].isalpha()
            (numbers if is_number else words).append(values)
            if len(words) + len(numbers) > MAX_WORDS * MAX_SAMPLES:
                break
    enum = words if len(words) <= MAX_WORDS else words[:MAX_SAMPLES]
    return {(None, None), ("", None), (None, ""), *enum, *numbers[:MAX_SAMPLES]}


def _own_losses(struck: list[_Struck], subtrees: _Subtrees) -> list[frozenset[_Member]]:
    """For each dropped element: itself, and those of its own values that could be an enum's."""
    parent, tag = tag_of(struck[0].difference.parent), tag_of(struck[0].difference.tag)
    own = [
        attributes(each.difference.alone.partition(">")[0])
        | {"": subtrees.of(each.difference).text}
        for each in struck
    ]
    slots: dict[str, list[Values]] = {}
    for values in own:
        for slot, value in values.items():
            slots.setdefault(slot, []).append((value, None))
    members = {
        (slot, value): _member(tag, plain(value) if slot else value)
        for slot, values in slots.items()
        for value, _ in _listed(values)
        if value
    }
    itself = _member(parent, tag)
    return [frozenset(filter(None, [itself, *map(members.get, values.items())])) for values in own]


@lru_cache(maxsize=1 << 14)
def _member(element: str, spelling: str) -> _Member | None:
    key = member_key(with_entities(spelling))
    return (element, key) if key else None


def _names(alignment: Alignment, respelled: dict[str, str]) -> list[str]:
    """The names of the elements in the actual document."""
    _, tall, short = alignment.actual.folded
    names = {name for name, _ in tall}.union(find_names("".join(set(short))))
    tags = {tag_of(name) for name in names if not is_note(name)}
    return sorted({respelled.get(tag, tag) for tag in tags})
