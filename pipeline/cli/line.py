"""Reading a command line, such as `classify DUMP_DIR plan --fixes 5`, into frozen settings.

doit's own parser drops any argument that holds `=`, and takes no option after a positional one.
"""

import os
import re
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple, NoReturn

from pipeline import __version__
from pipeline.cli import BAD_USAGE
from pipeline.cli.call import REPORT_FILE, replaceable
from pipeline.cli.commands import COMMANDS, module_of
from pipeline.cli.options import Option
from pipeline.cli.project import Project
from pipeline.errors import TriageError, did_you_mean
from pipeline.tasks.sources import Settings, Sources
from pipeline.terminal import note

PROGRAM = "roundtrip-triage"
CLEAN = "clean"
_SAVED_REPORTS = ("old", "report")  # the arguments that name one
_VARIABLE = re.compile(r"\w+=")  # of doit's command line

# doit's other tasks and targets. Each takes its arguments from a line, and gives back the rest.
OtherTasks = Mapping[str, Callable[[list[str]], list[str]]]


class Asked(NamedTuple):
    """One command of a line."""

    name: str
    words: list[str]  # those that are its own
    arguments: Namespace

    @property
    def needs_stages(self) -> bool:
        """Whether the last run must be brought up to date for it."""
        return COMMANDS[self.name].reads_last_run and not getattr(self.arguments, "report", None)


class Resolved(NamedTuple):
    """The settings of a line's stages, and what to tell the user of how they came about."""

    settings: Settings
    remark: str | None
    is_sample: bool


class _Parser(ArgumentParser):
    def __init__(self, program: str, description: str) -> None:
        super().__init__(
            program,
            description=description,
            allow_abbrev=False,
            formatter_class=RawDescriptionHelpFormatter,
        )
        self.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")

    def error(self, message: str) -> NoReturn:
        ending = "" if message.endswith("?") else "."
        note(f"error: {message.rstrip('.')}{ending} See `{self.prog} --help`.")
        raise SystemExit(BAD_USAGE)


def parser_of(program: str, name: str) -> ArgumentParser:
    """The parser of one command."""
    parser = _Parser(f"{program} {name}", COMMANDS[name].purpose)
    options = module_of(name).OPTIONS
    choices = {each.choice for each in options if each.choice}
    groups = {choice: parser.add_mutually_exclusive_group() for choice in choices}
    for each in options:
        (groups[each.choice] if each.choice else parser).add_argument(*each.flags, **each.fields)
    return parser


def starting_with_command(words: list[str]) -> list[str]:
    """The console script's words, once the first is known to be a command."""
    if not words or words[0] in COMMANDS or words == [CLEAN]:
        return words or ["classify"]
    purposes = {name: command.purpose for name, command in COMMANDS.items()}
    purposes[CLEAN] = "Remove the cache and the reports under build/."
    table = "\n".join(f"  {name:<9} {purpose}" for name, purpose in purposes.items())
    parser = _Parser(PROGRAM, f"Explain why XML comes back different from a library.\n\n{table}")
    parser.add_argument("command", metavar="COMMAND", help="one of the above; each has --help")
    if words[0].startswith("-") or words[0] == "help":
        parser.parse_known_args(["--help"] if words[0] == "help" else [words[0], "classify"])
        parser.error(f"{words[0]} must follow a command")
    if words[0] == CLEAN:
        parser.parse_args(words)
    parser.error(f"'{words[0]}' is not a command. {did_you_mean(words[0], purposes, '')}".strip())
    return None


def read_line(
    project: Project, words: list[str], others: OtherTasks | None = None
) -> dict[str, Asked]:
    """The commands of a line, in order. Under doit, the words of the `others` are left to it."""
    line: dict[str, Asked] = {}
    while words:
        name, *words = words
        if name not in COMMANDS:
            words = others[name](words) if others and name in others else words
            continue
        if ending := next((each for each in line if COMMANDS[each].ends_the_line), None):
            raise TriageError(f"`{name}` cannot follow `{ending}` on one line. Run it afterwards.")
        starts = {*COMMANDS, *(others or ())} - {"dump", name, *line}
        if others is not None:
            starts.update(filter(_VARIABLE.match, words))
        end = _own_words(project, name, words, starts)
        own, words = words[:end], words[end:]
        parser = parser_of(project.program, name)
        arguments = parser.parse_args(own) if "--" in own else parser.parse_intermixed_args(own)
        line[name] = Asked(name, own, arguments)
    return line


def _own_words(project: Project, name: str, words: list[str], starts: set[str]) -> int:
    """How many words are a command's: up to one of `starts` for which it has no use."""
    options = module_of(name).OPTIONS
    valued = {flag for each in options if "metavar" in each.fields for flag in each.flags}
    places = [each for each in options if each.is_positional]
    for position, word in enumerate(words):
        if word == "--":
            break
        if word.startswith("-") or (position and words[position - 1] in valued):
            continue
        wanted = bool(places) and _fits(places.pop(0), project.path(word))
        if not wanted and {word, word.partition(":")[0]} & starts:
            return position
    return len(words)


def _fits(place: Option, path: Path) -> bool:
    """Whether a positional argument must be given, or else is there to be taken."""
    if place.fields.get("nargs") not in ("?", "*"):
        return True
    return os.path.isdir(path) if place.fields["metavar"].endswith("DIR") else os.path.exists(path)


def resolve(project: Project, line: dict[str, Asked], sample: Settings | None) -> Resolved:
    """What the stages are to do for a line. `sample` stands in where there is no dump yet."""
    asked = next((each for each in line.values() if COMMANDS[each.name].classifies), None)
    arguments = asked.arguments if asked else Namespace()
    last = project.last_run()
    base, remark = project.defaults, None
    if "dump" in line or getattr(arguments, "dump", None):
        pass
    elif last and not (asked and last.dump != base.dump and project.has_new_dump()):
        base = last
    elif sample and not base.dump.exists() and sample.dump.exists():
        base = sample
        remark = f"There is no dump yet, so this is the sample in {project.short(sample.data)}/."
    settings = project.with_typed(base, arguments)
    if asked and base is last and last != project.defaults:
        remark = f"Repeating the last run: {project.as_typed(settings)}"
    if getattr(arguments, "out", None):
        _check_out(settings)
    if _real(settings.out) in _saved_reports(project, line):
        if asked:
            raise TriageError(
                f"{settings.out}: this report is both read and written here. "
                "Copy it, and name the copy."
            )
        settings = settings._replace(out=project.cache / "unsaved.json")
    return Resolved(settings, remark, base is sample)


def _check_out(settings: Settings) -> None:
    out, dump = _real(replaceable(settings.out, REPORT_FILE)), _real(settings.dump)
    inputs = {dump, *map(_real, Sources(settings).files)}
    if out in inputs or (out.parent == dump and out.suffix != ".json"):
        raise TriageError(f"{settings.out}: the report would replace an input. Name another --out.")


def _saved_reports(project: Project, line: dict[str, Asked]) -> set[Path]:
    typed = [getattr(each.arguments, key, None) for each in line.values() for key in _SAVED_REPORTS]
    return {_real(project.path(each)) for each in typed if each}


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `resolve` raises on a loop of links
