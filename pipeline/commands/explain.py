from argparse import Namespace

from pipeline.present.explain import cause_lines, choice_lines, file_lines
from pipeline.tasks.run import Run
from pipeline.tasks.survey import Survey
from pipeline.terminal import answer


def main(run: Run, arguments: Namespace) -> None:
    survey: Survey = run.stage("survey")
    report, subject = survey.report, survey.subject
    if survey.result:
        answer(survey.result, cause_lines(survey.result), arguments.json)
    elif not isinstance(subject, str):
        totals = [total for total in report["causes"] if total["id"] in subject]
        lines = choice_lines(arguments.subject, totals, run.project.command_on(arguments.report))
        answer({"causes": totals, "triggers": []}, lines, arguments.json)
    elif row := next((row for row in report["files"] if row["file"] == subject), None):
        answer({**row, "triggers": []}, file_lines(row), arguments.json)
    else:
        status = "PASS" if subject in (report["passed_files"] or ()) else "SKIP"
        bare = {"file": subject, "status": status, "causes": [], "triggers": []}
        answer(bare, [f"{subject}: {status}, by the verdicts. It has no cause."], arguments.json)
