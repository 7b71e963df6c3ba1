"""Every document of a corpus through the library, into a dump."""

import os
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from pipeline.errors import TriageError, counted
from pipeline.inputs.corpus import read_document
from pipeline.inputs.dump import ACTUAL, EXPECTED, STATUS, Pair
from pipeline.inputs.verdicts import (
    ERROR_KINDS,
    VERDICTS_FILE,
    Verdict,
    flatten,
    format_verdicts,
    name_key,
    parse_verdicts,
)
from pipeline.model.facts import MAX_BYTES
from pipeline.roundtrip.choice import Library
from pipeline.roundtrip.folder import DumpFolder
from pipeline.roundtrip.harness import run_harness, scratch_folders
from pipeline.roundtrip.runner import Outcome, refuse_cluster, runner_for
from pipeline.terminal import progress, warn

_CAUSES_NAMED = 3


class Dumping:
    """One dump on its way."""

    def __init__(self, folder: Path, corpus: Path, jobs: int | None, scheduler: str | None) -> None:
        self._jobs = jobs
        self._scheduler = scheduler
        self.folder = DumpFolder(folder, corpus)
        self.pairs: dict[str, Pair] = {}  # by file, still to be judged
        self.errors: list[Verdict] = []

    def judge(self, causes: Mapping[str, list[str]]) -> None:
        """Given the cause ids of each of `pairs`, keep those that differ, and write verdicts."""
        verdicts = list(self.errors)
        for file, ids in causes.items():
            more = [f"and {len(ids) - _CAUSES_NAMED} more"] if len(ids) > _CAUSES_NAMED else []
            detail = " ".join(ids[:_CAUSES_NAMED] + more)
            verdicts.append(Verdict("FAIL" if ids else "PASS", file, detail))
            if not ids:
                self.folder.remove(map(os.path.basename, self.pairs[file]))
        verdicts.sort(key=lambda verdict: verdict.file)
        self.folder.finish(format_verdicts(verdicts))

    def file_by_file(self, library: Library, corpus: Path, files: list[str]) -> None:
        def keep(outcome: Outcome) -> None:
            self.folder.begin(
                flatten(file) + suffix for file in files for suffix in (EXPECTED, ACTUAL, STATUS)
            )
            self._keep(outcome)
            advance(1)

        def documents() -> Iterator[tuple[str, bytes]]:
            for file in files:
                data = read_document(corpus / file)
                if isinstance(data, str):
                    keep(Outcome(file, b"", None, "LOADFAIL", data))
                elif len(data) > MAX_BYTES:
                    keep(Outcome(file, data, b""))
                else:
                    yield file, data

        with (
            runner_for(library, self._jobs, self._scheduler) as runner,
            progress(len(files), "Round-tripping", "files") as advance,
        ):
            for outcome in runner.run(documents()):
                keep(outcome)

    def _keep(self, outcome: Outcome) -> None:
        flat = flatten(outcome.file)
        self.folder.put(flat + EXPECTED, outcome.expected)
        if outcome.actual is not None:
            self.folder.put(flat + ACTUAL, outcome.actual)
            stem = f"{self.folder.path}/{flat}"
            self.pairs[outcome.file] = Pair(stem + EXPECTED, stem + ACTUAL)
            return
        self.errors.append(Verdict(outcome.status or "", outcome.file, outcome.detail))
        if outcome.status in ERROR_KINDS:
            self.folder.put(flat + STATUS, f"{outcome.status}\n".encode())

    def by_harness(
        self, library: Library, corpus: Path, files: list[str], documents: list[str]
    ) -> None:
        refuse_cluster(library, self._scheduler)
        with scratch_folders() as scratch:
            for file in files:
                if (corpus / file).is_file():
                    (scratch.corpus / file).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(corpus / file, scratch.corpus / file)
            output, problem, finished = run_harness(library, scratch, len(documents))
            verdicts, names = parse_verdicts(output), os.listdir(scratch.dump)
            unjudged = [file for file in documents if name_key(file) not in verdicts]
            # A harness may exit with an error because files failed. With none, it broke down.
            failed = names or any(each.status not in ("PASS", "SKIP") for each in verdicts.values())
            if not finished or not (verdicts or names) or (problem and unjudged and not failed):
                reason = problem or "it printed no verdict and dumped nothing"
                raise TriageError(
                    f"{library} did not finish a run: {reason}. Run it by hand to see why."
                )
            if unjudged and VERDICTS_FILE not in names:
                ending = f"; it ended with: {problem}" if problem else ""
                warn(
                    f"the harness gave no verdict on {counted(len(unjudged), 'file')}, "
                    f"such as {unjudged[0]}{ending}"
                )
            self.folder.begin(names)
            for name in names:
                self.folder.move_in(scratch.dump / name)
        self.folder.finish(output if verdicts else None)
