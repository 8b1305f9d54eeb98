"""The options of generating."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import inf

from burble.errors import BadOption
from burble.options.checks import Checked, check_switches, is_number, strings_of, whole_number

MAX_ORDER = 12
MAX_LENGTH = 100_000  # of one passage that is asked for, in words or characters
MAX_PHRASE = 2_000  # characters in one phrase to start or end with, contain or avoid


@dataclass(frozen=True)
class Options(Checked):
    """What to generate. `None` leaves the choice to burble; a value that is set is never relaxed.

    Args:
        start: Words that the output begins with. Case and punctuation are ignored.
        end: Words that the output ends with.
        contains: A word or phrase that the output must have, or a list of them.
        avoid: A word or phrase that the output must not have, or a list of them.
        about: Words that set the subject, without having to appear as typed.
        mix: Draw on two sources in each output; with one source, on two authors.
        grammar: Cross between passages only where the sentence stays sound. On, unless `order` or `max_copy=1` is set.
        min_words: At least this many words in a passage.
        max_words: At most this many words in a passage.
        min_chars: At least this many characters in a passage.
        max_chars: At most this many characters in a passage.
        seed: The same model, options, seed and burble version give the same output.
        order: Tokens of context, 1 to 12. Higher is closer to the source. Automatic by default.
        max_copy: The longest copied run, as a share of the output. 1 allows copies. Automatic by default.
        max_copy_words: The longest copied run, as a count of tokens. Automatic by default.
        not_copying: Further texts that the copy limit covers.
        temperature: Below 1 favours common continuations, and above 1 rare ones. 1 by default.
        tidy: Give only outputs whose quotes and brackets balance. On, unless `max_copy=1`.
        unique: Give no passage twice in one call.
        start_anywhere: Begin in the middle of a passage.
        no_reuse: For running text only: use up each transition as it is taken.
        accept: A function that is given each text, and refuses it by returning something false.
    """

    order: int | None = None
    seed: int | None = None
    max_copy: float | None = None
    max_copy_words: int | None = None
    start: str | None = None
    end: str | None = None
    contains: Iterable[str] = ()
    avoid: Iterable[str] = ()
    min_words: int | None = None
    max_words: int | None = None
    min_chars: int | None = None
    max_chars: int | None = None
    temperature: float = 1.0
    tidy: bool | None = None
    unique: bool = False
    no_reuse: bool = False
    start_anywhere: bool = False
    not_copying: Iterable[str] = ()
    accept: Callable[[str], object] | None = None
    grammar: bool | None = None
    about: str | None = None
    mix: bool = False

    def __post_init__(self) -> None:
        for name, (low, high) in _WHOLE_NUMBERS.items():
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, whole_number(name, value, low, high))
        if self.max_copy is not None and not (is_number(self.max_copy) and 0 < self.max_copy <= 1):
            raise BadOption(f"max_copy must be a share above 0 and at most 1, not {self.max_copy!r}.")
        if not (is_number(self.temperature) and 0 < self.temperature < inf):
            raise BadOption(f"temperature must be a number above 0, not {self.temperature!r}.")
        for name in ("contains", "avoid", "not_copying"):
            object.__setattr__(self, name, strings_of(name, getattr(self, name)))
        for name in ("start", "end", "about"):
            if not isinstance(value := getattr(self, name), str | None):
                raise BadOption(f"{name} must be a string, not {value!r}.")
            object.__setattr__(self, name, (value or "").strip() or None)
        for name in ("start", "end", "about", "contains", "avoid"):
            if any(len(phrase) > MAX_PHRASE for phrase in strings_of(name, getattr(self, name))):
                raise BadOption(f"{name} can hold at most {MAX_PHRASE:,} characters in one phrase.")
        for unit in ("words", "chars"):
            least, most = getattr(self, f"min_{unit}"), getattr(self, f"max_{unit}")
            if least and most and least > most:
                raise BadOption(f"min_{unit} ({least}) is above max_{unit} ({most}).")
        if self.accept is not None and not callable(self.accept):
            raise BadOption(f"accept must be a function of the text, not {self.accept!r}.")
        if self.grammar not in (None, True, False):
            raise BadOption(f"grammar must be True or False, not {self.grammar!r}.")
        check_switches(self)

    def accepts(self, text: str) -> bool:
        """Whether `accept`, if there is one, lets the text through."""
        return not self.accept or bool(self.accept(text))

    @property
    def has_phrase(self) -> bool:
        """Whether the output must hold certain words."""
        return bool(self.start or self.end or self.contains or self.about)

    @property
    def has_length(self) -> bool:
        """Whether the length of a passage is limited."""
        return any((self.min_words, self.max_words, self.min_chars, self.max_chars))

    @property
    def is_automatic(self) -> bool:
        """False if the textbook chain seems to be meant, whose outputs keep to its probabilities."""
        return self.order is None and self.max_copy != 1

    @property
    def wants_grammar(self) -> bool:
        """Whether sentences must stay sound: by default yes, at automatic settings."""
        return self.is_automatic if self.grammar is None else self.grammar

    @property
    def wants_tidy(self) -> bool:
        """Whether quotes and brackets must balance: by default yes, unless copies are allowed."""
        return self.max_copy != 1 if self.tidy is None else self.tidy


_WHOLE_NUMBERS = {
    "order": (1, MAX_ORDER),
    "seed": (0, inf),
    "max_copy_words": (1, inf),
    "min_words": (0, MAX_LENGTH),
    "max_words": (1, inf),
    "min_chars": (0, MAX_LENGTH),
    "max_chars": (1, inf),
}
