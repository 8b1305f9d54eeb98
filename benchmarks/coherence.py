"""Measure how well each sentence of running text follows from the last.

    uv run --with torch --with transformers benchmarks/coherence.py SOURCE...

The lift is the mean cosine of neighbouring sentences, less that of sentences from different passages of text, under
sentence-transformers/all-MiniLM-L6-v2. It is taken over 60 runs of five sentences: the source's own from random places,
and the sixth to the tenth of 60 seeded texts, since the first few of a speech are all alike.
"""

import argparse
import random
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

from burble import Model

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
RUNS, SENTENCES = 60, 5


@torch.no_grad()
def lift(runs, tokenizer, encoder):
    vectors = []
    for run in runs:
        batch = tokenizer(run, return_tensors="pt", padding=True, truncation=True)
        summed = (encoder(**batch).last_hidden_state * batch.attention_mask[..., None]).sum(1)
        vectors.append(torch.nn.functional.normalize(summed))
    vectors = torch.stack(vectors)
    neighbours = (vectors[:, 1:] * vectors[:, :-1]).sum(2).mean()
    between = vectors.mean(1) @ vectors.mean(1).T
    return float(neighbours - (between.sum() - between.trace()) / (len(runs) * (len(runs) - 1)))


def middle_sentences(text):
    return [passage.text for passage in Model.from_text(text, split="sentence").passages()][SENTENCES : 2 * SENTENCES]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sources", nargs="+", type=Path)
    tokenizer, encoder = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER).eval()
    print("| Source | Its own lift | burble's | Share |\n|---|---|---|---|")
    for path in parser.parse_args().sources:
        model = Model.from_files(path)
        own = [passage.text for passage in model.passages()]
        starts = random.Random(0).sample(range(len(own) - SENTENCES), RUNS)
        theirs = lift([own[start : start + SENTENCES] for start in starts], tokenizer, encoder)
        ours = lift([middle_sentences(model.text(400, seed=seed)) for seed in range(RUNS)], tokenizer, encoder)
        print(f"| {path.stem} | {theirs:.3f} | {ours:.3f} | {ours / theirs:.0%} |", flush=True)


if __name__ == "__main__":
    main()
