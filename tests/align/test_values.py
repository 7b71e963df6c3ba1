"""What a change of one value is called."""

import random
from fractions import Fraction

import pytest

from pipeline.align.values import changed, rough, share
from pipeline.model import manners as m
from pipeline.model.kinds import BLANKS, RESPELL, VALUE

NOON = "2021-05-01T12:00:00"
RESPELLED = {
    m.RESPELLED_NUMBER: [
        ("1.10", "1.1"),
        ("0", "0.0"),
        ("-0.0", "0"),
        ("0.", ".0"),
        (".5", "0.5"),
        ("5", "+5"),
        ("+5.0", "+5"),
        ("1e-021", "1E-21"),
        ("1e+5", "100000"),
        ("843219000000000000", "8.43219e+17"),
        ("0.1", "0.10000000000000001"),
        ("9007199254740993.0", "9007199254740992.0"),
        ("1e999999999", "10e999999998"),
        (" 1.0\n", "1"),
        ("18pt", "18.0pt"),
        ("1em", "1.0em"),
        ("50%", "50.00%"),
        ("9.80 m/s", "9.8 m/s"),
        ("1px 2px", "1.0px 2.0px"),
        ("0 -3.711 0", "0.0  -3.7109999999999999 0.0"),
        ("1 2\n3", "1 2 3"),
        ("1, 2", "1,2"),
        ("\n 8.5,47,0\n 9,48,0 ", "8.5,47.0,0.0 9.0,48.0,0.0"),
        ("1 NaN -INF", "1.0  NaN -INF"),
    ],
    m.RESPELLED_TRUTH: [("true", "1"), ("0", "false"), (" true ", "1")],
    m.RESPELLED_TIME: [
        (f"{NOON}+02:00", "2021-05-01T10:00:00.000Z"),
        ("2021-01-01T00:30:00+01:00", "2020-12-31T23:30:00Z"),
        (f"{NOON}-0330", "2021-05-01T15:30Z"),
        (NOON, f"{NOON}Z"),
        (NOON, f"{NOON}.000000Z"),
        (f"{NOON}+00:00", f"{NOON}Z"),
        (f"{NOON}.8Z", f"{NOON}.800000000Z"),
        ("20210501T120000Z", f"{NOON}Z"),
        ("2021-04-30T24:00:00", "2021-05-01T00:00:00"),
        ("2021-05-01", "2021-05-01Z"),
        ("12:00:00", "12:00:00.000"),
    ],
}
DAMAGED = {
    m.ROUNDED: [
        ("3.271828", "3.27"),
        ("3.275", "3.28"),
        ("3.279", "3.27"),
        ("5.9996", "6.000"),
        ("1234.56", "1235.0"),
        ("2.5", "3"),
        ("6.4E-9", "0"),
        ("6.626e-34", "0.000000"),
        ("1e-400", "0"),
        ("1234567", "1.23457e+06"),
        ("0.1", "0.10000000149011612"),
        ("0.11811023622047245", "0.1181102362204725"),
        ("1.26,2.0 3.111,4", "1.3,2 3.1,4"),
        ("1.26pt", "1.3pt"),
    ],
    m.READ_AS_NUMBER: [
        ("01234", "1234"),
        ("007", "7.0"),
        ("00", "0"),
        ("-01.5", "-1.5"),
        ("+15550100123", "15550100123"),
        ("1 02", "1 2"),
        ("9007199254740993", "9007199254740992"),
        ("12345678901234567890", "1.2345678901234567e19"),
    ],
    m.ZERO_PADDED: [("7", "007")],
    m.UNIT_APPENDED: [("18", "18px"), ("18", "18.0 pt")],
    m.UNIT_LOST: [("18px", "18")],
    m.ZONE_LOST: [
        (f"{NOON}Z", NOON),
        (f"{NOON}+02:00", NOON),
        (f"{NOON}+02:00", f"{NOON}Z"),
        (f"{NOON}+02:00", "2021-05-01T10:00:00"),
        ("2021-05-01+02:00", "2021-05-01"),
    ],
    m.ZONE_ADDED: [(NOON, f"{NOON}+02:00")],
    m.SECONDS_CUT: [(f"{NOON}.2073437Z", f"{NOON}.207343Z"), (f"{NOON}.9", f"{NOON}.000Z")],
    m.MIDNIGHT_ADDED: [("2021-05-01", "2021-05-01T00:00:00Z")],
    m.BLANK_FOR_T: [(NOON, "2021-05-01 12:00:00")],
    m.EMPTIED: [("text", ""), ("\xa0", ""), ("0", "\n")],
    m.BLANK_EMPTIED: [(" ", "")],
    m.CASE_CHANGED: [("true", "True"), ("Straße", "STRASSE"), ("INF", "inf"), ("1pt", "1PT")],
    m.TRUTH_CAPITALISED: [("1", "True")],
    m.ESCAPED_TWICE: [("a & b", "a &amp; b"), ("é<", "&#233;&lt;"), ("&amp;", "&amp;amp;")],
    m.UNESCAPED_TWICE: [("a &lt; b", "a < b")],
    m.PERCENT_ENCODED: [("a b.png", "a%20b.png")],
    m.PERCENT_DECODED: [("a%20b.png", "a b.png")],
    m.WRONGLY_DECODED: [("à é", "Ã\xa0 Ã©"), ("it\u2019s", "itâ€™s"), ("café", "caf\ufffd")],
    m.MADE_ASCII: [("café", "caf?"), ("café", "caf")],
    m.NORMALISED: [("e\u0301", "é"), ("a\xa0b", "a b")],
    m.WORDS_JOINED: [("a b", "ab"), ("ab", "a\nb"), ("1 2", "12"), ("18 pt", "18pt")],
    m.NUMBERS_IN_TEXT: [("scale(2, 1.50)", "scale(2.0, 1.5)")],
    m.CUT_SHORT: [
        ("A long title", "A long t"),
        ("A long title", "A lo..."),
        (NOON, NOON[:10]),
        ("9780306406157", "9780306406"),
    ],
    "": [
        ("1", "10080"),
        ("12", "1"),
        ("1200", "120"),
        ("1.0", "1.2"),
        ("1.2", "1.0"),
        ("1.2", "1.1"),
        ("-250", "250"),
        ("12345678901234567890", "12345678901234567891"),
        ("1e400", "2e400"),
        ("1e-400", "2e-400"),
        ("5", "0e9"),
        ("info , 1", "info, 2"),
        ("1_000", "1000"),
        ("\u0661", "1"),
        ("18pt", "18px"),
        ("1,2 3,4", "1,2,3,4"),
        ("8.5,47.25,0", "47.25,8.5,0.0"),
        ("1.26 7", "1.3 8"),
        ("1.10.0", "1.1.0"),
        ("false", "1"),
        ("true", "1.0"),
        ("", "0"),
        (NOON, "2021-05-01T14:00:00+02:00"),
        (f"{NOON}Z", "2021-05-01T12:00:01Z"),
        ("2021-05-01T12:00:14Z", "2021-05-01T12:00:10Z"),
        ("2021-02-30T12:00:00Z", "2021-03-02T12:00:00Z"),
    ],
}


def rows(table):
    return [(old, new, manner) for manner, pairs in table.items() for old, new in pairs]


@pytest.mark.parametrize(("old", "new", "manner"), rows(RESPELLED))
def test_a_respelling(old, new, manner):
    assert changed(old, new) == (RESPELL, manner)
    assert rough(old) == rough(new)


@pytest.mark.parametrize(("old", "new", "manner"), rows(DAMAGED))
def test_damage_and_its_manner(old, new, manner):
    assert changed(old, new) == (VALUE, manner)


@pytest.mark.parametrize(
    ("old", "new"), [(" la", "la"), ("a\n b", "a b"), ("1", " 1 "), (" ", "\t"), ("", " ")]
)
def test_blanks_are_form_unless_preserved(old, new):
    assert changed(old, new) == (BLANKS, m.WHITESPACE)
    assert changed(old, new, preserve=True) == (VALUE, m.WHITESPACE)


def test_preserving_keeps_the_blanks_of_a_list_but_not_its_spelling():
    assert changed("1  2", "1 2", preserve=True)[0] is VALUE
    assert changed("1 2", "1.0 2.0", preserve=True)[0] is RESPELL


def test_every_manner_has_a_case():
    assert {*RESPELLED, *DAMAGED, m.WHITESPACE, m.UNDECLARED_PREFIX} == {*m.MANNERS, ""}


def test_numbers_are_equal_just_as_exact_arithmetic_says():
    rng = random.Random(1)

    def spelled(number):
        return format(number, f".{rng.randrange(22)}{rng.choice('feg')}")

    for _ in range(4000):
        number = rng.choice([rng.uniform(-9, 9), rng.randrange(99) / 4]) * 10 ** rng.randint(-9, 18)
        old, new = spelled(number), spelled(number)
        if old == new:
            continue
        one, other = Fraction(old), Fraction(new)
        integer = old.lstrip("-").isdigit() or new.lstrip("-").isdigit()
        equal = one == other or (not integer and float(old) == float(new) != 0)
        assert changed(old, new)[0] is (RESPELL if equal else VALUE), (old, new)
        exact = abs(one - other) / (max(abs(one), abs(other)) or 1)
        assert share(old, new) == pytest.approx(float(exact), rel=1e-4, abs=0), (old, new)


def test_every_rounding_is_called_one():
    rng = random.Random(2)
    for _ in range(2000):
        old = f"{rng.uniform(-200, 200):.9f}"
        places = rng.randrange(8)
        for new in (f"{float(old):.{places}f}", str(round(float(old), places))):
            if float(new) != float(old):
                assert changed(old, new) == (VALUE, m.ROUNDED), (old, new)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("1", "0.999999", 1e-6),
        ("-1", "1", 2),
        ("0", "0.0", 0),
        ("6.6e-34", "0", 1),
        ("2e400", "1e400", 0.5),
        ("100000000000000000000", "99999999999999999999", 1e-20),
        ("10,4 8", "9,3 8", 0.25),
        (" 10pt", "9pt", 0.1),
        ("10pt", "10px", None),
        ("1 2", "1", None),
        ("01234", "1234", None),
        ("+1", "1", None),
        ("1", "NaN", None),
        ("a", "b", None),
        ("", "1", None),
    ],
)
def test_the_share_by_which_numbers_differ(old, new, expected):
    assert share(old, new) == expected


@pytest.mark.parametrize(
    "piece", ["1", "0", "1.", "1 ", "1e", " ", "1,", "&#1", "%", "é", "1pt ", "e9"]
)
@pytest.mark.parametrize("start", ["1", "1e", f"{NOON}."])
def test_long_values_are_judged(start, piece):
    old = start + piece * 20_000 + "7"
    assert changed(old, old[:-1] + "9")[0] in (VALUE, RESPELL)
    assert changed(old, f"{old};x")[0] is VALUE
    assert share(old, "x") is None


@pytest.mark.parametrize(
    ("samples", "words"),
    [
        ([("47.1234567", "47.12346"), ("8.1000012", "8.1")], "rounded to 5 places"),
        ([("1.26,2.0", "1.3,2")], "rounded to 1 place"),
        ([("123.456", "123"), ("1.23456", "1.23"), ("0.012345", "0.0123")], "rounded to 3 digits"),
        ([("1.6", "2")], "rounded to a whole number"),
        ([("0.1", "0.10000000149011612")], "rounded"),
        ([("é", "Ã©")], "UTF-8 read as Latin-1"),
        ([("a&b", "a&amp;b")], "escaped twice"),
        ([("Major", "MAJOR"), ("b", "B")], "put in upper case"),
        ([("Major", "MAJOR"), ("B", "b")], "changed in case"),
        ([("Tidewater", "Tidew"), ("Mossbank", "Mossb")], "cut to 5 characters"),
        ([("1", "1px"), ("2.5", "2.5px")], "given the unit px"),
        ([(" a ", "a")], "trimmed"),
        ([("a", "b")], ""),
    ],
)
def test_a_manner_is_put_in_words(samples, words):
    (manner,) = {changed(old, new)[1] for old, new in samples}
    assert m.described(manner, [*samples, (None, None)]) == words
