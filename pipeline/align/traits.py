"""The traits of whole elements. difference.py says what a trait is."""

from collections import Counter
from itertools import islice

from pipeline.align.difference import Traits
from pipeline.align.markup import Folds, attributes
from pipeline.align.rope import LONG, Rope
from pipeline.align.values import is_blank, rough

_SAMPLE = 600  # traits of one element, once there is no time for all


class TraitTable:
    """The traits of the elements of one pair, each worked out once."""

    def __init__(self, folds: Folds) -> None:
        self._folds = folds
        self._traits: dict[str, Traits] = {}
        self._inner: dict[str, Traits] = {}
        self._sets: dict[tuple[str, bool], frozenset[object]] = {}
        self.weighed = 0  # how many traits have been put in sets

    def traits(self, tag: str, element: str) -> Traits:
        known = self._traits.get(element)
        if known is None:
            start_tag, _, rest = element.partition(">")
            own = [tag, f"{tag}/"]
            if " " in start_tag:
                for name, value in attributes(start_tag).items():
                    own += (f"{tag}@{name}", f"{tag}@{name}={rough(value)}")
            inside = self._inner.get(rest)
            if inside is None:
                inside = self._inner[rest] = self._inside(tag, rest)
            known = Rope([tuple(own), inside]) if len(inside) > LONG else (*own, *inside)
            self._traits[element] = known
        return known

    def _inside(self, tag: str, rest: str) -> Traits:
        texts, children, names = self._folds.content(rest)
        text = "".join(texts)
        found = [] if is_blank(text) else [f"{tag}#", f"{tag}#={rough(text)}"]
        long: list[Traits] = []
        for position, child in enumerate(children):
            traits = self._traits.get(child) or self.traits(names[position], child)
            if type(traits) is tuple:
                found += traits
            else:
                long.append(traits)
        return Rope([tuple(found), *long]) if long else tuple(found)

    def trait_set(self, tag: str, element: str, sampled: bool) -> frozenset[object]:
        """The traits with their repeats numbered, so that set operations count them."""
        known = self._sets.get((element, sampled))
        if known is None:
            traits = self.traits(tag, element)
            if sampled and len(traits) > _SAMPLE:
                traits = tuple(islice(traits, _SAMPLE))
            self.weighed += len(traits)
            known = frozenset(traits)
            if len(known) < len(traits):
                repeated = [item for item in Counter(traits).items() if item[1] > 1]
                known = known.union(
                    [(trait, n) for trait, count in repeated for n in range(1, count)]
                )
            self._sets[element, sampled] = known
        return known
