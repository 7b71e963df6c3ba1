"""A bug in one plain sentence, from the evidence."""

from collections.abc import Iterable
from urllib.parse import unquote

from pipeline.classify.joining import destination, local, manner_of
from pipeline.classify.tally import Tally
from pipeline.inputs.verdicts import PIPELINE_ERROR
from pipeline.model.causes import ARCHIVE, place_of
from pipeline.model.facts import EMPTY, NAMESPACE, RESHAPED, from_first_difference
from pipeline.model.kinds import ADD, CRASH, DROP, MOVE, RENAME, REORDER, SHUFFLE, VALUE, WRAP, Kind
from pipeline.model.manners import described
from pipeline.model.numbers import is_number

_MOST_NAMES = 3
_LONGEST_LIST = 45
_LONGEST_VALUE = 40
_SHORTEST_SAMPLE = 12
_LONGEST_TITLE = 90  # that a sample may make it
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
    if by_kind.keys() == {DROP, ADD} and (title := _refiling(by_kind[DROP], by_kind[ADD])):
        return title
    first, *others = [_clause(kind, own) for kind, own in by_kind.items()]
    title = ", and ".join([first, *others[:1]]) + (", and more" if others[1:] else "")
    return title[0].upper() + title[1:]


def part_title(tally: Tally, holding: str) -> str:
    """The sentence for the occurrences of a split cause that hold one kind of content."""
    if holding:
        return f"<{tally.place.tag}> is lost when it holds <{holding.rpartition('/')[2]}>"
    return f"<{tally.place.tag}> is lost in other cases too"


def _refiling(lost: list[Tally], gained: list[Tally]) -> str:
    """The sentence for members of an archive that all come back in another folder, or ""."""
    olds, news = (
        {tally.place.tag.rpartition("__")[2]: tally.place for tally in side}
        for side in (lost, gained)
    )
    if olds.keys() != news.keys() or any(tally.place.parent != ARCHIVE for tally in lost + gained):
        return ""
    name = min(olds, key=lambda name: (len(olds[name].tag), name))
    old, new = (_spelled(unquote(side[name].tag), ARCHIVE) for side in (olds, news))
    others = f", and {len(lost) - 1} more alike" * (len(lost) > 1)
    return f"The archive's {old} moves to {new}{others}"


def _clause(kind: Kind, group: list[Tally]) -> str:
    if not kind.compared:
        return _failure(group[0])
    places = [tally.place for tally in group]
    things = _names([f"@{each.attribute}" if each.attribute else each.tag for each in places])
    owners = _names([each.tag if each.attribute else each.parent for each in places])
    spread = len(places)
    where = f", at {spread} places{_some_of(owners)}" if len(owners) > 1 else ""
    plural = len(things) > 1 or things == ["#comment"]
    subject = _listing([_spelled(name, places[0].parent) for name in things])

    if kind in _VERBS:
        subject = _described(subject, things, group)
        if len(owners) > 1:
            return f"{subject} {_agreed(kind.phrase, plural)}{where}"
        if places[0].is_root:
            if kind.is_new:
                return f"{subject} {_agreed('is added as the root', plural)}"
            if plural:
                return f"the root is lost when it is {subject.replace(' and ', ' or ')}"
            return f"the root, {subject}, is lost"
        return f"{_owner(owners[0])} {_VERBS[kind]} {subject}"
    if kind is WRAP and owners != [""]:
        inside = f" of <{owners[0]}>" * (not where)
        return f"some content{inside} is wrapped in a new {subject}{where}"
    if kind is WRAP:
        return f"the root is wrapped in a new {subject}"
    if kind is REORDER:
        return f"the children of {subject} are reordered{where}"
    if kind is SHUFFLE:
        inside = where or f" in {_owner(owners[0])}"
        return f"the {subject} elements change places{inside}"

    if len(things) > _MOST_NAMES and len(owners) > 1:
        nouns = "names" if kind is RENAME else "nodes" if kind is MOVE else "values"
        subject, where = f"{nouns} at {spread} places, such as {_spelled(things[0])},", ""
    elif len(owners) > 1 and len(things) == len(group):
        where = ""
    elif len(owners) == 1 and owners[0] not in ("", ARCHIVE):
        subject += f" {'of' if places[0].attribute else 'in'} <{owners[0]}>"
    fate, is_exact = _fate(kind, group)
    clause = f"{subject} {_agreed(fate, plural)}{where}"
    if kind is VALUE and not is_exact and len(things) == 1:
        return clause + _sample(group[0], _LONGEST_TITLE - len(clause))
    return clause


def _described(subject: str, things: list[str], group: list[Tally]) -> str:
    """What is lost or added, with its value if that is always the same."""
    place = group[0].place
    if place.parent == ARCHIVE or things[0][0] in "#?":
        return subject
    if manner_of(group) == EMPTY:
        return f"an empty {subject}" if len(things) == 1 else f"empty {subject}"
    value = _one_value(group, int(place.kind.is_new))
    # That a lost value was always the same says something only if it was lost a few times.
    if not value or len(things) > 1 or not (place.kind.is_new or group[0].count > 2):
        return subject
    return (
        f'{subject}="{_cut(value)}"'
        if place.attribute
        else f"{subject} with the value {_quoted(value)}"
    )


def _fate(kind: Kind, group: list[Tally]) -> tuple[str, bool]:
    """What happens, in words that complete "It ...", and whether they need no sample."""
    manner, place = manner_of(group), group[0].place
    samples = [values for tally in group for values in tally.values]
    if manner == NAMESPACE and len(set(samples)) == 1:
        old, new = samples[0]
        if old and new:
            old, new = from_first_difference(old, new, _LONGEST_VALUE)
            return f"changes namespace from {old} to {new}", True
        return f"enters the namespace {new}" if new else f"leaves the namespace {old}", True
    if manner == NAMESPACE:
        return "changes namespace", True
    if manner == RESHAPED:
        return "becomes a child element" if place.attribute else "becomes an attribute", True
    targets = set[str | None]().union(*[tally.targets for tally in group])
    if kind is RENAME and len(targets) == 1 and (name := targets.pop()):
        return f"is renamed to {f'@{name}' if place.attribute else f'<{name}>'}", True
    if kind is MOVE and (parent := destination(group)):
        another = "another " * (parent == (place.tag if place.attribute else place.parent))
        return f"moves into {another}<{parent}>", True
    if words := described(manner, samples):
        emptied = not any(new for _, new in samples)
        return f"is {words}" if words[0].islower() else f"is garbled: {words}", emptied
    if kind is VALUE and (new := _one_value(group, 1)) is not None:
        if (old := _one_value(group, 0)) is None:
            return f"always becomes {_quoted(new)}", True
        before, after = from_first_difference(old, new, _LONGEST_VALUE)
        return f"changes from {_quoted(before)} to {_quoted(after)}", True
    return kind.phrase, False


def _failure(tally: Tally) -> str:
    if place_of(tally.id).kind is not CRASH:
        return _UNUSABLE.get(tally.id, tally.id)
    _, status, *message = tally.id.split(":", 2)
    telling = f" with {status}" * (status != PIPELINE_ERROR)
    return ": ".join([f"The library fails{telling}", *message])


def _names(names: list[str]) -> list[str]:
    """The distinct ones, whatever their prefix."""
    distinct: dict[str, str] = {}
    for name in names:
        distinct.setdefault("@" * name.startswith("@") + local(name.removeprefix("@")), name)
    return [unquote(name) for name in distinct.values()]  # as a key is escaped in an id


def _spelled(name: str, parent: str = "") -> str:
    if parent == ARCHIVE:
        return name.replace("__", "/")
    if name.startswith("?"):
        return f"<{name}?>"
    return name if name.startswith("@") else _NODES.get(name, f"<{name}>")


def _owner(name: str) -> str:
    return {"": "the document", ARCHIVE: "the archive"}.get(name, f"<{name}>")


def _some_of(owners: list[str]) -> str:
    named = [f"<{name}>" for name in owners if name not in ("", ARCHIVE)][:2]
    return f" ({', '.join(named + ['…'] * (len(named) < len(owners)))})"


def _listing(names: list[str]) -> str:
    """The names, or as many as leave room for a verb."""
    if len(names) > _MOST_NAMES + 1 or (len(names) > 2 and len("".join(names)) > _LONGEST_LIST):
        shown = next((n for n in (3, 2) if len("".join(names[:n])) <= _LONGEST_LIST), 1)
        names = [*names[:shown], f"{len(names) - shown} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _agreed(phrase: str, plural: bool) -> str:
    """A phrase that completes "It ...", for a subject that may be "They"."""
    if not plural:
        return phrase
    adverb = "always " * phrase.startswith("always ")
    verb, blank, rest = phrase.removeprefix(adverb).partition(" ")
    verb = {"is": "are", "has": "have"}.get(verb, verb.removesuffix("s"))
    return adverb + verb + (blank + rest).replace(" its ", " their ")


def _one_value(group: Iterable[Tally], side: int) -> str | None:
    """The value that every occurrence has before (0) or after (1), if there is one."""
    values = {each[side] for tally in group for each in tally.all_values or [(None, None)]}
    return values.pop() if len(values) == 1 else None


def _sample(tally: Tally, room: int) -> str:
    """The commonest change that fits, to end a title with, or else where the commonest differs."""
    ranked = sorted(tally.values, key=tally.values.__getitem__, reverse=True)
    changes = [(old, new) for old, new in ranked if old is not None and new is not None]
    whole = [each for each in changes if max(map(len, each)) <= _LONGEST_VALUE]
    half = (room - len(', such as "" to ""')) // 2
    if changes and half >= _SHORTEST_SAMPLE:
        old, new = (side or "" for side in from_first_difference(*changes[0], half))
        whole.append((_cut(old, half), _cut(new, half)))
    samples = (f", such as {_quoted(old)} to {_quoted(new)}" for old, new in whole)
    return next((words for words in samples if len(words) <= room), "")


def _cut(value: str, room: int = _LONGEST_VALUE) -> str:
    if len(value) > room:
        value = value[: room - 1] + "…"
    return value.replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t")


def _quoted(value: str | None) -> str:
    """A value in a sentence. A number needs no quotes."""
    value = value or ""
    return _cut(value) if is_number(value) and value == value.strip() else f'"{_cut(value)}"'
