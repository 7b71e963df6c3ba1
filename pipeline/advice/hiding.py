"""A cause cannot show inside what was dropped, or in a file that was never compared.

So a fix may uncover causes, which is progress. This says how far that excuse can reach.
"""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from pipeline.model.causes import ARCHIVE, HARNESS_ONLY, place_of, unkeyed
from pipeline.model.facts import Example
from pipeline.model.kinds import DROP, REORDER

_DIGITS = re.compile("[0-9]+")
_CHILD = re.compile("<([^<>]+)/>")  # in the example of a reorder


class Sighting(NamedTuple):
    """Some occurrences of one cause in one file."""

    id: str
    times: int
    elements: Counter[str]
    routes: Counter[str]  # as in PairFacts
    first: Example


def hides_everything(cause_id: str) -> bool:
    """Whether this cause means that a document was not compared."""
    return not place_of(cause_id).compared and cause_id != HARNESS_ONLY


def _sites_within(cause_id: str, drop_id: str, elements: Mapping[str, int]) -> int:
    """At most how many of a cause's sites lie among the elements of another cause's drops."""
    place, drop = place_of(unkeyed(cause_id)), place_of(unkeyed(drop_id))
    if cause_id == drop_id or not (place.compared and drop.drops_subtree):
        return 0
    is_top = (place.parent, place.tag) == (drop.parent, drop.tag)
    if not (is_top or elements.get(place.parent, 0) > 0):
        return 0
    # Comments are in no count of elements.
    return max(0, elements.get(place.parent if place.site[:1] in "#?" else place.site, 0))


def could_hide(mended: list[Sighting], shown: Sighting) -> bool:
    """Whether all these newly shown occurrences could have lain behind those that were mended.

    `shown.first` counts only if it is one of them, so a caller that cannot tell clears its path.
    """
    if place_of(shown.id).kind is REORDER and _is_only_the_restored_that_moved(mended, shown):
        return True
    room = 0
    covered: set[str] = set()
    for each in mended:
        if _is_at_the_same_place(each, shown):
            room += each.times
            covered.update(each.routes)
        elif _is_in_lost_member(each, shown):
            return True
        elif sites := _sites_within(shown.id, each.id, each.elements):
            covered.update(route for route in shown.routes if _passes_through(route, shown, each))
            if place_of(shown.id).kind.is_new and "[" not in (each.first["path"] or "["):
                sites = shown.times  # no namesake survived, and a parent may gain many children
            room += sites
    holders = [each for each in mended if _may_hold_the_first(each, shown)]
    return room >= shown.times and covered.issuperset(shown.routes) and bool(holders)


def routes_of(routes: Mapping[str, int], times: int, first: Example) -> Counter[str]:
    """A cause's routes. A report of format 1 has none, so its example speaks for all."""
    above = unkeyed(first["path"] or "").split("/")[1:-1]
    return Counter(routes or {"/".join(dict.fromkeys(above)): times})


def _is_at_the_same_place(mended: Sighting, shown: Sighting) -> bool:
    """What was lost is now there but changed, or what was changed is now only spelled otherwise."""
    old, new = place_of(mended.id), place_of(shown.id)
    if (old.parent, old.tag, old.attribute) != (new.parent, new.tag, new.attribute):
        return False
    lost_alone = old.kind is DROP and not mended.elements  # an attribute, a comment or a member
    return new.kind.milder_than == old.kind.name or (lost_alone and not new.kind.is_new)


def _is_only_the_restored_that_moved(mended: list[Sighting], reorder: Sighting) -> bool:
    """What was lost is back, though not in its place among its siblings."""
    parent = unkeyed(place_of(reorder.id).tag)
    places = [(place_of(unkeyed(each.id)), each.times) for each in mended]
    drops = [(at.tag, times) for at, times in places if at.drops_subtree and at.parent == parent]
    restored = {tag for tag, _ in drops}
    before, after = (
        [name for name in _CHILD.findall(unkeyed(side or "")) if name not in restored]
        for side in (reorder.first["expected"], reorder.first["actual"])
    )
    shared = min(len(before), len(after))  # a long example is cut
    return sum(times for _, times in drops) >= reorder.times and before[:shared] == after[:shared]


def _is_in_lost_member(mended: Sighting, shown: Sighting) -> bool:
    """The cause is all in one kind of document, and that is a member which an archive had lost."""
    lost, own = (_DIGITS.sub("#", each.first.get("member", "")) for each in (mended, shown))
    place = place_of(mended.id)
    whole = place.kind is DROP and place.parent == ARCHIVE
    roots = {route.partition("/")[0] for route in shown.routes}
    return whole and lost == own and bool(shown.first["path"]) and len(roots) == 1


def _passes_through(route: str, shown: Sighting, drop: Sighting) -> bool:
    names = {*unkeyed(route).split("/"), "", unkeyed(place_of(shown.id).site)}
    place = place_of(unkeyed(drop.id))
    return {place.parent, place.tag} <= names


def _may_hold_the_first(mended: Sighting, shown: Sighting) -> bool:
    """Where only one was mended, it is known by its path. None lay before the first of several."""
    path, lost_path = shown.first["path"], mended.first["path"]
    if not (path and lost_path):
        return True
    member, lost_from = (each.first.get("member", "") for each in (shown, mended))
    if member != lost_from:
        return mended.times > 1 and member > lost_from  # members are compared in this order
    if place_of(shown.id).kind.is_new and not place_of(shown.id).attribute:
        return True  # its path is in the actual document
    if mended.times == 1:
        return f"{path}/".startswith(f"{lost_path}/")
    return (shown.first["expected_line"] or 0) >= (mended.first["expected_line"] or 0)
