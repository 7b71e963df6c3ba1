"""The three stages of one classification, joined, and the lock under which they run."""

from functools import cached_property
from pathlib import Path
from typing import BinaryIO, Protocol, cast

import orjson

from pipeline.model.report import Report
from pipeline.tasks.aggregate import Aggregate
from pipeline.tasks.cache import cache_of, lock
from pipeline.tasks.categorize import Categorize
from pipeline.tasks.parse import Parse
from pipeline.tasks.sources import Settings, Sources


class Stage(Protocol):
    """A step from the dump towards the report. Its docstring is its line in `doit list`."""

    def up_to_date(self) -> bool:
        """Whether running it would change nothing. Asking changes nothing either."""

    def run(self) -> None:
        """Bring it up to date. The stages before it are."""


class Stages:
    """Making these reads nothing. Whoever runs them does so between `begin` and `finish`."""

    def __init__(self, settings: Settings, cache_root: Path) -> None:
        self._root = cache_root
        self._cache = cache_of(cache_root, settings.dump)
        self._lock: BinaryIO | None = None
        self._written: BinaryIO | None = None
        self.sources = Sources(settings)
        self.parse = Parse(self._cache, self.sources)
        self.categorize = Categorize(self._cache, self.sources, self.parse)
        self.aggregate = Aggregate(self._cache, self.sources, self.categorize)
        self.in_order: tuple[Stage, ...] = (self.parse, self.categorize, self.aggregate)

    def begin(self) -> None:
        """Wait until no other run of this project is in its stages."""
        self._lock = self._lock or lock(self._root, self._cache)

    def finish(self) -> None:
        """Let the next run in. The report stays open, so that one cannot replace it under us."""
        written = self.aggregate.report_file.open("rb")
        self.close()
        self._written = written

    def close(self) -> None:
        """Let go of all that is open."""
        for stream in filter(None, (self._lock, self._written)):
            stream.close()
        self._lock = self._written = None

    @cached_property
    def report(self) -> Report:
        """The report of the finished stages."""
        assert self._written
        return cast(Report, orjson.loads(self._written.read()))
