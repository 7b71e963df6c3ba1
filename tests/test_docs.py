"""The manual is held to the product."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from pipeline.commands.usage import COMMANDS, parser_of

from tests.projects import ENVIRONMENT, ROOT
from tests.roundtrip.test_dump import corpus

ON_PATH = ENVIRONMENT | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


def shell(project, line):
    result = subprocess.run(
        line, shell=True, cwd=project.folder, env=ON_PATH, capture_output=True, text=True
    )
    assert result.returncode == (" suite" in line and "--expect-known" not in line), result.stderr
    return result.stdout


@pytest.mark.parametrize("page", ["README.md", "docs/guide.md"])
def test_the_output_shown_is_real(checkout, page):
    steps = "".join(blocks(page, "console")).split("$ ")[1:]
    assert steps
    for line, shown in (step.split("\n", 1) for step in steps):
        output = shell(checkout, line)
        assert re.fullmatch(".*".join(map(re.escape, shown.split("...\n"))), output, re.DOTALL), (
            output
        )


def test_the_commands_for_your_own_library_run(sample):
    shutil.copy(sample.folder / "build" / "api" / "classified.json", sample.folder / "old.json")
    shutil.copy(sample.folder / "old.json", sample.folder / "main.json")
    shutil.copytree(sample.folder / "data" / "corpus", sample.folder / "corpus")
    sample.write(
        "tool.py",
        "import sys, toy\nopen(sys.argv[2], 'wb').write(toy.roundtrip(open(sys.argv[1], "
        "'rb').read()))",
    )
    for line in (blocks("README.md", "bash")[1] + blocks("docs/ci.md", "bash")[0]).splitlines():
        line = re.sub(r"mytool|\./build/mylib", "python tool.py", line)
        shell(
            sample,
            line.replace("CAUSE", "drop:note/lyric").replace("$GITHUB_STEP_SUMMARY", "summary.md"),
        )
    assert "No change" in (sample.folder / "summary.md").read_text()


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
def test_the_makefile_target(project):
    corpus(project, "kept", "lost")
    project.write("Makefile", blocks("docs/ci.md", "make")[0])
    project.write("harness.sh", 'python harness.py "$2" "$4" | sed "s|$2/||"; exit 1')
    project.write(
        "harness.py", (project.folder / "harness.py").read_text().replace("assert not", "assert")
    )
    shell(project, "make classify-api-roundtrip HARNESS='sh harness.sh' CORPUS=corpus")
    assert project.causes() == {"d/lost.xml": ["drop:r/lost"]}


@pytest.mark.parametrize("name", COMMANDS)
def test_the_reference_agrees_with_help(name):
    section = (
        (ROOT / "docs" / "commands.md")
        .read_text("utf-8")
        .split(f"\n## {name}\n")[1]
        .split("\n## ")[0]
    )
    table = section.split("|---|---|\n")[1].split("\n\n")[0].replace("\\|", "|")
    arguments = parser_of("doit", name)._actions[2:]
    spellings = [
        " ".join(filter(None, [", ".join(each.option_strings), each.metavar])) for each in arguments
    ]
    assert table.splitlines() == [
        f"| `{spelling}` | {each.help} |"
        for spelling, each in zip(spellings, arguments, strict=True)
    ]
    assert COMMANDS[name].purpose in section


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", page.read_text("utf-8")):
            content = (page.parent / target).read_bytes().lower()
            assert not anchor or f"# {anchor.replace('-', ' ')}\n".encode() in content


def test_real_output_fits_the_schemas(sample):
    sample.run("fixtures")
    sample.pair("malformed", "<r/>", "<")
    sample.run("classify")
    formats = ROOT / "tests" / "formats"
    outputs = {
        "report": [sample.folder / "build" / "api" / "classified.json", *formats.glob("*.json")],
        "fixture": [
            *sample.folder.glob("roundtrip-fixtures/*.json"),
            *formats.glob("fixtures/*.json"),
        ],
    }
    for name, paths in outputs.items():
        schema = json.loads((ROOT / "pipeline" / "schemas" / f"{name}.schema.json").read_bytes())
        for path in paths:
            output = json.loads(path.read_bytes())
            jsonschema.validate(output, schema)
            assert output.keys() == schema["properties"].keys()
