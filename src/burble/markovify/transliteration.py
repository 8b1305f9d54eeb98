"""The ASCII copy of a sentence, in which markovify's input filter looks for quotes and brackets."""

import re
import unicodedata

# Where anyascii and markovify differ on a mark that real text has.
_AS_MARKOVIFY = {
    **{"—": "--", "„": ",,", "‚": ",", "『": "{", "』": "} ", "™": "(tm)", "、": ", ", "。": ". ", "\u200b": " "},
    **{"א": "A", "ע": "`", "ء": "", "إ": "", "ґ": "g'", "﹝": "{", "﹞": "} "},
    **dict.fromkeys("々ゝゞヽヾ", '"'),
}


class _Spellings(dict[int, str]):
    def __missing__(self, code: int) -> str:
        from anyascii import anyascii

        is_picture = code > 0x1EFFF and unicodedata.category(chr(code)) == "So"  # which anyascii would name
        spelling = "" if is_picture else anyascii(chr(code))
        is_han = 0x4E00 <= code <= 0x9FFF
        return self.setdefault(code, f"{spelling} " if is_han else spelling)


_SPELLINGS = _Spellings(str.maketrans(_AS_MARKOVIFY))
_NOT_ASCII = re.compile(r"[^\0-\x7f][^\0-\x7f]*")


def in_ascii(sentence: str) -> str:
    return sentence if sentence.isascii() else _NOT_ASCII.sub(lambda run: run[0].translate(_SPELLINGS), sentence)
