import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from pipeline.tasks.cache import KEPT_DUMPS
from tests.projects import DUMP, Project

NAMES = st.sampled_from(["a.xml", "b.xml", "d__c.xml"])
TAGS = st.sampled_from("xyz")
PLACES = st.integers(0, 9)


class Edits(RuleBasedStateMachine):
    """Every edit may keep the file's size and mtime."""

    def __init__(self):
        super().__init__()
        self.project = Project(Path(tempfile.mkdtemp()))
        self.project.pair("always.xml", "<r/>")
        self.pairs = {}
        self.cached = set()

    def teardown(self):
        shutil.rmtree(self.project.folder)

    def edit(self, name, text):
        path = self.project.folder / name
        before = path.stat() if path.exists() else None
        self.project.write(name, text)
        if before:
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def documents(self, name):
        return [
            self.project.folder / DUMP / f"{name}.{side}.xml" for side in ("expected", "actual")
        ]

    @rule(name=NAMES, old=TAGS, new=TAGS)
    def write_pair(self, name, old, new):
        self.pairs[name] = old, new
        for path, tag in zip(self.documents(name), (old, new), strict=True):
            self.edit(path, f"<r><{tag}/></r>")

    @precondition(lambda self: self.pairs)
    @rule(place=PLACES, new=st.none() | NAMES)
    def rename_or_remove_pair(self, place, new):
        old = sorted(self.pairs)[place % len(self.pairs)]
        content = self.pairs.pop(old)
        for source, target in zip(self.documents(old), self.documents(new), strict=True):
            source.replace(target) if new else source.unlink()
        if new:
            self.pairs[new] = content

    @rule(tag=TAGS, support=st.sampled_from(["full", "none"]))
    def write_index(self, tag, support):
        self.edit(
            "data/api.features.xml",
            f'<features><feature name="{tag}" support="{support}"/></features>',
        )

    @rule(stem=st.sampled_from(["a", "d/c", "d__c"]), tag=TAGS)
    def write_sidecar(self, stem, tag):
        self.edit(f"data/{stem}.features.xml", f"<f><feature><name>{tag}</name></feature></f>")

    @rule(tag=TAGS)
    def write_rules(self, tag):
        self.edit("data/rules.toml", f'[[accept]]\ncauses = ["*:r/{tag}"]')

    @rule(name=NAMES, status=st.sampled_from(["PASS", "FAIL", "SKIP", "LOADFAIL"]))
    def write_verdicts(self, name, status):
        self.edit(f"{DUMP}/verdicts.tsv", f"{status}\t{name}\t\n")

    @rule(
        name=st.sampled_from(
            [
                "data/api.features.xml",
                "data/rules.toml",
                "data/a.features.xml",
                f"{DUMP}/verdicts.tsv",
            ]
        )
    )
    def remove_input(self, name):
        (self.project.folder / name).unlink(missing_ok=True)

    @invariant()
    def equals_a_fresh_run(self):
        parsed, _ = self.project.run("classify").parsed
        report = self.project.report()
        fresh = Project(Path(tempfile.mkdtemp(dir=self.project.folder)))
        (self.project.folder / "data").mkdir(exist_ok=True)
        fresh.run("classify", self.project.folder / DUMP, "--data", self.project.folder / "data")
        assert report | {"generated": ""} == fresh.report() | {"generated": ""}
        compared = [
            self.pairs[row["file"].replace("/", "__")]
            for row in report["files"]
            if row["primary_category"] != "F"
        ]
        assert parsed == sum(content not in self.cached for content in compared)
        self.cached = set(compared)


TestEdits = Edits.TestCase
TestEdits.settings = settings(
    max_examples=20, stateful_step_count=15, deadline=None, derandomize=True, database=None
)


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda _: b"{}", lambda data: data.replace(b"r/a", b"r/b")]
)
def test_a_damaged_cache_file_is_a_miss(project, damage):
    project.pair("a", "<r><a/></r>", "<r/>")
    project.run("classify")
    for path in sorted((project.folder / "build" / "roundtrip-cache").glob("*/*.json*")):
        path.write_bytes(damage(path.read_bytes()))
        assert project.json("plan")["steps"][0]["causes"] == ["drop:r/a"]
        assert "<a>" in project.run("summary").out


def test_dumps_keep_their_caches_within_a_bound(project):
    for number in range(KEPT_DUMPS + 2):
        project.pair("a", f"<r><a{number}/></r>", "<r/>", dump=f"d{number}")
        assert project.run("classify", f"d{number}").parsed == (1, 0)
    assert project.run("classify", f"d{KEPT_DUMPS}").parsed == (0, 1)
    assert project.causes() == {"a": [f"drop:r/a{KEPT_DUMPS}"]}
    assert project.run("classify", f"d{KEPT_DUMPS}", "--force").parsed == (1, 0)
    assert len(list(project.folder.glob("build/roundtrip-cache/*/pair-*"))) == KEPT_DUMPS
