"""The model file: an uncompressed zip of JSON and little-endian arrays. docs/models.md has its layout."""

import json
import mmap
import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from burble.corpus.corpus import Corpus, Origin
from burble.corpus.snapshot import Snapshot
from burble.engine.cores import on_all_cores
from burble.engine.index import Index, LookUps
from burble.errors import BadModelFile
from burble.options import MAX_ORDER, ReadOptions
from burble.text.passages import Break
from burble.text.strings import Strings
from burble.text.tokens import Tokenizer
from burble.text.vocabulary import Vocabulary
from burble.writing import replacing

FORMAT_VERSION = 3
_OLDEST_VERSION = 2
_HEADER = "burble.json"
_NAME_AT = 30  # where a zip spells a member's name, from the start of that member
_ZIP64 = 20  # the bytes after the name that hold large sizes
_ALIGNMENT = 8  # of arrays, which NumPy would otherwise copy or read slowly
_PADDING = 0xD935  # the kind of extra field that zipalign pads with
_TYPES = {
    **{"spellings": "u1", "spelling_edges": "<i8", "tokens": "<i4", "places": "<i4", "shared": "u1", "breaks": "u1"},
    **{"origins": "<i4", "weights": "<f8", "step_weights": "<f8", "labels": "<u4", "parts": "<i4"},
    **{"next_rows": "<i4", "keys": "<i8", "token_rows": "<i8"},
}


def is_model_file(path: str | os.PathLike[str]) -> bool:
    """Whether the file is named like a model or begins like one. A pipe is neither, and is left unread."""
    try:
        return Path(path).is_file() and (Path(path).suffix.lower() == ".burble" or _begins_like_model(path))
    except OSError:
        return False


def save(snapshot: Snapshot, path: str | os.PathLike[str], widest_mode: int) -> None:
    from zipfile import ZipFile, ZipInfo

    corpus, index, strings = snapshot.corpus, snapshot.index, snapshot.corpus.vocabulary.strings
    given: list[Any] = [strings.data, strings.edges, corpus.tokens, index.places, index.shared, corpus.breaks]
    given += [corpus.origin_numbers, corpus.weights, corpus.step_weights, corpus.labels, corpus.parts]
    given += index.look_ups if snapshot.is_huge else ()
    arrays = {name: array for name, array in zip(_TYPES, given, strict=False) if array is not None}
    facts = {
        "max_order": corpus.max_order,
        "has_text": corpus.has_text,
        "parser": corpus.parser,
        "arrays": list(arrays),
    }
    texts = {_HEADER: {"version": FORMAT_VERSION, **asdict(corpus.tokenizer), **facts}, "origins.json": corpus.origins}
    with replacing(path, widest_mode) as file, ZipFile(file, "w") as archive:
        # A bare ZipInfo carries no clock time, so equal models are equal files.
        for name, value in texts.items():
            archive.writestr(ZipInfo(name), json.dumps(value))
        for name, array in arrays.items():
            member = ZipInfo(name)
            padding = -(archive.start_dir + _NAME_AT + len(name) + 4 + _ZIP64) % _ALIGNMENT
            member.extra = struct.pack("<2H", _PADDING, padding) + bytes(padding)
            with archive.open(member, "w", force_zip64=True) as stream:
                stream.write(np.ascontiguousarray(array, _TYPES[name]).view(np.uint8).data)


def load(path: str | os.PathLike[str]) -> Snapshot:
    from zipfile import is_zipfile

    try:
        if not _begins_like_model(path):
            cause = "it is empty" if Path(path).stat().st_size == 0 else "it is not a burble model"
            raise BadModelFile(f"{path}: {cause}. Models are made by `burble train` or Model.save.")
    except OSError as error:
        raise BadModelFile(f"{path}: cannot read it: {error.strerror or error}.") from error
    with _reporting_damage(path):
        if not is_zipfile(path):
            raise BadModelFile(f"{path}: the model is truncated. Copy it again, or train it again.")
        return _read(_Archive(path), path)


def _begins_like_model(path: str | os.PathLike[str]) -> bool:
    with Path(path).open("rb") as file:
        start = file.read(_NAME_AT + len(_HEADER))
    return start.startswith(b"PK") and _HEADER.encode().startswith(start[_NAME_AT:])


@contextmanager
def _reporting_damage(path: str | os.PathLike[str]) -> Iterator[None]:
    from zipfile import BadZipFile

    faults = ValueError, LookupError, TypeError, OSError, RuntimeError, OverflowError
    try:
        yield
    except (BadZipFile, struct.error, *faults) as error:
        raise BadModelFile(f"{path}: the model is damaged ({error}). Copy it again, or train it again.") from error


class _Archive:
    """The members of a model file, as views of its bytes."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        from zipfile import ZipFile

        with Path(path).open("rb") as file, ZipFile(file) as archive:
            self._members = {member.filename: member for member in archive.infolist()}
            self.has_look_ups = "keys" in self._members
            file.seek(0)
            # Windows would not let a mapped file be replaced by the next save.
            is_mapped = self.has_look_ups and os.name == "posix"
            self._data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if is_mapped else file.read())

    def json(self, name: str) -> Any:
        self.check(name)
        return json.loads(bytes(self._view(name)))

    def array(self, name: str) -> NDArray[Any]:
        return np.require(np.frombuffer(self._view(name), _TYPES[name]), requirements="A")

    def check(self, name: str) -> None:
        _require(crc32(self._view(name)) == self._members[name].CRC, f"{name} fails its checksum")

    def _view(self, name: str) -> memoryview:
        member = self._members[name]
        _require(not member.compress_type, f"{name} is compressed")
        start = member.header_offset + _NAME_AT
        start += sum(struct.unpack_from("<2H", self._data, start - 4))  # the lengths of the name and the extra field
        return self._data[start : start + member.file_size]


def _read(archive: _Archive, path: str | os.PathLike[str]) -> Snapshot:
    header = archive.json(_HEADER)
    if header["version"] > FORMAT_VERSION:
        raise BadModelFile(
            f"{path}: the model is from a newer burble (format {header['version']}; "
            f"this one reads up to {FORMAT_VERSION}). Upgrade burble."
        )
    if header["version"] < _OLDEST_VERSION:
        raise BadModelFile(f"{path}: the model is in format {header['version']}, which is too old. Train it again.")
    on_all_cores(archive.check, header["arrays"])
    arrays = {name: archive.array(name) for name in header["arrays"]}
    strings = Strings(arrays["spellings"], arrays["spelling_edges"])
    tokenizer = Tokenizer(header["unit"], header["split"], header["fold"])
    corpus = Corpus(
        tokenizer,
        Vocabulary(strings, tokenizer.unit),
        arrays["tokens"],
        arrays["breaks"],
        list(map(Origin._make, archive.json("origins.json"))),
        arrays["origins"],
        arrays.get("weights"),
        arrays.get("step_weights"),
        header["max_order"],
        header["has_text"],
        header.get("parser"),
        arrays.get("labels"),
        arrays.get("parts") if header["version"] > 2 else _parts_by_weight(arrays),
    )
    look_ups = LookUps._make(map(arrays.__getitem__, LookUps._fields)) if archive.has_look_ups else None
    index = Index(corpus.tokens, arrays["places"], arrays["shared"], look_ups)
    snapshot = Snapshot(corpus, index)
    _check(corpus, index)
    if snapshot.is_huge and look_ups:
        _check_look_ups(look_ups, corpus)
    else:
        _require(not len(corpus.tokens) or index.is_consistent(), "bad index")
    used = np.count_nonzero(np.diff(index.look_ups.token_rows)) if len(corpus.tokens) else 1
    _require(used == len(corpus.vocabulary), "a token is never used")
    return snapshot


def _parts_by_weight(arrays: dict[str, NDArray[Any]]) -> NDArray[Any] | None:
    """Format 2 does not number the parts of a blend, but their passages nearly always differ in weight."""
    if "weights" not in arrays or "step_weights" in arrays:
        return None
    return np.unique(arrays["weights"], return_inverse=True)[1].astype(np.int32) + 1


def _check(corpus: Corpus, index: Index) -> None:
    """Checksums catch accidents. This keeps a file that was edited from sending a look-up out of bounds."""
    tokenizer, vocabulary, size = corpus.tokenizer, corpus.vocabulary, len(corpus.tokens)
    ReadOptions("word" if tokenizer.unit == "token" else tokenizer.unit, tokenizer.split, tokenizer.fold)
    _require(type(corpus.max_order) is int and 1 <= corpus.max_order <= MAX_ORDER, "bad order")
    _require(vocabulary.strings.is_consistent() and vocabulary.strings.edges[1] == 1, "bad vocabulary")
    names = [name for origin in corpus.origins for name in (origin.source, origin.author or "")]
    _require(set(map(type, names)) <= {str}, "bad origins")
    _require(_within(corpus.tokens, size, len(vocabulary)) and not corpus.tokens[:1].any(), "bad tokens")
    count = len(corpus.passages)
    _require(corpus.passages.lengths.all() and _within(corpus.breaks, count, len(Break)), "bad passages")
    _require(_within(corpus.origin_numbers, count, len(corpus.origins)), "bad origins")
    for weights, length in ((corpus.weights, count), (corpus.step_weights, size)):
        _require(weights is None or (_within(weights, length, np.inf) and (weights > 0).all()), "bad weights")
    _require(
        isinstance(corpus.parser, str | None) and (corpus.labels is None or len(corpus.labels) == size), "bad labels"
    )
    _require(corpus.parts is None or _within(corpus.parts, count, 2**31), "bad parts")
    _require(_within(index.places, size, size) and _within(index.shared, size, MAX_ORDER + 1), "bad index")
    _require(np.bincount(corpus.origin_numbers, minlength=len(corpus.origins)).all(), "an origin is never used")


def _check_look_ups(look_ups: LookUps, corpus: Corpus) -> None:
    """By passes in order. To derive them again and compare, as for a small model, takes a good part of a training."""
    (next_rows, keys, token_rows), size = look_ups, len(corpus.tokens)
    _require(_within(next_rows, size, size) and _within(keys.view("<i4"), 2 * size, size), "bad index")
    _require((keys[1:] >= keys[:-1]).all() and keys[-1] >> 32 < len(corpus.vocabulary), "bad index")
    _require(np.array_equal(token_rows, keys.searchsorted(np.arange(len(corpus.vocabulary) + 1) << 32)), "bad index")


def _within(array: NDArray[Any], length: int, bound: float) -> bool:
    if array.dtype.kind == "i":  # read as unsigned, a negative number is a huge one, which saves a pass
        array = array.view(f"<u{array.itemsize}")
    return len(array) == length and bool(not length or array.max() < bound)


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)
