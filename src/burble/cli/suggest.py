"""burble suggest"""

from typing import Any

import click

from burble.cli import flags
from burble.cli.output import as_json, write_lines
from burble.model import MAX_SENTENCES
from burble.options import whole_number
from burble.queries.suggestions import DEFAULT_ORDER


@click.command("suggest")
@flags.sources
@click.argument("text")
@click.option("-n", "count", type=int, default=3, metavar="N", help="At most this many. Default: 3.")
@click.option(
    "--order", type=int, default=DEFAULT_ORDER, metavar="N", help=f"Most words of context. Default: {DEFAULT_ORDER}."
)
@flags.weights
@flags.reading
@flags.as_json
def command(sources: tuple[str, ...], text: str, count: int, order: int, json_lines: bool, **given: Any) -> None:
    """Predict the word after TEXT, or finish a half-typed one.

    \b
    Examples:
      burble suggest novel.txt "it is a"
      burble suggest austen.burble "my dear Eliz" -n 5
    """
    whole_number("-n", count, 1, MAX_SENTENCES)
    suggestions = flags.model_from(sources, given).suggest(text, count, order=order)
    if json_lines:
        write_lines(as_json(**each._asdict(), completes=each.completes) for each in suggestions)
    else:
        write_lines(f"{word}\t{chance:.3g}" for word, chance in suggestions)
