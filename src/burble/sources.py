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

import numpy as np

from burble import storage
from burble.corpus.corpus import Corpus, Origin, pooled
from burble.corpus.learning import corpus_of_documents
from burble.corpus.snapshot import Snapshot
from burble.errors import BadModelFile, BadOption, BadSource
from burble.importing import START_SIZE, begins_like_markovify, is_markovify_file
from burble.options import MAX_ORDER, ReadOptions
from burble.readers import Reading, containers, nothing_left, read_selected, selection_for
from burble.readers.files import Entry, File, Job, Shelf, label_of, reporting_damage
from burble.readers.paths import shortener
from burble.readers.reasons import LeftOut
from burble.readers.selecting import PASSAGE_OPTIONS, Selection
from burble.text.compression import compression_of
from burble.text.documents import Document, author_label
from burble.text.tokens import Tokenizer

Progress = Callable[[str, int, int], None]  # the stage, how much of it is done, and of how much
Path = str | os.PathLike[str]

_SPELLED_AT_ONCE = 4096  # passages


class Report(NamedTuple):
    """What reading found."""

    formats: Counter[str]  # files
    authors: Counter[str]  # documents
    documents: int
    left_out: Counter[str]  # by reason
    warnings: list[str]


def corpora_of_files(
    paths: Sequence[Path],
    reading: dict[str, Any],
    apart: bool,
    progress: Progress | None,
    report: Callable[[Report], None] | None,
    joining: Tokenizer | None = None,
) -> list[Snapshot]:
    """One for each path if they are to be kept `apart`; otherwise texts named in a row are read together."""
    named = [os.fspath(path) for path in paths]
    selection = selection_for(ReadOptions.of(**reading))
    options = selection.options
    models = {path: _opened(path, selection) for path in named if is_saved_model(path)}
    tokenizer = Tokenizer(options.unit, options.split, options.fold)
    if trained := joining or next((model.corpus.tokenizer for model, _ in models.values()), None):
        tokenizer = _as_trained(trained, reading)
    if "split" in reading and len(models) == len(set(named)):
        _check_split(options.split, [model for model, _ in models.values()])

    runs = groupby(enumerate(named), lambda item: item[0] if apart or item[1] in models else None)
    groups = [[path for _, path in run] for _, run in runs]
    words = options.sample and max(options.sample // len(groups), 1)
    shortened = shortener(named)
    parts, reports = [], []
    seen: set[str] = set()
    for group in groups:
        if group[0] in models:
            part, found = models[group[0]]
            part = _selected(part, selection, words, found.left_out)
        else:
            found = read_selected(group, selection, words, progress and partial(progress, "Reading"))
        if group is groups[-1]:  # before the last is learned, which takes longest
            selection.check()
        reports.append(_report(found))
        if group[0] not in models:
            part = Snapshot(_learned(found.documents, tokenizer, progress))
        if "burble model" not in found.formats:
            part = Snapshot(_with_private_names(part.corpus, shortened))
        if options.dedupe and part.corpus.has_text:  # each voice of a blend keeps what it shares with another
            part = _deduped(part, set() if apart else seen, found.left_out)
        parts.append(part)

    for group, part, told in zip(groups, parts, reports, strict=True):
        is_needed = apart or not any(len(other.corpus) for other in parts)
        if is_needed and not len(part.corpus) and (told.left_out or group[0] not in models):
            raise nothing_left(group, told.left_out)
        _tell(told, report)
    return parts


def is_saved_model(path: Path) -> bool:
    if path == "-":  # peeking leaves it whole for whichever reader it is for
        stream = getattr(sys.stdin, "buffer", None)
        with reporting_damage(label_of("-")):
            return isinstance(stream, io.BufferedReader) and begins_like_markovify(stream.peek(START_SIZE))
    return storage.is_model_file(path) or is_markovify_file(path)


def load_model(path: Path) -> Snapshot:
    """One of burble's, or markovify's JSON."""
    model, found = _opened(os.fspath(path), Selection(ReadOptions()))
    if "burble model" in found.formats:
        return model
    return Snapshot(_with_private_names(model.corpus, shortener([os.fspath(path)])))


def cautions(path: Path, model: Snapshot) -> list[str]:
    if model.corpus.max_order >= MAX_ORDER and model.corpus.has_text:
        return []
    return [
        f"{label_of(os.fspath(path))} holds a markovify chain without the text that made it, "
        f"so copies cannot be checked, and the order is at most {model.corpus.max_order}."
    ]


def _opened(path: str, selection: Selection) -> tuple[Snapshot, Reading]:
    """A saved model, whose content tells its kind whatever it is called."""
    job = Job(selection.options)
    if path == "-" or is_markovify_file(path):
        model, kind = _imported(path, job), "markovify model"
    else:
        model, kind = storage.load(path), "burble model"
    selection.obeyed.update(job.obeyed, PASSAGE_OPTIONS if model.corpus.has_text else ())
    return model, Reading([], Counter([kind]), Counter(job.cut), job.warnings + cautions(path, model))


def _imported(source: str, job: Job) -> Snapshot:
    from burble.importing.loading import load_markovify

    entry = Entry(source, 0, partial(containers.open_pipe, source))
    if source != "-" and (on_disk := containers.on_disk(source)):
        with on_disk.open() as stream:
            module = compression_of(stream.read(START_SIZE))
        entry = containers.decompressed(on_disk, module) if module else on_disk
    try:
        file = File(entry, job, Shelf(lambda path: None, all_read=False))
        return Snapshot(load_markovify(file.text, source, file.label))
    except BadSource as error:
        raise BadModelFile(str(error)) from error


def _as_trained(trained: Tokenizer, given: dict[str, Any]) -> Tokenizer:
    """Text that joins a model is cut up as the model's own was. Only where its passages end is still open."""
    split = given.get("split", trained.split)
    fixed = ["unit", "fold", "split"] if "document" in (split, trained.split) else ["unit", "fold"]
    for name in fixed:
        if given.get(name, has := getattr(trained, name)) != has:
            raise _trained_with(name, has)
    return replace(trained, split=split)


def _check_split(split: str, models: list[Snapshot]) -> None:
    """With no text among the sources, another `split` would have nothing to cut."""
    for model in models:
        if model.corpus.tokenizer.split != split:
            raise _trained_with("split", model.corpus.tokenizer.split)


def _trained_with(name: str, value: object) -> BadOption:
    return BadOption(f"The model was trained with {name}={value!r}. Train it again from its text to change that.")


def _selected(model: Snapshot, selection: Selection, words: int | None, left_out: Counter[str]) -> Snapshot:
    """The options that leave things out, applied to the passages of a saved model."""
    if selection.names_authors:
        authors = [model.corpus.origins[number].author for number in model.corpus.origin_numbers.tolist()]
        allowed = selection.allowed(Counter(authors), left_out)
        model = _keeping(model, [author in allowed for author in authors])
    if selection.options.patterns and model.corpus.has_text:
        kept = [not selection.matches(text) for text in _texts(model)]
        left_out[LeftOut.EXCLUDED] += kept.count(False)
        model = _keeping(model, kept)
    if words and model.corpus.has_text:
        from burble.readers.sampling import drawn_among

        kept = drawn_among(_texts(model), words)
        left_out[LeftOut.UNSAMPLED] += kept.count(False)
        model = _keeping(model, kept)
    return model


def _deduped(model: Snapshot, seen: set[str], left_out: Counter[str]) -> Snapshot:
    kept = []
    for text in _texts(model):
        kept.append(text not in seen)
        seen.add(text)
    left_out[LeftOut.REPEAT] += kept.count(False)
    return _keeping(model, kept)


def _texts(model: Snapshot) -> Iterator[str]:
    corpus = model.corpus
    for start in range(0, len(corpus), _SPELLED_AT_ONCE):
        yield from corpus.spell(corpus.passages[start : start + _SPELLED_AT_ONCE])


def _keeping(model: Snapshot, kept: list[bool]) -> Snapshot:
    return model if all(kept) else Snapshot(model.corpus.keeping(np.array(kept)))


def _report(found: Reading) -> Report:
    authors: Counter[str] = Counter()
    for author, count in Counter(document.author for document in found.documents).items():
        if author:
            authors[author_label(author)] += count
    return Report(found.formats, authors, len(found.documents), found.left_out, found.warnings)


def _tell(found: Report, report: Callable[[Report], None] | None) -> None:
    if report:
        report(found._replace(left_out=Counter({str(why): count for why, count in found.left_out.items() if count})))
    else:
        for warning in found.warnings:
            warnings.warn(warning, stacklevel=4)


def _learned(documents: list[Document], tokenizer: Tokenizer, progress: Progress | None) -> Corpus:
    total = sum(len(document.text) for document in documents)
    told = (lambda done: progress("Learning", done, total)) if progress else None
    if told:
        told(0)
    return corpus_of_documents(_released(documents), tokenizer, told)


def _released(documents: list[Document]) -> Iterator[Document]:
    """The documents in order, each let go of once it is learned."""
    documents.reverse()
    while documents:
        yield documents.pop()


def _with_private_names(corpus: Corpus, shortened: Callable[[str], str]) -> Corpus:
    """A model gets shared, so it is not to say where its sources lay, or what anybody's phone number is."""
    origins = [Origin(shortened(source), author and author_label(author)) for source, author in corpus.origins]
    if origins == corpus.origins:
        return corpus
    origins, numbers = pooled([(origins, corpus.origin_numbers)])
    return replace(corpus, origins=origins, origin_numbers=numbers)
