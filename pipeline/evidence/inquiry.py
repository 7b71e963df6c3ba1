"""Which files a question looks at, and how hard.

Only a share of a large dump is aligned and described for one question, so that an answer costs less
than a run.
"""

import zlib
from collections import Counter
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import NamedTuple

from pipeline.advice.hiding import hides_everything
from pipeline.evidence.aspects import Families
from pipeline.evidence.explain import Changes
from pipeline.evidence.sites import Original, local_place, needed_by, site_name, taken_by
from pipeline.evidence.survey import Allowance, Block, Question, survey
from pipeline.model.report import LabelledCause

_ALIGNED_BYTES, _ALIGNED_SHARE = 3_000_000, 0.07  # of the expected documents: whichever is more
_ALIGNED_FILES = 2  # at least
_RARE, _RARE_ROOM = 500, 3  # so few hits get so many times the room, if all are then seen
_DESCRIBED, _DESCRIBED_IN_A_FILE = 1200, 8  # about so many hits in all, and as many misses
_SMALL_BYTES, _SMALL_ROOM = 8_000_000, 5  # a corpus so small is soon read, and gets more room


class Answer(NamedTuple):
    """One file's, to one question."""

    blocks: list[Block]
    values: Changes | None  # if they were listed in full


class Inventory:
    """The files that can be read: about how much XML each has, and its causes."""

    def __init__(self, sizes: Mapping[str, int], causes: Mapping[str, list[LabelledCause]]) -> None:
        self.sizes = sizes
        self.causes = {file: causes.get(file, []) for file in sizes}
        self.size = sum(sizes.values())
        self.room = max(_ALIGNED_BYTES, _ALIGNED_SHARE * self.size)  # to align, for one question

    @cached_property
    def compared(self) -> set[str]:
        """The files of which something came back."""
        return {
            file
            for file, causes in self.causes.items()
            if not any(hides_everything(each["id"]) for each in causes)
        }

    @cached_property
    def taken(self) -> dict[str, set[str]]:
        """For each file, the names that its causes took away."""
        return {
            file: {name for cause in causes for name in taken_by(cause)}
            for file, causes in self.causes.items()
        }

    def to_align(self, *groups: Collection[str]) -> set[str]:
        """As many files as there is room for, the earlier groups first.

        The smallest are taken for their number, and others by lot.
        """
        sizes, room = self.sizes, self.room
        chosen: set[str] = set()
        for files in groups:
            by_size = sorted(files, key=lambda file: (sizes[file], file))
            by_lot = sorted(files, key=lambda file: zlib.crc32(file.encode()))
            for order, spare in ((by_size, room / 2), (by_lot, 0)):
                for file in order:
                    fits = room - sizes[file] >= spare or len(chosen) < _ALIGNED_FILES
                    if fits and file not in chosen:
                        chosen.add(file)
                        room -= sizes[file]
        return chosen


class Inquiry:
    """One question, with the work that it is allowed in each file."""

    def __init__(self, inventory: Inventory, question: Question) -> None:
        self.question = question
        self.places = places = {local_place(each) for each in question.causes}
        self.files: set[str] = set()
        self._inventory = inventory
        self._hits: dict[str, int] = {}
        self._unlisted: dict[str, list[str]] = {}
        names = {name for place in places for name in needed_by(place)}
        hiding = []
        for file, causes in inventory.causes.items():
            if own := [each for each in causes if local_place(each["id"]) in places]:
                self._hits[file] = sum(each["count"] for each in own)
                self._unlisted[file] = self._with_unlisted_values(own)
            elif file not in inventory.compared:
                continue
            elif not names.isdisjoint(inventory.taken[file]):
                hiding.append(file)
            self.files.add(file)
        self._all_hits = sum(self._hits.values())
        self._aligned = inventory.to_align(self._hits, hiding)
        struck_bytes = sum(inventory.sizes[file] for file in self._hits)
        if self._all_hits <= _RARE and struck_bytes <= _RARE_ROOM * inventory.room:
            self._aligned.update(self._hits)

    def may_align(self, file: str) -> bool:
        """Whether this pair is one of those that there is room for."""
        return file in self._aligned

    def listed(self, file: str) -> list[str]:
        """The causes whose values are to be read from this pair, as the report lacks some."""
        return self._unlisted.get(file, []) if self.may_align(file) else []

    def answer(self, file: str, original: Original, families: Families) -> Answer:
        """What one file has to say."""
        inventory = self._inventory
        is_small = inventory.size <= _SMALL_BYTES
        described = _DESCRIBED * (_SMALL_ROOM if is_small else 1)

        def share(part: int, whole: int) -> int:
            # Where few files can be aligned, they must stand for the others too.
            least = described // (2 * len(self._aligned)) if self.may_align(file) else 0
            return max(_DESCRIBED_IN_A_FILE, least, described * part // max(1, whole))

        allowance = Allowance(
            self.may_align(file),
            hits=share(self._hits.get(file, 0), self._all_hits),
            misses=share(inventory.sizes[file], inventory.size),
            is_thorough=is_small,
        )
        blocks = survey(original, self.question, allowance, families)
        values: Changes = Counter()
        for cause_id in self.listed(file):
            values.update(original.values(cause_id))
        return Answer(blocks, values or None)

    def _with_unlisted_values(self, own: list[LabelledCause]) -> list[str]:
        own = [each for each in own if each["id"] in self.question.causes]
        lacks = any(way["values"] is None for each in own for way in each["ways"])
        is_whole = self.question.holding is None and all(site_name(each) for each in self.places)
        return sorted({each["id"] for each in own}) if lacks and is_whole else []
