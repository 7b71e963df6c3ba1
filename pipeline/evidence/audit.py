"""Where the feature index disagrees with what was measured."""

from collections.abc import Iterator
from typing import TypedDict

from pipeline.evidence.census import Census
from pipeline.inputs.index import Index


class Claim(TypedDict):
    """What the index lists of a feature, and what was measured."""

    feature: str  # an element, element@attribute or element=member
    listed: str | None
    kept: int
    lost: int


class Audit(TypedDict):
    """The claims that the dump contradicts, and the features that have none."""

    overstated: list[Claim]
    understated: list[Claim]
    unlisted: list[Claim]
    note: str  # what limits the evidence


def audit(index: Index, census: Census, notes: list[str]) -> Audit:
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
        note=" ".join(notes),
    )


def _claims(index: Index) -> Iterator[tuple[str, str, str]]:
    """Each claim's subject, what is claimed, and its name in a census."""
    for name, feature in index.items():
        yield name, feature.support, name
        for attribute, support in feature.attributes.items():
            yield f"{name}@{attribute}", support, f"{name}@{attribute}"
        for key, spelling in feature.missing.items():
            yield f"{name}={spelling}", "missing", f"{name}={key}"


def _most_lost(claim: Claim) -> tuple[int, int, str]:
    return -claim["lost"], -claim["kept"], claim["feature"]
