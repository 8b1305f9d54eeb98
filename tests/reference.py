"""Slow, obvious versions of what the engine does. They share no code with it."""

from collections import Counter, defaultdict
from math import sqrt

TINY = "red cats sat on warm mats\nbig dogs sat on cold logs"
BARN = TINY + "\nold owls sat on top of the barn"
A, B = "red cats sat on cold logs", "big dogs sat on warm mats"
C, D = "red cats sat on top of the barn", "big dogs sat on top of the barn"
OWLS = {"old owls sat on warm mats", "old owls sat on cold logs"}
END = None


def followers(passages, order, weights=None):
    """For each context, padded with END at a passage's start, how often each token follows it."""
    table = defaultdict(Counter)
    for passage, weight in zip(passages, weights or [1] * len(passages), strict=True):
        padded = [END] * order + list(passage) + [END]
        for at in range(order, len(padded)):
            table[tuple(padded[at - order : at])][padded[at]] += weight
    return table


def walks(passages, order, longest, temperature=1, weights=None, openings=None):
    """The probability of every walk of at most `longest` tokens."""
    table = followers(passages, order, weights)
    found = Counter()

    def extend(context, tokens, chance):
        tempered = {token: count ** (1 / temperature) for token, count in table[context].items()}
        for token, weight in tempered.items():
            onward = chance * weight / sum(tempered.values())
            if token is END:
                found[tokens] += onward
            elif len(tokens) < longest:
                extend((*context[1:], token), (*tokens, token), onward)

    if openings is None:
        extend((END,) * order, (), 1.0)
    else:
        for context, counts in table.items():
            if context[-1] is not END and openings(context):
                extend(context, context[-1:], sum(counts.values()))
    return found


def holds(tokens, run):
    return any(tuple(tokens[at : at + len(run)]) == tuple(run) for at in range(len(tokens) - len(run) + 1))


def longest_copied_run(tokens, passages):
    longest = 0
    for start in range(len(tokens)):
        while start + longest < len(tokens) and any(holds(p, tokens[start : start + longest + 1]) for p in passages):
            longest += 1
    return longest


def steps(passages, order):
    return Counter(
        {(*context, token): n for context, counts in followers(passages, order).items() for token, n in counts.items()}
    )


def assert_distributed(samples, weights):
    """Every sample is possible, and a chi-squared test at about five standard deviations finds no bias."""
    counts, total = Counter(samples), sum(weights.values())
    assert set(counts) <= set(weights)
    expected = {item: len(samples) * weight / total for item, weight in weights.items()}
    cells = [(counts[item], mean) for item, mean in expected.items() if mean >= 10]
    rare = [item for item, mean in expected.items() if mean < 10]
    pooled = sum(counts[item] for item in rare), sum(expected[item] for item in rare)
    chi_squared = sum((seen - mean) ** 2 / mean for seen, mean in cells) + (pooled[0] - pooled[1]) ** 2 / max(
        pooled[1], 10
    )
    assert chi_squared < len(cells) + 5 * sqrt(2 * len(cells)) + 12


def random_passages(rng, count=6, letters="abcde", longest=6):
    return [[rng.choice(letters) for _ in range(rng.randint(1, longest))] for _ in range(count)]
