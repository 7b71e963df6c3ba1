"""What `explain` and `audit` measure in a dump, as plain values."""

from collections import Counter
from typing import NamedTuple


class Subject(NamedTuple):
    """Something that a site may have, such as an attribute of a sibling."""

    kind: str  # own, sibling, ancestor, count, number, namesakes, previous, next, repeat, anywhere
    path: str


class Block(NamedTuple):
    """Some sites of one file. A set of them is a bit mask."""

    size: int
    hits: int
    facts: dict[Subject, dict[str | None, int]]  # by value; None stands for being there at all


class Surveyed(NamedTuple):
    blocks: list[Block]
    changes: Counter[tuple[str | None, str | None]]  # values, from and to


class Census(NamedTuple):
    """By an element's name, an `attribute_name` or a `member_name`."""

    kept: Counter[str]
    lost: Counter[str]


def attribute_name(element: str, attribute: str) -> str:
    return f"{element}@{attribute}"


def member_name(element: str, member: str) -> str:
    return f"{element}={member}"
