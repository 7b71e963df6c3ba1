"""The narrowest rules that accept some bugs, and nothing that was not shown."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pipeline.advice.selecting import Selection
from pipeline.errors import TriageError
from pipeline.inputs.rules import rules_from
from pipeline.model.causes import place_of
from pipeline.model.facts import Example
from pipeline.model.kinds import CRASH, DROP, KINDS, VALUE
from pipeline.model.manners import ROUNDED
from pipeline.model.report import Report, Way, contents_by_cause, is_part

_FEW_VALUES = 5
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?![0-9])")

Table = dict[str, Any]  # one [[accept]]


class Shown(NamedTuple):
    """The occurrences of one cause that are to be accepted."""

    cause: str
    holding: list[str]  # none for the whole cause
    files: list[str]
    example: Example | None  # in the first file; it may not be of a part of a cause
    ways: list[Way]


def shown_for(report: Report, selections: Sequence[Selection]) -> dict[str, Shown]:
    """By cause, what these selections hold that the rules do not accept yet."""
    contents = contents_by_cause(report["bugs"])
    chosen: dict[str, set[str]] = {}  # the parts of each cause
    for causes, bug in selections:
        for cause_id in causes:
            parts = [bug["holding"]] if bug and "holding" in bug else contents.get(cause_id, [])
            chosen.setdefault(cause_id, set()).update(parts)
    shown: dict[str, Shown] = {}
    for row in report["files"]:
        for cause in row["causes"]:
            if (cause_id := cause["id"]) not in chosen:
                continue
            holding = (
                sorted(chosen[cause_id]) if chosen[cause_id] < {*contents.get(cause_id, ())} else []
            )
            ways = [
                way
                for way in cause["ways"]
                if not holding
                or any(is_part(each, contents[cause_id], way["holds"]) for each in holding)
            ]
            if ways:
                example = None if holding else cause["example"]
                own = shown.setdefault(cause_id, Shown(cause_id, holding, [], example, []))
                own.ways.extend(ways)
                own.files.extend({row["file"]}.difference(own.files[-1:]))
    return shown


def tables_for(report: Report, shown: dict[str, Shown], reason: str | None) -> list[Table]:
    """One rule for all the causes that need the same conditions."""
    others = {total["id"] for total in report["causes"]} - shown.keys()
    tables: dict[str, Table] = {}
    for cause_id, own in sorted(shown.items()):
        if place_of(cause_id).kind is CRASH:
            raise TriageError(
                f"{cause_id} is a crash, which leaves no document to accept. "
                "Mend it, or leave those files out of the corpus."
            )
        if "" in own.holding:
            raise TriageError(
                f"no rule can tell the rest of {cause_id} from its other bugs. "
                f"Accept those first, or all of them as {cause_id}."
            )
        conditions = dict(_conditions(own, others))
        table = {"causes": [], **conditions, **({"reason": reason} if reason else {})}
        tables.setdefault(repr(conditions), table)["causes"].append(cause_id)
    _check_no_more(report, shown, list(tables.values()))
    return list(tables.values())


def _conditions(shown: Shown, others: set[str]) -> Iterator[tuple[str, object]]:
    kind, ways = place_of(shown.cause).kind, shown.ways
    place = shown.cause.removeprefix(kind.name)
    if shown.holding:
        yield "holding", shown.holding
    if kind.harm == "form":
        # Such a change keeps the value, so naming values would only refuse the next file's.
        if not kind.milder_than and all(way["harm"] == "form" for way in ways):
            yield "harm", "form"
        return
    if any(
        each.milder_than == kind.name and each.name + place in others for each in KINDS.values()
    ):
        yield "harm", kind.harm
    olds, news = (
        {way["values"][side] if way["values"] else None for way in ways} for side in (0, 1)
    )
    greatest = max([way["shares"][1] if way["shares"] else math.inf for way in ways])
    if 0 < greatest <= 1 and any(way["manner"] == ROUNDED for way in ways):
        yield "within", _round_above(greatest)
    elif kind is DROP:
        if (
            len(olds) == 1
            and None not in olds
            and ("" in olds or sum(way["count"] for way in ways) > 1)
        ):
            yield "from", list(olds)
    elif (kind is VALUE or kind.is_new) and len(news) <= _FEW_VALUES:
        # A date is most likely that of the run, and will be another in the next dump.
        named = sorted([new for new in news if new is not None and not _DATE.match(new)])
        if len(named) == len(news):
            yield "to", named


def _round_above(share: float) -> float:
    """The next of 1, 2 and 5 times a power of ten, so that like places share a rule."""
    exponent = math.floor(math.log10(share))
    steps = [float(f"{step}e{exponent}") for step in (2, 5, 10)]
    return min(1.0, *[step for step in steps if step >= share])


def _check_no_more(report: Report, shown: dict[str, Shown], tables: list[Table]) -> None:
    """Judge the report under the new rules alone, and refuse them if they take another bug."""
    rules, contents = (
        rules_from({"accept": tables}, "the new rules"),
        contents_by_cause(report["bugs"]),
    )
    parts = {(bug["causes"][0], bug.get("holding")): bug["name"] for bug in report["bugs"]}
    more = set()
    for row in report["files"]:
        for cause in row["causes"]:
            own = shown.get(cause_id := cause["id"])
            for way in cause["ways"]:
                if rules.accepts(cause_id, row["file"], way) is False:
                    continue
                if own is None:
                    more.add(cause_id)
                elif own.holding:
                    beside = set(contents[cause_id]).intersection(way["holds"]) - {*own.holding}
                    more.update([parts[cause_id, each] for each in beside])
    if more:
        raise TriageError(
            f"any rule for this would also accept {', '.join(sorted(more))}, in part or whole. "
            "Name those too, or write the rule by hand."
        )
