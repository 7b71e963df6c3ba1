"""Work on all cores, within the machine's memory, in processes that never outlive the run."""

import gc
import os
import signal
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from pipeline.machine import cores, spare_memory
from pipeline.terminal import progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_BATCH_BYTES = 400_000
_ITEM_BYTES = 2_000  # what an item costs whatever its size
_MEMORY_PER_BYTE = 15
_MALLOC = {1: 0, -1: 1 << 26, -3: 1 << 25}  # M_MXFAST, M_TRIM_THRESHOLD, M_MMAP_THRESHOLD


class _Batch(NamedTuple):
    items: list[Any]
    memory: int  # that its largest item may need


def spread(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    sizes: Sequence[int],
    label: str,
    jobs: int | None = None,
) -> Iterator[tuple[Item, Result | None]]:
    """Each item with its result, in no fixed order. `sizes` are in bytes of XML.

    The result is None for an item that does not fit in memory, even when it runs alone.
    """
    if sum(sizes) + len(sizes) * _ITEM_BYTES < _BATCH_BYTES:  # less work than starting a pool
        yield from ((item, _attempt(work, item)) for item in items)
        return
    batches = _batches(items, sizes)
    with progress(len(items), label, "pairs") as advance:
        while batches:
            lost: list[Item] = []
            yield from _until_a_death(work, batches, jobs or cores(), lost, advance)
            suspects = deque(_Batch([item], 0) for item in lost)
            while suspects:
                lost = []
                yield from _until_a_death(work, suspects, 1, lost, advance)
                yield from ((item, None) for item in lost)


def _batches(items: Sequence[Item], sizes: Sequence[int]) -> deque[_Batch]:
    """The largest come first, so that no core is left alone with one at the end."""
    batches: deque[_Batch] = deque()
    room = 0
    for position in sorted(range(len(items)), key=lambda position: -sizes[position]):
        if room <= 0:
            batches.append(_Batch([], sizes[position] * _MEMORY_PER_BYTE))
            room = _BATCH_BYTES
        batches[-1].items.append(items[position])
        room -= sizes[position] + _ITEM_BYTES
    return batches


def _until_a_death(
    work: Callable[[Item], Result],
    waiting: deque[_Batch],
    workers: int,
    lost: list[Item],
    advance: Callable[[int], object],
) -> Iterator[tuple[Item, Result | None]]:
    """Take batches from `waiting`. If a worker dies, the items that were under way go to `lost`."""
    import multiprocessing
    from concurrent.futures import FIRST_COMPLETED, Future, wait
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    workers, memory = min(workers, len(waiting)), spare_memory()
    running: dict[Future[list[Any]], _Batch] = {}

    def has_room(batch: _Batch) -> bool:
        needed = batch.memory + sum(each.memory for each in running.values())
        # A lone worker gets no queue, so that its death tells which batch killed it.
        return not running or (len(running) < 3 * workers - 2 and needed <= memory)

    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start_worker, (work,))
    try:
        while waiting or running:
            while waiting and has_room(waiting[0]):
                future = pool.submit(_run_batch, waiting[0].items)
                running[future] = waiting.popleft()
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield from zip(running[future].items, future.result(), strict=True)
                advance(len(running.pop(future).items))
    except BaseException as error:
        for worker in multiprocessing.active_children():
            worker.kill()
        if not isinstance(error, BrokenProcessPool):
            raise
        lost += [item for batch in running.values() for item in batch.items]
    finally:
        pool.shutdown(cancel_futures=True)


def _attempt(work: Callable[[Item], Result], item: Item) -> Result | None:
    try:
        return work(item)
    except MemoryError:
        return None


_work: Callable[[Any], Any]  # in a worker; inherited by the fork, so never pickled


def _run_batch(batch: list[Any]) -> list[Any]:
    results = [_attempt(_work, item) for item in batch]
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
