"""Everything that reaches the terminal goes through here, so no document's text acts on it."""

import io
import os
import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

import orjson

from pipeline.files import cannot_write

WIDTH = 100

_INVISIBLE = "\x7f-\x9f\u2028-\u202e\u2066-\u2069"
_CONTROL = re.compile(f"[\x00-\x1f{_INVISIBLE}\ud800-\udfff]")
_CONTROL_IN_JSON = re.compile(f"[{_INVISIBLE}]")


class Heading(str):
    """A line that is bold on a terminal."""


class Good(str):
    """A line that is green on a terminal."""


class Bad(str):
    """A line that is red on a terminal."""


class Aside(str):
    """A line that is dim on a terminal."""


_STYLES: dict[type, int] = {Heading: 1, Aside: 2, Bad: 31, Good: 32}


def printable(text: str) -> str:
    """Text with each control character spelled out."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1].replace("udc", "x"), text)


def columns(text: str) -> int:
    """How wide printable text is on a terminal."""
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in text)


def clip(text: str, width: int = WIDTH) -> str:
    """Printable text of at most this width, which ends in an ellipsis if it was cut."""
    text = printable(text)
    if columns(text) <= width:
        return text
    text = text[:width]
    while columns(text) >= width:
        text = text[:-1]
    return text + "…"


def pad(text: str, width: int) -> str:
    """Printable text of just this width."""
    text = clip(text, width)
    return text + " " * (width - columns(text))


def some(names: Sequence[str], width: int = WIDTH) -> str:
    """As many names as fit a line, and how many more there are."""
    shown = 1
    while shown < len(names) and sum(len(name) + 2 for name in names[: shown + 1]) < width - 16:
        shown += 1
    more = f" and {len(names) - shown} more" if len(names) > shown else ""
    return clip(", ".join(names[:shown]), width - len(more)) + more


def show(lines: Iterable[str]) -> None:
    """Print a result, on standard output."""
    _write(sys.stdout, _styled(sys.stdout, lines))


def answer(value: object, lines: Iterable[str], as_json: bool) -> None:
    """A command's result, as JSON or as its screen."""
    if not as_json:
        show(lines)
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    text = orjson.dumps(value, option=orjson.OPT_INDENT_2).decode()
    _write(sys.stdout, _CONTROL_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n")


def note(*lines: str) -> None:
    """Print what is not a result, on standard error."""
    _write(sys.stderr, _styled(sys.stderr, lines))


def warn(message: str) -> None:
    """Say what may be amiss, though the command goes on."""
    note(f"warning: {message}")


def _styled(stream: TextIO, lines: Iterable[str]) -> str:
    colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return "".join(
        f"\x1b[{_STYLES[type(line)]}m{printable(line)}\x1b[0m\n"
        if colour and type(line) in _STYLES
        else f"{printable(line)}\n"
        for line in lines
    )


def _write(stream: TextIO, text: str) -> None:
    encoding = stream.encoding or "utf-8"
    try:
        stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
        stream.flush()
    except OSError as error:
        # Whatever is still buffered would fail again when Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if not isinstance(error, BrokenPipeError):
            raise cannot_write(stream.name, error) from None


@contextmanager
def progress(total: int, label: str, unit: str) -> Iterator[Callable[[int], object]]:
    """A bar with the time left, on a terminal only. Yields the function that advances it."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # no thread of its own: worker processes are forked under it
    with tqdm(total=total, desc=label, unit=f" {unit}", leave=False, delay=0.2) as bar:
        yield bar.update
