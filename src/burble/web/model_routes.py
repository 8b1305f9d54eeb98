"""The routes that upload, describe, download and delete models. None lists them."""

import json
from collections.abc import AsyncIterator
from dataclasses import asdict
from pathlib import PurePath
from typing import Annotated, Any

from fastapi import Depends, File, Path, Request, Response
from fastapi.responses import StreamingResponse

from burble.errors import BurbleError
from burble.web import schemas
from burble.web.guard import is_local
from burble.web.problems import Json, problem_of
from burble.web.routing import Store, check_download, giving, in_thread, may_download, needs_form, router
from burble.web.store import DEFAULT, saved

_LINES = "application/x-ndjson"
_BYTES = "application/octet-stream"

Id = Annotated[str, Path(description="An id from an upload, or `default`.", examples=[DEFAULT])]

routes = router()


@routes.get("/about", response_model=schemas.About)
async def about(request: Request, store: Store) -> Json:
    """The server's version and limits, and what this visitor can know of its own model."""
    about: schemas.About = {
        "version": request.app.version,
        "is_sample": request.app.state.is_sample,
        "fingerprint": store.fingerprint,
        "may_download": may_download(request),
        "command": request.app.state.invocation if is_local(request) else ["burble"],
        "limits": asdict(store.limits),
    }
    return Json(about)


@routes.post(
    "/models", response_model=schemas.Description, responses=giving(_LINES), dependencies=[Depends(needs_form)]
)
async def upload(body: Annotated[schemas.Upload, File()], request: Request) -> Response:
    """Learn files.

    With `Accept: application/x-ndjson` the answer is JSON Lines: any number of `{"stage", "done", "total"}`,
    and then the model or the problem.
    """
    events = request.app.state.uploads.learn(body.files, body.options())
    if _LINES in request.headers.get("accept", ""):
        return StreamingResponse(_as_lines(events), media_type=_LINES)
    return Json([event async for event in events][-1])


@routes.get("/models/{model}", response_model=schemas.Description)
async def describe(model: Id, store: Store, request: Request) -> Json:
    """What a model has learned, and from whom. The server's own is called `default`."""
    description = store.find(model).description
    if not is_local(request):  # the server's folders are nobody else's business
        description = description | {"sources": [PurePath(path).name for path in description["sources"]]}
    return Json(description)


@routes.get("/models/{model}/file", response_class=Response, responses=giving(_BYTES))
@in_thread
def download(model: Id, store: Store, request: Request, author: str | None = None) -> Response:
    """The model as a file that burble loads. It holds the whole text."""
    check_download(request, store, model)
    with store.using(model, author) as found, saved(found) as path:
        headers = {"Content-Disposition": 'attachment; filename="model.burble"'}
        return Response(path.read_bytes(), media_type=_BYTES, headers=headers)


@routes.delete("/models/{model}", status_code=204)
async def delete(model: Id, store: Store) -> None:
    """Let go of an uploaded model."""
    store.remove(model)


async def _as_lines(events: AsyncIterator[Any]) -> AsyncIterator[str]:
    try:
        async for event in events:
            yield json.dumps(event) + "\n"
    except BurbleError as error:
        yield json.dumps(problem_of(error)) + "\n"
