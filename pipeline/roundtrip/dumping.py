"""Every document of a corpus through the library, into a dump with a verdict on each."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping

from pipeline.errors import TriageError, counted
from pipeline.inputs.archives import is_archive, members_of
from pipeline.inputs.corpus import Corpus, read_document
from pipeline.inputs.document import Document, UnusableError
from pipeline.inputs.dump import ACTUAL, ACTUAL_ZIP, EXPECTED, EXPECTED_ZIP, STATUS, Pair
from pipeline.inputs.verdicts import ERROR_KINDS, FAIL, PASS, SKIP, Verdict, format_verdicts
from pipeline.model.facts import MAX_BYTES
from pipeline.roundtrip.choice import Library
from pipeline.roundtrip.folder import DumpFolder
from pipeline.roundtrip.harness import IGNORED
from pipeline.roundtrip.hosts import KILLED, TIMED_OUT
from pipeline.roundtrip.runner import Outcome, harness_for, outcome_of, runner_for
from pipeline.terminal import progress, some, warn

CauseFinder = Callable[[Collection[Pair]], Mapping[Pair, list[str]]]  # the cause ids of each

_CAUSES_NAMED = 3


class Dumping:
    """One dump on its way: `run` the library, then `finish`."""

    def __init__(self, corpus: Corpus, folder: DumpFolder) -> None:
        self._corpus = corpus
        self._folder = folder
        self._verdicts: list[Verdict] = []
        self._unjudged: dict[str, Pair] = {}  # by file

    def run(self, library: Library, jobs: int | None, scheduler: str | None) -> None:
        """If the library cannot run at all, the last dump is left as it was."""
        if library.kind == "harness":
            self._by_harness(library, scheduler)
        else:
            self._file_by_file(library, jobs, scheduler)

    def finish(self, causes_of: CauseFinder) -> list[Verdict]:
        """Judge the pairs that the library did not, keep those that differ, and write verdicts."""
        causes = causes_of(self._unjudged.values())
        for file, pair in self._unjudged.items():
            ids = causes[pair]
            more = [f"and {len(ids) - _CAUSES_NAMED} more"] if len(ids) > _CAUSES_NAMED else []
            detail = " ".join(" ".join(ids[:_CAUSES_NAMED] + more).split())
            self._verdicts.append(Verdict(FAIL if ids else PASS, file, detail))
            if not ids:
                self._folder.remove(map(os.path.basename, pair))
        self._verdicts.sort(key=lambda verdict: verdict.file)
        self._folder.finish(format_verdicts(self._verdicts))
        return self._verdicts

    def _file_by_file(self, library: Library, jobs: int | None, scheduler: str | None) -> None:
        files = self._corpus.documents
        refused: list[str] = []

        def documents() -> Iterator[tuple[str, bytes]]:
            for file in files:
                data = read_document(self._corpus.folder / file)
                if isinstance(data, bytes) and _can_be_compared(data):
                    yield file, data
                else:
                    refused.append(file)

        with (
            runner_for(library, jobs, scheduler) as runner,
            progress(len(files), "Round-tripping", "files") as advance,
        ):
            for outcome in runner.run(documents()):
                self._folder.begin(files)
                if _is_rightly_refused(outcome):
                    refused.append(outcome.file)
                else:
                    self._keep(outcome)
                advance(1)
        self._folder.begin(files)
        for file in refused:
            data = read_document(self._corpus.folder / file)
            if isinstance(data, str):
                self._keep(Outcome(file, b"", None, "LOADFAIL", data))
            else:  # comparing it says why it cannot be compared
                self._keep(Outcome(file, data, b""))

    def _by_harness(self, library: Library, scheduler: str | None) -> None:
        corpus = self._corpus
        with (
            harness_for(library, scheduler) as harness,
            harness.rulings(corpus, give_up=True) as rulings,
        ):
            ignored = [file for file in corpus.documents if rulings[file] is IGNORED]
            if len(ignored) == len(corpus.documents):
                others = sorted(rulings.keys() - set(ignored))
                named = f", but only on {some(others, 60)}" if others else " and dumped none"
                raise TriageError(
                    f"{library} gave no verdict on any document{named}. Have it print "
                    "PASS or FAIL, a tab and the path from {corpus}, for each."
                )
            if ignored:
                warn(
                    f"the harness gave no verdict on {counted(len(ignored), 'file')}, "
                    f"taken as skipped: {some(ignored)}"
                )
            self._folder.begin(rulings)
            for file, ruling in rulings.items():
                if ruling.status in (PASS, SKIP):
                    self._verdicts.append(Verdict(ruling.status, file, ruling.detail))
                else:
                    self._keep(outcome_of(corpus.folder, file, ruling))

    def _keep(self, outcome: Outcome) -> None:
        file, put = outcome.file, self._folder.put
        zipped = is_archive(outcome.expected)
        expected = put(file, EXPECTED_ZIP if zipped else EXPECTED, outcome.expected)
        if outcome.actual is not None:
            actual = put(file, ACTUAL_ZIP if zipped else ACTUAL, outcome.actual)
            if not outcome.status:
                self._unjudged[file] = Pair(expected, actual)
        if outcome.status:
            self._verdicts.append(Verdict(outcome.status, file, outcome.detail))
        if outcome.status in ERROR_KINDS:
            put(file, STATUS, f"{outcome.status}\n".encode())


def _is_rightly_refused(outcome: Outcome) -> bool:
    """An error on a malformed original is the original's fault. To die or hang on one is not."""
    if outcome.actual is not None or outcome.detail.startswith((KILLED, TIMED_OUT)):
        return False
    try:
        if not is_archive(outcome.expected):
            Document(outcome.expected)
    except UnusableError:
        return True
    return False


def _can_be_compared(data: bytes) -> bool:
    """No library is handed what is past the limits, or an archive that cannot be opened."""
    if not is_archive(data):
        return len(data) <= MAX_BYTES
    try:
        members_of(data)
    except UnusableError:
        return False
    return True
