"""Pairing siblings by name: in order first, then out of order where that explains something away.

A pairing is optimal when no trait is both lost and gained under it, for then every pairing must
lose and gain as much. So only the *suspects* are searched: the siblings that lose what another
gains, or gain what another loses.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from pipeline.align.assignment import assign
from pipeline.align.difference import NOWHERE, SAME, Difference, make
from pipeline.align.markup import attributes_of
from pipeline.align.ordered import by_name, pair_in_order
from pipeline.align.siblings import (
    WIDE,
    Match,
    Shape,
    Siblings,
    Span,
    crosses,
    shape_of,
    twins,
    unpaired,
)
from pipeline.align.traits import Traits
from pipeline.model.causes import place_of
from pipeline.model.kinds import VALUE

Differing = list[tuple[int, int, Difference]]  # matches, each with what differs in it

_EXPECTED = itemgetter(0)
_REPAIRINGS = 4
_SAMPLE = 32
_EXACT_MATCHES = 64 * 64
_SMALL_GROUP = 4  # so few that searching them all costs less than being sure of the suspects
_LARGE_TAGS = 64
_TAGS_PER_GAIN = 8


class Pairing(NamedTuple):
    """Who is whose partner among some siblings. Its lists may be shared: never change them."""

    matches: list[Match]  # sorted
    differing: Differing
    left_over: Span
    crossed: bool  # whether the matches are out of order


def pair_up(siblings: Siblings) -> Pairing:
    """Pair as many siblings of each name as the counts allow."""
    shape = shape_of(siblings.expected_names, siblings.actual_names)
    if shape.groups:
        matches, found = _searched(siblings, shape)
        if matches is not shape.matches:
            return pairing_of(siblings, matches, found)
    else:
        found = differing(siblings, shape.matches)
    return make(Pairing, (shape.matches, found, shape.unpaired, shape.crossed))


def pairing_of(siblings: Siblings, matches: list[Match], found: Differing) -> Pairing:
    """The pairing that some sorted matches make."""
    return Pairing(matches, found, unpaired(siblings.everyone, matches), crosses(matches))


def _searched(siblings: Siblings, shape: Shape) -> tuple[list[Match], Differing]:
    siblings.hurried = not siblings.comparer.spend(len(siblings.expected) + len(siblings.actual))
    in_order = shape.matches
    if shape.gaps:
        in_order = in_order.copy()
        for gap in shape.gaps:
            in_order += pair_in_order(siblings, gap)
        in_order.sort()
    if siblings.hurried or (len(in_order) > WIDE and _looks_shuffled(siblings, in_order)):
        siblings.hurried = True
        matches = _repaired(siblings, in_order, shape.groups)
        matches = _justified(siblings, shape.groups, in_order, matches)
        return matches, differing(siblings, matches)

    found = differing(siblings, in_order)
    # Only a paired sibling that differs can gain by another partner.
    if shape.grouped.isdisjoint(map(_EXPECTED, found)):
        return in_order, found
    matches, current = in_order, found
    searched: list[Span] = []
    for _ in range(_REPAIRINGS):
        spans = _suspects(siblings, shape.groups, matches, current)
        spans = [span for span in spans if span not in searched]
        if not spans or (better := _repaired(siblings, matches, spans)) is matches:
            break
        searched += spans
        matches, current = better, differing(siblings, better)
    justified = _justified(siblings, shape.groups, in_order, matches)
    return justified, current if justified is matches else differing(siblings, justified)


def differing(siblings: Siblings, matches: list[Match]) -> Differing:
    """Compare the partners in full."""
    before, after, names = siblings.expected, siblings.actual, siblings.expected_names
    compare, parent, parents = siblings.comparer.compare, siblings.parent, siblings.parents
    found = []
    for i, j in matches:
        if before[i] != after[j]:
            difference = compare(parents[i] if parents else parent, names[i], before[i], after[j])
            if difference is not SAME:
                found.append((i, j, difference))
    return found


def _looks_shuffled(siblings: Siblings, matches: list[Match]) -> bool:
    """Whether comparing these would be wasted: most of a sample loses a value found elsewhere."""
    sample = [step[2] for step in differing(siblings, matches[:: len(matches) // _SAMPLE])]
    lost = [value for each in sample if (value := _unexplained(each))]
    if 2 * len(lost) <= _SAMPLE:
        return False
    actual = "".join(siblings.actual)
    found = [f'"{value}"' in actual or f">{value}<" in actual for value in lost[:_SMALL_GROUP]]
    return 2 * sum(found) >= len(found)


def _unexplained(difference: Difference) -> str | None:
    """The first value that changed in no known manner."""
    pending = [difference]
    for each in pending:
        for change in each.changes:
            if change.kind is VALUE and change.old and not change.manner:
                return change.old
        pending += [step[2] for step in each.steps]
    return None


def _justified(
    siblings: Siblings, groups: list[Span], in_order: list[Match], matches: list[Match]
) -> list[Match]:
    """Namesakes stay out of order only if that removes a cause id that keeping order needs."""
    if matches is in_order:
        return matches
    first, partners = dict(in_order), dict(matches)
    undone = False
    for left, _ in groups:
        crossing = [(i, partners[i]) for i in left if i in partners]
        if not crosses(crossing):
            continue
        needed = frozenset[str]().union(*_causes(siblings, crossing))
        seconds = sorted([j for _, j in crossing])
        rivals = [[(i, first[i]) for i in left if i in first]]
        straightened = [(i, j) for (i, _), j in zip(crossing, seconds, strict=True)]
        if straightened not in rivals:
            rivals.append(straightened)
        rivals = [each for each in rivals if _needs_no_more(_causes(siblings, each), needed)]
        if rivals:
            for i, _ in crossing:
                del partners[i]
            if len(rivals) > 1:
                siblings.weigh(([i for i, _ in chain(*rivals)], [j for _, j in chain(*rivals)]))
                rivals.sort(key=siblings.nodes)
            partners.update(rivals[0])
            undone = True
    return sorted(partners.items()) if undone else matches


def _needs_no_more(in_order: Iterable[frozenset[str]], crossing: frozenset[str]) -> bool:
    """Whether a shuffle removes none of the cause ids that keeping order needs.

    One kind of element that is dropped from a sibling and added to another has moved. To explain
    that away by changing a value is no gain.
    """
    needed: set[str] = set()
    for causes in in_order:
        if not all(place_of(each).kind.takes_subtree for each in causes - crossing):
            return False
        needed |= causes
    removed = [place_of(each)[1:] for each in needed - crossing]
    is_move = len(removed) == 2 and removed[0] == removed[1]
    return not removed or (is_move and VALUE in [place_of(each).kind for each in crossing - needed])


def _causes(siblings: Siblings, matches: list[Match]) -> Iterable[frozenset[str]]:
    """The cause ids of each match, as they are asked for."""
    comparer = siblings.comparer
    if comparer.spend(0) or not siblings.hurried or len(matches) > WIDE:
        return (comparer.causes(siblings.difference(i, j)) for i, j in matches)
    # With no effort to spare, the places of the differing traits stand for the ids.
    siblings.weigh(([i for i, _ in matches], [j for _, j in matches]))
    before, after = siblings.expected_traits, siblings.actual_traits
    return (
        frozenset([f"{VALUE.name}:{_place(trait)}" for trait in traits])
        for traits in (set(before[i]) ^ set(after[j]) for i, j in matches)
    )


def _place(trait: object) -> str:
    return str(trait[0] if isinstance(trait, tuple) else trait).partition("=")[0]


def _repaired(siblings: Siblings, matches: list[Match], spans: list[Span]) -> list[Match]:
    """The matches, with each span paired anew where that leaves strictly fewer differing nodes."""
    partners = dict(matches)
    changed = False
    for span in spans:
        siblings.weigh(span)
        siblings.see_through_names(span)
        current = [(i, partners[i]) for i in span[0] if i in partners]
        best = sorted(_cheapest(siblings, span))
        if best != current and siblings.nodes(best) < siblings.nodes(current):
            for i, _ in current:
                del partners[i]
            partners.update(best)
            changed = True
    return sorted(partners.items()) if changed else matches


def _suspects(
    siblings: Siblings, groups: list[Span], matches: list[Match], found: Differing
) -> list[Span]:
    """For each name, the siblings that another pairing might better."""
    names = siblings.expected_names
    of_name: dict[str, Differing] = {}
    for step in found:
        of_name.setdefault(names[step[0]], []).append(step)
    left_over: dict[str, Span] = {}
    spans = []
    for group in groups:
        name = names[group[0][0]]
        is_even = len(group[0]) == len(group[1])
        if len(of_name.get(name, ())) <= is_even:
            continue
        if not (is_even or left_over):
            left_over = by_name(siblings, unpaired(siblings.everyone, matches))
        suspects = _in_conflict(siblings, group, of_name[name], left_over.get(name, ([], [])))
        if len(suspects) > 1:
            left, right = (sorted(set(side) - {NOWHERE}) for side in zip(*suspects, strict=True))
            spans.append((left, right))
    return spans


def _in_conflict(siblings: Siblings, group: Span, steps: Differing, left_over: Span) -> list[Match]:
    """The matches and leftovers of one name that lose a trait which another gains, or gain one."""
    table, name = siblings.comparer.table, siblings.expected_names[group[0][0]]
    dropped, added = left_over
    gains = {(i, j): each.gained or table.gained(each) for i, j, each in steps}
    if not (added or any(gains.values())):
        return []
    allowances = _identified(siblings, group, steps)
    if allowances:
        gains = {match: own for match, own in gains.items() if len(own) >= allowances.get(match, 0)}
        steps = [step for step in steps if step[:2] in gains]
    gains.update({(NOWHERE, j): table.traits(name, siblings.actual[j]) for j in added})
    gained: set[str] = set().union(*gains.values())
    if not gained or len(gains) + len(dropped) < 2:
        return []
    losses = {(i, j): each.lost or table.lost(each) for i, j, each in steps}
    losses.update({(i, NOWHERE): table.traits(name, siblings.expected[i]) for i in dropped})
    siblings.comparer.spend((len(gained) + sum(map(len, losses.values()))) // 2)
    conflicts = gained.intersection(chain.from_iterable(losses.values()))
    if not conflicts or not (any(left_over) or _may_remove_a_cause(losses, gained, conflicts)):
        return []
    places = gains | losses
    return [
        match
        for match in places
        if (
            len(places) <= _SMALL_GROUP
            or not conflicts.isdisjoint(chain(losses.get(match, ()), gains.get(match, ())))
        )
        and (
            match not in allowances
            or sum(map(conflicts.__contains__, gains[match])) >= allowances[match]
        )
    ]


def _may_remove_a_cause(losses: dict[Match, Traits], gained: set[str], conflicts: set[str]) -> bool:
    """Whether, at some place, every value that is lost is also gained, and the reverse."""
    unsettled = gained.union(*losses.values()) - conflicts
    places = {trait.partition("=")[0] for trait in unsettled}
    return any("=" not in trait or trait.partition("=")[0] not in places for trait in conflicts)


def _identified(siblings: Siblings, group: Span, steps: Differing) -> dict[Match, float]:
    """The large partners that share an attribute which no sibling has.

    They stay together unless they gain, from others, as many traits as each is given here.
    """
    size, expected = siblings.comparer.folds.size, siblings.expected
    sizes = {(i, j): tags for i, j, _ in steps if (tags := size(expected[i])) >= _LARGE_TAGS}
    if not sizes:
        return {}
    before = {i: attributes_of(expected[i]) for i in group[0]}
    holders = Counter(chain.from_iterable(before.values()))
    rare = {item: i for i, items in before.items() for item in items if holders[item] == 1}
    return {
        (i, j): tags / _TAGS_PER_GAIN
        for (i, j), tags in sizes.items()
        if i in map(rare.get, attributes_of(siblings.actual[j]))
    }


def _cheapest(siblings: Siblings, span: Span) -> list[Match]:
    """The best pairing of these siblings in any order. They have been weighed."""
    matches: list[Match] = []
    finders: list[Callable[[Span], list[Match]]] = [
        lambda rest: twins(siblings.by_markup(rest)),
        lambda rest: twins(siblings.by_traits(rest)),
        siblings.nearest,
        lambda rest: twins(siblings.by_traits(rest, conserved=True)),
    ]
    for find in finders:
        if len(span[0]) * len(span[1]) <= _EXACT_MATCHES:
            break
        found = find(span)
        matches += found
        span = unpaired(span, found)
    left, right = span
    if not 1 < len(left) * len(right) <= _EXACT_MATCHES:
        return matches + list(zip(left, right, strict=False))

    def solve() -> list[Match]:
        scores = [[siblings.score(i, j) for j in right] for i in left]
        return [(left[x], right[y]) for x, y in assign(scores)]

    return matches + siblings.best(solve)
