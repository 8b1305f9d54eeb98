"""Slack: one day of one conversation in a workspace's export."""

import re
from pathlib import Path
from unicodedata import normalize

from burble.readers.chat_marks import unmark, without_emoji_codes
from burble.readers.files import File
from burble.readers.parsing import first_of, has_keys, parse_json
from burble.readers.posts import cut, labelled_link, post, unescape
from burble.readers.reasons import LeftOut, Records

_WRITTEN = (None, "thread_broadcast", "file_share", "me_message")
_SCHEMES = ("http://", "https://", "mailto:", "tel:")
_QUOTE_MARK = re.compile(r"^&gt;(?:&gt;&gt;)?(?=\w)", re.MULTILINE)  # here it needs no space after it
_TOKEN = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")


def recognises(file: File) -> bool:
    return has_keys(first_of(file.view(parse_json)), "type", "ts")


def read(file: File) -> Records:
    names = file.beside("../users.json", _names) or {}
    withheld = not file.options.include_private and _is_private(file)
    for message in file.view(parse_json):
        if withheld:
            yield LeftOut.PRIVATE
        elif message.get("bot_id") or message.get("user") == "USLACKBOT":
            yield LeftOut.BOT
        elif message.get("subtype") not in _WRITTEN:
            yield LeftOut.NOTICE
        else:
            user = message.get("user")
            yield post(message.get("text") or "", names.get(user, user), file, _plain)


def _names(file: File) -> dict[str, str]:
    return {user["id"]: user.get("name") or user["id"] for user in parse_json(file)}


def _public_channels(file: File) -> set[str]:
    return {normalize("NFC", channel["name"]) for channel in parse_json(file)}


def _is_private(file: File) -> bool:
    """Direct messages and private channels have folders like the rest, but are not in channels.json."""
    folder = Path(file.source).absolute().parent.name
    public = file.beside("../channels.json", _public_channels)
    if public is None:
        return re.fullmatch(r"D[A-Z0-9]{8,}|mpdm-.*", folder) is not None
    return normalize("NFC", folder) not in public


def _plain(text: str, file: File) -> str:
    # Tokens first: once it is unescaped, a typed "<" would look like the start of one.
    if "<" in text:
        text = _TOKEN.sub(lambda token: _shown(token[1], token[2], file), text)
    if "&gt;" in text:
        text = _QUOTE_MARK.sub(r"\g<0> ", text)
    return without_emoji_codes(unmark(unescape(text), file))


def _shown(target: str, label: str | None, file: File) -> str:
    if target.startswith(("@", "#", "!")):
        return cut(LeftOut.MENTION, file)
    if label is None or target in (label, *(scheme + label for scheme in _SCHEMES)):  # an address, shown as itself
        return (label or target) if file.options.keep_links else cut(LeftOut.ADDRESS, file)
    return labelled_link(label, target, file)
