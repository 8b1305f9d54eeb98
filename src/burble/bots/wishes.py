"""What a mention asks for, and what is left of a post once it is fit to learn."""

import re
import unicodedata
from typing import Literal, NamedTuple

from burble.bots.guards import hazard_in, words_of
from burble.bots.messages import MAX_CHARS, Mention
from burble.readers.posts import GAP, close_gaps, visible, without_addresses

_HANDLE = re.compile(r"@(\w(?:[\w.@-]*\w)?)")
_HASHTAG = re.compile(r"(?<![\w&/])#(?=\d*[^\W\d])([^\s#@!-/:-?\[-^`{-~’”…。、]{1,100})")
_POLITE = r"(?:(?:please|pls|just|now|ok|okay|hey|bot|thanks|can you|could you|will you|i said) )*"
_STOP = re.compile(
    rf"{_POLITE}(?:(?:stop )+(?:it |this |that |all |\w+ing .*)?|unsubscribe (?:me )?|opt ?(?:me )?out "
    rf"|leave me alone |go away |do(?: not|n ?t) (?:reply|talk) to me (?:again )?){_POLITE}"
)
_FORGET = re.compile(rf"{_POLITE}forget (?:about )?me {_POLITE}")
_IMITATE = re.compile(
    r"\b(?:imitate|impersonate|mimic|(?:talk|sound|write|post) like)\b:?\s*+"
    rf"(?:(me|myself)\b|{_HANDLE.pattern}|(#)|[.!?]*+\s*$)",
    re.IGNORECASE,
)


class Wish(NamedTuple):
    kind: Literal["stop", "forget", "person", "topic", "chat"]
    subject: str = ""  # an account's id, empty if it is unknown; or a hashtag
    is_explicit: bool = True  # a hashtag alone may be no request at all


def wish_of(mention: Mention) -> Wish:
    text = unicodedata.normalize("NFKC", mention.text)
    for sentence in re.split(r"[.!?;,\n]", _HANDLE.sub(" ", text)):
        said = " ".join([*words_of(sentence), ""])
        if _STOP.fullmatch(said):
            return Wish("stop")
        if _FORGET.fullmatch(said):
            return Wish("forget")
    asked = _IMITATE.search(text)
    if asked and not asked[3]:
        return Wish("person", mention.named.get(asked[2].lower(), "") if asked[2] else mention.author)
    if hashtag := _HASHTAG.search(text, asked.start() if asked else 0):
        return Wish("topic", f"#{hashtag[1]}", bool(asked))
    return Wish("chat")


def prose_of(text: str) -> str:
    """The text less its links, addresses, handles and closing hashtags. Other hashtags become words."""
    words = _HANDLE.sub(GAP, without_addresses(visible(text[:MAX_CHARS]))).split()
    while words and words[-1].startswith(("#", GAP)):
        words.pop()
    words = close_gaps(" ".join(word.removeprefix("#") for word in words)).split()
    return " ".join(word for word in words if not hazard_in(word))
