"""The second pairing, of the children that their names left without a partner.

It finds what changed its namespace, what was wrapped or unwrapped, and what was renamed, in that
order. A wrapper is *opened*: its content takes its place, and the children are paired again.
"""

from bisect import bisect_left
from collections import Counter
from typing import NamedTuple

from pipeline.align.difference import Path
from pipeline.align.markup import Content, Folds, local_name, plain
from pipeline.align.pairing import pair_up
from pipeline.align.siblings import Match, Siblings, Span, shape_of, unpaired
from pipeline.align.substance import Substances, is_slight, mostly_the_same
from pipeline.align.values import rough
from pipeline.model.manners import XML_BLANKS

_ROUNDS = 8
_NESTED = 3  # how many wrappers, one inside another, are looked through


class Wrapper(NamedTuple):
    """An element that was opened."""

    path: Path
    parent: str
    name: str
    markup: str


class Opened(NamedTuple):
    """What one parent holds, with some wrappers opened."""

    content: Content
    paths: list[Path]  # from the parent to each child, and then to each note
    parents: list[str]  # the name of the element that really holds each
    wrappers: list[Wrapper]


class Restructured(NamedTuple):
    """The children of two parents, paired a second time."""

    expected: Opened
    actual: Opened
    siblings: Siblings
    matches: list[Match]


def restructured(
    siblings: Siblings,
    contents: tuple[Content, Content],
    matches: list[Match],
    left_over: Span,
    substances: Substances,
) -> Restructured | None:
    """The second pairing, or None if there is no evidence for any."""
    comparer, tag = siblings.comparer, siblings.parent
    sides: tuple[Opened, Opened] | None = None
    for _ in range(_ROUNDS):
        labels = _as_namesakes(siblings, left_over)
        renames = [] if labels else _renames(siblings, matches, left_over, substances)
        wrappers = ([], []) if labels else _wrappers(siblings, left_over, renames, substances)
        if not (labels or renames or any(wrappers)):
            break
        old, new = sides or [_unopened(content, tag) for content in contents]
        old, new = (
            _opened(side, positions, comparer.folds)
            for side, positions in zip((old, new), wrappers, strict=True)
        )
        sides = old, new
        if not (labels or any(wrappers)):
            matches = sorted(matches + renames)
            break
        texts, children, names, notes = new.content
        actual = texts, children, labels or names, notes
        siblings = Siblings(comparer, tag, old.content, actual, old.parents)
        matches, _ = pair_up(siblings, shape_of(old.content[2], actual[2]))
        left_over = unpaired((range(len(old.content[1])), range(len(children))), matches)
    return sides and Restructured(*sides, siblings, matches)


def _as_namesakes(siblings: Siblings, left_over: Span) -> tuple[str, ...]:
    """The actual names, with those that differ only in namespace read as the expected ones."""
    wanted = {
        local_name(name): name for name in {siblings.expected_names[i]: 0 for i in left_over[0]}
    }
    names = siblings.actual_names
    labels = {j: wanted[local] for j in left_over[1] if (local := local_name(names[j])) in wanted}
    return tuple([labels.get(j, name) for j, name in enumerate(names)]) if labels else ()


def _renames(
    siblings: Siblings, matches: list[Match], left_over: Span, substances: Substances
) -> list[Match]:
    if not all(left_over):
        return []
    before = {i: substances.of(siblings.expected[i]) for i in left_over[0]}
    after = {j: substances.of(siblings.actual[j]) for j in left_over[1]}
    kept: list[list[int]] = []

    def allowed(i: int, j: int) -> bool:
        old, new = (
            local_name(name).partition("[")
            for name in (siblings.expected_names[i], siblings.actual_names[j])
        )
        if old[0] == new[0] or (old[1] and new[1] and old[2] != new[2]):
            return False  # elements with different keys never pair
        if not is_slight(before[i]):
            return True
        # So little is evidence only in the very place where the other stood.
        kept[:] = kept or [[i for i, _ in matches], sorted([j for _, j in matches])]
        return bisect_left(kept[0], i) == bisect_left(kept[1], j)

    return mostly_the_same(before, after, allowed)


class _Leftovers(NamedTuple):
    """One side's children that have no partner, and its parent's text."""

    positions: list[int]
    children: list[str]
    names: tuple[str, ...]
    text: str


def _wrappers(
    siblings: Siblings, left_over: Span, renames: list[Match], substances: Substances
) -> Span:
    """The leftovers of each side whose content stands in their place on the other."""
    folds = siblings.comparer.folds
    old = _Leftovers(
        left_over[0], siblings.expected, siblings.expected_names, "".join(siblings.expected_texts)
    )
    new = _Leftovers(
        left_over[1], siblings.actual, siblings.actual_names, "".join(siblings.actual_texts)
    )
    unwrapped = _holding(old, new, dict(renames), folds, substances)
    wrapped = _holding(new, old, {j: i for i, j in renames}, folds, substances)
    return unwrapped, wrapped


def _holding(
    ours: _Leftovers,
    theirs: _Leftovers,
    renames: dict[int, int],
    folds: Folds,
    substances: Substances,
) -> list[int]:
    """Those of our leftovers that mostly hold what the other side has left over."""
    their_text = plain(theirs.text).strip(XML_BLANKS) if theirs.text != ours.text else ""
    if not (theirs.positions or their_text):
        return []
    our_text = plain(ours.text) if their_text else ""
    by_name: dict[str, list[int]] = {}
    for position in theirs.positions:
        by_name.setdefault(local_name(theirs.names[position]), []).append(position)
    pools: dict[str, Counter[str]] = {}  # what is still unexplained in their elements of each name
    texts: Counter[str] = Counter()  # and in their text

    found = []
    for position in ours.positions:
        wrapper = ours.children[position]
        names = [name for name in _names_in(wrapper, folds) if name in by_name]
        if not (names or their_text):
            continue
        if position in renames and _is_no_taller(
            wrapper, theirs.children[renames[position]], folds
        ):
            continue
        for name in names:
            if name not in pools:
                held = [substances.with_itself(theirs.children[each]) for each in by_name[name]]
                pools[name] = Counter([item for items in held for item in items])
        items = substances.held_by(wrapper)
        for item in items if their_text else ():
            if item[0] == "#" and item not in texts:
                is_whole = item[1:] == rough(their_text) != rough(our_text.strip(XML_BLANKS))
                texts[item] = their_text.count(item[1:]) - our_text.count(item[1:]) or is_whole
        sources = [*[pools[name] for name in names], texts]
        taken = []
        for item in items:
            if pool := next((each for each in sources if each[item] > 0), None):
                pool[item] -= 1
                taken.append((pool, item))
        if taken and 2 * len(taken) >= len(items):
            found.append(position)
        else:
            for pool, item in taken:
                pool[item] += 1
    return found


def _names_in(element: str, folds: Folds) -> dict[str, None]:
    """The local names of an element's children, and of those of wrappers among them."""
    names: dict[str, None] = {}
    level = [element]
    for _ in range(_NESTED):
        contents = [folds.inside(each) for each in level if folds.size(each) > 2]
        names.update({local_name(name): None for content in contents for name in content[2]})
        level = [
            child for content in contents if len(content[1]) <= _NESTED for child in content[1]
        ]
    return names


def _is_no_taller(element: str, other: str, folds: Folds) -> bool:
    """Whether an element looks like the other renamed, rather than like a wrapper around it."""
    ours, theirs = ({*map(local_name, folds.inside(each)[2])} for each in (element, other))
    return not ours.isdisjoint(theirs) and folds.size(element) <= folds.size(other)


def _unopened(content: Content, parent: str) -> Opened:
    count = len(content[1]) + len(content[3])
    return Opened(content, [(n,) for n in range(count)], [parent] * count, [])


def _opened(side: Opened, positions: list[int], folds: Folds) -> Opened:
    if not positions:
        return side
    texts, children, names, notes = side.content
    runs = [[texts[0]]]
    wrappers = side.wrappers.copy()
    # Each child's markup, name, path and parent; and the same but for the name, of each note.
    elements: list[tuple[str, str, Path, str]] = []
    count = len(children)
    all_notes = list(zip(notes, side.paths[count:], side.parents[count:], strict=True))
    chosen = set(positions)
    for position, (child, name) in enumerate(zip(children, names, strict=True)):
        path, parent = side.paths[position], side.parents[position]
        if position in chosen:
            wrappers.append(Wrapper(path, parent, name, child))
            inner_texts, inner, inner_names, inner_notes = folds.inside(child)
            runs[-1].append(inner_texts[0])
            for n, each in enumerate(inner):
                elements.append((each, inner_names[n], (*path, n), name))
                runs.append([inner_texts[n + 1]])
            all_notes += [
                (note, (*path, n), name) for n, note in enumerate(inner_notes, len(inner))
            ]
            runs[-1].append(texts[position + 1])
        else:
            elements.append((child, name, path, parent))
            runs.append([texts[position + 1]])
    content = (
        ["".join(run) for run in runs],
        [child for child, _, _, _ in elements],
        tuple([name for _, name, _, _ in elements]),
        tuple([note for note, _, _ in all_notes]),
    )
    paths = [path for _, _, path, _ in elements] + [path for _, path, _ in all_notes]
    parents = [parent for _, _, _, parent in elements] + [parent for _, _, parent in all_notes]
    return Opened(content, paths, parents, wrappers)
