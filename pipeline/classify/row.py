"""One file's row: its causes by domain, and its categories."""

from collections import Counter
from typing import NamedTuple

from pipeline.classify.domains import domain_of
from pipeline.inputs.dump import Entry
from pipeline.inputs.index import Index
from pipeline.inputs.rules import Rules
from pipeline.inputs.verdicts import ERROR_KINDS
from pipeline.model.causes import HARNESS_ONLY, group_of, place_of
from pipeline.model.crashes import crash_id
from pipeline.model.facts import Finding, PairFacts, lone_cause, merged
from pipeline.model.kinds import HARMS
from pipeline.model.report import LabelledCause, Row, Way

_CATEGORY_DOMAINS = {"C": "reorder", "D": "enum-bug", "E": "missing-attribute"}
_KNOWN_GAPS = {"unsupported-drop", *_CATEGORY_DOMAINS.values()}

_MOST_VALUES = 8

_Features = dict[str, set[str]]  # by domain
_Groups = dict[tuple[str, str], list[Finding]]  # by cause id and domain


class Judged(NamedTuple):
    """A pair's causes, one for each id and domain."""

    causes: list[LabelledCause]
    accepted: list[LabelledCause]
    features: _Features  # of the index, behind each domain of `causes`


def classify(
    entry: Entry, facts: PairFacts | None, index: Index, rules: Rules, sidecar: set[str] | None
) -> Row:
    """`facts` is None for a pipeline error."""
    crashed = facts is None
    causes, accepted, features = judged(entry, facts, index, rules)
    facts = findings_of(entry, facts)
    primary, secondary, blocking = (
        ("F", [], []) if crashed else _categories(causes, features, index)
    )

    missing, divergence = facts["missing"], facts["divergence"]
    return Row(
        file=entry.file,
        status=entry.status or "" if crashed else "FAIL" if causes else "PASS",
        primary_category=primary,
        secondary_categories=secondary,
        first_divergence_element=divergence["element"] if divergence else None,
        first_divergence_path=divergence["path"] if divergence else None,
        mismatch_type=divergence["type"] if divergence else None,
        missing_elements=list(missing),
        missing_element_counts=missing,
        distinct_missing_count=len(missing),
        total_missing_instances=sum(missing.values()),
        added_elements=list(facts["added"]),
        is_single_blocker=len(missing) == 1,
        blocking_features=blocking,
        unsupported_features=None
        if sidecar is None
        else sorted([name for name in sidecar if name in index and index[name].support != "full"]),
        pipeline_error_kind=entry.status if entry.status in ERROR_KINDS else None,
        pipeline_error_message=entry.detail or None if crashed else None,
        digest=None,
        bugs=[],
        accepted=accepted,
        causes=causes,
    )


def findings_of(entry: Entry, facts: PairFacts | None) -> PairFacts:
    """The facts, with what only the harness knows."""
    if facts is None:
        return lone_cause(
            crash_id(entry.status or "", entry.detail, entry.file), actual=entry.detail or None
        )
    if entry.status == "FAIL" and not facts["findings"]:
        return lone_cause(HARNESS_ONLY, actual=entry.detail or None)
    return facts


def judged(entry: Entry, facts: PairFacts | None, index: Index, rules: Rules) -> Judged:
    """A pair's causes under the rules. An occurrence that they cannot decide is not accepted."""
    facts = findings_of(entry, facts)
    failing: _Groups = {}
    accepted: _Groups = {}
    features: _Features = {}
    for finding in facts["findings"]:
        cause_id = finding["id"]
        domain, owners = domain_of(finding, index)
        if rules.accept and rules.accepts(cause_id, entry.file, finding):
            accepted.setdefault((cause_id, domain), []).append(finding)
        else:
            failing.setdefault((cause_id, domain), []).append(finding)
            features.setdefault(domain, set()).update(owners)
    return Judged(_labelled(failing, facts), _labelled(accepted, facts), features)


def _labelled(groups: _Groups, facts: PairFacts) -> list[LabelledCause]:
    causes = []
    for (cause_id, domain), findings in sorted(groups.items()):
        cause, ways = merged(findings), _ways(findings)
        causes.append(
            LabelledCause(
                id=cause_id,
                domain=domain,
                group=group_of(domain, cause_id),
                harm=min([way["harm"] for way in ways], key=HARMS.index),
                count=cause["count"],
                elements=cause["elements"],
                example=cause["example"],
                ways=ways,
                routes=facts["routes"].get(cause_id, {}),
            )
        )
    return causes


def _ways(findings: list[Finding]) -> list[Way]:
    """The findings of a cause in brief: only the first few values are told apart."""
    ways: dict[object, Way] = {}
    for finding in findings:
        values, shares, holds = finding["values"], finding["shares"], finding["holds"]
        key = finding["harm"], finding["manner"], *holds
        if len(ways) >= _MOST_VALUES and not holds and (key, values and tuple(values)) not in ways:
            values = None
        way = ways.get(place := (key, values and tuple(values)))
        if way is None:
            ways[place] = Way(
                count=finding["count"],
                harm=finding["harm"],
                manner=finding["manner"],
                values=values,
                shares=shares,
                holds=holds,
            )
        else:
            way["count"] += finding["count"]
            known = way["shares"]
            way["shares"] = (
                known and shares and (min(known[0], shares[0]), max(known[1], shares[1]))
            )
    return list(ways.values())


def _categories(
    causes: list[LabelledCause], features: _Features, index: Index
) -> tuple[str, list[str], list[str]]:
    """The primary category, the secondary ones, and the blocking features."""
    if not causes:
        return "A", [], []
    balance: Counter[str] = Counter()
    for cause in causes:
        sign = -place_of(cause["id"]).kind.balance
        for tag, count in cause["elements"].items():
            balance[tag] += sign * count
    missing = sorted(+balance)
    listed = [tag for tag in missing if tag in index]

    blocking: dict[str, list[str]] = {}
    if (
        missing
        and listed == missing
        and not -balance
        and all(index[tag].support == "none" for tag in missing)
    ):
        blocking["B"] = missing
    for category, domain in _CATEGORY_DOMAINS.items():
        if domain in features:
            blocking[category] = sorted(features[domain])
    only_known_gaps = features.keys() <= _KNOWN_GAPS
    primary = next((each for each in blocking if only_known_gaps or each in "DE"), "unknown")
    return primary, [each for each in blocking if each != primary], blocking.get(primary, listed)
