"""A bug in one plain sentence, from the evidence."""

from collections.abc import Iterable

from pipeline.classify.joining import local, manner_of
from pipeline.classify.tally import Tally, Values
from pipeline.model.causes import place_of
from pipeline.model.facts import EMPTY, NAMESPACE, RESHAPED
from pipeline.model.kinds import ADD, CRASH, DROP, MOVE, RENAME, VALUE, Kind
from pipeline.model.manners import MANNERS, described

_MOST_NAMES = 3
_LONGEST_VALUE = 40
_ARCHIVE = "#zip"
_NODES = {"#comment": "comments", "#doctype": "its DOCTYPE"}
_VERBS = {DROP: "loses", ADD: "gains"}
_UNUSABLE = {
    "input:empty": "The library writes an empty document",
    "input:malformed": "The library writes a document that is not well-formed",
    "input:bad-expected": "The original is absent, empty or malformed",
    "input:unreadable": "A file of the dump cannot be read",
    "input:oversized": "A document is too large to compare",
    "input:harness-only": "The harness fails documents that are the same",
}


def title_of(group: list[Tally]) -> str:
    """The sentence for some causes that are one bug."""
    by_kind: dict[Kind, list[Tally]] = {}
    for tally in sorted(group, key=lambda tally: (-len(tally.rows), -tally.count, tally.id)):
        by_kind.setdefault(tally.place.kind, []).append(tally)
    first, *others = [_clause(kind, own) for kind, own in by_kind.items()]
    title = ", and ".join([first, *others[:1]]) + (", and more" if others[1:] else "")
    return title[0].upper() + title[1:]


def part_title(tally: Tally, holding: str) -> str:
    """The sentence for the occurrences of a split cause that hold one kind of content."""
    if holding:
        return f"<{tally.place.tag}> is lost when it holds <{holding.rpartition('/')[2]}>"
    return f"<{tally.place.tag}> is lost in other cases too"


def _clause(kind: Kind, group: list[Tally]) -> str:
    if not kind.compared:
        return _failure(group[0])
    places = [tally.place for tally in group]
    things = _names([f"@{each.attribute}" if each.attribute else each.tag for each in places])
    owners = _names([each.tag if each.attribute else each.parent for each in places])
    spread = len({(local(each.parent), local(each.tag)) for each in places})
    where = f", at {spread} places" if len(owners) > 1 else ""
    manner = manner_of(group)

    if kind in _VERBS:
        objects = _listing([_spelled(name, places[0].parent) for name in things])
        if manner == EMPTY and not places[0].attribute and places[0].parent != _ARCHIVE:
            objects = f"an empty {objects}" if len(things) == 1 else f"empty {objects}"
        value = _one_value(group, 0 if kind is DROP else 1) if len(things) == 1 else None
        if value and things[0].startswith("@") and (kind is ADD or group[0].count > 2):
            objects += f'="{_cut(value)}"'
        elif value and things[0][0] not in "#?" and (kind is ADD or group[0].count > 2):
            objects += f" with the value {_quoted(value)}"
        if len(owners) == 1:
            return f"{_owner(owners[0])} {_VERBS[kind]} {objects}"
        return f"{objects} {_agreed(kind.phrase, len(things) > 1 or things == ['#comment'])}{where}"

    if len(things) > _MOST_NAMES:
        nouns = "names" if kind is RENAME else "values" if manner in MANNERS else "things"
        subject = f"{nouns} such as {_listing([_spelled(name) for name in things[:2]])}"
        where = f", at {len(group)} places"
    else:
        subject = _listing([_spelled(name, places[0].parent) for name in things])
        if len(owners) == 1 and owners[0] not in ("", _ARCHIVE):
            subject += f" {'of' if places[0].attribute else 'in'} <{owners[0]}>"
    plural = len(things) > 1 or things == ["#comment"]
    return f"{subject} {_agreed(_fate(kind, group, manner), plural)}{where}"


def _fate(kind: Kind, group: list[Tally], manner: str) -> str:
    """What happens, in words that complete "It ..."."""
    samples = [values for tally in group for values in tally.values]
    targets = set[str | None]().union(*[tally.targets for tally in group])
    target = targets.pop() if len(targets) == 1 else None
    if manner == NAMESPACE and len(set(samples)) == 1:
        old, new = samples[0]
        if not (old and new):
            return f"moves into the namespace {new}" if new else f"leaves the namespace {old}"
        return f"moves from the namespace {old} to {new}"
    if manner == NAMESPACE:
        return "changes namespace"
    if manner == RESHAPED:
        return "becomes a child element" if group[0].place.attribute else "becomes an attribute"
    if kind is RENAME and target:
        return f"is renamed to {target}"
    if kind is MOVE and target and len(steps := target.split("/")) > 2:
        return f"moves into <{steps[-2].partition('[')[0]}>"
    if words := described(manner, samples):
        return f"is {words}" if words[0].islower() else f"is garbled: {words}"
    if kind is VALUE and (new := _one_value(group, 1)) is not None:
        if (old := _one_value(group, 0)) is not None:
            return f"changes from {_quoted(old)} to {_quoted(new)}"
        return f"always becomes {_quoted(new)}"
    if kind is VALUE and (sample := _short_sample(group[0])):
        return f"changes, as from {_quoted(sample[0] or '')} to {_quoted(sample[1] or '')}"
    return kind.phrase


def _failure(tally: Tally) -> str:
    if place_of(tally.id).kind is not CRASH:
        return _UNUSABLE.get(tally.id, tally.id)
    _, status, *message = tally.id.split(":", 2)
    return f"The library fails with {status}{''.join(f': {each}' for each in message)}"


def _names(names: list[str]) -> list[str]:
    """The distinct ones, whatever their prefix."""
    distinct: dict[str, str] = {}
    for name in names:
        distinct.setdefault("@" * name.startswith("@") + local(name.removeprefix("@")), name)
    return list(distinct.values())


def _spelled(name: str, parent: str = "") -> str:
    if parent == _ARCHIVE:
        return name.replace("__", "/")
    if name.startswith("?"):
        return f"<{name}?>"
    return name if name.startswith("@") else _NODES.get(name, f"<{name}>")


def _owner(name: str) -> str:
    return {"": "the document", _ARCHIVE: "the archive"}.get(name, f"<{name}>")


def _listing(names: list[str]) -> str:
    if len(names) > _MOST_NAMES + 1:
        names = [*names[:_MOST_NAMES], f"{len(names) - _MOST_NAMES} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _agreed(phrase: str, plural: bool) -> str:
    """A phrase that completes "It ...", for a subject that may be "They"."""
    if not plural:
        return phrase
    adverb = "always " * phrase.startswith("always ")
    verb, blank, rest = phrase.removeprefix(adverb).partition(" ")
    verb = {"is": "are", "has": "have"}.get(verb, verb.removesuffix("s").replace("s,", ","))
    return adverb + verb + (blank + rest).replace(" its ", " their ")


def _one_value(group: Iterable[Tally], side: int) -> str | None:
    """The value that every occurrence has before (0) or after (1), if there is one."""
    values = {each[side] for tally in group for each in tally.all_values or [(None, None)]}
    return values.pop() if len(values) == 1 else None


def _short_sample(tally: Tally) -> Values | None:
    """The commonest change that fits a title whole."""
    fitting = [
        both
        for both in tally.values
        if all(each is not None and len(each) <= _LONGEST_VALUE // 2 for each in both)
    ]
    return max(fitting, key=tally.values.__getitem__, default=None)


def _cut(value: str) -> str:
    return value if len(value) <= _LONGEST_VALUE else value[: _LONGEST_VALUE - 1] + "…"


def _quoted(value: str) -> str:
    """A value in a sentence. A number needs no quotes."""
    is_numeral = value.replace(".", "").removeprefix("-").isdigit()
    return _cut(value) if is_numeral else f'"{_cut(value)}"'
