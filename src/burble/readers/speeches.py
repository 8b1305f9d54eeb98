"""Cut a script into its speeches, and clean them. Only a file that is one pays for compiling these patterns."""

from collections import Counter
from itertools import compress, repeat

from burble.readers.directions import TURN, without_directions
from burble.readers.files import File
from burble.readers.posts import GAP, close_gaps, without, without_addresses
from burble.readers.reasons import LeftOut, Records
from burble.readers.script import LABEL, NOT_SPEAKERS, SCENE, speakers_among, with_colons
from burble.text.documents import Document
from burble.text.layout import LONG_LINE, find_wrapping, join_blocks


def speeches_of(file: File) -> Records:
    text = without(SCENE, with_colons("\n" + file.text.replace(TURN, ""), file), LeftOut.DIRECTION, file, "\n")
    title, *parts = LABEL.split(text)
    speakers = speakers_among(Counter(parts[::2]), is_named=bool(file.options.format))
    if not speakers and not file.first:
        raise file.error('has no lines that open with a name and a colon, as in "ANN: Hello."')
    if not speakers.issuperset(parts[::2]):
        title, *parts = _split_at(speakers, text)
    if len(title) > LONG_LINE:  # an introduction, by nobody who is named
        yield Document(title.strip(), file.source)
    elif title.strip():
        yield LeftOut.HEADING
    if not parts:
        return
    speeches = _spoken(TURN.join(parts[1::2]), file).split(TURN)
    if find_wrapping(text.split("\n")):
        speeches = ["\n\n".join(join_blocks(speech.split("\n"))) for speech in speeches]
    yield from _turns(parts[::2], list(map(str.strip, speeches)), speakers, file)


def _turns(names: list[str], speeches: list[str], speakers: set[str], file: File) -> Records:
    """Made with no Python call for each, which would take longer than finding them did."""
    are_spoken = list(map(speakers.__contains__, names))
    file.count(LeftOut.DIRECTION, are_spoken.count(False))
    names, speeches = list(compress(names, are_spoken)), list(compress(speeches, are_spoken))
    file.count(LeftOut.NO_WORDS, speeches.count(""))
    fields = compress(zip(speeches, repeat(file.source), names, repeat("post")), speeches)
    return map(tuple.__new__, repeat(Document), fields)


def _split_at(speakers: set[str], text: str) -> list[str]:
    """The title, and then each label and what follows it. Other labels, such as "Listen:", are part of a speech."""
    parts, start = [], 0
    for label in LABEL.finditer(text):
        if label[1] in speakers or label[1].lower() in NOT_SPEAKERS:
            parts += [text[start : label.start()], label[1]]
            start = label.end()
    return [*parts, text[start:]]


def _spoken(speeches: str, file: File) -> str:
    """All speeches are cleaned in one pass. A chat that was pasted looks like a script, so addresses go too."""
    speeches = without_directions(speeches, file)
    if not file.options.keep_links:
        speeches = without_addresses(speeches)
        file.count(LeftOut.ADDRESS, speeches.count(GAP))
    return close_gaps(speeches) if GAP in speeches else speeches
