"""What the routes share."""

import json
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial, wraps
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.routing import APIRoute

from burble.errors import BadOption
from burble.web.guard import is_local
from burble.web.limits import Forbidden
from burble.web.schemas import FORM_LISTS, Problem
from burble.web.store import ModelStore

_FAILURES = {
    400: "An option, a file or the body itself is at fault.",
    403: "The request has a foreign Host or Origin, or is for a download that only the server's machine may make.",
    404: "There is no such model.",
    413: "The request is too large.",
    422: "No text meets the request, or time ran out.",
    429: "The server has no room for more text just now.",
}


class _StrictRequest(Request):
    async def json(self) -> Any:
        return json.loads(await self.body(), object_pairs_hook=_without_repeats)


class _StrictRoute(APIRoute):
    """Refuses the options that FastAPI would drop in silence: those given twice, or in the address by mistake."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        known = {parameter.name for parameter in self.dependant.query_params}

        async def handle_strictly(request: Request) -> Response:
            if request.scope["query_string"]:
                for name in _without_repeats(request.query_params.multi_items()).keys() - known:
                    hint = " Options go in the body." if request.method == "POST" else ""
                    raise BadOption(f"The address of this route takes no {name!r:.60}.{hint}")
            return await handle(_StrictRequest(request.scope, request.receive))

        return handle_strictly


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    given = dict(pairs)
    if len(given) < len(pairs):
        [(name, count)] = Counter(name for name, _ in pairs).most_common(1)
        raise BadOption(f"{name:.60} is given {count} times. Give it once.")
    return given


def router() -> APIRouter:
    return APIRouter(
        prefix="/api",
        route_class=_StrictRoute,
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
    _without_repeats([pair for pair in (await request.form()).multi_items() if pair[0] not in FORM_LISTS])


def may_download(request: Request) -> bool:
    """Whether this visitor may have the server's own text whole."""
    return request.app.state.allow_download or is_local(request)


def check_download(request: Request, store: ModelStore, model: str | None) -> None:
    if store.is_default(model) and not may_download(request):
        raise Forbidden(
            "The server's own model can be downloaded only on its machine, unless it is started with --allow-download."
        )


async def _store(request: Request) -> ModelStore:
    store: ModelStore = request.app.state.store
    return store


Store = Annotated[ModelStore, Depends(_store)]
