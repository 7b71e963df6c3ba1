"""What the stages that read the dump again have in common."""

import os
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, TypeVar

import orjson

from pipeline.errors import TriageError
from pipeline.inputs.dump import Pair, expected_sizes, pairs_by_file
from pipeline.inputs.reports import rules_of
from pipeline.model.facts import Sameness
from pipeline.tasks.cache import code_digest, digest, stamp_of
from pipeline.tasks.parse import ALIGNING_CODE
from pipeline.tasks.run import Run
from pipeline.tasks.workers import spread

Result = TypeVar("Result")

_CODE = (*ALIGNING_CODE, "evidence/*.py", "advice/*.py", "tasks/*.py")
_KEPT_RESULTS = 64


class Measuring:
    """A result that is cached for as long as the dump's files and the question stay the same."""

    def __init__(self, run: Run, command: str) -> None:
        self.arguments = run.arguments(command)
        self.report = run.report(self.arguments.report)
        self.sameness: Sameness = rules_of(self.report).sameness
        self.result: Any = None
        self._run = run
        self._dump = run.sources_of(self.arguments.report).settings.dump

    @cached_property
    def pairs(self) -> dict[str, Pair]:
        """By file. A pipeline error's actual document is not there, or is a leftover."""
        pairs = pairs_by_file(self._dump, [row["file"] for row in self.report["files"]])
        for row in self.report["files"]:
            compared = row["first_divergence_path"] is not None
            if compared and not all(map(os.path.exists, pairs.get(row["file"], [""]))):
                raise TriageError(
                    f"{self._dump}: {row['file']} is gone from the report's dump. Put it back, "
                    "or classify a new dump."
                )
        return pairs

    def load(self, question: object) -> bool:
        stamps = [[file, *map(stamp_of, pair)] for file, pair in self.pairs.items()]
        self._name = "measured-" + digest(
            code_digest(*_CODE), orjson.dumps([question, [*self.sameness], stamps])
        )
        self.result = self._run.cache(self._dump).load(self._name)
        return self.result is not None

    def store(self, result: object) -> None:
        self.result = result
        cache = self._run.cache(self._dump)
        old = sorted(cache.names("measured-"), key=lambda name: -os.path.getmtime(cache.path(name)))
        cache.discard(old[_KEPT_RESULTS:])
        cache.store(self._name, result)

    @cached_property
    def sizes(self) -> dict[str, int]:
        return expected_sizes(self.pairs)

    def each(self, work: Callable[[str], Result], files: list[str]) -> Iterator[tuple[str, Result]]:
        return spread(
            work, files, [2 * self.sizes.get(file, 0) for file in files], "Reading the dump"
        )
