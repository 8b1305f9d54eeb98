"""The length of running text, in words, characters or paragraphs: `words=200, paragraphs=3` sets two."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

from burble.errors import BadOption
from burble.generation import tuning
from burble.options import MAX_LENGTH, Options, whole_number
from burble.text.tokens import Tokenizer

DEFAULT_WORDS = 100
MAX_WORDS, MAX_CHARS, MAX_PARAGRAPHS = 20_000_000, 100_000_000, 100_000


@dataclass(frozen=True)
class Size:
    unit: Literal["words", "chars"]
    amount: int | None  # None runs to the end of the paragraphs, or until nothing is left
    tokenizer: Tokenizer
    paragraphs: int | None = None
    progress: Callable[[str, int, int], None] | None = None

    @classmethod
    def asked(
        cls, words: int | None, chars: int | None, paragraphs: int | None, options: Options, tokenizer: Tokenizer
    ) -> "Size":
        if words is not None and chars is not None:
            raise BadOption("Give the length in words or in chars, not both.")
        if paragraphs is not None:
            paragraphs = whole_number("paragraphs", paragraphs, 1, MAX_PARAGRAPHS)
        if chars is not None:
            return cls("chars", whole_number("chars", chars, 1, MAX_CHARS), tokenizer, paragraphs)
        if words is None:
            return cls("words", None if options.no_reuse or paragraphs else DEFAULT_WORDS, tokenizer, paragraphs)
        return cls("words", whole_number("words", words, 1, MAX_WORDS), tokenizer, paragraphs)

    def tokens(self, tokens_per_word: int) -> int:
        """Roughly."""
        if self.amount is None:
            return (self.paragraphs or 0) * tuning.PARAGRAPH_WORDS * tokens_per_word
        return self.amount if self.unit == "words" or tokens_per_word > 1 else self.amount // 6

    @property
    def noun(self) -> str:
        return "words" if self.unit == "words" else "characters"

    def of(self, text: str) -> int:
        return self.tokenizer.count_words(text) if self.unit == "words" else len(text)

    def cut(self, text: str, amount: int) -> str:
        return self.tokenizer.first_words(text, amount) if self.unit == "words" else text[:amount]

    def report(self, written: int) -> None:
        if self.progress and self.amount:
            self.progress("Writing", min(written, self.amount), self.amount)

    def at_most(self, options: Options, longest: int | None) -> Options:
        """The options for a passage no longer than this, if ordinary passages are at risk of being so."""
        least, most = self._range(options)
        if longest is None or not least <= longest < min(most, 60 if self.unit == "words" else 300):
            return options
        return self._with_range(options, least, longest)

    def exactly(self, options: Options, amount: int) -> Options | None:
        """The options for a passage of just this size, unless they forbid one."""
        least, most = self._range(options)
        return self._with_range(options, amount, amount) if least <= amount <= min(most, MAX_LENGTH) else None

    def _range(self, options: Options) -> tuple[int, int]:
        return getattr(options, f"min_{self.unit}") or 0, getattr(options, f"max_{self.unit}") or MAX_CHARS

    def _with_range(self, options: Options, least: int, most: int) -> Options:
        limits: dict[str, Any] = {f"min_{self.unit}": least, f"max_{self.unit}": most}
        return replace(options, **limits)
