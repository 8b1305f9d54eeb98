"""Turn a markovify JSON file into a corpus with the same chain."""

from dataclasses import replace
from typing import Any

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

_FEW_UNSPACED = 0.1  # of the different words: more than this, and the program has cut up such a script itself


@in_bulk()
def load_markovify(text: str, source: str, label: str) -> Corpus:
    try:
        thing = _unwrapped(parsed(text))
        _, chain, sentences = (0, thing, None) if isinstance(thing, list) else saved_text(thing)
        return _corpus(_Steps(table_of(chain)), sentences, source)
    except (ValueError, TypeError) as error:
        raise BadModelFile(f"{label}: {str(error).rstrip('.')}. Save it again with to_json().") from error


def _unwrapped(thing: Any) -> Any:
    """The model within what `json.dump` made of `to_json()`, perhaps under a key."""
    while True:
        if isinstance(thing, str):
            thing = parsed(thing)
        elif isinstance(thing, dict) and thing.keys().isdisjoint(("state_size", "chain")):
            if len(thing) != 1:
                raise ValueError("it holds a markovify model among other data, and burble reads one model to a file")
            (thing,) = thing.values()
        else:
            return thing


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
    spellings = _untagged({word: normalise(str(word)) for word in dict.fromkeys(steps.words) if word != END})
    tokenizer = _tokenizer(spellings)
    passages, weights = _passages([steps.words[step] for step in taken.tolist()], weights, spellings, tokenizer)
    if not passages:
        raise ValueError("its chain has no way from a beginning to an end")
    numbering = Numbering()
    tokens = numbering.of_tokens(passages)
    corpus = Corpus(
        tokenizer,
        Vocabulary(list(numbering.numbers), tokenizer.unit),
        tokens,
        np.full(len(passages), Break.LINE if tokenizer.unit == "char" else Break.SPACE, np.uint8),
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


def _passages(
    words: list[Any], weights: Floats, spellings: dict[Any, str], tokenizer: Tokenizer
) -> tuple[list[list[str]], Floats]:
    """The passages that these steps write, and the weight of the step to each of their tokens and ends."""
    if tokenizer.unit != "char":  # markovify makes an empty word of the white space at a sentence's edge
        spellings = {word: " ".join(spelling.split()) for word, spelling in spellings.items()}
    pieces = {word: [spelling] if spelling else [] for word, spelling in spellings.items()}
    unspaced = set(filter(has_unspaced, spellings.values())) if tokenizer.unit == "word" else set()
    pieces |= {word: tokenizer.cut([spelling])[0] for word, spelling in spellings.items() if spelling in unspaced}
    passages: list[list[str]] = [[]]
    sizes = []
    for word in words:
        passage = passages[-1]
        if word == END:
            sizes.append(min(len(passage), 1))
            passages.append([])
            continue
        tokens = pieces[word]
        if unspaced and passage and tokens and has_unspaced(passage[-1] + tokens[0]):
            tokens = [" ", *tokens]
        passage += tokens
        sizes.append(len(tokens))
    return list(filter(None, passages)), weights.repeat(sizes)


def _untagged(spellings: dict[Any, str]) -> dict[Any, str]:
    """markovify's own recipe keeps each word's part of speech after it, as in cat::NN, and drops it to write."""
    if all("::" in spelling for spelling in spellings.values() if spelling):
        return {word: spelling.rpartition("::")[0] for word, spelling in spellings.items()}
    return spellings


def _tokenizer(spellings: dict[Any, str]) -> Tokenizer:
    """The file does not name its class, so the words must tell how they were cut."""
    words = spellings.values()
    if not all(isinstance(word, str) for word in spellings):
        return Tokenizer("token")
    if max(map(len, words), default=0) == 1:
        return Tokenizer("char", "line")
    is_segmented = sum(map(bool, map(has_unspaced, words))) > _FEW_UNSPACED * len(words)
    return Tokenizer("token" if is_segmented or any(len(word.split()) > 1 for word in words) else "word")
