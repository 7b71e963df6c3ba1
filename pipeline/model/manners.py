"""The manners in which a value can change, and the words for each.

A manner is evidence of one mechanism in the library, so causes that share one can be one bug. A
change that merely could have come about in some manner has none: `12` to `1` is not a cut.
"""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

Sample = tuple[str, str]  # a value before and after

XML_BLANKS = " \t\r\n"
_SHORTEST_CUT = 3  # a shorter start is shared by chance
_SHORTEST_CUT_DIGITS = 6
_REFERENCE = re.compile(r"&(?:#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,8}|[A-Za-z][A-Za-z0-9]{1,31});")
_NUMERAL = re.compile(r"[+-]?([0-9]*)\.?([0-9]*)([eE][+-]?[0-9]+)?")
_DECIMAL_TAIL = re.compile(r"(?<![0-9.])([0-9]++)(?:\.([0-9]++)(?!\.[0-9]))?")
_MISREADINGS = (  # the words, how the bytes were written, and how they were read
    ("UTF-8 read as Latin-1", "utf-8", "latin-1"),
    ("UTF-8 read as Windows-1252", "utf-8", "cp1252"),
    ("UTF-8 read as Mac Roman", "utf-8", "mac-roman"),
    ("UTF-8 read as ASCII", "utf-8", "ascii"),
    ("Latin-1 read as UTF-8", "latin-1", "utf-8"),
)


class Manner(NamedTuple):
    """One way for a value to change."""

    name: str  # what a finding holds
    phrase: str  # completes "The value is ..."
    joins: bool = True  # False where it describes a change that many mechanisms make
    # Whether two texts, trimmed and not empty, show it. None where numbers or times must be read.
    fits: Callable[[str, str], object] | None = None
    # A more exact phrase that is true of all these samples, or "".
    exactly: Callable[[list[Sample]], str] | None = None


def _shared(phrases: Iterable[str]) -> str:
    distinct = set(phrases)
    return distinct.pop() if len(distinct) == 1 else ""


def _numerals(value: str) -> list[re.Match[str]]:
    return [found for found in _NUMERAL.finditer(value) if found[1] or found[2]]


def _precision(samples: list[Sample]) -> str:
    """To how many places or digits. A library that drops trailing zeros shows fewer in some."""
    pairs = [
        (old, new)
        for before, after in samples
        for old, new in zip(_numerals(before), _numerals(after), strict=False)
        if _digits(old) != _digits(new)
    ]
    if not pairs or any(len(_digits(new)) > len(_digits(old)) for old, new in pairs):
        return ""
    places = [len(new[2]) for _, new in pairs]
    digits = [len((new[1] + new[2]).lstrip("0")) for _, new in pairs]
    by_digits = digits.count(max(digits)) > places.count(max(places))
    if by_digits or max(places) > 12 or any(new[3] for _, new in pairs):
        return f"rounded to {max(digits)} digit{'s' * (max(digits) != 1)}"
    if not max(places):
        return "rounded to a whole number"
    return f"rounded to {max(places)} place{'s' * (max(places) != 1)}"


def _digits(numeral: re.Match[str]) -> str:
    return (numeral[1] + numeral[2]).strip("0")


def _unescaped(text: str) -> str:
    if "&" not in text:
        return text
    from html import unescape

    return _REFERENCE.sub(lambda reference: unescape(reference[0]), text)


def _is_percent_encoded(old: str, new: str) -> bool:
    if "%" not in new:
        return False
    from urllib.parse import unquote

    return unquote(new) == old


def _misreading(old: str, new: str) -> str:
    if not old.isascii() and not new.isascii():
        for words, written, read in _MISREADINGS:
            if old.encode(written, "replace").decode(read, "replace") == new:
                return words
    return ""


def _is_made_ascii(old: str, new: str) -> bool:
    if old.isascii() or not new.isascii():
        return False
    return new.encode() in (old.encode("ascii", "replace"), old.encode("ascii", "ignore"))


def _is_normalised(old: str, new: str) -> bool:
    if old.isascii():
        return False
    from unicodedata import normalize

    return new in (normalize("NFC", old), normalize("NFD", old), normalize("NFKC", old))


def _new_case(old: str, new: str) -> str:
    if new == old.upper():
        return "put in upper case"
    return "put in lower case" if new == old.lower() else ""


def _is_cut(old: str, new: str) -> bool:
    kept = new.removesuffix("...").removesuffix("…")
    if len(kept) < _SHORTEST_CUT or not old.startswith(kept) or len(kept) == len(old):
        return False
    # A number that loses digits has more likely been scaled, unless it is a long code.
    if _NUMERAL.fullmatch(old):
        return len(kept) >= _SHORTEST_CUT_DIGITS and bool(old[len(kept) :].strip("0."))
    return True


def _cut_length(samples: list[Sample]) -> str:
    distinct = {new for _, new in samples}
    lengths = {len(new) for new in distinct}
    return f"cut to {lengths.pop()} characters" if len(lengths) == 1 < len(distinct) else ""


def _without_trailing_zeros(text: str) -> str:
    return _DECIMAL_TAIL.sub(lambda found: f"{found[1]}.{(found[2] or '').rstrip('0')}", text)


def _unit(value: str) -> str:
    return _NUMERAL.sub("", value.strip(XML_BLANKS), count=1).strip(XML_BLANKS)


def _blanks_change(old: str, new: str) -> str:
    if new == old.strip(XML_BLANKS):
        return "trimmed"
    return "padded with blanks" if old.strip(XML_BLANKS) in new and len(new) > len(old) else ""


def _of_each(phrase: Callable[[str, str], str]) -> Callable[[list[Sample]], str]:
    return lambda samples: _shared(phrase(old, new) for old, new in samples)


MANNERS: dict[str, Manner] = {}


def _row(manner: Manner) -> str:
    MANNERS[manner.name] = manner
    return manner.name


RESPELLED_NUMBER = _row(Manner("respelled numbers", "respelled as the same number"))
RESPELLED_TIME = _row(Manner("respelled times", "respelled as the same time"))
RESPELLED_TRUTH = _row(Manner("respelled truth values", "respelled as the same truth value"))
WHITESPACE = _row(Manner("blanks", "changed in whitespace", exactly=_of_each(_blanks_change)))
BLANK_EMPTIED = _row(Manner("blank emptied", "emptied where it is blank"))
EMPTIED = _row(Manner("emptied", "emptied", joins=False))
ROUNDED = _row(Manner("rounded", "rounded", exactly=_precision))
READ_AS_NUMBER = _row(Manner("read as a number", "read as a number"))
ZERO_PADDED = _row(Manner("padded with zeros", "padded with zeros"))
UNIT_APPENDED = _row(
    Manner(
        "unit appended",
        "given a unit",
        exactly=_of_each(lambda _, new: f"given the unit {_unit(new)}" * (len(_unit(new)) < 12)),
    )
)
UNIT_LOST = _row(Manner("unit lost", "stripped of its unit"))
ZONE_LOST = _row(Manner("time zone lost", "stripped of its time zone"))
ZONE_ADDED = _row(Manner("time zone added", "given a time zone"))
SECONDS_CUT = _row(Manner("fractions of a second cut", "cut in its fractions of a second"))
MIDNIGHT_ADDED = _row(Manner("midnight added", "given a time of day"))
BLANK_FOR_T = _row(Manner("blank for T", "changed between T and a blank before the time"))
UNDECLARED_PREFIX = _row(Manner("prefix left undeclared", "left with an undeclared prefix"))
# Manners that the texts alone show. The first that fits is taken.
CASE_CHANGED = _row(
    Manner(
        "case changed",
        "changed in case",
        fits=lambda old, new: old.casefold() == new.casefold() or old.upper() == new,
        exactly=_of_each(_new_case),
    )
)
TRUTH_CAPITALISED = _row(
    Manner(
        "truth value capitalised",
        "written as True or False",
        fits=lambda old, new: (old, new) in (("1", "True"), ("0", "False")),
    )
)
ESCAPED_TWICE = _row(
    Manner("escaped twice", "escaped twice", fits=lambda old, new: _unescaped(new) == old)
)
UNESCAPED_TWICE = _row(
    Manner("unescaped twice", "unescaped twice", fits=lambda old, new: _unescaped(old) == new)
)
PERCENT_ENCODED = _row(Manner("percent-encoded", "percent-encoded", fits=_is_percent_encoded))
PERCENT_DECODED = _row(
    Manner(
        "percent-decoded", "percent-decoded", fits=lambda old, new: _is_percent_encoded(new, old)
    )
)
WRONGLY_DECODED = _row(
    Manner("wrongly decoded", "wrongly decoded", fits=_misreading, exactly=_of_each(_misreading))
)
MADE_ASCII = _row(Manner("made ASCII", "stripped of all but ASCII", fits=_is_made_ascii))
NORMALISED = _row(Manner("normalised", "put in another Unicode form", fits=_is_normalised))
WORDS_JOINED = _row(
    Manner(
        "words joined or split",
        "changed so that words join or split",
        fits=lambda old, new: b"".join(old.encode().split()) == b"".join(new.encode().split()),
    )
)
NUMBERS_IN_TEXT = _row(
    Manner(
        "numbers respelled in text",
        "changed in how its numbers are spelled",
        fits=lambda old, new: (
            ("." in old or "." in new)
            and _without_trailing_zeros(old) == _without_trailing_zeros(new)
        ),
    )
)
CUT_SHORT = _row(Manner("cut short", "cut short", fits=_is_cut, exactly=_cut_length))

_OF_TEXT = [(manner.name, manner.fits) for manner in MANNERS.values() if manner.fits]


def manner_of_text(old: str, new: str) -> str:
    """The manner that two trimmed, different texts show, or ""."""
    for name, fits in _OF_TEXT:
        if fits(old, new):
            return name
    return ""


def described(manner: str, samples: Iterable[tuple[str | None, str | None]] = ()) -> str:
    """Words that complete "The value is ...", as exact as the samples allow. "" for no manner."""
    row = MANNERS.get(manner)
    if row is None:
        return ""
    whole = [(old, new) for old, new in samples if old is not None and new is not None]
    return (row.exactly(whole) if row.exactly and whole else "") or row.phrase
