"""What the web server adds around Streamlit: plotly.js, the visitor's cookie, and work at start and end."""

import asyncio
import gc
import secrets
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from importlib.resources import files
from typing import Any
from urllib.parse import urlparse

from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection, Request
from starlette.responses import FileResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pages.shared.leaving import tidy_up

COOKIE = "ktopics_visitor"
COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow; each visit renews it


async def _plotly_js(_: Request) -> FileResponse:
    path = str(files("plotly") / "package_data" / "plotly.min.js")
    return FileResponse(path, media_type="text/javascript", headers={"Cache-Control": "max-age=86400"})


def _visitors(app: ASGIApp) -> ASGIApp:
    """Give each browser a secret that names its work. A URL would leak it whenever a link is shared."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await app(scope, receive, send)
        request = HTTPConnection(scope)
        origin = request.headers.get("origin")
        if scope["type"] == "websocket" and origin and urlparse(origin).netloc != request.headers.get("host"):
            # Streamlit would look up this machine's outside address before refusing.
            return await send({"type": "websocket.close", "code": 1008})

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start" and "text/html" in request.headers.get("accept", ""):
                secret = request.cookies.get(COOKIE, "")
                secret = secret if secret.isalnum() and len(secret) == 64 else secrets.token_hex(32)
                cookie = f"{COOKIE}={secret}; Max-Age={COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Lax"
                MutableHeaders(scope=message).append("set-cookie", cookie)
            await send(message)

        return await app(scope, receive, send_with_cookie)

    return serve


FIRST_PAGE_DRAWN = threading.Event()


def _warm_up() -> None:
    """Import while the browser starts. Compiling holds the GIL, so it waits until there is a page to look at."""
    import_module("pages.shared.visits").sample()
    FIRST_PAGE_DRAWN.wait(5)
    import_module("ktopics_core.warmup").warm_up()
    gc.freeze()  # later collections then skip the libraries' objects


@asynccontextmanager
async def lifespan(_: Any) -> AsyncIterator[None]:
    threading.Thread(target=_warm_up, name="ktopics-warm-up", daemon=True).start()
    tidying = asyncio.create_task(tidy_up())
    yield
    tidying.cancel()
    import_module("pages.shared.visits").VISITS.close()


ROUTES = [Route("/ktopics/plotly.js", _plotly_js)]
MIDDLEWARE = [Middleware(_visitors)]
