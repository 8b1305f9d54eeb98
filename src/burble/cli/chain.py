"""burble chain"""

import io
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from burble import Model, ReadOptions
from burble.cli import flags
from burble.cli.output import write_lines
from burble.readers.files import MAX_BYTES, reporting_damage

if TYPE_CHECKING:
    from burble.chain import Chain


@click.command("chain")
@flags.sources
@flags.reading
def command(sources: tuple[str, ...], **given: Any) -> None:
    """Analyse the Markov chain of a matrix file or a text."""
    source = chain_from(sources, given)
    chain = source.chain() if isinstance(source, Model) else source
    write_lines(f"{share:.4f}  {state}" for state, share in zip(chain.states, chain.stationary(), strict=True))


def chain_from(paths: Sequence[str], given: dict[str, Any]) -> "Chain | Model":
    """The chain of a matrix file, or else the model of the texts. Any flag for reading text makes it a text."""
    from burble.chain import Chain, files

    is_text = given.get("weights") or flags.given(given, ReadOptions).keys() - {"encoding"}
    if len(paths) > 1 or is_text or Path(path := paths[0]).is_dir():
        return flags.model_from(paths, given)
    if path != "-" and Path(path).is_file():
        with reporting_damage(path), Path(path).open("rb") as file:
            data = file.read(files.MAX_BYTES + 1)
    else:  # a pipe can be read only once
        with reporting_damage(path), click.open_file(path, "rb") as stream:
            data = stream.read(MAX_BYTES + 1)
        path, sys.stdin = "-", io.TextIOWrapper(io.BytesIO(data))
    if files.holds_matrix(data):
        return Chain.from_file(path, encoding=given.get("encoding"))
    return flags.model_from([path], given)
