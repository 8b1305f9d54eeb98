"""IRC logs, as irssi, WeeChat, ZNC, HexChat and Supybot write them."""

import re

from burble.readers.files import File, with_lf
from burble.readers.posts import post
from burble.readers.reasons import LeftOut, Records
from burble.text.decoding import decode

_STAMP = r"\[?(?:\d{4}-\d\d-\d\d[T ]|\w{3} \d\d )?\d\d?:\d\d(?::\d\d)?(?:Z|[+-]\d\d:?\d\d)?\]?"
_NICK = r"[\w\[\]\\`^{|}][\w\[\]\\`^{|}.-]*"
_MESSAGE = re.compile(rf"\n{_STAMP}(?:[ \t]*<[ @+%&~]?({_NICK})>[ \t]|\t[@+%&~]?({_NICK})\t)(.*)")
_LOG_LINE = re.compile(rf"{_STAMP}\s|---|\*\*\*")
_COLOUR = re.compile(r"\x03(?:\d\d?(?:,\d\d?)?)?|\x04[\da-fA-F]{6}")


def recognises(file: File) -> bool:
    lines = [line for line in file.head.split("\n") if line.strip()]
    stamped = sum(_LOG_LINE.match(line) is not None for line in lines)
    return (
        stamped >= 0.75 * len(lines)
        and _MESSAGE.search("\n" + file.decoded.text.replace("\r", "\n")) is not None
    )


def read(file: File) -> Records:
    text = "\n" + _text(file)
    messages = _MESSAGE.findall(_COLOUR.sub("", text) if "\x03" in text or "\x04" in text else text)
    for nick, weechat_nick, said in messages:
        yield post(said, nick or weechat_nick, file)
    yield from [LeftOut.NOTICE] * (sum(map(bool, text.split("\n"))) - len(messages))


def _text(file: File) -> str:
    """IRC has no encoding of its own: each line is in that of whoever typed it."""
    if file.options.encoding or file.decoded.encoding.startswith(("utf", "ascii")):
        return file.text
    return with_lf("\n".join(_line(line, file.decoded.encoding) for line in file.data.splitlines()))


def _line(line: bytes, legacy: str) -> str:
    # One line is too little to tell legacy code pages apart, so for those the whole file decides.
    alone = decode(line)
    return alone.text if alone and alone.encoding == "utf-8" else line.decode(legacy, "replace")
