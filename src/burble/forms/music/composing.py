"""Walk the chain for so many bars, a phrase at a time, within the copy limit and home to the tonic."""

from collections import Counter
from math import prod
from typing import NamedTuple

import numpy as np

from burble.engine.arrays import Bools, Floats, Ints, Spans, choose
from burble.engine.copies import copies_too_much, longest_allowed
from burble.engine.transitions import START, Transitions
from burble.engine.walk import advance
from burble.errors import NoText
from burble.forms.music.songbook import NOTE, REST, Events, Songbook, interval_tokens
from burble.limits import check_time
from burble.options import Options

COPY_NOTES, COPY_SHARE = 12, 0.7
_ALWAYS_ALLOWED = 5  # notes, under the automatic share: any source of some size holds nearly every shorter run
_PHRASE_BARS, _PHRASE_EVENTS = 4, 40  # at most; the longer a phrase, the fewer walks get through it without copying
_MIN_YIELD = 0.1  # the share of first phrases that must pass and differ, at an order above the lowest
_MAX_CHANCE = 0.05  # that another seed gives the same tune, unless no settings do better
_POINT = 6.0  # how many times likelier each point of its score makes a phrase


class Settings(NamedTuple):
    order: int
    is_loose: bool = False
    walkers: int = 48  # for each phrase
    setbacks: int = 2  # phrases that may fail, beyond one in four


class Phrase(NamedTuple):
    tokens: Ints
    state: int  # that of the next bar's first event
    chance: float  # roughly, that it would be drawn again after the same phrases


class Draft(NamedTuple):
    events: Events
    tokens: Ints
    chance: float


def compose(book: Songbook, bars: int, options: Options) -> tuple[Events, Ints]:
    """The tokens of a tune, and the events that give their meanings."""
    rng = np.random.default_rng(options.seed)
    orders = [options.order] if options.order else [3, 2, 1]
    fallbacks = [
        *map(Settings, orders),
        Settings(orders[-1], walkers=384),
        Settings(orders[-1], is_loose=True, walkers=384, setbacks=24),
    ]
    # Whoever sets these wants a tune that is close to the source, however few there are.
    max_chance = 1 if options.order or options.temperature < 1 else _MAX_CHANCE
    drafts: list[Draft] = []
    for settings in fallbacks:
        events = book.loose if settings.is_loose else book.faithful
        chain = events.chain(settings.order)
        chain = chain if options.temperature == 1 else chain.tempered(options.temperature)
        if draft := _Composer(book, events, chain, bars, options, rng).tune(settings, settings.order > orders[-1]):
            drafts.append(draft)
            if draft.chance <= max_chance:
                break
    if drafts:
        return min(drafts, key=lambda draft: draft.chance)[:2]
    failure = "Out of budget: found no tune of that length that ends on the tonic"
    cure = "Add more melodies, lower `order`" if orders[-1] > 1 else "Add more melodies"
    if options.max_copy == 1 and not options.max_copy_words:
        raise NoText(f"{failure}. {cure}, or try another length.")
    lifting = "raise `max_copy_notes`" if options.max_copy_words else "raise the limit: max_copy=1 lifts it"
    option = "max_copy_notes" if options.max_copy_words else "max_copy"
    raise NoText(f"{failure} within the copy limit. {cure}, or {lifting}.", option=option)


class _Composer:
    def __init__(
        self, book: Songbook, events: Events, chain: Transitions, bars: int, options: Options, rng: np.random.Generator
    ) -> None:
        self._book, self._events, self._chain = book, events, chain
        self._bars, self._options, self._rng = bars, options, rng
        self._phrase_bars = next((n for n in (_PHRASE_BARS, 2) if n * events.per_bar <= _PHRASE_EVENTS), 1)
        self._degrees = (events.pitches - book.lead.key.tonic) % 12  # of each token, in semitones above the tonic

    def tune(self, settings: Settings, needs_yield: bool) -> Draft | None:
        count = -(-self._bars // self._phrase_bars)
        phrases: list[Phrase] = []
        setbacks = 0
        while len(phrases) < count:
            check_time()
            least = int(_MIN_YIELD * settings.walkers) if needs_yield and not phrases else 1
            if phrase := self._next_phrase(phrases, settings, least):
                phrases.append(phrase)
            elif (setbacks := setbacks + 1) == settings.setbacks + count // 4 or (needs_yield and not phrases):
                return None
            else:  # the last phrase may have ended in the middle of a long copy
                del phrases[-1:]
        # Each setback shows that some of the choices were dead ends.
        chance = min(1, prod(phrase.chance for phrase in phrases) * 2**setbacks)
        return Draft(self._events, np.concatenate([phrase.tokens for phrase in phrases]), chance)

    def _next_phrase(self, phrases: list[Phrase], settings: Settings, least: int) -> Phrase | None:
        events, walkers, done = self._events, settings.walkers, len(phrases) * self._phrase_bars
        bars = min(self._phrase_bars, self._bars - done)
        first = np.full(walkers, phrases[-1].state) if phrases else self._openings(walkers, settings.is_loose)
        steps = int(1.6 * events.per_bar * bars) + 8
        states = np.vstack([first, advance(self._chain, first, steps, self._rng)]).T
        tokens = self._chain.tokens(states)
        bar_numbers = np.cumsum(events.opens_bar[tokens], axis=1)
        if done + bars < self._bars:
            lengths = np.count_nonzero(bar_numbers <= bars, axis=1)
            scores = np.where(lengths <= steps, 1 + self._breathes(tokens, lengths), 0)
        else:
            cadences = np.where(bar_numbers == bars, self._cadences(tokens, is_whole_tune=not phrases), 0)
            lengths, scores = cadences.argmax(axis=1) + 1, cadences.max(axis=1)
        fit = np.flatnonzero(scores)
        fit = fit[~self._copy(phrases, tokens[fit], lengths[fit], (done + bars) / self._bars)]
        places, coverage = _distinct(tokens[fit], lengths[fit])
        if len(fit := fit[places]) < least:
            return None
        variety = _variety(phrases[-1].tokens if phrases else tokens[0, :0], tokens[fit], lengths[fit])
        weights = _POINT ** (scores[fit] + np.where(variety >= variety.mean(), 1.5, 0))
        # Drawn, because a short source has so few phrases that every seed would find the same best one.
        (place,) = choose(weights, 1, self._rng)
        chosen, chance = fit[place], coverage * weights[place] / weights.sum()
        return Phrase(tokens[chosen, : lengths[chosen]], int(states[chosen, min(lengths[chosen], steps)]), chance)

    def _openings(self, count: int, on_any_note: bool) -> Ints:
        """A tune opens on a note of the tonic chord, if any bar does."""
        events, chain = self._events, self._chain
        third = 3 if self._book.lead.key.is_minor else 4
        in_chord = on_any_note | np.isin(self._degrees, (0, third, 7))
        states = chain.states_writing(np.flatnonzero(events.opens_bar & (events.kinds == NOTE) & in_chord))
        return states[choose(chain.outflow[states], count, self._rng)] if len(states) else np.full(count, START)

    def _breathes(self, tokens: Ints, lengths: Ints) -> Bools:
        """Which phrases close with a rest or a long note."""
        last = tokens[np.arange(len(tokens)), lengths - 1]
        breathes: Bools = (self._events.kinds[last] == REST) | (2 * self._events.places[last] <= self._book.bar)
        return breathes

    def _cadences(self, tokens: Ints, is_whole_tune: bool) -> Ints:
        """How well each event would end a tune, if it were held to the barline; 0 unless it is the tonic."""
        events = self._events
        places, pitches = events.places[tokens], events.pitches[tokens]
        approach = np.abs(np.diff(pitches, axis=1, prepend=pitches[:, :1]))
        scores = np.full(tokens.shape, 2)
        scores[places == 0] += 2  # on the first beat
        scores[2 * places <= self._book.bar] += 1  # held for half a bar
        scores[(approach > 0) & (approach <= 2)] += 2  # reached by step
        if is_whole_tune:
            scores[:, 0] = 1  # one note is no tune, if there is any other
        is_tonic = (events.kinds == NOTE) & (self._degrees == 0)
        return np.where(is_tonic[tokens], scores, 0)

    def _copy(self, phrases: list[Phrase], tokens: Ints, lengths: Ints, share_done: float) -> Bools:
        """Which of these continuations would break the copy limit."""
        events, options = self._events, self._options
        count = options.max_copy_words or (None if options.max_copy == 1 else COPY_NOTES)
        share = options.max_copy or COPY_SHARE
        if not len(tokens) or (count is None and share == 1):
            return np.zeros(len(tokens), np.bool_)
        past = np.concatenate([tokens[0, :0], *(phrase.tokens for phrase in phrases)])
        past = events.pitches[past[events.kinds[past] == NOTE]]
        sounds = (events.kinds[tokens] == NOTE) & (np.arange(tokens.shape[1]) < lengths[:, None])
        added = Spans.end_to_end(events.pitches[tokens[sounds]], sounds.sum(axis=1))
        # Until the last phrase, the number of notes that the share applies to is a forecast.
        allowed = longest_allowed(((len(past) + added.lengths) / share_done).astype(np.int64), share, count)
        if options.max_copy is None:
            allowed = np.maximum(allowed, min(count or COPY_NOTES, _ALWAYS_ALLOWED))
        if count and (share_done < 1 or allowed.min() == count):  # then what came before has passed already
            past = past[-count:]
        lines = Spans.joined(Spans(past, np.zeros_like(lengths), np.full_like(lengths, len(past))), added)
        intervals = Spans(interval_tokens(lines.values), lines.starts, np.maximum(lines.lengths - 1, 0))
        return (allowed < 1) | copies_too_much(self._book.intervals, intervals, np.maximum(allowed - 1, 0))


def _distinct(tokens: Ints, lengths: Ints) -> tuple[list[int], float]:
    """A place for each different phrase; and the chance that one more would be among them, after Good and Turing."""
    phrases = [tokens[place, :length].tobytes() for place, length in enumerate(lengths.tolist())]
    seen_once = list(Counter(phrases).values()).count(1)
    return list({phrase: place for place, phrase in enumerate(phrases)}.values()), 1 - seen_once / (len(phrases) + 1)


def _variety(before: Ints, tokens: Ints, lengths: Ints) -> Floats:
    """The share of each phrase that is not a repeat, of itself or of the one before. Small sources go in circles."""
    new = np.where((np.arange(tokens.shape[1]) < lengths[:, None]) & ~np.isin(tokens, before, kind="table"), tokens, 0)
    shares: Floats = np.count_nonzero(np.diff(np.sort(new), prepend=0), axis=1) / lengths
    return shares
