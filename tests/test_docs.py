"""The manual is held to the product."""

import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from pipeline.cli.commands import COMMANDS, module_of
from tests.projects import ENVIRONMENT, REPORT, ROOT, SHARED

ON_PATH = ENVIRONMENT | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
TOOL = """#!/usr/bin/env python
import sys
sys.path.insert(0, ".")
import toy
open(sys.argv[2], "wb").write(toy.roundtrip(open(sys.argv[1], "rb").read()))
"""
HARNESS = """#!/usr/bin/env python
import os, pathlib, sys
_, _, corpus, _, dump = sys.argv
for path in sorted(pathlib.Path(corpus).glob("*.xml")):
    if os.path.exists("dies") and path.name > "a.xml":
        sys.exit(1)
    expected = path.read_text()
    actual = expected.replace("<lost/>", "")
    if actual != expected:
        pathlib.Path(dump, f"{path.name}.expected.xml").write_text(expected)
        pathlib.Path(dump, f"{path.name}.actual.xml").write_text(actual)
    print("PASS" if actual == expected else "FAIL", path.name, "", sep="\\t")
sys.exit(1)
"""


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


def shell(project, script, status=0):
    environment = ON_PATH | {"GITHUB_STEP_SUMMARY": "summary.md"}
    result = subprocess.run(
        ["bash", "-ec", script], cwd=project.folder, env=environment, capture_output=True, text=True
    )
    assert result.returncode == status, script + result.stdout + result.stderr
    return result.stdout


def program(project, name, text):
    project.write(name, text).chmod(0o755)


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    archive = SHARED / "corpora" / "libraries.tar.xz"
    if not archive.exists():
        pytest.skip("the real corpora are not beside this checkout")
    shutil.unpack_archive(archive, folder := tmp_path_factory.mktemp("corpora"))
    return folder / "libraries"


@pytest.fixture
def own_library(sample):
    """The toy library as a program, with its corpus and a report where the manual has them."""
    shutil.copy(sample.folder / REPORT, sample.folder / "main.json")
    shutil.copytree(sample.folder / "data" / "corpus", sample.folder / "corpus")
    program(sample, "build/mylib", TOOL)
    return sample


def assert_shown(shown, output):
    pattern = ".*".join(map(re.escape, f"...\n{shown}".split("...\n")))
    assert re.fullmatch(pattern, output, re.DOTALL), output


def follow(project, console):
    for line, shown in (step.split("\n", 1) for step in console.split("$ ")[1:]):
        trips = "FAIL" in shown or line.startswith("doit diff")
        assert_shown(shown, shell(project, line, status=int(trips)))


def test_the_guide_leads_a_real_library_to_its_fix(project, libraries):
    for path in (libraries / "openpyxl" / "dump").glob("*.expected.zip"):
        project.write(f"workbooks/{path.name.removesuffix('.expected.zip')}", path.read_bytes())
    project.write("sheets.py", blocks("docs/guide.md", "python")[0])
    shutil.copytree(Path(find_spec("openpyxl").origin).parent, project.folder / "openpyxl")
    *before, after, _ = blocks("docs/guide.md", "console")
    follow(project, "".join(before))
    kept, added = (line[1:] for line in blocks("docs/guide.md", "diff")[0].splitlines(True))
    reader = project.folder / "openpyxl" / "chart" / "reader.py"
    reader.write_text(reader.read_text().replace(kept, kept + added))
    follow(project, after)


def test_the_guides_diff(checkout):
    follow(checkout, blocks("docs/guide.md", "console")[-1])


def test_the_readme_opens_with_real_bugs(project, libraries):
    summary = project.run("classify", libraries / "obspy-stationxml" / "dump").out
    assert_shown(blocks("README.md", "text")[0], summary)


def test_the_changelogs_rules_restore_the_old_leniency(project):
    project.write("data/rules.toml", blocks("CHANGELOG.md", "toml")[0])
    project.pair("a", "<!DOCTYPE r><r a='1.50'><!--c--><?p q?>1</r>", "<r a='1.5'>1.000000001</r>")
    project.pair("b", "<r>true</r>", "<r>1</r>")
    project.run("classify")
    assert project.causes() == {"a": [], "b": ["respell:/r"]}


def test_the_commands_for_your_own_library_run(own_library):
    script = blocks("README.md", "bash")[1].replace("mytool", "build/mylib")
    assert "No change" in shell(own_library, script.replace("BUG", "drop:note/lyric"))


def test_the_gate_of_a_pull_request(own_library):
    (recipe,) = blocks("docs/ci.md", "bash")[:1]
    summary, toy = own_library.folder / "summary.md", own_library.folder / "toy.py"
    shell(own_library, recipe)
    assert "No change" in summary.read_text()

    own_library.run("fixtures", "--groups", "drop:note/lyric")
    buggy = toy.read_text()
    toy.write_text(buggy.replace("    drop_the_lyrics,\n", ""))
    own_library.run("suite", "--pin")
    toy.write_text(buggy)
    summary.unlink()
    shell(own_library, recipe, status=1)
    assert "No change" in summary.read_text()
    assert "<failure" in (own_library.folder / "build" / "fixtures.xml").read_text()

    shutil.rmtree(own_library.folder / "roundtrip-fixtures")
    toy.write_text(buggy.replace("    ET.indent(song)\n", "    song.clear()\n"))
    shell(own_library, recipe, status=1)
    assert "2 regressed" in summary.read_text()


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
def test_the_makefile(project):
    for name, content in {"a": "<lost/>", "b": "<kept/>", "c": "<kept/>"}.items():
        project.write(f"data/{name}.xml", f"<r>{content}</r>")
    project.write("Makefile", blocks("docs/ci.md", "make")[0])
    program(project, "build/mxtest-api-roundtrip", HARNESS)
    shell(project, "make dump-api-roundtrip")
    shutil.copy(project.folder / REPORT, project.folder / "main.json")

    project.write("dies", "")
    project.write("data/rules.toml", '[[accept]]\ncauses = ["drop:r/lost"]')
    shell(project, "make classify-api-roundtrip")
    assert (project.causes(), project.report()["summary"]["passed"]) == ({"a.xml": []}, 2)
    shell(project, "make dump-api-roundtrip && roundtrip-triage compare main.json || exit 9", 9)


def test_another_projects_dodo(project):
    project.pair("a", "<r><a/></r>", "<r/>")
    project.write("dodo.py", blocks("docs/ci.md", "python")[0])
    project.doit("publish")
    assert project.report("published.json")["summary"]["total"] == 1


@pytest.mark.parametrize("name", COMMANDS)
def test_the_reference_agrees_with_help(name):
    manual = (ROOT / "docs" / "commands.md").read_text("utf-8")
    section = manual.split(f"\n## {name}\n")[1].split("\n## ")[0]
    table = section.split("|---|---|\n")[1].split("\n\n")[0].replace("\\|", "|")
    assert table.splitlines() == list(map(option_row, module_of(name).OPTIONS))
    assert COMMANDS[name].purpose in section


def option_row(option):
    flags = "" if option.is_positional else ", ".join(option.flags)
    spelling = " ".join(filter(None, [flags, option.fields.get("metavar")]))
    return f"| `{spelling}` | {option.fields['help']} |"


def test_links_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]:
        for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            content = (page.parent / (target or page.name)).read_bytes().decode(errors="replace")
            headings = re.findall(r"^#+ (.*)", content.lower(), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
            assert not anchor or anchor in anchors, f"{page.name}: {target}#{anchor}"
