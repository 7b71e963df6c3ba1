"""What an example marks, for each kind of cause."""

import pytest

from tests.page.dumps import classify, page_of
from tests.page.tabs import visit

expect = pytest.importorskip("playwright.sync_api").expect

# Each side's lines, with what is marked in brackets.
SIDES = """sides => sides.map(side => [...side.querySelectorAll(".line")].map(line => {
  const copy = line.cloneNode(true);
  for (const mark of copy.querySelectorAll("del, ins")) mark.replaceWith(`[${mark.textContent}]`);
  return copy.textContent;
}).join("|"))"""


def shown(project, page, old, new, cause):
    classify(project, {"a.xml": (f"<r>{old}</r>", f"<r>{new}</r>")})
    page.goto(page_of(project))
    visit(page, "cause", project.json("explain", cause)["cause"])
    expect(page.locator(".diff")).to_have_count(1)
    return page.locator(".side").evaluate_all(SIDES)


@pytest.mark.parametrize(
    ("old", "new", "expected", "actual"),
    [
        ("one two three", "one 2 three", "one [two] three", "one [2] three"),
        ("0.123456", "0.12346", "0.1234[56]", "0.1234[6]"),
        ("gone", "", "[gone]", ""),
        ("5\xa0kg", "5 kg", "5[U+00A0]kg", "5[ ]kg"),
        ("a\u200bb c\xadd", "ab cd", "a[U+200B]b c[U+00AD]d", "ab cd"),
        (" a b\tc", "a b c", "[ ]a b[\t]c", "a b[ ]c"),
        ("\xe9", "e\u0301", "[U+00E9]", "[eU+0301]"),
    ],
)
def test_of_a_text_only_what_changed_is_marked_and_it_can_be_seen(
    project, page, old, new, expected, actual
):
    sides = shown(project, page, f"<a>{old}</a>", f"<a>{new}</a>", "*:r/a")
    assert sides == [f"<a>{expected}</a>", f"<a>{actual}</a>"]
    assert (
        page.locator(".expected").bounding_box()["y"] == page.locator(".actual").bounding_box()["y"]
    )


KINDS = {
    "drop:r/a@y": (
        ('<a x="1" y="2" z="3"/>', '<a x="9" z="3"/>'),
        ['<a x="1" [y="2"] z="3"/>', '<a x="9" z="3"/>'],
    ),
    "value:r/a@x": (
        ('<a x="1" y="2" z="3"/>', '<a z="3" x="9"/>'),
        ['<a x="[1]" y="2" z="3"/>', '<a z="3" x="[9]"/>'],
    ),
    "rename:r/by": (
        ('<by x="1" y="2">Ada</by>', '<author y="2" x="1.0">Ada</author>'),
        ['<[by] x="1" y="2">Ada</[by]>', '<[author] y="2" x="1.0">Ada</[author]>'],
    ),
    "rename:r/a@lang": (
        ('<a k="1" lang="en"/>', '<a k="2" xml:lang="en"/>'),
        ['<a k="1" lang="en"/>', '<a k="2" [xml:]lang="en"/>'],
    ),
    "respell:r/a@n": (
        ('<a n="1.50"/>', '<a xmlns:p="urn:p" p:n="1.5"/>'),
        ['<a n="1.5[0]"/>', '<a [p:]n="1.5"/>'],
    ),
    "rename:r/a@p:t": (
        ('<a xmlns:p="urn:1" p:t="x" k="1"/>', '<a xmlns:p="urn:2" p:t="x" k="2"/>'),
        ['<a xmlns:p="urn:[1]" p:t="x" k="1"/>', '<a xmlns:p="urn:[2]" p:t="x" k="2"/>'],
    ),
    "rename:r/a@id": (
        ('<a id="7"/>', "<a><id>7</id></a>"),
        ['<a [id="7"]/>', "[<id>7</id>]"],
    ),
    "rename:a/id": (
        ("<a><id>7</id></a>", '<a id="7"/>'),
        ["[<id>7</id>]", '<a [id="7"]/>'],
    ),
    "value:r/p": (
        ("<p>a<i/>b</p>", "<p>ab<i/></p>"),
        ["<p>[a]<i/>[b]</p>", "<p>[ab]<i/></p>"],
    ),
    "move:c/t": (
        ("<c><t>Tides</t></c>", "<c/><t>Tides</t>"),
        ["<c>|[<t>Tides</t>]|</c>", "<r>|[<t>Tides</t>]|</r>"],
    ),
    "move:c/d@note": (
        ('<c n="1"><d note="fragile"/></c>', '<c n="1" note="fragile"><d/></c>'),
        ['<d [note="fragile"]/>', '<c n="1" [note="fragile"]>'],
    ),
    "unwrap:p/em": (
        ("<p>so <em>very</em> old</p>", "<p>so very old</p>"),
        ["[<em>]very[</em>]", "<p>so very old</p>"],
    ),
    "wrap:r/all": (
        ("<by>Ada</by><by>Bo</by>", "<all><by>Ada</by><by>Bo</by></all>"),
        ["<by>Ada</by>", "[<all>]|<by>Ada</by>|<by>Bo</by>|[</all>]"],
    ),
    "reorder:/r": (
        ("<a/><b/><c/><d/>", "<a/><c/><d/><b/>"),
        ["…|[<b/>]|<c/>|<d/>", "…|<c/>|<d/>|[<b/>]"],
    ),
}


@pytest.mark.parametrize("cause", KINDS)
def test_each_kind_marks_its_own_part(project, page, cause):
    pair, sides = KINDS[cause]
    assert shown(project, page, *pair, cause) == sides


def test_a_shuffle_says_that_it_shows_two_elements(project, page):
    old, new = '<a x="1" k="0"/><a x="2" k="0"/>', '<a k="0" x="2"/><a k="0" x="1"/>'
    sides = shown(project, page, old, new, "shuffle:r/a")
    assert sides == ['<a x="[1]" k="0"/>', '<a k="0" x="[2]"/>']
    expect(page.locator(".caption")).to_contain_text("two elements, not one that changed")


def test_the_end_of_a_cut_fragment_is_no_difference(project, page):
    rest = "".join(f"<same{n}>kept</same{n}>" for n in range(20))
    old, new = (
        f"<{name}><k>1</k>{rest}</{name}>" for name in ("a", "a_much_longer_name_than_before")
    )
    sides = shown(project, page, old, new, "rename:r/a")
    assert [side[-1] for side in sides] == ["…", "…"]
    assert [side.partition("|")[2].count("[") for side in sides] == [0, 0]
