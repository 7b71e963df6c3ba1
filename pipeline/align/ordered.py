"""The best pairing that keeps order, where one side has more siblings of some name."""

from bisect import bisect_left

from pipeline.align.markup import is_blank
from pipeline.align.siblings import (
    Likeness,
    Match,
    Siblings,
    Span,
    crosses,
    only_twins,
    surplus,
    unpaired,
)

_EXACT_CELLS = 4000
_NARROW_BAND = 5
_FEW = 6
_COMMON_GAP = 100
_LARGE = 1000  # characters of an element whose traits are slow to work out
_KINDRED_CELLS = 400
# The ways left to cut a gap into parts, at anchors.
_NOT, _BY_TRAITS, _BY_CONTENT, _BY_MARKUP = range(4)


def pair_in_order(siblings: Siblings, gap: Span) -> list[Match]:
    """Pair as many as the counts allow. Namesakes keep their order, and so do the rest if they can.

    Parents that differ elsewhere often have the same gap, so each is solved once.
    """
    left, right = gap
    comparer = siblings.comparer
    text_has_a_say = comparer.preserve or not is_blank("".join(siblings.expected_texts))
    if text_has_a_say or len(left) > _COMMON_GAP:
        return _solved(siblings, gap)
    expected, actual = siblings.expected, siblings.actual
    key = (siblings.parent, len(left), *[expected[i] for i in left], *[actual[j] for j in right])
    ranks = comparer.gaps.get(key)
    if ranks is not None:
        return [(left[x], right[y]) for x, y in ranks]
    matches = _solved(siblings, gap)
    comparer.gaps[key] = [(bisect_left(left, i), bisect_left(right, j)) for i, j in matches]
    return matches


def _solved(siblings: Siblings, gap: Span) -> list[Match]:
    matches = _ordered(siblings, gap, _BY_MARKUP)
    if len(matches) == min(map(len, gap)):
        return matches
    rest = [
        match
        for span in by_name(siblings, unpaired(gap, matches)).values()
        for match in _ordered(siblings, span, _NOT)
    ]
    if not rest:
        return matches
    matches += rest
    paired = sorted([i for i, _ in matches]), sorted([j for _, j in matches])
    return [
        match for span in by_name(siblings, paired).values() for match in zip(*span, strict=True)
    ]


def by_name(siblings: Siblings, span: Span) -> dict[str, Span]:
    """Some siblings, in a span for each name."""
    spans: dict[str, Span] = {}
    for i in span[0]:
        spans.setdefault(siblings.expected_names[i], ([], []))[0].append(i)
    for j in span[1]:
        spans.setdefault(siblings.actual_names[j], ([], []))[1].append(j)
    return spans


def _ordered(siblings: Siblings, gap: Span, anchoring: int) -> list[Match]:
    left, right = gap
    if not left or not right:
        return []
    names = [siblings.expected_names[i] for i in left], [siblings.actual_names[j] for j in right]
    if names[0] == names[1]:
        return list(zip(left, right, strict=True))
    spare = surplus(*names)
    band = sum(map(abs, spare.values()))
    large = len(left) * (band + 1) > _EXACT_CELLS
    if large and anchoring >= _BY_MARKUP:
        anchors = _untouched(siblings, gap)
        if 2 * len(anchors) > len(left):
            return _around(siblings, anchors, _between(gap, anchors), _BY_CONTENT)
    likeness = siblings.by_markup(gap)
    matches = _greedy(siblings, gap, spare.copy(), likeness)
    untouched = all(likeness[0][i] == likeness[1][j] for i, j in matches)
    if untouched and 2 * len(matches) + band == len(left) + len(right):
        return matches

    # Anchors belong together, if the siblings between them can pair up in order.
    for way, find in ((_BY_MARKUP, _untouched), (_BY_CONTENT, _kindred)):
        if anchoring >= way and (way < _BY_MARKUP or len(left) + len(right) > _FEW):
            anchors = find(siblings, gap)
            if anchors and _band(siblings, parts := _between(gap, anchors)) == band:
                return _around(siblings, anchors, parts, way - 1)

    siblings.weigh(gap)
    siblings.see_through_names(gap)
    if large:
        likeness = siblings.by_traits(gap)
        if anchoring >= _BY_TRAITS and (anchors := _anchors(siblings, gap, likeness)):
            return _around(siblings, anchors, _between(gap, anchors), _NOT)
        if band > _NARROW_BAND:
            return _greedy(siblings, gap, spare, likeness)
    return siblings.best(lambda: _cheapest(siblings, gap, spare))


def _around(
    siblings: Siblings, anchors: list[Match], parts: list[Span], anchoring: int
) -> list[Match]:
    return anchors + [match for part in parts for match in _ordered(siblings, part, anchoring)]


def _untouched(siblings: Siblings, gap: Span) -> list[Match]:
    """The most siblings that came back untouched, are like no other, and keep their order."""
    return longest_in_order(only_twins(siblings.by_markup(gap)))


def _kindred(siblings: Siblings, gap: Span) -> list[Match]:
    """Large siblings that have most of their tags and texts in common, and far more than others."""
    left, right = gap
    if len(left) * len(right) > _KINDRED_CELLS or len(siblings.expected[left[0]]) < _LARGE:
        return []
    olds = [set(siblings.expected[i].split("<")) for i in left]
    news = [set(siblings.actual[j].split("<")) for j in right]
    apart = [[len(old) + len(new) - 2 * len(old & new) for new in news] for old in olds]
    matches = []
    for x, row in enumerate(apart):
        y = row.index(min(row))
        rivals = [*row, *[other[y] for other in apart], len(olds[x])]
        is_clear = sum([each <= 2 * row[y] for each in rivals]) == 2  # itself, in row and column
        if is_clear and siblings.expected_names[left[x]] == siblings.actual_names[right[y]]:
            matches.append((left[x], right[y]))
    return longest_in_order(matches)


def _cheapest(siblings: Siblings, gap: Span, spare: dict[str, int]) -> list[Match]:
    """Dynamic programming. Only a name in surplus is ever skipped, so the rest all pair up."""
    left, right = gap
    before, after = siblings.expected_names, siblings.actual_names
    most_dropped, most_added = (
        sum([max(0, sign * count) for count in spare.values()]) for sign in (1, -1)
    )
    # By position on the right, for one position on the left: the score, and the matches as a chain.
    row: dict[int, tuple[int, _Chain]] = {0: (0, None)}
    for x in range(len(left) + 1):
        following: dict[int, tuple[int, _Chain]] = {}
        for y in range(max(0, x - most_dropped), min(len(right), x + most_added) + 1):
            if y not in row:
                continue
            score, chain = row[y]
            if y < len(right) and spare[after[right[y]]] < 0:
                _offer(row, y + 1, score, chain)
            if x < len(left):
                i = left[x]
                if spare[before[i]] > 0:
                    _offer(following, y, score, chain)
                if y < len(right) and before[i] == after[j := right[y]]:
                    _offer(following, y + 1, score + siblings.score(i, j), ((i, j), chain))
        if x < len(left):
            row = following
    matches = []
    chain = row.get(len(right), (0, None))[1]
    while chain:
        match, chain = chain
        matches.append(match)
    return matches[::-1]


_Chain = tuple[Match, "_Chain"] | None


def _offer(row: dict[int, tuple[int, _Chain]], y: int, score: int, chain: _Chain) -> None:
    if y not in row or score <= row[y][0]:
        row[y] = score, chain


def _greedy(
    siblings: Siblings, gap: Span, spare: dict[str, int], likeness: Likeness
) -> list[Match]:
    """Walk both sides, skipping a spare sibling when the one opposite has a twin further on."""
    left, right = gap
    last_left = {key: i for i, key in likeness[0].items()}
    last_right = {key: j for j, key in likeness[1].items()}
    matches = []
    x = y = 0
    while x < len(left) and y < len(right):
        i, j = left[x], right[y]
        before, after = siblings.expected_names[i], siblings.actual_names[j]
        named_alike = before == after
        if named_alike and likeness[0][i] == likeness[1][j]:
            skip_left = skip_right = False
        else:
            skip_left = spare[before] > 0 and (
                not named_alike or last_left.get(likeness[1][j], 0) > i
            )
            skip_right = spare[after] < 0 and (
                not named_alike or last_right.get(likeness[0][i], 0) > j
            )
        if skip_left or not (skip_right or named_alike):
            spare[before] -= 1
            x += 1
        elif skip_right:
            spare[after] += 1
            y += 1
        else:
            matches.append((i, j))
            x += 1
            y += 1
    return matches


def _anchors(siblings: Siblings, gap: Span, likeness: Likeness) -> list[Match]:
    matches = only_twins(likeness)
    if 2 * len(matches) < min(map(len, gap)):
        matches = sorted(matches + siblings.nearest(unpaired(gap, matches)))
    before, after = siblings.expected_names, siblings.actual_names
    return longest_in_order([(i, j) for i, j in matches if before[i] == after[j]])


def _between(gap: Span, anchors: list[Match]) -> list[Span]:
    """The siblings that lie between anchors, in parts."""
    left, right = gap
    parts = []
    x = y = 0
    for i, j in anchors:
        if left[x] != i or right[y] != j:
            next_x, next_y = bisect_left(left, i, x), bisect_left(right, j, y)
            parts.append((left[x:next_x], right[y:next_y]))
            x, y = next_x, next_y
        x += 1
        y += 1
    if x < len(left) or y < len(right):
        parts.append((left[x:], right[y:]))
    return parts


def _band(siblings: Siblings, parts: list[Span]) -> int:
    """How many siblings are left over if none leaves its part."""
    band = 0
    for left, right in parts:
        before = [siblings.expected_names[i] for i in left]
        after = [siblings.actual_names[j] for j in right]
        band += 0 if before == after else sum(map(abs, surplus(before, after).values()))
    return band


def longest_in_order(matches: list[Match]) -> list[Match]:
    """The most matches that rise on both sides. They come sorted, with distinct first members."""
    if not crosses(matches):
        return matches
    tails: list[int] = []
    ends: list[int] = []
    before = []
    for position, (_, second) in enumerate(matches):
        length = bisect_left(tails, second)
        before.append(ends[length - 1] if length else -1)
        tails[length : length + 1] = [second]
        ends[length : length + 1] = [position]
    run = []
    position = ends[-1] if ends else -1
    while position >= 0:
        run.append(matches[position])
        position = before[position]
    return run[::-1]
