"""Turn the paths that a user names, of texts and of saved models alike, into corpora."""

import io
import os
import sys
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
from burble.errors import BadModelFile, BadOption, BadSource
from burble.importing import START_SIZE, begins_like_markovify, is_markovify_file
from burble.options import MAX_ORDER, ReadOptions
from burble.queries.summary import summarise
from burble.readers import containers, read_sources
from burble.readers.files import Entry, File, Job, Shelf, label_of, reporting_damage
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
    jobs = {path: Job(options) for path in paths if is_saved_model(path)}
    models = {path: _saved(path, job) for path, job in jobs.items()}
    tokenizer = Tokenizer(options.unit, options.split, options.fold)
    if trained := joining or next((model.corpus.tokenizer for model in models.values()), None):
        tokenizer = _as_trained(trained, reading)
    parts = []
    for _, group in groupby(enumerate(paths), lambda item: item[0] if apart or item[1] in models else None):
        named = [path for _, path in group]
        if named[0] in models:
            parts.append(models[named[0]])
            kind = "burble model" if storage.is_model_file(named[0]) else "markovify model"
            said = jobs[named[0]].warnings + cautions(named[0], parts[-1])
            found = Report(Counter([kind]), Counter(), 0, Counter(), said)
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
    if path == "-":  # peeking leaves it whole for whichever reader it is for
        stream = getattr(sys.stdin, "buffer", None)
        with reporting_damage(label_of("-")):
            return isinstance(stream, io.BufferedReader) and begins_like_markovify(stream.peek(START_SIZE))
    return storage.is_model_file(path) or is_markovify_file(path)


def load_model(path: str | os.PathLike[str]) -> Snapshot:
    """One of burble's, or markovify's JSON."""
    return _imported(os.fspath(path), Job(ReadOptions())) if is_markovify_file(path) else storage.load(path)


def _imported(source: str, job: Job) -> Snapshot:
    from burble.importing.loading import load_markovify

    entry = Entry(source, 0, partial(containers.open_pipe, source))
    if source != "-" and (on_disk := containers.on_disk(source)):
        with on_disk.open() as stream:
            module = containers.compression_of(stream.read(START_SIZE))
        entry = containers.decompressed(on_disk, module) if module else on_disk
    try:
        file = File(entry, job, Shelf(lambda path: None, all_read=False))
        return Snapshot(load_markovify(file.text, source, file.label))
    except BadSource as error:
        raise BadModelFile(str(error)) from error


def cautions(path: str | os.PathLike[str], model: Snapshot) -> list[str]:
    caution = (
        f"{label_of(os.fspath(path))} holds a markovify chain without the text that made it, "
        f"so copies cannot be checked, and the order is at most {model.corpus.max_order}."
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


def _saved(path: str | os.PathLike[str], job: Job) -> Snapshot:
    snapshot = storage.load(path) if storage.is_model_file(path) else _imported(os.fspath(path), job)
    if (author := job.options.author) is None:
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
