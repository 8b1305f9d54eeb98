"""Turn a markovify JSON file into a corpus with the same chain."""

import os
from dataclasses import replace
from itertools import compress, pairwise
from pathlib import Path
from typing import Any, Literal

import numpy as np

from burble.corpus.corpus import Corpus, Origin
from burble.engine.arrays import BOUNDARY, Floats, Ints
from burble.engine.transitions import START
from burble.errors import BadModelFile
from burble.importing.covering import covering_walks
from burble.importing.parsing import BEGIN, END, Table, counts_of, in_bulk, parsed, saved_text, table_of
from burble.options import MAX_ORDER
from burble.text.numbering import Numbering
from burble.text.passages import Break, normalise
from burble.text.scripts import has_unspaced
from burble.text.tokens import Tokenizer
from burble.text.vocabulary import Vocabulary

_MAX_BYTES = 2**31


@in_bulk()
def load_markovify(path: str | os.PathLike[str]) -> Corpus:
    if Path(path).stat().st_size > _MAX_BYTES:
        raise BadModelFile(f"{path}: it is too large: burble reads markovify models of up to {_MAX_BYTES >> 30} GiB.")
    try:
        thing = parsed(Path(path).read_bytes())
        if isinstance(thing, str):  # from json.dump(model.to_json(), file)
            thing = parsed(thing)
        _, chain, sentences = (0, thing, None) if isinstance(thing, list) else saved_text(thing)
        return _corpus(_Steps(table_of(chain)), sentences, os.fspath(path))
    except (ValueError, TypeError) as error:
        raise BadModelFile(f"{path}: {str(error).rstrip('.')}. Save it again with to_json().") from error


class _Steps:
    """The steps of a chain that have any weight, in order of their states."""

    def __init__(self, table: Table) -> None:
        self.order = len(next(iter(table)))
        states = {state: number for number, state in enumerate(dict.fromkeys([(BEGIN,) * self.order, *table]))}
        steps = [
            (number, START if word == END else states.get((*state[1:], word), len(states)), word, count)
            for state, number in states.items()
            for word, count in counts_of(table[state]).items()
            if count > 0 and (number != START or word != END)
        ]
        if not steps or not self.order:
            raise ValueError("its chain has no words")
        sources, targets, self.words, counts = zip(*steps, strict=True)
        self.sources, self.targets, self.counts = np.array(sources), np.array(targets), np.array(counts, np.float64)

    def taken_by(self, sentences: list[list[str]]) -> Ints | None:
        """The step from each place of these sentences, or None unless they take all the steps and no others."""
        numbers = {step: number for number, step in enumerate(zip(self.sources.tolist(), self.words, strict=True))}
        targets, taken, state = self.targets.tolist(), [], START
        for sentence in sentences:
            for word in (*sentence, END):
                if (step := numbers.get((state, word))) is None:
                    return None
                taken.append(step)
                state = targets[step]
        return np.array(taken) if len(set(taken)) == len(targets) else None


def _corpus(steps: _Steps, sentences: list[list[str]] | None, source: str) -> Corpus:
    taken = steps.taken_by(list(filter(None, sentences))) if sentences else None
    if not (has_text := taken is not None) and steps.order > MAX_ORDER:
        raise ValueError(f"without its text, a state size of at most {MAX_ORDER} can be used")
    if taken is None:
        taken = covering_walks(steps.sources, steps.targets, steps.counts).values
    weights = steps.counts[taken] / np.bincount(taken)[taken]
    spellings = {word: normalise(str(word)) for word in steps.words if word != END}
    unit = _unit(list(spellings.values()))
    if unit != "char":  # markovify makes an empty word of the white space at a sentence's edge
        spellings = {word: " ".join(spelling.split()) for word, spelling in spellings.items()}
    passages, weights = _passages([steps.words[step] for step in taken.tolist()], weights, spellings)
    if not passages:
        raise ValueError("its chain has no way from a beginning to an end")
    numbering = Numbering()
    tokens = numbering.of_tokens(passages)
    corpus = Corpus(
        Tokenizer(unit, "line" if unit == "char" else "auto"),
        Vocabulary(list(numbering.numbers), unit),
        tokens,
        np.full(len(passages), Break.LINE if unit == "char" else Break.SPACE, np.uint8),
        [Origin(source, None)],
        np.zeros(len(passages), np.int32),
        max_order=MAX_ORDER if has_text else steps.order,
        has_text=has_text,
    )
    if weights.min() == weights.max():
        return corpus
    opening = weights[tokens == BOUNDARY]
    step_weights = weights / np.repeat(opening, corpus.passages.lengths + 1)
    if not (np.isfinite(step_weights).all() and step_weights.all() and (opening / opening.mean()).all()):
        raise ValueError("its counts are too far apart")
    return replace(corpus, weights=opening / opening.mean(), step_weights=step_weights)


def _passages(words: list[Any], weights: Floats, spellings: dict[Any, str]) -> tuple[list[list[str]], Floats]:
    """The passages that these steps write, and the steps' weights, less those that write nothing."""
    ends = [place for place, word in enumerate(words) if word == END]
    written = [spellings.get(word, "") for word in words]
    passages = [list(filter(None, written[start + 1 : end])) for start, end in pairwise([-1, *ends])]
    kept = np.fromiter(map(bool, written), np.bool_, len(written))
    kept[list(compress(ends, passages))] = True
    return list(filter(None, passages)), weights[kept]


def _unit(words: list[str]) -> Literal["word", "char", "token"]:
    """The file does not name its class, so the words must tell how they were cut."""
    if max(map(len, words), default=0) == 1:
        return "char"
    return "token" if has_unspaced("".join(words)) or any(len(word.split()) > 1 for word in words) else "word"
