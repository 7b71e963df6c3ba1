"""One run of a project's own harness, on a corpus and into a dump that are both ours."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import TriageError
from pipeline.files import cannot_write
from pipeline.model.facts import MAX_BYTES
from pipeline.roundtrip.choice import Library
from pipeline.roundtrip.hosts import Hosts


class Scratch(NamedTuple):
    corpus: Path
    dump: Path


@contextmanager
def scratch_folders() -> Iterator[Scratch]:
    try:
        with tempfile.TemporaryDirectory(prefix="roundtrip-") as folder:
            scratch = Scratch(Path(folder, "corpus"), Path(folder, "dump"))
            for path in scratch:
                path.mkdir()
            yield scratch
    except OSError as error:
        raise cannot_write(error.filename or tempfile.gettempdir(), error) from None


def run_harness(library: Library, scratch: Scratch, files: int) -> tuple[bytes, str, bool]:
    """Its output, with paths from the corpus; what went wrong; and whether it ran to its end."""
    words = [
        word.replace("{corpus}", str(scratch.corpus)).replace("{dump}", str(scratch.dump))
        for word in library.target()
    ]
    with closing(Hosts(words, library.folder, library.timeout * files, MAX_BYTES)) as hosts:
        try:
            output, problem, finished = hosts.round_trip("", "", b"")
        except ChildProcessError as error:
            raise cannot_start(library, error) from None
    return (output or b"").replace(os.fsencode(f"{scratch.corpus}/"), b""), problem, finished


def cannot_start(library: Library, error: ChildProcessError) -> TriageError:
    return TriageError(
        f"{library} cannot start: {str(error).rstrip('.')}. Check its name, "
        "and that it is installed where it runs."
    )
