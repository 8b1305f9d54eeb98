"""WhatsApp: a chat exported from Android or iOS. Dates are matched by their shape.

Android:  4/3/24, 09:06 - Name: text
iOS:      [4/3/24, 09:06:00] Name: text
Old iOS:  4/3/24, 09:06:00: Name: text
"""

import re
from collections import defaultdict
from functools import lru_cache
from typing import Any

from burble.readers.chat_marks import unmark
from burble.readers.dates import typed_lines
from burble.readers.files import File
from burble.readers.posts import post, visible, without
from burble.readers.reasons import LeftOut, Records

_DATE = r"\d{1,4}+\u200f?+[./-] ?+\d\d?+\u200f?+[./-] ?+\d{1,4}+"
_TIME = r"\d\d?(?:[:.]| h )\d\d(?:[:.]\d\d)?"
_SPACE = "[ \xa0\u202f]"
_WORDS = r"[^\d\n\[\]]"  # "PM", "klo", "BE", "오후" and the punctuation between the parts
_STAMP = rf"(?:{_DATE}{_WORDS}{{1,12}}+{_TIME}|{_WORDS}{{0,3}}{_TIME}{_WORDS}{{1,12}}{_DATE})[^\d\n\[\]:]{{0,16}}?"
_OLD_STAMP = rf"{_DATE} ?,?{_SPACE}+\d\d?[:.]\d\d[:.]\d\d(?:{_SPACE}[^\d\n:]{{2,6}})?:"
# A name can hold anything, as "Cy :)" does, so it goes on to the first colon that has a space after it.
_NAME = r"(?:[^:\n]{1,200}+|:(?=\S)){1,9}+"
_START = re.compile(
    rf"\n([\u200e\u200f]*)(\[{_STAMP}\]|{_STAMP}{_SPACE}[-–]|{_OLD_STAMP}){_SPACE}"
    rf"(?:({_NAME}):(?:{_SPACE}|(?!\S)))?"
)
_REST_OF_NAME = re.compile(rf"(?![<\u200e\u200f])([^:\n]{{1,40}}):{_SPACE}(?!https?:)")  # but no attachment or place
_MOST_NOTICES, _MOST_NAMESAKES = 20, 100  # before a person's first message; people whose names start alike
_QUOTE = re.compile('["“”„«»「」]')
_IRC_NICK = re.compile(r"< ?[^\s<>]+>\s")

_LOG_LEVELS = ("trace", "debug", "info", "notice", "warn", "warning", "error", "critical", "fatal")
_CUT_STAMP = re.compile(rf"\n[\u200e\u200f]*\[?{_DATE},? [\d:.]{{0,8}}(?:\s?[AP]M?)?\]?(?: [-–])?\Z")
# Messages that were copied from a chat and pasted keep a short stamp, and a name or number.
_PASTED = re.compile(
    rf"^\[(?=[^\]\n]*\d[./-]\d)[^\]\n]{{0,16}}{_TIME}[^\]\n]{{0,16}}\]{_SPACE}{_NAME}:{_SPACE}.*\n?", re.M
)
_MENTION = re.compile("@\u2068[^\u2069\n]{0,80}\u2069")  # a contact's full name, between isolation marks
_QUOTE_MARK = re.compile(r"^>+ (?!\d)", re.MULTILINE)
_MEDIA = r"<(?=[^\W\da-z])[^<>\n]{5,60}>"  # "<Media omitted>" in any language, but not "<hugs you>" or "<3 you >"
_ATTACHMENT = re.compile(
    r"(?:\u200e+[^\n]{1,200}|[A-Z]{3}-\d{8}-WA\d+)\.\w{0,5} \([^()\n]{4,40}\) *(?:\n|$)"
    rf"|[^\n]{{1,200}}\.\w{{2,5}} \(file attached\) *(?:\n|$)|{_MEDIA} *(?:\n|$)"
)
# A caption can end as a file's name does, in "scored 9.75" or "well...okay".
_DOCUMENT_TITLE = re.compile(r"\S*\w\.[a-z]\w{1,4}|.*\.(?i:pdf|docx?|xlsx?|pptx?|od[tsp]|txt|csv|zip|epub|vcf)|.* •")
_EDITED = re.compile(r"<[^<>]{0,40}(?:edit|bearbeit|modifi|измен|bewerkt|düzenle|edytow|redig)[^<>]{0,20}>$")
_PLACE = re.compile(r"(?:^|: |\n)https://(?:maps\.google\.com/\?q=|foursquare\.com/v/)\S+$")
_TIMER = re.compile(r".{1,80} (?:updated the message timer|turned o(?:n|ff) disappearing messages)\. ")
# Android has no mark for these, so they are known by their shape or, in some languages, their wording.
_POLL = re.compile(r"[^\W\d]{4,12}+: *\n.+(?:\n[^\W\d]{4,12}: .* \(\d+ \w+\) *)+")
_PLACEHOLDER = re.compile(
    r"""null
    | (?:This[ ]message[ ]was[ ]deleted | You[ ]deleted[ ]this[ ]message | Waiting[ ]for[ ]this[ ]message
      | Missed[ ](?:group[ ])?(?:voice|video)[ ]call | live[ ]location[ ]shared
      | <?(?:image|video|audio|sticker|GIF|document)[ ]omitted>? | <attached:[ ][^<>]+>
      | Diese[ ]Nachricht[ ]wurde[ ]gelöscht | Du[ ]hast[ ]diese[ ]Nachricht[ ]gelöscht
      | Verpasster[ ](?:Sprach|Video)anruf | Live-Standort[ ]wird[ ]geteilt
      | (?:Bild|Video|Audio|Sticker|GIF|Dokument)[ ]weggelassen
      | Se[ ]eliminó[ ]este[ ]mensaje | Eliminaste[ ]este[ ]mensaje | Este[ ]mensaje[ ]fue[ ]eliminado
      | (?:Llamada|Videollamada)[ ]perdida
      | Ce[ ]message[ ]a[ ]été[ ]supprimé | Vous[ ]avez[ ]supprimé[ ]ce[ ]message
      | Appel[ ](?:vocal|vidéo)[ ]manqué
      | Mensagem[ ]apagada | Es[st]a[ ]mensagem[ ]foi[ ]apagada | Você[ ]apagou[ ]es[st]a[ ]mensagem
      | Chamada[ ]de[ ](?:voz|vídeo)[ ]perdida
      | Questo[ ]messaggio[ ]è[ ]stato[ ]eliminato | Hai[ ]eliminato[ ]questo[ ]messaggio
      | Dit[ ]bericht[ ]is[ ]verwijderd | (?:U[ ]hebt|Je[ ]hebt)[ ]dit[ ]bericht[ ]verwijderd
      | Данное[ ]сообщение[ ]удалено | Вы[ ]удалили[ ]данное[ ]сообщение | Пропущенный[ ](?:аудио|видео)звонок
    )\.?""",
    re.VERBOSE,
)


def recognises(file: File) -> bool:
    """A diary can start its lines with a date too, but then few of them name a speaker."""
    head = _marked_lines(file.head)
    if "whatsapp" in file.name or file.name == "_chat.txt":
        return _START.search(head) is not None
    if not _START.match(head):
        return False
    speakers = file.view(_parts)[3::4]  # of the whole file: a group can open with pages of notices
    if 2 * sum(map(_is_of_a_log, speakers[:20])) > len(speakers[:20]):
        return False
    return len(speakers) - speakers.count(None) >= max(len(speakers) / 2, min(len(speakers), 2))


def read(file: File) -> Records:
    title, *parts = file.view(_parts)
    if not parts:
        raise file.error("has no lines that start with a date and time, as a WhatsApp chat has.")
    if _CUT_STAMP.search(file.text[-60:]):
        raise file.cut_short()
    if title.strip():
        yield LeftOut.NOTICE
    for line_mark, stamp, name, text in zip(*[iter(parts)] * 4, strict=True):
        if name and stamp[0] == "[" and not text.isascii():
            text = _before_mark(text, "\u200f" if "\u200f" in stamp else "\u200e", bool(line_mark))
        text = name and _own_words(text.rstrip())
        yield LeftOut.NOTICE if text is None else post(text, _author(name), file, _plain)


def _is_of_a_log(name: str | None) -> bool:
    """A program's log and an IRC log can have the same stamps, with a level or a nick after them."""
    return name is not None and (name.lower() in _LOG_LEVELS or _IRC_NICK.match(name) is not None)


def _parts(file: File) -> list[Any]:
    """What stands above the first message, and then the mark, stamp, name and text of each."""
    parts = _START.split(_marked_lines(file.text))
    _settle_names(parts)
    days = re.findall(rf"({_DATE}).*", "\n".join(parts[2::4]))
    for number in reversed(typed_lines(days, parts[3::4])):
        start = 4 * number + 1
        _, stamp, name, text = parts[start : start + 4]
        parts[start - 1 : start + 4] = [f"{parts[start - 1]}\n{stamp} {f'{name}: ' if name else ''}{text}"]
    return parts


def _settle_names(parts: list[Any]) -> None:
    """One line cannot show whether its first colon ends a name, but all the lines that start alike can."""
    texts_of: dict[str | None, list[str]] = defaultdict(list)
    for name, text in zip(parts[3::4], parts[4::4], strict=True):
        texts_of[name].append(text)
    notices = {name for name, texts in texts_of.items() if name and all(_cuts_a_quote(name, text) for text in texts)}
    longer = tuple(f"{name}: {rest}" for name, texts in texts_of.items() if name for rest in _rests_of_name(texts))
    ends = tuple(f" {name.partition(': ')[0]}" for name in longer)
    for place in range(3, len(parts), 4) if notices or longer else ():
        name, line = parts[place], f"{parts[place]}: {parts[place + 1]}"
        if name in notices or (name and name.endswith(ends) and any(each in line for each in longer)):
            parts[place : place + 2] = None, line  # as is "Ann added Dr: Cy"
        elif line.startswith(longer):
            rest = _REST_OF_NAME.match(parts[place + 1])
            parts[place : place + 2] = (f"{name}: {rest[1]}", rest.string[rest.end() :]) if rest else (None, line)


def _cuts_a_quote(name: str, text: str) -> bool:
    """As the colon of a notice does: Ann changed the name to "Plan: pears"."""
    return all(len(_QUOTE.findall(side)) % 2 for side in (name, text.partition("\n")[0]))


def _rests_of_name(texts: list[str]) -> tuple[str, ...]:
    """If all that "Work" says starts with "Ann: " or "Ben: ", or is like "Ann left", those end two names."""
    if not any(map(_REST_OF_NAME.match, texts[:_MOST_NOTICES])):
        return ()
    found = [rest[1] for rest in map(_REST_OF_NAME.match, texts) if rest]
    rests = tuple(set(found))
    are_few = len(rests) <= _MOST_NAMESAKES and 2 * len(rests) < len(found)
    return rests if are_few and all(text.startswith(rests) for text in texts) else ()


def _marked_lines(text: str) -> str:
    # A pattern that starts with a line end is found much faster than one that starts with ^.
    return "\n" + text.replace("\ufeff", "")


def _before_mark(text: str, mark: str, has_attachment: bool) -> str:
    """iOS puts a direction mark before whatever the phone wrote, in any language."""
    own = text.partition(mark)[0].strip()
    if not own or (has_attachment and _DOCUMENT_TITLE.fullmatch(own)):
        return "null"
    return own if has_attachment or text.rstrip().endswith(">") else text


def _own_words(text: str) -> str | None:
    """The message without what the phone added; None if that was all of it."""
    if (")" in text or ">" in text) and (attachment := _ATTACHMENT.match(text)):
        text = text[attachment.end() :]
        if not text or _DOCUMENT_TITLE.fullmatch(text) or f"{text} (" in attachment[0]:
            return None
    if _PLACEHOLDER.fullmatch(text) or ("\n" in text and _POLL.fullmatch(text)):
        return None
    if "/" in text and ("//maps." in text or "//foursquare." in text) and _PLACE.search(text):
        return None
    return None if "message" in text and _TIMER.match(text) else text


def _plain(text: str, file: File) -> str:
    if "]" in text:
        text = without(_PASTED, text, LeftOut.QUOTE, file, "")
    if "\u2068" in text:
        text = without(_MENTION, text, LeftOut.MENTION, file)
    if "> " in text:  # an export does not show what a reply quotes, so these lines are the author's own
        text = _QUOTE_MARK.sub("", text)
    return unmark(_EDITED.sub("", text) if text.endswith(">") else text, file)


@lru_cache(maxsize=1024)
def _author(name: str) -> str:
    # A tilde marks somebody who is not in the phone's contacts.
    return " ".join(visible(name).lstrip("~").split()) or "~"
