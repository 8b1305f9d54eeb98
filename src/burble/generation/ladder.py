"""The settings to try for what the user left automatic, from what reads best down to the floor."""

from typing import NamedTuple

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.errors import BadOption
from burble.options import MAX_ORDER, Options
from burble.text.punctuation import ends_sentence, starts_sentence

FLOOR = 1 - 1e-9  # as a share: anything but a copy from end to end
COPY_WORDS = 12
_LONG_PASSAGE = 32  # words; longer outputs lose their thread
_REPEATS_NEEDED = 0.05  # the share of places whose context must recur, for an order to have enough forks
_HABIT = 0.8  # the share of passages that must start or end like sentences for outputs to be held to it


class Rung(NamedTuple):
    order: int
    copy_share: float
    copy_count: int | None
    mid_start: bool  # whether `start` may come from inside a passage
    max_tokens: int | None = None  # keeps outputs as short as most of the source's passages
    polished: bool = False  # whether outputs must start and end as most of those do
    varied: bool = False  # whether some outputs are passed over, such as those that repeat recent phrases


class Ladder(NamedTuple):
    choices: list[Rung]  # taken only if they meet the request in plenty of ways
    floors: list[Rung]  # searched to exhaustion, each only if the one before has nothing left

    @property
    def rungs(self) -> list[Rung]:
        return self.choices + self.floors


class Habits(NamedTuple):
    """What the automatic settings need to know of a source."""

    top_order: int
    long_passage: int  # tokens
    starts_sentences: bool
    ends_sentences: bool
    is_blend: bool
    is_names: bool = False  # whether a passage is mostly one word, spelled letter by letter


def habits_of(snapshot: Snapshot) -> Habits:
    return snapshot.cache.get("habits", lambda: _measured(snapshot))


def ladder_of(snapshot: Snapshot, options: Options) -> Ladder:
    habits = habits_of(snapshot)
    orders = automatic_orders(snapshot, options)
    # One letter of context spells nonsense, so for letters order 1 is a last resort rather than a source of variety.
    floor_orders = orders[-2:] if snapshot.tokens_per_word > 1 else orders[-1:]
    max_tokens = None if options.order or options.has_length else habits.long_passage * (2 + options.has_phrase) // 2
    polished = options.wants_tidy and (habits.starts_sentences or habits.ends_sentences)
    varied = not any((options.order, options.max_copy, options.has_phrase, habits.is_blend))
    count = options.max_copy_words or (None if options.max_copy == 1 else COPY_WORDS * snapshot.tokens_per_word)

    def rungs_at(order: int, mid_start: bool) -> list[Rung]:
        is_low = order <= max(2, floor_orders[0])
        shares = [options.max_copy] if options.max_copy else _shares(order, is_low, habits, options)
        rungs = [Rung(order, share, count, mid_start, max_tokens, polished, varied) for share in shares]
        return rungs + [floor_at(order, mid_start)._replace(polished=polished)] * is_low

    def floor_at(order: int, mid_start: bool) -> Rung:
        return Rung(order, options.max_copy or FLOOR, options.max_copy_words, mid_start)

    has_start = options.start is not None
    starts = [False, True] if has_start and not options.start_anywhere else [has_start]
    good_orders = [order for order in orders if order > 1 or len(orders) == 1]
    choices = [rung for mid_start in starts for order in good_orders for rung in rungs_at(order, mid_start)]
    if floor_orders == [1]:
        choices += rungs_at(1, has_start)
    floors = [floor_at(order, has_start) for order in floor_orders]
    return Ladder([rung for rung in dict.fromkeys(choices) if rung not in floors], floors)


def automatic_orders(snapshot: Snapshot, options: Options) -> list[int]:
    corpus = snapshot.corpus
    if not corpus.has_text and (options.max_copy_words or (options.max_copy or 1) < 1):
        name = "max_copy_words" if options.max_copy_words else "max_copy"
        raise BadOption(f"{name} cannot be kept to: the model was saved without its text, so copies cannot be checked.")
    if options.order or not corpus.has_text:
        return [options.order] if options.order else list(range(corpus.max_order, 0, -1))
    top = habits_of(snapshot).top_order
    if options.has_phrase:
        top = min(top, 3 * snapshot.tokens_per_word)
    if options.max_copy == 1 and not options.max_copy_words:
        top = max(2, top - max(1, top // 3))  # with nothing to refuse them, the top order gives mostly copies
    return list(range(min(top, corpus.max_order), 0, -1))


def _shares(order: int, is_low: bool, habits: Habits, options: Options) -> list[float]:
    if habits.is_names:  # a stricter limit is met only by stringing several names together
        return [0.8]
    if habits.is_blend or order == 1:
        return [0.7]
    if options.has_phrase:  # fewer rungs, because a phrase is seldom asked for twice and each rung costs a probe
        return [0.6]
    return [0.5, 0.6, 0.7] if is_low else [0.45, 0.5, 0.6]


def _measured(snapshot: Snapshot) -> Habits:
    corpus, scale = snapshot.corpus, snapshot.tokens_per_word
    # Contexts that agree right back to the start of a passage are left out: repeated passages are no forks.
    stride = 1 + len(corpus.tokens) // 50_000
    depths = np.bincount(snapshot.index.shared[::stride], minlength=MAX_ORDER + 1)[:MAX_ORDER]
    recurring = np.cumsum(depths[::-1])[::-1] / depths.sum()
    top_order = int(np.clip(np.count_nonzero(recurring[1:] >= _REPEATS_NEEDED), 2, 4 * scale))
    if is_blend := corpus.weights is not None:
        # At a high order or under a strict limit, nearly all that passes is from the larger source.
        top_order = max(2, min(top_order * 2 // 3, 2 * scale))
    if snapshot.has_long_documents:
        return Habits(top_order, _LONG_PASSAGE * scale, True, True, is_blend)
    sample = corpus.passages[:: 1 + len(corpus) // 200]
    long_passage = int(np.sort(sample.lengths)[len(sample) * 9 // 10])
    ends = corpus.spell(sample.trimmed(np.maximum(sample.lengths - 4, 0)))
    starts = corpus.spell(sample.trimmed(0, np.maximum(sample.lengths - 4, 0)))
    is_names = scale > 2 and corpus.share_of(corpus.vocabulary.blank) < len(corpus) / len(corpus.tokens)
    return Habits(
        min(top_order, 4) if is_names else top_order,
        min(long_passage, _LONG_PASSAGE * scale),
        sum(map(starts_sentence, starts)) >= _HABIT * len(sample),
        sum(map(ends_sentence, ends)) >= _HABIT * len(sample),
        is_blend,
        is_names,
    )
