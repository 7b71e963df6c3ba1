"""How likely it is that luck alone made a condition fit the sites that were struck.

Sites are not independent: those of a file share its fate, and neighbours often share theirs. So a
contrast counts in one of two ways. Within files, each file's own rate is taken as given, and a run
of neighbours weighs about as much as one site. Between files, a file counts once.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_LOG_ODDS = (1.5, 3.0, 6.0, 20.0)  # any gives a valid bound, so the best of a few is taken


class Table(NamedTuple):
    """Sites or files, by whether they meet a condition and whether they were struck."""

    met_hit: int
    met_spared: int
    other_hit: int
    other_spared: int


class Masks(NamedTuple):
    """The sites of one file, a bit each, in the order of the document."""

    sites: int
    met: int
    hits: int


def log_chance(files: Iterable[Masks]) -> float:
    """The logarithm of a bound on the chance of so sharp a contrast, if there were none."""
    tables, mixed = [], []
    runs = expected_runs = 0.0
    for sites, met, hits in files:
        cells = (met & hits, met & ~hits, hits & ~met, sites & ~met & ~hits)
        tables.append(table := Table(*[cell.bit_count() for cell in cells]))
        if met not in (0, sites) and hits not in (0, sites):
            mixed.append(table)
            runs += (cells[0] & ~(cells[0] << 1)).bit_count()
            expected_runs += table.met_hit * (1 - (table.met_hit - 1) / sum(table))
    within = _log_tail(mixed) * min(1, runs / expected_runs) if runs else 0
    columns = list(zip(*tables, strict=True))
    by_file = Table(*[sum(map(bool, column)) for column in columns])
    # A file is in every cell that it has a site in, so sites must show the contrast as well.
    between = max(_log_tail([by_file]), log_chance_of_sites(Table(*map(sum, columns))))
    return min(within, between)


def log_chance_of_sites(table: Table) -> float:
    """The same, if each site had a fate of its own."""
    return _log_tail([table])


def _log_tail(tables: Sequence[Table]) -> float:
    """Chernoff's bound on so many `met_hit` in all, where each table keeps its margins."""
    bounds = [0.0] * len(_LOG_ODDS)
    for table in tables:
        total, met = sum(table), table.met_hit + table.met_spared
        hit = table.met_hit + table.other_hit
        ways = _log_ways(total, hit)
        chances = [
            (
                count - table.met_hit,
                _log_ways(met, count) + _log_ways(total - met, hit - count) - ways,
            )
            for count in range(max(0, met + hit - total), min(met, hit) + 1)
        ]
        for position, odds in enumerate(_LOG_ODDS):
            terms = [chance + odds * excess for excess, chance in chances]
            most = max(terms)
            bounds[position] += most + math.log(sum([math.exp(term - most) for term in terms]))
    return min(0, *bounds)


def _log_ways(total: int, chosen: int) -> float:
    return math.lgamma(total + 1) - math.lgamma(chosen + 1) - math.lgamma(total - chosen + 1)
