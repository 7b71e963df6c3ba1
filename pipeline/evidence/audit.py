"""Where the feature index disagrees with what was measured."""

from collections.abc import Iterator
from typing import TypedDict

from pipeline.evidence.values import Census, attribute_name, member_name
from pipeline.inputs.index import Index


class Claim(TypedDict):
    feature: str  # an element, element@attribute or element=member
    listed: str | None
    kept: int
    lost: int


class Audit(TypedDict):
    overstated: list[Claim]
    understated: list[Claim]
    unlisted: list[Claim]
    note: str


def audit(index: Index, census: Census) -> Audit:
    """A partial claim allows some loss, so only one that is never kept is overstated."""

    def measured(feature: str, listed: str | None, name: str) -> Claim:
        return Claim(feature=feature, listed=listed, kept=census.kept[name], lost=census.lost[name])

    claims = [measured(*each) for each in _claims(index)]
    listed = {claim["feature"] for claim in claims}
    seen = census.kept.keys() | census.lost.keys()
    unlisted = [measured(name, None, name) for name in seen - listed if "=" not in name]
    overstated = [
        each
        for each in claims
        if each["lost"]
        and (
            each["listed"] in ("full", "yes") or (each["listed"] == "partial" and not each["kept"])
        )
    ]
    understated = [
        each for each in claims if each["kept"] and each["listed"] in ("none", "no", "missing")
    ]
    return Audit(
        overstated=sorted(overstated, key=_most_lost),
        understated=sorted(understated, key=lambda each: (-each["kept"], each["feature"])),
        unlisted=sorted(unlisted, key=_most_lost),
        note="A dump holds failing files only, so the counts leave out what passing files kept.",
    )


def _claims(index: Index) -> Iterator[tuple[str, str, str]]:
    """Each claim's subject, what is claimed, and its name in a census."""
    for name, feature in index.items():
        yield name, feature.support, name
        for attribute, support in feature.attributes.items():
            yield attribute_name(name, attribute), support, attribute_name(name, attribute)
        for key, spelling in feature.missing.items():
            yield member_name(name, spelling), "missing", member_name(name, key)


def _most_lost(claim: Claim) -> tuple[int, int, str]:
    return -claim["lost"], -claim["kept"], claim["feature"]
