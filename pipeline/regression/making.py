"""From a cause and a file that shows it, to the smallest document that still does."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from typing import Literal

from pipeline.causes import place_of
from pipeline.document import UnusableError
from pipeline.inputs.index import Index
from pipeline.library.runner import Runner
from pipeline.regression.shrink import Fared, Shrinker
from pipeline.regression.trial import Case, Causes, trial
from pipeline.rows import LabelledCause

Outcome = Literal["shrunk", "unshrunk", "kept", "flaky", "not-reproduced", "no-document"]
_Rounds = Generator[list[bytes], list[Causes | None], None]


class Making:
    """One fixture on its way. `case`, `cause` and `causes` always belong together."""

    def __init__(self, case: Case, cause: LabelledCause, causes: Causes) -> None:
        self.case = case
        self.cause = cause
        self.causes = causes
        self.outcome: Outcome = "unshrunk"
        self.trips = 0
        self.width = 1  # how many candidates it may try at once

    def rounds(self) -> _Rounds:
        original = self.case.document
        results = yield [original, original]
        if not all(map(self._showing, results)):
            self.outcome = "flaky" if any(map(self._showing, results)) else "not-reproduced"
            return
        self._take(original, results[0])
        with suppress(UnusableError):
            shrinker = Shrinker(original, self.cause["example"]["path"])
            shrinking = shrinker.shrink()
            known = {cause["id"] for causes in results for cause in causes or ()}
            with suppress(StopIteration):
                candidates = next(shrinking)
                while True:
                    results = yield candidates
                    shrinker.width = self.width
                    candidates = shrinking.send([self._fared(causes, known) for causes in results])
            self.outcome = "shrunk"
            if shrinker.best != original:
                (final,) = yield [shrinker.best]
                if self._fared(final, known) is Fared.LOST:
                    self.outcome = "flaky"
                else:
                    self._take(shrinker.best, final)

    def _showing(self, causes: Causes | None) -> Causes:
        """The cause among others: in its own domain first, if it is there."""
        own = [each for each in causes or () if each["id"] == self.cause["id"]]
        return sorted(own, key=lambda each: each["domain"] != self.cause["domain"])

    def _take(self, document: bytes, causes: Causes | None) -> None:
        self.case = self.case._replace(document=document)
        self.cause, self.causes = self._showing(causes)[0], causes or []

    def _fared(self, causes: Causes | None, known: set[str]) -> Fared:
        """The same id in another domain is another bug: the value that mattered was cut."""
        if not any(each["group"] == self.cause["group"] for each in causes or ()):
            return Fared.LOST
        new = {each["id"] for each in causes or ()} - known
        if not all(place_of(each).compared for each in new):
            return Fared.LOST
        return Fared.NOISY if new else Fared.CLEAN


def shrink_all(makings: list[Making], runner: Runner, index: Index) -> Iterator[Making]:
    """Each as it finishes. A round hands the library the next candidates of every group at once."""
    rounds = {making: making.rounds() for making in makings}
    waiting = {making: next(each) for making, each in rounds.items()}
    while waiting:
        cases = [
            making.case._replace(document=each)
            for making, documents in waiting.items()
            for each in documents
        ]
        results = iter(trial(runner, cases, index, lambda _: None))
        for making, documents in list(waiting.items()):
            making.width = max(1, runner.width // len(waiting))
            making.trips += len(documents)
            try:
                waiting[making] = rounds[making].send([next(results) for _ in documents])
            except StopIteration:
                del waiting[making]
                yield making
