"""Find phone numbers: seven digits or more, in groups, unless they read as another kind of number.

"555 0123" and "98765-43210" are phone numbers. "1999-2004", "0.1234567" and "250 000 000" are not.
Libraries of numbering plans need to be told the country, which a message does not say.
"""

import re
from collections.abc import Iterator

# Phones and word processors put their own digits, dashes and spaces in numbers. Each stands for one of ASCII.
_TYPESET = "０１２３４５６７８９٠١٢٣٤٥٦٧٨٩＋（）－‐‑‒–\xa0\u202f"
_AS_ASCII = str.maketrans(_TYPESET, "01234567890123456789+()-----  ")
_ANY_DIGIT = r"[0-9\u0660-\U0010ffff](?<=\d)"  # the same as \d, and much quicker to search for
PHONE_SIGN = re.compile(rf"{_ANY_DIGIT}[\d ()./{_TYPESET}-]{{6}}")

_BRACKET = r"(?:\((?=\+?\d{1,5}\)))?"  # around an area code, not around the whole number
_DATE = r"""
    (?: \d\d?(?P<gap>[./-])\d\d?(?P=gap)\d\d(?:\d\d)? | \d{4}[./-]\d\d?[./-]\d\d? ) (?![./]?\d|-\d\d(?![./]))
    | \d\d?[ -]\d\d?[ ](?:19|20)\d\d\b
    | (?:19|20)\d\d (?:0[1-9]|1[0-2]) (?:[0-2]\d|3[01]) (?![ ./-]?\d)
"""
_NUMBER = re.compile(
    rf"""
    (?=[+(@\d]) (?<![A-Za-z\d$£€\#+]) (?<!\d[.,/:-])
    (?: (?P<date>{_DATE})
      | {_BRACKET}\+\d (?:[ ()./-]{{0,3}}\d){{6,14}} (?![.,/:-]?\d)
      | @?{_BRACKET}\d++ (?:(?:\)[ -]?|[ ]?[(/-][ ]?|[ .])\d{{2,}}+){{0,9}} (?![.,/:-]?\d|[ ]?[%$£€])
    )""",
    re.VERBOSE,
)
_RANGE_WORD = r"(?i)\b(?:pages|pp|lines|verses|between|years)\.? \Z"
_SCORES = r"[1-9]\d?-\d\d?(?: \d\d?-\d\d?)+"
_FEWEST_DIGITS = 7


def phone_spans(text: str) -> Iterator[tuple[int, int]]:
    plain = text if text.isascii() else text.translate(_AS_ASCII)
    for number in _NUMBER.finditer(plain):
        if not number["date"] and _is_phone(number[0], plain[max(number.start() - 10, 0) : number.start()]):
            yield number.span()


def _is_phone(number: str, before: str) -> bool:
    groups = re.findall(r"\d+", number)
    gaps = set(re.findall(r"(?<=\d)\D+", number))
    if sum(map(len, groups)) < _FEWEST_DIGITS:
        return False
    if not number[0].isdigit():  # it opens with +, @ or an area code in brackets
        return True
    if "." in gaps and (len(groups) == 2 or len(gaps) > 1):  # 0.1234567, or 10.30-11.45
        return False
    if re.fullmatch(_SCORES, number):
        return False
    if number.startswith("0"):
        return not number.startswith("000")
    if len(groups) == 1:
        return not number.endswith("0000") and (len(number) > 9 or not number.endswith("000"))
    if gaps <= {" ", "."} and _is_in_thousands(groups):
        return False
    if all(len(group) == 4 and "1000" <= group <= "2100" for group in groups):  # years
        return False
    return not _is_range(groups, before)


def _is_in_thousands(groups: list[str]) -> bool:
    """Three groups of three are also how Spain and Poland write a phone number, so those must be round."""
    first, *rest = groups
    is_grouped = len(first) <= 3 and all(len(group) == 3 for group in rest)
    return is_grouped and (len(first) < 3 or len(rest) != 2 or rest[-1].endswith("00"))


def _is_range(groups: list[str], before: str) -> bool:
    """Whether the numbers rise, and are round or follow a word such as "pages"."""
    if any(group.startswith("0") for group in groups) or groups != sorted(groups, key=lambda it: (len(it), it)):
        return False
    return all(group.endswith("0") for group in groups) or re.search(_RANGE_WORD, before) is not None
