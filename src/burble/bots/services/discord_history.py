"""The latest messages of the channels that a Discord bot learns from.

They stay in memory, and are read afresh after any gap in the events. So none is written to the disk to be learned,
and one that was deleted while the bot was away is forgotten too.
"""

from collections.abc import Callable
from typing import Any

from burble.bots.messages import Post
from burble.bots.services.discord_messages import is_user_message, post_of

PAGE = 100
_REMEMBERED = 1_000  # of each channel


class History:
    def __init__(self, page: Callable[..., list[Any]], is_addressed: Callable[[Any], bool]) -> None:
        self._page, self._is_addressed = page, is_addressed
        self._channels: dict[str, dict[str, Post]] = {}  # by message, oldest first

    def newest_first(self, channel: str) -> list[Post]:
        if channel not in self._channels:
            messages = page = self._page(channel)
            while len(page) == PAGE and len(messages) < _REMEMBERED:
                page = self._page(channel, before=page[0]["id"])
                messages = page + messages
            self._channels[channel] = {}
            for message in messages:
                self._remember(self._channels[channel], message)
        return list(reversed(self._channels[channel].values()))

    def follow(self, kind: str, event: Any) -> None:
        """Keep in step with one of the gateway's events."""
        if kind in ("READY", "CHANNEL_DELETE", "THREAD_DELETE", "GUILD_DELETE"):
            self.clear()
        elif (posts := self._channels.get(event.get("channel_id"))) is None:
            return
        elif kind in ("MESSAGE_DELETE", "MESSAGE_DELETE_BULK"):
            for message_id in event.get("ids") or [event["id"]]:
                posts.pop(message_id, None)
        elif kind == "MESSAGE_CREATE" or (kind == "MESSAGE_UPDATE" and event["id"] in posts):
            self._remember(posts, event)

    def clear(self) -> None:
        self._channels.clear()

    def _remember(self, posts: dict[str, Post], message: Any) -> None:
        if not is_user_message(message) or self._is_addressed(message):  # that would be a way to dictate to it
            posts.pop(message["id"], None)
            return
        posts[message["id"]] = post_of(message)
        if len(posts) > _REMEMBERED:
            del posts[next(iter(posts))]
