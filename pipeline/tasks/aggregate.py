"""Stage 3: rows to classified.json."""

import os
import time
from functools import cached_property
from typing import Any, cast

from pipeline.classify.overview import Overview, overview_of
from pipeline.files import as_text
from pipeline.inputs.reports import write_report
from pipeline.model.report import FORMAT, Head
from pipeline.tasks.cache import Cache, code_digest, digest, stamp_of
from pipeline.tasks.categorize import Categorize
from pipeline.tasks.sources import Sources


class Aggregate:
    """Stage 3: join the causes into bugs, and write classified.json."""

    def __init__(self, cache: Cache, sources: Sources, categorize: Categorize) -> None:
        self._cache = cache
        self._sources = sources
        self._categorize = categorize
        self.report_file = sources.settings.out

    @property
    def overview(self) -> Overview:
        """What the summary shows, kept so that printing it reads no row."""
        return cast(Overview, self._record["overview"])

    def up_to_date(self) -> bool:
        """Whether the report on disk is the one that was written from these rows."""
        return (
            self._categorize.up_to_date()
            and self._record.get("key") == self._key()
            and self._record["stamp"] == stamp_of(self.report_file)
        )

    def run(self) -> None:
        """Write the report."""
        sources, listing = self._sources, self._sources.listing
        overview = overview_of(self._categorize.rows(), listing.passed, listing.skipped)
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
            bugs=[],
            causes=overview["causes"],
        )
        write_report(self.report_file, head, self._categorize.rows())
        self._record = {
            "key": self._key(),
            "stamp": stamp_of(self.report_file),
            "overview": overview,
        }
        self._cache.store("aggregated", self._record)

    @cached_property
    def _record(self) -> dict[str, Any]:
        return {} if self._sources.settings.force else self._cache.load("aggregated") or {}

    def _key(self) -> str:
        rows = self._categorize.key.encode()
        return digest(code_digest(__name__), rows, os.fsencode(self.report_file))
