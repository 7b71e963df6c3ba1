"""Explain why XML documents come back different from a library."""

from pipeline.facts import Cause, Example, Sameness

__all__ = ["Cause", "Example", "Sameness", "diff"]
__version__ = "0.1.0"


def diff(expected: bytes, actual: bytes, sameness: Sameness | None = None) -> list[Cause]:
    """The causes of the differences between two XML documents, sorted by id.

    The list is empty when they are the same. A document that cannot be used gives one `input:`
    cause, never an exception.
    """
    from pipeline.align.pair import pair_facts  # lxml loads only when there is work for it
    from pipeline.facts import causes_of

    return causes_of(pair_facts(expected, actual, sameness or Sameness()))
