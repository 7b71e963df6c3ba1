"""What a trigger is made of: an aspect of a site is there, or its value passes a test.

Each test is a row of TESTS, and applies to every aspect that has a value.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple, TypedDict

from pipeline.evidence.aspects import ASPECTS, Families, Observed, Site, Subject, observe
from pipeline.evidence.sites import local
from pipeline.inputs.document import Element, with_entities
from pipeline.model.numbers import is_number

_SHOWN_VALUE = 40
_INITIALS = 4
_MARKS = {",": "a comma", " ": "a space", "\n": "a line break", "\t": "a tab"}


class Condition(TypedDict):
    """Something that is true of a site or not. Fixtures store it, so the names must last."""

    aspect: str  # in ASPECTS
    path: str  # which child, attribute or the like
    test: str  # in TESTS; "" for being there at all
    argument: str
    negated: bool


class Test(NamedTuple):
    """Something to ask of a value. In its wordings, {} is the argument."""

    passes: Callable[[str, str], object]  # of a value and the argument
    remoteness: int
    wording: str
    opposite: str = ""  # none where another test says it
    arguments: Callable[[str], Iterable[str]] = lambda _: ("",)  # those that a value would pass
    measure: Callable[[str], float | None] | None = None  # if the argument is a bound on this
    sign: int = 0  # of a bound: 1 for a lower one
    picks_values: bool = False  # rather than a form that they have


def _form(pattern: str, wording: str, opposite: str, remoteness: int = 2) -> Test:
    search = re.compile(pattern, re.DOTALL).search
    return Test(
        lambda value, _: search(value),
        remoteness,
        wording,
        opposite,
        lambda value: ("",) if search(value) else (),
    )


def _bound(
    measure: Callable[[str], float | None], sign: int, remoteness: int, wording: str
) -> Test:
    def passes(value: str, bound: str) -> bool:
        return (measured := measure(value)) is not None and sign * measured >= sign * float(bound)

    return Test(
        passes, remoteness, wording, measure=measure, sign=sign, picks_values=measure is not _places
    )


def _magnitude(value: str) -> float | None:
    return float(value) if is_number(value) else None


def _places(value: str) -> float | None:
    if time := _SECONDS(value):
        return len(time[1] or "")
    return len(value.partition(".")[2]) if is_number(value) and "e" not in value.lower() else None


def _starts(value: str) -> Iterable[str]:
    """All up to each of its first few breaks between words."""
    words = () if is_number(value) else islice(_WORDS(value[:_SHOWN_VALUE]), 6)
    return [value[: word.end()] for word in words]


def _initials(value: str) -> Iterable[str]:
    """The longest first, since of those that fit alike it claims the least."""
    return [value[:length] for length in range(min(len(value), _INITIALS), 0, -1)]


def _marks(value: str) -> Iterable[str]:
    return () if is_number(value) else sorted(set(_PUNCTUATION(value)))


_DECIMAL = r"(\d++(\.\d*+)?|\.\d++)"
_SECONDS = re.compile(r"\d:\d\d:\d\d(?:\.(\d+))?").search
_WORDS = re.compile(r"[A-Z]?[a-z]+|[^\W\d_]+|\d+|[\W_]+").finditer
_PUNCTUATION = re.compile(r"[^0-9A-Za-z\x80-\U0010ffff]").findall

TESTS = {
    "is": Test(str.__eq__, 1, "is {}", "is not {}", lambda value: (value,), picks_values=True),
    "holds": Test(str.__contains__, 2, "holds {}", "does not hold {}", _marks),
    "not ascii": _form(r"[^\0-\x7f]", "holds a character outside ASCII", "is all ASCII"),
    "outer blank": _form(r"\A\s|\s\Z", "starts or ends with a blank", "has no blank at its ends"),
    "two blanks": _form(r"\s\s", "holds two blanks in a row", "has no two blanks in a row"),
    "capital": _form(r"[A-Z]", "holds a capital letter", "holds no capital letter", 4),
    "number": _form(rf"\A[+-]?{_DECIMAL}([eE][+-]?\d+)?\Z", "is a number", "is not a number"),
    "negative": _form(r"\A-[0.]*+[1-9][0-9.]*\Z", "is negative", "is not negative"),
    "fraction": _form(r"\A[+-]?\d*\.0*+[1-9]\d*\Z", "has a fraction", "has no fraction"),
    "point": _form(r"\A\s*[+-]?\d*\.\d*\s*\Z", "has a decimal point", "has no decimal point"),
    "exponent": _form(r"\A[+-]?[\d.]+[eE][+-]?\d+\Z", "has an exponent", "has no exponent"),
    "leading zero": _form(r"\A[+-]?0\d[\d.]*\Z", "has a leading zero", "has no leading zero"),
    "trailing zero": _form(r"\A[+-]?\d*\.\d*0\Z", "has a trailing zero", "has no trailing zero"),
    "starts": Test(str.startswith, 3, "starts with {}", "does not start with {}",
        _starts, picks_values=True),
    "initial": Test(str.startswith, 5, "starts with {}", "does not start with {}",
        _initials, picks_values=True),
    "at least": _bound(_magnitude, 1, 3, "is {} or more"),
    "at most": _bound(_magnitude, -1, 3, "is {} or less"),
    "places": _bound(_places, 1, 3, "has {} decimal places or more"),
    "longer": _bound(len, 1, 5, "has {} characters or more"),
    "shorter": _bound(len, -1, 5, "has {} characters or fewer"),
}  # fmt: skip


def meets(conditions: Sequence[Condition], element: Element, attribute: str = "") -> bool:
    """Whether a site meets all of a trigger's conditions. That of a whole file is its root."""
    aspects = {each["aspect"] for each in conditions}
    observed = observe([[Site(element, local(attribute))]], aspects, Families())
    return bool(meeting(conditions, observed, 1))


def meeting(conditions: Iterable[Condition], observed: Observed, sites: int) -> int:
    """Those of some observed sites that meet all the conditions."""
    for condition in conditions:
        seen = observed.get(Subject(condition["aspect"], condition["path"]), {})
        met = seen.get(None, 0)
        if condition["test"]:
            passes, met, valued = TESTS[condition["test"]].passes, 0, 0
            for value, mask in seen.items():
                if value is not None:
                    valued |= mask
                    met |= mask if passes(value, condition["argument"]) else 0
            sites &= valued  # what has no value passes neither a test nor its opposite
        sites &= ~met if condition["negated"] else met
    return sites


def worded(condition: Condition, attribute: str) -> str:
    """A condition in words. `attribute` is the one that all the sites concern, if any."""
    aspect, words = ASPECTS[condition["aspect"]], condition["path"].split(" ")
    if not condition["test"]:
        return (aspect.absent if condition["negated"] else aspect.there).format(*words)
    test, argument = TESTS[condition["test"]], condition["argument"]
    if condition["test"] != "holds" or not (shown := _MARKS.get(argument)):
        shown = _quoted(argument)
    noun = aspect.noun.format(*words, value=f"@{attribute}" if attribute else "value")
    return f"{noun} {(test.opposite if condition['negated'] else test.wording).format(shown)}"


def _quoted(value: str) -> str:
    if not value or (is_number(value) and len(value) <= _SHOWN_VALUE):
        return value or "empty"
    value = with_entities(value)
    if len(value) > _SHOWN_VALUE:  # long ones, such as addresses, often differ only at the end
        value = f"{value[: _SHOWN_VALUE // 3]}…{value[-2 * _SHOWN_VALUE // 3 :]}"
    return f'"{value}"'
