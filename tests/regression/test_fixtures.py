import json
import shutil

from tests.library.test_dump import BY_HARNESS, FUNCTION, contents, corpus

FOLDER = "roundtrip-fixtures"


def made(project, *words):
    return {each["cause"]: each for each in project.json("fixtures", *words)["fixtures"]}


def body(project, entry):
    return "".join((project.folder / entry["path"]).read_text().split("?>")[-1].split())


def with_library(project, source, document):
    project.write("library.py", f"import re\ndef roundtrip(data):\n    {source}\n")
    project.write("corpus/a.xml", document)
    project.run("dump", "corpus", *FUNCTION)


def test_the_sample_shrinks_to_its_bugs(sample):
    fixtures = made(sample)
    assert {each["outcome"] for each in fixtures.values()} == {"shrunk"}
    assert body(sample, fixtures["drop:part/capo"]) == "<song><part><capo>0</capo></part></song>"
    (crash,) = [each for cause, each in fixtures.items() if cause.startswith("crash:")]
    assert body(sample, crash) == '<song><part><barbeats="free"/></part></song>'
    suite = sample.json("suite", status=1)
    assert (suite["passed"], suite["failed"]) == (0, 11)


def test_the_same_inputs_give_the_same_bytes(sample):
    sample.run("fixtures", "--dir", "one", "--jobs", "1")
    sample.run("fixtures", "--dir", "two", "--jobs", "9")
    assert contents(sample.folder / "one") == contents(sample.folder / "two")


def test_an_existing_fixture_is_kept_unless_forced(sample):
    path = sample.folder / made(sample, "--top", "1")["drop:note/lyric"]["path"]
    shrunk = path.read_text()
    path.write_text("<edited/>")
    assert made(sample, "--top", "1")["drop:note/lyric"]["outcome"] == "kept"
    assert path.read_text() == "<edited/>"
    made(sample, "--top", "1", "--force")
    assert path.read_text() == shrunk


def test_a_candidate_that_crashes_or_brings_a_cause_is_passed_over(project):
    source = (
        "assert b'<needed/>' in data; "
        "return data.replace(b'<lost/>', b'' if b'<quiet/>' in data else b'<noise/>')"
    )
    with_library(project, source, "<r><a/><needed/><b>x</b><quiet/><c k='1'/><lost/></r>")
    assert body(project, made(project)["drop:r/lost"]) == "<r><needed/><quiet/><lost/></r>"


def test_shrinking_keeps_the_missing_member(project):
    project.write(
        "data/api.features.xml",
        '<f><feature name="m" support="full"><missing>odd</missing></feature></f>',
    )
    with_library(
        project, "return re.sub(b'<m.*m>|<m/>', b'', data)", "<r><m><plain/><odd/></m></r>"
    )
    entry = made(project)["drop:r/m"]
    assert (entry["group"].partition("#")[0], body(project, entry)) == (
        "enum-bug",
        "<r><m><odd/></m></r>",
    )


def test_a_cause_that_does_not_always_reproduce_gets_no_fixture(project):
    with_library(project, "return b'<r/>'", "<r><a/></r>")
    project.write(
        "library.py",
        "import itertools\nn = itertools.count()\ndef roundtrip(data): "
        "return data if next(n) % 2 else b'<r/>'",
    )
    assert made(project, "--jobs", "1")["drop:r/a"]["outcome"] == "flaky"
    assert made(project, "--command", "cat")["drop:r/a"]["outcome"] == "not-reproduced"
    assert not (project.folder / FOLDER).exists()


def test_with_no_library_the_smallest_file_is_exported(project):
    project.pair("large", "<r><a/><b/></r>", "<r><b/></r>")
    project.pair("small", "<r><a/></r>", "<r/>")
    assert "unshrunk" in project.run("fixtures").err
    (notes,) = (project.folder / FOLDER).glob("*.json")
    assert json.loads(notes.read_text())["source"] == "small"
    assert notes.with_suffix(".xml").read_text() == "<r><a/></r>"


def test_a_harness_gets_candidates_in_batches(project):
    corpus(project)
    project.write(
        "corpus/a.xml",
        "<r>" + "".join(f"<t{n} k='1'/>" for n in range(9)) + "<in><x/><lost/></in></r>",
    )
    project.run("dump", "corpus", *BY_HARNESS)
    shutil.rmtree(project.folder / "corpus")
    entry = made(project)["drop:in/lost"]
    assert body(project, entry) == "<r><in><lost/></in></r>"
    assert len((project.folder / "imports").read_text()) - 1 < entry["round_trips"]
    project.write(f"{FOLDER}/signal.xml", "<signal/>")
    project.write(f"{FOLDER}/skip.xml", "<skip/>")
    project.write(f"{FOLDER}/sound.xml", "<sound/>")
    assert [each["reason"] for each in project.json("suite", status=1)["fixtures"]] == [
        "still shows drop:in/lost",
        "has 1 cause: crash:PIPELINE_ERROR:killed by signal SIGSEGV",
        "hidden: the harness skipped it",
        None,
    ]
