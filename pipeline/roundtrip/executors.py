"""Where round trips run: in threads here, or on a Dask cluster. Both are a Pool."""

import logging
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from pipeline.errors import TriageError
from pipeline.roundtrip import hosts as hosts_module
from pipeline.roundtrip.hosts import Hosts, Trip

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 30


class Pool(NamedTuple):
    executor: Executor
    round_trip: Callable[[str, str, bytes], Trip]  # to submit to the executor
    width: int  # how many run at once


@contextmanager
def local_pool(hosts: Hosts, jobs: int) -> Iterator[Pool]:
    executor = ThreadPoolExecutor(jobs)
    try:
        yield Pool(executor, hosts.round_trip, jobs)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)
        hosts.close()


@contextmanager
def cluster_pool(hosts: Hosts, address: str) -> Iterator[Pool]:
    try:
        import cloudpickle
        import distributed
    except ImportError:
        raise TriageError(
            "--scheduler needs Dask. Install the extra: pip install 'roundtrip-triage[cluster]'."
        ) from None
    dask: Any = distributed
    name = f"roundtrip-triage-{uuid.uuid4()}"

    # Local definitions travel by value, and so does Hosts: workers need not have this package.
    class Plugin(dask.WorkerPlugin):  # type: ignore[misc]
        def __init__(self) -> None:
            self.hosts = hosts

        def teardown(self, worker: object) -> None:
            self.hosts.close()

    def round_trip(file: str, extension: str, data: bytes) -> Any:
        return dask.get_worker().plugins[name].hosts.round_trip(file, extension, data)

    cloudpickle.register_pickle_by_value(hosts_module)
    logging.disable()  # Dask logs tracebacks for what it recovers from, or raises anyway
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise TriageError(
            f"{address}: cannot reach the scheduler: {error}. Start `dask scheduler`, "
            "and give its address."
        ) from None
    with client:
        try:
            client.wait_for_workers(1, _WORKER_SECONDS)
        except TimeoutError:
            raise TriageError(
                f"{address}: the scheduler has no worker. Start `dask worker {address}`."
            ) from None
        client.register_plugin(Plugin(), name)
        try:
            yield Pool(client.get_executor(pure=False), round_trip, sum(client.nthreads().values()))
        except (CancelledError, dask.KilledWorker, dask.comm.CommClosedError) as error:
            raise TriageError(
                f"{address}: the cluster failed: {type(error).__name__}. "
                "See to the scheduler and its workers, and run again."
            ) from None
        finally:
            if client.status == "running":
                with suppress(OSError):
                    client.unregister_worker_plugin(name)
