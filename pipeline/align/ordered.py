"""The best pairing that keeps order, where one side has more siblings of some name."""

from pipeline.align.assignment import Pair, longest_in_order
from pipeline.align.likeness import Keys, markup_keys, nearest, only_twins, trait_keys
from pipeline.align.shape import Span, surplus, unpaired
from pipeline.align.siblings import Siblings

_EXACT_CELLS = 4000
_NARROW_BAND = 5
_FEW = 6
_NOT, _BY_TRAITS, _BY_MARKUP = range(3)  # the ways left to cut a gap into parts, at anchors


def pair_in_order(siblings: Siblings, gap: Span) -> list[Pair]:
    """Pair as many as the counts allow. The pairs cross only where the names leave no choice."""
    pairs = _ordered(siblings, gap, _BY_MARKUP)
    left, right = unpaired(gap, pairs)
    if left and right:
        by_name: dict[str, Span] = {}
        for i in left:
            by_name.setdefault(siblings.expected_names[i], ([], []))[0].append(i)
        for j in right:
            by_name.setdefault(siblings.actual_names[j], ([], []))[1].append(j)
        for span in by_name.values():
            pairs += _ordered(siblings, span, _NOT)
    return pairs


def _ordered(siblings: Siblings, gap: Span, anchoring: int) -> list[Pair]:
    left, right = gap
    if not left or not right:
        return []
    names = [siblings.expected_names[i] for i in left], [siblings.actual_names[j] for j in right]
    if names[0] == names[1]:
        return list(zip(left, right, strict=True))
    spare = surplus(*names)
    band = sum(map(abs, spare.values()))
    keys = markup_keys(siblings, gap)
    pairs = _greedy(siblings, gap, spare.copy(), keys)
    untouched = all(keys[0][i] == keys[1][j] for i, j in pairs)
    if untouched and 2 * len(pairs) + band == len(left) + len(right):
        return pairs

    large = len(left) * (band + 1) > _EXACT_CELLS
    if anchoring >= _BY_MARKUP and len(left) + len(right) > _FEW:
        # Untouched twins belong together, if the siblings between them can pair up in order.
        anchors = longest_in_order(only_twins(keys))
        parts = _between(gap, anchors)
        if anchors and ((large and 2 * len(anchors) > len(left)) or _band(siblings, parts) == band):
            return anchors + [
                pair for part in parts for pair in _ordered(siblings, part, _BY_TRAITS)
            ]

    siblings.weigh(gap)
    if large:
        keys = trait_keys(siblings, gap)
        if anchoring >= _BY_TRAITS and (anchors := _anchors(siblings, gap, keys)):
            parts = _between(gap, anchors)
            return anchors + [pair for part in parts for pair in _ordered(siblings, part, _NOT)]
        if band > _NARROW_BAND:
            return _greedy(siblings, gap, spare, keys)
    return siblings.best(lambda: _cheapest(siblings, gap, spare))


def _cheapest(siblings: Siblings, gap: Span, spare: dict[str, int]) -> list[Pair]:
    """Dynamic programming. Only a name in surplus is ever skipped, so the rest all pair up."""
    left, right = gap
    before, after = siblings.expected_names, siblings.actual_names
    most_dropped, most_added = (
        sum([max(0, sign * count) for count in spare.values()]) for sign in (1, -1)
    )
    # By position on the right, for one position on the left: the score, and the pairs as a chain.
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
    pairs = []
    chain = row.get(len(right), (0, None))[1]
    while chain:
        pair, chain = chain
        pairs.append(pair)
    return pairs[::-1]


_Chain = tuple[Pair, "_Chain"] | None


def _offer(row: dict[int, tuple[int, _Chain]], y: int, score: int, chain: _Chain) -> None:
    if y not in row or score <= row[y][0]:
        row[y] = score, chain


def _greedy(siblings: Siblings, gap: Span, spare: dict[str, int], keys: Keys) -> list[Pair]:
    """Walk both sides, skipping a spare sibling when the one opposite has a twin further on."""
    left, right = gap
    last_left = {key: i for i, key in keys[0].items()}
    last_right = {key: j for j, key in keys[1].items()}
    pairs = []
    x = y = 0
    while x < len(left) and y < len(right):
        i, j = left[x], right[y]
        before, after = siblings.expected_names[i], siblings.actual_names[j]
        named_alike = before == after
        if named_alike and keys[0][i] == keys[1][j]:
            skip_left = skip_right = False
        else:
            skip_left = spare[before] > 0 and (not named_alike or last_left.get(keys[1][j], 0) > i)
            skip_right = spare[after] < 0 and (not named_alike or last_right.get(keys[0][i], 0) > j)
        if skip_left or not (skip_right or named_alike):
            spare[before] -= 1
            x += 1
        elif skip_right:
            spare[after] += 1
            y += 1
        else:
            pairs.append((i, j))
            x += 1
            y += 1
    return pairs


def _anchors(siblings: Siblings, gap: Span, keys: Keys) -> list[Pair]:
    pairs = only_twins(keys)
    if 2 * len(pairs) < min(map(len, gap)):
        pairs = sorted(pairs + nearest(siblings, unpaired(gap, pairs)))
    before, after = siblings.expected_names, siblings.actual_names
    return longest_in_order([(i, j) for i, j in pairs if before[i] == after[j]])


def _between(gap: Span, anchors: list[Pair]) -> list[Span]:
    """The siblings that lie between anchors, in parts."""
    left, right = gap
    left_rank, right_rank = ({position: n for n, position in enumerate(side)} for side in gap)
    parts = []
    x = y = 0
    for next_x, next_y in [
        *[(left_rank[i], right_rank[j]) for i, j in anchors],
        (len(left), len(right)),
    ]:
        if x < next_x or y < next_y:
            parts.append((left[x:next_x], right[y:next_y]))
        x, y = next_x + 1, next_y + 1
    return parts


def _band(siblings: Siblings, parts: list[Span]) -> int:
    """How many siblings are left over if none leaves its part."""
    band = 0
    for left, right in parts:
        before = [siblings.expected_names[i] for i in left]
        after = [siblings.actual_names[j] for j in right]
        band += 0 if before == after else sum(map(abs, surplus(before, after).values()))
    return band
