"""The sites of a cause: each element at which it could have struck, and whether it did.

An element inside a dropped subtree is no site, since nothing about it could be seen.
"""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from pipeline.align.alignment import Alignment
from pipeline.align.difference import NOWHERE, SAME, Difference, Occurrence, own_occurrences
from pipeline.align.markup import DOCUMENT, Folds, attributes
from pipeline.align.namespaces import shown
from pipeline.align.texts import preserves
from pipeline.align.values import plain
from pipeline.model.causes import Place

Change = tuple[str | None, str | None]  # a value, from and to


class Family:
    """An element that has sites below it."""

    def __init__(self, name: str, element: str, folds: Folds, parent: "Family | None") -> None:
        self.name = name
        self.element = element
        self.parent = parent
        self.start_tag, _, rest = element.partition(">")
        _, self.children, self.names = folds.content(rest)
        self.preserve: bool = bool(parent and parent.preserve)
        if "xml:space" in self.start_tag:
            self.preserve = preserves(attributes(self.start_tag), self.preserve)


class Site(NamedTuple):
    family: Family
    position: int
    number: int  # among the siblings of its name, from 1
    repeat: bool  # it equals one of those before it
    hit: bool


class SiteFinder:
    """It aligns no more than it must: an element with no namesake has only one possible partner."""

    def __init__(self, place: Place, alignment: Alignment) -> None:
        self._place = place
        self._differ = alignment.differ
        self._folds = alignment.differ.folds
        self._opening = f"<{place.site}"
        self.sites: list[Site] = []
        self.changes: Counter[Change] = Counter()
        if place.site:
            self._search(
                Family(DOCUMENT, alignment.expected.markup, self._folds, None),
                alignment.actual.markup,
            )

    def _search(self, family: Family, other: Difference | str) -> None:
        """`other` is the family's difference, or else its partner."""
        place, holds, opening = self._place, self._folds.holds, self._opening
        positions = [n for n, child in enumerate(family.children) if holds(child, opening)]
        partners = self._partners(family, positions, other)
        right_parent = place.adds_subtree or shown(family.name) == place.parent
        number = 0
        seen: set[str] = set()
        for position in positions:
            name, child = family.names[position], family.children[position]
            dropped, inner = partners.get(position, (False, SAME))
            if right_parent and shown(name) == place.site:
                if isinstance(inner, str):
                    inner = self._differ.compare(family.name, name, child, inner, family.preserve)
                number += 1
                hit = self._hit(child, inner, dropped)
                if hit is not None:
                    self.sites.append(Site(family, position, number, child in seen, hit))
                seen.add(child)
            if not dropped and holds(child[1:], opening):
                self._search(Family(name, child, self._folds, family), inner)

    def _partners(
        self, family: Family, positions: list[int], other: Difference | str
    ) -> Mapping[int, tuple[bool, Difference | str]]:
        """For each child that differs: whether it was dropped, and its difference or partner."""
        if isinstance(other, str):
            _, children, names = self._folds.content(other.partition(">")[2])
            counts, own = Counter(names), Counter(family.names)
            if all(counts[family.names[n]] == own[family.names[n]] == 1 for n in positions):
                by_name = dict(zip(names, children, strict=True))
                return {n: (False, by_name[family.names[n]]) for n in positions}
            above = family.parent
            context = (above.name, above.preserve) if above else (DOCUMENT, False)
            other = self._differ.compare(context[0], family.name, family.element, other, context[1])
        return {i: (j == NOWHERE, inner) for i, j, inner in other.steps}

    def _hit(self, element: str, difference: Difference, dropped: bool) -> bool | None:
        """None where the cause could not have struck."""
        place = self._place
        if dropped:
            found = tuple(difference.found) if place.drops_subtree else None
        elif place.adds_subtree:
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
            if has_it == (place.kind.name == "add") or (place.kind.name == "value" and lost_it):
                return None
        elif place.kind.name == "reorder" and len(self._folds.parts(element)[1][1]) < 2:
            return None
        else:
            found = own_occurrences(difference) if difference.found else ()
        if not found:
            return None if found is None else False
        wanted = place.kind.name, place.tag, place.attribute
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
