"""The sites of a cause: each element at which it could have struck, and whether it did.

An element inside a dropped subtree is no site, since nothing about it could be seen.
"""

from collections import Counter
from typing import NamedTuple

from pipeline.align.difference import NOWHERE, SAME, Difference, Occurrence, own_occurrences
from pipeline.align.markup import DOCUMENT, Folds
from pipeline.align.namespaces import shown
from pipeline.align.values import plain
from pipeline.causes import Place

Change = tuple[str | None, str | None]  # a value, from and to


class Family:
    """An element that has sites below it."""

    def __init__(self, name: str, element: str, folds: Folds, parent: "Family | None") -> None:
        self.name = name
        self.parent = parent
        self.start_tag, _, rest = element.partition(">")
        _, self.children, self.names = folds.content(rest)


class Site(NamedTuple):
    family: Family
    position: int
    number: int  # among the siblings of its name, from 1
    repeat: bool  # it equals one of those before it
    hit: bool


class SiteFinder:
    def __init__(self, place: Place, folds: Folds) -> None:
        self._place = place
        self._folds = folds
        self._gains_child = place.adds_subtree
        self._opening = f"<{place.site}"
        self.sites: list[Site] = []
        self.changes: Counter[Change] = Counter()

    def search(self, markup: str, difference: Difference) -> None:
        if self._place.site:
            self._search(Family(DOCUMENT, markup, self._folds, None), difference)

    def _search(self, family: Family, difference: Difference) -> None:
        place, folds, opening = self._place, self._folds, self._opening
        steps = {i: (j, inner) for i, j, inner in difference.steps}
        right_parent = self._gains_child or shown(family.name) == place.parent
        number = 0
        seen: set[str] = set()
        for position, child in enumerate(family.children):
            partner, inner = steps.get(position, (position, SAME))
            name = family.names[position]
            if right_parent and child.startswith(opening) and shown(name) == place.site:
                number += 1
                hit = self._hit(child, inner, partner == NOWHERE)
                if hit is not None:
                    self.sites.append(Site(family, position, number, child in seen, hit))
                seen.add(child)
            if partner != NOWHERE and folds.may_hold(child, opening):
                self._search(Family(name, child, folds, family), inner)

    def _hit(self, element: str, difference: Difference, dropped: bool) -> bool | None:
        """None where the cause could not have struck."""
        place = self._place
        if dropped:
            found = tuple(difference.found) if place.drops_subtree else None
        elif self._gains_child:
            found = tuple(
                each for i, _, inner in difference.steps if i == NOWHERE for each in inner.found
            )
        elif place.attribute:
            found = own_occurrences(difference)
            has_it = f' {place.attribute}="' in shown(element.partition(">")[0])
            lost_it = any(
                each.kind == "drop" and shown(each.attribute or "") == place.attribute
                for each in found
            )
            if has_it == (place.kind == "add") or (place.kind == "value" and lost_it):
                return None
        elif place.kind == "reorder" and len(self._folds.parts(element)[1][1]) < 2:
            return None
        else:
            found = own_occurrences(difference) if difference.found else ()
        if not found:
            return None if found is None else False
        wanted = place.kind, place.tag, place.attribute
        struck = [
            each
            for each in found
            if (each.kind, shown(each.tag), shown(each.attribute or "")) == wanted
        ]
        self.changes.update(change for each in struck if any(change := self._change(each)))
        return bool(struck)

    def _change(self, found: Occurrence) -> Change:
        """The values of an occurrence. That of a dropped or added leaf is its text."""

        def value(markup: str | None) -> str | None:
            if markup is None or found.kind == "reorder":
                return None
            if found.attribute or found.kind == "value":
                return plain(markup)
            texts, children, _ = self._folds.parts(markup)[1]
            return None if children else plain(texts[0])

        return value(found.old), value(found.new)
