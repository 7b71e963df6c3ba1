import itertools
import random
from collections import Counter

import pytest

from pipeline.advice.search import best_fixes, in_steps


def dropping(project, files):
    """Each file loses the attributes that its letters name."""
    for name, letters in files.items():
        project.pair(name, "<r " + " ".join(f'{letter}="1"' for letter in letters) + "/>", "<r/>")


def steps(plan):
    return [
        ("".join(cause[-1] for cause in sorted(step["causes"])), step["green"])
        for step in plan["steps"]
    ]


@pytest.mark.parametrize("seed", range(20))
def test_small_plans_are_optimal_and_every_step_pays(seed):
    rng = random.Random(seed)
    needs = Counter(
        sum(1 << n for n in rng.sample(range(11), rng.randint(1, 4))) for _ in range(40)
    )

    def green(fixes):
        return sum(files for mask, files in needs.items() if not mask & ~fixes)

    chosen = best_fixes(needs, 5)
    assert chosen.bit_count() <= 5
    assert green(chosen) == max(
        green(sum(1 << n for n in each)) for each in itertools.combinations(range(11), 5)
    )
    totals = [0, *map(green, itertools.accumulate(in_steps(needs, chosen)))]
    assert totals == sorted(set(totals))
    assert totals[-1] == green(chosen)


def test_a_plan_is_not_a_ranking_by_frequency(project):
    dropping(
        project,
        {
            "x__1": "ab",
            "x__2": "ab",
            "x__3": "ab",
            "y__1": "c",
            **{f"z__{each}": f"fg{each}" for each in "hijkl"},
        },
    )
    project.pair("crash", "<r/>")
    plan = project.json("plan", "--by", "cause", "--fixes", "3")
    assert steps(plan) == [("ab", 3), ("c", 4)]
    assert [(step["folder"], step["upper_bound"]) for step in plan["steps"]] == [
        ("x", False),
        ("y", False),
    ]
    assert plan["apart"] == [{"cause": "crash:PIPELINE_ERROR", "files": ["crash"]}]
    assert steps(project.json("plan", "--by", "cause", "--fixes", "3", "--exclude", "x/*")) == [
        ("c", 1)
    ]
    assert "needs 3" in project.run("plan", "--by=cause", "--fixes", "2", "--only", "z/*").out
    assert "leave no file" in project.refused("plan", "--only", "w/*")


def test_rules_shape_the_plan(project):
    dropping(project, {"1": "ab", "2": "c", "3": "c", "4": "d"})
    project.write(
        "data/rules.toml",
        '[[merge]]\nname = "both"\ncauses = ["*@a", "*@b"]\n[[wontfix]]\ncauses = ["*@c"]',
    )
    plan = project.json("plan", "--fixes", "2")
    assert sorted(fix for step in plan["steps"] for fix in step["fixes"]) == ["both", "drop:/r@d"]
    assert plan["wontfix_files"] == 2
    assert project.json("whatif", "both")["files"] == ["1"]


def test_whatif(project):
    dropping(project, {"1": "a", "2": "ab", "3": "c"})
    project.pair("4", "<r><e/></r>", "<r/>")
    project.pair("5", "<r/>")
    result = project.json("whatif", "drop:/r@a", "crash:*")
    assert (result["files"], result["unknown"], result["upper_bound"]) == (["1"], ["5"], False)
    assert result["blocked"] == [{"file": "2", "causes": ["drop:/r@b"], "bugs": ["drop:/r@b"]}]
    assert "upper bound" in project.run("whatif", project.rows()["4"]["causes"][0]["group"]).out
    assert "Did you mean drop:r/e" in project.refused("whatif", "drop:r/ee")


def test_a_bug_is_one_fix_unless_the_plan_is_by_cause(project):
    dropping(project, {"1": "abc", "2": "abc", "3": "d"})
    assert steps(project.json("plan", "--fixes", "1")) == [("abc", 2)]
    assert steps(project.json("plan", "--fixes", "1", "--by", "cause")) == [("d", 1)]
    assert "drop:r@a+more (3 places)" in project.run("plan").out
    assert project.json("whatif", "drop:/r@a")["blocked"][0]["bugs"] == ["drop:r@a+more"]


def test_a_lost_comment_hides_nothing_so_its_gain_is_exact(project):
    project.pair("a.xml", "<r><!--x--></r>", "<r/>")
    project.pair("b.xml", "<r><a><b/></a></r>", "<r/>")
    project.run("classify")
    bounds = {step["fixes"][0]: step["upper_bound"] for step in project.json("plan")["steps"]}
    assert bounds == {"drop:r/#comment": False, "drop:r/a": True}


def test_the_screen_of_whatif(project):
    for number in range(31):
        project.pair(f"green{number}", "<r><a/></r>", "<r/>")
    project.pair("blocked", "<r k='1'><a/></r>", "<r/>")
    project.pair("crashed", "<r/>")
    project.run("classify")
    out = project.run("whatif", "drop:r/a", "crash:*").out
    assert "31 files would turn green.\nThat is an upper bound" in out
    assert "and 1 more" in out
    assert "The nearest to green:\n  blocked: drop:/r@k" in out
    assert "1 file would be compared for the first time" in out
