"""Which files `dump` takes, and that it loses none."""

import io
import shlex
import shutil
import zipfile

import pytest

from pipeline.inputs import archives
from pipeline.inputs.manifest import find_originals
from tests.projects import DUMP
from tests.roundtrip.test_dump import contents

CAT = "--command", "cat"


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return packed.getvalue()


def mxl(named, member):
    container = f'<c><rootfile full-path="{named}"/></c>'
    return zipped({"META-INF/container.xml": container, member: "<r/>"})


def test_choosing_documents(project):
    for name in ("a.svg", "b.MusicXML", "c.custom", "old/d.xml", ".git/e.xml", "a.fixup.xml"):
        project.write(f"corpus/{name}", "<r/>")
    for name in ("f.txt", "~$open.xlsx", "old/README", "old/d.xml.invalid"):
        project.write(f"corpus/{name}", "text")

    def taken(*choice):
        project.run("dump", "corpus", *CAT, *choice)
        return sorted([*project.report()["passed_files"], *project.rows()])

    assert taken("--exclude", "old/*") == ["a.svg", "b.MusicXML"]
    assert taken("--include", "*.custom", "--include", "*.txt") == ["c.custom", "f.txt"]
    assert taken("--include", "*.xml") == taken("--include", "old/*") == ["old/d.xml"]
    project.write("corpus/old__d.xml", "<r/>")
    assert "old/d.xml and old__d.xml" in project.refused("dump", "corpus", *CAT)


@pytest.mark.parametrize("name", ["b.urdf", "no-extension"])
def test_it_says_what_it_left_out_and_how_to_take_it(project, name):
    project.write("corpus/a.glif", "\ufeff <glyph/>")
    project.write("corpus/code.txt", "let x = 1")
    assert "--include '*.glif'" in project.refused("dump", "corpus", *CAT)
    project.write(f"corpus/{name}", "<r/>")
    project.write("corpus/c.xml", "<r/>")
    (line,) = [
        line for line in project.run("dump", "corpus", *CAT).err.splitlines() if "Left out" in line
    ]
    assert "2 files" in line
    again = project.run("dump", "corpus", *CAT, *shlex.split(line.partition(": ")[2]))
    assert project.report()["passed_files"] == sorted(["a.glif", name, "c.xml"])
    assert "Left out" not in again.err


def test_an_archive_reaches_the_library_under_its_own_extension(project):
    for name in ("a.xlsx", "b.ODT"):
        project.write(f"corpus/{name}", zipped({"x/1.xml": "<r><lost/></r>"}))
    project.write("less.zip", zipped({"x/1.xml": "<r/>"}))
    project.write(
        "tool.sh", 'case "$1$2" in *.xlsx*.xlsx) cp less.zip "$2";; *) cp "$1" "$2";; esac'
    )
    project.run("dump", "corpus", "--command", "sh tool.sh {input} {output}")
    assert project.causes() == {"a.xlsx": ["drop:r/lost"]}
    assert project.report()["passed_files"] == ["b.ODT"]
    assert sorted(path.name for path in (project.folder / DUMP).glob("a.*")) == [
        "a.xlsx.actual.zip",
        "a.xlsx.expected.zip",
    ]


def test_an_archive_that_cannot_be_read_is_a_row_and_reaches_no_library(project, monkeypatch):
    monkeypatch.setattr(archives, "MAX_BYTES", 5000)
    sound = zipped({"a.xml": "<r/>"})
    locked = bytearray(sound)
    locked[sound.index(b"PK\1\2") + 8] |= 1
    project.write("corpus/cut.docx", sound[:-30])
    project.write("corpus/locked.docx", bytes(locked))
    for name in ("bomb.docx", "bomb.mxl"):
        project.write(f"corpus/{name}", zipped({"a.xml": " " * 6000}))
    project.run("dump", "corpus", "--command", "touch ran", "--jobs", "1")
    assert not (project.folder / "ran").exists()
    assert project.causes() == {
        "bomb.docx": ["input:oversized"],
        "bomb.mxl": ["input:oversized"],
        "cut.docx": ["input:bad-expected"],
        "locked.docx": ["input:bad-expected"],
    }
    for file, why in [("cut.docx", "cut short"), ("locked.docx", "encrypted")]:
        assert why in project.rows()[file]["causes"][0]["example"]["expected"]


def test_an_mxl_stands_for_its_score(project):
    project.write("corpus/plain.mxl", mxl("in.xml", "in.xml"))
    project.write("corpus/mac.mxl", mxl("Fauré.xml", "Faure\u0301.xml"))
    # As `zip -r` writes it: UTF-8, without the flag that says so.
    unflagged = mxl("Fauré.xml", "Faur??.xml").replace(b"Faur??", "Fauré".encode())
    project.write("corpus/unflagged.mxl", unflagged)
    project.write("corpus/text.mxl", "not a zip")
    project.write("corpus/hollow.mxl", mxl("in.xml", "other.xml"))
    project.run("dump", "corpus", *CAT)
    assert project.report()["passed_files"] == ["mac.mxl", "plain.mxl", "unflagged.mxl"]
    assert [row["pipeline_error_message"] for row in project.rows().values()] == [
        "the corpus file is a broken archive: it has no member 'in.xml'",
        "the corpus file is a broken archive: it is not a zip archive",
    ]


@pytest.mark.parametrize(
    ("slip", "said"),
    [
        ([DUMP], "use `classify`"),
        ([DUMP, "--include", "*.xml"], "over what it is to read"),
        ([f"{DUMP}/a.xml.expected.xml"], "over what it is to read"),
        (["link", "--include", "*.xml"], "over what it is to read"),
        (["links"], "over what it is to read"),
        ([DUMP, "--to", "other"], "this is a dump"),
        (["build/api"], "no document"),
        (["corpus", "--to", "corpus"], "over what it is to read"),
        (["corpus", "--to", "."], "over what it is to read"),
        (["corpus", "--to", "corpus/d"], "did not write"),
        (["corpus/d", "--to", "links"], "did not write"),
        (["corpus/d", "--to", "corpus/a.xml"], "cannot write"),
    ],
)
def test_no_slip_costs_a_file(project, slip, said):
    for name in ("a.xml", "d/b.xml"):
        project.write(f"corpus/{name}", "<r><a/></r>")
    project.run("dump", "corpus", "--command", "echo '<r/>'")
    (project.folder / "link").symlink_to(DUMP)
    (project.folder / "links").mkdir()
    (project.folder / "links" / "a.xml").symlink_to(f"../{DUMP}/a.xml.expected.xml")
    before = [contents(project.folder / name) for name in ("corpus", DUMP)]
    assert said in project.refused("dump", *slip, *CAT)
    assert [contents(project.folder / name) for name in ("corpus", DUMP)] == before


def test_a_dump_inside_the_corpus_is_no_part_of_it(project):
    project.write("corpus/a.xml", "<r><a/></r>")
    for to in ("corpus/out", "corpus/out", DUMP):
        project.run("dump", "corpus", "--command", "echo '<r/>'", "--to", to)
        assert list(project.rows()) == ["a.xml"]


def test_a_dump_that_a_harness_left_is_kept_and_the_remedy_named(project):
    project.write("corpus/a.xml", "<r/>")
    project.pair("a.xml", "<r/>", "<s/>")
    project.write(f"{DUMP}/verdicts.tsv", "FAIL\ta.xml\t\n")
    before = contents(project.folder / DUMP)
    assert "remove the folder once" in project.refused("dump", "corpus", *CAT)
    assert contents(project.folder / DUMP) == before


def test_the_originals_are_found_from_a_moved_dump_or_in_the_data_folder(project, tmp_path):
    project.write("corpus/d/a.xml", "<r/>")
    project.write("data/d/a.xml", "<data/>")
    project.write("secret.xml", "<secret/>")
    project.run("dump", "corpus", *CAT)
    moved = shutil.copytree(project.folder, tmp_path / "moved")
    shutil.rmtree(project.folder / "corpus")

    def found(home, data):
        files = ["d/a.xml", "absent.xml", "../secret.xml", str(home / "secret.xml")]
        return [path.read_text() for path in find_originals(home / DUMP, data, files).values()]

    assert found(moved, moved / "data") == ["<r/>"]
    assert found(project.folder, project.folder / "data") == ["<data/>"]
    assert found(project.folder, project.folder / "none") == []
