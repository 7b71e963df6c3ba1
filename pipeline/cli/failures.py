"""How a run ends when it cannot go on: one line, and an exit status."""

from collections.abc import Iterator
from contextlib import contextmanager

from pipeline.cli import BAD_USAGE, INTERRUPTED
from pipeline.errors import TriageError
from pipeline.terminal import note


@contextmanager
def as_triage_error() -> Iterator[None]:
    """Word what the system refuses. Ctrl-C ends the run."""
    try:
        yield
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        raise TriageError(
            f"{place}{error.strerror or error}. Check the path, its permissions and the free space."
        ) from None
    except MemoryError:
        raise TriageError(
            "there is not enough memory for this command. Free some, or give it smaller files."
        ) from None
    except KeyboardInterrupt:
        note("Interrupted.")
        raise SystemExit(INTERRUPTED) from None


@contextmanager
def fatal() -> Iterator[None]:
    """For an error outside any task."""
    try:
        with as_triage_error():
            yield
    except TriageError as error:
        note(f"error: {error}")
        raise SystemExit(BAD_USAGE) from None
