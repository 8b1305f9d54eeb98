"""The routes for names, verse, tunes and pictures."""

import re
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

from fastapi import Depends, File, Request, Response

from burble import forms, pictures
from burble.errors import BadOption, BadSource
from burble.forms.naming.entries import entries_among
from burble.forms.naming.name_list import NameList
from burble.limits import time_limit
from burble.model import Model
from burble.web import samples, schemas
from burble.web.midi_uploads import MidiFile, midi_files
from burble.web.problems import Json
from burble.web.routing import Store, giving, in_thread, needs_form, router

_PICTURES = {"svg": "image/svg+xml", "png": "image/png", "dot": "text/vnd.graphviz"}
_MIDI = "audio/midi"
_OPTIONAL_BODY = {"requestBody": {"required": False}}

routes = router()


@routes.post("/names", response_model=schemas.Texts)
@in_thread
def names(body: schemas.Names, store: Store) -> Json:
    """Invented names, from `entries`, from a list in `text` or from the names in a model."""
    count = store.limits.count(body.n, default=10)
    if body.entries is None and body.known is not None:
        raise BadOption("known goes with `entries`.")
    if body.entries is not None and body.given(schemas.Source):
        raise BadOption("entries takes the place of a source, so give it without `text`, `model` and `author`.")
    text = body.text if body.entries is None else "\n".join(body.entries)
    with store.using(body.model, body.author, text) as model:
        source: Model | NameList = model
        if body.entries is not None:
            source = NameList(body.entries, body.known or ())
        elif text is not None:
            source = entries_among([text])
        return Json({"texts": forms.names(source, count, **body.given(schemas.Shape))})


@routes.post("/names/list", response_model=schemas.Entries, dependencies=[Depends(needs_form)])
async def name_list(body: Annotated[schemas.NameList, File()], request: Request) -> Json:
    """The names in some files, as `burble names` reads them."""
    return Json(await request.app.state.uploads.names_in(body.files))


@routes.post("/poem", response_model=schemas.Text)
@in_thread
def poem(body: schemas.Poem, store: Store) -> Json:
    """Verse that scans and rhymes. Blank lines part its stanzas."""
    with store.using(body.model, body.author, body.text) as model:
        return Json({"text": forms.poem(model, **body.given(schemas.Verse))})


@routes.post(
    "/tune",
    response_model=schemas.Composition,
    responses=giving(_MIDI),
    openapi_extra=_OPTIONAL_BODY,
    dependencies=[Depends(needs_form)],
)
@in_thread
def tune(body: Annotated[schemas.Tune, File()], store: Store) -> Response:
    """A melody in the manner of some MIDI files."""
    files = midi_files(body.files) or [MidiFile(samples.TUNES.name, samples.TUNES.read_bytes())]
    sources = [file.data for file in files]
    with store.reserving(sum(map(len, sources))), time_limit(store.limits.max_seconds), _naming(files):
        made = forms.tune(*sources, **body.given(schemas.Melody))
    if body.format == "midi":
        return Response(made.midi, media_type=_MIDI)
    facts = {name: getattr(made, name) for name in ("key", "metre", "bars", "tempo")}
    return Json(facts | {"notes": [note._asdict() for note in made.notes], "midi": b64encode(made.midi).decode()})


@routes.post("/pictures/{kind}", response_class=Response, responses=giving(*_PICTURES.values()))
@in_thread
def picture(
    kind: Literal["flowchart", "cloud", "heatmap", "convergence"], body: schemas.Drawing, store: Store
) -> Response:
    """A drawing of the chain."""
    options = body.given(schemas.Layout)
    if kind == "cloud" and body.word is None:
        raise BadOption("word is required for a cloud.")
    for name, kinds in (("word", ["heatmap"]), ("order", ["cloud"]), ("steps", ["flowchart", "cloud", "heatmap"])):
        if kind in kinds and getattr(body, name) is not None:
            raise BadOption(f"{name} does not apply to a {kind}.")
    words = [] if body.word is None else [body.word]
    with store.using(body.model, body.author, body.text) as model:
        drawn = getattr(pictures, kind)(model, *words, **options)
    format = body.format or "svg"
    return Response(drawn.encoded(format), media_type=_PICTURES[format])


@contextmanager
def _naming(files: list[MidiFile]) -> Iterator[None]:
    """Given only bytes, the library calls each file by its number."""
    try:
        yield
    except (BadOption, BadSource) as error:
        names = {f"Source {number}": file.name for number, file in enumerate(files, 1)}
        names["The source"] = files[0].name
        raise type(error)(re.sub(r"The source|Source \d+", lambda it: names.get(it[0]) or it[0], str(error))) from None
