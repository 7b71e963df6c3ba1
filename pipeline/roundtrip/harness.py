"""A project's own harness, run until every document is accounted for.

One run is usually enough. But a harness may exit 1 because files differ, ignore some documents,
print no verdicts, or die part-way, and its exit status does not tell these apart. So the documents
that a run leaves unaccounted for are run again, in halves. One that kills the harness when it is
alone has that as its crash. If a run stopped early and no document is to blame, none of the runs
is believed.
"""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import TriageError, counted
from pipeline.files import as_text, cannot_write, read_bytes
from pipeline.inputs.corpus import Corpus
from pipeline.inputs.dump import Dumped, Pair, dumped_in, entry_of
from pipeline.inputs.verdicts import (
    FAIL,
    PASS,
    PIPELINE_ERROR,
    SKIP,
    VERDICTS_FILE,
    Verdict,
    as_detail,
    name_key,
    parse_verdicts,
)
from pipeline.model.facts import MAX_BYTES
from pipeline.roundtrip.choice import Library
from pipeline.roundtrip.hosts import TIMED_OUT, Hosts
from pipeline.terminal import some, warn

_PROBES = 8  # documents tried alone before a harness is taken to die on all of them


class Ruling(NamedTuple):
    """What became of one document."""

    status: str | None  # None for a pair that was dumped with no verdict
    detail: str = ""
    pair: Pair | None = None  # of what the harness dumped

    @property
    def is_error(self) -> bool:
        """Whether it is a pipeline error."""
        return self.status not in (PASS, SKIP, FAIL, None)


IGNORED = Ruling(SKIP, "the harness gave no verdict")
_QUIET = Ruling(PASS, "opened by a harness that exited 0, and neither dumped nor mentioned")


class _Run(NamedTuple):
    rulings: dict[str, Ruling]  # those that can be believed, in the order in which it gave them
    opened: set[str] | None  # the documents that it read; None where the file system cannot tell
    problem: str  # "" if it exited 0
    finished: bool  # it exited by itself, whatever its status

    @property
    def ending(self) -> str:
        """In one line. Runs that end alike have the same."""
        return self.problem.partition("\n")[0] or "exit status 0"

    @property
    def ends_in_error(self) -> bool:
        """Whether its last word was a pipeline error, which would explain a death."""
        return any(each.is_error for each in [*self.rulings.values()][-1:])

    def may_have_read(self, file: str) -> bool:
        return self.opened is None or file in self.opened


class Harness:
    """A harness, and what its runs have shown of it so far."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self.prints_verdicts = False
        self.dumps_pairs = False
        self.works = False  # it has judged a document, or has exited 0 on some

    @contextmanager
    def rulings(self, corpus: Corpus, give_up: bool) -> Iterator[dict[str, Ruling]]:
        """One for each document, and for any other file that the harness judges unasked.

        With `give_up`, it is an error if every document tried kills the harness.
        """
        with scratch_folder() as scratch:
            found = _Inquiry(self, corpus, scratch, give_up).rulings()
            # Silence is a pass only from a harness that has no other way to say so.
            quiet = Ruling(PASS) if self.dumps_pairs and not self.prints_verdicts else IGNORED
            yield {file: quiet if each is _QUIET else each for file, each in found.items()}


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder, by its real path."""
    try:
        with tempfile.TemporaryDirectory(prefix="roundtrip-") as folder:
            yield Path(folder).resolve()
    except ChildProcessError:
        raise
    except OSError as error:
        raise cannot_write(error.filename or tempfile.gettempdir(), error) from None


class _Inquiry:
    """The runs that account for one set of documents."""

    def __init__(self, harness: Harness, corpus: Corpus, scratch: Path, give_up: bool) -> None:
        self._harness = harness
        self._corpus = corpus
        self._scratch = scratch
        self._give_up = give_up
        self._names = _Names(corpus)
        self._runs: dict[tuple[str, ...], _Run] = {}
        self._found: dict[str, Ruling] = {}
        self._beside = set(corpus.beside)
        self._probed = False
        # A document named after another, as a.b.xml is after a.xml, may be read along with it.
        self._named_after: dict[str, set[str]] = {}
        for file in [*corpus.documents, *corpus.unchosen]:
            stem = os.path.splitext(file)[0]
            while stem != (stem := os.path.splitext(stem)[0]):
                self._named_after.setdefault(stem, set()).add(file)
        self._lethal: set[str] = set()  # those of them that kill the harness

    def rulings(self) -> dict[str, Ruling]:
        """By file. _QUIET stands where only all the runs together can tell."""
        self._settle(self._corpus.documents)
        return self._found

    def _settle(self, batch: Sequence[str]) -> bool:
        """Find a ruling for each of these documents. Says whether one of them kills the harness."""
        run = self._run(batch)
        self._found |= run.rulings
        left = [file for file in batch if file not in run.rulings]
        if not run.problem and not self._harness.prints_verdicts:
            self._found |= dict.fromkeys(filter(run.may_have_read, left), _QUIET)
            left = [file for file in left if not run.may_have_read(file)]
        if not left:
            if run.finished or run.ends_in_error:
                return False
            raise TriageError(
                f"{self._harness.library} died ({run.ending}) among files that were not taken for "
                "documents. Choose them with --include, and the cause will be found."
            )
        if "{corpus}" not in self._harness.library.text:  # so it cannot be run on fewer
            if run.problem:
                raise self._stopped(run, left, "Put {corpus} in it, and the cause will be found.")
            self._found |= dict.fromkeys(left, IGNORED)
            return False
        if len(left) == len(batch):
            if self._ignores(run, left):
                self._found |= dict.fromkeys(left, IGNORED)
                return False
            if run.problem:
                self._require_life(run, left)
            if len(left) == 1:
                return self._blame(left[0], run)
        middle = (len(left) + 1) // 2
        killers = [self._settle(half) for half in (left[:middle], left[middle:]) if half]
        return any(killers) or self._account_for(run, left)

    def _ignores(self, run: _Run, batch: list[str]) -> bool:
        """Whether a run that judged nothing went as if these documents were not there."""
        if not run.problem:
            return run.opened is None or len(run.opened) in (0, len(batch))
        return self._harness.works and run.opened == set() and run.ending == self._run([]).ending

    def _require_life(self, run: _Run, batch: list[str]) -> None:
        """Stop early for a harness that dies whatever it is given."""
        harness = self._harness
        if harness.works or self._probed:
            return
        self._probed = True
        probes = batch[:: -(-len(batch) // _PROBES)]
        for file in probes:
            self._run([file])
            if harness.works:
                return
        if run.ending == self._run([]).ending:
            raise self._broken(run)
        if self._give_up and len(batch) > _PROBES and not harness.dumps_pairs:
            raise TriageError(
                f"{harness.library} judged no file, and died on each of the {len(probes)} that it "
                f"was given alone: {run.ending}. Mend that, and dump again."
            )

    def _blame(self, file: str, run: _Run) -> bool:
        """Record that the harness died on this document alone, unless that proves nothing."""
        if not run.finished and run.ending == self._run([]).ending:
            raise self._broken(run)
        for other in sorted(self._along_with([file])):
            if not (alone := self._run([other])).rulings and not self._ignores(alone, [other]):
                self._lethal.add(other)
                del self._runs[file,]
                self._settle([file])
                return True
        self._found[file] = Ruling(PIPELINE_ERROR, run.problem)
        return True

    def _account_for(self, run: _Run, left: list[str]) -> bool:
        """None of the documents that a run left kills the harness. Did it stop early even so?"""
        broke = not run.finished or bool(run.problem and not run.rulings)

        def was_missed(file: str) -> bool:
            if self._found[file] is _QUIET:
                return not self._harness.prints_verdicts and (broke or not run.may_have_read(file))
            return self._found[file] is not IGNORED

        if not any(map(was_missed, left)):
            return False
        if run.ends_in_error:
            return True
        if run.problem.startswith(TIMED_OUT):
            warn(f"the harness showed no progress ({run.ending}), and was run on fewer files")
            return True
        silent = [file for file in left if not was_missed(file) and run.may_have_read(file)]
        if len(silent) == 1 and not run.problem and self._harness.prints_verdicts:
            self._found[silent[0]] = Ruling(PIPELINE_ERROR, "the harness exited 0 at this file")
            return True
        raise self._stopped(run, left, "No one file does that. Mend the harness, and run again.")

    def _stopped(self, run: _Run, left: list[str], remedy: str) -> TriageError:
        return TriageError(
            f"{self._harness.library} stopped part-way ({run.ending}), with no verdict on "
            f"{counted(len(left), 'file')}: {some(left)}. {remedy}"
        )

    def _broken(self, run: _Run) -> TriageError:
        remedy = "It must print verdicts, or exit 0 when nothing differs."
        return TriageError(
            f"{self._harness.library} fails even on a corpus with no document: {run.ending}. "
            + (remedy if run.finished else "Mend that, and dump again.")
        )

    def _along_with(self, batch: Sequence[str]) -> set[str]:
        named = (self._named_after.get(os.path.splitext(file)[0], ()) for file in batch)
        return {file for files in named for file in files} - self._lethal

    def _run(self, batch: Sequence[str]) -> _Run:
        """The harness on a copy of these documents and of all that it may read beside them."""
        if (run := self._runs.get(tuple(batch))) is None:
            copy, dump = self._scratch / "corpus", Path(tempfile.mkdtemp(dir=self._scratch))
            _copy(self._corpus.folder, copy, {*batch, *self._beside, *self._along_with(batch)})
            run = self._runs[tuple(batch)] = self._run_in(copy, dump, batch)
            shutil.rmtree(copy, ignore_errors=True)
        return run

    def _run_in(self, copy: Path, dump: Path, batch: Sequence[str]) -> _Run:
        harness, library = self._harness, self._harness.library
        words = [
            word.replace("{corpus}", str(copy)).replace("{dump}", str(dump))
            for word in library.target()
        ]
        can_tell = "{corpus}" in library.text and _shows_reading(self._scratch)

        def opened() -> set[str] | None:
            return {file for file in batch if _was_read(copy / file)} if can_tell else None

        with closing(Hosts(words, library.folder, library.timeout, MAX_BYTES)) as hosts:
            output, problem, finished = hosts.run_once(
                len(batch), lambda: (opened(), dump.stat().st_mtime_ns)
            )
        problem = as_detail(problem.replace(f"{copy}/", "").replace(str(dump), "."))
        verdicts = self._verdicts(output or b"", finished, copy, dump)
        dumped = {self._names.file(flat): each for flat, each in dumped_in(dump).items()}

        # The first run is the only one that speaks for files that we did not take for documents.
        asked = set(batch)
        if not self._runs:
            unasked = [file for file in verdicts | dumped if self._names.may_be_judged(file)]
            asked.update(unasked)
            self._beside.difference_update(unasked)
        harness.prints_verdicts |= bool(verdicts)
        harness.dumps_pairs |= any(each.actual or not problem for each in dumped.values())
        harness.works |= bool(batch and not problem) or any(
            verdicts[file].status != SKIP for file in batch if file in verdicts
        )
        run = _Run({}, opened(), problem, finished)
        for file in filter(asked.__contains__, verdicts | dumped):
            if ruling := self._ruling(run, verdicts.get(file), dumped.get(file)):
                run.rulings[file] = ruling
        # It may have died in the middle of the last one, or because of it.
        if not finished and run.rulings and not run.ends_in_error:
            run.rulings.popitem()
        return run

    def _verdicts(
        self, output: bytes, finished: bool, copy: Path, dump: Path
    ) -> dict[str, Verdict]:
        if (dump / VERDICTS_FILE).is_file():
            output = read_bytes(dump / VERDICTS_FILE, "the verdicts")
        if not finished:  # the last line may be cut
            output = output[: output.rfind(b"\n") + 1]
        output = output.replace(os.fsencode(f"{copy}/"), b"").replace(os.fsencode(dump), b".")
        try:
            verdicts = parse_verdicts(output, self._corpus.documents)
        except UnicodeError:
            return {}
        return {self._names.file(each.file): each for each in verdicts.values()}

    def _ruling(self, run: _Run, verdict: Verdict | None, dumped: Dumped | None) -> Ruling | None:
        """What a run says of a document, unless it may have ended before it had said all."""
        pair = dumped and dumped.pair
        if verdict and (verdict.status != FAIL or (dumped and dumped.actual)):
            return Ruling(verdict.status, verdict.detail, pair)
        if verdict:
            return Ruling(PIPELINE_ERROR, verdict.detail, pair)
        if not dumped or not run.finished:
            return None
        if run.problem and (self._harness.prints_verdicts or not (dumped.actual or dumped.status)):
            return None
        return Ruling(entry_of("", dumped).status, "", pair)


class _Names:
    """The corpus's files, by the names that a harness may give them."""

    def __init__(self, corpus: Corpus) -> None:
        files = [*corpus.documents, *corpus.unchosen, *corpus.beside]
        self._by_key = {name_key(file): file for file in reversed(files)}
        self._not_chosen = set(files).difference(corpus.documents, corpus.unusual)
        self._by_short_name: dict[str, set[str]] = {}
        for file in [*corpus.documents, *corpus.unchosen]:
            for name in (file, os.path.basename(file)):
                for short in (name, os.path.splitext(name)[0]):
                    self._by_short_name.setdefault(name_key(short), set()).add(file)

    def file(self, name: str) -> str:
        """The file meant by a path that starts higher up, or by a name that only one file has."""
        parts = name_key(name).split("__")
        for start in range(len(parts)):
            if file := self._by_key.get("__".join(parts[start:])):
                return file
        only, *others = self._by_short_name.get(name_key(name)) or [as_text(name)]
        return name if others else only

    def may_be_judged(self, file: str) -> bool:
        return file not in self._not_chosen


def _copy(source: Path, target: Path, files: Iterable[str]) -> None:
    """Each copy counts as never read, so that its access time shows if it is."""
    target.mkdir(exist_ok=True)
    for file in files:
        if (source / file).is_file() and os.access(source / file, os.R_OK):
            (target / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / file, target / file)
            os.utime(target / file, ns=(0, (source / file).stat().st_mtime_ns))


def _was_read(path: Path) -> bool:
    with suppress(OSError):
        return path.stat().st_atime_ns > 0
    return True


def _shows_reading(folder: Path) -> bool:
    """Whether this file system keeps access times. Most do; one mounted `noatime` does not."""
    path = folder / "probe"
    path.write_bytes(b"?")
    os.utime(path, (0, 1))
    path.read_bytes()
    return _was_read(path)
