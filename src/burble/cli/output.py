"""The standard streams and the output file: results go to standard output or -o, notes to standard error."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from itertools import islice, product
from pathlib import Path
from typing import Any, BinaryIO

import click

from burble.importing import is_markovify_file
from burble.readers.outputs import is_output, mark_as_output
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
    """Stop if the output file is a source under any name, or if a model would replace a text or a text a model.

    Output that goes into a folder of sources is marked when the command ends, so that no later run learns it.
    """
    if not path or path == "-" or is_stream(path):
        return
    target, is_model = Path(path).resolve(), is_model_file(path)
    sources = list(sources)
    is_named, is_in_folder = _is_among([target], sources), _is_among(target.parents, sources)
    if target.is_file():
        # A model in a folder of sources is not read with them.
        if is_named or (is_in_folder and not is_model and not is_output(target)):
            raise click.UsageError(f"{path}: it is one of the sources, and -o would overwrite it. Name another file.")
        if (is_model != with_model or is_markovify_file(path)) and target.stat().st_size:
            kind = "a model" if is_model or is_markovify_file(path) else "not a model"
            raise click.UsageError(
                f"{path}: it is {kind}, and -o would overwrite it. Name another file, or delete it first."
            )
    if is_in_folder and not with_model and not target.is_dir():
        click.get_current_context().call_on_close(partial(mark_as_output, target))


def _is_among(places: Sequence[Path], sources: list[str]) -> bool:
    for source, place in product(sources, places):
        with suppress(OSError, ValueError):
            if os.path.samestat(os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).stat(), place.stat()):
                return True
    return False
