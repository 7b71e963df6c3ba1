"""Stage 2: facts, index, sidecars and rules to rows, one a line in the cache."""

import gzip
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import orjson

from pipeline.classify.tally import Company, company_of
from pipeline.files import as_text, replacing
from pipeline.inputs.dump import Pair
from pipeline.model.facts import PairFacts
from pipeline.model.report import Row
from pipeline.tasks.cache import Cache, code_digest, digest, stamp_of
from pipeline.tasks.parse import Parse
from pipeline.tasks.sources import Sources


class Categorize:
    """Stage 2: give domains, groups and categories to the facts, under the index and the rules."""

    def __init__(self, cache: Cache, sources: Sources, parse: Parse) -> None:
        self._cache = cache
        self._sources = sources
        self._parse = parse
        self.rows_file = cache.folder / "rows.jsonl.gz"  # plain, they are as large as the facts

    @cached_property
    def _record(self) -> dict[str, Any]:
        return {} if self._sources.settings.force else self._cache.load("categorized") or {}

    @cached_property
    def key(self) -> str:
        """A digest of all that the rows depend on."""
        sources, names = self._sources, self._parse.store.digests
        listing = sources.listing
        entries = [
            (file, pair and names[pair], status, detail)
            for file, pair, status, detail in listing.entries
        ]
        optional = [sources.index_bytes, *sources.sidecars]
        return digest(
            code_digest(__name__),
            self._parse.store.version.encode(),
            orjson.dumps(
                [
                    entries,
                    listing.passed,
                    listing.skipped,
                    listing.warnings,
                    sources.rules.written,
                    as_text(sources.settings.data),
                ]
            ),
            bytes([data is None for data in optional]),
            *[data for data in optional if data is not None],
        )

    @property
    def without_sidecar(self) -> int:
        """For how many rows the sidecar is missing or unreadable."""
        return int(self._record["without_sidecar"])

    def up_to_date(self) -> bool:
        """Whether the rows in the cache are those of these inputs."""
        return (
            self._parse.up_to_date()
            and self._record.get("key") == self.key
            and self._record["stamp"] == stamp_of(self.rows_file)
        )

    def run(self) -> None:
        """Write the rows."""
        from pipeline.classify.row import classify
        from pipeline.inputs.index import parse_sidecar

        sources, store = self._sources, self._parse.store
        index, rules, listing = sources.index, sources.rules, sources.listing
        sifted = self._sifted()
        without_sidecar = 0
        with replacing(self.rows_file) as file, gzip.open(file, "wb", compresslevel=1) as stream:
            for entry, data in zip(listing.entries, sources.sidecars, strict=True):
                sidecar = None if data is None else parse_sidecar(data)
                without_sidecar += sidecar is None
                facts = (sifted.get(entry.pair) or store.facts(entry.pair)) if entry.pair else None
                row = classify(entry, facts, index, rules, sidecar)
                row["digest"] = entry.pair and store.digests[entry.pair]
                line = row, company_of(facts)
                stream.write(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))

        stamp = stamp_of(self.rows_file)
        self._record = {"key": self.key, "stamp": stamp, "without_sidecar": without_sidecar}
        self._cache.store("categorized", self._record)

    def rows(self) -> Iterator[tuple[Row, Company]]:
        """Each row, still without its bugs, and the facts from which to infer them."""
        with gzip.open(self.rows_file) as lines:
            yield from map(orjson.loads, lines)

    def _sifted(self) -> dict[Pair, PairFacts]:
        """Facts anew, of the pairs whose summary of values cannot decide a rule."""
        rules, store = self._sources.rules, self._parse.store
        if not any(rule.by_value for rule in rules.accept):
            return {}
        asked: dict[str, dict[Pair, str]] = {}
        for file, pair, _, _ in self._sources.listing.entries:
            if pair and (question := rules.sieve_key(file, store.facts(pair)["findings"])):
                asked.setdefault(question, {})[pair] = file
        sifted: dict[Pair, PairFacts] = {}
        for question, files in asked.items():
            # Files that ask the same have the same rules for the causes in doubt.
            if sieve := rules.sieve(next(iter(files.values()))):
                sifted |= store.sifted(files, sieve, f"{code_digest(__name__)!r}{question}")
        return sifted
