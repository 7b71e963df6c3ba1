"""Two archives as one pair."""

import pytest

from pipeline.align import occurrences, pair_facts
from pipeline.inputs.archives import Member, archive_of
from pipeline.model.causes import is_cause_id, place_of
from pipeline.model.facts import MAX_SAMPLES, MAX_WORDS, Key, causes_of


def packed(members, stored=False):
    if isinstance(members, bytes):
        return members
    return archive_of(Member(name, text.encode(), stored) for name, text in members.items())


def facts(expected, actual, **options):
    return pair_facts(packed(expected), packed(actual), **options)


def found(expected, actual):
    """Each cause's count, and the member of its example."""
    causes = causes_of(facts(expected, actual))
    return {each["id"]: (each["count"], each["example"].get("member")) for each in causes}


def test_order_compression_and_spelling_are_ignored():
    expected = {"a.xml": "<r a='1'></r>", "b.png": "PNG", "c.html": "<p><br></p>", "d.xml": ""}
    actual = dict(reversed((expected | {"a.xml": '<r a="1"/>'}).items()))
    assert found(expected, packed(actual, stored=True)) == {}


def test_a_cause_in_a_member_has_its_plain_id_whatever_the_member_is_called():
    old, new = "<r><a>x</a><k/></r>", "<r><k/></r>"
    expected, actual = ({"z/two.rels": text, "one": text} for text in (old, new))
    assert found(expected, actual) == {"drop:r/a": (2, "one")}
    (cause,) = causes_of(facts(expected, actual))
    (plain,) = causes_of(pair_facts(old.encode(), new.encode()))
    assert cause["example"] == plain["example"] | {"member": "one"}
    assert cause["elements"] == facts(expected, actual)["missing"] == {"a": 2}


def test_missing_and_added_elements_balance_over_the_archive():
    total = facts({"1": "<r><a/><a/></r>", "2": "<s/>"}, {"1": "<r/>", "2": "<s><a/><b/></s>"})
    assert (total["missing"], total["added"]) == ({"a": 1}, {"b": 1})


def test_whole_members():
    expected = {"x/p1.bin": "1", "x/p22.bin": "2", "s.xml": "<r/>", "i.xml": "no", "v": "<a><br>"}
    actual = {"new3/n4.xml": "<r/>", "i.xml": "<r/>", "v": "<a/>"}
    assert found(expected, actual) == {
        "drop:#zip/x__p#.bin": (2, "x/p1.bin"),
        "drop:#zip/s.xml": (1, "s.xml"),
        "add:#zip/new#__n#.xml": (1, "new3/n4.xml"),
        "value:#zip/i.xml": (1, "i.xml"),
        "value:#zip/v": (1, "v"),
    }


@pytest.mark.parametrize(
    ("name", "tag"),
    [
        ("logo@2x.png", "logo%40#x.png"),
        ("a*b", "a%2Ab"),
        ("a\n\x1bb", "a%0A%1Bb"),
        ("[Content_Types].xml", "[Content_Types].xml"),
        ("../Fauré x", "..__Fauré x"),
    ],
)
def test_any_name_makes_a_sound_id(name, tag):
    (cause,) = found({name: "x"}, {})
    assert is_cause_id(cause)
    assert place_of(cause)[1:4] == ("#zip", tag, "")


@pytest.mark.parametrize(
    ("text", "cause"), [("<r>", "input:malformed"), ("PNG", "input:malformed"), ("", "input:empty")]
)
def test_a_member_that_is_xml_no_longer_hides_no_other(text, cause):
    expected, actual = {"a": "<r k='1'/>", "b": "<r/>"}, {"a": "<r/>", "b": text}
    assert found(expected, actual) == {"drop:/r@k": (1, "a"), cause: (1, "b")}


SOUND = packed({"a": "<r/>"})


@pytest.mark.parametrize(
    ("expected", "actual", "cause", "side", "reason"),
    [
        (SOUND, b"<r/>", "input:malformed", "actual", "not a zip archive"),
        (b"<r/>", SOUND, "input:malformed", "actual", "the original is plain XML"),
        (SOUND, b"", "input:empty", "actual", "empty"),
        (SOUND, SOUND[:40], "input:malformed", "actual", "cut short"),
        (SOUND[:40], SOUND, "input:bad-expected", "expected", "cut short"),
        (b"<r>", SOUND, "input:bad-expected", "expected", "line 1"),
    ],
    ids=range(6),
)
def test_a_pair_that_is_not_two_sound_archives(expected, actual, cause, side, reason):
    (only,) = causes_of(facts(expected, actual))
    assert only["id"] == cause
    assert reason in only["example"][side]


def test_an_archive_of_one_member_has_the_facts_of_that_member():
    old, new = "<r><a k='1.26' j='x'><b>t</b></a><c/></r>", "<r><a k='1.3'/><c/><d/></r>"
    plain = pair_facts(old.encode(), new.encode())
    for finding in plain["findings"]:
        finding["example"]["member"] = "m"
    assert facts({"m": old}, {"m": new}) == plain


def test_routes_names_and_what_strikes_together_come_from_every_member():
    expected = {"1": "<r><a x='1' y='1'/></r>", "2": "<s><r><a x='1'/></r></s>", "3": "<same/>"}
    total = facts(expected, {"1": "<r><a/></r>", "2": "<s><r><a/></r></s>", "3": "<same/>"})
    assert total["routes"]["drop:r/a@x"] == {"r": 1, "s/r": 1}
    assert total["names"] == ["a", "r", "s", "same"]
    together = [["drop:r/a@x"], ["drop:r/a@x", "drop:r/a@y"]]
    assert total["on_one_element"] == total["among_siblings"] == together


def test_many_members_list_few_values_and_a_sieve_still_sees_all():
    expected, actual = (
        {f"{n:03}": f"<r>{n}{end}</r>" for n in range(1, 301)} for end in (".25", "")
    )
    findings = facts(expected, actual, sieve=lambda _, old, new: int(new) > 290)["findings"]
    assert len(findings) == MAX_WORDS + MAX_SAMPLES + 2
    assert sum(finding["count"] for finding in findings) == 300
    (sifted,) = [finding for finding in findings if finding.get("sifted")]
    assert (sifted["count"], sifted["values"]) == (10, None)
    assert sifted["shares"] == pytest.approx((0.25 / 300.25, 0.25 / 291.25))


def test_keys_apply_inside_members():
    expected, actual = {"m": "<r><f n='a'/><f n='b'/></r>"}, {"m": "<r><f n='b'/></r>"}
    (cause,) = causes_of(facts(expected, actual, keys=(Key("f", "@n"),)))
    assert cause["id"] == "drop:r/f[a]"


def test_occurrences_name_their_members():
    expected = {"a": "<r><k/><v>1</v></r>", "b": "x", "c": "<p><br>", "d": "<r/>", "e": "<r/>"}
    actual = {"a": "<r><k/><v>2</v></r>", "c": "<p/>", "d": "<r", "e": "<r></r>"}
    assert [each[:5] for each in occurrences(packed(expected), packed(actual))] == [
        ("value:r/v", "a", (1,), "1", "2"),
        ("drop:#zip/b", "b", None, None, None),
        ("value:#zip/c", "c", None, None, None),
    ]
