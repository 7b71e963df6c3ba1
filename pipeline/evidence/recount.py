"""Exact counts for triggers that were found on a sample.

Once the triggers are known, only their own aspects need looking at. That is quick enough to do for
every site, unless there are very many.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from pipeline.evidence.aspects import Families, Observed, Site, observe
from pipeline.evidence.conditions import meeting
from pipeline.evidence.contrast import Contrast, Trigger, remarks, trigger_counts
from pipeline.evidence.luck import Table
from pipeline.evidence.sites import Original
from pipeline.evidence.survey import HIT, NO_SITE, Block

_MOST_ELEMENTS = 100_000  # the sites to look at again, with their children
_AT_ONCE = 2_000  # sites, as the work on a bit mask grows with its length

# Sites by the number of a trigger that they meet (None for none), and by whether they were struck.
Tally = Counter[tuple[int | None, bool]]


def can_recount(told: Contrast, blocks: Sequence[Block]) -> bool:
    """Whether its counts are estimates, and the fate of every site is known."""
    return (
        not told["exact"]
        and all(block.is_aligned for block in blocks)
        and sum(block.bulk for block in blocks if block.fates) <= _MOST_ELEMENTS
    )


def tally(told: Contrast, block: Block, original: Original, families: Families) -> Tally:
    """Of all the sites of one block."""
    counts: Tally = Counter()
    for observed, size, hits in _described(told, block, original, families):
        everything = left = (1 << size) - 1
        met: dict[int | None, int] = {}
        for number, trigger in enumerate(_triggers(told)):
            met[number] = meeting(trigger["conditions"], observed, everything)
            left &= ~met[number]
        for key, sites in {**met, None: left}.items():
            counts[key, True] += (sites & hits).bit_count()
            counts[key, False] += (sites & ~hits).bit_count()
    return counts


def correct(told: Contrast, counts: Tally) -> None:
    """Put the tally of all blocks in place of the estimates."""
    estimates = remarks(told)
    hit, spared = told["sites_hit"], told["sites"] - told["sites_hit"]
    triggers = []
    for number, trigger in enumerate(_triggers(told)):
        met_hit, met_spared = counts[number, True], counts[number, False]
        table = Table(met_hit, met_spared, hit - met_hit, spared - met_spared)
        triggers.append(Trigger({**trigger, **trigger_counts(table)}))
    if told["guess"]:
        told["guess"] = triggers[0]
    else:
        told["triggers"] = sorted(triggers, key=lambda each: -each["affected"])
        told["unexplained"] = counts[None, True]
    told["exact"] = True
    told["notes"][: len(estimates)] = remarks(told)


def _triggers(told: Contrast) -> list[Trigger]:
    return [told["guess"]] if told["guess"] else told["triggers"]


def _described(
    told: Contrast, block: Block, original: Original, families: Families
) -> Iterator[tuple[Observed, int, int]]:
    """Every site of a block, some at a time: what they are like, how many, and the struck ones."""
    if not block.fates:
        yield block.observed, block.size, block.hits
        return
    fates = {
        Site(element, place.attribute): fate
        for place, own in block.fates.items()
        for element, fate in zip(original.candidates(place), own, strict=True)
        if fate != NO_SITE
    }
    aspects = {each["aspect"] for trigger in _triggers(told) for each in trigger["conditions"]}
    sites = list(fates)
    for start in range(0, len(sites), _AT_ONCE):
        some = sites[start : start + _AT_ONCE]
        hits = sum([1 << bit for bit, site in enumerate(some) if fates[site] == HIT])
        yield observe([[site] for site in some], aspects, families), len(some), hits
