"""The routes that look inside a model."""

from itertools import islice

from fastapi import Request

from burble.options import whole_number
from burble.pictures.clouds import followers_after
from burble.pictures.graphs import learned
from burble.pictures.phrases import phrase_ends
from burble.web import schemas
from burble.web.problems import Json
from burble.web.routing import Store, check_download, in_thread, router
from burble.web.segments import segmented

_MAX_OFFSET = 2**31

routes = router()


@routes.post("/explain", response_model=schemas.Runs)
@in_thread
def explain(body: schemas.Explain, store: Store) -> Json:
    """The runs that a text has copied, each with where it came from. Neighbours overlap where they meet."""
    with store.using(body.model, body.author) as model:
        return Json({"runs": [run._asdict() for run in model.explain(body.text)]})


@routes.post("/segments", response_model=schemas.SegmentedTexts)
@in_thread
def segments(body: schemas.Segments, store: Store) -> Json:
    """Each text cut into words, and its words into the runs that they were copied from, ready to be coloured."""
    with store.using(body.model, body.author) as model:
        return Json({"texts": [segmented(model, text) for text in body.texts]})


@routes.post("/followers", response_model=schemas.FollowerList)
@in_thread
def followers(body: schemas.Followers, store: Store) -> Json:
    """What comes after a word or phrase, with the probabilities that its cloud shows."""
    count = store.limits.count(body.n, default=10, least=1)
    with store.using(body.model, body.author) as model:
        snapshot = learned(model)
        found = followers_after(snapshot, phrase_ends(snapshot, body.word)[0])
    listed = [{"text": text, "probability": chance} for text, chance in found[:count]]
    return Json({"followers": listed, "ends": abs(round(1 - sum(chance for _, chance in found), 9))})


@routes.post("/score", response_model=schemas.Score)
@in_thread
def score(body: schemas.Scoring, store: Store) -> Json:
    """How likely any text is, with smoothing for the steps that the source never took."""
    with store.using(body.model, body.author) as model:
        return Json(model.score(body.text, order=body.order)._asdict())


@routes.post("/whose", response_model=schemas.Writers)
@in_thread
def whose(body: schemas.Whose, store: Store) -> Json:
    """Each author, or else source, with the probability that it wrote the text, likeliest first."""
    with store.using(body.model, None) as model:
        return Json({"writers": [writer._asdict() for writer in model.whose(body.text)]})


@routes.post("/counts", response_model=schemas.Counts)
@in_thread
def counts(body: schemas.Counting, store: Store, request: Request) -> Json:
    """What follows each context, and how often. The text can be rebuilt from this, so it counts as a download."""
    if body.text is None:
        check_download(request, store, body.model)
    count = store.limits.count(body.n, default=store.limits.max_n, least=1)
    offset = whole_number("offset", body.offset or 0, 0, _MAX_OFFSET)
    with store.using(body.model, body.author, body.text) as model:
        rows = list(islice(model.stream_counts(1 if body.order is None else body.order), offset, offset + count + 1))
    listed = [{"context": context, "followers": followers} for context, followers in rows[:count]]
    return Json({"counts": listed, "more": len(rows) > count})
