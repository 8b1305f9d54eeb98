"""burble score"""

from typing import Any

import click

from burble.cli import flags
from burble.cli.explain import texts_in
from burble.cli.output import as_json, one_line, write_lines
from burble.errors import counted
from burble.queries.scores import DEFAULT_ORDER


@click.command("score")
@flags.sources
@click.argument("text")
@click.option("--order", type=int, metavar="N", help=f"Tokens of context, 1 to 12. Default: {DEFAULT_ORDER}.")
@flags.weights
@flags.reading
@flags.as_json
def command(sources: tuple[str, ...], text: str, order: int | None, json_lines: bool, **given: Any) -> None:
    """Show how likely TEXT is. The lower its perplexity, the more like the source.

    A TEXT of - scores each line of standard input.

    \b
    Examples:
      burble score austen.burble "It is a truth universally acknowledged."
      burble read emma.txt | burble score austen.burble - --json
    """
    texts, model = texts_in(text, sources), flags.model_from(sources, given)
    for line in texts:
        score = model.score(line, order=order)
        described = (
            f"perplexity {score.perplexity:.1f}, log probability {score.log_probability:.2f}, "
            f"{counted(score.tokens, 'token')} ({score.unknown:,} unknown)"
        )
        if text == "-":
            described += f"\t{one_line(line)}"
        write_lines([as_json(text=line, **score._asdict()) if json_lines else described])
