"""Explain why XML documents come back different from a library.

Every import waits until it is needed, since each run of the console script starts here.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pipeline.model.facts import Cause

__all__ = ["add_tasks", "diff"]
__version__ = "0.2.0"


def diff(expected: bytes, actual: bytes) -> "list[Cause]":
    """The causes of the differences between two XML documents or zip archives, sorted by id.

    The list is empty when they are the same. A document that cannot be used gives one `input:`
    cause, never an exception.
    """
    from pipeline.align import pair_facts
    from pipeline.model.facts import causes_of

    return causes_of(pair_facts(expected, actual))


def add_tasks(dodo: dict[str, Any]) -> None:
    """Give these tasks to another project's dodo.py, which ends with `add_tasks(globals())`."""
    from pipeline.cli import graph_of

    graph_of(dodo).install()
