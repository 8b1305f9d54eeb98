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
_BARE_NAME = re.compile(r'([^"<>@]*)<([^\s<>]+)>')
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
    # Gateways pad lines with spaces, and the parser then takes a message for one that is not encoded.
    if b"quoted-printable " in data or b"ncoding: base64 " in data:
        data = re.sub(rb"(?<![ \t])[ \t]++\n", b"\n", data)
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
    headers = {name.lower(): value for name, value in message.raw_items()}  # a Message searches them all each time
    name, address = _sender(headers.get("from", ""))
    labels = headers.get("x-gmail-labels", "").lower().split(",")
    if not _UNWANTED_LABELS.isdisjoint(map(str.strip, labels)):
        yield LeftOut.SPAM
    elif _ROBOT.match(address) or _is_automatic(headers):
        yield LeftOut.BOT
    elif message.get_content_type() in _ENCRYPTED or "-----BEGIN PGP MESSAGE" in (text := _text(message, file)):
        yield LeftOut.ENCRYPTED
    else:
        if "subject" in headers:
            yield LeftOut.LABEL
        yield post(own_words(text, name, file), name or address.partition("@")[0] or None, file)


@lru_cache(maxsize=1024)
def _sender(header: str) -> tuple[str, str]:
    """The sender's name, if the header gives one that is not itself an address, and the address."""
    # It can be in UTF-8, as RFC 6532 allows, which the parser leaves undecoded.
    header = header.encode("ascii", "surrogateescape").decode(errors="replace")
    # Careless programs leave the quotes off a name such as "Shop, Inc.", which then reads as two addresses.
    bare = _BARE_NAME.fullmatch(header.strip())
    name, address = (bare[1], bare[2]) if bare else parseaddr(header)
    with suppress(LookupError, ValueError, HeaderParseError):  # a name in an unknown encoding is none
        name = " ".join(str(make_header(decode_header(name))).split()).strip("'")
        return "" if "@" in name else name, address
    return "", address


def _is_automatic(headers: dict[str, str]) -> bool:
    """A newsletter or an automatic reply. A discussion list can be left too, but people can post to it."""
    is_newsletter = "list-unsubscribe" in headers and "list-post" not in headers
    return is_newsletter or headers.get("auto-submitted", "no").strip().lower() != "no"


def _text(part: Message, file: File) -> str:
    kind, parameters = _content_type(str(part.get("content-type", part.get_default_type())))
    if part.get_content_disposition() == "attachment" or not kind.startswith(("multipart/", "text/plain", "text/html")):
        file.count(LeftOut.ATTACHMENT)
        return ""
    if part.is_multipart():
        parts = [inner for inner in part.get_payload() if isinstance(inner, Message)]
        if kind == "multipart/alternative":  # the same words in several forms, the plainest first
            return next(filter(str.strip, (_text(inner, file) for inner in parts)), "")
        return "\n\n".join(filter(None, (_text(inner, file) for inner in parts)))
    if (
        kind.startswith("multipart/") or "name" in parameters
    ):  # one that has lost the lines between its parts, or a file
        file.count(LeftOut.ATTACHMENT)
        return ""
    text = with_lf(_decoded(part, parameters.get("charset"), file))
    if kind == "text/html":
        from burble.readers.markup import fragment_text

        return fragment_text(without_quoted_markup(text, file), file)
    if parameters.get("format") == "flowed":  # RFC 3676: a line that ends in a space runs on
        joint = "" if parameters.get("delsp") == "yes" else " "
        text = re.sub(r"(?m)^(?!>|-- $)(.*) \n(?![>\n]|-- $)", lambda line: line[1] + joint, text)
    return text


@lru_cache(maxsize=256)
def _content_type(header: str) -> tuple[str, dict[str, str]]:
    """The type and its parameters, in lower case. A mailbox has few different ones, and parsing them is slow."""
    part = Message()
    part["content-type"] = header.lower()
    return part.get_content_type(), {name: str(value) for name, value in part.get_params([])}


def _decoded(part: Message, stated: str | None, file: File) -> str:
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
        if stated:
            # Mail programs that say Latin-1 mean Windows' superset of it, with its curly quotes.
            return data.decode("cp1252" if stated == "iso-8859-1" else stated)
    with suppress(UnicodeError):
        if decoded := decode(data):
            return decoded.text
    file.count(LeftOut.ATTACHMENT)
    return ""
