"""Stage 3: rows to classified.json."""

import os
import time
from collections.abc import Iterator
from functools import cached_property
from typing import Any, cast

from pipeline.classify.overview import Overview, overview_of
from pipeline.classify.tally import Tallies
from pipeline.classify.unused import unused_patterns
from pipeline.errors import counted
from pipeline.files import as_text
from pipeline.inputs.reports import write_report
from pipeline.model.report import FORMAT, Bug, Head, Row
from pipeline.tasks.cache import Cache, code_digest, digest, stamp_of
from pipeline.tasks.categorize import Categorize
from pipeline.tasks.sources import Sources
from pipeline.terminal import warn


class Aggregate:
    """Stage 3: join the causes into bugs, and write classified.json."""

    def __init__(self, cache: Cache, sources: Sources, categorize: Categorize) -> None:
        self._cache = cache
        self._sources = sources
        self._categorize = categorize
        self._warned = False
        self.report_file = sources.settings.out

    @property
    def overview(self) -> Overview:
        """What the summary shows, kept so that printing it reads no row."""
        return cast(Overview, self._record["overview"])

    @property
    def bugs(self) -> list[Bug]:
        """The report's bugs, kept for the same reason."""
        return cast(list[Bug], self._record["bugs"])

    def warn(self) -> None:
        """Give the warnings about the inputs, once."""
        if not self._warned:
            for warning in self._sources.listing.warnings + self._record["warnings"]:
                warn(warning)
        self._warned = True

    def up_to_date(self) -> bool:
        """Whether the report on disk is the one that was written from these rows."""
        return (
            self._categorize.up_to_date()
            and self._record.get("key") == self._key()
            and self._record["stamp"] == stamp_of(self.report_file)
        )

    def run(self) -> None:
        """Write the report. The rows are read twice, so that no dump is too large for memory."""
        from pipeline.classify.bugs import bugs_of

        sources, listing = self._sources, self._sources.listing
        tallies = Tallies()

        def tallied() -> Iterator[Row]:
            for row, company in self._categorize.rows():
                tallies.add(row, company)
                yield row

        def with_bugs() -> Iterator[Row]:
            for (row, _), names in zip(self._categorize.rows(), bugs_by_row, strict=True):
                row["bugs"] = names
                yield row

        overview = overview_of(tallied(), listing.passed, listing.skipped)
        bugs, bugs_by_row = bugs_of(tallies, sources.rules)
        head = Head(
            format=FORMAT,
            dump_dir=as_text(sources.settings.dump),
            data_root=as_text(sources.settings.data),
            generated=time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime()),
            summary=overview["summary"],
            passed_files=listing.passed,
            skipped_files=listing.skipped,
            leftovers=listing.warnings,
            rules=sources.rules.written,
            bugs=bugs,
            causes=overview["causes"],
        )
        write_report(self.report_file, head, with_bugs())
        self._record = {
            "key": self._key(),
            "stamp": stamp_of(self.report_file),
            "overview": overview,
            "bugs": bugs,
            "warnings": self._warnings(tallies, bugs),
        }
        self._cache.store("aggregated", self._record)

    @cached_property
    def _record(self) -> dict[str, Any]:
        return {} if self._sources.settings.force else self._cache.load("aggregated") or {}

    def _warnings(self, tallies: Tallies, bugs: list[Bug]) -> list[str]:
        sources, listing = self._sources, self._sources.listing
        warnings = []
        has_sidecars = any(data is not None for data in sources.sidecars)  # they are optional
        if has_sidecars and sources.index_bytes and (count := self._categorize.without_sidecar):
            warnings.append(f"the sidecar is missing or unreadable for {counted(count, 'file')}")
        files = [entry.file for entry in listing.entries] + (listing.passed or [])
        cause_ids = tallies.by_id.keys() | tallies.accepted
        names = {bug["name"] for bug in bugs}
        return [*warnings, *unused_patterns(sources.rules, cause_ids, names, files)]

    def _key(self) -> str:
        rows = self._categorize.key.encode()
        return digest(code_digest(__name__), rows, os.fsencode(self.report_file))
