"""Draw drafts by splicing, from random passages or from those that hold a required phrase.

For `contains="walrus"`, each draft starts as one of the sentences with a walrus in it, and is cut on either side of
him.
"""

from functools import partial

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Floats, Ints, Spans, choose, distinct, ranges
from burble.generation import tuning
from burble.generation.blends import Turns
from burble.generation.habits import habits_of
from burble.generation.partners import AnyPartners, ListedPartners, Partners, partners_in
from burble.generation.parts import parts_of
from burble.generation.patchwork import Anchors, Cuts
from burble.generation.phrases import Phrase
from burble.generation.samplers import NOTHING, Drawn
from burble.generation.settings import Settings
from burble.generation.splicing import Spliced, Splicer
from burble.generation.voices import voices_of
from burble.options import Options


class SplicedSampler:
    """After the first few, unsteered drafts come from a working set of passages, which grows with each batch.

    Labelling is most of the cost of early outputs, and the splices within a set grow with the square of its size. But
    a small set has only the commonest crossings, so the very first drafts look for partners anywhere.
    """

    def __init__(
        self, snapshot: Snapshot, options: Options, settings: Settings, phrase: Phrase | None, turns: Turns | None
    ) -> None:
        self._snapshot, self._options, self._settings, self._phrase = snapshot, options, settings, phrase
        self._lengths, self._turns = lengths_for(snapshot, options, settings), turns
        self._working: Ints = np.zeros(0, np.int64)  # passages, each as often as it was drawn
        self._given: set[int] = set()  # a hash for each draft from it

    def draw(self, count: int, limit: int, rng: np.random.Generator) -> Drawn:
        snapshot, options = self._snapshot, self._options
        is_long = count > tuning.MOST_UNLISTED
        settings = self._settings if is_long else self._varied(rng)
        partners = partners_in(snapshot, settings, is_long_job=is_long and self._is_whole)
        is_from_working_set = is_long and settings.grammar and not self._phrase and isinstance(partners, AnyPartners)
        count = drafts_for(count, options)
        if self._phrase:
            found = anchors_of(snapshot, self._phrase)
            if not len(found.passages):
                return NOTHING
            anchors = found.keeping(self._chosen(found.passages, count, rng))
        else:
            if is_from_working_set:
                passages, partners = self._from_working_set(count, rng)
            else:
                passages = self._chosen(None, count, rng)
            anchors = free_anchors(snapshot, options, passages, rng)
        splicer = Splicer(snapshot, settings, partners, *self._lengths, options.wants_tidy)
        drafts = spliced(splicer, options, anchors, rng)
        if is_from_working_set:
            drafts = drafts.keeping(self._new(drafts))
        tokens = self._turns.dealt(drafts, count, rng) if self._turns else drafts.tokens
        return Drawn(tokens, tokens.lengths <= limit)

    def _new(self, drafts: Spliced) -> Ints:
        """A working set soon repeats itself, which a search would take for a sign that the source has no more."""
        if len(self._given) > tuning.REMEMBERED:
            self._given.clear()
        keys = map(hash, zip(*drafts.passages.T.tolist(), drafts.tokens.lengths.tolist(), strict=True))
        places = {key: place for place, key in enumerate(keys) if key not in self._given}
        self._given.update(places)
        # The set may have all of a blend's small part, whose repeats then do show that it has no more.
        parts = parts_of(self._snapshot)
        is_covered = (parts.sizes <= len(self._working) * parts.shares)[parts.of_passages[drafts.passages[:, 0]]]
        return distinct(np.append(np.flatnonzero(is_covered), np.array(list(places.values()), np.int64)))

    def _varied(self, rng: np.random.Generator) -> Settings:
        """The settings for an early batch: now and then, on a source of middling size, one cut at a lower order."""
        settings, scale = self._settings, self._snapshot.tokens_per_word
        if self._phrase or self._options.order or not settings.grammar or settings.order <= scale:
            return settings
        shortfall = tuning.VARIED_SOURCE - len(self._snapshot.corpus.tokens) / scale
        if rng.random() < shortfall / tuning.LOWER_ORDER_SOURCE:
            return settings._replace(order=settings.order - 1, is_cut_once=True)
        return settings

    @property
    def _is_whole(self) -> bool:
        """Whether the working set has grown so large that the whole source serves in its place."""
        return len(self._working) >= max(len(self._snapshot.corpus) // 2, 1)

    def _from_working_set(self, count: int, rng: np.random.Generator) -> tuple[Ints, Partners]:
        snapshot, size = self._snapshot, len(self._working)
        more = max(count // tuning.DRAFTS_PER_PASSAGE - size, size // tuning.SLOW_GROWTH, tuning.MOST_UNLISTED)
        if size * len(snapshot.corpus.tokens) < tuning.MOST_LISTED * len(snapshot.corpus):
            chosen = self._chosen(None, 2 * more, rng)
            # A long passage costs more to label, and has no more gaps near enough to its ends to be of use.
            is_long = snapshot.corpus.passages.lengths[chosen] > self._lengths[1]
            if snapshot.corpus.weights is None:  # in a blend, this would favour the source with the shorter sentences
                chosen = chosen[np.argsort(is_long, kind="stable")]
            self._working = np.append(self._working, chosen[:more])
        else:  # it is as large as is worth listing, so from now on it is renewed
            self._working = np.append(self._working[more:], self._chosen(None, more, rng))
        return rng.choice(self._working, count), ListedPartners(snapshot, self._settings, distinct(self._working))

    def _chosen(self, among: Ints | None, count: int, rng: np.random.Generator) -> Ints:
        """Places among these passages, or among all, by their weights."""
        if (weights := weights_for(self._snapshot, self._options)) is None:
            return rng.integers(len(self._snapshot.corpus if among is None else among), size=count)
        if self._turns:
            weights = weights * self._turns.needs()
        return choose(weights if among is None else weights[among], count, rng)


def weights_for(snapshot: Snapshot, options: Options) -> Floats | None:
    """How often drafts should start from each passage, unless from all alike."""
    if not options.mix or snapshot.corpus.weights is not None:
        return snapshot.corpus.weights
    voices = voices_of(snapshot).of_passages
    evened: Floats = 1 / np.bincount(voices)[voices]  # a small voice has to be sought out
    return evened


def drafts_for(count: int, options: Options) -> int:
    """How many anchors to give `spliced`, for it to have as much to choose from at any temperature."""
    return count if options.temperature == 1 else count * tuning.TEMPERED_SHARE


def spliced(splicer: Splicer, options: Options, anchors: Anchors, rng: np.random.Generator) -> Spliced:
    """Drafts that suit a blend, `mix` and `temperature`."""
    snapshot, preference = splicer.snapshot, None
    if options.mix:
        preference = partial(_other_voices, voices_of(snapshot).of_passages, 0, anchors.passages)
    elif snapshot.corpus.parts is not None:
        preference = partial(_other_voices, snapshot.corpus.parts, tuning.SAME_PART_MERIT, anchors.passages)
    drafts = splicer.spliced(anchors, rng, preference)
    if options.temperature == 1:
        return drafts
    return drafts.keeping(_tempered(snapshot, drafts.tokens, options.temperature, rng))


def free_anchors(snapshot: Snapshot, options: Options, passages: Ints, rng: np.random.Generator) -> Anchors:
    """Anchors that keep only the opening of each passage. Under `mix` half keep its close, so either voice may lead."""
    kept = snapshot.corpus.passages.starts[passages]
    if options.mix:
        kept += snapshot.corpus.passages.lengths[passages] * rng.integers(2, size=len(passages))
    return Anchors(passages, kept, kept)


def anchors_of(snapshot: Snapshot, phrase: Phrase) -> Anchors:
    """The passages that hold the phrase whole, or an even sample of them, each with the place of its first match."""

    def find() -> Anchors:
        corpus, token_rows = snapshot.corpus, snapshot.index.look_ups.token_rows
        slots = (np.array(sorted(slot.tokens)) for slot in phrase.pattern)
        rarest = min(slots, key=lambda tokens: (token_rows[tokens + 1] - token_rows[tokens]).sum())
        counts = token_rows[rarest + 1] - token_rows[rarest]
        stride = 1 + int(counts.sum()) // tuning.MOST_ANCHORS
        rows = np.repeat(token_rows[rarest], taken := -(-counts // stride)) + stride * ranges(0 * taken, taken)
        numbers = distinct(corpus.passage_at(snapshot.index.places[rows]))
        read = phrase.automaton.first_match(corpus.passages[numbers])
        numbers, read = numbers[read >= 0], read[read >= 0]
        starts, lengths = corpus.passages.starts[numbers], corpus.passages.lengths[numbers]
        return Anchors(numbers, starts + np.maximum(read - len(phrase.pattern), 0), starts + np.minimum(read, lengths))

    return snapshot.cache.get(("anchors", phrase.pattern), find)


def lengths_for(snapshot: Snapshot, options: Options, settings: Settings) -> tuple[int, int]:
    """The fewest and the most tokens to splice for. Limits in characters can only be aimed at."""
    corpus, scale, habits = snapshot.corpus, snapshot.tokens_per_word, habits_of(snapshot)
    per_word = scale if corpus.tokenizer.unit == "char" else 1  # in an unspaced script, a word is one token
    least, most = (options.min_words or 0) * per_word, (options.max_words or tuning.MAX_TOKENS) * per_word
    if options.min_chars or options.max_chars:
        sample = corpus.passages[:: 1 + len(corpus) // 50]
        size = sum(map(len, corpus.spell(sample))) / sample.lengths.sum()
        least = max(least, int((options.min_chars or 0) / size / 1.1))
        most = min(most, 1 + int(min(options.max_chars or 2**31, 2**31) / size * 1.1))
    most = min(most, max(tuning.LONG_SPLICED * scale, 3 * (settings.copy_count or 0) // 2, least * 4 // 3))
    return least or min(tuning.SHORT_SPLICED * scale, habits.usual_passage * 2 // 3, most * 2 // 3), most


def _other_voices(voices: Ints, same_voice: float, anchored: Ints, cuts: Cuts) -> Floats:
    return np.where(voices[cuts.passages] != voices[anchored[cuts.drafts]], 1.0, same_voice)


def _tempered(snapshot: Snapshot, drafts: Spans, temperature: float, rng: np.random.Generator) -> Ints:
    """Some of the drafts: below 1 mostly those with the commonest words, and above 1 those with the rarest."""
    bits = np.frexp(snapshot.corpus.counts[drafts.values])[1]  # a logarithm that is the same on every machine
    commonness = drafts.holding(bits).sums() / drafts.lengths
    scores = (1 / temperature - temperature) * 2 * commonness + rng.gumbel(size=len(drafts))
    return np.sort(np.argsort(-scores, kind="stable")[: -(-len(drafts) // tuning.TEMPERED_SHARE)])
