import pytest

from pipeline.model.causes import group_of

INDEX = """<features>
  <feature name="no" support="none"/>
  <feature name="ok" support="full">
    <attributes>
      <attribute name="y" support="yes"/><attribute name="p" support="partial"/>
    </attributes>
    <enums><enum><missing>hammerOn</missing></enum></enums>
  </feature>
</features>"""


def row_of(project, expected, actual, rules=""):
    project.write("data/api.features.xml", INDEX)
    project.write("data/rules.toml", rules)
    project.pair("d__f.xml", f"<r>{expected}</r>", f"<r>{actual}</r>")
    project.run("classify")
    return project.rows()["d/f.xml"]


@pytest.mark.parametrize(
    ("expected", "actual", "domains", "categories", "blocking"),
    [
        ("<ok/>", "<ok/>", "", "A", ""),
        ("<no/>", "", "unsupported-drop", "B", "no"),
        ('<no a="1"/>', "<no/>", "unsupported-drop", "unknown", ""),
        ("<ok/><x/>", "<x/><ok/>", "reorder", "C", ""),
        ("<ok>hammer-on</ok>", "<ok>other</ok>", "enum-bug", "D", "ok"),
        ('<ok y="HAMMER_ON"/>', "<ok/>", "enum-bug", "D", "ok"),
        ("<x><ok><hammer-on/></ok></x>", "", "enum-bug", "D", "ok"),
        ('<ok p="1"/>', "<ok/>", "missing-attribute", "E", "ok"),
        ('<ok y="1"/>', "<ok/>", "supported-drop", "unknown", ""),
        ("<ok/>", "", "supported-drop", "unknown", "ok"),
        ('<ok z="1"/>', "<ok/>", "unlisted-drop", "unknown", ""),
        ("", "<no/>", "spurious-output", "unknown", ""),
        ("<ok>1</ok><no/>", "<ok>2</ok>", "unsupported-drop wrong-value", "unknown B", "no"),
        (
            '<no/><ok p="1"/><x/>',
            "<x/><ok/>",
            "unsupported-drop missing-attribute reorder",
            "B C E",
            "no",
        ),
        ("<ok>hammerOn</ok><ok>a</ok>", "<ok>b</ok><ok>b</ok>", "enum-bug wrong-value", "D", "ok"),
    ],
)
def test_domains_and_categories(project, expected, actual, domains, categories, blocking):
    row = row_of(project, expected, actual)
    assert [cause["domain"] for cause in row["causes"]] == domains.split()
    assert [row["primary_category"], *row["secondary_categories"]] == categories.split()
    assert row["blocking_features"] == blocking.split()


@pytest.mark.parametrize(("files", "category"), [("d/*", "A"), ("other/*", "unknown")])
def test_accepting_moves_a_cause_and_keeps_the_multisets(project, files, category):
    row = row_of(
        project, "<x><y/></x>", "", f'[[accept]]\ncauses = ["drop:*/x"]\nfiles = ["{files}"]'
    )
    assert row["primary_category"] == category
    assert [cause["id"] for cause in row["accepted" if category == "A" else "causes"]] == [
        "drop:r/x"
    ]
    assert row["missing_element_counts"] == {"x": 1, "y": 1}


def test_sidecars_and_warnings(project):
    project.write(
        "data/d/f.features.xml",
        "<f><feature><name>no</name></feature><feature><name>ok</name></feature></f>",
    )
    project.pair("g.xml", "<r/>")
    assert row_of(project, "<no/>", "", '[[wontfix]]\ncauses = ["drop:r/noo"]')[
        "unsupported_features"
    ] == ["no"]
    warnings = project.run("summary").err
    assert "unreadable for 1 file" in warnings
    assert "'drop:r/noo' matches no cause. Did you mean drop:r/no?" in warnings


@pytest.mark.parametrize(
    ("cause", "signature"),
    [
        ("drop:part-list/part-group", 13498730556314623560),
        ("reorder:identification/encoding", 3829952969308126912),
        ("value:defaults/music-font@font-family", 10345878790835968472),
    ],
)
def test_group_ids_never_change(cause, signature):
    assert group_of("reorder", cause) == f"reorder#{signature}"
