"""The dashboard as a visitor meets it: live charts, jobs that outlast the page, and work that is kept."""

import http.client
import re
import signal

import pytest
from dashboard import Server, chart, click, go, points, run_job, settle, upload_counts, wait_for_job
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from ktopics_core import Analysis
from ktopics_core.corpus.planted import Planting, plant

VALUES = "chart => chart.data.map(trace => trace.y)"


def answer(page):
    return page.locator(".kt-answer").first


def sizes_while_running(page, name):
    """The numbers of points that a chart went through before its job ended."""
    expect(page.get_by_test_id("stProgress")).to_be_visible()
    sizes = []
    while page.get_by_test_id("stProgress").count():
        sizes.append(points(page, name) if chart(page, name).count() else 0)
        page.wait_for_timeout(100)
    settle(page)
    return set(sizes) - {0}


def start_long_comparison(page):
    go(page, "Compare metrics")
    page.get_by_text("2 to 200").click()
    page.get_by_label("Seeds", exact=True).fill("20")
    page.keyboard.press("Enter")
    settle(page)
    click(page, "Compare")
    expect(chart(page, "Arun2010").locator(".point").nth(3)).to_be_visible()


def test_from_upload_to_converged_ants_with_live_charts(page):
    upload_counts(page, "planted", plant(Planting(k=6, documents=8000, length=120, words=2000, beta=0.05)))
    go(page, "Choose K")
    click(page, "Find K")
    assert len(sizes_while_running(page, "ladder")) >= 3
    expect(answer(page)).to_contain_text("Use K = 6.")
    assert points(page, "pl") > 100
    click(page, "Use this K")
    expect(page.get_by_test_id("stSidebar")).to_contain_text("K = 6")

    go(page, "Compare metrics")
    page.get_by_text("2 to 25").click()
    settle(page)
    click(page, "Compare")
    assert len(sizes_while_running(page, "Griffiths2004")) >= 3
    chart(page, "CaoJuan2009").locator(".point").nth(1).click(force=True)
    expect(page.locator(".kt-card")).to_have_count(3)
    settle(page)
    page.get_by_role("combobox", name="Beside K").scroll_into_view_if_needed()  # scrolling closes an open list
    settle(page)
    page.get_by_role("combobox", name="Beside K").click()
    page.get_by_role("option", name="5", exact=True).click()
    expect(page.locator(".kt-pairs")).to_contain_text("alike")
    expect(page.locator(".kt-pairs .kt-card")).to_have_count(8)

    go(page, "Tune priors")
    click(page, "Release the ants")
    assert len(sizes_while_running(page, "perplexity")) >= 3
    expect(answer(page)).to_contain_text("95% interval")
    average = chart(page, "perplexity").evaluate("c => c.data.find(t => t.name == 'Average ant').y")
    best = chart(page, "perplexity").evaluate("c => c.data.find(t => t.name == 'Best so far').y.at(-1)")
    assert len(average) == 12
    assert average[-1] - best < 0.2 * (average[0] - best)


def test_a_job_keeps_its_zoom_and_outlasts_widgets_pages_and_reloads(page):
    start_long_comparison(page)
    arun = chart(page, "Arun2010")
    box, before = arun.locator(".nsewdrag").bounding_box(), arun.evaluate(VALUES)
    page.mouse.move(box["x"] + 10, box["y"] + 10)
    page.mouse.down()
    page.mouse.move(box["x"] + 90, box["y"] + 90, steps=4)
    page.mouse.up()
    page.wait_for_timeout(1500)
    assert arun.evaluate("c => c._fullLayout.xaxis.range[1]") < 150
    page.get_by_text("2 to 25").click()
    expect(page.get_by_text("Stale: the settings have changed")).to_be_visible()
    go(page, "Corpus")
    expect(page.get_by_test_id("stSidebar").get_by_test_id("stProgress")).to_be_visible()
    page.reload()
    go(page, "Compare metrics")
    click(page, "Stop")
    expect(page.get_by_text("Stopped early. What had finished is kept.")).to_be_visible()
    expect(arun.locator(".point").first).to_be_visible()
    assert arun.evaluate(VALUES) != before  # later seeds move the points, and add none


def test_work_survives_a_killed_server_and_stays_private(visitor, tmp_path):
    server = Server(tmp_path)
    try:
        page = visitor(server.url)
        upload_counts(page, "mine", plant(Planting(k=5, documents=200)))
        go(page, "Choose K")
        page.get_by_label("Largest K", exact=True).fill("3")
        run_job(page, "Find K")
        click(page, "Raise the cap to 6")
        expect(answer(page)).to_contain_text("Use K = 5.")
        wait_for_job(page)
        page.wait_for_timeout(1500)
        verdict = answer(page).inner_text()
        server.kill()
        server.start()
        page.reload()
        expect(answer(page)).to_have_text(verdict)

        stranger = visitor(page.url)
        click(stranger, "Saved work")
        expect(stranger.get_by_text("Download this analysis")).to_be_visible()
        expect(stranger.locator("body")).not_to_contain_text(re.compile("mine|Use K"))

        click(page, "Saved work")
        with page.expect_download() as download:
            click(page, "Download this analysis")
        saved = {"name": "a.ktopics", "mimeType": "application/zip", "buffer": download.value.path().read_bytes()}
        stranger.locator("input[type=file]").set_input_files(saved | {"buffer": saved["buffer"][:900]})
        expect(stranger.get_by_text("This file is damaged")).to_be_visible()
        stranger.locator("input[type=file]").set_input_files(saved)
        expect(answer(stranger)).to_have_text(verdict)

        click(page, "Delete")
        click(page, "Delete for good")
        expect(answer(page)).to_contain_text("Press Find K")
        page.wait_for_timeout(1000)
        assert len(list(tmp_path.glob("*/*.ktopics"))) == 1  # the stranger's copy
    finally:
        server.kill()


def test_ctrl_c_ends_a_busy_server_and_saves_its_work(visitor, tmp_path):
    server = Server(tmp_path)
    try:
        start_long_comparison(visitor(server.url))
        server.process.send_signal(signal.SIGINT)
        server.process.wait(30)
    finally:
        server.kill()
    (saved,) = tmp_path.glob("*/*.ktopics")
    comparison = Analysis.open(saved).runs["compare"]
    assert (comparison.state, len(comparison.table()) >= 3) == ("stopped", True)


def test_a_stopped_run_can_give_way_to_the_last_finished_one(page):
    go(page, "Compare metrics")
    page.get_by_text("2 to 25").click()
    run_job(page, "Compare")
    verdict = answer(page).inner_text()
    start_long_comparison(page)
    click(page, "Stop")
    expect(page.get_by_text("Stopped early")).to_be_visible()
    settle(page)
    click(page, "Go back to the last finished run")
    expect(page.get_by_text(re.compile("Stopped early|Go back to"))).to_have_count(0)
    expect(answer(page)).to_have_text(verdict)


def test_a_pinned_run_is_drawn_behind_the_next(page):
    go(page, "Compare metrics")
    page.get_by_text("2 to 25").click()
    settle(page)
    for seed in ("1", None):
        run_job(page, "Compare")
        if seed:
            click(page, "Pin this run")
            page.get_by_text("Advanced settings").click()
            page.get_by_label("Seed", exact=True).fill(seed)
            page.keyboard.press("Enter")
            settle(page)
    expect(chart(page, "Arun2010").locator(".js-line")).to_have_count(3)
    assert "seed 0" in chart(page, "Arun2010").evaluate("c => c.data[1].name")
    page.get_by_role("tab", name="Picks and time by range").click()
    expect(chart(page, "times")).to_contain_text("2 to 25")


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("k=7&documents=400", "7 topics were planted: cooking, football, astronomy.*found by: The ladder"),
        ("shuffle=true", "The ladder says: no clear structure"),
        ("demo=Move α and β&alpha=3.0", "A larger α"),
        ("demo=Step through PL&n=6", "PL is ln 1 = 0"),
        ("demo=Step the ants&iteration=12", "In iteration 12"),
    ],
)
def test_a_demonstration_opens_from_its_address(visitor, server, query, said):
    page = visitor(f"{server.url}/learn?{query}")
    expect(answer(page)).to_contain_text(re.compile(said))
    expect(page.locator(".kt-chart .main-svg").first).to_be_visible()


def test_a_socket_from_another_origin_is_refused(server):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    headers = upgrade | {"Sec-WebSocket-Key": "A" * 22 + "==", "Origin": "http://127.0.0.1:1"}
    connection.request("GET", "/_stcore/stream", headers=headers)
    assert connection.getresponse().status == 403


def test_a_click_after_a_long_pause_is_kept(visitor, tmp_path):
    server = Server(tmp_path, KTOPICS_IDLE_SECONDS="1")
    try:
        page = visitor(server.url)
        upload_counts(page, "mine", plant(Planting(k=5, documents=200)))
        go(page, "Tune priors")
        click(page, "Release the ants")
        expect(page.get_by_role("button", name="Use these priors")).to_be_enabled()
        wait_for_job(page)
        page.wait_for_timeout(4000)
        click(page, "Use these priors")
        expect(page.get_by_test_id("stSidebar")).to_contain_text("K = 10", timeout=15_000)
    finally:
        server.kill()


def test_a_full_run_retires_the_live_timer_and_keeps_the_stop_button(page):
    """A late tick of a timer that still exists can freeze the page; a click on a button that does not is lost."""
    messages = []
    page.on("websocket", lambda ws: ws.on("framereceived", lambda frame: messages.append(ForwardMsg.FromString(frame))))
    page.reload()
    start_long_comparison(page)
    page.get_by_text("2 to 25").click()
    expect(page.get_by_text("Stale: the settings have changed")).to_be_visible()
    click(page, "Stop")
    expect(page.get_by_text("Stopped early")).to_be_visible()
    timers = [message.auto_rerun.fragment_id for message in messages if message.HasField("auto_rerun")]
    stops = {message.delta.fragment_id for message in messages if message.delta.new_element.button.label == "Stop"}
    assert len(set(timers)) == len(timers) >= 2
    assert len(stops - set(timers)) == len(stops) == 1
