"""Turn the user's words for start, end, contains and avoid into patterns of tokens.

`end="darcy"` becomes two slots: any of `Darcy`, `Darcy.` and `DARCY!”`, and then the boundary.
"""

from collections.abc import Iterable
from typing import NamedTuple

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import BOUNDARY, Spans
from burble.engine.patterns import Automaton, Pattern, Slot
from burble.errors import NoText, near_spellings
from burble.generation.habits import habits_of
from burble.generation.subjects import subject_of
from burble.options import Options
from burble.text.lexicon import keys_of
from burble.text.passages import normalise
from burble.text.scripts import has_unspaced

_EDGE = frozenset({BOUNDARY})


class Phrase(NamedTuple):
    pattern: Pattern
    automaton: Automaton
    frequency: int  # of its rarest slot


class Steering:
    """The phrases of a request. Raises NoText if the source lacks a word that is asked for."""

    def __init__(self, snapshot: Snapshot, options: Options) -> None:
        self._snapshot = snapshot
        self._size = len(snapshot.corpus.vocabulary)
        self.required = [self._phrase(self._pattern("contains", text)) for text in options.contains]
        if options.about:
            self.required.append(self._phrase(self._subject(options.about)))
        self.end = self._phrase(self._pattern("end", options.end)) if options.end else None
        if self.end:
            self.required.append(self.end)
        self.start = self.mid_start = None  # the start as a passage's first words, and anywhere in one
        self.mid_start_lead = 0  # slots of mid_start that come before the output: the gap before a word
        if options.start:
            self.start = self._phrase(self._pattern("start", options.start))
            self.mid_start = self._phrase(self._pattern("start", options.start, anywhere=True))
            self.mid_start_lead = int(BOUNDARY in self.mid_start.pattern[0].tokens)
        banned = [pattern for text in options.avoid if (pattern := self._pattern("avoid", text))]
        self.banned = Automaton(_merged(banned), self._size) if banned else None
        self.nbytes = 4 * self._size * (len(self.required) + 2 * bool(options.start) + bool(banned))

    @classmethod
    def of(cls, snapshot: Snapshot, options: Options) -> "Steering":
        key = ("steering", options.about, options.start, options.end, tuple(options.contains), tuple(options.avoid))
        return snapshot.cache.get(key, lambda: cls(snapshot, options))

    def _phrase(self, pattern: Pattern) -> Phrase:
        counts = self._snapshot.corpus.counts
        frequency = min(int(counts[list(slot.tokens)].sum()) for slot in pattern)
        return Phrase(pattern, Automaton([pattern], self._size), frequency)

    def _subject(self, text: str) -> Pattern:
        """Any form of any of its words. Where a token is less than a word, one form has to do."""
        topics = subject_of(self._snapshot, text)
        if not topics:
            raise unknown_word(self._snapshot, "about", max(text.split(), key=len))
        if self._snapshot.tokens_per_word > 1 or " " in topics[0].asked:
            return self._pattern("about", topics[0].forms[0])
        return (Slot(frozenset(token for topic in topics for token in topic.tokens)),)

    def _pattern(self, option: str, text: str, anywhere: bool = False) -> Pattern:
        """Empty for a phrase to avoid that cannot occur."""
        text = " ".join(normalise(text).split())
        slots = self._slots(option, text)
        if not all(slot.tokens for slot in slots):
            return ()
        fillers = self._snapshot.lexicon.fillers.difference(*(slot.tokens for slot in slots[:1] + slots[-1:]))
        gap = [Slot(fillers | _EDGE)] if self._is_whole_words(text) else []
        before, after = gap, gap
        if option == "start" and not anywhere:
            before, slots[0] = [Slot(_EDGE)], slots[0]._replace(skips=fillers)
        if option == "end":
            after = [Slot(_EDGE, fillers)]
        return (*before, *slots, *after)

    def _slots(self, option: str, text: str) -> list[Slot]:
        lexicon, corpus = self._snapshot.lexicon, self._snapshot.corpus
        unit = corpus.tokenizer.unit
        pieces = corpus.tokens_of(text)
        if unit == "token" and all(piece in corpus.vocabulary.numbers for piece in pieces):
            return [Slot(frozenset({number})) for number in corpus.number(pieces).tolist()]
        keys = keys_of(pieces)
        if not any(keys):  # bare punctuation, such as end="?"
            marks = pieces or [text]
            return [Slot(self._known(option, mark, lexicon.holding(mark))) for mark in marks if mark != " "]
        slots: list[Slot] = []
        for place, (piece, key) in enumerate(zip(pieces, keys, strict=True)):
            if not key:
                continue
            tokens = self._known(option, text if unit == "char" else piece, self._tokens(option, key))
            follows_gap = bool(slots) and not keys[place - 1]
            if unit == "char" and follows_gap:
                slots.append(Slot(self._known(option, text, lexicon.fillers)))
            skips = unit != "char" or follows_gap
            slots.append(Slot(tokens, lexicon.fillers if slots and skips else frozenset()))
        return slots

    def _tokens(self, option: str, key: str) -> list[int]:
        lexicon = self._snapshot.lexicon
        tokens = lexicon.tokens.get(key, [])
        if option == "avoid" or (option == "contains" and not tokens):
            return tokens + lexicon.compounds(key)
        return tokens

    def _known(self, option: str, word: str, tokens: Iterable[int]) -> frozenset[int]:
        if tokens or option == "avoid":
            return frozenset(tokens)
        raise unknown_word(self._snapshot, option, word)

    def _is_whole_words(self, text: str) -> bool:
        """In a model of characters, a word of the source is matched whole. Anything else is just letters."""
        if self._snapshot.corpus.tokenizer.unit != "char" or habits_of(self._snapshot).is_names or has_unspaced(text):
            return False
        keys = [key for key in keys_of(text.split()) if key]
        return bool(keys) and all(key in self._snapshot.by_word.lexicon.tokens for key in keys)


def holds(snapshot: Snapshot, options: Options, outputs: list[str]) -> bool:
    """Whether one of these outputs holds the first phrase that the options require."""
    corpus, automaton = snapshot.corpus, Steering.of(snapshot, options).required[0].automaton
    rows = (corpus.number(corpus.tokens_of(text)) % len(corpus.vocabulary) for text in outputs)
    return any(automaton.first_match(Spans.of_rows(row[None]))[0] >= 0 for row in rows)


def unknown_word(snapshot: Snapshot, option: str, word: str) -> NoText:
    hint = near_spellings(keys_of([word])[0], snapshot.by_word.lexicon.tokens) or " Try a word that it has."
    return NoText(f"Impossible: the source does not have {word!r}, which `{option}` asks for.{hint}", True, option)


def _merged(patterns: list[Pattern]) -> list[Pattern]:
    """All the patterns of one slot as one, so that a long list of words costs no more than one word."""
    singles = frozenset().union(*(pattern[0].tokens for pattern in patterns if len(pattern) == 1))
    longer = [pattern for pattern in patterns if len(pattern) > 1]
    return [*longer, (Slot(singles),)] if singles else longer
