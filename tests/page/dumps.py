"""Small dumps whose pages are tested, in more than one browser."""

import shutil

from tests.projects import DUMP, REPORT


def page_of(project, *words):
    """Write the page, and give its address."""
    project.run("report", *words)
    return (project.folder / "build" / "api" / "report.html").as_uri()


def classify(project, pairs, verdicts="", rules=""):
    """Classify a new dump of `pairs`, by file. Other files may have `verdicts`."""
    shutil.rmtree(project.folder / DUMP, ignore_errors=True)
    (project.folder / DUMP).mkdir(parents=True)
    for file, sides in pairs.items():
        project.pair(file.replace("/", "__"), *sides)
    project.write("verdicts", "".join(f"FAIL\t{file}\t\n" for file in pairs) + verdicts)
    project.write("data/rules.toml", rules)
    project.run("classify", "--verdicts", "verdicts")


def many_files(project):
    """150 files that lose <a>. The first 30 are in `x/` or below it, and 5 of those lose <b>."""
    folders = ["x"] * 20 + ["x/deep"] * 10 + ["y"] * 120
    classify(
        project,
        {
            f"{folder}/{n:03}.xml": (
                f"<r><a>{n}</a>{'<s><b>2</b></s>' * (n < 5)}{'<t>1</t>' * (n >= 100)}</r>",
                f"<r>{'<s/>' * (n < 5)}{'<t>two</t>' * (n >= 100)}</r>",
            )
            for n, folder in enumerate(folders)
        },
    )
    return page_of(project)


def a_regression(project):
    """48 files regress, one gets worse, and 216 get better. `main.json` is the earlier report."""
    regressed = [f"regressed/{n}.xml" for n in range(48)]
    better = [f"better/{n}.xml" for n in range(216)]
    both, worse = "<r><a>1</a><s><b>2</b></s></r>", '<r><a>1</a><y v="1"/><z>1</z><z>2</z></r>'
    classify(
        project,
        dict.fromkeys(better, (both, "<r><s/></r>"))
        | {"worse.xml": (worse, '<r><y v="1"/><z>1</z></r>')},
        "".join(f"PASS\t{file}\t\n" for file in regressed),
    )
    shutil.copy(project.folder / REPORT, project.folder / "main.json")
    classify(
        project,
        dict.fromkeys(better, (both, "<r><s><b>2</b></s></r>"))
        | dict.fromkeys(regressed, ('<r><y v="1"/></r>', "<r><y/></r>"))
        | {"worse.xml": (worse, "<r><y/></r>")},
    )
    return page_of(project, "--against", "main.json")
