"""IRC logs, as irssi, WeeChat, ZNC, HexChat and Supybot write them."""

import re

from burble.readers.files import File
from burble.readers.posts import KEY_SIGN, post
from burble.readers.reasons import LeftOut, Records
from burble.text.decoding import decode, with_lf

_DATE = r"\d{1,4}[./-]\d\d?[./-]\d{1,4},?[T ]|\w{3} \d\d "
_STAMP = rf"\[?+(?:{_DATE})??\d\d?:\d\d(?::\d\d)?+(?:\]|(?:\.\d+)?(?: ?[AaPp][Mm]|Z|[+-]\d\d:?\d\d)?\]?)"
_NICK = r"[\w\[\]\\`^{|}\u2600-\U0001faff][^\s<>:@]*"  # bridges and newer servers allow more than the RFC does
_SPEAKER = rf"<[ \xa0@+%&~]?({_NICK})>[ \xa0\t]"
# WeeChat always gives the full date, which a timetable with tabs does not.
_WEECHAT = rf"\d{{4}}-\d\d-\d\d \d\d:\d\d:\d\d\t[@+%&~]?({_NICK})\t"
_MESSAGE = re.compile(rf"\n(?:(?:{_STAMP})?[ \xa0\t]*+{_SPEAKER}|{_WEECHAT})(.*)")
_LOG_LINE = re.compile(rf"{_STAMP}\s|---|\*\*\*|\* |{_SPEAKER}")
# On a quiet day people only come and go, and those lines show their hosts.
_PROOF = re.compile(
    rf"\n(?:{_STAMP}[ \xa0\t]*+(?:{_SPEAKER}|\*\*\* (?:Joins|Parts|Quits):|(?:-!-|-->|<--)\s.*@)|{_WEECHAT})"
)
_KEY_LINE = re.compile(r"[\w+/=]* *|-----END .*|(?:Proc-Type|DEK-Info): .*")
_COLOUR = re.compile(r"\x03(?:\d\d?(?:,\d\d?)?)?|\x04[\da-fA-F]{6}")


def recognises(file: File) -> bool:
    lines = [line for line in file.head.split("\n") if line.strip()]
    if sum(_LOG_LINE.match(line) is not None for line in lines) < 0.75 * len(lines):
        return False
    if re.match(_SPEAKER, file.head):  # pasted without its times
        return "htm" not in file.suffix and "</" not in file.head and len(lines) > 1
    return _PROOF.search("\n" + with_lf(file.decoded.text)) is not None


def read(file: File) -> Records:
    text = "\n" + _text(file)
    # Other lines, and then the nick, WeeChat nick and words of a message, in turn.
    parts = _MESSAGE.split(_COLOUR.sub("", text) if "\x03" in text or "\x04" in text else text)
    nicks = [nick or weechat_nick for nick, weechat_nick in zip(parts[1::4], parts[2::4], strict=True)]
    present = set(nicks)
    pasting: set[str] = set()  # those who are within a private key, which comes a line to a message
    for nick, said in zip(nicks, parts[3::4], strict=True):
        if nick in pasting and _KEY_LINE.fullmatch(said):
            if said.startswith("-----END"):
                pasting.remove(nick)
            yield LeftOut.KEY
            continue
        if pasting or KEY_SIGN in said:
            pasting = pasting | {nick} if "-----BEGIN" in said and KEY_SIGN in said else pasting - {nick}
        if ": " in said and said.partition(": ")[0] in present:  # IRC's form of an opening @name
            said = said.partition(": ")[2]
            file.count(LeftOut.MENTION)
        yield post(said, nick, file)
    yield from (LeftOut.NOTICE for line in "".join(parts[::4]).split("\n") if line)


def _text(file: File) -> str:
    """IRC has no encoding of its own: each line is in that of whoever typed it."""
    if file.options.encoding or (file.decoded.encoding.startswith("utf") and file.decoded.stray_bytes < 2):
        return file.text
    lines = file.data.splitlines()
    # One line is too little to tell legacy code pages apart, so all that are not UTF-8 decide together.
    legacy = decode(b"\n".join(line for line in lines if not _is_utf8(line)))
    encoding = legacy.encoding if legacy else "utf-8"
    return "\n".join(line.decode("utf-8-sig" if _is_utf8(line) else encoding, "ignore") for line in lines)


def _is_utf8(line: bytes) -> bool:
    return line.decode(errors="ignore").encode() == line
