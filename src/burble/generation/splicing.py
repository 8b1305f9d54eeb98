"""Cut passages of the source and join the pieces, at as few places as the copy limit allows.

    the goat climbed on the | roof of the shed
    my aunt put the tea on the | table              ->   the goat climbed on the table

Both gaps follow "on the", so at order 2 the step from one passage into the other is a step of the source. Under
`grammar` they must have the same label too. A draft starts as one passage. In each round it tries some random cuts,
each with a random partner, and takes one that fits. It is finished when no piece is too long a copy.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import ceil
from typing import NamedTuple

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import BOUNDARY, Bools, Floats, Ints, Spans, firsts, ranges
from burble.engine.copies import longest_allowed
from burble.generation import tuning
from burble.generation.partners import Partners
from burble.generation.patchwork import Anchors, Cuts, Patchwork
from burble.generation.settings import Settings
from burble.grammar.labels import labels_of
from burble.grammar.quotes import quotations_of
from burble.limits import check_time

# How much each cut is wanted. 0 rules it out.
Preference = Callable[[Cuts], Floats]


class Spliced(NamedTuple):
    tokens: Spans
    passages: Ints  # (drafts, 2) the passages that each opens and closes with

    def keeping(self, kept: Ints) -> "Spliced":
        return Spliced(self.tokens[kept], self.passages[kept])


@dataclass(frozen=True)
class Splicer:
    snapshot: Snapshot
    settings: Settings
    partners: Partners
    least: int  # tokens in a draft
    most: int
    is_balanced: bool  # whether a draft must end inside a quotation just if it begins inside one

    def spliced(self, anchors: Anchors, rng: np.random.Generator, preference: Preference | None = None) -> Spliced:
        """At most one draft for each anchor."""
        order, share = self.settings.order, self.settings.copy_share
        longest_run = int(longest_allowed(np.array([self.most]), share, self.settings.copy_count)[0])
        rounds = ceil(min(max(2, 1 / share, self.least / max(longest_run - 2 * order, 1)), tuning.MOST_SPLICES))
        if self.settings.is_cut_once:
            rounds = 1
        drafts = Patchwork(self.snapshot.corpus.passages, anchors, rounds, order)
        live: Ints = np.arange(len(anchors.passages))
        finished = []
        for turn in range(rounds):
            check_time()
            cuts = self._tried(live, drafts.room(live, longest_run), rng)
            cuts, are_finished = self._chosen(drafts, cuts, turn == rounds - 1, rng, preference)
            drafts.cut(cuts, turn)
            finished.append(cuts.drafts[are_finished])
            if not len(live := cuts.drafts[~are_finished]):
                break
        kept = np.sort(np.concatenate(finished))
        return Spliced(drafts.tokens(kept), drafts.outer_passages[kept])

    def _tried(self, live: Ints, room: Spans, rng: np.random.Generator) -> Cuts:
        """Random cuts within the room that each draft has, with partners that go on differently."""
        corpus, gaps = self.snapshot.corpus, ranges(room.starts, room.lengths)
        chosen, partners = self.partners.offered(gaps, rng)
        after = corpus.tokens.take(partners + 1, mode="wrap")
        forks = (after != corpus.tokens.take(gaps.take(chosen) + 1)) & (after != BOUNDARY)
        chosen, partners = chosen[forks], partners[forks]
        return Cuts(np.repeat(live, room.lengths)[chosen], gaps[chosen], partners, corpus.passage_at(partners))

    def _chosen(
        self, drafts: Patchwork, cuts: Cuts, is_last: bool, rng: np.random.Generator, preference: Preference | None
    ) -> tuple[Cuts, Bools]:
        """One cut for each draft that has any, and whether it finishes the draft.

        Labels are compared last, because a partner that gets so far may have to be labelled.
        """
        corpus, settings = self.snapshot.corpus, self.settings
        length, longest_run = drafts.measured(cuts)
        allowed = longest_allowed(length, settings.copy_share, settings.copy_count)
        are_finished = (longest_run <= allowed) & (length >= self.least) & (length <= self.most)
        if self.is_balanced:
            first, last = drafts.outer_passages_after(cuts)
            quotations, passages = quotations_of(self.snapshot), corpus.passages
            ends = passages.starts[last] + passages.lengths[last] - 1
            are_finished &= quotations.inside(passages.starts[first] - 1) == quotations.inside(ends)
        may_go_on = (cuts.partners % tuning.UNFINISHED_SHARE == cuts.places % tuning.UNFINISHED_SHARE) & (not is_last)
        merits = np.where(are_finished, tuning.FINISHING_MERIT, may_go_on).astype(np.float64)
        earlier = (corpus.tokens.take(each - settings.order, mode="clip") for each in (cuts.places, cuts.partners))
        merits[np.equal(*earlier)] *= tuning.DEEPER_MERIT
        if corpus.weights is not None:
            merits *= np.sqrt(corpus.weights[cuts.passages])  # a root, since the anchors were drawn by weight too
        kept = np.flatnonzero(merits)
        if preference:
            merits[kept] *= preference(cuts.keeping(kept))
            kept = np.flatnonzero(merits)
        if settings.grammar:
            at = partial(labels_of(self.snapshot).at, is_lenient=settings.is_lenient)
            kept = kept[at(cuts.partners[kept]) == at(cuts.places[kept])]
        # The least of these in each draft is a choice in proportion to merit.
        kept = kept[np.lexsort((rng.exponential(size=len(kept)) / merits[kept], cuts.drafts[kept]))]
        kept = kept[firsts(cuts.drafts[kept])]
        return cuts.keeping(kept), are_finished[kept]
