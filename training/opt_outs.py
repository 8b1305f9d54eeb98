"""Train the bots' opt-out classifier, and write its weights into the package.

    python training/opt_outs.py

It needs burble and SciPy, and takes a few seconds. The tables are model-labelled. The one that the tests hold aside
stays out.
"""

import json
import random
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

from burble.bots.guards import normalised
from burble.bots.opt_out_model import WEIGHTS
from burble.bots.opt_outs import features_in

ROOT = Path(__file__).parents[1]
TABLES = ("training/opt_outs.tsv", "tests/bots/opt_outs_working.tsv", "tests/bots/opt_outs_further.tsv")
HELD_ASIDE = "tests/bots/opt_outs_held_aside.tsv"
PENALTY = 0.5
SMALLEST = 0.04  # weight that is worth its bytes
JOINED = 1500

Row = tuple[str, str]  # label, text


def table(path: str) -> list[Row]:
    lines = (ROOT / path).read_text(encoding="utf-8").splitlines()
    return [(label, text) for label, text in (line.split("\t") for line in lines)]


def read_rows() -> list[Row]:
    """Without the wordings that also happen to be held aside."""
    held = {normalised(text) for _, text in table(HELD_ASIDE)}
    return [(label, text) for path in TABLES for label, text in table(path) if normalised(text) not in held]


def joined(rows: list[Row]) -> list[Row]:
    """Longer mentions than the tables have: remarks in a row are still remarks."""
    rng = random.Random(0)
    remarks = [text for label, text in rows if label == "chat"]
    return [("chat", ". ".join(rng.sample(remarks, rng.randint(2, 4)))) for _ in range(JOINED)]


def fit(x: sparse.csr_array, y: NDArray[np.bool_]) -> NDArray[np.float64]:
    def loss(w: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        z = x @ w
        return np.logaddexp(0, z).sum() - z[y].sum() + PENALTY * w @ w / 2, x.T @ (special.expit(z) - y) + PENALTY * w

    return np.asarray(optimize.minimize(loss, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B").x)


def train(rows: list[Row]) -> dict[str, list[int]]:
    """Each feature's two weights, in hundredths."""
    counts = Counter(name for _, text in rows for name in features_in(text))
    names = sorted(name for name, count in counts.items() if count > 1)
    column = {name: at for at, name in enumerate(names)}
    rows = rows + joined(rows)
    cells = [
        (value, at, column[name])
        for at, (_, text) in enumerate(rows)
        for name, value in features_in(text).items()
        if name in column
    ]
    values, *places = zip(*cells, strict=True)
    x = sparse.csr_array((values, tuple(places)), shape=(len(rows), len(names)))
    labels = np.array([label for label, _ in rows])
    opt_outs = labels != "chat"
    pairs = np.column_stack([fit(x, opt_outs), fit(x[opt_outs], labels[opt_outs] == "forget")])
    return {
        name: [round(100 * weight) for weight in pair]
        for name, pair in zip(names, pairs, strict=True)
        if abs(pair).max() >= SMALLEST
    }


if __name__ == "__main__":
    WEIGHTS.write_text(json.dumps(train(read_rows()), ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8")
    print(f"{WEIGHTS.name}: {WEIGHTS.stat().st_size:,} bytes")
