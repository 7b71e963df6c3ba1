"""The screen of `audit`."""

from collections.abc import Iterator

from pipeline.evidence.audit import Audit
from pipeline.terminal import Aside, Heading, clip

_ROWS = 15


def audit_lines(audit: Audit) -> Iterator[str]:
    for title, claims in (
        ("Overstated: listed as supported, but lost", audit["overstated"]),
        ("Understated: listed as unsupported or missing, but kept", audit["understated"]),
        ("Unlisted", audit["unlisted"]),
    ):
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
    yield audit["note"]
