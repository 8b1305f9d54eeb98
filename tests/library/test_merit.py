import random
from collections import Counter
from itertools import pairwise
from statistics import mean

import numpy as np
import pytest

from burble import Model
from burble.engine.arrays import BOUNDARY, Spans
from burble.engine.index import Index
from burble.generation import search
from burble.generation.merit import Merit, familiar_shares
from burble.generation.variety import Variety


def index_of(passages):
    return Index.build(np.array([token for passage in passages for token in (BOUNDARY, *passage)], np.int32))


def spans_of(drafts):
    return Spans.end_to_end(np.array([token for draft in drafts for token in draft], np.int32), lengths_of(drafts))


def lengths_of(drafts):
    return np.array([len(draft) for draft in drafts], np.int64)


def random_passages(rng, count, words, shortest=1):
    return [rng.choices(range(1, words + 1), k=rng.randint(shortest, 12)) for _ in range(count)]


def pairs_in(passages):
    return Counter(pair for passage in passages for pair in pairwise(passage))


def familiar_share(draft, pairs):
    return sum(pairs[pair] > 1 for pair in pairwise(draft)) / max(len(draft) - 1, 1)


@pytest.fixture(scope="module")
def novel(shared_data):
    return Model.from_files(shared_data / "corpora/novels/sherlock-holmes.txt")


@pytest.mark.parametrize("seed", range(30))
def test_familiar_shares_agree_with_counting(seed):
    rng = random.Random(seed)
    source, drafts = random_passages(rng, rng.randint(1, 20), 8), random_passages(rng, seed, 8)
    expected = [familiar_share(draft, pairs_in(source)) for draft in drafts]
    assert familiar_shares(index_of(source), spans_of(drafts)).tolist() == pytest.approx(expected)


def test_the_first_draft_is_kept_and_then_about_a_third():
    rng = random.Random(0)
    merit = Merit(index_of(random_passages(rng, 2_000, 100)))
    kept = list(merit.admitted(spans_of(random_passages(rng, 3_000, 100, shortest=6))))
    assert kept[0]
    assert mean(kept) == pytest.approx(1 / 3, abs=0.03)


def test_a_stream_of_one_draft_is_not_starved():
    draft = [1, 2, 3, 4]
    assert sum(Merit(index_of([draft])).admitted(spans_of([draft] * 600))) > 100


def test_a_novel_gets_more_words_and_more_familiar_pairs(novel, monkeypatch):
    pairs = pairs_in(passage.text.split() for passage in novel.passages())

    def measured():
        samples = [[text.split() for text in novel.sentences(200, seed=seed)] for seed in range(5)]
        return (
            mean(len(set().union(*sample)) / lengths_of(sample).sum() for sample in samples),
            mean(familiar_share(words, pairs) for sample in samples for words in sample),
        )

    distinct, familiar = measured()
    monkeypatch.setattr(search, "Merit", lambda _: Variety(1))
    plain_distinct, plain_familiar = measured()
    assert distinct > plain_distinct
    assert familiar > plain_familiar


@pytest.mark.parametrize("options", [{"order": 3}, {"max_copy": 0.5}, {"contains": "the"}])
def test_settings_that_are_given_get_no_choosing(novel, monkeypatch, options):
    monkeypatch.setattr(Merit, "admitted", lambda *_: pytest.fail("drafts were chosen among"))
    assert len(novel.sentences(20, seed=0, **options)) == 20
