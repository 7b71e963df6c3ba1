"""One file's row: its causes by domain, and its categories."""

from collections import Counter

from pipeline.classify.domains import domain_of
from pipeline.inputs.dump import Entry
from pipeline.inputs.index import Index
from pipeline.inputs.rules import Rules
from pipeline.inputs.verdicts import ERROR_KINDS
from pipeline.model.causes import HARNESS_ONLY, crash_id, group_of
from pipeline.model.facts import Finding, PairFacts, lone_cause, merged
from pipeline.model.kinds import HARMS
from pipeline.model.report import LabelledCause, Row

_CATEGORY_DOMAINS = {"C": "reorder", "D": "enum-bug", "E": "missing-attribute"}
_KNOWN_GAPS = {"unsupported-drop", *_CATEGORY_DOMAINS.values()}

_Features = dict[str, set[str]]  # by domain


def classify(
    entry: Entry, facts: PairFacts | None, index: Index, rules: Rules, sidecar: set[str] | None
) -> Row:
    """`facts` is None for a pipeline error."""
    crashed = facts is None
    facts = findings_of(entry, facts)
    ids = {finding["id"] for finding in facts["findings"] if rules.accept}
    accepted_ids = {each for each in ids if rules.accepts(each, entry.file)}
    accepted, _ = label([each for each in facts["findings"] if each["id"] in accepted_ids], index)
    causes, features = label(
        [each for each in facts["findings"] if each["id"] not in accepted_ids], index
    )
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
        bugs=list(dict.fromkeys(cause["id"] for cause in causes)),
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


def label(findings: list[Finding], index: Index) -> tuple[list[LabelledCause], _Features]:
    """One cause for each id and domain, and the index's features behind each domain."""
    groups: dict[tuple[str, str], list[Finding]] = {}
    features: _Features = {}
    for finding in findings:
        domain, owners = domain_of(finding, index)
        groups.setdefault((finding["id"], domain), []).append(finding)
        features.setdefault(domain, set()).update(owners)
    causes = []
    for cause_id, domain in sorted(groups):
        cause = merged(groups[cause_id, domain])
        causes.append(
            LabelledCause(
                id=cause_id,
                domain=domain,
                group=group_of(domain, cause_id),
                harm=min((each["harm"] for each in groups[cause_id, domain]), key=HARMS.index),
                routes={},
                count=cause["count"],
                elements=cause["elements"],
                example=cause["example"],
            )
        )
    return causes, features


def _categories(
    causes: list[LabelledCause], features: _Features, index: Index
) -> tuple[str, list[str], list[str]]:
    """The primary category, the secondary ones, and the blocking features."""
    if not causes:
        return "A", [], []
    balance: Counter[str] = Counter()
    for cause in causes:
        sign = 1 if cause["id"].startswith("drop:") else -1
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
