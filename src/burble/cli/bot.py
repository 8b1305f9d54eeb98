"""burble bot"""

import logging
import os
import re
import sys
from collections.abc import Iterable
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from textwrap import fill

import click

from burble.cli import flags
from burble.cli.output import as_json, note, one_line, write_lines
from burble.options import whole_number

_PLATFORM = click.Choice(["x", "mastodon", "bluesky", "discord"], case_sensitive=False)
_config = click.argument("config", default="bot.toml")


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(f"burble: {record.getMessage()}")


@click.group("bot")
@click.pass_context
def command(context: click.Context) -> None:
    """Run a bot on X, Mastodon, Bluesky or Discord.

    CONFIG is the bot's TOML file, bot.toml by default. Secrets come from the environment; with none, it is a dry run.

    \b
    Examples:
      burble bot init --platform bluesky --source novel.txt
      burble bot preview bot.toml -n 20
      burble bot run bot.toml
      burble bot status bot.toml
    """
    log, notes = logging.getLogger("burble.bots"), _Notes()
    log.setLevel(logging.INFO)
    log.addHandler(notes)
    context.call_on_close(lambda: log.removeHandler(notes))


@command.command()
@_config
@click.option(
    "--platform",
    type=_PLATFORM,
    help="The service. Default: asked for, or mastodon in a script.",
)
@click.option("--source", "sources", metavar="SOURCE", multiple=True, help="The text to learn. Can be repeated.")
def init(config: str, platform: str | None, sources: tuple[str, ...]) -> None:
    """Write a commented settings file."""
    from burble.bots import Bot

    if sys.stdin.isatty() and not Path(config).exists():
        try:
            platform = platform or click.prompt("Which service", type=_PLATFORM, err=True)
            sources = sources or (click.prompt("Which file should it learn", value_proc=_typed_file, err=True),)
        except click.Abort:
            raise KeyboardInterrupt from None
    bot = Bot.init(config, platform or "mastodon", sources or [Path(config).with_name("book.txt")])
    next_step = "Next" if sources else "Name your text under `sources` in it. Then"
    _say([f"Wrote {config}. {next_step}, run: burble bot check {config}", *bot.rules])


@command.command()
@_config
def check(config: str) -> None:
    """Try the settings, credentials and permissions, without posting."""
    from burble.bots import Bot

    bot = Bot.from_file(config)
    _say([*bot.check(), *bot.rules])


@command.command()
@_config
@click.option("-n", "count", type=int, default=20, metavar="N", help="How many posts. Default: 20.")
@flags.as_json
def preview(config: str, count: int, json_lines: bool) -> None:
    """Print what would be posted, through the same guards."""
    from burble.bots.bot import MAX_PREVIEW, Bot

    whole_number("-n", count, 0, MAX_PREVIEW)
    write_lines(as_json(text=text) if json_lines else one_line(text) for text in Bot.from_file(config).preview(count))


@command.command()
@_config
@click.option("--once", is_flag=True, help="Do what is due and end, as for cron.")
def run(config: str, once: bool) -> None:
    """Post on schedule and answer mentions, until stopped."""
    from burble.bots import Bot

    Bot.from_file(config).run(once, lambda text: write_lines([one_line(text)]))


@command.command()
@_config
@flags.as_json
def status(config: str, json_lines: bool) -> None:
    """Show the posts, what waits, the spending and the last fault."""
    from burble.bots import Bot

    found = Bot.from_file(config).status()
    if json_lines:
        values = asdict(found)
        times = {name: value.isoformat() for name, value in values.items() if isinstance(value, datetime)}
        write_lines([as_json(**values | times)])
        return
    waiting = f"mentions: {found.waiting_mentions:,}, unsent posts: {found.unsent_posts:,}"
    rows = {
        "Running": "yes" if found.is_running else "no",
        "Last post": f"{_local(found.last_post)}, id {found.last_post_id or 'unknown'}" if found.last_post else "none",
        "Next post": _local(found.next_post) if found.next_post else "none is scheduled",
        "Waiting": f"{waiting}, paused until {_local(found.paused_until)}" if found.paused_until else waiting,
        "Opted out": f"{found.opted_out:,}",
        "Spent today": f"${found.dollars_today:,.2f}, paid calls: {found.paid_calls_today:,}",
        "Last fault": f"{_local(found.last_fault_time)}: {found.last_fault}" if found.last_fault_time else "none",
    }
    write_lines(one_line(f"{name:<13}{value}") for name, value in rows.items())


def _local(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M %Z}"


def _typed_file(typed: str) -> str:
    """Dragging a file into a terminal adds quotes or backslashes, and a space."""
    for name in (typed, typed.strip().strip("'\""), re.sub(r"\\(.)", r"\1", typed.strip())):
        if os.path.exists(path := os.path.expanduser(name)):  # noqa: PTH110, PTH111 (Path's raise on odd names)
            return path
    raise click.BadParameter(f"{typed.strip()} does not exist.")


def _say(paragraphs: Iterable[str]) -> None:
    write_lines(["\n\n".join(fill(text, 100, break_long_words=False, break_on_hyphens=False) for text in paragraphs)])
