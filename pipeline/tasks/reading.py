"""A report that a command reads, with the dump that it was made from."""

import os
from datetime import datetime
from functools import cached_property
from pathlib import Path

from pipeline.inputs.dump import Pair, pairs_by_file
from pipeline.inputs.pairs import read_pair
from pipeline.inputs.reports import read_report
from pipeline.model.report import Report, Row
from pipeline.tasks.sources import Settings, Sources
from pipeline.tasks.store import digest_of


class Reading:
    """The last run's report, or a saved one, whose dump may have changed since."""

    def __init__(self, report: Report, sources: Sources, is_saved: bool) -> None:
        self.report = report
        self.sources = sources
        self.is_saved = is_saved

    @classmethod
    def saved(cls, path: Path) -> "Reading":
        """The report in this file, as it is."""
        report = read_report(path)
        settings = Settings(Path(report["dump_dir"]), Path(report["data_root"]), path)
        return cls(report, Sources(settings), is_saved=True)

    @property
    def pairs(self) -> dict[str, Pair]:
        """By file; none if the dump is stale. Of a crash, only the expected side counts."""
        return {} if self.stale else self._pairs

    @cached_property
    def stale(self) -> str | None:
        """Why the dump cannot be taken for the one that the report was made from, if so."""
        if not self.is_saved:
            return None
        dump = self.sources.settings.dump
        if not dump.is_dir():
            return f"its dump, {dump}, is not there"
        changed = next(filter(self._has_changed, self.report["files"]), None)
        return changed and f"{changed['file']} has changed in its dump, {dump}, since it was made"

    @cached_property
    def _pairs(self) -> dict[str, Pair]:
        files = [row["file"] for row in self.report["files"]]
        return pairs_by_file(self.sources.settings.dump, files)

    def _has_changed(self, row: Row) -> bool:
        if row["primary_category"] == "F":
            return False
        if not (pair := self._pairs.get(row["file"])):
            return True
        if row["digest"]:
            return row["digest"] != digest_of(read_pair(pair))
        # Format 1 has no digest, and a time in whole seconds.
        made = datetime.fromisoformat(self.report["generated"]).timestamp() + 1
        return not all(os.path.exists(path) and os.path.getctime(path) < made for path in pair)
