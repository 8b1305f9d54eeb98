"""The words that follow a word, each as large as it is likely."""

from itertools import cycle
from math import sqrt

import numpy as np
from matplotlib.axes import Axes

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import BOUNDARY, Floats, Ints
from burble.errors import BadOption
from burble.model import Model
from burble.options import whole_number
from burble.pictures.fonts import as_typed, extent
from burble.pictures.frame import framed
from burble.pictures.graphs import learned, noun_of
from burble.pictures.labels import label, percent
from burble.pictures.layout import is_within
from burble.pictures.palette import COLOURS
from burble.pictures.phrases import phrase_ends
from burble.pictures.picture import Picture
from burble.text.lexicon import without_punctuation

DEFAULT_WORDS, MAX_WORDS = 80, 300
_SMALLEST, _LARGEST = 12, 64  # letter sizes, in pixels
_GAP = np.array([0.3, 0.08])  # around a word, in ems: across, down
_STRETCH = 1.9  # how much wider than tall the cloud grows
_SPOTS_AT_ONCE = 512
_STOPS_AND_QUOTES = ".,;:!?…\"'“”‘’„«»()[]_—،؟।"


def cloud(model: Model, word: str, *, limit: int | None = None, ax: Axes | None = None) -> Picture:
    """The followers of a word or phrase, whatever their letter case and punctuation.

    `limit` is the most words to draw, and `ax` is the matplotlib axes to draw on, if not new ones.
    """
    limit = whole_number("limit", DEFAULT_WORDS if limit is None else limit, 1, MAX_WORDS)
    if not isinstance(model, Model):
        raise BadOption(
            f"A cloud is drawn from a text, not {model!r:.60}. For a state of a matrix, draw its flowchart."
        )
    snapshot = learned(model)
    ends = phrase_ends(snapshot, word)[0]
    followers, noun = followers_after(snapshot, ends), noun_of(snapshot)
    if not followers:
        raise BadOption(f"Nothing follows {word!r:.60}: it only ever ends a passage. Choose another word.")
    (best, best_chance), shown = followers[0], followers[:limit]
    # Area shows chance. The fewer words stand out, the larger they can be.
    top = min(_LARGEST, max(2.5 * _SMALLEST, 230 / sqrt(sum(chance for _, chance in shown) / best_chance)))
    words = [(label(text), max(_SMALLEST, top * sqrt(chance / best_chance))) for text, chance in shown]
    part = f"The likeliest {len(shown)} of {len(followers):,} {noun}s. " if len(shown) < len(followers) else ""
    note = f"{part}Larger is likelier: “{label(best)}” comes next {percent(best_chance)} of the time."
    with framed(ax) as frame:
        halves = np.array([np.add(extent(text, size, bold=True), size * _GAP) for text, size in words]) / 2 + 1
        centres = _packed(halves)
        scale = frame.fit(np.concatenate([centres - halves, centres + halves]))
        for (text, size), (x, y), colour in zip(words, centres, cycle(COLOURS)):
            frame.ax.text(x, y, text, color=colour, ha="center", va="center", **as_typed(text, size * scale, bold=True))
        return frame.picture(f"What follows “{label(word)}”", note)


def followers_after(snapshot: Snapshot, ends: Ints) -> list[tuple[str, float]]:
    """Each word that comes after these places, in its commonest spelling, with its chance. The likeliest is first."""
    corpus = snapshot.corpus
    weights = None if corpus.weights is None else corpus.weights[corpus.passage_at(ends)]
    counts = np.bincount(corpus.tokens.take(ends + 1, mode="wrap"), weights)
    chances = counts / counts.sum()
    chances[BOUNDARY] = 0
    tokens = np.argsort(-chances, kind="stable")[: np.count_nonzero(chances)].tolist()
    spellings = [corpus.vocabulary.spellings[token] for token in tokens]
    is_literal = corpus.tokenizer.unit == "token"
    words: dict[str, tuple[str, float]] = {}
    for token, spelling, bare in zip(tokens, spellings, without_punctuation(spellings), strict=True):
        key = spelling if is_literal else snapshot.lexicon.keys[token] or spelling
        # The comma of "times," is the sentence's, but the marks of "#tag" and "&amp;" are the word's own.
        if not is_literal and bare and bare == spelling.strip(_STOPS_AND_QUOTES):
            spelling = bare
        spelling, chance = words.get(key, (spelling, 0.0))
        words[key] = spelling, chance + chances.item(token)
    return sorted(words.values(), key=lambda word: -word[1])


def _packed(halves: Floats) -> Floats:
    """(words, 2) centres, from half of each word's size. Each takes the free spot that is nearest to the middle."""
    centres = np.zeros((len(halves), 2))
    sides = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y])
    for count in range(1, len(halves)):
        # The spots tried are those that touch a placed word: beside, above or below it, in the middle or at an end.
        placed, reach = centres[:count], halves[:count] + halves[count]
        flush = halves[:count] - halves[count]
        offsets = np.stack([reach, np.c_[reach[:, 0], flush[:, 1]], np.c_[flush[:, 0], reach[:, 1]]], 1)
        spots = (placed[:, None, None] + offsets[:, :, None] * sides).reshape(-1, 2)
        far_corners = np.abs(spots) + halves[count] / 2
        spots = spots[np.argsort(np.hypot(far_corners[:, 0] / _STRETCH, far_corners[:, 1]), kind="stable")]
        for start in range(0, len(spots), _SPOTS_AT_ONCE):
            tried = spots[start : start + _SPOTS_AT_ONCE]
            if len(free := np.flatnonzero(~is_within(tried, placed, reach - 0.01))):
                centres[count] = tried[free[0]]
                break
    return centres
