"""Cut the body of a mail down to what its sender wrote in it.

Noon suits me.                    ->   Noon suits me.
On Monday at 9:00, Ben wrote:
> When shall we meet?
--
Ann, Orchard House
"""

import re

from burble.readers.files import File
from burble.readers.posts import without
from burble.readers.reasons import LeftOut
from burble.readers.signatures import without_signature
from burble.text.layout import join_blocks

_WROTE = "wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|napisał|писал|пишет|写道"
_SIGN_OF_ONE = rf".*(?:[@>]|(?<!you )(?:{_WROTE}))|(?=.*\d:\d\d).*(?:\d{{4}}|\d[./-]\d)"
# Who is quoted and when. It can be wrapped over two lines.
_ATTRIBUTION = rf"(?:(?:On|Am|Le|El|Em|Il|Op) (?=.*\d).*\n)?(?={_SIGN_OF_ONE}).*[:：] *"
_QUOTED = re.compile(r"(\n[ \t]{0,8}>(?!=).*(?:\n[ \t]{0,8}>.*)*)")
_MORE_THAN = re.compile(r"\s*> \d.*")  # as in "> 5 people came", if no quotation is announced
_INTRODUCTION = re.compile(rf"\n{_ATTRIBUTION}\s*\Z")
_EARLIER = (
    "Original[ ]|Forwarded[ ]|Ursprüngliche|Weitergeleitete|Message[ ](?:d|transf)|Mensa[jg]e|Messaggio"
    "|邮件原件|原始邮件"
)
_FROM = "From|Von|De|Da|Van|Från|Od|От|发件人"
# A journey has a From and a To as well, but none of these.
_MAIL_HEADER = "Sent|Subject|Betreff|Objet|Asunto|Assunto|Oggetto|Onderwerp|Ämne|Temat|Тема|主题"
# Below any of these, the rest is somebody else's.
_EARLIER_MAIL = re.compile(
    rf"""\n(?:
      [ ]?-{{2,}}[ ]?(?:{_EARLIER})
    | Begin[ ]forwarded[ ]message:
    | (?:[_-]{{10,}}\s*\n)?\*?(?:{_FROM})[ \xa0]?[:：](?=.*@|(?:.*+\n++){{1,8}}?\*?(?:{_MAIL_HEADER})[ \xa0]?[:：])
      .*\n+(?:\*?[\w ]{{1,12}}[ \xa0]?[:：].*\n+){{2}}
    | (?:(?:On|Am|Le|El|Em|Il|Op)[ ](?=.*\d)(?:.*\n)??|(?=.*<\S{{1,64}}@))
      .*(?:(?:schrieb|schreef).{{0,80}}|(?:{_WROTE})[ \xa0]?):[ ]*\n(?!\s*>)
    )""",
    re.VERBOSE,
)
_PGP_HEADER = re.compile(r"\n-----BEGIN PGP SIGNED MESSAGE-----\n(?:.+\n)*")
_PICTURE = re.compile(r"\[(?:image|cid):[^\[\]\n]*\]")
_QUOTED_MARKUP = (
    r"(?is)<div[^<>]{0,200}(?:gmail_signature|divRplyFwdMsg|yahoo_quoted|moz-signature"
    r"|gmail_quote(?!.{0,1000}?<blockquote))"  # answers can stand between its blockquotes
)
_WRAPPED = range(60, 81)  # the lengths of lines that a mail program broke


def own_words(body: str, sender: str, file: File) -> str:
    text = _PGP_HEADER.sub("\n", f"\n{body}\n")
    text = _above(_EARLIER_MAIL, text, LeftOut.QUOTE, file)
    text = without(_PICTURE, _without_quotations(text, file), LeftOut.NOTE, file, "")
    return _unwrapped(without_signature(text, sender, file).split("\n"))


def without_quoted_markup(markup: str, file: File) -> str:
    """In HTML a quotation has no marks once its tags are gone, so it is marked or cut while they are there."""
    markup = _above(re.compile(_QUOTED_MARKUP), markup, LeftOut.QUOTE, file)
    pieces, depth = [], 0
    for piece in re.split(r"(?i)(</?blockquote\b[^<>]*>)", markup):
        if piece[:11].lower() == "<blockquote":
            pieces.append("" if depth else "<p>&gt;</p>")
            depth += 1
        elif piece[:12].lower() == "</blockquote":
            depth = max(depth - 1, 0)
        elif not depth:
            pieces.append(piece)
    return "".join(pieces)


def _above(pattern: re.Pattern[str], text: str, reason: LeftOut, file: File) -> str:
    if not (found := pattern.search(text)):
        return text
    file.count(reason)
    return text[: found.start()] + "\n"


def _without_quotations(text: str, file: File) -> str:
    *pieces, rest = _QUOTED.split(text)
    kept, has_quoted = [], False
    for before, quoted in zip(pieces[::2], pieces[1::2], strict=True):
        own = _without_attribution(before)
        if own == before and not has_quoted and _MORE_THAN.fullmatch(quoted):
            kept += [before, quoted]
        else:
            kept += [own, "\n"]
            has_quoted = True
            file.count(LeftOut.QUOTE)
    return "".join([*kept, rest])


def _without_attribution(text: str) -> str:
    last_lines = "\n".join(["", *text.rstrip()[-400:].split("\n")[1:][-2:]])
    found = _INTRODUCTION.search(last_lines)
    return text.rstrip().removesuffix(found[0]) if found else text


def _unwrapped(lines: list[str]) -> str:
    """A line runs on into the next if it is nearly full. Any other break was typed."""
    marked = []
    for line in lines:
        marked += [line] if len(line.rstrip()) in _WRAPPED else [line, "\0"]
    paragraphs = "\n".join(marked).split("\0")
    text = "\n".join("\n\n".join(join_blocks(part.strip("\n").split("\n"))) for part in paragraphs).strip()
    return re.sub(r"\n\n\n+", "\n\n", text)
