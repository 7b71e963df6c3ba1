"""What tells the sites that a bug struck from those that it spared, as values to be shown."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypedDict

from pipeline.errors import counted
from pipeline.evidence.aspects import Subject
from pipeline.evidence.candidates import SitePool, condition_on
from pipeline.evidence.conditions import Condition, worded
from pipeline.evidence.luck import Table
from pipeline.evidence.sites import local_place, site_name
from pipeline.evidence.survey import Block, Question, local_path
from pipeline.evidence.triggers import Fit, Search
from pipeline.model.facts import Key
from pipeline.model.kinds import REORDER
from pipeline.model.numbers import is_number

_FEW = 3  # sites, that show nothing either way
_ALIKE = 2
_TYPICAL, _TYPICAL_OF_A_FILE = 30, 3
_KEY_VALUES = 3  # that an attribute must have, at least, to be taken for a name


class StruckSite(TypedDict):
    """A site that was struck. `position` is as in an Occurrence, and None for a whole file."""

    file: str
    member: str | None
    position: list[int] | None
    cause: str


class TriggerCounts(TypedDict):
    """It struck `affected` of the `of` sites that meet a trigger, and so many of the others."""

    affected: int
    of: int
    others_affected: int
    others: int
    share: float  # of all the hits


class Trigger(TriggerCounts):
    """Conditions under which a bug strikes."""

    text: str
    alike: list[str]  # some of the conditions that the dump cannot tell from this one
    files: int  # in which it was seen to strike
    conditions: list[Condition]
    typical: list[StruckSite]  # of the commonest shape first, and from the smallest files


class Contrast(TypedDict):
    """What tells the sites that were struck from the others."""

    finding: Literal["always", "conditional", "inseparable", "thin", "unmeasured"]
    headline: str  # the finding as a sentence, which the triggers or the guess follow
    triggers: list[Trigger]
    guess: Trigger | None  # where the evidence is thin
    sites: int
    sites_hit: int
    unexplained: int  # struck sites that meet no trigger
    typical: list[StruckSite]  # of those
    exact: bool  # if not, the counts are estimated from a sample
    key: dict[str, str] | None  # the `[[key]]` rule that a trigger suggests
    notes: list[str]  # what limits the evidence


class FileBlock(NamedTuple):
    """A block, with the file that it is of."""

    file: str
    file_size: int
    block: Block


def unmeasured(reason: str) -> Contrast:
    """The contrast of a question whose documents cannot be looked at."""
    return Contrast(
        finding="unmeasured",
        headline=f"None can be sought: {reason}.",
        triggers=[],
        guess=None,
        sites=0,
        sites_hit=0,
        unexplained=0,
        typical=[],
        exact=True,
        key=None,
        notes=[],
    )


def in_scope(found: Sequence[FileBlock]) -> list[FileBlock]:
    """The blocks in the bug's own namespaces, of the smallest files first."""
    namespaces = {each.block.namespaces for each in found if each.block.is_named}
    return sorted(
        (each for each in found if each.block.namespaces in namespaces),
        key=lambda each: (each.file_size, each.file),
    )


def contrast(question: Question, found: Sequence[FileBlock]) -> Contrast:
    """What the blocks that are `in_scope` show."""
    blocks = [each.block for each in found]
    if not any(block.hits for block in blocks):
        return unmeasured("it strikes no element of a document that can be read")
    hit, spared = sum(each.hit_count for each in blocks), sum(each.miss_count for each in blocks)
    described = sum(block.size for block in blocks)
    has_contrast = any(block.size > block.hits.bit_count() for block in blocks)
    of_order = all(local_place(each).kind is REORDER for each in question.causes)
    search = Search(
        blocks if has_contrast else [each._replace(observed={}) for each in blocks], of_order
    )
    told = _Telling(question, [each for each in found if each.block.size], search.pool)
    strikes = f"It strikes {hit} of {counted(hit + spared, _site_noun(question))}"
    result = unmeasured("")
    result.update({"sites": hit + spared, "sites_hit": hit, "unexplained": hit})
    left = search.pool.hits
    if not spared and hit >= _FEW:
        result.update({"finding": "always", "headline": f"always. {strikes}.", "unexplained": 0})
        result["triggers"] = [told.always(hit)]
    elif fits := search.triggers(_given(question, search.pool)):
        for fit in fits:
            left &= ~fit.candidate.sites
        result.update({"finding": "conditional", "headline": f"{strikes}, when:"})
        result["triggers"] = [told.trigger(fit) for fit in fits]
        result["unexplained"] = search.counts(left).met_hit
        result["key"] = next(told.keys(fits), None)
    elif (guess := search.guess()) or _rarer_fate(blocks) <= _FEW or not has_contrast:
        thin = f"{strikes}: the evidence is too thin to name a trigger."
        result.update({"finding": "thin", "headline": thin + " What fits so far:" * bool(guess)})
        result["guess"] = guess and told.trigger(guess)
    else:
        headline = f"{strikes}, and nothing separates those from the others."
        result.update({"finding": "inseparable", "headline": headline})
    result["typical"] = told.typical(left)
    is_estimated = described < hit + spared and spared and (result["triggers"] or result["guess"])
    result["exact"] = all(each.is_aligned for each in blocks) and not is_estimated
    result["notes"] = remarks(result)
    return result


def remarks(told: Contrast) -> list[str]:
    """The first of its notes: those on its counts."""
    notes = []
    if told["triggers"] and told["unexplained"]:
        notes.append(f"No clear condition accounts for the other {told['unexplained']}.")
    if not told["exact"]:
        notes.append("The counts are estimated from a sample of the sites.")
    return notes


def trigger_counts(counts: Table) -> TriggerCounts:
    """As a trigger holds them."""
    return TriggerCounts(
        affected=counts.met_hit,
        of=counts.met_hit + counts.met_spared,
        others_affected=counts.other_hit,
        others=counts.other_hit + counts.other_spared,
        share=counts.met_hit / (counts.met_hit + counts.other_hit),
    )


def _rarer_fate(blocks: Sequence[Block]) -> int:
    """How often the rarer fate was seen. If no file has both, a file shows its fate only once."""
    counts = [each.hit_count for each in blocks], [each.miss_count for each in blocks]
    has_both = any(each.hit_count and each.miss_count for each in blocks)
    return min(sum(each if has_both else map(bool, each)) for each in counts)


def _site_noun(question: Question) -> str:
    names = {site_name(local_place(each)) for each in question.causes}
    if len(names) > 1:
        return "site"
    return f"<{name}> site" if (name := names.pop()) else "document"


def _given(question: Question, pool: SitePool) -> list[Condition]:
    """The conditions that need no proof, since there is a reason to ask just those.

    A cause was split by what its elements hold. And libraries so often leave out what is empty
    that, if it is all that is lost, two such are enough.
    """
    parts = question.parts if question.holding is None else filter(None, [question.holding])
    subjects = [Subject("content", local_path(part)) for part in parts]
    empty = Subject("empty", "")
    are_drops = all(local_place(each).drops_subtree for each in question.causes)
    if (
        are_drops
        and pool.observed.get(empty, {}).get(None) == pool.hits
        and pool.hits.bit_count() > 1
    ):
        subjects.append(empty)
    return [condition_on(subject) for subject in subjects]


class _Telling:
    """Turns what a search found into plain values."""

    def __init__(self, question: Question, found: list[FileBlock], pool: SitePool) -> None:
        self._found = found
        self._pool = pool
        self._places = {local_place(each) for each in question.causes}

    def always(self, hit: int) -> Trigger:
        return self._trigger("always", self._pool.hits, Table(hit, 0, 0, 0), (), ())

    def trigger(self, fit: Fit) -> Trigger:
        hits, conditions = fit.candidate.sites & self._pool.hits, fit.candidate.conditions
        attribute = self._attribute_of(hits)
        text = ", and ".join([worded(each, attribute) for each in conditions])
        alike = [worded(each, attribute) for each in fit.alike[:_ALIKE]]
        return self._trigger(text, hits, fit.counts, conditions, alike)

    def _trigger(
        self,
        text: str,
        hits: int,
        counts: Table,
        conditions: Sequence[Condition],
        alike: Sequence[str],
    ) -> Trigger:
        blocks = zip(self._found, self._pool.by_block(hits), strict=True)
        return Trigger(
            text=text,
            **trigger_counts(counts),
            alike=list(alike),
            files=len({each.file for each, mask in blocks if mask}),
            conditions=list(conditions),
            typical=self.typical(hits),
        )

    def _attribute_of(self, sites: int) -> str:
        """The attribute that all these sites concern, if there is one."""
        for attribute in {place.attribute for place in self._places} - {""}:
            concerned = self._pool.observed.get(Subject("name", f"@{attribute}"), {})
            if not sites & ~concerned.get(None, 0):
                return attribute
        return ""

    def typical(self, sites: int) -> list[StruckSite]:
        struck = [
            (found.file, each)
            for found, mask in zip(self._found, self._pool.by_block(sites), strict=True)
            for each in found.block.struck
            if mask >> each.bit & 1
        ]
        shapes = Counter(each.shape for _, each in struck)
        taken: Counter[str] = Counter()
        spots: list[StruckSite] = []
        for file, each in sorted(struck, key=lambda item: -shapes[item[1].shape]):
            taken[file] += 1
            if taken[file] <= _TYPICAL_OF_A_FILE and len(spots) < _TYPICAL:
                spots.append(
                    StruckSite(
                        file=file, member=each.member, position=each.position, cause=each.cause
                    )
                )
        return spots

    def keys(self, fits: list[Fit]) -> Iterator[dict[str, str]]:
        """For each trigger that is the value of a naming attribute, the rule that keys by it.

        Such an attribute has several values, and is on every site's parent, or on every site of a
        name that its parent repeats.
        """
        for fit in fits:
            condition, *more = fit.candidate.conditions
            element, _, attribute = condition["path"].partition("@")
            if condition["test"] != "is" or condition["negated"] or more or not attribute:
                continue
            if condition["aspect"] == "content" and not element:
                alone = self._pool.observed.get(Subject("namesakes", ""), {}).get("1", 0)
                have_namesakes = 2 * alone.bit_count() < self._pool.all.bit_count()
                names = {site_name(place) for place in self._places if have_namesakes}
            elif condition["aspect"] == "ancestor":
                names = {place.parent for place in self._places if place.parent == element.strip()}
            else:
                continue
            seen = self._pool.observed[Subject(condition["aspect"], condition["path"])]
            values = [value for value in seen if value is not None]
            is_a_measure = any("." in value and is_number(value) for value in values)
            if seen[None] == self._pool.all and len(values) >= _KEY_VALUES and not is_a_measure:
                yield from (
                    Key(name, f"@{attribute}")._asdict()
                    for name in sorted(names)
                    if "[" not in name
                )
