"""burble chat"""

import sys
from itertools import count
from typing import Any

import click

from burble.cli import flags, output
from burble.cli.output import as_json, note, one_line, typed_lines, write_lines


@click.command("chat")
@flags.sources
@flags.generating
@flags.weights
@flags.reading
@flags.as_json
def command(sources: tuple[str, ...], json_lines: bool, **given: Any) -> None:
    """Answer each line of standard input, in the voice of the sources.

    \b
    Examples:
      burble chat austen.burble
      echo "what about the ball?" | burble chat novel.txt --max-words 15
    """
    if "-" in sources:
        raise click.UsageError("chat reads your messages from standard input, so a source cannot be -.")
    options = flags.options_from(given)
    model = flags.model_from(sources, given)
    messages = typed_lines()
    if is_live := sys.stdin.isatty():
        note(f"Type a message. {'Ctrl-Z, then Enter,' if output.ON_WINDOWS else 'Ctrl-D'} ends the chat.")
    for turn in count():
        if is_live:
            click.echo("> ", nl=False, err=True)
        if not (message := next(messages, "")):
            if is_live:
                click.echo(err=True)
            return
        answer = model.reply(message, options, seed=None if options.seed is None else options.seed + turn)
        write_lines([as_json(text=answer) if json_lines else one_line(answer)])
