"""Adding accept rules to a rules file, keeping every byte that is in it."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pipeline.errors import TriageError
from pipeline.inputs.rules import parse_rules

_WIDTH = 100
_INLINE_LIST = re.compile(r"""accept["']?[ \t]*=[ \t]*\[""")

_Tables = Sequence[Mapping[str, Any]]


def as_toml(tables: _Tables) -> list[str]:
    """The lines of some accept rules, with a blank one before each."""
    lines = []
    for table in tables:
        lines += ["", "[[accept]]"]
        for key, value in table.items():
            line = f"{key} = {_value(value)}"
            if len(line) > _WIDTH and isinstance(value, list):
                lines += [f"{key} = [", *[f"    {_value(each)}," for each in value], "]"]
            else:
                lines.append(line)
    return lines


def with_accepted(path: Path, data: bytes, tables: _Tables) -> bytes:
    """The bytes of a rules file with more rules, in its own encoding and line ends."""
    before = parse_rules(path, data).written
    # With its byte order spelled out, an encoding reads and writes the mark as a character.
    encoding = json.detect_encoding(data).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        encoding += "-le" if data[0] == 0xFF else "-be"
    known = before.get("accept", [])
    for text in _attempts(data.decode(encoding), tables):
        with suppress(tomllib.TOMLDecodeError):
            after = tomllib.loads(text.removeprefix("\ufeff"))
            if after in (
                {**before, "accept": each} for each in ([*known, *tables], [*tables, *known])
            ):
                return text.encode(encoding)
    raise TriageError(f"{path}: no rule can be added to this file. Add those of --dry-run by hand.")


def _attempts(text: str, tables: _Tables) -> Iterator[str]:
    newline = "\r\n" if "\r\n" in text else "\n"
    lines = as_toml(tables)
    if not text.strip("\ufeff"):
        del lines[0]
    elif not text.endswith("\n"):
        lines.insert(0, "")
    yield text + newline.join([*lines, ""])
    # TOML lets no [[accept]] follow `accept = [...]`, so there the rules go inside the list.
    fields = [[f"{key} = {_value(value)}" for key, value in table.items()] for table in tables]
    inline = "".join(f"{newline}    {{ {', '.join(own)} }}," for own in fields)
    for start in _INLINE_LIST.finditer(text):
        yield text[: start.end()] + inline + text[start.end() :]


def _value(value: object) -> str:
    """JSON is TOML, once what cannot be seen is escaped too."""
    return "".join(
        each if each.isprintable() else f"\\U{ord(each):08X}"
        for each in json.dumps(value, ensure_ascii=False)
    )
