"""Draw about so many words evenly from documents that come one by one, in memory that follows that number.

Each post or passage gets a random key, and those with the lowest keys are the sample:

    red cats 0.7     big dogs 0.2     old owls 0.4     ->  for 4 words: big dogs, old owls

Once there are enough, the highest key that was kept is a `limit` that only falls. A reader can use it to pass
over most records unparsed.
"""

from collections.abc import Iterable
from itertools import accumulate, groupby
from operator import attrgetter
from random import Random
from typing import NamedTuple

from burble.options import Split
from burble.text.documents import Document
from burble.text.passages import Break, passages_in_parts, rejoined
from burble.text.scripts import has_unspaced


class _Drawn(NamedTuple):
    key: float
    words: int
    number: int  # of its document
    document: Document  # without its text
    text: str
    after: int  # the `Break` that follows it


class Sample:
    def __init__(self, words: int, split: Split) -> None:
        self.limit = 1.0
        self.dropped = 0
        self.random = Random(0)  # the same sources always give the same sample, so a seed gives the same text
        self._wanted, self._split = words, split
        self._drawn: list[_Drawn] = []
        self._words = self._documents = 0

    def add(self, documents: Iterable[Document], share: float = 1.0) -> None:
        """`share` is the limit at which these documents were already thinned, so their keys lie below it."""
        for document in documents:
            self._documents += 1
            empty = Document("", *document[1:])
            for text, after in self._units(document):
                key = self.random.random() * share
                if key >= self.limit:
                    self.dropped += 1
                    continue
                self._drawn.append(_Drawn(key, _word_count(text), self._documents, empty, text, after))
                self._words += self._drawn[-1].words
                if self._words > 1.5 * self._wanted:
                    self._trim()

    def documents(self) -> list[Document]:
        """The sample, in the order of the source."""
        self._trim()
        documents = []
        for _, group in groupby(self._drawn, attrgetter("number")):
            drawn = list(group)
            document = drawn[0].document
            if self._is_one_unit(document):
                documents.append(document._replace(text=drawn[0].text))
            else:
                documents.append(rejoined(document, [(each.text, each.after) for each in drawn]))
        return documents

    def _is_one_unit(self, document: Document) -> bool:
        return document.layout == "post" or self._split == "document"

    def _units(self, document: Document) -> Iterable[tuple[str, int]]:
        if self._is_one_unit(document):
            return [(document.text, Break.LINE)]
        return (unit for part in passages_in_parts(document, self._split) for unit in zip(*part, strict=True))

    def _trim(self) -> None:
        by_key = sorted(self._drawn, key=attrgetter("key"))
        for words, following in zip(accumulate(each.words for each in by_key), by_key[1:], strict=False):
            if words >= self._wanted:
                self.limit, self._words = following.key, words
                break
        self._drawn = [each for each in self._drawn if each.key < self.limit]
        self.dropped += len(by_key) - len(self._drawn)


def drawn_among(passages: Iterable[str], words: int) -> list[bool]:
    """For each passage, whether it is in a sample of about so many words."""
    sample = Sample(words, "document")
    sample.add(Document(text, str(number)) for number, text in enumerate(passages))
    drawn = {int(document.source) for document in sample.documents()}
    return [number in drawn for number in range(len(drawn) + sample.dropped)]


def _word_count(text: str) -> int:
    return len(text) if has_unspaced(text) and text.count(" ") < len(text) / 10 else len(text.split())
