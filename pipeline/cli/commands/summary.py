"""`summary`: one screen that says what the library does to documents."""

from collections.abc import Iterator
from pathlib import Path

from pipeline.classify.overview import Overview, overview_of
from pipeline.cli import options
from pipeline.cli.call import Call
from pipeline.cli.project import Pasteable
from pipeline.errors import counted
from pipeline.files import as_text
from pipeline.model.causes import place_of
from pipeline.model.report import CATEGORIES
from pipeline.terminal import WIDTH, Aside, Heading, clip, note, show, warn

OPTIONS = (options.REPORT, options.VERBOSE)
_LINES = 60
_FEATURES = 15
_CAUSES = 15
_ERRORS = 5


def run(call: Call) -> None:
    """Summarise the report that was named, or else the last run."""
    if not (named := call.arguments.report):
        return summarise_last_run(call)
    reading = call.reading(named)
    report, settings = reading.report, reading.sources.settings
    overview = overview_of(report["files"], report["passed_files"], report["skipped_files"])
    return _summarise(call, overview, settings.dump, settings.out, named)


def summarise_last_run(call: Call) -> None:
    """Print the summary of the stages that ran, unless a later command of the line will."""
    if not call.summarised_later:
        settings = call.stages.sources.settings
        call.stages.categorize.warn()
        _summarise(call, call.stages.aggregate.overview, settings.dump, settings.out, None)


def _summarise(call: Call, overview: Overview, dump: Path, output: Path, named: str | None) -> None:
    project, verbose = call.project, call.arguments.verbose
    if unknown := overview["unknown_files"]:
        remedy = ":" if verbose else "; their causes explain them (--verbose lists them)"
        warn(f"no category fits {counted(len(unknown), 'unknown file')}{remedy}")
        note(*[f"  {file}" for file in unknown if verbose])
    shown = [as_text(project.short(path)) for path in (dump, output)]
    show(summary_lines(overview, shown[0], shown[1], project.command_on(named)))


def summary_lines(overview: Overview, dump: str, output: str, command: Pasteable) -> list[str]:
    top = [*_categories(overview, dump), *_blocking(overview)]
    causes = [each for each in overview["by_id"] if place_of(each[0]).compared]
    errors = list(_errors(overview))
    closing = ["", *_next(causes or overview["by_id"], command), f"Output: {output}"]
    room = min(_CAUSES, _LINES - len(top) - len(errors) - len(closing) - 3)
    return top + list(_causes(causes, room)) + errors + closing


def _categories(overview: Overview, dump: str) -> Iterator[str]:
    summary = overview["summary"]
    yield Heading(f"Classified {summary['total']} files from {dump.rstrip('/')}/")
    yield ""
    for category, count in summary["by_category"].items():
        yield f"  {category if len(category) == 1 else '?'}  {CATEGORIES[category]:<25} {count:>4}"
    for domain, count in overview["unknown_by_domain"]:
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


def _causes(causes: list[tuple[str, int, int, str]], room: int) -> Iterator[str]:
    if causes:
        yield ""
        yield Heading(f"Top causes ({min(room, len(causes))} of {len(causes)}):")
        yield Aside("   files  alone  cause")
    for cause_id, files, sole, _ in causes[:room]:
        yield clip(f"  {files:>6} {sole:>6}  {cause_id}")


def _errors(overview: Overview) -> Iterator[str]:
    errors = [each for each in overview["by_id"] if not place_of(each[0]).compared]
    if errors:
        yield ""
        share = f" ({_ERRORS} of {len(errors)} kinds)" if len(errors) > _ERRORS else ""
        yield Heading(f"Pipeline errors and unusable input{share}:")
    for cause_id, files, _, first in errors[:_ERRORS]:
        yield clip(f"  {files:>6}  {cause_id}  ({first}{', ...' if files > 1 else ''})")


def _next(causes: list[tuple[str, int, int, str]], command: Pasteable) -> Iterator[str]:
    if not causes:
        yield "Nothing is left to fix."
        return
    both = f"Next: {command('plan')}, or {command('explain', causes[0][0])}"
    yield both if len(both) <= WIDTH else f"Next: {command('plan')}"
