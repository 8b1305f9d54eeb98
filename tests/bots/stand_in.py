"""What the stand-ins for X and Discord share: a loopback server, and checks against the published API description."""

import asyncio
import json
import re
import threading
import traceback
from contextlib import contextmanager

import httpx
from aiohttp import web
from jsonschema import Draft202012Validator


class Description:
    """An OpenAPI document, as a judge of requests and answers."""

    def __init__(self, path):
        self._document = json.loads(path.read_text(encoding="utf-8"))

    def operation(self, method, path):
        for template, operations in self._document["paths"].items():
            if re.fullmatch(re.sub(r"{\w+}", "[^/]+", template), path) and method.lower() in operations:
                return operations[method.lower()]
        return None

    def check(self, operation, request, response):
        known = {each["name"]: each["schema"] for each in map(self._resolved, operation.get("parameters", ()))}
        for name, value in request.url.params.items():
            kind = known[name].get("type")
            self.validate(
                int(value) if kind == "integer" else value.split(",") if kind == "array" else value, known[name]
            )
        if request.content:
            body, schema = (
                json.loads(request.content),
                operation["requestBody"]["content"]["application/json"]["schema"],
            )
            self.validate(body, schema)
            assert body.keys() <= self._resolved(schema)["properties"].keys()
        answers, status = operation["responses"], str(response.status_code)
        if answer := answers.get(status) or answers.get(f"{status[0]}XX"):
            self.validate(response.json(), self._resolved(answer)["content"]["application/json"]["schema"])

    def validate(self, value, schema):
        Draft202012Validator(schema | {"components": self._document["components"]}).validate(value)

    def _resolved(self, node):
        if "$ref" not in node:
            return node
        _, _, kind, name = node["$ref"].split("/")
        return self._document["components"][kind][name]


@contextmanager
def serving(stand_in):
    """Serve `stand_in.handle`, and its `gateway` if it has one. Whatever fails in them fails the test."""
    failures = []

    async def respond(incoming):
        try:
            if incoming.headers.get("Upgrade") == "websocket":
                return await stand_in.gateway(incoming)
            url = stand_in.url + incoming.raw_path
            request = httpx.Request(
                incoming.method, url, headers=list(incoming.headers.items()), content=await incoming.read()
            )
            response = stand_in.handle(request)
            return web.Response(status=response.status_code, headers=dict(response.headers), body=response.content)
        except Exception:
            failures.append(traceback.format_exc())
            return web.Response(status=418)

    async def start():
        runner = web.ServerRunner(web.Server(respond), shutdown_timeout=0.1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        return runner

    stand_in.loop = loop = asyncio.new_event_loop()
    runner = loop.run_until_complete(start())
    stand_in.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield stand_in
    finally:
        asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result(10)
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
    assert not failures, failures[0]
