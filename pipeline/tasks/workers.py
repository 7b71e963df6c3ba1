"""Work on all cores, in processes that never outlive the run."""

import gc
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from pipeline.errors import TriageError
from pipeline.terminal import progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_BATCH_BYTES = 400_000
_ITEM_BYTES = 2_000  # what an item costs whatever its size
_MALLOC = {1: 0, -1: 1 << 27, -3: 1 << 25}  # M_MXFAST, M_TRIM_THRESHOLD, M_MMAP_THRESHOLD


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spread(
    work: Callable[[Item], Result], items: Sequence[Item], sizes: Sequence[int], label: str
) -> Iterator[tuple[Item, Result]]:
    """Each item with its result, in no fixed order. The largest start first."""
    batches: list[list[Item]] = []
    room = 0
    for position in sorted(range(len(items)), key=lambda position: -sizes[position]):
        if room <= 0:
            batches.append([])
            room = _BATCH_BYTES
        batches[-1].append(items[position])
        room -= sizes[position] + _ITEM_BYTES
    if sum(sizes) + len(sizes) * _ITEM_BYTES < _BATCH_BYTES:  # less work than starting a pool
        yield from ((item, work(item)) for item in items)
        return

    import multiprocessing
    from concurrent.futures import as_completed
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    context = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(min(cores(), len(batches)), context, _start_worker, (work,))
    try:
        with progress(len(items), label, "pairs") as advance:
            futures = {pool.submit(_run_batch, batch): batch for batch in batches}
            for future in as_completed(futures):
                batch = futures.pop(future)
                yield from zip(batch, future.result(), strict=True)
                advance(len(batch))
    except BaseException as error:
        for worker in multiprocessing.active_children():
            worker.kill()
        if isinstance(error, BrokenProcessPool):
            raise TriageError(
                "a worker process died, perhaps for lack of memory. The finished pairs are kept: "
                "free some memory and run the command again."
            ) from None
        raise
    finally:
        pool.shutdown(cancel_futures=True)


_work: Callable[[Any], Any]  # in a worker; inherited by the fork, so never pickled


def _run_batch(batch: list[Any]) -> list[Any]:
    results = [_work(item) for item in batch]
    gc.collect(0)  # what the batch left in cycles; nothing older is looked at
    return results


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    import multiprocessing
    import threading

    def end_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    _work = work
    _tune_malloc()
    gc.disable()
    gc.freeze()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _tune_malloc() -> None:
    """Each pair builds and frees two whole trees. Have glibc keep that memory, unfragmented."""
    import ctypes

    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        for parameter, value in _MALLOC.items():
            mallopt(parameter, value)
