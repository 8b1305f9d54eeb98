"""Work out what a text's line breaks mean.

    The red cats sat                red cats sat on warm mats
    on warm mats. The big dogs      big dogs sat on cold logs
    sat on cold logs.

On the left the breaks are only wrapping, and are undone. On the right the writer chose them.
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise, zip_longest
from typing import NamedTuple

from burble.text.scripts import UNSPACED_RANGES, has_unspaced
from burble.text.sentences import count_stops, ends_sentence, starts_in_lower_case

LONG_LINE = 300  # characters: more than a short post or nearly any verse, so a paragraph

_SAMPLE_BLOCKS = 12
_BLOCK_LINES = 30
_FEW_BREAKS = 8  # fewer than this fit a width by chance
_NARROW = 35  # columns: short lines, too, often fit a width by chance
_VERSE_LINE = 80  # characters
_SHORTEST_POEM = 4  # lines
_SHORT = 0.6  # of the width: a line that could have been left this short was ended on purpose


class Wrapping(NamedTuple):
    """How a text was hard-wrapped."""

    width: int  # in characters
    double_spaced: bool  # a blank line follows every line, so it takes two to end a paragraph
    indents_paragraphs: bool


def find_wrapping(lines: list[str]) -> Wrapping | None:
    """How the lines were wrapped, or None if their breaks look chosen."""
    sample = _sample(lines)
    double_spaced = _is_double_spaced(sample)
    if double_spaced:
        sample = _single_space(sample)
    written = [line for line in sample if line]
    breaks = [(line, after) for line, after in pairwise(sample) if line and after]
    mid_sentence = [(line, after) for line, after in breaks if not ends_sentence(line)]
    if len(mid_sentence) <= len(breaks) / 4:
        return None
    if _share(_is_capitalised(after) for _, after in mid_sentence) > 0.7:
        return None  # verse, or a list of titles

    # Not the longest line, which may be a table row or a link that could not be broken.
    width = sorted(map(len, written))[len(written) * 19 // 20]
    if _fills_exactly(mid_sentence, width) or _flows_as_prose(written, mid_sentence, width):
        return Wrapping(width, double_spaced, _share(line[0].isspace() for line in written) < 0.5)
    return None


def has_paragraph_lines(lines: list[str]) -> bool:
    """Whether lines that are not wrapped are paragraphs, rather than posts, verses or items."""
    sample = _sample(lines)
    written = [line for line in sample if line]
    long_line = LONG_LINE // _columns_per_character(written)
    lengths = list(map(len, lines))  # of all lines, since a sample could miss the one that holds the text
    if sum(length for length in lengths if length > long_line) > sum(lengths) / 4:
        return True
    return len(lines) - lines.count("") == 1 or (
        _is_double_spaced(sample)
        and _share(map(ends_sentence, written)) >= 0.5
        and any(count_stops(line) > 1 for line in written)
    )


def unwrap(lines: list[str], wrapping: Wrapping) -> list[str]:
    """The paragraphs of wrapped text. A blank line, an indent or a short line ends one."""
    if wrapping.double_spaced:
        lines = _single_space([line.rstrip() for line in lines])
    short = wrapping.width * _SHORT
    marked = lines[:1]
    for line, after, third in zip_longest(lines[:-1], lines[1:], lines[2:], fillvalue=""):
        if line and after and (len(line) < short or after[0].isspace()):
            # An indent that goes on for a second line hangs from a list item, and starts nothing.
            steps_in = after[0].isspace() and not line[0].isspace() and not third[:1].isspace()
            is_indent = steps_in and wrapping.indents_paragraphs
            if (is_indent or not _is_forced(line, after, short)) and not starts_in_lower_case(after):
                marked.append("")
        marked.append(after)
    return join_blocks(marked)


def join_blocks(lines: list[str]) -> list[str]:
    """Each block of lines between blank lines, as one line."""
    text = "\n".join(map(str.strip, lines))
    if has_unspaced(text):
        # The script is looked for up to 8 characters each way, because digits and quote marks belong to none.
        text = re.sub(rf"\n(?<=.\n)(?=.)(?=(?s:.){{0,7}}[{UNSPACED_RANGES}])", _joint, text)
    return [block.replace("\n", " ") for block in text.split("\n\n")]


def join_paragraphs(paragraphs: list[str]) -> str:
    """A page's paragraphs as text. Where each is one line of verse, only an empty one leaves a gap."""
    written = list(filter(None, paragraphs))
    is_verse = (
        len(written) >= _SHORTEST_POEM
        and _share(len(line) <= _VERSE_LINE and "\n" not in line for line in written) >= 0.95
        and _share(map(ends_sentence, written)) <= 0.6
    )
    if not is_verse:
        return "\n\n".join(written)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(paragraphs)).strip()


def _joint(line_end: re.Match[str]) -> str:
    """What stood at a break before an unspaced script: nothing if the script runs on through it, or else a space."""
    text, at = line_end.string, line_end.start()
    edges = text[at - 1] + text[at + 1]
    parts_latin_words = edges.isascii() and not edges.isdigit()
    return "" if has_unspaced(text[max(at - 8, 0) : at]) and not parts_latin_words else " "


def _fills_exactly(breaks: list[tuple[str, str]], width: int) -> bool:
    """Whether a program must have made these breaks. This needs no help from punctuation."""
    if len(breaks) < _FEW_BREAKS or _share(_is_forced(*pair, width - 1) for pair in breaks) < 0.9:
        return False
    lines = [line for line, _ in breaks]
    if _columns_per_character(lines) == 2:
        return width * 2 >= _NARROW
    # Lines made from a template are also all of a length, but they agree in their number of words too.
    word_counts = Counter(len(line.split()) for line in lines)
    return max(word_counts.values()) <= len(lines) * 0.75 and (width >= _NARROW or len(lines) >= 40)


def _flows_as_prose(lines: list[str], breaks: list[tuple[str, str]], width: int) -> bool:
    """Whether properly written sentences run on through lines of roughly one width."""
    is_few = len(breaks) < _FEW_BREAKS
    if is_few and not ends_sentence(lines[-1]):
        return False
    closing_pauses = sum(line[-1] in ",;:" for line, _ in breaks)
    if closing_pauses > max(1, sum(len(re.findall(r"[,;:.!?] ", line)) for line in lines)):
        return False  # more pauses end a line than lie inside one
    openings = [lines[0], *(after for line, after in pairwise(lines) if ends_sentence(line))]
    full = width * (_SHORT if is_few else 0.8)
    return (
        sum(map(count_stops, lines)) >= len(lines) / 12
        and _share(map(starts_in_lower_case, openings)) <= 0.2
        # Verse breaks where it pauses; wrapping pays no heed to commas.
        and _share(line[-1].isalnum() for line, _ in breaks) >= (0.5 if is_few else 0.65)
        and _share(_is_forced(line, after, full) for line, after in breaks) >= 0.75
    )


def _is_forced(line: str, after: str, width: float) -> bool:
    """Whether the first word of the line after would not have fitted on this one."""
    word = "".join(after.split(maxsplit=1)[:1])
    return len(line) + 1 + (1 if has_unspaced(word) else len(word)) > width


def _is_capitalised(line: str) -> bool:
    letter = re.search(r"[^\W\d_]", line)
    return letter is not None and letter[0].isupper() and not line.isupper()


def _columns_per_character(lines: list[str]) -> int:
    return 2 if _share(map(has_unspaced, lines)) > 0.5 else 1


def _sample(lines: list[str]) -> list[str]:
    """Blocks of lines from all through the text, with a blank line between, and no trailing space."""
    if len(lines) <= _SAMPLE_BLOCKS * _BLOCK_LINES:
        return [line.rstrip() for line in lines]
    step = len(lines) // _SAMPLE_BLOCKS
    starts = range((step - _BLOCK_LINES) // 2, step * _SAMPLE_BLOCKS, step)
    return [line.rstrip() for start in starts for line in (*lines[start : start + _BLOCK_LINES], "")]


def _is_double_spaced(lines: list[str]) -> bool:
    return _share(not after for line, after in pairwise(lines) if line) >= 0.9


def _single_space(lines: list[str]) -> list[str]:
    """The lines without the blank one that follows each."""
    return [line for before, line in pairwise(["", *lines]) if line or not before]


def _share(answers: Iterable[bool]) -> float:
    """The share of answers that are true, or 0 if there are none."""
    listed = list(answers)
    return sum(listed) / len(listed) if listed else 0.0
