import re

from dashboard import chart, click, go, points, settle
from playwright.sync_api import expect


def fill(page, label, value):
    page.get_by_role("spinbutton", name=label, exact=True).fill(str(value))
    page.keyboard.press("Enter")
    settle(page)


def open_settings(page):
    go(page, "Tune priors")
    page.get_by_text("Advanced settings").click()


def expect_tested(page, iteration):
    expect(page.get_by_text(f"Iteration {iteration} · Q =")).to_be_visible()
    expect(page.get_by_role("button", name="Continue for")).to_be_enabled()
    expect(page.locator(".kt-answer")).to_contain_text("95% interval")
    settle(page)


def test_tune_widen_continue_replay_inspect_and_use(page):
    open_settings(page)
    fill(page, "Highest β", 0.001)
    expect(page.get_by_role("alert")).to_contain_text("range of β must run from low to high")
    expect(page.get_by_role("button", name="Release the ants")).to_be_disabled()
    for label, value in {"Highest β": 0.02, "Untuned β": 0.002, "Nodes per prior": 5, "Iterations": 3}.items():
        fill(page, label, value)
    click(page, "Release the ants")
    expect_tested(page, 3)
    expect(page.get_by_text("on the edge of the range")).to_be_visible()

    click(page, "Widen the range")
    expect(page.get_by_role("spinbutton", name="Highest β")).to_have_value("0.2")
    expect_tested(page, 3)
    click(page, "Continue for")
    expect_tested(page, 9)
    expect(page.get_by_test_id("stSlider")).to_contain_text(re.compile("^(Iteration shown)?9"))

    click(page, "Replay")
    expect(page.get_by_text(re.compile("Iteration [1-4] · Q ="))).to_be_visible()
    expect(page.get_by_text("Iteration 9 · Q =")).to_be_visible()
    expect(page.get_by_role("button", name="Replay")).to_be_visible()
    settle(page)

    chart(page, "perplexity").scroll_into_view_if_needed()
    chart(page, "perplexity").locator(".scatterlayer .trace").last.locator(".point").nth(34).click(force=True)
    expect(page.get_by_text(re.compile(r"Ranked rule, ant \d+ of iteration 4: α = "))).to_be_visible()
    expect(page.locator(".kt-card")).to_have_count(10)

    alpha, beta = re.search(r"α = ([\d.]*\d), β = ([\d.]*\d)", page.locator(".kt-answer").inner_text()).groups()
    click(page, "Use these priors")
    expect(page.get_by_test_id("stSidebar")).to_contain_text(f"K = 10 · α = {alpha} · β = {beta}")
    page.reload()
    expect_tested(page, 9)
    expect(page.get_by_text("Stale")).to_have_count(0)


def test_a_live_run_survives_a_change_a_page_switch_and_a_reload_and_stops(page):
    open_settings(page)
    fill(page, "Iterations", 100)
    fill(page, "Nodes per prior", 101)
    fill(page, "Topics (K)", 150)
    click(page, "Release the ants")
    expect(page.locator(".kt-answer")).to_contain_text("best ant so far")
    expect(chart(page, "perplexity").locator(".point").first).to_be_attached()
    chart(page, "perplexity").evaluate("chart => chart.marked = true")
    before = points(page, "perplexity")
    expect(page.get_by_text(re.compile(r"Iteration ([3-9]|\d\d) · Q ="))).to_be_visible()
    assert points(page, "perplexity") > before

    fill(page, "Topics (K)", 5)
    expect(page.get_by_text("Stale")).to_be_visible()
    assert chart(page, "perplexity").evaluate("chart => chart.marked")
    go(page, "Corpus")
    go(page, "Tune priors")
    page.reload()
    click(page, "Stop")
    expect(page.get_by_text("Stopped early")).to_be_visible()
    expect(page.get_by_role("button", name="Resume")).to_be_enabled()
    expect(page.get_by_role("button", name="Use these priors")).to_be_disabled()
    click(page, "Test the best so far")
    expect(page.locator(".kt-answer")).to_contain_text("95% interval")
