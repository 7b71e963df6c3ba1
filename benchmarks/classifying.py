"""`classify`: cold, again, in other shapes, and at scale."""

import random
import shutil
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks import shapes
from benchmarks.bench import Bench, Table, Timing, classify_words, cold, medians, timed, triage

_XMLDIFF_BYTES = 10_000
_XMLDIFF = """
import sys
from xmldiff import main
for actual in sys.argv[1:]:
    main.diff_files(actual.replace(".actual.xml", ".expected.xml"), actual)
"""


_FLOOR = """
import glob, os, sys
from lxml import etree
import pipeline.cli
from pipeline.tasks.workers import spread
def work(path):
    with open(path, "rb") as stream:
        root = etree.fromstring(stream.read(), etree.XMLParser(recover=True))
    if sys.argv[2] != "parse":
        etree.tostring(root, encoding="unicode")
paths = glob.glob(sys.argv[1] + "/*.xml")
list(spread(work, paths, list(map(os.path.getsize, paths)), ""))
"""


def _beside_baseline(bench: Bench, dump: Path, runs: dict[str, Callable[[], Timing]]) -> Table:
    rounds = [[bench.baseline(dump), *[run() for run in runs.values()]] for _ in range(bench.runs)]
    baseline, *ours = (medians(list(column)) for column in zip(*rounds, strict=True))
    for name, timing in zip(runs, ours, strict=True):
        yield (
            name,
            timing.seconds,
            baseline.seconds,
            timing.seconds / baseline.seconds,
            timing.megabytes,
        )


def reruns(bench: Bench) -> Table:
    corpus = Path(shutil.copytree(bench.corpus("mx-1"), bench.folder("edited"), dirs_exist_ok=True))
    project = bench.work / "project"

    def after(paths: list[Path], addition: str = "") -> Callable[[], Timing]:
        def run() -> Timing:
            for path in paths:
                old = path.read_bytes() if path.exists() else b""
                path.write_bytes(old + addition.encode())
            time.sleep(0.05)
            return triage(project, *classify_words(corpus))

        return run

    dumped = sorted((corpus / "dump").iterdir())
    yield "mx-1", "s", "baseline s", "share", "MB"
    yield from _beside_baseline(
        bench,
        corpus / "dump",
        {
            "cold": lambda: cold(bench, corpus),
            "nothing changed": after([]),
            "index edited": after([corpus / "data" / "api.features.xml"], "\n"),
            "rules edited": after(
                [corpus / "data" / "rules.toml"], '[[accept]]\ncauses = ["add:note/type"]\n'
            ),
            "one pair changed": after(dumped[:1], "\n"),
            "every file written again": after([*dumped, corpus / "verdicts.tsv"]),
            "summary": lambda: triage(project, "summary"),
        },
    )


def floor(bench: Bench) -> Table:
    """Starting up, and lxml's part on all cores, with nothing compared or written."""
    dump = bench.corpus("mx-1") / "dump"
    runs: dict[str, Callable[[], Timing]] = {
        name: partial(timed, [sys.executable, "-c", _FLOOR, dump, name], dump)
        for name in ("parse", "parse and serialise")
    }
    yield "mx-1, lxml alone", "s", "baseline s", "share", "MB"
    yield from _beside_baseline(bench, dump, runs)


def other_dumps(bench: Bench) -> Table:
    rng = random.Random(0)
    corpora = {name: bench.corpus(name) for name in ("mx-5", "music21")}
    for name, make in shapes.SHAPES.items():
        corpora[name] = shapes.write_dump(bench.folder(name), (make(rng) for _ in range(150)))
    yield "cold", "s", "baseline s", "share", "MB"
    for name, corpus in corpora.items():
        yield from _beside_baseline(bench, corpus / "dump", {name: partial(cold, bench, corpus)})


def siblings(bench: Bench) -> Table:
    yield f"{shapes.SIBLINGS:,} siblings", "s", "MB"
    for name, pair in shapes.sibling_cases(random.Random(0)).items():
        yield (
            name,
            *bench.median(
                partial(cold, bench, shapes.write_dump(bench.folder("siblings"), [pair]))
            ),
        )


def scale(bench: Bench) -> Table:
    """One run each."""
    rng = random.Random(0)
    corpora: dict[str, Callable[[Path], Path]] = {
        "mx-1": lambda _: bench.corpus("mx-1"),
        "mx-1, ten times": lambda folder: shapes.multiplied(bench.corpus("mx-1"), folder, 10),
        "100,000 small pairs": lambda folder: shapes.write_dump(
            folder, (shapes.small(rng) for _ in range(100_000))
        ),
        "one pair of 100 MB documents": lambda folder: shapes.write_dump(
            folder, [shapes.huge(rng)]
        ),
    }
    yield "dump", "cold s", "cold MB", "unchanged s", "unchanged MB"
    for name, make in corpora.items():
        corpus = make(bench.folder("large"))
        yield name, *cold(bench, corpus), *triage(bench.work / "project", *classify_words(corpus))


def xmldiff(bench: Bench) -> Table:
    """One run each."""
    dump = bench.folder("subset") / "dump"
    dump.mkdir()
    for actual in (bench.corpus("mx-1") / "dump").glob("*.actual.xml"):
        expected = actual.with_name(actual.name.replace(".actual.xml", ".expected.xml"))
        for path in (expected, actual) if expected.stat().st_size < _XMLDIFF_BYTES else ():
            shutil.copy(path, dump)
    actuals = sorted(dump.glob("*.actual.xml"))
    yield f"the {len(actuals)} pairs of mx-1 under {_XMLDIFF_BYTES // 1000} kB", "s"
    yield "xmldiff", timed([sys.executable, "-c", _XMLDIFF, *actuals], dump).seconds
    yield "baseline", bench.baseline(dump).seconds
    yield "classify, cold", cold(bench, dump.parent).seconds
