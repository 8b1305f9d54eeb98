"""Plain text, with its lines as they are."""

from burble.readers.files import File
from burble.readers.formats import might_be_structured
from burble.readers.notes import without_notes
from burble.readers.reasons import LeftOut, Records
from burble.text.documents import Document


def recognises(file: File) -> bool:
    return True


def read(file: File) -> Records:
    first = file.first or file
    if not file.options.format and might_be_structured(first):
        from burble.readers.diaries import is_diary, without_times
        from burble.readers.structured import refuse_if_structured

        if first.view(is_diary):
            return whole_document(without_times(file), file)
        if file is first:
            refuse_if_structured(file)
    return whole_document(file.text, file)


def whole_document(text: str, file: File) -> Records:
    """A file's text as one document, if anything is left of it."""
    text, notes = without_notes(text)
    yield from [LeftOut.NOTE] * notes
    if text and not text.isspace():
        yield Document(text, file.source)
