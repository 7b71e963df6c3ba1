"""Options as data, and those that several commands share."""

import math
from argparse import ArgumentTypeError
from collections.abc import Mapping
from typing import Any, NamedTuple


class Option(NamedTuple):
    """What `ArgumentParser.add_argument` is given. Those of one `choice` exclude one another."""

    flags: tuple[str, ...]
    fields: Mapping[str, Any]
    choice: str | None = None

    @property
    def is_positional(self) -> bool:
        """Whether it is typed without a flag."""
        return not self.flags[0].startswith("-")


def option(
    flags: str, metavar: str, help: str, *, choice: str | None = None, **fields: Any
) -> Option:
    """An option or a positional argument that takes a value. Blanks separate its spellings."""
    return Option(tuple(flags.split()), {"metavar": metavar, "help": help, **fields}, choice)


def switch(flag: str, help: str, *, choice: str | None = None) -> Option:
    """An option that is on or off."""
    return Option((flag,), {"action": "store_true", "help": help}, choice)


def count(text: str) -> int:
    """The type of an option that counts something."""
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"'{text}' is not a count. Give a whole number, 1 or more.")
    return int(text)


def seconds(text: str) -> float:
    """The type of an option that gives a time."""
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise ArgumentTypeError(f"'{text}' is not a time. Give a number of seconds above 0.")
    return value


JSON = switch("--json", "print JSON")
REPORT = option("--report", "FILE", "read this report, not the last run's")
VERBOSE = switch("--verbose", "list the files that no category fits")
JOBS = option("--jobs", "N", "files at once (all cores)", type=count)
RULES = (
    option("--data", "DIR", "the index, sidecars and rules (data)"),
    option("--rules", "FILE", "the rules (rules.toml in the data folder)"),
)
CLASSIFYING = (
    *RULES,
    option("--out", "FILE", "the report (build/api/classified.json)"),
    switch("--force", "ignore the cache"),
    VERBOSE,
)
CHOOSING_FILES = (
    option(
        "--include --only", "GLOB", "take only such files; may repeat", action="append", default=[]
    ),
    option("--exclude", "GLOB", "leave out such files; may repeat", action="append", default=[]),
)
LIBRARY = (
    option(
        "--command",
        "CMD",
        "run once a file, on {input} and {output} or on standard input and output",
        choice="library",
    ),
    option("--function", "MODULE:NAME", "call with bytes, to get bytes back", choice="library"),
    option(
        "--harness",
        "CMD",
        "run once, on {corpus} and {dump}; it prints the verdicts",
        choice="library",
    ),
    option("--timeout", "SECONDS", "for one file (60)", type=seconds),
    JOBS,
    option("--scheduler", "ADDRESS", "run on this Dask cluster"),
)
DEFAULT_FIXES = 15  # of a plan
FIXTURES_FOLDER = "roundtrip-fixtures"
CHOOSING_FIXTURES = (
    option(
        "--groups",
        "A,B",
        "bugs, causes, domains or group ids",
        nargs="+",
        action="extend",
        default=[],
    ),
    option("--dir", "DIR", f"the fixtures ({FIXTURES_FOLDER})"),
)
