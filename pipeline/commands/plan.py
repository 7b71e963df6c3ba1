from argparse import Namespace

from pipeline.advice.plan import plan
from pipeline.present.plan import plan_lines
from pipeline.tasks.run import Run
from pipeline.terminal import answer


def main(run: Run, arguments: Namespace) -> None:
    result = plan(
        run.report(arguments.report), arguments.fixes, arguments.include, arguments.exclude
    )
    command = run.project.command_on(arguments.report)
    answer(result, plan_lines(result, arguments.fixes, command), arguments.json)
