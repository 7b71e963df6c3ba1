"""`report`: the report as one HTML page."""

from pipeline.advice.compare import compare
from pipeline.advice.plan import plan
from pipeline.cli import options
from pipeline.cli.call import PAGE_FILE, Call
from pipeline.cli.project import page_beside
from pipeline.files import as_text, write
from pipeline.page import page
from pipeline.page.data import Against, Contents
from pipeline.tasks.evidence import explained
from pipeline.terminal import show

OPTIONS = (
    options.option("--html", "FILE", "the page (build/api/report.html)"),
    options.option("--against", "OLD", "compare with this saved report", dest="old"),
    options.REPORT,
)
_EXPLAINED = 50  # bugs from the top, and as many of those that are new


def run(call: Call) -> None:
    """Write the page."""
    project, arguments = call.project, call.arguments
    reading = call.reading(arguments.report)
    if arguments.html:
        path = call.output(arguments.html, PAGE_FILE)
    else:
        on_sample = reading.sources.settings.out == project.sample.out
        path = page_beside((project.sample if on_sample else project.defaults).out)
    report, against = reading.report, None
    steps = plan(report, options.DEFAULT_FIXES)
    names = [bug["name"] for bug in report["bugs"][:_EXPLAINED]]
    names += [name for step in steps["steps"] for name in step["fixes"]]
    if arguments.old:
        old = call.reading(arguments.old).report
        against = Against(as_text(project.path(arguments.old).name), old, compare(old, report))
        names += [bug["name"] for bug in against.comparison["new_bugs"][:_EXPLAINED]]
    is_stale = bool(reading.stale)
    # A stale report can be explained no further, so its commands are for the next run.
    is_named = arguments.report and not is_stale
    contents = Contents(
        report=report,
        plan=steps,
        explanations={} if is_stale else explained(reading, sorted(set(names)), project.cache),
        is_stale=is_stale,
        against=against,
        program=project.program,
        report_words=["--report", as_text(arguments.report)] if is_named else [],
    )
    write(path, page(contents))
    show([f"Output: {as_text(project.short(path))}"])
