"""What the user typed, to the bug, the causes or the file that it means."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from pipeline.classify.overview import nothing_fails
from pipeline.errors import TriageError, did_you_mean
from pipeline.files import as_text
from pipeline.inputs.dump import SUFFIXES
from pipeline.inputs.reports import rules_of
from pipeline.inputs.verdicts import name_key
from pipeline.model.causes import selects
from pipeline.model.report import Bug, Report, measured_causes

SEE_THE_SUMMARY = "`summary --all` lists the bugs."


class Selection(NamedTuple):
    """What one name or pattern means."""

    causes: list[str]
    # The bug that it names, if it names one. A bug with `holding` is only part of its cause.
    bug: Bug | None


def all_cause_ids(report: Report) -> list[str]:
    """Every cause in a report, accepted or not."""
    return sorted({cause["id"] for row in report["files"] for cause in measured_causes(row)})


def matching(selector: str, cause_ids: Collection[str]) -> list[str]:
    """The causes that an id, a pattern or a group id means. An id means that cause alone."""
    selector = selector.strip()
    return (
        [selector]
        if selector in cause_ids
        else [each for each in cause_ids if selects(selector, each)]
    )


def no_match(
    selector: str, what: str, known: Iterable[str], otherwise: str = SEE_THE_SUMMARY
) -> TriageError:
    """The error for a name that means nothing, with the nearest that do."""
    return TriageError(
        f"no {what} matches '{selector}'. {did_you_mean(selector, known, otherwise)}"
    )


def find(report: Report, typed: str) -> Selection | None:
    """What a bug's name or title, a merge rule's name, a cause id, a pattern or a group means."""
    typed = as_text(typed).strip()
    for bug in report["bugs"]:
        if bug["name"] == typed:
            return Selection(bug["causes"], bug)
    cause_ids, rules = all_cause_ids(report), rules_of(report)
    causes = matching(typed, cause_ids) or [
        each for each in cause_ids if rules.merged_as(each) == typed
    ]
    if causes:
        return Selection(causes, None)
    titled = [bug for bug in report["bugs"] if bug["title"].split() == typed.split()]
    if len(titled) > 1:
        names = " or ".join([bug["name"] for bug in titled])
        raise TriageError(f"several bugs have the title '{typed}'. Name {names}.")
    return Selection(titled[0]["causes"], titled[0]) if titled else None


def select(report: Report, typed: str) -> Selection:
    """As `find`, but a name that means nothing is an error."""
    if selection := find(report, typed):
        return selection
    raise no_match(typed, "bug or cause", _names(report), _otherwise(report))


def _otherwise(report: Report) -> str:
    return SEE_THE_SUMMARY if report["bugs"] else nothing_fails(report["summary"])


def _names(report: Report) -> list[str]:
    merges = [rule.name for rule in rules_of(report).merge]
    return [*[bug["name"] for bug in report["bugs"]], *all_cause_ids(report), *merges]


def subject_of(report: Report, typed: str) -> str | Selection:
    """The file, or the bug or causes, that `explain` was asked about."""
    typed = as_text(typed)
    files = [row["file"] for row in report["files"]]
    files += (report["passed_files"] or []) + (report["skipped_files"] or [])
    if typed in files:
        return typed
    if selection := find(report, typed):
        return selection
    # A path into the corpus or the dump, or a bare name that only one file has.
    key = "__" + name_key(min(map(typed.removesuffix, SUFFIXES), key=len))
    keys = {file: "__" + name_key(file) for file in files}
    if inside := [file for file in files if key.endswith(keys[file])]:
        return max(inside, key=len)
    if len(named := [file for file in files if keys[file].endswith(key)]) == 1:
        return named[0]
    # A sentence may be long. Only here will part of one do, since to explain changes nothing.
    words = " ".join(typed.casefold().split())
    told = [bug for bug in report["bugs"] if words and words in bug["title"].casefold()]
    if len(told) == 1 and not named:
        return Selection(told[0]["causes"], told[0])
    groups = [total["group"] for total in report["causes"] if "#" in typed]
    raise no_match(
        typed, "file, bug, cause or group", [*_names(report), *files, *groups], _otherwise(report)
    )


def split_selectors(typed: Iterable[str], names: Collection[str]) -> list[str]:
    """Selectors are separated by commas, but a known name may hold some of its own."""
    selectors = []
    for text in typed:
        pieces = text.split(",")
        while pieces:
            lengths = range(len(pieces), 1, -1)
            length = next((n for n in lengths if ",".join(pieces[:n]).strip() in names), 1)
            selectors.append(",".join(pieces[:length]).strip())
            del pieces[:length]
    if typed and not any(selectors):
        raise TriageError("--groups is empty. Name a group, or leave the option out.")
    return [selector for selector in selectors if selector]


def in_groups(
    typed: list[str], members: list[tuple[str, str]], what: str, report: Report | None = None
) -> list[bool]:
    """For each (cause id, group), whether --groups selects it. Every selector must select one.

    With a report, the names of its bugs and merge rules select too.
    """
    names = _names(report) if report and typed else []
    titles = [bug["title"] for bug in report["bugs"]] if report else []
    cause_ids = {cause_id for cause_id, _ in members if cause_id}
    groups = [group.partition("#") for _, group in members]
    domains = sorted({domain for domain, _, _ in groups})
    chosen = [not typed] * len(members)
    for selector in split_selectors(typed, {*cause_ids, *names, *titles}):
        named = find(report, selector) if report and selector in {*names, *titles} else None
        ids = set(named.causes if named else matching(selector, cause_ids))
        wanted = selector.partition("#")[2] or None
        hits = [
            cause_id in ids or domain == selector or signature == wanted
            for (cause_id, _), (domain, _, signature) in zip(members, groups, strict=True)
        ]
        if not any(hits):
            known = [*cause_ids, *names, *domains, *map("".join, groups)]
            raise no_match(selector, what, known, f"There are: {', '.join(domains) or 'none'}.")
        chosen = [old or new for old, new in zip(chosen, hits, strict=True)]
    return chosen
