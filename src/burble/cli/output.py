"""The standard streams and the output file: results go to standard output or -o, notes to standard error."""

import json
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache, partial
from itertools import islice, product
from pathlib import Path
from typing import Any, BinaryIO

import click

from burble.importing import is_markovify_file
from burble.readers.outputs import is_output, mark_as_output
from burble.storage import is_model_file
from burble.writing import is_stream, replacing

ON_WINDOWS = sys.platform == "win32"

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_UTF8_CODE_PAGE = 65001
_STANDARD_OUTPUT_HANDLE = -11
_VIRTUAL_TERMINAL_PROCESSING = 4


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
                _write((harmless(text) if file.isatty() and not styled else text).encode("utf-8", "replace"), file)
            if not chunk:
                return


def write_bytes(content: bytes, path: str | None) -> None:
    with _opened(path) as file:
        _write(content, file)


def _write(content: bytes, file: BinaryIO) -> None:
    file.write(content)
    file.flush()
    if ON_WINDOWS and file is sys.stdout.buffer and not content.isascii():
        _warn_of_garbling()


@cache  # once is enough
def _warn_of_garbling() -> None:
    """PowerShell decodes a program's output by the console's code page, which it has read before the program starts."""
    is_piped_from_console = sys.stderr.isatty() and stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    if is_piped_from_console and _kernel32().GetConsoleOutputCP() != _UTF8_CODE_PAGE:
        note(
            "burble: warning: PowerShell's > and | can garble this output. "
            "Use -o FILE, or first run: [Console]::OutputEncoding = [Text.Encoding]::UTF8"
        )


def shows_colour() -> bool:
    """Windows' console prints the codes as they are, unless it is asked to obey them."""
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR"):
        return False
    if not ON_WINDOWS:
        return True
    from ctypes import byref, c_ulong

    kernel, mode = _kernel32(), c_ulong()
    console = kernel.GetStdHandle(_STANDARD_OUTPUT_HANDLE)
    return bool(
        kernel.GetConsoleMode(console, byref(mode))
        and kernel.SetConsoleMode(console, mode.value | _VIRTUAL_TERMINAL_PROCESSING)
    )


def _kernel32() -> Any:
    import ctypes

    return getattr(ctypes, "windll").kernel32  # noqa: B009 (type checkers on other systems know no windll)


def _opened(path: str | None) -> AbstractContextManager[BinaryIO]:
    return replacing(path) if path and path != "-" else nullcontext(sys.stdout.buffer)


def typed_lines() -> Iterator[str]:
    """The lines of standard input, each as soon as it is complete."""
    for line in sys.stdin.buffer:
        try:
            yield line.decode("utf-8-sig")
        except UnicodeDecodeError:  # `echo` in cmd writes in the console's code page
            yield line.decode("oem" if ON_WINDOWS else "utf-8", "replace")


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
    target = Path(path).resolve()
    sources = list(sources)
    is_named, is_in_folder = _is_among([target], sources), _is_among(target.parents, sources)
    if target.is_file():
        is_model = is_model_file(path)  # only now: another run may have made the file a moment ago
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
