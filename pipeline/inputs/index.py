"""The feature index: what a library's authors believe that it supports."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import TriageError
from pipeline.inputs.document import Document, Element, UnusableError, text_of
from pipeline.model.facts import MAX_MEMBER, member_key


class Feature(NamedTuple):
    """What the index says of one element."""

    support: str  # full, partial or none
    attributes: Mapping[str, str]  # yes, partial or no
    missing: Mapping[str, str]  # its missing enum members: their spelling, by member key


Index = Mapping[str, Feature]


def parse_index(path: Path, data: bytes) -> Index:
    """The features in the bytes of an index, by name."""
    try:
        root = Document(data).root
    except UnusableError as error:
        raise TriageError(
            f"{path}: the feature index is not XML: {error}. Mend or remove it."
        ) from None
    index: dict[str, Feature] = {}
    for element in root.iter("{*}feature"):
        name, support = _claim(path, element, ("full", "partial", "none"))
        attributes = dict(
            _claim(path, each, ("yes", "partial", "no")) for each in element.iter("{*}attribute")
        )
        members = [text for each in element.iter("{*}missing") if (text := text_of(each).strip())]
        feature = Feature(support, attributes, {member_key(member): member for member in members})
        where = f"{path}, line {element.sourceline}"
        if any(len(member) > MAX_MEMBER for member in members):
            raise TriageError(
                f"{where}: a member of {name} is over {MAX_MEMBER} characters. "
                "List one a <missing>."
            )
        if index.setdefault(name, feature) != feature:
            raise TriageError(f"{where}: {name} is listed twice, differently. Merge the two.")
    if not index and next(root.iter("{*}features"), None) is None:
        raise TriageError(
            f'{path}: this is not a feature index. List <feature name="..." support="..."> in it.'
        )
    return index


def _claim(path: Path, element: Element, levels: tuple[str, ...]) -> tuple[str, str]:
    name, support = element.get("name", "").strip(), element.get("support", "").strip().lower()
    where = f"{path}, line {element.sourceline}"
    if not name:
        raise TriageError(f'{where}: a feature or attribute has no name. Give it name="...".')
    if support not in levels:
        choices = f"Use {', '.join(levels)}."
        raise TriageError(f'{where}: {name} has support="{support}". {choices}')
    return name, support


def parse_sidecar(data: bytes) -> set[str] | None:
    """The elements that a sidecar lists, or None if it is unreadable."""
    try:
        root = Document(data).root
    except UnusableError:
        return None
    return {text_of(name).strip() for name in root.iter("{*}name")}
