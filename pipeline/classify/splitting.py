"""One cause that is several bugs: a container that is dropped for what it holds."""

from collections import Counter

from pipeline.classify.tally import Tallies, Tally

REST = ""  # stands for the content of the occurrences that no kind of content explains


def contents_of(tally: Tally, tallies: Tallies) -> list[str]:
    """The kinds of content that each get the container dropped. None unless there are several."""
    place = tally.place
    if not (place.drops_subtree and tallies.files_writing[place.tag]):
        return []
    held: Counter[tuple[str, ...]] = Counter()
    for row in tally.rows.values():
        held.update(row)
    if len(held) < 2:
        return []
    telling = _telling(place.tag, held, tallies)
    unexplained = {holds: paths for holds in held if (paths := telling.intersection(holds))}
    if 2 * sum([held[holds] for holds in unexplained]) < tally.count:
        return []

    # Content that was a container's only lost content is a reason beyond doubt. Content that only
    # ever comes beside a reason is no further one.
    contents = []
    while unexplained:
        votes: dict[str, tuple[bool, int]] = {}
        for holds, paths in unexplained.items():
            for path in paths:
                alone, count = votes.get(path, (False, 0))
                votes[path] = alone or len(paths) == 1, count + held[holds]
        contents.append(best := max(sorted(votes), key=votes.__getitem__))
        unexplained = {holds: paths for holds, paths in unexplained.items() if best not in paths}
    return sorted(contents) if len(contents) > 1 else []


def _telling(container: str, held: Counter[tuple[str, ...]], tallies: Tallies) -> set[str]:
    """The paths that no surviving container holds, and that mostly take the container with them."""
    kept = frozenset[str]().union(*[names for names in tallies.written if container in names])
    taken: Counter[str] = Counter()
    for holds, count in held.items():
        taken.update(dict.fromkeys(holds, count))
    telling = set()
    for path, count in taken.items():
        above, _, name = path.rpartition("/")
        alone = tallies.by_id.get(f"drop:{above or container}/{name}")
        # Under a child that is never kept, it is that child which tells.
        if (
            name not in kept
            and (not above or above in kept)
            and not (alone and alone.count > count)
        ):
            telling.add(path)
    return telling
