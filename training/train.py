"""Train the English labeller on what `teach.py` left in FOLDER, and write its weights into the package.

    python training/train.py FOLDER

It needs burble, spaCy and PyTorch, and takes about a quarter of an hour on one core. The network is a two-way LSTM over
summed embeddings. It learns each passage as written, as a post in lower case with no punctuation, and joined to
another, since one post or line may hold several sentences.
"""

import json
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import numpy as np
import spacy
import torch
from spacy.tokens import Doc, DocBin
from torch import nn

from burble.grammar.arcs import first_tokens, for_parser, labels_of
from burble.grammar.features import HASHED, features_of, kind_row, parts_of

WEIGHTS = Path(__file__).parents[1] / "src/burble/grammar/english.npz"
WORDS, LABELS = 12_000, 640  # the commonest of each. Label 0 is any other
WIDTH, LAYERS = 80, 2
EPOCHS, BATCH_WORDS, RATE = 9, 2_500, 6e-3
HELD_OUT = 4_000  # passages
CASUAL, STOPLESS, JOINED, UNKNOWN = 0.14, 0.05, 0.06, 0.04  # shares of passages, and for the last of words
KIND_SAMPLE = 100_000  # passages
KINDS = {"PRP$": "DT", "VBN": "VBD", "VBP": "VB", "NNS": "NN", "NNPS": "NNP", "JJR": "JJ", "JJS": "JJ", "RBR": "RB"}

Example = tuple[list[str], list[str]]  # words and their labels


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embeddings = nn.EmbeddingBag(HASHED + WORDS, WIDTH, mode="sum", padding_idx=0)
        self.embeddings.weight.data *= 0.1
        self.lstm = nn.LSTM(WIDTH, WIDTH, LAYERS, bidirectional=True)
        self.output = nn.Linear(2 * WIDTH, LABELS)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        """(words, passages, features) -> (words - 1, passages, labels): the scores at each gap."""
        summed = self.embeddings(features.flatten(0, 1)).unflatten(0, features.shape[:2]).clamp(-2, 2)
        with torch.autocast("cpu", torch.bfloat16):
            states = self.lstm(summed)[0]
            return self.output(torch.cat([states[:-1, :, :WIDTH], states[1:, :, WIDTH:]], 2))


def parses_in(folder: Path) -> Iterator[tuple[list[str], Doc]]:
    vocabulary = spacy.blank("en").vocab
    for path in sorted(folder.glob("*.spacy")):
        texts = json.loads(path.with_suffix(".json").read_text())
        yield from zip(map(str.split, texts), DocBin().from_disk(path).get_docs(vocabulary), strict=True)


def kinds_of_rows(folder: Path, words: dict[str, int]) -> np.ndarray:
    """The commonest part of speech of each common word, and of the other words with each ending."""
    tags: Counter[tuple[str, str]] = Counter()
    for passage, doc in islice(parses_in(folder), KIND_SAMPLE):
        firsts = first_tokens(doc, for_parser(passage))
        tags.update((word, KINDS.get(token.tag_, token.tag_)) for word, token in zip(passage, firsts, strict=True))
    numbers = {tag: number for number, tag in enumerate(sorted({tag for _, tag in tags}), 1)}
    votes = np.zeros((HASHED + WORDS, len(numbers) + 1))
    for (word, tag), times in tags.items():
        votes[kind_row(word, words), numbers[tag]] += times
    return votes.argmax(axis=1).astype(np.uint8)


def varied(examples: list[Example], rng: random.Random) -> list[Example]:
    """The examples, some of them written as people write posts and lyrics."""
    result = []
    for words, labels in examples:
        if rng.random() < JOINED and len(words) < 20 and len((other := rng.choice(examples))[0]) < 20:
            words, labels = words + other[0], [*labels[:-1], "?" * other[1][0].endswith("?"), *other[1]]
        if (draw := rng.random()) < CASUAL:
            dropped = r"[^\w'’-]|_" if draw < CASUAL * 0.7 else r"[^\w-]|_"
            bare = [re.sub(dropped, "", word.lower()).strip("'’-") for word in words]
            words, labels = [word for word in bare if word], [b for a, b in zip(bare, labels, strict=True) if a]
        elif draw < CASUAL + STOPLESS:
            words = [words[0].lower(), *words[1:-1], words[-1].rstrip(".") or "."]
        if len(words) > 1:
            result.append((words, labels))
    return result


def batches(examples: list[Example], words: dict[str, int], labels: dict[str, int], rng: random.Random) -> list:
    """Pairs of features and labels. The passages of a batch have one length, so none is padded."""
    tokens: dict[str, int] = defaultdict(count().__next__)
    by_length = defaultdict(list)
    for passage, gaps in examples:
        by_length[len(passage)].append([[tokens[word] for word in passage], [labels.get(gap, 0) for gap in gaps]])
    features = np.array([features_of(token, words) for token in tokens], np.int32)
    result = []
    for length, rows in by_length.items():
        rng.shuffle(rows)
        for part in np.array_split(np.array(rows).T, 1 + len(rows) * length // BATCH_WORDS, axis=2):
            result.append((torch.from_numpy(features[part[:, 0]]), torch.from_numpy(part[:-1, 1].copy())))
    rng.shuffle(result)
    return result


@torch.no_grad()
def agreement(network: Network, held_out: list) -> str:
    chances, guesses = torch.cat([network(x).float().softmax(2).flatten(0, 1) for x, _ in held_out]).max(1)
    right = guesses == torch.cat([y.flatten() for _, y in held_out])
    sure = {bar: (chances > bar) & (guesses > 0) for bar in (0.5, 0.8)}
    return "; ".join(
        f"over {bar}: {gaps.float().mean():.1%} of gaps, {right[gaps].float().mean():.1%} as the teacher"
        for bar, gaps in sure.items()
    )


def write(network: Network, words: dict[str, int], labels: dict[str, int], kinds: np.ndarray) -> None:
    """Weights become bytes with a scale for each row, so that the labeller can work in whole numbers."""
    state = {name: values.numpy() for name, values in network.state_dict().items()}
    arrays = {"words": "\n".join(words).encode(), "labels": "\n".join(labels).encode()}
    arrays = {name: np.frombuffer(text, np.uint8) for name, text in arrays.items()}

    def add(name: str, weights: np.ndarray) -> None:
        scales = np.maximum(np.abs(weights).max(axis=-1, keepdims=True), 1e-6) / 127
        arrays[name], arrays[f"{name}_scales"] = np.rint(weights / scales).astype(np.int8), scales.astype(np.float32)

    def both_ways(name: str) -> np.ndarray:
        return np.stack([state[f"lstm.{name}"], state[f"lstm.{name}_reverse"]])

    add("embeddings", state["embeddings.weight"])
    for layer in range(LAYERS):
        add(f"inputs{layer}", both_ways(f"weight_ih_l{layer}"))
        add(f"states{layer}", both_ways(f"weight_hh_l{layer}"))
        arrays[f"biases{layer}"] = both_ways(f"bias_ih_l{layer}") + both_ways(f"bias_hh_l{layer}")
    add("output", state["output.weight"])
    arrays["output_biases"] = state["output.bias"]
    np.savez(WEIGHTS, kinds=kinds, **arrays)


def main(folder: Path) -> None:
    torch.manual_seed(0)
    rng = random.Random(0)
    examples = [(words, list(map(sys.intern, labels_of(doc, for_parser(words))))) for words, doc in parses_in(folder)]
    word_counts = Counter(parts_of(word)[1].lower() for passage, _ in examples for word in passage)
    word_counts.update({word.replace("'", ""): n // 20 for word, n in word_counts.items() if "'" in word})
    words = {word: row for row, (word, _) in enumerate(word_counts.most_common(WORDS), HASHED)}
    label_counts = Counter(label for _, gaps in examples for label in gaps[:-1])
    labels = {"other": 0} | {label: n for n, (label, _) in enumerate(label_counts.most_common(LABELS - 1), 1)}
    held_out, examples = batches(examples[:HELD_OUT], words, labels, rng), examples[HELD_OUT:]

    network, kinds = Network(), kinds_of_rows(folder, words)
    optimizer = torch.optim.AdamW(network.parameters(), RATE, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    for epoch in range(EPOCHS):
        training = batches(varied(examples, rng), words, labels, rng)
        for number, (features, wanted) in enumerate(training):
            done = (epoch + number / len(training)) / EPOCHS
            optimizer.param_groups[0]["lr"] = RATE * min(100 * done + 0.01, 1 - done)
            features[:, :, 0] *= torch.rand(features.shape[:2]) > UNKNOWN
            scores = network(features).flatten(0, 1)
            loss = nn.functional.cross_entropy(scores, wanted.flatten(), reduction="sum") / BATCH_WORDS
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1, foreach=True)
            optimizer.step()
        print(f"epoch {epoch + 1}: {agreement(network, held_out)}", flush=True)
        write(network, words, labels, kinds)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
