"""Find what a message is about, in the words of the source.

    "Tell me about the goats"   ->   goat, goats, goat's

Words that only frame a question are passed over. Of the rest, those after "about" come first,
then names, and then the rarer words.
"""

import re
from itertools import pairwise
from operator import eq
from typing import NamedTuple

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import ranges
from burble.engine.copies import copied_runs
from burble.options import MAX_PHRASE
from burble.text.lexicon import keys_of
from burble.text.passages import normalise
from burble.text.scripts import UNSPACED_RANGES, has_unspaced

_MOST_WORDS, _MOST_PAIRS = 200, 8  # of a message, that are looked at
_FEWEST_PAIRS = 3  # times that the source must have two words together, for them to be one subject
_CUES = {"about", "on", "regarding", "про", "о", "об", "über", "sobre"}  # the subject is likely to come after these
_FRAMES = {
    "English": """a about again all also am an and any anything are as at be been bit but by can could describe did do
        does don't ever explain feel for from give happened happens has have he hello her hey hi him his how how's i i'd
        i'm if in is it it's its just know let's like little me more much my news no not now of ok on one opinion or our
        please really remember say she should so some something talk tell than thanks that the their them there they
        thing things think this thought thoughts to up us very view want was we well were what what's when where where's
        which who who's whom why will with wonder would yes you you're your""",
    "English requests": """anything discuss got information info mention regarding speak story subject topic views
        write lately today tomorrow tonight yesterday""",
    "English titles": "dr madam miss mr mrs ms sir st",
    "Russian": """а бы был была были было в вам вы где да для думаете думаешь ещё еще же за знаете знаешь и из к как
        какая какой когда кто ли мне меня на нам не нет нибудь но о об обо опиши от по пожалуйста почему привет про
        расскажи расскажите с скажи скажите случилось такая такие такое такой там тебе ты у что что-нибудь это я""",
    "German": """das dem den denkst der die du ein eine erzähl erzähle etwas hältst ich ist mir sind und über von warum
        was weißt wer wie wo""",
    "French": "ce de des du est est-ce la le les moi où parle parle-moi penses-tu qu'est-ce que qui quoi tu un une",
    "Spanish": "cuéntame de del dime dónde el es háblame la las los piensas qué quién sobre un una",
}
_FRAME_WORDS = {word for words in _FRAMES.values() for word in words.split()}
_TITLES = _FRAMES["English titles"].split()
# Japanese and Chinese have no spaces to find such words by, so these are cut out wherever they stand.
_UNSPACED_FRAMES = re.compile(
    "について|に関して|のこと|(?:教えて|話して|聞かせて|知って|説明して|思[いう])[ぁ-ゟ]*|(?:とは|って|は)?(?:誰|何|どんな人?|どこ|どう)[ぁ-ゟ]*"
    "|[はがをの](?![ぁ-ゟ])|告诉我|告訴我|关于|關於|是[谁誰]|是什[么麼]|[吗嗎呢]"
)
_KANA_ENDING = re.compile(r"^[ぁ-ゟ]+|[ぁ-ゟ]+$")
_LONGEST_ENDING, _SHORTEST_STEM = 3, 3  # letters, in other languages


class Topic(NamedTuple):
    asked: str
    forms: list[str]  # keys of the lexicon, with the closest first
    tokens: list[int]
    is_name: bool
    frequency: int


def subject_of(snapshot: Snapshot, message: str, or_frames: bool = False) -> list[Topic]:
    """The message's words that the source has in some form, the likeliest subject first.

    A message of nothing but framing words, such as "you", is about those. With `or_frames` they always come last.
    """
    words = snapshot.by_word
    text = normalise(message)[: 20 * _MOST_WORDS]
    spaced = keys_of(re.sub(f"[{UNSPACED_RANGES}]", " ", text).split()[:_MOST_WORDS])
    keys = [key for key in dict.fromkeys(spaced) if key and len(key) <= MAX_PHRASE]
    telling = [key for key in keys if key not in _FRAME_WORDS]
    cue = max((at for at, key in enumerate(spaced[:-1]) if key in _CUES), default=-1)
    singles = _ranked([_topic(words, key) for key in telling])
    singles.sort(key=lambda topic: topic.asked not in spaced[cue + 1 :])
    pairs = _pairs(words, spaced[cue + 1 :]) if singles else []
    topics = pairs + singles + _unspaced_topics(words, text, or_frames)
    if or_frames or not (telling or has_unspaced(text)):
        topics += _ranked([_topic(words, key) for key in keys if key in _FRAME_WORDS])
    return topics


def _ranked(topics: list[Topic]) -> list[Topic]:
    known = [topic for topic in topics if topic.forms]
    return sorted(known, key=lambda topic: (not topic.is_name, topic.frequency, -len(topic.forms[0])))


def _pairs(snapshot: Snapshot, keys: list[str]) -> list[Topic]:
    """Neighbours that the source has together too, as in "Baker Street" and "Miss Bingley", who is not Mr. Bingley."""
    lexicon, index, found = snapshot.lexicon.tokens, snapshot.index, []
    token_rows = index.look_ups.token_rows
    for first, second in list(pairwise(keys))[:_MOST_PAIRS]:
        is_framing = second in _FRAME_WORDS or (first in _FRAME_WORDS and first not in _TITLES)
        if not is_framing and first in lexicon and second in lexicon:
            tokens = np.array(lexicon[second])
            rows = ranges(token_rows[tokens], token_rows[tokens + 1] - token_rows[tokens])
            frequency = int(np.isin(index.tokens[index.places[rows] - 1], lexicon[first]).sum())
            if frequency >= _FEWEST_PAIRS:
                found.append(Topic(f"{first} {second}", [f"{first} {second}"], [], False, frequency))
    return found[:1]


def _topic(snapshot: Snapshot, key: str) -> Topic:
    lexicon, corpus = snapshot.lexicon, snapshot.corpus
    forms = [form for form in dict.fromkeys([key, *_forms(snapshot, key)]) if form in lexicon.tokens]
    tokens = [token for form in forms for token in lexicon.tokens[form]]
    if not tokens and (tokens := lexicon.compounds(key)):
        forms = [key]
    counts = corpus.counts[tokens].tolist()
    spellings = corpus.vocabulary.spellings
    capitalised = sum(count for token, count in zip(tokens, counts, strict=True) if not spellings[token].islower())
    return Topic(key, forms, tokens, sum(counts) > 1 and capitalised > 0.9 * sum(counts), sum(counts))


def _forms(snapshot: Snapshot, key: str) -> list[str]:
    """Spellings that may be the same word with another ending."""
    if key in _FRAME_WORDS:
        return []
    if key.isascii():
        stems = [key.removesuffix(ending) for ending in ("", "s", "'s") if key.endswith(ending)]
        stems += [key[:-2]] if key.endswith(("ses", "xes", "zes", "ches", "shes", "oes")) else []
        stems += [key[:-3] + "y"] if key.endswith("ies") else []
        stems = [stem for stem in stems if len(stem) >= _SHORTEST_STEM and not key.endswith(stem + "ss")]
        forms = [stem + ending for stem in stems for ending in ("", "s", "'s")]
        forms += [stem + "es" for stem in stems if stem.endswith(("s", "x", "z", "ch", "sh", "o"))]
        forms += [stem[:-1] + "ies" for stem in stems if stem.endswith("y")]
        return [form for form in forms if form not in _FRAME_WORDS]
    stem = key[: max(_SHORTEST_STEM, len(key) - 2)].replace("ё", "е")
    alike = [other for other in snapshot.lexicon.tokens if other.replace("ё", "е").startswith(stem)]
    alike = [other for other in alike if len(other) <= len(stem) + _LONGEST_ENDING and other not in _FRAME_WORDS]
    return sorted(alike, key=lambda other: (-sum(map(eq, key, other)), len(other)))


def _unspaced_topics(snapshot: Snapshot, text: str, or_parts: bool) -> list[Topic]:
    """The stretches of the message that the source has too, those with the most to them first."""
    corpus, runs = snapshot.corpus, []
    for piece in re.findall(rf"(?:(?=\w)[{UNSPACED_RANGES}])+", _UNSPACED_FRAMES.sub(" ", text[:_MOST_WORDS])):
        tokens = corpus.tokens_of(piece)
        starts, lengths, _ = copied_runs(snapshot.index, corpus.number(tokens))
        found = ["".join(tokens[start : start + length]) for start, length in zip(starts, lengths, strict=True)]
        # One character of a longer word, such as the 宙 of 宇宙船, is another word altogether.
        runs += [run for run in found if or_parts or len(run) > 1 or len(_KANA_ENDING.sub("", piece)) == 1]
    runs.sort(key=lambda run: (-len(_KANA_ENDING.sub("", run)), -len(run)))
    return [Topic(run, [run], corpus.number(corpus.tokens_of(run)).tolist(), False, 0) for run in dict.fromkeys(runs)]
