"""The standard streams and the output file: results go to standard output or -o, notes to standard error."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import click

from burble.importing import is_markovify_file
from burble.storage import is_model_file
from burble.writing import is_stream, replacing

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def write_lines(lines: Iterable[str], path: str | None = None, styled: bool = False) -> None:
    """Always in UTF-8. If the lines end in an error, standard output gets those so far and a file gets none."""
    lines, size = iter(lines), 1
    with _opened(path) as file:
        while True:
            chunk: list[str] = []
            try:
                chunk.extend(islice(lines, size))
                size = min(2 * size, 1000)  # so that the first lines show at once
            finally:
                text = "\n".join([*chunk, ""])
                file.write((harmless(text) if file.isatty() and not styled else text).encode("utf-8", "replace"))
                file.flush()
            if not chunk:
                return


def write_bytes(content: bytes, path: str | None) -> None:
    with _opened(path) as file:
        file.write(content)
        file.flush()


def _opened(path: str | None) -> AbstractContextManager[BinaryIO]:
    return replacing(path) if path and path != "-" else nullcontext(sys.stdout.buffer)


def typed_lines() -> Iterator[str]:
    """The lines of standard input, each as soon as it is complete."""
    return (line.decode("utf-8", "replace") for line in sys.stdin.buffer)


def one_line(passage: str) -> str:
    """Only passages of whole documents have line breaks, which JSON keeps."""
    return passage.replace("\n\n", " ").replace("\n", " ") if "\n" in passage else passage


def as_json(**record: Any) -> str:
    return json.dumps(record, ensure_ascii=False)


def note(message: str) -> None:
    click.echo(harmless(message).replace("\n", " "), err=True)


def harmless(text: str) -> str:
    """Control characters in a source must not get to command the terminal."""
    return _CONTROLS.sub("\ufffd", text)


def refuse_to_overwrite(path: str | None, sources: Iterable[str], with_model: bool = False) -> None:
    """Stop if the output file is a source under any name, or if a model would replace a text or a text a model."""
    if not path or path == "-" or not Path(path).is_file() or is_stream(path):
        return
    target, is_model = Path(path).resolve(), is_model_file(path)
    for source in sources:
        try:
            status = os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).stat()
        except (OSError, ValueError):
            continue
        # A model in a folder of sources is not read with them.
        if any(os.path.samestat(status, place.stat()) for place in (target, *(() if is_model else target.parents))):
            raise click.UsageError(f"{path}: it is one of the sources, and -o would overwrite it. Name another file.")
    if (is_model != with_model or is_markovify_file(path)) and target.stat().st_size:
        kind = "a model" if is_model or is_markovify_file(path) else "not a model"
        raise click.UsageError(
            f"{path}: it is {kind}, and -o would overwrite it. Name another file, or delete it first."
        )
