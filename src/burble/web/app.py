"""Put the routes, the page and the guard together."""

import mimetypes
from collections.abc import Collection, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from burble.model import Model
from burble.text.documents import Document
from burble.web import form_routes, model_routes, query_routes, samples, text_routes
from burble.web.descriptions import described
from burble.web.guard import Guard
from burble.web.invocation import invocation
from burble.web.limits import Limits
from burble.web.problems import answer_problems
from burble.web.store import DEFAULT, ModelStore, StoredModel
from burble.web.uploads import Uploads

_STATIC = Path(__file__).parent / "static"


def create_app(
    model: Model | None = None,
    *,
    sources: Sequence[str] = (),
    reading: dict[str, Any] | None = None,
    limits: Limits | None = None,
    hosts: Collection[str] = (),
    public: bool = False,
    allow_download: bool = False,
) -> FastAPI:
    """The application for a model, or for the sample text.

    `sources` and `reading` are how the model was made, for the command lines that the page shows.
    It answers to loopback and the names in `hosts`, and if it is `public` to any address too.
    Only this machine can download the model, unless `allow_download` is set.
    """
    limits = limits or Limits()
    # FastAPI's pages of documentation load their scripts from another host.
    app = FastAPI(title="burble", version=version("burble"), docs_url=None, redoc_url=None, redirect_slashes=False)
    app.state.is_sample = model is None
    app.state.allow_download = allow_download or model is None
    app.state.invocation = invocation()
    if model is None:
        model = Model.from_text(Document(samples.TEXT.read_text(encoding="utf-8"), samples.TEXT.name))
        sources = [f"examples/{samples.TEXT.name}"]
    app.state.store = ModelStore(StoredModel(model, described(model, DEFAULT, sources, reading or {})), limits)
    app.state.uploads = Uploads(app.state.store)
    for module in (text_routes, query_routes, form_routes, model_routes):
        app.include_router(module.routes)
    answer_problems(app)
    _add_page(app)
    app.add_middleware(Guard, limits=limits, hosts=hosts, public=public)
    return app


def _add_page(app: FastAPI) -> None:
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which no browser runs as a module
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    @app.get("/samples/names", include_in_schema=False)
    async def sample_names() -> FileResponse:
        return FileResponse(samples.NAMES)
