"""What `dump` notes in a dump of its own making."""

import json
from pathlib import Path
from typing import NamedTuple

from pipeline.inputs.dump import Listing
from pipeline.model.facts import Sameness

MANIFEST = ".written.json"  # there if `dump` wrote it


class Manifest(NamedTuple):
    files: list[str]
    sameness: Sameness | None  # under which `dump` gave the verdicts


def read_manifest(folder: Path) -> Manifest:
    try:
        written = json.loads((folder / MANIFEST).read_bytes())
        return Manifest(
            [*map(str, written["files"])], written["sameness"] and Sameness(**written["sameness"])
        )
    except (OSError, ValueError, KeyError, TypeError):
        return Manifest([], None)


def rejudged(listing: Listing) -> Listing:
    """The listing of a dump whose verdicts were given under another sameness."""
    entries = [
        each._replace(status=None, detail="") if each.pair else each for each in listing.entries
    ]
    warning = "[sameness] has changed since `dump` ran; run it again to judge the files that passed"
    return listing._replace(entries=entries, warnings=[*listing.warnings, warning])
