"""Refuse the drafts that copy too much, read badly or lack a second voice. None is ever edited.

Under a share of 0.5, a draft of ten words is refused if six of them stand together in the source.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import compress

import numpy as np

from burble.corpus.learning import corpus_of_documents
from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import BOUNDARY, Bools, Ints, Spans
from burble.engine.copies import copies_too_much, longest_allowed
from burble.engine.index import Index
from burble.generation.habits import habits_of
from burble.generation.settings import Settings
from burble.generation.voices import voices_of
from burble.options import Options
from burble.text.documents import Document
from burble.text.punctuation import ends_sentence, is_balanced, starts_sentence


class Filter:
    def __init__(self, snapshot: Snapshot, options: Options, settings: Settings) -> None:
        self._snapshot, self._options, self._settings = snapshot, options, settings
        self.refusals: Counter[str] = Counter()  # by the option that is to blame
        self._tests: list[Callable[[str], bool]] = [is_balanced] if options.wants_tidy else []
        if settings.polished:
            habits = habits_of(snapshot)
            if habits.starts_sentences and not settings.mid_start and not options.start_anywhere:
                self._tests.append(starts_sentence)
            if habits.ends_sentences:
                self._tests.append(ends_sentence)

    def passing(self, drafts: Spans) -> tuple[list[str], Ints]:
        """The texts of the drafts that pass, and their places among the drafts."""
        places = np.arange(len(drafts))
        if self._settings.copy_share < 1 or self._settings.copy_count:
            allowed = longest_allowed(drafts.lengths, self._settings.copy_share, self._settings.copy_count)
            places = places[self.are_original(drafts, allowed)]
        if self._options.mix:
            are_mixed = voices_of(self._snapshot).are_mixed(drafts[places])
            self.refusals["mix"] += len(places) - int(are_mixed.sum())
            places = places[are_mixed]
        texts = self._snapshot.corpus.spell(drafts[places])
        for test in self._tests:
            passed = list(map(test, texts))
            self.refusals["tidy"] += passed.count(False)
            texts, places = list(compress(texts, passed)), places[np.array(passed, np.bool_)]
        return texts, places

    def are_original(self, drafts: Spans, allowed: Ints) -> Bools:
        """Which drafts keep their copied runs, from the source and from `not_copying`, within these lengths."""
        original = np.ones(len(drafts), np.bool_)
        if self._snapshot.corpus.has_text:
            original = ~copies_too_much(self._snapshot.index, drafts, allowed)
        self.refusals["max_copy"] += len(drafts) - int(original.sum())
        if texts := tuple(self._options.not_copying):
            index = self._snapshot.cache.get(("not_copying", texts), lambda: _index_of(self._snapshot, texts))
            copying = copies_too_much(index, drafts[original], allowed[original])
            self.refusals["not_copying"] += int(copying.sum())
            original[original] = ~copying
        return original


def keeps_to(snapshot: Snapshot, text: str, share: float, count: int | None) -> bool:
    """Whether a finished text keeps to this copy limit."""
    if share == 1 and count is None:
        return True
    tokens = Spans.of_rows(snapshot.corpus.number(snapshot.corpus.tokens_of(text))[None])
    return not copies_too_much(snapshot.index, tokens, longest_allowed(tokens.lengths, share, count))[0]


def _index_of(snapshot: Snapshot, texts: Iterable[str]) -> Index:
    """An index of other texts, in the model's own numbering."""
    other = corpus_of_documents(map(Document, texts), snapshot.corpus.tokenizer)
    tokens = snapshot.corpus.number(other.vocabulary.spellings)[other.tokens]
    return Index.build(tokens if len(tokens) else np.array([BOUNDARY], np.int32))
