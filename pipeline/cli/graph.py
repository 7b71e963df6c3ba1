"""The doit tasks. doit decides what runs, for `doit` and the console script alike."""

import gc
import os
import sys
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from doit import get_initial_workdir
from doit.cmd_base import DodoTaskLoader, ModuleTaskLoader
from doit.cmd_run import Run
from doit.cmdparse import CmdOption, CmdParse, CmdParseError
from doit.doit_cmd import DoitMain
from doit.exceptions import BaseFail, TaskError, TaskFailed
from doit.loader import load_tasks
from doit.reporter import ErrorOnlyReporter
from doit.task import Task

from pipeline.cli.commands import COMMANDS
from pipeline.cli.failures import as_triage_error, fatal
from pipeline.cli.invocation import Invocation
from pipeline.cli.line import (
    CLEAN,
    PROGRAM,
    Asked,
    parser_of,
    read_line,
    resolve,
    starting_with_command,
)
from pipeline.cli.project import Project
from pipeline.cli.record import forgive_a_full_disk, record_config
from pipeline.errors import TriageError
from pipeline.tasks.stages import Stage, Stages
from pipeline.terminal import note, warn

TaskFields = dict[str, Any]

_STAGE_NAMES = ("roundtrip", "parse", "categorize", "aggregate")
_DEFAULT = "_default"  # stands for another project's tasks, whose names are known only once made
_CREATORS = {f"task_{name}" for name in (*COMMANDS, *_STAGE_NAMES, _DEFAULT)}
_RAN = "ran"  # in doit's record of a stage, until `doit forget`
_OBJECTS_PER_COLLECTION = 500_000  # the stages make many objects, and few cycles


class Request(NamedTuple):
    """What doit was asked to do."""

    words: list[str]  # the tasks to run, with their arguments
    options: dict[str, Any]  # doit's own, as typed
    action: str = "run"  # or another of doit's own commands, such as list


class Graph:
    """Makes the tasks of one project for one command line."""

    def __init__(self, project: Project, request: Request, dodo: dict[str, Any]) -> None:
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        self._project = project
        self._request = request
        self._dodo = dodo
        self._is_run = request.action == "run"
        self._is_script = project.program == PROGRAM

    @classmethod
    def for_doit(cls, dodo: dict[str, Any]) -> "Graph":
        """The graph of a dodo.py, given its globals."""
        home = Path(dodo["__file__"]).absolute().parent
        project = Project(home, Path(get_initial_workdir() or home), "doit")
        return cls(project, _request_of(sys.argv[1:]), dodo)

    def config(self) -> dict[str, Any]:
        """What belongs in DOIT_CONFIG."""
        config = {
            "default_tasks": ["classify"],
            "reporter": _Reporter,
            "forget_sub": True,  # `doit forget` reaches the stages behind the default task
            "par_type": "thread",  # the tasks share what they read, and use all cores themselves
        }
        own = self._dodo.get("DOIT_CONFIG", {})
        if "backend" in self._options or own.keys() & {"dep_file", "codec_cls"}:
            return config  # the user keeps a record of another kind
        runs_stages = self._is_run and (
            not self._is_script or any(each.needs_stages for each in self._line.values())
        )
        return config | record_config(self._project.build, create=runs_stages)

    def install(self) -> None:
        """Add every task to the dodo.py. This project's own spells the same stages out."""
        if taken := self._dodo.keys() & _CREATORS:
            with fatal():
                raise TriageError(
                    f"{self._dodo['__file__']}: add_tasks would replace {min(taken)}. Rename it."
                )
        config = self.config() | {"default_tasks": [_DEFAULT]}
        if not self._is_script:
            del config["reporter"]
        self._dodo.update(
            self.commands(),
            DOIT_CONFIG=config | self._dodo.get("DOIT_CONFIG", {}),
            task__default=lambda: Task(
                _DEFAULT, None, task_dep=self._default_tasks, has_subtask=True
            ),
            task_roundtrip=lambda: (
                self.roundtrip()
                | {"targets": self.if_dumping(*self.target(self.stages.sources.settings.dump))}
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

    @property
    def stages(self) -> Stages:
        """The stages, under the settings that the command line comes to."""
        return self._invocation.stages

    def target(self, path: Path | str) -> list[str]:
        """Both spellings of a path, since doit matches a `file_dep` to a target by its text."""
        return [os.path.relpath(path), str(path)]

    def if_dumping(self, *names: str) -> list[str]:
        """Dependencies or targets that hold only on a command line with `dump`."""
        return list(names) if "dump" in self._line else []

    def roundtrip(self) -> TaskFields:
        """The task that runs the library. Nothing shows when that changes, so it always runs."""
        forgive_a_full_disk()
        doc = "Stage of dump: run the library on the corpus, and keep the pairs that differ."
        return _fields(self._invocation.round_trip, doc)

    def stage(self, stage: Stage) -> TaskFields:
        """A stage's action and its check."""

        def up_to_date(task: Task, values: dict[str, Any]) -> bool:
            if _RAN not in values or self._options.get("always"):
                return False
            try:
                with as_triage_error():
                    return self._invocation.skips(stage) if self._is_run else stage.up_to_date()
            except TriageError:
                return False  # only an action may fail, and the action meets the same error

        def act() -> dict[str, bool]:
            self._invocation.run_stage(stage)
            return {_RAN: True}

        cleaning = [_Cleaning(self._project)] if stage is self.stages.parse else []
        return _fields(act, stage.__doc__) | {"uptodate": [up_to_date], "clean": cleaning}

    def commands(self) -> dict[str, Callable[[], Task]]:
        """A task creator for each command, under the name that doit looks for."""
        return {f"task_{name}": (lambda name=name: self._command(name)) for name in COMMANDS}  # type: ignore[misc]

    def _command(self, name: str) -> Task:
        asked, order = self._line.get(name), list(self._line)
        needs_stages = asked.needs_stages if asked else COMMANDS[name].reads_last_run
        earlier = order[: order.index(name)] if asked else []
        task = _CommandTask(
            name,
            task_dep=[*earlier, *(["aggregate"] if needs_stages else [])],
            **_fields(partial(self._invocation.run_command, name), COMMANDS[name].purpose),
        )
        task.own_words = asked.words if asked else []
        if self._request.action == "help" and name in self._request.words:
            task.doc = "\n" + parser_of(self._project.program, name).format_help().rstrip()
        return task

    @property
    def _options(self) -> dict[str, Any]:
        return {**self._dodo.get("DOIT_CONFIG", {}), **self._request.options}

    @cached_property
    def _users_tasks(self) -> list[Task]:
        """Copies of the user's tasks: only a made task tells its name, options and targets."""
        theirs = {name: each for name, each in self._dodo.items() if name not in _CREATORS}
        return list(load_tasks(theirs, allow_delayed=True))

    @property
    def _default_tasks(self) -> list[str]:
        named = self._options.get("default_tasks") or []
        if named == [_DEFAULT]:
            return [task.name for task in self._users_tasks] or ["classify"]
        return list(named)

    @cached_property
    def _line(self) -> dict[str, Asked]:
        words = (self._request.words or self._default_tasks) if self._is_run else []
        others: dict[str, Callable[[list[str]], list[str]]] = dict.fromkeys(_STAGE_NAMES, list)
        for task in self._users_tasks:
            others |= dict.fromkeys(task.targets, list) | {task.name: partial(_words_after, task)}
        with fatal():
            return read_line(self._project, words, None if self._is_script else others)

    @cached_property
    def _invocation(self) -> Invocation:
        project, options, sample = self._project, self._options, self._project.sample
        if self._users_tasks:  # they look for the report in its usual place
            sample = sample._replace(out=project.defaults.out)
        with fatal():
            if self._is_run and options.get("num_process") and options.get("par_type") == "process":
                raise TriageError(
                    "these tasks share what they read, and use all cores. Leave out `-P process`."
                )
            resolved = resolve(project, self._line, None if self._is_script else sample)
        if self._is_run and options.get("always"):
            resolved = resolved._replace(settings=resolved.settings._replace(force=True))
        return Invocation(project, self._line, resolved)


class _CommandTask(Task):  # type: ignore[misc]
    """A task whose words have been read already, and that tells doit where the next one starts."""

    own_words: list[str]

    def init_options(self, args: list[str] | None = None) -> list[str]:
        self.options: dict[str, object] = {}
        # doit has taken out each NAME=VALUE, as a variable.
        own = [word for word in self.own_words if word.startswith("-") or "=" not in word]
        return list(args or ())[len(own) :]


class _Reporter(ErrorOnlyReporter):  # type: ignore[misc]
    """Leaves standard output to the results, and says why a task that was asked for did nothing."""

    def write(self, text: str) -> None:
        note(*text.splitlines())

    def skip_ignore(self, task: Task) -> None:
        warn(f"{task.name} did not run, because of `doit ignore`. `doit forget --all` undoes that.")


class _Cleaning:
    """The action of `doit clean`, which prints its repr without the first character."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def __call__(self, dryrun: bool) -> None:
        if not dryrun:
            with fatal():
                self._project.clean()

    def __repr__(self) -> str:
        paths = map(self._project.short, self._project.disposable())
        return f" remove {', '.join(paths) or 'nothing'}"


def run_script(argv: list[str]) -> int:
    """Run a command line of the console script."""
    words = starting_with_command(argv)
    with fatal():
        project = Project(Path.cwd(), Path.cwd(), PROGRAM)
        if words == [CLEAN]:
            project.clean()
            return 0
    return Graph(project, Request(words, {}), {}).run()


def _request_of(argv: list[str]) -> Request:
    """Read doit's own part of its command line, with doit's own parser."""
    actions = {command.get_name(): command for command in DoitMain.DOIT_CMDS}
    options: dict[str, Any] = {}
    action, words = None, argv
    try:
        while words:
            if words[0].startswith("-") and words[0] != "-":
                known = Run.base_options + DodoTaskLoader.cmd_options
                known += actions[action or "run"].cmd_options
                options, words = CmdParse(map(CmdOption, known)).parse_only(words, options)
            elif "=" in words[0]:
                words = words[1:]
            elif words[0] in actions and not action:
                action, *words = words
            else:
                break
    except CmdParseError:  # doit says what is wrong
        return Request([], {}, "unknown")
    return Request(words, options, action or "run")


def _words_after(task: Task, words: list[str]) -> list[str]:
    """What is left of a line once a task of the user's has taken its arguments."""
    rest = task.init_options(words)
    return [] if task.pos_arg else list(words if rest is None else rest)


def _fields(act: Callable[[], Any], doc: str | None) -> TaskFields:
    return {"actions": [partial(_reporting, act)], "doc": doc, "io": {"capture": False}}


def _reporting(act: Callable[[], Any]) -> BaseFail | dict[str, bool] | None:
    """An action's result as doit wants it. An error is printed here, as one line."""
    try:
        with as_triage_error():
            result = act()
    except TriageError as error:
        note(f"error: {error}")
        return TaskError(str(error), report=False)
    if result is False:
        return TaskFailed("a gate tripped", report=False)
    return result if isinstance(result, dict) else None
