"""The flags for the fields of `Options`."""

import click

from burble.cli.flags.declaring import all_of, number, switch

generating = all_of(
    click.option("--start", metavar="WORDS", help="Begin with these words."),
    click.option("--end", metavar="WORDS", help="End with these words."),
    click.option("--contains", metavar="WORDS", multiple=True, help="Include these words. Can be repeated."),
    click.option("--avoid", metavar="WORDS", multiple=True, help="Leave these words out. Can be repeated."),
    click.option("--about", metavar="WORDS", help="Write on this subject."),
    switch("--mix", "Draw on two sources in each output; with one source, on two authors."),
    number("--min-words", "At least this many words in a passage."),
    number("--max-words", "At most this many."),
    number("--min-chars", "At least this many characters in a passage."),
    number("--max-chars", "At most this many."),
    number("--seed", "The same seed gives the same text."),
    click.option(
        "--grammar/--no-grammar", default=None, help="Keep sentences sound. Default: on, unless --order is set."
    ),
    number("--order", "Tokens of context, 1 to 12. Default: automatic."),
    click.option("--temperature", type=float, help="Below 1 favours common words, above 1 rare ones."),
    click.option("--max-copy", type=float, metavar="SHARE", help="Longest copied run, as a share. 1 allows copies."),
    number("--max-copy-words", "Longest copied run, in tokens."),
    click.option("--not-copying", metavar="SOURCE", multiple=True, help="Apply the copy limit to this text too."),
    click.option("--tidy/--no-tidy", default=None, help="Only outputs whose quotes and brackets balance."),
    switch("--start-anywhere", "Begin in the middle of a passage."),
)
