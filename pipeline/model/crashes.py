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
)
_PATH = r"""(?:\b[A-Za-z]:)?[^\s'"`()\[\]<>,:=]*(?<!<)[/\\][^\s'"`()\[\]<>,:]+"""


def crash_id(status: str, message: str | None, file: str) -> str:
    """Only the first line counts: later ones tend to quote the document."""
    if not (line := _first_line(message or "", file)):
        return f"crash:{status}"
    return f"crash:{status}:{re.sub(f'{_PATH}|[0-9]+', '#', line)[:_ID_LENGTH]}"


def crash_signs(message: str, file: str) -> list[str]:
    """What tells two crashes of one id apart: how their paths end, and the innermost frame."""
    paths = re.findall(_PATH, _first_line(message, file))
    names = [re.sub(r".*[/\\]|[0-9]+", "", path) for path in paths]
    return names + re.findall(r"\n[ \t]+at (.*)", message)[:1]


def _first_line(message: str, file: str) -> str:
    """Less the file's name, addresses and digests."""
    line = "".join(message.strip().splitlines()[:1])[: 25 * _ID_LENGTH]
    # The file's own name is known to be a path, even with spaces in it or no folder before it.
    for spelling in (file, file.rpartition("/")[2]):
        if "." in spelling:
            line = re.sub(rf"(?<![\w.-]){re.escape(spelling)}(?!\w)", "/_", line)
    for pattern, mark in _VARYING:
        line = re.sub(pattern, mark, line)
    return line
