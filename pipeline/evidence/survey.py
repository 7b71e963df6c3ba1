"""One file's answer to a question about a bug: its sites, their fate, and what they are like.

Describing a site is slow, so of many only a sample is described, of those struck and those spared
apart. How many there are of each is still known.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from pipeline.evidence.aspects import ASPECTS, Families, Observed, Site, observe
from pipeline.evidence.sites import (
    Original,
    attribute_key,
    children_of,
    local,
    local_place,
    site_name,
)
from pipeline.inputs.document import Element
from pipeline.model.causes import Place, place_of, unkeyed
from pipeline.model.report import LabelledCause, Way, is_part

_FEW_SITES = 32  # are never sampled
_FEWEST = 4  # in a sample
_CHILDREN = 6  # that a site of the usual heft has, at most
NO_SITE, MISS, HIT = range(3)  # the fates of a place's candidates


class Question(NamedTuple):
    """A bug or a cause to be explained."""

    name: str
    causes: list[str]
    holding: str | None = None  # as in Bug
    parts: Sequence[str] = ()  # what each bug of its cause holds, if that is split

    def ways(self, cause: LabelledCause) -> list[Way]:
        """Those of one of its causes that belong to it."""
        holding, ways = self.holding, cause["ways"]
        return [
            way for way in ways if holding is None or is_part(holding, self.parts, way["holds"])
        ]


class Allowance(NamedTuple):
    """How much work one question may have done on one file."""

    may_align: bool
    hits: int  # to describe, at most
    misses: int
    is_thorough: bool  # even the slow aspects are looked at


class Struck(NamedTuple):
    """A described site that was struck."""

    bit: int
    cause: str
    member: str | None
    position: list[int] | None
    shape: str  # equal for elements with the same attributes and children


class Block(NamedTuple):
    """One file's sites whose names are in the same namespaces. Each described one has a bit."""

    namespaces: tuple[str, ...]
    is_named: bool  # a cause of the question struck here under its own spelling
    hit_count: int
    miss_count: int
    size: int
    hits: int
    observed: Observed
    struck: list[Struck]
    fates: dict[Place, bytes]  # where only a sample is described: a byte for each candidate
    bulk: int = 0  # how many sites and children of sites it has
    is_aligned: bool = True  # if not, none is described, and `miss_count` may be too low


class _OpenBlock:
    """A block that is being filled."""

    def __init__(self) -> None:
        self.is_named = False
        # By element, so that the sites of one element are neighbours: the cause that struck, or "".
        self.sites: dict[Element, dict[str, str]] = defaultdict(dict)
        self.candidates: dict[Place, list[Element]] = {}
        self.unaligned_hits = self.unaligned_misses = 0

    def fates(self) -> dict[Place, bytes]:
        def fate(element: Element, attribute: str) -> int:
            cause = self.sites[element].get(attribute) if element in self.sites else None
            return NO_SITE if cause is None else HIT if cause else MISS

        return {
            place: bytes([fate(each, place.attribute) for each in candidates])
            for place, candidates in self.candidates.items()
        }


def survey(
    original: Original, question: Question, allowance: Allowance, families: Families
) -> list[Block]:
    """A file's sites for all the places of a question."""
    filling: dict[tuple[str, ...], _OpenBlock] = defaultdict(_OpenBlock)
    by_name = _places_by_site(tuple(question.causes))
    names = [name for name in by_name if not name or original.may_hold(name)]
    for place in [place for name in names for place in by_name[name]]:
        if not original.candidates(place):
            continue
        found = original.find(place, allowance.may_align)
        ids = list({cause["id"]: None for cause in original.causes.get(place, ())})
        own = [each for each in ids if each in question.causes]
        if found.hits is None:
            open_block = (
                filling[_namespaces(found.sites[0], place)] if found.sites else _OpenBlock()
            )
            open_block.is_named |= bool(own)
            ways = [way for each in original.causes.get(place, ()) for way in question.ways(each)]
            open_block.unaligned_hits += min(found.hit_count, sum(way["count"] for way in ways))
            open_block.unaligned_misses += found.miss_count
            continue
        for site in found.sites:
            cause = ""
            if site in found.hits:
                if not _is_of_this_part(site, question, place):
                    continue
                cause = ids[0] if len(ids) == 1 else _spelled_as(site, ids)
            open_block = filling[() if original.is_plain else _namespaces(site, place)]
            open_block.is_named |= cause in own
            causes = open_block.sites[site]
            causes[place.attribute] = cause or causes.get(place.attribute, "")
        for open_block in filling.values():
            open_block.candidates[place] = original.candidates(place)
    is_of_files = not any(by_name)
    return [
        block
        for namespaces, open_block in filling.items()
        for block in _blocks(original, namespaces, open_block, allowance, is_of_files, families)
    ]


@cache
def _places_by_site(causes: tuple[str, ...]) -> dict[str, list[Place]]:
    places = defaultdict(list)
    for place in dict.fromkeys(map(local_place, causes)):
        places[unkeyed(site_name(place))].append(place)
    return places


def _blocks(
    original: Original,
    namespaces: tuple[str, ...],
    open_block: _OpenBlock,
    allowance: Allowance,
    is_of_files: bool,
    families: Families,
) -> Iterator[Block]:
    if open_block.unaligned_hits or open_block.unaligned_misses:
        counts = open_block.unaligned_hits, open_block.unaligned_misses
        yield Block(namespaces, open_block.is_named, *counts, 0, 0, {}, [], {}, is_aligned=False)
    sites = [
        (element, attribute, cause)
        for element, causes in open_block.sites.items()
        for attribute, cause in causes.items()
    ]
    hits = [number for number, (_, _, cause) in enumerate(sites) if cause]
    misses = [number for number, (_, _, cause) in enumerate(sites) if not cause]
    children = sum(map(len, open_block.sites))
    heft = max(1.0, children / (_CHILDREN * len(open_block.sites) or 1))
    some_hits = _some(hits, allowance.hits, heft)
    # Where hits are many, the file's own misses are the best contrast: as large a share of them.
    in_step = min(len(some_hits), len(misses) * len(some_hits) // max(1, len(hits)))
    numbers = sorted(some_hits + _some(misses, max(allowance.misses, round(in_step * heft)), heft))
    if not (chosen := [sites[number] for number in numbers]):
        return
    aspects = [
        name
        for name, aspect in ASPECTS.items()
        if (aspect.holder == "file") == is_of_files
        and (allowance.is_thorough or not aspect.is_slow)
    ]
    groups = [[Site(element, name)] for element, name, _ in chosen]
    if is_of_files:
        groups = [[Site(each.root, "") for each in original.documents.values()]]
    struck = [
        Struck(bit, cause, None, None, "")
        if not site_name(local_place(cause))
        else Struck(bit, cause, *original.position(element), _shape(element))
        for bit, (element, _, cause) in enumerate(chosen)
        if cause
    ]
    yield Block(
        namespaces,
        open_block.is_named,
        hit_count=len(hits),
        miss_count=len(misses),
        size=len(chosen),
        hits=sum([1 << each.bit for each in struck]),
        observed=observe(groups, aspects, families),
        struck=struck,
        fates=open_block.fates() if len(chosen) < len(sites) else {},
        bulk=len(sites) + children,
    )


def _some(numbers: list[int], most: int, heft: float) -> list[int]:
    """A sample of sites. It has fewer if they hold much, which must all be described."""
    most = max(_FEWEST, round(most / heft))
    if len(numbers) <= max(most, _FEW_SITES / heft):
        return numbers
    return random.Random(len(numbers)).sample(numbers, most)


def _shape(element: Element) -> str:
    names = {local(child.tag) for child in children_of(element)}
    names.update([f"@{local(key)}" for key in element.attrib])
    return " ".join(sorted(names)) + "." * bool((element.text or "").strip())


def _namespaces(site: Element, place: Place) -> tuple[str, ...]:
    """Those of the names that a place has in the expected document; () if there are none."""
    if not site_name(place):
        return ()
    parent = site.getparent() if site_name(place) == place.tag else None
    # No other namespace can have the prefix `xml`, which needs no declaration.
    is_open = place.attribute and not place.attribute.startswith("xml:")
    key = attribute_key(site, place.attribute) if is_open else None
    names = (str(site.tag), "" if parent is None else str(parent.tag), key or "")
    found = tuple([name[: name.rfind("}") + 1] for name in names])
    return found if any(found) else ()


def _spelled_as(site: Element, ids: list[str]) -> str:
    """Of causes that differ in their prefixes alone, the one that has this site's."""

    def prefix(cause_id: str) -> str:
        return unkeyed(site_name(place_of(cause_id))).rpartition(":")[0]

    return next((each for each in ids if prefix(each) == (site.prefix or "")), ids[0])


def _is_of_this_part(dropped: Element, question: Question, place: Place) -> bool:
    if question.holding is None or not place.drops_subtree:
        return True
    holds = set()
    for child in children_of(dropped):
        holds.add(name := local(child.tag))
        holds.update([f"{name}/{local(each.tag)}" for each in children_of(child)])
    return is_part(local_path(question.holding), list(map(local_path, question.parts)), holds)


def local_path(path: str) -> str:
    """What a split bug holds, as conditions name it."""
    return "/".join([unkeyed(local(name)) for name in path.split("/")])
