"""Label English with a small network that has learned to imitate a dependency parser.

It is a two-way LSTM, trained by `training/train.py`, and its labels are those of `arcs`. It is sure of the label in
"As she swept into | the room", and of about four gaps in ten. The rest are marked as doubtful.

A seed must give the same text on every machine, so nothing here depends on how a processor rounds. Matrices hold whole
numbers whose products sum exactly in any order, and all else is arithmetic that IEEE 754 defines to the last bit.
"""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from burble.engine.arrays import Ints, Spans, distinct
from burble.grammar.arcs import DOUBTFUL, UNSURE, numbered
from burble.grammar.features import FEATURES, HASHED, features_of, kind_row, parts_of, spelled
from burble.text.vocabulary import Vocabulary

Matrix = NDArray[np.float32]

_MARGIN = 2  # by which the best label's score must beat the next: odds of 7 to 1
_STEPS = 255  # a value between -1 and 1 is rounded to a multiple of 1 / _STEPS before it is multiplied
_TILE_ROWS, _TILE_COLUMNS = 16, 64
_COMMONEST, _ENGLISH_SHARE = 100, 0.2  # these words are about half of English, and under a tenth of its neighbours


class Weights(NamedTuple):
    tiles: Matrix  # (ways, 1, tiles, inputs, _TILE_COLUMNS) whole numbers up to 127
    scales: Matrix  # (ways, 1, outputs)

    def times(self, inputs: Matrix) -> Matrix:
        """(ways, rows, inputs) whole numbers -> (ways, rows, outputs).

        NumPy would share one large product among threads that spin while they wait, which on a busy machine is forty
        times slower. Tiles this small are never shared, and cost only a tenth more.
        """
        ways, rows, width = inputs.shape
        blocks = -(-rows // _TILE_ROWS)
        padded = np.zeros((ways, blocks * _TILE_ROWS, width), np.float32)
        padded[:, :rows] = inputs
        products = np.empty((ways, blocks, _TILE_ROWS, self.tiles.shape[2], _TILE_COLUMNS), np.float32)
        np.matmul(padded.reshape(ways, blocks, 1, _TILE_ROWS, width), self.tiles, out=products.swapaxes(2, 3))
        result = products.reshape(ways, blocks * _TILE_ROWS, -1)[:, :rows]
        result *= self.scales
        return result


class Layer(NamedTuple):
    """Each array has a part for reading forwards and one for reading backwards."""

    inputs: Weights
    states: Weights
    biases: Matrix


class Network:
    def __init__(self) -> None:
        with np.load(Path(__file__).with_name("english.npz")) as file:
            arrays = dict(file)
        words = arrays["words"].tobytes().decode().split("\n")
        self._common_words = dict(zip(words, range(HASHED, HASHED + len(words)), strict=True))
        self.label_names: list[str] = arrays["labels"].tobytes().decode().split("\n")
        self._labels = numbered(self.label_names)
        self._labels[0] = UNSURE  # the network's first label stands for all the rare ones
        self._embeddings, self._embedding_scales = arrays["embeddings"], arrays["embeddings_scales"]
        self._kinds: Ints = arrays["kinds"]
        self.conjunction = self._kinds[self._common_words["and"]]
        self._width = width = self._embeddings.shape[1]

        def weights(name: str, factor: float | Matrix) -> Weights:
            outputs, inputs = arrays[name].shape[-2:]
            tiles = arrays[name].reshape(-1, 1, outputs // _TILE_COLUMNS, _TILE_COLUMNS, inputs).swapaxes(3, 4)
            scales = arrays[f"{name}_scales"].reshape(-1, 1, outputs) * factor / np.float32(_STEPS)
            return Weights(np.ascontiguousarray(tiles, np.float32), scales)

        # The sigmoid of x is (1 + tanh(x / 2)) / 2, so with these factors one tanh serves all four gates.
        halves = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), width)
        self._layers = [
            Layer(weights(f"inputs{n}", halves), weights(f"states{n}", halves), arrays[f"biases{n}"][:, None] * halves)
            for n in range(2)
        ]
        self._output, self._output_biases = weights("output", 1), arrays["output_biases"]

    def is_english(self, words: list[str]) -> bool:
        rows = [self._common_words.get(parts_of(word)[1].lower(), 0) for word in words]
        return sum(0 < row < HASHED + _COMMONEST for row in rows) > _ENGLISH_SHARE * len(words)

    def kinds(self, words: list[str]) -> Ints:
        """The usual part of speech of each word."""
        return self._kinds[[kind_row(word, self._common_words) for word in words]]

    def features(self, words: list[str]) -> Ints:
        return np.array([features_of(word, self._common_words) for word in words], np.int16).reshape(-1, FEATURES)

    def embedded(self, features: Ints) -> Matrix:
        """(words, width) whole numbers."""
        summed = np.zeros((len(features), self._width), np.float32)
        for feature in features.T:
            summed += self._embeddings[feature] * self._embedding_scales[feature]
        whole: Matrix = np.rint(summed.clip(-2, 2) * _STEPS)
        return whole

    def labels(self, embedded: Matrix, lengths: Ints) -> Ints:
        """The label after each word of some passages, which lie end to end in `embedded`, the longest first."""
        scores = self.scores(embedded, lengths)
        gaps, best = np.arange(len(scores)), scores.argmax(axis=1)
        highest = scores[gaps, best]
        scores[gaps, best] = -np.inf
        labels: Ints = self._labels[best]
        labels[(highest - scores.max(axis=1) <= _MARGIN) & (best > 0)] |= DOUBTFUL
        return labels

    def scores(self, embedded: Matrix, lengths: Ints) -> Matrix:
        """(words, labels). Those after a passage's last word mean nothing."""
        passages = Spans.end_to_end(lengths, lengths)
        # All the passages are read together: first the first word of each, then the second, and so on.
        steps, readers = np.nonzero(np.arange(lengths[0])[:, None] < lengths)
        orders = passages.starts[readers] + np.stack([steps, lengths[readers] - 1 - steps])
        values = embedded
        for layer in self._layers:
            states = self._read(layer, values[orders], np.bincount(steps).tolist())
            values = np.empty((len(embedded), 2 * self._width), np.float32)
            values[orders[0], : self._width] = states[0]
            values[orders[1], self._width :] = states[1]
        # A gap is seen by the forward state before it, and the backward state after it.
        values[:-1, self._width :] = values[1:, self._width :].copy()
        scores: Matrix = self._output.times(values[None])[0]
        scores += self._output_biases
        return scores

    def _read(self, layer: Layer, inputs: Matrix, counts: list[int]) -> Matrix:
        """The LSTM's states, given its inputs step by step and how many passages take each step."""
        given = layer.inputs.times(inputs)
        given += layer.biases
        states = np.empty((*inputs.shape[:2], self._width), np.float32)
        state: Any = np.zeros((2, counts[0], self._width), np.float32)
        cell = state
        done = 0
        for count in counts:
            gates = layer.states.times(state[:, :count])
            gates += given[:, done : done + count]
            entering, keeping, new, leaving = _tanh(gates).reshape(2, count, 4, -1).transpose(2, 0, 1, 3)
            cell = ((keeping + 1) * cell[:, :count] + (entering + 1) * new) * 0.5
            state = states[:, done : done + count] = np.rint((leaving + 1) * _tanh(cell) * (_STEPS / 2))
            done += count
        return states


class EnglishLabeller:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._features = np.zeros((len(vocabulary), FEATURES), np.int16)  # for each token, once it has been met
        self._kinds = np.full(len(vocabulary), -1, np.int8)

    def kinds(self, tokens: Ints) -> Ints:
        if len(new := distinct(tokens[self._kinds.take(tokens) < 0])):
            self._kinds[new] = network().kinds(spelled(self._vocabulary, new))
        return self._kinds.take(tokens)

    def labels(self, passages: Spans) -> Ints:
        """The label after each token of these passages in turn, which are given with the longest first."""
        tokens, which = np.unique(passages.packed().values, return_inverse=True)
        features = self._features[tokens]
        new = ~features.any(axis=1)
        features[new] = self._features[tokens[new]] = network().features(spelled(self._vocabulary, tokens[new]))
        labels = network().labels(network().embedded(features)[which], passages.lengths)
        # Before "and", a label cannot tell what it joins. The gap after it can, and gives the same splice.
        labels[np.roll(self.kinds(tokens)[which] == network().conjunction, -1)] = UNSURE
        return labels


@cache
def network() -> Network:
    return Network()


def _tanh(values: Matrix) -> Matrix:
    """Within 0.004 of tanh. NumPy's own differs in its last bits from one processor to another."""
    sinh = values * values
    sinh *= 0.185
    sinh += 1
    sinh *= values
    cosh = sinh * sinh
    cosh += 1
    sinh /= np.sqrt(cosh, out=cosh)
    return sinh
