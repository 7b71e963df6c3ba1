from argparse import Namespace

from pipeline.advice.compare import compare
from pipeline.advice.plan import plan
from pipeline.commands.options import DEFAULT_FIXES
from pipeline.files import as_text, write
from pipeline.page import page
from pipeline.tasks.run import Run
from pipeline.terminal import show


def main(run: Run, arguments: Namespace) -> None:
    project, report = run.project, run.report(arguments.report)
    comparison = compare(run.report(arguments.old), report) if arguments.old else None
    if arguments.html:
        path = run.output(arguments.html)
    else:
        on_sample = not arguments.report and run.settings == project.sample
        path = (project.sample if on_sample else project.defaults).page
    write(path, page(report, plan(report, DEFAULT_FIXES), comparison))
    show([f"Output: {as_text(project.short(path))}"])
