"""Where a harness that walks both documents by position stops.

Such a harness reads numbers as numbers, and sees no comment and no blank between elements.
"""

from pipeline.align.alignment import Alignment
from pipeline.align.markup import attributes, is_blank, name_of, unmarked
from pipeline.align.texts import Texts, preserves
from pipeline.model.facts import Divergence
from pipeline.model.kinds import RESPELL

_Names = tuple[str, "_Names"] | None  # a chain, so that a step costs the same at any depth


def first_divergence(alignment: Alignment) -> Divergence | None:
    """The first mismatch of the walk, if it meets one."""
    folds, texts = alignment.folds, alignment.texts
    tops = alignment.expected.folded.top, alignment.actual.folded.top
    pending: list[tuple[str | None, str, _Names, bool]] = [(*tops, None, False)]
    while pending:
        old, new, above, preserve = pending.pop()
        if old is None:
            return _divergence("child-count", above)
        path = (name_of(old), above)
        (start_tag, _, rest), (new_start_tag, _, new_rest) = old.partition(">"), new.partition(">")
        if start_tag != new_start_tag and path[0] != name_of(new):
            return _divergence("element-name", path)
        old_texts, old_children, _, _ = folds.content(rest)
        new_texts, new_children, _, _ = folds.content(new_rest)
        if "xml:space" in start_tag:
            preserve = preserves(attributes(start_tag), preserve)
        if old_texts != new_texts and not _same_text(texts, old_texts, new_texts, preserve):
            return _divergence("text", path)
        if start_tag != new_start_tag:
            olds, news = (sorted(attributes(each).items()) for each in (start_tag, new_start_tag))
            for (name, before), (new_name, after) in zip(olds, news, strict=False):
                if name != new_name or not _same(texts, name, before, after):
                    return _divergence("attribute", path)
            if len(olds) != len(news):
                return _divergence("attribute-count", path)
        if len(old_children) != len(new_children):
            pending.append((None, "", path, preserve))
        children = zip(old_children, new_children, strict=False)
        pending += [(one, other, path, preserve) for one, other in children if one != other][::-1]
    return None


def _same(texts: Texts, attribute: str, old: str, new: str) -> bool:
    change = old != new and texts.value_change("", "", attribute, old, new)
    return not change or change.kind is RESPELL


def _same_text(texts: Texts, expected: list[str], actual: list[str], preserve: bool) -> bool:
    old, new = "".join(expected), "".join(actual)
    if not preserve and is_blank(old) and is_blank(new):
        return True
    if len(expected) != len(actual):
        return _same(texts, "", old, new)
    return all(_same(texts, "", *pieces) for pieces in zip(expected, actual, strict=True))


def _divergence(mismatch: str, path: _Names) -> Divergence:
    names = []
    while path:
        name, path = path
        names.append(unmarked(name))
    return Divergence(type=mismatch, path="/".join(reversed(names)) or "/", element=names[0])
