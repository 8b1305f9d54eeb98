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

    @cached_property
    def compounds(self) -> dict[str, list[int]]:
        """By key, the tokens of which that word is a part: `Darcy's`, `Darcy--who`, but not `won't`."""
        joined = [key for key in self.tokens if not key.isalnum() and not key.endswith("n't")]
        joints = {ord(char): " " for char in set("".join(joined)) if unicodedata.category(char)[0] in "PS"}
        compounds: dict[str, list[int]] = defaultdict(list)
        for key in joined:
            for part in key.translate(joints).split():
                compounds[part] += self.tokens[key]
            # An emoji is no joint between letters, but a word of its own.
            for symbol in {char for char in key if unicodedata.category(char) == "So"}:
                compounds[symbol] += self.tokens[key]
        return dict(compounds)


def keys_of(spellings: list[str]) -> list[str]:
    return [bare.casefold().replace("’", "'") for bare in without_punctuation(spellings)]


def without_punctuation(spellings: list[str]) -> list[str]:
    """Each spelling, less the punctuation and white space around it."""
    others = set(re.sub(r"[^\W_]+", "", "".join(spellings)))
    marks = "".join(
        char for char in others if char.isspace() or char == "`" or unicodedata.category(char)[0] == "P"
    )
    return [spelling.strip(marks) for spelling in spellings]
