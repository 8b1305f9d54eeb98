"""burble train"""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from burble import ReadOptions
from burble.cli import flags
from burble.cli.output import note, refuse_to_overwrite
from burble.cli.progress import Progress
from burble.errors import counted
from burble.writing import editing


@click.command("train")
@flags.sources
@click.option("-o", "--output", metavar="MODEL", required=True, help="The model file to write.")
@click.option("--append", is_flag=True, help="Add to the model, if it exists.")
@flags.weights
@flags.reading
def command(sources: tuple[str, ...], output: str, append: bool, **given: Any) -> None:
    """Save a model, which every other command takes as a source.

    The model holds the whole text of its sources, so share it only where you would share them.

    \b
    Examples:
      burble train novel.txt letters/ -o austen.burble
      burble train today.txt -o diary.burble --append
    """
    if output == "-":
        raise click.UsageError("-o needs the name of a file here: a model is not text.")
    if append and given["weights"]:
        raise click.UsageError("--append takes no --weights. To blend with a model, name it as a source.")
    refuse_to_overwrite(output, sources, with_model=True)
    with editing(output, note) if append else nullcontext():
        if append and Path(output).exists():
            model = flags.model_to_edit(output)
            with Progress() as progress:
                model.learn_files(*sources, progress=progress, report=flags.warn, **flags.given(given, ReadOptions))
        else:
            model = flags.model_from(sources, given)
        model.save(output)
    summary = model.info()
    note(f"Saved {output}: {counted(summary.passages, 'passage')}, {counted(summary.tokens, 'token')}.")
