"""The web application: the JSON API under /api, and the pages that use it."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from pliego._search.understanding.warming import warm_up
from pliego._web import problems
from pliego._web.activity import Activity
from pliego._web.guard import Guard, Phone
from pliego._web.limits import MAX_BODY_BYTES
from pliego._web.routes import albums, book, imports, models, photos, search, system

STATIC = Path(__file__).parent / "static"


def create_app(
    home: Path | None = None, *, phone: Phone | None = None, analyse: bool = True
) -> FastAPI:
    """Without `analyse`, nothing runs in the background."""
    activity = Activity(home)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        if analyse:
            activity.studio.analyst.start()
            threading.Thread(target=warm_up, args=(activity.studio.library,), daemon=True).start()
        yield
        activity.closed = True
        activity.studio.analyst.stop()

    app = FastAPI(
        title="Pliego",
        version=version("pliego"),
        lifespan=lifespan,
        openapi_url="/api/openapi.json",
        # FastAPI's documentation pages load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.activity = activity
    app.state.closing = lambda: False  # the server replaces it, so that endless streams end with it
    # Inside the guard, whose refusal names the limit; as an app setting it would replace that.
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)
    app.add_middleware(Guard, phone=phone)
    problems.install(app)
    for module in (system, photos, albums, imports, search, book, models):
        app.include_router(module.router, prefix="/api", responses=problems.RESPONSES)
    app.mount("/static", StaticFiles(directory=STATIC))
    for path in ("/", "/settings", "/albums/{album_id:int}"):
        app.add_api_route(path, page, include_in_schema=False)
    return app


def page() -> FileResponse:
    return FileResponse(STATIC / "index.html")
