"""burble counts"""

import sys
from itertools import chain, starmap
from typing import Any

import click

from burble.cli import flags
from burble.cli.output import as_json, note, refuse_to_overwrite, write_lines
from burble.errors import counted
from burble.queries.counts import Context, Followers


@click.command("counts")
@flags.sources
@click.option("--order", type=int, default=1, metavar="N", help="Tokens of context, 0 to 12. Default: 1.")
@flags.weights
@flags.reading
@flags.output
@flags.as_json
def command(sources: tuple[str, ...], order: int, output: str | None, json_lines: bool, **given: Any) -> None:
    """Print what follows each word, and how often.

    \b
    Examples:
      burble counts poem.txt --fold
      burble counts novel.txt --order 2 --json -o counts.jsonl
    """
    refuse_to_overwrite(output, sources)
    rows = flags.model_from(sources, given).stream_counts(order)
    if (first := next(rows, None)) is None:
        note(f"burble: no passage has over {counted(order, 'token')}, so there is nothing to count. Lower --order.")
        sys.exit(1)
    describe = _as_json if json_lines else _as_line
    write_lines(starmap(describe, chain([first], rows)), output)


def _as_json(context: Context, followers: Followers) -> str:
    return as_json(context=context, followers=followers)


def _as_line(context: Context, followers: Followers) -> str:
    listed = ", ".join([f"{_shown(token)} {round(count, 6)}" for token, count in followers.items()])
    return f"{' '.join(map(_shown, context))}: {listed}" if context else listed


def _shown(token: str) -> str:
    """A space or a line break can be a token too."""
    return token.replace("\n", "⏎").replace(" ", "␣")
