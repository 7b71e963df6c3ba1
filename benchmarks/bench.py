"""The folders of a benchmark run, and how one process is timed."""

import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
# A process inherits its parent's peak memory, so the parent must be a small one.
_STOPWATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(status, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
Words = Sequence[str | Path]
Table = Iterable[Sequence[object]]  # the heading, then the rows


class Timing(NamedTuple):
    seconds: float
    megabytes: int  # of the largest process


class Bench(NamedTuple):
    shared: Path  # holds corpora/ and tools/baseline.py
    work: Path
    runs: int

    def corpus(self, name: str) -> Path:
        folder = self.work / "corpora"
        if not (folder / name).exists():
            shutil.unpack_archive(self.shared / "corpora" / f"{name}.tar.xz", folder)
        return folder / name

    def folder(self, name: str) -> Path:
        """A new, empty one."""
        shutil.rmtree(self.work / name, ignore_errors=True)
        (self.work / name).mkdir(parents=True)
        return self.work / name

    def baseline(self, dump: Path) -> Timing:
        return timed([sys.executable, self.shared / "tools" / "baseline.py", dump], self.work)

    def median(self, run: Callable[[], Timing]) -> Timing:
        return medians([run() for _ in range(self.runs)])


def medians(timings: list[Timing]) -> Timing:
    return Timing(
        statistics.median(each.seconds for each in timings), max(each.megabytes for each in timings)
    )


def timed(words: Words, folder: Path) -> Timing:
    """Wall clock of a whole process. A gate may trip; anything worse is an error."""
    command = [sys.executable, "-S", "-c", _STOPWATCH, *words]
    status, seconds, kilobytes = subprocess.check_output(command, cwd=folder, text=True).split()
    if status not in ("0", "1"):
        raise subprocess.CalledProcessError(int(status), words)
    return Timing(float(seconds), int(kilobytes) // 1024)


def triage(folder: Path, *words: str | Path, program: str = "roundtrip-triage") -> Timing:
    return timed([Path(sys.executable).with_name(program), *words], folder)


def classify_words(corpus: Path) -> list[str | Path]:
    words: list[str | Path] = ["classify", corpus / "dump"]
    for option, name in (("--data", "data"), ("--verdicts", "verdicts.tsv")):
        words += [option, corpus / name] if (corpus / name).exists() else []
    return words


def cold(bench: Bench, corpus: Path) -> Timing:
    return triage(bench.folder("project"), *classify_words(corpus))
