from argparse import Namespace

from pipeline.commands.options import DEFAULT_GROUPS
from pipeline.files import as_text
from pipeline.fixtures.choosing import chosen_groups, started
from pipeline.fixtures.making import shrink_all
from pipeline.fixtures.shelf import Shelf
from pipeline.present.regression import fixtures_lines
from pipeline.roundtrip.choice import NAME_A_LIBRARY
from pipeline.roundtrip.runner import runner_for
from pipeline.tasks.run import Run
from pipeline.terminal import answer, progress, warn


def main(run: Run, arguments: Namespace) -> None:
    project, report = run.project, run.report(arguments.report)
    inputs = run.sources_of(arguments.report)
    top = arguments.top or (None if arguments.groups else DEFAULT_GROUPS)
    totals = chosen_groups(report, arguments.groups, top)
    folder = project.fixtures(arguments.dir)
    shelf = Shelf(folder, as_text(project.short(folder)), totals)
    wanted = [total for total in totals if arguments.force or not shelf.has(total["id"])]
    makings = started(report, inputs.settings.dump, wanted)
    run.release()

    if library := project.library(arguments):
        with (
            runner_for(library, arguments.jobs, arguments.scheduler) as runner,
            progress(len(makings), "Shrinking", "groups") as advance,
        ):
            for making in shrink_all(makings, runner, inputs.index):
                shelf.put(making)
                advance(1)
    elif makings:
        warn(f"with no library to run, the fixtures are exported unshrunk. {NAME_A_LIBRARY}")
        for making in makings:
            shelf.put(making)
    made = list(shelf.made.values())
    answer({"fixtures": made}, fixtures_lines(made, shelf.shown), arguments.json)
