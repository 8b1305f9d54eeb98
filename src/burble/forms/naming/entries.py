"""Find the entries to learn from: those of a list, however it was typed, or the names in prose."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import filterfalse, zip_longest
from pathlib import Path

from burble.errors import BadOption, BadSource
from burble.forms.naming.name_list import MAX_SURROUNDINGS, NameList
from burble.model import Model
from burble.options import ReadOptions
from burble.readers import Reading, read_sources
from burble.sources import is_saved_model
from burble.text.passages import normalise
from burble.text.rows import parse_table
from burble.text.scripts import UNSPACED_RANGES, has_unspaced

_SAMPLE = 200  # lines that show how a text is laid out
_MOST_WORDS = 5  # in a line, on average: any more is prose or verse
_ENOUGH_NAMES = 20  # in prose, or else all its words are learned
_SEPARATOR = r"[,;\t|、，،]"
_GAP = r" *[\t|;] *| {2,}|,(?! )"  # between columns; a comma and a space may be that of "Smith, John"
_BULLET = r"(?:[-*+–]\s+|•\s*|\d+(?:[.):]\s*|\s+))"
_NOTED = r"^(.{0,60}?[^\d\s])(?:(?: [-–—] |: | \(| ?\t).*|(?: +\d[\d.,%]*)+ *$)"  # "Ann - grace" or "Ann 7,065"
_HEADING = r"#(?!\ufe0f)|.*:$|[-=_*]{3,}$|```"
# What a column of names is called, in English and a few other languages.
_LABEL = (
    r"(?:[\w']+[ _]){0,2}(?:(?:sur|fore|nick|first|last|full|user|place|vor|nach|familien)?name[ns]?|word|title|item"
    r"|entry|town|city|cities|village|place|country|countries|state|county|river|street|company|brand|character|species"
    r"|breed|boy|girl|male|female|(?:pré)?nom|nombre|apellido|(?:cog)?nome|(?:voor|achter)?naam"
    r"|имя|фамилия|名前|姓名)s?"
)
_QUOTES = "\"'“”‘’"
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


def entries_among(texts: Iterable[str]) -> NameList:
    """The entries of texts that may be a list, or may be prose."""
    text = "\n".join(texts)
    entries = _entries_in(_as_list(text))
    if "\n".join(entries) == text.strip():  # nothing was left out
        return NameList(entries)
    return NameList(entries, [text])


def _entries_in(text: str) -> list[str]:
    lines = _lines(text)
    if _are_loose_words(lines):
        lines = " ".join(lines).split()
        text = "\n".join(lines)
    sample = _sample(lines)
    if _is_prose(sample, _MOST_WORDS) and not _are_titles(sample):
        return _names_in(" ".join(lines))
    lines = _without_headings(lines, text)
    if 2 * sum(bool(re.match(_BULLET, line)) for line in sample) > len(sample):
        lines = _lines(re.sub(rf"(?m)^{_BULLET}", "", "\n".join(lines)))
    return _unquoted(lines)


def read_entries(paths: Sequence[str], options: ReadOptions) -> tuple[NameList, list[str]]:
    """The entries of files, folders and saved models, and any warnings from reading them."""
    entries = NameList()
    warnings: list[str] = []
    for path in paths:
        if is_saved_model(path):
            documents = list(Model.from_files(path, report=lambda found: warnings.extend(found.warnings)).passages())
        else:
            reading = _read(path, options)
            documents = reading.documents
            warnings.extend(reading.warnings)
            if _is_table_file(path):
                entries.surroundings.append(_all_cells(path, options.encoding))
        entries.add(entries_among(document.text for document in documents))
    return entries, warnings


def _is_table_file(path: str) -> bool:
    return path.lower().endswith(_TABLES) and Path(path).is_file()


def _all_cells(path: str, encoding: str | None) -> str:
    """The text of a table, with the columns that its reader passes over."""
    if Path(path).stat().st_size <= MAX_SURROUNDINGS:
        with suppress(BadSource):
            reading = read_sources([path], ReadOptions(format="text", encoding=encoding))
            return "\n".join(document.text for document in reading.documents)
    return ""


def _read(path: str, options: ReadOptions) -> Reading:
    """Left to itself, the reader of tables would take a column of sentences over one of names."""
    if options.column or not _is_table_file(path):
        return read_sources([path], options)
    with suppress(BadOption):
        return read_sources([path], replace(options, column="name"))
    if options.format is None and path.lower().endswith((".csv", ".tsv")):
        documents = read_sources([path], replace(options, format="text")).documents
        if _columns_of_names("\n".join(document.text for document in documents)):
            raise BadSource(
                f"{path} has several columns of names. Choose with --column, or learn all with --format text."
            )
    reading = read_sources([path], options)
    cells = [document.text for document in reading.documents]
    if reading.formats.keys() <= {"csv", "json"} and _is_prose(_sample(cells), _MOST_WORDS):
        raise BadSource(f"{path} holds sentences, and no column is called 'name'. Give a name or number with --column.")
    return reading


def _sample(lines: list[str]) -> list[str]:
    return lines[:: 1 + len(lines) // _SAMPLE]


def _as_list(text: str) -> str:
    """Takes apart a table, as in "Mary,F,7065"; names in a row, as in "Ann, Bob and Cy"; or names with notes."""
    lines = [line.strip() for line in text[:20_000].splitlines() if line.strip()]
    rows = [[cell for cell in re.split(_SEPARATOR, line) if cell.strip()] for line in lines]
    if columns := _named_column(text) or _columns_of_names(text):
        return "\n".join(columns)
    if not _is_prose([cell for row in rows for cell in row], _MOST_WORDS / 2):
        if _is_table(rows):
            table = (filter(str.strip, re.split(_SEPARATOR, line)) for line in text.splitlines())
            return "\n".join(next(filterfalse(_is_number, row), "") for row in table)
        wraps = 2 * sum(line.endswith(",") for line in lines) > len(lines)
        if wraps or sum(map(len, rows)) > 2.5 * len(rows):
            cells = [cell.strip() for cell in re.split(_SEPARATOR, text) if cell.strip()]
            cells[-1:] = re.split(r"(?:^| )and ", "".join(cells[-1:]).rstrip("."))
            return "\n".join(filter(None, cells))
    if len(lines) > 2 and sum(bool(re.match(_NOTED, line)) for line in lines) >= 0.8 * len(lines):
        return "\n".join(re.sub(_NOTED, r"\1", line) for line in text.splitlines())
    return text


def _columns_of_names(text: str) -> list[str]:
    """The names of a list that is set in two or more columns, perhaps beside columns of other things."""
    if not re.search(_GAP, text[:20_000]):
        return []
    rows = [[cell.strip(" " + _QUOTES) for cell in re.split(_GAP, line.strip(" "))] for line in text.splitlines()]
    widths = [sum(map(bool, row)) for row in rows]
    wide = [place for place, width in enumerate(widths) if width > 1]
    if 2 * len(wide) <= sum(map(bool, widths)) or sum(map(bool, widths[wide[0] :])) < 2:
        return []
    rows = rows[wide[0] :]  # less any title
    columns = [[cell for cell in column if cell] for column in zip_longest(*rows, fillvalue="")]
    columns = [[re.sub(rf"^{_BULLET}", "", cell) for cell in column] for column in columns]
    has_header = any(column and _is_label(column) for column in columns)
    columns = [column[1:] if has_header else column for column in columns]
    columns = [column for column in columns if _are_names(_sample(column))]
    alike = [column for column in columns if _are_capitalised(column) == _are_capitalised(columns[0])]
    return [name for column in alike for name in column] if len(alike) > 1 else []


def _named_column(text: str) -> list[str]:
    """The column under "name" in a table that was pasted, or saved as plain text."""
    first = [cell.strip(" " + _QUOTES).lower() for cell in re.split(_SEPARATOR, text.lstrip().partition("\n")[0])]
    if len(first) > 1 and "name" in first:
        with suppress(BadSource):
            header, *rows = parse_table(text, "The list", ["name"]).rows
            return [row[place] for place, cell in enumerate(header) if cell.strip().lower() == "name" for row in rows]
    return []


def _are_names(cells: list[str]) -> bool:
    """Short, mostly different, and with no digits."""
    names = {cell for cell in cells if len(cell) > 1 and not re.search(r"\d", cell)}
    return all(cells) and len(names) > 0.7 * len(cells) and not _is_prose(cells, _MOST_WORDS / 2)


def _are_capitalised(cells: list[str]) -> bool:
    return 2 * sum(cell[:1].isupper() for cell in cells) > len(cells)


def _are_loose_words(lines: list[str]) -> bool:
    """Whether names stand side by side with only spaces between. Prose has stops, and its words repeat."""
    sample = _sample(lines)
    words = " ".join(sample).split()[:2_000]
    if len(words) < 2 or (len(lines) > 1 and not _is_prose(sample, _MOST_WORDS)):
        return False
    if len(lines) > 1 and _are_titles(sample):
        return False
    all_capitalised = sum(word[0].isupper() for word in words) >= 0.95 * len(words)
    has_stops = any(re.search(r"[.!?。！？]", word) for word in words)
    return len(set(words)) > 0.9 * len(words) and (all_capitalised or not has_stops)


def _is_table(rows: list[list[str]]) -> bool:
    """Whether most rows have a number, or have a second cell that keeps repeating."""
    rows, count = [row for row in rows if len(row) > 1], len(rows)
    repeats = 2 * len(rows) > count and 2 * len({row[1] for row in rows}) <= len(rows)
    return repeats or 2 * sum(any(map(_is_number, row)) for row in rows) > count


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


def _are_titles(sample: list[str]) -> bool:
    """Titles have capitals on all but their small words."""
    words = " ".join(sample).split()
    return not _is_prose(sample, 2 * _MOST_WORDS) and 0.6 < sum(map(str.istitle, words)) / len(words) < 0.95


def _names_in(prose: str) -> list[str]:
    """Words that are capitalised within a sentence and never in lower case; failing that, the other words."""
    import regex

    if has_unspaced(prose) and 2 * len(re.findall(f"[{UNSPACED_RANGES}]", prose)) > len(prose):
        raise BadSource("This is prose without spaces, in which names cannot be told. Give a list of names.")
    words = dict.fromkeys(regex.findall(r"\b\p{L}[\p{L}\p{M}]{2,19}\b", " ".join(dict.fromkeys(prose.split()))))
    capitalised = dict.fromkeys(regex.findall(r"(?<=[\p{Ll},;] )\p{Lu}\p{Ll}[\p{L}\p{M}]{1,18}\b", prose))
    names = [word for word in capitalised if word.lower() not in words]
    return names if len(names) >= _ENOUGH_NAMES else [word for word in words if word == word.lower()] or list(words)


def _without_headings(lines: list[str], text: str) -> list[str]:
    """Leaves out comments, headings, a table's total, and a first line that is plainly a title or a label."""
    if len(lines) < 2:
        return lines
    stands_apart = re.match(r"[^\n]+\n(?:[-=]{3,}\s*\n|\s*\n[^\n]+\n *\S)", normalise(text).strip())
    is_wordy = lines[0].count(" ") > 1 + max(line.count(" ") for line in _sample(lines[1:]))
    is_lower = lines[0].islower() and all(line[0].isupper() for line in lines[1:])
    is_upper = lines[0].isupper() and len(lines[0]) > 3 and not any(map(str.isupper, lines[1:]))
    if stands_apart or ((is_wordy or is_lower or is_upper) and len(lines) > 5) or _is_label(lines):
        has_label_too = len(lines) > 2 and _is_label(lines[1:]) and lines[1].lower().endswith("name")
        lines = lines[2:] if has_label_too else lines[1:]
    if lines[-1].lower() in ("total", "grand total"):
        lines = lines[:-1]
    if any(sign in text for sign in ("#", ":", "---", "===", "___", "***", "```")):
        lines = list(filterfalse(re.compile(_HEADING).match, lines)) or lines
    if all(letter in lines for letter in "ABC"):  # an index, with each letter above its names
        return [line for line in lines if len(line) > 1] or lines
    return lines


def _is_label(lines: list[str]) -> bool:
    """Whether the first line says what the others are. "Cape Town" and "Salt Lake City" do not."""
    first = lines[0].lower()
    return bool(re.fullmatch(_LABEL, first)) and (" " not in first or first.rstrip("s").endswith("name"))


def _unquoted(lines: list[str]) -> list[str]:
    """A list pasted from a program or a page has quotation marks, commas or stars that are no part of its names."""
    sample = lines[:_SAMPLE]
    if 2 * sum(line[-1] in ",;*" + _QUOTES for line in sample) <= len(sample):
        return lines
    return list(filter(None, (line.strip("[],;* " + _QUOTES) for line in lines)))
