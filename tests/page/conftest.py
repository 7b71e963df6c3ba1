"""Real headless Chromium."""

import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("Chromium is not installed; .ci/run shows how")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture
def page(browser):
    """A tab, in which nothing may go wrong and nothing but the page may be asked for."""
    page = browser.new_page(viewport={"width": 1200, "height": 720})
    problems, requests = [], []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda each: problems.append(each))
    page.on("request", lambda request: requests.append(request.url))
    yield page
    page.close()
    assert not problems
    assert all(url.partition("#")[0].endswith("/report.html") for url in requests)
