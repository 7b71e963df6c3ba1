"""Aggregate: rows to classified.json."""

import os
import time
from typing import Any, cast

from pipeline.classify.overview import Overview, overview_of
from pipeline.files import as_text
from pipeline.inputs.reports import write_report
from pipeline.model.report import FORMAT, Head, Report
from pipeline.tasks.cache import Cache, code_digest, digest, lock, stamp_of
from pipeline.tasks.categorize import Categorize
from pipeline.tasks.project import Project
from pipeline.tasks.sources import Sources

_CODE = ("classify/*.py", "tasks/aggregate.py")


class Aggregate:
    def __init__(
        self, project: Project, cache: Cache, sources: Sources, categorize: Categorize, force: bool
    ) -> None:
        self._project = project
        self._cache = cache
        self._sources = sources
        self._categorize = categorize
        self._out = sources.settings.out
        self._record: dict[str, Any] = {} if force else cache.load("aggregated") or {}

    @property
    def overview(self) -> Overview:
        return cast(Overview, self._record["overview"])

    def report(self) -> Report:
        return Report(
            **self._head(self.overview, self._record["generated"]),
            files=list(self._categorize.rows()),
        )

    def up_to_date(self) -> bool:
        fresh = (
            self._categorize.up_to_date()
            and self._record.get("key") == self._key()
            and self._record["stamp"] == stamp_of(self._out)
        )
        if fresh:
            self._project.remember(self._sources.settings)
        return fresh

    def run(self) -> None:
        listing = self._sources.listing
        overview = overview_of(self._categorize.rows(), listing.passed, listing.skipped)
        generated = time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime())
        # Runs on different dumps may share a report: each must stamp the one that it wrote.
        with lock(self._project.cache / "report.lock", "another run to write its report"):
            write_report(self._out, self._head(overview, generated), self._categorize.rows())
            stamp = stamp_of(self._out)
            self._project.remember(self._sources.settings)
        self._record = {
            "key": self._key(),
            "stamp": stamp,
            "overview": overview,
            "generated": generated,
        }
        self._cache.store("aggregated", self._record)

    def _key(self) -> str:
        return digest(code_digest(*_CODE), self._categorize.key.encode(), os.fsencode(self._out))

    def _head(self, overview: Overview, generated: str) -> Head:
        sources = self._sources
        return Head(
            format=FORMAT,
            dump_dir=as_text(sources.settings.dump),
            data_root=as_text(sources.settings.data),
            generated=generated,
            summary=overview["summary"],
            passed_files=sources.listing.passed,
            skipped_files=sources.listing.skipped,
            leftovers=sources.listing.warnings,
            bugs=[],
            rules=sources.rules.written,
            causes=overview["causes"],
        )
