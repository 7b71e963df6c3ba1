"""`fixtures`: a small test case for each top bug."""

from collections import Counter
from collections.abc import Iterator

from pipeline.cli import options
from pipeline.cli.call import Call
from pipeline.cli.library import library_of
from pipeline.errors import counted
from pipeline.files import as_text
from pipeline.fixtures.choosing import chosen_groups, started
from pipeline.fixtures.making import shrink_all
from pipeline.fixtures.shelf import Made, Shelf
from pipeline.roundtrip.choice import NAME_A_LIBRARY
from pipeline.roundtrip.runner import runner_for
from pipeline.terminal import (
    Aside,
    Bad,
    Good,
    Heading,
    answer,
    clip,
    progress,
    warn,
)

DEFAULT_GROUPS = 20
OPTIONS = (
    *options.CHOOSING_FIXTURES,
    *options.LIBRARY,
    options.JSON,
    options.option(
        "--top",
        "N",
        f"the groups with most files ({DEFAULT_GROUPS}, or all of --groups)",
        type=options.count,
    ),
    options.switch("--force", "replace existing fixtures"),
    options.REPORT,
)
_OUTCOMES = {
    "shrunk": "shrunk",
    "unshrunk": "exported unshrunk",
    "kept": "there already (--force replaces)",
    "flaky": "flaky: it reproduces only sometimes",
    "not-reproduced": "does not reproduce",
    "no-document": "no usable document in the dump",
}


def run(call: Call) -> None:
    """Make the fixtures, and say what became of each."""
    arguments = call.arguments
    project, report = call.project, (reading := call.reading(arguments.report)).report
    inputs = reading.sources
    top = arguments.top or (None if arguments.groups else DEFAULT_GROUPS)
    totals = chosen_groups(report, arguments.groups, top)
    folder = (
        project.path(arguments.dir) if arguments.dir else project.home / options.FIXTURES_FOLDER
    )
    shelf = Shelf(folder, as_text(project.short(folder)), totals)
    wanted = [total for total in totals if arguments.force or not shelf.has(total["id"])]
    makings = started(report, inputs.settings.dump, wanted)

    if library := library_of(call):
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


def fixtures_lines(made: list[Made], folder: str) -> Iterator[str]:
    if not made:
        yield Good("There is no cause to make a fixture of.")
        return
    for each in made:
        yield (str if each["path"] else Bad)(
            clip(f"{each['cause']}  {each['group']}" if len(each["cause"]) < 56 else each["cause"])
        )
        size = f", {counted(each['elements'], 'element')}" if each["elements"] else ""
        trips = f", {counted(each['round_trips'], 'round trip')}" if each["round_trips"] else ""
        source = f", from {each['source']}" if each["source"] else ""
        yield Aside(clip(f"  {_OUTCOMES[each['outcome']]}{size}{trips}{source}"))
    outcomes = Counter(each["outcome"] for each in made)
    written = outcomes["shrunk"] + outcomes["unshrunk"]
    others = "".join(
        f"; {count} {outcome}" for outcome, count in outcomes.items() if outcome != "shrunk"
    )
    yield from ("", Heading(f"Wrote {counted(written, 'fixture')} to {folder}/{others}."))
