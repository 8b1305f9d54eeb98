"""The flags that commands share: the library's options, spelled with dashes."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from typing import Any

import click

from burble import Document, Model, Options, ReadOptions
from burble.cli.flags.of_generating import generating as generating
from burble.cli.flags.of_reading import reading as reading
from burble.cli.output import note
from burble.cli.progress import Progress
from burble.importing import is_markovify_file
from burble.readers import read_sources
from burble.sources import Report, is_saved_model


def _shares(context: click.Context, parameter: click.Parameter, given: Sequence[str]) -> list[float] | None:
    return [
        click.FLOAT(share, parameter, context) for each in given for share in each.replace(",", " ").split()
    ] or None


sources = click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
as_json = click.option("--json", "json_lines", is_flag=True, help="Write JSON Lines.")
output = click.option("-o", "--output", metavar="FILE", help="Write to this file.")
weights = click.option(
    "--weights",
    metavar="A,B,...",
    multiple=True,
    callback=_shares,
    help="Blend the sources with these shares of the voice.",
)


def given(flags: dict[str, Any], kind: type[Options | ReadOptions]) -> dict[str, Any]:
    """The flags that were set, of those that belong to this class of options."""
    return {field.name: flags[field.name] for field in fields(kind) if flags.get(field.name) not in (None, ())}


def options_from(flags: dict[str, Any]) -> Options:
    named = given(flags, Options)
    if paths := named.get("not_copying"):
        named["not_copying"] = [document.text for path in paths for document in _documents(path)]
    return Options(**named)


def _documents(path: str) -> Iterable[Document]:
    return model_from([path], {}).passages() if is_saved_model(path) else read_sources([path], ReadOptions()).documents


def warn(report: Report) -> None:
    for warning in report.warnings:
        note(f"burble: warning: {warning}")


def model_from(paths: Sequence[str], flags: dict[str, Any], report: Callable[[Report], None] = warn) -> Model:
    with Progress() as progress:
        shares = flags.get("weights")
        return Model.from_files(*paths, weights=shares, progress=progress, report=report, **given(flags, ReadOptions))


def model_to_edit(path: str) -> Model:
    if is_markovify_file(path):
        raise click.UsageError(f"{path}: burble does not rewrite markovify's files. Train a model from it first.")
    with warnings.catch_warnings(action="ignore"):  # about generating, which this is not for
        return Model.load(path)
