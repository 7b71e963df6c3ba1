"""What the engine's interface gives besides ids: examples, values, routes, positions and keys."""

import sys

import pytest
from lxml import etree

import pipeline
from pipeline.align import key_of, occurrences, pair_facts
from pipeline.model.facts import MAX_SAMPLES, MAX_WORDS, Key


def facts(expected, actual, **options):
    return pair_facts(expected.encode(), actual.encode(), **options)


def findings(expected, actual, **options):
    return facts(expected, actual, **options)["findings"]


def shown(expected, actual):
    example = findings(expected, actual)[0]["example"]
    return [example[field] for field in ("path", "expected", "actual", "to")]


@pytest.mark.parametrize(
    ("expected", "actual", "example"),
    [
        ('<r a="1" b="2"/>', '<r b="2"/>', ["/r", '<r a="1" b="2"/>', '<r b="2"/>', None]),
        ("<r><a>1</a></r>", "<r><b>1</b></r>", ["/r/a", "<a>1</a>", "<b>1</b>", "b"]),
        ('<r xmlns="u"/>', '<r xmlns="v"/>', ["/r", '<r xmlns="u"/>', '<r xmlns="v"/>', "{v}r"]),
        ("<r><a>1</a></r>", '<r a="1"/>', ["/r/a", "<a>1</a>", '<r a="1"/>', "@a"]),
        ('<r a="1"/>', "<r><a>1</a></r>", ["/r", '<r a="1"/>', "<a>1</a>", "a"]),
        ('<r k="1"><a/></r>', '<r><a k="1"/></r>', ["/r", '<r k="1">', '<a k="1"/>', "/r/a/@k"]),
        (
            "<r><a><x>1</x></a></r>",
            "<r><a/><x>1</x></r>",
            ["/r/a/x", "<x>1</x>", "<x>1</x>", "/r/x"],
        ),
        ("<a>1</a>", "<w><a>1</a></w>", ["/w", "<a>1</a>", "<w><a>1</a></w>", None]),
        ("<r><!--a<b--></r>", "<r/>", ["/r/comment()", "<!--a<b-->", None, None]),
        ("<!DOCTYPE r><r/>", "<r/>", ["/", "<!DOCTYPE r>", None, None]),
    ],
)
def test_an_example_shows_both_sides(expected, actual, example):
    assert shown(expected, actual) == example


def test_a_long_start_tag_shows_the_attribute_in_question():
    others = "".join(f' other{n}="{n}"' for n in range(50))
    _, expected, actual, _ = shown(f'<r{others} a="old"/>', f'<r{others} a="new"/>')
    assert (expected[:10], actual[:10]) == ('<r a="old"', '<r a="new"')


@pytest.mark.parametrize("blank_lines", [0, 70_000])
@pytest.mark.parametrize("text", ["", "x"])
def test_an_example_has_its_path_and_lines(blank_lines, text):
    def document(value):
        gap = "\n" * blank_lines
        start = f"<!--t--><r>\n<c><d/>{text}</c><!--c-->{gap}\n"
        return f"{start}<c>\n<d>{value}</d></c>\n<?p {value}?></r>"

    examples = [each["example"] for each in findings(document("old"), "\n" + document("new"))]
    assert [(each["path"], each["expected_line"], each["actual_line"]) for each in examples] == [
        ("/r/c[2]/d", 4 + blank_lines, 5 + blank_lines),
        ("/r/processing-instruction('p')", 5 + blank_lines, 6 + blank_lines),
    ]


def test_a_wrapper_is_its_only_element_and_a_rename_has_none():
    found = facts("<r><a><x>1</x></a><b>text</b></r>", "<r><w><a><x>1</x></a></w><c>text</c></r>")
    assert {each["id"]: each["elements"] for each in found["findings"]} == {
        "wrap:r/w": {"w": 1},
        "rename:r/b": {},
    }
    assert (found["missing"], found["added"]) == ({"b": 1}, {"c": 1, "w": 1})


def dropped(values):
    return "<r>" + "".join(f'<e k="{value}"/>' for value in values) + "</r>", (
        "<r>" + "<e/>" * len(values) + "</r>"
    )


@pytest.mark.parametrize(
    ("values", "listed"),
    [
        ([f"word{n}x" for n in range(MAX_WORDS)], MAX_WORDS),
        ([f"word{n}x" for n in range(MAX_WORDS + 1)], MAX_SAMPLES),
        ([f"{n}.5" for n in range(50)], MAX_SAMPLES),
        (["x" * 500], 0),
    ],
)
def test_an_enum_is_listed_whole_and_other_values_are_not(values, listed):
    found = findings(*dropped(values))
    assert [each["values"] for each in found if each["values"]] == [
        (value, None) for value in values[:listed]
    ]
    assert len(found) <= listed + 1
    assert sum(each["count"] for each in found) == len(values)


def test_a_sieve_parts_the_values_that_are_not_listed():
    found = findings(*dropped(range(50)), sieve=lambda _, old, __: int(old) >= 40)
    assert [(each["sifted"], each["count"]) for each in found if not each["values"]] == [
        (False, 40 - MAX_SAMPLES),
        (True, 10),
    ]


def test_shares_bound_the_change_in_numbers():
    expected, actual = (
        "<r>" + "".join(f"<n>{n * factor}</n>" for n in range(101, 200, 2)) + "</r>"
        for factor in (1, 2)
    )
    assert findings(expected, actual)[-1]["shares"] == (0.5, 0.5)


@pytest.mark.parametrize(
    ("element", "manner", "value", "holds"),
    [
        ("<e> </e>", "empty", "", []),
        ("<e><a><b/></a></e>", "empty", None, ["a", "a/b"]),
        ('<e k="1"/>', "", None, []),
        ("<e>a &amp; b</e>", "", "a & b", []),
        ("<e><a><b><c>1</c></b></a></e>", "", None, ["a", "a/b"]),
    ],
)
def test_what_a_dropped_element_held(element, manner, value, holds):
    (finding,) = findings(f"<r>{element}</r>", "<r/>")
    assert (finding["manner"], finding["values"], finding["holds"]) == (
        manner,
        (value, None),
        holds,
    )


def test_routes_and_company():
    found = facts(
        '<r><g><g><e a="1" b="2"/><f/></g></g><w><k>1</k><k>2</k><g><e a="1"/></g></w></r>',
        "<r><g><g><e/></g></g><k>1</k><k>2</k><g><e/></g></r>",
    )
    assert found["routes"]["drop:g/e@a"] == {"r/g": 1, "r/w/g": 1}
    assert ["drop:g/e@a", "drop:g/e@b"] in found["on_one_element"]
    assert ["drop:g/e@a"] in found["on_one_element"]
    assert ["drop:g/e@a", "drop:g/e@b", "drop:g/f"] in found["among_siblings"]


def test_positions_count_child_elements_in_the_expected_tree():
    expected = b"<!--t--><r><!--c--><a/><w><b>1</b><b k='1'>2</b></w><c><i>1</i><i>2</i></c></r>"
    actual = b"<r><a><new/></a><b>1</b><b>2</b><c><i>2</i><i>1</i></c></r>"
    assert {each.cause: each.position for each in occurrences(expected, actual)} == {
        "drop:/#comment": None,
        "drop:r/#comment": (),
        "add:a/new": (0,),
        "unwrap:r/w": (1,),
        "drop:w/b@k": (1, 1),
        "shuffle:c/i": (2,),
    }
    (only,) = occurrences(expected, actual, wanted={"drop:w/b@k"}.__contains__)
    assert (only.old, only.new, only.harm) == ("1", None, "damage")
    assert occurrences(expected, b"<r") == []


@pytest.mark.parametrize(
    ("by", "expected", "actual", "wanted"),
    [
        ("@k", '<f k="1">x</f><f k="2">y</f>', '<f k="2">y</f>', ["drop:r/f[1]"]),
        ("@k", '<f k="1">same text</f>', '<f k="2">same text</f>', ["add:r/f[2]", "drop:r/f[1]"]),
        ("@k", '<f k="1"><s>x</s></f><f/>', '<f k="1"/>', ["drop:f[1]/s", "drop:r/f"]),
        ("@k", '<f k="a/b@c*">x</f>', '<f k="a/b@c*">y</f>', ["value:r/f[a%2Fb%40c%2A]"]),
        ("id", "<f><id> a </id><v>1</v></f>", "<f><id> a </id><v>2</v></f>", ["value:f[a]/v"]),
        ("@k", '<p:f xmlns:p="u" p:k="1"/>', "", ["drop:r/p:f[1]"]),
        ("@k", '<f k="1">x</f>', '<f xmlns="u" k="1">x</f>', ["rename:r/f[1]"]),
    ],
)
def test_a_key_is_part_of_a_name(by, expected, actual, wanted):
    keys = (Key("f", by),)
    found = facts(f"<r>{expected}</r>", f"<r>{actual}</r>", keys=keys)
    assert sorted(each["id"] for each in found["findings"]) == wanted
    tags = [tag for each in found["findings"] for tag in each["elements"]]
    assert "[" not in "".join([*tags, *found["missing"], *found["added"], *found["names"]])
    key = key_of(etree.fromstring(f"<r>{expected}</r>")[0], keys)
    assert key
    assert key in str(wanted)


@pytest.mark.parametrize(
    ("encoding", "declared", "text"),
    [
        ("utf-8-sig", "UTF-8", "歌é"),
        ("utf-16", "UTF-16", "歌é"),
        ("utf-16-be", "UTF-16BE", "歌é"),
        ("latin-1", "ISO-8859-1", "é"),
        ("cp1252", "windows-1252", "“é”"),
        ("shift_jis", "Shift_JIS", "歌"),
    ],
)
def test_encodings_read_as_a_clean_file_does(encoding, declared, text):
    body = f"\n<r>\n<c> \n{text}</c>\n</r>"
    saved = f'<?xml version="1.0" encoding="{declared}"?>{body}'.replace("\n", "\r\n")
    assert pipeline.diff(saved.encode(encoding), b"<r/>") == pipeline.diff(body.encode(), b"<r/>")
    assert pipeline.diff(saved.encode(encoding), body.encode()) == []


def test_a_false_declaration_is_named():
    (finding,) = findings("<r/>", '<?xml version="1.0" encoding="utf-16"?><r/>')
    assert "declares UTF-16" in finding["example"]["actual"]


@pytest.mark.parametrize(
    ("depth", "wanted"),
    [(1000, "value:a/a"), (1001, "input:oversized"), (50_000, "input:oversized")],
)
def test_the_depth_limit_leaves_the_recursion_limit_alone(depth, wanted):
    limit = sys.getrecursionlimit()
    documents = [("<a>" * depth + text + "</a>" * depth).encode() for text in "xy"]
    assert [cause["id"] for cause in pipeline.diff(*documents)] == [wanted]
    assert len(occurrences(*documents)) == (depth == 1000)
    assert sys.getrecursionlimit() == limit


def line_of_the_change(before, encode=str.encode):
    expected, actual = (encode(f"{before}<e\n>{value}</e></r>") for value in ("old", "new"))
    (finding,) = pair_facts(expected, actual)["findings"]
    return finding["example"]["expected_line"]


@pytest.mark.parametrize(
    "before",
    [
        "<r><a></a><a/>\n<!-- <a>\n--><?p <a> ?>\n",
        "<r><a><![CDATA[<a><!--\n]]></a>\n<a\nk='>'/>",
        '<?xml version="1.0"?>\n<!DOCTYPE r [<!--]>--><!ATTLIST b k CDATA "]>"><?p?>\n]>\n<r>',
        '<!DOCTYPE r [<!ENTITY a "<a/>\n<a/>"><!ENTITY b "&a;&a;">]>\n<r>&b;<!--&a;-->&amp;\n',
        "<r>" + "<a><b><c><d><f/></d></c></b></a>" * 150 + "\n\n\n",
    ],
)
def test_a_line_is_where_the_element_starts_whatever_precedes_it(before):
    assert line_of_the_change(before) == 4


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_line_does_not_depend_on_how_the_file_was_saved(encoding, end):
    def saved(text):
        return text.replace("\n", end).encode(encoding)

    assert line_of_the_change("<r>\n<a>\u3c3c\u0a0a</a>\n", saved) == 3


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        ('<r xml:space="preserve">\n<a/></r>', '<r xml:space="preserve">\n <a/></r>'),
        ('<r>\n<a xml:space="preserve">\n</a></r>', '<r>\n<a xml:space="preserve">\n </a></r>'),
        ('<r xml:space="preserve">\n<a/></r>', "<r><a/></r>"),
    ],
)
def test_preserved_layout_counts(expected, actual):
    assert any(each["id"].startswith("value:") for each in findings(expected, actual))


def test_layout_that_outlives_xml_space_is_unchanged():
    found = findings('<r xml:space="preserve">\n<a/></r>', "<r>\n<a/></r>")
    assert [each["id"] for each in found] == ["drop:/r@xml:space"]
