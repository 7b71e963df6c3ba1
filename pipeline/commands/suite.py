from argparse import Namespace

from pipeline.advice.selecting import in_groups
from pipeline.errors import TriageError, counted
from pipeline.files import write
from pipeline.fixtures.store import UNKNOWN, load_fixtures, pin
from pipeline.fixtures.suite import run_suite
from pipeline.present.regression import junit, suite_lines
from pipeline.roundtrip.choice import NAME_A_LIBRARY
from pipeline.roundtrip.runner import runner_for
from pipeline.tasks.run import Run
from pipeline.tasks.sources import Sources
from pipeline.terminal import answer, progress, some, warn


def main(run: Run, arguments: Namespace) -> bool:
    project = run.project
    library = project.library(arguments)
    if not library:
        raise TriageError(f"there is no library to run. {NAME_A_LIBRARY}")
    folder = project.fixtures(arguments.dir)
    fixtures = load_fixtures(folder)
    if not fixtures:
        raise TriageError(
            f"{folder}: there is no fixture here. Make some with `fixtures`, "
            "or name their folder with --dir."
        )
    selected = in_groups(
        arguments.groups, [(each.cause, each.group) for each in fixtures], "fixture"
    )
    fixtures = [each for each, wanted in zip(fixtures, selected, strict=True) if wanted]
    if names := [each.name for each in fixtures if each.group == UNKNOWN and not each.broken]:
        warn(
            f"running {counted(len(names), 'fixture')} with no known regression_group in the "
            f"group {UNKNOWN}: {some(names)}"
        )
    sameness = Sources(project.with_rules(arguments)).rules.sameness
    with (
        runner_for(library, arguments.jobs, arguments.scheduler) as runner,
        progress(len(fixtures), "Running", "fixtures") as advance,
    ):
        suite = run_suite(fixtures, runner, sameness, arguments.expect_known, advance)
    for fixture, result in zip(fixtures, suite["fixtures"], strict=True):
        if arguments.pin and result["passed"] and fixture.state == "open":
            pin(fixture)
            result.update({"state": "fixed", "pinned": True})
    if arguments.junit:
        write(project.path(arguments.junit), junit(suite))
    answer(suite, suite_lines(suite), arguments.json)
    return suite["failed"] == suite["known"]
