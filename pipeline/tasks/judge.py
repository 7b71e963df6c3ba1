"""Judge: of the pairs that the library just made, keep those that differ, and give verdicts."""

import os

from pipeline.inputs.verdicts import Verdict, format_verdicts
from pipeline.tasks.roundtrip import Roundtrip
from pipeline.tasks.run import Run

_CAUSES_NAMED = 3


class Judge:
    def __init__(self, run: Run) -> None:
        self._run = run

    def up_to_date(self) -> bool:
        return False

    def run(self) -> None:
        trips: Roundtrip = self._run.stage("roundtrip")
        if trips.by_harness:
            trips.folder.finish(trips.harness_output, None)
            return
        parse = self._run.parse
        if not parse.knows(trips.pairs.values()):
            parse.learn()
        parse.passing = []
        verdicts = list(trips.errors)
        for file, pair in sorted(trips.pairs.items()):
            ids = sorted({finding["id"] for finding in parse.facts(pair)["findings"]})
            more = [f"and {len(ids) - _CAUSES_NAMED} more"] if len(ids) > _CAUSES_NAMED else []
            verdicts.append(
                Verdict("FAIL" if ids else "PASS", file, " ".join(ids[:_CAUSES_NAMED] + more))
            )
            if not ids:
                parse.passing.append(parse.entries[pair])
                trips.folder.remove(map(os.path.basename, pair))
        verdicts.sort(key=lambda verdict: verdict.file)
        trips.folder.finish(format_verdicts(verdicts), self._run.sources.rules.sameness)
