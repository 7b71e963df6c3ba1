"""`classify`: cold, again, in other shapes, and at scale."""

import random
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks import shapes
from benchmarks.bench import SCRIPT, Bench, Table, Timing, classify_words, medians, triage

_Run = Callable[[str | Path], Timing]  # of a program
_GENERATED_PAIRS = 150
_MEASURED_PAIRS = 40


def reruns(bench: Bench) -> Table:
    """mx-1 after each kind of edit."""
    corpus = Path(shutil.copytree(bench.corpus("mx-1"), bench.folder("edited"), dirs_exist_ok=True))

    def after(paths: list[Path], addition: str = "") -> _Run:
        def run(program: str | Path) -> Timing:
            for path in paths:
                old = path.read_bytes() if path.exists() else b""
                path.write_bytes(old + addition.encode())
            time.sleep(0.05)
            return triage(bench.work / "project", *classify_words(corpus), program=program)

        return run

    dumped, data = sorted((corpus / "dump").iterdir()), corpus / "data"
    runs = {
        "cold": _cold(bench, corpus),
        "nothing changed": after([]),
        "index edited": after([data / "api.features.xml"], "\n"),
        "rules edited": after([data / "rules.toml"], '[[accept]]\ncauses = ["add:note/type"]\n'),
        "one pair changed": after(dumped[:1], "\n"),
        "every file written again": after([*dumped, corpus / "verdicts.tsv"]),
    }
    yield _heading(bench, "mx-1")
    yield from _beside_baseline(bench, corpus, runs)


def cold(bench: Bench) -> Table:
    """A first run on each kind of dump."""
    rng = random.Random(0)
    yield _heading(bench, "cold")
    for name in ("mx-5", "music21"):
        corpus = bench.corpus(name)
        yield from _beside_baseline(bench, corpus, {name: _cold(bench, corpus)})
    generated = {name: (make, _GENERATED_PAIRS) for name, make in shapes.SHAPES.items()}
    generated["measurements"] = shapes.measurements, _MEASURED_PAIRS
    for name, (make, pairs) in generated.items():
        corpus = shapes.write_dump(bench.folder("generated"), (make(rng) for _ in range(pairs)))
        yield from _beside_baseline(bench, corpus, {name: _cold(bench, corpus)})


def scale(bench: Bench) -> Table:
    """Large dumps and large pairs, one run each."""
    rng = random.Random(0)
    corpora: dict[str, Callable[[Path], Path]] = {
        "mx-1, ten times": lambda folder: shapes.multiplied(bench.corpus("mx-1"), folder, 10),
        "100,000 small pairs": lambda folder: shapes.write_dump(
            folder, (shapes.small(rng) for _ in range(100_000))
        ),
        "50,000 siblings, in seven ways": lambda folder: shapes.write_dump(
            folder, shapes.sibling_cases(rng).values()
        ),
        "40 pairs of measurements": lambda folder: shapes.write_dump(
            folder, (shapes.measurements(rng) for _ in range(_MEASURED_PAIRS))
        ),
        "one pair of 100 MB documents": lambda folder: shapes.write_dump(
            folder, [shapes.huge(rng)]
        ),
    }
    yield "dump", "MB on disk", "cold s", "MB", "unchanged s", "cache MB"
    for name, make in corpora.items():
        corpus, project = make(bench.folder("large")), bench.work / "project"
        first = _cold(bench, corpus)(SCRIPT)
        again = triage(project, *classify_words(corpus))
        cache = project / "build" / "roundtrip-cache"
        yield name, _megabytes(corpus / "dump"), *first, again.seconds, _megabytes(cache)


def _cold(bench: Bench, corpus: Path) -> _Run:
    return lambda program: triage(bench.folder("project"), *classify_words(corpus), program=program)


def _megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*")) / 10**6


def _heading(bench: Bench, title: str) -> list[str]:
    return [title, "s", "share", "MB", *(["the other's share", "MB"] if bench.other else [])]


def _beside_baseline(bench: Bench, corpus: Path, runs: dict[str, _Run]) -> Table:
    """Each round runs the baseline and every program, so that all meet the same machine."""
    programs: list[str | Path] = [SCRIPT, bench.other] if bench.other else [SCRIPT]
    baselines: list[Timing] = []
    timings: dict[tuple[str, str | Path], list[Timing]] = {}
    for _ in range(bench.runs):
        baselines.append(bench.baseline(corpus / "dump"))
        for program in programs:
            for name, run in runs.items():
                timings.setdefault((name, program), []).append(run(program))
    baseline = medians(baselines).seconds
    for name in runs:
        typical = [medians(timings[name, program]) for program in programs]
        shares = [cell for each in typical for cell in (each.seconds / baseline, each.megabytes)]
        yield name, typical[0].seconds, *shares
