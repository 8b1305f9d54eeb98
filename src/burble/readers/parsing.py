"""JSON and XML parsed by the standard library, with errors that name the file and the place."""

import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from burble.readers.files import File

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MAX_XML_DEPTH = 500

_SPACE = re.compile(r"[\s;]*")  # a script ends its value with a semicolon
# Telegram Desktop writes a control code as \x0B, which JSON does not allow. A typed backslash is passed over.
_CONTROL_CODE = re.compile(r"\\\\|(\\x[01][\dA-Fa-f])")


def parse_json(file: File, start: int = 0) -> Any:
    """The value that begins at `start`; for JSON Lines, the list of values."""
    return _parsed(file.text, start, file)


def _parsed(text: str, start: int, file: File) -> Any:
    first = start
    values: list[Any] = []
    decoder = json.JSONDecoder(strict=False)
    try:
        while (start := _skip_space(text, start)) < len(text) or not values:
            value, start = decoder.raw_decode(text, start)
            values.append(value)
    except json.JSONDecodeError as error:
        if (code := _CONTROL_CODE.match(text, error.pos)) and code[1]:
            return _parsed(_CONTROL_CODE.sub(lambda it: " " if it[1] else it[0], text), first, file)
        cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        place = f"line {error.lineno}, column {error.colno}"
        raise file.error(f"is cut short or is not valid JSON at {place} ({cause}).") from None
    except RecursionError:
        raise file.error("holds JSON that is nested too deeply to read.") from None
    except ValueError:
        raise file.error("holds a JSON number that is too long to read.") from None
    return values[0] if len(values) == 1 else values


def _skip_space(text: str, start: int) -> int:
    space = _SPACE.match(text, start)
    return space.end() if space else start


def has_keys(value: object, *keys: str) -> bool:
    """Whether the value is a JSON object with all these keys."""
    return isinstance(value, dict) and all(key in value for key in keys)


def first_of(value: object) -> Any:
    """A list's first item, or None for anything else."""
    return value[0] if isinstance(value, list) and value else None


def xml_events(file: File) -> Iterator[tuple[bool, str, "Element"]]:
    """Each element as it opens (True) and as it closes (False), with its name less the namespace."""
    from io import BytesIO
    from xml.etree.ElementTree import ParseError, iterparse

    depth = 0
    try:
        # Expat fetches no outside entities, and refuses inside ones that multiply without bound.
        for event, element in iterparse(BytesIO(file.data), ("start", "end")):
            opens = event == "start"
            depth += 1 if opens else -1
            if depth > MAX_XML_DEPTH:
                raise file.error(f"holds XML that is nested more than {MAX_XML_DEPTH} levels deep.")
            yield opens, element.tag.rpartition("}")[2], element
    except (ParseError, ValueError) as error:
        raise file.error(f"is cut short or is not valid XML ({error}).") from None
