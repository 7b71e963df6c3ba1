"""Joining sequences without copying the long ones.

What is found deep in a document belongs to every element above it. Copied at each level, it
would cost its length times the depth.
"""

from collections.abc import Iterator
from itertools import chain
from typing import Generic, TypeVar

Item = TypeVar("Item")

LONG = 500


class Rope(Generic[Item]):
    __slots__ = ("_length", "_parts")

    def __init__(self, parts: "list[Strand[Item]]") -> None:
        self._parts = parts
        self._length = sum(map(len, parts))

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Item]:
        return chain.from_iterable(self._tuples())

    def _tuples(self) -> Iterator[tuple[Item, ...]]:
        pending = self._parts[::-1]
        while pending:
            part = pending.pop()
            if isinstance(part, Rope):
                pending += part._parts[::-1]
            else:
                yield part


Strand = tuple[Item, ...] | Rope[Item]
