"""The edge: a command line to doit's tasks, and one module for each command."""

import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pipeline.cli.graph import Graph

BAD_USAGE = 2
INTERRUPTED = 130


def main(argv: list[str] | None = None) -> int:
    """The console script. Its imports are inside, since Ctrl-C may come while they load."""
    try:
        _require_posix()
        from pipeline.cli.graph import run_script

        return run_script(sys.argv[1:] if argv is None else argv)
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return INTERRUPTED


def graph_of(dodo: dict[str, Any]) -> "Graph":
    """The tasks for a dodo.py, given its globals, as the command line of `doit` asks for them."""
    _require_posix()
    from pipeline.cli.graph import Graph

    return Graph.for_doit(dodo)


def _require_posix() -> None:
    try:
        import fcntl  # noqa: F401
    except ImportError:
        print("error: this tool needs Linux or macOS. On Windows, run it in WSL.", file=sys.stderr)
        raise SystemExit(BAD_USAGE) from None
