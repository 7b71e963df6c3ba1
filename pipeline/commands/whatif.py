from argparse import Namespace

from pipeline.advice.whatif import whatif
from pipeline.present.plan import whatif_lines
from pipeline.tasks.run import Run
from pipeline.terminal import answer


def main(run: Run, arguments: Namespace) -> None:
    result = whatif(run.report(arguments.report), arguments.causes)
    answer(result, whatif_lines(result), arguments.json)
