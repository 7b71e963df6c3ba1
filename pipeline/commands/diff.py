from argparse import Namespace

from pipeline import diff
from pipeline.facts import MAX_BYTES
from pipeline.files import read_bytes
from pipeline.present.causes import diff_lines
from pipeline.stages.run import Run
from pipeline.stages.sources import Sources
from pipeline.terminal import answer


def main(run: Run, arguments: Namespace) -> bool:
    project = run.project
    sameness = Sources(project.with_rules(arguments)).rules.sameness
    expected, actual = (
        read_bytes(project.path(typed), "the document", MAX_BYTES + 1)
        for typed in (arguments.expected, arguments.actual)
    )
    causes = diff(expected, actual, sameness)
    answer({"causes": causes}, diff_lines(causes), arguments.json)
    return not causes
