"""What the user typed, to the causes or the file that it means."""

from collections.abc import Collection, Iterable

from pipeline.errors import TriageError, did_you_mean
from pipeline.files import as_text
from pipeline.inputs.dump import ACTUAL, EXPECTED
from pipeline.inputs.verdicts import name_key
from pipeline.model.causes import selects
from pipeline.model.report import Report, measured_causes

SEE_THE_SUMMARY = "`summary` lists the top causes."


def all_cause_ids(report: Report) -> list[str]:
    return sorted({cause["id"] for row in report["files"] for cause in measured_causes(row)})


def matching(selector: str, cause_ids: Collection[str]) -> list[str]:
    selector = selector.strip()
    return (
        [selector]
        if selector in cause_ids
        else [each for each in cause_ids if selects(selector, each)]
    )


def no_match(
    selector: str, what: str, known: Iterable[str], otherwise: str = SEE_THE_SUMMARY
) -> TriageError:
    return TriageError(
        f"no {what} matches '{selector}'. {did_you_mean(selector, known, otherwise)}"
    )


def subject_of(report: Report, typed: str) -> str | list[str]:
    """The file, or the causes, that `explain` was asked about."""
    typed = as_text(typed)
    files = [row["file"] for row in report["files"]]
    files += (report["passed_files"] or []) + (report["skipped_files"] or [])
    if typed in files:
        return typed
    cause_ids = all_cause_ids(report)
    if causes := matching(typed, cause_ids):
        return causes
    # A path into the corpus or the dump, or a bare name that only one file has.
    key = "__" + name_key(typed.removesuffix(EXPECTED).removesuffix(ACTUAL))
    keys = {file: "__" + name_key(file) for file in files}
    if inside := [file for file in files if key.endswith(keys[file])]:
        return max(inside, key=len)
    if len(named := [file for file in files if keys[file].endswith(key)]) == 1:
        return named[0]
    groups = [total["group"] for total in report["causes"] if "#" in typed]
    raise no_match(typed, "file, cause or group", [*cause_ids, *files, *groups])


def split_selectors(typed: Iterable[str], cause_ids: Collection[str]) -> list[str]:
    """Selectors are separated by commas, but a crash's id may hold some of its own."""
    selectors = []
    for text in typed:
        pieces = text.split(",")
        while pieces:
            lengths = range(len(pieces), 1, -1)
            length = next((n for n in lengths if ",".join(pieces[:n]).strip() in cause_ids), 1)
            selectors.append(",".join(pieces[:length]).strip())
            del pieces[:length]
    if typed and not any(selectors):
        raise TriageError("--groups is empty. Name a group, or leave the option out.")
    return [selector for selector in selectors if selector]


def in_groups(typed: list[str], members: list[tuple[str, str]], what: str) -> list[bool]:
    """For each (cause id, group), whether --groups selects it. Every selector must select one."""
    cause_ids = {cause_id for cause_id, _ in members if cause_id}
    groups = [group.partition("#") for _, group in members]
    domains = sorted({domain for domain, _, _ in groups})
    chosen = [not typed] * len(members)
    for selector in split_selectors(typed, cause_ids):
        ids, wanted = set(matching(selector, cause_ids)), selector.partition("#")[2] or None
        hits = [
            cause_id in ids or domain == selector or signature == wanted
            for (cause_id, _), (domain, _, signature) in zip(members, groups, strict=True)
        ]
        if not any(hits):
            known = [*cause_ids, *domains, *map("".join, groups)]
            raise no_match(selector, what, known, f"There are: {', '.join(domains) or 'none'}.")
        chosen = [old or new for old, new in zip(chosen, hits, strict=True)]
    return chosen
