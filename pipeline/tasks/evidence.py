"""What `explain` and `audit` measure by reading the dump again, cached by the question."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import orjson

from pipeline.advice.hiding import hides_everything, sites_within
from pipeline.errors import TriageError
from pipeline.evidence.explain import Explanation, explanation
from pipeline.evidence.values import Census, Surveyed
from pipeline.inputs.dump import expected_sizes
from pipeline.inputs.pairs import read_pair, read_side
from pipeline.model.causes import place_of
from pipeline.model.facts import Sameness
from pipeline.model.report import Row, measured_causes
from pipeline.tasks.cache import Cache, code_digest, digest
from pipeline.tasks.reading import Reading
from pipeline.tasks.workers import spread

Result = TypeVar("Result")

_KEPT_RESULTS = 64


def explained(reading: Reading, cause_id: str, cache_root: Path) -> Explanation:
    """All that is known of one cause."""

    def measure() -> Explanation:
        from pipeline.evidence.survey import survey, survey_whole

        place = place_of(cause_id)
        rows = {row["file"]: row for row in reading.report["files"] if row["file"] in reading.pairs}

        def work(file: str) -> Surveyed:
            pair, hit = reading.pairs[file], cause_id in _ids(rows[file])
            aligned = place.compared and (hit or _has_hidden_sites(cause_id, rows[file]))
            expected = read_side(pair.expected, is_expected=True)
            actual = read_side(pair.actual, is_expected=False) if aligned else None
            if not (isinstance(expected, bytes) and isinstance(actual, bytes | None)):
                return Surveyed([], Counter())
            if not place.compared:
                return survey_whole(hit, Sameness(), expected)
            return survey(place, Sameness(), expected, actual)

        files = [
            file
            for file, row in rows.items()
            if all(each == cause_id or not hides_everything(each) for each in _ids(row))
        ]
        surveys = dict(_each(reading, work, files))
        return explanation(
            cause_id, reading.report["files"], surveys, expected_sizes(reading.pairs)
        )

    return cast(Explanation, _cached(reading, ["explain", cause_id], cache_root, measure))


def census_of(reading: Reading, cache_root: Path) -> Census:
    """What the whole dump kept and lost. It depends on no index."""

    def measure() -> list[Counter[str]]:
        from pipeline.evidence.census import census

        def work(file: str) -> Census | None:
            read = read_pair(reading.pairs[file])
            return census(Sameness(), *read) if isinstance(read, tuple) else None

        files = [
            row["file"]
            for row in reading.report["files"]
            if row["file"] in reading.pairs and not any(map(hides_everything, _ids(row)))
        ]
        kept: Counter[str] = Counter()
        lost: Counter[str] = Counter()
        for _, counts in _each(reading, work, files):
            kept.update(counts.kept)
            lost.update(counts.lost)
        return [kept, lost]

    return Census(*map(Counter, _cached(reading, "census", cache_root, measure)))


def _cached(reading: Reading, question: object, root: Path, measure: Callable[[], object]) -> Any:
    """The rows hold the digest of each pair, so they stand for the dump as well."""
    if reading.stale:
        raise TriageError(f"this report cannot be measured: {reading.stale}. Classify a new dump.")
    cache = Cache(root / "evidence")
    name = digest(code_digest(__name__), orjson.dumps([question, reading.report["files"]]))
    if (result := cache.load(name)) is None:
        old = sorted(cache.names(), key=lambda each: -os.path.getmtime(cache.path(each)))
        cache.discard(old[_KEPT_RESULTS:])
        cache.store(name, result := measure())
    return result


def _each(
    reading: Reading, work: Callable[[str], Result | None], files: list[str]
) -> Iterator[tuple[str, Result]]:
    sizes = expected_sizes(reading.pairs)
    results = spread(work, files, [2 * sizes.get(file, 0) for file in files], "Reading the dump")
    return ((file, result) for file, result in results if result is not None)


def _ids(row: Row) -> list[str]:
    return [cause["id"] for cause in measured_causes(row)]


def _has_hidden_sites(cause_id: str, row: Row) -> bool:
    """Whether other causes may have taken sites away, as only an alignment can tell."""
    lost = "drop:" + cause_id.partition(":")[2]
    return any(
        cause["id"] == lost or sites_within(cause_id, cause["id"], cause["elements"])
        for cause in measured_causes(row)
    )
