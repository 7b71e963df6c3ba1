"""What browsers do differently, in real headless Firefox: the history, and the first screen."""

import shutil
import socket

import pytest

from tests.page.dumps import a_regression, many_files
from tests.projects import wait_until

marionette = pytest.importorskip("marionette_driver.marionette")

NO_NETWORK = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if not path:
        pytest.skip("Firefox is not installed; .ci/run shows how")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    folder = tmp_path_factory.mktemp("firefox")
    driver = marionette.Marionette(
        bin=path,
        port=port,
        headless=True,
        prefs=NO_NETWORK,
        workspace=str(folder),
        gecko_log=str(folder / "log"),
    )
    try:
        driver.start_session()
        driver.timeout.implicit = 30
        driver.set_window_rect(width=1200, height=800)
        yield driver
    finally:
        driver.cleanup()


def find(firefox, selector):
    return firefox.find_element("css selector", selector)


def value(firefox, expression):
    return firefox.execute_script(f"return {expression}")


def heading_is(firefox, text):
    wait_until(lambda: value(firefox, "document.querySelector('h1').textContent") == text)


def test_back_and_reload_return_to_the_same_place_with_the_same_ticks(project, firefox):
    firefox.navigate(many_files(project))
    find(firefox, "[aria-label='Fix drop:r/a']").click()
    firefox.find_element("link text", "Files").click()
    find(firefox, ".more").click()
    row = find(firefox, "tbody tr:nth-child(120) a")
    firefox.execute_script("arguments[0].scrollIntoView({block: 'center'})", [row])
    place = value(firefox, "scrollY")
    assert place > 1000
    row.click()
    heading_is(firefox, "y/119.xml")
    assert value(firefox, "scrollY") == 0
    for move in (firefox.go_back, firefox.refresh):
        move()
        heading_is(firefox, "Files")
        assert value(firefox, "document.querySelectorAll('tbody tr').length") == 150
        assert value(firefox, "scrollY") == pytest.approx(place, abs=1)
        assert value(firefox, "document.activeElement.textContent") == "y/119.xml"
        assert find(firefox, "#green").text == "95 files"


def test_a_regression_fills_the_first_screen(project, firefox):
    firefox.navigate(a_regression(project))
    heading_is(firefox, "48 files regressed, 1 file got worse")
    assert find(firefox, ".alarm del").text == 'v="1"'
    assert "drop:r/y@v" in find(firefox, ".alarm").text
    first_file = find(firefox, "[data-list=regressed] tbody a")
    assert first_file.text == "regressed/0.xml"
    assert first_file.rect["y"] + first_file.rect["height"] < value(firefox, "innerHeight")
