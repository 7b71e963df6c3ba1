"""Where a cause could have struck, and what counts as evidence of it."""

import shutil

import pytest

from pipeline.evidence import inquiry
from pipeline.inputs.archives import Member, archive_of
from tests.projects import DUMP, REPORT

DEEP = "<p>one</p><q>two</q>"


def counts(project, name, *more):
    told = project.json("explain", name, *more)
    return told["sites_hit"], told["sites"]


@pytest.mark.parametrize(
    ("cause", "expected", "actual"),
    [
        ("drop:a/b", "<b/>", ""),
        ("drop:a/b@k", '<b k="1"/>', "<b/>"),
        ("add:a/b@k", "<b/>", '<b k="1"/>'),
        ("add:a/c", "<b/>", "<b/><c/>"),
        ("value:a/b", "<b>x</b>", "<b>y</b>"),
        ("respell:a/b", "<b>1</b>", "<b>1.0</b>"),
        ("blanks:a/b", "<b> x</b>", "<b>x</b>"),
        ("reorder:r/a", "<b/><c/>", "<c/><b/>"),
        ("shuffle:a/b", '<b k="x">1</b><b j="y">2</b>', '<b j="y">2</b><b k="x">1</b>'),
        ("rename:a/b", f"<b>{DEEP}</b>", f"<c>{DEEP}</c>"),
        ("unwrap:a/b", f"<b>{DEEP}</b>", DEEP),
        ("wrap:a/b", DEEP, f"<b>{DEEP}</b>"),
        ("move:a/b", f"<b>{DEEP}</b><c><d/></c>", f"<c><d/><b>{DEEP}</b></c>"),
        ("drop:a/#comment", "<!--x--><b/>", "<b/>"),
        ("drop:a/?go", "<?go on?><b/>", "<b/>"),
    ],
)
def test_every_kind_has_sites_and_a_trigger(project, cause, expected, actual):
    for file in range(8):
        marks = ["yes" if (file + n) % 3 == 0 else "no" for n in range(6)]
        sides = (
            "".join(
                f'<a n="{n}" m="{mark}">{inner if mark == "yes" else expected}</a>'
                for n, mark in enumerate(marks)
            )
            for inner in (expected, actual)
        )
        project.pair(str(file), *[f"<r>{side}</r>" for side in sides])
    told = project.json("explain", cause)
    assert (told["sites_hit"], told["sites"], told["exact"]) == (16, 48, True)
    assert told["triggers"][0]["text"].endswith('@m is "yes"')


@pytest.mark.parametrize(
    ("cause", "prolog"), [("drop:/#doctype", "<!DOCTYPE r>"), ("drop:/#comment", "<!--x-->")]
)
def test_what_is_outside_the_root_has_the_files_that_hold_it_as_sites(project, cause, prolog):
    project.pair("lost", f"{prolog}<r/>", "<r/>")
    project.pair("kept", f"{prolog}<r/>", f"{prolog}<r/>")
    project.pair("never", "<r/>", "<r/>")
    assert counts(project, cause) == (1, 2)


def test_a_crash_is_contrasted_by_whole_documents(project):
    for file in range(30):
        document = f"<r><a>{'<bomb/>' * (file % 3 == 0)}</a></r>"
        project.pair(str(file), document, document if file % 3 else None)
    project.run("classify")
    (total,) = project.report()["causes"]
    assert project.json("explain", total["id"])["triggers"][0]["text"] == "the document has bomb"


def test_another_crash_is_neither_a_hit_nor_a_survivor(project):
    statuses = ["CREATEFAIL\t{}\tone"] * 4 + ["CREATEFAIL\t{}\ttwo"]
    for file in range(5):
        project.pair(f"{file}.xml", "<r/>", None)
    project.write("data/ok.xml", "<r/>")
    verdicts = [each.format(f"{file}.xml") for file, each in enumerate(statuses)]
    project.write(f"{DUMP}/verdicts.tsv", "\n".join([*verdicts, "PASS\tok.xml\n"]))
    assert (counts(project, "crash:*one*"), counts(project, "crash:*two*")) == ((4, 5), (1, 2))


def test_what_is_new_inside_a_wrapper_has_the_wrapped_parents_as_sites(project):
    for file in range(8):
        marks = ["yes" if (file + n) % 3 == 0 else "no" for n in range(6)]
        wrapped = {"yes": f"<w>{DEEP}<c/></w>", "no": f"<w>{DEEP}</w>"}
        sides = (
            "".join(f'<a n="{n}" m="{mark}">{inner[mark]}</a>' for n, mark in enumerate(marks))
            for inner in (dict.fromkeys(wrapped, DEEP), wrapped)
        )
        project.pair(str(file), *[f"<r>{side}</r>" for side in sides])
    assert counts(project, "add:w/c") == (16, 48)
    assert project.json("explain", "add:w/c")["triggers"][0]["text"] == 'its @m is "yes"'


def test_with_no_index_the_audit_lists_what_was_kept_and_lost(project):
    project.pair("a", "<r><d/></r>", "<r/>")
    run = project.run("audit")
    assert run.out.startswith("Kept and lost")
    assert "index" not in run.err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_sites_are_found_by_namespace(project, encoding):
    def document(prefix, namespace, inner):
        text = f'<p:r xmlns:p="{namespace}">{inner}</p:r>'
        return text.replace("p:", f"{prefix}:").replace(":p", f":{prefix}").encode(encoding)

    project.pair("a", document("p", "urn:1", "<p:x/>"), document("p", "urn:1", ""))
    project.pair("b", document("q", "urn:1", "<p:x/>"), document("q", "urn:1", ""))
    project.pair("c", *[document("s", "urn:1", "<p:x/>")] * 2)
    project.pair("d", *[document("p", "urn:2", "<p:x/>" * 5)] * 2)
    assert counts(project, "drop:p:r/p:x") == (2, 3)


def test_an_undeclared_prefix_is_part_of_a_name(project):
    project.pair("a", "<r><u:x>1</u:x><u:x>2</u:x></r>", "<r><u:x>2</u:x></r>")
    assert counts(project, "drop:r/u:x") == (1, 2)


def test_a_dropped_attribute_is_no_site_of_a_change(project):
    project.pair(
        "a",
        '<r><a k="x"/><a k="y">1</a><a k="z">2</a></r>',
        '<r><a/><a k="w">1</a><a k="z">2</a></r>',
    )
    assert counts(project, "value:r/a@k") == (1, 2)


def test_passing_files_are_evidence(project):
    for file in range(3):
        project.pair(f"{file}.xml", "<r><d>x</d></r>", "<r/>")
    project.write(
        f"{DUMP}/verdicts.tsv", "".join(f"FAIL\t{n}.xml\n" for n in range(3)) + "PASS\tok.xml\n"
    )
    project.write("data/api.features.xml", '<f><feature name="d" support="none"/></f>')
    assert project.json("explain", "drop:r/d")["finding"] == "always"
    assert "1 passing file could not be seen" in project.run("explain", "drop:r/d").out
    assert "1 passing file could not be seen" in project.run("audit").out
    project.write("data/ok.xml", "<r><d>y</d><d>z</d></r>")
    told, audit = project.json("explain", "drop:r/d"), project.json("audit")
    assert (told["sites"], told["notes"], audit["note"]) == (5, [], "")
    assert audit["understated"] == [{"feature": "d", "listed": "none", "kept": 2, "lost": 3}]


def test_without_verdicts_it_says_that_passing_files_were_not_seen(project):
    project.pair("a", "<r><d/></r>", "<r/>")
    assert "Passing files were not seen" in project.run("explain", "drop:r/d").out


def test_archives(project):
    def archive(sheet, *names):
        members = [Member("book.xml", b"<book/>"), Member("sheet.xml", f"<s>{sheet}</s>".encode())]
        return archive_of([*members, *[Member(name, b"<s><c>5</c></s>") for name in names]])

    for file in range(9):
        extra = [f"more{file}.xml"] * (file < 4)
        stem = f"{DUMP}/{file}.xlsx"
        project.write(f"{stem}.expected.zip", archive("<c>0</c><c>1</c><c>2</c>", *extra))
        kept = "<c>1</c><c>2</c>"
        project.write(f"{stem}.actual.zip", archive(kept, *extra * (file == 0)))
    told = project.json("explain", "drop:s/c")
    # Nothing was seen of the cells in the three lost members.
    assert (told["sites_hit"], told["sites"]) == (9, 28)
    assert told["triggers"][0]["typical"][0]["member"] == "sheet.xml"
    assert counts(project, "drop:#zip/more#.xml") == (3, 4)
    assert {"feature": "c", "listed": None, "kept": 19, "lost": 9} in project.json("audit")[
        "unlisted"
    ]


def test_a_bug_has_one_trigger_over_all_its_places(project):
    for file in range(6):
        inner = "".join(f'<{tag} w="{w}"/>' for w in ("0", "1", "2") for tag in "abc")
        project.pair(str(file), f"<r>{inner}</r>", f"<r>{inner}</r>".replace(' w="0"', ""))
    project.write("data/rules.toml", '[[merge]]\nname = "widths"\ncauses = ["drop:*@w"]\n')
    told = project.json("explain", "widths")
    assert [(each["text"], each["affected"]) for each in told["triggers"]] == [("its @w is 0", 18)]
    assert "Places (3 of 3)" in project.run("explain", "widths").out
    assert "part of the bug widths" in project.run("explain", "drop:r/a@w").out


def test_a_naming_attribute_suggests_its_key_and_the_key_works(project):
    for file in range(12):
        fields = [f'<f tag="{tag}">{file}{tag}</f>' for tag in (100, 245, 650, 700)]
        fields = fields[file % 4 :] + fields[: file % 4]
        kept = [each for each in fields if '"650"' not in each]
        project.pair(str(file), f"<r>{''.join(fields)}</r>", f"<r>{''.join(kept)}</r>")
    screen = project.run("explain", "drop:r/f").out
    assert "its @tag is 650" in screen
    project.write("data/rules.toml", screen[screen.index("[[key]]") :].partition("\n\n")[0])
    told = project.json("explain", "drop:r/f[650]")
    assert (told["finding"], told["sites"], told["key"]) == ("always", 12, None)


def test_an_old_report_is_never_mixed_with_a_changed_dump(sample):
    sample.run("classify")
    shutil.copy(sample.folder / REPORT, "old.json")
    before = sample.json("explain", "drop:note/lyric", "--report", "old.json")
    assert before["finding"] == "always"
    sample.pair("songs__morning.xml", "<note><lyric/></note>", "<note/>")
    after = sample.json("explain", "drop:note/lyric", "--report", "old.json")
    assert (after["finding"], after["triggers"], after["sites"]) == ("unmeasured", [], 0)
    assert (after["count"], after["files"]) == (before["count"], before["files"])
    assert "morning.xml has changed" in after["headline"]
    assert "has changed" in sample.refused("audit", "--report", "old.json")


def test_a_run_that_judged_nothing_says_so(project):
    project.write(f"{DUMP}/verdicts.tsv", "SKIP\ta.xml\n")
    assert "No file was judged" in project.run("audit").out
    assert "No file was judged" in project.run("explain", "a.xml").err


def test_estimated_counts_say_so(project, monkeypatch):
    monkeypatch.setattr(inquiry, "_ALIGNED_BYTES", 0)
    for file in range(10):
        cells = [f'<c n="{n}">{n * n % 7}</c>' for n in range(70)]
        kept = [each for each in cells if ">0<" not in each]
        project.pair(str(file), f"<r>{''.join(cells)}</r>", f"<r>{''.join(kept)}</r>")
    screen = project.run("explain", "drop:r/c").out
    assert "its value is 0: about 100 of 100, against 0 of 600" in screen
    assert "estimated from a sample" in screen


def test_values_are_counted_in_full(project):
    inner = "".join(f"<c>{n % 20}.123456</c>" for n in range(40))
    project.pair("a", f"<r>{inner}</r>", f"<r>{inner}</r>".replace("456", ""))
    told = project.json("explain", "value:r/c")
    assert (told["distinct_values"], told["unlisted_values"]) == (20, 0)
    assert {each["count"] for each in told["values"]} == {2}


def test_the_audit_counts_nothing_inside_what_was_dropped(project):
    claims = '<attribute name="k" support="no"/><missing>odd</missing>'
    index = f'<feature name="in" support="full">{claims}</feature>'
    project.write("data/api.features.xml", f"<f>{index}</f>")
    kept = '<out n="2"><in>odd</in></out><out n="3"><in k="1">even</in></out>'
    lost = '<out n="1"><p/><q/><in k="2">odd</in></out>'
    project.pair("a", f"<r>{lost}{kept}<in>odd</in></r>", f"<r>{kept}<in>other</in></r>")
    assert project.json("audit")["understated"] == [
        {"feature": "in=odd", "listed": "missing", "kept": 1, "lost": 1},
        {"feature": "in@k", "listed": "no", "kept": 1, "lost": 0},
    ]
