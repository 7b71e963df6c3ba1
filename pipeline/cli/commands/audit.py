"""`audit`: where the feature index disagrees with the dump."""

from collections.abc import Iterator
from textwrap import wrap

from pipeline.cli import options
from pipeline.cli.call import Call
from pipeline.evidence.audit import Audit
from pipeline.tasks.evidence import audited
from pipeline.terminal import WIDTH, Aside, Heading, answer, clip

OPTIONS = (options.REPORT, options.JSON)
_ROWS = 15


def run(call: Call) -> None:
    """Print the audit."""
    reading = call.reading(call.arguments.report)
    result = audited(reading, call.project.cache)
    has_index = reading.sources.index_bytes is not None
    answer(result, _lines(result, has_index), call.arguments.json)


def _lines(audit: Audit, has_index: bool) -> Iterator[str]:
    sections = [
        ("Overstated: listed as supported, but lost", audit["overstated"]),
        ("Understated: listed as unsupported or missing, but kept", audit["understated"]),
        ("Unlisted", audit["unlisted"]),
    ]
    if not has_index:
        sections = [("Kept and lost, with no feature index to check", audit["unlisted"])]
    for title, claims in sections:
        share = (
            f"{_ROWS} of {len(claims)}; --json has them all" if len(claims) > _ROWS else len(claims)
        )
        yield Heading(f"{title} ({share})")
        if claims:
            yield Aside("     kept     lost  listed   feature")
        for claim in claims[:_ROWS]:
            yield clip(
                f"  {claim['kept']:>7}  {claim['lost']:>7}  {claim['listed'] or '-':<7}  "
                f"{claim['feature']}"
            )
        yield ""
    yield from wrap(audit["note"], WIDTH)
