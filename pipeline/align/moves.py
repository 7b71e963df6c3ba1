"""Elements that survive under another parent: a pass over all that was dropped and added."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from pipeline.align.differ import Differ, Workshop
from pipeline.align.difference import (
    Change,
    Difference,
    Elsewhere,
    Path,
    Step,
    Trail,
    cause_id,
    paths,
    trails,
)
from pipeline.align.markup import is_note, local_name
from pipeline.align.siblings import Match
from pipeline.align.start_tags import Drift
from pipeline.align.substance import Items, is_slight, mostly_the_same
from pipeline.model.kinds import MOVE

_NEAR = 4  # levels above an element at which a partner nearby is preferred to one anywhere


class _Loose(NamedTuple):
    """One element that is dropped or added."""

    trail: tuple[Trail, Step]
    difference: Difference
    parent: Path  # in the expected document
    substance: Items


_Move = tuple[_Loose, _Loose]  # the drop and the add


def with_moves(top: Difference, workshop: Workshop) -> Difference:
    """The difference between two documents, with each drop and add that is a move made one."""
    drift: Drift = frozenset().union(*[drift for _, drift in workshop.differs])
    named: Callable[[str], str] = local_name if drift else str
    found: dict[bool, dict[str, list[Difference]]] = {False: {}, True: {}}
    for each in workshop.alone.values():
        found[each.changes[0].kind.is_new].setdefault(named(each.tag), []).append(each)
    substance = workshop.substances.of
    wanted = set()
    for name in found[False].keys() & found[True].keys():
        sides = found[False][name], found[True][name]
        for ours, theirs in () if is_note(name) else (sides, sides[::-1]):
            items: set[str] = set().union(*[substance(each.alone) for each in theirs])
            wanted.update([each for each in ours if not items.isdisjoint(substance(each.alone))])
    if not wanted:
        return top

    loose: dict[str, list[_Loose]] = {}
    for trail in trails(top, wanted.__contains__):
        each = trail[1][2]
        parent = paths(trail[0])[0] or ()
        loose.setdefault(named(each.tag), []).append(
            _Loose(trail, each, parent, substance(each.alone))
        )
    moves = [
        (elements[i], elements[j]) for elements in loose.values() for i, j in _nearest(elements)
    ]
    moves = _believed(moves, loose, top)
    edits: list[tuple[tuple[Trail, Step], Step | None]] = []
    preserved = {each for (*_, preserve), each in workshop.alone.items() if preserve}
    for old, new in moves:
        differ = workshop.differ(old.difference in preserved, drift)
        edits += [(old.trail, _moved(old, new, differ)), (new.trail, None)]
    return _edited(edits) if edits else top


def _nearest(elements: list[_Loose]) -> list[Match]:
    """Match drops with adds, first those under the lowest common ancestor."""
    matches: list[Match] = []
    waiting = dict(enumerate(elements))
    levels = {len(each.parent) - up for each in elements for up in range(_NEAR)}
    for level in [*sorted([level for level in levels if level > 1], reverse=True), 0]:
        families: dict[Path, dict[bool, dict[int, Items]]] = {}
        for n, each in waiting.items():
            if not level or 0 <= len(each.parent) - level < _NEAR:
                family = families.setdefault(each.parent[:level], {False: {}, True: {}})
                family[each.difference.changes[0].kind.is_new][n] = each.substance
        for family in families.values():
            if family[False] and family[True]:
                for i, j in mostly_the_same(family[False], family[True], lambda *_: True):
                    matches.append((i, j))
                    del waiting[i], waiting[j]
    return matches


def _believed(moves: list[_Move], loose: dict[str, list[_Loose]], top: Difference) -> list[_Move]:
    """Content that is slight, or that is also lost or gained where nothing moved, may be shared by
    chance. It proves a move only if most that is lost and gained at those two places has moved.
    """
    moved = {id(each) for move in moves for each in move}
    common = {
        (each.difference.tag, each.substance)
        for elements in loose.values()
        for each in elements
        if id(each) not in moved
    }

    def is_doubted(move: _Move) -> bool:
        return any(
            is_slight(e.substance) or (e.difference.tag, e.substance) in common for e in move
        )

    def ids(move: _Move) -> tuple[str, ...]:
        return tuple([each.difference.changes[0].cause for each in move])

    doubted = {cause for move in moves if is_doubted(move) for cause in ids(move)}
    if not doubted:
        return moves
    found = trails(top, lambda each: bool(each.alone) and each.changes[0].cause in doubted)
    counts = Counter([trail[1][2].changes[0].cause for trail in found])
    matched = Counter(map(ids, moves))
    return [
        move
        for move in moves
        if not is_doubted(move) or all(2 * matched[ids(move)] > counts[each] for each in ids(move))
    ]


def _moved(old: _Loose, new: _Loose, differ: Differ) -> Step:
    before, after = old.difference, new.difference
    inner = differ.compare(before.parent, before.tag, before.alone, after.alone)
    cause = cause_id(MOVE, before.parent, before.tag)
    change = Change(cause, MOVE, values=(before.changes[0].old, after.changes[0].new))
    moved = Difference(before.parent, before.tag, (change, *inner.changes), inner.steps)
    return old.trail[1][0], Elsewhere(paths(new.trail)[1] or ()), moved


def _edited(edits: list[tuple[tuple[Trail, Step], Step | None]]) -> Difference:
    """A copy in which the last step of each trail is replaced, or left out.

    A difference may be shared by many places, so all that lie on those trails are copied. Trails
    that have a start in common share it, so its identity names that place.
    """
    replaced: dict[int, dict[int, Step | None]] = {}  # by a trail, and by a step from its end
    entered: dict[int, dict[int, tuple[Trail, Step]]] = {}
    for trail, step in edits:
        replaced.setdefault(id(trail[0]), {})[id(trail[1])] = step
        while trail[0] is not None:
            entered.setdefault(id(trail[0]), {})[id(trail[1])] = trail
            trail = trail[0]

    def copy(trail: tuple[Trail, Step]) -> Difference:
        original = trail[1][2]
        own, below = replaced.get(id(trail), {}), entered.get(id(trail), {})
        steps = [
            own[id(step)]
            if id(step) in own
            else (step[0], step[1], copy(below[id(step)]))
            if id(step) in below
            else step
            for step in original.steps
        ]
        kept = [step for step in steps if step and (step[2].changes or step[2].steps)]
        return Difference(original.parent, original.tag, original.changes, kept)

    return copy(trail)
