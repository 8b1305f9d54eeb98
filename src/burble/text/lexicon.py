"""Find the tokens that a user means by a word, whatever its letter case and punctuation.

The key of both `“Darcy,` and `DARCY.` is `darcy`. A token with an empty key, such as a dash, is a filler.
"""

import re
import unicodedata
from collections import defaultdict
from functools import cached_property

from burble.text.vocabulary import BOUNDARY, Vocabulary


class Lexicon:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._spellings = vocabulary.spellings
        self.keys = keys_of(vocabulary.spellings)
        tokens = defaultdict(list)
        for token, key in enumerate(self.keys):
            tokens[key].append(token)
        self.fillers = frozenset(tokens.pop("")) - {BOUNDARY}
        self.tokens: dict[str, list[int]] = dict(tokens)  # by key

    def holding(self, punctuation: str) -> list[int]:
        """The tokens that have this punctuation in them."""
        return [token for token, spelling in enumerate(self._spellings) if punctuation in spelling]

    def compounds(self, key: str) -> list[int]:
        """The tokens of which the word is a part: `Darcy's`, `Darcy--who` and `pizza❤️`, but not `won't`."""
        keys, tokens = self._compound_keys, []
        for match in re.finditer(re.escape(key), keys):
            start, end = match.span()
            if not _is_one_word(keys[start - 1 : start + 1]) and not _is_one_word(keys[end - 1 : end + 1]):
                tokens += self.tokens.get(keys[keys.rfind("\n", 0, start) + 1 : keys.find("\n", end)], [])
        return tokens

    @cached_property
    def _compound_keys(self) -> str:
        return "\n".join(["", *(key for key in self.tokens if not key.isalnum() and not key.endswith("n't")), ""])


def _is_one_word(pair: str) -> bool:
    """Whether two neighbouring characters belong together. A mark goes with a letter, but not with an emoji."""
    kinds = [unicodedata.category(char)[0] for char in pair]
    return set(kinds) <= set("LNM") and "\ufe0f" not in pair


def keys_of(spellings: list[str]) -> list[str]:
    return [bare.casefold().replace("’", "'") for bare in without_punctuation(spellings)]


def without_punctuation(spellings: list[str]) -> list[str]:
    """Each spelling, less the punctuation and white space around it."""
    others = set(re.sub(r"[^\W_]+", "", "".join(spellings)))
    marks = "".join(char for char in others if char.isspace() or char == "`" or unicodedata.category(char)[0] == "P")
    return [spelling.strip(marks) for spelling in spellings]
