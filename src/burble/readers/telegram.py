"""Telegram: the result.json of one chat, or of a whole account."""

from typing import Any

from burble.readers.files import File
from burble.readers.parsing import first_of, has_keys, parse_json
from burble.readers.posts import cut, labelled_link, post
from burble.readers.reasons import LeftOut, Records


def recognises(file: File) -> bool:
    export = file.view(parse_json)
    if has_keys(export, "messages"):
        first = first_of(export["messages"])
        if first is None:
            return has_keys(export, "type", "id")
        return has_keys(first, "type", "date_unixtime") or has_keys(first, "type", "date", "id")
    return has_keys(export, "personal_information") or (has_keys(export, "chats") and has_keys(export["chats"], "list"))


def read(file: File) -> Records:
    export = file.view(parse_json)
    chats = [chat for key in ("chats", "left_chats") for chat in export.get(key, {}).get("list", ())]
    for chat in [export, *chats]:
        for message in chat.get("messages", ()):
            if message["type"] != "message":
                yield LeftOut.NOTICE
            elif "forwarded_from" in message:
                yield LeftOut.REPOST
            elif "via_bot" in message:
                yield LeftOut.BOT
            else:
                text = message.get("text", "")
                if isinstance(text, list):
                    text = "".join([_piece(piece, file) for piece in text])
                yield post(text, message.get("from") or str(message.get("from_id", "")) or None, file)


def _piece(piece: Any, file: File) -> str:
    if isinstance(piece, str):
        return piece
    if piece["type"] == "pre":
        return cut(LeftOut.CODE, file)
    if piece["type"] in ("link", "email", "phone") and not file.options.keep_links:
        return cut(LeftOut.ADDRESS, file)
    return labelled_link(piece["text"], piece.get("href", piece["text"]), file)
