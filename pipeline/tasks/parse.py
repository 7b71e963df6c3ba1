"""Parse: each pair to one cached file of facts.

An entry is named by a hash of the bytes that were read, the aligning code and the sameness. The
*ledger* only saves reading: it remembers which entry each pair of file stamps led to, and the
stamp of each entry when it was last seen intact.
"""

import os
import time
from collections.abc import Iterable
from functools import partial
from typing import cast

import orjson

from pipeline.errors import TriageError, counted
from pipeline.inputs.dump import Pair
from pipeline.inputs.pairs import read_pair
from pipeline.model.facts import PairFacts, Sameness
from pipeline.tasks.cache import Cache, code_digest, digest, stamp, stamp_of
from pipeline.tasks.sources import Sources
from pipeline.tasks.workers import spread
from pipeline.terminal import note

ALIGNING_CODE = ("align/*.py", "inputs/document.py", "model/*.py")
_PREFIX = "pair-"
_TICK_NS = 20_000_000  # two edits within one tick of the file system's clock look like one
_COARSE_TICK_NS = 2_000_000_000


class Parse:
    def __init__(self, cache: Cache, sources: Sources, force: bool) -> None:
        self._cache = cache
        self._sources = sources
        self._sameness = sources.rules.sameness
        self._engine = digest(code_digest(*ALIGNING_CODE), repr(self._sameness).encode())
        ledger = None if force else cache.load("ledger")
        self._ledger = ledger if ledger and ledger["engine"] == self._engine else {}
        self._by_stamps: dict[str, str] = {}
        self._intact: dict[str, str | None] = {}
        self._on_disk = set() if force else cache.names(_PREFIX)
        self._parsed = 0
        self._stale: dict[Pair, tuple[str | None, int]] = {}
        self.finished = False
        self.entries: dict[Pair, str] = {}
        self.passing: list[str] = self._ledger.get("passing", [])  # kept though no longer dumped

    def up_to_date(self) -> bool:
        if not self.finished and self.knows(
            [each.pair for each in self._sources.listing.entries if each.pair]
        ):
            self._finish()
        return self.finished

    def run(self) -> None:
        self.learn()
        self._finish()

    def knows(self, pairs: Iterable[Pair]) -> bool:
        """Whether all these pairs have an entry. Those that do not are left for `learn`."""
        known = self._ledger.get("by_stamps", {})
        for pair in pairs:
            if pair not in self.entries:
                stamps, size = _stamps(pair)
                name = known.get(stamps)
                if name is None and self._on_disk:
                    name = _entry_name(self._engine, read_pair(pair))
                if name and self._is_intact(name):
                    self._note(pair, stamps, name)
                else:
                    self._stale[pair] = stamps, size
        return not self._stale

    def learn(self) -> None:
        import pipeline.align.pair  # noqa: F401  (once, before the workers fork)

        stale, self._stale = self._stale, {}
        work = partial(_parse, self._cache, self._engine, self._sameness)
        for pair, name in spread(
            work, list(stale), [size for _, size in stale.values()], "Parsing"
        ):
            self._note(pair, stale[pair][0], name)
        for pair in stale:
            self._intact[self.entries[pair]] = stamp_of(self._cache.path(self.entries[pair]))
        self._parsed += len(stale)

    def _finish(self) -> None:
        """Save the ledger, and drop the entries that nothing leads to any more."""
        ledger = {
            "engine": self._engine,
            "by_stamps": self._by_stamps,
            "intact": self._intact,
            "passing": self.passing,
        }
        if ledger != self._ledger:
            self._cache.store("ledger", ledger)
            self._cache.discard(self._cache.names(_PREFIX).difference(self._intact, self.passing))
        note(f"Parsed {counted(self._parsed, 'pair')}, reused {len(self.entries) - self._parsed}.")
        self.finished = True

    def facts(self, pair: Pair) -> PairFacts:
        facts = self._cache.load(self.entries[pair])
        if facts is None:
            self._cache.discard([self.entries[pair]])
            raise TriageError(
                f"{self._cache.path(self.entries[pair])}: "
                "this cache file was damaged during the run. Run the command again."
            )
        return cast(PairFacts, facts)

    def _note(self, pair: Pair, stamps: str | None, name: str) -> None:
        self.entries[pair] = name
        if stamps and not name.startswith(_PREFIX + "unread"):
            self._by_stamps[stamps] = name

    def _is_intact(self, name: str) -> bool:
        if name in self._intact:
            return True
        if name not in self._on_disk:
            return False
        now = stamp_of(self._cache.path(name))
        if now != self._ledger.get("intact", {}).get(name) and self._cache.load(name) is None:
            return False
        self._intact[name] = now
        return True


def _stamps(pair: Pair) -> tuple[str | None, int]:
    """The stamps of both files, unless too fresh to show a further edit; and their size."""
    now = time.time_ns()
    try:
        expected, actual = os.stat(pair.expected), os.stat(pair.actual)
    except OSError:
        return None, 0
    changed = max(expected.st_ctime_ns, actual.st_ctime_ns)
    settled = now - changed > (_TICK_NS if changed % 10_000_000 else _COARSE_TICK_NS)
    return (
        f"{stamp(expected)} {stamp(actual)}" if settled else None,
        expected.st_size + actual.st_size,
    )


def _entry_name(engine: str, read: tuple[bytes, bytes] | PairFacts) -> str:
    if isinstance(read, tuple):
        return _PREFIX + digest(engine.encode(), *read)
    return f"{_PREFIX}unread-{digest(orjson.dumps(read))}"


def _parse(cache: Cache, engine: str, sameness: Sameness, pair: Pair) -> str:
    from pipeline.align.pair import pair_facts

    try:
        read = read_pair(pair)
        facts = pair_facts(*read) if isinstance(read, tuple) else read
    except MemoryError:
        raise TriageError(
            f"{pair.expected}: there is not enough memory to compare this pair. Allow more, "
            "or take it out of the dump."
        ) from None
    name = _entry_name(engine, read)
    cache.store(name, facts)
    return name
