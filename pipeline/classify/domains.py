"""The domain of an occurrence: the first that fits."""

from pipeline.inputs.index import Index
from pipeline.model.causes import place_of
from pipeline.model.facts import Finding
from pipeline.model.kinds import DROP, VALUE

_BY_ID = {"input:empty": "empty-input", "input:oversized": "oversized-input"}


def domain_of(finding: Finding, index: Index) -> tuple[str, list[str]]:
    """The domain, and for D and E the features that list the member or the attribute."""
    kind, _, tag, attribute = place_of(finding["id"])
    if kind not in (DROP, VALUE):
        return _BY_ID.get(finding["id"], kind.domain), []
    owners = [
        name for name, member in finding["lost"] if name in index and member in index[name].missing
    ]
    if owners:
        return "enum-bug", owners
    if kind is VALUE:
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
