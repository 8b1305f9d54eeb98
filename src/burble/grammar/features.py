"""What the English labeller sees of a word: a few rows of its table of embeddings.

“Walking,   ->   the word "walking", its endings "ng" and "king", its start "wal", a capital, a quote, a comma
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from zlib import crc32

import numpy as np

from burble.engine.arrays import Ints
from burble.text.vocabulary import Vocabulary

FEATURES = 8  # rows for each word
HASHED = 4096  # the first rows are shared by all that is not a common word. Row 0 is for nothing
_LONGEST = 80  # characters of a token that are looked at
_PARTS = re.compile(r"([\W_]*)(.*?)([\W_]*)", re.DOTALL)
_PLAIN_MARKS = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "_": None, "*": None, "–": "—", "…": "..."})
_JOINT = re.compile("[—-]")


def spelled(vocabulary: Vocabulary, tokens: Ints) -> list[str]:
    """Without making a string of every other token, as `Vocabulary.spellings` does."""
    return vocabulary.strings.joined(tokens, np.ones(len(tokens), np.int64)) if len(tokens) else []


def parts_of(token: str) -> tuple[str, str, str]:
    """The punctuation before the word, the word, and the punctuation after it."""
    token = token[-_LONGEST:]
    if token.isalpha():
        return "", token, ""
    match = _PARTS.fullmatch(token.translate(_PLAIN_MARKS).replace("--", "—"))
    assert match
    return match[1], match[2], match[3]


def features_of(token: str, common_words: Mapping[str, int]) -> list[int]:
    """`common_words` gives the row of each word that has one to itself."""
    before, word, after = parts_of(token)
    shape = "digit" if word[:1].isdigit() else "lower" if word.islower() else "upper" if word.isupper() else "title"
    key, first_part = word.lower(), 0
    if "—" in key or ("-" in key and key not in common_words):  # "said—and" is two words with no space between
        shape += "—" if "—" in key else "-"
        first, *_, key = _JOINT.split(key)
        first_part = common_words.get(first.strip("\"',.;:!?"), 0)
    return [
        common_words.get(key, 0),
        first_part,
        _hashed("2", key[-2:]),
        _hashed("4", key[-4:]),
        _hashed("s", key[:3]),
        _hashed("c", shape),
        _hashed("b", before[-2:]),
        _hashed("a", after[:3]),
    ]


def kind_row(token: str, common_words: Mapping[str, int]) -> int:
    """The row that holds a token's usual part of speech: that of its word, or else of its capital or its ending."""
    word = _JOINT.split(parts_of(token)[1])[0].strip("\"',.;:!?")
    if (key := word.lower()) in common_words:
        return common_words[key]
    return _hashed("c", "title") if word.istitle() else _hashed("2", key[-2:])


@lru_cache(maxsize=16_384)
def _hashed(kind: str, text: str) -> int:
    return 1 + crc32((kind + text).encode("utf-8", "surrogatepass")) % (HASHED - 1) if text else 0
