import os

import pytest
from dashboard import Server, find_browser, launch, settle
from playwright.sync_api import expect, sync_playwright


@pytest.fixture(scope="session")
def browser():
    if not find_browser():
        if os.environ.get("CI"):
            pytest.fail("Browser tests may not be skipped in CI, and Chromium is missing.")
        pytest.skip("Chromium is not on PATH; set KTOPICS_BROWSER to another Chrome-like browser.")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("home"), KTOPICS_WORKERS="2")  # more would end jobs before they are seen
    yield server
    server.kill()


@pytest.fixture
def visitor(browser):
    """Opens a URL as a new visitor. No page may show an exception or ask anything of another host."""
    pages, outside = [], []

    def only_loopback(route):
        outside.append(route.request.url)
        route.abort()

    def open_page(url):
        context = browser.new_context(viewport={"width": 1400, "height": 1000})
        context.route(lambda address: not address.startswith(("http://127.0.0.1:", "file:")), only_loopback)
        pages.append(page := context.new_page())
        page.goto(url)
        expect(page.locator("h1").first).to_be_visible()
        if url.startswith("http"):
            settle(page)
        return page

    yield open_page
    exceptions = sum(page.get_by_test_id("stException").count() for page in pages)
    for page in pages:
        page.context.close()
    assert (exceptions, outside) == (0, [])


@pytest.fixture
def page(visitor, server):
    return visitor(server.url)
