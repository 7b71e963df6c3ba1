"""Stage 1: each pair of the dump to a cached JSON file of facts."""

from functools import cached_property

from pipeline.errors import counted
from pipeline.inputs.dump import Pair
from pipeline.tasks.cache import Cache
from pipeline.tasks.sources import Sources
from pipeline.tasks.store import LEDGER, FactStore
from pipeline.terminal import note


class Parse:
    """Stage 1: parse each changed pair into a cached JSON file of facts."""

    def __init__(self, cache: Cache, sources: Sources) -> None:
        self._cache = cache
        self._sources = sources
        self._done = False
        self.ledger = cache.path(LEDGER)

    @cached_property
    def store(self) -> FactStore:
        """Where later stages find the facts."""
        settings = self._sources.settings
        return FactStore(self._cache, self._sources.rules.keys, settings.force, settings.jobs)

    def up_to_date(self) -> bool:
        """Whether every pair has its facts, and no others are kept."""
        self._done = self._done or self.store.is_saved(self._pairs)
        return self._done

    def run(self) -> None:
        """Parse the pairs whose bytes are new."""
        self.store.learn(self._pairs)
        self.store.save(self._pairs)
        self._done = True

    def tell(self) -> None:
        """Say how much of the work was saved."""
        parsed, known = self.store.parsed, len(self.store.digests)
        note(f"Parsed {counted(parsed, 'pair')}, reused {max(0, known - parsed)}.")

    @cached_property
    def _pairs(self) -> list[Pair]:
        return [entry.pair for entry in self._sources.listing.entries if entry.pair]
