import shutil

import pytest

from tests.projects import DUMP, REPORT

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


@pytest.mark.parametrize(
    ("verdicts", "key"),
    [("PASS\tf\t", "fixed"), ("SKIP\tf\t", "removed"), ("", "removed"), (None, "fixed")],
)
def test_a_file_with_no_row(project, verdicts, key):
    run_with(project, "no k", "FAIL\tf\t")
    run_with(project, None, verdicts)
    comparison = project.json("compare", "old.json")
    assert comparison[key] == comparison["fixed"] + comparison["removed"] == ["f"]
    assert bool(comparison["assumed"]) == (verdicts is None)


def test_edits_to_the_index_and_rules_are_no_change(project):
    project.write("data/rules.toml", '[[accept]]\ncauses = ["*@k"]')
    run_with(project, "no k or j")
    project.write("data/rules.toml", '[[accept]]\ncauses = ["*@j"]')
    project.write("data/api.features.xml", '<f><feature name="r" support="none"/></f>')
    run_with(project, "no k or j")
    assert project.run("compare", "old.json").out == "No change.\n"
    project.write("data/rules.toml", '[sameness]\ncomments = "keep"')
    assert "[sameness]" in project.refused("compare", "old.json")


def test_names_stay_text_in_markdown(project):
    run_with(project, None)
    shutil.copy(project.folder / REPORT, project.folder / "old.json")
    project.pair("`<b>@all [x](y)\n#", "<r/>")
    markdown = project.run("compare", "old.json", "--markdown", status=1).out
    assert "- `` `<b>@all [x](y)\\n# `` new `crash:PIPELINE_ERROR`" in markdown
