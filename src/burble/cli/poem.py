"""burble poem"""

from typing import Any

import click

from burble.cli import flags
from burble.cli.output import as_json, refuse_to_overwrite, write_lines
from burble.forms.verse import poem
from burble.forms.verse.plans import FORMS, plan_of
from burble.options import whole_number


@click.command("poem")
@flags.sources
@click.option("--form", type=click.Choice(list(FORMS), case_sensitive=False), default="sonnet", help="Default: sonnet.")
@click.option("--rhyme", metavar="SCHEME", help='A letter for each line and a space between stanzas: "ABAB CC".')
@click.option("--syllables", metavar="N[,N...]", help="Syllables in a line, or in each line in turn.")
@click.option("--metre", "--meter", metavar="METRE", help='Such as "iambic tetrameter", or beats such as 01001001.')
@click.option("--acrostic", metavar="WORD", help="Spell this with the first letters of the lines.")
@click.option(
    "--grammar/--no-grammar", default=None, help="Keep sentences sound. Default: as far as the source allows."
)
@click.option("-n", "count", type=int, default=1, metavar="N", help="How many poems. Default: 1.")
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same poems.")
@flags.weights
@flags.reading
@flags.output
@flags.as_json
def command(
    sources: tuple[str, ...], count: int, seed: int | None, output: str | None, json_lines: bool, **given: Any
) -> None:
    """Write verse that scans and rhymes, from English sources.

    \b
    Examples:
      burble poem novel.txt
      burble poem novel.txt --form limerick -n 3
      burble poem novel.txt --rhyme ABAB --metre "iambic tetrameter"
      burble poem speeches/ --acrostic peace
    """
    shape = {name: given[name] for name in ("form", "rhyme", "syllables", "metre", "acrostic")}
    plan_of(**shape)  # a slip is reported before a long source is read
    numbers = range(whole_number("-n", count, 0, 10**15))
    refuse_to_overwrite(output, sources)
    model = flags.model_from(sources, given)
    poems = (
        poem(model, **shape, grammar=given["grammar"], seed=None if seed is None else seed + number)
        for number in numbers
    )
    write_lines(
        (as_json(text=text) if json_lines else "\n\n" * bool(number) + text for number, text in enumerate(poems)),
        output,
    )
