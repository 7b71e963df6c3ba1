"""Running fixtures. One passes when its cause is gone, and not merely hidden."""

from collections.abc import Callable
from typing import TypedDict

from pipeline.advice.hiding import hides_everything, sites_within
from pipeline.document import Document, UnusableError
from pipeline.errors import counted
from pipeline.facts import Sameness
from pipeline.library.corpus import read_document
from pipeline.library.runner import Runner
from pipeline.regression.store import Fixture
from pipeline.regression.trial import Case, Causes, hidden_sites, trial


class Result(TypedDict):
    id: str
    group: str
    cause: str | None
    state: str
    passed: bool
    reason: str | None
    known: bool  # it failed, and --expect-known lets it
    pinned: bool


class GroupTotal(TypedDict):
    group: str
    passed: int
    failed: int


class Suite(TypedDict):
    groups: list[GroupTotal]
    fixtures: list[Result]
    passed: int
    failed: int
    known: int


def run_suite(
    fixtures: list[Fixture],
    runner: Runner,
    sameness: Sameness,
    expect_known: bool,
    advance: Callable[[int], object],
) -> Suite:
    """`sameness` is for the fixtures that name none."""
    cases = [_case(fixture, sameness) for fixture in fixtures]
    found = iter(trial(runner, [case for case in cases if isinstance(case, Case)], {}, advance))
    results = []
    groups: dict[str, GroupTotal] = {}
    for fixture, case in zip(fixtures, cases, strict=True):
        reason = _failure(fixture, next(found)) if isinstance(case, Case) else f"broken: {case}"
        results.append(
            Result(
                id=fixture.name,
                group=fixture.group,
                cause=fixture.cause or None,
                state=fixture.state,
                passed=not reason,
                reason=reason,
                known=bool(reason)
                and expect_known
                and fixture.state == "open"
                and isinstance(case, Case),
                pinned=False,
            )
        )
        total = groups.setdefault(
            fixture.group, GroupTotal(group=fixture.group, passed=0, failed=0)
        )
        total["failed" if reason else "passed"] += 1
    passed = sum(result["passed"] for result in results)
    return Suite(
        groups=[groups[group] for group in sorted(groups)],
        fixtures=results,
        passed=passed,
        failed=len(results) - passed,
        known=sum(result["known"] for result in results),
    )


def _case(fixture: Fixture, sameness: Sameness) -> Case | str:
    """What to run, or why the fixture is broken."""
    if fixture.broken or not fixture.document:
        return fixture.broken
    document = read_document(fixture.document)
    if isinstance(document, str):
        return document
    try:
        if not fixture.cause.startswith("crash:"):  # it may take bad XML to crash a library
            Document(document)
    except UnusableError as error:
        return f"{fixture.document.name} is not XML: {error}"
    return Case(fixture.source or fixture.document.name, document, fixture.sameness or sameness)


def _failure(fixture: Fixture, causes: Causes | None) -> str | None:
    if causes is None:
        return "hidden: the harness skipped it"
    ids = list(dict.fromkeys(each["id"] for each in causes))
    if not fixture.cause:
        return f"has {counted(len(ids), 'cause')}: {', '.join(ids[:3])}" if ids else None
    if fixture.cause in ids:
        return f"still shows {fixture.cause}"
    hiding = list(filter(hides_everything, ids))
    if hidden_sites(fixture.cause, causes) > fixture.hidden_sites:
        hiding += [
            each["id"]
            for each in causes
            if sites_within(fixture.cause, each["id"], each["elements"])
        ]
    return f"hidden by {hiding[0]}" if hiding else None
