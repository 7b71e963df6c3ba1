"""One command line: what it asks for, and the stages that serve it."""

from argparse import Namespace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

from pipeline.errors import TriageError
from pipeline.inputs.reports import read_report
from pipeline.model.report import Report
from pipeline.tasks.aggregate import Aggregate
from pipeline.tasks.cache import Cache
from pipeline.tasks.categorize import Categorize
from pipeline.tasks.parse import Parse
from pipeline.tasks.project import Project, Settings
from pipeline.tasks.sources import Sources


class Stage(Protocol):
    def up_to_date(self) -> bool: ...

    def run(self) -> None: ...


class Run:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.asked: dict[str, Namespace] = {}  # by command, in the order typed
        self._caches: dict[Path, Cache] = {}
        self._stages: dict[str, Stage] = {}
        self._reports: dict[str | None, Report] = {}

    def stage(self, name: str) -> Any:
        """The stage in the module of this name. Those that few commands need load on demand."""
        if name in ("parse", "categorize", "aggregate"):
            return getattr(self, name)
        if name not in self._stages:
            self._stages[name] = getattr(import_module(f"pipeline.tasks.{name}"), name.title())(
                self
            )
        return self._stages[name]

    def arguments(self, command: str) -> Namespace:
        if command not in self.asked:
            remedy = self.project.command(command, "--help")
            raise TriageError(f"this task is a stage of `{command}`. See `{remedy}`.")
        return self.asked[command]

    @cached_property
    def settings(self) -> Settings:
        if "dump" in self.asked:
            settings = self.project.given(self.asked["dump"])
        elif "classify" in self.asked:
            settings = self.project.to_classify(self.asked["classify"])
        else:
            settings = self.project.current()
        if not self._is_named_report(settings.out):
            return settings
        if "dump" in self.asked or "classify" in self.asked:
            raise TriageError(
                f"{settings.out}: this report is both read and written here. Copy it, "
                "and name the copy."
            )
        return settings._replace(out=self.project.unsaved)

    def _is_named_report(self, path: Path) -> bool:
        typed = [
            getattr(each, key, None) for each in self.asked.values() for key in ("old", "report")
        ]
        return path.resolve() in [self.project.path(each).resolve() for each in typed if each]

    def output(self, typed: str) -> Path:
        """A file to write, which must not be a report that this command line reads."""
        path = self.project.path(typed)
        if self._is_named_report(path):
            raise TriageError(
                f"{path}: this report is read here, and would be replaced. Name another file."
            )
        return path

    @cached_property
    def sources(self) -> Sources:
        return Sources(self.settings)

    def cache(self, dump: Path) -> Cache:
        """A dump's cache, which no other run uses until `release`."""
        if dump not in self._caches:
            self._caches[dump] = Cache(self.project.cache, dump)
        return self._caches[dump]

    def release(self) -> None:
        while self._caches:
            self._caches.popitem()[1].close()

    @cached_property
    def _force(self) -> bool:
        return any(self.asked[name].force for name in ("dump", "classify") if name in self.asked)

    @cached_property
    def parse(self) -> Parse:
        return Parse(self.cache(self.settings.dump), self.sources, self._force)

    @cached_property
    def categorize(self) -> Categorize:
        return Categorize(self.cache(self.settings.dump), self.sources, self.parse, self._force)

    @cached_property
    def aggregate(self) -> Aggregate:
        cache = self.cache(self.settings.dump)
        return Aggregate(self.project, cache, self.sources, self.categorize, self._force)

    def report(self, named: str | None) -> Report:
        """The report that was named, as it is; or else the current one."""
        if named not in self._reports:
            report = read_report(self.project.path(named)) if named else self.aggregate.report()
            self._reports[named] = report
        return self._reports[named]

    def sources_of(self, named: str | None) -> Sources:
        """The dump and the data folder that a report was made from."""
        if not named:
            return self.sources
        report = self.report(named)
        return Sources(
            Settings(Path(report["dump_dir"]), Path(report["data_root"]), self.project.unsaved)
        )
