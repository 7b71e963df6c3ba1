"""The folders of a benchmark run, and how one process is timed."""

import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterable, Sequence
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
SCRIPT = "roundtrip-triage"
Words = Sequence[str | Path]
Table = Iterable[Sequence[object]]  # the heading, then the rows


class Timing(NamedTuple):
    """What one process took."""

    seconds: float
    megabytes: int  # of the largest process


class Bench(NamedTuple):
    """Where a benchmark run works, and how often it repeats."""

    shared: Path  # holds corpora/ and tools/baseline.py
    work: Path
    runs: int
    other: Path | None  # the console script of another release, to time beside this one

    def corpus(self, name: str) -> Path:
        """A real corpus, unpacked."""
        folder = self.work / "corpora"
        if not (folder / name).exists():
            archive = f"{name.partition('/')[0]}.tar.xz"
            shutil.unpack_archive(self.shared / "corpora" / archive, folder)
        return folder / name

    def folder(self, name: str) -> Path:
        """A new, empty one."""
        shutil.rmtree(self.work / name, ignore_errors=True)
        (self.work / name).mkdir(parents=True)
        return self.work / name

    def baseline(self, dump: Path) -> Timing:
        """One run of the baseline."""
        return timed([sys.executable, self.shared / "tools" / "baseline.py", dump], self.work)


def medians(timings: list[Timing]) -> Timing:
    """The median time, and the most memory."""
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


def triage(folder: Path, *words: str | Path, program: str | Path = SCRIPT) -> Timing:
    """One run of a program of this environment, or of one named by its whole path."""
    return timed([Path(sys.executable).parent / program, *words], folder)


def classify_words(corpus: Path) -> list[str | Path]:
    """The command line that classifies a corpus."""
    words: list[str | Path] = ["classify", corpus / "dump"]
    for option, name in (("--data", "data"), ("--verdicts", "verdicts.tsv")):
        words += [option, corpus / name] if (corpus / name).exists() else []
    return words
