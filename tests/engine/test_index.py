import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import followers, holds, longest_copied_run, random_passages, steps

from burble.engine.arrays import Spans
from burble.engine.copies import copied_runs, copies_too_much, longest_allowed
from burble.engine.edge_partition import deal
from burble.engine.index import Index
from burble.engine.transitions import START, Transitions

sequences = st.lists(st.lists(st.integers(1, 3), min_size=1, max_size=30), min_size=1, max_size=8)


def index_of(passages):
    return Index.build(np.array([token for passage in passages for token in (0, *passage)], np.int32))


def spans_of(outputs):
    return Spans.end_to_end(np.concatenate(outputs), np.array([len(output) for output in outputs]))


@given(sequences, st.sampled_from([1, 1000, 2**22]))
def test_rows_are_sorted_by_the_whole_of_their_context(passages, spread):
    passages = [[token * spread for token in passage] for passage in passages]
    contexts = [(*passage[:end][::-1], 0) for passage in passages for end in range(len(passage) + 1)]
    assert index_of(passages).places.tolist() == sorted(range(len(contexts)), key=contexts.__getitem__)


@given(sequences, st.lists(st.lists(st.integers(1, 4), min_size=1, max_size=15), min_size=1, max_size=3))
def test_merging_new_passages_in_equals_building_afresh(passages, added):
    passages = passages * (200 // len(passages))  # so many that merging is chosen
    whole = index_of(passages + added)
    merged = index_of(passages).extended(whole.tokens)
    assert (merged.places.tolist(), merged.shared.tolist()) == (whole.places.tolist(), whole.shared.tolist())


@pytest.mark.parametrize("allowed", [2, 4, 7])
def test_the_copy_check_is_the_same_for_a_large_batch(allowed):
    rng = random.Random(allowed)
    passages, outputs = (random_passages(rng, count, [1, 2, 3], 12) for count in (12, 1500))
    outputs += [passage[1:] + passage[:1] for passage in passages]
    guilty = copies_too_much(index_of(passages), spans_of(outputs), np.full(len(outputs), allowed))
    assert guilty.tolist() == [longest_copied_run(output, passages) > allowed for output in outputs]


@given(sequences, st.integers(1, 12))
def test_transitions_hold_the_counts_of_a_plain_scan(passages, order):
    chain, table = Transitions.of_order(index_of(passages), order), followers(passages, order)
    assert len(chain.heads) == len(table)
    for passage in passages:
        state, context = START, (None,) * order
        for token in [*passage, None]:
            targets = chain.targets[chain.first[state] : chain.first[state + 1]]
            assert Counter(head or None for head in chain.heads[targets].tolist()) == table[context]
            (state,) = set(targets[chain.heads[targets] == (token or 0)])
            context = (*context[1:], token)
        assert state == START


@given(sequences, st.lists(st.lists(st.integers(1, 4), min_size=1, max_size=25), min_size=1), st.integers(1, 9))
def test_the_copy_check_agrees_with_brute_force(passages, outputs, allowed):
    guilty = copies_too_much(index_of(passages), spans_of(outputs), np.full(len(outputs), allowed))
    assert guilty.tolist() == [longest_copied_run(output, passages) > allowed for output in outputs]


def test_the_copy_check_is_exact_for_runs_of_a_hundred_tokens():
    rng = random.Random(1)
    common = [rng.randint(1, 2) for _ in range(90)]  # rows that tie far past any fixed depth
    passages = [
        [rng.randint(1, 2) for _ in range(30)] + common + [rng.randint(1, 2) for _ in range(30)] for _ in range(5)
    ]
    outputs = [
        rng.choice(passages)[rng.randrange(30) : 80] + rng.choice(passages)[80 : rng.randrange(120, 150)]
        for _ in range(150)
    ]
    longest = np.array([longest_copied_run(output, passages) for output in outputs])
    assert longest.max() > 100
    index = index_of(passages)
    assert not copies_too_much(index, spans_of(outputs), longest).any()
    assert copies_too_much(index, spans_of(outputs), longest - 1).all()


@given(sequences, st.lists(st.integers(1, 4), min_size=1, max_size=15))
def test_copied_runs_are_the_maximal_ones(passages, tokens):
    ends = range(len(tokens) + 1)
    runs = {(a, b) for a in ends for b in ends if a < b and any(holds(passage, tokens[a:b]) for passage in passages)}
    index = index_of(passages)
    starts, lengths, places = copied_runs(index, np.array(tokens))
    assert set(zip(starts, starts + lengths, strict=True)) == {
        (a, b) for a, b in runs if not {(a - 1, b), (a, b + 1)} & runs
    }
    for start, length, place in zip(starts, lengths, places, strict=True):
        assert index.tokens[place + 1 - length : place + 1].tolist() == tokens[start : start + length]


@pytest.mark.parametrize(
    ("length", "share", "count", "allowed"),
    [(8, 0.7, None, 5), (100, 0.29, None, 29), (30, 0.7, 15, 15), (6, 1 - 1e-12, None, 5), (6, 1, None, 6)],
)
def test_the_share_is_not_rounded_up(length, share, count, allowed):
    assert longest_allowed(np.array([length]), share, count).tolist() == [allowed]


@given(sequences, st.integers(1, 3), st.integers(0, 100))
def test_a_deal_takes_every_transition_once(passages, order, seed):
    chain = Transitions.of_order(index_of(passages), order)
    hands = deal(chain.sources, chain.targets, np.random.default_rng(seed))
    tokens = chain.heads[chain.targets[hands.values]].tolist()
    dealt = [tokens[start : start + length - 1] for start, length in zip(hands.starts, hands.lengths, strict=True)]
    assert steps(dealt, order) == steps(passages, order)
