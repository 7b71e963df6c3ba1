"""Census: what the whole dump kept and lost. It depends on no index."""

from collections import Counter

from pipeline.advice.hiding import hides_everything
from pipeline.evidence import values as evidence
from pipeline.inputs.pairs import read_pair
from pipeline.tasks.measuring import Measuring
from pipeline.tasks.run import Run


class Census(Measuring):
    def __init__(self, run: Run) -> None:
        super().__init__(run, "audit")
        self._files = [
            row["file"]
            for row in self.report["files"]
            if row["file"] in self.pairs
            and not any(hides_everything(cause["id"]) for cause in row["causes"])
        ]

    def counts(self) -> evidence.Census:
        return evidence.Census(*map(Counter, self.result))

    def up_to_date(self) -> bool:
        return self.load(["census", self._files])

    def run(self) -> None:
        from pipeline.evidence.census import census

        def work(file: str) -> evidence.Census | None:
            read = read_pair(self.pairs[file])
            return census(self.sameness, *read) if isinstance(read, tuple) else None

        kept: Counter[str] = Counter()
        lost: Counter[str] = Counter()
        for _, counts in self.each(work, self._files):
            if counts:
                kept.update(counts.kept)
                lost.update(counts.lost)
        self.store([kept, lost])
