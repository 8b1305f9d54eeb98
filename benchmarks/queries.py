"""How well `suggest`, `score` and `whose` answer, beside nltk and scikit-learn: `queries.py NOVEL NOVEL...`.

Every fifth stretch of 50 sentences of each novel is held out. Times are of the processor.
"""

import random
import re
import sys
import time
from collections import Counter
from itertools import combinations
from math import exp, log
from pathlib import Path
from statistics import mean

from nltk.lm import KneserNeyInterpolated
from nltk.lm.preprocessing import padded_everygram_pipeline
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from burble import Document, Model

_SCORED = 25  # held-out sentences: nltk goes through all its counts for each word


def split(path):
    sentences = [passage.text for passage in Model.from_files(path).passages()]
    held_out = [text for number, text in enumerate(sentences) if number // 50 % 5 == 0]
    return [text for number, text in enumerate(sentences) if number // 50 % 5], held_out


def timed(work):
    began = time.process_time()
    return work(), time.process_time() - began


def suggest(learned, held_out):
    """Words of four letters or more are typed half way. Only those that the model knows can be completed."""
    model, known = Model.from_text(learned), set(re.findall(r"\w+", " ".join(learned).lower()))
    cases = [
        (text[: word.start() + len(word[0]) // 2], word[0].lower())
        for text in held_out
        for word in re.finditer(r"(?<!\S)[^\W\d_]{4,}(?=[.,;:!?]?(?!\S))", text)
        if word[0].lower() in known
    ]
    missed, right = [], []
    for typed, word in random.Random(0).sample(cases, min(3000, len(cases))):
        offered = [each.text.lower() for each in model.suggest(typed) if each.completes]
        missed.append(not offered)
        right.append(word in offered)
    return f"no completion offered {mean(missed):.1%}; the word itself among the three {mean(right):.1%}"


def score(learned, held_out, order):
    """nltk gives an unknown word no chance at all, so for both, words that were seen under twice become one word."""
    uses = Counter(word for text in learned for word in text.split())
    learned, held_out = (
        [[word if uses[word] > 1 else "<rare>" for word in text.split()] for text in texts]
        for texts in (learned, random.Random(0).sample(held_out, _SCORED))
    )
    steps = sum(len(words) + 1 for words in held_out)

    def train_ours():
        model = Model.from_sequences(learned)
        model.score("a", order=order)
        return model

    def train_theirs():
        model = KneserNeyInterpolated(order + 1)
        model.fit(*padded_everygram_pipeline(order + 1, learned))
        return model

    def score_theirs():
        padded = [["<s>"] * order + words + ["</s>"] for words in held_out]
        return sum(log(peer.score(row[at], row[at - order : at])) for row in padded for at in range(order, len(row)))

    (model, our_training), (peer, their_training) = timed(train_ours), timed(train_theirs)
    ours, our_time = timed(lambda: sum(model.score(" ".join(words), order=order).log_probability for words in held_out))
    theirs, their_time = timed(score_theirs)
    peer.estimator.discount = 0.75  # the textbook's, which does far better than nltk's default of 0.1
    return (
        f"perplexity {exp(-ours / steps):.0f}, nltk {exp(-theirs / steps):.0f} "
        f"(with a discount of 0.75: {exp(-score_theirs() / steps):.0f}); "
        f"scoring {their_time / our_time:,.0f}x as fast, training {their_training / our_training:,.0f}x"
    )


def whose(books, thinning):
    """The share of each book's long sentences that it gets back. Of the first, one sentence in so many is learned."""
    (first, _), (second, _) = books
    texts = first[::thinning] + second
    names = ["0"] * (len(texts) - len(second)) + ["1"] * len(second)
    model = Model.from_text(map(Document, texts, names), split="line")
    peer = make_pipeline(CountVectorizer(), MultinomialNB()).fit(texts, names)
    ours, theirs, sureness = [], [], []
    for name, (_, held_out) in zip("01", books, strict=True):
        long = [text for text in held_out if len(text.split()) >= 10]
        verdicts = [model.whose(text)[0] for text in long]
        ours.append(mean(verdict.name == name for verdict in verdicts))
        sureness.append(mean(verdict.probability for verdict in verdicts))
        theirs.append((peer.predict(long) == name).mean())
    return (
        f"{mean(ours):.1%} ({ours[0]:.0%}, {ours[1]:.0%}), claiming {mean(sureness):.1%}; "
        f"scikit-learn {mean(theirs):.1%} ({theirs[0]:.0%}, {theirs[1]:.0%})"
    )


def main():
    books = {Path(path).stem: split(path) for path in sys.argv[1:]}
    for name, book in books.items():
        print(f"suggest, {name}: {suggest(*book)}", flush=True)
    for pair in combinations(books, 2):
        for thinning in (1, 20):
            print(f"whose, 1/{thinning} of {' against '.join(pair)}: {whose([books[name] for name in pair], thinning)}")
    for name, book in books.items():
        for order in (2, 3):
            print(f"score, {name}, order {order}: {score(*book, order)}", flush=True)


if __name__ == "__main__":
    main()
