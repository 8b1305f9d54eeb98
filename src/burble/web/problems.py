"""Every failure is answered in one shape, with a message for people and the option to blame."""

import json
import re
from collections.abc import Collection, Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from burble.errors import BadOption, BurbleError, NoText, near_spellings
from burble.web.limits import Refusal
from burble.web.schemas import FIELD_NAMES, Problem

_KINDS = {"int": "a whole number", "float": "a number", "bool": "true or false", "string": "a string", "list": "a list"}


class Json(JSONResponse):
    """In ASCII, because half a surrogate pair, which JSON can bring in, has no UTF-8."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content, separators=(",", ":")).encode()


def problem_of(error: BurbleError) -> Problem:
    option = error.option if isinstance(error, NoText) else None
    if isinstance(error, BadOption):  # whose messages name the option before any other
        words = [] if str(error).startswith("The ") else re.findall(r"\w+", str(error))[:2]  # "The text" is no field
        option = next((word for word in words if word in FIELD_NAMES), None)
    impossible = isinstance(error, NoText) and error.impossible
    return {"error": type(error).__name__, "detail": str(error), "option": option, "impossible": impossible}


def answer_to(error: BurbleError) -> Json:
    status = error.status if isinstance(error, Refusal) else 422 if isinstance(error, NoText) else 400
    return Json(problem_of(error), status)


def answer_problems(app: FastAPI) -> None:
    @app.exception_handler(BurbleError)
    async def refused(request: Request, error: BurbleError) -> Json:
        return answer_to(error)

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> Json:
        body = request.scope["route"].body_field
        return answer_to(_explained(error.errors()[0], getattr(body.field_info.annotation, "model_fields", ())))

    @app.exception_handler(HTTPException)
    async def unroutable(request: Request, error: HTTPException) -> Json:
        if isinstance(error.__cause__, BurbleError):  # raised while FastAPI was reading the body
            return answer_to(error.__cause__)
        problem = problem_of(BurbleError(f"{error.detail.rstrip('.')}. /openapi.json describes the API."))
        return Json(problem | {"error": "BadRequest"}, error.status_code, error.headers)


def _explained(fault: Mapping[str, Any], known: Collection[str]) -> BadOption:
    name = fault["loc"][1] if len(fault["loc"]) > 1 else None
    if fault["type"] == "json_invalid":
        return BadOption(f"The body is not valid JSON: {fault['ctx']['error']}, at character {name}.")
    if name is None:
        return BadOption("The body must be a JSON object, sent with Content-Type: application/json.")
    if fault["type"] == "missing":
        return BadOption(f"{name} is required.")
    if fault["type"] == "extra_forbidden":
        hint = near_spellings(name[:100], known) or f" The options here are {', '.join(known)}."
        return BadOption(f"There is no option {name!r:.60}.{hint}")
    if most := fault.get("ctx", {}).get("max_length"):
        parts = "characters" if isinstance(fault["input"], str) else "items"
        return BadOption(f"{name} can have at most {most:,} {parts}, not {len(fault['input']):,}.")
    if name == "files":
        return BadOption("files must be the files themselves, as curl -F files=@NAME sends them.")
    wanted = _KINDS.get(fault["type"].split("_")[0]) or fault["msg"].removeprefix("Input should be ")
    return BadOption(f"{name} must be {wanted}, not {fault['input']!r:.60}.")
