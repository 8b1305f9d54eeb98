"""Split paragraphs into sentences.

sentencex knows which dots end a sentence. A chain needs three things more: the sentences inside
quoted speech, speech kept together with its "said he", and short runs where there are no stops.

    “Go home. Is it late?” asked Dr. Vale.   ->   “Go home.  |  Is it late?” asked Dr. Vale.

Patterns are compiled on first use, as lists and verse need few of them.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import partial
from itertools import cycle

from burble.text.scripts import UNSPACED_RANGES, compiled, has_unspaced

_WIDE_STOPS = "。｡．！？﹗﹖"
_STOPS = ".!?‼⁇⁈⁉‽։؟۔।॥።፧။" + _WIDE_STOPS
_QUOTES = "\"'`“”„‘’‚«»‹›_*"  # with the marks of emphasis, which also wrap sentences
_WIDE_CLOSERS = "”’」』）］】》〉〕﹞)"
_CLOSERS = _QUOTES + _WIDE_CLOSERS + "]}"
_LAST_MARKS = frozenset(_STOPS + "…")
_AFTER_LAST_MARK = _CLOSERS + " "

_INNER_STOP = r"[^ a-z\w\s,'’]\S{0,6}\s"  # any mark that might be one; a-z is quicker to rule out than \w
_ROUGH_END = rf"[{_WIDE_STOPS}]|[{_STOPS}][{re.escape(_CLOSERS)}]*+(?!\S)"
# sentencex panics on a non-ASCII space between a capital and a dot, and raises on a lone surrogate.
_UNSAFE = r"\xa0\u1680\u2000-\u200a\u202f\u205f\u3000\ud800-\udfff"
# Those, the wide stops that `_WIDE_END` handles, and quote marks that are not apostrophes.
_HIDDEN = rf"[{_UNSAFE}{_WIDE_STOPS}{_QUOTES}](?:(?<!\w.)|(?!\w)|(?<![{_QUOTES}]))"
_BRACKETED_SENTENCE = r"\(( ?[^\W\da-z][^()]{0,300}[.!?] ?)\)"
# sentencex takes these for abbreviations (Maine, Illinois), but in small letters they are plain words.
_PLAIN_WORDS = ("me", "ill", "no", "may", "miss", "art", "ark", "arc", "fed", "fig", "brig")
_DOT_AFTER_PLAIN_WORD = r"\.(?! ?\d)(?:" + "|".join(rf"(?<= {word}\.)" for word in _PLAIN_WORDS) + ")"
# sentencex knows initials only in Russian and English, and in English only from A to Z.
_DOT_AFTER_LETTER = r"\.(?<=[^\W\d_a-z]\.)(?<![\w'’°]..)(?= +(?P<next>\w+))"
_DOT_AFTER_OTHER_LETTER = _DOT_AFTER_LETTER.replace("a-z", r"\0-z")
# German writes "the 17th try" as "der 17. Versuch". The article shows that the number ends no sentence.
_GERMAN_ARTICLE = "am|im|vom|zum|zur|beim|ins|d(?:er|ie|as|en|em|es)|(?:[mds]?ein|ihr|unser|jed)e[mnrs]?|sein|ihr"
_GERMAN_ORDINAL = rf"(?i)\b(?:{_GERMAN_ARTICLE}) \d{{1,3}}\Z"
_DOT_AFTER_NUMBER = r"\.(?<=\d\.)(?= )"
# From a stop to the next sentence's first character. French puts a space before its closing mark.
_GAP = (
    rf"(?P<closers>[{re.escape(_CLOSERS)}]{{0,6}}(?:\s[»›](?=\s))?)\s+"
    r"(?=(?P<dash>[—–-]{1,2}\s)?[\W_]{0,3}(?P<letter>\w)?)"
)
# Most gaps are a space before a capital, which needs no closer look.
_SURE_GAPS = frozenset(f" {letter}" for letter in map(chr, range(0x430)) if letter.isupper())
_ITEM_NUMBER = 4  # characters at most, with its dot, in a numbered list
_ATTRIBUTION = (
    r"(?:[A-Z][\w.]{0,20} ){1,3}(?:said|says|asked|asks|cried|shouted|exclaimed|replied|answered|whispered"
    r"|muttered|murmured|demanded|[ie]nquired|called|yelled|screamed|gasped|added|repeated|remarked)\b"
)
# The stop of a quotation is not the sentence's when a quoting particle follows: 「行く。」と言った。
_WIDE_END = (
    rf"[{_WIDE_STOPS}!?](?<!\d．)(?<![\0-\u2e7f][!?])[{_WIDE_STOPS}!?]*+"
    rf"(?:[…―—]{{0,6}}[{_WIDE_CLOSERS}]++(?!と|って|[，、。])|(?![…―—]{{0,6}}[{_WIDE_CLOSERS}]))"
)

# Common words that tell which of sentencex's lists of abbreviations to use. The first wins a tie.
_LANGUAGE_CUES = {
    "en": {"the", "and", "of", "to", "was", "is"},
    "de": {"und", "der", "das", "nicht", "ist", "ein", "ich", "wir", "vom", "zum"},
    "es": {"el", "los", "las", "y", "por", "una"},
    "fr": {"le", "les", "et", "est", "une", "pas"},
    "ru": {"и", "не", "в", "на", "что", "это"},
}

_WINDOW = 2000  # characters: sentencex takes quadratic time on stops with no spaces between
_MARGIN = 60  # of context on either side of a window

_RUN_LENGTHS = (17, 12, 22, 15, 10, 19, 25, 13, 20, 16, 11, 23, 14, 18, 24, 21)  # in words
_LONG_SENTENCE = 40  # words


def split_sentences(paragraphs: list[str]) -> list[str]:
    """The sentences of paragraphs that hold no line ends, stripped and never blank."""
    return sentences_and_ends(paragraphs)[0]


def sentences_and_ends(paragraphs: list[str]) -> tuple[list[str], list[int]]:
    """The sentences, and how many of them come before each gap between paragraphs. A gap may be listed twice."""
    text = "\n\n".join(paragraphs).strip()
    if compiled(_INNER_STOP).search(text):  # spares one-sentence documents the cost of setting up
        text = "\n".join(_cut_at_stops(text))
    if has_unspaced(text):
        text = compiled(_WIDE_END).sub(lambda end: end[0] + "\n", text)
    sentences: list[str] = []
    ends = []
    for sentence in map(str.strip, text.split("\n")):
        if len(sentence) > 2 * _LONG_SENTENCE and _lacks_stops(sentence):
            sentences += _runs(sentence)
        elif sentence:
            sentences.append(sentence)
        else:
            ends.append(len(sentences))
    return sentences, ends


def ends_sentence(text: str) -> bool:
    """Whether the text ends as a sentence does."""
    return text.rstrip(_AFTER_LAST_MARK)[-1:] in _LAST_MARKS


def count_stops(line: str) -> int:
    """Roughly how many sentences end in the line."""
    return len(compiled(_ROUGH_END).findall(line))


def starts_in_lower_case(text: str) -> bool:
    """Whether the first letter or digit, after any opening marks, is a small letter."""
    first = compiled(r"[^\W_]").search(text, 0, 80)
    return first is not None and first[0].islower()


def _cut_at_stops(text: str) -> Iterator[str]:
    """The text in pieces, cut in the white space after each stop that ends a sentence."""
    gap_at = compiled(_GAP).match
    start = 0
    for stop in _stops(text):
        if stop - start > _ITEM_NUMBER and text[stop : stop + 2] in _SURE_GAPS:
            end = stop + 1
        elif stop > start and (gap := gap_at(text, stop)) and not _carries_on(text, start, gap):
            end = gap.end()
        else:
            continue
        yield text[start:end]
        start = end
    yield text[start:]


def _stops(text: str) -> Iterator[int]:
    """The offsets at which sentencex ends a sentence, short of any closing marks."""
    import sentencex  # type: ignore[import-untyped]  # lists and verse never need it

    words = set(text[:_WINDOW].lower().split())
    language = max(_LANGUAGE_CUES, key=lambda language: len(words & _LANGUAGE_CUES[language]))
    masked = _mask(text, language)
    for start in range(0, len(text), _WINDOW):
        offset, end = max(start - _MARGIN, 0), start + _WINDOW
        for piece in sentencex.segment(language, masked[offset : end + _MARGIN])[:-1]:
            stop = offset + len(piece.rstrip())
            if start < stop <= end:
                yield stop
            offset += len(piece)


def _mask(text: str, language: str) -> str:
    """The text as sentencex should see it, with every character at the same offset."""
    text = compiled(_HIDDEN).sub(" ", text)
    text = compiled(_DOT_AFTER_PLAIN_WORD).sub("!", text)
    if language not in ("en", "ru"):
        text = compiled(_DOT_AFTER_LETTER).sub(partial(_unless_initial, language), text)
    elif language == "en" and not text.isascii():
        text = compiled(_DOT_AFTER_OTHER_LETTER).sub(partial(_unless_initial, language), text)
    if language == "de":
        text = compiled(_DOT_AFTER_NUMBER).sub(_unless_ordinal, text)
    return compiled(_BRACKETED_SENTENCE).sub(lambda inner: f" {inner[1]} ", text)


def _unless_initial(language: str, dot: re.Match[str]) -> str:
    """A comma hides the dot of an initial. A common word after it shows that the capital ended a sentence."""
    is_initial = dot.string[dot.start() - 1].isupper() and dot["next"].lower() not in _LANGUAGE_CUES[language]
    return "," if is_initial else "."


def _unless_ordinal(dot: re.Match[str]) -> str:
    return "," if compiled(_GERMAN_ORDINAL).search(dot.string, max(dot.start() - 12, 0), dot.start()) else "."


def _carries_on(text: str, start: int, gap: re.Match[str]) -> bool:
    """Whether the sentence that began at `start` goes on after this gap."""
    if "\n" in gap[0]:
        return False
    stop = gap.start()
    closers, dash, letter = gap.groups("")
    if letter.islower():
        if closers or dash:
            return True
        # "Oh! my dear" is one sentence, unless the writer does without capitals.
        is_full_stop = text[stop - 1] == "." and text[max(stop - 5, 0) : stop - 1].isalpha()
        return not is_full_stop and not starts_in_lower_case(text[start : start + 8])
    if closers and text[stop - 1] in "!?":
        return compiled(_ATTRIBUTION).match(text, gap.end()) is not None
    return stop - start <= _ITEM_NUMBER and text[start : stop - 1].isdigit()


def _lacks_stops(passage: str) -> bool:
    """Whether this is a stretch of text with no sentence ends, rather than one long sentence."""
    is_finished = unicodedata.category(passage[-1])[0] == "P"
    if is_finished and len(passage) < 10 * _LONG_SENTENCE:
        return False  # the usual case, without counting
    words = len(passage) if _is_mostly_unspaced(passage) else len(passage.split())
    pauses = sum(map(passage.count, ",;，、،"))
    if is_finished:
        return words > 1000 or words > 100 * (1 + pauses)
    return words > _LONG_SENTENCE


def _runs(passage: str) -> list[str]:
    """The passage in runs as long as ordinary sentences."""
    if _is_mostly_unspaced(passage):
        return _unspaced_runs(passage)
    words = passage.split()
    runs, start, lengths = [], 0, cycle(_RUN_LENGTHS)
    shortest, longest = min(_RUN_LENGTHS), max(_RUN_LENGTHS)
    while len(words) - start > longest:
        end = min(start + next(lengths), len(words) - shortest)
        runs.append(" ".join(words[start:end]))
        start = end
    return [*runs, " ".join(words[start:])]


def _unspaced_runs(passage: str) -> list[str]:
    """Runs that end at a space if one is near, as Thai clauses do, and otherwise between characters."""
    # A combining mark is not \w, so it stays with its letter.
    next_cut = re.compile(rf"\S{{0,100}}+\s+|.*?[{UNSPACED_RANGES}](?=\w)|.*").match
    runs, start, lengths = [], 0, cycle(_RUN_LENGTHS)
    while start < len(passage):
        cut = next_cut(passage, start + next(lengths) - 1)
        end = cut.end() if cut and len(passage) - cut.end() >= min(_RUN_LENGTHS) else len(passage)
        runs.append(passage[start:end].strip())
        start = end
    return [run for run in runs if run]


def _is_mostly_unspaced(passage: str) -> bool:
    return passage.count(" ") < len(passage) / 10 and has_unspaced(passage)
