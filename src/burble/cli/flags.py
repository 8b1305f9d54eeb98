"""The flags that commands share: the library's options, spelled with dashes."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from typing import Any, TypeVar, get_args

import click

from burble import Document, Model, Options, ReadOptions
from burble.cli.output import note
from burble.cli.progress import Progress
from burble.importing import is_markovify_file
from burble.options import Split, Unit
from burble.readers import format_names, read_sources
from burble.sources import Report, is_saved_model

Command = TypeVar("Command", bound=Callable[..., Any])


def _all_of(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _switch(name: str, text: str) -> Callable[[Any], Any]:
    return click.option(name, is_flag=True, default=None, help=text)


def _number(name: str, text: str) -> Callable[[Any], Any]:
    return click.option(name, type=int, metavar="N", help=text)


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
reading = _all_of(
    click.option("--unit", type=click.Choice(get_args(Unit)), help="Step over words (the default) or characters."),
    click.option("--split", type=click.Choice(get_args(Split)), help="What one passage is. Default: auto."),
    _switch("--fold", "Ignore letter case and punctuation."),
    click.option("--format", metavar="NAME", help=f"Read as one of: {', '.join(format_names())}."),
    click.option("--encoding", metavar="NAME", help="Decode with this, such as utf-8 or cp1252."),
    click.option("--author", metavar="NAME", help="Keep only this person's writing."),
    click.option("--column", metavar="NAME", help="The column of a table that holds the text."),
    _switch("--include-private", "Also learn direct and followers-only posts."),
    _switch("--keep-links", "Keep links, e-mail addresses and phone numbers."),
)
generating = _all_of(
    click.option("--start", metavar="WORDS", help="Begin with these words."),
    click.option("--end", metavar="WORDS", help="End with these words."),
    click.option("--contains", metavar="WORDS", multiple=True, help="Include these words. Can be repeated."),
    click.option("--avoid", metavar="WORDS", multiple=True, help="Leave these words out. Can be repeated."),
    _number("--min-words", "At least this many words in a passage."),
    _number("--max-words", "At most this many."),
    _number("--min-chars", "At least this many characters in a passage."),
    _number("--max-chars", "At most this many."),
    _number("--seed", "The same seed gives the same text."),
    _number("--order", "Tokens of context, 1 to 12. Default: automatic."),
    click.option("--temperature", type=float, help="Below 1 favours common words, above 1 rare ones."),
    click.option("--max-copy", type=float, metavar="SHARE", help="Longest copied run, as a share. 1 allows copies."),
    _number("--max-copy-words", "Longest copied run, in tokens."),
    click.option("--not-copying", metavar="SOURCE", multiple=True, help="Apply the copy limit to this text too."),
    click.option("--tidy/--no-tidy", default=None, help="Only outputs whose quotes and brackets balance."),
    _switch("--start-anywhere", "Begin in the middle of a passage."),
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
