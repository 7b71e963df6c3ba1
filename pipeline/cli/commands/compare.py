"""`compare`: what got better and worse since an earlier run, as a gate."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pipeline.advice.compare import (
    ChangedBug,
    Comparison,
    FileChange,
    Gate,
    compare,
    compare_with_list,
    headline,
)
from pipeline.cli import options
from pipeline.cli.call import Call
from pipeline.errors import TriageError, counted
from pipeline.inputs.manifest import FAILED_DUMP, MANIFEST
from pipeline.inputs.must_pass import as_line, read_must_pass
from pipeline.terminal import WIDTH, Aside, Bad, Good, Heading, answer, clip, printable

OPTIONS = (
    options.option("old", "OLD", "a saved report, or a list of the files that must pass"),
    options.option("report", "NEW", "another report (the last run's)", nargs="?"),
    options.option(
        "--fail-on",
        "WHAT",
        "worse, or regressed to tolerate files that only got worse (worse)",
        choices=("worse", "regressed"),
        default="worse",
    ),
    options.option(
        "--allow-removed",
        "GLOB",
        "such files need no longer be judged; may repeat",
        action="append",
        default=[],
    ),
    options.switch("--json", "print JSON", choice="form"),
    options.switch("--markdown", "print Markdown", choice="form"),
)

_ROWS = 10
_MARKDOWN_ROWS = 25
_MARKDOWN_CAUSES = 3
_MARKDOWN_NAME = 150  # characters
_MARKDOWN_ROOM = 60_000  # bytes of rows; a pull request's comment takes 65,536 characters in all


class _Item(NamedTuple):
    """A file, a bug or a cause, with the causes that it is listed for, each after a remark."""

    name: str
    remark: str = ""
    causes: tuple[tuple[str, str], ...] = ()


class _Section(NamedTuple):
    title: str
    is_bad: bool
    items: list[_Item]


def run(call: Call) -> bool:
    """Print the comparison. The gate trips on a file that got worse, or that was not judged."""
    arguments = call.arguments
    gate = Gate(arguments.fail_on, arguments.allow_removed)
    if not arguments.report:
        _require_a_new_run(call)
    new = call.reading(arguments.report).report
    must_pass = read_must_pass(call.project.path(arguments.old))
    if must_pass is None:
        comparison = compare(call.reading(arguments.old).report, new, gate)
        if _is_the_last_run(call) and not comparison["changes"]:
            comparison["assumed"].append(
                f"{arguments.old} is the last run's own report, which `dump` and `classify` "
                "replace. To keep a baseline, copy it first."
            )
    else:
        comparison = compare_with_list(must_pass, new, gate)
    if arguments.markdown:
        lines = _markdown(comparison)
    else:
        lines = _screen(comparison) if must_pass is None else _appendable(comparison)
    answer(comparison, lines, arguments.json)
    return not comparison["failed"]


def _is_the_last_run(call: Call) -> bool:
    return (
        call.project.path(call.arguments.old) == call.project.defaults.out
        and not call.arguments.report
    )


def _require_a_new_run(call: Call) -> None:
    """A failed `dump` leaves the one before it, which would pass whatever the library does."""
    dump = call.stages.sources.settings.dump
    if (call.project.build / FAILED_DUMP).exists() and (dump / MANIFEST).exists():
        raise TriageError(
            f"{dump}: the last `dump` failed, so this is an earlier run. "
            "Run `dump` again, or name the report to judge after OLD."
        )


def _sections(comparison: Comparison) -> list[_Section]:
    changes = comparison["changes"]

    def bare(names: Iterable[str]) -> list[_Item]:
        return [_Item(name) for name in names]

    def bugs(changed: list[ChangedBug]) -> list[_Item]:
        return [_Item(bug["title"], counted(bug["files"], "file")) for bug in changed]

    def hurt(files: list[str]) -> list[_Item]:
        return [_Item(file, causes=_hurts(changes[file])) for file in files]

    better = [
        _Item(file, "still", tuple(("", each) for each in changes[file]["remaining"]))
        for file in sorted(comparison["better"], key=lambda file: len(changes[file]["remaining"]))
    ]
    blockers = [_Item(each, counted(files, "file")) for each, files in comparison["blockers"]]
    allowed = sorted({*comparison["removed"]}.difference(comparison["unjudged"]))
    every = [
        _Section("New bugs", True, bugs(comparison["new_bugs"])),
        _Section("Gone bugs", False, bugs(comparison["gone_bugs"])),
        _Section(
            "Files that the new run did not judge; --allow-removed GLOB lets them go",
            True,
            bare(comparison["unjudged"]),
        ),
        _Section("Regressed files", True, hurt(comparison["regressed"])),
        _Section("Worse files", True, hurt(comparison["worse"])),
        _Section("New causes", True, bare(comparison["new_causes"])),
        _Section("Gone causes", False, bare(comparison["gone_causes"])),
        _Section("Fixed files", False, bare(comparison["fixed"])),
        _Section("Better files", False, better),
        _Section("What still blocks the better files", False, blockers),
        _Section(
            "Uncovered causes, which were hidden before", False, bare(comparison["uncovered"])
        ),
        _Section("Files that only the new run judged", False, bare(comparison["added"])),
        _Section("Files that were allowed to go", False, bare(allowed)),
    ]
    return [section for section in every if section.items]


def _hurts(change: FileChange) -> tuple[tuple[str, str], ...]:
    return (
        *[("new", each) for each in change["new"]],
        *[("more of ({} -> {})".format(*change["counts"][each]), each) for each in change["more"]],
        *[("graver", each) for each in change["graver"]],
    )


def _screen(comparison: Comparison, but: str = "") -> Iterator[str]:
    yield (Bad if comparison["failed"] else Good)(headline(comparison))
    yield from comparison["assumed"]
    for title, is_bad, items in _sections(comparison):
        if title == but:
            continue
        yield from ("", (Bad if is_bad else Heading)(f"{title} ({len(items)}):"))
        for name, remark, causes in items[:_ROWS]:
            more = f" and {len(causes) - 1} more" if len(causes) > 1 else ""
            about = " ".join(filter(None, [remark, *(causes[0] if causes else ())]))
            line = f"  {clip(name, 48 if causes else WIDTH - 16)}  {about}".rstrip()
            yield clip(line, WIDTH - len(more)) + more
        if len(items) > _ROWS:
            yield Aside(f"  and {len(items) - _ROWS} more; --json has them all")


def _appendable(comparison: Comparison) -> Iterator[str]:
    """Every line is a comment but the files that newly pass, so that `>>` extends the list."""
    yield ""  # the list may lack its last line end
    yield from (type(line)(f"# {line}".rstrip()) for line in _screen(comparison, but="Fixed files"))
    if comparison["fixed"]:
        yield Heading(f"# Newly passing, to append to the list ({len(comparison['fixed'])}):")
        yield from map(as_line, comparison["fixed"])


def _markdown(comparison: Comparison) -> Iterator[str]:
    yield f"### Round trips: {headline(comparison)}"
    for sentence in comparison["assumed"]:
        yield from ("", sentence)
    sections = _sections(comparison)
    for title, is_bad, items in sections:
        opening = f"<details{' open' * is_bad}><summary>{title} ({len(items)})</summary>"
        yield from ("", opening, "")
        room, shown = _MARKDOWN_ROOM // len(sections), 0
        for line in map(_markdown_item, items[:_MARKDOWN_ROWS]):
            if (room := room - len(line.encode()) - 1) < 0:
                break
            shown += 1
            yield line
        if len(items) > shown:
            yield f"- and {len(items) - shown} more"
        yield from ("", "</details>")


def _markdown_item(item: _Item) -> str:
    causes = [f"{remark} {_code(each)}".lstrip() for remark, each in item.causes[:_MARKDOWN_CAUSES]]
    more = f"and {len(item.causes) - len(causes)} more" if len(item.causes) > len(causes) else ""
    return " ".join(filter(None, ["-", _code(item.name), item.remark, ", ".join(causes), more]))


def _code(text: str) -> str:
    """A code span, in which no text is markup, a link or a mention."""
    text = clip(printable(text), _MARKDOWN_NAME)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
