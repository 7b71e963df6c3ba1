"""Survey: the sites of the cause that `explain` was asked about, and its explanation."""

from collections import Counter

from pipeline.advice.hiding import hides_everything, sites_within
from pipeline.advice.selecting import subject_of
from pipeline.evidence.values import Surveyed
from pipeline.inputs.pairs import read_side
from pipeline.model.causes import place_of
from pipeline.model.report import Row, measured_causes
from pipeline.tasks.measuring import Measuring
from pipeline.tasks.run import Run


class Survey(Measuring):
    def __init__(self, run: Run) -> None:
        super().__init__(run, "explain")
        self.subject = subject_of(self.report, self.arguments.subject)

    def up_to_date(self) -> bool:
        if isinstance(self.subject, str) or len(self.subject) > 1:
            return True
        causes = [[row["causes"], row["accepted"]] for row in self.report["files"]]
        return self.load([self.subject, causes])

    def run(self) -> None:
        from pipeline.evidence.explain import explanation
        from pipeline.evidence.survey import survey, survey_whole

        cause_id = self.subject[0]
        place = place_of(cause_id)
        rows = {row["file"]: row for row in self.report["files"] if row["file"] in self.pairs}

        def work(file: str) -> Surveyed:
            pair, hit = self.pairs[file], cause_id in _ids(rows[file])
            aligned = place.compared and (hit or _has_hidden_sites(cause_id, rows[file]))
            expected = read_side(pair.expected, is_expected=True)
            actual = read_side(pair.actual, is_expected=False) if aligned else None
            if not (isinstance(expected, bytes) and isinstance(actual, bytes | None)):
                return Surveyed([], Counter())
            if not place.compared:
                return survey_whole(hit, self.sameness, expected)
            return survey(place, self.sameness, expected, actual)

        files = [
            file
            for file, row in rows.items()
            if all(each == cause_id or not hides_everything(each) for each in _ids(row))
        ]
        self.store(
            explanation(cause_id, self.report["files"], dict(self.each(work, files)), self.sizes)
        )


def _ids(row: Row) -> list[str]:
    return [cause["id"] for cause in measured_causes(row)]


def _has_hidden_sites(cause_id: str, row: Row) -> bool:
    """Whether other causes may have taken sites away, as only an alignment can tell."""
    lost = "drop:" + cause_id.partition(":")[2]
    return any(
        cause["id"] == lost or sites_within(cause_id, cause["id"], cause["elements"])
        for cause in measured_causes(row)
    )
