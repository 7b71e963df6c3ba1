from argparse import Namespace

from pipeline.evidence.audit import audit
from pipeline.present.audit import audit_lines
from pipeline.tasks.run import Run
from pipeline.terminal import answer, warn


def main(run: Run, arguments: Namespace) -> None:
    sources = run.sources_of(arguments.report)
    if sources.index_bytes is None:
        warn(f"there is no feature index ({sources.index_path}), so everything is unlisted")
    result = audit(sources.index, run.stage("census").counts())
    answer(result, audit_lines(result), arguments.json)
