"""Mastodon: the outbox.json of an account's archive."""

from typing import Any

from burble.readers.chat_marks import without_emoji_codes
from burble.readers.files import File
from burble.readers.parsing import has_keys, parse_json
from burble.readers.posts import post
from burble.readers.reasons import LeftOut, Records

_EVERYONE = {"https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public"}  # ActivityPub, 5.6


def recognises(file: File) -> bool:
    return has_keys(file.view(parse_json), "orderedItems")


def read(file: File) -> Records:
    from burble.readers.markup import fragment_text

    owner = file.beside("actor.json", lambda actor: parse_json(actor).get("preferredUsername"))
    for activity in file.view(parse_json)["orderedItems"]:
        if isinstance(activity, str):  # likes and bookmarks are lists of addresses
            yield LeftOut.NO_WORDS
        elif activity["type"] != "Create" or isinstance(activity["object"], str):
            yield LeftOut.REPOST if activity["type"] == "Announce" else LeftOut.NOTICE
        elif not (file.options.include_private or _is_public(activity)):
            yield LeftOut.PRIVATE
        else:
            text = without_emoji_codes(fragment_text(activity["object"].get("content") or "", file))
            if activity["object"].get("summary"):
                yield LeftOut.LABEL
            author = owner or activity.get("actor", "").rstrip("/").rpartition("/")[2]
            yield post(text, author or None, file)


def _is_public(activity: dict[str, Any]) -> bool:
    """Direct messages lie in the same file, and only their addresses tell them apart."""
    addressed = activity if "to" in activity else activity["object"]
    fields = (addressed.get("to") or (), addressed.get("cc") or ())
    return any(not _EVERYONE.isdisjoint([field] if isinstance(field, str) else field) for field in fields)
