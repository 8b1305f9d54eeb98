"""Refuse logs, records and markup that no reader knows. Learned as prose, they would give times, keys and tags."""

import re
from collections import Counter

from burble.readers.files import File, NotRead

_FIELDS = (
    "id name title author date time subject from to cc url link email phone address city country type status tags "
    "category description summary text body content comment review rating score price value note notes source "
    "version age user username message location level info debug warn warning error trace critical fatal"
)
FIELD_NAMES = frozenset(_FIELDS.split())  # what stands before a colon in a record, where a script has a speaker

_AS_IT_IS = "or give --format text to learn it as it is."
_SAVE_TEXT = f"Save its text as plain text or CSV, {_AS_IT_IS}"
_BY_OPENING = {
    r"<\?xml |<([\w:-]+)[^<>]*>\s*<[\w:-]+[ >/]": "is XML. Save its text as CSV, or try --format html.",
    r"BEGIN:V[A-Z]+\s": f"is a calendar or a list of contacts. {_SAVE_TEXT}",
    r"\[Script Info\]|\d:\d\d:\d\d\.\d+,\d:\d\d|\{\d+\}\{\d+\}": "holds subtitles of another kind. Save them as SRT.",
    r"(?:%.*\n\s*)*+(?:\\document(?:class|style)|@[A-Za-z]+\{[^\s,]+,)": f"is TeX. {_SAVE_TEXT}",
    r"(?:(?:--|/\*).*\n\s*)*+(?:CREATE TABLE|INSERT INTO|DROP TABLE|PRAGMA|SET \w+ ?=)": f"is SQL. {_SAVE_TEXT}",
    r"(?:\[\s*)?\{\s*'[^'\n]*'\s*:": f"holds Python's records, not JSON. Save them with json.dump, {_AS_IT_IS}",
}
_DATE = (
    r"(?:\d{1,4}[./-](?:\d\d?|\w{3})[./-]\d{1,4}|(?:\w{3,9},? )?(?:\w{3,9}\.? +\d\d?|\d\d? \w{3,9}\.?)(?:,? \d{4})?)"
)
_CLOCK = r"\d\d?:\d\d(?::\d\d)?"
_DATED = rf"{_DATE}(?:[T:]|[\s,;\"]+(?:at )?){_CLOCK}"
_UNDATED = rf"{_CLOCK}(?:(?<=:..:..)|(?: ?[AP]M)?\])"  # a bare "10:30" could be chapter and verse
_STAMP = rf"(?:[^\n\[]{{0,40}}\[|[A-Z]+ +|[(\"])?(?:{_DATED}|{_UNDATED})"
_FIELD = r"[ \t-]*([\w.-]{1,30}) ?(=|: )"


def refuse_if_structured(file: File) -> None:
    for opening, cause in _BY_OPENING.items():
        if re.match(opening, file.head):
            raise NotRead(file.label, cause)
    lines = [line.strip() for line in file.head.split("\n") if line.strip()]
    if _is_log(lines):
        raise NotRead(file.label, f"is a log with time stamps, of a kind that burble does not know. {_SAVE_TEXT}")
    if _are_records(lines):
        raise NotRead(file.label, f"holds records with named fields, not prose. {_SAVE_TEXT}")


def _is_log(lines: list[str]) -> bool:
    """A note or a diary has dates too, but only a few, and without seconds."""
    stamps = [stamp[0] for line in lines if (stamp := re.match(_STAMP, line))]
    fewest = 2 if all(stamp.count(":") > 1 for stamp in stamps) else 3
    return len(stamps) >= max(fewest, 0.4 * len(lines))


def _are_records(lines: list[str]) -> bool:
    """Whether most lines set a field: with "=", or under a name that recurs or is a usual one."""
    fields = [field for line in lines if (field := re.match(_FIELD, line))]
    names = Counter(field[1].lower() for field in fields)
    sure = sum(field[2] == "=" or names[field[1].lower()] > 1 or field[1].lower() in FIELD_NAMES for field in fields)
    return len(names) >= 2 and sure >= max(4, 0.6 * len(lines))
