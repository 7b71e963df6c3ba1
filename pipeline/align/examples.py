"""Examples: where a change is, and the few characters of each document that show it."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from pipeline.align.alignment import Alignment
from pipeline.align.difference import NOWHERE, Change, Elsewhere, Trail, Way
from pipeline.align.markup import (
    DOCTYPE,
    Folds,
    attributes,
    is_note,
    local_name,
    name_of,
    plain,
    tag_of,
    unmarked,
)
from pipeline.align.siblings import positions_of
from pipeline.inputs.document import with_entities
from pipeline.model.facts import MAX_FRAGMENT, NAMESPACE, RESHAPED, Example, from_first_difference
from pipeline.model.kinds import MOVE, SHUFFLE
from pipeline.model.manners import UNDECLARED_PREFIX

_INDENT = re.compile(r">\s*\n\s*<")
_NOTE = re.compile(r"<(#comment|\?[^>]+)>([^<]*)(?:</[^>]*>)?")
_CHILDREN = 30
_FEW = 50
_OUTLINE = 10 * MAX_FRAGMENT  # enough to fill a fragment once the indentation is gone


class _Node:
    """An element or a note of one document."""

    def __init__(self, markup: str, parent: "_Node | None", position: int, folds: Folds) -> None:
        self.markup = markup
        self.parent = parent
        self._position = position  # among its parent's elements and then notes
        self._folds = folds
        self._children: dict[int, _Node] = {}
        self.content = folds.inside(markup)
        self._positions: dict[str, list[int]] = {}
        self._path = ""
        self.number = -1  # how many nodes start before it in the document, once that is known

    @cached_property
    def attributes(self) -> dict[str, str]:
        return attributes(_head(self))

    @property
    def path(self) -> str:
        if self.parent and not self._path:
            self._path = f"{self.parent.path}/{self.parent._step(self._position, self.markup)}"
        return self._path

    def follow(self, way: Way) -> "_Node | None":
        if isinstance(way, int):
            return None if way == NOWHERE else self._children.get(way) or self._child(way)
        node = self
        while isinstance(way, Elsewhere) and node.parent:
            node = node.parent
        for position in way:
            node = node._children.get(position) or node._child(position)
        return node

    def _child(self, position: int) -> "_Node":
        _, children, _, notes = self.content
        note = position - len(children)
        markup = children[position] if note < 0 else notes[note]
        node = self._children[position] = _Node(markup, self, position, self._folds)
        return node

    def number_all(self) -> None:
        """Number the nodes that were reached from here, and let go of them: they refer back."""
        pending = [self]
        for parent in pending:
            _, nodes, _, notes = parent.content
            reached, parent._children = parent._children, {}
            if notes and reached:
                nodes = self._folds.nodes(parent.markup)
                places = sorted(range(len(nodes)), key=lambda n: is_note(nodes[n][1]))
                reached = {places[position]: node for position, node in reached.items()}
            number, passed = parent.number + 1, 0
            for place in sorted(reached):
                number += self._folds.count("".join(nodes[passed:place]))
                reached[place].number, passed = number, place
            pending += reached.values()

    def _step(self, position: int, markup: str) -> str:
        _, children, names, notes = self.content
        if position < len(names) < _FEW and not self._folds.has_keys:
            name = names[position]
            return f"{name}[{names[:position].count(name) + 1}]" if names.count(name) > 1 else name
        if not self._positions:
            tags = list(map(name_of, children)) if self._folds.has_keys else names
            self._positions = positions_of([*tags, *map(name_of, notes)])
        name = name_of(markup)
        test = name
        if is_note(name) and markup != DOCTYPE:
            test = f"processing-instruction('{name[1:]}')" if name[0] == "?" else "comment()"
        namesakes = self._positions[name]
        return f"{test}[{bisect_left(namesakes, position) + 1}]" if len(namesakes) > 1 else test


class Examples:
    """Makes the examples of one pair."""

    def __init__(self, alignment: Alignment) -> None:
        self._alignment = alignment
        self._folds = folds = alignment.folds
        old, new = (
            _Node(side.folded.top, None, 0, folds)
            for side in (alignment.expected, alignment.actual)
        )
        self._tops = old, new
        self._ends: dict[int, tuple[_Node | None, _Node | None]] = {}  # by a trail's identity

    def of(self, changes: Sequence[tuple[Change, Trail]]) -> list[Example]:
        """An example for each change, at the end of its trail."""
        places = [self._places(change, trail) for change, trail in changes]
        for top in self._tops:
            top.number_all()
        old_lines = self._alignment.expected.lines.of([old.number for old, _ in places if old])
        new_lines = self._alignment.actual.lines.of([new.number for _, new in places if new])
        examples = []
        for (change, _), (old, new) in zip(changes, places, strict=True):
            expected, actual = self._fragments(change, old, new)
            at = (new if change.kind.is_new and not change.attribute else old) or self._tops[0]
            examples.append(
                Example(
                    path="/" if at.markup == DOCTYPE else unmarked(at.path) or "/",
                    expected=expected and _cut(expected),
                    actual=actual and _cut(actual),
                    expected_line=old_lines.get(old.number) if old else None,
                    actual_line=new_lines.get(new.number) if new else None,
                    to=_destination(change, at, new),
                )
            )
        return examples

    def _end(self, trail: Trail) -> tuple[_Node | None, _Node | None]:
        if trail is None:
            return self._tops
        if id(trail) not in self._ends:
            (old, new), (i, j, _) = self._end(trail[0]), trail[1]
            self._ends[id(trail)] = old and old.follow(i), new and new.follow(j)
        return self._ends[id(trail)]

    def _places(self, change: Change, trail: Trail) -> tuple[_Node | None, _Node | None]:
        old, new = self._end(trail)
        if new and change.target is not None:
            new = new.parent if change.target == NOWHERE else new.follow(change.target)
        return old, new

    def _fragments(
        self, change: Change, old: _Node | None, new: _Node | None
    ) -> tuple[str | None, str | None]:
        if change.order:
            return _orders(*change.order)
        if old is None or new is None:
            return self._outline(old) if old else None, self._outline(new) if new else None
        if change.manner == NAMESPACE and change.values:
            names = change.attribute or name_of(old.markup), change.to or ""
            before, after = (
                _start_tag(node, name, _declaration(name.rpartition(":")[0], uri, change.attribute))
                for node, name, uri in zip((old, new), names, change.values, strict=True)
            )
            return before, after
        is_value = change.old is not None and change.new is not None and not change.to
        if change.attribute:
            was, now = (node.attributes.get(change.attribute) for node in (old, new))
            cut = from_first_difference(was, now, MAX_FRAGMENT // 2)
            before, after = (
                _start_tag(node, change.attribute, self._bindings(change, value), value)
                for node, value in zip((old, new), cut, strict=True)
            )
            is_child = change.target is not None and change.kind is not MOVE
            return before, self._outline(new) if is_child else after
        if new.parent and (change.to or "")[:1] == "@" and change.manner == RESHAPED:
            return self._outline(old), _start_tag(new, (change.to or "")[1:])
        if is_value:
            texts = from_first_difference(_own_text(old), _own_text(new), MAX_FRAGMENT // 2)
            before, after = (
                f"<{name_of(node.markup)}{self._bindings(change, text)}>{text}"
                f"</{name_of(node.markup)}>"
                for node, text in zip((old, new), texts, strict=True)
            )
            return before, after
        outlines = self._outline(old), self._outline(new)
        if change.kind is SHUFFLE:
            return from_first_difference(*outlines, MAX_FRAGMENT)
        return outlines

    def _bindings(self, change: Change, value: str | None) -> str:
        """The declarations that tell two values apart, where their spelling does not."""
        if change.manner != UNDECLARED_PREFIX or not value:
            return ""
        bindings = self._alignment.spellings.bindings_in(value)
        return "".join([_declaration(prefix, uri, "") for prefix, uri in bindings.items()])

    def _outline(self, node: _Node) -> str:
        if node.markup == DOCTYPE:
            return self._alignment.doctype
        pieces, length = [], 0
        for piece in self._folds.unfolded(node.markup):
            pieces.append(piece[:_OUTLINE])
            length += len(piece)
            if length > _OUTLINE:
                break
        outline = "".join(pieces).removeprefix("<>").removesuffix("</>")
        return _INDENT.sub("><", outline) if "\n" in outline else outline


def _destination(change: Change, old: _Node, new: _Node | None) -> str | None:
    """The path of what moved, or the new name of what was renamed."""
    if change.kind is MOVE and new:
        return unmarked(f"{new.path}/@{change.attribute}" if change.attribute else new.path)
    if not change.to:
        return None
    is_spelled_alike = unmarked(change.to) == unmarked(change.attribute or name_of(old.markup))
    if is_spelled_alike and change.manner == NAMESPACE and change.values:
        return f"{{{change.values[1]}}}{local_name(change.to)}"
    return unmarked(change.to)


def _head(node: _Node) -> str:
    return node.markup.partition(">")[0]


def _declaration(prefix: str, uri: str | None, attribute: str) -> str:
    if (attribute and not prefix) or (prefix and not uri) or prefix == "xml":
        return ""
    return f' xmlns{prefix and ":"}{prefix}="{uri}"'


def _start_tag(
    node: _Node, attribute: str, declarations: str = "", value: str | None = None
) -> str:
    """A start tag. In a long one the attribute in question comes first, as this value."""
    head = _head(node)
    name = name_of(head)
    if len(head) + len(declarations) >= MAX_FRAGMENT and attribute in node.attributes:
        values = {attribute: ""} | dict(islice(node.attributes.items(), MAX_FRAGMENT // 4))
        values[attribute] = value or node.attributes[attribute]
        head = f"<{name}" + "".join([f' {key}="{each}"' for key, each in values.items()])
    return f"<{name}{declarations}{head[len(name) + 1 :]}>"


def _own_text(node: _Node) -> str:
    texts, _, names, _ = node.content
    return texts[0] + "".join(
        [f"<{tag_of(name)}/>{text}" for name, text in zip(names, texts[1:], strict=True)]
    )


def _orders(before: Sequence[str], after: Sequence[str]) -> tuple[str, str]:
    """The surviving children's names, from the first that differs."""
    start = next(n for n, name in enumerate(before) if name != after[n])
    old, new = (
        "…" * bool(start) + "".join([f"<{name}/>" for name in names[start : start + _CHILDREN]])
        for names in (before, after)
    )
    return old, new


def _cut(markup: str) -> str:
    markup = with_entities(unmarked(markup[: 4 * MAX_FRAGMENT]))
    if "<#" in markup or "<?" in markup:
        markup = _NOTE.sub(_as_written, markup)
    return markup if len(markup) <= MAX_FRAGMENT else markup[: MAX_FRAGMENT - 1] + "…"


def _as_written(note: re.Match[str]) -> str:
    text = plain(note[2])
    return f"<!--{text}-->" if note[1] == "#comment" else f"<{note[1]}{text and ' '}{text}?>"
