"""doit's own record of what has run. The cache validates itself, so losing the record costs little.

doit fails on a record that is ruined or cannot be saved. Here either is only a miss.
"""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from doit import Globals
from doit.dependency import JSONCodec

_VALUES = "_values_:"  # under which doit keeps what a task returned


class _Forgiving(JSONCodec):  # type: ignore[misc]
    def decode(self, data: str) -> object:
        with suppress(ValueError, AttributeError, RecursionError):
            record = json.loads(data)
            if all(isinstance(task.get(_VALUES, {}), dict) for task in record.values()):
                return record
        return {}


def record_config(build: Path, create: bool) -> dict[str, Any]:
    """The settings that keep the record in `build`, or nowhere if it cannot be kept there."""
    path = build / "doit-record.json"
    with suppress(OSError):
        if create:
            build.mkdir(exist_ok=True)
        if not path.read_bytes().isascii():  # doit would fail before it asked the codec
            path.unlink()
    if os.path.lexists(path):
        usable = path.is_file() and os.access(path, os.R_OK | os.W_OK)
    else:
        usable = build.is_dir() and os.access(build, os.W_OK)
    return {
        "backend": "json",
        "dep_file": str(path) if usable else os.devnull,
        "codec_cls": _Forgiving,
    }


def forgive_a_full_disk() -> None:
    """Let doit end quietly if it cannot save its record. To be called as the tasks are made."""
    save = Globals.dep_manager.close

    def close() -> None:
        with suppress(OSError):
            save()

    Globals.dep_manager.close = close
