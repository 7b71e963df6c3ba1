"""The domain of an occurrence: the first that fits."""

from pipeline.causes import place_of
from pipeline.facts import Finding
from pipeline.inputs.index import Index

_BY_ID = {"input:empty": "empty-input", "input:oversized": "oversized-input"}
_BY_KIND = {
    "crash": "pipeline-error",
    "input": "unknown",
    "reorder": "reorder",
    "add": "spurious-output",
}


def domain_of(finding: Finding, index: Index) -> tuple[str, list[str]]:
    """The domain, and for D and E the features that list the member or the attribute."""
    kind, _, tag, attribute = place_of(finding["id"])
    if kind in _BY_KIND:
        return _BY_ID.get(finding["id"], _BY_KIND[kind]), []
    owners = [
        name for name, member in finding["lost"] if name in index and member in index[name].missing
    ]
    if owners:
        return "enum-bug", owners
    if kind == "value":
        return "wrong-value", []
    feature = index.get(tag)
    if feature is None:
        return "unlisted-drop", []
    if feature.support == "none":
        return "unsupported-drop", []
    support = feature.attributes.get(attribute) if attribute else "yes"
    if support in ("partial", "no"):
        return "missing-attribute", [tag]
    return "supported-drop" if support else "unlisted-drop", []
