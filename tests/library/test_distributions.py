"""Output frequencies against brute-force enumeration, through each way of drawing."""

import random
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from reference import assert_distributed, holds, longest_copied_run, random_passages, walks

from burble import Model, NoText, Options
from burble.generation.drafts import Drafter, Method
from burble.generation.settings import Settings

LONGEST = 7


def model_of(passages, unit="word"):
    return Model.from_text([" ".join(passage) for passage in passages], split="line", unit=unit)


def random_request(rng):
    def phrase():
        return " ".join(rng.choices("abcde", k=rng.choice([1, 1, 2])))

    request = {"max_words": rng.randint(3, LONGEST)}
    choices = {
        "min_words": rng.randint(1, request["max_words"]),
        "end": phrase(),
        "contains": [phrase() for _ in range(rng.randint(1, 2))],
        "avoid": [phrase()],
        "max_chars": rng.randint(4, 12),
        "min_chars": rng.randint(1, 4),
    }
    return request | {name: value for name, value in choices.items() if rng.random() < 0.35}


def meets(tokens, request):
    text = " ".join(tokens)
    return (
        request.get("min_words", 0) <= len(text.split()) <= request["max_words"]
        and request.get("min_chars", 0) <= len(text) <= request.get("max_chars", 99)
        and text.startswith(request.get("start", ""))
        and text.endswith(request.get("end", ""))
        and all(holds(tokens, phrase.split()) for phrase in request.get("contains", []))
        and not any(holds(tokens, phrase.split()) for phrase in request.get("avoid", []))
    )


def expected_of(passages, order, request, **chain):
    found = walks(passages, order, LONGEST, **chain)
    return {" ".join(tokens): chance for tokens, chance in found.items() if meets(tokens, request)}


def assert_matches(model, expected, **options):
    if expected:
        assert_distributed(model.sentences(3000, seed=1, **options), expected)
    else:
        with pytest.raises(NoText) as refusal:
            model.sentence(**options)
        assert refusal.value.impossible


@pytest.mark.parametrize("order", [1, 2, 3, 12])
def test_the_plain_chain_follows_the_counts_of_the_source(order):
    passages = random_passages(random.Random(order), 12, "abc", 5)
    samples = model_of(passages).sentences(30_000, order=order, max_copy=1, seed=0)
    expected = {" ".join(tokens): chance for tokens, chance in walks(passages, order, LONGEST).items()}
    expected["longer"] = max(1 - sum(expected.values()), 1e-12)
    assert_distributed([text if len(text.split()) <= LONGEST else "longer" for text in samples], expected)


@pytest.mark.parametrize(
    ("text", "word", "shares"),
    [
        ("The big big cat ate the bread", "the", {"big": 1, "bread": 1}),
        ("Hello, hello, hello, how low?", "hello", {"hello": 2, "how": 1}),
    ],
)
def test_folded_words_share_their_followers(text, word, shares):
    sentences = Model.from_text(text, fold=True).sentences(3000, order=1, max_copy=1, seed=0)
    pairs = [pair for sentence in sentences for pair in pairwise(sentence.split())]
    assert_distributed([after for before, after in pairs if before == word], shares)


@pytest.mark.parametrize("seed", range(60))
def test_steered_output_matches_enumeration(seed):
    rng = random.Random(seed)
    passages, order, request = random_passages(rng, 8), rng.randint(1, 2), random_request(rng)
    temperature, share = rng.choice([1, 1, 0.5, 3]), rng.choice([1, 1, 0.75])
    expected = {
        text: chance
        for text, chance in expected_of(passages, order, request, temperature=temperature).items()
        if longest_copied_run(text.split(), passages) <= share * len(text.split())
    }
    assert_matches(model_of(passages), expected, order=order, max_copy=share, temperature=temperature, **request)


@pytest.mark.parametrize("seed", range(25))
def test_characters_are_steered_as_words_are(seed):
    rng = random.Random(seed)
    passages, request = random_passages(rng, 10), random_request(rng)
    passages += [list("abcde"), list("edcba")]
    found = walks([" ".join(passage) for passage in passages], 3, 2 * request["max_words"])
    texts = {"".join(chars): chance for chars, chance in found.items()}
    expected = {text: chance for text, chance in texts.items() if meets(text.split(), request)}
    assert_matches(model_of(passages, "char"), expected, order=3, max_copy=1, **request)


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("way", ["walks", "table", "listing"])
def test_every_way_of_drawing_is_exact(way, seed):
    rng = random.Random(seed)
    passages, order, request = ([*random_passages(rng, 8), list("abcde")], rng.randint(1, 2), random_request(rng))
    if rng.random() < 0.5:
        request["start"] = " ".join(rng.choices("abcde", k=rng.randint(1, 2)))
    anywhere = rng.random() < 0.4
    expected = expected_of(passages, order, request, openings=(lambda context: True) if anywhere else None)
    snapshot = model_of(passages)._current()
    settings = Settings(order, 1, None, mid_start=anywhere and "start" in request)
    drafter = Drafter(
        snapshot,
        Options(start_anywhere=anywhere, **request),
        settings,
        Method.GUIDED if way == "table" else Method.FREE,
    )
    if way == "listing" or not expected:
        listing, found = drafter.list_all(), Counter()
        for text, weight in zip(snapshot.corpus.spell(listing.nodes), listing.weights, strict=True):
            found[text] += weight / listing.weights.sum()
        assert listing.complete
        assert found == pytest.approx({text: chance / sum(expected.values()) for text, chance in expected.items()})
    else:
        samples, draws = [], np.random.default_rng(seed)
        while len(samples) < 2000:
            samples += snapshot.corpus.spell(drafter.draw(draws))
        assert_distributed(samples, expected)


@pytest.mark.parametrize("guided", [False, True])
def test_required_words_need_no_limit_on_length(guided):
    passages = [list("abab"), list("bcb"), list("ac")]
    expected = {" ".join(t): chance for t, chance in walks(passages, 1, 22).items() if "c" in t and len(t) >= 4}
    snapshot = model_of(passages)._current()
    drafter = Drafter(snapshot, Options(contains="c", min_words=4), Settings(1, 1, None), Method(guided))
    draws = np.random.default_rng(0)
    samples = [text for _ in range(5) for text in snapshot.corpus.spell(drafter.draw(draws))]
    assert_distributed([text for text in samples if len(text.split()) <= 22], expected)


@pytest.mark.parametrize("steering", [{}, {"contains": ["c"]}, {"end": "b"}])
def test_a_blend_follows_its_weights(steering):
    rng = random.Random(3)
    long, short = random_passages(rng, 9), random_passages(rng, 2)
    blend = Model.blend([model_of(long), model_of(short)], [1, 3])
    request = {"max_words": 5, **steering}
    expected = expected_of(long + short, 1, request, weights=[1 / 9] * 9 + [3 / 2] * 2)
    assert_matches(blend, expected, order=1, max_copy=1, **request)


@pytest.mark.parametrize("order", [1, 2])
def test_the_classic_walk_follows_the_counts_of_the_source(order):
    words = random.Random(0).choices("aab", k=40)
    text = Model.from_text(" ".join(words), split="document").text(60_000, order=order, max_copy=1, seed=0).split()

    def after_context(tokens):
        return [tokens[at] for at in range(order, len(tokens)) if tokens[at - order : at] == context]

    # A context that does not end the source, where the walk starts over, nor span that seam.
    context = ["b" if words[-1] == "a" else "a"] * order
    assert_distributed(after_context(text), Counter(after_context(words)))
