"""The servers that a Discord bot is in, which the API calls guilds: their channels, and who may do what in each."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import reduce
from operator import or_
from typing import Any

from burble.bots.errors import Refused

PERMISSIONS = {
    "View Channel": 1 << 10,
    "Send Messages": 1 << 11,
    "Read Message History": 1 << 16,
    "Send Messages in Threads": 1 << 38,
}
# The gateway's events after which what was known may be out of date.
CHANGES = frozenset(
    {"READY", "GUILD_CREATE", "GUILD_DELETE", "GUILD_MEMBER_UPDATE", "CHANNEL_UPDATE", "CHANNEL_DELETE"}
    | {"THREAD_DELETE", "GUILD_ROLE_CREATE", "GUILD_ROLE_UPDATE", "GUILD_ROLE_DELETE"}
)
_ADMINISTRATOR = 1 << 3
_THREADS = (10, 11, 12)  # types of channel
_WITHOUT_MESSAGES = (4, 14, 15, 16)  # categories, directories, forums and galleries
_GUILDS_PER_PAGE = 200


class Guilds:
    def __init__(self, get: Callable[..., Any], own_id: Callable[[], str]) -> None:
        self._get, self._own_id = get, own_id
        self._cache: dict[str, Any] = {}

    def clear(self) -> None:
        self._cache.clear()

    def guild_of(self, channel: str) -> str | None:
        """None for direct messages."""
        guild: str | None = self._cached(f"channels/{channel}").get("guild_id")
        return guild

    def own_role(self, channel: str) -> str | None:
        """The role that Discord made for the bot alone, in this channel's guild."""
        with suppress(Refused):  # the channel has gone, or the bot has left
            for role in self._cached(f"guilds/{self.guild_of(channel)}/roles"):
                if role.get("tags", {}).get("bot_id") == self._own_id():
                    return str(role["id"])
        return None

    def is_open(self, channel: str) -> bool:
        """Whether it is for the whole guild. A thread does not say who can see it."""
        about = self._cached(f"channels/{channel}")
        if about.get("nsfw") or about["type"] in _THREADS:
            return False
        return bool(self._permissions(about, None, []) & PERMISSIONS["View Channel"])

    def obstacle_in(self, channel: str, to_post: bool) -> str | None:
        """What keeps the bot from reading there, or from posting."""
        about = self._cached(f"channels/{channel}")
        if about["type"] in _WITHOUT_MESSAGES:
            return "it is a category or a forum, not a text channel"
        if "guild_id" not in about:
            return None
        needed, send = ["View Channel", "Read Message History"], "Send Messages"
        if about["type"] in _THREADS:
            about, send = self._cached(f"channels/{about['parent_id']}"), "Send Messages in Threads"
        if to_post:
            needed.append(send)
        member = self._cached(f"guilds/{about['guild_id']}/members/{self._own_id()}")
        granted = self._permissions(about, self._own_id(), member["roles"])
        missing = [name for name in needed if not granted & PERMISSIONS[name]]
        return f"it lacks the permission {' and '.join(missing)}" if missing else None

    def latest_messages(self) -> Iterator[tuple[str, int]]:
        """Each channel and open thread of each guild, with the id of its latest message."""
        for guild in self._guild_ids():
            with suppress(Refused):  # the bot has just left it
                channels = (
                    self._get(f"guilds/{guild}/channels") + self._get(f"guilds/{guild}/threads/active")["threads"]
                )
                for channel in channels:
                    if channel["type"] not in _WITHOUT_MESSAGES:
                        yield channel["id"], int(channel.get("last_message_id") or 0)

    def _guild_ids(self) -> list[str]:
        ids: list[str] = []
        while True:
            page = self._get("users/@me/guilds", params={"after": max(ids, key=int, default="0")})
            ids += [guild["id"] for guild in page]
            if len(page) < _GUILDS_PER_PAGE:
                return ids

    def _permissions(self, channel: Any, member: str | None, roles: list[str]) -> int:
        """Those of the roles, then the channel's overwrites: for @everyone, for the roles, and for the member."""
        everyone = channel["guild_id"]  # that role has the guild's id
        held = [role for role in self._cached(f"guilds/{everyone}/roles") if role["id"] in (everyone, *roles)]
        granted = _union(held, "permissions")
        if granted & _ADMINISTRATOR:
            return sum(PERMISSIONS.values())
        for ids in ([everyone], roles, [member]):
            overwrites = [each for each in channel.get("permission_overwrites") or () if each["id"] in ids]
            granted = granted & ~_union(overwrites, "deny") | _union(overwrites, "allow")
        return granted

    def _cached(self, path: str) -> Any:
        if path not in self._cache:
            self._cache[path] = self._get(path)
        return self._cache[path]


def _union(items: list[Any], field: str) -> int:
    return reduce(or_, (int(item[field]) for item in items), 0)
