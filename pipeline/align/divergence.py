"""Where a harness that walks both documents by position stops."""

from pipeline.align.differ import Differ
from pipeline.align.markup import name_of
from pipeline.align.namespaces import shown
from pipeline.align.texts import preserves, same_texts
from pipeline.align.values import is_blank, same_value
from pipeline.model.facts import Divergence


def first_divergence(differ: Differ, expected: str, actual: str) -> Divergence | None:
    # A path is a chain of (name, parent's path), so that a step costs the same at any depth.
    pending: list[tuple[str | None, str, _Path, bool]] = [(expected, actual, None, False)]
    while pending:
        old, new, parent_path, preserve = pending.pop()
        if old is None:
            return _divergence("child-count", parent_path)
        if old == new:
            continue
        path = (name_of(old), parent_path)
        if path[0] != name_of(new):
            return _divergence("element-name", path)
        old_attributes, (old_texts, old_children, _) = differ.folds.parts(old)
        new_attributes, (new_texts, new_children, _) = differ.folds.parts(new)
        preserve = preserves(old_attributes, preserve)
        if not _same_text(differ, old_texts, new_texts, preserve):
            return _divergence("text", path)
        for before, after in zip(
            sorted(old_attributes.items()), sorted(new_attributes.items()), strict=False
        ):
            if before[0] != after[0] or not same_value(before[1], after[1], differ.exact_numbers):
                return _divergence("attribute", path)
        if len(old_attributes) != len(new_attributes):
            return _divergence("attribute-count", path)
        if len(old_children) != len(new_children):
            pending.append((None, "", path, preserve))
        children = list(zip(old_children, new_children, strict=False))
        pending += [(before, after, path, preserve) for before, after in reversed(children)]
    return None


_Path = tuple[str, "_Path"] | None


def _same_text(differ: Differ, expected: list[str], actual: list[str], preserve: bool) -> bool:
    old, new = "".join(expected), "".join(actual)
    if not preserve and is_blank(old) and is_blank(new):
        return True
    if len(expected) != len(actual):
        return same_value(old, new, differ.exact_numbers)
    return same_texts(expected, actual, differ.exact_numbers)


def _divergence(mismatch: str, path: _Path) -> Divergence:
    names = []
    while path:
        name, path = path
        names.append(shown(name))
    return Divergence(type=mismatch, path="/".join(reversed(names)) or "/", element=names[0])
