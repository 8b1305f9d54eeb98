"""Take out of a song's text what is not sung: section labels, and what Genius's page adds around them."""

import re

from burble.readers.files import File, without_colours
from burble.readers.posts import without
from burble.readers.reasons import LeftOut
from burble.text.documents import Document

_PART = (
    r"(?i:(?:(?:pre|post|pré|final|guitar)[- ]?)?(?:verse|chorus|bridge|hook|intro|outro|refrain|interlude|solo"
    r"|instrumental|break(?:down)?|couplet|strophe|verso|coro|estribillo|refrão|strofa|ritornello|zwrotka|refren"
    r"|куплет|припев))"
)
SECTION = rf"(?:{_PART}\b|(?:Song|Track) \d+:)[^\[\]\n]{{0,200}}"  # what stands in a label's brackets
BARE_LABEL = rf"(?:\((?i:repeat )?{_PART}(?: [x×]?\d+)?\)|{_PART}(?: \d+)?:|Chorus|CHORUS|(?:Verse|VERSE) \d+)"

# Each pattern starts with a fixed character, which the matcher skips to quickly.
_HEADER = re.compile(
    rf"\n\d+\sContributors?(?s:.){{0,600}}?Lyrics"
    rf"(?:(?s:.){{0,1500}}?…\s*Read More\s?|[^\[\n]{{0,600}}(?=\[{SECTION}))?"  # what the page says of the song
)
_TITLE = re.compile(r"\n[^\[\n]{1,200} Lyrics(?=\[)|\A\n[^\[\n]{1,200} Lyrics(?=\n)")
_TICKETS = re.compile(r"See\s[^\n]{1,80}?\sLive\s*Get\stickets\sas\slow\sas\s\S?[\d.,]+")
_SUGGESTION = re.compile(r"You\smight\salso\slike(?! [a-z])")
_EMBED = re.compile(r"Embed(?<![a-z] Embed)(?:Share ?URL ?Copy ?Embed ?Copy)?(?=[ \t]*(?:\n|\Z))")
_EMBED_COUNT = re.compile(r"(?:\d+(?:\.\d)?K|\d+)\Z")
_LABEL = re.compile(r"\n[ \t]*+\[[^\[\]]{1,200}\][ \t]*+:?(?=[ \t]*+(?:[x×]\d+[ \t]*+)?(?:\n|\Z)).*")
_BARE_LABEL = re.compile(rf"\n(?=.{{4,20}}+(?!.)){BARE_LABEL}[ \t]*+(?=\n|\Z)")
_REMARK = re.compile(rf"\[(?:\?|[x×] ?\d+|\d+ ?[x×]|\*[^\[\]\n]*|{SECTION})\] ?|\((?:[x×] ?\d+|\d+[x×])\)")


def song(text: str, artist: str | None, file: File) -> Document | LeftOut:
    lines = _sung_lines(text, file)
    return Document(lines, file.source, artist, "lines") if lines else LeftOut.NO_WORDS


def _sung_lines(text: str, file: File) -> str:
    """The lines that are sung, with a blank one between stanzas."""
    text = "\n" + without_colours(text).replace("\0", "").strip()
    if "Contributor" in text:
        text = without(_HEADER, text, LeftOut.BOILERPLATE, file, "\n\n")
    if " Lyrics" in text:
        text = without(_TITLE, text, LeftOut.HEADING, file, "\n\n")
    text = without(_TICKETS, text, LeftOut.BOILERPLATE, file, "\n")
    text = _without_embeds(text, file)
    text = without(_SUGGESTION, text, LeftOut.BOILERPLATE, file, "\n")
    text = without(_LABEL, text, LeftOut.LABEL, file, "\n")
    text = without(_BARE_LABEL, text, LeftOut.LABEL, file, "\n")
    text = without(_REMARK, text, LeftOut.LABEL, file, "")
    return re.sub(r"\n\n\n+", "\n\n", "\n".join(map(str.strip, text.split("\n")))).strip()


def _without_embeds(text: str, file: File) -> str:
    """The page's "Embed" button, and the count of likes before it, are stuck to a song's last word."""
    *songs, rest = _EMBED.split(text)
    file.count(LeftOut.BOILERPLATE, len(songs))
    return "\n\n".join([*(song[:-8] + _EMBED_COUNT.sub("", song[-8:]) for song in songs), rest])
