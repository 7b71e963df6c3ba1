"""All that is known of one bug or cause: what the report holds, and what its sites show."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, TypedDict

from pipeline.classify.overview import ranked
from pipeline.errors import counted
from pipeline.evidence.aspects import Subject
from pipeline.evidence.candidates import SitePool, condition_on
from pipeline.evidence.conditions import Condition, worded
from pipeline.evidence.sites import local_place, site_name
from pipeline.evidence.survey import Block, Question, local_path
from pipeline.evidence.triggers import Fit, Search
from pipeline.model.facts import MAX_FRAGMENT, Example, Key, from_first_difference
from pipeline.model.kinds import REORDER
from pipeline.model.numbers import is_number
from pipeline.model.report import (
    LabelledCause,
    Row,
    Way,
    cause_ids,
    folder_of,
    measured_causes,
)

_EXAMPLES = 3
_VALUES = 50
_FEW = 3  # sites, that show nothing either way
_ALIKE = 2
_TYPICAL, _TYPICAL_OF_A_FILE = 30, 3
_KEY_VALUES = 3  # that an attribute must have, at least, to be taken for a name

Changes = Counter[tuple[str | None, ...] | None]  # by from and to; None for those not listed
Value = TypedDict("Value", {"from": str | None, "to": str | None, "count": int})


class FileExample(Example):
    """An example, with the file that it is from."""

    file: str


class Spot(TypedDict):
    """A site that was struck. `position` is as in an Occurrence, and None for a whole file."""

    file: str
    member: str | None
    position: list[int] | None
    cause: str


class Trigger(TypedDict):
    """Conditions under which a bug strikes: `affected` of the `of` sites that meet them all."""

    text: str
    affected: int
    of: int
    others_affected: int
    others: int
    alike: list[str]  # some of the conditions that the dump cannot tell from this one
    share: float  # of all the hits
    files: int  # in which it was seen to strike
    conditions: list[Condition]
    typical: list[Spot]  # of the commonest shape first, and from the smallest files


class Contrast(TypedDict):
    """What tells the sites that were struck from the others."""

    finding: Literal["always", "conditional", "inseparable", "thin", "unmeasured"]
    headline: str  # the finding as a sentence, which the triggers or the guess follow
    triggers: list[Trigger]
    guess: Trigger | None  # where the evidence is thin
    sites: int
    sites_hit: int
    unexplained: int  # struck sites that meet no trigger
    typical: list[Spot]  # of those
    exact: bool  # if not, the counts are estimated from a sample
    key: dict[str, str] | None  # the `[[key]]` rule that a trigger suggests
    notes: list[str]  # what limits the evidence


class Explanation(Contrast):
    """A bug or a cause, in full."""

    cause: str  # or the bug's name
    causes: dict[str, int]  # its places, with the files of each
    groups: list[str]
    count: int
    files: list[str]
    sole_cause_files: int
    accepted_files: int
    folders: dict[str, int]
    examples: list[FileExample]  # from the smallest files
    values: list[Value]
    distinct_values: int
    unlisted_values: int  # occurrences whose values the report does not hold


class FileBlock(NamedTuple):
    """A block, with the file that it is of."""

    file: str
    file_size: int
    block: Block


def explanation(
    question: Question,
    rows: list[Row],
    sizes: Mapping[str, int],
    contrast: Contrast,
    listed: Mapping[str, Changes],
) -> Explanation:
    """What the report holds of a question, together with its contrast.

    A report holds only some of a cause's values. `listed` has them all, for some files.
    """
    wanted = set(question.causes)
    own = [
        (row["file"], cause, ways)
        for row in rows
        for cause in measured_causes(row)
        if cause["id"] in wanted and (ways := question.ways(cause))
    ]
    files = {file for file, _, _ in own}
    changes: Changes = Counter()
    for counts in listed.values():
        changes.update(counts)
    for file, _, ways in own:
        for way in ways if file not in listed else ():
            changes[way["values"] and tuple(way["values"])] += way["count"]
    unlisted = changes.pop(None, 0)
    changes.pop((None, None), None)
    commonest = sorted(filter(None, changes), key=lambda each: (-changes[each], repr(each)))
    places = {(cause["id"], file) for file, cause, _ in own}
    rows = [row for row in rows if row["file"] in files]
    return Explanation(
        cause=question.name,
        causes=dict(ranked(Counter(cause_id for cause_id, _ in places))),
        groups=[group for group, _ in ranked(Counter(cause["group"] for _, cause, _ in own))],
        count=sum(way["count"] for _, _, ways in own for way in ways),
        files=sorted(files),
        sole_cause_files=sum(
            row["bugs"] == [question.name]
            if question.holding is not None
            else set() < set(cause_ids(row)) <= wanted
            for row in rows
        ),
        accepted_files=sum(any(each["id"] in wanted for each in row["accepted"]) for row in rows),
        folders=dict(ranked(Counter(map(folder_of, files)))),
        examples=_examples(own, sizes),
        values=[_value(*change, count=changes[change]) for change in commonest[:_VALUES]],
        distinct_values=len(changes),
        unlisted_values=unlisted,
        **contrast,
    )


def _examples(
    own: list[tuple[str, LabelledCause, list[Way]]], sizes: Mapping[str, int]
) -> list[FileExample]:
    """One a file, and of as many places as may be. A cause's example is of its first way."""
    fitting = [each for each in own if each[2][0] is each[1]["ways"][0]] or own
    fitting.sort(key=lambda each: sizes.get(each[0], 0))
    chosen: dict[str, LabelledCause] = {}
    for needs_a_new_place in (True, False):
        for file, cause, _ in fitting:
            is_known = any(each["id"] == cause["id"] for each in chosen.values())
            if len(chosen) < _EXAMPLES and not (needs_a_new_place and is_known):
                chosen.setdefault(file, cause)
    return [FileExample(file=file, **cause["example"]) for file, cause in chosen.items()]


def _value(old: str | None = None, new: str | None = None, *, count: int) -> Value:
    old, new = from_first_difference(old, new, MAX_FRAGMENT)
    return {"from": old and old[:MAX_FRAGMENT], "to": new and new[:MAX_FRAGMENT], "count": count}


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


def contrast(question: Question, found: Sequence[FileBlock]) -> Contrast:
    """What the blocks of all files show. Those in other namespaces than the bug's are left out."""
    namespaces = {each.block.namespaces for each in found if each.block.is_named}
    found = sorted(
        (each for each in found if each.block.namespaces in namespaces),
        key=lambda each: (each.file_size, each.file),
    )
    blocks = [each.block for each in found]
    if not any(block.hits for block in blocks):
        return unmeasured("no document in which it strikes could be read")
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
    result["exact"] = all(each.is_aligned for each in blocks) and (
        not spared or described == hit + spared
    )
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
    elif (guess := search.guess()) or min(hit, spared) <= _FEW or not has_contrast:
        thin = f"{strikes}: the evidence is too thin to name a trigger."
        result.update({"finding": "thin", "headline": thin + " What fits so far:" * bool(guess)})
        result["guess"] = guess and told.trigger(guess)
    else:
        headline = f"{strikes}, and nothing separates those from the others."
        result.update({"finding": "inseparable", "headline": headline})
    result["typical"] = told.typical(left)
    if result["triggers"] and result["unexplained"]:
        result["notes"].append(
            f"No clear condition accounts for the other {result['unexplained']}."
        )
    if not result["exact"]:
        result["notes"].append(f"The counts are estimated from a sample of {described} sites.")
    return result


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
        return Trigger(
            text="always",
            affected=hit,
            of=hit,
            others_affected=0,
            others=0,
            alike=[],
            share=1,
            files=len({each.file for each in self._found}),
            conditions=[],
            typical=self.typical(self._pool.hits),
        )

    def trigger(self, fit: Fit) -> Trigger:
        counts, hits = fit.counts, fit.candidate.sites & self._pool.hits
        blocks = zip(self._found, self._pool.by_block(hits), strict=True)
        attribute = self._attribute_of(hits)
        return Trigger(
            text=", and ".join([worded(each, attribute) for each in fit.candidate.conditions]),
            affected=counts.met_hit,
            of=counts.met_hit + counts.met_spared,
            others_affected=counts.other_hit,
            others=counts.other_hit + counts.other_spared,
            alike=[worded(each, attribute) for each in fit.alike[:_ALIKE]],
            share=counts.met_hit / (counts.met_hit + counts.other_hit),
            files=len({each.file for each, mask in blocks if mask}),
            conditions=list(fit.candidate.conditions),
            typical=self.typical(hits),
        )

    def _attribute_of(self, sites: int) -> str:
        """The attribute that all these sites concern, if there is one."""
        for attribute in {place.attribute for place in self._places} - {""}:
            concerned = self._pool.observed.get(Subject("name", f"@{attribute}"), {})
            if not sites & ~concerned.get(None, 0):
                return attribute
        return ""

    def typical(self, sites: int) -> list[Spot]:
        struck = [
            (found.file, each)
            for found, mask in zip(self._found, self._pool.by_block(sites), strict=True)
            for each in found.block.struck
            if mask >> each.bit & 1
        ]
        shapes = Counter(each.shape for _, each in struck)
        taken: Counter[str] = Counter()
        spots: list[Spot] = []
        for file, each in sorted(struck, key=lambda item: -shapes[item[1].shape]):
            taken[file] += 1
            if taken[file] <= _TYPICAL_OF_A_FILE and len(spots) < _TYPICAL:
                spots.append(
                    Spot(file=file, member=each.member, position=each.position, cause=each.cause)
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
