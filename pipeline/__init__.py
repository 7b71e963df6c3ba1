"""Explain why XML documents come back different from a library."""

from pipeline.model.facts import Cause, Example

__all__ = ["Cause", "Example", "diff"]
__version__ = "0.1.0"


def diff(expected: bytes, actual: bytes) -> list[Cause]:
    """The causes of the differences between two XML documents, sorted by id.

    The list is empty when they are the same. A document that cannot be used gives one `input:`
    cause, never an exception.
    """
    from pipeline.align.pair import pair_facts  # lxml loads only when there is work for it
    from pipeline.model.facts import causes_of

    return causes_of(pair_facts(expected, actual))
