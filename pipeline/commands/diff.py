from argparse import Namespace

from pipeline import diff
from pipeline.files import read_bytes
from pipeline.model.facts import MAX_BYTES
from pipeline.present.causes import diff_lines
from pipeline.tasks.run import Run
from pipeline.terminal import answer


def main(run: Run, arguments: Namespace) -> bool:
    project = run.project
    expected, actual = (
        read_bytes(project.path(typed), "the document", MAX_BYTES + 1)
        for typed in (arguments.expected, arguments.actual)
    )
    causes = diff(expected, actual)
    answer({"causes": causes}, diff_lines(causes), arguments.json)
    return not causes
