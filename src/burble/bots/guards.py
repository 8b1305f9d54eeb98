"""What no post may hold. The patterns are wider than any service's own, since refusing a text costs next to nothing."""

import codecs
import unicodedata
from collections.abc import Iterable

import regex

from burble.text.scripts import UNSPACED_RANGES, has_unspaced

_HAZARDS = regex.compile(
    r"""
      (?P<a_ping_or_address> @ )
    | (?P<a_hashtag> \#\S | \$[a-z] )
    | (?P<a_link>
          :// | \b(?:mailto|tel|sms|xmpp|magnet):\S
        | [^\s.]\.[\p{L}\p{M}]{2}                # X links end.So, and new endings appear every year
        | [a-z\d]。[a-z]{2}                      # browsers read this stop as a dot
        | \d\.\d+\.\d+\.\d
        | (?:\bdot|\s\.|[(\[{](?:\.|dot)[)\]}]) \s* (?:com|net|org|io|gg|xyz)\b )
    | (?P<a_phone_number> \d(?:(?!,\d{3}\b)[^\p{L}\d]{0,3}\d){6} )  # but not 1,000,000
    | (?P<a_control_character> (?!\n)[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}\ufeff\u202a-\u202e\u2066-\u2069] )
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_ACCENTS = regex.compile(r"[\u0300-\u036f]")
_WORD = regex.compile(rf"(?=\w)[{UNSPACED_RANGES}]|[^\W_{UNSPACED_RANGES}]+")

# Old books and strangers both supply slurs. In ROT13, to spare the reader.
_SLURS = codecs.decode(
    "avttre avttn snttbg snt qlxr genaal xvxr lvq fcvp jrgonpx puvax tbbx pbba qnexvr qnexl cnxv enturnq gbjryurnq"
    " jbc qntb tlccb fdhnj erqfxva vawha ergneq ergneqrq",
    "rot13",
).split()
_COPY_SHARE = 0.6


def hazard_in(text: str) -> str | None:
    """What the text holds that could reach beyond the post, whether read as it stands or as it looks."""
    found = _HAZARDS.search(text)
    if not found and not text.isascii():
        found = _HAZARDS.search(unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)))
    return str(found.lastgroup).replace("_", " ") if found else None


def words_of(text: str) -> list[str]:
    """The words without case, accents, punctuation or disguise. In an unspaced script each character is one."""
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", _INVISIBLE.sub("", text)))
    return _WORD.findall(text.casefold())


def normalised(text: str) -> str:
    """Equal for texts that a reader would call the same. Saved states depend on it."""
    return " ".join(words_of(text)) or text.strip()


class BlockList:
    """Words and phrases, matched as whole words and with a plural ending."""

    def __init__(self, phrases: Iterable[str]) -> None:
        phrases = [phrase for phrase in (*_SLURS, *phrases) if phrase.strip()]
        self._symbols = [phrase.strip() for phrase in phrases if not words_of(phrase)]
        self._pattern = regex.compile(r" \L<phrases>(?:e?s)? ", phrases={normalised(phrase) for phrase in phrases})

    def matches(self, text: str) -> bool:
        return bool(self._pattern.search(f" {normalised(text)} ")) or any(symbol in text for symbol in self._symbols)


class CopyLimit:
    """Keeps runs of strangers' words short.

    The model's own limit will not do: the operator may lift it, and it takes "Buy" and "buy" for different words.
    """

    def __init__(self, texts: Iterable[str], longest_run: int) -> None:
        self._texts = "\n".join(f" {normalised(text)} " for text in texts)
        self._longest_run = longest_run

    def is_broken_by(self, text: str) -> bool:
        words = words_of(text) or [text.strip()]
        longest = self._longest_run * (2 if has_unspaced(text) else 1)
        too_many = min(longest, int(len(words) * _COPY_SHARE)) + 1
        runs = (words[start : start + too_many] for start in range(len(words) - too_many + 1))
        return any(f" {' '.join(run)} " in self._texts for run in runs)
