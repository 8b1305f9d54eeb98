"""Have the authors of a chat or a script speak in turn.

If Ben answered Ann three times in the source and Cy answered her once, Ben is three times as likely to follow her here.
Each turn is drawn from that person's passages alone, on a word of the turn before if they have ever used one.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Floats, Ints, firsts
from burble.errors import BadOption, NoText, near_spellings
from burble.generation import tuning
from burble.generation.filters import keeps_to
from burble.generation.search import at_hand, passages
from burble.generation.subjects import subject_of
from burble.options import Options
from burble.text.documents import Document, author_key, author_label


class Dialogue(NamedTuple):
    turns: list[Document]
    too_quiet: list[str]  # those of the most talkative who have said too little for a turn


class Speaker:
    def __init__(
        self, snapshot: Snapshot, number: int, options: Options, said: set[str], rng: np.random.Generator
    ) -> None:
        corpus, is_own = snapshot.corpus, _speakers(snapshot)[1] == number
        self.number = number
        self.snapshot = snapshot.cache.get(("speaker", number), lambda: Snapshot(corpus.keeping(is_own)))
        self.origin = corpus.origins[np.bincount(corpus.origin_numbers[is_own]).argmax()]
        self.unprompted = passages(self.snapshot, options, rng, seen=said)

    def has_enough(self) -> bool:
        """Whether anything new can be made of their words."""
        try:
            return bool(next(passages(self.snapshot, Options(), np.random.default_rng(0))))
        except NoText:
            return False

    def blamed(self, error: NoText) -> NoText:
        return NoText(f"With the words of {self.origin.author!r} alone: {error}", error.impossible, error.option)


def dialogue(
    snapshot: Snapshot, count: int, authors: Sequence[str] | None, options: Options, rng: np.random.Generator
) -> Dialogue:
    """`start`, `contains` and `about` steer the first turn, `end` the last, and the other options every one."""
    if options.mix:
        raise BadOption("mix does not go with a dialogue, in which each turn keeps to one voice.")
    said: list[Document] = []
    texts: set[str] = set()

    def is_wanted(text: str) -> bool:
        # A copy limit that was set covers what the others said too.
        is_original = keeps_to(snapshot, text, options.max_copy or 1, options.max_copy_words)
        return is_original and options.accepts(text)

    plain = replace(options, start=None, end=None, contains=(), about=None, accept=is_wanted)
    speakers, quiet = _able(snapshot, authors, plain, texts, rng)
    following = _turn_taking(_speakers(snapshot)[1], [speaker.number for speaker in speakers])
    chances, place = following.sum(axis=0), None
    for turn in range(count):
        steered = replace(plain, end=options.end if turn == count - 1 else None)
        if not turn:
            steered = replace(steered, start=options.start, contains=options.contains, about=options.about)
        # Those who never followed this speaker come last, for when no other can say what is asked.
        keys = rng.exponential(size=len(speakers)) / np.maximum(chances, 1e-200)
        order = [each for each in np.argsort(keys).tolist() if each != place]
        if steered.has_phrase:
            place, text = _steered([(each, speakers[each]) for each in order], steered, texts, rng)
        else:
            place = order[0]
            cues = [said[-1].text, options.about or ""] if said else []
            text = _answer(
                speakers[place], cues[::-1] if turn % tuning.BACK_ON_SUBJECT == 0 else cues, plain, texts, rng
            )
        said.append(Document(text, *speakers[place].origin))
        texts.add(text)
        chances = following[place]
    return Dialogue(said, quiet)


def _speakers(snapshot: Snapshot) -> tuple[list[str], Ints]:
    """The authors' keys, and the place among them of each passage's."""

    def find() -> tuple[list[str], Ints]:
        keys = [author_key(origin.author or "") for origin in snapshot.corpus.origins]
        distinct, numbers = np.unique(["", *keys], return_inverse=True)
        return distinct.tolist(), numbers[1:][snapshot.corpus.origin_numbers]

    return snapshot.cache.get("speakers", find)


def _able(
    snapshot: Snapshot, authors: Sequence[str] | None, options: Options, said: set[str], rng: np.random.Generator
) -> tuple[list[Speaker], list[str]]:
    """Those who were asked for, or else the most talkative; and the names of any who have said too little."""
    keys, of_passages = _speakers(snapshot)
    if authors is None:
        busiest = Counter(of_passages[of_passages > 0].tolist()).most_common(tuning.MOST_SPEAKERS)
        numbers = [number for number, _ in busiest]
    else:
        numbers = list(dict.fromkeys(_number_of(author, keys) for author in authors))
    speakers = [Speaker(snapshot, number, options, said, rng) for number in numbers]
    # With copies allowed, even one word is enough.
    quiet = [speaker for speaker in speakers if options.max_copy != 1 and not speaker.has_enough()]
    speakers = [speaker for speaker in speakers if speaker not in quiet]
    if quiet and (authors is not None or len(speakers) < 2):
        names = ", ".join(repr(speaker.origin.author) for speaker in quiet)
        message = f"there is too little text by {names} to make anything new. Try others, or max_copy=1 to allow copies"
        raise NoText(f"Impossible: {message}.", True, "authors")
    if len(speakers) < 2:
        message = "a dialogue needs two authors or more. Try a chat, a script, or documents that have authors"
        raise NoText(f"Impossible: {message}.", True, "authors")
    return speakers, [speaker.origin.author or "" for speaker in quiet]


def _number_of(author: str, keys: list[str]) -> int:
    if not (key := author_key(author_label(author))) or key not in keys:
        hint = near_spellings(key, keys[1:]) or f" Its authors are: {', '.join(keys[1:31]) or 'none'}."
        raise NoText(f"Impossible: nothing in the source is by {author!r}.{hint}", True, "authors")
    return keys.index(key)


def _turn_taking(of_passages: Ints, numbers: list[int]) -> Floats:
    """(speakers, speakers) how often each followed each. One whom nobody followed may be followed by any other."""
    places = np.full(of_passages.max() + 1, -1)
    places[numbers] = np.arange(len(numbers))
    turns = places[of_passages][places[of_passages] >= 0]
    turns = turns[firsts(turns)]
    counts = np.bincount(turns[:-1] * len(numbers) + turns[1:], minlength=len(numbers) ** 2).reshape(len(numbers), -1)
    return np.where(counts.any(axis=1, keepdims=True), counts, 1 - np.eye(len(numbers)))


def _steered(
    choices: list[tuple[int, Speaker]], options: Options, said: set[str], rng: np.random.Generator
) -> tuple[int, str]:
    """The first of these speakers who can say what is asked."""
    errors = []
    for place, speaker in choices:
        try:
            return place, next(passages(speaker.snapshot, options, rng, hasty=True, seen=said))
        except NoText as error:
            errors.append(speaker.blamed(error))
    raise NoText(f"Nobody whose turn it is can say what is asked. {errors[0]}", option=errors[0].option)


def _answer(speaker: Speaker, cues: list[str], options: Options, said: set[str], rng: np.random.Generator) -> str:
    heard = set().union(*map(_phrases, cues))

    def is_new(text: str) -> bool:
        # A word that the speaker has used only once would bring back the same sentence, turn after turn.
        is_echo = text in said or not heard.isdisjoint(_phrases(text))
        return not is_echo and options.accepts(text)

    for topic in _topics(speaker, cues, rng):
        with suppress(NoText):
            if texts := at_hand(speaker.snapshot, replace(options, about=topic, accept=is_new, unique=False), rng):
                return texts[0]
    try:
        return next(speaker.unprompted)
    except NoText as error:
        raise speaker.blamed(error) from None


def _phrases(text: str) -> set[tuple[str, ...]]:
    return set(zip(*(text.casefold().split()[start:] for start in range(tuning.PHRASE)), strict=False))


def _topics(speaker: Speaker, cues: list[str], rng: np.random.Generator) -> Iterator[str]:
    """A word of each cue that the speaker has used. It is one of the likeliest few, or the talk would never move on."""
    for cue in filter(None, cues):
        if topics := subject_of(speaker.snapshot, cue)[: tuning.TOPICS_TAKEN_UP]:
            yield topics[rng.integers(len(topics))].forms[0]
