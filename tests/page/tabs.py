"""Finding one's way in a tab of Chromium."""

from urllib.parse import quote


def visit(page, view, name=None):
    page.goto(f"{page.url.partition('#')[0]}#/{view}{f'?name={quote(name)}' if name else ''}")


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def card(page, title):
    return page.locator(".card", has=page.get_by_role("heading", name=title))
