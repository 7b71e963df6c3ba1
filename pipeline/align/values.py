"""What it means that one value became another: a respelling, a change of blanks, or damage."""

import re
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from pipeline.model import manners
from pipeline.model.kinds import BLANKS, RESPELL, VALUE, Kind
from pipeline.model.manners import XML_BLANKS
from pipeline.model.numbers import (
    WIDE,
    change_of_list,
    change_of_usual_number,
    is_number,
    is_rounded,
    items_of,
)
from pipeline.model.numbers import share as share

_find_blanks = re.compile(f"[{XML_BLANKS}]+").findall
_time = re.compile(
    r"(?:(?P<year>\d{4})(?P<dash>-|(?=\d{4}T))(?P<month>\d\d)(?P=dash)(?P<day>\d\d))?"
    r"(?:(?P<joint>(?(year)[T ]|T?))(?P<hour>[01]\d|2[0-4])(?P<colon>:|(?<=T\d\d))"
    r"(?P<minute>[0-5]\d)(?:(?P=colon)(?P<second>[0-5]\d|60)(?:[.,](?P<fraction>\d+))?)?)?"
    r"(?P<zone>Z|(?P<sign>[+-])(?P<hours>[01]\d|2[0-3])(?::?(?P<minutes>[0-5]\d))?)?",
    re.ASCII,
).fullmatch
_PREFIX = re.compile(r"(?<![\w.-])[^\W\d][\w.-]*+(?=:(?:[^\W\d]|\*))")
_TRUTH = {"true": "1", "false": "0"}
_LONGEST_ROUGH = 200


def changed(old: str, new: str, preserve: bool = False) -> tuple[Kind, str]:
    """The kind of cause, and the manner or "", of a change between two different plain values.

    `preserve` says that `xml:space="preserve"` is in force.
    """
    found = change_of_usual_number(old, new)
    if found:
        return found
    found = _of_any(old, new)
    if preserve and found[0] is not VALUE and _spacing(old) != _spacing(new):
        return VALUE, manners.WHITESPACE
    return found


def rough(value: str) -> str:
    """A spelling that a value shares with its respellings. It guides pairing; `changed` decides."""
    if value.isdigit():
        return value
    if value[:1] not in "+-.0123456789 \t\r\n" or len(value) > _LONGEST_ROUGH:
        return _TRUTH.get(value) or rough_words(value)
    return _rough(value)


def rough_words(text: str) -> str:
    """A text without what writers often change: its prefixes, and how its lines are filled."""
    if ":" in text:
        text = _PREFIX.sub("", text)
    return text if text.isalnum() else b" ".join(text.encode().split()).decode()


@lru_cache(maxsize=1 << 14)
def _rough(value: str) -> str:
    if is_number(value):
        number = float(value)
        return str(int(number)) if number.is_integer() else repr(number)
    value = value.strip(XML_BLANKS)
    if moment := _moment(value):
        return f"{moment.minute - (moment.offset or 0)}:{moment.second.normalize(WIDE)}"
    spelled = [
        (rough(number) if is_number(number) else number) + unit + mark
        for number, unit, mark in items_of(value)
    ]
    return " ".join(spelled) or _TRUTH.get(value) or rough_words(value)


def _of_any(old: str, new: str) -> tuple[Kind, str]:
    before, after = old.strip(XML_BLANKS), new.strip(XML_BLANKS)
    if not new:
        return VALUE, manners.EMPTIED if before else manners.BLANK_EMPTIED
    if before == after:
        return BLANKS, manners.WHITESPACE
    if not (before and after):
        return VALUE, manners.EMPTIED if before else ""
    if _TRUTH.get(before, before) == _TRUTH.get(after, after):
        return RESPELL, manners.RESPELLED_TRUTH
    found = change_of_list(before, after) or _of_times(before, after)
    if found:
        return found
    # Bytes split at ASCII blanks alone, where text would split at a no-break space too.
    if before.encode().split() == after.encode().split():
        return BLANKS, manners.WHITESPACE
    return VALUE, manners.manner_of_text(before, after)


def _spacing(value: str) -> tuple[bool, list[str]]:
    return value[:1] in XML_BLANKS, _find_blanks(value)


class _Moment(NamedTuple):
    """An ISO 8601 date, time of day, or both."""

    has_date: bool
    joint: str | None  # what stands before the time of day; None if there is none
    minute: int  # on its own clock, since the first day or since midnight
    second: Decimal
    offset: int | None  # its zone, in minutes


def _moment(value: str) -> _Moment | None:
    found = _time(value)
    if not found or not (found["year"] or found["hour"]):
        return None
    day = 0
    if found["year"]:
        try:
            day = date(int(found["year"]), int(found["month"]), int(found["day"])).toordinal()
        except ValueError:
            return None
    offset = int(found["hours"] or 0) * 60 + int(found["minutes"] or 0)
    return _Moment(
        has_date=bool(day),
        joint=found["joint"] if day else "T",
        minute=(day * 24 + int(found["hour"] or 0)) * 60 + int(found["minute"] or 0),
        second=Decimal(f"{found['second'] or 0}.{found['fraction'] or ''}"),
        offset=(-offset if found["sign"] == "-" else offset) if found["zone"] else None,
    )


def _of_times(old: str, new: str) -> tuple[Kind, str] | None:
    before = _moment(old)
    after = before and _moment(new)
    if not before or not after or before.has_date != after.has_date:
        return None
    same_clock = before.minute == after.minute
    same_instant = before.minute - (before.offset or 0) == after.minute - (after.offset or 0)
    zone_kept = same_instant and (after.offset is None) <= (before.offset is None)
    zone_kept &= before.offset is not None or not after.offset
    if before.joint != after.joint and not (before.joint and after.joint):
        is_midnight = after.joint and same_clock and not after.second
        return (VALUE, manners.MIDNIGHT_ADDED) if is_midnight else None
    if before.second != after.second:
        is_cut = zone_kept and is_rounded(before.second, after.second.normalize(WIDE))
        is_cut &= abs(before.second - after.second) < 1
        return (VALUE, manners.SECONDS_CUT) if is_cut else None
    if zone_kept:
        if before.joint != after.joint:
            return VALUE, manners.BLANK_FOR_T
        return RESPELL, manners.RESPELLED_TIME
    if before.offset is None:
        return (VALUE, manners.ZONE_ADDED) if same_clock else None
    is_lost = not after.offset and (same_clock or same_instant)
    return (VALUE, manners.ZONE_LOST) if is_lost else None
