"""The work of one command line: what its stages and commands do when doit calls on them."""

from pipeline.cli.call import Call
from pipeline.cli.commands import COMMANDS, module_of
from pipeline.cli.line import Asked, Resolved, read_line
from pipeline.cli.project import Project
from pipeline.errors import TriageError
from pipeline.tasks.stages import Stage, Stages
from pipeline.terminal import note


class Invocation:
    """The stages of a line, from taking the lock to the finished report, and its commands."""

    def __init__(self, project: Project, line: dict[str, Asked], resolved: Resolved) -> None:
        self._project = project
        self._line = line
        self._resolved = resolved
        self._begun = False
        self._standing: set[Stage] = set()  # those that have run, or had no need to
        self.stages = Stages(resolved.settings, project.cache)

    def round_trip(self) -> None:
        """Run the library, as the line's `dump` asks."""
        from pipeline.cli.commands.dump import round_trip

        if "dump" not in self._line:
            remedy = self._project.command("dump", "--help")
            raise TriageError(f"this task is a stage of `dump`. See `{remedy}`.")
        self._begin()
        round_trip(self._call(self._line["dump"]))

    def skips(self, stage: Stage) -> bool:
        """Whether a stage is up to date. If so, the run goes on as if it had run."""
        self._begin()
        if fresh := stage.up_to_date():
            self._reach(stage)
        return fresh

    def run_stage(self, stage: Stage) -> None:
        """Bring a stage up to date."""
        if position := self.stages.in_order.index(stage):
            self._require(self.stages.in_order[position - 1])
        self._begin()
        stage.run()
        self._reach(stage)

    def run_command(self, name: str) -> bool | None:
        """Run a command. One that is not on the line, as in a `task_dep`, has no arguments."""
        asked = self._line.get(name) or read_line(self._project, [name])[name]
        if asked.needs_stages:
            self._require(self.stages.aggregate)
        return module_of(name).run(self._call(asked))

    def _call(self, asked: Asked) -> Call:
        later = list(self._line.values())[1 + [*self._line, asked.name].index(asked.name) :]
        repeated = any(COMMANDS[each.name].summarises and each.needs_stages for each in later)
        return Call(self._project, asked.arguments, self.stages, repeated)

    def _require(self, stage: Stage) -> None:
        if stage not in self._standing:
            raise TriageError("this task needs the stages before it. Leave out `--single`.")

    def _begin(self) -> None:
        self.stages.begin()
        if self._resolved.remark and not self._begun:
            note(self._resolved.remark)
        self._begun = True

    def _reach(self, stage: Stage) -> None:
        """Once the report stands, say what it took, and remember what was asked for."""
        again = stage in self._standing  # doit may have its own reason to run a fresh stage
        self._standing.add(stage)
        if stage is not self.stages.aggregate:
            return
        classifying = any(COMMANDS[name].classifies for name in self._line)
        if (classifying or self.stages.parse.store.parsed) and not again:
            self.stages.parse.tell()
        if classifying and not self._resolved.is_sample:
            self._project.remember(self._resolved.settings)
        self.stages.finish()
