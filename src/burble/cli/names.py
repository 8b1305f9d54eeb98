"""burble names"""

from typing import Any

import click

from burble import ReadOptions
from burble.cli import flags
from burble.cli.output import as_json, note, refuse_to_overwrite, write_lines
from burble.errors import counted
from burble.forms.naming import MAX_NAMES, names
from burble.forms.naming.entries import read_entries
from burble.forms.naming.name_list import NameList
from burble.forms.naming.weights import shared_out
from burble.options import whole_number
from burble.sources import is_saved_model


@click.command("names")
@flags.sources
@click.option("-n", "count", type=int, default=10, metavar="N", help="How many names. Default: 10.")
@click.option("--start", metavar="LETTERS", help="Begin with these letters.")
@click.option("--end", metavar="LETTERS", help="End with these letters.")
@click.option("--contains", metavar="LETTERS", multiple=True, help="Include these letters. Can be repeated.")
@click.option("--avoid", metavar="LETTERS", multiple=True, help="Leave these letters out. Can be repeated.")
@click.option("--min-chars", type=int, metavar="N", help="At least this many letters. Default: like the list.")
@click.option("--max-chars", type=int, metavar="N", help="At most this many.")
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same names.")
@click.option("--order", type=int, metavar="N", help="Letters of context, 1 to 12. Default: automatic.")
@click.option("--temperature", type=float, default=1.0, help="Below 1 favours common letters, above 1 rare ones.")
@click.option("--column", metavar="NAME", multiple=True, help="A column that holds names. Can be repeated.")
@click.option("--format", metavar="NAME", help="Read as this format, such as text, csv or json.")
@click.option("--encoding", metavar="NAME", help="Decode with this, such as utf-8 or cp1252.")
@flags.weights
@flags.output
@flags.as_json
def command(sources: tuple[str, ...], count: int, output: str | None, json_lines: bool, **given: Any) -> None:
    """Invent names like those in a list.

    A SOURCE has a name on each line, or in a column. From prose, the capitalised names are learned.

    \b
    Examples:
      burble names states.txt -n 20
      burble names towns.csv --column town --start ash --max-chars 9
    """
    whole_number("-n", count, 0, MAX_NAMES)
    refuse_to_overwrite(output, sources)
    shares = given.pop("weights")
    columns, reading = given.pop("column"), {name: given.pop(name) for name in ("format", "encoding")}
    if (columns or any(reading.values())) and all(map(is_saved_model, sources)):
        raise click.UsageError(
            "--column, --format and --encoding are for lists, and a saved model has been read already."
        )
    if len(sources) == 1 and is_saved_model(sources[0]):  # as a model, a blend keeps its weights
        found = names(flags.model_from(sources, {"weights": shares}), count, **given)
    else:
        lists = [_entries(source, columns, reading) for source in sources]
        entries = NameList()
        for each in lists:
            entries.add(each)
        found = names(entries, count, weights=shares and shared_out(shares, lists), **given)
    write_lines((as_json(text=name) for name in found) if json_lines else found, output)
    if len(found) < count:
        note(f"burble: found only {counted(len(found), 'name')}, not {count:,}. Add entries, or loosen a limit.")


def _entries(source: str, columns: tuple[str, ...], reading: dict[str, Any]) -> NameList:
    """Each column is a list of its own, which may have its own numbering or notes."""
    entries = NameList()
    for column in columns or [None]:
        listed, warnings = read_entries([source], ReadOptions(column=column, **reading))
        entries.add(listed)
        for warning in warnings:
            note(f"burble: warning: {warning}")
    return entries
