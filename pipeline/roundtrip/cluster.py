"""Round trips on a Dask cluster, whose workers need Dask and the library, but not this package."""

import logging
import sys
import uuid
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from pipeline.errors import TriageError
from pipeline.roundtrip import hosts as hosts_module
from pipeline.roundtrip.hosts import Hosts, Trip

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 30


class Pool(NamedTuple):
    """Where round trips run: on a cluster, or in threads here."""

    executor: Executor
    round_trip: Callable[[str, str, bytes], Trip]  # to submit to the executor
    width: int  # how many run at once


@contextmanager
def cluster_pool(hosts: Hosts, address: str) -> Iterator[Pool]:
    """Each worker gets a copy of `hosts`, and ends it when the pool is left."""
    try:
        import cloudpickle
        import distributed
    except ImportError:
        raise TriageError(
            "--scheduler needs Dask. Install the extra: pip install 'roundtrip-triage[cluster]'."
        ) from None
    dask: Any = distributed
    name = f"roundtrip-triage-{uuid.uuid4()}"

    # Local definitions travel by value, and so does Hosts.
    class Plugin(dask.WorkerPlugin):  # type: ignore[misc]
        def __init__(self) -> None:
            self.hosts = hosts

        def teardown(self, worker: object) -> None:
            self.hosts.close()

    def round_trip(file: str, extension: str, data: bytes) -> Any:
        return dask.get_worker().plugins[name].hosts.round_trip(file, extension, data)

    cloudpickle.register_pickle_by_value(hosts_module)
    logging.disable()  # Dask logs tracebacks for what it recovers from, or raises anyway
    warnings.simplefilter("ignore", dask.versions.VersionMismatchWarning)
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
        _require_one_python(client, address)
        try:
            client.register_plugin(Plugin(), name)
            yield Pool(client.get_executor(pure=False), round_trip, sum(client.nthreads().values()))
        except (TriageError, ChildProcessError):
            raise
        except (Exception, CancelledError) as error:  # a worker's own may be of any kind
            with suppress(OSError):
                _require_one_python(client, address)  # of a worker that has joined since
            raise TriageError(
                f"{address}: the cluster failed: {type(error).__name__}: {str(error)[:200]}. "
                "See to the scheduler and its workers, and run again."
            ) from None
        finally:
            if client.status == "running":
                with suppress(Exception):
                    client.unregister_worker_plugin(name)


def _require_one_python(client: Any, address: str) -> None:
    """Code that travels by value is bytecode, which only its own version of Python can run."""
    if client.status != "running":
        return
    versions = client.get_versions()
    ours = "{}.{}".format(*sys.version_info)
    machines = [("a worker", each) for each in versions["workers"].values()]
    for role, each in [*machines, ("the scheduler", versions["scheduler"])]:
        theirs = ".".join(each["host"]["python"].split(".")[:2])
        if theirs != ours:
            raise TriageError(
                f"{address}: {role} runs Python {theirs}, and this tool Python {ours}. "
                "Use one version for both."
            )
