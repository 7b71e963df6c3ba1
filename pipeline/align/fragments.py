"""The few characters of each document that show an occurrence."""

import re

from pipeline.align.difference import Occurrence
from pipeline.align.markup import Folds, name_of
from pipeline.align.namespaces import Spellings, shown
from pipeline.model.facts import MAX_FRAGMENT, from_first_difference

_INDENT = re.compile(r">\s*\n\s*<")
_COMMENT = re.compile(r"<(#comment|\?[^>]+)>([^<]*)</[^>]*>")
_CHILDREN = 30


def fragments(
    found: Occurrence, expected: str, actual: str, folds: Folds, spellings: Spellings
) -> tuple[str | None, str | None]:
    """Both sides of an occurrence, given the two elements at which it occurs."""
    if found.attribute:
        values = from_first_difference(found.old, found.new, MAX_FRAGMENT // 2)
        old, new = (
            None if value is None else f'<{found.tag} {found.attribute}="{value}">'
            for value in values
        )
    elif found.kind == "reorder":
        assert found.old and found.new
        names_tell = name_of(found.old) != name_of(found.new)
        old = _order(expected, found.old, names_tell, folds)
        new = _order(actual, found.new, names_tell, folds)
    elif found.kind == "value":
        texts = from_first_difference(
            _own_text(expected, folds), _own_text(actual, folds), MAX_FRAGMENT // 2
        )
        old, new = (f"<{found.tag}>{text}</{found.tag}>" for text in texts)
    else:
        markup = _outline(found.old or found.new or "", folds)
        markup = f"<{found.tag}{spellings.declaration(found.tag)}{markup[len(found.tag) + 1 :]}"
        old, new = (markup, None) if found.kind == "drop" else (None, markup)
    return old and cut(old), new and cut(new)


def cut(markup: str) -> str:
    markup = shown(markup[: 4 * MAX_FRAGMENT])
    if "<#" in markup or "<?" in markup:
        markup = _COMMENT.sub(_as_written, markup)
    return markup if len(markup) <= MAX_FRAGMENT else markup[: MAX_FRAGMENT - 1] + "…"


def _as_written(match: re.Match[str]) -> str:
    return f"<!--{match[2]}-->" if match[1] == "#comment" else f"<{match[1]} {match[2]}?>"


def _outline(element: str, folds: Folds) -> str:
    length = 10 * MAX_FRAGMENT  # enough to fill a fragment once the indentation is gone
    return _INDENT.sub("><", folds.opening(element, length)[:length])


def _own_text(element: str, folds: Folds) -> str:
    texts, _, names = folds.parts(element)[1]
    return texts[0] + "".join(
        f"<{name}/>{text}" for name, text in zip(names, texts[1:], strict=True)
    )


def _order(element: str, first_moved: str, names_tell: bool, folds: Folds) -> str:
    """An element's children from the first that moved: their names alone, if that shows it."""
    _, children, names = folds.parts(element)[1]
    start = children.index(first_moved)
    shown_children = (
        [f"<{name}/>" for name in names[start : start + _CHILDREN]]
        if names_tell
        else [_outline(child, folds) for child in children[start : start + 2]]
    )
    return ("…" if start else "") + "".join(shown_children)
