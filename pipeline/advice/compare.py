"""What changed in the library between two runs. What was not judged is never good news."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from math import inf
from typing import Literal, NamedTuple, TypedDict

from pipeline.advice.hiding import Sighting, could_hide, hides_everything, routes_of
from pipeline.classify.overview import ranked
from pipeline.errors import counted
from pipeline.inputs.reports import rules_of
from pipeline.inputs.rules import Rules
from pipeline.inputs.verdicts import ERROR_KINDS, name_key
from pipeline.model.causes import HARNESS_ONLY, file_matches, place_of
from pipeline.model.facts import EMPTY
from pipeline.model.kinds import CRASH, Harm
from pipeline.model.manners import MANNERS
from pipeline.model.report import FORMAT, Report, Row, Way, measured_causes

FailOn = Literal["worse", "regressed"]


class FileChange(TypedDict):
    """One file's causes, by id."""

    gone: list[str]
    fewer: list[str]
    new: list[str]
    more: list[str]
    graver: list[str]  # no more often, but more is lost or added, or the manner is worse
    uncovered: list[str]
    remaining: list[str]
    counts: dict[str, tuple[int, int]]  # before and after, of each id in `more` and `fewer`


class ChangedBug(TypedDict):
    """A bug that only one of the runs has."""

    name: str
    title: str
    harm: Harm
    files: int


class Comparison(TypedDict):
    """docs/ci.md says what each field holds."""

    failed: bool
    judged: int  # by both runs
    fixed: list[str]
    regressed: list[str]
    better: list[str]
    worse: list[str]
    unjudged: list[str]  # those of `removed` that were not allowed to go
    new_bugs: list[ChangedBug]
    gone_bugs: list[ChangedBug]
    new_causes: list[str]
    gone_causes: list[str]
    uncovered: list[str]
    blockers: list[tuple[str, int]]  # what still blocks the better files, and how many
    added: list[str]  # files that only the new run judged
    removed: list[str]
    assumed: list[str]  # sentences, on all that the reader must know to trust the rest
    changes: dict[str, FileChange]


class Gate(NamedTuple):
    """What a comparison tolerates."""

    fail_on: FailOn = "worse"
    allow_removed: Sequence[str] = ()


class _Standing(NamedTuple):
    """How one run left one file."""

    counts: Counter[str]  # of the occurrences that the new rules do not accept
    grave: Counter[str]  # of those among them that do damage in no mild manner
    sightings: dict[str, Sighting]  # accepted or not
    error: dict[str, float]  # the greatest share by which a number is off in a mild manner
    digest: str | None = None


_PASSED = _Standing(Counter(), Counter(), {}, {})
_STRICT = Gate()
_Run = dict[str, _Standing]  # by file


def compare(old: Report, new: Report, gate: Gate = _STRICT) -> Comparison:
    """Both reports are judged by the new rules, so that an edit to the rules changes nothing."""
    rules = rules_of(new)
    unlike = _why_unlike(old, new)
    before = _run(old, None if old["rules"] == new["rules"] else rules, lenient=not unlike)
    after = _run(new, None)
    assumed = [f"{unlike}, so files are compared by pass and fail alone."] if unlike else []
    if old["passed_files"] is None and (absent := _rows(new) - before.keys()):
        before |= dict.fromkeys(absent, _PASSED)
        assumed.append(
            "The old report has no verdicts, so it is assumed that it passed the "
            f"{counted(len(absent), 'file')} that it has no row for."
        )
    assumed += [f"The old run {each}." for each in old["leftovers"]]
    comparison = _between(before, after, new, gate, assumed, by_cause=not unlike)
    if not unlike:
        comparison["gone_bugs"] = _only_in(old, new, comparison["gone_causes"], ())
        comparison["new_bugs"] = _only_in(
            new, old, comparison["new_causes"], comparison["uncovered"]
        )
    return comparison


def compare_with_list(must_pass: Iterable[str], new: Report, gate: Gate = _STRICT) -> Comparison:
    """Hold a run to a list of files that must pass. Others that pass are `fixed`."""
    after = _run(new, None)
    spellings = {name_key(file): file for file in after}
    before = {spellings.get(name_key(file), file): _PASSED for file in must_pass}
    comparison = _between(before, after, new, gate, [], by_cause=False)
    comparison["fixed"] = [file for file in comparison["added"] if not after[file].counts]
    comparison["added"] = []
    if not before:  # a list that is only being started
        comparison["failed"] = not comparison["fixed"]
    return comparison


def headline(comparison: Comparison) -> str:
    """The comparison in one line."""
    if not (comparison["judged"] or comparison["fixed"]):
        return "Nothing was compared: no file was judged by both runs."
    counts = [f"{len(comparison[key])} {key}" for key in ("fixed", "better", "worse", "regressed")]
    if comparison["unjudged"]:
        return f"{counted(len(comparison['unjudged']), 'file')} not judged; {', '.join(counts)}."
    moved = any(comparison[key] for key in ("changes", "fixed", "added", "removed"))
    return f"{', '.join(counts)}." if moved else "No change."


def _why_unlike(old: Report, new: Report) -> str | None:
    """Why one difference might have another id in each report, if it might."""
    if old["format"] != new["format"]:
        return f"The reports have formats {old['format']} and {new['format']}"
    if rules_of(old).keys != rules_of(new).keys:
        return "The reports were made under different [[key]] rules"
    if new["format"] < FORMAT and old["rules"].get("sameness") != new["rules"].get("sameness"):
        return "The reports were made under different [sameness]"
    return None


def _rows(report: Report) -> set[str]:
    return {row["file"] for row in report["files"]}


def _run(report: Report, rules: Rules | None, lenient: bool = False) -> _Run:
    passed = dict.fromkeys(report["passed_files"] or (), _PASSED)
    return passed | {row["file"]: _standing(row, rules, lenient) for row in report["files"]}


def _standing(row: Row, rules: Rules | None, lenient: bool) -> _Standing:
    """With `rules`, they judge anew. If `lenient`, what they cannot decide masks no regression."""
    standing = _Standing(Counter(), Counter(), {}, {}, row["digest"])
    for position, cause in enumerate(measured_causes(row)):
        cause_id, was_accepted = cause["id"], position >= len(row["causes"])
        for way in cause["ways"]:
            accepted = rules.accepts(cause_id, row["file"], way) if rules else was_accepted
            if not (lenient or was_accepted if accepted is None else accepted):
                standing.counts[cause_id] += way["count"]
                if _is_grave(cause_id, way):
                    standing.grave[cause_id] += way["count"]
                elif way["shares"]:
                    error = max(way["shares"][1], standing.error.get(cause_id, 0))
                    standing.error[cause_id] = error
        times, elements, first = cause["count"], Counter(cause["elements"]), cause["example"]
        if other := standing.sightings.get(cause_id):  # the same id, in another domain or accepted
            times, elements = times + other.times, elements + other.elements
            first = min(other.first, first, key=lambda each: each["expected_line"] or 0)
        routes = routes_of(cause["routes"], times, first)
        standing.sightings[cause_id] = Sighting(cause_id, times, elements, routes, first)
    return standing


def _is_grave(cause_id: str, way: Way) -> bool:
    """A reorder never is: its harm turns on what the parent holds, which a fix may add to."""
    manner = MANNERS.get(way["manner"])
    is_mild = way["manner"] == EMPTY or (manner and manner.joins)
    return way["harm"] == place_of(cause_id).kind.harm == "damage" and not is_mild


def _between(
    before: _Run, after: _Run, new: Report, gate: Gate, assumed: list[str], by_cause: bool
) -> Comparison:
    verdicts: dict[str | None, list[str]] = {}
    changes = {}
    common = sorted(before.keys() & after.keys())
    for file in common:
        old, now = before[file], after[file]
        if (not by_cause and old.counts and now.counts) or _is_the_same_pair(old, now):
            continue
        change = _change(old, now)
        if any(change[key] for key in ("gone", "fewer", "new", "more", "graver", "uncovered")):
            changes[file] = change
            verdicts.setdefault(_verdict(old, change), []).append(file)

    def most_files_first(key: str, files: Iterable[str], but: Collection[str] = ()) -> list[str]:
        ids = (each for file in files for each in changes[file][key] if each not in but)  # type: ignore[literal-required]
        return [each for each, _ in ranked(Counter(ids))]

    had, has = ({each for file in common for each in run[file].counts} for run in (before, after))
    removed = sorted(before.keys() - after.keys())
    unjudged = [file for file in removed if not file_matches(gate.allow_removed, file)]
    regressed, worse, better = (verdicts.get(key, []) for key in ("regressed", "worse", "better"))
    return Comparison(
        failed=bool(regressed or unjudged or not common or (worse and gate.fail_on == "worse")),
        judged=len(common),
        fixed=verdicts.get("fixed", []),
        regressed=regressed,
        better=better,
        worse=worse,
        unjudged=unjudged,
        new_bugs=[],
        gone_bugs=[],
        new_causes=most_files_first("new", changes, had),
        gone_causes=most_files_first("gone", changes, has),
        uncovered=most_files_first("uncovered", changes),
        blockers=ranked(Counter(each for file in better for each in changes[file]["remaining"])),
        added=sorted(after.keys() - before.keys()),
        removed=removed,
        assumed=[*assumed, *_doubts(new, after, unjudged)],
        changes=changes,
    )


def _doubts(new: Report, after: _Run, unjudged: list[str]) -> list[str]:
    doubts = [f"The new run {each}." for each in new["leftovers"]]
    if new["passed_files"] is None and unjudged:
        doubts.append(
            "The new report has no verdicts, so a file with no row may never have been run. "
            "Make the dump with `dump --harness`, or classify it with --verdicts."
        )
    if after and all(any(map(hides_everything, each.counts)) for each in after.values()):
        doubts.append("No file of the new run came back as a document that could be compared.")
    return doubts


def _is_the_same_pair(old: _Standing, new: _Standing) -> bool:
    return (
        bool(old.digest)
        and old.digest == new.digest
        and old.sightings.keys() == new.sightings.keys()
    )


def _change(before: _Standing, after: _Standing) -> FileChange:
    change = FileChange(
        gone=[],
        fewer=[],
        new=[],
        more=[],
        graver=[],
        uncovered=[],
        remaining=sorted(after.counts),
        counts={},
    )
    for cause_id in sorted(before.counts.keys() | after.counts.keys()):
        was, now = before.counts[cause_id], after.counts[cause_id]
        if now > was:
            excused = _was_hidden(cause_id, now - was, before, after)
            change["uncovered" if excused else "more" if was else "new"].append(cause_id)
        elif now and _is_graver(cause_id, before, after):
            change["graver"].append(cause_id)
        elif now < was and not _is_now_hidden(cause_id, was - now, before, after):
            change["fewer" if now else "gone"].append(cause_id)
    for cause_id in change["more"] + change["fewer"]:
        change["counts"][cause_id] = before.counts[cause_id], after.counts[cause_id]
    return change


def _is_graver(cause_id: str, before: _Standing, after: _Standing) -> bool:
    if (extra := after.grave[cause_id] - before.grave[cause_id]) > 0:
        return not _was_hidden(cause_id, extra, before, after)
    place = place_of(cause_id)
    if place.attribute or not place.kind.takes_subtree:
        # Where a wrong number became a rounded one, the greatest rounding may well grow.
        return not extra and after.error.get(cause_id, 0) > before.error.get(cause_id, inf)
    restored = sum((each.elements for each in _mended(before, after)), Counter[str]())
    return bool(after.sightings[cause_id].elements - before.sightings[cause_id].elements - restored)


def _is_now_hidden(cause_id: str, missing: int, before: _Standing, after: _Standing) -> bool:
    """Occurrences that can no longer be seen are not mended. A file that passes hides nothing."""
    return bool(after.counts) and _was_hidden(cause_id, missing, after, before)


def _was_hidden(cause_id: str, times: int, hiding: _Standing, showing: _Standing) -> bool:
    """Whether one run could not have shown these occurrences, which the other does.

    One crash hides another, unless that comes at an earlier stage.
    """
    if not hiding.counts:
        return False  # no file that passed may fail, whatever the rules accepted in it
    if cause_id == HARNESS_ONLY:
        return True
    shown = showing.sightings[cause_id]
    for stop in filter(hides_everything, hiding.counts):
        # One broken member of an archive hides nothing in the others.
        if hiding.sightings[stop].first.get("member") in (None, shown.first.get("member")):
            return not hides_everything(cause_id) or _stage(cause_id) >= _stage(stop)
    if seen := hiding.sightings.get(cause_id):
        first = shown.first if shown.first["path"] != seen.first["path"] else None
        shown = shown._replace(
            routes=shown.routes - seen.routes, first=first or {**shown.first, "path": None}
        )
    return could_hide(_mended(hiding, showing), shown._replace(times=times))


def _mended(before: _Standing, after: _Standing) -> list[Sighting]:
    """The occurrences that only the first run has."""
    mended = []
    for cause_id, old in before.sightings.items():
        if not (new := after.sightings.get(cause_id)):
            mended.append(old)
        elif new.times < old.times:
            # The first of them is known only if the example has moved on.
            first = old.first if old.first["path"] != new.first["path"] else None
            mended.append(
                old._replace(
                    times=old.times - new.times,
                    elements=old.elements - new.elements,
                    first=first or {**old.first, "path": None},
                )
            )
    return mended


def _stage(cause_id: str) -> int:
    """How far a round trip got. One that cannot be placed is taken to be in the middle."""
    status = cause_id.split(":")[1]
    return (
        ERROR_KINDS.index(status)
        if place_of(cause_id).kind is CRASH and status in ERROR_KINDS
        else 1
    )


def _verdict(before: _Standing, change: FileChange) -> str | None:
    if change["new"] or change["more"] or change["graver"]:
        return "worse" if before.counts else "regressed"
    if not change["remaining"]:
        return "fixed"
    return "better" if change["gone"] or change["fewer"] else None


def _only_in(
    report: Report, other: Report, own: Collection[str], excused: Collection[str]
) -> list[ChangedBug]:
    """The bugs of a report that the other lacks, given the causes that it lacks."""
    lost: dict[str, set[str]] = {}
    for row in other["files"]:
        for cause in measured_causes(row):
            lost.setdefault(cause["id"], set()).update(cause["elements"])
    judged = _rows(other).union(other["passed_files"] or ())
    seen = {name for row in report["files"] if row["file"] in judged for name in row["bugs"]}
    own, either = set(own), {*own, *excused}
    bugs = []
    for bug in report["bugs"]:
        causes, content = bug["causes"], bug.get("holding", "").rpartition("/")[2]
        is_whole = not own.isdisjoint(causes) and either.issuperset(causes)
        is_part = content and all(each in lost and content not in lost[each] for each in causes)
        if bug["name"] in seen and (is_whole or is_part):
            bugs.append(
                ChangedBug(
                    name=bug["name"], title=bug["title"], harm=bug["harm"], files=bug["files"]
                )
            )
    return bugs
