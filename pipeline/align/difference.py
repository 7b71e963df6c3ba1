"""Occurrences, and the differences that are made of them.

Every node (element, attribute or text) has two *traits*: one for being there, one for what it is.
A dropped node loses both, an added one gains both, and a changed value loses one and gains one.
So the number of traits lost and gained is twice the number of differing nodes, and two elements
differ by at least as many traits as they do not share.
"""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from pipeline.align.rope import LONG, Rope, Strand
from pipeline.align.values import rough

Traits = Strand[str]


class Occurrence(NamedTuple):
    """One difference.

    `old` and `new` are the values, the markup of a dropped or added element, or for a reorder
    the first surviving child that is not the same on both sides.
    """

    kind: str
    parent: str
    tag: str
    attribute: str | None
    old: str | None
    new: str | None


class Difference(NamedTuple):
    """All that differs between two elements, or all of an element that has no partner."""

    found: Strand[Occurrence]  # its own occurrences first, then those of each step
    lost: Traits
    gained: Traits
    steps: Sequence["Step"] = ()
    own: int = 1  # how many of `found`


# A child's position in the expected and in the actual parent (NOWHERE if it has none).
Step = tuple[int, int, Difference]
NOWHERE = -1
SAME = Difference((), (), (), (), 0)
make = tuple.__new__  # a NamedTuple from its fields, at a third of the cost of calling it


def cost(difference: Difference) -> int:
    return len(difference.lost) + len(difference.gained)


def own_occurrences(difference: Difference) -> tuple[Occurrence, ...]:
    return tuple(islice(difference.found, difference.own))


def joined(own: list[Difference], steps: Sequence[Step]) -> Difference:
    """`own` are differences in the element itself; the last may bring steps of its own."""
    parts = own
    count = 0
    for part in own:
        count += part[4]
    if steps:
        parts = own + [step[2] for step in steps]
        if len(parts) == 1:
            return make(Difference, (*parts[0][:3], steps, 0))
    elif len(own) < 2:
        return own[0] if own else SAME
    else:
        steps = own[-1][3]
    found: list[Occurrence] = []
    lost: list[str] = []
    gained: list[str] = []
    for own_found, own_lost, own_gained, _, _ in parts:
        if len(own_lost) + len(own_gained) > LONG:
            ropes = [Rope([part[field] for part in parts]) for field in (0, 1, 2)]  # type: ignore[misc]
            return make(Difference, (*ropes, steps, count))
        found += own_found
        lost += own_lost
        gained += own_gained
    return make(Difference, (tuple(found), tuple(lost), tuple(gained), steps, count))


def value_change(
    parent: str, tag: str, attribute: str | None, old: str | None, new: str | None
) -> Difference:
    """A change in an attribute, or in an element's own text. None stands for an absent one."""
    slot = f"{tag}@{attribute}" if attribute else f"{tag}#"
    lost: Traits = () if old is None else (f"{slot}={rough(old)}",)
    gained: Traits = () if new is None else (f"{slot}={rough(new)}",)
    kind = "value"
    if not gained:
        kind, lost = "drop" if attribute else kind, (slot, *lost)
    elif not lost:
        kind, gained = "add" if attribute else kind, (slot, *gained)
    found = make(Occurrence, (kind, parent, tag, attribute, old, new))
    return make(Difference, ((found,), lost, gained, (), 1))


def reordering(parent: str, tag: str, old: str, new: str) -> Difference:
    order = (f"{tag}~",)
    return Difference((Occurrence("reorder", parent, tag, None, old, new),), order, order)
