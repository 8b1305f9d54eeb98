"""The flags for the fields of `ReadOptions`."""

from typing import get_args

import click

from burble.cli.flags.declaring import all_of, number, switch
from burble.options import Split, Unit
from burble.readers import format_names

reading = all_of(
    click.option("--unit", type=click.Choice(get_args(Unit)), help="Step over words (the default) or characters."),
    click.option("--split", type=click.Choice(get_args(Split)), help="What one passage is. Default: auto."),
    switch("--fold", "Ignore letter case and punctuation."),
    click.option("--format", metavar="NAME", help=f"Read as one of: {', '.join(format_names())}."),
    click.option("--encoding", metavar="NAME", help="Decode with this, such as utf-8 or cp1252."),
    click.option("--author", metavar="NAME", multiple=True, help="Keep only this person's writing. Can be repeated."),
    click.option("--without-author", metavar="NAME", multiple=True, help="Leave this person out. Can be repeated."),
    click.option(
        "--exclude",
        metavar="PATTERN",
        multiple=True,
        help="Leave out posts and lines that match this regular expression. Can be repeated.",
    ),
    switch("--dedupe", "Learn a repeated passage once."),
    number("--sample", "Learn about this many words, drawn evenly from a source of any size."),
    click.option("--column", metavar="NAME", multiple=True, help="A table's column of text. Can be repeated."),
    switch("--include-private", "Also learn direct and followers-only posts."),
    switch("--keep-links", "Keep links, e-mail addresses and phone numbers."),
    click.option(
        "--parser",
        metavar="NAME",
        help="The spaCy pipeline that supplies the grammar, for a language other than English.",
    ),
)
