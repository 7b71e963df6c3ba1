"""Causes joined and split into bugs, and the summary that shows them."""

import random

import pytest

from tests.inputs.test_archives import zipped
from tests.projects import DUMP


def bugs(project, *pairs, rules=None):
    """The report's bugs by name, for pairs of what a root holds."""
    for number, (expected, actual) in enumerate(pairs):
        project.pair(f"f{number}.xml", f"<r>{expected}</r>", f"<r>{actual}</r>")
    if rules is not None:
        project.write("data/rules.toml", rules)
    project.run("classify")
    return {bug["name"]: bug for bug in project.report()["bugs"]}


def each(template, names):
    return "".join(template.replace("N", name) for name in names)


@pytest.mark.parametrize(
    ("expected", "actual", "name", "title"),
    [
        ('<a x="1"/>', "<a/>", "drop:r/a@x", "<a> loses @x"),
        ("<a/><b/>", "<b/>", "drop:r/a", "<r> loses an empty <a>"),
        ("<a/>", '<a x="1"/>', "add:r/a@x", '<a> gains @x="1"'),
        ('<a v="1.0"/>', '<a v="1.2"/>', "value:r/a@v", "@v of <a> changes from 1.0 to 1.2"),
        ("<a>1</a><a>2</a>", "<a>96</a><a>96</a>", "value:r/a", "<a> in <r> always becomes 96"),
        (
            "<a>1.23456</a><b>7.65432</b>",
            "<a>1.23</a><b>7.65</b>",
            "value:*~rounded",
            "<a> and <b> in <r> are rounded to 2 places",
        ),
        (
            "<a>é</a><b>ü</b>",
            "<a>Ã©</a><b>Ã¼</b>",
            "value:*~wrongly-decoded",
            "<a> and <b> in <r> are garbled: UTF-8 read as Latin-1",
        ),
        (
            each("<N/>", "abc"),
            each('<N id="N"/>', "abc"),
            "add:*@id",
            "@id is added, at 3 places (<a>, <b>, …)",
        ),
        (
            "<!--x--><a><!--y--></a>",
            "<a/>",
            "drop:*/#comment",
            "Comments are lost, at 2 places (<a>, <r>)",
        ),
        ('<a x="1" y="2"/>', "<a/>", "drop:a@x+more", "<a> loses @x and @y"),
        ("<a/><b/>", "<b/><a/>", "reorder:/r", "The children of <r> are reordered"),
        ("<a>text</a>", "<b>text</b>", "rename:r/a", "<a> in <r> is renamed to <b>"),
        (
            f"<a>{'long ' * 8}one</a><a>{'long ' * 8}two</a>",
            f"<a>{'long ' * 8}1</a><a>{'long ' * 8}2</a>",
            "value:r/a",
            '<a> in <r> changes, such as "…ng long one" to "…ng long 1"',
        ),
        ("<a>x\ny</a>", "<a>z</a>", "value:r/a", '<a> in <r> changes from "x\\ny" to "z"'),
    ],
)
def test_one_bug_with_its_name_and_title(project, expected, actual, name, title):
    found = bugs(project, (expected, actual))
    assert {key: bug["title"] for key, bug in found.items()} == {name: title}
    assert project.rows()["f0.xml"]["bugs"] == [name]
    for typed in (name, title):
        assert project.json("whatif", typed)["files"] == ["f0.xml"]


def test_one_place_under_different_prefixes_is_one_bug(project):
    project.pair("1.xml", '<r xmlns="u"><a>1</a></r>', '<r xmlns="u"/>')
    project.pair("2.xml", '<p:r xmlns:p="u"><p:a>1</p:a></p:r>', '<p:r xmlns:p="u"/>')
    project.pair("3.xml", '<r xmlns="u" xmlns:x="v"><x:a>1</x:a></r>', '<r xmlns="u"/>')
    assert [bug["causes"] for bug in bugs(project).values()] == [
        ["drop:p:r/p:a", "drop:r/a"],
        ["drop:r/x:a"],
    ]


def test_each_namespace_change_is_one_bug(project):
    found = bugs(
        project,
        ("<a/><b/><c/>", '<a xmlns="u"/><b xmlns="u"/><c xmlns="v"/>'),
    )
    assert [bug["causes"] for bug in found.values()] == [
        ["rename:r/a", "rename:r/b"],
        ["rename:r/c"],
    ]


@pytest.mark.parametrize(
    "pairs",
    [
        pytest.param([("<a>1</a><b>2</b>", "")] * 4, id="siblings that both hit every file"),
        pytest.param([('<a x="1"/><b y="1"/>', "<a/><b/>")] * 4, id="the same files"),
        pytest.param([('<a x="1" y="2"/>', "<a/>"), ('<a x="1"/>', "<a/>")], id="not always"),
        pytest.param([('<a t="x"/>', "<a/>"), ('<b t="y"/>', "<b/>")], id="only a name"),
        pytest.param([("<a>x</a>", "<a/>"), ("<b>y</b>", "<b/>")], id="emptied"),
        pytest.param([("<a>x</a><b>1.234</b>", "<a>X</a><b>1.2</b>")] * 3, id="two manners"),
        pytest.param([('<a x="1"/>', '<a y="2"/>')] * 3, id="two kinds"),
    ],
)
def test_what_is_no_evidence_of_one_mechanism(project, pairs):
    assert [len(bug["causes"]) for bug in bugs(project, *pairs).values()] == [1, 1]


def test_siblings_that_go_together_and_are_spared_together_are_one_bug(project):
    lost = "<p><a>1</a><b>2</b></p>", "<p/>"
    found = bugs(project, lost, lost, ('<p z="1"/>', "<p/>"))
    assert found["drop:p/a+more"]["title"] == "<p> loses <a> and <b>"


@pytest.mark.parametrize(("keys", "count"), [("123", 3), ("12345", 1)])
def test_keyed_siblings_are_apart_unless_they_are_many(project, keys, count):
    fields = each('<f k="N">x</f>', keys)
    records = f"<p>{fields}</p>" * 2, "<p/>" * 2
    assert len(bugs(project, records, records, rules='[[key]]\nelement = "f"\nby = "@k"')) == count


def test_a_set_of_attributes_that_many_siblings_lose_is_set_apart(project):
    marks = [(f'<{name} x="1" y="1" z="1"/>', f"<{name}/>") for name in "abcde"]
    found = bugs(project, *marks, ('<f x="1" y="1" z="1" own="1"/>', "<f/>"))
    assert {name: len(bug["causes"]) for name, bug in found.items()} == {
        "drop:*@x+more": 18,
        "drop:r/f@own": 1,
    }


def losing(parent, tag, names):
    attributes = each(f' N="{tag}"', names)
    return f"<{parent}><{tag}{attributes}/></{parent}>", f"<{parent}><{tag}/></{parent}>"


@pytest.mark.parametrize("names", ["x", "xy"])
def test_attributes_that_fare_otherwise_elsewhere_join_only_among_siblings(project, names):
    alike = [losing(parent, tag, names) for parent, tag in ("pa", "pb", "qc", "qd")]
    assert len(bugs(project, *alike)) == 1
    found = bugs(project, *alike, losing("s", "e", "xz"))
    parents = [{cause[len("drop:")] for cause in bug["causes"]} for bug in found.values()]
    assert sorted(map(sorted, parents)) == [["p"], ["q"], ["s"]]
    assert {name.rpartition("~")[2] for name in found} > {"p/a", "q/c"}


def test_a_set_of_attributes_joins_though_some_elements_have_only_part_of_it(project):
    found = bugs(project, losing("p", "a", "xy"), losing("q", "b", "xy"), losing("s", "c", "x"))
    assert sorted(len(bug["causes"]) for bug in found.values()) == [1, 4]


def test_attributes_that_are_apart_under_one_parent_are_apart_under_all(project):
    found = bugs(project, losing("p", "a", "xy"), losing("q", "a", "x"))
    assert sorted(found) == ["drop:*/a@x", "drop:p/a@y"]


def test_an_added_element_is_not_an_attribute_added_to_its_namesakes(project):
    pair = "<p><a>1</a></p>" * 3, '<p><a x="1">1</a><a>2</a></p>' * 3
    assert sorted(bugs(project, pair)) == ["add:p/a", "add:p/a@x"]


def test_roots_that_give_way_to_the_same_root_are_one_bug(project):
    for tag, new in ("ax", "bx", "cy"):
        project.pair(f"{tag}.xml", f"<{tag}>text</{tag}>", f"<{new}/>")
    found = bugs(project)
    assert found["drop:/a+more"]["title"] == "The root is lost when it is <a> or <b>"
    assert "drop:/c" in found


def test_a_name_outlasts_an_attribute_more(project):
    assert list(bugs(project, losing("p", "a", "xy"))) == ["drop:a@x+more"]
    assert list(bugs(project, losing("p", "a", "xyz"))) == ["drop:a@x+more"]


def test_a_title_spells_a_key_as_the_document_does(project):
    found = bugs(project, ('<f k="a/b">x</f>', ""), rules='[[key]]\nelement = "f"\nby = "@k"')
    assert found["drop:r/f[a%2Fb]"]["title"] == "<r> loses <f[a/b]>"


def test_a_name_is_a_pattern_only_if_that_selects_the_same_causes(project):
    alone = [(f'<{name} x="1"/>', f"<{name}/>") for name in "abc"]
    assert list(bugs(project, *alone)) == ["drop:*@x"]
    assert list(bugs(project, *alone, ('<d x="1"/>', "<d/>"))) == ["drop:*@x"]
    assert "drop:*@x~some" in bugs(project, *alone, ('<d x="1" y="1"/>', "<d/>"))
    assert len(project.json("whatif", "drop:*@x")["causes"]) == 4


BOXES = [
    ("<box><a/></box><box><kept/></box>", "<box><kept/></box>"),
    ("<box><a/></box>", ""),
    ("<box><b/><kept/></box>", ""),
    ("<box><kept>odd</kept></box>", ""),
]


def test_a_container_is_split_by_what_it_holds(project):
    found = bugs(project, *BOXES)
    assert {name: (bug["files"], bug["causes"]) for name, bug in found.items()} == {
        "drop:r/box~a": (2, ["drop:r/box"]),
        "drop:r/box~b": (1, ["drop:r/box"]),
        "drop:r/box~otherwise": (1, ["drop:r/box"]),
    }
    assert found["drop:r/box~a"]["title"] == "<box> is lost when it holds <a>"
    assert project.json("whatif", "drop:r/box~b")["files"] == ["f2.xml"]
    assert len(project.json("whatif", "drop:r/box")["files"]) == 4
    assert project.json("plan", "--fixes", "1")["steps"][-1]["green"] == 2
    assert "drop:r/box (at least 3 bugs)" in project.run("plan", "--by", "cause").out


def test_a_container_that_never_survives_is_one_bug(project):
    assert list(bugs(project, *BOXES[1:])) == ["drop:r/box"]


def test_content_that_is_lost_by_itself_does_not_split_its_container(project):
    by_itself = each("<box><kept/><N>1</N></box>", "aabb"), "<box><kept/></box>" * 4
    assert "drop:r/box" in bugs(project, by_itself, *BOXES[1:3])


def test_a_merge_comes_before_any_inference(project):
    rules = '[[merge]]\nname = "two, of three"\ncauses = ["*/a@x", "*/b@x"]'
    found = bugs(project, (each('<N x="1"/>', "abc"), each("<N/>", "abc")), rules=rules)
    assert {name: bug["causes"] for name, bug in found.items()} == {
        "two, of three": ["drop:r/a@x", "drop:r/b@x"],
        "drop:r/c@x": ["drop:r/c@x"],
    }


def test_no_bug_of_several_causes_is_named_by_one(project):
    rules = '[[merge]]\ncauses = ["drop:r/a", "drop:r/b"]'
    assert list(bugs(project, ("<a/>", ""), ("<b/>", ""), rules=rules)) == ["drop:r/a~merged"]
    assert project.json("whatif", "drop:r/a")["files"] == ["f0.xml"]


def test_the_order_of_bugs(project):
    project.pair("crash.xml", "<r/>")
    form, added, empty = ("<n>1</n>", "<n>1.0</n>"), ("", "<new/>"), ("<e/>", "")
    found = bugs(project, *[form] * 5, *[added] * 4, *[empty] * 3, *[("<c>x</c>", "")] * 2)
    assert list(found) == [
        "drop:r/c",
        "crash:PIPELINE_ERROR",
        "drop:r/e",
        "add:r/new",
        "respell:r/n",
    ]


@pytest.mark.parametrize("seed", range(8))
def test_bugs_and_rows_agree_and_the_summary_fits(project, seed):
    rng = random.Random(seed)

    def tree(depth):
        tag = rng.choice("abcdefgh")
        attributes = each(
            f' N="{rng.choice(["1", "1.0", "x"])}"', rng.sample("uvwxyz", rng.randrange(4))
        )
        inside = "".join(tree(depth - 1) for _ in range(rng.randrange(3) * bool(depth)))
        return f"<{tag}{attributes}>{inside}</{tag}>"

    found = bugs(project, *[(each(tree(2), "12") + tree(2), tree(2) + tree(2)) for _ in range(40)])
    report = project.report()
    assert len(found) == len(report["bugs"])
    ids = {total["id"] for total in report["causes"]}
    assert {cause for bug in found.values() for cause in bug["causes"]} == ids
    for name, bug in found.items():
        assert (name in ids) == (len(bug["causes"]) == 1 and "holding" not in bug)
        assert bug["files"] == sum(name in row["bugs"] for row in report["files"])
        assert bug["sole_bug_files"] == sum([name] == row["bugs"] for row in report["files"])
    assert len(project.run("summary").out.splitlines()) <= 60
    everything = project.run("summary", "--all").out
    assert all(name in everything for name in found)


def test_without_an_index_the_summary_leaves_out_what_needs_one(project):
    bugs(project, ("<a>1</a><b/>", "<a>1.0</a>"))
    without = project.run("summary")
    assert not without.err
    assert "Damage: 1 bug" in without.out
    assert "accept --form" in without.out
    project.write("data/api.features.xml", "<features/>")
    with_index = project.run("summary").out
    for words in ("enum bug", "Top blocking features"):
        assert (words in without.out, words in with_index) == (False, True)


def test_a_rare_crash_is_on_the_screen(project):
    project.pair("crash.xml", "<r/>")
    bugs(project, *[(f"<e{number}>x</e{number}>", "") for number in range(70)] * 2)
    assert "1  The library fails\n" in project.run("summary").out


@pytest.mark.parametrize("words", [["summary"], ["plan"], ["accept", "--form"]])
@pytest.mark.parametrize(
    ("verdicts", "rules", "sentence"),
    [
        ("SKIP\ta.xml\t\n", "", "No file was judged: the harness skipped 1 file."),
        ("SKIP\ta.xml\t\nPASS\tb.xml\t\n", "", "none fails, but the harness skipped 1 more."),
        ("FAIL\tc.xml\t\n", '[[accept]]\ncauses = ["*"]', "the rules accept differences in 1."),
        ("PASS\tb.xml\t\n", "", "Nothing is left to fix."),
    ],
)
def test_a_run_with_no_bug_says_what_it_judged(project, words, verdicts, rules, sentence):
    if rules:
        project.pair("c.xml", "<r><a/></r>", "<r/>")
    project.write(f"{DUMP}/verdicts.tsv", verdicts)
    project.write("data/rules.toml", rules)
    project.run("classify")
    screen = project.run(*words).out
    assert sentence in screen
    assert ("Nothing is left" in screen) == sentence.startswith("Nothing")


def test_an_index_alone_brings_no_warning(project):
    bugs(project, ("<a>1</a><b/>", "<a>2</a>"))
    project.write("data/api.features.xml", "<features/>")
    assert not project.run("summary").err
    assert "No category fits 1 unknown file:" in project.run("summary", "--verbose").err


def test_members_that_move_to_one_folder_are_one_bug(project):
    moved = {"a.png": "a", "css/b.css": "b"}
    before = {**moved, "lost.txt": "c", "old/d.txt": "d"}
    after = {f"new/{name}": text for name, text in moved.items()} | {"other/d.txt": "d"}
    project.write(f"{DUMP}/a.epub.expected.zip", zipped(*before.items()))
    project.write(f"{DUMP}/a.epub.actual.zip", zipped(*after.items()))
    project.run("classify")
    assert {bug["title"]: len(bug["causes"]) for bug in project.report()["bugs"]} == {
        "The archive's a.png moves to new/a.png, and 1 more alike": 4,
        "The archive's old/d.txt moves to other/d.txt": 2,
        "The archive loses lost.txt": 1,
    }


def test_part_of_one_sentence_is_enough_to_explain_but_not_to_accept(project):
    bugs(project, ("<a>1</a>", ""), ("<b>2</b>", ""))
    assert project.json("explain", "Loses  <a>")["bugs"] == ["drop:r/a"]
    assert "matches" in project.refused("explain", "loses")
    assert "matches" in project.refused("accept", "loses <a>")
