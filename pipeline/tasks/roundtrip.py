"""Roundtrip: every document of a corpus through the library, into an unfinished dump."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from pipeline.errors import TriageError, counted
from pipeline.inputs.corpus import documents_in, read_document, walk
from pipeline.inputs.dump import ACTUAL, EXPECTED, STATUS, Pair
from pipeline.inputs.verdicts import (
    ERROR_KINDS,
    VERDICTS_FILE,
    Verdict,
    flatten,
    name_key,
    parse_verdicts,
)
from pipeline.model.causes import file_chosen
from pipeline.model.facts import MAX_BYTES, Sameness
from pipeline.roundtrip.choice import Library, record_library
from pipeline.roundtrip.folder import DumpFolder
from pipeline.roundtrip.harness import run_harness, scratch_folders
from pipeline.roundtrip.runner import Outcome, refuse_cluster, runner_for
from pipeline.tasks.run import Run
from pipeline.terminal import note, progress, warn


class Roundtrip:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._arguments = run.arguments("dump")
        self.folder = DumpFolder(run.settings.dump)
        self.pairs: dict[str, Pair] = {}  # by file, still to be judged
        self.errors: list[Verdict] = []
        self.by_harness = self._arguments.harness is not None
        self.harness_output: bytes | None = None

    def up_to_date(self) -> bool:
        """The library changes between runs, and nothing shows that."""
        return False

    def run(self) -> None:
        run, arguments = self._run, self._arguments
        library = run.project.library(arguments)
        assert library
        library.target()
        sameness = run.sources.rules.sameness
        run.sources.index  # noqa: B018  (a broken one stops the run now, not after the library)
        corpus = run.project.path(arguments.corpus)
        if corpus.is_file():
            corpus, files = corpus.parent, [corpus.name]
        else:
            files = list(walk(corpus, [run.settings.dump, run.project.build]))
        documents = documents_in(corpus, files, arguments.include, arguments.exclude)
        run.cache(run.settings.dump)
        note(f"Round-tripping {counted(len(documents), 'file')}. {_ignoring(sameness)}")
        if self.by_harness:
            chosen = [
                file for file in files if file_chosen(file, arguments.include, arguments.exclude)
            ]
            self._by_harness(library, corpus, chosen, documents)
        else:
            self._file_by_file(library, corpus, documents)
        record_library(run.project.library_record, library)

    def _file_by_file(self, library: Library, corpus: Path, files: list[str]) -> None:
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
            runner_for(library, self._arguments.jobs, self._arguments.scheduler) as runner,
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

    def _by_harness(
        self, library: Library, corpus: Path, files: list[str], documents: list[str]
    ) -> None:
        refuse_cluster(library, self._arguments.scheduler)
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
        self.harness_output = output if verdicts else None


def _ignoring(sameness: Sameness) -> str:
    ignored = ["layout", "attribute order", "prefixes"]
    ignored += [] if sameness.keep_comments else ["comments"]
    ignored += [] if sameness.exact_numbers else ["number spelling"]
    return f"Ignoring {', '.join(ignored)} (see [sameness])."
