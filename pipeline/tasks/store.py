"""The facts of each pair, parsed once and cached.

An entry is named by the aligning code, the rules' keys and a hash of the bytes that were read. The
*ledger* only saves reading: it remembers which bytes each pair of file stamps stood for, and the
stamp of each entry when it was last seen intact.
"""

import os
import time
from collections.abc import Collection
from functools import cached_property
from importlib import import_module
from typing import NamedTuple, TypedDict, cast

import orjson

from pipeline.errors import TriageError
from pipeline.inputs.dump import Pair
from pipeline.inputs.pairs import read_pair
from pipeline.model.facts import Keys, PairFacts, Sieve, lone_cause
from pipeline.tasks.cache import Cache, code_digest, digest, stamp, stamp_of
from pipeline.tasks.workers import spread

LEDGER = "ledger"
_PREFIX = "pair-"
_SIFTED = "-sifted"
_UNREAD = "unread-"  # starts the digest of a pair that is worth trying again on the next run
_TICK_NS = 20_000_000  # two edits within one tick of the file system's clock look like one
_COARSE_TICK_NS = 2_000_000_000
_TOO_LARGE_HERE = lone_cause(
    "input:oversized", expected="there was not enough memory to compare this pair"
)


class _Ledger(TypedDict):
    prefix: str  # of the entries that it speaks of
    digests: dict[str, str]  # by the stamps of a pair
    intact: dict[str, str | None]  # by digest, the stamp of its entry
    spare: list[str]  # the digests of pairs that `dump` found the same, and will meet again


class _Seen(NamedTuple):
    stamps: str | None  # None while the files are too fresh to show a further edit
    size: int


def digest_of(read: tuple[bytes, bytes] | PairFacts) -> str:
    """What tells apart the contents of pairs, as `read_pair` gives them."""
    return digest(*read) if isinstance(read, tuple) else _UNREAD + digest(orjson.dumps(read))


class FactStore:
    """The cached facts of one dump. With `force`, what earlier runs cached is not believed."""

    def __init__(self, cache: Cache, keys: Keys, force: bool, jobs: int | None) -> None:
        self._cache = cache
        self._keys = keys
        self._force = force
        self._jobs = jobs
        self._seen: dict[Pair, _Seen] = {}
        self._intact: dict[str, str | None] = {}
        self.version = digest(code_digest(__name__), repr(keys).encode())[:12]
        self.digests: dict[Pair, str] = {}  # of the pairs whose facts are in the cache
        self.parsed = 0  # how many of those this run had to parse

    def unknown(self, pairs: Collection[Pair]) -> list[Pair]:
        """The pairs for which the ledger cannot vouch. Only stamps are looked at."""
        ledger = self._ledger
        for pair in pairs:
            if pair not in self._seen:
                seen = self._seen[pair] = _look_at(pair)
                known = ledger["digests"].get(seen.stamps or "")
                if known and (now := self._stamp(known)) and now == ledger["intact"].get(known):
                    self.digests[pair], self._intact[known] = known, now
        return [pair for pair in pairs if pair not in self.digests]

    def learn(self, pairs: Collection[Pair]) -> None:
        """See that all these pairs have their facts in the cache."""
        unknown = self.unknown(pairs)
        cached = set() if self._force or not unknown else self._cache.names(self._name(""))

        def work(pair: Pair) -> tuple[str, bool]:
            read = read_pair(pair)
            name = self._name(content := digest_of(read))
            if name in cached and self._cache.load(name) is not None:
                return content, False
            self._cache.store(name, self._compare(read))
            return content, True

        if len(unknown) > len(cached):
            import_module("pipeline.align")  # once, before the workers fork
        for pair, result in spread(work, unknown, self._sizes(unknown), "Parsing", self._jobs):
            content, parsed = result or (digest_of(_TOO_LARGE_HERE), True)
            if not result:
                self._cache.store(self._name(content), _TOO_LARGE_HERE)
            self.digests[pair] = content
            self.parsed += parsed
        for pair in unknown:
            self._intact[self.digests[pair]] = self._stamp(self.digests[pair])

    def is_saved(self, pairs: Collection[Pair]) -> bool:
        """Whether the ledger on disk speaks for just these pairs."""
        return not self.unknown(pairs) and self._ledger_for(pairs) == self._ledger

    def save(self, pairs: Collection[Pair]) -> None:
        """Write the ledger of these known pairs, and drop the entries that nothing leads to."""
        self._ledger = ledger = self._ledger_for(pairs)
        self._cache.store(LEDGER, ledger)
        live = set(map(self._name, [*ledger["intact"], *ledger["spare"]]))
        self._cache.discard(
            name for name in self._cache.names(_PREFIX) if name.removesuffix(_SIFTED) not in live
        )

    def facts(self, pair: Pair) -> PairFacts:
        """The facts of a known pair."""
        name = self._name(self.digests[pair])
        if (facts := self._cache.load(name)) is None:
            self._cache.discard([name])
            raise TriageError(
                f"{self._cache.path(name)}: this cache file was damaged during the run. "
                "Run the command again."
            )
        return cast(PairFacts, facts)

    def sifted(self, pairs: Collection[Pair], sieve: Sieve, question: str) -> dict[Pair, PairFacts]:
        """The facts of known pairs under a sieve. `question` changes whenever the sieve does."""
        names = {pair: self._name(self.digests[pair]) + _SIFTED for pair in pairs}
        stored = {pair: None if self._force else self._cache.load(names[pair]) for pair in pairs}
        found = {pair: each[1] for pair, each in stored.items() if each and each[0] == question}

        def work(pair: Pair) -> PairFacts:
            read = read_pair(pair)
            if digest_of(read) != self.digests[pair]:
                raise TriageError(
                    f"{pair.actual}: this pair changed during the run. Run the command again."
                )
            facts = self._compare(read, sieve)
            self._cache.store(names[pair], [question, facts])
            return facts

        rest = [pair for pair in pairs if pair not in found]
        for pair, facts in spread(work, rest, self._sizes(rest), "Parsing", self._jobs):
            found[pair] = facts or _TOO_LARGE_HERE
        self.parsed += len(rest)
        return found

    @cached_property
    def _ledger(self) -> _Ledger:
        ledger = None if self._force else self._cache.load(LEDGER)
        if ledger and ledger["prefix"] == self._name(""):
            return cast(_Ledger, ledger)
        return _Ledger(prefix="", digests={}, intact={}, spare=[])

    def _ledger_for(self, pairs: Collection[Pair]) -> _Ledger:
        own = {pair: self.digests[pair] for pair in pairs}
        spare = sorted({each for pair, each in self.digests.items() if pair not in own})
        return _Ledger(
            prefix=self._name(""),
            digests={
                stamps: each
                for pair, each in own.items()
                if (stamps := self._seen[pair].stamps) and not each.startswith(_UNREAD)
            },
            intact={each: self._intact[each] for each in own.values()},
            spare=spare or self._ledger["spare"],
        )

    def _compare(
        self, read: tuple[bytes, bytes] | PairFacts, sieve: Sieve | None = None
    ) -> PairFacts:
        from pipeline.align import pair_facts  # brings lxml, which an idle run does without

        return pair_facts(*read, self._keys, sieve) if isinstance(read, tuple) else read

    def _name(self, content: str) -> str:
        return f"{_PREFIX}{self.version}-{content}"

    def _stamp(self, content: str) -> str | None:
        return stamp_of(self._cache.path(self._name(content)))

    def _sizes(self, pairs: list[Pair]) -> list[int]:
        return [self._seen[pair].size for pair in pairs]


def _look_at(pair: Pair) -> _Seen:
    now = time.time_ns()
    try:
        expected, actual = os.stat(pair.expected), os.stat(pair.actual)
    except OSError:
        return _Seen(None, 0)
    changed = max(expected.st_ctime_ns, actual.st_ctime_ns)
    settled = now - changed > (_TICK_NS if changed % 10_000_000 else _COARSE_TICK_NS)
    size = expected.st_size + actual.st_size
    return _Seen(
        f"{stamp(expected)} {stamp(actual)}" if settled else None,
        pair.unpacked(size),
    )
