"""Parquet, as a table. It is read some thousand rows at a time, and only the columns that are asked for."""

from collections.abc import Iterator
from io import BufferedReader, BytesIO
from typing import Any

from burble.extras import needing
from burble.limits import check_time
from burble.readers.files import File, reporting_damage
from burble.readers.json import innermost_table
from burble.readers.reasons import Records
from burble.readers.tables import TEXT_NAMES, Table, read_table

_ROWS = 10_000


def recognises(file: File) -> bool:
    return True


def read(file: File) -> Records:
    with needing("formats"):
        import pyarrow.parquet

    if file.start.startswith(b"PARE"):
        raise file.error("is encrypted. Save it again without a key.")
    with reporting_damage(file.label), file.entry.open() as stream:
        # Its index is at its end, and each step back in a packed stream would start that again.
        source = stream if type(stream) is BufferedReader else BytesIO(file.data)
        columns = _Columns(pyarrow.parquet.ParquetFile(source, buffer_size=2**20, pre_buffer=False), file)
        for table in columns.tables():
            yield from read_table(table, file)


class _Columns:
    """Gives the file as a row of tables. A column is opened when a table is first asked for it."""

    def __init__(self, parquet: Any, file: File) -> None:
        self._parquet, self._file = parquet, file
        self._open: dict[str, Iterator[list[Any]]] = {}
        self._cells: dict[str, list[Any]] = {}

    def tables(self) -> Iterator[Table]:
        from pyarrow import types

        fields = list(self._parquet.schema_arrow.empty_table().flatten().schema)  # "user.name" for a nested one
        lists = [it.name for it in fields if types.is_list(it.type) or types.is_large_list(it.type)]
        names = [it.name for it in fields if it.name not in lists]
        flat = Table(names, lambda position: self._column(names[position]))
        is_nested = bool(lists) and flat.find(*(self._file.options.columns or TEXT_NAMES)) is None
        rows = self._parquet.metadata.num_rows
        for done in range(0, rows, _ROWS):
            check_time()
            self._file.share_read = done / rows
            # Columns that served only to choose the text among them are not read on.
            self._open = {name: self._open[name] for name in self._cells}
            self._cells = {}
            yield self._of_lists(names + lists) if is_nested else flat

    def _of_lists(self, names: list[str]) -> Table:
        """Rows that list their text, as conversations do, are read as the same records in JSON would be."""
        rows = zip(*map(self._column, names), strict=True)
        return innermost_table([dict(zip(names, row, strict=True)) for row in rows], "", self._file)

    def _column(self, name: str) -> list[Any]:
        if name not in self._cells:
            if name not in self._open:
                self._open[name] = self._batches(name)
            self._cells[name] = next(self._open[name])
            if not self._file.options.sample:
                self._file.job.spend(self._file.source, sum(len(it) for it in self._cells[name] if type(it) is str))
        return self._cells[name]

    def _batches(self, name: str) -> Iterator[list[Any]]:
        """`_ROWS` cells at a time, wherever the file's own groups of rows end."""
        from pyarrow import Table as ArrowTable

        cells: list[Any] = []
        for batch in self._parquet.iter_batches(_ROWS, columns=[name], use_threads=False):
            cells += ArrowTable.from_batches([batch]).flatten().column(name).to_pylist()
            if len(cells) >= _ROWS:
                yield cells[:_ROWS]
                del cells[:_ROWS]
        yield cells
