"""Every command, through doit and the console script."""

import random
import shutil
from pathlib import Path

from benchmarks import shapes
from benchmarks.bench import ROOT, Bench, Table, classify_words, triage
from pipeline.inputs.reports import read_report

_FILES = 5000
_TRIGGERS = (
    "drop:clef/clef-octave-change",
    "value:defaults/music-font@font-family",
    "drop:measure/direction",
    "add:note/notations",
    "drop:note/lyric",
    "drop:part-list/part-group",
)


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
    report = read_report(Path(old))
    cause, file = report["causes"][0]["id"], report["files"][0]["file"]
    pair = [
        corpus / "dump" / f"{file.replace('/', '__')}.{side}.xml" for side in ("expected", "actual")
    ]
    library = "--function", "unchanged:roundtrip"
    return times | {
        "diff": run("diff", *pair),
        "plan": run("plan"),
        "whatif": run("whatif", cause),
        "explain FILE": run("explain", file),
        "explain the top cause": run("explain", cause),
        "explain it again": run("explain", cause),
        "audit": run("audit"),
        "audit again": run("audit"),
        "compare": run("compare", old),
        "report": run("report"),
        "fixtures, with no library": run("fixtures"),
        "suite": run("suite", *library),
    }


def commands(bench: Bench) -> Table:
    """One run each: the console script, then doit."""
    sample = bench.folder("sample")
    (sample / "data").symlink_to(ROOT / "data" / "sample")
    (sample / "dump").symlink_to(ROOT / "data" / "sample" / "dump")
    corpora = {"sample": sample, "music21": bench.corpus("music21"), "mx-5": bench.corpus("mx-5")}
    corpora["mx-5, ten times"] = shapes.multiplied(corpora["mx-5"], bench.folder("large"), 10)
    columns = [
        [_times(bench, corpus, program) for program in ("roundtrip-triage", "doit")]
        for corpus in corpora.values()
    ]
    yield "s, script / doit", *corpora
    for name in columns[0][0]:
        yield name, *[f"{script[name]:.2f} / {doit[name]:.2f}" for script, doit in columns]


def triggers(bench: Bench) -> Table:
    """One run each."""
    project = _checkout(bench)
    triage(project, *classify_words(bench.corpus("mx-1")))
    yield "explain, on mx-1", "s"
    for cause in _TRIGGERS:
        yield cause, triage(project, "explain", cause).seconds


def dumping(bench: Bench) -> Table:
    """One run each."""
    rng = random.Random(0)
    corpus = bench.folder("large")
    for number in range(_FILES):
        (corpus / f"{number}.xml").write_text(shapes.small(rng)[0])
    yield f"dump, {_FILES:,} small files", "first run, ms a file", "again, ms a file"
    for library in (("--function", "unchanged:roundtrip"), ("--command", "cat")):
        project = _checkout(bench)
        yield (
            " ".join(library),
            *[triage(project, "dump", corpus, *library).seconds * 1000 / _FILES for _ in range(2)],
        )
