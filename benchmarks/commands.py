"""Every command, through doit and the console script."""

import random
import shutil
from pathlib import Path

from benchmarks import shapes
from benchmarks.bench import ROOT, SCRIPT, Bench, Table, classify_words, triage
from pipeline.inputs.reports import read_report

_FILES = 5000
_EXPLAINED = 8  # of the causes that occur most often


def commands(bench: Bench) -> Table:
    """One run each: the console script, then doit."""
    names = ("libraries/openpyxl", "libraries/obspy-stationxml", "mx-5")
    columns = [
        [_times(bench, bench.corpus(name), program) for program in (SCRIPT, "doit")]
        for name in names
    ]
    yield "s, script / doit", *[name.rpartition("/")[2] for name in names]
    for name in columns[0][0]:
        yield name, *[f"{script[name]:.2f} / {doit[name]:.2f}" for script, doit in columns]


def running_a_library(bench: Bench) -> Table:
    """What `dump` costs beyond the library's own time. One run each."""
    rng = random.Random(0)
    corpus = bench.folder("large")
    for number in range(_FILES):
        (corpus / f"{number}.xml").write_text(shapes.small(rng)[0])
    yield f"dump, {_FILES:,} small files", "first run, ms a file", "again, ms a file"
    for library in (("--function", "unchanged:roundtrip"), ("--command", "cat")):
        project = _checkout(bench)
        runs = [triage(project, "dump", corpus, *library) for _ in range(2)]
        yield " ".join(library), *[each.seconds * 1000 / _FILES for each in runs]


def _checkout(bench: Bench) -> Path:
    project = bench.folder("project")
    shutil.copy(ROOT / "dodo.py", project)
    (project / "unchanged.py").write_text("def roundtrip(data):\n    return data\n")
    return project


def _times(bench: Bench, corpus: Path, program: str) -> dict[str, float]:
    project = _checkout(bench)

    def run(*words: str | Path) -> float:
        return triage(project, *words, program=program).seconds

    times = {"classify, cold": run(*classify_words(corpus)), "summary": run("summary")}
    old = shutil.copy(project / "build" / "api" / "classified.json", project / "old.json")
    totals = sorted(read_report(Path(old))["causes"], key=lambda total: -total["count"])
    causes = [total["id"] for total in totals[:_EXPLAINED]]
    return times | {
        "plan": run("plan"),
        "whatif": run("whatif", causes[0]),
        "accept --form --dry-run": run("accept", "--form", "--dry-run"),
        f"explain, the slowest of {_EXPLAINED}": max(run("explain", each) for each in causes),
        "explain, again": run("explain", causes[0]),
        "audit": run("audit"),
        "compare": run("compare", old),
        "report": run("report"),
        "fixtures, with no library": run("fixtures"),
        "suite": run("suite", "--function", "unchanged:roundtrip"),
    }
