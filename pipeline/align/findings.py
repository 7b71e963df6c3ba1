"""The facts of a pair: its occurrences, counted into a bounded number of findings."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from pipeline.align.alignment import Alignment
from pipeline.align.difference import Change, Difference, Trail, Values
from pipeline.align.divergence import first_divergence
from pipeline.align.examples import Examples
from pipeline.align.markup import (
    DOCTYPE,
    DOCUMENT,
    FOLD,
    Folded,
    Folds,
    attributes,
    find_names,
    is_blank,
    is_note,
    name_of,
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

_DOCTYPE = name_of(DOCTYPE)
_Member = tuple[str, str]  # an element, and the key of a value or a child of it
_Outline = tuple[tuple[str, str, int], ...]
_Route = tuple[str, ...]


def facts_of(alignment: Alignment, sieve: Sieve | None) -> PairFacts:
    """All that the cache holds of two aligned documents."""
    names = _names(alignment.actual.folded)  # first, while there is memory to spare
    tally = _Tally(alignment.difference)
    subtrees = _Subtrees(alignment.folds)
    groups = [
        group for struck in tally.by_cause.values() for group in _groups(struck, subtrees, sieve)
    ]
    ranks = dict.fromkeys([group.difference for group in groups], 0)
    ranks = {each: rank for rank, each in enumerate(filter(ranks.__contains__, tally.trails))}
    groups.sort(key=lambda g: (ranks[g.difference], g.difference.changes.index(g.change)))
    firsts = [(group.change, tally.trails[group.difference]) for group in groups]
    examples = Examples(alignment).of(firsts) if groups else []

    balance: Counter[str] = Counter()
    findings = []
    for group, example in zip(groups, examples, strict=True):
        change, elements = group.change, group.elements()
        finding = Finding(
            id=change.cause,
            count=group.count,
            elements=elements,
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
        for tag, count in elements.items():
            balance[tag] += change.kind.balance * count
    balance.update(tally.renamed)
    return PairFacts(
        missing={tag: -count for tag, count in sorted(balance.items()) if count < 0},
        added={tag: count for tag, count in sorted(balance.items()) if count > 0},
        divergence=first_divergence(alignment) if findings else None,
        findings=findings,
        routes=dict(tally.routes),
        on_one_element=_sets(tally.on_one_element),
        among_siblings=_sets(tally.among_siblings),
        names=sorted({tally.respelled.get(name, name) for name in names}),
    )


def _sets(sets: Iterable[Iterable[str]]) -> list[list[str]]:
    return sorted(map(sorted, {frozenset(each) for each in sets if each}))


def values_of(change: Change) -> Values:
    """A change's values, as findings and occurrences give them."""
    old, new = change.values or (change.old, change.new)
    return old and with_entities(old), new and with_entities(new)


# A change, the difference that holds it, and how often that occurs. There may be millions.
_Struck = tuple[Change, Difference, int]


class _Tally:
    """How often each difference occurs, on which routes, and with which others."""

    def __init__(self, top: Difference) -> None:
        self.trails: dict[Difference, Trail] = {top: None}  # the first to each, in that order
        self.on_one_element: set[tuple[str, ...]] = set()
        self.among_siblings: set[frozenset[str]] = set()
        self.by_cause: dict[str, list[_Struck]] = defaultdict(list)
        self.routes: dict[str, dict[str, int]] = defaultdict(dict)
        self.renamed: Counter[str] = Counter()  # what renames do to the count of each tag
        self.respelled: dict[str, str] = {}  # names in another namespace, to the expected ones
        self._explore(top, None)
        times = self._count(top)
        for difference in self.trails:
            for change in difference.changes:
                self.by_cause[change[0]].append((change, difference, times[difference]))
                if change[1] is RENAME:
                    self._rename(change, difference, times[difference])

    def _explore(self, difference: Difference, trail: Trail) -> None:
        """Meet each distinct difference once, in the order of the expected document."""
        trails = self.trails
        together: list[str] = []
        for step in difference.steps:
            inner = step[2]
            for change in inner.changes:
                together.append(change[0])
            if inner not in trails:
                below = trails[inner] = (trail, step)
                inner.lost = inner.gained = None  # pairing is over, and they take as much room
                if inner.changes:
                    self.on_one_element.add(tuple(together[-len(inner.changes) :]))
                if inner.steps:
                    self._explore(inner, below)
        if together:
            self.among_siblings.add(frozenset(together))

    def _count(self, top: Difference) -> dict[Difference, int]:
        """Go down level by level. What is met many times on one route is entered once."""
        times: dict[Difference, int] = defaultdict(int)
        level: dict[_Route, dict[Difference, int]] = {(DOCUMENT,): {top: 1}}
        while level:
            following: dict[_Route, dict[Difference, int]] = {}
            for route, met in level.items():
                # By the names of a parent and a child: where the child's own children are counted.
                below: dict[tuple[str, str], dict[Difference, int]] = {}
                struck: dict[tuple[str, str], int] = defaultdict(int)  # by parent and cause
                for difference, count in met.items():
                    times[difference] += count
                    parent = difference.parent
                    for change in difference.changes:
                        struck[parent, change[0]] += count
                    if difference.steps:
                        inner = below.get(key := (parent, difference.tag))
                        if inner is None:
                            inner = following.setdefault(_through(route, *key), defaultdict(int))
                            below[key] = inner
                        for step in difference.steps:
                            inner[step[2]] += count
                for (parent, cause), count in struck.items():
                    path = unmarked("/".join(_through(route, parent)[1:]))
                    self.routes[cause][path] = self.routes[cause].get(path, 0) + count
            level = following
        return times

    def _rename(self, change: Change, difference: Difference, count: int) -> None:
        old, new = tag_of(difference.tag), tag_of(change.to or "")
        if change.manner == RESHAPED:
            self.renamed[new if change.attribute else old] += count if change.attribute else -count
        elif change.manner == NAMESPACE and not change.attribute:
            self.respelled[new] = old
        elif not change.attribute:
            self.renamed.update({old: -count, new: count})


def _through(route: _Route, *names: str) -> _Route:
    """A longer route. A child's parent is not on its route yet if it is a wrapper that is gone."""
    for name in names:
        route = route if name in route else (*route, name)
    return route


class _Subtree(NamedTuple):
    """What a dropped or added element holds."""

    tags: list[str]  # its own too
    holds: tuple[str, ...]
    members: frozenset[_Member]  # each element below it, as a member of its parent
    text: str
    is_empty: bool


class _Subtrees:
    """What the dropped and added elements of one pair hold, worked out once for each content."""

    def __init__(self, folds: Folds) -> None:
        self._folds = folds
        self._outlines: dict[_Outline, tuple[list[str], tuple[str, ...], frozenset[_Member]]] = {}
        self._known: dict[str, _Subtree] = {}

    def of(self, difference: Difference) -> _Subtree:
        """What an element holds, leaving its own attributes aside."""
        rest = difference.alone.partition(">")[2]
        known = self._known.get(rest or difference.tag)
        if known is None:
            known = self._known[rest or difference.tag] = self._inside(difference.tag, rest)
        return known

    def _inside(self, name: str, rest: str) -> _Subtree:
        top = self._folds.content(rest)
        outline = [(name, "", 0)]  # each element's name, its parent's and its depth
        is_empty = True
        pending = [(name, 1, top)]
        for parent, depth, (texts, children, names, notes) in pending:
            is_empty = is_empty and not notes and is_blank("".join(texts))
            for child, child_name in zip(children, names, strict=True):
                outline.append((child_name, parent, depth))
                is_empty = is_empty and " " not in child.partition(">")[0]
                if is_empty or child.count("<") > 2 or FOLD in child:
                    pending.append((child_name, depth + 1, self._folds.inside(child)))
        key = tuple(outline)
        names_in = self._outlines.get(key) or self._outlines.setdefault(key, _named_in(key))
        return _Subtree(*names_in, plain("".join(top[0])).strip(), is_empty)


def _named_in(outline: _Outline) -> tuple[list[str], tuple[str, ...], frozenset[_Member]]:
    distinct = set(outline[1:])
    holds = {name if depth == 1 else f"{up}/{name}" for name, up, depth in distinct if depth < 3}
    members = [_member(tag_of(parent), tag_of(name)) for name, parent, _ in distinct]
    tags = [tag_of(name) for name, _, _ in outline if not is_note(name)]
    return tags, tuple(sorted(map(unmarked, holds))), frozenset(filter(None, members))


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
        self.change, self.difference, _ = first
        self.alike = alike
        self.count = 0
        self.shares: list[float] = []
        self.subtrees: list[tuple[Iterable[str], int]] = []  # their tags, and how often each occurs

    def elements(self) -> dict[str, int]:
        total: dict[str, int] = defaultdict(int)
        for tags, times in self.subtrees:
            for tag in tags:
                total[tag] += times
        return dict(sorted(total.items()))


_NOTHING: frozenset[_Member] = frozenset()


def _groups(struck: list[_Struck], subtrees: _Subtrees, sieve: Sieve | None) -> Iterable[_Group]:
    """The findings of one cause."""
    first, difference, _ = struck[0]
    cause, kind, attribute = first[:3]
    tag = tag_of(difference.tag)
    all_values = [change.values or change[3:5] for change, _, _ in struck]
    listed = _listed(all_values)
    is_whole = kind.takes_subtree and not attribute
    is_one_sided = kind.takes_subtree and attribute
    is_wrapper = kind.balance and not kind.takes_subtree
    losses = _own_losses(struck, subtrees) if is_whole and kind is DROP else None
    groups: dict[tuple[object, ...], _Group] = {}
    holds: tuple[str, ...] = ()
    tags: Iterable[str] = (tag,) if is_wrapper else ()
    for position, (change, difference, times) in enumerate(struck):
        old, new = values = all_values[position]
        manner, lost, sifted, shown = change.manner, _NOTHING, None, None
        if values in listed:
            shown = values_of(change)
            if old and not is_whole and kind in (DROP, VALUE):
                lost = frozenset(filter(None, [_member(tag, old)]))
        elif sieve:
            sifted = sieve(cause, *values_of(change))
        if is_whole:
            tags, holds, members, _, is_empty = subtrees.of(difference)
            if is_empty and " " not in difference.alone.partition(">")[0] and tag != _DOCTYPE:
                manner = EMPTY
            if losses:
                lost = members | losses[position]
        elif is_one_sided and not (old or new):
            manner = EMPTY
        part = share(old, new) if old and new else None
        key = (change.harm, manner, shown, part is not None, sifted, holds, lost)
        group = groups.get(key) or groups.setdefault(key, _Group(struck[position], _Alike(*key)))
        group.count += times
        if part is not None:
            group.shares.append(part)
        if tags:
            group.subtrees.append((tags, times))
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
    differences = [difference for _, difference, _ in struck]
    parent, tag = tag_of(differences[0].parent), tag_of(differences[0].tag)
    heads = [(each.alone.partition(">")[0], subtrees.of(each).text) for each in differences]
    own = {head: [*attributes(head[0]).items(), ("", head[1])] for head in dict.fromkeys(heads)}
    slots: dict[str, list[Values]] = defaultdict(list)
    for slot, value in dict.fromkeys(chain.from_iterable(own.values())):
        slots[slot].append((value, None))
    members = {
        (slot, value): _member(tag, plain(value) if slot else value)
        for slot, values in slots.items()
        for value, _ in _listed(values)
        if value
    }
    itself = _member(parent, tag)
    losses = {
        head: frozenset(filter(None, [itself, *map(members.get, values)]))
        for head, values in own.items()
    }
    return [losses[head] for head in heads]


@lru_cache(maxsize=1 << 14)
def _member(element: str, spelling: str) -> _Member | None:
    key = member_key(with_entities(spelling))
    return (element, key) if key else None


def _names(document: Folded) -> set[str]:
    """The names of the elements in a document."""
    _, tall, short = document
    # Cut where an element with children ends, most of a real document is the same few pieces.
    pieces = set("".join(set(short)).split("></"))
    names = {name for name, _ in tall}.union(find_names(">".join(pieces)))
    return {tag_of(name) for name in names if not is_note(name)}
