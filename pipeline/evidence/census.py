"""How often each element, attribute and value of one pair was kept, and how often lost.

What lies inside a dropped subtree is neither: its loss says nothing about it.
"""

from collections import Counter

from pipeline.align.alignment import Alignment, SideError
from pipeline.align.markup import Folds, attributes, is_element
from pipeline.align.namespaces import shown
from pipeline.align.values import plain
from pipeline.evidence.values import Census, attribute_name, member_name
from pipeline.model.facts import MAX_MEMBER, Sameness, member_key

# An element's name and "", or an attribute's as "@name", or a value or a child's name as "=value".
_Items = Counter[tuple[str, str]]


def census(sameness: Sameness, expected: bytes, actual: bytes) -> Census:
    try:
        alignment = Alignment(expected, actual, sameness)
    except SideError:
        return Census(Counter(), Counter())
    folds = alignment.differ.folds
    dropped: Counter[tuple[str, str, str]] = Counter()
    lost: _Items = Counter()
    for found, count in Counter(alignment.difference.found).items():
        if found.old is None or found.kind == "reorder":
            continue
        if found.attribute or found.kind == "value":
            lost[found.tag, f"={found.old}"] += count
            if found.kind == "drop":
                lost[found.tag, f"@{found.attribute}"] += count
        else:
            dropped[found.parent, found.tag, found.old] += count
    _, top, names = folds.parts(alignment.expected.markup)[1]
    kept = _items(
        folds, Counter(("", name, element) for name, element in zip(names, top, strict=True))
    )
    kept.subtract(_items(folds, dropped))
    kept.subtract(lost)
    for (parent, tag, _), count in dropped.items():
        lost[tag, ""] += count
        lost[parent, f"={tag}"] += count
    return Census(_named(kept), _named(lost))


def _items(folds: Folds, level: Counter[tuple[str, str, str]]) -> _Items:
    """All that some (parent, name, markup) hold. Equal markup is looked at once a level."""
    items: _Items = Counter()
    start_tags: Counter[tuple[str, str]] = Counter()
    while level:
        rests: Counter[tuple[str, str]] = Counter()
        for (parent, name, element), count in level.items():
            start_tag, _, rest = element.partition(">")
            items[name, ""] += count
            items[parent, f"={name}"] += count
            start_tags[name, start_tag] += count
            rests[name, rest] += count
        level = Counter()
        for (parent, rest), count in rests.items():
            texts, children, names = folds.content(rest)
            items[parent, f"={''.join(texts)}"] += count
            for name, child in zip(names, children, strict=True):
                level[parent, name, child] += count
    for (name, start_tag), count in start_tags.items():
        for attribute, value in attributes(start_tag).items():
            items[name, f"@{attribute}"] += count
            items[name, f"={value}"] += count
    return items


def _named(items: _Items) -> Counter[str]:
    named: Counter[str] = Counter()
    for (element, item), count in items.items():
        if count > 0 and element and is_element(element):
            if not item:
                named[shown(element)] += count
            elif item[0] == "@":
                named[shown(attribute_name(element, item[1:]))] += count
            elif len(item) <= 2 * MAX_MEMBER and (key := member_key(plain(item[1:]))):
                named[member_name(shown(element), key)] += count
    return named
