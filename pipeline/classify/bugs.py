"""The bugs of a dump: its causes merged, split and joined, then named and put in order."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pipeline.classify.joining import joined, local
from pipeline.classify.splitting import REST, contents_of
from pipeline.classify.tally import Tallies, Tally
from pipeline.classify.titles import part_title, title_of
from pipeline.inputs.rules import Rules
from pipeline.model.causes import is_cause_id, place_of, selects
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
    count: int  # type: ignore[assignment]
    holding: str | None = None


def bugs_of(tallies: Tallies, rules: Rules) -> Bugs:
    """Every cause that is not accepted, in at least one bug."""
    drafts = sorted(_drafts(tallies, rules), key=_seriousness)
    names = _distinct([draft.name for draft in drafts])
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
            count=draft.count,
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
        yield _whole(f"{name}~merged" if is_cause_id(name) else name, title, group)

    groups = list(joined(whole, tallies))
    # By attribute or tag, the causes that a pattern ending in it would select.
    ending_in: dict[str, list[str]] = {}
    for cause_id in tallies.by_id.keys() | tallies.accepted:
        place = place_of(cause_id)
        ending_in.setdefault(place.attribute or place.tag, []).append(cause_id)
    for group, manner in groups:
        name = "" if len(group) == 1 else _name(group, manner, ending_in)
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
            name = f"{tally.id}~{(holding if last_names[last] > 1 else last) or '(other)'}"
            title = part_title(tally, holding)
            yield _Draft(name, title, [tally], set(counts), counts.total(), holding)


def _name(group: list[Tally], manner: str, ending_in: dict[str, list[str]]) -> str:
    """A name made of what the causes share, so that it outlasts a place more or fewer.

    It reads as a pattern only where that pattern selects just these causes. Otherwise it has a `~`.
    """
    kind = _shared([tally.place.kind.name for tally in group])
    if manner == NAMESPACE:
        old, new = max(group[0].values, key=group[0].values.__getitem__)
        return f"{kind}:*~{_slug(old or 'none')}~{_slug(new or 'none')}"
    if manner:
        return f"{kind}:*~{_slug(manner)}"
    places = [tally.place for tally in group]
    attributes = sorted({place.attribute for place in places})
    tags = sorted({place.tag for place in places})
    if len(attributes) == 1 and attributes[0]:
        ending, pattern = attributes[0], f"{kind}:*@{attributes[0]}"
    elif attributes == [""] and len(tags) == 1:
        ending, pattern = tags[0], f"{kind}:*/{tags[0]}"
    elif all(attributes):
        return f"{kind}:*~@{_listed(attributes)}"
    else:
        return f"{kind}:{_shared([local(place.parent) for place in places])}/*~{_listed(tags)}"
    others = set(ending_in[ending]).difference([tally.id for tally in group])
    return f"{pattern}~some" if any(selects(pattern, each) for each in others) else pattern


def _shared(names: list[str]) -> str:
    return names[0] if len(set(names)) == 1 else "*"


def _listed(names: Iterable[str]) -> str:
    distinct = sorted(set(map(local, names)))
    return "+".join(distinct if len(distinct) <= 3 else [*distinct[:2], str(len(distinct) - 2)])


def _slug(text: str) -> str:
    return re.sub(r"[^\w.]+", "-", text.rpartition("//")[2]).strip("-")


def _distinct(names: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name}~{seen[name]}")
    return distinct


def _seriousness(draft: _Draft) -> tuple[int, bool, int, int, str]:
    harm = min([HARMS.index(tally.harm) for tally in draft.tallies])
    loses_nothing = all(
        tally.place.kind is DROP and tally.manners.keys() == {EMPTY} for tally in draft.tallies
    )
    return harm, loses_nothing, -len(draft.rows), -draft.count, draft.name
