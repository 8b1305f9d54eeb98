"""The flags for the fields of `ReadOptions`."""

from typing import get_args

import click

from burble.cli.flags.declaring import all_of, switch
from burble.options import Split, Unit
from burble.readers import format_names

reading = all_of(
    click.option("--unit", type=click.Choice(get_args(Unit)), help="Step over words (the default) or characters."),
    click.option("--split", type=click.Choice(get_args(Split)), help="What one passage is. Default: auto."),
    switch("--fold", "Ignore letter case and punctuation."),
    click.option("--format", metavar="NAME", help=f"Read as one of: {', '.join(format_names())}."),
    click.option("--encoding", metavar="NAME", help="Decode with this, such as utf-8 or cp1252."),
    click.option("--author", metavar="NAME", help="Keep only this person's writing."),
    click.option("--column", metavar="NAME", help="The column of a table that holds the text."),
    switch("--include-private", "Also learn direct and followers-only posts."),
    switch("--keep-links", "Keep links, e-mail addresses and phone numbers."),
    click.option(
        "--parser",
        metavar="NAME",
        help="The spaCy pipeline that supplies the grammar, for a language other than English.",
    ),
)
