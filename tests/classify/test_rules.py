"""What the rules accept, and how a mistake in them is told."""

import pytest


def split(project, expected, actual, rules):
    """The counts of one pair's causes, and of its accepted ones."""
    project.pair("f.xml", f"<r>{expected}</r>", f"<r>{actual}</r>")
    project.write("data/rules.toml", rules)
    project.run("classify")
    row = project.rows()["f.xml"]
    return [{each["id"]: each["count"] for each in row[key]} for key in ("causes", "accepted")]


def texts(values):
    return "".join(f'<a n="{number}">{value}</a>' for number, value in enumerate(values))


@pytest.mark.parametrize(
    ("expected", "actual", "condition", "left", "accepted"),
    [
        ("<a/><a/>", '<a u="M"/><a u="FT"/>', 'to = ["M", "KM"]', 1, 1),
        ("<a/><a>x</a><a><b/></a>", "", 'from = [""]', 2, 1),
        ('<a> </a><a href="x"/>', "", 'from = [""]', 1, 1),
        (texts("xyx"), texts("zzw"), 'from = ["x"]\nto = ["z"]', 2, 1),
        (texts([1.0000004, 2.4, "x"]), texts([1, 2, "y"]), "within = 1e-6", 2, 1),
        (texts(["+441", "01"]), texts(["441", "1"]), "within = 1", 2, 0),
        ("<a><b/></a><a><c><b/></c></a>", "", 'holding = ["c/b"]', 1, 1),
        (
            "<p><a/><b/></p><p><a/><b/><a/></p>",
            "<p><b/><a/></p><p><a/><a/><b/></p>",
            'harm = "form"',
            1,
            1,
        ),
    ],
)
def test_conditions_hold_for_each_occurrence(project, expected, actual, condition, left, accepted):
    counts = split(project, expected, actual, f'[[accept]]\ncauses = ["*"]\n{condition}')
    assert [sum(each.values()) for each in counts] == [left, accepted]


def test_accepting_a_value_accepts_the_milder_kinds_and_not_the_reverse(project):
    pair = texts(["1", "x ", "y"]), texts(["1.0", "x", "z"])
    assert split(project, *pair, '[[accept]]\ncauses = ["value:r/a"]')[0] == {}
    assert not project.run("summary").err
    left, _ = split(project, *pair, '[[accept]]\ncauses = ["respell:r/a"]')
    assert list(left) == ["blanks:r/a", "value:r/a"]


def test_a_pair_is_parsed_again_only_when_its_summary_cannot_decide(project):
    many = [f"{number}.{'0000001' if number % 2 else '4'}" for number in range(1, 601)]
    project.pair("small.xml", "<r><a>1.4</a></r>", "<r><a>1</a></r>")
    split(project, texts(many), texts(range(1, 601)), "")

    def after(condition):
        project.write("data/rules.toml", f'[[accept]]\ncauses = ["value:r/a"]\n{condition}')
        parsed, _ = project.run("classify").parsed
        return parsed, sum(each["count"] for each in project.rows()["f.xml"]["accepted"])

    assert after("within = 0.5") == (0, 600)
    assert after("within = 1e-12") == (0, 0)
    assert after("within = 1e-6") == (1, 300)
    assert after('within = 1e-6\nreason = "the same question"') == (0, 300)
    assert after('to = ["599"]') == (1, 1)


@pytest.mark.parametrize(
    ("pattern", "left"),
    [
        ("drop:r/f[650]", ["drop:r/f[700]"]),
        ("drop:r/f[7*]", ["drop:r/f[650]"]),
        ("drop:r/f", []),
        ("drop:*/f", []),
    ],
)
def test_a_plain_name_stands_for_all_its_keys(project, pattern, left):
    rules = f'[[key]]\nelement = "f"\nby = "@tag"\n[[accept]]\ncauses = ["{pattern}"]'
    assert list(split(project, '<f tag="650"/><f tag="700"/>', "", rules)[0]) == left


def test_the_lenient_settings_of_format_1_read_as_accept_rules(project):
    pair = "<!--c--><?p x?><a>1</a><b>1 2</b><c>true</c>", "<a>1.0</a><b>1.0 2</b><c>1</c>"
    left, accepted = split(project, *pair, '[sameness]\nnumbers = "tolerant"\ncomments = "ignore"')
    assert list(left) == ["respell:r/b", "respell:r/c"]
    assert list(accepted) == ["drop:r/#comment", "drop:r/?p", "respell:r/a"]
    assert split(project, *pair, '[sameness]\nnumbers = "exact"\ncomments = "keep"')[1] == {}


def test_a_bug_is_named_only_in_a_wontfix(project):
    split(project, '<a x="1" y="1"/>', "<a/>", '[[wontfix]]\ncauses = ["drop:a@x+more"]')
    assert not project.run("summary").err
    assert project.json("plan")["wontfix_files"] == 1
    project.write("data/rules.toml", '[[accept]]\ncauses = ["drop:a@x+more"]')
    assert "names a bug, not a cause" in project.run("summary").err


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ("[[acept]]", "unknown key 'acept'. Did you mean 'accept'?"),
        ('[accept]\ncauses = ["x"]', "Start each one with [[accept]]"),
        ("[[accept]]", "number 1: causes must list one pattern or more"),
        ('[[accept]]\ncauses = "x"', 'Write causes = ["..."]'),
        ('[[accept]]\ncauses = ["x"]\n[[accept]]\ncauses = []', "number 2: causes must"),
        ('[[accept]]\ncauses = ["x"]\nto = [1]', "each in quotes"),
        ('[[accept]]\ncauses = ["x"]\nfrom = ""', 'Write from = ["..."]'),
        ('[[accept]]\ncauses = ["x"]\nwithin = "1%"', "within must be a share"),
        ('[[accept]]\ncauses = ["x"]\nwithin = nan', "within must be a share"),
        ('[[accept]]\ncauses = ["x"]\nwithin = -1', "within must be a share"),
        ('[[accept]]\ncauses = ["x"]\nharm = "Form"', "harm cannot be 'Form'"),
        ('[[wontfix]]\ncauses = ["x"]\nto = ["y"]', "unknown key 'to'"),
        ('[[merge]]\ncauses = ["x"]\nname = 1', "name is not text"),
        ('[[key]]\nelement = "f"', "by must name one attribute or child"),
        ('[[key]]\nelement = "<f>"\nby = "@a"', "element must be the name of one element"),
        ('[[key]]\nelement = "f"\nby = "@a"\n[[key]]\nelement = "f"\nby = "b"', "Keep one"),
        ('[sameness]\nnumbers = "loose"', "numbers cannot be 'loose'"),
        ("causes = [", "the rules are not TOML"),
    ],
)
def test_a_mistake_is_named_with_its_remedy(project, rules, words):
    project.pair("f.xml", "<r/>", "<r/>")
    project.write("data/rules.toml", rules)
    message = project.refused("classify")
    assert "rules.toml" in message
    assert words in message
