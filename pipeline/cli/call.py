"""What a command is handed: its own arguments, the project, and the stages that ran for it."""

import re
from argparse import Namespace
from pathlib import Path
from typing import NamedTuple

from pipeline.cli.project import Project
from pipeline.errors import TriageError
from pipeline.files import decode, read_bytes
from pipeline.tasks.reading import Reading
from pipeline.tasks.sources import Sources
from pipeline.tasks.stages import Stages

_OPENING_BYTES = 4096


class Output(NamedTuple):
    """A kind of file that the user may name for writing, and how its start shows it to be one."""

    noun: str
    opening: str  # a pattern


REPORT_FILE = Output("a report", r'(?s)\s*\{.*"(dump_dir|sole_cause_files|sole_bug_files)"\s*:')
PAGE_FILE = Output("a page of this tool", r"(?s)<!DOCTYPE html>.*<title>Roundtrip Triage</title>")
JUNIT_FILE = Output("a JUnit file", r"(<\?xml[^>]*>)?\s*<testsuites[\s/>]")


class Call(NamedTuple):
    """One command of a command line."""

    project: Project
    arguments: Namespace
    stages: Stages  # finished, if this command reads the last run
    summarised_later: bool  # a later command of the line prints the last run's summary

    def reading(self, typed: str | None) -> Reading:
        """The report that was named, as it is; or else the last run's."""
        if typed:
            return Reading.saved(self.project.path(typed))
        return Reading(self.stages.report, self.stages.sources, is_saved=False)

    def sources(self) -> Sources:
        """For a command that takes `options.RULES`: the data named, or else the last run's."""
        return Sources(self.project.with_typed(self.stages.sources.settings, self.arguments))

    def output(self, typed: str, kind: Output) -> Path:
        """A file that the user named for writing."""
        return replaceable(self.project.path(typed), kind)


def replaceable(path: Path, kind: Output) -> Path:
    """The path, once it is known to hold nothing, or only a file of the kind to be written."""
    if path.is_file():
        opening = decode(read_bytes(path, "the file to replace", _OPENING_BYTES), "replace")
        if opening and not re.match(kind.opening, opening):
            raise TriageError(
                f"{path}: this file is not {kind.noun}, and would be replaced. "
                "Name another file, or remove this one."
            )
    return path
