"""An example of a cause on the terminal, with its two sides next to each other."""

import textwrap
from collections.abc import Iterator
from itertools import zip_longest

from pipeline.model.facts import Example
from pipeline.terminal import Aside, clip, pad, printable

_HALF = 46


def example_lines(example: Example) -> Iterator[str]:
    """Where it is, and both fragments."""
    if example["path"] is None:  # not a difference, but the reason that none could be found
        if reason := example["expected"] or example["actual"]:
            yield f"  {'expected: ' if example['expected'] else ''}{reason}"
        return
    yield Aside(clip(f"  at {example['path']}"))
    titles = _title("expected", example["expected_line"]), _title("actual", example["actual_line"])
    yield Aside(f"  {pad(titles[0], _HALF)} | {titles[1]}")
    for left, right in zip_longest(
        _wrapped(example["expected"]), _wrapped(example["actual"]), fillvalue=""
    ):
        yield f"  {left:<{_HALF}} | {right}".rstrip()


def _title(side: str, line: int | None) -> str:
    return f"{side}, line {line}" if line else side


def _wrapped(fragment: str | None) -> list[str]:
    """Lines that break between tags where they can."""
    if not fragment:
        return ["(absent)"]
    text = printable(fragment).replace("\xa0", "\\xa0")
    lines = [""]
    for piece in text.replace("><", ">\n<").split("\n"):
        if lines[-1] and len(lines[-1]) + len(piece) > _HALF:
            lines.append("")
        lines[-1:] = textwrap.wrap(
            lines[-1] + piece, _HALF, drop_whitespace=False, break_on_hyphens=False
        )
    return lines
