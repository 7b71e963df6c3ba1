"""`summary`: one screen that says what the library does to documents."""

from collections.abc import Iterator
from textwrap import wrap
from typing import NamedTuple

from pipeline.classify.overview import NEED_AN_INDEX, Overview, nothing_fails, overview_of
from pipeline.cli import options
from pipeline.cli.call import Call
from pipeline.cli.project import Pasteable
from pipeline.errors import counted
from pipeline.files import as_text
from pipeline.model.causes import place_of
from pipeline.model.kinds import HARMS, Harm
from pipeline.model.report import CATEGORIES, Bug
from pipeline.tasks.sources import Settings
from pipeline.terminal import WIDTH, Aside, Heading, clip, columns, note, pad, printable, show, warn

OPTIONS = (options.REPORT, options.switch("--all", "list every bug"), options.VERBOSE)
_LINES = 60
_FEATURES = 15
_FAILURES = 3  # always shown, however few files they strike
_HEADINGS: dict[Harm, str] = {"damage": "Damage", "addition": "Additions", "form": "Form only"}
_SHARES: dict[Harm, int] = {"damage": 6, "addition": 2, "form": 1}  # of the lines for bugs
_MARGIN = 8
_TITLE = 52


class _Run(NamedTuple):
    """What there is to summarise."""

    overview: Overview
    bugs: list[Bug]
    settings: Settings
    has_index: bool


def run(call: Call) -> None:
    """Summarise the report that was named, or else the last run."""
    if not (named := call.arguments.report):
        return summarise_last_run(call)
    reading = call.reading(named)
    report = reading.report
    overview = overview_of(report["files"], report["passed_files"], report["skipped_files"])
    has_index = any(
        row["blocking_features"] or row["unsupported_features"] is not None
        for row in report["files"]
    )
    return _summarise(
        call, _Run(overview, report["bugs"], reading.sources.settings, has_index), named
    )


def summarise_last_run(call: Call) -> None:
    """Print the summary of the stages that ran, unless a later command of the line will."""
    if not call.summarised_later:
        sources, aggregate = call.stages.sources, call.stages.aggregate
        aggregate.warn()
        has_index = sources.index_bytes is not None
        _summarise(
            call, _Run(aggregate.overview, aggregate.bugs, sources.settings, has_index), None
        )


def _summarise(call: Call, last: _Run, named: str | None) -> None:
    project, overview, verbose = call.project, last.overview, call.arguments.verbose
    if (unknown := overview["unknown_files"]) and (last.has_index or verbose):
        remedy = ":" if verbose else "; their causes explain them (--verbose lists them)"
        warn(f"no category fits {counted(len(unknown), 'unknown file')}{remedy}")
        note(*[f"  {file}" for file in unknown if verbose])
    dump, output = (
        as_text(project.short(path)) for path in (last.settings.dump, last.settings.out)
    )
    command = project.command_on(named)
    top = list(_categories(overview, dump, last.has_index))
    if last.has_index:
        top += _blocking(overview)
    closing = ["", *_next(last, command), f"Output: {output}"]
    room = None if getattr(call.arguments, "all", False) else _LINES - len(top) - len(closing)
    show([*top, *_bugs(last.bugs, room, command, named), *closing])


def _categories(overview: Overview, dump: str, has_index: bool) -> Iterator[str]:
    summary = overview["summary"]
    yield Heading(f"Classified {summary['total']} files from {dump.rstrip('/')}/")
    yield ""
    for category, count in summary["by_category"].items():
        if has_index or category not in NEED_AN_INDEX:
            letter = category if len(category) == 1 else "?"
            yield f"  {letter}  {CATEGORIES[category]:<25} {count:>4}"
    for domain, count in overview["unknown_by_domain"] if has_index else ():
        yield Aside(f"       {domain:<23} {count:>4}")
    notes = []
    if summary["passed"] is not None:
        notes.append(
            f"The harness passed {counted(summary['passed'], 'file')} and skipped "
            f"{summary['skipped']}."
        )
    if summary["accepted"]:
        causes, files = (
            counted(overview["accepted_causes"], "cause"),
            counted(summary["accepted"], "file"),
        )
        notes.append(f"The rules accepted {causes} in {files}.")
    if notes:
        yield from ("", " ".join(notes))


def _blocking(overview: Overview) -> Iterator[str]:
    yield ""
    yield Heading("Top blocking features (ranked by files unblocked; B+D+E):")
    shown = overview["blocking"][:_FEATURES]
    width = min(60, max([17, *[len(name) for name, _, _ in shown]]))
    for name, files, single in shown:
        yield f"  {clip(name, width):<{width}} {files:>4} files   ({single} single-blocker)"
    if not shown:
        yield Aside("  none")


def _bugs(
    bugs: list[Bug], room: int | None, command: Pasteable, named: str | None
) -> Iterator[str]:
    """The bugs by harm, in at most `room` lines."""
    if not bugs:
        return
    by_harm = {harm: own for harm in HARMS if (own := [b for b in bugs if b["harm"] == harm])}
    hint = [Aside(f"{'':{_MARGIN}}To accept them: {command('accept', '--form')}")]
    hint *= "form" in by_harm and not named
    shown = {bug["name"] for bug in bugs}
    if room is not None:
        shown = _fitting(by_harm, room - 3 - len(by_harm) - len(hint))
    yield from ("", Aside(f"{'files':>{_MARGIN - 2}}  {'bug':<{_TITLE}}  name"))
    for harm, own in by_harm.items():
        listed = [bug for bug in own if bug["name"] in shown]
        part = f", of which {len(listed)} here" if len(listed) < len(own) else ""
        yield Heading(f"{_HEADINGS[harm]}: {counted(len(own), 'bug')}{part}")
        for bug in listed:
            yield from _bug_lines(bug)
    yield from hint
    if len(shown) < len(bugs):
        yield Aside(f"To list every bug: {command('summary', '--all')}")


def _fitting(by_harm: dict[Harm, list[Bug]], room: int) -> set[str]:
    """The first bugs of each harm, which take turns at the room by their shares."""
    turns = [
        (number / _SHARES[harm], bug)
        for harm, own in by_harm.items()
        for number, bug in enumerate(own)
    ]
    failures = [bug for _, bug in turns if not place_of(bug["causes"][0]).compared][:_FAILURES]
    shown: set[str] = set()
    for bug in failures + [bug for _, bug in sorted(turns, key=lambda turn: turn[0])]:
        if bug["name"] not in shown:
            if (room := room - len(_bug_lines(bug))) < 0:
                break
            shown.add(bug["name"])
    return shown


def _bug_lines(bug: Bug) -> list[str]:
    """Its files, its title and its name. A name is there to be typed, so it is never cut."""
    start, name = (
        f"{bug['files']:>{_MARGIN - 2}}  {printable(bug['title'])}",
        printable(bug["name"]),
    )
    if bug["name"] == bug["title"]:
        return [start]
    width = max(columns(start), min(_MARGIN + _TITLE, WIDTH - 2 - columns(name)))
    if width + 2 + columns(name) <= WIDTH:
        return [f"{pad(start, width)}  {name}"]
    indent = " " * (_MARGIN + 2)
    lines = wrap(start, WIDTH, subsequent_indent=indent, max_lines=2, placeholder=" …")
    if len(lines) > 1 and columns(lines[-1]) + 2 + columns(name) <= WIDTH:
        return [clip(lines[0]), f"{lines[-1]}  {name}"]
    return [*map(clip, lines), Aside(indent + name)]


def _next(last: _Run, command: Pasteable) -> Iterator[str]:
    if not last.bugs:
        yield nothing_fails(last.overview["summary"])
        return
    both = f"Next: {command('plan')}, or {command('explain', last.bugs[0]['name'])}"
    yield both if len(both) <= WIDTH else f"Next: {command('plan')}"
