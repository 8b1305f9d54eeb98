"""burble explain"""

from collections.abc import Iterable, Iterator
from itertools import cycle
from typing import Any

import click

from burble import Run
from burble.cli import flags
from burble.cli.output import as_json, harmless, one_line, shows_colour, typed_lines, write_lines

_COLOURS = ("cyan", "yellow", "green", "magenta")


@click.command("explain")
@flags.sources
@click.argument("text")
@flags.reading
@flags.as_json
def command(sources: tuple[str, ...], text: str, json_lines: bool, **given: Any) -> None:
    """Show the runs that TEXT has copied, and from where. A TEXT of - explains each line of standard input.

    \b
    Examples:
      burble explain austen.burble "It is a truth that I cannot bear."
      burble generate books/ -n 3 | burble explain books/ -
    """
    texts, model = texts_in(text, sources), flags.model_from(sources, given)
    coloured = shows_colour()
    for line in filter(None, texts):
        runs = model.explain(line)
        if json_lines:
            write_lines([as_json(text=line, runs=[run._asdict() for run in runs])])
        else:
            write_lines(_described(line, runs, coloured), styled=coloured)


def texts_in(text: str, sources: tuple[str, ...]) -> Iterable[str]:
    """The TEXT of a command, or for - each line of standard input that is not blank."""
    if text != "-":
        return [text.strip()]
    if "-" in sources:
        raise click.UsageError("Standard input can be the source or the text, not both.")
    return filter(None, map(str.strip, typed_lines()))


def _described(text: str, runs: list[Run], coloured: bool) -> Iterator[str]:
    yield harmless(text)
    for run, colour in zip(runs, cycle(_COLOURS), strict=False):
        words = one_line(harmless(run.text))
        origin = harmless(", ".join(filter(None, (run.author, run.source))))
        if coloured:
            words, origin = click.style(words, fg=colour), click.style(origin, dim=True)
        yield f"  {words}  ({origin})" if run.source or run.author else f"  {words}"
    if not runs:
        yield "  None of it is in the source."
