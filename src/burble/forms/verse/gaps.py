"""Read from the grammar's labels where a sentence may start, end or be spliced.

    The goat ate the | map || while we slept, || and the keeper wept.

At | a verb waits for its object, so a line may go on from any other "the" where the same is owed. At || nothing more
is needed, so a sentence may end. One may start at "The", "we" or "and", each of which leads to a subject and its verb.
What lies beyond a || is left out of the labels before it, which makes many more of them alike.
"""

from typing import NamedTuple

import numpy as np

from burble.engine.arrays import Bools, Floats, Ints, Spans, paired
from burble.forms.verse.labelling import AND_CLAUSE, SPEECH_TAG, label_names, labelled, usual_kinds
from burble.forms.verse.word_classes import WordClass
from burble.forms.verse.wording import Mark, Wording

_SURE = 2  # the lead over any other label that the network needs before a clause is cut short
_TRUST = {0.5: 0, 1: 0.1, 2: 0.6, 3: 1}  # in a label, by its lead
_RISKY = 0.2  # what is left of that trust where a label is right but does not tell enough
_LIKELY_END = 0.1  # the merit of an ending that is more often sound than not
SCRAP = 0.001  # the merit of a sentence with no subject, or of one that is cut off

_BE = {"am", "is", "are", "was", "were", "be", "been"}
_SAYING = {"say", "says", "said", "ask", "asked"}
_RELATIVES = {"what", "which", "whom", "who", "than", "how", "whatever", "wherever"}
_REFLEXIVES = {"myself", "yourself", "thyself", "himself", "herself", "itself", "ourselves", "themselves"}
# Unlike "of" and "to", these start phrases that suit almost any verb.
_FREE_PREPOSITIONS = {"in", "on", "upon", "at", "with", "without", "under", "beneath", "beside", "behind", "like"}


class Gaps(NamedTuple):
    """The arrays have an entry for each place. Merits run from 1 down to 0, which rules a thing out."""

    labels: Ints  # equal where the same is owed after the word
    trust: Floats  # the merit of splicing by that label
    kinds: Ints  # the word's usual part of speech
    opening: Floats  # the merit of starting a sentence here
    closing: Floats  # the merit of ending one after it
    ends_clause: Bools  # if so, what follows in the source may not suit a clause that has been spliced
    is_past: Bools  # whether a clause starts here that "and went home" could follow
    adds_verb: Bools  # whether something like "and went home" starts here
    adds_phrase: Bools  # whether something like "in the rain" starts here, which could follow any clause


def unlabelled_gaps(text: Wording) -> Gaps:
    """Without grammar, punctuation is all there is to go by."""
    zeros, nowhere = np.zeros(len(text.words), np.int64), np.zeros(len(text.words), np.bool_)
    closes = text.marks >= Mark.STOP
    opening, closing = text.opens.astype(np.float64), closes.astype(np.float64)
    return Gaps(zeros, np.ones(len(zeros)), zeros, opening, closing, closes, nowhere, nowhere, nowhere)


def labelled_gaps(text: Wording, lengths: Ints, classes: Ints) -> Gaps:
    """The gaps of a text that is made of sentences of these lengths."""
    clauses = _Clauses(text, lengths, classes)
    return Gaps(
        clauses.labels(),
        clauses.trust(),
        clauses.gaps.kinds,
        clauses.opening(),
        clauses.closing(),
        clauses.ends,
        clauses.is_past(),
        clauses.adds_verb(),
        clauses.adds_phrase(),
    )


class _Clauses:
    """Every array has an entry for each place. `np.roll(flags, 1)` asks about the place before."""

    def __init__(self, text: Wording, lengths: Ints, classes: Ints) -> None:
        self.text, self.classes = text, classes
        self.gaps = gaps = labelled(text, lengths)
        self.is_and, self.is_question = classes == WordClass.AND, gaps.has("[?]")
        self.ends_speech = (text.marks != Mark.NONE) & gaps.has(SPEECH_TAG) & gaps.has_only(SPEECH_TAG, AND_CLAUSE)
        self.is_in_tag = _since(self.ends_speech, gaps.is_last)
        self.ends = gaps.is_last | self.ends_speech | (np.roll(self.is_and, -1) & gaps.has("VERB>cc"))
        self.is_complete = self._is_complete()
        # For each place, the verb that it leads up to; or the place itself, if no word there waits for a later one.
        is_leading = gaps.has("(subject|mark|aux|auxpass|advmod|prep|cc|modifier)<.*", "other") | self.is_and
        self.verbs = _next(~is_leading | gaps.is_last)
        self.is_subordinate = gaps.has("advcl<.*")[self.verbs]

    def labels(self) -> Ints:
        gaps, names = self.gaps, label_names()
        beyond = gaps.best[_next(self.is_complete | gaps.is_last)]
        pairs, which = np.unique(paired(gaps.best, beyond), return_inverse=True)
        numbers: dict[frozenset[str], int] = {}
        owed = (names[own] - names[far] for own, far in zip(*np.divmod(pairs, 2**32), strict=True))
        labels = np.array([numbers.setdefault(arcs, len(numbers)) for arcs in owed])[which]

        # An arc starts only at its word. So after "the" a label cannot tell that a subject is coming, nor after "when
        # he" that a main clause must follow. The labels further on can.
        is_in_noun = gaps.has("modifier<.*")
        roles = np.where(is_in_noun & gaps.has_only(r"\w+<.*"), gaps.best[_next(~is_in_noun)], 0)
        # Nor do labels tell "there was | a storm" from "it was | cold", or "did not | go" from "will not | be".
        is_in_phrase = gaps.has("ADP>pobj")
        follows_there = _since(self._is_among({"there", "there's"}), is_in_phrase | self.ends) & ~is_in_phrase
        follows_do = _since(self._is_among({"do", "does", "did"}), ~gaps.has("aux<VB"))
        # Only some phrases can follow "was": "in the | garden", but hardly "in the | end".
        follows_be = _since(self._is_among(_BE), ~np.roll(is_in_phrase, -1)) & is_in_phrase
        flags = np.packbits([self.is_subordinate, follows_there, follows_do, follows_be], axis=0)[0]
        numbered: Ints = (labels * len(names) + roles) * 256 + flags
        return numbered

    def trust(self) -> Floats:
        trust = np.interp(self.gaps.leads, list(_TRUST), list(_TRUST.values()))
        return np.select([self._is_misleading(), self._is_risky()], [0, _RISKY * trust], trust)

    def opening(self) -> Floats:
        is_contracted = self._is_among({key for key in self.text.keys if "'" in key}) & (
            self.classes == WordClass.SUBJECT
        )
        has_subject = self._before_verb(self.gaps.has("subject<(VB[DZP]|MD).*")) | is_contracted
        is_sound = has_subject & (self._starts_main_clause() | self._starts_inner_clause())
        return np.select([is_sound, self.text.opens], [1, SCRAP])

    def closing(self) -> Floats:
        gaps, marks, is_saying = self.gaps, self.text.marks, self._is_among(_SAYING)
        awaits_speech = is_saying | np.roll(is_saying, 1)
        is_end = (self.is_complete | (marks >= Mark.SEMICOLON)) & ~awaits_speech
        is_bare_verb = np.roll(gaps.has(r"subject<\w.*"), 1)  # "he believed" may have had its object earlier
        is_pause = (marks == Mark.COMMA) & gaps.has_only(r"\w+>(conj|cc|advcl|prep|appos|relcl|acl|advmod)", SPEECH_TAG)
        is_pause &= ~(self.is_question | awaits_speech | is_bare_verb)
        return np.select([is_end & ~is_bare_verb, is_end | is_pause, gaps.is_last], [1, _LIKELY_END, SCRAP])

    def is_past(self) -> Bools:
        has_dummy_subject = self._before_verb(self._is_among({"it", "there"}))
        return self._before_verb(self.gaps.has("subject<VBD.*")) & ~has_dummy_subject & ~self.is_question

    def adds_verb(self) -> Bools:
        gaps = self.gaps
        is_joint = self._is_among({"and", "but"}) & gaps.has("VBD>conj") & gaps.has_only("VBD>conj")
        is_joint &= (gaps.leads > _SURE) & ~_since(self._is_among(_RELATIVES), self.ends)
        is_past_verb = self._is_like("went", "asked") & gaps.has_only(r"\w+>.*") & ~self._is_among(_BE)
        adds: Bools = is_joint & np.roll(is_past_verb, -1)
        return adds

    def adds_phrase(self) -> Bools:
        gaps = self.gaps
        is_last_phrase = gaps.has("ADP>pobj") & gaps.has_only("ADP>pobj", "VERB>(prep|advcl)", AND_CLAUSE)
        has_article = np.roll(self.classes <= WordClass.DETERMINER, -1)
        return self._is_among(_FREE_PREPOSITIONS) & is_last_phrase & has_article

    def _is_complete(self) -> Bools:
        """Whether all that the source's sentence still has to say can surely be left out."""
        gaps, optional = self.gaps, (SPEECH_TAG, AND_CLAUSE, "VERB>advcl")
        is_complete: Bools = gaps.has_only(*optional) & (self.ends | gaps.has("VERB>advcl"))
        # A second phrase is seldom needed ("sat on the wall | in the sun"), though a first may be ("put it | on").
        is_complete |= gaps.has_only(*optional, "VERB>prep") & gaps.has("VERB>prep") & np.roll(gaps.has("ADP>pobj"), 1)
        is_aside = gaps.has("NOUN>(relcl|appos)") & (self.text.marks != Mark.NONE)
        is_complete |= is_aside & gaps.has_only(*optional, "NOUN>(relcl|appos)")
        # The network is sometimes sure too soon: "she saw, | when he rose, that", or "with sincere | and warm thanks".
        awaits_object = np.roll(gaps.has("(subject|aux|auxpass)<.*"), 1) & ~np.roll(self.is_and, -1)
        awaits_noun = self._is_like("great") & ~np.roll(gaps.has("VERB>attr"), 1)
        is_slight = self.classes < WordClass.OBJECT
        is_doubtful = awaits_object | awaits_noun | is_slight | self.is_question | self.is_in_tag
        is_complete &= (gaps.leads > _SURE) & ~is_doubtful
        return is_complete

    def _starts_main_clause(self) -> Bools:
        follows_colon = np.roll(np.isin(self.text.marks, [Mark.COLON, Mark.SEMICOLON]), 1)
        starts: Bools = self.text.opens | follows_colon | (self.is_and & np.roll(self.is_complete, 1))
        # "When he came" needs a main clause after it.
        is_conjunction = self.classes == WordClass.CONJUNCTION
        is_dependent = np.where(self.is_and, np.roll(is_conjunction, -1), is_conjunction) & ~self.is_question
        starts &= is_dependent == self.is_subordinate
        return starts

    def _starts_inner_clause(self) -> Bools:
        """The "he came" of "I knew that he came" can stand alone."""
        gaps, classes = self.gaps, self.classes
        follows_lead_in = gaps.has_only("VERB>(advcl|ccomp)", "(mark|advmod|prep|cc|advcl)<.*", AND_CLAUSE)
        follows_lead_in = np.roll(follows_lead_in & (gaps.leads > _SURE), 1)
        # With no conjunction, the clause of "saw a shadow pass" would have no tense.
        follows_joint = np.roll(self.is_and | (classes == WordClass.CONJUNCTION) | (self.text.marks != Mark.NONE), 1)
        is_subject = (classes == WordClass.SUBJECT) | ((classes <= WordClass.DETERMINER) & follows_joint)
        is_free = gaps.has_only(r"\w+>.*")[self.verbs] & ~self.is_question & ~self.is_in_tag
        is_free &= ~_since(self._is_among(_RELATIVES | {"as"}), gaps.is_last)
        starts: Bools = follows_lead_in & is_subject & is_free
        return starts

    def _is_misleading(self) -> Bools:
        """Where what follows depends on more than the label says."""
        gaps = self.gaps
        # In "what she wanted to | say", the object has come already.
        is_relative = self._is_among(_RELATIVES) | gaps.has(r"\w+>relcl", "(dobj|pobj|attr)<.*")
        lacks_object = _since(is_relative, self.ends) & ~gaps.has(r"\w+>(pobj|dobj|attr)")
        # So it has in "it is late, she | said" and in "help! she | cried".
        starts_tag = np.roll(self.text.marks >= Mark.STOP, 1) & ~self.text.opens
        lacks_object |= self.is_in_tag & gaps.has(SPEECH_TAG)
        lacks_object |= starts_tag | (_since(starts_tag, gaps.is_last) & gaps.has("subject<.*"))
        lacks_object |= gaps.has("subject<.*") & np.roll(self.text.marks == Mark.COMMA, -1)
        lacks_object |= _since(self._is_among({"said", "says"}), self.ends) & ~gaps.has("VERB>(ccomp|dobj)")
        # "Herself" would need the subject that it had in the source.
        is_reflexive = self._is_among(_REFLEXIVES)
        awaits_reflexive = is_reflexive[_next(is_reflexive | self.ends)]
        # Next to "and", a label cannot tell all that the two sides must share.
        is_misleading: Bools = lacks_object | awaits_reflexive | self.ends | self.is_and | np.roll(self.is_and, -1)
        return is_misleading

    def _is_risky(self) -> Bools:
        gaps = self.gaps
        # A noun with no article is often part of an idiom: "of | course", "time of | year".
        is_idiom = (self.classes == WordClass.PREPOSITION) & np.roll(self._is_like("year"), -1)
        # What follows an object depends on the verb, which a splice may not share: "put it | away", "saw it | fall".
        follows_object = np.roll(gaps.has(r"\w+>[dp]obj"), 1) & gaps.has_only("VERB>.*", r"\w+>conj")
        owes_two = gaps.has("VERB>dobj") & gaps.has("VERB>(prep|advmod|prt|xcomp|dative|oprd)", "ADP>pobj")
        is_risky: Bools = is_idiom | (follows_object & ~self.is_complete) | owes_two
        return is_risky

    def _is_among(self, words: set[str]) -> Bools:
        return np.array([key in words for key in self.text.keys])[self.text.words]

    def _is_like(self, *examples: str) -> Bools:
        """Whether the word usually has the part of speech of an example."""
        return np.isin(self.gaps.kinds, usual_kinds(list(examples)))

    def _before_verb(self, flags: Bools) -> Bools:
        """Whether a place is flagged from here up to the verb."""
        places = np.arange(len(flags))
        return Spans(flags.astype(np.int64), places, self.verbs - places).sums() > 0


def _since(flags: Bools, resets: Bools) -> Bools:
    """For each place, whether the last flag before it is later than the last reset before it."""
    places = np.arange(len(flags))
    flagged, reset = (np.maximum.accumulate(np.where(each, places, -1)) for each in (flags, resets))
    return np.append(False, (flagged > reset)[:-1])


def _next(flags: Bools) -> Ints:
    """For each place, the first from there on that is flagged, or else the last of all."""
    return np.minimum.accumulate(np.where(flags, np.arange(len(flags)), len(flags) - 1)[::-1])[::-1]
