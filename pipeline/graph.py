"""The doit tasks. doit decides what runs, for `doit` and the console script alike."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, cast

from doit import get_initial_workdir
from doit.cmd_base import ModuleTaskLoader
from doit.doit_cmd import DoitMain
from doit.exceptions import BaseFail, TaskError, TaskFailed
from doit.reporter import ErrorOnlyReporter
from doit.task import Task

from pipeline.commands.usage import COMMANDS, parse_line
from pipeline.errors import TriageError
from pipeline.tasks.project import Project
from pipeline.tasks.run import Run, Stage
from pipeline.terminal import note

CONFIG = {
    "default_tasks": ["classify"],
    "reporter": ErrorOnlyReporter,
    # Each cached file carries its own validity, so doit has nothing to remember.
    "backend": "sqlite3",
    "dep_file": ":memory:",
    "par_type": "thread",  # tasks share one Run, and the stages use all cores themselves
}
_INTERRUPTED = 130
_OBJECTS_PER_COLLECTION = 500_000  # the stages make many objects, and few cycles


class _Node(NamedTuple):
    after: tuple[str, ...]
    doc: str


STAGES = {
    "roundtrip": _Node((), "Stage of dump: run the library on every file of the corpus."),
    "judge": _Node(
        ("roundtrip",), "Stage of dump: keep the pairs that differ, and write verdicts."
    ),
    "parse": _Node((), "Stage 1: parse each changed pair into a cached JSON file of facts."),
    "categorize": _Node(("parse",), "Stage 2: give domains, groups and categories to the facts."),
    "aggregate": _Node(("categorize",), "Stage 3: write classified.json."),
    "survey": _Node(
        ("aggregate",), "Stage of explain: contrast hit sites with those that survived."
    ),
    "census": _Node(("aggregate",), "Stage of audit: count what was kept and what was lost."),
}


class Graph:
    def __init__(self, project: Project, argv: list[str]) -> None:
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        self._run = Run(project)
        self._argv = argv
        self._tasks: dict[str, Task] = {}
        self._errors: dict[str, TriageError] = {}

    @classmethod
    def beside(cls, dodo: str) -> "Graph":
        home = Path(dodo).absolute().parent
        return cls(Project(home, Path(get_initial_workdir() or home), "doit"), sys.argv[1:])

    def stage(self, name: str) -> Callable[[], Task]:
        def stage() -> Stage:
            return cast(Stage, self._run.stage(name))

        def up_to_date() -> bool:
            try:
                with _guarded():
                    return stage().up_to_date()
            except TriageError as error:
                self._errors[name] = error  # only an action may fail
                return False

        return lambda: self._add(
            Task,
            name,
            lambda: stage().run(),
            doc=STAGES[name].doc,
            task_dep=STAGES[name].after,
            uptodate=[up_to_date],
            clean=[self._clean] if name == "parse" else [],
        )

    def command(self, name: str) -> Callable[[], Task]:
        def act() -> Any:
            return import_module(f"pipeline.commands.{name}").main(self._run, self._run.asked[name])

        def create() -> Task:
            task = self._add(_Command, name, act, doc=COMMANDS[name].purpose)
            task.select = self._select
            # `doit clean` cleans the default task and what it depends on.
            task.task_dep = ["aggregate"] if name == "classify" else []
            return task

        return create

    def main(self) -> int:
        """Run a command line that starts with a command's name."""
        creators = {f"task_{name}": self.stage(name) for name in STAGES}
        creators |= {f"task_{name}": self.command(name) for name in COMMANDS}
        loader = ModuleTaskLoader({"DOIT_CONFIG": CONFIG, **creators})
        try:
            return int(DoitMain(loader, config_filenames=()).run(self._argv[:1]))
        finally:
            self._run.release()

    def _add(self, kind: type[Task], name: str, act: Callable[[], Any], **fields: Any) -> Task:
        def action() -> BaseFail | None:
            try:
                if name in self._errors:
                    raise self._errors[name]
                with _guarded():
                    return TaskFailed("gate", report=False) if act() is False else None
            except TriageError as error:
                note(f"error: {error}")
                return TaskError(str(error), report=False)

        self._tasks[name] = kind(name, [action], io={"capture": False}, **fields)
        return self._tasks[name]

    def _clean(self, dryrun: bool) -> None:
        if not dryrun:
            self._run.project.clean()

    def _select(self, first: str) -> list[str]:
        """Read the untouched command line, and link the tasks that it needs.

        Returns the last command, if it is not the first. It depends on those before it.
        """
        if self._run.asked:
            return []
        words = self._argv[self._argv.index(first) :] if first in self._argv else [first]
        asked = self._run.asked = parse_line(self._run.project, words)
        before: list[str] = []
        for name, arguments in asked.items():
            stages = COMMANDS[name].stages(arguments)
            self._tasks[name].task_dep = [*before, *stages]
            before = [name]
            if "aggregate" not in stages:  # the report was named, and is read as it is
                for stage in {"survey", "census"}.intersection(stages):
                    self._tasks[stage].task_dep = []
        if "dump" in asked:
            self._tasks["parse"].task_dep = ["judge"]
        return list(asked)[1:][-1:]


class _Command(Task):  # type: ignore[misc]
    """A task with a parser of its own: doit's drops any argument that holds `=`."""

    select: Callable[[str], list[str]]

    def init_options(self, args: list[str] | None = None) -> list[str]:
        self.options: dict[str, object] = {}
        return self.select(self.name)


@contextmanager
def _guarded() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        raise TriageError(
            f"{place}{error.strerror or error}. Check the path, its permissions and the free space."
        ) from None
    except KeyboardInterrupt:
        note("Interrupted.")
        raise SystemExit(_INTERRUPTED) from None
