"""The command line. Each command parses, calls the library and presents; errors are shown here."""

import errno
import os
import re
import sys
from collections import Counter
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

import click

from burble import BadOption, BurbleError, NoText, __version__
from burble.cli import output
from burble.cli.output import note
from burble.errors import near_spellings

COMMANDS = (
    *("generate", "train", "read", "info", "suggest", "chat", "dialogue", "explain", "score", "whose"),
    *("counts", "forget", "names", "poem", "music", "chain", "draw", "bot", "serve"),
)
_PATHS = ("sources", "not_copying", "output", "path")  # the parameters that name files


class _Commands(click.Group):
    """Each command is the module of its name, imported when it is asked for: start-up is most of a small job."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            ctx.fail(f"No such command {cmd_name!r}.{near_spellings(cmd_name, COMMANDS)}")
        command: click.Command = import_module(f"burble.cli.{cmd_name}").command
        for parameter in command.params:
            if parameter.name in _PATHS:
                parameter.callback = _expanded
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command:
            _refuse_repeats(command, rest, ctx)
        return name, command, rest


def _expanded(context: click.Context, parameter: click.Parameter, given: Any) -> Any:
    """Windows' shells leave ~ and wildcards to the program. click would expand them in texts and patterns too."""
    if not output.ON_WINDOWS or given is None:
        return given
    if isinstance(given, str):
        return os.path.expanduser(given)  # noqa: PTH111 (Path's would respell the rest)
    return tuple(match for path in given for match in _matches(path))


def _matches(pattern: str) -> list[str]:
    """Only * and ? are wild: brackets are common in file names."""
    from glob import glob

    path = os.path.expanduser(pattern)  # noqa: PTH111
    if not {"*", "?"} & set(os.path.splitdrive(path)[1]):  # the drive of a long path is \\?\C:
        return [path]
    if not (matches := glob(path.replace("[", "[[]"), recursive=True)):  # noqa: PTH207
        raise click.UsageError(f"{pattern}: no file matches it.")
    return sorted(matches)


def _refuse_repeats(command: click.Command, arguments: list[str], parent: click.Context) -> None:
    """Of an option that takes one value and is given two, click would keep the last and say nothing."""
    context = click.Context(command, parent, resilient_parsing=True)  # other faults are for the real parse to name
    _, rest, given = command.make_parser(context).parse_args(list(arguments))
    for option, count in Counter(given).items():
        if count > 1 and isinstance(option, click.Option) and not option.multiple:
            if option.secondary_opts:
                raise click.UsageError(f"Give {option.opts[0]} or {option.secondary_opts[0]} only once.")
            if not option.is_flag:
                raise click.UsageError(f"{' or '.join(option.opts)} takes one value, and was given {count}. Keep one.")
    if isinstance(command, click.Group) and rest and (inner := command.get_command(context, rest[0])):
        _refuse_repeats(inner, rest[1:], context)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="burble", message="%(prog)s %(version)s")
def cli() -> None:
    """Learn from text, and make new text in its voice.

    A SOURCE is a file, a folder, an archive, a saved model, or - for standard input.

    \b
    Examples:
      burble generate novel.txt -n 5
      burble generate chat.zip --author ann --contains pizza
      burble train speeches/ -o speeches.burble
    """


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Exit with 0 when done, 1 when nothing meets the request, and 2 for bad usage or bad input."""
    try:
        with cli.make_context("burble", list(sys.argv[1:] if arguments is None else arguments)) as context:
            cli.invoke(context)
    except click.exceptions.Exit as stop:  # after --help or --version
        sys.exit(stop.exit_code)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.ClickException as error:
        _fail(error.format_message(), 2)
    except (NoText, BadOption) as error:
        _fail(_with_flags(str(error), context), 1 if isinstance(error, NoText) else 2)
    except BurbleError as error:
        _fail(str(error), 2)
    except MemoryError:
        _fail("Out of memory. Try a smaller source.", 2)
    except OSError as error:
        # What is left in the buffer would fail again, with a traceback, as Python shuts down.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if _is_closed_pipe(error):
            sys.exit(141)  # as if killed by SIGPIPE, like other filters
        _fail(f"{error.filename or 'standard output'}: {error.strerror or error}.", 2)
    sys.exit(0)


def _is_closed_pipe(error: OSError) -> bool:
    """On Windows, a write to one can also fail as an "invalid argument"."""
    is_invalid_write = error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (output.ON_WINDOWS and is_invalid_write)


def _fail(message: str, status: int) -> NoReturn:
    note(f"burble: {message}")
    sys.exit(status)


def _with_flags(message: str, context: click.Context) -> str:
    """Spell the library's option names as they are typed here: max_copy=1 is --max-copy 1."""
    command = cli.get_command(context, context.invoked_subcommand or "")
    flags = [flag for option in (command.params if command else ()) for flag in option.opts if flag.startswith("--")]
    names = "|".join(flag[2:].replace("-", "_") for flag in flags) or "(?!)"

    def flag(match: re.Match[str]) -> str:
        name, value = match["name"], match["value"]
        if name is None or not (value or "_" in name or match.start() == 0):
            return match[0]
        spelling = {"=True": "--{}", "=False": "--no-{}", "=": "--{} "}.get(value, "--{}")
        return spelling.format(name.replace("_", "-"))

    quoted = r"""(?<!\w)'[^']*'|"[^"]*\""""
    return re.sub(rf"{quoted}|(?<![\w./-])`?(?P<name>{names})\b(?![./:]\S)(?P<value>=True|=False|=|`)?", flag, message)
