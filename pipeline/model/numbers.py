"""Numbers and lists of them, as documents spell them: when two are equal, and how far apart."""

import decimal
import re
import struct
from decimal import Decimal

from pipeline.model import manners
from pipeline.model.kinds import RESPELL, VALUE, Kind
from pipeline.model.manners import XML_BLANKS

_BLANK = f"[{XML_BLANKS}]"
_NUMBER = r"[+-]?+(?:[0-9]++(?:\.[0-9]*+)?+|\.[0-9]++)(?:[eE][+-]?+0*[0-9]{1,15}+)?+"
_UNIT = r"(?:(?<=[0-9]) )?(?:[^\W\d_]|[%°])(?:[^\W\d_]|[%°/]){0,9}+"
_NO_NUMBER = r"(?i:[+-]?inf|nan)(?![^ \t\r\n,;])"
# A number with its unit and what parts it from the next, or else all that is left of the text.
_find_items = re.compile(
    rf"(?:({_NO_NUMBER}|{_NUMBER})((?! ?{_NO_NUMBER}){_UNIT})?"
    rf"(?:{_BLANK}*+([,;]){_BLANK}*+|{_BLANK}++|\Z))|.+",
    re.DOTALL,
).findall
is_number = re.compile(_NUMBER).fullmatch
# The usual number, which a double holds well enough to judge. Its group is the fraction.
_USUAL = r"-?+(?:0|[1-9][0-9]{0,14}+)(\.[0-9]{1,24}+|)"
_usual = re.compile(_USUAL).fullmatch
_fits_a_double = re.compile(rf"{_USUAL}(?:[eE][+-]?+[0-9]{{1,2}}+)?+").fullmatch
_HALF_OF_LAST_PLACE = [0.5] + [0.5 / 10**places for places in range(25)]  # by that group's length
_leading_zeros = re.compile(r"[+-]?(0*)(?=[0-9])|").match
WIDE = decimal.Context(40, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX, traps=[])
_INFINITY = float("inf")

_SAME_NUMBER = RESPELL, manners.RESPELLED_NUMBER
_ROUNDED = VALUE, manners.ROUNDED
_OTHER = VALUE, ""


def share(old: str, new: str) -> float | None:
    """|old - new| / max(|old|, |new|), or the greatest such in two lists of numbers.

    None unless the numbers are all that changed: a lost unit, `+` or leading zero is no small one.
    """
    if _fits_a_double(old) and _fits_a_double(new):
        one, other = float(old), float(new)
        gap = abs(one - other)
        if gap:
            one, other = abs(one), abs(other)
            part = gap / (one if one > other else other)
            if part > 1e-10:
                # Less the noise of doubles, so that 1 and 0.999999 are within 1e-6.
                return (part * 1e15 + 0.5) // 1 / 1e15
        return _exact_share(old, new)
    olds, news = items_of(old), items_of(new)
    if not olds or [item[1:] for item in olds] != [item[1:] for item in news]:
        return None
    greatest = 0.0
    for (before, _, _), (after, _, _) in zip(olds, news, strict=True):
        if before == after:
            continue
        if _fits_a_double(before) and _fits_a_double(after):
            greatest = max(greatest, share(before, after) or 0.0)
        elif is_number(before) and is_number(after) and not _manner_of_marks(before, after):
            greatest = max(greatest, _exact_share(before, after))
        else:
            return None
    return greatest


def items_of(value: str) -> list[tuple[str, str, str]]:
    """Of a list of numbers, each with its unit and any comma after it. Else nothing."""
    items: list[tuple[str, str, str]] = _find_items(value.strip(XML_BLANKS))
    return items if items and items[-1][0] else []


def change_of_list(old: str, new: str) -> tuple[Kind, str] | None:
    """What happened to a list of one number or more, if the same thing happened throughout."""
    olds = items_of(old)
    news = olds and items_of(new)
    if not olds or len(olds) != len(news):
        return None
    seen = set()
    for (before, old_unit, old_mark), (after, new_unit, new_mark) in zip(olds, news, strict=True):
        if old_mark != new_mark or (old_unit != new_unit and old_unit and new_unit):
            return None
        if old_unit != new_unit:
            seen.add((VALUE, manners.UNIT_APPENDED if new_unit else manners.UNIT_LOST))
        if before != after:
            seen.add(change_of_usual_number(before, after) or _of_numbers(before, after))
    seen.discard(_SAME_NUMBER)
    if _OTHER in seen:
        return None
    return _OTHER if len(seen) > 1 else seen.pop() if seen else _SAME_NUMBER


def change_of_usual_number(old: str, new: str) -> tuple[Kind, str] | None:
    """A quick answer for the bulk of a file of measurements, or None to ask `_of_numbers`."""
    after = _usual(new)
    before = after and _usual(old)
    if not (before and after):
        return None
    gap = abs(float(old) - float(new))
    if not gap:
        is_sure = (len(old) < 16 and len(new) < 16) or (before[1] and after[1])
        return _SAME_NUMBER if is_sure else None
    places = len(after[1])
    half = _HALF_OF_LAST_PLACE[places]
    if old.startswith(new):
        return _ROUNDED if places else None
    if places < len(before[1]) and gap < half * 1.000001:  # a tie may fall on either side
        return _ROUNDED
    # Too far apart to be a rounding to any place, or to single precision.
    return _OTHER if gap > 1 + abs(float(old)) * 1e-6 else None


def _of_numbers(old: str, new: str) -> tuple[Kind, str]:
    if not (is_number(old) and is_number(new)):
        return _OTHER
    one, other = Decimal(old), Decimal(new)
    same_double = float(old) == float(new) and 0 < abs(float(old)) < _INFINITY
    if one == other or (same_double and not _is_integer(old) and not _is_integer(new)):
        manner = _manner_of_marks(old, new)
        return (VALUE, manner) if manner else _SAME_NUMBER
    if same_double and _is_integer(old) and not (_is_integer(new) and _is_mere_edit(old, new)):
        return VALUE, manners.READ_AS_NUMBER
    return _ROUNDED if is_rounded(one, other) else _OTHER


def _is_integer(number: str) -> bool:
    return number.lstrip("+-").isdigit()


def _is_mere_edit(old: str, new: str) -> bool:
    """Whether an integer is near a long one without being what a double makes of that."""
    double = float(old)
    return Decimal(new) not in (Decimal(double), Decimal(repr(double)))


def _manner_of_marks(old: str, new: str) -> str:
    """How two numbers differ in what makes a code of them: a `+`, or zeros in front."""
    before, after = _zeros_in_front(old), _zeros_in_front(new)
    if before > after or old[0] == "+" != new[0]:
        return manners.READ_AS_NUMBER
    return manners.ZERO_PADDED if before < after else ""


def _zeros_in_front(number: str) -> int:
    found = _leading_zeros(number)
    return len(found[1] or "") if found else 0


def is_rounded(old: Decimal, new: Decimal) -> bool:
    """Whether `new` is `old` to the last place that it shows, or in single precision."""
    before, after = old.as_tuple(), new.as_tuple()
    old_place, place = int(before.exponent), int(after.exponent)
    if place == -1 and after.digits[-1] == 0 and old_place < -1:
        place = 0  # a whole number, as a float prints
    if place > old_place and (new or place <= 0):
        step = Decimal((0, (1,), place))
        gap = WIDE.subtract(old, new).copy_abs()
        is_cut = new.copy_abs() < old.copy_abs() and (not new or before.sign == after.sign)
        if WIDE.multiply(gap, 2) <= step or (is_cut and gap < step):
            return True
    if len(before.digits) == len(after.digits) or not 1e-37 < abs(float(old)) < 1e38:
        return False
    return abs(float(new)) < 1e38 and struct.pack("f", old) == struct.pack("f", new)


def _exact_share(old: str, new: str) -> float:
    one, other = Decimal(old), Decimal(new)
    if one == other:
        return 0.0
    gap = WIDE.subtract(one, other).copy_abs()
    return float(WIDE.divide(gap, max(one.copy_abs(), other.copy_abs())))
