"""Write small sources, and read them back."""

import io
import json
import tarfile
import zipfile

from burble.options import ReadOptions
from burble.readers import read_sources


def as_bytes(content):
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content)).encode()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def zipped(files):
    held = io.BytesIO()
    with zipfile.ZipFile(held, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return held.getvalue()


def tarred(files, mode="w"):
    held = io.BytesIO()
    with tarfile.open(fileobj=held, mode=mode) as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(as_bytes(content))
            archive.addfile(info, io.BytesIO(as_bytes(content)))
    return held.getvalue()


def read(source, **options):
    return read_sources([source], ReadOptions(**options))


def read_file(folder, name, content, **options):
    return read(write(folder, {name: content}) / name, **options)


def texts(reading):
    return [document.text for document in reading.documents]


def said(reading):
    return [(document.author, document.text) for document in reading.documents]
