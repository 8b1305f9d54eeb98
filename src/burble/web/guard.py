"""What stands before every route: who may ask, how much they may send, and what a browser may do with the answer."""

from collections.abc import Collection
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from burble.web.limits import MAX_JSON_BYTES, MEGABYTE, Forbidden, Limits, Refusal, TooLarge
from burble.web.problems import answer_to

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = [
    (b"content-security-policy", POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-real-ip", "via")


def is_local(request: Request) -> bool:
    """Whether a request was made on this machine. A proxy here also connects from loopback, but for others."""
    if request.client is None or any(name in request.headers for name in _PROXY_HEADERS):
        return False
    return _is_loopback(request.client.host) and _is_loopback(request.url.hostname or "")


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    """Requests must be addressed to loopback or to one of `hosts`. If the server is `public`, any address will do.

    A name that is not known may be another site's, pointed at this machine to get round the browser's rules.
    An address cannot be.
    """

    def __init__(self, app: ASGIApp, limits: Limits, hosts: Collection[str], public: bool) -> None:
        self._app, self._limits, self._public = app, limits, public
        self._hosts = {"localhost", *(host.lower() for host in hosts)}
        # Parsing an address takes longer than making a sentence.
        self._check_sender = lru_cache(64)(self._check_host_and_origin)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, received = Headers(scope=scope), 0
        is_form = headers.get("content-type", "").startswith("multipart/")
        is_upload = is_form and scope["path"].endswith("/api/models")

        async def counting() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            self._check_size(received, is_form, is_upload)
            return message

        async def securing(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        try:
            self._check_sender(headers.get("host", "").lower(), headers.get("origin"))
            self._check_size(int(headers.get("content-length", 0)), is_form, is_upload)
        except Refusal as refusal:
            await answer_to(refusal)(scope, receive, securing)
        else:
            await self._app(scope, counting, securing)

    def _check_host_and_origin(self, host: str, origin: str | None) -> None:
        if not self._is_known(host):
            raise Forbidden(f"This server does not answer to {host!r:.80}. If it should, start it with --allow-host.")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise Forbidden(f"This server answers only its own page, not one from {origin!r:.80}.")

    def _is_known(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._hosts or host in self._hosts or ip_address(name).is_loopback or self._public
        except ValueError:
            return False

    def _check_size(self, size: int, is_form: bool, is_upload: bool) -> None:
        if is_form and size > self._limits.max_upload * MEGABYTE:
            raise TooLarge(
                f"An upload can be at most {self._limits.max_upload:,} MB. "
                "Send a part of it, or start the server with a higher --max-upload."
            )
        if not is_upload and size > MAX_JSON_BYTES:
            raise TooLarge(f"A request can be at most {MAX_JSON_BYTES // MEGABYTE} MB. Only /api/models takes more.")
