"""Opens the dashboard."""

import os
import runpy
import socket
import sys
import threading
import time
import webbrowser
from pathlib import Path

from ktopics_core.errors import InputError

FIRST_PORT = 8501
LOOPBACK = "127.0.0.1"


def _answers(address: str, port: int) -> bool:
    with socket.socket() as probe:
        probe.settimeout(1)
        return probe.connect_ex((address, port)) == 0


def _open_when_ready(address: str, port: int) -> None:
    while not _answers(address, port):
        time.sleep(0.1)
    webbrowser.open(f"http://{address}:{port}")


def launch(host: str, port: int | None, browser: bool, cluster: str | None, workers: int | None) -> None:
    local = LOOPBACK if host == "0.0.0.0" else host
    if port is not None and not 0 < port < 65536:
        raise InputError(f"The port must be from 1 to 65535, not {port}.")
    port = port or next(port for port in range(FIRST_PORT, 65536) if not _answers(local, port))
    if _answers(local, port):
        raise InputError(f"Port {port} is in use. Choose another with --port.")
    os.environ.update(
        {f"KTOPICS_{name}": str(value) for name, value in (("CLUSTER", cluster), ("WORKERS", workers)) if value}
    )
    package = Path(__file__).parent
    app = next(path for path in (package / "dashboard/app.py", package.parent / "app.py") if path.exists())
    options = ["--server.port", str(port), "--server.address", host]
    if host != LOOPBACK:  # naming the address to show keeps Streamlit from looking up the outside one
        options += [
            "--server.allowedHosts",
            "*",
            "--browser.serverAddress",
            socket.gethostname() if host != local else host,
        ]
    if browser:
        threading.Thread(target=_open_when_ready, args=(local, port), daemon=True).start()
    sys.argv = ["streamlit", "run", str(app), *options]
    runpy.run_module("streamlit", run_name="__main__")
