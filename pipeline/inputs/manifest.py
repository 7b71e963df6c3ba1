"""What `dump` notes in a dump of its own making."""

import json
from pathlib import Path
from typing import NamedTuple

MANIFEST = ".written.json"  # there if `dump` wrote it


class Manifest(NamedTuple):
    files: list[str]


def read_manifest(folder: Path) -> Manifest:
    try:
        written = json.loads((folder / MANIFEST).read_bytes())
        return Manifest([*map(str, written["files"])])
    except (OSError, ValueError, KeyError, TypeError):
        return Manifest([])
