"""The second pairing, of the children that their names left without a partner.

It finds what changed its namespace, what was wrapped or unwrapped, and what was renamed, in that
order. A wrapper is *opened*: its content takes its place, and the children are paired again.
"""

import re
from bisect import bisect_left
from collections import Counter
from itertools import product
from typing import NamedTuple

from pipeline.align.difference import Path
from pipeline.align.markup import DOCUMENT, Content, Folds, is_blank, local_name, name_of, plain
from pipeline.align.pairing import Pairing, differing, pair_up, pairing_of
from pipeline.align.siblings import Comparer, Match, Siblings, Span
from pipeline.align.substance import Substances, is_slight, mostly_the_same
from pipeline.align.values import rough, rough_words

_ROUNDS = 8
_CONTEXT = 2  # characters
_LONG = 20_000  # characters of a text that is too long to search once for each child
_find_words = re.compile(r"\w+").findall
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
    pairing: Pairing


def may_be_restructured(siblings: Siblings, pairing: Pairing, substances: Substances) -> bool:
    """A quick test, which most parents fail: whether the leftovers have anything in common."""
    (expected, actual), (dropped, added) = siblings.contents, pairing.left_over
    if (dropped and not is_blank("".join(actual[0]))) or (
        added and not is_blank("".join(expected[0]))
    ):
        return True
    if not (dropped and added):
        return False
    ours: set[str] = set()
    for i in dropped:
        ours.update(substances.with_itself(expected[1][i]))
        ours.add(local_name(expected[2][i]))
    return any(
        local_name(actual[2][j]) in ours
        or not ours.isdisjoint(substances.with_itself(actual[1][j]))
        for j in added
    )


def restructured(
    siblings: Siblings, pairing: Pairing, substances: Substances
) -> Restructured | None:
    """The second pairing, or None if there is no evidence for any."""
    comparer, tag = siblings.comparer, siblings.parent
    old, new = (_unopened(content, tag) for content in siblings.contents)
    first = pairing
    for _ in range(_ROUNDS):
        matches, _, left_over, _ = pairing
        if labels := _as_namesakes(siblings, left_over):
            siblings, pairing = _paired(comparer, tag, old, new, labels)
            continue
        renames = _renames(siblings, matches, left_over, substances)
        unwrapped, wrapped = _wrappers(siblings, matches, left_over, renames, substances)
        # What a wrapper holds can itself look like one, so a round opens one side only.
        choices = [(old, _opened(new, wrapped, comparer.folds))] if wrapped else []
        choices += [(_opened(old, unwrapped, comparer.folds), new)] if unwrapped else []
        if tag == DOCUMENT:  # no text can stand beside the root
            choices = [each for each in choices if all(map(_holds_no_text, each))]
        if not choices:
            if renames:
                matches = _untangled(siblings, matches + renames)
                pairing = pairing_of(siblings, matches, differing(siblings, matches))
            break
        tried = [(sides, _paired(comparer, tag, *sides)) for sides in choices]
        if len(tried) > 1:
            tried.sort(key=lambda each: _cost(*each[1]))
        (old, new), (siblings, pairing) = tried[0]
    siblings.contents = old.content, new.content  # with their real names
    return None if pairing is first else Restructured(old, new, siblings, pairing)


def _paired(
    comparer: Comparer, tag: str, old: Opened, new: Opened, labels: tuple[str, ...] = ()
) -> tuple[Siblings, Pairing]:
    texts, children, names, notes = new.content
    actual = texts, children, labels or names, notes
    siblings = Siblings(comparer, tag, old.content, actual, old.parents)
    return siblings, pair_up(siblings)


def _cost(siblings: Siblings, pairing: Pairing) -> int:
    table = siblings.comparer.table
    cost = sum([table.cost(difference) for _, _, difference in pairing.differing])
    for (_, children, names, _), left_over in zip(
        siblings.contents, pairing.left_over, strict=True
    ):
        cost += sum([len(table.traits(names[n], children[n])) for n in left_over])
    return cost


def _holds_no_text(side: Opened) -> bool:
    return is_blank("".join(side.content[0]))


def _as_namesakes(siblings: Siblings, left_over: Span) -> tuple[str, ...]:
    """The actual names, with those that differ only in namespace read as the expected ones."""
    wanted: dict[str, list[str]] = {}
    for i in reversed(left_over[0]):
        name = siblings.expected_names[i]
        wanted.setdefault(local_name(name), []).append(name)
    labels = list(siblings.actual_names)
    namesakes = [(j, own) for j in left_over[1] if (own := wanted.get(local_name(labels[j])))]
    for j, own in namesakes:
        labels[j] = own.pop() if len(own) > 1 else own[0]
    return tuple(labels) if namesakes else ()


def _renames(
    siblings: Siblings, matches: list[Match], left_over: Span, substances: Substances
) -> list[Match]:
    if not all(left_over):
        return []
    before = {i: substances.of(siblings.expected[i]) for i in left_over[0]}
    after = {j: substances.of(siblings.actual[j]) for j in left_over[1]}
    # The twins of a leftover mark no place, since any of them might have been left over instead.
    olds, news = siblings.expected, siblings.actual
    loose = {olds[i] for i in before}, {news[j] for j in after}
    marks = [(i, j) for i, j in matches if olds[i] not in loose[0] and news[j] not in loose[1]]
    kept = [i for i, _ in marks], sorted([j for _, j in marks])

    def allowed(i: int, j: int) -> bool:
        old, new = (
            local_name(name).partition("[")
            for name in (siblings.expected_names[i], siblings.actual_names[j])
        )
        if old[0] == new[0] or (old[1] and new[1] and old[2] != new[2]):
            return False  # elements with different keys never pair
        # So little is evidence only in the very place where the other stood.
        return not is_slight(before[i]) or bisect_left(kept[0], i) == bisect_left(kept[1], j)

    return mostly_the_same(before, after, allowed)


def _untangled(siblings: Siblings, matches: list[Match]) -> list[Match]:
    """Equal siblings are interchangeable, so they take their partners in order. Sorted."""
    for children in (siblings.expected, siblings.actual):
        equal: dict[str, Span] = {}
        for own, other in matches:
            owns, others = equal.setdefault(children[own], ([], []))
            owns.append(own)
            others.append(other)
        # Each turn leaves the sides swapped.
        matches = [
            match
            for owns, others in equal.values()
            for match in zip(sorted(others), sorted(owns), strict=True)
        ]
    return sorted(matches)


class _Children(NamedTuple):
    """One side's children."""

    markups: list[str]
    names: tuple[str, ...]
    texts: list[str]
    may_wrap: list[int]  # those that may be wrappers
    free: list[int]  # those that may be what a wrapper on the other side holds


def _wrappers(
    siblings: Siblings,
    matches: list[Match],
    left_over: Span,
    renames: list[Match],
    substances: Substances,
) -> Span:
    """The children of each side whose content stands in their place on the other."""
    comparer, folds = siblings.comparer, siblings.comparer.folds
    olds, news = siblings.expected, siblings.actual
    # A wrapper may have been paired with a namesake, and so may what it holds.
    doubtful = [
        (i, j) for i, j in matches if olds[i] != news[j] and comparer.spend(folds.size(olds[i]))
    ]
    unfit_old = {i: j for i, j in doubtful if _is_unfit(olds[i], news[j], folds, substances)}
    unfit_new = {j: i for i, j in doubtful if _is_unfit(news[j], olds[i], folds, substances)}
    old = _Children(
        olds,
        siblings.expected_names,
        siblings.expected_texts,
        may_wrap=sorted([*left_over[0], *unfit_old]),
        free=sorted({*left_over[0], *unfit_old, *unfit_new.values()}),
    )
    new = _Children(
        news,
        siblings.actual_names,
        siblings.actual_texts,
        may_wrap=sorted([*left_over[1], *unfit_new]),
        free=sorted({*left_over[1], *unfit_new, *unfit_old.values()}),
    )
    unwrapped = _holding(old, new, dict(renames), folds, substances)
    wrapped = _holding(new, old, {j: i for i, j in renames}, folds, substances)
    return unwrapped, wrapped


def _is_unfit(element: str, partner: str, folds: Folds, substances: Substances) -> bool:
    """Whether an element has nothing in common with its partner, or less than its own child has."""
    start_tag, partner_tag = (each.partition(">")[0] for each in (element, partner))
    ours, theirs = substances.of(element), substances.of(partner)
    if not (ours and theirs) or (" " in start_tag and start_tag == partner_tag):
        return False
    name = name_of(element)
    children = [each for each in folds.inside(element)[1] if name_of(each) == name]
    if start_tag != partner_tag and any(each.startswith(partner_tag + ">") for each in children):
        return True
    namesakes = [substances.of(each) for each in children]
    likest = mostly_the_same(dict(enumerate([ours, *namesakes])), {0: theirs}, lambda *_: True)
    return any(n for n, _ in likest) or set(ours).isdisjoint(theirs)


def _holding(
    ours: _Children,
    theirs: _Children,
    renames: dict[int, int],
    folds: Folds,
    substances: Substances,
) -> list[int]:
    """Our leftovers that mostly hold what the other side has left over."""
    if not ours.may_wrap:
        return []
    our_text, their_text = (rough_words(plain("".join(each.texts))) for each in (ours, theirs))
    if their_text == our_text:
        their_text = ""
    our_whole, their_whole = rough(our_text), rough(their_text)
    by_name: dict[str, list[int]] = {}
    for position in theirs.free:
        by_name.setdefault(local_name(theirs.names[position]), []).append(position)
    pools: dict[str, Counter[str]] = {}  # what is still unexplained in their elements of each name
    texts: Counter[str] = Counter()  # and in their text
    is_long = bool(their_text) and len(their_text) + len(our_text) > _LONG
    words = Counter(_find_words(their_text)) - Counter(_find_words(our_text)) if is_long else None

    found = []
    for position in ours.may_wrap if by_name or their_text else ():
        wrapper = ours.markups[position]
        names = [name for name in _names_in(wrapper, folds) if name in by_name]
        if not (names or their_text):
            continue
        if position in renames and _is_no_taller(wrapper, theirs.markups[renames[position]], folds):
            continue
        for name in names:
            if name not in pools:
                held = [substances.with_itself(theirs.markups[each]) for each in by_name[name]]
                pools[name] = Counter([item for items in held for item in items])
        items = substances.held_by(wrapper)
        for item in items if their_text else ():
            if item[0] == "#" and item not in texts:
                is_whole = item[1:] == their_whole != our_whole
                texts[item] = _times_gained(item[1:], our_text, their_text, words) or is_whole
        sources = [pools[name] for name in names]
        if is_long or not is_slight(items) or _is_between(ours, position, items[0][1:], their_text):
            sources.append(texts)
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


def _times_gained(text: str, our_text: str, their_text: str, words: Counter[str] | None) -> int:
    """How much more often the other side has a text; or, given the words it gained, all of its."""
    if words is None:
        return their_text.count(text) - our_text.count(text)
    return min([words[word] for word in _find_words(text)], default=0)


def _is_between(ours: _Children, position: int, text: str, their_text: str) -> bool:
    """Whether a child's text stands on the other side among the characters that were around it."""
    before, after = (rough_words(plain(each)) for each in ours.texts[position : position + 2])
    if not (before or after):
        return True
    starts = (before[-_CONTEXT:] + blank for blank in ("", " "))
    ends = (blank + after[:_CONTEXT] for blank in ("", " "))
    return any(start + text + end in their_text for start, end in product(starts, ends))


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
