"""Discord: the data package of an account, which holds its owner's messages only."""

from burble.readers.discord import plain
from burble.readers.files import File
from burble.readers.parsing import first_of, has_keys, parse_json
from burble.readers.posts import post
from burble.readers.reasons import LeftOut, Records
from burble.readers.tables import is_json, parse_csv

_PRIVATE_TYPES = (1, 3, 12, "DM", "GROUP_DM", "PRIVATE_THREAD")  # older packages give the API's number


def recognises(file: File) -> bool:
    if is_json(file):
        return has_keys(first_of(file.view(parse_json)), "ID", "Timestamp", "Contents")
    return file.view(parse_csv).has("id", "timestamp", "contents", "attachments")


def read(file: File) -> Records:
    if is_json(file):
        texts = [message["Contents"] or "" for message in file.view(parse_json)]
    else:
        texts = file.view(parse_csv).column("contents")
    withheld = not file.options.include_private and file.beside("channel.json", _is_direct)
    for text in reversed(texts):  # the newest is first
        yield LeftOut.PRIVATE if withheld else post(text, None, file, plain)


def _is_direct(file: File) -> bool:
    channel = parse_json(file)
    return channel.get("type") in _PRIVATE_TYPES or bool(channel.get("recipients"))
