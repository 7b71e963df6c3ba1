from argparse import Namespace

from pipeline.advice.compare import compare, is_regression
from pipeline.present.compare import compare_lines, markdown_lines
from pipeline.tasks.run import Run
from pipeline.terminal import answer


def main(run: Run, arguments: Namespace) -> bool:
    comparison = compare(run.report(arguments.old), run.report(arguments.report))
    lines = markdown_lines if arguments.markdown else compare_lines
    answer(comparison, lines(comparison), arguments.json)
    return not is_regression(comparison)
