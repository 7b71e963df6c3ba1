import random
import shutil
import xml.etree.ElementTree as ET

import pytest

from tests.projects import DUMP, REPORT


def shelves(project, bug, files=30, items=8):
    """Random documents, through a library that drops the `size` wherever `bug` says so."""
    rng = random.Random(0)
    for number in range(files):
        root = ET.Element("shop", open="1")
        for _ in range(items):
            shelf = ET.SubElement(ET.SubElement(root, rng.choice(["front", "back"])), "shelf")
            if rng.random() < 0.3:
                ET.SubElement(shelf, "lock")
            size = ET.SubElement(shelf, "size", unit=rng.choice(["cm", "in", "a b", "c d"]))
            size.text = str(rng.randint(-40, 400))
        expected = ET.tostring(root)
        del root.attrib["open"]
        for room in root:
            if bug(room, room[0], room[0][-1], rng):
                del room[0][-1]
        project.pair(f"{number}.xml", expected, ET.tostring(root))


@pytest.mark.parametrize(
    ("bug", "text"),
    [
        (lambda room, shelf, size, rng: True, "always"),
        (lambda room, shelf, size, rng: size.get("unit") == "in", 'its @unit is "in"'),
        (lambda room, shelf, size, rng: " " in size.get("unit"), "its @unit holds a space"),
        (lambda room, shelf, size, rng: int(size.text) < 0, "its value is negative"),
        (lambda room, shelf, size, rng: int(size.text) > 255, "or more"),
        (lambda room, shelf, size, rng: len(shelf) == 2, "it has a sibling lock"),
        (lambda room, shelf, size, rng: len(shelf) == 1, "it is the first child"),
        (lambda room, shelf, size, rng: room.tag == "back", "it is inside back"),
        (lambda room, shelf, size, rng: room.tag == "back" and size.get("unit") == "cm", ", and "),
    ],
)
def test_a_planted_trigger_is_found(project, bug, text):
    shelves(project, bug)
    (trigger,) = project.json("explain", "drop:shelf/size")["triggers"]
    assert text in trigger["text"]
    assert (trigger["affected"], trigger["others_affected"]) == (trigger["of"], 0)
    assert trigger["of"] + trigger["others"] == 240


def test_chance_is_not_a_trigger(project):
    shelves(project, lambda room, shelf, size, rng: rng.random() < 0.5)
    assert project.json("explain", "drop:shelf/size")["triggers"] == []
    assert "nothing separates" in project.run("explain", "drop:shelf/size").out


def test_what_only_tells_files_apart_is_not_a_trigger(project):
    for number in range(12):
        rows = "".join(f'<c v="{n}"/>' for n in range(100))
        document = f'<r id="file{number}" x="1">{rows}</r>'
        actual = document.replace(' v="', ' w="', 97) if number in (3, 8) else document
        project.pair(str(number), document, actual.replace(' x="1"', ""))
    assert project.json("explain", "drop:r/c@v")["triggers"] == []


def test_thin_evidence_is_called_thin(project):
    project.pair("a", "<r><c>0</c><c>1</c></r>", "<r><c>1</c></r>")
    assert project.json("explain", "drop:r/c")["triggers"] == []
    assert "too thin" in project.run("explain", "drop:r/c").out


def test_a_site_inside_a_dropped_ancestor_is_no_evidence(project):
    project.write("data/api.features.xml", '<f><feature name="in" support="full"/></f>')
    project.pair("a", '<r><out><in v="1"/></out></r>', '<r><out><in v="2"/></out></r>')
    project.pair("b", '<r><out><in v="1"/></out></r>', "<r/>")
    told = project.json("explain", "value:out/in@v")
    assert (told["sites"], told["values"]) == (1, [{"from": "1", "to": "2", "count": 1}])
    assert project.json("audit")["overstated"] == []


def test_subjects(sample):
    screen = sample.run("explain", "fonts.xml").out
    assert '<title font="Garamond, Serif">' in screen
    assert "expected, line 3" in screen
    group = sample.rows()["songs/morning.xml"]["causes"][0]["group"]
    assert sample.json("explain", group)["folders"] == {"songs": 5}
    assert "several causes" in sample.run("explain", "drop:marks/*").out
    assert "PASS" in sample.run("explain", "basics/scale.xml").out
    assert "Did you mean drop:note/lyric" in sample.refused("explain", "drop:note/lirik")


def test_measurements_follow_the_dump(sample):
    assert sample.json("explain", "drop:note/lyric")["sites"] == 14
    sample.pair("songs__morning.xml", "<note><lyric/></note>", "<note/>")
    assert sample.json("explain", "drop:note/lyric")["sites"] == 12
    shutil.rmtree(sample.folder / DUMP)
    for words in (["explain", "drop:note/lyric"], ["audit"], ["audit", "--report", REPORT]):
        assert "roundtrip-dump" in sample.refused(*words)


def test_audit(sample):
    audit = sample.json("audit")
    found = {
        kind: [(each["feature"], each["kept"], each["lost"]) for each in audit[kind]]
        for kind in ("overstated", "understated")
    }
    assert found == {
        "overstated": [("lyric", 0, 14), ("capo", 9, 9)],
        "understated": [("fingering", 2, 0)],
    }
    assert {"feature": "hammer-on", "listed": None, "kept": 0, "lost": 1} in audit["unlisted"]
    index = sample.folder / "data" / "api.features.xml"
    index.write_text(index.read_text().replace("arrowUp", "Cross"))
    assert "shape=Cross" in sample.run("audit").out


def first_trigger(project, cause):
    return project.json("explain", cause)["triggers"][0]["text"]


def test_a_value_may_start_with_part_of_a_word_or_of_a_number(project):
    rng = random.Random(0)
    for file in range(30):
        codes = [f"{rng.randrange(0x200):04X}" for _ in range(6)]
        sides = codes, ["none" if code.startswith("00") else code for code in codes]
        project.pair(str(file), *[f"<r><c>{'</c><c>'.join(each)}</c></r>" for each in sides])
    assert first_trigger(project, "value:r/c") == "its value starts with 00"


def test_a_value_is_known_by_the_key_before_it(project):
    rng = random.Random(0)
    for file in range(20):
        keys = rng.sample(["size", "rise", "slant", "weight"], 4)
        entries = "".join(f"<k>{key}</k><v>{rng.randrange(9)}</v>" for key in keys)
        project.pair(
            str(file),
            f"<r>{entries}</r>",
            f"<r>{entries}</r>".replace("rise</k><v>", "rise</k><v>x"),
        )
    assert first_trigger(project, "value:r/v") == 'the k just before it is "rise"'


def test_a_time_has_decimal_places(project):
    for file in range(40):
        digits = "1234567"[: 7 - file % 4]
        times = [
            f"<r><t>2020-01-01T10:00:{file + 10}.{each}Z</t></r>" for each in (digits, digits[:6])
        ]
        project.pair(str(file), *times)
    assert first_trigger(project, "value:r/t") == "its value has 7 decimal places or more"


@pytest.mark.parametrize(
    ("bomb", "text"),
    [
        ('<a fast="true">x</a>', 'the document has a@fast "true"'),
        ('<a fast="false">1024th</a>', 'the document has a "1024th"'),
        ("<picture><corner/></picture>", "the document has picture"),
    ],
)
def test_a_crash_is_traced_to_a_word_or_to_the_outermost_element(project, bomb, text):
    for file in range(40):
        document = f'<r><a fast="false">x</a>{bomb * (file % 3 == 0)}</r>'
        project.pair(str(file), document, document if file % 3 else None)
    project.run("classify")
    (total,) = project.report()["causes"]
    assert first_trigger(project, total["id"]) == text


def test_few_files_that_each_fare_alike_are_thin_evidence(project):
    for file in range(12):
        document = f"<r>{'<c>1</c>' * 9}</r>"
        project.pair(str(file), document, document.replace("1", "2") if file < 2 else document)
    assert project.json("explain", "value:r/c")["finding"] == "thin"


def test_a_perfect_fit_on_its_own_value_in_too_few_files_is_a_guess(project):
    for file, scheme in enumerate(["http", "http", "root", "root", "file"]):
        document = "".join(f"<c>{scheme}://host/{n}</c>" for n in range(9))
        project.pair(str(file), f"<r>{document}</r>", f"<r>{document}</r>".replace("http", "x"))
    told = project.json("explain", "value:r/c")
    assert (told["triggers"], told["guess"]["text"]) == ([], 'its value starts with "http"')
