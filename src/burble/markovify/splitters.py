"""Cut text into sentences where markovify does, which is not always where they end."""

import re

_IN_WORD = r"[\w.'’&\])]"
_CUT = re.compile(rf"""[.?!](?<={_IN_WORD}.)([‘’“”'")\]]*)\s+(?![a-z\-–—])""")
_WORD = re.compile(rf"{_IN_WORD}+")
_INITIALS = re.compile(r"(?:[A-Za-z0-9]{1,2}\.){2,}")
_ABBREVIATIONS = frozenset(
    """Ala Apr Ariz Ark Atty Aug Ave Blvd Calif Col Colo Conn Dec Del Dr Feb Fla Fr Ga Gen Gov Hwy Ill Ind Jan Jf
    Jr Jul Jun Kan Ky La Mar Mass Md Messrs Mgr Mich Minn Miss Mo Mont Mr Mrs Ms Msr Neb Nev Nov Oct Okla Ore Pa
    Pres Prof Rd Rep Reps Rev Sen Sens Sep Sept Sgt Snr Sr St Supt Tenn Va Vt Wash Wis Wyo al etc pct v viz vs
    A B C D E F G H I J K L M N O P Q R S T U V W X Y Z""".split()  # noqa: SIM905
)


def split_into_sentences(text: str) -> list[str]:
    """What follows the last cut is always a piece, even if it is empty."""
    cuts = _CUT.finditer(text)  # from the stops, which are far fewer than the words
    backwards, pieces, start = text[::-1], [], 0
    for cut in cuts:
        stop = cut.start()
        if text[stop] == "." and (word := _WORD.match(backwards, len(text) - stop)) and _runs_on(word[0][::-1]):
            continue
        pieces.append(text[start : cut.end(1)].strip())
        start = cut.end(1)
    return [*pieces, text[start:].strip()]


def is_abbreviation(dotted_word: str) -> bool:
    word = dotted_word[:-1]
    return _runs_on(word) or (word[:1].isupper() and word.capitalize() in _ABBREVIATIONS)


def is_sentence_ender(word: str) -> bool:
    """Whether the stop that this word ends with may end a sentence."""
    return word[-1] in "?!" or not _runs_on(word[:-1])


def _runs_on(word: str) -> bool:
    """Whether a dot after this word is part of it."""
    return word in _ABBREVIATIONS or ("." in word and _INITIALS.fullmatch(word + ".") is not None)
