"""The described sites of all files as one set, and the conditions that are worth trying on them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, reduce
from heapq import nlargest
from operator import or_
from typing import NamedTuple

from pipeline.evidence.aspects import ASPECTS, Observed, Subject
from pipeline.evidence.conditions import TESTS, Condition, Test
from pipeline.evidence.survey import Block
from pipeline.model.numbers import is_number

_TRIED = 8  # arguments of one test on one subject
_NEGATED, _NOT_OF_ORDER, _ONE_OF_SEVERAL = 2, 3, 3  # remoteness
_SEVERAL = 2  # values that a site has for a subject, on average; a test then asks for any one
_MANY_VALUES = 12  # so many make a subject a coordinate or an identifier, and no vocabulary
_FORMS_WITHIN = 3  # the remoteness up to which a value's form is looked at


class Candidate(NamedTuple):
    """One condition or two, with the sites that meet them."""

    conditions: tuple[Condition, ...]
    sites: int
    remoteness: int
    choices: float = 1  # how many like it there were to pick it from
    is_incidental: bool = False  # it picks values of a coordinate or an identifier
    parts: tuple["Candidate", ...] = ()  # of two conditions, each on its own


class SitePool:
    """All blocks' described sites. A set of them is a bit mask, each block at a whole byte."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks = [block for block in blocks if block.size]
        self.observed: Observed = {}
        self.all = self.hits = 0
        self._spans: list[slice] = []
        start = 0
        for block in self.blocks:
            shift = 8 * start
            self._spans.append(slice(start, start := start + (block.size + 7) // 8))
            self.all |= (1 << block.size) - 1 << shift
            self.hits |= block.hits << shift
            for subject, masks in block.observed.items():
                known = self.observed.setdefault(subject, {})
                for value, mask in masks.items():
                    known[value] = known.get(value, 0) | mask << shift
        self._length = start

    def by_block(self, sites: int) -> list[int]:
        """A set of sites, as each block numbers them."""
        data = sites.to_bytes(self._length, "little")
        return [int.from_bytes(data[span], "little") for span in self._spans]

    def candidates(self, of_order: bool) -> Iterator[Candidate]:
        """Single conditions. If the bug is `of_order`, all but the order of children is remote."""
        order = list(ASPECTS)

        def rank(subject: Subject) -> tuple[int, str]:
            # What a file has stays in the order of the document, so a container precedes its parts.
            is_of_files = ASPECTS[subject.aspect].holder == "file"
            return order.index(subject.aspect), "" if is_of_files else subject.path

        for subject in sorted(self.observed, key=rank):
            aspect, masks = ASPECTS[subject.aspect], self.observed[subject]
            remoteness = aspect.remoteness + ("/" in subject.path)
            if of_order:
                remoteness = 0 if subject.aspect == "order" else remoteness + _NOT_OF_ORDER
            if there := masks.get(None):
                yield Candidate((condition_on(subject),), there, remoteness)
                if subject.aspect == "name" or self._could_have(there):
                    absent = condition_on(subject, negated=True)
                    yield Candidate((absent,), self.all & ~there, remoteness + _NEGATED)
            values = {value: mask for value, mask in masks.items() if value is not None}
            if _union(values.values()) & self.hits:
                yield from self._about_values(subject, dict(sorted(values.items())), remoteness)

    def _could_have(self, there: int) -> bool:
        """Whether most hits are elements of a name that ever has this.

        Otherwise to lack it only means to be another element, of a bug with several places.
        """
        able = _union(sites for sites in self._by_name if sites & there)
        return 2 * (able & self.hits).bit_count() > self.hits.bit_count()

    @cached_property
    def _by_name(self) -> list[int]:
        names = [each for each in self.observed if each.aspect == "name" and "@" not in each.path]
        return [self.observed[name][None] for name in names] or [self.all]

    def _about_values(
        self, subject: Subject, values: dict[str, int], remoteness: int
    ) -> Iterator[Candidate]:
        valued = _union(values.values())
        is_count = ASPECTS[subject.aspect].counts
        if sum(map(int.bit_count, values.values())) > _SEVERAL * valued.bit_count():
            remoteness += _ONE_OF_SEVERAL
        has_fractions = any("." in each and is_number(each) for each in values)
        is_free = not is_count and (len(values) > _MANY_VALUES or has_fractions)
        for name, test in TESTS.items():
            is_plain = name == "is" or (test.sign and test.remoteness <= _FORMS_WITHIN)
            if not is_plain and (is_count or remoteness > _FORMS_WITHIN or len(values) == 1):
                continue
            total = remoteness + (1 if is_count else test.remoteness)
            if test.measure:
                if best := self._best_bound(test, values):
                    bound, sites, bounds = best
                    condition = condition_on(subject, name, f"{bound:.15g}")
                    yield Candidate(
                        (condition,), sites, total, bounds, is_free and test.picks_values
                    )
                continue
            met: dict[str, int] = defaultdict(int)
            for value, mask in values.items():
                for argument in test.arguments(value):
                    met[argument] |= mask
            if len(values) > 1:
                met = {argument: sites for argument, sites in met.items() if sites != valued}
            is_incidental, choices = is_free and test.picks_values, max(1, len(met) / _TRIED)
            for argument in self._fittest(met, _TRIED):
                condition = condition_on(subject, name, argument)
                yield Candidate((condition,), met[argument], total, choices, is_incidental)
            # That a coordinate is not one value says little more than that it is there.
            if not is_incidental or remoteness == 0:
                unmet = {argument: valued & ~sites for argument, sites in met.items()}
                for argument in self._fittest(unmet, 2):
                    condition = condition_on(subject, name, argument, negated=True)
                    yield Candidate(
                        (condition,), unmet[argument], total + _NEGATED, choices, is_incidental
                    )

    def _fittest(self, sites: dict[str, int], most: int) -> list[str]:
        return nlargest(most, sites, lambda argument: self._fit(sites[argument]))

    def _fit(self, sites: int) -> float:
        return _purity((sites & self.hits).bit_count(), sites.bit_count())

    def _best_bound(self, test: Test, values: dict[str, int]) -> tuple[float, int, int] | None:
        """The bound that fits best, the sites beyond it, and how many bounds there were."""
        assert test.measure
        by_measure: dict[float, int] = defaultdict(int)
        for value, mask in values.items():
            if (measure := test.measure(value)) is not None and math.isfinite(measure):
                by_measure[measure] |= mask
        best, most, sites = None, 0.0, 0
        for measure in sorted(by_measure, reverse=test.sign > 0)[:-1]:
            sites |= by_measure[measure]
            if by_measure[measure] & self.hits and (fit := self._fit(sites)) > most:
                best, most = (measure, sites, len(by_measure) - 1), fit
        return best


def condition_on(
    subject: Subject, test: str = "", argument: str = "", negated: bool = False
) -> Condition:
    """With no test, the condition that the subject is there."""
    aspect, path = subject
    return Condition(aspect=aspect, path=path, test=test, argument=argument, negated=negated)


def _union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def _purity(hit: int, total: int) -> float:
    """Hits, heavily discounted by the sites that meet the same condition and survive."""
    return hit * math.pow(hit / total, 8) if hit else 0
