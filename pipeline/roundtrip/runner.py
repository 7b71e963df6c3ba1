"""Documents through a library, whatever its kind."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from queue import SimpleQueue
from typing import NamedTuple

from pipeline.errors import TriageError
from pipeline.files import as_text
from pipeline.inputs.corpus import extension_for
from pipeline.inputs.dump import ACTUAL, EXPECTED
from pipeline.inputs.verdicts import PIPELINE_ERROR, name_key, parse_verdicts
from pipeline.model.facts import MAX_BYTES
from pipeline.roundtrip.choice import Library
from pipeline.roundtrip.executors import Pool, cluster_pool, local_pool
from pipeline.roundtrip.harness import cannot_start, run_harness, scratch_folders
from pipeline.roundtrip.hosts import Hosts, Trip
from pipeline.tasks.workers import cores

Documents = Iterable[tuple[str, bytes]]  # each with a name of its own

_QUEUED = 4  # for each worker, so that none waits and no corpus is ever in memory
_HARNESS_WIDTH = 16


class Outcome(NamedTuple):
    file: str
    expected: bytes
    actual: bytes | None
    status: str | None = None  # a harness's verdict, or a pipeline error
    detail: str = ""


class Runner(NamedTuple):
    run: Callable[[Documents], Iterator[Outcome]]  # in no fixed order
    width: int  # how many documents it is worth handing over at once


@contextmanager
def runner_for(library: Library, jobs: int | None, scheduler: str | None) -> Iterator[Runner]:
    target = library.target()
    if library.kind == "harness":
        refuse_cluster(library, scheduler)
        yield Runner(partial(_by_harness, library), _HARNESS_WIDTH)
        return
    folder = None if scheduler else library.folder  # a worker runs it in its own
    hosts = Hosts(target, folder, library.timeout, MAX_BYTES + 1)
    try:
        with (
            cluster_pool(hosts, scheduler)
            if scheduler
            else local_pool(hosts, jobs or cores()) as pool
        ):
            yield Runner(partial(_by_pool, pool), pool.width)
    except ChildProcessError as error:
        raise cannot_start(library, error) from None


def refuse_cluster(library: Library, scheduler: str | None) -> None:
    if scheduler:
        raise TriageError(f"{library}: a harness runs on this machine only. Leave out --scheduler.")


def _by_pool(pool: Pool, documents: Documents) -> Iterator[Outcome]:
    running: dict[Future[Trip], tuple[str, bytes]] = {}
    done: SimpleQueue[Future[Trip]] = SimpleQueue()

    def outcome() -> Outcome:
        future = done.get()
        file, data = running.pop(future)
        output, problem, _ = future.result()
        if problem or output is None:
            return Outcome(file, data, None, PIPELINE_ERROR, problem or "no output was written")
        return Outcome(file, data, output)

    for file, data in documents:
        future = pool.executor.submit(pool.round_trip, as_text(file), extension_for(file), data)
        running[future] = file, data
        future.add_done_callback(done.put)
        if len(running) >= _QUEUED * pool.width:
            yield outcome()
    while running:
        yield outcome()


def _by_harness(library: Library, documents: Documents) -> Iterator[Outcome]:
    """The names have no folder. If the harness dies, the batch is halved to find what kills it."""
    batch = list(documents)
    with scratch_folders() as scratch:
        for file, data in batch:
            (scratch.corpus / file).write_bytes(data)
        output, problem, finished = run_harness(library, scratch, len(batch))
        verdicts = parse_verdicts(output)
        unjudged = []
        for file, data in batch:
            expected, actual = (
                path.read_bytes() if (path := scratch.dump / (file + suffix)).is_file() else None
                for suffix in (EXPECTED, ACTUAL)
            )
            if verdict := verdicts.get(name_key(file)):
                failed = verdict.status == "FAIL"
                status = PIPELINE_ERROR if failed and actual is None else verdict.status
                yield Outcome(
                    file, expected or data, actual if failed else None, status, verdict.detail
                )
            elif finished and expected is not None:
                yield Outcome(file, expected, actual, PIPELINE_ERROR if actual is None else None)
            elif problem and len(batch) > 1:
                unjudged.append((file, data))
            else:
                yield Outcome(
                    file, data, None, PIPELINE_ERROR, problem or "the harness gave no verdict"
                )
    half = (len(unjudged) + 1) // 2
    for part in filter(None, (unjudged[:half], unjudged[half:])):
        yield from _by_harness(library, part)
