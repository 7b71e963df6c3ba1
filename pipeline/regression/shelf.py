"""The folder that one run of `fixtures` fills, and what became of each group."""

from contextlib import suppress
from pathlib import Path
from typing import TypedDict

from pipeline.document import UnusableError
from pipeline.regression.cuts import Tree
from pipeline.regression.making import Making, Outcome
from pipeline.regression.store import fixture_name, load_fixtures, write_fixture
from pipeline.regression.trial import hidden_sites
from pipeline.rows import CauseTotal


class Made(TypedDict):
    group: str
    cause: str
    outcome: Outcome
    source: str | None
    path: str | None
    elements: int | None
    round_trips: int


class Shelf:
    def __init__(self, folder: Path, shown: str, totals: list[CauseTotal]) -> None:
        self._folder = folder
        self.shown = shown  # the folder as the user could type it
        existing = load_fixtures(folder)
        self._taken = {fixture.name for fixture in existing}
        self._names = {total["id"]: fixture_name(total["id"]) for total in totals}
        self._names |= {fixture.cause: fixture.name for fixture in existing}  # it may be renamed
        self.made = {total["id"]: self._untouched(total) for total in totals}

    def has(self, cause_id: str) -> bool:
        return self._names[cause_id] in self._taken

    def put(self, making: Making) -> None:
        """Write its fixture, if it came to one."""
        case, cause = making.case, making.cause
        entry = self.made[cause["id"]]
        entry["group"], entry["outcome"] = cause["group"], making.outcome
        entry["source"], entry["round_trips"] = case.source, making.trips
        if making.outcome in ("shrunk", "unshrunk"):
            name, hidden = self._names[cause["id"]], hidden_sites(cause["id"], making.causes)
            write_fixture(self._folder, name, case, cause["id"], cause["domain"], hidden)
            entry["path"] = self._path(cause["id"])
            with suppress(UnusableError):
                entry["elements"] = Tree(case.document).size()

    def _path(self, cause_id: str) -> str:
        return f"{self.shown}/{self._names[cause_id]}.xml"

    def _untouched(self, total: CauseTotal) -> Made:
        there = self.has(total["id"])
        return Made(
            group=total["group"],
            cause=total["id"],
            outcome="kept" if there else "no-document",
            source=None,
            path=self._path(total["id"]) if there else None,
            elements=None,
            round_trips=0,
        )
