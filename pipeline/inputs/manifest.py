"""What `dump` notes in a dump of its own making, and the way from a dump back to its corpus."""

import json
import os
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

MANIFEST = ".written.json"  # there if `dump` wrote it
FAILED_DUMP = "dump-failed"  # in build/, from the start of a `dump` until it succeeds


class Manifest(NamedTuple):
    """A dump's own account of itself."""

    files: list[str]  # that `dump` wrote there, and may remove
    corpus: str | None = None  # from the dump, so that a project can be moved or committed
    checksums: Mapping[str, int] = {}  # of the documents that it did not keep

    def has_changed(self, file: str, document: bytes) -> bool:
        """Whether this is known not to be what the library was given."""
        return file in self.checksums and self.checksums[file] != checksum_of(document)


def checksum_of(document: bytes) -> int:
    """As a manifest holds it."""
    return zlib.crc32(document)


def read_manifest(folder: Path) -> Manifest:
    """One that is absent or damaged claims nothing."""
    try:
        written = json.loads((folder / MANIFEST).read_bytes())
        files, corpus = [*map(str, written["files"])], written.get("corpus")
        checksums = dict(written.get("checksums", {}))
        return Manifest(files, corpus if isinstance(corpus, str) else None, checksums)
    except (OSError, ValueError, KeyError, TypeError):
        return Manifest([])


def find_originals(dump: Path, data: Path, files: Iterable[str]) -> dict[str, Path]:
    """Where the corpus has these files, for `corpus.read_document`. Empty if it is not at hand.

    The corpus is the one that `dump` recorded, or else the data folder.
    """
    inside = [file for file in files if not file.startswith("/") and ".." not in file.split("/")]
    recorded = read_manifest(dump).corpus
    for corpus in ([dump / recorded] if recorded else []) + [data]:
        if found := {file: corpus / file for file in inside if os.path.isfile(corpus / file)}:
            return found
    return {}
