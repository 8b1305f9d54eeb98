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
_POSTSCRIPT = re.compile(r"\nP\.?P?S\b.*(?:\n.+)*")
_MOST_LINES = 12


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
    written = [(number, line.strip(" -–—*\xa0")) for number, line in enumerate(lines) if line.strip()]
    for place in range(max(len(written) - _MOST_LINES, 1), len(written)):
        (above_number, above), (number, line) = written[place - 1 : place + 1]
        below = [line for _, line in written[place + 1 :]]
        closing = _CLOSING.match(line)
        name = line[closing.end() :] if closing else re.split(r" [|(–—-]|,", line)[0]
        is_name = name.casefold() in names and (name == line or bool(closing) or " " in name)
        is_closed = place > 1 and bool(_CLOSING.fullmatch(above))
        if not (is_name or (is_closed and line[:1].isupper() and len(line.split()) <= 3 and not ends_sentence(line))):
            continue
        if is_name and place > 1 and re.fullmatch(r"\S+(?: \S+){0,2},", above):
            is_closed = True
        is_apart = is_closed or not below or above_number < number - 1 or ends_sentence(above)
        if is_apart and not any(_is_prose(line) or line.startswith(("PS", "P.S")) for line in below[:1]):
            return above_number if is_closed else number
    return len(lines)


def _is_prose(line: str) -> bool:
    """Titles and addresses have no full stop, or are mostly in capitals."""
    words = line.split()
    return (ends_sentence(line) or len(words) > 9) and sum(word.islower() for word in words) >= len(words) / 2
