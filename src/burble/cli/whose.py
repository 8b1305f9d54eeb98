"""burble whose"""

from typing import Any

import click

from burble.cli import flags
from burble.cli.explain import texts_in
from burble.cli.output import as_json, one_line, write_lines


@click.command("whose")
@flags.sources
@click.argument("text")
@flags.reading
@flags.as_json
def command(sources: tuple[str, ...], text: str, json_lines: bool, **given: Any) -> None:
    """Tell which author, or else which source, most likely wrote TEXT.

    A TEXT of - names the likeliest for each line of standard input.

    \b
    Examples:
      burble whose moby-dick.txt emma.txt "Call me Ishmael."
      burble whose chat.zip "anyone for pizza?"
    """
    texts, model = texts_in(text, sources), flags.model_from(sources, given)
    for line in texts:
        found = model.whose(line)
        if json_lines:
            write_lines([as_json(text=line, writers=[writer._asdict() for writer in found])])
        elif text == "-":
            write_lines([f"{one_line(found[0].name)}\t{found[0].probability:.3g}\t{line}"])
        else:
            write_lines(f"{one_line(name)}\t{chance:.3g}" for name, chance in found)
