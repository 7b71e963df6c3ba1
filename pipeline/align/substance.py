"""The evidence that an element survives in another guise: content that is mostly the same.

An element's *substance* is what it holds, without the names that a rename or a wrapper would
change: its texts, its attributes and its empty elements, at any depth.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import product

from pipeline.align.markup import FOLD, Folds, plain, unmarked
from pipeline.align.siblings import Match, one_each, sharing, twins, unpaired
from pipeline.align.traits import numbered
from pipeline.align.values import rough
from pipeline.model.manners import XML_BLANKS

Items = tuple[str, ...]  # `#text`, `name=value` and `<empty`

_NOTE = re.compile(r"<[#?][^>]*>[^<]*</[^>]*>")
_find_texts = re.compile(r">[ \t\n]*+([^<]++)").findall
_find_attributes = re.compile(r' (?:[^ ="<>:]++:)?([^ ="<>]++)="([^"<]*+)"').findall
_find_empty = re.compile(r"<(?:[^/ >:]++:)?([^/ >]++)(?:/>|>[ \t\n]*+</)").findall
_has_word = re.compile(r"[^\W\d_]{3}").search
_FEW = 256  # matches, which are all tried
_SLIGHT = 5  # characters: a number so short recurs by chance


class Substances:
    """The substance of the elements of one pair, each worked out once."""

    def __init__(self, folds: Folds) -> None:
        self._folds = folds
        self._items: dict[str, Items] = {}

    def _of_markup(self, markup: str) -> Items:
        known = self._items.get(markup)
        if known is None:
            whole = unmarked("".join(self._folds.unfolded(markup)) if FOLD in markup else markup)
            if "<#" in whole or "<?" in whole:
                whole = _NOTE.sub("", whole)
            items = [f"#{rough(plain(text).strip(XML_BLANKS))}" for text in _find_texts(whole)]
            if '="' in whole:
                items += [f"{name}={rough(plain(v))}" for name, v in _find_attributes(whole)]
            items += [f"<{name}" for name in _find_empty(whole)]
            known = self._items[markup] = tuple(items)
        return known

    def with_itself(self, element: str) -> Items:
        """What an element gives to the substance of its parent."""
        return self._of_markup(element)

    def of(self, element: str) -> Items:
        """An element's attributes and content."""
        return self._of_markup("<" + element[_after_name(element) :])

    def held_by(self, element: str) -> Items:
        """An element's content alone."""
        return self._of_markup("<>" + element.partition(">")[2])


def _after_name(element: str) -> int:
    return len(element.partition(">")[0].partition(" ")[0].rstrip("/"))


def is_slight(items: Collection[object]) -> bool:
    """Whether so little may be shared by chance: one attribute, or a text such as `1` or `no`."""
    if len(items) != 1:
        return False
    (item,) = map(str, items)
    return item[0] != "#" or item == "#yes" or (len(item) <= _SLIGHT + 1 and not _has_word(item))


def mostly_the_same(
    before: Mapping[int, Items], after: Mapping[int, Items], allowed: Callable[[int, int], bool]
) -> list[Match]:
    """Match what has some substance, and shares most of it, the most alike first."""
    theirs: set[str] = set().union(*after.values())
    before = {i: items for i, items in before.items() if not theirs.isdisjoint(items)}
    if not before:
        return []
    olds = {i: numbered(items) for i, items in before.items()}
    news = {j: numbered(items) for j, items in after.items() if items}

    def best(candidates: Iterable[Match]) -> list[Match]:
        ranked = []
        for i, j in candidates:
            shared, sizes = olds[i] & news[j], (len(olds[i]), len(news[j]))
            share = 2 * len(shared) / sum(sizes)
            is_most = share > 1 / 2 and 2 * len(shared) >= max(sizes)
            if is_most and (share == 1 or not is_slight(shared)) and allowed(i, j):
                ranked.append((-share, i, j))
        return one_each([(i, j) for _, i, j in sorted(ranked)])

    if len(olds) * len(news) <= _FEW:
        return best(product(olds, news))
    # First those that differ only in what one side never has, then those that share a rare item.
    common = frozenset().union(*olds.values()) & frozenset().union(*news.values())
    left_alike, right_alike = (
        {n: items & common for n, items in side.items()} for side in (olds, news)
    )
    matches = best(twins((left_alike, right_alike)))
    left, right = unpaired((list(olds), list(news)), matches)
    return sorted(matches + best(sharing({i: olds[i] for i in left}, {j: news[j] for j in right})))
