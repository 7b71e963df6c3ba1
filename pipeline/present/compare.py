"""A comparison, for the terminal and as Markdown."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pipeline.advice.compare import Comparison, is_regression
from pipeline.errors import counted
from pipeline.terminal import WIDTH, Aside, Bad, Good, Heading, clip, printable, some

_ROWS = 10
_MARKDOWN_ROWS = 25
_MARKDOWN_CAUSES = 3
_MARKDOWN_LENGTH = 150  # of one name, so that the whole fits a pull request's comment


class Section(NamedTuple):
    title: str
    bad: bool
    rows: list[
        tuple[str, str, list[str]]
    ]  # a file or a cause; a remark; and the causes it is about


def headline(comparison: Comparison) -> str:
    if not (comparison["changes"] or comparison["added"] or comparison["removed"]):
        return "No change."
    fixed, better, worse, regressed = map(
        len,
        (comparison["fixed"], comparison["better"], comparison["worse"], comparison["regressed"]),
    )
    return f"{fixed} fixed, {better} better, {worse} worse, {regressed} regressed."


def sections(comparison: Comparison) -> list[Section]:
    changes = comparison["changes"]

    def bare(names: list[str]) -> list[tuple[str, str, list[str]]]:
        return [(name, "", []) for name in names]

    def hurt(files: list[str]) -> list[tuple[str, str, list[str]]]:
        return [
            (
                file,
                "new" if changes[file]["new"] else "more of",
                changes[file]["new"] or changes[file]["more"],
            )
            for file in files
        ]

    better = sorted(comparison["better"], key=lambda file: len(changes[file]["remaining"]))
    every = [
        Section("Regressed files", True, hurt(comparison["regressed"])),
        Section("Worse files", True, hurt(comparison["worse"])),
        Section("New causes", True, bare(comparison["new_causes"])),
        Section("Gone causes", False, bare(comparison["gone_causes"])),
        Section("Fixed files", False, bare(comparison["fixed"])),
        Section(
            "Better files", False, [(file, "still", changes[file]["remaining"]) for file in better]
        ),
        Section(
            "What still blocks the better files",
            False,
            [(each, counted(files, "file"), []) for each, files in comparison["blockers"]],
        ),
        Section("Uncovered causes, which were hidden before", False, bare(comparison["uncovered"])),
        Section("Files that only the new run judged", False, bare(comparison["added"])),
        Section(
            "Files that left the corpus or are now skipped", False, bare(comparison["removed"])
        ),
    ]
    return [section for section in every if section.rows]


def compare_lines(comparison: Comparison) -> Iterator[str]:
    yield (Bad if is_regression(comparison) else Good)(headline(comparison))
    yield from comparison["assumed"]
    for title, bad, rows in sections(comparison):
        yield from ("", (Bad if bad else Heading)(f"{title} ({len(rows)}):"))
        for name, remark, causes in rows[:_ROWS]:
            line = f"  {clip(name, 56 if causes else WIDTH - 16)}  {remark}".rstrip()
            yield f"{line} {some(causes, WIDTH - len(line) - 1)}" if causes else line
        if len(rows) > _ROWS:
            yield Aside(f"  and {len(rows) - _ROWS} more; --json has them all")


def markdown_lines(comparison: Comparison) -> Iterator[str]:
    yield f"### Round trips: {headline(comparison)}"
    for assumption in comparison["assumed"]:
        yield from ("", assumption)
    for title, bad, rows in sections(comparison):
        yield from (
            "",
            f"<details{' open' if bad else ''}><summary>{title} ({len(rows)})</summary>",
            "",
        )
        for name, remark, causes in rows[:_MARKDOWN_ROWS]:
            more = (
                f" and {len(causes) - _MARKDOWN_CAUSES} more"
                if len(causes) > _MARKDOWN_CAUSES
                else ""
            )
            named = ", ".join(map(_code, causes[:_MARKDOWN_CAUSES]))
            yield f"- {_code(name)} {remark} {named}{more}".rstrip()
        if len(rows) > _MARKDOWN_ROWS:
            yield f"- and {len(rows) - _MARKDOWN_ROWS} more"
        yield from ("", "</details>")


def _code(text: str) -> str:
    """A code span, in which no text is markup, a link or a mention."""
    text = clip(printable(text), _MARKDOWN_LENGTH)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
