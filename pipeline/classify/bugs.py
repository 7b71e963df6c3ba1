"""The bugs of a dump: its causes merged, split and joined, then named and put in order."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from zlib import crc32

from pipeline.classify.joining import joined, local
from pipeline.classify.splitting import REST, contents_of
from pipeline.classify.tally import Tallies, Tally
from pipeline.classify.titles import part_title, title_of
from pipeline.inputs.rules import Rules
from pipeline.model.causes import is_cause_id, selects
from pipeline.model.facts import EMPTY, NAMESPACE
from pipeline.model.kinds import DROP, HARMS
from pipeline.model.report import Bug, is_part


class Bugs(NamedTuple):
    """The bugs, most serious first, and for each row the names of those that it has."""

    bugs: list[Bug]
    by_row: list[list[str]]


class _Draft(NamedTuple):
    name: str
    title: str
    tallies: list[Tally]
    rows: set[int]
    occurrences: int
    holding: str | None = None


def bugs_of(tallies: Tallies, rules: Rules) -> Bugs:
    """Every cause that is not accepted, in at least one bug."""
    drafts = sorted(_drafts(tallies, rules), key=_seriousness)
    names = _distinct(drafts)
    by_row: list[list[str]] = [[] for _ in range(tallies.rows)]
    for name, draft in zip(names, drafts, strict=True):
        for number in draft.rows:
            by_row[number].append(name)
    sole = Counter([own[0] for own in by_row if len(own) == 1])
    bugs = []
    for name, draft in zip(names, drafts, strict=True):
        bug = Bug(
            name=name,
            title=draft.title,
            harm=min([tally.harm for tally in draft.tallies], key=HARMS.index),
            causes=sorted([tally.id for tally in draft.tallies]),
            files=len(draft.rows),
            count=draft.occurrences,
            sole_bug_files=sole[name],
        )
        if draft.holding is not None:
            bug["holding"] = draft.holding
        bugs.append(bug)
    return Bugs(bugs, by_row)


def _drafts(tallies: Tallies, rules: Rules) -> Iterator[_Draft]:
    merges: dict[str, list[Tally]] = {}
    whole = []
    for cause_id, tally in sorted(tallies.by_id.items()):
        if name := rules.merged_as(cause_id):
            merges.setdefault(name, []).append(tally)
        elif contents := contents_of(tally, tallies):
            yield from _parts(tally, contents)
        else:
            whole.append(tally)
    for name, group in merges.items():
        is_pattern = any(name == rule.causes[0] for rule in rules.merge)
        title = title_of(group) if is_pattern else name
        # A cause id, or a pattern that covers only some of these, must go on meaning just that.
        is_taken = is_cause_id(name) or (is_pattern and not all(selects(name, t.id) for t in group))
        yield _whole(f"{name}~merged" if is_taken else name, title, group)

    measured = [*tallies.by_id, *tallies.accepted]
    for group, manner in joined(whole, tallies):
        name = "" if len(group) == 1 else _name(group, manner, measured)
        yield _whole(name, title_of(group), group)


def _whole(name: str, title: str, group: list[Tally]) -> _Draft:
    rows = set[int]().union(*[tally.rows for tally in group])
    count = sum([tally.count for tally in group])
    return _Draft(group[0].id if len(group) == 1 else name, title, group, rows, count)


def _parts(tally: Tally, contents: list[str]) -> Iterator[_Draft]:
    last_names = Counter([path.rpartition("/")[2] for path in contents])
    for holding in [*contents, REST]:
        counts: Counter[int] = Counter()
        for number, held in tally.rows.items():
            for holds, count in held.items():
                if is_part(holding, contents, holds):
                    counts[number] += count
        if counts:
            last = holding.rpartition("/")[2]
            name = f"{tally.id}~{(holding if last_names[last] > 1 else last) or 'otherwise'}"
            title = part_title(tally, holding)
            yield _Draft(name, title, [tally], set(counts), counts.total(), holding)


def _name(group: list[Tally], manner: str, measured: list[str]) -> str:
    """A name made of what the causes share, so that it outlasts a place more or fewer.

    It is a pattern only where that selects just these causes. Otherwise it has a `~` or a `+`.
    """
    places = [tally.place for tally in group]
    kind = _pattern({place.kind.name for place in places})
    parents, tags = {place.parent for place in places}, {place.tag for place in places}
    attributes = {place.attribute for place in places}
    if manner == NAMESPACE:
        both = max(group[0].values, key=group[0].values.__getitem__)
        return f"{kind}:*~namespace-{_digest(map(str, both))}"
    if manner:
        return f"{kind}:*~{manner.replace(' ', '-')}"
    parent, tag, attribute = _pattern(parents), _pattern(tags), _pattern(attributes)
    if attribute == "*" and "" not in attributes:
        return f"{kind}:{tag}@{_listed(attributes)}"
    if attribute == "*" or (tag == "*" and not attribute):
        return f"{kind}:{parent}/{_listed(tags)}"
    pattern = f"{kind}:{'*' if tag == '*' else f'{parent}/{tag}'}{attribute and '@'}{attribute}"
    own, ending = {tally.id for tally in group}, local(attribute or tag).strip("*")
    others = [each for each in measured if ending in each and each not in own]
    exact = "*" in pattern and not any(selects(pattern, each) for each in others)
    return pattern if exact else f"{pattern}~some"


def _pattern(names: set[str]) -> str:
    """The one name, that name under any prefix, or any name."""
    if len(names) == 1:
        return min(names)
    plain = set(map(local, names))
    return f"*{plain.pop()}" if len(plain) == 1 else "*"


def _listed(names: Iterable[str]) -> str:
    """The first alone, so that the others may come and go."""
    return f"{min(map(local, names))}+more"


def _digest(texts: Iterable[str]) -> str:
    return f"{crc32(' '.join(texts).encode()) & 0xFFFF:04x}"


def _distinct(drafts: list[_Draft]) -> list[str]:
    """Namesakes are told apart by their first place, which does not depend on their rank."""
    uses = Counter([draft.name for draft in drafts])
    seen: Counter[str] = Counter()
    names = []
    for draft in drafts:
        name = draft.name
        if uses[name] > 1:
            first = min(draft.tallies, key=lambda tally: tally.id).place
            name += f"~{first.parent}/{first.tag}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name}~{seen[name]}")
    return names


def _seriousness(draft: _Draft) -> tuple[int, bool, int, int, str]:
    harm = min([HARMS.index(tally.harm) for tally in draft.tallies])
    loses_nothing = all(
        tally.place.kind is DROP and tally.manners.keys() == {EMPTY} for tally in draft.tallies
    )
    return harm, loses_nothing, -len(draft.rows), -draft.occurrences, draft.name
