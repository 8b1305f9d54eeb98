"""Have the teacher parse the texts. This is the first of two steps; `train.py` is the second.

    python training/teach.py FOLDER

It needs burble, spaCy and the pipeline en_core_web_md, and takes about ten minutes on two cores.
"""

import json
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import spacy
from spacy.tokens import DocBin
from texts import passages

from burble.grammar.arcs import for_parser

TEACHER = "en_core_web_md"
_PART = 10_000  # passages in one file


@cache
def teacher() -> spacy.Language:
    return spacy.load(TEACHER, exclude=["ner", "lemmatizer"])


def parse(path: Path, texts: list[str]) -> None:
    docs = teacher().pipe((" ".join(for_parser(text.split())) for text in texts), batch_size=128)
    DocBin(["TAG", "POS", "MORPH", "HEAD", "DEP"], docs=docs).to_disk(path)
    path.with_suffix(".json").write_text(json.dumps(texts))


def main(folder: Path) -> None:
    texts = passages(folder)
    print(f"{len(texts):,} passages, {sum(len(text.split()) for text in texts):,} words", flush=True)
    parts = [texts[start : start + _PART] for start in range(0, len(texts), _PART)]
    with ProcessPoolExecutor() as pool:
        list(pool.map(parse, [folder / f"{number:03}.spacy" for number in range(len(parts))], parts))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
