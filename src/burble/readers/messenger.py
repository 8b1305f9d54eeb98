"""Facebook Messenger and Instagram: one conversation as JSON, encrypted or not."""

import re
from functools import lru_cache

from burble.readers.files import File
from burble.readers.parsing import has_keys, parse_json
from burble.readers.posts import post
from burble.readers.reasons import LeftOut, Records

_WRITTEN = ("Generic", "Share", "text", "link", "media")
# Newer exports have no type, so generated sentences are known only by their wording.
_DEEDS = (
    r"sent (?:an attachment|a (?:link|photo|video|sticker|GIF|voice message|(?:live )?location))\.|"
    r"(?:shared a story|unsent a message|(?:left|joined|created) the (?:group|chat|call|video chat))\.|"
    r"(?:started (?:a|an audio|a video) (?:call|chat)|changed the (?:group photo|chat theme))\.?|"
    r"reacted .{1,20} to your message ?|missed (?:your|a) (?:video )?call(?: from .{1,60})?\.|"
    r"(?:named the group|set (?:the|your|his|her|their)(?: own)? (?:nickname|emoji|quick reaction)"
    r"|changed the theme to|created a poll:) .*|(?:added .{1,80} to|removed .{1,80} from) the group\."
)
_DEED = re.compile(_DEEDS)
_NOTICE = re.compile(
    rf"You (?:{_DEEDS})|Reacted .{{1,20}} to your message ?|Liked a message"
    r"|The (?:video )?(?:call|chat) ended\.|You are now connected on Messenger\.?|(?:Audio|Video) call ended"
)


def recognises(file: File) -> bool:
    return has_keys(file.view(parse_json), "participants", "messages")


def read(file: File) -> Records:
    messages = file.view(parse_json)["messages"]
    for message in sorted(messages, key=lambda it: it.get("timestamp_ms") or it.get("timestamp") or 0):
        text = message.get("content") or message.get("text") or ""
        text = text if text.isascii() else _repaired(text)
        sender, first_name = _names(message.get("sender_name") or message.get("senderName") or "")
        if (
            message.get("type", "Generic") not in _WRITTEN
            or message.get("is_unsent")
            or message.get("isUnsent")
            or "call_duration" in message
            or _NOTICE.fullmatch(text)
            or (text.startswith(first_name) and _is_deed(text, sender, first_name))
        ):
            yield LeftOut.NOTICE
        else:
            yield post(text, sender or None, file)


@lru_cache(maxsize=1024)
def _names(escaped: str) -> tuple[str, str]:
    """A sender's full name and first name."""
    name = _repaired(escaped)
    return name, name.partition(" ")[0]


def _is_deed(text: str, *names: str) -> bool:
    """Whether the service wrote it about the sender."""
    return any(text.startswith(name) and _DEED.fullmatch(text, len(name) + 1) for name in names)


def _repaired(text: str) -> str:
    """The export escapes each UTF-8 byte as a character of its own, so "café" loads as "cafÃ©"."""
    try:
        return text.encode("latin-1").decode()
    except UnicodeError:
        return text
