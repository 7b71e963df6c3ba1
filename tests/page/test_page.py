"""The page, in real headless Chromium."""

import json
import re
import shlex
import shutil
from zipfile import ZipFile

import pytest

from tests.page.dumps import a_regression, classify, many_files, page_of
from tests.page.tabs import card, follow, visit
from tests.projects import DUMP, REPORT, ROOT

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = "<img src=x onerror=alert(1)>{{data}}"
LOSES_A = ("<r><a>1</a></r>", "<r/>")


# Bugs


def test_bugs_lead_by_harm_and_each_has_all_that_a_fix_needs(project, page):
    pairs = {
        f"{n}.xml": (
            f'<r><c n="{n}"><o>0</o></c><c><o>{n + 1}</o></c><v>1.50</v></r>',
            f'<r u="m"><c n="{n}"/><c><o>{n + 1}</o></c><v>1.5</v></r>',
        )
        for n in range(12)
    }
    classify(project, pairs)
    page.goto(page_of(project))
    expect(page.locator(".group h2")).to_have_text(
        ["Damage: 1 bug", "Additions: 1 bug", "Form only: 1 bug"]
    )
    titles = [bug["title"] for bug in project.report()["bugs"]]
    expect(page.locator("tbody a")).to_have_text(titles)
    page.locator("tbody a").first.press("Enter")
    expect(page.locator("h1")).to_have_text(titles[0])
    expect(page.locator("h1")).to_be_focused()
    (trigger,) = project.json("explain", "drop:c/o")["triggers"]
    expect(page.locator(".trigger")).to_contain_text(trigger["text"])
    expect(page.locator(".trigger")).to_contain_text(re.compile("12 of 12.*0 of 12"))
    expect(card(page, "Values").locator("td")).to_have_text(["0", "absent", "12"])
    expect(page.locator(".expected del")).to_have_text("<o>0</o>")
    expect(card(page, "Files").get_by_role("status")).to_have_text("12 files")


def test_the_first_bugs_and_the_plan_carry_triggers_and_the_rest_a_command(project, page):
    lost = {f"{n}.xml": (f"<r{n}><e{n}>1</e{n}></r{n}>", f"<r{n}/>") for n in range(70)}
    added = dict.fromkeys(["a.xml", "b.xml", "c.xml"], ("<q/>", '<q n="1"/>'))
    classify(project, lost | added)
    page.goto(page_of(project))
    names = [bug["name"] for bug in project.report()["bugs"]]
    planned = [name for step in project.json("plan")["steps"] for name in step["fixes"]]
    assert names[-1] == "add:/q@n" == planned[0]
    for name in (names[49], names[-1]):
        visit(page, "bug", name)
        expect(card(page, "Trigger")).to_contain_text(project.json("explain", name)["headline"])
    name = next(name for name in names[50:] if name not in planned)
    visit(page, "bug", name)
    words = shlex.split(card(page, "Trigger").locator(".command").inner_text())
    assert project.json(*words[1:])["cause"] == name


def test_a_joined_bug_lists_its_places_and_a_cause_leads_to_it(project, page):
    classify(project, {"a.xml": ("<r><a/><b/><c/></r>", '<r><a i="1"/><b i="1"/><c i="1"/></r>')})
    page.goto(page_of(project))
    (bug,) = project.report()["bugs"]
    follow(page, bug["title"])
    expect(card(page, "Places").locator("tbody a")).to_have_text(bug["causes"])
    follow(page, "add:r/b@i")
    expect(card(page, "Part of this bug").get_by_role("link")).to_have_text(bug["title"])
    visit(page, "bug", "add:r/c@i")  # as a run in which it was a bug by itself would link to it
    expect(page.locator("h1")).to_have_text("add:r/c@i")
    page.get_by_role("checkbox", name="Count it as fixed").check()
    expect(page.locator("footer")).to_contain_text("With 1 fix")


def test_a_bug_is_found_by_its_trigger_whose_counts_read_alike(project, page):
    lost, kept = "<c><o>0</o></c>" * 100, "<c><o>1</o></c>" * 10
    pair = f"<r>{lost}{kept}</r>", f"<r>{'<c/>' * 100}{kept}</r>"
    classify(project, {f"{n}.xml": pair for n in range(12)} | {"a.xml": LOSES_A})
    page.goto(page_of(project))
    page.get_by_label("Search bugs").fill("its value is")
    expect(page.locator("tbody tr")).to_have_count(1)
    page.locator("tbody a").click()
    expect(page.locator(".finding")).to_contain_text("1,200 of 1,320")


def test_a_part_of_a_split_cause_shows_only_its_own_examples(project, page):
    def pair(content):
        kept = "<d><words>a</words></d>" * 3
        return f"<r>{kept}<d><{content}>1</{content}></d></r>", f"<r>{kept}</r>"

    classify(project, {f"{each}{n}.xml": pair(each) for each in ("bell", "drum") for n in range(5)})
    page.goto(page_of(project))
    visit(page, "cause", "drop:r/d")
    card(page, "Split into these bugs").get_by_role("link", name="drum").click()
    expect(page.locator(".expected")).to_have_text([re.compile("<drum>")])
    expect(card(page, "Files").locator("tbody tr")).to_have_count(5)


def test_an_example_in_an_archive_names_its_member(project, page):
    for side, text in zip(("expected", "actual"), LOSES_A, strict=True):
        (project.folder / DUMP).mkdir(parents=True, exist_ok=True)
        with ZipFile(project.folder / DUMP / f"a.xlsx.{side}.zip", "w") as archive:
            archive.writestr("xl/book.xml", text)
    page.goto(f"{page_of(project)}#/bug?name=drop:r/a")
    expect(page.locator(".example")).to_contain_text(re.compile("xl/book.xml . /r/a"))


def test_a_report_whose_dump_has_gone_says_so_and_shows_commands(project, page):
    classify(project, {"a.xml": LOSES_A})
    shutil.copy(project.folder / REPORT, project.folder / "saved.json")
    shutil.rmtree(project.folder / DUMP)
    page.goto(page_of(project, "--report", "saved.json"))
    expect(page.locator(".notice")).to_contain_text("changed or gone")
    visit(page, "bug", "drop:r/a")
    expect(card(page, "Trigger").locator(".command")).to_have_text(
        "roundtrip-triage explain drop:r/a"
    )
    assert str(project.folder) not in page.content()


def test_a_report_of_format_1_opens(project, page):
    path = ROOT / "tests" / "formats" / "report-1.json"
    page.goto(page_of(project, "--report", path))
    page.locator("tbody a").first.click()
    expect(page.locator(".example").first).to_be_visible()
    follow(page, "Plan")
    expect(page.locator(".step").first).to_be_visible()


def test_a_merge_rule_in_a_report_of_format_1_is_one_step(project, page):
    report = json.loads((ROOT / "tests" / "formats" / "report-1.json").read_text())
    report["rules"]["merge"] = [{"name": "all losses", "causes": ["drop:*"]}]
    project.write("old.json", json.dumps(report))
    steps = project.json("plan", "--report", "old.json")["steps"]
    assert steps[0]["fixes"] == ["all losses"]
    page.goto(page_of(project, "--report", "old.json"))
    follow(page, "Plan")
    expect(page.locator(".step")).to_have_count(len(steps))
    expect(page.locator(".step").first.get_by_role("checkbox")).to_have_count(
        len(steps[0]["causes"])
    )


# Users' text


def test_a_long_crash_message_is_whole_and_its_words_are_found(project, page):
    message = f"ValueError: {'the measure is too long, ' * 30}said the tuplet"
    classify(project, {"a.xml": LOSES_A}, f"LOADFAIL\tcrash.xml\t{message}\n")
    page.goto(page_of(project))
    for view, noun in (("overview", "bugs"), ("causes", "causes"), ("files", "files")):
        visit(page, view)
        page.get_by_label(f"Search {noun}").fill("TUPLET said")
        expect(page.locator("tbody tr")).to_have_count(1)
    follow(page, "crash.xml")
    expect(page.locator(".message")).to_have_text(message)
    expect(page.locator(".masthead")).to_contain_text("F: pipeline error")


def test_markup_stays_text(project, page):
    classify(
        project,
        {f"{MARKUP}.xml": (f"<r a='1'><![CDATA[</script><!--{MARKUP}]]></r>", "<r/>")},
        f"LOADFAIL\tcrash\t<\\/script>{MARKUP}\n",
        f"[[merge]]\nname = \"{MARKUP} it's $HOME\"\ncauses = ['*:/r*']\nreason = '{MARKUP}'",
    )
    page.goto(page_of(project))
    visit(page, "file", f"{MARKUP}.xml")
    expect(page.locator("h1")).to_have_text(f"{MARKUP}.xml")
    expect(page.locator(".expected").last).to_contain_text("onerror=alert(1)")
    page.locator("a.sentence").first.click()
    expect(page.locator(".rule")).to_contain_text(f"$HOME: {MARKUP}")
    command = page.locator(".command").first.inner_text()
    assert command.endswith(shlex.quote(f"{MARKUP} it's $HOME"))
    visit(page, "file", "crash")
    expect(page.locator(".message")).to_have_text(f"<\\/script>{MARKUP}")
    expect(page.locator("img")).to_have_count(0)


# The comparison


def test_a_regression_comes_first_and_a_worse_file_shows_what_got_worse(project, page):
    page.goto(a_regression(project))
    expect(page.locator("h1.bad")).to_have_text("48 files regressed, 1 file got worse")
    expect(page.locator(".masthead")).to_contain_text("main.json")
    expect(page.locator(".alarm").get_by_role("link", name="drop:r/y@v")).to_be_in_viewport()
    expect(page.get_by_role("link", name="regressed/0.xml").last).to_be_in_viewport()

    better = card(page, "Better files: 216")
    better.get_by_role("button", name="Show all 216").click()
    expect(better.locator("tbody tr")).to_have_count(216)
    better.get_by_label("Search files").fill("/215")
    expect(better.locator("tbody tr")).to_have_count(1)

    follow(page, "worse.xml")
    expect(page.locator("main h2")).to_have_text(["Worse than in main.json", "Its other causes"])
    expect(page.locator(".alarm .group")).to_contain_text("roundtrip-dump, classified")
    expect(page.locator(".alarm .tag")).to_have_text(["New", "More: 1 → 2"])
    follow(page, "Bugs")
    expect(page.locator(".notice.bad")).to_contain_text("48 files regressed")


def test_a_file_that_is_no_longer_judged_is_bad_news(project, page):
    classify(project, {"a.xml": LOSES_A, "b.xml": LOSES_A})
    shutil.copy(project.folder / REPORT, project.folder / "main.json")
    classify(project, {}, "PASS\ta.xml\t\nSKIP\tb.xml\t\n")
    page.goto(page_of(project, "--against", "main.json"))
    expect(page.locator("h1.bad")).to_have_text("1 file was not judged")
    expect(card(page, "not judged").get_by_role("link")).to_have_text("b.xml")


def test_runs_compared_by_pass_and_fail_alone_do_not_claim_that_none_got_worse(project, page):
    classify(project, {"a.xml": LOSES_A})
    shutil.copy(project.folder / REPORT, project.folder / "main.json")
    worse = '<r n="1"><a>1</a></r>', "<r/>"
    classify(project, {"a.xml": worse}, rules="[[key]]\nelement = 'a'\nby = '@k'")
    page.goto(page_of(project, "--against", "main.json"))
    expect(page.locator(".notice")).to_contain_text("pass and fail alone")
    expect(page.locator("h1")).to_have_text("No file regressed, and none is fixed")
    expect(page.locator("main")).not_to_contain_text("worse")


# Lists, and the state in the address


def test_back_and_reload_return_to_the_same_place(project, page):
    page.goto(many_files(project))
    visit(page, "bug", "drop:r/a")
    files = card(page, "Files")
    files.get_by_label("Search files").fill("y/")
    files.get_by_role("button", name="Show all 120").click()
    row = files.get_by_role("link", name="y/119.xml")
    row.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    assert place > 1000
    row.click()
    expect(page.locator("h1")).to_have_text("y/119.xml")
    assert page.evaluate("scrollY") == 0
    for move in (page.go_back, page.reload):
        move()
        expect(files.locator("tbody tr")).to_have_count(120)
        expect(row).to_be_focused()
        assert page.evaluate("scrollY") == place


def test_ticks_outlive_a_reload_a_shared_link_and_back(project, page):
    page.goto(many_files(project))
    page.get_by_label("Fix drop:r/a").check()
    shared = page.get_by_role("link", name="Show them").evaluate("link => link.href")
    follow(page, "Show them")
    page.reload()
    expect(page.locator(".count")).to_have_text("95 files")
    page.goto("about:blank")
    page.goto(shared)
    expect(page.locator(".count")).to_have_text("95 files")
    follow(page, "Causes")
    expect(page.get_by_label("Fix drop:r/a")).to_be_checked()
    page.get_by_label("Fix drop:s/b").check()
    page.go_back()
    expect(page.locator(".count")).to_have_text("100 files")


@pytest.mark.parametrize("view", ["overview", "causes"])
def test_ticking_gives_the_number_that_whatif_gives(sample, page, view):
    page.goto(page_of(sample))
    visit(page, view)
    boxes = page.get_by_role("checkbox")
    expect(boxes.nth(8)).to_be_visible()
    names = []
    for box in boxes.all():
        box.press("Space")
        names.append(box.get_attribute("aria-label").removeprefix("Fix "))
        green = len(sample.json("whatif", *names)["files"])
        expect(page.locator("#green")).to_have_text(re.compile(f"^{green} file"))
    assert green > 5


@pytest.mark.parametrize("view", ["overview", "causes"])
def test_counts_and_order_follow_the_filter(project, page, view):
    page.goto(many_files(project))
    visit(page, view)
    expect(page.locator("tbody td:last-child")).to_have_text(["150", "50", "5"])
    page.get_by_label("folder").select_option("x/")
    expect(page.locator("tbody td:last-child")).to_have_text(["30", "5"])
    page.get_by_label("folder").select_option("")
    page.get_by_label("domain").select_option("wrong-value")
    expect(page.locator("tbody td:last-child")).to_have_text(["50"])


def test_a_sort_is_kept_and_keeps_the_focus(project, page):
    page.goto(many_files(project))
    follow(page, "Causes")
    for _ in range(2):
        page.get_by_role("button", name="Files").press("Enter")
    expect(page.get_by_role("button", name="Files")).to_be_focused()
    page.reload()
    expect(page.locator("tbody td:last-child")).to_have_text(["5", "50", "150"])


def test_search_takes_patterns_and_only_whole_group_ids(project, page):
    page.goto(many_files(project))
    follow(page, "Causes")
    group = project.report()["causes"][0]["group"]
    for typed, found in (
        ("drop:s/*", ["drop:s/b"]),
        ("*:r/*", ["drop:r/a", "value:r/t"]),
        (group, ["drop:r/a"]),
        (group[-3:], []),
    ):
        page.get_by_label("Search causes").fill(typed)
        expect(page.locator("tbody a")).to_have_text(found)
    page.get_by_role("button", name="Clear the search").click()
    expect(page.locator("tbody tr")).to_have_count(3)
    follow(page, "Files")
    page.get_by_label("Search files").fill(project.report()["causes"][-1]["group"])
    expect(page.locator("tbody tr")).to_have_count(5)


def test_a_stale_link_says_what_this_report_lacks(project, page):
    classify(project, {"x/a.xml": LOSES_A})
    page.goto(f"{page_of(project)}#/files?folder=gone/&fix=drop:r/gone")
    expect(page.locator(".notice")).to_contain_text(["drop:r/gone", "no folder gone/"])
    expect(page.locator("tbody tr")).to_have_count(1)
    visit(page, "bug", "drop:r/gone")
    expect(page.locator("h1")).to_have_text("This report has no such bug")


# Words


@pytest.mark.parametrize(
    ("pairs", "verdicts", "accepted", "headline"),
    [
        ({}, "SKIP\ta\t\nSKIP\tb\t\n", "x", "No file was judged: the harness skipped 2 files"),
        (
            {"a": LOSES_A},
            "",
            "drop:r/a",
            "Of 1 file judged, none fails, but the rules accept differences in 1",
        ),
        ({}, "PASS\ta\t\n", "x", "Nothing is left to fix"),
        ({"a": LOSES_A}, "", "x", "1 of 1 file came back different"),
    ],
)
def test_the_headline_is_true(project, page, pairs, verdicts, accepted, headline):
    classify(project, pairs, verdicts, f"[[accept]]\ncauses = ['{accepted}']")
    page.goto(page_of(project))
    expect(page.locator("h1")).to_have_text(headline)
    for tab in page.locator("nav a").all():
        tab.click()
        assert not re.search(r"\b1 (failing )?(files|bugs|causes|fixes)", page.inner_text("main"))


def test_a_file_with_no_row_is_still_a_file(project, page):
    classify(project, {"a.xml": LOSES_A}, "PASS\tgood.xml\t\nSKIP\tleft.xml\t\n")
    page.goto(page_of(project))
    for file, said in (("good.xml", "came back the same"), ("left.xml", "was skipped")):
        follow(page, "Files")
        follow(page, file)
        expect(page.locator(".masthead")).to_contain_text(said)


def test_a_category_always_comes_with_its_meaning(sample, page):
    page.goto(page_of(sample))
    follow(page, "E: missing attribute/element")
    expect(page.get_by_label("category")).to_have_value("E")
    assert not re.search(r"(?m)(^|\t)[A-F](\t|$)", page.inner_text("main"))
    page.locator("tbody a").first.click()
    expect(page.locator(".masthead")).to_contain_text("E: missing attribute/element")


def test_the_steps_of_the_plan_are_numbered_and_build_on_each_other(project, page):
    page.goto(many_files(project))
    follow(page, "Plan")
    expect(page.locator(".ordinal")).to_have_text(["Step 1", "Step 2", "Step 3"])
    second = page.locator(".step").nth(1)
    expect(second).to_contain_text("In 50 files; alone it turns none green")
    expect(second).to_contain_text("With step 1 done: +50 files")
    second.get_by_role("link", name="145 files green so far").click()
    expect(page.locator(".count")).to_have_text("145 files")


def test_a_count_is_a_bound_just_where_whatif_says_so(project, page):
    comment = "<r><!--c--></r>", "<r/>"
    pairs = {f"c{n}.xml": comment for n in range(3)} | {f"a{n}.xml": LOSES_A for n in range(2)}
    classify(project, pairs | {"n.xml": ("<r/>", '<r n="1"/>')})
    page.goto(f"{page_of(project)}#/plan")
    names = []
    for step, shown in zip(project.json("plan")["steps"], page.locator(".step").all(), strict=True):
        names += step["fixes"]
        told = project.json("whatif", *names)
        count = f"{'up to ' * told['upper_bound']}{len(told['files'])} files"
        expect(shown.locator(".gain a")).to_have_text(f"{count} green so far")
        shown.get_by_role("checkbox").check()
        expect(page.locator("footer")).to_contain_text(f", {count} would")
    assert count == "up to 6 files"


def test_with_no_short_plan_the_commonest_bugs_are_offered(project, page):
    lost = "".join(f"<p{n}><e{n}>1</e{n}></p{n}>" for n in range(40))
    kept = "".join(f"<p{n}/>" for n in range(40))
    classify(project, {"a.xml": (f"<r>{lost}</r>", f"<r>{kept}</r>")})
    page.goto(f"{page_of(project)}#/plan")
    expect(page.locator(".masthead")).to_contain_text("The easiest file needs 40 fixes.")
    expect(card(page, "most files").get_by_role("status")).to_have_text("40 bugs")


def test_rules_are_shown_with_their_names_and_reasons(sample, page):
    page.goto(page_of(sample))
    follow(page, "Rules")
    expect(card(page, "Merged")).to_contain_text("all marks")
    expect(card(page, "Accepted")).to_contain_text("The library signs drafts on purpose.")
    for view, name, said in (
        ("bug", "all marks", "Merged By the rule all marks"),
        ("cause", "drop:song/cover", "Won't fix Pictures are out of scope."),
        ("file", "basics/cover.xml", "Won't fix Pictures are out of scope."),
        ("file", "basics/draft.xml", "Accepted The library signs drafts on purpose."),
    ):
        visit(page, view, name)
        expect(page.locator(".rule")).to_contain_text(said)


# Small screens

BROKEN_WORDS = """() => {
  const broken = [], texts = document.createTreeWalker(document.querySelector("main"), 4);
  while (texts.nextNode()) {
    for (const word of texts.currentNode.data.matchAll(/[a-z]+/gi)) {
      const range = new Range();
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      const isShown = !texts.currentNode.parentElement.closest(".spoken");
      const lines = new Set([...range.getClientRects()].map((box) => box.top));
      if (isShown && lines.size > 1) broken.push(word[0]);
    }
  }
  return broken;
}"""


@pytest.mark.parametrize("width", [320, 390])
def test_every_view_fits_a_phone_and_breaks_no_word(project, page, width):
    file = "collection/instruments/Parenthesized_Accidentals_WithCautionaryAndEditorial.xml"
    cause = "drop:articulations/detachedlegato@placement"
    pair = '<articulations><detachedlegato placement="above"/></articulations>'
    classify(project, {}, f"PASS\t{file}\t\n")
    shutil.copy(project.folder / REPORT, project.folder / "main.json")
    rules = f"[[wontfix]]\ncauses = ['{cause}']\nfiles = ['other/*']"
    classify(project, {file: (pair, pair.replace(' placement="above"', ""))}, rules=rules)
    page.set_viewport_size({"width": width, "height": 640})
    page.goto(page_of(project, "--against", "main.json"))
    tabs = [(view, None) for view in ("changes", "overview", "plan", "causes", "files", "rules")]
    for view, name in [*tabs, ("bug", cause), ("file", file)]:
        visit(page, view, name)
        expect(page.locator("nav [aria-current]")).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate(BROKEN_WORDS) == []


def test_a_name_in_a_title_does_not_break_at_its_hyphen(project, page):
    classify(project, {"a.xml": ("<print><page-margins>1</page-margins></print>", "<print/>")})
    page.goto(page_of(project))
    lines = """element => {
      const range = new Range();
      range.selectNodeContents(element);
      return new Set([...range.getClientRects()].map((box) => box.top)).size;
    }"""
    page.set_viewport_size({"width": 320, "height": 640})
    assert page.locator("tbody a").get_by_text("<page-margins>").evaluate(lines) == 1


def test_the_footer_covers_no_focused_row(sample, page):
    page.set_viewport_size({"width": 320, "height": 480})
    page.goto(f"{page_of(sample)}#/causes")
    page.get_by_role("checkbox").first.press("Space")
    for _ in range(2 * page.locator("tbody tr").count() - 1):
        page.keyboard.press("Tab")
        focused = page.locator("tbody :focus").bounding_box()
        assert focused["y"] + focused["height"] <= page.locator("footer").bounding_box()["y"]
