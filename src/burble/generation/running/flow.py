"""Write prose in which each sentence follows from the last.

    source:  ... The ferry was late. | The inspector had missed it. ...
    output:  My aunt says that the ferry was late. The inspector had a crab in his hat.

Each sentence is chosen from a supply of some thousands. One scores well if it shares rare words with the last few, or
if it opens as one of the passages opens that came soon after them in the source. Quotations and paragraphs come along
the same way: a sentence that ends inside a speech is followed by one that starts inside one, and a paragraph ends with
a sentence that ended one in the source.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import choose
from burble.generation import tuning
from burble.generation.blends import Debts
from burble.generation.parts import parts_of
from burble.generation.patchwork import Anchors
from burble.generation.phrases import Phrase, Steering
from burble.generation.running.outline import outline_of
from burble.generation.running.ranking import Position, Ranking
from burble.generation.running.supply import Supply, scene_for
from burble.generation.samplers.spliced import anchors_of, weights_for
from burble.generation.search import plan_for
from burble.generation.settings import Settings
from burble.generation.vetting import Vetter
from burble.generation.voices import voices_of
from burble.limits import check_time
from burble.options import Options
from burble.text.passages import Break
from burble.text.punctuation import is_balanced, leaves_one_open

Run = tuple[list[str], int]  # sentences whose quotes balance together, and the Break after them


def can_flow(snapshot: Snapshot, options: Options) -> bool:
    """Whether unsteered passages under these options can be written so. Else each is drawn alone."""
    if not options.wants_grammar or not outline_of(snapshot).is_prose:
        return False
    # A chat or a song has no paragraphs to follow, so beside a novel it would seldom be chosen.
    voices = voices_of(snapshot).of_passages if options.mix else parts_of(snapshot).of_passages
    is_line = outline_of(snapshot).breaks == Break.LINE
    return bool((2 * np.bincount(voices, is_line) <= np.bincount(voices)).all() and _fallbacks(snapshot, options))


class Flow:
    def __init__(self, snapshot: Snapshot, options: Options, lead: Phrase | None, rng: np.random.Generator) -> None:
        """The text goes on from a passage with the `lead` phrase, if there is one."""
        self._snapshot, self._options, self._rng = snapshot, replace(options, about=None), rng
        self._outline = outline_of(snapshot)
        self._subject = Steering.of(snapshot, options).required[0] if options.about else None
        self._vetter = Vetter(options, avoids_repeats=False)
        self._used: set[str] = set()
        self._rests_until = np.zeros(len(snapshot.corpus), np.int64)  # for each passage, a count of sentences written
        weights = weights_for(snapshot, options)
        self._weights = weights = np.ones(len(snapshot.corpus)) if weights is None else weights
        self._rests = np.clip(weights.sum() / weights // tuning.RESTING_SHARE, 2, tuning.LONGEST_REST).astype(np.int64)
        self._debts = Debts(parts_of(snapshot))
        self._written = self._in_paragraph = 0  # sentences
        self._phrases: deque[set[tuple[int, ...]]] = deque(maxlen=tuning.PHRASES_REMEMBERED)
        self._first = self._last = self._beginning(lead)  # the passages of the last sentence
        self._speech: list[str] = []  # the sentences of a quotation that is still open
        self._run: Run | None = None  # the latest, which is held back because its break may still change

    def runs(self, expected_tokens: int) -> Iterator[Run]:
        """For as long as new sentences come readily."""
        snapshot, scene_lasts_until = self._snapshot, 0
        # A subject needs a new supply every few paragraphs, and a new scene for each would label all of a long source.
        keeps_scene = self._subject and len(snapshot.corpus.tokens) > tuning.LONG_SOURCE * snapshot.tokens_per_word
        for choices in _fallbacks(snapshot, self._options):
            before = -tuning.FEWEST_FROM_SUPPLY
            while self._written - before >= tuning.FEWEST_FROM_SUPPLY and not self._vetter.has_given_up:
                before = self._written
                if not keeps_scene or self._written >= scene_lasts_until:
                    scene = scene_for(snapshot, self._options, expected_tokens, max(self._last, 0), self._rng)
                    scene_lasts_until = self._written + len(scene.passages) // tuning.SCENE_PER_WORD
                yield from self._from(
                    Supply(snapshot, self._options, choices, scene, self._wanted(), self._used, self._rng)
                )
        if self._run:
            yield self._run

    def _beginning(self, lead: Phrase | None) -> int:
        """The passage before the one to open with."""
        snapshot = self._snapshot
        if lead and len(found := anchors_of(snapshot, lead).passages):
            self._debts.count(passage := int(self._rng.choice(found)))
            return passage
        return int(choose(self._weights * self._outline.opens_paragraph, 1, self._rng)[0]) - 1

    def _wanted(self) -> list[Anchors]:
        """What the supply should have more of than chance would give: the subject, and at first the opening."""
        wanted = [anchors_of(self._snapshot, self._subject)] if self._subject else []
        if not self._written:
            opening = np.arange(self._last + 1, self._last + 1 + tuning.FOLLOWING) % len(self._snapshot.corpus)
            starts = self._snapshot.corpus.passages.starts[opening]
            wanted.append(Anchors(opening, starts, starts))
        return [each for each in wanted if len(each.passages)]

    def _from(self, supply: Supply) -> Iterator[Run]:
        """Sentences from the supply, until so many are taken that those left would be a poor choice."""
        on_subject = np.zeros(len(supply), np.bool_)
        if self._subject:
            on_subject = self._subject.automaton.first_match(supply.tokens) >= 0
        ranking = Ranking(supply, self._outline, on_subject, self._rests_until, self._rng)
        began, refused, has_subject = self._written, 0, False
        for _ in range(-(-len(supply) // tuning.SUPPLY_SHARE)):
            check_time()
            position = Position(self._written, self._in_paragraph, len(self._speech), {self._last, self._first})
            chosen = ranking.take_best(position, self._debts.merits(supply.firsts))
            if chosen is None or self._vetter.has_given_up:
                if not self._speech:
                    return
                ranking.forbid_long_speeches()  # this supply could close no other either
                self._drop_speech()
                continue
            is_off_subject = self._subject and not self._in_paragraph and not on_subject[chosen]
            if is_off_subject and has_subject and self._written - began >= tuning.FEWEST_FROM_SUPPLY:
                return  # a new supply may have other sentences on the subject
            text, first, last = supply.texts[chosen], int(supply.firsts[chosen]), int(supply.lasts[chosen])
            if not self._may_follow(text, phrases := supply.phrases(chosen), first, last):
                if (refused := refused + 1) >= tuning.SPEECH_TRIES:
                    self._drop_speech()
                continue
            refused, has_subject = 0, has_subject or bool(on_subject[chosen])
            ranking.follow(chosen)
            self._phrases.append(phrases)
            for passage in (first, last):
                # There may be only a few passages on the subject, and each paragraph needs one.
                until = self._written + (tuning.SUBJECT_REST if on_subject[chosen] else self._rests[passage])
                self._rests_until[passage] = until
                ranking.rest(passage, until)
            yield from self._added(text, first, last)

    def _drop_speech(self) -> None:
        self._in_paragraph -= len(self._speech)
        self._speech = []

    def _may_follow(self, text: str, phrases: set[tuple[int, ...]], first: int, last: int) -> bool:
        options = self._options
        if any(phrases & each for each in self._phrases):  # saying the same again is the easiest way to keep a subject
            return False
        # The two sentences would share one long copied run, which someone who sets a limit would not expect.
        if self._written and (options.max_copy or options.max_copy_words):
            corpus = self._snapshot.corpus
            if len(set(corpus.tokens[corpus.passages.starts.take([first, self._last + 1], mode="wrap")])) == 1:
                return False
        has_right_marks = leaves_one_open if self._outline.ends_quoted[last] else is_balanced
        is_fit = not options.wants_tidy or has_right_marks(" ".join([*self._speech, text]))
        return is_fit and bool(list(self._vetter.wanted([text])))

    def _added(self, text: str, first: int, last: int) -> Iterator[Run]:
        """Add a sentence, and give up the run before it if that is now settled."""
        outline = self._outline
        is_new_turn = not self._speech and outline.opens_speech[first] and outline.opens_paragraph[first]
        if self._run and is_new_turn and not self._subject:
            self._run, self._in_paragraph = (self._run[0], Break.STANZA), 0
        self._speech.append(text)
        self._used.add(text)
        self._debts.count(first)
        self._first, self._last, self._written = first, last, self._written + 1
        self._in_paragraph += 1
        if not outline.ends_quoted[last]:
            settled, self._run, self._speech = self._run, (self._speech, int(outline.breaks[last])), []
            if outline.breaks[last] != Break.SPACE:
                self._in_paragraph = 0
            if settled:
                yield settled


def _fallbacks(snapshot: Snapshot, options: Options) -> list[list[Settings]]:
    """The settings for each supply in turn. They are those of single sentences, after some that suit a subject better.

    A single cut leaves more of each sentence on one subject. The lower order is less sound, but gives ten times as
    many sentences to choose from, so its sentences are supplied too, at a disadvantage.
    """
    planned = plan_for(snapshot, replace(options, about=None)).fallbacks
    sound = [each for each in planned if each.spliced and each.grammar]
    share = options.max_copy or tuning.LOOSE_SHARE
    once = [each._replace(copy_share=share, is_cut_once=True) for each in sound if not each.is_lenient]
    if options.mix:  # between two voices, one sentence in four is broken at the lower order
        once = once[:1]
    return [choices for choices in (list(dict.fromkeys(once)), *([each] for each in sound)) if choices]
