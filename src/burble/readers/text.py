"""Plain text, kept as it is."""

from burble.readers.files import File
from burble.readers.reasons import Records
from burble.text.documents import Document


def recognises(file: File) -> bool:
    return True


def read(file: File) -> Records:
    yield Document(file.text, file.source)
