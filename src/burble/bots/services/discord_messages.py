"""Discord's messages and slash commands, as mentions and posts."""

import re
from typing import Any

from burble.bots.messages import Mention, Post
from burble.readers.chat_marks import unmark, without_emoji_codes

FORGET = "forget-me"  # the one command that is answered in private
EPHEMERAL = 64  # the flag of a message that only one person sees
NO_CONTENT_INTENT = (
    "Learning and replies.chance need the Message Content intent. Turn it on, on the application's Bot page."
)
COMMANDS = [
    {
        "name": "generate",
        "description": "Say something new",
        "options": [{"type": 3, "name": "about", "description": "A word to bring in"}],
    },
    {
        "name": "imitate",
        "description": "Write in a member's voice",
        "options": [{"type": 6, "name": "member", "description": "Whom to imitate, if not you"}],
    },
    {"name": FORGET, "description": "Forget my messages, and never learn from me again"},
]

_USER = re.compile(r"<@!?(\d+)>")
_MARKUP = re.compile(r"<(?:@&|#|a?:\w+:|t:|/[\w -]+:)[-\d]+(?::\w)?>")


def is_user_message(message: Any) -> bool:
    """Whether it is a plain message or a reply, rather than a notice."""
    return message["type"] in (0, 19)


def first_id_at(time: float) -> int:
    """An id begins with its time, in milliseconds from 2015."""
    return max(int(time * 1000) - 1_420_070_400_000, 0) << 22


def post_of(message: Any) -> Post:
    return Post(message["author"]["id"], without_emoji_codes(unmark(_plain(message["content"]))), is_by_bot(message))


def mention_of(message: Any, guild: str | None, is_overheard: bool = False) -> Mention:
    return Mention(
        id=message["id"],
        author=message["author"]["id"],
        text=_plain(message["content"]),
        is_bot=is_by_bot(message),
        is_overheard=is_overheard,
        # Without the Message Content intent, Discord may leave out the text of a message that names only a role.
        is_readable=bool(message["content"]) or not message["mention_roles"],
        position=int(message["id"]),
        named={person: person for person in _USER.findall(message["content"])},
        place=guild,
        route={"channel": message["channel_id"]},
    )


def command_of(interaction: Any) -> Mention:
    """A slash command, as the mention that would ask for the same."""
    author = interaction.get("member", interaction)["user"]["id"]
    name = interaction["data"]["name"]
    value = next((option["value"] for option in interaction["data"].get("options", ())), "")
    about = " ".join(["about", *re.findall(r"[\w'’-]+", _plain(value))])
    text = {"imitate": f"imitate @{value or author}", FORGET: "forget me"}.get(name, about)
    return Mention(
        id=interaction["id"],
        author=author,
        text=text,
        is_command=True,
        position=int(interaction["id"]),
        named={value or author: value or author} if name == "imitate" else {},
        place=interaction.get("guild_id"),
        route={"token": interaction["token"], "channel": interaction.get("channel_id"), "is_private": name == FORGET},
    )


def _plain(content: str) -> str:
    return _MARKUP.sub("", _USER.sub(r"@\1", content))


def is_by_bot(message: Any) -> bool:
    return bool(message["author"].get("bot") or message.get("webhook_id"))
