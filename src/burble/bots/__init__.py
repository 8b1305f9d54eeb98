"""Bots for X, Mastodon, Bluesky and Discord."""

from burble.extras import needing

with needing("bots"):
    from burble.bots.bot import Bot
    from burble.bots.clock import Clock
    from burble.bots.errors import BotError, Unavailable
    from burble.bots.status import Status

__all__ = ["Bot", "BotError", "Clock", "Status", "Unavailable"]
