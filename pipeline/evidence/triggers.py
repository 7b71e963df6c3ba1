"""A cause's triggers: the conditions under which it strikes, found by contrast."""

import math
from collections.abc import Iterator
from heapq import nlargest
from typing import Literal, TypedDict

from pipeline.evidence.conditions import Condition, Sites, purity
from pipeline.evidence.values import Block
from pipeline.model.report import folder_of

_MOST = 10
_SEEDS = 4  # broad conditions that are tried with a second one
_ODDNESS = 0.96  # what a condition's score keeps for each step of oddness
_SECOND_CONDITION = 8  # its oddness
_FOLDER = 12  # its oddness
_STRIKES = 0.7  # of the sites that meet a trigger, at least
_SHARE, _ODD_SHARE = 0.01, 0.2  # of all hits, that a trigger must account for
_FEW = 3
_ALIKE = 2
_CHANCE = 0.05  # that luck alone would give so sharp a contrast, among all that were tried
_CHANCE_IF_PERFECT = 0.2


class Trigger(TypedDict):
    text: str
    affected: int
    of: int
    others_affected: int
    others: int
    alike: list[str]  # other conditions that the dump cannot tell from this one


class Contrast(TypedDict):
    finding: Literal["always", "conditional", "inseparable", "thin"]
    triggers: list[Trigger]
    guess: Trigger | None  # where the evidence is thin
    sites: int
    sites_hit: int
    unexplained: int  # hit sites that meet no trigger


def contrast(blocks: list[tuple[str, Block]]) -> Contrast:
    """`blocks` are the sites of one cause, by file."""
    sites = Sites(blocks)
    total, hit = sites.all.bit_count(), sites.hits.bit_count()
    result = Contrast(
        finding="thin", triggers=[], guess=None, sites=total, sites_hit=hit, unexplained=hit
    )
    if hit == total:
        always = _trigger(Condition("always", sites.all, 0), sites)
        if hit >= _FEW:
            result.update({"finding": "always", "triggers": [always], "unexplained": 0})
        elif hit:
            result["guess"] = always
        return result

    conditions = _distinct(sites)
    left = sites.all
    while len(result["triggers"]) < _MOST and (best := _best(conditions, left, sites.hits & left)):
        perfect = best.sites == sites.hits
        chance = _chance(best, left, sites) * len(conditions)
        if chance > (_CHANCE_IF_PERFECT if perfect else _CHANCE) or not _matters(best, left, sites):
            if perfect:
                result["guess"] = _trigger(best, sites)
            break
        result["triggers"].append(_trigger(best, sites))
        left &= ~best.sites
    result["unexplained"] = (sites.hits & left).bit_count()
    if result["triggers"]:
        result["finding"] = "conditional"
    elif not result["guess"] and min(hit, total - hit) > _FEW:
        result["finding"] = "inseparable"
    return result


def _distinct(sites: Sites) -> list[Condition]:
    """Of the conditions that the same sites meet, the least odd."""
    conditions = [*sites.conditions(), *_folders(sites)]
    by_sites: dict[int, Condition] = {}
    for condition in sorted(conditions, key=lambda each: each.oddness):
        if condition.sites & sites.hits and condition.sites != sites.all:
            first = by_sites.setdefault(condition.sites, condition)
            if first is not condition and len(first.alike) < _ALIKE:
                by_sites[condition.sites] = first._replace(alike=(*first.alike, condition.text))
    return list(by_sites.values())


def _folders(sites: Sites) -> Iterator[Condition]:
    hit_folders = {folder_of(file) for file in sites.files_in(sites.hits)}
    if len(hit_folders) == 1 and (folder := hit_folders.pop()):
        yield Condition(
            f"its file is in {folder}/",
            sites.of_files(lambda file: folder_of(file) == folder),
            _FOLDER,
        )


def _best(conditions: list[Condition], among: int, hits: int) -> Condition | None:
    def counts(condition: Condition) -> tuple[int, int]:
        hit = (condition.sites & hits).bit_count()
        return hit, hit and (condition.sites & among).bit_count()

    def score(condition: Condition) -> float:
        return purity(*counts(condition)) * _ODDNESS**condition.oddness

    def breadth(condition: Condition) -> float:
        hit, total = counts(condition)
        return hit * (hit / total - rate) * _ODDNESS**condition.oddness

    if not hits:
        return None
    rate = hits.bit_count() / among.bit_count()
    useful = [each for each in conditions if each.sites & hits]
    best = max(useful, key=score, default=None)
    for seed in nlargest(_SEEDS, useful, key=breadth):
        assert best
        if counts(seed)[0] * _ODDNESS ** (seed.oddness + _SECOND_CONDITION) > score(best):
            best = max([best, max((_both(seed, other) for other in useful), key=score)], key=score)
    return best if best and breadth(best) > 0 else None


def _both(one: Condition, other: Condition) -> Condition:
    oddness = one.oddness + other.oddness + _SECOND_CONDITION
    return Condition(f"{one.text}, and {other.text}", one.sites & other.sites, oddness)


def _matters(condition: Condition, among: int, sites: Sites) -> bool:
    """Whether it mostly strikes, and accounts for enough hits for how odd it is."""
    met = condition.sites & among
    hit = (met & sites.hits).bit_count()
    share = _ODD_SHARE if condition.oddness >= _SECOND_CONDITION else _SHARE
    return hit >= _STRIKES * met.bit_count() and hit >= share * sites.hits.bit_count()


def _chance(condition: Condition, among: int, sites: Sites) -> float:
    """That so many hits would meet the condition by luck: the hypergeometric probability.

    Sites of one file are not independent. Unless the contrast shows within a file, files count.
    """
    inside, outside = condition.sites & among, ~condition.sites & among
    cells = [inside & sites.hits, inside & ~sites.hits, outside & sites.hits, outside & ~sites.hits]
    files = [sites.files_in(cell) for cell in cells]
    struck = sites.of_files(files[0].__contains__)
    a, b, c, d = [(cell & struck).bit_count() for cell in cells]
    shows_within = d and a / (a + b) > 2 * c / (c + d)
    a, b, c, d = [cell.bit_count() for cell in cells] if shows_within else map(len, files)
    if a * d <= b * c:
        return 1
    chance = math.exp(_log_ways(a + b, a) + _log_ways(c + d, c) - _log_ways(a + b + c + d, a + c))
    # The tail falls at least as fast as a geometric series.
    chance /= 1 - b * c / ((a + 1) * (d + 1))
    # An odd condition was picked from many more, such as all thresholds or all pairs.
    return chance * 1.5**condition.oddness


def _log_ways(total: int, chosen: int) -> float:
    return math.lgamma(total + 1) - math.lgamma(chosen + 1) - math.lgamma(total - chosen + 1)


def _trigger(condition: Condition, sites: Sites) -> Trigger:
    others = sites.all & ~condition.sites
    return Trigger(
        text=condition.text,
        affected=(condition.sites & sites.hits).bit_count(),
        of=condition.sites.bit_count(),
        others_affected=(others & sites.hits).bit_count(),
        others=others.bit_count(),
        alike=list(condition.alike),
    )
