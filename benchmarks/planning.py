"""`plan` against the optimum, from integer programming."""

from collections import Counter
from itertools import product

from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import lil_array

from benchmarks.bench import Bench, Table, classify_words, triage
from pipeline.advice.plan import plan, was_compared
from pipeline.inputs.reports import read_report
from pipeline.model.report import Report, cause_ids


def optimum(report: Report, budget: int, by_cause: bool) -> int:
    """A variable for each fix, and one for each set of fixes that may not exceed theirs."""
    needs = Counter(
        frozenset(cause_ids(row) if by_cause else row["bugs"])
        for row in report["files"]
        if row["causes"] and was_compared(row)
    )
    sets = [each for each in needs if len(each) <= budget]
    causes = {cause: n for n, cause in enumerate(sorted(frozenset().union(*sets)))}
    links = [(len(causes) + n, causes[cause]) for n, each in enumerate(sets) for cause in each]
    if not links:
        return 0
    matrix = lil_array((len(links) + 1, len(causes) + len(sets)))
    for row, (need, cause) in enumerate(links):
        matrix[row, need], matrix[row, cause] = 1, -1
    matrix[len(links), : len(causes)] = 1
    result = milp(
        [0] * len(causes) + [-needs[each] for each in sets],
        constraints=LinearConstraint(matrix, ub=[0] * len(links) + [budget]),
        integrality=[1] * len(causes) + [0] * len(sets),
        bounds=Bounds(0, 1),
    )
    return round(-float(result.fun))


def planning(bench: Bench) -> Table:
    """The files that a plan turns green, beside the most that any plan could."""
    yield "dump", "by", "fixes", "green", "optimum", "s"
    for name in ("mx-1", "mx-4", "mx-5", "music21"):
        project = bench.folder("project")
        triage(project, *classify_words(bench.corpus(name)))
        report = read_report(project / "build" / "api" / "classified.json")
        for by, budget in product(("bug", "cause"), (5, 10, 15, 20)):
            steps = plan(report, budget, by_cause=by == "cause")["steps"]
            green = sum(len(step["files"]) for step in steps)
            seconds = triage(project, "plan", "--by", by, "--fixes", str(budget)).seconds
            yield name, by, budget, green, optimum(report, budget, by == "cause"), seconds
