"""markovify's Text and NewlineText, with their rules: the input filter, ten tries, the overlap test, None."""

import json
import random
import re
from collections.abc import Iterable, Iterator
from copy import copy
from functools import cached_property
from typing import Any, Self

from burble.importing.parsing import BEGIN, NOT_SENTENCES, State, in_bulk, parsed, saved_text
from burble.markovify.chain import Chain, as_own
from burble.markovify.hooks import hooked, is_default
from burble.markovify.runs import Runs
from burble.markovify.splitters import split_into_sentences
from burble.markovify.transliteration import in_ascii

DEFAULT_MAX_OVERLAP_RATIO = 0.7
DEFAULT_MAX_OVERLAP_TOTAL = 15
DEFAULT_TRIES = 10


class ParamError(Exception):
    """`make_sentence_with_start` cannot begin with these words."""


@hooked
class Text:
    # Double quotes, brackets, and a single quote with no letter on one side.
    reject_pat = re.compile(r"""["()\[\]'](?:(?<!')|(?<!\S')|(?!\S))""")
    word_split_pattern = re.compile(r"\s+")

    _original: Runs | list[list[str]] | None = None  # what `rejoined_text` is to be made of, by the default hooks
    _own_text: str | None = None  # and that text, once it is made

    def __init__(
        self,
        input_text: str | Iterable[str] | None,
        state_size: int = 2,
        chain: Chain | None = None,
        parsed_sentences: list[list[str]] | Runs | None = None,
        retain_original: bool = True,
        well_formed: bool = True,
        reject_reg: str | re.Pattern[str] = "",
    ) -> None:
        self.well_formed = well_formed
        if well_formed and reject_reg:
            self.reject_pat = re.compile(reject_reg)
        self.retain_original = retain_original and (parsed_sentences is not None or input_text is not None)
        self.state_size = state_size
        sentences = parsed_sentences or (self._parse(input_text) if self.retain_original or not chain else [])
        if self.retain_original and not isinstance(sentences, Runs):
            self.parsed_sentences = sentences
        runs = sentences if chain or isinstance(sentences, Runs) else Runs.of_lists(sentences)
        self.chain = chain or Chain(runs, state_size)
        if self.retain_original:
            self._original = runs if isinstance(runs, Runs) else list(runs)
            if not (is_default(self, "word_join") and is_default(self, "sentence_join")):
                self.rejoined_text = self.sentence_join(map(self.word_join, self._sentence_lists()))

    @cached_property
    def parsed_sentences(self) -> list[list[str]]:
        return self._original_lists("parsed_sentences")

    @cached_property
    def rejoined_text(self) -> str:
        self._own_text = " ".join(map(" ".join, self._original_lists("rejoined_text")))
        return self._own_text

    def __delattr__(self, name: str) -> None:
        if name in ("parsed_sentences", "rejoined_text") and self._original is not None:
            _ = self.parsed_sentences, self.rejoined_text  # made now, so that neither can come back
            self._original = None
        super().__delattr__(name)

    def sentence_split(self, text: str) -> Iterable[str]:
        return split_into_sentences(text)

    def sentence_join(self, sentences: Iterable[str]) -> str:
        return " ".join(sentences)

    def word_split(self, sentence: str) -> list[str]:
        return re.split(self.word_split_pattern, sentence)

    def word_join(self, words: Iterable[str]) -> str:
        return " ".join(words)

    def test_sentence_input(self, sentence: str) -> bool:
        """Whether to learn from a sentence."""
        return bool(sentence.strip()) and not (self.well_formed and self.reject_pat.search(in_ascii(sentence)))

    def generate_corpus(self, text: str | Iterable[str]) -> Iterator[list[str]]:
        return map(self.word_split, self._sentences(text))

    def test_sentence_output(self, words: list[str], max_overlap_ratio: float, max_overlap_total: int) -> bool:
        """Whether no run of words in the sentence is a longer copy than both limits allow."""
        window = min(min(max_overlap_total, round(max_overlap_ratio * len(words))) + 1, len(words))
        if window > 0 and self._has_own_text and is_default(self, "word_join"):
            runs = self._original
            if not isinstance(runs, Runs):
                runs = self._original = Runs.of_lists(runs or [])
            return not runs.searcher.has_copy(runs.numbered(words), window)
        windows = (words[start : start + window] for start in range(len(words) - window + 1))
        return not any(self.word_join(run) in self.rejoined_text for run in windows)

    def make_sentence(self, init_state: State | None = None, **kwargs: Any) -> str | None:
        """Takes `tries`, `max_overlap_ratio`, `max_overlap_total`, `test_output`, `max_words` and `min_words`."""
        ratio = kwargs.get("max_overlap_ratio", DEFAULT_MAX_OVERLAP_RATIO)
        total = kwargs.get("max_overlap_total", DEFAULT_MAX_OVERLAP_TOTAL)
        least, most = kwargs.get("min_words"), kwargs.get("max_words")
        is_tested = kwargs.get("test_output", True) and (self._original is not None or hasattr(self, "rejoined_text"))
        opening = [] if init_state is None else list(init_state)
        while opening and opening[0] == BEGIN:
            del opening[0]
        for _ in range(kwargs.get("tries", DEFAULT_TRIES)):
            words = opening + self.chain.walk(init_state)
            if (most is not None and len(words) > most) or (least is not None and len(words) < least):
                continue
            if not is_tested or self.test_sentence_output(words, ratio, total):
                return self.word_join(words)
        return None

    def make_short_sentence(self, max_chars: int, min_chars: int = 0, **kwargs: Any) -> str | None:
        for _ in range(kwargs.get("tries", DEFAULT_TRIES)):
            if (sentence := self.make_sentence(**kwargs)) and min_chars <= len(sentence) <= max_chars:
                return sentence
        return None

    def make_sentence_with_start(self, beginning: str, strict: bool = True, **kwargs: Any) -> str:
        """Fewer words than a state holds must have begun a sentence, unless `strict` is false."""
        words, size = tuple(self.word_split(beginning)), self.state_size
        if not 0 < len(words) <= size:
            raise ParamError(
                f"`make_sentence_with_start` needs a string of 1 to {size} words. Yours has {len(words)}: {words}"
            )
        states = [(BEGIN,) * (size - len(words)) + words]
        if len(words) < size and not strict:
            states = self.find_init_states_from_chain(words)
        for state in _shuffled(states):
            if (sentence := self.make_sentence(state, **kwargs)) is not None:
                return sentence
        raise ParamError(f"`make_sentence_with_start` can't find sentence beginning with {beginning}")

    def find_init_states_from_chain(self, split: State) -> list[State]:
        return list(as_own(self.chain)._states_opening(split))

    def compile(self, inplace: bool = False) -> Self:
        text = self if inplace else copy(self)
        text.chain = self.chain.compile(inplace)
        return text

    def to_dict(self) -> dict[str, Any]:
        sentences = self._sentence_lists() if self.retain_original else None
        return {"state_size": self.state_size, "chain": self.chain.to_json(), "parsed_sentences": sentences}

    @in_bulk()
    def to_json(self) -> str:
        return json.dumps(self.to_dict())

    @classmethod
    def from_dict(cls, obj: dict[str, Any], **kwargs: Any) -> Self:
        state_size, chain, sentences = saved_text(obj)
        try:
            runs = Runs.of_lists(sentences) if sentences else None
        except TypeError:
            raise ValueError(NOT_SENTENCES) from None
        given = runs if cls._takes_runs() else sentences or None
        return cls(None, state_size=state_size, chain=Chain.from_json(chain), parsed_sentences=given)

    @classmethod
    @in_bulk()
    def from_json(cls, json_str: str) -> Self:
        return cls.from_dict(parsed(json_str))

    @classmethod
    def from_chain(cls, chain_json: Any, corpus: Iterable[str] | None = None, parsed_sentences: Any = None) -> Self:
        chain = Chain.from_json(chain_json)
        return cls(corpus or None, parsed_sentences=parsed_sentences, state_size=chain.state_size, chain=chain)

    @classmethod
    def _takes_runs(cls) -> bool:
        """A program's own constructor may look at the sentences, so it must be given lists."""
        return cls.__init__ is Text.__init__

    @property
    def _untouched(self) -> Runs | None:
        """The sentences, unless the program has had `parsed_sentences` and may have changed them."""
        return self._original if isinstance(self._original, Runs) and "parsed_sentences" not in vars(self) else None

    def _sentence_lists(self) -> list[list[str]]:
        return self._untouched.lists() if self._untouched else self.parsed_sentences

    @property
    def _has_own_text(self) -> bool:
        """Whether `rejoined_text` is what the index holds: no hook made it, and no program replaced it."""
        return self._original is not None and self.__dict__.get("rejoined_text", self._own_text) is self._own_text

    def _original_lists(self, name: str) -> list[list[str]]:
        if self._original is None:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return self._original.lists() if isinstance(self._original, Runs) else self._original

    def _sentences(self, text: Any) -> Iterator[str]:
        parts = [text] if isinstance(text, str) else text
        return filter(self.test_sentence_input, (sentence for part in parts for sentence in self.sentence_split(part)))

    def _parse(self, text: Any) -> Runs:
        if all(is_default(self, name) for name in ("generate_corpus", "word_split", "word_split_pattern")):
            return Runs.of_sentences(self._sentences(text))
        return Runs.of_lists(self.generate_corpus(text))


class NewlineText(Text):
    """A sentence to each line."""

    def sentence_split(self, text: str) -> Iterable[str]:
        first, *rest = str.split(text, "\n")  # which makes anything else a TypeError
        if not rest:
            return [first]
        return [first.rstrip(), *filter(None, map(str.strip, rest[:-1])), rest[-1].lstrip()]


def _shuffled(states: list[State]) -> Iterator[State]:
    """Shuffled only as far as they are used, which is seldom past the first."""
    while len(states) > 1:
        place = random.randrange(len(states))
        states[place], states[-1] = states[-1], states[place]
        yield states.pop()
    yield from states
