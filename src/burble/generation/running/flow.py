"""Write prose in which each sentence follows from the last.

    source:  ... The ferry was late. | The inspector had missed it. ...
    output:  My aunt says that the ferry was late. The inspector had a crab in his hat.

A spliced sentence ends as some passage of the source ends, so the next opens as one of the passages after that one
opens, or after its own opening. Of those that can be spliced, the one that keeps best to the subject is taken.
Quotations and paragraphs come along the same way: a sentence that ends inside a speech is followed by one that starts
inside one, and a paragraph ends where the source's did.

One sentence has to wait for the last, so a long text is written as several threads side by side, which are then laid
end to end.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Bools, Floats, Ints, Spans, choose, owners
from burble.generation import tuning
from burble.generation.drafts import Drafter
from burble.generation.filters import Filter
from burble.generation.patchwork import Anchors, Cuts
from burble.generation.phrases import Phrase, Steering
from burble.generation.running.outline import outline_of
from burble.generation.running.topics import Topics
from burble.generation.samplers.spliced import anchors_of, lengths_for
from burble.generation.search import plan_for
from burble.generation.settings import Settings
from burble.generation.splicing import Splicer
from burble.generation.vetting import Vetter
from burble.options import Options
from burble.text.passages import Break
from burble.text.punctuation import is_balanced

Run = tuple[list[str], int]  # sentences whose quotes balance together, and the Break after them


@dataclass
class _Thread:
    cursors: list[int]  # the passages after which to look for the next opening
    runs: list[Run] = field(default_factory=list)
    pending: list[str] = field(default_factory=list)  # the sentences of a quotation that is still open
    last: int = -2  # the passage that the last sentence closed with
    tokens: int = 0
    misses: int = 0  # rounds in a row without a sentence

    @property
    def is_between_paragraphs(self) -> bool:
        return not self.pending and (not self.runs or self.runs[-1][1] != Break.SPACE)


def can_flow(snapshot: Snapshot, options: Options) -> bool:
    """Whether unsteered passages under these options can be written so. Else each is drawn alone."""
    if options.mix or options.temperature != 1 or not options.wants_grammar or not outline_of(snapshot).is_prose:
        return False
    first = plan_for(snapshot, replace(options, about=None)).fallbacks[0]
    return first.spliced and first.grammar


class Flow:
    def __init__(self, snapshot: Snapshot, options: Options, lead: Phrase | None, rng: np.random.Generator) -> None:
        """The text begins near the `lead` phrase, if there is one."""
        self._snapshot, self._rng, self._outline = snapshot, rng, outline_of(snapshot)
        steering, self._options = Steering.of(snapshot, options), replace(options, about=None)
        self._subject = steering.required[0] if options.about else None
        self._lead = lead
        self._vetter = Vetter(options)
        self._fallbacks = [
            each for each in plan_for(snapshot, self._options).fallbacks if each.spliced and each.grammar
        ]
        # For each passage, how many sentences will have been written when it may be used again.
        self._rests_until, self._written = np.zeros(len(snapshot.corpus), np.int64), 0
        self._opens_paragraph = self._outline.opens_paragraph
        # What opens a document, such as a greeting, belongs nowhere else. A collection of short texts is all openings.
        opens = self._outline.opens_document
        self._is_greeting = opens & (len(opens) > tuning.LONG_DOCUMENT * np.count_nonzero(opens))

    def runs(self, expected_tokens: int) -> Iterator[Run]:
        """For as long as new sentences come readily. The first threads come to a little more than is expected."""
        count = min(1 + expected_tokens // tuning.THREAD_WORDS, tuning.MOST_THREADS)
        self._rest = max(min(len(self._snapshot.corpus) // tuning.RESTING_SHARE, tuning.LONGEST_REST), 2 * count)
        is_first = True
        while True:
            threads = [_Thread([self._beginning(is_first and not number)]) for number in range(count)]
            subject = sorted(self._subject.pattern[0].tokens) if self._subject else []
            topics = Topics(self._snapshot, count, subject)
            # A lone thread needs no end, since it is written only as far as it is read.
            goal = np.inf if count == 1 else min(expected_tokens // count, 4 * tuning.THREAD_WORDS)
            while live := [n for n, each in enumerate(threads) if not _is_done(each, goal)]:
                self._advance(threads, live, topics)
                if self._vetter.has_given_up:
                    return
                while len(threads[0].runs) > 1:  # the last one's break may still change
                    yield threads[0].runs.pop(0)
            for thread in threads:
                _close_paragraph(thread)
                yield from thread.runs
            if sum(thread.misses >= tuning.MOST_MISSES for thread in threads) * 2 > count:
                return
            expected_tokens -= sum(thread.tokens for thread in threads)
            count, is_first = min(1 + max(expected_tokens, 0) // tuning.THREAD_WORDS, tuning.MOST_THREADS), False

    def _beginning(self, is_first: bool) -> int:
        """The passage before the one to open with."""
        corpus = self._snapshot.corpus
        openers = np.flatnonzero(self._opens_paragraph)
        if is_first and self._lead and len(found := anchors_of(self._snapshot, self._lead).passages):
            return int(self._rng.choice(found))
        documents = np.flatnonzero(self._outline.opens_document)
        if is_first and len(corpus.tokens) < tuning.SHORT_DOCUMENT * self._snapshot.tokens_per_word * len(documents):
            openers = documents  # a speech opens as a speech does. A novel's one opening would be in every output
        return int(openers[choose(corpus.passage_weights[openers], 1, self._rng)[0]]) - 1

    def _advance(self, threads: list[_Thread], live: list[int], topics: Topics) -> None:
        """Add a sentence to each of these threads, if one can be found."""
        steps = {n: min(threads[n].misses // tuning.MISSES_PER_ORDER, len(self._fallbacks) - 1) for n in live}
        for step in sorted(set(steps.values())):
            self._write(threads, [n for n in live if steps[n] == step], topics, self._fallbacks[step])

    def _write(self, threads: list[_Thread], numbers: list[int], topics: Topics, settings: Settings) -> None:
        snapshot, options = self._snapshot, self._options
        anchors, owner, merits = self._openings([threads[n] for n in numbers])
        owner = np.array(numbers)[owner]
        splicer = Splicer(snapshot, settings, *lengths_for(snapshot, options, settings), is_balanced=False)
        drafts = splicer.spliced(anchors, self._rng, partial(self._preference, topics, owner))
        fitting = np.flatnonzero(Drafter(snapshot, options, settings).shape.fits(drafts.tokens))
        texts, places = Filter(snapshot, replace(options, tidy=False), settings).passing(drafts.tokens[fitting])
        places = fitting[places]
        owner, tokens = owner[drafts.anchors[places]], drafts.tokens[places]
        merits = merits[drafts.anchors[places]] * (1 + topics.scores(owner, tokens)) ** tuning.ON_TOPIC
        written: dict[int, int] = {}
        for place in np.argsort(self._rng.exponential(size=len(places)) / merits).tolist():
            number, passages = int(owner[place]), drafts.passages[places[place]].tolist()
            if number not in written and self._took(threads[number], texts[place], passages):
                written[number] = place
                threads[number].tokens += int(tokens.lengths[place])
        topics.add(np.array(list(written), np.int64), tokens[np.array(list(written.values()), np.int64)])
        for thread in (threads[n] for n in numbers if n not in written):
            thread.misses += 1
            thread.cursors = [cursor + tuning.OPENINGS for cursor in thread.cursors]
            if thread.misses % tuning.MISSES_PER_ORDER == 0:  # the speech cannot go on, so it is dropped
                thread.pending = []

    def _openings(self, threads: list[_Thread]) -> tuple[Anchors, Ints, Floats]:
        """Passages to splice from, the place among the threads that each is for, and how well it would follow."""
        corpus, outline = self._snapshot.corpus, self._outline
        cursors = np.array([cursor for thread in threads for cursor in thread.cursors])
        skipped = np.tile(np.arange(tuning.OPENINGS), len(cursors))
        passages = (np.repeat(cursors, tuning.OPENINGS) + 1 + skipped) % len(corpus)
        owner = owners(np.array([len(thread.cursors) * tuning.OPENINGS for thread in threads]))
        is_new = np.array([not thread.tokens for thread in threads])[owner]
        is_between = np.array([thread.is_between_paragraphs for thread in threads])[owner]
        merits = np.where(self._opens_paragraph[passages] == is_between, 1, tuning.OUT_OF_PLACE) / (1 + skipped)
        merits[self._is_greeting[passages]] *= (is_new * tuning.GREETING)[self._is_greeting[passages]]
        anchors = Anchors(passages, corpus.passages.starts[passages], corpus.passages.starts[passages])
        if self._subject and len((found := anchors_of(self._snapshot, self._subject)).passages):
            # Each paragraph opens on the subject.
            drawn = found.keeping(self._rng.integers(len(found.passages), size=len(passages)))
            anchors = Anchors(*(np.where(is_between, new, old) for new, old in zip(drawn, anchors, strict=True)))
            merits[is_between] = 1
        is_quoting = np.array([bool(thread.pending) for thread in threads])[owner]
        kept = (
            (merits > 0) & ~self._is_resting(anchors.passages) & (outline.starts_quoted[anchors.passages] == is_quoting)
        )
        return anchors.keeping(kept), owner[kept], merits[kept]

    def _preference(self, topics: Topics, threads: Ints, cuts: Cuts) -> Floats:
        passages = self._snapshot.corpus.passages
        ends = passages.starts[cuts.passages] + passages.lengths[cuts.passages]
        scores = topics.scores(
            threads[cuts.drafts], Spans(passages.values, cuts.partners + 1, ends - cuts.partners - 1)
        )
        is_near = np.abs(cuts.partners - cuts.places) < tuning.NEAR * self._snapshot.tokens_per_word
        wanted: Floats = (1 + scores + is_near) ** tuning.ON_TOPIC
        wanted[self._is_greeting[cuts.passages] | self._is_resting(cuts.passages)] = 0
        return wanted

    def _took(self, thread: _Thread, text: str, passages: list[int]) -> bool:
        """Add the sentence to the thread, unless it may not come next."""
        outline, (first, last) = self._outline, passages
        ends_quoted = bool(outline.ends_quoted[last])
        if self._is_resting(np.array(passages)).any() or outline.starts_quoted[first] != bool(thread.pending):
            return False
        # The two sentences would share one long copied run, which someone who sets a limit would not expect.
        if first == thread.last + 1 and (self._options.max_copy or self._options.max_copy_words):
            return False
        if ends_quoted and len(thread.pending) >= tuning.LONGEST_SPEECH:
            return False
        if self._options.wants_tidy and not ends_quoted and not is_balanced(" ".join([*thread.pending, text])):
            return False
        if not list(self._vetter.wanted([text])):
            return False
        if not thread.pending and self._opens_paragraph[first] and outline.opens_speech[first]:
            _close_paragraph(thread)  # it is someone else's turn
        thread.pending.append(text)
        if not ends_quoted:
            thread.runs.append((thread.pending, int(outline.breaks[last])))
            thread.pending = []
        thread.cursors, thread.last, thread.misses = [last, first], last, 0
        self._written += 1
        self._rests_until[passages] = self._written + self._rest
        return True

    def _is_resting(self, passages: Ints) -> Bools:
        is_resting: Bools = self._rests_until[passages] > self._written
        return is_resting


def _is_done(thread: _Thread, goal: float) -> bool:
    return thread.misses >= tuning.MOST_MISSES or (thread.tokens >= goal and thread.is_between_paragraphs)


def _close_paragraph(thread: _Thread) -> None:
    if thread.runs:
        thread.runs[-1] = thread.runs[-1][0], Break.STANZA
