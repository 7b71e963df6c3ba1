"""The examples in the pages on causes and on the diff are real."""

import re

from pipeline.align import pair_facts
from pipeline.model.kinds import KINDS
from tests.projects import ROOT


def found(expected, actual):
    findings = pair_facts(expected.encode(), actual.encode())["findings"]
    return {finding["id"]: finding["harm"] for finding in findings}


def test_each_kind_has_its_before_and_after():
    page = (ROOT / "docs" / "causes.md").read_text("utf-8")
    rows = re.findall(r"^\| `(.+?)` \| `(<.+?)` \| `(<.+?)` \| (\w+) \|$", page, re.MULTILINE)
    kinds = [kind.name for kind in KINDS.values() if kind.compared]
    assert [cause.partition(":")[0] for cause, *_ in rows] == kinds
    for cause, before, after, harm in rows:
        assert found(before, after) == {cause: harm}


def test_the_worked_diff():
    page = (ROOT / "docs" / "diff.md").read_text("utf-8")
    documents, story = re.search(r"```xml\n(.*?)\n```(.*?)\n## ", page, re.DOTALL).groups()
    removed, *remaining = re.findall(r"`(\w+:\S+)`", story)
    assert removed.startswith("value:")
    assert sorted(found(*documents.split("\n"))) == sorted(remaining)
