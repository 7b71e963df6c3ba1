import json
import socket

import pytest

import pipeline
from pipeline import Sameness
from tests.projects import SHARED


def causes(expected, actual, *sameness):
    documents = [each.encode() if isinstance(each, str) else each for each in (expected, actual)]
    return pipeline.diff(*documents, Sameness(*sameness))


def ids(*arguments):
    return [cause["id"] for cause in causes(*arguments)]


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        ('<?xml version="1.0"?><!DOCTYPE r SYSTEM "r.dtd"><r><!--c--><?p q?></r>', "<r/>"),
        ("<r a='1' b='2'/>", '<r b="2" a="1"></r>'),
        ("<r><![CDATA[<é>]]></r>", "<r>&lt;&#233;></r>"),
        ("<r>a<!--c-->b</r>", "<r>ab</r>"),
        ('<p:r xmlns:p="u" p:a="1"><p:c/></p:r>', '<r xmlns="u" xmlns:q="u" q:a="1"><q:c/></r>'),
        ('<r xmlns:unused="u"/>', "<r/>"),
        ("<r>\n\t<c> </c>\r\n</r>", "<r><c/></r>"),
        ('<r a="1.0">1e2</r>', '<r a="+1.000000009">100.</r>'),
        ("<r>-0</r>", "<r>.0</r>"),
        ('<!DOCTYPE r [<!ENTITY e "<c>x</c>">]><r>&e;</r>', "<r><c>x</c></r>"),
        ('<r a="x\ny"/>', '<r a="x y"/>'),
        ("<r>a\r\nb</r>", "<r>a\nb</r>"),
        (
            '<r xml:space="preserve"><c xml:space="default"> </c></r>',
            '<r xml:space="preserve"><c xml:space="default"/></r>',
        ),
        (
            '<r x:a="1"><c xml:id="i"/><c xml:id="i"/></r>',
            '<r x:a="1"><c xml:id="i"/><c xml:id="i"/></r>',
        ),
    ],
)
def test_what_is_ignored(expected, actual):
    assert ids(expected, actual) == ids(actual, expected) == []


@pytest.mark.parametrize(
    ("expected", "actual", "wanted"),
    [
        ("<r><a/><b/></r>", "<r><b/><a/></r>", "reorder:/r"),
        ('<r a=""/>', "<r/>", "drop:/r@a"),
        ('<r><p:c xmlns:p="u"/></r>', '<r><p:c xmlns:p="v"/></r>', "add:r/p:c drop:r/p:c"),
        ('<r xmlns:p="u"><p:c p:a="1"/></r>', '<r xmlns:q="u"><q:c/></r>', "drop:r/p:c@p:a"),
        ("<r>x<a/> <b/></r>", "<r>x<a/><b/></r>", "value:/r"),
        ('<r xml:space="preserve"><c> </c></r>', '<r xml:space="preserve"><c/></r>', "value:r/c"),
        ("<r> x</r>", "<r>x</r>", "value:/r"),
        ("<r>\xa0</r>", "<r/>", "value:/r"),
        ("<r>x<a/>y</r>", "<r>xy<a/></r>", "value:/r"),
        ("<r>x<a/>y</r>", "<r>xy</r>", "drop:r/a"),
        ("<r>01234</r>", "<r>1234</r>", "value:/r"),
        ("<r>1</r>", "<r>1.00000002</r>", "value:/r"),
        ("<r>90071992547409931</r>", "<r>90071992547409932</r>", "value:/r"),
        ("<r>1e999999999</r>", "<r>2e999999999</r>", "value:/r"),
        ("<a><c/></a>", "<b><c/></b>", "add:/b drop:/a"),
        ("<r/>", " \n", "input:empty"),
        ("<r/>", "<r><c>", "input:malformed"),
        ("<r/>", "<r/><r/>", "input:malformed"),
        ("<r", "<r/>", "input:bad-expected"),
        ("", "", "input:bad-expected"),
    ],
)
def test_what_is_significant(expected, actual, wanted):
    assert ids(expected, actual) == wanted.split()


def test_hard_inputs():
    path = SHARED / "hard-inputs.json"
    if not path.exists():
        pytest.skip("the hard inputs are not beside this checkout")
    cases = json.loads(path.read_bytes())
    found = {case["name"]: ids(case["expected"], case["actual"]) for case in cases}
    assert found == {case["name"]: sorted(case["causes"]) for case in cases}


@pytest.mark.parametrize(
    ("encoding", "declared", "text"),
    [
        ("utf-8-sig", "UTF-8", "歌é"),
        ("utf-16", "UTF-16", "歌é"),
        ("utf-16-be", "UTF-16BE", "歌é"),
        ("latin-1", "ISO-8859-1", "é"),
        ("cp1252", "windows-1252", "“é”"),
        ("shift_jis", "Shift_JIS", "歌"),
    ],
)
def test_encodings_read_as_a_clean_file_does(encoding, declared, text):
    body = f"\n<r>\n<c>{text}</c>\n</r>"
    saved = f'<?xml version="1.0" encoding="{declared}"?>{body}'.replace("\n", "\r\n").encode(
        encoding
    )
    assert causes(saved, "<r/>") == causes(body, "<r/>")
    assert ids(saved, body) == []


def test_a_false_declaration_is_named():
    (cause,) = causes("<r/>", '<?xml version="1.0" encoding="utf-16"?><r/>')
    assert "declares UTF-16" in cause["example"]["actual"]


def test_stricter_sameness():
    assert ids("<r>1.10</r>", "<r>1.1</r>", True) == ["value:/r"]
    assert ids("<r><!--c--><?t d?></r>", "<r/>", False, True) == ["drop:r/#comment", "drop:r/?t"]


def test_nothing_external_is_opened(tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("SECRET")
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        url = f"http://127.0.0.1:{server.getsockname()[1]}/x"
        assert ids(f'<!DOCTYPE r SYSTEM "{url}"><r/>', "<r/>") == []
        for target in (url, secret.as_uri()):
            (cause,) = causes("<r/>", f'<!DOCTYPE r [<!ENTITY e SYSTEM "{target}">]><r>&e;</r>')
            assert cause["id"] == "input:malformed"
            assert "SECRET" not in str(cause)
        with pytest.raises(BlockingIOError):
            server.accept()
    secret.write_text('<!ATTLIST r a CDATA "default"><!ENTITY e "SECRET">')
    assert ids("<r/>", f'<!DOCTYPE r SYSTEM "{secret.as_uri()}"><r>&e;</r>') == ["input:malformed"]


def test_runaway_entities_are_refused():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    assert ids("<r/>", f'<!DOCTYPE r [<!ENTITY e0 "lol">{entities}]><r>&e10;</r>') == [
        "input:oversized"
    ]


@pytest.mark.parametrize(
    ("depth", "wanted"),
    [(1000, "value:a/a"), (1001, "input:oversized"), (50_000, "input:oversized")],
)
def test_the_depth_limit(depth, wanted):
    assert ids(*["<a>" * depth + text + "</a>" * depth for text in "xy"]) == [wanted]


@pytest.mark.parametrize("blank_lines", [0, 70_000])
@pytest.mark.parametrize("keep_comments", [False, True])
def test_an_example_has_its_path_and_lines(blank_lines, keep_comments):
    def document(value):
        gap = "\n" * blank_lines
        return (
            "<!DOCTYPE r "
            f"[<!--d-->]><!--t--><r>\n<c><d/></c><!--c-->{gap}\n<c>\n<d>{value}</d></c></r>"
        )

    (cause,) = causes(document("old"), "\n" + document("new"), False, keep_comments)
    assert cause["example"] == {
        "path": "/r/c[2]/d",
        "expected": "<d>old</d>",
        "actual": "<d>new</d>",
        "expected_line": 4 + blank_lines,
        "actual_line": 5 + blank_lines,
    }
