"""The commands. Each is a row here, and a module of its name that has `OPTIONS` and `run`.

`run` takes a `Call`, and returns False when a gate trips. A module loads only when it is asked for.
"""

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, Protocol, cast

from pipeline.cli.options import Option

if TYPE_CHECKING:
    from pipeline.cli.call import Call


class Command(NamedTuple):
    """What must be known of a command without loading it."""

    purpose: str
    reads_last_run: bool = True  # unless its argument `report` names a saved one
    classifies: bool = False  # its arguments are the settings of the stages
    summarises: bool = False  # it prints the summary
    ends_the_line: bool = False  # it changes what the stages read, and they run only once


COMMANDS = {
    "dump": Command(
        "Round-trip a corpus through a library, then classify it.", classifies=True, summarises=True
    ),
    "classify": Command(
        "Find the causes of every file in a dump.", classifies=True, summarises=True
    ),
    "summary": Command("Print the summary of the last run, brought up to date.", summarises=True),
    "accept": Command("Add the rules that accept some bugs.", ends_the_line=True),
    "diff": Command("Print the causes of one pair.", reads_last_run=False),
    "plan": Command("Choose the fixes that turn the most files green."),
    "whatif": Command("Say which files some fixes would turn green."),
    "explain": Command("Show a file's causes, or a bug's examples and trigger."),
    "audit": Command("Say where the feature index disagrees with the dump."),
    "fixtures": Command("Shrink each bug to a small fixture."),
    "suite": Command("Run the fixtures through the library, by group.", reads_last_run=False),
    "compare": Command("Say what got better and worse between two reports."),
    "report": Command("Write the report as one HTML page."),
}


class CommandModule(Protocol):
    """What the module of a command has."""

    OPTIONS: Sequence[Option]

    def run(self, call: "Call") -> bool | None:
        """Do the work and print the screen."""


def module_of(name: str) -> CommandModule:
    """Load a command."""
    return cast(CommandModule, import_module(f"{__name__}.{name}"))
