"""A cause cannot show inside a dropped subtree, or in a file that was never compared."""

from collections.abc import Mapping

from pipeline.model.causes import HARNESS_ONLY, place_of


def hides_everything(cause_id: str) -> bool:
    return not place_of(cause_id).compared and cause_id != HARNESS_ONLY


def sites_within(cause_id: str, drop_id: str, elements: Mapping[str, int]) -> int:
    """At most how many of a cause's sites lie among the elements of another cause's drops."""
    place, drop = place_of(cause_id), place_of(drop_id)
    if cause_id == drop_id or not (place.compared and drop.drops_subtree):
        return 0
    is_top = (place.parent, place.tag) == (drop.parent, drop.tag)
    if not (is_top or elements.get(place.parent, 0) > 0):
        return 0
    # Comments are in no count of elements.
    return max(0, elements.get(place.parent if place.site[:1] in "#?" else place.site, 0))
