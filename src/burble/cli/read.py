"""burble read"""

from typing import Any

import click

from burble.cli import flags
from burble.cli.output import as_json, one_line, refuse_to_overwrite, write_lines


@click.command("read")
@flags.sources
@flags.reading
@flags.output
@flags.as_json
def command(sources: tuple[str, ...], output: str | None, json_lines: bool, **given: Any) -> None:
    """Print the passages that would be learned, one per line.

    \b
    Examples:
      burble read novel.epub
      burble read chat.zip --author ann --json
    """
    refuse_to_overwrite(output, sources)
    passages = flags.model_from(sources, given).passages()
    write_lines(
        (
            as_json(text=text, author=author, source=source) if json_lines else one_line(text)
            for text, source, author, _ in passages
        ),
        output,
    )
