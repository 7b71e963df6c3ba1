"""`plan`: the fixes that turn the most files green."""

from collections.abc import Iterator

from pipeline.advice.plan import Plan, PlanStep, plan
from pipeline.classify.overview import nothing_fails
from pipeline.cli import options
from pipeline.cli.call import Call
from pipeline.cli.options import DEFAULT_FIXES
from pipeline.cli.project import Pasteable
from pipeline.errors import counted
from pipeline.terminal import Aside, Heading, answer, clip

OPTIONS = (
    options.option(
        "--fixes", "N", f"how many ({DEFAULT_FIXES})", type=options.count, default=DEFAULT_FIXES
    ),
    options.option(
        "--by", "bug|cause", "what counts as one fix (bug)", choices=("bug", "cause"), default="bug"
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
    by_cause = arguments.by == "cause"
    result = plan(report, arguments.fixes, arguments.include, arguments.exclude, by_cause)
    command = call.project.command_on(arguments.report)
    lines = _plan_lines(result, arguments.fixes, command)
    answer(result, lines if report["bugs"] else [nothing_fails(report["summary"])], arguments.json)


def _plan_lines(plan: Plan, budget: int, command: Pasteable) -> Iterator[str]:
    steps = plan["steps"]
    if not plan["failing"]:
        yield f"Of the {counted(plan['judged'], 'file')} chosen, none fails. Others do."
    elif not steps:
        fewest = plan["fewest_fixes"]
        within, failing = f" of {_fixes(budget)}" if fewest else "", plan["failing"]
        yield Heading(f"No plan{within} turns any of {counted(failing, 'failing file')} green.")
        if fewest:
            yield (
                f"The easiest file needs {fewest}. Try --fixes {fewest}, "
                "or `accept` what is harmless."
            )
    else:
        used = sum(len(step["fixes"]) for step in steps)
        most = "up to " if any(step["upper_bound"] for step in steps) else ""
        yield Heading(
            f"{_fixes(used)} would turn {most}{steps[-1]['green']} of "
            f"{counted(plan['failing'], 'failing file')} green."
        )
        yield Aside("Each step assumes those above it, and its fixes pay off only together.")
        yield from ("", Aside("         turns  green"), Aside("  step   green so far  fix"))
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
        yield from ("", f"Next: {command('explain', steps[0]['fixes'][0])}")
    elif plan["apart"]:
        yield from ("", f"Next: {command('explain', plan['apart'][0]['files'][0])}")


def _fixes(count: int) -> str:
    return "1 fix" if count == 1 else f"{count} fixes"


def _step_lines(number: int, step: PlanStep) -> Iterator[str]:
    gain = f"{'<=' if step['upper_bound'] else ''}{len(step['files'])}"
    for position, fix in enumerate(step["about"]):
        margin = _MARGIN if position else f"  {number:>4} {gain:>7} {step['green']:>6}  "
        name = fix["name"] + (f" ({fix['places']} places)" if fix["places"] > 1 else "")
        yield margin + name + (f" (at least {fix['bugs']} bugs)" if fix["bugs"] > 1 else "")
        if fix["title"] and fix["title"] != fix["name"]:
            yield Aside(clip(f"{_MARGIN}  {fix['title']}"))
    if step["folder"]:
        where = step["files"][0] if len(step["files"]) == 1 else f"all in {step['folder']}/"
        yield Aside(clip(f"{_MARGIN}({where})"))
