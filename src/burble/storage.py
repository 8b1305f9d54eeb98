"""The model file: an uncompressed zip of JSON and little-endian arrays. docs/models.md has its layout."""

import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from burble.corpus.corpus import Corpus, Origin
from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import BOUNDARY
from burble.engine.index import Index
from burble.errors import BadModelFile
from burble.options import MAX_ORDER, ReadOptions
from burble.text.passages import Break
from burble.text.tokens import Tokenizer
from burble.text.vocabulary import Vocabulary
from burble.writing import replacing

FORMAT_VERSION = 1
_HEADER = "burble.json"
_FIRST_NAME_AT = 30  # where a zip spells the name of its first member
_TYPES = {"tokens": "<i4", "places": "<i4", "shared": "u1", "breaks": "u1", "origins": "<i4", "weights": "<f8"}


def is_model_file(path: str | os.PathLike[str]) -> bool:
    """Whether the file is named like a model or begins like one. A pipe is neither, and is left unread."""
    try:
        return Path(path).is_file() and (Path(path).suffix.lower() == ".burble" or _begins_like_model(path))
    except OSError:
        return False


def save(snapshot: Snapshot, path: str | os.PathLike[str]) -> None:
    from zipfile import ZipFile, ZipInfo

    corpus, index = snapshot.corpus, snapshot.index
    texts = {
        _HEADER: {"version": FORMAT_VERSION, **asdict(corpus.tokenizer), "weighted": corpus.weights is not None},
        "vocabulary.json": corpus.vocabulary.spellings,
        "origins.json": corpus.origins,
    }
    arrays = (corpus.tokens, index.places, index.shared, corpus.breaks, corpus.origin_numbers, corpus.weights)
    with replacing(path) as file, ZipFile(file, "w") as archive:
        # A bare ZipInfo carries no clock time, so equal models are equal files.
        for name, value in texts.items():
            archive.writestr(ZipInfo(name), json.dumps(value, ensure_ascii=False).encode("utf-8", "surrogatepass"))
        for (name, dtype), array in zip(_TYPES.items(), arrays, strict=True):
            if array is not None:
                archive.writestr(ZipInfo(name), array.astype(dtype, copy=False).tobytes())


def load(path: str | os.PathLike[str]) -> Snapshot:
    from zipfile import BadZipFile, is_zipfile

    try:
        if not _begins_like_model(path):
            cause = "it is empty" if Path(path).stat().st_size == 0 else "it is not a burble model"
            raise BadModelFile(f"{path}: {cause}. Models are made by `burble train` or Model.save.")
    except OSError as error:
        raise BadModelFile(f"{path}: cannot read it: {error.strerror or error}.") from error
    try:
        if not is_zipfile(path):
            raise BadModelFile(f"{path}: the model is truncated. Copy it again, or train it again.")
        return _read(path)
    except (BadZipFile, ValueError, LookupError, TypeError, EOFError, OSError, RuntimeError) as error:
        raise BadModelFile(f"{path}: the model is damaged ({error}). Copy it again, or train it again.") from error


def _begins_like_model(path: str | os.PathLike[str]) -> bool:
    with Path(path).open("rb") as file:
        start = file.read(_FIRST_NAME_AT + len(_HEADER))
    return start.startswith(b"PK") and _HEADER.encode().startswith(start[_FIRST_NAME_AT:])


def _read(path: str | os.PathLike[str]) -> Snapshot:
    from zipfile import ZIP_STORED, ZipFile

    with ZipFile(path) as archive:  # which checks the CRC of every member that is read

        def read(name: str) -> bytes:
            _require(archive.getinfo(name).compress_type == ZIP_STORED, f"{name} is compressed")
            return archive.read(name)

        header = json.loads(read(_HEADER))
        if header["version"] > FORMAT_VERSION:
            raise BadModelFile(
                f"{path}: the model is from a newer burble (format {header['version']}; "
                f"this one reads up to {FORMAT_VERSION}). Upgrade burble."
            )
        spellings, origins = json.loads(read("vocabulary.json")), json.loads(read("origins.json"))
        names = [name for name in _TYPES if name != "weights" or header["weighted"]]
        arrays = {name: np.frombuffer(read(name), _TYPES[name]) for name in names}
    tokenizer = Tokenizer(header["unit"], header["split"], header["fold"])
    corpus = Corpus(
        tokenizer,
        Vocabulary(spellings, tokenizer.unit),
        arrays["tokens"],
        arrays["breaks"],
        list(map(Origin._make, origins)),
        arrays["origins"],
        arrays.get("weights"),
    )
    index = Index(corpus.tokens, arrays["places"], arrays["shared"])
    _check(corpus, index)
    return Snapshot(corpus, index)


def _check(corpus: Corpus, index: Index) -> None:
    """Checksums catch accidents. This keeps a file that was edited from sending a look-up out of bounds."""
    tokenizer, spellings, size = corpus.tokenizer, corpus.vocabulary.spellings, len(corpus.tokens)
    ReadOptions("word" if tokenizer.unit == "token" else tokenizer.unit, tokenizer.split, tokenizer.fold)
    _require(spellings[BOUNDARY] == "" and set(map(type, spellings)) == {str}, "bad vocabulary")
    names = [name for origin in corpus.origins for name in (origin.source, origin.author or "")]
    _require(set(map(type, names)) <= {str}, "bad origins")
    _require(_within(corpus.tokens, size, len(spellings)) and not corpus.tokens[:1].any(), "bad tokens")
    count = len(corpus.passages)
    _require(corpus.passages.lengths.all() and _within(corpus.breaks, count, len(Break)), "bad passages")
    _require(_within(corpus.origin_numbers, count, len(corpus.origins)), "bad origins")
    _require(_within(corpus.passage_weights, count, np.inf) and corpus.passage_weights.all(), "bad weights")
    _require(_within(index.places, size, size) and _within(index.shared, size, MAX_ORDER + 1), "bad index")
    _require(not size or index.is_consistent(), "bad index")


def _within(array: NDArray[Any], length: int, bound: float) -> bool:
    return len(array) == length and bool(not length or (array.min() >= 0 and array.max() < bound))


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)
