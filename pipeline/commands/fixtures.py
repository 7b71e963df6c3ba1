import os
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from pipeline.commands.options import DEFAULT_GROUPS
from pipeline.document import UnusableError
from pipeline.files import as_text, read_bytes
from pipeline.inputs.dump import pairs_by_file
from pipeline.inputs.rules import rules_from
from pipeline.library.choice import NAME_A_LIBRARY
from pipeline.library.runner import runner_for
from pipeline.present.regression import fixtures_lines
from pipeline.regression.choosing import Made, chosen_groups, smallest_sources
from pipeline.regression.cuts import Tree
from pipeline.regression.making import Making, shrink_all
from pipeline.regression.store import fixture_name, load_fixtures, write_fixture
from pipeline.regression.trial import Case, hidden_sites
from pipeline.stages.run import Run
from pipeline.terminal import answer, progress, warn


def main(run: Run, arguments: Namespace) -> None:
    project, report = run.project, run.report(arguments.report)
    inputs = run.sources_of(arguments.report)
    folder = project.fixtures(arguments.dir)
    totals = chosen_groups(
        report, arguments.groups, arguments.top or (None if arguments.groups else DEFAULT_GROUPS)
    )
    pairs = pairs_by_file(inputs.settings.dump, [row["file"] for row in report["files"]])
    sizes = {
        file: os.path.getsize(pair.expected)
        for file, pair in pairs.items()
        if os.path.isfile(pair.expected)
    }
    sources = smallest_sources(report, sizes)
    sameness = rules_from(report["rules"], "the report").sameness
    existing = load_fixtures(folder) if folder.exists() else []
    taken = {fixture.name for fixture in existing}
    names = {fixture.cause: fixture.name for fixture in existing}

    made: list[Made] = []
    makings: dict[str, Making] = {}
    for total in totals:
        name = names.setdefault(total["id"], fixture_name(total["id"]))
        entry = Made(
            group=total["group"],
            cause=total["id"],
            outcome="no-document",
            source=None,
            path=None,
            elements=None,
            round_trips=0,
        )
        made.append(entry)
        if name in taken and not arguments.force:
            entry.update(
                {"outcome": "kept", "path": as_text(project.short(folder / f"{name}.xml"))}
            )
        elif source := sources.get(total["group"]):
            row, cause = source
            document = read_bytes(Path(pairs[row["file"]].expected), "the expected document")
            makings[total["id"]] = Making(
                Case(row["file"], document, sameness), cause, row["causes"] + row["accepted"]
            )
    run.release()

    if library := project.library(arguments):
        with (
            runner_for(library, arguments.jobs, arguments.scheduler) as runner,
            progress(len(makings), "Shrinking", "groups") as advance,
        ):
            shrink_all(list(makings.values()), runner, inputs.index, advance)
    elif makings:
        warn(f"with no library to run, the fixtures are exported unshrunk. {NAME_A_LIBRARY}")

    for entry in made:
        if making := makings.get(entry["cause"]):
            _save(making, folder, names[entry["cause"]], entry, run)
    answer({"fixtures": made}, fixtures_lines(made, as_text(project.short(folder))), arguments.json)


def _save(making: Making, folder: Path, name: str, entry: Made, run: Run) -> None:
    cause = making.cause
    entry.update(
        {
            "group": cause["group"],
            "outcome": making.outcome,
            "source": making.case.source,
            "round_trips": making.trips,
        }
    )
    if making.outcome in ("shrunk", "unshrunk"):
        write_fixture(
            folder,
            name,
            making.case,
            cause["id"],
            cause["domain"],
            hidden_sites(cause["id"], making.causes),
        )
        entry["path"] = as_text(run.project.short(folder / f"{name}.xml"))
        with suppress(UnusableError):
            entry["elements"] = Tree(making.case.document).size()
