"""CSV and TSV of any layout."""

from burble.readers.files import File
from burble.readers.reasons import Records
from burble.readers.tables import parse_csv, read_table


def recognises(file: File) -> bool:
    return True


def read(file: File) -> Records:
    return read_table(file.view(parse_csv), file)
