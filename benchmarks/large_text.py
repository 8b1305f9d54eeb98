"""Make any amount of text with a realistic vocabulary: `large_text.py SOURCE WORDS FILES FOLDER`.

A chain of order 1 over the source gives it new phrases throughout. One word in fifty gets a new ending,
so that the vocabulary goes on growing as that of real text does (Heaps' law).
"""

import sys
from pathlib import Path

import numpy as np

from burble import Model

_NEW_WORDS = 0.02


def write_large(source: Path, words: int, files: int, folder: Path) -> Path:
    """The folder, or its only file. There is a passage to a line."""
    model, rng = Model.from_files(source, split="line"), np.random.default_rng(0)
    passages = model.stream(order=1, max_copy=1, min_words=5, max_words=60, seed=0)
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(files):
        path, written = folder / f"{number:04}.txt", 0
        with path.open("w", encoding="utf-8") as file:
            while written < words // files:
                batch = "\n".join(next(passages) for _ in range(500)).split(" ")
                places = rng.integers(len(batch), size=int(_NEW_WORDS * len(batch)))
                for place, ending in zip(places.tolist(), rng.zipf(1.5, len(places)).tolist(), strict=True):
                    batch[place] += "".join("aeioulnrst"[int(digit)] for digit in str(ending))
                file.write(" ".join(batch) + "\n")
                written += len(batch) + 499
    return folder if files > 1 else path


if __name__ == "__main__":
    print(write_large(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), Path(sys.argv[4])))
