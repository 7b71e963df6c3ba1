"""Writing a dump, in a folder that holds nothing of anyone else's."""

import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pipeline.errors import TriageError
from pipeline.files import cannot_write, write
from pipeline.inputs.corpus import Corpus, read_document
from pipeline.inputs.dump import EXPECTED, SUFFIXES, UNFINISHED
from pipeline.inputs.manifest import MANIFEST, checksum_of, read_manifest
from pipeline.inputs.verdicts import VERDICTS_FILE, flatten, name_key

_OURS = re.compile(rf"{re.escape(MANIFEST)}|{re.escape(UNFINISHED)}|\.[0-9]+\.partial").fullmatch
_FINDERS = ".DS_Store"  # macOS leaves one in any folder that is looked at
_LONGEST_NAME = 255


def require_apart(corpus: Path, dump: Path) -> None:
    """Refuse a corpus, or a file of one, that writing this dump would remove."""
    real = Path(os.path.realpath(corpus))
    for folder in [real, *real.parents]:
        with suppress(OSError):
            if folder.samefile(dump):
                raise TriageError(
                    f"{corpus}: `dump` would write its dump, {dump}, over what it is to read. To "
                    "read a dump, use `classify`; otherwise name another folder with --to."
                )


class DumpFolder:
    """The manifest names a file before it is written, so a killed run still knows its own.

    All that stands in the way of a dump is found on construction, before the library runs. The
    last dump stays until `begin`.
    """

    def __init__(self, path: Path, corpus: Corpus) -> None:
        self.path = path
        self._corpus = os.path.relpath(corpus.folder.resolve(), path.resolve())
        self._originals = {file: corpus.folder / file for file in corpus.documents}
        self._begun = False
        for file in [*corpus.documents, *corpus.unchosen, *corpus.beside]:
            if os.path.islink(corpus.folder / file):
                require_apart(corpus.folder / file, path)
        _require_flat_names(corpus)
        self._own_files()

    def begin(self, files: Iterable[str]) -> None:
        """Mark a dump of these documents as unfinished, and remove the last one. Acts only once."""
        if self._begun:
            return
        self._begun = True
        old = self._own_files()
        write(self.path / UNFINISHED, b"")
        planned = [flatten(file) + suffix for file in files for suffix in SUFFIXES]
        self._list([*old, *planned, VERDICTS_FILE], {})
        self.remove(old)

    def put(self, file: str, suffix: str, data: bytes) -> str:
        """Write one side of a document, and give its path."""
        path = self.path / (flatten(file) + suffix)
        with self._writing():
            path.write_bytes(data)
        return str(path)

    def remove(self, names: Iterable[str]) -> None:
        """Remove files that `dump` wrote."""
        with self._writing():
            for name in names:
                path = self.path / name
                shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()

    def finish(self, verdicts: bytes) -> None:
        """Make the dump whole. The verdicts come last, so that no pair is newer than they are."""
        write(self.path / VERDICTS_FILE, verdicts)
        planned = set(read_manifest(self.path).files)
        written = planned.intersection(os.listdir(self.path))
        checksums = {
            file: checksum_of(document)
            for file, path in self._originals.items()
            if written.isdisjoint(flatten(file) + suffix for suffix in SUFFIXES)
            and isinstance(document := read_document(path), bytes)
        }
        self._list(written, checksums)
        self.remove([UNFINISHED])

    def _list(self, names: Iterable[str], checksums: dict[str, int]) -> None:
        manifest = {"corpus": self._corpus, "files": sorted(set(names)), "checksums": checksums}
        write(self.path / MANIFEST, json.dumps(manifest, indent=1).encode() + b"\n")

    def _own_files(self) -> list[str]:
        with self._writing():
            names = os.listdir(self.path) if self.path.exists() else []
        files = {name for name in names if not _OURS(name) and name != _FINDERS}
        foreign = files.difference(read_manifest(self.path).files)
        if not foreign:
            return sorted(files)
        if all(name.endswith((*SUFFIXES, VERDICTS_FILE)) for name in foreign):
            raise TriageError(
                f"{self.path}: this folder holds a dump that `dump` did not write, with "
                f"{min(foreign)}. If a harness left it there, remove the folder once; "
                "to keep it, name another with --to."
            )
        raise TriageError(
            f"{self.path}: this folder holds files that `dump` did not write, such as "
            f"{min(foreign)}. Move them, or name another folder with --to."
        )

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise cannot_write(self.path, error) from None


def _require_flat_names(corpus: Corpus) -> None:
    flat: dict[str, str] = {}
    for file in corpus.documents:
        if (other := flat.setdefault(name_key(file), file)) != file:
            raise TriageError(
                f"{corpus.folder}: {other} and {file} would both be dumped as {flatten(file)}. "
                "Rename or --exclude one."
            )
        if len(os.fsencode(flatten(file) + EXPECTED)) > _LONGEST_NAME:
            raise TriageError(
                f"{corpus.folder / file}: this path is too long for one file name in a dump. "
                "Shorten or --exclude it."
            )
        if file != file.rstrip() or not set(file).isdisjoint("\t\r\n"):
            raise TriageError(
                f"{corpus.folder / file}: verdicts cannot hold this name, for a tab, "
                "line end or last blank. Rename or --exclude it."
            )
