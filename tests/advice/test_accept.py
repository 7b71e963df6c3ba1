"""`accept`: the narrowest rules, added to a file that keeps every byte."""

import tomllib

import pytest

from pipeline.files import decode

RULES = "data/rules.toml"


def classified(project, *pairs):
    for number, (expected, actual) in enumerate(pairs):
        project.pair(f"f{number}.xml", f"<r>{expected}</r>", f"<r>{actual}</r>")
    project.run("classify")


def written(project):
    return tomllib.loads(decode((project.folder / RULES).read_bytes()))["accept"]


def left(project):
    assert project.run("classify").parsed[0] == 0
    return {bug["name"]: bug["count"] for bug in project.report()["bugs"]}


@pytest.mark.parametrize(
    ("expected", "actual", "conditions"),
    [
        ("<a/><a/>", '<a u="M"/><a u="FT"/>', {"to": ["FT", "M"]}),
        ("<a/>" * 9, "".join(f'<a u="{number}"/>' for number in range(9)), {}),
        ("<a>x</a>", "<a>2031-05-06T07:08:09Z</a>", {}),
        ("<a>x</a>", '<a>"\\\n\x7f\u202e é</a>', {"to": ['"\\\n\x7f\u202e é']}),
        ("<a/>", "", {"from": [""]}),
        ("<a>x</a>", "", {}),
        ("<a>1.2345678</a>", "<a>1.23457</a>", {"within": 2e-6}),
        ("<a>0.14</a>", "<a>0.1</a>", {"within": 0.5}),
        ("<a>1.2345</a><a>0.0004</a>", "<a>1.23</a><a>0.00</a>", {"within": 1}),
        ("<a/><b/>", "<b/><a/>", {"harm": "form"}),
        ("<a>1</a>", "<a>1.0</a>", {}),
    ],
)
def test_the_rule_is_as_narrow_as_the_evidence(project, expected, actual, conditions):
    classified(project, (expected, actual))
    (name,) = left(project)
    project.run("accept", name, "--reason", 'we "know"')
    assert written(project) == [{"causes": [name], **conditions, "reason": 'we "know"'}]
    assert left(project) == {}


def test_form_shows_each_place_and_leaves_all_damage(project):
    classified(
        project,
        ('<d version="1.10"/><n>1</n>', '<d version="1.1"/><n>1.0</n>'),
        ("<p><a/><b/></p><p><a/><b/><a/></p>", "<p><b/><a/></p><p><a/><a/><b/></p>"),
        ("<q><a/><b/></q>", "<q><b/><a/></q>"),
    )
    shown = project.run("accept", "--form", "--dry-run").out
    assert 'version="1.10"  ->  version="1.1"' in shown
    assert not (project.folder / RULES).exists()
    project.run("accept", "--form")
    assert left(project) == {"reorder:r/p": 2}
    assert "No rule was added" in project.run("accept", "--form").out
    classified(project, ("<q><a/><b/><a/></q>", "<q><a/><a/><b/></q>"))
    assert "reorder:r/q" in left(project)


def test_the_odd_change_among_many_is_shown_and_the_rest_are_counted(project):
    rounded = [(f"<a>{number}.126</a>" * 2, f"<a>{number}.13</a>" * 2) for number in range(1, 10)]
    classified(project, *rounded, ("<a>7</a>", "<a>none</a>"))
    shown = project.run("accept", "value:r/a").out
    assert '"7"  ->  "none"' in shown
    assert "and 12 more, rounded" in shown


def test_a_value_does_not_take_a_milder_bug_that_was_not_shown(project):
    many = "".join(f"<a>{number}</a>" for number in range(9))
    classified(project, (many, many.replace("<a>", "<a>x")), ("<a>1</a>", "<a>1.0</a>"))
    project.run("accept", "value:r/a")
    assert left(project) == {"respell:r/a": 1}


def test_a_part_of_a_cause_is_accepted_alone_or_not_at_all(project):
    contents = ["<a/>", "<b/>", "<c/>", "<b/><c/>", "<kept>odd</kept>"]
    kept = ("<box><kept/></box>",) * 2
    classified(project, kept, *[(f"<box>{each}</box>", "") for each in contents])
    assert "would also accept drop:r/box~c" in project.refused("accept", "drop:r/box~b")
    assert "Accept those first" in project.refused("accept", "drop:r/box~otherwise")
    assert not (project.folder / RULES).exists()
    project.run("accept", "drop:r/box~a")
    assert left(project) == {"drop:r/box~b": 2, "drop:r/box~c": 2, "drop:r/box~otherwise": 1}
    project.run("accept", "drop:r/box~b", "drop:r/box~c")
    assert left(project) == {"drop:r/box": 1}


def test_a_plain_name_does_not_take_keyed_causes_that_were_not_shown(project):
    project.write(RULES, '[[key]]\nelement = "f"\nby = "@tag"')
    classified(project, ("<f>x</f>", ""), ('<f tag="1">x</f>', ""))
    assert "would also accept drop:r/f[1]" in project.refused("accept", "drop:r/f")


OLD = '# é\n[[accept]]\ncauses = ["drop:r/old"]\n\n[[wontfix]]\ncauses = ["drop:r/b"]  # last'
INLINE = "# accept = [\naccept = [ # é\n  {causes = ['drop:r/old']}\n]\n[sameness]\n"


@pytest.mark.parametrize("text", [OLD, INLINE])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")],
)
def test_every_byte_of_the_file_is_kept(project, text, newline, mark, encoding):
    before = (mark + text.replace("\n", newline)).encode(encoding)
    path = project.write(RULES, before)
    path.chmod(0o640)
    classified(project, ("<old/>", ""), ("<é>x</é>", ""), ("<b>x</b>", ""))
    project.run("accept", "drop:r/é")
    after = path.read_bytes()
    assert any(
        after.startswith(before[:cut]) and after.endswith(before[cut:])
        for cut in range(len(before) + 1)
    )
    assert after.decode(encoding).count("\n") == after.decode(encoding).count(newline)
    assert path.stat().st_mode & 0o777 == 0o640
    assert list(left(project)) == ["drop:r/b"]


def test_what_cannot_be_accepted(project):
    project.pair("crash.xml", "<r/>")
    classified(project, ("<a/>", ""))
    assert "leaves no document" in project.refused("accept", "*")
    assert "Did you mean drop:r/a" in project.refused("accept", "drop:r/aa")
    assert "a bug or --form" in project.refused("accept")
    assert not (project.folder / RULES).exists()
