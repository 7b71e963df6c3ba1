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
from pipeline.terminal import WIDTH, Aside, Heading, clip, columns, note, printable, show

OPTIONS = (
    options.REPORT,
    options.switch("--all", "list every bug, with its name"),
    options.VERBOSE,
)
_LINES = 60
_FEATURES = 15
_FAILURES = 3  # always shown, however few files they strike
_HEADINGS: dict[Harm, str] = {"damage": "Damage", "addition": "Additions", "form": "Form only"}
_SHARES: dict[Harm, int] = {"damage": 6, "addition": 2, "form": 1}  # of the lines for bugs
_MARGIN = 8
_INDENT = " " * (_MARGIN + 2)


class _Subject(NamedTuple):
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
        call, _Subject(overview, report["bugs"], reading.sources.settings, has_index), named
    )


def summarise_last_run(call: Call) -> None:
    """Print the summary of the stages that ran, unless a later command of the line will."""
    if not call.summarised_later:
        sources, aggregate = call.stages.sources, call.stages.aggregate
        aggregate.warn()
        has_index = sources.index_bytes is not None
        _summarise(
            call, _Subject(aggregate.overview, aggregate.bugs, sources.settings, has_index), None
        )


def _summarise(call: Call, last: _Subject, named: str | None) -> None:
    project, overview = call.project, last.overview
    if call.arguments.verbose and (unknown := overview["unknown_files"]):
        heading = f"No category fits {counted(len(unknown), 'unknown file')}:"
        note(heading, *[f"  {file}" for file in unknown])
    dump, output = (
        as_text(project.short(path)) for path in (last.settings.dump, last.settings.out)
    )
    command = project.command_on(named)
    top = list(_categories(overview, dump, last.has_index))
    if last.has_index:
        top += _blocking(overview)
    closing = [*_next(last, command), f"Output: {output}"]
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
        skipped = f", and the harness skipped {summary['skipped']}" * bool(summary["skipped"])
        notes.append(f"{counted(summary['passed'], 'file')} passed{skipped}.")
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
    """The bugs by harm, in at most `room` lines. With no limit, each has its name."""
    by_harm = {harm: own for harm in HARMS if (own := [b for b in bugs if b["harm"] == harm])}
    hints = (
        [f"To accept what changes only form: {command('accept', '--form')}"]
        if "form" in by_harm and not named
        else []
    )
    if room is not None:
        hints.append(f"To list every bug with its name: {command('summary', '--all')}")
    shown = None if room is None else _fitting(by_harm, room - 2 * len(by_harm) - len(hints) - 2)
    yield from [""] if bugs else []
    for harm, own in by_harm.items():
        yield Heading(f"{_HEADINGS[harm]}: {counted(len(own), 'bug')}")
        listed = [bug for bug in own if shown is None or bug["name"] in shown]
        for bug in listed:
            yield from _bug_lines(bug)
            if shown is None:
                yield Aside(f"{_INDENT}{bug['name']}")
        if len(listed) < len(own):
            yield Aside(f"{'':{_MARGIN}}and {len(own) - len(listed)} more")
    yield from ["", *map(Aside, hints if bugs else [])]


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
    """The files that it strikes, and its title."""
    line = f"{bug['files']:>{_MARGIN - 2}}  {printable(bug['title'])}"
    width = WIDTH * len(line) // columns(line)  # some characters take two columns
    lines = wrap(line, width, subsequent_indent=_INDENT, max_lines=2, break_on_hyphens=False)
    return list(map(clip, lines))


def _next(last: _Subject, command: Pasteable) -> Iterator[str]:
    if not last.bugs:
        yield nothing_fails(last.overview["summary"])
        return
    both = f"Next: {command('plan')}, or {command('explain', last.bugs[0]['name'])}"
    yield both if len(both) <= WIDTH else f"Next: {command('plan')}"
