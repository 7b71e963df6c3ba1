"""The page, in real headless Chromium."""

import shutil

import pytest

from tests.projects import REPORT

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

MARKUP = "<img src=x onerror=alert(1)>{{data}}"


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("Chromium is not installed; .ci/run shows how")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path)


@pytest.fixture
def opened(browser):
    page = browser.new_page()
    problems, requests = [], []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda each: problems.append(each))
    page.on("request", lambda request: requests.append(request.url))

    def open_report(project, *words):
        project.run("report", *words)
        page.goto((project.folder / "build" / "api" / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert not problems
    assert all(url.partition("#")[0].endswith("/report.html") for url in requests)


def test_search_open_and_go_back(sample, opened):
    page = opened(sample)
    expect(page.locator("h1")).to_have_text("15 of 17 files came back different")
    page.get_by_role("link", name="Causes", exact=True).click()
    page.get_by_label("Search causes").fill("FONT")
    expect(page.locator("tbody tr")).to_have_count(1)
    page.locator("tbody a").press("Enter")
    expect(page.locator("del").first).to_have_text(", Serif")
    page.get_by_role("link", name="songs/orchard.xml").last.click()
    expect(page.locator(".example")).to_have_count(5)
    page.go_back()
    page.go_back()
    page.reload()
    expect(page.get_by_label("Search causes")).to_have_value("FONT")
    expect(page.locator("tbody tr")).to_have_count(1)


def test_filter_and_sort(sample, opened):
    page = opened(sample)
    page.get_by_role("link", name="supported-drop", exact=True).click()
    page.get_by_label("folder").select_option("songs/")
    page.get_by_role("button", name="Causes").click()
    expect(page.locator("tbody tr")).to_have_count(5)
    expect(page.locator("tbody a").first).to_have_text("songs/orchard.xml")


def test_ticking_gives_the_number_that_whatif_gives(sample, opened):
    page = opened(sample)
    page.get_by_role("link", name="Causes", exact=True).click()
    expect(page.locator("h1")).to_have_text("Causes")
    causes = [total["id"] for total in sample.report()["causes"]]
    for count, cause in enumerate(causes, 1):
        page.get_by_label(f"Fix {cause}", exact=True).press("Space")
        expect(page.locator("#green")).to_have_text(
            f"{len(sample.json('whatif', *causes[:count])['files'])} files"
        )


def test_markup_stays_text(project, opened):
    project.pair(f"{MARKUP}.xml", f"<r><![CDATA[</script><!--{MARKUP}]]></r>", "<r/>")
    project.pair("crash", "<r/>")
    project.write("verdicts", f"FAIL\t{MARKUP}.xml\t\nLOADFAIL\tcrash\t<\\/script>{MARKUP}\n")
    project.run("classify", "--verdicts", "verdicts")
    page = opened(project)
    page.get_by_role("link", name="Files", exact=True).click()
    page.get_by_role("link", name=MARKUP).click()
    expect(page.locator("h1")).to_have_text(f"{MARKUP}.xml")
    expect(page.locator("pre").first).to_contain_text("onerror=alert(1)")
    page.goto(page.url.partition("#")[0] + "#/file?name=crash")
    expect(page.locator("pre")).to_have_text(f"<\\/script>{MARKUP}")
    expect(page.locator("img")).to_have_count(0)


def test_the_comparison_and_every_view_fit_a_phone(sample, opened):
    shutil.copy(sample.folder / REPORT, sample.folder / "old.json")
    sample.write(
        "toy.py", (sample.folder / "toy.py").read_text().replace("    drop_the_lyrics,\n", "")
    )
    sample.run("dump", "data/corpus", "--function", "toy:roundtrip")
    page = opened(sample, "--against", "old.json")
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    for view in (
        "",
        "causes",
        "files",
        "cause?id=drop:part/capo",
        "file?name=songs/orchard.xml",
        "changes",
    ):
        page.goto(f"{page.url.partition('#')[0]}#/{view}")
        page.reload()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.locator("h1")).to_have_text("2 fixed, 3 better, 0 worse, 0 regressed.")
