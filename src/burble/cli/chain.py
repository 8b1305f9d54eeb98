"""burble chain"""

import io
import sys
from collections.abc import Sequence
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from burble import Model, ReadOptions
from burble.chain import files
from burble.chain.names import state_meant
from burble.cli import flags
from burble.cli.output import as_json, write_lines
from burble.extras import needing
from burble.options import whole_number
from burble.readers.files import MAX_BYTES, reporting_damage
from burble.storage import is_model_file

if TYPE_CHECKING:
    from burble.chain import Chain


@click.command("chain")
@flags.sources
@click.option("--from", "start", metavar="STATE", help="Follow the chain from this state. Default: the first.")
@click.option("--steps", type=int, metavar="N", help="Show the distribution after this many steps. Default: 1.")
@click.option("--to", "targets", metavar="STATE", multiple=True, help="Show hitting times. Can be repeated.")
@click.option("--order", type=int, metavar="N", help="For a text: the tokens in a state, 1 to 12. Default: 1.")
@flags.weights
@flags.reading
@flags.as_json
def command(
    sources: tuple[str, ...],
    start: str | None,
    steps: int | None,
    targets: tuple[str, ...],
    json_lines: bool,
    **given: Any,
) -> None:
    """Analyse the chain of a text or a matrix file (CSV or JSON).

    \b
    Examples:
      burble chain examples/mood.csv
      burble chain examples/mood.csv --from cheerful --steps 2
      burble chain novel.txt --fold --to whale
      burble chain novel.txt --order 2 --json
    """
    with needing("chain"):
        from burble.chain import report

    chain = chain_from(sources, given)
    if isinstance(chain, Model):
        chain = chain.chain(1 if given["order"] is None else given["order"])
    walk = None
    if start is not None or steps is not None:
        count = whole_number("--steps", 1 if steps is None else steps, 0, inf)
        walk = chain.states[0] if start is None else state_meant(chain.states, start), count
    facts = report.facts(chain, walk, [state_meant(chain.states, target) for target in targets])
    write_lines([as_json(**report.for_json(facts))] if json_lines else report.lines(facts))


def chain_from(paths: Sequence[str], given: dict[str, Any]) -> "Chain | Model":
    """The chain of a matrix file, or else the model of the texts. Any flag for reading text makes it a text."""
    is_text = given.get("weights") or flags.given(given, ReadOptions).keys() - {"encoding"}
    if len(paths) > 1 or is_text or Path(path := paths[0]).is_dir() or is_model_file(path):
        return flags.model_from(paths, given)
    if path != "-" and Path(path).is_file():
        with reporting_damage(path), Path(path).open("rb") as file:
            data = file.read(files.MAX_BYTES + 1)
    else:  # a pipe can be read only once
        with reporting_damage(path), click.open_file(path, "rb") as stream:
            data = stream.read(MAX_BYTES + 1)
        path, sys.stdin = "-", io.TextIOWrapper(io.BytesIO(data))
    if files.holds_matrix(data):
        from burble.chain import Chain

        if given.get("order") is not None:
            raise click.UsageError(f"--order is for a text, and {paths[0]} is a matrix. Leave it out.")
        return Chain.from_file(path, encoding=given.get("encoding"))
    return flags.model_from([path], given)
