"""`plan`: the fixes that turn the most files green."""

from collections.abc import Iterator

from pipeline.advice.plan import Plan, Step, plan
from pipeline.cli import options
from pipeline.cli.call import Call
from pipeline.cli.options import DEFAULT_FIXES
from pipeline.cli.project import Pasteable
from pipeline.errors import counted
from pipeline.terminal import (
    Aside,
    Good,
    Heading,
    answer,
    clip,
)

OPTIONS = (
    options.option(
        "--fixes", "N", f"how many ({DEFAULT_FIXES})", type=options.count, default=DEFAULT_FIXES
    ),
    *options.CHOOSING_FILES,
    options.REPORT,
    options.JSON,
)
UPPER_BOUND = "an upper bound: what a restored subtree holds may bring new causes"
_APART = 8
_MARGIN = 23 * " "


def run(call: Call) -> None:
    """Print the plan."""
    arguments = call.arguments
    report = call.reading(arguments.report).report
    result = plan(report, arguments.fixes, arguments.include, arguments.exclude)
    command = call.project.command_on(arguments.report)
    answer(result, plan_lines(result, arguments.fixes, command), arguments.json)


def plan_lines(plan: Plan, budget: int, command: Pasteable) -> Iterator[str]:
    steps = plan["steps"]
    if not plan["failing"]:
        yield Good("Nothing is left to fix.")
    elif not steps:
        yield Heading(
            f"No {_fixes(budget)} can turn any of the {plan['failing']} failing files green."
        )
        if fewest := plan["fewest_fixes"]:
            yield (
                f"The easiest file needs {fewest}. Try --fixes {fewest}, "
                "or accept causes in the rules."
            )
    else:
        used = sum(len(step["fixes"]) for step in steps)
        most = "up to " if any(step["upper_bound"] for step in steps) else ""
        yield Heading(
            f"{_fixes(used)} would turn {most}{steps[-1]['green']} of "
            f"{counted(plan['failing'], 'failing file')} green."
        )
        yield ""
        yield Aside("  step   files  green  fix")
        for number, step in enumerate(steps, 1):
            yield from _step_lines(number, step)
        if most:
            yield from ("", Aside(f"<= marks {UPPER_BOUND}."))
    if plan["wontfix_files"]:
        yield from ("", f"Left out for a wontfix cause: {counted(plan['wontfix_files'], 'file')}.")
    if plan["apart"]:
        yield from (
            "",
            Heading("Apart from the plan, since mending these shows new causes, not a pass:"),
        )
        for each in plan["apart"][:_APART]:
            yield clip(f"  {len(each['files']):>6}  {each['cause']}")
        if len(plan["apart"]) > _APART:
            yield Aside(f"  and {len(plan['apart']) - _APART} more; --json has them all")
    if steps:
        yield from ("", f"Next: {command('explain', steps[0]['causes'][0])}")


def _fixes(count: int) -> str:
    return "1 fix" if count == 1 else f"{count} fixes"


def _step_lines(number: int, step: Step) -> Iterator[str]:
    gain = f"{'<=' if step['upper_bound'] else ''}{len(step['files'])}"
    for position, fix in enumerate(step["fixes"]):
        margin = _MARGIN if position else f"  {number:>4} {gain:>7} {step['green']:>6}  "
        yield clip(margin + (fix if fix in step["causes"] else f"{fix} (merged)"))
    if step["folder"]:
        where = step["files"][0] if len(step["files"]) == 1 else f"all in {step['folder']}/"
        yield Aside(clip(f"{_MARGIN}({where})"))
