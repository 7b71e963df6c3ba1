import os
import re

from pipeline.commands.usage import COMMANDS
from pipeline.graph import STAGES

from tests.projects import DUMP, REPORT

ALL = ["parse", "categorize", "aggregate"]


def test_each_edit_runs_only_the_tasks_that_it_must(checkout):
    def after(name=None, addition="\n"):
        if name:
            with (checkout.folder / name).open("a") as stream:
                stream.write(addition)
        result = checkout.doit("--reporter", "console", "classify")
        return re.findall(rf"^\.  ({'|'.join(STAGES)})$", result.out, re.MULTILINE), result.parsed[
            0
        ]

    for name in "abc":
        checkout.pair(name, f"<r><{name}/></r>", "<r/>")
    assert after() == (ALL, 3)
    assert after() == ([], 0)
    assert after(f"{DUMP}/a.actual.xml", "") == ([], 0)
    assert after(f"{DUMP}/a.actual.xml") == (ALL, 1)
    assert after("data/api.features.xml", "<features/>") == (ALL[1:], 0)
    assert after("data/rules.toml", '[[accept]]\ncauses = ["drop:r/a"]\n') == (ALL[1:], 0)
    assert after("pipeline/classify/domains.py") == (ALL[1:], 0)
    assert after(REPORT) == (ALL[2:], 0)
    assert after("pipeline/align/differ.py") == (ALL, 3)
    assert after("data/rules.toml", '[sameness]\nnumbers = "exact"') == (ALL, 3)
    assert after() == ([], 0)


def test_a_fresh_clone_takes_the_sample(checkout):
    for words in ([], ["summary"], ["classify", "summary"], ["-n", "2", "classify"]):
        result = checkout.doit(*words)
        assert "sample" in result.err
        assert result.out.count("Classified 16 files") == 1
    assert all(
        checkout.report("build/sample/classified.json")["summary"]["by_category"][each]
        for each in [*"ABCDEF", "unknown"]
    )
    assert "dump CORPUS" in checkout.refused("summary")
    assert "no feature index" in checkout.doit("classify", "data/sample/dump").err


def test_doit_lists_every_task(checkout):
    lines = checkout.doit("list").out.splitlines()
    assert {line.split(maxsplit=1)[0] for line in lines if " " in line.strip()} == {
        *STAGES,
        *COMMANDS,
    }
    assert "R categorize" in checkout.doit("list", "--status", "categorize").out


def test_doit_passes_every_argument_through(checkout):
    checkout.pair("a", "<r><a/></r>", "<r/>", dump="sub/k=v")
    below = {"cwd": checkout.folder / "sub"}
    checkout.doit(
        "-f", "../dodo.py", "classify", "k=v", "--out", "a=b.json", "plan", "--fixes", "1", **below
    )
    assert checkout.report("sub/a=b.json")["summary"]["total"] == 1
    assert "Repeating the last run: classify sub/k=v --out sub/a=b.json" in checkout.doit().err
    pair = "sub/k=v/a.expected.xml", "sub/k=v/a.actual.xml"
    assert "drop:r/a" in checkout.doit("diff", *pair, status=1).out
    assert "nowhere" in checkout.doit("classify", "nowhere", status=2).err
    assert "--verdicts" in checkout.doit("classify", "--help").out


def test_clean_spares_dumps_and_fixtures(checkout):
    checkout.pair("a", "<r><a/></r>", "<r/>")
    checkout.doit("classify", "report", "fixtures")
    checkout.doit("clean")
    assert os.listdir(checkout.folder / "build") == ["api"]
    assert os.listdir(checkout.folder / "build" / "api") == ["roundtrip-dump"]
    assert len(os.listdir(checkout.folder / "roundtrip-fixtures")) == 2
