"""Model: the front door to everything that burble does with text."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from operator import and_
from typing import TYPE_CHECKING, Any, Self, Unpack

import numpy as np

from burble import storage
from burble.corpus import editing
from burble.corpus.corpus import MAX_TOKENS
from burble.corpus.forks import ProcessLock
from burble.corpus.learning import corpus_of_documents, corpus_of_sequences
from burble.corpus.privacy import widest_mode
from burble.corpus.snapshot import Snapshot
from burble.errors import BadOption
from burble.extras import needing
from burble.generation.batch_cache import BatchCache
from burble.generation.refusals import nothing_learned
from burble.generation.replies import reply_to
from burble.generation.search import passages
from burble.grammar.parsing import parsed, pipeline
from burble.options import MAX_ORDER, Options, ReadOptions, Split, Unit, whole_number
from burble.options.arguments import as_iterable, as_path, as_paths, as_string
from burble.options.checks import strings_of
from burble.options.keywords import OptionKeywords, ReadKeywords
from burble.options.merging import for_passages, for_reading, for_text
from burble.queries import explanations, scores
from burble.queries.authorship import Attribution, Attributor
from burble.queries.counts import Context, Followers, rows_of_counts
from burble.queries.explanations import Run
from burble.queries.scores import Score, Scorer
from burble.queries.suggestions import DEFAULT_ORDER, Suggester, Suggestion
from burble.queries.summary import Summary, summarise
from burble.readers.in_memory import documents_of
from burble.sources import Progress, Report, cautions, corpora_of_files, load_model
from burble.text.documents import Document
from burble.text.tokens import Tokenizer
from burble.writing import OPEN_MODE

if TYPE_CHECKING:
    from burble.chain import Chain
    from burble.generation.dialogue import Dialogue

Path = str | os.PathLike[str]
Text = str | Document | Iterable[str | Document]

MAX_SENTENCES = 10_000_000  # in one list; `stream` has no limit
MAX_TURNS = 100_000


class Model:
    """Learns from text, and makes new text in its voice. Threads can share one.

    >>> model = Model.from_text(["red cats sat on warm mats", "big dogs sat on cold logs"])
    >>> model.sentence(start="red")
    'red cats sat on cold logs'
    """

    def __init__(
        self, *, unit: Unit = "word", split: Split = "auto", fold: bool = False, parser: str | None = None
    ) -> None:
        """An empty model, until it learns. The options are as for `from_text`."""
        self._begin(_learned([], ReadOptions(unit, split, fold, parser=parser)))

    @classmethod
    def from_text(
        cls,
        text: Text,
        *,
        unit: Unit = "word",
        split: Split = "auto",
        fold: bool = False,
        parser: str | None = None,
        clean: bool = False,
    ) -> Self:
        """Learn one string, or an iterable of documents, which is read once.

        Args:
            text: A string, or strings and `Document`s, such as a column of a data frame.
            unit: What the chain steps over: "word" or "char".
            split: What one passage is: a "sentence", a "line" or a "document". "auto" goes by the layout.
            fold: Lower the case and drop the punctuation.
            parser: The spaCy pipeline that supplies the grammar, for a language other than English.
            clean: Treat each string as a post: drop reposts, and take out links and opening mentions.
        """
        return cls._of(_learned(documents_of(text, clean=clean), ReadOptions(unit, split, fold, parser=parser)))

    @classmethod
    def from_files(
        cls,
        *paths: Path | Iterable[Path],
        options: ReadOptions | None = None,
        weights: Sequence[float] | None = None,
        progress: Progress | None = None,
        report: Callable[[Report], None] | None = None,
        **named: Unpack[ReadKeywords],
    ) -> Self:
        """Learn files, folders, archives and saved models. Takes the fields of `ReadOptions` by name.

        Args:
            paths: The sources, as arguments or in a list. "-" is standard input.
            options: How to read them. An option given by name wins over it.
            weights: Blend the sources, with one share of the voice for each path.
            progress: A function that is given the stage, the amount done and the total.
            report: A function that is given what was read and left out. Without it, warnings go to `warnings`.
        """
        files, reading = as_paths(paths), for_reading(options, named)
        if parser := ReadOptions.of(**reading).parser:
            pipeline(parser)  # so that a missing one is reported before the reading
        parts = corpora_of_files(files, reading, weights is not None, progress, report)
        if len(parts) == 1 and weights is None and not parser:
            return cls._of(parts[0], widest_mode(files))
        corpora = [part.corpus for part in parts]
        if weights is None:
            corpus = editing.combine(corpora)
        else:
            corpus = editing.blend(corpora, list(as_iterable("weights", weights)))
        if parser or weights is None:  # a blend of saved models needs no spaCy
            corpus = parsed(corpus, parser, progress)
        return cls._of(Snapshot(corpus), widest_mode(files))

    @classmethod
    def from_sequences(cls, sequences: Iterable[Iterable[object]]) -> Self:
        """Learn tokens of your own, a list to each passage. They are written with `str` and joined by spaces."""
        return cls._of(Snapshot(corpus_of_sequences(as_iterable("sequences", sequences))))

    @classmethod
    def blend(cls, models: Iterable["Model"], weights: Sequence[float] | None = None) -> Self:
        """One model with the voices of several. A weight is a share of the voice, whatever the model's size."""
        models = list(as_iterable("models", models))
        if not models or not all(isinstance(model, Model) for model in models):
            raise BadOption("blend needs a list of one or more models.")
        shares = [1.0] * len(models) if weights is None else list(as_iterable("weights", weights))
        corpus = editing.blend([model._current().corpus for model in models], shares)
        return cls._of(Snapshot(corpus), reduce(and_, (model._widest_mode for model in models)))

    @classmethod
    def load(cls, path: Path) -> Self:
        """Open a model saved by burble, or markovify's JSON."""
        snapshot = load_model(as_path("path", path))
        for caution in cautions(path, snapshot):
            warnings.warn(caution, stacklevel=2)
        return cls._of(snapshot, widest_mode([path]))

    def save(self, path: Path) -> None:
        """Write the model, which holds all of its source text. A failure leaves the old file whole."""
        storage.save(self._current(), as_path("path", path), self._widest_mode)

    def sentence(self, options: Options | None = None, **named: Unpack[OptionKeywords]) -> str:
        """One new passage: a sentence, a line or a post. Raises `NoText` if the request cannot be met.

        Takes the fields of `Options` by name, as in `sentence(start="the", max_words=12)`, or an `Options`
        object, or both. Those given by name win. `help(Options)` describes each.
        """
        self._current()
        return self._batches.take(1, for_passages(options, named))[0]

    def sentences(self, n: int, options: Options | None = None, **named: Unpack[OptionKeywords]) -> list[str]:
        """Exactly `n` new passages, with the options of `sentence`."""
        self._current()
        return self._batches.take(whole_number("n", n, 0, MAX_SENTENCES), for_passages(options, named))

    def stream(self, options: Options | None = None, **named: Unpack[OptionKeywords]) -> Iterator[str]:
        """New passages without end, with the options of `sentence`.

        It follows what the model learns and forgets meanwhile.
        """
        return self._streamed(for_passages(options, named))

    def text(
        self,
        words: int | None = None,
        options: Options | None = None,
        *,
        chars: int | None = None,
        paragraphs: int | None = None,
        progress: Progress | None = None,
        **named: Unpack[OptionKeywords],
    ) -> str:
        """Running text of exactly so many words or characters, in so many paragraphs.

        With none of those it has 100 words, or under `no_reuse` all that there is. Takes the options of `sentence`.
        `progress` is a function that is given the stage, the amount done and the total.
        """
        from burble.generation.running import running_text  # not at the top, which would slow every first sentence
        from burble.generation.running.size import Size

        options, snapshot = for_text(options, named), self._current()
        size = Size.asked(words, chars, paragraphs, options, snapshot.corpus.tokenizer)
        return running_text(snapshot, options, size, progress)

    def reply(self, message: str, options: Options | None = None, **named: Unpack[OptionKeywords]) -> str:
        """A passage on the subject of the message, and never the message itself. Takes the options of `sentence`."""
        options, snapshot = for_passages(options, named), self._current()
        return reply_to(as_string("message", message), snapshot, options, np.random.default_rng(options.seed))

    def dialogue(
        self,
        n: int = 10,
        options: Options | None = None,
        *,
        authors: Iterable[str] | None = None,
        **named: Unpack[OptionKeywords],
    ) -> list[Document]:
        """`n` turns of a talk among these authors, or among the source's own. Each is in one person's words.

        Takes the options of `sentence`.
        """
        turns, too_quiet = dialogue_of(self, n, authors, for_passages(options, named))
        if too_quiet:
            names = ", ".join(map(repr, too_quiet))
            warnings.warn(f"There is too little text by {names}, who will not speak.", stacklevel=2)
        return turns

    def suggest(self, text: str, n: int = 3, *, order: int = DEFAULT_ORDER) -> list[Suggestion]:
        """Up to `n` pairs of word and probability: next words, and completions of the last one, likeliest first."""
        count, order = whole_number("n", n, 1, MAX_SENTENCES), whole_number("order", order, 1, MAX_ORDER)
        snapshot = self._current()
        if not len(snapshot.corpus):
            return []
        suggester = snapshot.cache.get("suggester", lambda: Suggester(snapshot))
        return suggester.suggest(as_string("text", text), count, order)

    def explain(self, text: str) -> list[Run]:
        """The copied runs of the text, each with its source and author. Neighbours overlap where they meet."""
        return explanations.explain(as_string("text", text), self._current())

    def score(self, text: str, *, order: int | None = None) -> Score:
        """The smoothed probability and perplexity of any text, with up to `order` tokens of context: 3 by default."""
        text, snapshot = as_string("text", text), self._current()
        if not len(snapshot.corpus):
            raise nothing_learned()
        if order is None:
            order = min(scores.DEFAULT_ORDER, snapshot.corpus.max_order)
        snapshot.check_order(order := whole_number("order", order, 1, MAX_ORDER))
        return snapshot.cache.get(("scorer", order), partial(Scorer, snapshot, order)).score(text)

    def whose(self, text: str) -> list[Attribution]:
        """Each author, or else source, with the probability that it wrote the text, likeliest first."""
        text, snapshot = as_string("text", text), self._current()
        return snapshot.cache.get("attributor", partial(Attributor, snapshot)).whose(text)

    def counts(self, order: int = 1) -> dict[Context, Followers]:
        """For each context of `order` tokens, how often each token follows it."""
        return dict(self.stream_counts(order))

    def stream_counts(self, order: int = 1) -> Iterator[tuple[Context, Followers]]:
        """The items of `counts`, one at a time and in little memory."""
        snapshot = self._current()
        snapshot.check_order(order := whole_number("order", order, 0, MAX_ORDER))
        return rows_of_counts(snapshot, order)

    def chain(self, order: int = 1) -> "Chain":
        """The chain of contexts of `order` tokens, to analyse. Its first state begins and ends every passage."""
        with needing("chain"):
            from burble.chain.text import TextChain

        return TextChain(self._current(), whole_number("order", order, 1, MAX_ORDER))

    def passages(self) -> Iterator[Document]:
        """Each learned passage, with its source and author."""
        corpus = self._current().corpus
        for start in range(0, len(corpus), 4096):
            chunk = slice(start, start + 4096)
            texts, numbers = corpus.spell(corpus.passages[chunk]), corpus.origin_numbers[chunk].tolist()
            for text, number in zip(texts, numbers, strict=True):
                yield Document(text, *corpus.origins[number])

    def info(self) -> Summary:
        """How the model reads text, and how much it has learned from where and whom."""
        return summarise(self._current().corpus)

    def learn(self, text: Text, *, source: str = "", author: str | None = None, clean: bool = False) -> None:
        """Add a string or an iterable of documents. The index is updated once, when it is next needed.

        Args:
            text: A string, or strings and `Document`s.
            source: Where the strings come from, for `explain`, `whose` and `forget`.
            author: Who wrote them, likewise.
            clean: Treat each string as a post, as `from_text` does.
        """
        documents = list(documents_of(text, as_string("source", source), author and as_string("author", author), clean))
        if parser := self._snapshot.corpus.parser:
            pipeline(parser)  # this call, and not the next request, is the one to say that it is missing
        with self._lock:
            self._pending_size += sum(len(document.text) + 1 for document in documents)
            if len(self._snapshot.corpus.tokens) + self._pending_size <= MAX_TOKENS:
                self._pending += documents
            else:  # it may not fit, and this call is the one to say so
                self._catch_up()
                self._swap(self._extended(documents))

    def learn_files(
        self,
        *paths: Path | Iterable[Path],
        options: ReadOptions | None = None,
        progress: Progress | None = None,
        report: Callable[[Report], None] | None = None,
        **named: Unpack[ReadKeywords],
    ) -> None:
        """Add files, as `from_files` reads them. If one cannot be read, nothing is added."""
        files, reading = as_paths(paths), for_reading(options, named)
        parts = corpora_of_files(files, reading, False, progress, report, self._snapshot.corpus.tokenizer)
        with self._lock:
            self._catch_up()
            longer = self._snapshot.extended(editing.combine([part.corpus for part in parts]))
            longer = longer.relabelled(parsed(longer.corpus, reading.get("parser"), progress))
            self._widest_mode &= widest_mode(files)
            self._swap(longer)

    def forget(self, text: str | None = None, *, source: Path | None = None, author: str | None = None) -> int:
        """Remove the passages that match all that is given, and return how many there were."""
        if text is None and source is None and not author:
            raise BadOption("Say what to forget: a text, a source or an author.")
        source = None if source is None else as_path("source", source)
        author = None if author is None else as_string("author", author)
        with self._lock:
            self._catch_up()
            corpus = self._snapshot.corpus
            doomed = editing.passages_from(corpus, source, author)
            if text is not None:
                doomed &= editing.passages_saying(corpus, as_string("text", text))
            if doomed.any():
                self._swap(Snapshot(corpus.keeping(~doomed)))
        return int(doomed.sum())

    @property
    def nbytes(self) -> int:
        """Roughly the memory held now, with what requests have left in the cache. A `copy.copy` starts without that."""
        return self._current().nbytes

    def __repr__(self) -> str:
        corpus = self._current().corpus
        return f"<burble.Model: {len(corpus):,} passages, {len(corpus.tokens) - len(corpus):,} tokens>"

    def __getstate__(self) -> dict[str, Any]:
        """A copy gets the text alone: with the last batch, it would repeat the original's next sentences."""
        return {"corpus": self._current().corpus, "widest_mode": self._widest_mode}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._begin(Snapshot(state["corpus"]), state.get("widest_mode", OPEN_MODE))

    @classmethod
    def _of(cls, snapshot: Snapshot, mode: int = OPEN_MODE) -> Self:
        model = cls.__new__(cls)
        model._begin(snapshot, mode)
        return model

    def _begin(self, snapshot: Snapshot, mode: int = OPEN_MODE) -> None:
        self._lock = ProcessLock()
        self._widest_mode = mode  # of a file that it is saved to
        self._pending: list[Document] = []
        self._pending_size = 0
        self._swap(snapshot)

    def _current(self) -> Snapshot:
        if self._pending:
            with self._lock:
                self._catch_up()
        return self._snapshot

    def _catch_up(self) -> None:
        if self._pending:
            self._swap(self._extended(self._pending))

    def _extended(self, documents: list[Document]) -> Snapshot:
        corpus = self._snapshot.corpus
        return self._snapshot.extended(parsed(corpus_of_documents(documents, corpus.tokenizer), corpus.parser))

    def _swap(self, snapshot: Snapshot) -> None:
        """The snapshot has all that was pending. No call comes between the changes, so no thread forks there."""
        batches = BatchCache(snapshot)
        self._snapshot, self._pending, self._pending_size, self._batches = snapshot, [], 0, batches

    def _streamed(self, options: Options) -> Iterator[str]:
        rng = np.random.default_rng(options.seed)
        seen: set[str] = set()
        while True:
            snapshot = self._current()
            for text in passages(snapshot, options, rng, seen=seen):
                if self._pending or self._snapshot is not snapshot:
                    seen.discard(text)
                    break
                yield text


def snapshot_of(model: Model) -> Snapshot:
    """What the model knows now, for the parts of burble that work on its arrays."""
    if not isinstance(model, Model):
        raise BadOption(f"Expected a Model, not {model!r:.60}. Make one with Model.from_text or Model.from_files.")
    return model._current()


def dialogue_of(model: Model, n: int, authors: Iterable[str] | None, options: Options) -> "Dialogue":
    """`Model.dialogue` without its warning, which no thread of a server can catch for itself alone."""
    from burble.generation.dialogue import dialogue

    count = whole_number("n", n, 0, MAX_TURNS)
    names = None if authors is None else strings_of("authors", authors)
    return dialogue(model._current(), count, names, options, np.random.default_rng(options.seed))


def _learned(documents: Iterable[Document], reading: ReadOptions) -> Snapshot:
    corpus = corpus_of_documents(documents, Tokenizer(reading.unit, reading.split, reading.fold))
    return Snapshot(parsed(corpus, reading.parser))
