"""The package works outside the checkout. These tests download dependencies, so they run in CI or on request."""

import os
import subprocess
import sys

import psutil
import pytest
from dashboard import ROOT, Server, chart, go, run_job
from playwright.sync_api import expect

pytestmark = pytest.mark.skipif(not os.environ.get("CI"), reason="installs every dependency afresh; set CI=true")


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    return folder / "bin"


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_the_installed_command_opens_the_themed_dashboard(way, environment, visitor, tmp_path):
    source = f"git+{ROOT.as_uri()}"
    if way == "wheel":
        subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path, ROOT], check=True)
        (source,) = tmp_path.glob("*.whl")
    subprocess.run([environment / "pip", "uninstall", "--quiet", "--yes", "ktopics"], check=True)
    subprocess.run([environment / "pip", "install", "--quiet", source], check=True)
    subprocess.run([environment / "ktopics", "fit", "lee", "--k", "3", "--out", "out"], check=True, cwd=tmp_path)
    assert "<h2>Topics</h2>" in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    server = Server(tmp_path, [environment / "ktopics", "--no-browser", "--port"], cwd=tmp_path)
    try:
        page = visitor(server.url)
        expect(page.get_by_test_id("stSidebar")).to_have_css("background-color", "rgb(242, 245, 249)")
        go(page, "Choose K")
        run_job(page, "Find K")
        expect(chart(page, "tree").locator(".point").first).to_be_visible()
        assert {socket.laddr.ip for socket in psutil.Process(server.process.pid).net_connections()} == {"127.0.0.1"}
    finally:
        server.kill()
