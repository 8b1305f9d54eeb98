"""Make documents of what a program holds: a string, a column of a data frame, or any iterable.

["red cats", None, "big dogs"] gives two documents, and so does a frame with that one column.
"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from burble.errors import BadSource
from burble.options import ReadOptions
from burble.readers.containers import held_in_memory
from burble.readers.files import File, Job, Shelf
from burble.text.documents import Document

_PATH = r"[^\n\0]{0,1000}[./\\][^\n\0]{0,250}\w"  # a bare word is text, even if some file has that name


def documents_of(text: object, source: str = "", author: str | None = None, clean: bool = False) -> Iterator[Document]:
    """The documents in `text`, less its missing values. `clean` treats each as a cell of a table is treated."""
    documents = _documents(_items(text), source, author)
    return _cleaned(documents) if clean else documents


def _items(text: Any) -> Iterable[object]:
    if isinstance(text, str) and re.fullmatch(_PATH, text) and os.path.isfile(text):  # noqa: PTH113 (Path's can raise)
        raise BadSource(f"{text!r} is a file's path. Use Model.from_files to learn the file, or a list for the words.")
    if isinstance(text, str | Document):
        return [text]
    if isinstance(text, Mapping):
        raise BadSource("Expected text, not a dict. Pass its values(), or the one value that holds the text.")
    # Looked up on the class, since a pandas column also answers to the labels of its rows.
    if hasattr(type(text), "column_names"):  # Arrow
        text = _only_column(text, text.column_names)
    elif hasattr(type(text), "collect"):
        raise BadSource("Expected text, not a lazy frame. Pass a column of what its collect() gives.")
    elif hasattr(type(text), "columns"):  # pandas, Polars
        text = _only_column(text, list(text.columns))
    if hasattr(type(text), "to_pylist"):
        text = text.to_pylist()
    if isinstance(text, bytes | os.PathLike) or not isinstance(text, Iterable):
        raise BadSource(f"Expected text, not {type(text).__name__}. To learn a file, use Model.from_files.")
    return text


def _only_column(frame: Any, names: list[object]) -> Any:
    if len(names) != 1:
        listed = ", ".join(map(repr, names[:30])) or "none"
        raise BadSource(f"Pass the one column that holds the text, as in frame['text']. The columns are: {listed}.")
    return frame[names[0]]


def _documents(items: Iterable[Any], source: str, author: str | None) -> Iterator[Document]:
    for item in items:
        if isinstance(item, str):
            yield Document(item, source, author)
        elif isinstance(item, Document):
            if not _is_missing(item.text):
                yield _checked(item)
        elif isinstance(item, os.PathLike):
            raise BadSource(f"Expected text, not the path {os.fspath(item)!r}. To learn files, use Model.from_files.")
        elif not _is_missing(item):
            raise BadSource(f"Each item must be a string or a Document, not {item!r:.60}. Pass only the text of each.")


def _checked(document: Document) -> Document:
    if document.author is not None and _is_missing(document.author):
        document = document._replace(author=None)
    if not all(isinstance(part, str) for part in (document.text, document.source, document.author or "")):
        raise BadSource(f"A document's text, source and author must be strings, not {document!r:.60}.")
    return document


def _is_missing(value: object) -> bool:
    """None, NaN of any width, or pandas' NA and NaT, which are known by how they print so that pandas is not needed."""
    return not isinstance(value, str) and str(value) in ("None", "nan", "<NA>", "NaT")


def _cleaned(documents: Iterable[Document]) -> Iterator[Document]:
    from burble.readers.tables import cell_post

    nowhere = File(held_in_memory("", b""), Job(ReadOptions()), Shelf(lambda path: None, all_read=False))
    for document in documents:
        cleaned = cell_post(document.text, document.author, nowhere)
        if isinstance(cleaned, Document):
            yield cleaned._replace(source=document.source)
