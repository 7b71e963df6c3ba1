"""Finding the sidecars, which list what each original holds."""

import os
from pathlib import Path

from pipeline.inputs.verdicts import name_key

INDEX_FILE = "api.features.xml"
SIDECAR_SUFFIX = ".features.xml"


def sidecar_stems(data: Path) -> dict[str, str]:
    """The corpus paths that have a sidecar, less their extension, by their name key."""
    stems = {}
    for folder, folders, names in os.walk(data):
        folders.sort()
        prefix = os.path.join(folder, "")[len(os.path.join(data, "")) :]
        for name in names:
            if name.endswith(SIDECAR_SUFFIX) and prefix + name != INDEX_FILE:
                stem = prefix + name.removesuffix(SIDECAR_SUFFIX)
                stems[name_key(stem)] = stem
    return stems


def read_sidecars(data: Path, stems: dict[str, str], files: list[str]) -> list[bytes | None]:
    """Each file's sidecar, or None where it is missing or unreadable."""
    found: list[bytes | None] = []
    for file in files:
        stem = os.path.splitext(file)[0]
        try:
            with open(
                f"{data}/{stems.get(name_key(stem), stem)}{SIDECAR_SUFFIX}", "rb", buffering=0
            ) as stream:
                found.append(stream.read())
        except (OSError, ValueError):
            found.append(None)
    return found
