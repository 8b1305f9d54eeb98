"""Write small sources, and read them back."""

import hashlib
import io
import json
import tarfile
import zipfile

import libipld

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


def pdf(*pages, **settings):
    """Each page is a list of (left, bottom, text) or (left, bottom, text, size), in points."""
    from reportlab.pdfgen.canvas import Canvas

    held = io.BytesIO()
    canvas = Canvas(held, **settings)
    for page in pages:
        for left, bottom, text, *size in page:
            canvas.setFont("Times-Roman", *size or [11])
            canvas.drawString(left, bottom, text)
        canvas.showPage()
    canvas.save()
    return held.getvalue()


def parquet(records, **settings):
    import pyarrow.parquet

    held = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), held, **settings)
    return held.getvalue()


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def docx(body, prologue=""):
    return zipped(
        {
            "word/document.xml": f'{prologue}<w:document xmlns:w="w">{body}</w:document>',
            "word/styles.xml": '<w:styles xmlns:w="w"><w:style w:styleId="Titre1"><w:name w:val="heading 1"/>'
            "</w:style></w:styles>",
        }
    )


def car(*records, deleted=()):
    def cid(data):
        return b"\x01\x71\x12\x20" + hashlib.sha256(data).digest()

    def framed(data):
        return bytes([len(data) & 127 | 128, len(data) >> 7] if len(data) > 127 else [len(data)]) + data

    listed = list(map(libipld.encode_dag_cbor, records))
    leaf = libipld.encode_dag_cbor({"l": None, "e": [{"v": cid(it), "t": None} for it in listed[1:]]})
    root = libipld.encode_dag_cbor({"l": None, "e": [{"v": cid(listed[0]), "t": cid(leaf)}]})
    commit = libipld.encode_dag_cbor({"did": "did:example:ann", "data": cid(root)})
    blocks = [commit, root, leaf, *map(libipld.encode_dag_cbor, deleted), *listed]
    header = b"\xa2eroots\x81\xd8\x2a\x58\x25\0" + cid(blocks[0]) + b"gversion\x01"
    return framed(header) + b"".join(framed(cid(block) + block) for block in blocks)
