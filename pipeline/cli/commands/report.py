"""`report`: the report as one HTML page."""

from pipeline.advice.compare import compare
from pipeline.advice.plan import plan
from pipeline.cli import options
from pipeline.cli.call import PAGE_FILE, Call
from pipeline.cli.project import page_beside
from pipeline.files import as_text, write
from pipeline.page import page
from pipeline.terminal import show

OPTIONS = (
    options.option("--html", "FILE", "the page (build/api/report.html)"),
    options.option("--against", "OLD", "compare with this saved report", dest="old"),
    options.REPORT,
)


def run(call: Call) -> None:
    """Write the page."""
    project, arguments = call.project, call.arguments
    reading = call.reading(arguments.report)
    if arguments.html:
        path = call.output(arguments.html, PAGE_FILE)
    else:
        on_sample = reading.sources.settings.out == project.sample.out
        path = page_beside((project.sample if on_sample else project.defaults).out)
    report = reading.report
    comparison = compare(call.reading(arguments.old).report, report) if arguments.old else None
    write(path, page(report, plan(report, options.DEFAULT_FIXES), comparison))
    show([f"Output: {as_text(project.short(path))}"])
