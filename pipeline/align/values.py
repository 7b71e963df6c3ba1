"""When two values are the same."""

import decimal
import re
from functools import lru_cache

_is_number = re.compile(
    r"[+-]?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
).fullmatch
_TOLERANCE = decimal.Decimal("1e-8")
# A difference that is rounded away from zero is within the tolerance just when the exact one is.
_OUTWARD = decimal.Context(28, decimal.ROUND_UP, decimal.MIN_EMIN, decimal.MAX_EMAX, traps=[])
_ESCAPE = re.compile(r"&(?:#([0-9]+)|(lt|gt|amp|quot));")
_ESCAPED = {"lt": "<", "gt": ">", "amp": "&", "quot": '"'}


def same_value(one: str, other: str, exact_numbers: bool) -> bool:
    if one == other:
        return True
    if exact_numbers or not (_is_number(one) and _is_number(other)):
        return False
    # An exponent beyond 18 digits gives NaN, so such numbers compare as text.
    gap = _OUTWARD.subtract(decimal.Decimal(one, _OUTWARD), decimal.Decimal(other, _OUTWARD))
    return gap.is_finite() and gap.copy_abs() <= _TOLERANCE


@lru_cache(maxsize=1 << 16)
def _rounded(number: str) -> str:
    return repr(round(float(number), 7) + 0.0).removesuffix(".0") if _is_number(number) else number


def rough(value: str) -> str:
    """A spelling that equal numbers share. It guides the search; `same_value` decides."""
    if value.isdigit() or value[:1] not in "+-.0123456789":
        return value
    return _rounded(value) if len(value) < 16 or (len(value) < 40 and "." in value) else value


def is_blank(markup: str) -> bool:
    return not markup.strip(" \t\n") or ("&" in markup and not plain(markup).strip(" \t\r\n"))


def plain(markup: str) -> str:
    """A value without the escapes that markup needs."""
    if "&" not in markup:
        return markup
    return _ESCAPE.sub(lambda match: _ESCAPED.get(match[2]) or chr(int(match[1])), markup)
