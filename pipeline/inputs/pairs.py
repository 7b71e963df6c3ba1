"""Reading a pair's two files, within the limits."""

import os
import stat

from pipeline.inputs.dump import Pair
from pipeline.model.facts import MAX_BYTES, TOO_LARGE, PairFacts, lone_cause


def read_pair(pair: Pair) -> tuple[bytes, bytes] | PairFacts:
    """Both documents, or the facts of a pair that cannot be read."""
    expected = read_side(pair.expected, is_expected=True)
    if not isinstance(expected, bytes):
        return expected
    actual = read_side(pair.actual, is_expected=False)
    return (expected, actual) if isinstance(actual, bytes) else actual


def read_side(path: str, is_expected: bool) -> bytes | PairFacts:
    """One document, or the facts of a pair in which it cannot be read."""
    try:
        status = os.stat(path)
        if status.st_size > MAX_BYTES:
            return _refused("oversized", is_expected, TOO_LARGE)
        if not stat.S_ISREG(status.st_mode):
            return _refused("unreadable", is_expected, "not a regular file")
        with open(path, "rb", buffering=0) as stream:
            return stream.read()
    except OSError as error:
        if is_expected and not os.path.lexists(path):
            return _refused("bad-expected", True, "the expected document is absent")
        return _refused("unreadable", is_expected, str(error.strerror))


def _refused(kind: str, is_expected: bool, reason: str) -> PairFacts:
    cause_id = f"input:{kind}"
    return (
        lone_cause(cause_id, expected=reason)
        if is_expected
        else lone_cause(cause_id, actual=reason)
    )
