"""Shrinking one document while it shows one cause.

The shrinker runs nothing. It yields candidates and is sent how each fared, so that the
candidates of many groups can share one batch.
"""

from collections.abc import Callable, Generator, Iterator
from enum import Enum
from hashlib import sha256
from itertools import islice

from pipeline.document import Element
from pipeline.regression.cuts import SUBTREE, TAIL, TEXT, Cut, Tree, apply, is_text, name_of

SMALL = 15  # elements: a fixture may grow to this size for the sake of bringing no new cause
_PATIENCE = 4  # parts kept for that sake alone
_MOST_CANDIDATES = 1000


class Fared(Enum):
    LOST = "the cause is gone, or there is a new crash"
    NOISY = "the cause is there, with a new one"
    CLEAN = "the cause is there, with no new one"


Shrinking = Generator[list[bytes], list[Fared], None]
Chunks = list[list[Cut]]


class Shrinker:
    def __init__(self, original: bytes, path: str | None) -> None:
        self.best = original  # invariant: the library has been seen to show the cause on this
        self.width = 1  # how many candidates to yield at once
        self._tree = Tree(original)
        self._spine = self._tree.spine(path)
        # The site keeps its text: an empty element is often lost for another reason.
        self._site = self._spine[-1] if path else None
        self._tried: dict[bytes, Fared] = {}
        self._patience = _PATIENCE
        self._judged = 0

    def shrink(self) -> Shrinking:
        """Each pass tries large cuts first, and halves those that fail down to single ones."""
        passes: list[Callable[[], Iterator[Chunks]]] = [
            self._beside_the_spine,
            self._subtrees,
            self._singly,
            self._attributes,
            self._texts,
        ]
        while True:
            fussy = self._patience > 0
            for each in passes:
                for chunks in each():
                    yield from self._cut(chunks)
            if not fussy or (self._patience > 0 and self._tree.size() <= SMALL):
                break
            self._patience = 0
        self._tree.indent()
        if self._tree.without([]) != self.best:
            yield from self._cut([[]])

    def _beside_the_spine(self) -> Iterator[Chunks]:
        """The example's own path is the likeliest to matter, and its namesakes the least."""
        namesakes, others = [], []
        for parent, kept in zip(self._spine, self._spine[1:], strict=False):
            cuts = [Cut(child, SUBTREE) for child in parent if child is not kept]
            namesakes += [cut for cut in cuts if name_of(cut.node) == name_of(kept)]
            others += [cut for cut in cuts if name_of(cut.node) != name_of(kept)]
        yield [chunk for chunk in (namesakes, others) if chunk]

    def _subtrees(self) -> Iterator[Chunks]:
        """Level by level, inside whatever has had to stay."""
        spine = set(self._spine)
        level = [
            self._spine[-1],
            *[
                child
                for node in self._spine
                for child in node
                if child not in spine and node is not self._spine[-1]
            ],
        ]
        while level := [node for node in level if len(node)]:
            yield [[Cut(child, SUBTREE) for node in level for child in node]]
            level = [child for node in level for child in node]

    def _singly(self) -> Iterator[Chunks]:
        """What was needed only by something that has since gone. The spine goes if it was wrong."""
        root, site = self._tree.root, self._spine[-1]
        alone = sum(node.tag == site.tag for node in root.iter()) == 1
        nodes = [node for node in root.iterdescendants() if not (alone and node in self._spine)]
        yield [[Cut(node, SUBTREE)] for node in nodes]
        self._spine = [node for node in self._spine if self._is_there(node)]

    def _attributes(self) -> Iterator[Chunks]:
        cuts = [
            Cut(node, str(name)) for node in self._tree.root.iter("{*}*") for name in node.attrib
        ]
        yield [cuts] if cuts else []

    def _texts(self) -> Iterator[Chunks]:
        nodes = list(self._tree.root.iter("{*}*"))
        cuts = [Cut(node, TEXT) for node in nodes if is_text(node.text) and node is not self._site]
        cuts += [Cut(node, TAIL) for node in nodes if is_text(node.tail)]
        yield [cuts] if cuts else []

    def _is_there(self, node: Element) -> bool:
        return node is self._tree.root or self._tree.root in node.iterancestors()

    def _cut(self, chunks: Chunks) -> Shrinking:
        """Chunks are judged one by one, so the result is the same at any width."""
        while chunks and self._judged < _MOST_CANDIDATES:
            chunk, *chunks = chunks
            if not self._applies(chunk):
                continue
            candidate = self._tree.without(chunk)
            if _key(candidate) not in self._tried:
                # What comes next if this one fails.
                ahead = filter(self._applies, _halves(chunk) + chunks)
                batch = [candidate, *map(self._tree.without, islice(ahead, self.width - 1))]
                new = {_key(each): each for each in batch if _key(each) not in self._tried}
                self._tried.update(zip(new, (yield list(new.values())), strict=True))
            self._judged += 1
            fared = self._tried[_key(candidate)]
            if fared is Fared.CLEAN or (fared is Fared.NOISY and self._patience <= 0):
                self.best = candidate
                apply(chunk)
            else:
                chunks = _halves(chunk) + chunks
                self._patience -= fared is Fared.NOISY and len(chunk) == 1

    def _applies(self, chunk: list[Cut]) -> bool:
        return not chunk or self._is_there(chunk[0].node)


def _key(candidate: bytes) -> bytes:
    return sha256(candidate).digest()


def _halves(chunk: list[Cut]) -> Chunks:
    """Parts of one name stay together for as long as there are several names."""
    if len(chunk) < 2:
        return []
    by_name: dict[tuple[str, str], list[Cut]] = {}
    for cut in chunk:
        by_name.setdefault((name_of(cut.node), cut.part), []).append(cut)
    groups = list(by_name.values()) if len(by_name) > 1 else [[cut] for cut in chunk]
    middle = len(groups) // 2
    return [[cut for group in half for cut in group] for half in (groups[middle:], groups[:middle])]
