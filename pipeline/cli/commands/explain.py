"""`explain`: a file's causes, or a cause's examples and trigger."""

from collections.abc import Iterator

from pipeline.advice.selecting import subject_of
from pipeline.cli import options
from pipeline.cli.call import Call
from pipeline.cli.examples import example_lines
from pipeline.cli.project import Pasteable
from pipeline.errors import counted
from pipeline.evidence.explain import Explanation
from pipeline.evidence.triggers import Trigger
from pipeline.model.causes import place_of
from pipeline.model.facts import from_first_difference
from pipeline.model.report import CATEGORIES, CauseTotal, Row
from pipeline.tasks.evidence import explained
from pipeline.terminal import (
    WIDTH,
    Aside,
    Heading,
    answer,
    clip,
    pad,
    some,
)

OPTIONS = (
    options.option(
        "subject",
        "FILE|CAUSE|GROUP",
        "a file of the report, a cause, a pattern with *, or a group id",
    ),
    options.REPORT,
    options.JSON,
)
_VALUES = 8
_CAUSES = 40
_VALUE_WIDTH = 42


def run(call: Call) -> None:
    """Explain what was typed."""
    arguments = call.arguments
    reading = call.reading(arguments.report)
    report = reading.report
    subject = subject_of(report, arguments.subject)
    if not isinstance(subject, str) and len(subject) == 1:
        result = explained(reading, subject[0], call.project.cache)
        answer(result, cause_lines(result), arguments.json)
    elif not isinstance(subject, str):
        totals = [total for total in report["causes"] if total["id"] in subject]
        lines = choice_lines(arguments.subject, totals, call.project.command_on(arguments.report))
        answer({"causes": totals, "triggers": []}, lines, arguments.json)
    elif row := next((row for row in report["files"] if row["file"] == subject), None):
        answer({**row, "triggers": []}, file_lines(row), arguments.json)
    else:
        status = "PASS" if subject in (report["passed_files"] or ()) else "SKIP"
        bare = {"file": subject, "status": status, "causes": [], "triggers": []}
        answer(bare, [f"{subject}: {status}, by the verdicts. It has no cause."], arguments.json)


def file_lines(row: Row) -> Iterator[str]:
    category = row["primary_category"]
    label = f"{category} ({CATEGORIES[category]})" if category != "unknown" else category
    yield Heading(
        f"{row['file']}: {row['status']}, category {label}, {counted(len(row['causes']), 'cause')}"
    )
    for causes, remark in ((row["causes"], ""), (row["accepted"], ", accepted")):
        for cause in causes:
            yield ""
            yield Heading(
                f"{cause['id']}  ({counted(cause['count'], 'time')}, {cause['domain']}{remark})"
            )
            yield from example_lines(cause["example"])


def choice_lines(typed: str, totals: list[CauseTotal], command: Pasteable) -> Iterator[str]:
    yield Heading(f"{typed} matches several causes:")
    yield Aside("   files  cause")
    yield from (clip(f"  {total['files']:>6}  {total['id']}") for total in totals[:_CAUSES])
    if len(totals) > _CAUSES:
        yield Aside(f"  and {len(totals) - _CAUSES} more; --json has them all")
    if totals:
        yield from ("", f"Next: {command('explain', totals[0]['id'])}")


def cause_lines(told: Explanation) -> Iterator[str]:
    yield Heading(told["cause"])
    accepted = f", accepted in {told['accepted_files']}" if told["accepted_files"] else ""
    yield (
        f"  {counted(told['count'], 'time')} in {counted(len(told['files']), 'file')}; "
        f"the only cause in {told['sole_cause_files']}{accepted}"
    )
    yield from (f"  group {group}" for group in told["groups"])
    folders = [f"{folder or '.'}/ {count}" for folder, count in told["folders"].items()]
    every = "all files are in" if len(folders) == 1 else "files by folder:"
    yield (
        f"  {every} "
        f"{some(folders, WIDTH - 20) if len(folders) > 1 else folders[0].rpartition(' ')[0]}"
    )
    yield from ("", Heading("Trigger:"), *_trigger_lines(told))
    if told["values"]:
        shown = told["values"][:_VALUES]
        yield from ("", Heading(f"Values ({len(shown)} of {told['distinct_values']}):"))
        yield Aside(f"   times  {pad('from', _VALUE_WIDTH)}  to")
        for value in shown:
            old, new = (
                "(absent)" if each is None else f'"{each}"'
                for each in from_first_difference(value["from"], value["to"], _VALUE_WIDTH - 2)
            )
            yield f"  {value['count']:>6}  {pad(old, _VALUE_WIDTH)}  {clip(new, _VALUE_WIDTH)}"
    for example in told["examples"]:
        yield from ("", Heading(clip(f"In {example['file']}:")), *example_lines(example))


def _trigger_lines(told: Explanation) -> Iterator[str]:
    place = place_of(told["cause"])
    site = f"<{place.site}>" if place.site else "document"
    struck = f"It strikes {told['sites_hit']} of {counted(told['sites'], f'{site} site')}"
    if told["finding"] == "always":
        yield f"  always. {struck} in the dump."
    elif told["finding"] == "conditional":
        yield f"  {struck}, when:"
        for trigger in told["triggers"]:
            yield _trigger_line(trigger)
            if trigger["alike"] and len(told["triggers"]) == 1:
                yield Aside(clip(f"      (just as well: {'; '.join(trigger['alike'])})"))
        if told["unexplained"]:
            yield Aside(f"  No clear condition accounts for the other {told['unexplained']}.")
    elif told["finding"] == "inseparable":
        yield f"  {struck}, and nothing separates those from the others."
    else:
        yield f"  {struck}: the evidence is too thin to name a trigger."
        if told["guess"]:
            yield from ("  What fits so far:", _trigger_line(told["guess"]))


def _trigger_line(trigger: Trigger) -> str:
    against = (
        f", against {trigger['others_affected']} of {trigger['others']}"
        if trigger["others"]
        else ""
    )
    return f"    {trigger['text']}: {trigger['affected']} of {trigger['of']}{against}"
