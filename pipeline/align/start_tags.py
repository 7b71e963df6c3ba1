"""What differs between two start tags, and where an attribute that seems lost has really gone."""

from collections.abc import Sequence
from typing import NamedTuple

from pipeline.align.difference import NOWHERE, UNSET, Change, Difference, Step, cause_id, make
from pipeline.align.markup import Folds, attributes, escaped, local_name, plain, tag_of, unmarked
from pipeline.align.namespaces import Spellings
from pipeline.align.texts import Texts
from pipeline.model.facts import NAMESPACE, RESHAPED
from pipeline.model.kinds import ADD, DROP, MOVE, RENAME

Drift = frozenset[tuple[str, str]]  # the changes of namespace that elements above have made


class Settled(NamedTuple):
    """What the names in two start tags settle, whatever their values.

    A value's position is that in its start tag, split at the quotes.
    """

    renames: tuple[Change, ...]
    kept: list[tuple[str, int, int]]  # an attribute, and the position of its value on each side
    dropped: list[tuple[str, str, int]]  # a cause id, an attribute, and the position of its value
    added: list[tuple[str, str, int]]
    drift: Drift  # for the content


class StartTags:
    """Compares start tags, under one drift."""

    def __init__(self, spellings: Spellings, texts: Texts, drift: Drift) -> None:
        self._spellings = spellings
        self._texts = texts
        self._drift = drift
        self._settled: dict[tuple[str, ...], Settled] = {}

    def compare(
        self, parent: str, tag: str, expected: str, actual: str
    ) -> tuple[list[Change], Drift]:
        """The changes between two start tags, and the drift for what the elements hold."""
        olds, news = expected.split('"'), actual.split('"')
        key = (parent, tag, *olds[::2], *news[::2])
        settled = self._settled.get(key) or self._settled.setdefault(
            key, self._settle(parent, tag, olds, news)
        )
        renames, kept, dropped, added, drift = settled
        changes = [*renames]
        for name, x, y in kept:
            if olds[x] != news[y] and (
                change := self._texts.value_change(parent, tag, name, olds[x], news[y])
            ):
                changes.append(change)
        for cause, name, x in dropped:
            changes.append(make(Change, (cause, DROP, name, plain(olds[x]), None, "", *UNSET)))
        for cause, name, y in added:
            changes.append(make(Change, (cause, ADD, name, None, plain(news[y]), "", *UNSET)))
        return changes, drift

    def _settle(self, parent: str, tag: str, olds: list[str], news: list[str]) -> Settled:
        (old_name, before), (new_name, after) = _names(olds), _names(news)
        drift, renames = self._drift, []
        if old_name != new_name:
            uris = self._namespaces(old_name, new_name, is_attribute=False)
            rename = Change(cause_id(RENAME, parent, tag), RENAME, to=new_name)
            if local_name(old_name) != local_name(new_name):
                renames.append(rename)
            elif uris not in drift:
                renames.append(rename._replace(manner=NAMESPACE, values=uris))
            if uris[0] != uris[1]:
                drift |= {uris}
        spare = {local_name(name): name for name in reversed(after) if name not in before}
        kept, dropped = [], []
        for name, x in before.items():
            partner = name if name in after else spare.pop(local_name(name), None)
            if partner is None:
                dropped.append((cause_id(DROP, parent, tag, name), name, x))
                continue
            kept.append((name, x, after.pop(partner)))
            if partner != name:
                uris = self._namespaces(name, partner, is_attribute=True)
                # An attribute with no prefix is in no namespace, whatever its element is in.
                if uris not in drift or not uris[0]:
                    cause = cause_id(RENAME, parent, tag, name)
                    renames.append(
                        Change(cause, RENAME, name, manner=NAMESPACE, to=partner, values=uris)
                    )
        added = [(cause_id(ADD, parent, tag, name), name, y) for name, y in after.items()]
        return Settled(tuple(renames), kept, dropped, added, drift)

    def _namespaces(self, old: str, new: str, *, is_attribute: bool) -> tuple[str, str]:
        namespace = self._spellings.namespace
        return (
            plain(namespace(old, is_attribute=is_attribute)),
            plain(namespace(new, is_attribute=is_attribute, is_actual=True)),
        )


def _names(parts: list[str]) -> tuple[str, dict[str, int]]:
    """The element's name, and the position of each attribute's value."""
    name = parts[0][1:].partition(" ")[0].removesuffix("/")
    return name, {parts[x - 1].rpartition(" ")[2][:-1]: x for x in range(1, len(parts), 2)}


def with_attributes_traced(whole: Difference, folds: Folds, texts: Texts) -> Difference:
    """Join each attribute that an element lost or gained to its counterpart among the children.

    That is the same attribute, unchanged, on a child; or a child of its name that holds only text.
    """
    loose = {
        local_name(change.attribute): change
        for change in whole.changes
        if change.attribute and change.kind.takes_subtree
    }
    if not loose:
        return whole
    parent, tag = whole.parent, whole.tag
    own: dict[Change, Sequence[Change]] = {}  # what takes the place of each that is traced
    counterparts = _counterparts(loose, whole.steps, folds)
    steps: list[Step] = []
    for step in whole.steps:
        i, j, inner = step
        if inner.alone:
            ours = loose.get(local_name(inner.tag))
            theirs = inner.changes[0]
            if ours and ours not in own and counterparts.get(ours) is step:
                name, extras = ours.attribute, _attributes_alone(inner)
                if ours.kind is DROP:
                    own[ours] = _reshaped(
                        parent, tag, name, ours.old, theirs.new, inner.tag, j, texts
                    )
                    steps += (
                        [((), j, Difference(inner.parent, inner.tag, extras))] if extras else []
                    )
                    continue
                own[ours] = ()
                reshaped = _reshaped(
                    inner.parent, inner.tag, "", theirs.old, ours.new, name, None, texts
                )
                step = (i, (), Difference(inner.parent, inner.tag, reshaped + extras))
            steps.append(step)
            continue
        changes = inner.changes
        for theirs in inner.changes:
            ours = loose.get(local_name(theirs.attribute))
            if not ours or ours.attribute != theirs.attribute or not theirs.kind.takes_subtree:
                continue
            if (ours.old, ours.new) != (theirs.new, theirs.old):
                continue
            if ours.kind is ADD:  # several children may give theirs to one parent
                own[ours] = ()
                moved = _moved(inner, theirs)._replace(target=NOWHERE)
                changes = [moved if each is theirs else each for each in changes]
            elif ours not in own:
                own[ours] = [_moved(whole, ours)._replace(target=j)]
                changes = [each for each in changes if each is not theirs]
        if changes is inner.changes:
            steps.append(step)
        elif changes or inner.steps:
            steps.append((i, j, Difference(inner.parent, inner.tag, changes, inner.steps)))
    if not own:
        return whole
    changes = [
        each
        for change in whole.changes
        for each in (own.get(change, (change,)) if change.attribute else (change,))
    ]
    return Difference(parent, tag, changes, steps)


def _counterparts(
    loose: dict[str, Change], steps: Sequence[Step], folds: Folds
) -> dict[Change, Step]:
    """The child that each attribute became, or was: one with its value, or else the first."""
    found: dict[Change, Step] = {}
    for step in steps:
        child = step[2]
        attribute = loose.get(local_name(child.tag)) if child.alone else None
        if not attribute or any(folds.inside(child.alone)[1::2]):  # an element or a note
            continue
        change = child.changes[0]
        if not change.kind.takes_subtree or change.kind is attribute.kind:
            continue
        if (change.old, change.new) == (attribute.new, attribute.old):
            found[attribute] = step
        # A child with attributes of its own is more than a value, so the value must bear it out.
        elif " " not in child.alone.partition(">")[0]:
            found.setdefault(attribute, step)
    return found


def _attributes_alone(child: Difference) -> list[Change]:
    """The attributes of a dropped or added element, each as a change of its own."""
    kind = child.changes[0].kind
    return [
        Change(cause_id(kind, child.parent, child.tag, name), kind, name)._replace(
            old=None if kind.is_new else plain(value), new=plain(value) if kind.is_new else None
        )
        for name, value in attributes(child.alone.partition(">")[0]).items()
    ]


def _moved(owner: Difference, lost: Change) -> Change:
    cause = cause_id(MOVE, owner.parent, owner.tag, lost.attribute)
    return Change(cause, MOVE, lost.attribute, lost.old, lost.old)


def _reshaped(
    parent: str,
    tag: str,
    attribute: str,
    old: str | None,
    new: str | None,
    name: str,
    target: int | tuple[int, ...] | None,
    texts: Texts,
) -> list[Change]:
    """An attribute that became a child, or the reverse, with any change in its value."""
    to = tag_of(name) if attribute else f"@{unmarked(name)}"
    cause = cause_id(RENAME, parent, tag, attribute)
    changes = [Change(cause, RENAME, attribute, old, new, RESHAPED, to, target)]
    if old != new:
        value = texts.value_change(parent, tag, attribute, escaped(old or ""), escaped(new or ""))
        changes += [value._replace(target=target)] if value else []
    return changes
