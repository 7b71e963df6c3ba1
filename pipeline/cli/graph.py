"""The doit tasks. doit decides what runs, for `doit` and the console script alike."""

import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from doit import get_initial_workdir
from doit.cmd_base import DodoTaskLoader, ModuleTaskLoader
from doit.cmd_run import Run
from doit.cmdparse import CmdOption, CmdParse, CmdParseError
from doit.doit_cmd import DoitMain
from doit.exceptions import BaseFail, TaskError, TaskFailed
from doit.reporter import ErrorOnlyReporter
from doit.task import Task

from pipeline.cli import BAD_USAGE, INTERRUPTED
from pipeline.cli.call import Call
from pipeline.cli.commands import COMMANDS, module_of
from pipeline.cli.line import (
    CLEAN,
    PROGRAM,
    Asked,
    Resolved,
    parser_of,
    read_line,
    resolve,
    starting_with_command,
)
from pipeline.cli.project import Project
from pipeline.cli.record import forgive_a_full_disk, record_config
from pipeline.errors import TriageError
from pipeline.tasks.stages import Stage, Stages
from pipeline.terminal import note

TaskFields = dict[str, Any]

_STAGE_NAMES = ("roundtrip", "parse", "categorize", "aggregate")
_RAN = "ran"  # in doit's record of a stage, until `doit forget`
_OBJECTS_PER_COLLECTION = 500_000  # the stages make many objects, and few cycles


class Request(NamedTuple):
    """What doit was asked to do."""

    words: list[str]  # the tasks to run, with their arguments
    action: str = "run"  # or another of doit's own commands, such as list
    always: bool = False


class Graph:
    """Makes the tasks of one project for one command line."""

    def __init__(self, project: Project, request: Request, dodo: dict[str, Any]) -> None:
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        self._project = project
        self._request = request
        self._dodo = dodo
        self._begun = False

    @classmethod
    def for_doit(cls, dodo: dict[str, Any]) -> "Graph":
        """The graph of a dodo.py, given its globals."""
        home = Path(dodo["__file__"]).absolute().parent
        project = Project(home, Path(get_initial_workdir() or home), "doit")
        return cls(project, _request_of(sys.argv[1:]), dodo)

    def config(self) -> dict[str, Any]:
        """What belongs in DOIT_CONFIG."""
        runs_stages = self._request.action == "run" and (
            self._project.program != PROGRAM
            or any(each.needs_stages for each in self._line.values())
        )
        return {
            "default_tasks": ["classify"],
            "reporter": ErrorOnlyReporter,
            "forget_sub": True,  # `doit forget` reaches the stages behind the default task
            "par_type": "thread",  # the tasks share what they read, and use all cores themselves
            **record_config(self._project.build, create=runs_stages),
        }

    def install(self) -> None:
        """Add every task to the dodo.py. This project's own spells the same stages out."""
        own = self._dodo.get("DOIT_CONFIG", {})
        config = self.config() | {"default_tasks": self._other_tasks() or ["classify"]}
        if self._project.program != PROGRAM:
            del config["reporter"]
        if own.keys() & {"backend", "dep_file", "codec_cls"}:
            del config["backend"], config["dep_file"], config["codec_cls"]
        self._dodo.update(
            self.commands(),
            DOIT_CONFIG=config | own,
            task_roundtrip=lambda: (
                self.roundtrip() | {"targets": self.target(self.stages.sources.settings.dump)}
            ),
            task_parse=lambda: (
                self.stage(self.stages.parse)
                | {
                    "task_dep": self.if_dumping("roundtrip"),
                    "targets": self.target(self.stages.parse.ledger),
                }
            ),
            task_categorize=lambda: (
                self.stage(self.stages.categorize)
                | {"task_dep": ["parse"], "targets": self.target(self.stages.categorize.rows_file)}
            ),
            task_aggregate=lambda: (
                self.stage(self.stages.aggregate)
                | {
                    "task_dep": ["categorize"],
                    "targets": self.target(self.stages.aggregate.report_file),
                }
            ),
        )

    def run(self) -> int:
        """Have doit run the line, with no dodo.py. The last command depends on those before it."""
        self.install()
        stages = self.stages  # bad settings end the run here
        main = DoitMain(ModuleTaskLoader(self._dodo), config_filenames=())
        try:
            return int(main.run(list(self._line)[-1:]))
        finally:
            stages.close()

    @cached_property
    def stages(self) -> Stages:
        """The stages, under the settings that the command line comes to."""
        settings = self._resolved.settings
        force = settings.force or self._request.always
        return Stages(settings._replace(force=force), self._project.cache)

    def target(self, path: Path | str) -> list[str]:
        """Both spellings of a path, since doit matches a `file_dep` to a target by its text."""
        return [os.path.relpath(path), str(path)]

    def if_dumping(self, task: str) -> list[str]:
        """A dependency that holds only on a command line with `dump`."""
        return [task] if "dump" in self._line else []

    def roundtrip(self) -> TaskFields:
        """The task that runs the library. Nothing shows when that changes, so it always runs."""

        def act() -> None:
            from pipeline.cli.commands.dump import round_trip

            if "dump" not in self._line:
                remedy = self._project.command("dump", "--help")
                raise TriageError(f"this task is a stage of `dump`. See `{remedy}`.")
            self._begin()
            round_trip(self._call(self._line["dump"]))

        forgive_a_full_disk()
        doc = "Stage of dump: run the library on the corpus, and keep the pairs that differ."
        return _fields(act, doc)

    def stage(self, stage: Stage) -> TaskFields:
        """A stage's action and its check."""

        def up_to_date(task: Task, values: dict[str, Any]) -> bool:
            try:
                with _as_triage_error():
                    self._begin()
                    fresh = _RAN in values and not self._request.always and stage.up_to_date()
                    if fresh:
                        self._after(stage)
                    return fresh
            except TriageError:
                return False  # only an action may fail, and the action meets the same error

        def act() -> dict[str, bool]:
            self._begin()
            stage.run()
            self._after(stage)
            return {_RAN: True}

        cleaning = [self._clean] if stage is self.stages.parse else []
        return _fields(act, stage.__doc__) | {"uptodate": [up_to_date], "clean": cleaning}

    def commands(self) -> dict[str, Callable[[], Task]]:
        """A task creator for each command, under the name that doit looks for."""
        return {f"task_{name}": (lambda name=name: self._command(name)) for name in COMMANDS}  # type: ignore[misc]

    def _command(self, name: str) -> Task:
        def act() -> bool | None:
            asked = self._line.get(name) or read_line(self._project, [name], ())[name]
            return module_of(name).run(self._call(asked))

        asked, order = self._line.get(name), list(self._line)
        needs_stages = asked.needs_stages if asked else COMMANDS[name].reads_last_run
        earlier = order[: order.index(name)] if asked else []
        task = _CommandTask(
            name,
            task_dep=[*earlier, *(["aggregate"] if needs_stages else [])],
            **_fields(act, COMMANDS[name].purpose),
        )
        task.own_words = asked.words if asked else []
        if self._request.action == "help" and name in self._request.words:
            task.doc = "\n" + parser_of(self._project.program, name).format_help().rstrip()
        return task

    def _call(self, asked: Asked) -> Call:
        later = list(self._line.values())[1 + [*self._line, asked.name].index(asked.name) :]
        repeated = any(COMMANDS[each.name].summarises and each.needs_stages for each in later)
        return Call(self._project, asked.arguments, self.stages, repeated)

    def _begin(self) -> None:
        if self._request.action == "run" and not self._begun:
            self.stages.begin()
            self._begun = True
            note(*filter(None, [self._resolved.remark]))

    def _after(self, stage: Stage) -> None:
        """Once the report stands, say what it took, and remember what was asked for."""
        if self._request.action != "run" or stage is not self.stages.aggregate:
            return
        settings = self.stages.sources.settings
        classifying = any(COMMANDS[name].classifies for name in self._line)
        if classifying or self.stages.parse.store.parsed:
            self.stages.parse.tell()
        if classifying and not self._resolved.is_sample:
            self._project.remember(settings)
        self.stages.finish()

    def _clean(self, dryrun: bool) -> None:
        if not dryrun:
            with _fatal():
                self._project.clean()

    def _other_tasks(self) -> list[str]:
        names = [name.removeprefix("task_") for name in self._dodo if name.startswith("task_")]
        return [name for name in names if name not in COMMANDS and name not in _STAGE_NAMES]

    @cached_property
    def _line(self) -> dict[str, Asked]:
        words = self._request.words if self._request.action == "run" else []
        if self._request == Request([], always=self._request.always):
            words = [
                each for each in self._dodo["DOIT_CONFIG"]["default_tasks"] if each in COMMANDS
            ]
        tasks = [] if self._project.program == PROGRAM else [*self._other_tasks(), *_STAGE_NAMES]
        with _fatal():
            return read_line(self._project, words, tasks)

    @cached_property
    def _resolved(self) -> Resolved:
        project, sample = self._project, self._project.sample
        if self._other_tasks():  # they look for the report in its usual place
            sample = sample._replace(out=project.defaults.out)
        with _fatal():
            return resolve(project, self._line, None if project.program == PROGRAM else sample)


class _CommandTask(Task):  # type: ignore[misc]
    """A task whose words have been read already, and that tells doit where the next one starts."""

    own_words: list[str]

    def init_options(self, args: list[str] | None = None) -> list[str]:
        self.options: dict[str, object] = {}
        # doit has taken out each NAME=VALUE, as a variable.
        own = [word for word in self.own_words if word.startswith("-") or "=" not in word]
        return list(args or ())[len(own) :]


def run_script(argv: list[str]) -> int:
    """Run a command line of the console script."""
    words = starting_with_command(argv)
    project = Project(Path.cwd(), Path.cwd(), PROGRAM)
    if words == [CLEAN]:
        with _fatal():
            project.clean()
        return 0
    return Graph(project, Request(words), {}).run()


def _request_of(argv: list[str]) -> Request:
    """Read doit's own part of its command line, with doit's own parser."""
    options = Run.base_options + DodoTaskLoader.cmd_options + Run.cmd_options
    parser = CmdParse([CmdOption(each) for each in options])
    actions = {command.get_name() for command in DoitMain.DOIT_CMDS}
    given: dict[str, Any] = {}
    words = argv
    while words and (words[0].startswith("-") or words[0] == "run" or "=" in words[0]):
        try:
            given, words = (
                parser.parse_only(words, given) if words[0][0] == "-" else (given, words[1:])
            )
        except CmdParseError:  # doit says what is wrong
            return Request([], action="unknown")
    if words and words[0] in actions:
        return Request(words[1:], action=words[0])
    if given.get("num_process") and given.get("par_type") == "process":
        note("error: these tasks share what they read, and use all cores. Leave out `-P process`.")
        raise SystemExit(BAD_USAGE)
    return Request(words, always=bool(given.get("always")))


def _fields(act: Callable[[], Any], doc: str | None) -> TaskFields:
    return {"actions": [partial(_reporting, act)], "doc": doc, "io": {"capture": False}}


def _reporting(act: Callable[[], Any]) -> BaseFail | dict[str, bool] | None:
    """An action's result as doit wants it. An error is printed here, as one line."""
    try:
        with _as_triage_error():
            result = act()
    except TriageError as error:
        note(f"error: {error}")
        return TaskError(str(error), report=False)
    if result is False:
        return TaskFailed("a gate tripped", report=False)
    return result if isinstance(result, dict) else None


@contextmanager
def _as_triage_error() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        raise TriageError(
            f"{place}{error.strerror or error}. Check the path, its permissions and the free space."
        ) from None
    except KeyboardInterrupt:
        note("Interrupted.")
        raise SystemExit(INTERRUPTED) from None


@contextmanager
def _fatal() -> Iterator[None]:
    """For an error outside any task."""
    try:
        with _as_triage_error():
            yield
    except TriageError as error:
        note(f"error: {error}")
        raise SystemExit(BAD_USAGE) from None
