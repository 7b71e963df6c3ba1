"""The diff: two documents or archives to facts. Nothing outside imports its other modules.

It knows nothing of any vocabulary, the index, the rules or doit. docs/diff.md says how it works.
"""

from collections.abc import Callable
from functools import partial

from pipeline.align.alignment import Alignment, SideError, room_to_recurse
from pipeline.align.archives import archive_facts, archive_occurrences
from pipeline.align.difference import paths, trails
from pipeline.align.findings import facts_of, values_of
from pipeline.align.keys import key_of
from pipeline.align.markup import is_note
from pipeline.inputs.archives import is_archive
from pipeline.inputs.document import UnusableError
from pipeline.model.facts import Keys, Occurrence, PairFacts, Sieve, lone_cause
from pipeline.model.kinds import INPUT, SHUFFLE

__all__ = ["key_of", "occurrences", "pair_facts"]


def pair_facts(
    expected: bytes, actual: bytes, keys: Keys = (), sieve: Sieve | None = None
) -> PairFacts:
    """All that differs between two documents. One that cannot be used gives an `input:` cause."""
    of_documents = partial(_document_facts, keys=keys, sieve=sieve)
    with room_to_recurse():
        if is_archive(expected) or is_archive(actual):
            return archive_facts(expected, actual, of_documents, sieve)
        return of_documents(expected, actual)


def occurrences(
    expected: bytes,
    actual: bytes,
    keys: Keys = (),
    wanted: Callable[[str], bool] | None = None,
) -> list[Occurrence]:
    """Every occurrence of the wanted cause ids, or of all. A bad document gives none."""
    wanted = wanted or (lambda _: True)
    of_documents = partial(_document_occurrences, keys=keys, wanted=wanted)
    with room_to_recurse():
        if not (is_archive(expected) or is_archive(actual)):
            return of_documents(expected, actual)
        try:
            found = list(archive_occurrences(expected, actual, of_documents))
        except UnusableError:
            return []
        return [each for each in found if wanted(each.cause)]


def _document_facts(expected: bytes, actual: bytes, keys: Keys, sieve: Sieve | None) -> PairFacts:
    try:
        return facts_of(Alignment(expected, actual, keys), sieve)
    except SideError as failure:
        error, reason = failure.error, str(failure.error)
        if not failure.is_expected:
            return lone_cause(f"{INPUT.name}:{error.kind}", actual=reason, actual_line=error.line)
        kind = error.kind if error.kind == "oversized" else "bad-expected"
        return lone_cause(f"{INPUT.name}:{kind}", expected=reason, expected_line=error.line)


def _document_occurrences(
    expected: bytes, actual: bytes, keys: Keys, wanted: Callable[[str], bool]
) -> list[Occurrence]:
    try:
        top = Alignment(expected, actual, keys).difference
    except SideError:
        return []
    found = []
    for trail in trails(top, lambda each: any(wanted(change.cause) for change in each.changes)):
        above, (_, _, difference) = trail
        kind = difference.changes[0].kind
        is_new = difference.alone and kind.is_new
        path = paths(above if is_new else trail)[0] or ()
        if kind is SHUFFLE or (not is_new and difference.tag and is_note(difference.tag)):
            path = path[:-1]
        position = path[1:] if path else None
        for change in difference.changes:
            if wanted(change.cause):
                harm = change.harm or change.kind.harm
                found.append(Occurrence(change.cause, None, position, *values_of(change), harm))
    return found
