"""What `explain`, `audit`, the page and fixtures measure by reading the documents again.

Each call reads the dump and the passing files' originals, and is cached by the question.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import orjson

from pipeline.advice.selecting import Selection, find
from pipeline.classify.overview import nothing_fails
from pipeline.errors import TriageError, counted
from pipeline.evidence.aspects import Families
from pipeline.evidence.audit import Audit, audit
from pipeline.evidence.census import Census, census, places_to_align
from pipeline.evidence.contrast import FileBlock, contrast, in_scope, unmeasured
from pipeline.evidence.explain import Explanation, explanation
from pipeline.evidence.inquiry import Answer, Inquiry, Inventory
from pipeline.evidence.recount import Tally, can_recount, correct, tally
from pipeline.evidence.sites import Original
from pipeline.evidence.survey import Block, Question
from pipeline.inputs.corpus import read_document
from pipeline.inputs.document import UnusableError
from pipeline.inputs.dump import expected_sizes
from pipeline.inputs.manifest import find_originals, read_manifest
from pipeline.inputs.pairs import read_side
from pipeline.inputs.reports import rules_of
from pipeline.model.causes import Place
from pipeline.model.report import Report, contents_by_cause, measured_causes
from pipeline.tasks.cache import Cache, code_digest, digest, stamp_of
from pipeline.tasks.reading import Reading
from pipeline.tasks.workers import spread

Result = TypeVar("Result")

_KEPT_RESULTS = 256
_SEARCH_BYTES = 100  # of XML, that take as long to read as one described site takes to search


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
        for question, result in zip(fresh, _explanations(corpus, fresh), strict=True):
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
        self._manifest = read_manifest(settings.dump)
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
            repr(self._manifest.checksums),
            *map(stamp_of, paths),
        ]
        return digest(code_digest(__name__), orjson.dumps(state)).encode()

    @cached_property
    def inventory(self) -> Inventory:
        """The files whose expected document is there."""
        pairs = self._reading.pairs
        sizes = {file: os.path.getsize(path) for file, path in self._originals.items()}
        for file, size in expected_sizes(pairs).items():
            sizes[file] = pairs[file].unpacked(size)
        return Inventory(sizes, self.causes)

    def each(
        self,
        work: Callable[[str, Original], Result],
        files: list[str],
        wanted: Callable[[str], tuple[Collection[Place], Collection[str]]] = lambda _: ((), ()),
    ) -> dict[str, Result]:
        """The work's result for each file that can be read. `wanted` is as for an Original."""
        pairs = self._reading.pairs

        def read(file: str, is_expected: bool) -> bytes:
            if file in self._originals:
                data: object = read_document(self._originals[file])
                if isinstance(data, bytes) and self._manifest.has_changed(file, data):
                    return b""  # this is not what passed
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
        sizes = [self.inventory.sizes[file] * (3 if any(wanted(file)) else 1) for file in files]
        results = spread(attempt, files, sizes, "Reading the dump", self.jobs)
        return {file: result for file, result in results if result is not None}

    def notes(self, seen: Collection[str]) -> Iterator[str]:
        """What there is to say of the passing files, if the `seen` ones were read."""
        if unseen := sum(file not in seen for file in self._passed):
            remedy = "Put the originals in the data folder."
            if self._manifest.corpus:
                remedy = "The corpus has changed or moved: run `dump` again."
            passing = counted(unseen, "passing file")
            yield f"{passing} could not be seen, and may hold more that survives. {remedy}"
        elif self.report["passed_files"] is None and all(self.causes.values()):
            yield "Passing files were not seen: this dump has none, and no verdicts to name them."


def _explanations(corpus: _Documents, questions: list[Question]) -> list[Explanation]:
    sizes, rows = corpus.inventory.sizes, corpus.report["files"]
    by_file = _answers(corpus, [Inquiry(corpus.inventory, each) for each in questions])
    numbers = range(len(questions))
    answers = [{file: each[n] for file, each in by_file.items() if n in each} for n in numbers]
    found = [
        in_scope(
            [FileBlock(file, sizes[file], block) for file in own for block in own[file].blocks]
        )
        for own in answers
    ]

    def conclude(number: int) -> Explanation:
        measured = contrast(questions[number], found[number])
        measured["notes"] += corpus.notes(by_file) if measured["sites"] else ()
        listed = {file: each.values for file, each in answers[number].items() if each.values}
        return explanation(questions[number], rows, sizes, measured, listed)

    results: dict[int, Explanation | None]
    if len(questions) == 1:
        results = {0: conclude(0)}
    else:
        work = [_SEARCH_BYTES * sum(each.block.size for each in own) for own in found]
        results = dict(spread(conclude, numbers, work, "Seeking triggers", corpus.jobs))
    lacking = unmeasured("there was not enough memory")
    told = [results[n] or explanation(questions[n], rows, {}, lacking, {}) for n in numbers]
    _recount(corpus, told, found)
    return told


def _answers(corpus: _Documents, inquiries: list[Inquiry]) -> dict[str, dict[int, Answer]]:
    """By file and by the number of the inquiry. Each file is read once for them all."""

    def wanted(file: str) -> tuple[set[Place], set[str]]:
        aligning = [inquiry for inquiry in inquiries if inquiry.may_align(file)]
        places = {place for inquiry in aligning for place in inquiry.places}
        return places, {each for inquiry in aligning for each in inquiry.listed(file)}

    def answers(file: str, original: Original) -> dict[int, Answer]:
        families = Families()
        found = {
            number: inquiry.answer(file, original, families)
            for number, inquiry in enumerate(inquiries)
            if file in inquiry.files
        }
        return {number: answer for number, answer in found.items() if answer.blocks}

    return corpus.each(answers, sorted({file for each in inquiries for file in each.files}), wanted)


def _recount(corpus: _Documents, told: list[Explanation], found: list[list[FileBlock]]) -> None:
    """Make exact what estimates can be."""
    blocks: dict[str, list[tuple[int, Block]]] = defaultdict(list)
    totals: dict[int, Tally] = {}
    for number, own in enumerate(found):
        if can_recount(told[number], [each.block for each in own]):
            totals[number] = Counter()
            for each in own:
                blocks[each.file].append((number, each.block))

    def tallies(file: str, original: Original) -> list[tuple[int, Tally]]:
        families = Families()
        return [(n, tally(told[n], block, original, families)) for n, block in blocks[file]]

    by_file = corpus.each(tallies, list(blocks)) if blocks else {}
    if len(by_file) == len(blocks):
        for number, counts in chain.from_iterable(by_file.values()):
            totals[number].update(counts)
        for number, counts in totals.items():
            correct(told[number], counts)


def _census(corpus: _Documents, members: dict[str, list[str]]) -> list[Any]:
    """What was kept, what was lost, and the notes."""
    inventory = corpus.inventory
    places = {file: places_to_align(inventory.causes[file], members) for file in inventory.compared}
    aligned = inventory.to_align([file for file in places if places[file]])
    counts = corpus.each(
        lambda file, original: census(original, members, file in aligned),
        sorted(places),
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
