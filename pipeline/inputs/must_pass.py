"""A text file of the paths that must pass, which `compare` takes in place of an old report."""

import re
from pathlib import Path

from pipeline.errors import TriageError
from pipeline.files import as_text, decode, read_bytes
from pipeline.inputs.corpus import is_document

_COMMENT = re.compile(r"(^|\s)#.*")


def read_must_pass(path: Path) -> list[str] | None:
    """The paths, one a line among `#` comments and blank lines. None if the file is a report."""
    try:
        text = decode(read_bytes(path, "the old report or list"), "surrogateescape")
    except UnicodeError as error:
        raise TriageError(f"{path}: this is not text ({error}). Save it as UTF-8.") from None
    if not text.strip():
        raise TriageError(
            f"{path}: this file is empty, so it would guard nothing. Name a saved report, "
            "or start a list with a # comment."
        )
    if text.lstrip()[0] in "{[" or path.suffix == ".json":
        return None
    lines = [line.strip().replace("\\", "/") for line in re.split("[\r\n]", text)]
    return [as_text(each.removeprefix("./")) for each in map(_path_in, lines) if each]


def _path_in(line: str) -> str:
    """A `#` starts a comment, unless it stands inside a name, as in `Etude #2.xml`."""
    path = _COMMENT.sub("", line).strip()
    is_one_name = line.startswith("./") or (is_document(line) and "# " not in line)
    return line if path and is_one_name and not is_document(path) else path


def as_line(file: str) -> str:
    """A path as a line of such a list."""
    return f"./{file}" if _COMMENT.search(file) or file[0] in "{[" else file
