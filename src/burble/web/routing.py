"""What the routes share."""

from collections.abc import Awaitable, Callable
from functools import partial, wraps
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response

from burble.errors import BadOption
from burble.web.schemas import Problem
from burble.web.store import ModelStore

_FAILURES = {
    400: "An option, a file or the body itself is at fault.",
    403: "The request has a foreign Host or Origin.",
    404: "There is no such model.",
    413: "The request is too large.",
    422: "No text meets the request, or time ran out.",
    429: "The server has no room for more text just now.",
}


def router() -> APIRouter:
    return APIRouter(
        prefix="/api",
        responses={status: {"model": Problem, "description": text} for status, text in _FAILURES.items()},
        generate_unique_id_function=lambda route: route.name,
    )


def giving(*media_types: str) -> dict[int | str, dict[str, Any]]:
    """Describes an answer that is not JSON."""
    return {200: {"content": {media_type: {} for media_type in media_types}}}


def in_thread(route: Callable[..., Response]) -> Callable[..., Awaitable[Response]]:
    """For a route that takes the store and does real work."""

    @wraps(route)
    async def run(store: ModelStore, **given: Any) -> Response:
        return await store.workers.run(partial(route, store=store, **given))

    return run


async def needs_form(request: Request) -> None:
    """FastAPI would take any other body for an empty form, and its options would be lost without a word."""
    kind = request.headers.get("content-type", "").lower()
    if kind and not kind.startswith(("multipart/form-data", "application/x-www-form-urlencoded")):
        raise BadOption("This route takes files, so its body must be a form: multipart/form-data, as curl -F sends.")


async def _store(request: Request) -> ModelStore:
    store: ModelStore = request.app.state.store
    return store


Store = Annotated[ModelStore, Depends(_store)]
