"""burble draw"""

import sys
import warnings
from typing import Any

import click

from burble.cli import flags
from burble.cli.chain import chain_from
from burble.cli.output import note, refuse_to_overwrite, write_bytes
from burble.writing import is_stream

# The flags that only some kinds of picture take.
_TAKES = {
    "flowchart": ("word", "order"),
    "cloud": ("word",),
    "heatmap": ("order",),
    "convergence": ("start", "steps", "order"),
}


@click.command("draw")
@flags.sources
@click.option("--kind", type=click.Choice(list(_TAKES)), default="flowchart", help="What to draw. Default: flowchart.")
@click.option("--word", metavar="WORDS", help="The word, phrase or state at the centre of a flowchart or cloud.")
@click.option("--from", "--start", "start", metavar="STATE", help="Where convergence begins.")
@click.option("--steps", type=int, metavar="N", help="Steps of convergence. Default: until it settles.")
@click.option("--order", type=int, metavar="N", help="Tokens in a state of a text, 1 to 12. Default: 1.")
@click.option("--limit", type=int, metavar="N", help="At most this many boxes, words, rows or lines.")
@click.option("-o", "--output", metavar="FILE", help="Write to this .svg, .png or .dot file.")
@click.option("--to", type=click.Choice(["svg", "png", "dot"]), help="The format. Default: by the name, or else svg.")
@flags.weights
@flags.reading
def command(sources: tuple[str, ...], kind: str, output: str | None, to: str | None, **given: Any) -> None:
    """Draw the chain of a text or a matrix file.

    \b
    Examples:
      burble draw poem.txt --fold -o poem.svg
      burble draw novel.txt --word whale -o whale.png
      burble draw novel.txt --kind cloud --word "my dear" -o dear.png
      burble draw matrix.csv --kind heatmap -o matrix.svg
      burble draw matrix.csv --kind convergence --from sunny -o weather.svg
    """
    from burble import pictures
    from burble.pictures.picture import format_of

    named = {name: given[name] for name in ("word", "start", "steps", "order", "limit") if given[name] is not None}
    for name in sorted(named.keys() - {"limit", *_TAKES[kind]}):
        kinds = " or ".join(other for other, takes in _TAKES.items() if name in takes)
        raise click.UsageError(f"--{name.replace('start', 'from')} is for --kind {kinds}, not {kind}.")
    if kind == "cloud" and "word" not in named:
        raise click.UsageError("A cloud shows what follows a word. Name one with --word.")
    output = None if output == "-" else output
    to = to or (format_of(output) if output and not is_stream(output) else "svg")
    if not output and to != "dot" and sys.stdout.buffer.isatty():
        raise click.UsageError(f"A picture cannot be shown here. Name a file for it, as in -o {kind}.{to}")
    refuse_to_overwrite(output, sources)

    source = chain_from(sources, given)
    picture = getattr(pictures, kind)(source, **named)
    with warnings.catch_warnings(record=True, action="always", category=pictures.MissingFont) as caught:
        write_bytes(picture.encoded(to), output)
    for warning in caught:
        note(f"burble: warning: {warning.message}")
