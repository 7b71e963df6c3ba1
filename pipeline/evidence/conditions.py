"""The conditions that might tell hit sites from the others, each with the sites that meet it."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from heapq import nlargest
from typing import NamedTuple

from pipeline.evidence.values import Block, Subject
from pipeline.evidence.wording import is_number, negated, noun, presence, quoted

_Pieces = list[tuple[int, int]]  # a block's number, and a mask of its sites

_VALUES = 6  # of one subject, that are tried on their own
_NAMED = {
    ",": "a comma",
    " ": "a space",
    "\n": "a line break",
    "\t": "a tab",
    "\r": "a carriage return",
}
_FORMS: dict[str, Callable[[str], object]] = {
    "holds a character outside ASCII": lambda value: not value.isascii(),
    "starts or ends with a blank": lambda value: value != value.strip(),
    "holds two blanks in a row": re.compile(r"\s\s").search,
    "holds a capital letter": lambda value: value != value.lower(),
    "is a number": is_number,
    "is negative": re.compile(r"-[0.]*[1-9][0-9.]*").fullmatch,
    "has a fraction": re.compile(r"[+-]?[0-9]*\.0*[1-9][0-9]*").fullmatch,
    "has a leading zero": re.compile(r"0[0-9]+").fullmatch,
}
_PUNCTUATION = re.compile(r"[^\w\x80-\U0010ffff]").findall
_DISTANCE = {"own": 0, "anywhere": 0, "count": 2, "sibling": 2, "ancestor": 2}
_ELSEWHERE = 3


class Condition(NamedTuple):
    text: str
    sites: int
    oddness: int  # 0 for the likeliest kind of trigger
    alike: tuple[str, ...] = ()  # odder conditions that just the same sites meet


class Sites:
    """All the sites of a cause. A set of them is one bit mask, with each block at a whole byte."""

    def __init__(self, blocks: list[tuple[str, Block]]) -> None:
        self.blocks = blocks
        self._spans: list[tuple[int, int]] = []
        self._length = 0
        self._values: dict[Subject, dict[str | None, _Pieces]] = {}
        for number, (_, block) in enumerate(blocks):
            length = (block.size + 7) // 8
            self._spans.append((self._length, length))
            self._length += length
            for subject, masks in block.facts.items():
                known = self._values.setdefault(subject, {})
                for value, mask in masks.items():
                    known.setdefault(value, []).append((number, mask))
        self._hits = [block.hits for _, block in blocks]
        self.hits = self._joined(enumerate(self._hits))
        self.all = self.of_files(lambda _: True)

    def of_files(self, chosen: Callable[[str], bool]) -> int:
        return self._joined(
            (n, (1 << block.size) - 1)
            for n, (file, block) in enumerate(self.blocks)
            if chosen(file)
        )

    def files_in(self, sites: int) -> set[str]:
        data = sites.to_bytes(self._length, "little")
        spans = zip(self.blocks, self._spans, strict=True)
        return {
            file
            for (file, _), (start, length) in spans
            if data.count(0, start, start + length) < length
        }

    def conditions(self) -> Iterator[Condition]:
        for subject, values in sorted(self._values.items()):
            oddness = _DISTANCE.get(subject.kind, _ELSEWHERE) + subject.path.count("/")
            if there := values.get(None):
                sites = self._joined(there)
                yield Condition(presence(subject, True), sites, oddness)
                yield Condition(presence(subject, False), self.all & ~sites, oddness + 2)
            if texts := {
                value: pieces
                for value, pieces in sorted(values.items(), key=lambda item: item[0] or "")
                if value is not None
            }:
                for text, sites, odd, _ in self._about_values(subject.kind, texts):
                    yield Condition(f"{noun(subject)} {text}", sites, oddness + odd)

    def _about_values(self, kind: str, values: dict[str, _Pieces]) -> Iterator[Condition]:
        counts = {value: self._counted(pieces) for value, pieces in values.items()}
        valued = self._joined(piece for pieces in values.values() for piece in pieces)

        def having(chosen: Iterable[str]) -> int:
            return self._joined(piece for value in chosen for piece in values[value])

        for value in nlargest(_VALUES, counts, key=lambda value: purity(*counts[value])):
            yield Condition(f"is {quoted(value)}", having([value]), 1)
        if len(values) == 1:
            return
        for value in nlargest(2, counts, key=lambda value: counts[value][1] - counts[value][0]):
            yield Condition(f"is not {quoted(value)}", valued & ~having([value]), 3)
        numbers = {value: float(value) for value in values if is_number(value)}
        for text, chosen in _beyond(numbers, counts, "is {} or more", "is {} or less"):
            yield Condition(text, having(chosen), 3)
        if kind not in ("own", "sibling", "ancestor"):
            return
        forms: dict[str, list[str]] = {
            text: list(filter(fits, values)) for text, fits in _FORMS.items()
        }
        for value in values.keys() - numbers.keys():
            for mark in set(_PUNCTUATION(value)):
                forms.setdefault(f"holds {_NAMED.get(mark) or quoted(mark)}", []).append(value)
        for text, chosen in sorted(forms.items()):
            if 0 < len(chosen) < len(values):
                sites = having(chosen)
                yield Condition(text, sites, 2)
                yield Condition(negated(text), valued & ~sites, 4)
        lengths = {value: float(len(value)) for value in values}
        for text, chosen in _beyond(
            lengths, counts, "has {} characters or more", "has {} characters or fewer"
        ):
            yield Condition(text, having(chosen), 5)

    def _counted(self, pieces: _Pieces) -> tuple[int, int]:
        hit = total = 0
        for number, mask in pieces:
            hit += (mask & self._hits[number]).bit_count()
            total += mask.bit_count()
        return hit, total

    def _joined(self, pieces: Iterable[tuple[int, int]]) -> int:
        masks: dict[int, int] = {}
        for number, mask in pieces:
            masks[number] = masks.get(number, 0) | mask
        data = bytearray(self._length)
        for number, mask in masks.items():
            start, length = self._spans[number]
            data[start : start + length] = mask.to_bytes(length, "little")
        return int.from_bytes(data, "little")


def purity(hit: int, total: int) -> float:
    """Hits, heavily discounted by the sites that meet the same condition and survive."""
    return hit * math.pow(hit / total, 8) if hit else 0


def _beyond(
    measures: dict[str, float], counts: dict[str, tuple[int, int]], *wordings: str
) -> Iterator[tuple[str, list[str]]]:
    """The values at or above the best threshold, and those at or below the best one."""
    hits: Counter[float] = Counter()
    totals: Counter[float] = Counter()
    for value, measure in measures.items():
        hits[measure] += counts[value][0]
        totals[measure] += counts[value][1]
    for sign, wording in zip((1, -1), wordings, strict=True):
        hit = total = 0
        best, bound = 0.0, None
        for measure in sorted(totals, reverse=sign > 0)[:-1]:
            hit, total = hit + hits[measure], total + totals[measure]
            if purity(hit, total) > best:
                best, bound = purity(hit, total), measure
        if bound is not None:
            chosen = [
                value for value, measure in measures.items() if sign * measure >= sign * bound
            ]
            yield wording.format(f"{bound:.15g}"), chosen
