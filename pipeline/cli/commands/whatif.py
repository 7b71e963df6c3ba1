"""`whatif`: the files that some fixes would turn green."""

from collections.abc import Iterator

from pipeline.advice.whatif import WhatIf, whatif
from pipeline.classify.overview import nothing_fails
from pipeline.cli import options
from pipeline.cli.call import Call
from pipeline.cli.commands.plan import UPPER_BOUND
from pipeline.errors import counted
from pipeline.terminal import WIDTH, Aside, Good, Heading, answer, clip, some

OPTIONS = (
    options.option("bugs", "BUG", "a bug, a cause, a pattern with *, or a group id", nargs="+"),
    options.REPORT,
    options.JSON,
)
_FILES = 30
_BLOCKERS = 10


def run(call: Call) -> None:
    """Print what the fixes would bring."""
    report = call.reading(call.arguments.report).report
    result = whatif(report, call.arguments.bugs)
    lines = _whatif_lines(result) if report["bugs"] else [nothing_fails(report["summary"])]
    answer(result, lines, call.arguments.json)


def _whatif_lines(result: WhatIf) -> Iterator[str]:
    files, blocked = result["files"], result["blocked"]
    yield f"If you fix {some(result['fixes'], WIDTH - 12)}:"
    yield from ("", Heading(f"{counted(len(files), 'file')} would turn green."))
    if result["upper_bound"]:
        yield Aside(f"That is {UPPER_BOUND}.")
    yield from (Good(clip(f"  {file}")) for file in files[:_FILES])
    if len(files) > _FILES:
        yield Aside(f"  and {len(files) - _FILES} more; --json has them all")
    if blocked:
        yield from ("", Heading(f"{counted(len(blocked), 'file')} would still fail, blocked by:"))
        yield Aside("   files  alone  bug")
        for name, count, alone in result["blocking_bugs"][:_BLOCKERS]:
            yield clip(f"  {count:>6} {alone:>6}  {name}")
        yield from ("", "The nearest to green:")
        for each in blocked[:5]:
            file = clip(each["file"], WIDTH // 2)
            yield f"  {file}: {some(each['bugs'], WIDTH - len(file) - 4)}"
    if result["unknown"]:
        yield from (
            "",
            f"{counted(len(result['unknown']), 'file')} would be compared for the first time, "
            "and may show new causes.",
        )
