"""A bug's triggers: the conditions that tell the sites that it struck from those that it spared.

A library's bug is a rule, so a trigger must strike nearly all that meets it. A wrong one costs the
reader more than none, so the further it is from the site, the more it must explain.
"""

import math
from collections import Counter
from collections.abc import Sequence
from functools import partial
from heapq import nlargest
from itertools import accumulate
from typing import NamedTuple

from pipeline.evidence.candidates import Candidate, SitePool
from pipeline.evidence.conditions import Condition
from pipeline.evidence.luck import Masks, Table, log_chance, log_chance_of_sites
from pipeline.evidence.survey import Block

_MOST = 16
_OWN_VALUE = ("empty", "value")  # aspects
_SEEDS = 4  # broad conditions that are tried with a second one
_SECOND_CONDITION = 4  # its remoteness
_DISCOUNT = 0.97  # what a candidate's worth keeps for each step of remoteness
_PERFECT = 4  # the remoteness that is made up for by leaving nothing unexplained
_NEAR = 2  # the remoteness up to which a trigger may explain only a few of the hits
_STRIKES = 0.9  # of the sites that meet a trigger, at least
_FARFETCHED_STRIKES = 0.98  # for an incidental condition, or two
_REMOTE_SHARE = 0.5  # of the hits that are left, for a trigger that is not near
_FAR, _FAR_SHARE = 5, 0.8  # the same, from this remoteness on
_RIVALS = 5  # unrelated conditions that fit as well, and so make one that is not near arbitrary
_FEW_RIVALS = 2  # the same, for one of two conditions, or for one that explains little
_LEAST_SHARE = 0.1  # of all the hits, for the same
_TOGETHER = 1 / 3  # of the hits, that all the triggers must explain
_LOG_CHANCE = math.log(0.02)  # that luck would give so sharp a contrast, among all that was tried
_LOG_GUESS = math.log(1e-4)  # the same for a guess, if sites were independent
_LOG_DOUBT = 0.25  # more is asked for each step of remoteness
_LOG_INCIDENTAL = 5.0  # and of an incidental condition


class Fit(NamedTuple):
    """A candidate, with its counts over all sites, described or not."""

    candidate: Candidate
    counts: Table
    alike: list[Condition]  # others that just the same sites meet


class Search:
    """The triggers among some blocks, of which some sites were struck and some spared."""

    def __init__(self, blocks: Sequence[Block], of_order: bool) -> None:
        self.pool = pool = SitePool(blocks)
        self._hit_weights = _weights(blocks, hits=True)
        self._miss_weights = _weights(blocks, hits=False)
        self._alike: dict[int, list[Candidate]] = {}
        tried: Counter[int] = Counter()
        for each in sorted(pool.candidates(of_order), key=_plainness):
            if each.sites not in (0, pool.all):
                alike = self._alike.setdefault(each.sites, [])
                tried[each.remoteness] += 0 if alike else math.ceil(each.choices)
                alike.append(each)
        self._candidates = [each[0] for sites, each in self._alike.items() if sites & pool.hits]
        # For each remoteness, how many conditions are as near: each was a chance to be lucky.
        self._tried = list(accumulate(tried[step] for step in range(max(tried, default=0) + 1)))

    def triggers(self, given: Sequence[Condition]) -> list[Fit]:
        """The largest first. The `given` conditions are known to matter, and need only to fit."""
        pool, found = self.pool, []
        left = pool.all
        for alike in self._alike.values():
            for each in alike:
                if each.conditions[0] in given and self._strikes(each, left):
                    found.append(self._fit(each))
                    left &= ~each.sites
        while len(found) < _MOST and (best := self._best(left)) and self._is_no_luck(best, left):
            found.append(self._fit(best))
            left &= ~best.sites
        explained = self.counts(pool.all & ~left)
        if explained.met_hit < _TOGETHER * (explained.met_hit + explained.other_hit):
            return []
        return sorted(found, key=lambda each: -each.counts.met_hit)

    def guess(self) -> Fit | None:
        """A condition that fits perfectly, though it may be by luck.

        It is near, or else is about the site's own value and lacks only files to bear it out. Much
        is peculiar to a single site, so there too only its own value is worth naming.
        """
        hits = self.pool.hits
        sizes = hits.bit_count(), (self.pool.all & ~hits).bit_count()
        for each in self._alike.get(hits, ()):
            is_own = each.conditions[0]["aspect"] in _OWN_VALUE
            if _is_near(each) and (is_own or sizes[0] > 1):
                return self._fit(each)
            if is_own and log_chance_of_sites(Table(sizes[0], 0, 0, sizes[1])) <= _LOG_GUESS:
                return self._fit(each)
        return None

    def counts(self, sites: int) -> Table:
        """How many sites these stand for."""
        pool = self.pool
        cells = (
            sites & pool.hits,
            sites & ~pool.hits,
            pool.hits & ~sites,
            pool.all & ~sites & ~pool.hits,
        )
        weights = (self._hit_weights, self._miss_weights) * 2
        return Table(
            *[
                round(
                    sum(
                        [
                            mask.bit_count() * weight
                            for mask, weight in zip(pool.by_block(cell), each, strict=True)
                        ]
                    )
                )
                for cell, each in zip(cells, weights, strict=True)
            ]
        )

    def _fit(self, candidate: Candidate) -> Fit:
        alike = [
            each.conditions[0]
            for each in self._alike.get(candidate.sites, ())
            if each is not candidate
            and _plainness(each) <= _plainness(candidate) + _NEAR
            and not _restates(each, candidate)
        ]
        return Fit(candidate, self.counts(candidate.sites), alike)

    def _best(self, among: int) -> Candidate | None:
        """What best explains the hits that are left, if it is fit to be a trigger."""
        hits = self.pool.hits & among
        total, hit = among.bit_count(), hits.bit_count()
        if not 0 < hit < total:
            return None
        least_rate = 1 - (1 - _STRIKES) * (1 - hit / total)
        as_they_are = _likelihood(hit, total - hit)

        def worth(sites: int, remoteness: int, least_rate: float = least_rate) -> float:
            """How much likelier the hits are, if these sites are struck at least at that rate."""
            met_hit = (sites & hits).bit_count()
            met_spared = met_hit and (sites & among).bit_count() - met_hit
            if met_hit * total <= hit * (met_hit + met_spared):
                return 0
            gain = (
                _likelihood(met_hit, met_spared, least_rate)
                + _likelihood(hit - met_hit, total - hit - met_spared)
                - as_they_are
            )
            is_perfect = met_hit == hit and not met_spared
            return gain * _DISCOUNT ** (remoteness - _PERFECT * is_perfect)

        def worth_with(seed: Candidate, each: Candidate) -> float:
            return worth(seed.sites & each.sites, each.remoteness)

        def score(each: Candidate) -> float:
            return worth(each.sites, each.remoteness) - self._log_choices(each)

        useful = [each for each in self._candidates if each.sites & hits]
        ranked = nlargest(_SEEDS, useful, score)
        if ranked and ranked[0].sites & among != hits:
            plain = [each for each in useful if not each.is_incidental or each.remoteness <= _NEAR]
            for seed in nlargest(_SEEDS, plain, lambda each: worth(each.sites, each.remoteness, 0)):
                second = max(plain, key=partial(worth_with, seed))
                # The seed may only stand in for a better partner of the second.
                for first in (seed, max(plain, key=partial(worth_with, second))):
                    ranked.append(_both(first, second))
        ranked.sort(key=score, reverse=True)
        fit = (each for each in ranked if self._matters(each, among))
        return next((each for each in fit if self._needs_its_parts(each, among)), None)

    def _needs_its_parts(self, candidate: Candidate, among: int) -> bool:
        """Whether each of two conditions tells hits apart among the sites that meet the other."""
        return all(
            self._is_no_luck(part, among & other.sites)
            for part, other in zip(candidate.parts, reversed(candidate.parts), strict=True)
        )

    def _strikes(self, candidate: Candidate, among: int) -> bool:
        """Whether it spares few of its sites, and far fewer than are spared without it."""
        met, rest = self.counts(candidate.sites & among), self.counts(among & ~candidate.sites)
        if not met.met_hit:
            return False
        spared = met.met_spared / (met.met_hit + met.met_spared)
        least = _FARFETCHED_STRIKES if candidate.is_incidental or candidate.parts else _STRIKES
        return (
            spared <= 1 - least and 5 * spared * (rest.met_hit + rest.met_spared) <= rest.met_spared
        )

    def _matters(self, candidate: Candidate, among: int) -> bool:
        if not self._strikes(candidate, among):
            return False
        new, left = self.counts(candidate.sites & among), self.counts(among)
        is_large = new.met_hit >= _LEAST_SHARE * (new.met_hit + new.other_hit)
        if _is_near(candidate._replace(is_incidental=False)):
            is_one_of_many = len(self._fit(candidate).alike) > _FEW_RIVALS
            return is_large or not (candidate.is_incidental or is_one_of_many)
        share = _FAR_SHARE if candidate.remoteness >= _FAR else _REMOTE_SHARE
        return (
            is_large and new.met_hit >= share * left.met_hit and not self._is_arbitrary(candidate)
        )

    def _is_arbitrary(self, candidate: Candidate) -> bool:
        """Whether it merely marks out one make of file, as much else does.

        Files made by one program or from one template share many traits, and are no more
        independent than the sites of one file.
        """
        trials = [(self.pool.all, _RIVALS)]
        for part, other in zip(candidate.parts, reversed(candidate.parts), strict=True):
            trials.append((other.sites, _RIVALS if _is_near(part) else _FEW_RIVALS))
        for among, most in trials:
            rivals = {
                each.conditions[0]["path"].rpartition(" ")[2].partition("/")[0]
                for sites, alike in self._alike.items()
                if sites & among == candidate.sites
                for each in alike
                if not each.is_incidental
            }
            if len(rivals) > most:
                return True
        return False

    def _is_no_luck(self, candidate: Candidate, among: int) -> bool:
        masks = (among, candidate.sites & among, self.pool.hits & among)
        files = map(Masks, *map(self.pool.by_block, masks))
        return log_chance(files) + self._log_choices(candidate) <= _LOG_CHANCE

    def _log_choices(self, candidate: Candidate) -> float:
        """The evidence that is spent on having picked this one."""
        remoteness, parts = candidate.remoteness, len(candidate.conditions)
        tried = self._tried[min(remoteness, len(self._tried) - 1)]
        doubt = _LOG_DOUBT * remoteness + _LOG_INCIDENTAL * candidate.is_incidental
        return parts * math.log(max(1, tried)) + doubt


def _plainness(candidate: Candidate) -> float:
    """Of conditions that the same sites meet, the least is the one to name."""
    return candidate.remoteness + 1.5 * candidate.is_incidental


def _restates(other: Candidate, candidate: Candidate) -> bool:
    """Whether it is about the same thing, and so no other explanation."""
    one, two = other.conditions[0], candidate.conditions[0]
    if {one["aspect"], two["aspect"]} <= {*_OWN_VALUE, "every"}:
        return True
    return bool(two["path"]) and two["path"] in one["path"]


def _is_near(candidate: Candidate) -> bool:
    return candidate.remoteness <= _NEAR and not candidate.is_incidental


def _both(one: Candidate, other: Candidate) -> Candidate:
    return Candidate(
        one.conditions + other.conditions,
        one.sites & other.sites,
        one.remoteness + other.remoteness + _SECOND_CONDITION,
        is_incidental=one.is_incidental or other.is_incidental,
        parts=(one, other),
    )


def _likelihood(hit: int, spared: int, least_rate: float = 0) -> float:
    """The log-likelihood of these counts at their own rate, or at the least that is allowed."""
    rate = max(hit / (hit + spared), least_rate) if hit else 0
    return (hit and hit * math.log(rate)) + (spared and spared * math.log(1 - rate))


def _weights(blocks: Sequence[Block], hits: bool) -> list[float]:
    """For each described block: how many sites each of its hits, or misses, stands for."""
    counts = [block.hit_count if hits else block.miss_count for block in blocks]
    described = [
        block.hits.bit_count() if hits else block.size - block.hits.bit_count() for block in blocks
    ]
    scale = sum(counts) / (
        sum([count for count, some in zip(counts, described, strict=True) if some]) or 1
    )
    return [
        some and scale * count / some
        for block, count, some in zip(blocks, counts, described, strict=True)
        if block.size
    ]
