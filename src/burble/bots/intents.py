"""What a mention asks for."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple

from burble.bots.cleaning import HANDLE
from burble.bots.guards import words_of
from burble.bots.messages import Mention
from burble.bots.opt_outs import Consent, consent_in

_HASHTAG = re.compile(r"(?<![\w&/])#(?=\d*[^\W\d])([^\s#@!-/:-?\[-^`{-~’”…。、]{1,100})")
_POLITE = r"(?:(?:please|pls|just|now|ok|okay|hey|hi|bot|thanks|can you|could you|will you|would you|i said) )*"
_MIMIC = "imitate|impersonate|mimic"
_IMITATE = re.compile(
    rf"\b(?:(?P<plainly>{_MIMIC})|(?:talk|sound|write|post) like)\b:?\s*+"
    rf"(?:(?P<whom>(?:me|myself)\b|#|{HANDLE.pattern})|[.!?]*+\s*$)",
    re.IGNORECASE,
)
_DENIAL = re.compile(r"\b(?:not|never|no|t|dont|stop|quit)\b")


class Intent(NamedTuple):
    kind: Literal["stop", "forget", "start", "person", "topic", "chat"]
    subject: str = ""  # an account's id, empty if it is unknown; or a hashtag
    is_explicit: bool = True  # a hashtag alone may be no request at all


def consent_of(mention: Mention) -> Consent | None:
    if mention.is_command:  # "stop" after /generate is a word to write about
        return "forget" if mention.text == "forget me" else None
    consent = consent_said(mention.text)
    return None if consent == "start" and mention.is_overheard else consent


@lru_cache(maxsize=1024)
def consent_said(text: str) -> Consent | None:
    """Kept by text, since a mention that waits is loaded from the state anew in each cycle."""
    return consent_in(HANDLE.sub(" ", unicodedata.normalize("NFKC", text)))


def intent_of(mention: Mention) -> Intent:
    if consent := consent_of(mention):
        return Intent(consent)
    if mention.is_overheard:  # nothing in it is a request to the bot
        return Intent("chat")
    text = unicodedata.normalize("NFKC", mention.text)
    asked = _request_in(text)
    if asked and asked["whom"] != "#":
        whom = (asked["whom"] or "").lower()
        return Intent("person", mention.named.get(whom[1:], "") if whom.startswith("@") else mention.author)
    if hashtag := _HASHTAG.search(text, asked.start() if asked else 0):
        return Intent("topic", f"#{hashtag[1]}", bool(asked))
    return Intent("chat")


def _clauses(text: str) -> list[str]:
    """The words of each, with a space after every one."""
    return [" ".join([*words_of(clause), ""]) for clause in re.split(r"[.!?;,\n]", HANDLE.sub(" ", text))]


def _request_in(text: str) -> re.Match[str] | None:
    """Neither "I don't want you to imitate me" nor "what does it sound like?" is consent."""
    if not (asked := _IMITATE.search(text)):
        return None
    before = _clauses(text[: asked.start()])[-1]
    is_plain = asked["plainly"] and asked["whom"] and not _DENIAL.search(before)
    return asked if is_plain or re.fullmatch(_POLITE, before) else None
