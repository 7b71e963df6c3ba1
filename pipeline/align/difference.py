"""What the diff finds: changes, the tree of differences that holds them, and ways to walk it.

Equal pairs of elements share one Difference, so a Difference knows nothing of where it is. A
*trail* says that: the steps that lead down to it.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from pipeline.align.markup import unmarked
from pipeline.model.kinds import Harm, Kind

if TYPE_CHECKING:
    from pipeline.align.traits import Traits

Path = tuple[int, ...]  # at each level, a position among the child elements and then the notes


class Elsewhere(Path):
    """A path from the top of the document, rather than from a parent."""


NOWHERE = -1
# From a parent to a node: its position, or NOWHERE. Through a wrapper it takes a path.
Way = int | Path
Values = tuple[str | None, str | None]


class Change(NamedTuple):
    """One occurrence of a cause, at the element of the Difference that holds it."""

    cause: str
    kind: Kind
    attribute: str = ""
    old: str | None = None  # plain text
    new: str | None = None
    manner: str = ""
    to: str | None = None  # the new name of what was renamed
    # Where an attribute went: a way down from its element, or NOWHERE for the parent.
    target: Way | None = None
    harm: Harm | None = None  # where it is not the kind's
    order: tuple[Sequence[str], Sequence[str]] | None = None  # of a reorder: the surviving names
    values: Values | None = None  # as in `Finding.values`, where those are not `old` and `new`


make = tuple.__new__  # a NamedTuple from all its fields, at a third of the cost of calling it
UNSET = (None,) * 5  # the fields of a Change that follow `manner`


@lru_cache(maxsize=1 << 12)
def cause_id(kind: Kind, parent: str, tag: str, attribute: str = "") -> str:
    """The id of a cause, from names in markup."""
    place = f"{kind.name}:{parent}/{tag or '#document'}"
    return unmarked(f"{place}@{attribute}" if attribute else place)


class Difference:
    """All that differs between two elements, or an element that has no partner. Never changed."""

    __slots__ = ("alone", "changes", "gained", "lost", "parent", "steps", "tag")

    def __init__(
        self,
        parent: str,
        tag: str,
        changes: Sequence[Change],
        steps: Sequence["Step"] = (),
        alone: str = "",
    ) -> None:
        self.parent = parent
        self.tag = tag
        self.changes = changes  # to the element itself
        self.steps = steps  # to its children: in the expected order, then the added
        self.alone = alone  # the markup of an element that has no partner
        self.lost: Traits | None = None  # these two are worked out when pairing first asks
        self.gained: Traits | None = None


Step = tuple[Way, Way, Difference]  # the ways in the expected and in the actual document
SAME = Difference("", "", ())
Trail = tuple["Trail", Step] | None  # a chain, so that a step costs the same at any depth


def paths(trail: Trail) -> tuple[Path | None, Path | None]:
    """Where a trail ends in each document. The root is `(0,)`."""
    steps = []
    while trail:
        trail, step = trail
        steps.append(step)
    steps.reverse()
    return _followed([step[0] for step in steps]), _followed([step[1] for step in steps])


def _followed(ways: list[Way]) -> Path | None:
    path: list[int] = []
    for way in ways:
        if isinstance(way, Elsewhere):
            path = list(way)
        elif isinstance(way, tuple):
            path += way
        else:
            path.append(way)
    return None if NOWHERE in path[-1:] else tuple(path)


def trails(top: Difference, wanted: Callable[[Difference], bool]) -> Iterator[tuple[Trail, Step]]:
    """Every trail to a wanted difference, in the order of the expected document."""
    leading: dict[Difference, list[Step] | None] = {}
    _leads(top, wanted, leading)
    pending: list[tuple[Trail, Step]] = [(None, ((), (), top))]
    while pending:
        trail = pending.pop()
        difference = trail[1][2]
        if wanted(difference):
            yield trail
        pending += [(trail, step) for step in reversed(leading[difference] or ())]


def _leads(
    difference: Difference,
    wanted: Callable[[Difference], bool],
    leading: dict[Difference, list[Step] | None],
) -> list[Step] | None:
    """The steps that lead to something wanted. None if there are none, and it is not wanted."""
    steps = [
        step
        for step in difference.steps
        if (leading[inner] if (inner := step[2]) in leading else _leads(inner, wanted, leading))
        is not None
    ]
    known = leading[difference] = steps if steps or wanted(difference) else None
    return known
