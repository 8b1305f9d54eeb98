"""Refuse logs, records and markup that no reader knows. Learned as prose, they would give times, keys and tags."""

import re
from collections import Counter
from itertools import pairwise

from burble.readers.files import File, NotRead
from burble.text.sentences import ends_sentence

_FIELDS = (
    "id name title author date time subject from to cc url link email phone address city country type status tags "
    "category description summary text body content comment review rating score price value note notes source "
    "version age user username message location level info debug warn warning error trace critical fatal "
    "authors e-mail tel fax"
)
FIELD_NAMES = frozenset(_FIELDS.split())  # what stands before a colon in a record, where a script has a speaker
DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", "today", "yesterday")

_AS_IT_IS = "or give --format text to learn it as it is."
_SAVE_TEXT = f"Save its text as plain text or CSV, {_AS_IT_IS}"
_EMPHASIS = "[biu]>|em>|strong>"
_STATEMENT = r"(?:CREATE|DROP) TABLE |INSERT INTO |PRAGMA |SET \w+ ?="
_BY_OPENING = {
    rf"<\?xml |<(?!{_EMPHASIS})[\w:-]+[^<>]*>\s*<[\w:-]+[ >/]": "is XML. Save its text as CSV, or try --format html.",
    r"BEGIN:V[A-Z]+\s": f"is a calendar or a list of contacts. {_SAVE_TEXT}",
    r"\[Script Info\]|\d:\d\d:\d\d\.\d+,\d:\d\d|\{\d+\}\{\d+\}": "holds subtitles of another kind. Save them as SRT.",
    r"(?:%.*\n\s*)*+(?:\\document(?:class|style)|@[A-Za-z]+\{[^\s,]+,)": f"is TeX. {_SAVE_TEXT}",
    rf"(?:(?:--|/\*).*\n\s*)*+(?:{_STATEMENT})": f"is SQL. {_SAVE_TEXT}",
    r"(?:\[\s*)?\{\s*'[^'\n]*'\s*:": f"holds Python's records, not JSON. Save them with json.dump, {_AS_IT_IS}",
}
_DATE = (
    r"(?:\d{1,4}[./-](?:\d\d?|\w{3})[./-]\d{1,4}|(?:\w{3,9},? )?(?:\w{3,9}\.? +\d\d?|\d\d? \w{3,9}\.?)(?:,? \d{4})?)"
)
_CLOCK = r"\d\d?:\d\d(?::\d\d)?"
DATED = rf"{_DATE}(?:[T:]|[\s,;\"]+(?:at )?){_CLOCK}"
UNDATED = rf"{_CLOCK}(?:(?<=:..:..)|(?: ?[AP]M)?\])"  # a bare "10:30" could be chapter and verse
_STAMP = rf"(?:[^\n\[]{{0,40}}\[|[A-Z]+ +|[(\"])?(?:{DATED}|{UNDATED})"
_FIELD = r"[ \t-]*([\w.-]{1,30}) ?(=(?! \w+ \w)|: )"  # "home = where the goat is" sets nothing


def refuse_if_structured(file: File) -> None:
    for opening, cause in _BY_OPENING.items():
        if re.match(opening, file.head):
            raise NotRead(file.label, cause)
    if _is_log(file.head_lines):
        raise NotRead(file.label, f"is a log with time stamps, of a kind that burble does not know. {_SAVE_TEXT}")
    if _are_records(file.head_lines):
        raise NotRead(file.label, f"holds records with named fields, not prose. {_SAVE_TEXT}")


def _is_log(lines: list[str]) -> bool:
    """A note or a diary has dates too, but only a few, and without seconds."""
    stamps = [stamp[0] for line in lines if (stamp := re.match(_STAMP, line))]
    fewest = 2 if all(stamp.count(":") > 1 for stamp in stamps) else 3
    return len(stamps) >= max(fewest, 0.4 * len(lines))


def _are_records(lines: list[str]) -> bool:
    """Whether most lines set a field: with "=", or under a name that recurs or is a usual one."""
    fields = [field for line in lines if (field := re.match(_FIELD, line)) and field[1].lower() not in DAYS]
    names = Counter(field[1].lower() for field in fields)
    sure = sum(field[2] == "=" or names[field[1].lower()] > 1 or field[1].lower() in FIELD_NAMES for field in fields)
    if len(names) < 2 or sure < max(4, 0.6 * len(lines)):
        return False
    if max(names.values()) == 1:  # one record, unless it is only the head of a note
        return not any(ends_sentence(line) for line in lines if not re.match(_FIELD, line))
    # Records give their fields in one order. The tags of headlines or of a to-do list come in any.
    order = [field[1].lower() for field in fields]
    followers = Counter(pairwise(order))
    usual = sum(max(followers[name, other] for other in names) for name in names)
    return usual >= 0.75 * (len(order) - 1)
