"""Mail: an mbox, or one message as .eml or in a Maildir. Each message gives its sender's own words."""

import email
import re
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header, make_header
from email.message import Message
from email.utils import parseaddr
from functools import lru_cache

from burble.readers.files import File
from burble.readers.posts import post
from burble.readers.reasons import LeftOut, Records
from burble.readers.replies import own_words, without_quoted_markup
from burble.text.decoding import decode, with_lf

# The mailbox module opens only files on disk, and also cuts at any line of a body that starts with "From ".
SEPARATOR = r"\n(?=From \S+ .*\d:\d\d.*\n[!-9;-~]+:)"

_HEADERS = r"(?:From \S+ .*\n|\d+ *\n)?((?:[!-9;-~]+:.*\n(?:[ \t]+\S.*\n)*)+)"  # Apple Mail puts a length first
_TRANSPORT = {"message-id", "mime-version", "received", "return-path", "delivered-to", "content-type", "x-gm-thrid"}
_UNWANTED_LABELS = {"spam", "trash", "drafts", "draft"}
_ROBOT = re.compile(r"(?i)[\w.-]*(?:no-?reply|do-?not-?reply)|mailer-daemon@|postmaster@")
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


def recognises(file: File) -> bool:
    """A memo has From and Subject too, but no address in the one, and nothing that a mail program added."""
    start = file.head if _is_wide(file) else with_lf(file.start.decode("utf-8-sig", "replace")).lstrip()
    if not (headers := re.match(_HEADERS, start)):
        return False
    names = set(re.findall(r"(?m)^([\w-]+):", headers[1].lower()))
    has_sender = re.search(r"(?im)^from:.*@", headers[1]) is not None
    is_marked = start.startswith("From ") or file.suffix in (".eml", ".emlx", ".mbox")
    return len(names) > 1 and (has_sender or is_marked or len(names & _TRANSPORT) > 1)


def read(file: File) -> Records:
    data = file.text.encode() if _is_wide(file) else file.data.removeprefix(b"\xef\xbb\xbf")
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n").lstrip()
    if length := re.match(rb"(\d{1,12}) *\n", data):
        data = data[length.end() :][: int(length[1])]
    is_mbox = data.startswith(b"From ")
    for number, raw in enumerate(re.split(SEPARATOR.encode(), data) if is_mbox else [data], 1):
        try:
            message = email.message_from_bytes(re.sub(rb"\n>(>*From )", rb"\n\1", raw) if is_mbox else raw)
        except RecursionError:
            raise file.error(f"has parts nested too deeply to read, in message {number:,}.") from None
        if "from" not in message and number == 1 and not is_mbox:
            raise file.error("is cut short or is not mail: it has no From line.")
        yield from _records(message, file)


def _is_wide(file: File) -> bool:
    """Whether an editor saved it again as UTF-16."""
    return 0 in file.start[:8]


def _records(message: Message, file: File) -> Records:
    name, address = _sender(str(_raw_header(message, "from")))
    labels = str(message.get("x-gmail-labels", "")).lower().split(",")
    if not _UNWANTED_LABELS.isdisjoint(map(str.strip, labels)):
        yield LeftOut.SPAM
    elif _ROBOT.match(address) or _is_automatic(message):
        yield LeftOut.BOT
    elif message.get_content_type() in _ENCRYPTED or "-----BEGIN PGP MESSAGE" in (text := _text(message, file)):
        yield LeftOut.ENCRYPTED
    else:
        if "subject" in message:
            yield LeftOut.LABEL
        yield post(own_words(text, name, file), name or address.partition("@")[0] or None, file)


def _raw_header(message: Message, name: str) -> str:
    """A header that is in UTF-8, as RFC 6532 allows, would otherwise come with its letters replaced."""
    value = next((value for key, value in message.raw_items() if key.lower() == name), "")
    return value.encode("ascii", "surrogateescape").decode(errors="replace")


@lru_cache(maxsize=1024)
def _sender(header: str) -> tuple[str, str]:
    """The sender's name, if the header gives one that is not itself an address, and the address."""
    name, address = parseaddr(header)
    with suppress(LookupError, ValueError, HeaderParseError):  # a name in an unknown encoding is none
        name = " ".join(str(make_header(decode_header(name))).split()).strip("'")
        return "" if "@" in name else name, address
    return "", address


def _is_automatic(message: Message) -> bool:
    """A newsletter or an automatic reply. A discussion list can be left too, but people can post to it."""
    is_newsletter = "list-unsubscribe" in message and "list-post" not in message
    return is_newsletter or str(message.get("auto-submitted", "no")).strip().lower() != "no"


def _text(part: Message, file: File) -> str:
    kind = part.get_content_type()
    if part.get_content_disposition() == "attachment" or not kind.startswith(("multipart/", "text/plain", "text/html")):
        file.count(LeftOut.ATTACHMENT)
        return ""
    if part.is_multipart():
        parts = [inner for inner in part.get_payload() if isinstance(inner, Message)]
        if kind == "multipart/alternative":  # the same words in several forms, the plainest first
            return next(filter(str.strip, (_text(inner, file) for inner in parts)), "")
        return "\n\n".join(filter(None, (_text(inner, file) for inner in parts)))
    if kind.startswith("multipart/") or part.get_filename():  # the first has lost the lines between its parts
        file.count(LeftOut.ATTACHMENT)
        return ""
    text = with_lf(_decoded(part, file))
    if kind == "text/html":
        from burble.readers.markup import fragment_text

        return fragment_text(without_quoted_markup(text, file), file)
    if str(part.get_param("format", "")).lower() == "flowed":  # RFC 3676: a line that ends in a space runs on
        joint = "" if str(part.get_param("delsp", "")).lower() == "yes" else " "
        text = re.sub(r"(?m)^(?!>|-- $)(.*) \n(?![>\n]|-- $)", lambda line: line[1] + joint, text)
    return text


def _decoded(part: Message, file: File) -> str:
    """In the encoding that was given, or else the one that the part states, unless that turns out to be wrong."""
    payload = part.get_payload(decode=True)
    data = payload if isinstance(payload, bytes) else b""
    file.job.obeyed.add("encoding")
    if (given := file.options.encoding) and not _is_wide(file):
        try:
            return data.decode(given)
        except UnicodeError:
            raise file.error(f"has a message that is not valid {given}. Leave --encoding out.") from None
    with suppress(LookupError, ValueError):
        if stated := part.get_content_charset():
            # Mail programs that say Latin-1 mean Windows' superset of it, with its curly quotes.
            return data.decode("cp1252" if stated == "iso-8859-1" else stated)
    with suppress(UnicodeError):
        if decoded := decode(data):
            return decoded.text
    file.count(LeftOut.ATTACHMENT)
    return ""
