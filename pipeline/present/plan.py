"""The screens of `plan` and `whatif`."""

from collections.abc import Iterator

from pipeline.advice.plan import Plan, Step
from pipeline.advice.whatif import WhatIf
from pipeline.errors import counted
from pipeline.present.summary import Command
from pipeline.terminal import WIDTH, Aside, Good, Heading, clip, some

UPPER_BOUND = "an upper bound: what a restored subtree holds may bring new causes"
_APART = 8
_FILES = 30
_BLOCKERS = 10
_MARGIN = 23 * " "


def plan_lines(plan: Plan, budget: int, command: Command) -> Iterator[str]:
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


def whatif_lines(result: WhatIf) -> Iterator[str]:
    files, blocked = result["files"], result["blocked"]
    yield f"If you fix {some(result['causes'], WIDTH - 12)}:"
    yield from ("", Heading(f"{counted(len(files), 'file')} would turn green."))
    if result["upper_bound"]:
        yield Aside(f"That is {UPPER_BOUND}.")
    yield from (Good(clip(f"  {file}")) for file in files[:_FILES])
    if len(files) > _FILES:
        yield Aside(f"  and {len(files) - _FILES} more; --json has them all")
    if blocked:
        yield from ("", Heading(f"{counted(len(blocked), 'file')} would still fail, blocked by:"))
        yield Aside("   files  alone  cause")
        for cause_id, count, alone in result["blockers"][:_BLOCKERS]:
            yield clip(f"  {count:>6} {alone:>6}  {cause_id}")
        yield from ("", "The nearest to green:")
        for each in blocked[:5]:
            file = clip(each["file"], WIDTH // 2)
            yield f"  {file}: {some(each['causes'], WIDTH - len(file) - 4)}"
    if result["unknown"]:
        yield from (
            "",
            f"{counted(len(result['unknown']), 'file')} would be compared for the first time, "
            "and may show new causes.",
        )
