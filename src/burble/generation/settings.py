"""List the settings to try for what the user left automatic, from what reads best down to a last resort.

For `sentence(contains="goat")` on a novel they are:

    spliced, with grammar      cut once at order 2; once at order 1; with more copied; twice; with guessed labels too
    spliced, without           order 2, then order 1
    walked, without            order 3, then 2, then 1
    the last resort            order 1, and anything but a copy from end to end
"""

from typing import NamedTuple

from burble.corpus.snapshot import Snapshot
from burble.errors import BadOption
from burble.generation import tuning
from burble.generation.habits import habits_of
from burble.options import MAX_ORDER, Options

ALMOST_ALL = 1 - 1e-9  # as a share: anything but a copy from end to end


class Settings(NamedTuple):
    order: int
    copy_share: float
    copy_count: int | None
    mid_start: bool = False  # whether `start` may come from inside a passage
    max_tokens: int | None = None  # keeps outputs as short as most of the source's passages
    polished: bool = False  # whether outputs must start and end as most of those do
    grammar: bool = False  # whether an output may cross between passages only where their labels agree
    is_lenient: bool = False  # whether labels that are only guesses count too
    spliced: bool = False  # whether drafts are spliced from a few pieces, and not walked a step at a time
    is_cut_once: bool = False  # whether a spliced draft has only two pieces
    is_probed: bool = False  # whether this is only a trial, which does not wait for each part of a blend
    is_last_resort: bool = False  # these are searched to exhaustion; the others are taken only if they yield enough


def fallbacks_for(snapshot: Snapshot, options: Options) -> list[Settings]:
    """The last resorts come last, and there is at least one."""
    if not uses_grammar(snapshot, options):
        plain = _plain(snapshot, options)
        return _aimed(snapshot, options, plain) + plain if options.mix else plain
    sound = _with_grammar(snapshot, options)
    if not options.grammar:
        plain = _plain(snapshot, options)
        return sound + _aimed(snapshot, options, plain) + plain
    order = options.order or _grammar_orders(snapshot, options)[-1]
    return [*sound, _last_resort(options, order)._replace(grammar=True, is_lenient=True)]


def uses_grammar(snapshot: Snapshot, options: Options) -> bool:
    corpus = snapshot.corpus
    if corpus.tokenizer.unit != "word":
        lack = "a model of words, and this one is of characters or of your own tokens"
    elif not corpus.has_text or corpus.max_order < MAX_ORDER or corpus.step_weights is not None:
        lack = "the sentences of the source, and this model holds a chain that does not come from them alone"
    else:
        return options.wants_grammar
    if options.grammar:
        raise BadOption(f"grammar needs {lack}.")
    return False


def automatic_orders(snapshot: Snapshot, options: Options) -> list[int]:
    """For walks without grammar."""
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


def _with_grammar(snapshot: Snapshot, options: Options) -> list[Settings]:
    if options.max_copy == 1 and not options.max_copy_words:  # with copies allowed, there is no need to force a splice
        return []
    scale, orders = snapshot.tokens_per_word, _grammar_orders(snapshot, options)
    is_large = habits_of(snapshot).size >= tuning.LARGE_SOURCE
    share = options.max_copy or (tuning.STRICT_SHARE if is_large and not options.has_phrase else tuning.LOOSE_SHARE)
    count = options.max_copy_words or tuning.SPLICED_COPY_WORDS * scale
    preferred = _preferred(snapshot, options)._replace(copy_share=share, copy_count=count, grammar=True)
    found, lowest = [], preferred._replace(order=orders[-1])
    if _can_splice(options):
        # Each cut is a risk, and under a loose share one is often enough.
        is_loose = share >= tuning.LOOSE_SHARE
        found += [preferred._replace(order=order, spliced=True, is_cut_once=is_loose) for order in orders]
        spliced = lowest._replace(spliced=True)
        if options.has_phrase:  # a rare word may be in just one long sentence, which has few gaps that can be cut
            count = options.max_copy_words or tuning.RARE_COPY_WORDS * scale
            spliced = spliced._replace(copy_share=options.max_copy or tuning.RARE_SHARE, copy_count=count)
            found.append(spliced._replace(is_cut_once=True))
        found += [spliced, spliced._replace(is_lenient=True)]
    # A free walk crosses too often to be worth a probe, unless splices cannot be aimed at what is asked.
    for mid_start in _starts(options):
        if mid_start or options.has_length or not _can_splice(options):
            found += [each._replace(mid_start=mid_start) for each in (lowest, lowest._replace(is_lenient=True))]
    return list(dict.fromkeys(found))


def _grammar_orders(snapshot: Snapshot, options: Options) -> list[int]:
    """The labels guard the grammar, so the order can be low, which gives variety."""
    if options.order:
        return [options.order]
    scale = snapshot.tokens_per_word
    return [scale + 1, scale] if habits_of(snapshot).size >= tuning.ORDER_2_SOURCE else [scale]


def _aimed(snapshot: Snapshot, options: Options, plain: list[Settings]) -> list[Settings]:
    """Splices with no labels. They cross less often than a walk, and can seek out a small source."""
    if not _can_splice(options) or not snapshot.corpus.has_text:
        return []
    usable = [each for each in plain if not each.mid_start and each.copy_share != ALMOST_ALL]
    by_order = {each.order: each._replace(spliced=True, is_last_resort=False) for each in usable}
    share = options.max_copy or tuning.LOOSE_SHARE
    return [each._replace(copy_share=share) for each in by_order.values()][-2:]


def _can_splice(options: Options) -> bool:
    """A splice keeps one phrase safe. Any other would have to come by luck."""
    phrases = [phrase for phrase in (options.start, options.end, options.about, *options.contains) if phrase]
    return len(phrases) <= 1 and not options.start_anywhere


def _plain(snapshot: Snapshot, options: Options) -> list[Settings]:
    orders, preferred = automatic_orders(snapshot, options), _preferred(snapshot, options)
    # One letter of context spells nonsense, so for letters order 1 is a last resort rather than a source of variety.
    last_orders = orders[-2:] if snapshot.tokens_per_word > 1 else orders[-1:]
    last_resorts = [_last_resort(options, order) for order in last_orders]

    def at(order: int, mid_start: bool) -> list[Settings]:
        shares = _shares(snapshot, options, order)
        found = [preferred._replace(order=order, copy_share=share, mid_start=mid_start) for share in shares]
        if order <= max(2, last_orders[0]):
            loosest = _last_resort(options, order)
            found.append(loosest._replace(mid_start=mid_start, polished=preferred.polished, is_last_resort=False))
        return found

    good_orders = [order for order in orders if order > 1 or len(orders) == 1]
    found = [each for mid_start in _starts(options) for order in good_orders for each in at(order, mid_start)]
    if last_orders == [1]:
        found += at(1, options.start is not None)
    return [
        each for each in dict.fromkeys(found) if each._replace(is_last_resort=True) not in last_resorts
    ] + last_resorts


def _preferred(snapshot: Snapshot, options: Options) -> Settings:
    """What all settings but the loosest have in common. The order and the share are still to be chosen."""
    habits = habits_of(snapshot)
    count = options.max_copy_words
    if count is None and options.max_copy != 1:
        count = tuning.COPY_WORDS * snapshot.tokens_per_word
    max_tokens = None
    if not options.order and not options.has_length:
        # Each phrase needs room, and a walk needs more to get from one to the next.
        max_tokens = habits.long_passage * (2 + max(options.has_phrase, len(tuple(options.contains)) // 2)) // 2
    polished = options.wants_tidy and (habits.starts_sentences or habits.ends_sentences)
    return Settings(0, 0, count, max_tokens=max_tokens, polished=polished)


def _last_resort(options: Options, order: int) -> Settings:
    share = options.max_copy or ALMOST_ALL
    return Settings(order, share, options.max_copy_words, options.start is not None, is_last_resort=True)


def _starts(options: Options) -> list[bool]:
    """The values of `mid_start` to try."""
    if options.start is None:
        return [False]
    return [True] if options.start_anywhere else [False, True]


def _shares(snapshot: Snapshot, options: Options, order: int) -> tuple[float, ...]:
    habits = habits_of(snapshot)
    if options.max_copy:
        return (options.max_copy,)
    if habits.is_names:
        return (tuning.NAME_SHARE,)
    if habits.is_blend or order == 1:
        return (tuning.LOOSE_SHARE,)
    # A phrase is seldom asked for twice, and each further share would cost it a probe.
    return (tuning.STEERED_SHARE,) if options.has_phrase else tuning.PLAIN_SHARES
