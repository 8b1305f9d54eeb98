"""Leave out what the options name: authors, and text that matches a pattern.

One selection serves all the sources of a model, since an option is in vain only if it applies to none of them.
"""

from collections import Counter
from typing import TYPE_CHECKING

from burble.errors import BadOption, near_spellings
from burble.limits import check_time
from burble.options import ReadOptions
from burble.readers.reasons import LeftOut
from burble.text.documents import Document, author_key, author_label
from burble.text.layout import find_wrapping
from burble.text.passages import normalise, rejoined, split_passages

if TYPE_CHECKING:
    from regex import Pattern

_AUTHORS_LISTED = 20
_MATCH_SECONDS = 2  # for one pattern on one line or post; a sound one takes microseconds
_FOR_TEXT = "is for reading text, and a saved model has been read already. Give it to `burble train`."
_FOR_PASSAGES = "needs the source's text, which a markovify chain does not hold."
# The options that only some sources can obey, and what to say if none did.
_APPLIES_TO = {
    "column": "is for tables, and these sources hold none. An export is read as one with --format csv or json.",
    "encoding": "is for files of text, and these sources state their own. Leave it out.",
    "format": _FOR_TEXT,
    "include_private": _FOR_TEXT,
    "keep_links": _FOR_TEXT,
    "exclude": _FOR_PASSAGES,
    "dedupe": _FOR_PASSAGES,
    "sample": _FOR_PASSAGES,
}
PASSAGE_OPTIONS = ("exclude", "dedupe", "sample")
FILE_OPTIONS = ("format", "include_private", "keep_links", *PASSAGE_OPTIONS)  # those that any file of text obeys


class Selection:
    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.obeyed: set[str] = set()  # the options that applied to some source
        self.names_authors = bool(options.authors or options.without_authors)
        self._authors: Counter[str] = Counter()  # all who were met, kept or not
        self._wanted = set(map(author_key, options.authors))
        self._unwanted = set(map(author_key, options.without_authors))
        self._patterns = list(map(_compiled, options.patterns))

    def kept(self, documents: list[Document], left_out: Counter[str]) -> list[Document]:
        """What is left of the documents. The rest is counted in `left_out`."""
        if self.names_authors:
            allowed = self.allowed(Counter(document.author for document in documents), left_out)
            documents = [document for document in documents if document.author in allowed]
        if self._patterns:
            remains = (self._without_matches(document, left_out) for document in documents)
            documents = [document for document in remains if document and document.text.strip()]
        return documents

    def allowed(self, counts: Counter[str | None], left_out: Counter[str]) -> set[str | None]:
        """Which of these authors are kept, given how much each wrote."""
        allowed = set()
        for author, count in counts.items():
            key = author_key(author or "")
            if author:
                self._authors[author] += count
            if key in self._unwanted:
                left_out[LeftOut.WITHOUT_AUTHOR] += count
            elif self._wanted and key not in self._wanted:
                left_out[LeftOut.OTHER_AUTHOR] += count
            else:
                allowed.add(author)
        return allowed

    def matches(self, text: str) -> bool:
        return any(_search(pattern, text) for pattern in self._patterns)

    def check(self) -> None:
        """Refuse an option that did nothing. A misspelt name would otherwise let its owner's words in."""
        for name, advice in _APPLIES_TO.items():
            if getattr(self.options, name) and name not in self.obeyed:
                raise BadOption(f"--{name.replace('_', '-')} {advice}")
        met = set(map(author_key, self._authors))
        for flag, names in (("--author", self.options.authors), ("--without-author", self.options.without_authors)):
            for name in names:
                if not met:
                    raise BadOption(f"{flag} {name!r} cannot be picked out: these sources name no authors.")
                if author_key(name) not in met:
                    raise BadOption(f"Nothing is by {name!r}.{near_spellings(name, self._authors)} {self._listed()}")

    def _listed(self) -> str:
        most = self._authors.most_common(_AUTHORS_LISTED)
        knows_messages = self.obeyed.issuperset(FILE_OPTIONS)  # a saved model knows only passages
        listed = ", ".join(author_label(name) + (f" ({count:,})" if knows_messages else "") for name, count in most)
        more = f" and {len(self._authors) - len(most):,} more" if len(self._authors) > len(most) else ""
        return f"The authors are {listed}{more}."

    def _without_matches(self, document: Document, left_out: Counter[str]) -> Document | None:
        text, split = normalise(document.text), self.options.split
        if document.layout == "post" or split == "document":
            if not self.matches(text):
                return document
            left_out[LeftOut.EXCLUDED] += 1
            return None
        lines = text.split("\n")
        is_wrapped = document.layout == "prose" or (document.layout == "unknown" and bool(find_wrapping(lines)))
        # Cutting a line out of wrapped prose would splice two sentences, so there it is sentences that go.
        by_sentence = is_wrapped and split != "line"
        is_cut = self._matches_as_line if by_sentence else self.matches
        kept = [line for line in lines if not (line and is_cut(line))]
        left_out[LeftOut.EXCLUDED] += len(lines) - len(kept)
        document = document._replace(text="\n".join(kept))
        return self._without_sentences(document, left_out) if by_sentence else document

    def _matches_as_line(self, line: str) -> bool:
        """Whether a pattern is about the line itself, as one for a page's header is: it opens with ^ or covers it."""
        line = line.strip()
        return any(
            (found := _search(pattern, line)) and (found == line or pattern.pattern.removeprefix("(?i)")[:1] == "^")
            for pattern in self._patterns
        )

    def _without_sentences(self, document: Document, left_out: Counter[str]) -> Document:
        passages, breaks = split_passages(document, self.options.split)
        kept = [(text, after) for text, after in zip(passages, breaks, strict=True) if not self.matches(text)]
        left_out[LeftOut.EXCLUDED] += len(passages) - len(kept)
        return document if len(kept) == len(passages) else rejoined(document, kept)


def _compiled(pattern: str) -> "Pattern[str]":
    import regex  # unlike re, it can give up on a match

    try:
        return regex.compile(normalise(pattern), regex.MULTILINE)
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        raise BadOption(
            f"--exclude {pattern!r:.80} is not a regular expression: {error}. Put \\ before a mark such as ( or [."
        ) from None


def _search(pattern: "Pattern[str]", text: str) -> str | None:
    """The text that matched. A match of no width, such as a lookahead's, stands for all of it."""
    check_time()
    try:
        found = pattern.search(text, timeout=_MATCH_SECONDS + len(text) / 1e6)
    except TimeoutError:
        raise BadOption(
            f"--exclude {pattern.pattern!r:.80} takes too long to match. Avoid a repeat inside a repeat, as in (a+)+."
        ) from None
    return None if found is None else found[0] or text
