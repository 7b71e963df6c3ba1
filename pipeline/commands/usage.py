"""The commands, and how a command line is read."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable
from typing import NamedTuple, NoReturn

from pipeline import __version__
from pipeline.commands import options
from pipeline.errors import did_you_mean
from pipeline.tasks.project import Project
from pipeline.terminal import note

PROGRAM = "roundtrip-triage"
_BAD_USAGE = 2


class Command(NamedTuple):
    purpose: str
    add_options: Callable[[ArgumentParser], None]
    reads_report: bool = True
    own_stages: tuple[str, ...] = ()

    def stages(self, arguments: Namespace) -> list[str]:
        """The stages that must be up to date before it runs."""
        current = self.reads_report and not getattr(arguments, "report", None)
        return [*(["aggregate"] if current else []), *self.own_stages]


COMMANDS = {
    "dump": Command("Round-trip a corpus through a library, then classify it.", options.dump),
    "classify": Command("Find the causes of every file in a dump.", options.classify),
    "summary": Command("Print the summary of the last run, brought up to date.", options.summary),
    "diff": Command("Print the causes of one pair.", options.diff, reads_report=False),
    "plan": Command("Choose the fixes that turn the most files green.", options.plan),
    "whatif": Command("Say which files some fixes would turn green.", options.whatif),
    "explain": Command(
        "Show a file's causes, or a cause's examples and trigger.",
        options.explain,
        own_stages=("survey",),
    ),
    "audit": Command(
        "Say where the feature index disagrees with the dump.",
        options.audit,
        own_stages=("census",),
    ),
    "fixtures": Command("Shrink each group to a small fixture.", options.fixtures),
    "suite": Command(
        "Run the fixtures through the library, by group.", options.suite, reads_report=False
    ),
    "compare": Command("Say what got better and worse between two reports.", options.compare),
    "report": Command("Write the report as one HTML page.", options.report),
}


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
        note(
            f"error: {message.rstrip('.')}{'' if message[-1] == '?' else '.'} See `{self.prog} "
            "--help`."
        )
        raise SystemExit(_BAD_USAGE)


def parser_of(program: str, name: str) -> ArgumentParser:
    parser = _Parser(f"{program} {name}", COMMANDS[name].purpose)
    COMMANDS[name].add_options(parser)
    return parser


def starting_with_command(words: list[str]) -> list[str]:
    """The console script's words, once the first is known to be a command."""
    if not words or words[0] in COMMANDS or words == ["clean"]:
        return words or ["classify"]
    purposes = {name: command.purpose for name, command in COMMANDS.items()}
    purposes["clean"] = "Remove the cache and the reports under build/."
    table = "\n".join(f"  {name:<9} {purpose}" for name, purpose in purposes.items())
    parser = _Parser(PROGRAM, f"Explain why XML comes back different from a library.\n\n{table}")
    parser.add_argument("command", metavar="COMMAND", help="one of the above; each has --help")
    if words[0].startswith("-") or words[0] == "help":
        parser.parse_known_args(["--help"] if words[0] == "help" else [words[0], "classify"])
        parser.error(f"{words[0]} must follow a command")
    if words[0] == "clean":
        parser.parse_args(words)
    parser.error(f"'{words[0]}' is not a command. {did_you_mean(words[0], purposes, '')}".strip())
    return None


def parse_line(project: Project, words: list[str]) -> dict[str, Namespace]:
    """Each command of a line such as `classify DUMP_DIR plan --fixes 5`, with its arguments."""
    asked: dict[str, Namespace] = {}
    while words:
        name, *words = words
        parser = parser_of(project.program, name)
        end = _own_words(parser, words, project, {*COMMANDS} - {"dump", name, *asked})
        own, words = words[:end], words[end:]
        asked[name] = parser.parse_args(own) if "--" in own else parser.parse_intermixed_args(own)
    return asked


def _own_words(parser: ArgumentParser, words: list[str], project: Project, names: set[str]) -> int:
    """A command's name starts the next command, unless this one has a use for the word."""
    valued = {flag for each in parser._actions if each.nargs != 0 for flag in each.option_strings}
    places = [each.nargs != "?" for each in parser._actions if not each.option_strings]
    for position, word in enumerate(words):
        if word == "--":
            break
        if word.startswith("-") or (position and words[position - 1] in valued):
            continue
        wanted = bool(places) and (places.pop(0) or project.path(word).exists())
        if word in names and not wanted:
            return position
    return len(words)
