"""The few fixes that satisfy the most files, each of which needs all of its own.

This is the densest k-subhypergraph problem, which is NP-hard. A beam search over unions of what
files still need comes close: benchmarks/planning.py measures how close. A set of fixes is a bit
mask, in which rarer fixes have higher bits.
"""

from collections.abc import Iterator, Mapping
from heapq import nlargest, nsmallest

Needs = Mapping[int, int]  # how many files need just these fixes

_EFFORT = 90_000  # needs looked at; the beam is as wide as this allows
_WIDEST = 24
_CANDIDATES = 1000
_FEW = 5
_STEP_CHOICES = 4  # of each size, from one state


def best_fixes(needs: Needs, budget: int) -> int:
    """At most `budget` fixes, as a mask."""
    everything = 0
    for mask in needs:
        everything |= mask
    if everything.bit_count() <= budget:
        return everything
    needs = _remaining(needs, 0, budget)
    width = max(1, min(_WIDEST, _EFFORT // (budget * len(needs) + 1)))
    green_by_size: list[dict[int, int]] = [{} for _ in range(budget + 1)]
    green_by_size[0][0] = 0
    best, most = 0, 0
    for size, states in enumerate(green_by_size):
        for state in nlargest(width, states, key=states.__getitem__):
            green = states[state]
            if green > most:
                best, most = state, green
            for step, gain in _promising(_remaining(needs, state, budget - size)):
                green_by_size[size + step.bit_count()][state | step] = green + gain
        states.clear()
    return best


def in_steps(needs: Needs, fixes: int) -> Iterator[int]:
    """These fixes in order of pay-off, cut into the smallest sets that turn a file green."""
    left: Needs = {mask: files for mask, files in needs.items() if not mask & ~fixes}
    while left:
        gains = _gains(left)
        aim = max(gains, key=lambda mask: (gains[mask] / mask.bit_count(), -mask))
        parts = [mask for mask in left if not mask & ~aim]
        step = min(parts, key=lambda mask: (mask.bit_count(), -left[mask], mask))
        yield step
        left = _remaining(left, step, fixes.bit_count())


def _remaining(needs: Needs, done: int, budget: int) -> dict[int, int]:
    """What the files within reach still need."""
    left: dict[int, int] = {}
    undone = ~done
    for mask, files in needs.items():
        mask &= undone
        if mask and mask.bit_count() <= budget:
            left[mask] = left.get(mask, 0) + files
    return left


def _gains(needs: Needs) -> dict[int, int]:
    """For each of the smallest needs, the files that meeting it turns green."""
    by_rarest: dict[int, list[tuple[int, int]]] = {}
    for mask, files in needs.items():
        by_rarest.setdefault(mask.bit_length(), []).append((mask, files))
    gains = {}
    for mask in nsmallest(_CANDIDATES, needs, key=lambda mask: (mask.bit_count(), -needs[mask])):
        gain, rest = 0, mask
        few = mask.bit_count() <= _FEW
        while rest:
            if few:  # every subset in turn
                gain += needs.get(rest, 0)
                rest = (rest - 1) & mask
            else:
                rarest = rest.bit_length()
                gain += sum(
                    [files for other, files in by_rarest.get(rarest, ()) if other & mask == other]
                )
                rest ^= 1 << (rarest - 1)
        gains[mask] = gain
    return gains


def _promising(needs: Needs) -> Iterator[tuple[int, int]]:
    by_size: dict[int, list[tuple[int, int]]] = {}
    for mask, gain in _gains(needs).items():
        by_size.setdefault(mask.bit_count(), []).append((gain, -mask))
    for choices in by_size.values():
        for gain, mask in nlargest(_STEP_CHOICES, choices):
            yield -mask, gain
