"""`fixtures`: a small test case for each top bug."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pipeline.advice.selecting import all_cause_ids
from pipeline.classify.overview import nothing_fails
from pipeline.cli import options
from pipeline.cli.call import Call
from pipeline.cli.library import library_of
from pipeline.errors import TriageError, counted
from pipeline.files import as_text
from pipeline.fixtures.choosing import Target, choices, targets
from pipeline.fixtures.filing import FixtureFolder, Made
from pipeline.fixtures.making import Bench, Maker, make_all
from pipeline.fixtures.norms import Norms, Outline, outlines_in
from pipeline.inputs.corpus import read_document
from pipeline.inputs.dump import expected_sizes
from pipeline.inputs.manifest import find_originals
from pipeline.inputs.reports import rules_of
from pipeline.roundtrip.choice import NAME_A_LIBRARY
from pipeline.roundtrip.runner import runner_for
from pipeline.tasks.evidence import explained
from pipeline.tasks.reading import Reading
from pipeline.tasks.workers import spread
from pipeline.terminal import Aside, Bad, Heading, answer, clip, progress, warn

DEFAULT_BUGS = 20
OPTIONS = (
    *options.CHOOSING_FIXTURES,
    *options.LIBRARY,
    options.JSON,
    options.option(
        "--top",
        "N",
        f"the most serious bugs ({DEFAULT_BUGS}, or all of --groups)",
        type=options.count,
    ),
    options.switch("--force", "replace existing fixtures, keeping their pins"),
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
    arguments, project = call.arguments, call.project
    reading = call.reading(arguments.report)
    if reading.stale:
        raise TriageError(
            f"{arguments.report}: this report can give no fixture: {reading.stale}. "
            "Leave out --report, to use the last run's."
        )
    report = reading.report
    path = project.path(arguments.dir) if arguments.dir else project.home / options.FIXTURES_FOLDER
    folder = FixtureFolder(path, as_text(project.short(path)))
    slots = folder.slots(_targets(call, reading))
    bench = Bench(reading.pairs, rules_of(report), reading.sources.index, all_cause_ids(report))
    makers = {
        Maker(slot.target, bench): slot
        for slot in slots
        if arguments.force or not (slot.existing and slot.existing.document)
    }
    made = {}
    for maker in _finished(call, reading, list(makers)) if makers else ():
        made[makers[maker].name] = folder.put(makers[maker], maker)
    accounts = [made.get(slot.name) or folder.kept(slot) for slot in slots]
    lines = fixtures_lines(accounts, folder.shown) if report["bugs"] else None
    answer({"fixtures": accounts}, lines or [nothing_fails(report["summary"])], arguments.json)


def _targets(call: Call, reading: Reading) -> list[Target]:
    arguments = call.arguments
    top = arguments.top or (None if arguments.groups else DEFAULT_BUGS)
    chosen = choices(reading.report, arguments.groups)[:top]
    explanations = explained(reading, [each.name for each in chosen], call.project.cache)
    sizes = expected_sizes(reading.pairs)
    at_hand = [row for row in reading.report["files"] if row["file"] in sizes]
    rows = {row["file"]: row for row in sorted(at_hand, key=lambda row: sizes[row["file"]])}
    return [target for each in chosen for target in targets(each, explanations[each.name], rows)]


def _finished(call: Call, reading: Reading, makers: list[Maker]) -> Iterator[Maker]:
    """Each as it ends, so that an interrupted run keeps what it has made."""
    if not (library := library_of(call)):
        warn(f"with no library to run, the fixtures are exported unshrunk. {NAME_A_LIBRARY}")
        for maker in makers:
            maker.export()
            yield maker
        return
    norms = _norms(reading, call.arguments.jobs)
    with (
        runner_for(library, call.arguments.jobs, call.arguments.scheduler) as runner,
        progress(len(makers), "Shrinking", "fixtures") as advance,
    ):
        for maker in make_all(makers, runner, norms, reading.sources.index):
            yield maker
            advance(1)


def _norms(reading: Reading, jobs: int | None) -> Norms:
    """Of the dump's documents, and of the passing files where the corpus is at hand."""
    settings = reading.sources.settings
    passed = [file for file in reading.report["passed_files"] or () if file not in reading.pairs]
    paths = [Path(pair.expected) for pair in reading.pairs.values()]
    paths += find_originals(settings.dump, settings.data, passed).values()
    paths = [path for path in paths if os.path.isfile(path)]

    def outlines(path: Path) -> Counter[Outline]:
        document = read_document(path)
        return outlines_in(document) if isinstance(document, bytes) else Counter()

    sizes = [os.path.getsize(path) for path in paths]
    found = spread(outlines, paths, sizes, "Reading the corpus", jobs)
    return Norms(each for _, each in found if each)


def fixtures_lines(made: list[Made], folder: str) -> Iterator[str]:
    """The screen."""
    for each in made:
        when = f", when {each['trigger']}" if each["trigger"] else ""
        yield (str if each["path"] else Bad)(clip(each["bug"] + when))
        name = each["path"] and each["path"].removeprefix(f"{folder}/") + ": "
        size = f", {counted(each['elements'], 'element')}" if each["elements"] else ""
        yield Aside(f"  {name or ''}{_OUTCOMES[each['outcome']]}{size}")
        if each["source"]:
            yield Aside(f"  from {each['source']}")
    outcomes = Counter(each["outcome"] for each in made)
    written = outcomes["shrunk"] + outcomes["unshrunk"]
    others = "".join(
        f"; {count} {outcome}" for outcome, count in outcomes.items() if outcome != "shrunk"
    )
    yield from ("", Heading(f"Wrote {counted(written, 'fixture')} to {folder}/{others}."))
