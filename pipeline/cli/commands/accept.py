"""`accept`: show some bugs place by place, and add the rules that accept them."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pipeline.advice.accepting import Shown, Table, shown_for, tables_for
from pipeline.advice.selecting import Selection, select
from pipeline.classify.overview import nothing_fails
from pipeline.cli import options
from pipeline.cli.call import Call
from pipeline.errors import TriageError, counted
from pipeline.files import as_text, read_bytes, write
from pipeline.inputs.appending import as_toml, with_accepted
from pipeline.model.causes import place_of
from pipeline.model.facts import from_first_difference
from pipeline.model.manners import described
from pipeline.model.report import Report
from pipeline.terminal import Aside, Heading, clip, show

OPTIONS = (
    options.option("bugs", "BUG", "a bug, a cause, a pattern with *, or a group id", nargs="*"),
    options.switch("--form", "every bug that changes only form"),
    options.option("--reason", "TEXT", "why, to keep in the rules"),
    options.switch("--dry-run", "only print"),
)
_SAMPLES = 3
_HALF = 44


def run(call: Call) -> None:
    """Print what is accepted and the rules that do it, and append those to the rules file."""
    arguments, reading = call.arguments, call.reading(None)
    if not (arguments.bugs or arguments.form):
        raise TriageError("accept needs a bug or --form. `summary` lists the bugs.")
    report, path = reading.report, reading.sources.rules_path
    selections = [select(report, typed) for typed in arguments.bugs]
    if arguments.form:
        selections += [
            Selection(bug["causes"], bug) for bug in report["bugs"] if bug["harm"] == "form"
        ]
    if not (shown := shown_for(report, selections)):
        why = "The rules accept that already." if arguments.bugs else "No bug changes only form."
        show([why if report["bugs"] else nothing_fails(report["summary"]), "No rule was added."])
        return
    tables = tables_for(report, shown, arguments.reason and as_text(arguments.reason))
    if not arguments.dry_run:
        _append(path, tables)
    done = f"{counted(len(tables), 'rule')} to {as_text(call.project.short(path))}."
    closing = (
        [f"Would add {done}"]
        if arguments.dry_run
        else [f"Added {done}", f"Next: {call.project.command('summary')}"]
    )
    show([*_places(report, shown), *as_toml(tables), "", *closing])


def _append(path: Path, tables: list[Table]) -> None:
    mode = path.stat().st_mode if path.exists() else None
    write(path, with_accepted(path, read_bytes(path, "the rules") if mode else b"", tables))
    if mode:
        path.chmod(mode)


def _places(report: Report, shown: dict[str, Shown]) -> Iterator[str]:
    waiting = dict(shown)
    for bug in report["bugs"]:
        own = [shown[each] for each in bug["causes"] if each in waiting]
        if not own or (own[0].holding and bug["holding"] not in own[0].holding):
            continue
        if len(waiting) < len(shown):
            yield ""
        whole = len(own) == len(bug["causes"]) and (
            "holding" not in bug or len(own[0].holding) == 1
        )
        yield Heading(clip(bug["title"] if whole else ", ".join([each.cause for each in own])))
        for each in own:
            del waiting[each.cause]
            count, files = sum([way["count"] for way in each.ways]), len(each.files)
            where = each.files[0] if files == 1 else f"{files} files, such as {each.files[0]}"
            yield f"  {each.cause}  ({counted(count, 'time')} in {where})"
            yield from (Aside(f"      {line}") for line in _samples(each))


def _samples(shown: Shown) -> Iterator[str]:
    """Its commonest values, and one of each manner, so that the odd one is noticed."""
    values: Counter[tuple[str, str | None, str | None]] = Counter()
    unseen: Counter[str] = Counter()
    for way in shown.ways:
        unseen[way["manner"]] += way["count"]
        if way["values"] and any(way["values"]):
            values[way["manner"], way["values"][0], way["values"][1]] += way["count"]
    attribute = place_of(shown.cause).attribute
    label = f"{attribute}=" if attribute else ""
    seen = set()
    for rank, ((manner, old, new), count) in enumerate(values.most_common()):
        if rank < _SAMPLES or manner not in seen:
            seen.add(manner)
            unseen[manner] -= count
            sides = from_first_difference(old, new, _HALF - len(label) - 2)
            yield _change(*[None if side is None else f'{label}"{side}"' for side in sides])
    if shown.holding:
        yield f"holding {', '.join(shown.holding)}"
    elif shown.example and not values:
        example = shown.example
        yield _change(*from_first_difference(example["expected"], example["actual"], _HALF))
    for manner, count in (+unseen).most_common() if values else ():
        yield f"and {count} more, {described(manner) or 'with other values'}"


def _change(old: str | None, new: str | None) -> str:
    return f"{clip(old or '(absent)', _HALF)}  ->  {clip(new or '(absent)', _HALF)}"
