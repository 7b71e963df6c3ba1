from argparse import Namespace

from pipeline.classify.overview import overview_of
from pipeline.errors import counted
from pipeline.files import as_text
from pipeline.present.summary import summary_lines
from pipeline.tasks.run import Run
from pipeline.terminal import note, show, warn

_PRINT_THE_SUMMARY = ("dump", "classify", "summary")


def main(run: Run, arguments: Namespace) -> None:
    project = run.project
    if named := getattr(arguments, "report", None):
        report = run.report(named)
        overview = overview_of(report["files"], report["passed_files"], report["skipped_files"])
        output = project.path(named)
    else:
        alike = [
            each
            for name, each in run.asked.items()
            if name in _PRINT_THE_SUMMARY and not getattr(each, "report", None)
        ]
        if arguments is not alike[0]:
            return
        arguments.verbose = any(each.verbose for each in alike)
        overview, output = run.aggregate.overview, run.settings.out
        run.categorize.warn()
    if unknown := overview["unknown_files"]:
        remedy = ":" if arguments.verbose else "; their causes explain them (--verbose lists them)"
        warn(f"no category fits {counted(len(unknown), 'unknown file')}{remedy}")
        note(*[f"  {file}" for file in unknown if arguments.verbose])
    dump, shown_output = (
        as_text(project.short(path)) for path in (run.sources_of(named).settings.dump, output)
    )
    show(summary_lines(overview, dump, shown_output, project.command_on(named)))
