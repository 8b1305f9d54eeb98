"""Find the entries to learn from: those of a list, however it was typed, or the names in prose."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path

from burble.errors import BadOption, BadSource
from burble.model import Model
from burble.options import ReadOptions
from burble.readers import Reading, read_sources
from burble.storage import is_model_file
from burble.text.passages import normalise
from burble.text.scripts import has_unspaced

_SAMPLE = 200  # lines that show how a text is laid out
_MOST_WORDS = 5  # in a line, on average: any more is prose or verse
_ENOUGH_NAMES = 20  # in prose, or else all its words are learned
_SEPARATOR = r"[,;\t|、，]"
_BULLET = r"(?:[-*+•–]\s+|\d+(?:[.):]\s*|\s+))"
_TABLES = (".csv", ".tsv", ".json", ".jsonl")


def entries_of(source: Iterable[str]) -> list[str]:
    """The strings that a caller gave, each as one entry."""
    if isinstance(source, str | bytes | os.PathLike) or not isinstance(source, Iterable):
        raise BadSource(
            f"Expected a list of names or a Model, not {source!r:.60}. For a file, use Model.from_files; "
            "for a text with a name on each line, its splitlines()."
        )
    entries = sorted(source, key=str) if isinstance(source, set | frozenset) else list(source)
    try:
        text = "\n".join(entries)
    except TypeError:
        odd = next(entry for entry in entries if not isinstance(entry, str))
        raise BadSource(f"Each entry of the list must be a string, not {odd!r:.60}.") from None
    return _lines(text)


def entries_among(texts: Iterable[str]) -> list[str]:
    """The entries of texts that may be a list, or may be prose."""
    text = _one_to_a_line("\n".join(texts))
    lines = _lines(text)
    sample = lines[:: 1 + len(lines) // _SAMPLE]
    if _is_prose(sample, _MOST_WORDS):
        return _names_in(" ".join(lines))
    lines = _without_headings(lines, text)
    if 2 * sum(bool(re.match(_BULLET, line)) for line in sample) > len(sample):
        lines = _lines(re.sub(rf"(?m)^{_BULLET}", "", "\n".join(lines)))
    return _unquoted(lines)


def read_entries(paths: Sequence[str], options: ReadOptions) -> tuple[list[str], list[str]]:
    """The entries of files, folders and saved models, and any warnings from reading them."""
    entries, warnings = [], []
    for path in paths:
        if is_model_file(path):
            documents = list(Model.load(path).passages())
        else:
            reading = _read(path, options)
            documents = reading.documents
            warnings += reading.warnings
        entries += entries_among(document.text for document in documents)
    return entries, warnings


def _read(path: str, options: ReadOptions) -> Reading:
    """Left to itself, the reader of tables would take a column of sentences over one of names."""
    if options.column is None and path.lower().endswith(_TABLES) and Path(path).is_file():
        with suppress(BadOption):
            return read_sources([path], replace(options, column="name"))
    return read_sources([path], options)


def _one_to_a_line(text: str) -> str:
    """Takes apart a table with numbers, as in "Mary,F,7065", or names typed in a row, as in "Ann, Bob, Cy"."""
    rows = [re.split(_SEPARATOR, line) for line in text[:20_000].splitlines() if line.strip()]
    cells = [cell for row in rows for cell in row if cell.strip()]
    if _is_prose(cells, _MOST_WORDS / 2):
        return text
    if 2 * sum(len(row) > 1 and any(map(_is_number, row)) for row in rows) > len(rows):
        table = (re.split(_SEPARATOR, line) for line in text.splitlines())
        return "\n".join(next(filterfalse(_is_number, row), "") for row in table)
    if len(cells) > 2.5 * len(rows):
        return "\n".join(filter(str.strip, re.split(_SEPARATOR, text)))
    return text


def _is_number(cell: str) -> bool:
    return re.fullmatch(r" *[-\d][\d .%]*", cell) is not None


def _lines(text: str) -> list[str]:
    """The lines that are not blank, with single spaces between their words and nothing unseen in them."""
    text = normalise(text)
    if re.search(r"[^!-~\n]", text):
        text = re.sub("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\ud800-\udfff]", "", text)
        return list(filter(None, (" ".join(line.split()) for line in text.splitlines())))
    return text.split()


def _is_prose(sample: list[str], most_words: float) -> bool:
    text = " ".join(sample)
    if has_unspaced(text) and 8 * len(re.findall("[。！？]", text)) > len(sample):
        return True
    return len(text.split()) > most_words * len(sample)


def _names_in(prose: str) -> list[str]:
    """Words that are capitalised within a sentence and never in lower case; failing that, the other words."""
    import regex

    words = dict.fromkeys(regex.findall(r"\b\p{L}[\p{L}\p{M}]{2,19}\b", " ".join(dict.fromkeys(prose.split()))))
    capitalised = dict.fromkeys(regex.findall(r"(?<=[\p{Ll},;] )\p{Lu}\p{Ll}[\p{L}\p{M}]{1,18}\b", prose))
    names = [word for word in capitalised if word.lower() not in words]
    return names if len(names) >= _ENOUGH_NAMES else [word for word in words if word == word.lower()] or list(words)


def _without_headings(lines: list[str], text: str) -> list[str]:
    """Leaves out comments, headings, a table's total, and a first line that is plainly a title or a label."""
    if len(lines) < 2:
        return lines
    title, gap, rest = re.sub(r"(?m)^[ \t]+$", "", normalise(text)).strip().partition("\n\n")
    stands_apart = bool(gap) and "\n" not in title and "\n" in rest.strip() and "\n\n" not in rest.strip()
    is_label = lines[0].islower() and all(line[0].isupper() for line in lines[1:]) and len(lines) > 5
    if stands_apart or is_label or lines[0].lower() in ("name", "names"):
        lines = lines[1:]
    if lines[-1].lower() in ("total", "grand total"):
        lines = lines[:-1]
    if "#" in text or ":" in text:
        return [line for line in lines if not line.startswith("#") and not line.endswith(":")] or lines
    return lines


def _unquoted(lines: list[str]) -> list[str]:
    """A list pasted from a program has quotation marks and commas that are no part of its names."""
    sample = lines[:_SAMPLE]
    if 2 * sum(line.endswith((",", ";", '"', "'")) for line in sample) <= len(sample):
        return lines
    return list(filter(None, (line.strip("[],;\"' ") for line in lines)))
