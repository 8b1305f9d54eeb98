"""Take the signature off a mail. Dashes, a name or "Thanks" start one only if the letter does not go on below.

Noon suits me.                    ->   Noon suits me.
Best wishes,                           PS bring a basket
Ann Lee | Orchard House
PS bring a basket
"""

import re

from burble.readers.files import File
from burble.readers.posts import without
from burble.readers.reasons import LeftOut
from burble.text.sentences import ends_sentence

_LEGAL = r"(?i:intended (?:recipient|solely|only|for)|in error|attachments|addressee|privileged)"
_SURE_START = re.compile(
    r"\n(?:--[ \xa0]\n|-----BEGIN PGP SIGNATURE|(?:CONFIDENTIALITY NOTICE|DISCLAIMER\b"
    r"|(?:This|The information (?:contained )?in this) (?:e-?mail|message)\b(?=.{0,120}\b(?:confidential|privileged)))"
    rf"(?=(?s:.){{0,400}}?{_LEGAL}))"
)
_RULE = re.compile(r"\n(?:--|_{20,})\n\s*+(?=(.*))")
_DEVICE = re.compile(
    r"\n(?:Sent from (?:my|Mail for|Yahoo|Outlook)|Get Outlook for|Von meinem|Envoyé de mon|Enviado d\w+ m\w+) "
    r"(?=.*(?:[A-Z]|phone|mobile|tablet))(?:\S++ ?){1,6}(?<![.,!?])(?=\n)"
)
_CLOSING = re.compile(
    r"(?i)(?:(?:(?:with )?(?:best|kind|kindest|warm|warmest) )?(?:regards|wishes)|(?:yours )?(?:sincerely|faithfully)"
    r"|all the best|best|cheers|(?:many )?thanks|thank you|mit freundlichen grüßen|viele grüße|cordialement|saludos)"
    r"\b[,!.]? *"
)
_ANY_CLOSING = re.compile(r"\S+(?: \S+){0,2},")
_POSTSCRIPT = re.compile(r"\nP\.?P?S\b.*(?:\n.+)*")
_MOST_LINES = 12
_SHORT = 45  # characters: enough for a closing and a name


def without_signature(text: str, sender: str, file: File) -> str:
    """The text opens and ends with a line feed."""
    text = without(_DEVICE, text, LeftOut.SIGNATURE, file, "")
    end = found.start() if (found := _SURE_START.search(text)) else len(text)
    end = next((rule.start() for rule in _RULE.finditer(text, 0, end + 1) if not _is_prose(rule[1])), end)
    lines = text[:end].rstrip().split("\n")
    if sender:
        end = min(end, sum(len(line) + 1 for line in lines[: _start_of_name(lines, sender)]) - 1)
    if not text[end:].strip():
        return text.strip()
    file.count(LeftOut.SIGNATURE)
    return "".join([text[:end].rstrip(), *_POSTSCRIPT.findall(text, end)]).strip()


def _start_of_name(lines: list[str], sender: str) -> int:
    """The line of the sender's name, or of the "Best," above it; or else the number of lines."""
    words = sender.replace(",", " ").casefold().split()
    names = {*words, " ".join(words), " ".join(reversed(words))}
    numbers = [number for number, line in enumerate(lines) if line.strip()]
    written = [lines[number].strip(" -–—*\xa0") for number in numbers]
    for place in range(max(len(written) - _MOST_LINES, 1), len(written)):
        above, line, below = written[place - 1], written[place], written[place + 1 : place + 2]
        if len(line) > _SHORT and not line.casefold().startswith(tuple(names)):
            continue
        is_name = _is_name(line, names)
        is_closed = place > 1 and bool(_CLOSING.fullmatch(above) or (is_name and _ANY_CLOSING.fullmatch(above)))
        is_nickname = is_closed and line[:1].isupper() and len(line.split()) <= 3 and not ends_sentence(line)
        is_apart = is_closed or not below or numbers[place - 1] < numbers[place] - 1 or ends_sentence(above)
        goes_on = bool(below) and (_is_prose(below[0]) or below[0].startswith(("PS", "P.S")))
        if (is_name or is_nickname) and is_apart and not goes_on:
            return numbers[place - 1] if is_closed else numbers[place]
    return len(lines)


def _is_name(line: str, names: set[str]) -> bool:
    """Such as "Ann", "Cheers, Ann" or "Ann Lee | Head of Pears", but not "Ann, are you there?"."""
    if closing := _CLOSING.match(line):
        return line[closing.end() :].casefold() in names
    name = re.split(r" [|(–—-]|,", line)[0]
    return name.casefold() in names and (name == line or " " in name)


def _is_prose(line: str) -> bool:
    """Titles and addresses have no full stop, or are mostly in capitals."""
    words = line.split()
    return (ends_sentence(line) or len(words) > 9) and sum(word.islower() for word in words) >= len(words) / 2
