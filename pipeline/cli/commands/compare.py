"""`compare`: what got better and worse between two reports."""

import re
from collections.abc import Iterator

from pipeline.advice.compare import Comparison, compare, headline, is_regression, sections
from pipeline.cli import options
from pipeline.cli.call import Call
from pipeline.terminal import (
    WIDTH,
    Aside,
    Bad,
    Good,
    Heading,
    answer,
    clip,
    printable,
    some,
)

OPTIONS = (
    options.option("old", "OLD", "a saved report"),
    options.option("report", "NEW", "another (the last run's)", nargs="?"),
    options.switch("--json", "print JSON", choice="form"),
    options.switch("--markdown", "print Markdown", choice="form"),
)
_ROWS = 10
_MARKDOWN_ROWS = 25
_MARKDOWN_CAUSES = 3
_MARKDOWN_LENGTH = 150  # of one name, so that the whole fits a pull request's comment


def run(call: Call) -> bool:
    """Print the comparison."""
    arguments = call.arguments
    comparison = compare(call.reading(arguments.old).report, call.reading(arguments.report).report)
    lines = markdown_lines if arguments.markdown else compare_lines
    answer(comparison, lines(comparison), arguments.json)
    return not is_regression(comparison)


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
