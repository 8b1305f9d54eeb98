"""burble generate"""

import sys
from collections.abc import Iterable
from itertools import islice
from typing import Any

import click

from burble.cli import flags
from burble.cli.output import as_json, one_line, refuse_to_overwrite, write_lines
from burble.cli.progress import Progress
from burble.options import whole_number


@click.command("generate")
@flags.sources
@click.option("-n", "count", type=int, metavar="N", help="How many passages. Default: 1.")
@click.option("--words", type=int, metavar="N", help="Running text of exactly this many words.")
@click.option("--chars", type=int, metavar="N", help="Running text of exactly this many characters.")
@click.option("--paragraphs", type=int, metavar="N", help="Running text of this many paragraphs.")
@click.option("--unique", is_flag=True, help="No passage twice.")
@click.option("--no-reuse", is_flag=True, help="Running text that uses each transition up; all of it, if no length.")
@flags.generating
@flags.weights
@flags.reading
@flags.output
@flags.as_json
def command(
    sources: tuple[str, ...],
    count: int | None,
    words: int | None,
    chars: int | None,
    paragraphs: int | None,
    output: str | None,
    json_lines: bool,
    **given: Any,
) -> None:
    """Make new text in the voice of the sources.

    \b
    Examples:
      burble generate novel.txt -n 5
      burble generate novel.txt --words 200 -o output.txt
      burble generate speeches/ --paragraphs 3 --about energy
      burble generate posts.csv --start "i think" --max-chars 280
      burble generate names.txt --unit char -n 10 --unique
      burble generate austen.txt melville.txt --weights 2,1 --mix
    """
    is_running = (words, chars, paragraphs) != (None, None, None) or given["no_reuse"]
    if count is not None and is_running:
        raise click.UsageError(
            "-n counts passages; --words, --chars, --paragraphs and --no-reuse make one running text. Choose one."
        )
    count = whole_number("-n", 1 if count is None else count, 0, 10**15)
    refuse_to_overwrite(output, [*sources, *given["not_copying"]])
    options = flags.options_from(given)
    model = flags.model_from(sources, given)
    with Progress() as progress:
        texts: Iterable[str]
        if is_running:
            texts = [model.text(words, chars=chars, paragraphs=paragraphs, options=options, progress=progress)]
        else:
            texts = islice(model.stream(options), count)
            if output or not sys.stdout.isatty():
                texts = progress.counting("Writing", texts, count)
            texts = texts if json_lines else map(one_line, texts)
        write_lines((as_json(text=text) for text in texts) if json_lines else texts, output)
