"""The edge: a command line to doit's tasks, and one module for each command."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pipeline.cli.graph import Graph

BAD_USAGE = 2
INTERRUPTED = 130


def main(argv: list[str] | None = None) -> int:
    """The console script."""
    with _starting():
        from pipeline.cli.graph import run_script

        return run_script(sys.argv[1:] if argv is None else argv)


def graph_of(dodo: dict[str, Any]) -> "Graph":
    """The tasks for a dodo.py, given its globals, as the command line of `doit` asks for them."""
    with _starting():
        from pipeline.cli.graph import Graph

        return Graph.for_doit(dodo)


@contextmanager
def _starting() -> Iterator[None]:
    """Imports go inside, since they need POSIX, and Ctrl-C may come while they load."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed, as by `>&-`
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    try:
        _require_posix()
        yield
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        raise SystemExit(INTERRUPTED) from None


def _require_posix() -> None:
    try:
        import fcntl  # noqa: F401
    except ImportError:
        print("error: this tool needs Linux or macOS. On Windows, run it in WSL.", file=sys.stderr)
        raise SystemExit(BAD_USAGE) from None
