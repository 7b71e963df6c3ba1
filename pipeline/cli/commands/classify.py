"""`classify`: the stages do the work, so what is left is to print the summary."""

from pipeline.cli import options
from pipeline.cli.call import Call
from pipeline.cli.commands.summary import summarise_last_run

OPTIONS = (
    options.option(
        "dump", "DUMP_DIR", "the dump (the last run's, or build/api/roundtrip-dump)", nargs="?"
    ),
    options.option("--verdicts", "FILE", "the harness's output (verdicts.tsv in the dump)"),
    *options.CLASSIFYING,
    options.JOBS,
)


def run(call: Call) -> None:
    """Print the summary."""
    summarise_last_run(call)
