"""What `explain`, `audit`, the page and fixtures measure by reading the documents again.

Each call is one pass over the dump and the passing files' originals, cached by the question. Only
a share of a large dump is aligned for one question, so that an answer costs less than a run.
"""

import os
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import orjson

from pipeline.advice.hiding import hides_everything
from pipeline.advice.selecting import Selection, find
from pipeline.classify.overview import nothing_fails
from pipeline.errors import TriageError, counted
from pipeline.evidence.aspects import Families
from pipeline.evidence.audit import Audit, audit
from pipeline.evidence.census import Census, census, places_to_align
from pipeline.evidence.explain import (
    Changes,
    Explanation,
    FileBlock,
    contrast,
    explanation,
    unmeasured,
)
from pipeline.evidence.sites import Original, local_place, needed_by, site_name, taken_by
from pipeline.evidence.survey import Allowance, Block, Question, survey
from pipeline.inputs.corpus import read_document
from pipeline.inputs.document import UnusableError
from pipeline.inputs.dump import expected_sizes
from pipeline.inputs.manifest import find_originals
from pipeline.inputs.pairs import read_side
from pipeline.inputs.reports import rules_of
from pipeline.model.causes import Place
from pipeline.model.report import LabelledCause, Report, contents_by_cause, measured_causes
from pipeline.tasks.cache import Cache, code_digest, digest, stamp_of
from pipeline.tasks.reading import Reading
from pipeline.tasks.workers import spread

Result = TypeVar("Result")

_KEPT_RESULTS = 256
_ALIGNED_BYTES, _ALIGNED_SHARE = 3_000_000, 0.07  # of the expected documents: whichever is more
_ALIGNED_FILES = 2  # at least
_RARE, _RARE_ROOM = 500, 3  # so few hits get so many times the room, if all are then seen
_DESCRIBED, _DESCRIBED_IN_A_FILE = 1200, 8  # about so many hits in all, and as many misses
_SMALL_BYTES, _SMALL_ROOM = 8_000_000, 5  # a corpus so small is soon read, and gets more room
_UNPACKED = 5  # about how much larger the XML in an archive is
_SEARCH_BYTES = 100  # of XML, that take as long to read as one described site takes to search


class _Answer(NamedTuple):
    """One file's, to one question."""

    blocks: list[Block]
    values: Changes | None  # if they were listed in full


def explained(reading: Reading, names: Sequence[str], cache_root: Path) -> dict[str, Explanation]:
    """All that is known of some bugs or causes, by name."""
    rows = reading.report["files"]
    questions = [_question(reading.report, name) for name in dict.fromkeys(names)]
    if reading.stale:
        stale = unmeasured(f"{reading.stale}. Classify that dump again, or make a new one")
        return {each.name: explanation(each, rows, {}, stale, {}) for each in questions}
    corpus = _Documents(reading, cache_root)
    results = {each.name: corpus.cached(each) for each in questions}
    if fresh := [each for each in questions if results[each.name] is None]:
        for question, result in _explanations(corpus, fresh):
            results[question.name] = result
            corpus.store(question, result)
    return results


def audited(reading: Reading, cache_root: Path) -> Audit:
    """Where the feature index disagrees with what the library kept and lost."""
    if reading.stale:
        raise TriageError(f"this report cannot be audited: {reading.stale}. Classify a new dump.")
    corpus, index = _Documents(reading, cache_root), reading.sources.index
    members = {name: sorted(each.missing) for name, each in index.items() if each.missing}
    if (result := corpus.cached(members)) is None:
        corpus.store(members, result := _census(corpus, members))
    kept, lost, notes = result
    return audit(index, Census(Counter(kept), Counter(lost)), notes)


def _question(report: Report, name: str) -> Question:
    selection = find(report, name) or Selection([name], None)
    parts = list(filter(None, contents_by_cause(report["bugs"]).get(selection.causes[0], ())))
    return Question(
        name, selection.causes, selection.bug.get("holding") if selection.bug else None, parts
    )


class _Documents:
    """The documents that a report speaks of: the dump's, and those of passing files, if at hand."""

    def __init__(self, reading: Reading, cache_root: Path) -> None:
        report, settings = reading.report, reading.sources.settings
        self.report = report
        self.jobs = settings.jobs
        self._reading = reading
        self._cache = Cache(cache_root / "evidence")
        self._keys = rules_of(report).keys
        self.causes = {row["file"]: measured_causes(row) for row in report["files"]}
        self._passed = [file for file in report["passed_files"] or () if file not in self.causes]
        self._originals = find_originals(settings.dump, settings.data, self._passed)

    def cached(self, question: object) -> Any:
        return self._cache.load(self._name(question))

    def store(self, question: object, result: object) -> None:
        cache = self._cache
        if len(names := cache.names()) > _KEPT_RESULTS:
            with suppress(OSError):  # another run may be at it too
                old = sorted(names, key=lambda each: os.path.getmtime(cache.path(each)))
                cache.discard(old[: _KEPT_RESULTS // 2])
        cache.store(self._name(question), result)

    def _name(self, question: object) -> str:
        return digest(self._state, orjson.dumps(question, default=list))

    @cached_property
    def _state(self) -> bytes:
        """The rows hold the digest of each pair, so they stand for the dump as well."""
        report, pairs = self.report, self._reading.pairs
        crashed = [row["file"] for row in report["files"] if not row["digest"]]  # these have none
        paths: list[Path | str] = [
            *self._originals.values(),
            *[pairs[file].expected for file in crashed if file in pairs],
        ]
        state = [
            report["files"],
            report["summary"],
            self._passed,
            repr(self._keys),
            *map(stamp_of, paths),
        ]
        return digest(code_digest(__name__), orjson.dumps(state)).encode()

    @cached_property
    def sizes(self) -> dict[str, int]:
        """About how much XML each file has, if its expected document is there."""
        pairs = self._reading.pairs
        sizes = {file: os.path.getsize(path) for file, path in self._originals.items()}
        for file, size in expected_sizes(pairs).items():
            sizes[file] = size * _UNPACKED if pairs[file].expected.endswith(".zip") else size
        return sizes

    @cached_property
    def taken(self) -> dict[str, set[str]]:
        """For each file, the names that its causes took away."""
        return {
            file: {name for cause in self.causes.get(file, ()) for name in taken_by(cause)}
            for file in self.sizes
        }

    @cached_property
    def room(self) -> float:
        """The bytes that one question may have aligned."""
        return max(_ALIGNED_BYTES, _ALIGNED_SHARE * sum(self.sizes.values()))

    def to_align(self, *groups: Collection[str]) -> set[str]:
        """As many files as there is room for, the earlier groups first.

        The smallest are taken for their number, and others by lot.
        """
        sizes, room = self.sizes, self.room
        chosen: set[str] = set()
        for files in groups:
            by_size = sorted(files, key=lambda file: (sizes[file], file))
            by_lot = sorted(files, key=lambda file: zlib.crc32(file.encode()))
            for order, spare in ((by_size, room / 2), (by_lot, 0)):
                for file in order:
                    fits = room - sizes[file] >= spare or len(chosen) < _ALIGNED_FILES
                    if fits and file not in chosen:
                        chosen.add(file)
                        room -= sizes[file]
        return chosen

    def each(
        self,
        work: Callable[[str, Original], Result],
        files: list[str],
        wanted: Callable[[str], tuple[Collection[Place], Collection[str]]],
    ) -> dict[str, Result]:
        """The work's result for each file that can be read. `wanted` is as for an Original."""
        pairs = self._reading.pairs

        def read(file: str, is_expected: bool) -> bytes:
            if file in self._originals:
                data: object = read_document(self._originals[file])
            else:
                pair = pairs[file]
                data = read_side(pair.expected if is_expected else pair.actual, is_expected)
            return data if isinstance(data, bytes) else b""

        def attempt(file: str) -> Result | None:
            causes = self.causes.get(file, [])
            expected = read(file, True)
            original = Original(
                expected, lambda: read(file, False), causes, self._keys, *wanted(file)
            )
            try:
                return work(file, original) if expected else None
            except UnusableError:
                return None

        # A file that is aligned is read twice over, and both of its sides.
        sizes = [self.sizes[file] * (3 if any(wanted(file)) else 1) for file in files]
        results = spread(attempt, files, sizes, "Reading the dump", self.jobs)
        return {file: result for file, result in results if result is not None}

    def notes(self, seen: Collection[str]) -> Iterator[str]:
        """What there is to say of the passing files, if the `seen` ones were read."""
        if unseen := sum(file not in seen for file in self._passed):
            yield (
                f"{counted(unseen, 'passing file')} could not be seen, and may hold more that "
                "survives. Put the originals in the data folder."
            )
        elif self.report["passed_files"] is None and all(self.causes.values()):
            yield "Passing files were not seen: this dump has none, and no verdicts to name them."


class _Inquiry:
    """Which files one question looks at, and how hard."""

    def __init__(self, corpus: _Documents, question: Question) -> None:
        self.question = question
        self.places = places = {local_place(each) for each in question.causes}
        self._sizes = corpus.sizes
        self._hits: dict[str, int] = {}
        self._unlisted: dict[str, list[str]] = {}
        self.files: set[str] = set()
        names = {name for place in places for name in needed_by(place)}
        hiding = []
        for file in corpus.sizes:
            causes = corpus.causes.get(file, [])
            if own := [each for each in causes if local_place(each["id"]) in places]:
                self._hits[file] = sum(each["count"] for each in own)
                self._unlisted[file] = self._with_unlisted_values(own)
            elif any(hides_everything(each["id"]) for each in causes):
                continue
            elif not names.isdisjoint(corpus.taken[file]):
                hiding.append(file)
            self.files.add(file)
        self._all_hits = sum(self._hits.values())
        self._all_bytes = sum(self._sizes.values())
        self._aligned = corpus.to_align(self._hits, hiding)
        if (
            self._all_hits <= _RARE
            and sum(map(self._sizes.__getitem__, self._hits)) <= _RARE_ROOM * corpus.room
        ):
            self._aligned.update(self._hits)

    def _with_unlisted_values(self, own: list[LabelledCause]) -> list[str]:
        own = [each for each in own if each["id"] in self.question.causes]
        lacks = any(way["values"] is None for each in own for way in each["ways"])
        is_whole = self.question.holding is None and all(site_name(each) for each in self.places)
        return sorted({each["id"] for each in own}) if lacks and is_whole else []

    def may_align(self, file: str) -> bool:
        return file in self._aligned

    def listed(self, file: str) -> list[str]:
        return self._unlisted.get(file, []) if self.may_align(file) else []

    def answer(self, file: str, original: Original, families: Families) -> _Answer:
        described = _DESCRIBED * (_SMALL_ROOM if self._all_bytes <= _SMALL_BYTES else 1)

        def share(part: int, whole: int) -> int:
            # Where few files can be aligned, they must stand for the others too.
            least = described // (2 * len(self._aligned)) if self.may_align(file) else 0
            return max(_DESCRIBED_IN_A_FILE, least, described * part // max(1, whole))

        hits = share(self._hits.get(file, 0), self._all_hits)
        misses = share(self._sizes[file], self._all_bytes)
        blocks = survey(
            original, self.question, Allowance(self.may_align(file), hits, misses), families
        )
        values: Changes = Counter()
        for cause_id in self.listed(file):
            values.update(original.values(cause_id))
        return _Answer(blocks, values or None)


def _explanations(
    corpus: _Documents, questions: list[Question]
) -> Iterator[tuple[Question, Explanation]]:
    inquiries = [_Inquiry(corpus, question) for question in questions]

    def wanted(file: str) -> tuple[set[Place], set[str]]:
        aligning = [inquiry for inquiry in inquiries if inquiry.may_align(file)]
        places = {place for inquiry in aligning for place in inquiry.places}
        return places, {each for inquiry in aligning for each in inquiry.listed(file)}

    def answers(file: str, original: Original) -> dict[int, _Answer]:
        asked = [
            (number, inquiry) for number, inquiry in enumerate(inquiries) if file in inquiry.files
        ]
        families = Families()
        found = {number: inquiry.answer(file, original, families) for number, inquiry in asked}
        return {number: answer for number, answer in found.items() if answer.blocks}

    files = sorted({file for inquiry in inquiries for file in inquiry.files})
    by_file = corpus.each(answers, files, wanted)
    found = [
        {file: each[number] for file, each in by_file.items() if number in each}
        for number in range(len(inquiries))
    ]

    def conclude(number: int) -> Explanation:
        question, own = questions[number], found[number].items()
        blocks = [
            FileBlock(file, corpus.sizes[file], block)
            for file, each in own
            for block in each.blocks
        ]
        measured = contrast(question, blocks)
        measured["notes"] += corpus.notes(by_file) if measured["sites"] else ()
        listed = {file: each.values for file, each in own if each.values}
        return explanation(question, corpus.report["files"], corpus.sizes, measured, listed)

    numbers = range(len(inquiries))
    if len(inquiries) == 1:
        yield questions[0], conclude(0)
        return
    sizes = [
        _SEARCH_BYTES * sum(block.size for each in found[number].values() for block in each.blocks)
        for number in numbers
    ]
    for number, result in spread(conclude, numbers, sizes, "Seeking triggers", corpus.jobs):
        lacking = unmeasured("there was not enough memory")
        yield (
            questions[number],
            result or explanation(questions[number], corpus.report["files"], {}, lacking, {}),
        )


def _census(corpus: _Documents, members: dict[str, list[str]]) -> list[Any]:
    """What was kept, what was lost, and the notes."""
    files = [
        file
        for file in corpus.sizes
        if not any(hides_everything(each["id"]) for each in corpus.causes.get(file, ()))
    ]
    places = {file: places_to_align(corpus.causes.get(file, []), members) for file in files}
    aligned = corpus.to_align([file for file in files if places[file]])
    counts = corpus.each(
        lambda file, original: census(original, members, file in aligned),
        files,
        lambda file: (places[file] if file in aligned else (), ()),
    )
    kept: Counter[str] = Counter()
    lost: Counter[str] = Counter()
    for each in counts.values():
        kept.update(each.kept)
        lost.update(each.lost)
    notes = [*corpus.notes(counts)]
    if not corpus.report["bugs"]:
        notes.insert(0, nothing_fails(corpus.report["summary"]))
    if rough := sum(not each.is_exact for each in counts.values()):
        large = counted(rough, "large file")
        notes.append(f"{large} may have kept more attributes and members than were counted.")
    return [kept, lost, notes]
