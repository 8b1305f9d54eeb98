"""Give each different token a number, in order of first appearance.

A dictionary does the numbering. In front of it stands a table of recent words that NumPy can search for
thousands at once, without making strings of them. The table holds the bytes of each word, not its hash, so
a collision only sends a word on to the dictionary.
"""

import sys
from collections import defaultdict
from functools import cached_property
from itertools import chain, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from burble.limits import check_time
from burble.text.strings import SPACE, WIDTH, Ints, decoded, gathered, padded, windows
from burble.text.vocabulary import BOUNDARY

_PART = 200_000  # characters at a time, so that a word is in the table before most of its uses are looked up
_SLOT_BITS = 18
_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)
_RETURN = ord("\r")  # which normalised text never holds
_WIDE_SPACES = "\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_MASKS = (np.tri(WIDTH + 1, WIDTH, -1, np.uint8) * 255).view(np.uint64)  # row n keeps the first n bytes


class Numbering:
    def __init__(self) -> None:
        self.numbers: dict[Any, int] = defaultdict(count(BOUNDARY + 1).__next__, {"": BOUNDARY})

    def of_tokens(self, passages: list[list[Any]]) -> Ints:
        """The numbers of the tokens, with a boundary before each passage."""
        lengths = np.fromiter(map(len, passages), np.int64, len(passages))
        numbers = np.fromiter(map(self.numbers.__getitem__, chain.from_iterable(passages)), np.int32, lengths.sum())
        return np.insert(numbers, np.cumsum(lengths) - lengths, BOUNDARY)

    def of_characters(self, passages: list[str]) -> Ints:
        """The same for code points. Here and in `of_words`, passages must hold no carriage return."""
        text = "\r".join(["", *passages])
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
        unseen = np.flatnonzero((self._by_code.take(codes) == BOUNDARY) & (codes != _RETURN))
        for code in dict.fromkeys(codes.take(unseen).tolist()):
            self._by_code[code] = self.numbers[chr(code)]
        return self._by_code.take(codes)

    def of_words(self, passages: list[str], keeping_lines: bool = False) -> Ints:
        """The same for the words that `str.split` finds; or, keeping lines, would if a line feed were a letter."""
        text, parts, start = " \r ".join(["", *passages]), [], 0
        while start < len(text):
            end = text.find(" ", start + _PART) % (len(text) + 1)
            parts.append(self._of_words(text[start:end], keeping_lines))
            start = end
        return np.concatenate(parts) if parts else np.zeros(0, np.int32)

    def _of_words(self, text: str, keeping_lines: bool) -> Ints:
        """The text begins with a space."""
        check_time()
        for space in "" if text.isascii() else _WIDE_SPACES:
            text = text.replace(space, " ")
        data = padded(text)
        is_space = (data == SPACE) | (data - 9 < 4) | (data - 28 < 4)
        if keeping_lines:
            is_space &= data != ord("\n")
        edges = np.flatnonzero(is_space[1:] != is_space[:-1])
        starts, lengths = edges[::2] + 1, edges[1::2] - edges[::2]
        lengths[data.take(starts) == _RETURN] = 0  # the boundary is the empty word

        # No byte of UTF-8 is 255, so once inverted none is 0, and a word padded with zeros is still exact.
        keys = windows(~data)[starts].view(np.uint64).reshape(-1, 2)
        keys &= _MASKS.take(lengths, axis=0, mode="clip")
        slots = ((keys[:, 0] * _MIXERS[0] + keys[:, 1] * _MIXERS[1]) >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        known_keys, known_numbers = self._table
        numbers = known_numbers.take(slots)
        differs = (known_keys.take(slots, axis=0) != keys).view(np.uint16).ravel()
        missed = np.flatnonzero((differs != 0) | (lengths > WIDTH))

        words, offsets = gathered(data, starts[missed], lengths[missed] + 1)
        words[offsets[1:] - 1] = _RETURN
        numbers[missed] = np.fromiter(map(self.numbers.__getitem__, decoded(words).split("\r")), np.int32, len(missed))
        fitting = missed[lengths[missed] <= WIDTH]
        fitting = _last_for_each_slot(fitting, slots[fitting], scratch=known_numbers)
        known_keys.view(f"V{WIDTH}").put(slots[fitting], keys.view(f"V{WIDTH}").take(fitting))
        known_numbers.put(slots[fitting], numbers[fitting])
        return numbers

    @cached_property
    def _table(self) -> tuple[NDArray[np.uint64], Ints]:
        """For each slot, a word and its number. At first each holds the empty word."""
        return np.zeros((2**_SLOT_BITS, 2), np.uint64), np.zeros(2**_SLOT_BITS, np.int32)

    @cached_property
    def _by_code(self) -> Ints:
        return np.zeros(sys.maxunicode + 1, np.int32)


def _last_for_each_slot(words: NDArray[np.intp], slots: NDArray[np.int64], scratch: Ints) -> NDArray[np.intp]:
    """NumPy does not say which of two values put in one place stays. `unique` would sort, which is slower."""
    scratch[slots] = 0
    np.maximum.at(scratch, slots, words.astype(np.int32))
    return words.compress(scratch.take(slots) == words)
