"""Writing a dump, in a folder that holds nothing of anyone else's."""

import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pipeline.errors import TriageError
from pipeline.files import cannot_write, write
from pipeline.inputs.dump import UNFINISHED
from pipeline.inputs.manifest import MANIFEST, read_manifest
from pipeline.inputs.verdicts import VERDICTS_FILE

_OURS = re.compile(rf"{re.escape(MANIFEST)}|{re.escape(UNFINISHED)}|\.[0-9]+\.partial").fullmatch


class DumpFolder:
    """The manifest names a file before it is written, so a killed run still knows its own."""

    def __init__(self, path: Path, corpus: Path) -> None:
        self.path = path
        self._corpus = os.path.relpath(corpus.resolve(), path.resolve())
        self._begun = False
        self._old = self._own_files()

    def begin(self, names: Iterable[str]) -> None:
        """Mark the dump as unfinished, and remove the last run's files."""
        if self._begun:
            return
        self._begun = True
        self._old = self._own_files()
        write(self.path / UNFINISHED, b"")
        self._list([*self._old, *names, VERDICTS_FILE])
        self.remove(self._old)

    def put(self, name: str, data: bytes) -> None:
        with self._writing():
            (self.path / name).write_bytes(data)

    def move_in(self, source: Path) -> None:
        with self._writing():
            shutil.move(source, self.path / source.name)

    def remove(self, names: Iterable[str]) -> None:
        with self._writing():
            for name in names:
                path = self.path / name
                shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()

    def finish(self, verdicts: bytes | None) -> None:
        if verdicts is not None:
            write(self.path / VERDICTS_FILE, verdicts)
        planned = set(read_manifest(self.path).files)
        self._list(planned.intersection(os.listdir(self.path)))
        self.remove([UNFINISHED])

    def _list(self, names: Iterable[str]) -> None:
        manifest = {"corpus": self._corpus, "files": sorted(set(names))}
        write(self.path / MANIFEST, json.dumps(manifest, indent=1).encode() + b"\n")

    def _own_files(self) -> list[str]:
        with self._writing():
            names = os.listdir(self.path) if self.path.exists() else []
        files = {name for name in names if not _OURS(name)}
        if foreign := files.difference(read_manifest(self.path).files):
            raise TriageError(
                f"{self.path}: this folder holds files that `dump` did not write, such as "
                f"{min(foreign)}. Move them, or name another folder with --to."
            )
        return sorted(files)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise cannot_write(self.path, error) from None
