"""Score how well generated sentences read, and how much they copy.

    uv run --group bench --with torch --with transformers benchmarks/quality.py SOURCE...

Each generator gives 200 sentences of 10 to 22 words, which distilbert/distilgpt2 scores. The model is
for this benchmark only. Copied runs are counted here by plain string search, not by burble.
"""

import argparse
import math
import random
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import markovify
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from burble import Model, NoText

SCORER = "distilbert/distilgpt2"
COUNT, SHORTEST, LONGEST = 200, 10, 22


class Scores(NamedTuple):
    perplexity: float
    copied_share: float
    distinct_trigrams: float
    distinct_words: float


class Scorer:
    def __init__(self) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(SCORER)
        self._tokenizer.pad_token = self._tokenizer.eos_token
        self._model = AutoModelForCausalLM.from_pretrained(SCORER).eval()

    def score(self, sentences: list[str], passages: list[str]) -> Scores:
        source = "\n".join(f" {passage} " for passage in passages)
        words = [sentence.split() for sentence in sentences]
        trigrams = [tuple(each[at : at + 3]) for each in words for at in range(len(each) - 2)]
        return Scores(
            self._perplexity(sentences),
            mean(longest_copied_run(each, source) / len(each) for each in words),
            len(set(trigrams)) / len(trigrams),
            len({word for each in words for word in each}) / sum(map(len, words)),
        )

    @torch.no_grad()
    def _perplexity(self, sentences: list[str]) -> float:
        """Over all the scorer's tokens together. Each sentence is read alone, after the start-of-text token."""
        loss = tokens = 0.0
        ordered = sorted((self._tokenizer.bos_token + sentence for sentence in sentences), key=len)
        for start in range(0, len(ordered), 20):
            batch = self._tokenizer(ordered[start : start + 20], return_tensors="pt", padding=True)
            labels = batch.input_ids.masked_fill(batch.attention_mask == 0, -100)
            count = int(batch.attention_mask[:, 1:].sum())
            loss += float(self._model(**batch, labels=labels).loss) * count
            tokens += count
        return math.exp(loss / tokens)


def longest_copied_run(words: list[str], source: str) -> int:
    longest = 0
    for start in range(len(words)):
        while start + longest < len(words) and f" {' '.join(words[start : start + longest + 1])} " in source:
            longest += 1
    return longest


def own_sentences(passages: list[str], seed: int) -> list[str]:
    fitting = [passage for passage in passages if SHORTEST <= len(passage.split()) <= LONGEST]
    return random.Random(seed).sample(fitting, min(COUNT, len(fitting)))


def markovify_sentences(passages: list[str], seed: int) -> list[str]:
    random.seed(seed)
    model = markovify.NewlineText("\n".join(passages)).compile()
    tries = (model.make_sentence(min_words=SHORTEST, max_words=LONGEST) for _ in range(50 * COUNT))
    return [sentence for sentence, _ in zip(filter(None, tries), range(COUNT), strict=False)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sources", nargs="+", type=Path)
    parser.add_argument("--seeds", type=int, default=3, help="samples to average over")
    arguments = parser.parse_args()
    scorer = Scorer()
    print("| Source | Generator | Perplexity | Copied share | Distinct trigrams | Distinct words |")
    print("|---|---|---|---|---|---|")
    for path in arguments.sources:
        model = Model.from_files(path)
        passages = [passage.text for passage in model.passages()]
        label = f"{path.stem}, {model.info().tokens:,} words"
        seeds = range(arguments.seeds)
        try:
            ours = [model.sentences(COUNT, min_words=SHORTEST, max_words=LONGEST, seed=seed) for seed in seeds]
        except NoText as error:
            parser.exit(1, f"{path}: {error}\n")
        for name, samples in (
            ("the source itself", [own_sentences(passages, seed) for seed in seeds]),
            ("markovify", [markovify_sentences(passages, seed) for seed in seeds]),
            ("burble", ours),
        ):
            scores = Scores(*map(mean, zip(*(scorer.score(each, passages) for each in samples), strict=True)))
            shares = " | ".join(f"{share:.3f}" for share in scores[1:])
            print(f"| {label} | {name} | {scores.perplexity:.0f} | {shares} |", flush=True)
            label = ""


if __name__ == "__main__":
    main()
