import json
import re
import shutil

import pytest

from tests.projects import DUMP, REPORT
from tests.roundtrip.test_corpus import zipped

SOURCE = '<r k="1" j="1"><a><b v="1"/></a><c/><c/></r>'
OUTPUTS = {
    "same": SOURCE,
    "crash": None,
    "no k": SOURCE.replace(' k="1"', ""),
    "no j": SOURCE.replace(' j="1"', ""),
    "no k or j": SOURCE.replace(' k="1" j="1"', ""),
    "no a": SOURCE.replace('<a><b v="1"/></a>', ""),
    "no v": SOURCE.replace(' v="1"', ""),
    "one c": SOURCE.replace("<c/>", "", 1),
    "no c": SOURCE.replace("<c/>", ""),
}
ROUNDED = '<r><a v="1.23"/><a v="77"/></r>', '<r><a v="1.23"/><a v="1.4"/></r>'
KEYS = ("fixed", "regressed", "better", "worse", "new_causes", "gone_causes", "uncovered")


def run_with(project, output, verdicts=None):
    if (project.folder / REPORT).exists():
        shutil.copy(project.folder / REPORT, project.folder / "old.json")
        shutil.rmtree(project.folder / DUMP)
    project.pair("other", "<x/>", "<y/>")
    if output:
        project.pair("f", SOURCE, OUTPUTS[output])
    if verdicts is not None:
        project.write(f"{DUMP}/verdicts.tsv", f"FAIL\tother\t\n{verdicts}")
    project.run("classify")


def changes(project, status):
    comparison = project.json("compare", "old.json", status=status)
    return {key: comparison[key] for key in KEYS if comparison[key]}


@pytest.mark.parametrize(
    ("old", "new", "wanted"),
    [
        ("no k", "no k", {}),
        ("no k", "same", {"fixed": ["f"], "gone_causes": ["drop:/r@k"]}),
        ("same", "no k", {"regressed": ["f"], "new_causes": ["drop:/r@k"]}),
        ("no k or j", "no k", {"better": ["f"], "gone_causes": ["drop:/r@j"]}),
        (
            "no k",
            "no j",
            {"worse": ["f"], "new_causes": ["drop:/r@j"], "gone_causes": ["drop:/r@k"]},
        ),
        ("no c", "one c", {"better": ["f"]}),
        ("one c", "no c", {"worse": ["f"]}),
        (
            "no a",
            "no v",
            {"better": ["f"], "gone_causes": ["drop:r/a"], "uncovered": ["drop:a/b@v"]},
        ),
        ("no v", "no a", {"worse": ["f"], "new_causes": ["drop:r/a"]}),
        (
            "no a",
            "no k",
            {"worse": ["f"], "new_causes": ["drop:/r@k"], "gone_causes": ["drop:r/a"]},
        ),
        (
            "crash",
            "no k",
            {"better": ["f"], "gone_causes": ["crash:PIPELINE_ERROR"], "uncovered": ["drop:/r@k"]},
        ),
        ("no k", "crash", {"worse": ["f"], "new_causes": ["crash:PIPELINE_ERROR"]}),
    ],
)
def test_changes(project, old, new, wanted):
    run_with(project, old)
    run_with(project, new)
    assert changes(project, int("worse" in wanted or "regressed" in wanted)) == wanted


def test_a_new_harness_only_is_progress(project):
    run_with(project, "no k", "FAIL\tf\t")
    run_with(project, "same", "FAIL\tf\t")
    assert changes(project, 0) == {
        "better": ["f"],
        "gone_causes": ["drop:/r@k"],
        "uncovered": ["input:harness-only"],
    }


def test_a_passing_file_that_only_the_harness_fails_has_regressed(project):
    run_with(project, None, "PASS\tf\t")
    run_with(project, "same", "FAIL\tf\t")
    assert changes(project, 1) == {"regressed": ["f"], "new_causes": ["input:harness-only"]}


@pytest.mark.parametrize("old", ["FAIL\tf\t", None])
@pytest.mark.parametrize("new", ["SKIP\tf\t", "", None])
def test_a_file_that_is_no_longer_judged_fails_the_gate(project, old, new):
    run_with(project, "no k", old)
    run_with(project, None, new)
    comparison = project.json("compare", "old.json", "--fail-on", "regressed", status=1)
    assert (comparison["unjudged"], comparison["fixed"]) == (["f"], [])
    assert project.run("compare", "old.json", status=1).out.startswith("1 file not judged")
    project.run("compare", "old.json", "--allow-removed", "g*", status=1)
    assert project.json("compare", "old.json", "--allow-removed", "f*")["removed"] == ["f"]


def test_a_file_with_no_row_is_fixed_by_its_verdict(project):
    run_with(project, "no k")
    run_with(project, None, "PASS\tf\t")
    assert changes(project, 0) == {"fixed": ["f"], "gone_causes": ["drop:/r@k"]}


@pytest.mark.parametrize("verdicts", ["SKIP\tother\t", "LOADFAIL\trenamed/other\t"])
def test_runs_with_no_file_in_common_fail_whatever_is_allowed(project, verdicts):
    run_with(project, None, "")
    project.write("said", verdicts)
    shutil.copy(project.folder / REPORT, project.folder / "old.json")
    project.run("classify", "--verdicts", "said")
    for form in ([], ["--markdown"]):
        out = project.run("compare", "old.json", "--allow-removed", "*", *form, status=1).out
        assert "Nothing was compared" in out
        assert "The new run left out 1 pair" in out


def between(project, source, old, new, *words):
    """The comparison of two outputs for one document."""
    project.pair("f", source, old)
    project.run("classify", "--out", "old.json")
    project.pair("f", source, new)
    process = project.start("compare", "old.json", "--json", *words)
    comparison = json.loads(process.communicate()[0])
    assert process.returncode == comparison["failed"]
    return comparison


def verdict(comparison):
    return next((key for key in KEYS[:4] if comparison[key]), None)


def boxes(*contents, tags="ab"):
    """One box for each text, with an item for each of its letters. None is a box that was lost."""
    return "<r>{}</r>".format(
        "".join(
            f'<{tag} id="box {n}">{"".join(f"<i><v>{v}</v></i>" for v in values)}</{tag}>'
            for n, (tag, values) in enumerate(zip(tags, contents, strict=True))
            if values is not None
        )
    )


@pytest.mark.parametrize(
    ("tags", "new", "wanted"),
    [
        ("ab", ("pqX", "st"), "better"),
        ("ab", ("pqr", "sX"), "worse"),
        ("ab", ("pqX", "sX"), "worse"),
        ("aa", ("pXY", "st"), "better"),
        ("aa", ("pqr", "sX"), "worse"),
    ],
)
def test_a_mended_drop_excuses_only_what_it_could_have_hidden(project, tags, new, wanted):
    source, old = boxes("pqr", "st", tags=tags), boxes(None, "st", tags=tags)
    assert verdict(between(project, source, old, boxes(*new, tags=tags))) == wanted


@pytest.mark.parametrize(
    ("source", "old", "new", "wanted"),
    [
        ('<r a="1"/>', "<r/>", '<r a="1.0"/>', "better"),
        ("<r>1</r>", "<r>2</r>", "<r>1.0</r>", "better"),
        ("<r>1</r>", "<r>1.0</r>", "<r>2</r>", "worse"),
        ('<r a="1"/>', '<r a="2"/>', "<r/>", "worse"),
        ("<r>1.23456</r>", "<r>1.235</r>", "<r>77</r>", "worse"),
        ("<r><a/><a><b/></a></r>", "<r><a><b/></a></r>", "<r><a/></r>", "worse"),
        ("<r><a><b/></a></r>", "<r/>", "<r><a><b/><c/><c/></a></r>", "better"),
        ("<r><a/></r>", None, "", None),
        ("<r/>", "<r><a/></r>", "<r><a><b/></a></r>", "worse"),
        ("<r>1.23456</r>", "<r>1.2346</r>", "<r>1.2</r>", "worse"),
        ("<r>1.23456</r>", "<r>1.2</r>", "<r>1.2346</r>", None),
        ("<r>1.23456</r>", "<r>5</r>", "<r>77</r>", None),
        ('<r><a v="1.234"/><a v="1.44"/></r>', *ROUNDED, None),
        ("<r><a/><b/><c/></r>", "<r><b/><c/></r>", "<r><b/><c/><a/></r>", "better"),
        ("<r><a/><b/><c/></r>", "<r><b/><c/></r>", "<r><a/><c/><b/></r>", "worse"),
        ("<r><a/><b/><c/></r>", "<r><c/></r>", "<r><c/><b/><a/></r>", "better"),
        ("<r><a>1</a><a>2</a></r>", "<r><a>2</a></r>", "<r><a>2</a><a>1</a></r>", "better"),
        ("<r><a/><b/><c/></r>", "<r><b/><a/><c/></r>", "<r><a/><c/><b/></r>", None),
        ("<r><a/><b/></r>", "<r><b/><a/><x/><y/><x/></r>", "<r><b/><a/></r>", "better"),
    ],
)
def test_a_change_at_one_place(project, source, old, new, wanted):
    assert verdict(between(project, source, old, new)) == wanted


def test_a_reorder_is_no_graver_for_what_its_parent_has_gained(project):
    project.pair("f", "<r><a/><b/></r>", "<r><b/><a/></r>")
    project.run("classify", "--out", "old.json")
    project.pair("f", "<r><a/><b/><a>stamp</a></r>", "<r><b/><a/><a>stamp</a></r>")
    assert project.run("compare", "old.json").out == "No change.\n"


@pytest.mark.parametrize(
    ("lost", "changed", "wanted"),
    [("a", "a", "better"), ("a", "b", "worse"), ("bc", "a", "worse"), ("ab", "b", "better")],
)
def test_a_mended_drop_excuses_nothing_in_another_member(project, lost, changed, wanted):
    def archive(names, text):
        return zipped({f"{n}.xml": text if n in names else "<r><s><v>1</v></s></r>" for n in "abc"})

    old, new = archive(lost, "<r/>"), archive(changed, "<r><s><v>2</v></s></r>")
    assert verdict(between(project, archive("", ""), old, new)) == wanted


def test_a_hash_in_a_listed_name_is_no_comment(project):
    run_with(project, None, "PASS\tOp.10 #2.xml\t\nPASS\ta.xml\t\nPASS\tb.glif\t")
    project.write("list.txt", "Op.10 #2.xml\n./a.xml # why\nb.glif # as a.xml\n#gone.xml\n")
    assert project.run("compare", "list.txt").out == "\n# No change.\n"


def test_a_list_that_is_being_started_needs_a_file_that_passes(project):
    project.write("list.txt", "# must pass\n")
    run_with(project, "crash", "LOADFAIL\tf\t")
    project.run("compare", "list.txt", status=1)
    run_with(project, None, "PASS\tf\t")
    project.run("compare", "list.txt")


def test_fail_on_regressed_tolerates_worse_and_shows_both_counts(project):
    run_with(project, "one c")
    run_with(project, "no c")
    assert "more of (1 -> 2) drop:r/c" in project.run("compare", "old.json", status=1).out
    project.run("compare", "old.json", "--fail-on", "regressed")
    run_with(project, "same")
    run_with(project, "no c")
    project.run("compare", "old.json", "--fail-on", "regressed", status=1)


def test_bugs_gone_and_new_come_first(project):
    run_with(project, "no k")
    run_with(project, "no c")
    comparison = project.json("compare", "old.json", status=1)
    assert [bug["name"] for bug in comparison["gone_bugs"]] == ["drop:/r@k"]
    assert [bug["name"] for bug in comparison["new_bugs"]] == ["drop:r/c"]
    titles = re.findall(r"^(\w.*) \(\d+\):", project.run("compare", "old.json", status=1).out, re.M)
    assert titles[:2] == ["New bugs", "Gone bugs"]


def test_edits_to_the_index_and_rules_are_no_change(project):
    project.write("data/rules.toml", '[[accept]]\ncauses = ["*@k"]')
    run_with(project, "no k or j")
    project.write("data/rules.toml", '[[accept]]\ncauses = ["*@j"]')
    project.write("data/api.features.xml", '<f><feature name="r" support="none"/></f>')
    run_with(project, "no k or j")
    assert project.run("compare", "old.json").out == "No change.\n"
    project.pair("f", SOURCE, OUTPUTS["no k or j"] + "\n")
    assert project.run("compare", "old.json").out == "No change.\n"
    project.write("data/rules.toml", '[[key]]\nelement = "b"\nby = "@v"')
    assert "by pass and fail alone" in project.run("compare", "old.json").out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_of_files_that_must_pass(project, encoding):
    run_with(project, "no k", "FAIL\tf\t\nPASS\td/é\t\nPASS\tnew one\t\nPASS\tno #2\t")
    project.write("list.txt", "# kept\r\n\r\n  d\\é  # since May\r\n".encode(encoding))
    out = project.run("compare", "list.txt").out
    assert [line for line in out.splitlines() if line[:1] not in "#"] == ["new one", "./no #2"]
    project.write("list.txt", f"d/é{out}")
    assert project.run("compare", "list.txt").out == "\n# No change.\n"
    project.write("list.txt", "d/é\nf\ngone\n")
    comparison = project.json("compare", "list.txt", status=1)
    assert (comparison["regressed"], comparison["unjudged"]) == (["f"], ["gone"])


@pytest.mark.parametrize(("content", "said"), [("", "is empty"), ('{"format": 2, "fi', "not JSON")])
def test_a_baseline_that_was_cut_short_is_refused(project, content, said):
    run_with(project, "no k")
    project.write("main", content)
    assert said in project.refused("compare", "main")


def test_names_stay_text_in_markdown(project):
    run_with(project, None)
    shutil.copy(project.folder / REPORT, project.folder / "old.json")
    project.pair("`<b>@all [x](y)\n#", "<r/>")
    markdown = project.run("compare", "old.json", "--markdown", status=1).out
    assert "- `` `<b>@all [x](y)\\n# `` new `crash:PIPELINE_ERROR`" in markdown


def test_markdown_fits_a_comment_whatever_the_names(project):
    def dump(kept):
        for number in range(120):
            tags = [f"<{'é' * 140}{number}x{n}/>" for n in range(8)]
            project.pair(
                f"{'`' * 200}{number}",
                f"<r>{''.join(tags)}</r>",
                f"<r>{''.join(tags[kept(number)])}</r>",
            )

    halves = [slice(8), slice(4), slice(4, 8), slice(0)]
    dump(lambda number: halves[number % 4])
    project.run("classify", "--out", "old.json")
    dump(lambda number: halves[number // 4 % 4])
    markdown = project.run("compare", "old.json", "--markdown", status=1).out
    assert 30_000 < len(markdown.encode()) <= 65_536


def test_a_run_that_is_compared_with_its_own_report_says_so(project):
    run_with(project, "no k")
    assert "the last run's own report" in project.run("compare", REPORT).out
