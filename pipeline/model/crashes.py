"""The id of a pipeline error: its message, less all that varies from file to file or run to run.

Users store the hashes of these ids, so a message that had a steady id keeps it.
"""

import re

_ID_LENGTH = 80
_HEX = "[0-9a-fA-F]"
# What stands for each, in this order. An address reads as one of decimal digits alone would.
_VARYING = (
    (rf"\b0x{_HEX}{{7,}}\b", "#x#"),
    (rf"(?<=\w@)(?=[a-f]*[0-9]){_HEX}{{6,8}}\b(?![.-]\w)", "#"),  # as Java names an object
    (rf"\b{_HEX}{{8}}(?:-{_HEX}{{4}}){{3}}-{_HEX}{{12}}\b|\b{_HEX}{{12,}}\b", "#"),  # UUID, digest
    (r"""(?:\b[A-Za-z]:)?[^\s'"`()\[\]<>,:=]*(?<!<)[/\\][^\s'"`()\[\]<>,:]+|[0-9]+""", "#"),  # path
)


def crash_id(status: str, message: str | None, file: str) -> str:
    """Only the first line counts: later ones tend to quote the document."""
    lines = (message or "").strip().splitlines()
    if not lines:
        return f"crash:{status}"
    line = lines[0][: 25 * _ID_LENGTH]
    # The file's own name is known to be a path, even with spaces in it or no folder before it.
    for spelling in (file, file.rpartition("/")[2]):
        if "." in spelling:
            line = re.sub(rf"(?<![\w.-]){re.escape(spelling)}(?!\w)", "/_", line)
    for pattern, mark in _VARYING:
        line = re.sub(pattern, mark, line)
    return f"crash:{status}:{line[:_ID_LENGTH]}"
