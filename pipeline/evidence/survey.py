"""What is true of each site: its own value, attributes and children, its siblings and ancestors.

Sites come in blocks, and a set of a block's sites is a bit mask. Equal markup is looked at once,
with the mask of all the sites that share it.
"""

import re
from collections import Counter, defaultdict

from pipeline.align.alignment import Alignment, SideError
from pipeline.align.markup import Folds, attributes
from pipeline.align.namespaces import shown
from pipeline.align.values import is_blank, plain
from pipeline.evidence.sites import Family, Site, SiteFinder
from pipeline.evidence.values import Block, Subject, Surveyed
from pipeline.model.causes import Place
from pipeline.model.facts import Sameness

_BLOCK = 2048
_DEPTH = 3  # of the descendants that are looked at
_VALUE_DEPTH = 2  # of those whose attributes' values are
_ANCESTORS = 12
_NAMES = re.compile("<([^/ >]+)")


def survey(place: Place, sameness: Sameness, expected: bytes, actual: bytes | None) -> Surveyed:
    """`actual` is None where the report shows that every site survived."""
    try:
        alignment = Alignment(expected, actual, sameness)
    except SideError:
        return Surveyed([], Counter())
    folds = alignment.differ.folds
    finder = SiteFinder(place, alignment)
    starts = range(0, len(finder.sites), _BLOCK)
    return Surveyed(
        [_Describer(folds).block(finder.sites[n : n + _BLOCK]) for n in starts], finder.changes
    )


def survey_whole(hit: bool, sameness: Sameness, expected: bytes) -> Surveyed:
    """For a cause that strikes a whole document, that is the one site."""
    try:
        alignment = Alignment(expected, None, sameness)
    except SideError:
        return Surveyed([], Counter())
    names = set(
        _NAMES.findall(
            alignment.differ.folds.opening(alignment.expected.markup, 10 * len(expected))
        )
    )
    return Surveyed(
        [Block(1, int(hit), {Subject("anywhere", shown(name)): {None: 1} for name in names})],
        Counter(),
    )


class _Describer:
    def __init__(self, folds: Folds) -> None:
        self._folds = folds
        self._facts: dict[tuple[str, str], dict[str | None, int]] = defaultdict(
            lambda: defaultdict(int)
        )

    def block(self, sites: list[Site]) -> Block:
        facts = self._facts
        own: dict[tuple[str, str], int] = defaultdict(int)
        families: dict[Family, int] = defaultdict(int)
        places: dict[tuple[int, bool, str, str], int] = defaultdict(int)
        hits = 0
        for index, (family, position, number, repeat, hit) in enumerate(sites):
            bit = 1 << index
            names = family.names
            own["", family.children[position]] |= bit
            families[family] |= bit
            following = names[position + 1] if position + 1 < len(names) else ""
            places[number, repeat, names[position - 1] if position else "", following] |= bit
            if hit:
                hits |= bit
        for (number, repeat, previous, following), mask in places.items():
            facts["number", ""][str(number)] |= mask
            facts["previous", previous][None] |= mask
            facts["next", following][None] |= mask
            if repeat:
                facts["repeat", ""][None] |= mask
        self._describe("own", own, _DEPTH)
        self._surroundings(families, sites[0].family.names[sites[0].position])
        return Block(
            len(sites),
            hits,
            {Subject(kind, shown(path)): dict(values) for (kind, path), values in facts.items()},
        )

    def _describe(self, kind: str, level: dict[tuple[str, str], int], deepest: int) -> None:
        """Elements by (path, markup), and all that they hold."""
        facts, content = self._facts, self._folds.content
        for depth in range(deepest + 1):
            start_tags: dict[tuple[str, str], int] = defaultdict(int)
            rests: dict[tuple[str, str], int] = defaultdict(int)
            for (path, element), mask in level.items():
                start_tag, _, rest = element.partition(">")
                start_tags[path, start_tag] |= mask
                rests[path, rest] |= mask
            self._attributes(kind, start_tags, depth <= _VALUE_DEPTH)
            level = defaultdict(int)
            shapes: dict[tuple[str, tuple[str, ...]], int] = defaultdict(int)
            for (path, rest), mask in rests.items():
                texts, children, names = content(rest)
                text = "".join(texts)
                if not (children and is_blank(text)):
                    facts[kind, path][plain(text)] |= mask
                if depth < deepest:
                    shapes[path, names] |= mask
                    prefix = path and f"{path}/"
                    for name, child in zip(names, children, strict=True):
                        level[prefix + name, child] |= mask
            for (path, names), mask in shapes.items():
                for name, count in Counter(names).items():
                    below = f"{path}/{name}" if path else name
                    facts[kind, below][None] |= mask
                    if kind == "own" and depth < 2:
                        facts["count", below][str(count)] |= mask

    def _attributes(self, kind: str, start_tags: dict[tuple[str, str], int], values: bool) -> None:
        for (path, start_tag), mask in start_tags.items():
            for name, value in attributes(start_tag).items() if " " in start_tag else ():
                known = self._facts[kind, f"{path}@{name}"]
                known[None] |= mask
                if values:
                    known[plain(value)] |= mask

    def _surroundings(self, families: dict[Family, int], own_name: str) -> None:
        facts = self._facts
        siblings: dict[tuple[str, str], int] = defaultdict(int)
        for family, mask in families.items():
            counts = Counter(family.names)
            facts["namesakes", ""][str(counts.pop(own_name, 1) - 1)] |= mask
            for name, child in zip(family.names, family.children, strict=True):
                if name != own_name:
                    siblings[name, child] |= mask
            for name in counts:
                facts["sibling", name][None] |= mask
        self._describe("sibling", siblings, 1)
        start_tags: dict[tuple[str, str], int] = defaultdict(int)
        for height in range(_ANCESTORS):
            above: dict[Family, int] = defaultdict(int)
            for family, mask in families.items():
                if family.parent:
                    facts["ancestor", family.name][None] |= mask
                    start_tags[family.name, family.start_tag] |= mask
                    above[family.parent] |= mask
                    for name in set(family.names) if height in (1, 2) else ():
                        facts["ancestor", f"{family.name}/{name}"][None] |= mask
            families = above
        self._attributes("ancestor", start_tags, True)
