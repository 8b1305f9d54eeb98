"""Turn the paths that a user names, of texts and of saved models alike, into corpora."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from burble import storage
from burble.corpus.editing import passages_from
from burble.corpus.learning import corpus_of_documents
from burble.corpus.snapshot import Snapshot
from burble.errors import BadOption, BadSource
from burble.importing import is_markovify_file
from burble.options import MAX_ORDER, ReadOptions
from burble.queries.summary import summarise
from burble.readers import read_sources
from burble.text.documents import Document
from burble.text.tokens import Tokenizer

Progress = Callable[[str, int, int], None]  # the stage, how much of it is done, and of how much


class Report(NamedTuple):
    """What reading found."""

    formats: Counter[str]  # files
    authors: Counter[str]  # documents
    documents: int
    left_out: Counter[str]  # by reason
    warnings: list[str]


def corpora_of_files(
    paths: Sequence[str | os.PathLike[str]],
    reading: dict[str, Any],
    apart: bool,
    progress: Progress | None,
    report: Callable[[Report], None] | None,
    joining: Tokenizer | None = None,
) -> list[Snapshot]:
    """One for each path if they are to be kept `apart`; otherwise texts named in a row are read together."""
    if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
        raise BadOption("Name one or more paths, each as an argument of its own.")
    options = ReadOptions.of(**reading)
    models = {path: _saved(path, options.author) for path in paths if is_saved_model(path)}
    tokenizer = Tokenizer(options.unit, options.split, options.fold)
    if trained := joining or next((model.corpus.tokenizer for model in models.values()), None):
        tokenizer = _as_trained(trained, reading)
    parts = []
    for _, group in groupby(enumerate(paths), lambda item: item[0] if apart or item[1] in models else None):
        named = [path for _, path in group]
        if named[0] in models:
            parts.append(models[named[0]])
            kind = "burble model" if storage.is_model_file(named[0]) else "markovify model"
            found = Report(Counter([kind]), Counter(), 0, Counter(), cautions(named[0], parts[-1]))
        else:
            snapshot, found = _read(named, options, tokenizer, progress)
            parts.append(snapshot)
        if report:
            report(found)
        else:
            for warning in found.warnings:
                warnings.warn(warning, stacklevel=3)
    return parts


def is_saved_model(path: str | os.PathLike[str]) -> bool:
    return storage.is_model_file(path) or is_markovify_file(path)


def load_model(path: str | os.PathLike[str]) -> Snapshot:
    """One of burble's, or markovify's JSON."""
    if not is_markovify_file(path):
        return storage.load(path)
    from burble.importing.loading import load_markovify

    return Snapshot(load_markovify(path))


def cautions(path: str | os.PathLike[str], model: Snapshot) -> list[str]:
    caution = (
        f"{path} holds a markovify chain without the text that made it, so copies cannot be checked, "
        f"and the order is at most {model.corpus.max_order}."
    )
    return [caution] * (model.corpus.max_order < MAX_ORDER or not model.corpus.has_text)


def _as_trained(trained: Tokenizer, given: dict[str, Any]) -> Tokenizer:
    """Text that joins a model is cut up as the model's own was. Only where its passages end is still open."""
    split = given.get("split", trained.split)
    fixed = ["unit", "fold"] + ["split"] * ("document" in (split, trained.split))
    for name in fixed:
        if given.get(name, has := getattr(trained, name)) != has:
            raise BadOption(f"The model was trained with {name}={has!r}. Train it again from its text to change that.")
    return replace(trained, split=split)


def _saved(path: str | os.PathLike[str], author: str | None) -> Snapshot:
    snapshot = load_model(path)
    if author is None:
        return snapshot
    corpus = snapshot.corpus
    kept = passages_from(corpus, None, author)
    if not kept.any():
        known = ", ".join(name for name, _ in summarise(corpus).authors.most_common(30)) or "none"
        raise BadSource(f"{path}: nothing in it is by {author!r}. Its authors are: {known}.")
    return Snapshot(corpus.keeping(kept))


def _read(
    paths: list[str | os.PathLike[str]], options: ReadOptions, tokenizer: Tokenizer, progress: Progress | None
) -> tuple[Snapshot, Report]:
    found = read_sources(paths, options, progress and partial(progress, "Reading"))
    authors = Counter(document.author for document in found.documents if document.author)
    total = sum(len(document.text) for document in found.documents)
    report = Report(found.formats, authors, len(found.documents), found.left_out, found.warnings)
    told = (lambda done: progress("Learning", done, total)) if progress else None
    if told:
        told(0)
    corpus = corpus_of_documents(_released(found.documents), tokenizer, told)
    if not len(corpus):
        raise BadSource(f"{', '.join(map(str, paths))}: there are no words to learn in it.")
    return Snapshot(corpus), report


def _released(documents: list[Document]) -> Iterator[Document]:
    """The documents in order, each let go of once it is learned."""
    documents.reverse()
    while documents:
        yield documents.pop()
