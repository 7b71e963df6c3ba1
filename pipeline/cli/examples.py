"""An example of a cause on the terminal, with its two sides next to each other."""

import re
import textwrap
from collections.abc import Iterator
from itertools import zip_longest

from pipeline.model.facts import Example
from pipeline.terminal import Aside, clip, columns, pad, printable

_HALF = 46
_UNSEEN = re.compile("[\xa0\xad\u2000-\u200f\u202f\u205f\u2060\u3000\ufeff]")  # or like a space


def example_lines(example: Example) -> Iterator[str]:
    """Where it is, and both fragments."""
    member = f" in {example['member']}" if "member" in example else ""
    if example["path"] is None and not (member and example["expected"] and example["actual"]):
        # Not a difference within a document: a whole member, or why none could be compared.
        yield from [Aside(clip(f" {member}"))] if member else []
        reason = f"expected: {example['expected']}" if example["expected"] else example["actual"]
        yield from (f"  {line}" for line in (reason or "").splitlines())
        return
    at = f" at {example['path']}" if example["path"] else ""
    yield Aside(clip(f" {member}{at}"))
    if example["to"]:
        yield Aside(clip(f"  now {example['to']}"))
    titles = _title("expected", example["expected_line"]), _title("actual", example["actual_line"])
    yield Aside(f"  {pad(titles[0], _HALF)} | {titles[1]}")
    for left, right in zip_longest(
        _wrapped(example["expected"]), _wrapped(example["actual"]), fillvalue=""
    ):
        yield f"  {left}{' ' * (_HALF - columns(left))} | {right}".rstrip()


def _title(side: str, line: int | None) -> str:
    return f"{side}, line {line}" if line else side


def _wrapped(fragment: str | None) -> list[str]:
    """Lines that break between tags where they can."""
    if not fragment:
        return ["(absent)"]
    text = _UNSEEN.sub(lambda match: ascii(match[0])[1:-1], printable(fragment))
    lines = [""]
    for piece in text.replace("><", ">\n<").split("\n"):
        if lines[-1] and len(lines[-1]) + len(piece) > _HALF:
            lines.append("")
        lines[-1:] = textwrap.wrap(
            lines[-1] + piece, _HALF, drop_whitespace=False, break_on_hyphens=False
        )
    return lines
