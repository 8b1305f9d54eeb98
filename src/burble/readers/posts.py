"""Make a document of one post or message, holding only the words that its author wrote.

"@kit see https://example.org/map, or ring 020 7946 0000" gives "see, or ring"
"""

import re
from collections.abc import Callable

from burble.readers.files import File, without_colours
from burble.readers.phones import PHONE_SIGN, phone_spans
from burble.readers.reasons import LeftOut
from burble.text.documents import Document

GAP = "\0"  # stands where something was cut out, until the spaces around it are mended

# Each pattern is either bounded or can start only at the start of a word, so that it runs in linear time.
_URL_PIECE = r"""[^\s<>"“”«»()\0\u3000-\u30ff\uff00-\uffef]*"""
_URL_TAIL = rf"{_URL_PIECE}(?:\([^\s()]{{0,200}}\){_URL_PIECE})*(?<![.,;:!?'’\]])(?:\.\.\.)?"
_LINK = rf"[hHfFwW](?i:(?:ttps?|tp)://|(?<![A-Za-z@].)ww\.\w){_URL_TAIL}"
_APP_LINK = rf"(?<![A-Za-z])(?:[A-Za-z]{{2,20}}://|tel:(?=[+\d])){_URL_TAIL}"
_LABEL = r"A-Za-z0-9À-ÖØ-öø-ž-"
# Endings that show a link with no path after them. Those that are common words, such as "it", do not.
_ENDINGS = "com|org|net|edu|gov|io|info|biz|xyz|dev|app|social|gg|tv|fm|ly|eu|uk|de|fr|nl|ch|pl|ru|ca|br|jp|cn|nz"
_PATH = rf"(?::\d{{2,5}})?[/?#][\w@#?]{_URL_TAIL}"
_BARE_LINK = rf"""
    pic\.twitter\.com/\w+
    | (?<![@./{_LABEL}]) (?!(?i:asp|vb|ado|ml)\.(?i:net)\b(?!/))  # names of Microsoft's .NET
      (?:[{_LABEL}]{{1,63}}\.){{1,5}}
      (?: (?:{_ENDINGS}|COM|ORG|NET)\b (?:{_PATH}|:\d{{2,5}}|/)?
        | (?!and/|js/) (?:[a-z]{{2,12}}|(?<=\d\.)\d{{1,3}}(?=:)) (?=[:/]) {_PATH} )
"""
_EMAIL = r"(?<![\w.+%-])(?:mailto:|@)?[\w.+%-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,5}\.[^\W\d_]{2,24}"
_LINKS = re.compile(_LINK)
_APP_LINKS = re.compile(_APP_LINK)
_BARE_LINKS = re.compile(_BARE_LINK, re.VERBOSE)
_EMAILS = re.compile(_EMAIL)
_LINK_SIGN = re.compile(r"\.(?:[^\W\d]|\d+:)")
KEY_SIGN = "PRIVATE KEY"  # in its first line and its last
_PRIVATE_KEY = re.compile(r"(?s)-----BEGIN [A-Z ]{0,20}PRIVATE KEY.*?(?:-----END [A-Z ]{1,40}-----|\Z)")

_HANDLE = r"@\w[\w.@-]*+"
_MENTION = re.compile(_HANDLE)
_OPENING_MENTIONS = re.compile(rf"(?:[\s\0]*+\.?{_HANDLE}(?!['’]\w)[,:]?)+")
# Control codes, direction marks and halves of surrogate pairs. Joiners stay: emoji are built with them.
_UNSEEN = re.compile("[\x01-\x08\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
_GAPS = re.compile(r"\0[\0 ]*")
# Most posts are plain words, at most with @names before them and a link after, which one quick match can show.
_PLAIN = (
    "[\n !\"$%'()+,;=?A-Za-z\xa0-\u05ff\u200d\u2010-\u2027"  # no digit, full stop, colon or mark
    "\u2600-\u9fff\uac00-\ud7a3\ufe0f\U0001f000-\U0001faff-]"  # East Asian scripts, and emoji
)
_HARMLESS = r"\.(?!\w)|: |[0-9]{1,4}+(?!\W{0,3}\d)"  # stops that end something, and short lone numbers
_SIMPLE = re.compile(
    r"(?:@[A-Za-z][A-Za-z0-9_]*+ )*+(?!https:)"
    rf"([^\W\d_]{_PLAIN}*+(?:\.\Z|(?:(?:{_HARMLESS}){_PLAIN}*+)*+))"  # the words, and a link's "https"
    r"(|(?<= https)://[A-Za-z0-9./?=%-]++(?<![.?]))"  # the rest of the link, if any
)
_LONG = 1000  # characters, above which ten searches for a digit are quicker than one for a pattern
_ALNUM = re.compile(r"[^\W_]")
_new_tuple = tuple.__new__
_ADDRESS, _NAME = LeftOut.ADDRESS, LeftOut.MENTION  # looking up a member takes as long as counting it


def post(
    text: str, author: str | None, file: File, unmarked: Callable[[str, File], str] | None = None
) -> Document | LeftOut:
    """`unmarked` takes out a service's own markup. A simple post has none, and skips it."""
    simple = KEY_SIGN not in text and _SIMPLE.fullmatch(text)
    if simple and simple[1] == text:
        words = text
    elif simple and not (simple[2] and file.options.keep_links):
        words = simple[1]
        if simple[2]:
            words = words.removesuffix("https")
            file.job.cut[_ADDRESS] += 1
        if text[0] == "@":
            file.job.cut[_NAME] += text.count("@")
    elif not (words := _cleaned(unmarked(text, file) if unmarked else text, file)):
        return LeftOut.NO_WORDS
    # Document(...) would do the same through a Python function, which shows at this speed.
    return _new_tuple(Document, (words.strip(), file.source, author, "post"))


def _cleaned(text: str, file: File) -> str:
    """The text without addresses and opening @names, or nothing if it has no words of its own."""
    if not text.isprintable():
        text = visible(text)
    if KEY_SIGN in text:
        text = without(_PRIVATE_KEY, text, LeftOut.KEY, file)
    if not file.options.keep_links:
        whole, text = text, without_addresses(text)
        if text != whole:
            file.count(_ADDRESS, text.count(GAP) - whole.count(GAP))
    words = text
    if "@" in text:
        if opening := _OPENING_MENTIONS.match(text):
            text = text[opening.end() :]
            file.count(_NAME, len(opening[0].split()))
        words = _MENTION.sub("", text).lstrip() if "@" in text else text.lstrip()
    if not (words[:1].isalnum() or _ALNUM.search(words)):
        return ""
    text = text.rstrip(" \0")
    return close_gaps(text) if GAP in text else text


def visible(text: str) -> str:
    return _UNSEEN.sub("", without_colours(text))


def without_addresses(text: str) -> str:
    """The text with a `GAP` for each link, e-mail address and phone number."""
    # Most posts hold none, and these signs are much quicker to look for than the patterns.
    if "://" in text or "ww." in text or "WW." in text:
        text = _LINKS.sub(GAP, text)
    if ":" in text and ("://" in text or "tel:" in text):
        text = _APP_LINKS.sub(GAP, text)
    if "." in text and _LINK_SIGN.search(text):
        text = _BARE_LINKS.sub(GAP, _EMAILS.sub(GAP, text) if "@" in text else text)
    if len(text) > _LONG and text.isascii() and not any(map(text.__contains__, "0123456789")):
        return text
    return _without_phones(text) if PHONE_SIGN.search(text) else text


def _without_phones(text: str) -> str:
    pieces, done = [], 0
    for start, end in phone_spans(text):
        pieces.append(text[done:start])
        done = end
    return GAP.join([*pieces, text[done:]])


def close_gaps(text: str) -> str:
    """Join the pieces around each `GAP`, with no doubled space, empty brackets or space before a comma."""
    first, *rest = _GAPS.split(text)
    pieces = [first.rstrip(" ")]
    for piece in rest:
        if pieces[-1][-1:] + piece[:1] in ("()", "[]", "<>"):
            pieces[-1], piece = pieces[-1][:-1].rstrip(" "), piece[1:].lstrip(" ")
        joins_closely = piece[:1] in ".,;:!?)\n" or pieces[-1].endswith(("\n", "("))
        pieces.append(("" if joins_closely else " ") + piece.rstrip(" "))
    return "".join(pieces)


def labelled_link(label: str, url: str, file: File) -> str:
    """What is left of a link that hides behind words."""
    if label == url:
        return label
    return f"{label} {url}" if file.options.keep_links else cut(LeftOut.ADDRESS, file, label)


def cut(reason: LeftOut, file: File, leaving: str = GAP) -> str:
    """What stands in a post for something that is taken out of it, which is counted."""
    file.count(reason)
    return leaving


def without(pattern: re.Pattern[str], text: str, reason: LeftOut, file: File | None, leaving: str = GAP) -> str:
    """The text with each match taken out, and counted if it is from a file."""
    text, matches = pattern.subn(leaving, text)
    if matches and file:
        file.count(reason, matches)
    return text


def unescape(text: str) -> str:
    """Undo HTML entities, but only those with their semicolon: "R&D" and "?a&copy=1" hold none."""
    if "&" not in text:
        return text
    import html

    return re.sub(r"&#?\w{1,32};", lambda entity: html.unescape(entity[0]), text)
