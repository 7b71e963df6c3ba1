"""The described sites of all files as one set, and the conditions that are worth trying on them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from heapq import nlargest
from operator import or_
from typing import NamedTuple

from pipeline.evidence.conditions import ASPECTS, TESTS, Condition, Observed, Subject, Test
from pipeline.evidence.survey import Block
from pipeline.model.numbers import is_number

_TRIED = 8  # arguments of one test on one subject
_NEGATED = 2  # remoteness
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


class Pool:
    """All blocks' described sites. A set of them is one bit mask, with each block at a whole byte."""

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

    def candidates(self) -> Iterator[Candidate]:
        """Single conditions, in an order that depends on no file's."""
        for subject, masks in sorted(self.observed.items()):
            aspect = ASPECTS[subject.aspect]
            remoteness = aspect.remoteness + subject.path.count("/")
            if there := masks.get(None):
                yield Candidate((condition_on(subject),), there, remoteness)
                absent = condition_on(subject, negated=True)
                yield Candidate((absent,), self.all & ~there, remoteness + _NEGATED)
            values = {value: mask for value, mask in masks.items() if value is not None}
            if (valued := _union(values.values())) & self.hits:
                for each in self._about_values(subject, dict(sorted(values.items())), valued):
                    yield each._replace(remoteness=each.remoteness + remoteness)

    def _about_values(
        self, subject: Subject, values: dict[str, int], valued: int
    ) -> Iterator[Candidate]:
        is_free = len(values) > _MANY_VALUES or any(
            "." in each and is_number(each) for each in values
        )
        is_near = ASPECTS[subject.aspect].remoteness + subject.path.count("/") <= _FORMS_WITHIN
        for name, test in TESTS.items():
            if name != "is" and (len(values) == 1 or not (is_near or test.measure)):
                continue
            if test.measure:
                if best := self._best_bound(test, values):
                    bound, sites, bounds = best
                    condition = condition_on(subject, name, f"{bound:.15g}")
                    yield Candidate((condition,), sites, test.remoteness, bounds, is_free)
                continue
            by_argument: dict[str, int] = defaultdict(int)
            for value, mask in values.items():
                for argument in sorted(test.arguments(value)):
                    by_argument[argument] |= mask
            is_incidental = is_free and len(by_argument) > _MANY_VALUES // 2 and name != "holds"
            choices = max(1, len(by_argument) / _TRIED)
            for negated in (False, True):
                met = {
                    each: valued & ~mask if negated else mask for each, mask in by_argument.items()
                }
                for argument in nlargest(
                    2 if negated else _TRIED, met, lambda each: self._fit(met[each])
                ):  # noqa: B023
                    condition = condition_on(subject, name, argument, negated)
                    remoteness = test.remoteness + _NEGATED * negated
                    yield Candidate((condition,), met[argument], remoteness, choices, is_incidental)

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
