"""`diff`: the causes of one pair."""

from collections.abc import Iterator, Sequence

from pipeline.align import pair_facts
from pipeline.cli import options
from pipeline.cli.call import Call
from pipeline.cli.examples import example_lines
from pipeline.errors import counted
from pipeline.files import read_bytes
from pipeline.model.facts import MAX_BYTES, Cause, causes_of
from pipeline.terminal import Good, Heading, answer

OPTIONS = (
    options.option("expected", "EXPECTED", "the document that went in"),
    options.option("actual", "ACTUAL", "the document that came out"),
    *options.RULES,
    options.JSON,
)


def run(call: Call) -> bool:
    """Print every cause, accepted or not. Of the rules, only the keys apply."""
    arguments = call.arguments
    expected, actual = (
        read_bytes(call.project.path(typed), "the document", MAX_BYTES + 1)
        for typed in (arguments.expected, arguments.actual)
    )
    causes = causes_of(pair_facts(expected, actual, call.sources().rules.keys))
    answer({"causes": causes}, _lines(causes), arguments.json)
    return not causes


def _lines(causes: Sequence[Cause]) -> Iterator[str]:
    if not causes:
        yield Good("The documents are the same.")
    for position, cause in enumerate(causes):
        if position:
            yield ""
        yield Heading(f"{cause['id']}  ({counted(cause['count'], 'time')})")
        yield from example_lines(cause["example"])
