"""burble forget"""

import sys

import click

from burble.cli import flags
from burble.cli.output import note
from burble.errors import counted
from burble.writing import editing


@click.command("forget")
@click.argument("path", metavar="MODEL")
@click.argument("text", required=False)
@click.option("--source", metavar="PATH", help="Forget what came from this file, folder or archive.")
@click.option("--author", metavar="NAME", help="Forget what this person wrote.")
def command(path: str, text: str | None, source: str | None, author: str | None) -> None:
    """Remove whole passages from a saved model. They must match all that is given.

    \b
    Examples:
      burble forget chat.burble "a message that I regret"
      burble forget chat.burble --author ann
      burble forget books.burble --source emma.txt
    """
    with editing(path, note):
        model = flags.model_to_edit(path)
        count = model.forget(text, source=source, author=author)
        if not count:
            note(f"Nothing in {path} matches, so it is unchanged. `burble read` and `burble info` show what it holds.")
            sys.exit(1)
        model.save(path)
    note(f"Forgot {counted(count, 'passage')}; {path} has {model.info().passages:,} left.")
