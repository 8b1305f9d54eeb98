"""burble serve"""

import socket
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from typing import Any

import click

from burble import Model, NoText, ReadOptions
from burble.cli import flags
from burble.cli.output import note, write_lines
from burble.extras import needing
from burble.web.limits import Limits


def _limit(name: str, metavar: str, text: str) -> Callable[[Any], Any]:
    kind = click.FloatRange(0, 10**6, min_open=True) if metavar == "S" else click.IntRange(1, 10**7)
    default = getattr(Limits, name.removeprefix("--").replace("-", "_"))
    return click.option(name, type=kind, default=default, metavar=metavar, help=f"{text} Default: {default:,}.")


@click.command("serve")
@click.argument("sources", metavar="[SOURCE...]", nargs=-1)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="Default: 8000. 0 is any.")
@click.option("--open", "opening", is_flag=True, help="Open the page in a browser.")
@click.option("--host", default="127.0.0.1", metavar="ADDRESS", help="Listen here. Default: this machine only.")
@click.option("--allow-host", metavar="NAME", multiple=True, help="Answer to this name too. Can be repeated.")
@click.option("--allow-download", is_flag=True, help="Let other machines download the model, which holds its text.")
@_limit("--max-n", "N", "The most outputs in one answer.")
@_limit("--max-seconds", "S", "The time for one request.")
@_limit("--max-learning-seconds", "S", "The time to learn one upload.")
@_limit("--max-upload", "MB", "The size of one upload.")
@_limit("--max-memory", "MB", "The memory for all uploaded models.")
@flags.weights
@flags.reading
def command(
    sources: tuple[str, ...],
    port: int,
    opening: bool,
    host: str,
    allow_host: tuple[str, ...],
    allow_download: bool,
    **given: Any,
) -> None:
    """Start a web playground and a JSON API. With no SOURCE, they use a sample text.

    \b
    Examples:
      burble serve --open
      burble serve austen.burble --port 8080
    """
    with needing("web"):
        from burble.web import server
        from burble.web.app import create_app

    reading = flags.given(given, ReadOptions) | ({"weights": given["weights"]} if given["weights"] else {})
    if reading and not sources:
        raise click.UsageError(f"--{next(iter(reading)).replace('_', '-')} says how to read a SOURCE, so name one.")
    limits = Limits(**{field.name: given[field.name] for field in fields(Limits)})
    with server.listen(host, port) as listener:
        model = _warmed(flags.model_from(sources, given)) if sources else None
        hosts = [host, *allow_host]
        if public := server.is_public(listener):
            hosts += [name := socket.gethostname(), f"{name}.local"]
            exposure = "download all of its text" if allow_download else "make it quote its text"
            note(f"burble: warning: anyone who can reach this port can use the server, and {exposure}.")
        app = create_app(
            model,
            sources=sources,
            reading=reading,
            limits=limits,
            hosts=hosts,
            public=public,
            allow_download=allow_download,
        )
        write_lines([address := server.address_of(listener)])
        note("Open that address in a browser. Ctrl-C stops the server.")
        if opening:
            click.launch(address)
        server.serve(app, listener)


def _warmed(model: Model) -> Model:
    """Indexing a large text could take longer than any request may."""
    with suppress(NoText):
        model.sentence()
    model.suggest("")
    return model
