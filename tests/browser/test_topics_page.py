import csv
import re

import pandas as pd
import pytest
from dashboard import chart, click, go, run_job, settle
from playwright.sync_api import expect

from ktopics_core.analysis import Analysis
from ktopics_core.corpus import read

# If any of these were rendered, the page would ask its own server for "probe" or gain an element with a marker.
MARKUP = "=<i>m</i> ![](probe) $x^2$ <img src=probe onerror=window.ran=1>"
FILE_NAME = "<i>f ![](probe) $x^2$ <img src=probe>"
RENDERED = 'img[src*="probe"], .katex, i:text-matches("^[mf]"), tspan[style*="italic"]'


def tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def enter(page, label, text):
    page.get_by_role("textbox", name=label, exact=True).fill(text)
    page.keyboard.press("Control+Enter" if label.startswith("Paste") else "Enter")
    settle(page)


def download(page, name, folder):
    with page.expect_download() as started:
        click(page, name)
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_fit_browse_rename_and_refit(page):
    go(page, "Topics")
    expect(page.get_by_role("button", name="analysis.ktopics")).to_be_visible()
    page.get_by_role("spinbutton", name="Topics, K").fill("8")
    click(page, "Fit topics")
    expect(page.locator(".kt-topic")).to_have_count(8)
    first_word = page.locator(".kt-topic").nth(2).locator("bdi").first.inner_text()
    page.locator(".kt-topic").nth(2).click()
    expect(page.locator(".kt-document")).to_have_count(6)
    expect(page.locator(".kt-document mark").first).to_have_attribute("title", re.compile("^3 · "))
    enter(page, "Name", "My topic")
    expect(page.locator(".kt-document mark").first).to_have_attribute("title", "3 · My topic")

    circle = chart(page, "map").locator(".point").first.bounding_box()
    page.mouse.click(circle["x"] + circle["width"] / 2, circle["y"] + circle["height"] / 2, delay=100)
    expect(page.locator(".kt-document mark").first).to_have_attribute("title", re.compile("^1 · "))
    settle(page)
    expect(page.get_by_role("textbox", name="Name")).to_have_value("")
    page.get_by_role("combobox", name="Topic").click()
    page.get_by_role("option", name="3 · My topic").click()
    expect(page.locator(".kt-document mark").first).to_have_attribute("title", "3 · My topic")
    settle(page)
    expect(page.get_by_role("textbox", name="Name")).to_have_value("My topic")

    page.get_by_role("combobox", name="Words that say nothing").click()
    page.keyboard.type(first_word)
    page.get_by_role("option", name=first_word, exact=True).click()
    page.keyboard.press("Escape")
    run_job(page, "Remove and refit")
    page.reload()
    expect(page.locator(".kt-topic", has_text="My topic")).to_have_count(1)
    expect(page.locator(".kt-topic").get_by_text(first_word, exact=True)).to_have_count(0)
    expect(page.get_by_text("Stale")).to_have_count(0)


@pytest.fixture
def marked_up():
    texts = [f"{MARKUP} {words} " * 2 for words in ["apple mango plum", "boat sail wave"] * 6]
    table = pd.DataFrame(
        {"text": texts, MARKUP: [MARKUP, "1999"] * 6, f"date {MARKUP}": ["2001-05-01", "2002-05-01"] * 6}
    )
    return table.to_csv(index=False).encode()


def test_users_text_stays_text(page, visitor, marked_up, tmp_path):
    requests = []
    page.on("request", lambda request: requests.append(request.url))

    def shows(place, text=MARKUP, on=page):
        expect(place).to_contain_text(text)
        assert on.locator(RENDERED).count() == 0 and not on.evaluate("window.ran")

    analysis = Analysis(read([(f"{FILE_NAME}.csv", marked_up)]))
    analysis.fit(k=2)
    analysis.save(saved := tmp_path / "marked.ktopics")
    go(page, "Topics")
    click(page, "Saved work")
    page.get_by_role("dialog").locator("input[type=file]").set_input_files(saved)
    page.locator(".kt-topic").first.click()
    enter(page, "Name", MARKUP)
    shows(page.get_by_test_id("stSidebar"), FILE_NAME)
    shows(page.locator(".kt-answer"))
    shows(page.locator(".kt-about").first)
    shows(chart(page, "map"), "=<i>m</i>")
    tab(page, "Overview")
    shows(page.locator(".kt-topic").first)
    shows(chart(page, "shares"), MARKUP[:30])
    tab(page, "Trends")
    for name in ("over-time", "stream", "by-category", "heat-map"):
        shows(chart(page, name), MARKUP[:30])
    tab(page, "Search")
    enter(page, "Search", f"{MARKUP} nowhere zebra <b>")
    shows(page.get_by_role("tabpanel"), MARKUP)
    enter(page, "Search", "1")
    shows(page.locator(".kt-text"))
    page.get_by_test_id("stDataFrame").hover()
    toolbar = page.get_by_test_id("stDataFrame").get_by_test_id("stElementToolbar")
    expect(toolbar.get_by_label("Search")).to_be_attached()
    expect(toolbar.get_by_label("Download as CSV")).to_have_count(0)  # it would leave formulas live

    tab(page, "New documents")
    enter(page, "Paste a document", f"{MARKUP} apple boat")
    shows(chart(page, "new-mixture"), MARKUP[:30])
    upload = {"name": f"{FILE_NAME}.csv", "mimeType": "text/csv", "buffer": marked_up}
    page.get_by_role("tabpanel").locator("input[type=file]").set_input_files(upload)
    header, first = rows(download(page, "Download all rows", tmp_path))[:2]
    assert header[2] == first[2] == f"'{MARKUP}"
    shows(page.get_by_role("tabpanel"), "Rows read from “text”: 12")

    tab(page, "Export")
    assert rows(download(page, "topics.csv", tmp_path))[1][1] == f"'{MARKUP}"
    report = visitor(download(page, "report.html", tmp_path).as_uri())
    expect(report.locator(".kt-chart .main-svg .xtick")).not_to_have_count(0)
    shows(report.locator("h1"), FILE_NAME, report)
    shows(report.locator(".kt-topic").first, MARKUP, report)
    shows(report.locator(".kt-chart").first, MARKUP[:30], report)
    assert report.locator(".kt-chart.js-plotly-plot").count() == 6
    assert not [url for url in requests if url.endswith("probe")]
