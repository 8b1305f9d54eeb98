"""Discord: a channel saved by DiscordChatExporter, as JSON or CSV."""

import re
from collections.abc import Iterable
from typing import Any

from burble.readers.chat_marks import unmark, without_emoji_codes
from burble.readers.files import File
from burble.readers.parsing import has_keys, parse_json
from burble.readers.posts import cut, labelled_link, post, without
from burble.readers.reasons import LeftOut, Records
from burble.readers.tables import is_json, parse_csv

# Mentions, channels, emoji, times and commands as the API writes them.
_TOKEN = re.compile(r"<(?:@[!&]?|#|a?:\w+:|t:-?|/[\w -]+:)\d+(?::\w)?>")
_MASKED_LINK = re.compile(r"\[([^\[\]\n]+)\]\(<?(https?://[^\s<>()\[\]]+)>?\)")
_TEXT_EXPORT = re.compile(r"={20,}\nGuild: .*\nChannel: ")
_ESCAPE = re.compile(r"\\(?<!¯.)(?=[*_~`|>#])")  # but not the arm of a shrug
# The CSV has no column for a message's type, so only the exporter's wording shows a system line.
_NOTICE = re.compile(
    r"(?:Pinned a message|Joined the server|Started a (?:thread|call(?: that lasted [\d,.]+ minutes)?)"
    r"|Changed the channel (?:name|icon)|Left the group|(?:Added|Removed) a recipient"
    r"|Added .{1,40} to the group|Removed .{1,40} from the group)\.|Changed the channel name: .*"
)


def recognises(file: File) -> bool:
    if file.head.startswith("====="):
        return _TEXT_EXPORT.match(file.head) is not None
    if is_json(file):
        return has_keys(file.view(parse_json), "guild", "channel", "messages")
    return file.view(parse_csv).has("author", "date", "content", "attachments", "reactions")


def read(file: File) -> Records:
    if _TEXT_EXPORT.match(file.head):
        raise file.error(
            "is a Discord chat exported as text, where names, times and embeds are mixed with the messages. "
            "Export it as JSON, or give --format text to read it as it is."
        )
    if not is_json(file):
        table = file.view(parse_csv)
        for text, author in zip(table.column("content"), table.column("author"), strict=True):
            yield (LeftOut.NOTICE if _NOTICE.fullmatch(text) else post(text, author.strip() or None, file, plain))
        return
    for message in file.view(parse_json)["messages"]:
        if message["type"] not in ("Default", "Reply"):
            yield LeftOut.NOTICE
        elif message["author"].get("isBot"):
            yield LeftOut.BOT
        else:
            text = message["content"]
            if "@" in text:
                text = _without_nicknames(text, message.get("mentions", ()), file)
            yield post(text, message["author"]["name"], file, plain)


def _without_nicknames(text: str, mentioned: Iterable[dict[str, Any]], file: File) -> str:
    """The exporter writes a mention as @ and a nickname, which can have spaces, so its end does not show."""
    names = [person.get("nickname") or person["name"] for person in mentioned]
    names += filter(text.__contains__, file.view(_spaced_names))
    for name in sorted((name for name in names if f"@{name}" in text), key=len, reverse=True):
        text = re.sub(
            rf"(?<!\w)@{re.escape(name)}(?:['’]s\b|[,:](?= ))?(?!\w)", lambda _: cut(LeftOut.MENTION, file), text
        )
    return text


def _spaced_names(file: File) -> set[str]:
    """Names that a message's own list of mentions lacks: those of roles, and of people who are gone."""
    authors = {message["author"]["name"]: message["author"] for message in file.view(parse_json)["messages"]}
    names = {author.get("nickname") or "" for author in authors.values()}
    names.update(role["name"] for author in authors.values() for role in author.get("roles", ()))
    return {name for name in names if " " in name} | {"Deleted User"}


def plain(text: str, file: File) -> str:
    """A message without Discord's markup."""
    if "<" in text:
        text = without(_TOKEN, text, LeftOut.MENTION, file)
    if "](" in text:
        text = _MASKED_LINK.sub(lambda link: labelled_link(link[1], link[2], file), text)
    text = without_emoji_codes(unmark(text, file))
    return _ESCAPE.sub("", text) if "\\" in text else text
