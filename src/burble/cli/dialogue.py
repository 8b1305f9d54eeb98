"""burble dialogue"""

import warnings
from typing import Any

import click

from burble.cli import flags
from burble.cli.output import as_json, note, one_line, refuse_to_overwrite, write_lines


@click.command("dialogue")
@flags.sources
@click.option("-n", "count", type=int, default=10, metavar="N", help="How many turns. Default: 10.")
@click.option("--unique", is_flag=True, help="No turn twice.")
@flags.generating
@flags.reading
@flags.output
@flags.as_json
def command(sources: tuple[str, ...], count: int, output: str | None, json_lines: bool, **given: Any) -> None:
    """Have the people of a chat or script speak in turn.

    \b
    Examples:
      burble dialogue chat.zip -n 12
      burble dialogue play.txt --author hamlet --author ophelia --about love
    """
    refuse_to_overwrite(output, [*sources, *given["not_copying"]])
    options = flags.options_from(given)
    model = flags.model_from(sources, given)
    with warnings.catch_warnings(record=True, action="always") as caught:
        turns = model.dialogue(count, authors=given["author"] or None, options=options)
    for warning in caught or ():
        note(f"burble: warning: {warning.message}")
    if json_lines:
        write_lines((as_json(author=turn.author, text=turn.text) for turn in turns), output)
    else:
        write_lines((one_line(f"{turn.author}: {turn.text}") for turn in turns), output)
