"""Documents through a library, whatever its kind."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple

from pipeline.errors import TriageError
from pipeline.files import as_text
from pipeline.inputs.corpus import Corpus, extension_for, read_document
from pipeline.inputs.verdicts import FAIL, PIPELINE_ERROR, as_detail
from pipeline.machine import cores
from pipeline.model.facts import MAX_BYTES
from pipeline.roundtrip.choice import Library
from pipeline.roundtrip.cluster import Pool, cluster_pool
from pipeline.roundtrip.harness import IGNORED, Harness, Ruling, scratch_folder
from pipeline.roundtrip.hosts import Hosts, Trip

Documents = Iterable[
    tuple[str, bytes]
]  # each with a name of its own; for a harness, with no folder

_QUEUED = 4  # for each worker, so that none waits and no corpus is ever in memory
_HARNESS_WIDTH = 16


class Outcome(NamedTuple):
    """One round trip. With no actual document, the status says why."""

    file: str
    expected: bytes
    actual: bytes | None
    status: str | None = None  # a harness's verdict, or a pipeline error
    detail: str = ""


class Runner(NamedTuple):
    """A library that is ready to run."""

    run: Callable[[Documents], Iterator[Outcome]]  # in no fixed order
    width: int  # how many documents it is worth handing over at once


@contextmanager
def runner_for(library: Library, jobs: int | None, scheduler: str | None) -> Iterator[Runner]:
    """Whatever the library has started is ended when this is left."""
    if library.kind == "harness":
        with harness_for(library, scheduler) as harness:
            yield Runner(partial(_by_harness, harness), _HARNESS_WIDTH)
        return
    folder = None if scheduler else library.folder  # a worker runs it in its own
    hosts = Hosts(library.target(), folder, library.timeout, MAX_BYTES + 1)
    with (
        _starting(library),
        cluster_pool(hosts, scheduler) if scheduler else _threads(hosts, jobs or cores()) as pool,
    ):
        yield Runner(partial(_by_pool, pool), pool.width)


@contextmanager
def harness_for(library: Library, scheduler: str | None) -> Iterator[Harness]:
    """For a caller whose documents are a corpus already."""
    library.target()
    if scheduler:
        raise TriageError(f"{library}: a harness runs on this machine only. Leave out --scheduler.")
    with _starting(library):
        yield Harness(library)


def outcome_of(folder: Path, file: str, ruling: Ruling) -> Outcome:
    """The documents that a harness dumped. The original stands in for an expected one."""

    def read(path: Path | str) -> bytes | None:
        data = read_document(Path(path))
        return data if isinstance(data, bytes) else None

    expected, actual = map(read, ruling.pair) if ruling.pair else (None, None)
    if expected is None:
        expected = read(folder / file) or b""
    if ruling.status not in (FAIL, None):
        return Outcome(file, expected, None, ruling.status, ruling.detail)
    status = PIPELINE_ERROR if actual is None else ruling.status
    return Outcome(file, expected, actual, status, ruling.detail)


@contextmanager
def _starting(library: Library) -> Iterator[None]:
    try:
        yield
    except ChildProcessError as error:
        reason = as_detail(str(error)).partition("\n")[0].rstrip(".")
        raise TriageError(
            f"{library} cannot start: {reason}. Check its name, "
            "and that it is installed where it runs."
        ) from None


@contextmanager
def _threads(hosts: Hosts, jobs: int) -> Iterator[Pool]:
    executor = ThreadPoolExecutor(jobs)
    try:
        yield Pool(executor, hosts.round_trip, jobs)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)
        hosts.close()


def _by_pool(pool: Pool, documents: Documents) -> Iterator[Outcome]:
    running: dict[Future[Trip], tuple[str, bytes]] = {}
    done: SimpleQueue[Future[Trip]] = SimpleQueue()

    def outcome() -> Outcome:
        future = done.get()
        file, data = running.pop(future)
        output, problem, _ = future.result()
        if problem or output is None:
            detail = as_detail(problem or "no output was written")
            return Outcome(file, data, None, PIPELINE_ERROR, detail)
        return Outcome(file, data, output)

    for file, data in documents:
        future = pool.executor.submit(pool.round_trip, as_text(file), extension_for(file), data)
        running[future] = file, data
        future.add_done_callback(done.put)
        if len(running) >= _QUEUED * pool.width:
            yield outcome()
    while running:
        yield outcome()


def _by_harness(harness: Harness, documents: Documents) -> Iterator[Outcome]:
    """These documents were made for the harness, so one that it ignores is an error."""
    with scratch_folder() as folder:
        files = []
        for file, data in documents:
            (folder / file).write_bytes(data)
            files.append(file)
        if not files:
            return
        with harness.rulings(Corpus(folder, files), give_up=False) as rulings:
            for file in files:
                ruling = rulings[file]
                if ruling is IGNORED:
                    ruling = Ruling(PIPELINE_ERROR, ruling.detail)
                yield outcome_of(folder, file, ruling)
