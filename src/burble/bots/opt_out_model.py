"""Two logistic regressions over a mention: is it an opt-out, and does it ask only to be forgotten?

`training/opt_outs.py` writes the weights. Run it after any change to the features, or to the spellings that feed them.
"""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

WEIGHTS = Path(__file__).with_name("opt_out_weights.json")
SIGNS = "🛑⛔🚫✋🔇🔕🤐🤫🙅🖕"

# Words of a kind share their evidence, so one that the training table lacks still counts.
_KINDS = {
    "ME": "me myself us",
    "MY": "my mine our",
    "YOU": "you yourself bot bots robot robots machine automated ai",
    "YOUR": "your yours these",
    "THEY": "he she they him her his their people",
    "NOT": "not no never nothing none zero without dnt nor",
    "STOP": "stop quit cease desist halt end discontinue terminate cancel disable deactivate suspend pause refrain"
    " enough done finished over",
    "QUIT": "unsubscribe unsub opt optout unenroll deregister withdraw revoke blacklist blocklist untag unfollow",
    "GO": "go leave stay keep get move walk run",
    "AWAY": "away off out alone elsewhere else gone peace begone scram shoo gtfo disappear vanish goodbye farewell",
    "HUSH": "shut quiet silence silent hush shush shh stfu zip peep",
    "BAN": "block mute report ignore skip exclude omit spare",
    "CONTACT": "reply respond response answer message msg contact tag mention ping dm notify notification comment"
    " interact interaction engage communicate communication correspondence send hear receive talk speak write chat",
    "PESTER": "bother pester harass harassment spam annoy bug stalk haunt hound nag badger flood clog clutter creepy"
    " unwanted unwelcome unsolicited uncomfortable intrusive",
    "SICK": "sick tired fed hate dislike object",
    "ERASE": "forget forgotten unlearn delete deletion erase erasure wipe purge scrub remove removal clear flush"
    " expunge destroy discard nuke trash bin dump toss strip rid drop scratch",
    "LEARN": "learn learnt train scrape use reuse store save retain collect harvest gather log record archive index"
    " analyse analyze process feed remember steal stole borrow study",
    "COPY": "imitate imitation mimic mimicking mimicked impersonate impersonation impression copy parrot clone parody"
    " remix pretend mock",
    "WORDS": "data post tweet toot skeet word writing text content account profile info information history stuff style"
    " voice timeline thread handle name details sentence inbox trace",
    "STORE": "list model dataset database corpus memory system chain brain",
    "WANT": "want wish need like prefer rather appreciate love interested welcome",
    "ALLOW": "consent permission permit allow agree authorise authorize invite ask",
    "AGAIN": "again ever more further anymore permanently future longer last final",
    "ALL": "everything anything whatever all any every",
    "PLEASE": "please pls plz kindly",
    "SIGN": " ".join(SIGNS),
    "ASK": "what why how when where who",
}
# Any word that is neither here nor of a kind is a TOPIC. An opt-out has few: it is about the bot and the speaker.
_GRAMMAR = (
    "i we it this that those them the a an am is are was were be been being do does did have has had can could will"
    " would should must may to of from with for on in at by about as into under and or if up down back here there too"
    " let make take put give said say see someone somebody anyone nobody one time than"
)
# Few opt out without one of these. The rest of an opt-out is words that any mention has.
_REFUSALS = {"NOT", "STOP", "QUIT", "GO", "AWAY", "HUSH", "BAN", "PESTER", "SICK", "ERASE", "SIGN"}
_REACH = 5  # words within which two kinds make a pair
_SHORT = 4  # words up to which the length is evidence: a bare verb is a command


def _forms(word: str) -> Iterator[str]:
    stem = word.removesuffix("e")
    yield from (f"{word}s", f"{word}es", f"{stem}ed", f"{stem}ing", f"{word}{word[-1]}ing", f"{word}{word[-1]}ed")
    if word.endswith("y"):
        yield from (f"{word[:-1]}ies", f"{word[:-1]}ied")


_INFLECTED = ("BAN", "CONTACT", "PESTER", "ERASE", "LEARN", "COPY", "WORDS", "STORE", "ALLOW", "QUIT")
_KIND_OF = {form: kind for kind in _INFLECTED for word in _KINDS[kind].split() for form in _forms(word)} | {
    word: kind for kind, words in _KINDS.items() for word in words.split()
}
_KIND_OF |= {word: word for word in _GRAMMAR.split()}


def _slips(word: str) -> Iterator[str]:
    """With an inner letter dropped, doubled or swapped with the next."""
    for at in range(1, len(word) - 1):
        yield word[:at] + word[at + 1 :]
        yield word[: at + 1] + word[at:]
        yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]


# A slip in a shorter word is too often another word.
_KIND_OF = {slip: kind for word, kind in _KIND_OF.items() if len(word) > 6 for slip in _slips(word)} | _KIND_OF


def _denied(kinds: list[str]) -> list[str]:
    """A mark for each word that a "not" turns round: "don't reply" opts out, and "don't stop" does not."""
    return ["!" * ("NOT" in kinds[max(0, at - _REACH) : at]) for at in range(len(kinds))]


def features_of(clauses: Iterable[Sequence[str]]) -> dict[str, float]:
    """Of the words of each clause. Letter runs weigh less, being many; they are there for typing slips."""
    found: dict[str, float] = {}
    count = topics = refusals = 0
    for words in clauses:
        count += len(words)
        kinds = ["^", *(_KIND_OF.get(word, "TOPIC") for word in words), "$"]
        topics += kinds.count("TOPIC")
        refusals += sum(kind in _REFUSALS for kind in kinds)
        denied = _denied(kinds[1:-1])
        for word, kind, mark in zip(words, kinds[1:-1], denied, strict=True):
            padded = f"<{word}>"
            found.update((f"~{mark}{padded[at : at + 4]}", 0.25) for at in range(len(padded) - 3))
            found[mark + word] = found[mark + kind] = 1.0
        marked = [mark + kind for mark, kind in zip(["", *denied, ""], kinds, strict=True)]
        found.update((f"{a} {b}", 0.7) for a, b in (*pairwise(["^", *words, "$"]), *pairwise(marked)))
        found.update((" ".join(kinds[at : at + 3]), 0.5) for at in range(len(kinds) - 2))
        known = [(at, marked[at]) for at, kind in enumerate(kinds) if kind in _KINDS or kind in ("i", "^", "TOPIC")]
        for index, (at, kind) in enumerate(known):
            near = [other for place, other in known[index + 1 : index + 1 + _REACH] if place - at <= _REACH]
            found.update((f"{kind}+{other}", 0.7) for other in near)
            found.update((f"{kind}+{a}+{b}", 0.5) for a, b in pairwise(near))
    found[f"#{min(count, _SHORT)}"] = 1.0
    found[f"#topics{min(topics, _SHORT)}"] = 1.0
    found["#refusal" if refusals else "#no refusal"] = 2.0
    # Or a long mention would add up to certainty by its length alone.
    scale = math.sqrt(20 / max(10, sum(value * value for value in found.values())))
    return {name: value * scale for name, value in found.items()} | {"#": 3.0}


@cache
def _weights() -> dict[str, list[int]]:
    weights: dict[str, list[int]] = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return weights


def scores_of(features: dict[str, float]) -> tuple[float, float]:
    """The log odds of an opt-out, and of its asking only to be forgotten."""
    weights = _weights()
    known = [(value / 100, weights[name]) for name, value in features.items() if name in weights]
    return sum(value * pair[0] for value, pair in known), sum(value * pair[1] for value, pair in known)
