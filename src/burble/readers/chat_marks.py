"""Take out the Markdown-like marks that chat programs share."""

import re

from burble.readers.files import File
from burble.readers.posts import GAP, without
from burble.readers.reasons import LeftOut

_CODE_BLOCK = re.compile(r"```.*?```", re.DOTALL)
_QUOTED_LINE = re.compile(r"^>>> (?s:.*)|^> (?!\d).*\n?", re.MULTILINE)  # "> 5 came" means more than five
_HEADING_MARK = re.compile(r"^(?:#{1,3}|-#) ", re.MULTILINE)
_EMPHASIS = re.compile(
    r"(?=[*_~|`])(?<![\w*~\\/])(\*{1,3}|_{1,3}|~{1,2}|\|\||`{1,2})(?![\s*]\1|\s|\1)(.{1,500}?)(?<!\s)\1(?![^\W_])"
)
_EMOJI_CODE = re.compile(r":(?<![\w:]:)(?:[\w+-]{1,64}::){0,50}[\w+-]{1,64}:(?!\w)")


def unmark(text: str, file: File | None = None) -> str:
    """The text without emphasis marks, code blocks, or lines that quote somebody else."""
    if "```" in text:
        text = without(_CODE_BLOCK, text, LeftOut.CODE, file)
    if "> " in text:
        text = without(_QUOTED_LINE, text, LeftOut.QUOTE, file, "")
    if "# " in text:
        text = _HEADING_MARK.sub("", text)
    for _ in range(3):  # bold inside italics inside a spoiler
        if not ("*" in text or "_" in text or "~" in text or "`" in text or "||" in text):
            break
        text = _EMPHASIS.sub(lambda marked: marked[2], text)
    return text


def without_emoji_codes(text: str) -> str:
    """The text with a gap for each :name: of a picture."""
    return _EMOJI_CODE.sub(GAP, text) if text.count(":") > 1 else text
