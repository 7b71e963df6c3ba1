"""Documents through the library, to their causes."""

import re
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from pipeline.advice.hiding import sites_within
from pipeline.align.pair import pair_facts
from pipeline.classify.row import findings_of, label
from pipeline.facts import Sameness
from pipeline.inputs.dump import Entry
from pipeline.inputs.index import Index
from pipeline.library.corpus import extension_for
from pipeline.library.runner import Outcome, Runner
from pipeline.rows import LabelledCause

_UNSAFE = re.compile(r"[^A-Za-z0-9_-]+")
_NAME_LENGTH = 60

Causes = list[LabelledCause]


class Case(NamedTuple):
    source: str  # the corpus path that it comes from
    document: bytes
    sameness: Sameness


def slug(text: str) -> str:
    return _UNSAFE.sub("-", text).replace("__", "_").strip("-_")[:_NAME_LENGTH].rstrip("-_")


def trial(
    runner: Runner, cases: Sequence[Case], index: Index, advance: Callable[[int], object]
) -> list[Causes | None]:
    """The causes of each case, or None where a harness skipped it."""
    named = {_name(number, case.source): case for number, case in enumerate(cases)}
    found: dict[str, Causes | None] = {}
    for outcome in runner.run((file, case.document) for file, case in named.items()):
        found[outcome.file] = _causes(outcome, named[outcome.file].sameness, index)
        advance(1)
    return [found[file] for file in named]


def _name(number: int, source: str) -> str:
    return f"{number}-{slug(PurePosixPath(source).stem)}{extension_for(source)}"


def _causes(outcome: Outcome, sameness: Sameness, index: Index) -> Causes | None:
    if outcome.status in ("PASS", "SKIP"):
        return [] if outcome.status == "PASS" else None
    facts = (
        None if outcome.actual is None else pair_facts(outcome.expected, outcome.actual, sameness)
    )
    entry = Entry(outcome.file, None, outcome.status, outcome.detail)
    return label(findings_of(entry, facts)["findings"], index)[0]


def hidden_sites(cause_id: str, causes: Causes) -> int:
    return sum(sites_within(cause_id, each["id"], each["elements"]) for each in causes)
