"""`explain`: a file's causes, or a bug's triggers, values and examples."""

from collections.abc import Iterator
from textwrap import wrap

import orjson

from pipeline.advice.selecting import subject_of
from pipeline.classify.overview import nothing_fails
from pipeline.cli import options
from pipeline.cli.call import Call
from pipeline.cli.examples import example_lines
from pipeline.cli.project import Pasteable
from pipeline.errors import counted
from pipeline.evidence.contrast import Trigger
from pipeline.evidence.explain import Explanation
from pipeline.model.facts import from_first_difference
from pipeline.model.report import CATEGORIES, Bug, CauseTotal, Report, Row
from pipeline.tasks.evidence import explained
from pipeline.terminal import WIDTH, Aside, Heading, answer, clip, note, pad, some

OPTIONS = (
    options.option(
        "subject",
        "BUG|CAUSE|FILE",
        "a bug, a cause, a pattern with *, a group id, or a file of the report",
    ),
    options.REPORT,
    options.JSON,
)
_VALUES = 8
_PLACES = 8
_CAUSES = 40
_VALUE_WIDTH = 42


def run(call: Call) -> None:
    """Explain what was typed."""
    arguments = call.arguments
    reading = call.reading(arguments.report)
    report, command = reading.report, call.project.command_on(arguments.report)
    if not report["files"] and not report["passed_files"]:
        note(nothing_fails(report["summary"]))
    subject = subject_of(report, arguments.subject)
    if isinstance(subject, str):
        _explain_file(report, subject, arguments.json)
    elif subject.bug or len(subject.causes) == 1:
        name = subject.bug["name"] if subject.bug else subject.causes[0]
        told = explained(reading, [name], call.project.cache)[name]
        bugs = [bug for bug in report["bugs"] if set(subject.causes) <= set(bug["causes"])]
        bugs = [subject.bug] if subject.bug else bugs
        value = {**told, "bugs": [bug["name"] for bug in bugs]}
        answer(value, _explanation_lines(told, bugs), arguments.json)
    else:
        totals = [total for total in report["causes"] if total["id"] in subject.causes]
        lines = _choice_lines(arguments.subject, subject.causes, totals, command)
        answer({"causes": totals, "triggers": []}, lines, arguments.json)


def _explain_file(report: Report, file: str, as_json: bool) -> None:
    if row := next((row for row in report["files"] if row["file"] == file), None):
        answer({**row, "triggers": []}, _file_lines(row), as_json)
    else:
        status = "PASS" if file in (report["passed_files"] or ()) else "SKIP"
        remark = "It has no cause." if status == "PASS" else "It was not judged."
        bare = {"file": file, "status": status, "causes": [], "triggers": []}
        answer(bare, [f"{file}: {status}, by the verdicts. {remark}"], as_json)


def _file_lines(row: Row) -> Iterator[str]:
    category = row["primary_category"]
    label = f"{category} ({CATEGORIES[category]})" if category != "unknown" else category
    yield Heading(
        f"{row['file']}: {row['status']}, category {label}, {counted(len(row['causes']), 'cause')}"
    )
    if set(row["bugs"]) - {cause["id"] for cause in row["causes"]}:
        yield f"  {counted(len(row['bugs']), 'bug')}: {some(row['bugs'], WIDTH - 12)}"
    for causes, remark in ((row["causes"], ""), (row["accepted"], ", accepted")):
        for cause in causes:
            yield ""
            yield Heading(
                f"{cause['id']}  ({counted(cause['count'], 'time')}, {cause['domain']}{remark})"
            )
            yield from example_lines(cause["example"])


def _choice_lines(
    typed: str, causes: list[str], totals: list[CauseTotal], command: Pasteable
) -> Iterator[str]:
    files = {total["id"]: str(total["files"]) for total in totals}
    files |= {cause_id: "accepted" for cause_id in causes if cause_id not in files}
    yield Heading(f"{typed} matches several causes:")
    yield Aside("   files  cause")
    yield from (clip(f"{files[each]:>8}  {each}") for each in list(files)[:_CAUSES])
    if len(files) > _CAUSES:
        yield Aside(f"  and {len(files) - _CAUSES} more")
    yield from ("", f"Next: {command('explain', next(iter(files)))}")


def _explanation_lines(told: Explanation, bugs: list[Bug]) -> Iterator[str]:
    yield Heading(told["cause"])
    yield from _extent_lines(told, bugs)
    yield from ("", Heading("Trigger:"), *_trigger_lines(told))
    if told["values"]:
        yield from ("", *_value_lines(told))
    for example in told["examples"]:
        yield from ("", Heading(clip(f"In {example['file']}:")), *example_lines(example))


def _extent_lines(told: Explanation, bugs: list[Bug]) -> Iterator[str]:
    is_a_cause = list(told["causes"]) == [told["cause"]]
    if own := [bug["title"] for bug in bugs if bug["name"] == told["cause"]]:
        yield clip(f"  {own[0]}")
    elif bugs:
        names = some([bug["name"] for bug in bugs], WIDTH - 24)
        yield (
            f"  part of the bug {names}" if len(bugs) == 1 else f"  it is {len(bugs)} bugs: {names}"
        )
    accepted = f", accepted in {told['accepted_files']}" if told["accepted_files"] else ""
    yield (
        f"  {counted(told['count'], 'time')} in {counted(len(told['files']), 'file')}; "
        f"the only {'cause' if is_a_cause else 'bug'} in {told['sole_cause_files']}{accepted}"
    )
    yield from (f"  group {group}" for group in told["groups"] if is_a_cause)
    folders = [f"{folder or '.'}/ {count}" for folder, count in told["folders"].items()]
    if len(folders) > 1:
        yield f"  files by folder: {some(folders, WIDTH - 20)}"
    elif folder := next(iter(told["folders"]), ""):
        yield clip(f"  all files are in {folder}/")
    if len(places := list(told["causes"].items())) > 1:
        shown = places[:_PLACES]
        yield from (
            "",
            Heading(f"Places ({len(shown)} of {len(places)}):"),
            Aside("   files  cause"),
        )
        yield from (clip(f"  {files:>6}  {cause_id}") for cause_id, files in shown)


def _trigger_lines(told: Explanation) -> Iterator[str]:
    yield from _wrapped(told["headline"])
    triggers = [told["guess"]] if told["guess"] else told["triggers"]
    for trigger in triggers if told["finding"] != "always" else ():
        yield _trigger_line(trigger, told["exact"])
        if trigger["alike"] and len(triggers) == 1:
            yield Aside(clip(f"      (just as well: {'; '.join(trigger['alike'])})"))
    yield from (Aside(line) for each in told["notes"] for line in _wrapped(each))
    if key := told["key"]:
        yield ""
        names = f"{key['by']} seems to name each <{key['element']}>."
        yield from _wrapped(f"{names} To tell them apart in causes, add this to the rules:")
        yield "    [[key]]"
        # A JSON string is a TOML string too.
        yield from (f"    {name} = {orjson.dumps(value).decode()}" for name, value in key.items())


def _trigger_line(trigger: Trigger, is_exact: bool) -> str:
    met = f"{'' if is_exact else 'about '}{trigger['affected']} of {trigger['of']}"
    others = f"{trigger['others_affected']} of {trigger['others']}"
    return f"    {trigger['text']}: {met}, against {others}"


def _wrapped(text: str) -> list[str]:
    return wrap(
        text,
        WIDTH,
        initial_indent="  ",
        subsequent_indent="  ",
        break_long_words=False,
        break_on_hyphens=False,
    )


def _value_lines(told: Explanation) -> Iterator[str]:
    shown = told["values"][:_VALUES]
    yield Heading(f"Values ({len(shown)} of {told['distinct_values']}):")
    yield Aside(f"   times  {pad('from', _VALUE_WIDTH)}  to")
    for value in shown:
        old, new = (
            "(absent)" if each is None else f'"{each}"'
            for each in from_first_difference(value["from"], value["to"], _VALUE_WIDTH - 2)
        )
        yield f"  {value['count']:>6}  {pad(old, _VALUE_WIDTH)}  {clip(new, _VALUE_WIDTH)}"
    if told["unlisted_values"]:
        yield Aside(f"  {told['unlisted_values']:>6}  more, whose values were not counted")
